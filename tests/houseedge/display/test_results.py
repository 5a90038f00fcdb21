from pathlib import Path

import pytest

import houseedge
import scenarios.casino_night

SMALL = {"sessions": 50, "rounds": 5, "seed": 1}
SPINS = [1, 2, 3, 0, 17, 32] * 5


def replayed(folder):
    houseedge.simulate(log=folder / "a.jsonl", **SMALL)
    return houseedge.replay(folder / "a.jsonl")


RESULTS = {
    "run": lambda _: houseedge.simulate(**SMALL),
    "exact": lambda _: houseedge.exact(rounds=5),
    "comparison": lambda _: houseedge.compare("coin", ["flat", "martingale"], **SMALL),
    "sweep": lambda _: houseedge.sweep("coin", "flat", {"stake": [1, 2]}, **SMALL),
    "odds": lambda _: houseedge.odds("coin"),
    "backtest": lambda _: houseedge.backtest(SPINS, sessions=50, seed=1),
    "fairness": lambda _: houseedge.fairness(SPINS),
    "floor": lambda _: houseedge.simulate_floor(Path(scenarios.casino_night.EXAMPLE), sessions=2),
    "replay": replayed,
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_notebook_gets_the_figures_that_show_prints(name, tmp_path, capsys):
    result = RESULTS[name](tmp_path)
    page = result._repr_html_()
    assert capsys.readouterr() == ("", "")
    result.show()
    figures = [word for word in capsys.readouterr().out.split() if word[0].isdigit()]
    assert figures
    assert [figure for figure in figures if figure not in page] == []


def test_names_stay_text_and_warnings_are_shown():
    page = houseedge.compare("coin", {"<script>x": "flat"}, sessions=5)._repr_html_()
    assert "<script>" not in page
    assert "<strong>warning: &lt;script&gt;x: only 5 sessions" in page
