import json
import sys
from pathlib import Path

import pytest

from houseedge import InputError, compare, simulate, studies
from scenarios import martingale_vs_flat, roulette_study
from tests.support.tables import assert_share


@pytest.fixture
def scenario(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(module, *arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["scenario", "--seed", "1", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            studies.command_line(module.main)
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_the_martingale_against_flat_betting(scenario):
    found = json.loads(scenario(martingale_vs_flat, "--on", 17, "--sessions", 5000, "--json"))
    flat, martingale = found["cells"]
    assert flat["exact"]["p_ahead"] == pytest.approx(0.491567, abs=1e-6)
    assert martingale["expected_net"] == pytest.approx(-25.6, abs=0.05)
    assert martingale["mean_net"] < -90
    assert martingale["exact"]["engine"] == "bounds"


def test_the_exact_column_fits_and_gives_way(scenario, monkeypatch):
    monkeypatch.setattr(studies, "_QUICK_BUDGET", 100_000)
    text = scenario(martingale_vs_flat, "--on", "red", "--sessions", 500, "--rounds", 300)
    assert "A dash" in text
    assert max(map(len, text.splitlines())) <= 80


def test_the_study_has_24_cells_that_agree_with_the_exact_ones(scenario):
    found = json.loads(scenario(roulette_study, "--sessions", 4000, "--rounds", 10, "--json"))
    cells = found["cells"]
    assert len({(c["strategy"], c["on"], c["rounds"], c["stake"]) for c in cells}) == 24
    assert {(c["rounds"], c["stake"]) for c in cells} == {(10, 1), (10, 10), (20, 1), (20, 10)}
    for cell in cells + found["variants"]:
        assert_share(cell["p_ahead"], cell["exact"]["p_ahead"], 4000)
    assert len(found["answers"]) == 10
    for number in (3, 4, 8, 9):
        for wager in ("red", "even", "17"):
            assert f"on {wager} " in found["answers"][number]["answer"].lower()
    assert "(1.05 against 0.526)" in found["answers"][3]["answer"].splitlines()[2]
    # Ten spins seldom hit a number, so here it does worse than a colour, unlike at a hundred.
    assert "finishing ahead is lower" in found["answers"][2]["answer"]
    assert all(Path(chart).read_bytes().startswith(b"\x89PNG") for chart in found["charts"])


def test_the_answers_follow_the_flags(scenario):
    flags = ("--rounds", 5, "--sessions", 200, "--table-max", 1, "--chip", 1)
    text = scenario(roulette_study, *flags)
    assert max(map(len, text.splitlines())) <= 80
    # With the limit at the base stake, the Martingale is flat betting and no stake can be larger.
    answers = " ".join(text.split()).partition("Martingale 2.")[2]
    assert answers.count("finishing ahead is the same") >= 2
    assert answers.count("matters just as much") == 12


@pytest.mark.parametrize("flags", [("--rounds", "unlimited"), ("--number", "red")])
def test_the_study_refuses_what_it_cannot_ask(scenario, flags):
    assert len(scenario(roulette_study, *flags, status=2).splitlines()) == 1


def test_the_main_study_fits_on_one_screen(python):
    done = python("-m", "scenarios.martingale_vs_flat", "--seed", 1, fresh=True)
    lines = (done.stdout + done.stderr).splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 100
    text = " ".join(done.stdout.partition("Chart: ")[0].split())
    assert (text.count("56.8%"), text.count("_")) == (1, 0)
    assert "martingale on 17 0% <0.01% 100% >99.99% -25.59~ - ~ Estimated" in text
    assert "On red and even, the Martingale finishes ahead more often than flat" in text
    assert "ruined in every session, yet its expected net is -25.59, not -100: a survivor" in text


def test_the_details_add_intervals_and_the_agents_check(scenario):
    flags = ("--on", "red", "--sessions", 300, "--rounds", 5)
    short, long = (scenario(martingale_vs_flat, *flags, *more) for more in ([], ["--details"]))
    for words in ("95% interval", "The agents played"):
        assert (words in short, words in long) == (False, True)


def test_brief_warnings_come_once_and_name_no_field(capsys):
    few = compare("coin", ["flat", "paroli"], sessions=5, seed=1)
    tailed = simulate(strategy="martingale", on=17, bank=10**9, sessions=200, seed=1)
    assert "mean_net" in tailed.warnings[0]
    studies.print_warnings([*few, tailed], brief=True)
    assert capsys.readouterr().err.splitlines() == [
        "warning: flat, paroli: only 5 sessions: too few for a reliable mean",
        "warning: martingale: rare sessions weigh so much that its expected net may be far out",
    ]


def test_the_table_is_printed_before_the_chart_is_drawn(scenario, monkeypatch, capsys):
    printed = []
    monkeypatch.setattr(martingale_vs_flat, "draw", lambda *_: printed.append(capsys.readouterr()))
    scenario(martingale_vs_flat, "--on", "red", "--sessions", 200, "--rounds", 6)
    assert "martingale on red" in printed[0].out


def test_compared_strategies_are_drawn_to_one_scale(scenario, monkeypatch):
    figures = []
    monkeypatch.setattr(studies, "save_figure", lambda figure, *_: figures.append(figure))
    scenario(roulette_study, "--sessions", 200, "--rounds", 6)
    for one, other in (0, 3), (2, 5):
        assert figures[-1].axes[one].axis() == figures[-1].axes[other].axis()


@pytest.mark.parametrize("module", [martingale_vs_flat, roulette_study])
def test_a_chart_that_cannot_be_saved_loses_no_figures(scenario, monkeypatch, capsys, module):
    def fail(*_):
        raise InputError("the disk is full")

    monkeypatch.setattr(studies, "save_figure", fail)
    with pytest.raises(InputError, match="the disk is full"):
        module.main(sessions=200, rounds=3, seed=1)
    printed = capsys.readouterr().out
    assert ("Exp. net" in printed, "Chart:" in printed) == (True, False)


def test_the_folder_is_tried_first_and_not_left_empty(scenario):
    Path("runs").touch()
    assert "cannot write runs" in scenario(martingale_vs_flat, "--on", "nowhere", status=2)
    Path("runs").unlink()
    assert "nowhere" in scenario(martingale_vs_flat, "--on", "nowhere", status=2)
    assert not list(Path("runs").iterdir())
