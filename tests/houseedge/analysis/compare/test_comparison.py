import csv
import json
from fractions import Fraction
from pathlib import Path

import attrs
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from games import Paytable
from houseedge import Flat, InputError, Martingale, compare, simulate
from houseedge.analysis.compare.comparison import Comparison
from houseedge.stats.differences import paired_share_interval
from houseedge.stats.tally import Moments

ROULETTE = "american-roulette"


@pytest.fixture(scope="module")
def three():
    return compare(ROULETTE, ["flat", "martingale", "paroli"], sessions=2000, seed=1)


def nets(run):
    return np.array([float(run.session(number).net) for number in range(run.sessions)])


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_each_result_is_what_simulate_gives(three):
    for run in three:
        assert run == simulate(ROULETTE, run.strategy, sessions=2000, seed=1)


@pytest.mark.parametrize("pair", [("martingale", "flat"), ("paroli", "martingale")])
def test_differences_match_scipys_paired_test(three, pair):
    found, (ours, theirs) = three.difference(*pair), (nets(three[name]) for name in pair)
    assert found.mean_net == pytest.approx((ours - theirs).mean())
    assert found.p_ahead == pytest.approx((ours > 0).mean() - (theirs > 0).mean())
    assert found.intervals["mean_net"] == pytest.approx(
        tuple(stats.ttest_rel(ours, theirs).confidence_interval())
    )
    ahead = stats.ttest_rel(1.0 * (ours > 0), 1.0 * (theirs > 0)).confidence_interval()
    assert found.intervals["p_ahead"] == pytest.approx(tuple(ahead), abs=1e-3)


def test_the_difference_covers_the_known_answer():
    [found] = compare(ROULETTE, [Flat, Martingale], sessions=100_000, seed=2).differences
    for name, exact in {"p_ahead": 0.568808 - 0.265023, "mean_net": 5.263158 - 15.739834}.items():
        low, high = found.intervals[name]
        assert abs(getattr(found, name) - exact) < high - low


@pytest.mark.parametrize(
    ("up", "down"), [(0.002, 0), (0.03, 0), (0.01, 0.01), (0.1, 0.02), (0.3, 0.3), (0.6, 0.4)]
)
def test_the_interval_on_being_ahead_covers_even_when_counts_are_small(up, down):
    n, covered = 60, 0.0
    counts = [(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)]
    chances = stats.multinomial.pmf(counts, n, [up, down, 1 - up - down])
    for (a, b, _), chance in zip(counts, chances, strict=True):
        if chance > 1e-6:
            low, high = paired_share_interval(Moments(n, a - b, a + b, -1, 1))
            covered += chance * (low <= up - down <= high)
    assert covered > 0.93


def test_no_difference_seen_is_not_taken_for_no_difference():
    wagers = {"plain": {"win": 1, "rare": 1}, "trap": {"win": 1}}
    game = Paytable("trap", {"win": 5000, "lose": 4999, "rare": 1}, wagers)
    both = compare(game, [Flat("plain"), Flat("trap")], rounds=1, sessions=1000, seed=2)
    [found] = both.differences
    assert found.mean_net == found.p_ahead == 0
    assert found.intervals["mean_net"][0] < -2e-4
    assert found.intervals["p_ahead"][0] < -1e-4
    assert "differ in 0 of 1,000 sessions" in found.warnings[-1]
    assert found.expected_net_in_doubt


def test_a_heavy_tail_on_either_side_is_carried_over():
    both = compare(ROULETTE, ["flat", "martingale"], on=17, sessions=1000, seed=1)
    for pair in [("flat", "martingale"), ("martingale", "flat")]:
        assert any(w.startswith("martingale: ") for w in both.difference(*pair).warnings)
    assert both.differences[0].expected_net == pytest.approx(-25.59 + 5.26, abs=8)


def test_a_mean_estimated_apart_gives_the_expected_difference(three):
    flat = three["flat"]
    intervals = {**three["martingale"].intervals, "expected_net": (-26, -24)}
    better = attrs.evolve(
        three["martingale"],
        expected_net=-25,
        expected_net_method="importance sampling",
        intervals=intervals,
    )
    found, (low, high) = (
        Comparison((better, flat)).difference(better.strategy, flat.strategy),
        flat.intervals["expected_net"],
    )
    assert found.expected_net == -25 - flat.mean_net
    assert found.intervals["expected_net"] == (-26 - high, -24 - low)
    assert found.mean_net == three.differences[0].mean_net


def test_shared_options_go_to_those_that_take_them():
    strategies = ["flat", "flat(stake=1)", "fixed-fraction"]
    found = compare("coin", strategies, stake=5, param={"fraction": 0.5}, rounds=1, sessions=1)
    assert [run.mean_staked for run in found] == [5, 1, 50]
    assert found.warnings == ("fixed-fraction takes no 'stake', so it plays without that option",)


def test_strategies_of_one_kind_are_numbered():
    found = compare(ROULETTE, [Flat("red"), Flat(17), "paroli"], sessions=1)
    assert [run.strategy for run in found] == ["flat #1", "flat #2", "paroli"]


@pytest.mark.parametrize(
    ("strategies", "options", "words"),
    [
        ([], {}, "nothing to compare"),
        (["flat", 3], {}, "not a strategy"),
        (["flat", "paroli"], {"param": {"winz": 2}}, "winz"),
        (["flat", Martingale()], {"stake": 2}, "already built"),
        (["flat", "paroli"], {"bank": 50, "log": "x.jsonl"}, "share the bank"),
    ],
)
def test_bad_comparisons_are_refused(strategies, options, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=words):
        compare(ROULETTE, strategies, **options)


def test_each_strategy_has_a_bank_of_its_own_in_a_replay():
    found = compare("coin", ["flat", "martingale"], bank=5, sessions=6, rounds=20, seed=1)
    for name, played in found.replay(range(6)).items():
        assert played == [found[name].session(number) for number in range(6)]


def test_the_three_exports_agree(three, tmp_path):
    rows, frame = read(three.to_csv(tmp_path / "a.csv")), three.to_frame()
    values = json.loads(json.dumps(three.to_dict(), allow_nan=False))
    assert list(rows[0]) == list(frame.columns)
    assert [float(row["p_ahead"]) for row in rows] == [r["p_ahead"] for r in values["results"]]
    assert frame["net_q50"].tolist() == [run.quantiles["0.5"] for run in three]
    assert frame["ended_ruin"].tolist() == [run.p_ruin for run in three]
    assert [row["baseline"] for row in rows] == ["", "flat", "flat"]
    low = values["differences"][1]["intervals"]["mean_net"][0]
    assert float(rows[2]["diff_mean_net_low"]) == low
    with pytest.raises(InputError, match="already exists"):
        three.to_csv(tmp_path / "a.csv")


def test_a_name_stays_text_in_a_spreadsheet_and_a_chart(tmp_path):
    found = compare("coin", {"=1+1": "flat", r"$\x$": "paroli"}, sessions=50)
    assert [row["strategy"] for row in read(found.to_csv(tmp_path / "a.csv"))] == ["'=1+1", r"$\x$"]
    figure = Figure()
    axes = found.plot(figure.subplots(), "p_ahead")
    figure.draw_without_rendering()
    assert list(axes.lines[0].get_xdata()) == [100 * run.p_ahead for run in found]


def test_a_run_exports_each_session_exactly(tmp_path):
    options = {"on": 17, "stake": 0.01, "credit": "unlimited", "sessions": 40, "seed": 1}
    run = simulate(ROULETTE, "martingale", engine="loop", **options)
    rows = read(run.to_csv(tmp_path / "s.csv"))
    assert len(rows) == 40
    assert max(Fraction(row["staked"]) for row in rows) > 2**64
    for row in rows:
        session = run.session(int(row.pop("session")))
        assert row.pop("ending") == session.ending
        assert all(Fraction(text) == getattr(session, name) for name, text in row.items())
    assert list(map(float, run.to_frame()["net"])) == nets(run).tolist()


def test_sessions_that_were_not_kept_are_not_silently_left_out(tmp_path):
    run = attrs.evolve(simulate(sessions=1, engine="loop"), sessions=1_000_001)
    with pytest.raises(InputError, match="at most 1,000,000"):
        run.to_csv(tmp_path / "s.csv")
    assert not (tmp_path / "s.csv").exists()


def test_the_first_releases_columns_keep_their_names():
    saved = Path(__file__).parents[3] / "golden/release-1/compare_columns.csv"
    columns = saved.read_text().strip().split(",")
    frame = compare("coin", ["flat", "martingale"], sessions=20, rounds=5, seed=1).to_frame()
    assert set(columns) <= set(frame)
