"""A model's parameters, and `sweep_casino`."""

import csv
import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from houseedge import Flat, InputError, StrategyError, simulate_casino, sweep_casino, write_report
from houseedge.analysis.models import sweeps
from houseedge.analysis.models.differences import SessionTotals, paired_interval

QUICK = {"sessions": 12, "seed": 3}
SOURCE = """
def evening(casino, stake=1, guests=1, gift=0):
    table = casino.open_table("coin")
    for n in range(guests):
        guest = table.seat("flat", name=f"g{n}", kind="guest", stake=stake, rounds=3)
        if gift:
            casino.bank.transfer(guest, gift, reason="gift")
    casino.measures["gift"] = gift + casino.rng.random()
    casino.record(pot=stake)
"""
exec(SOURCE, namespace := {"__name__": __name__})
evening = namespace["evening"]


def test_parameters_are_stated_in_the_result_the_printout_and_the_log(cli, tmp_path):
    (tmp_path / "m.py").write_text(SOURCE)
    done = cli("casino", "m.py", "--param", "guests=2", "--sessions", 2, "--log", "a.jsonl")
    assert "Parameters: stake=1, guests=2, gift=0." in done.stdout
    header = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])
    assert header["model"] == {"name": "evening", "param": {"stake": 1, "guests": 2, "gift": 0}}
    run = simulate_casino(evening, param={"stake": np.int8(100), "guests": 2}, **QUICK)
    assert (run.param["stake"], run.house.mean_staked) == (100, 600)


@pytest.mark.parametrize("workers", [1, 2])
def test_each_cell_is_its_own_run_even_where_it_needs_a_finer_chip(workers):
    over = {"stake": [0.015, 2], "guests": [1, 2]}
    grid = sweep_casino(evening, over, param={"gift": 1, "stake": 9}, workers=workers, **QUICK)
    assert [tuple(c.settings.values()) for c in grid.cells] == [
        (0.015, 1),
        (0.015, 2),
        (2, 1),
        (2, 2),
    ]
    for cell in grid.cells:
        assert cell.run == simulate_casino(evening, param={"gift": 1, **cell.settings}, **QUICK)
    assert grid.cells[0].run["guest"].mean_staked == 0.045
    assert grid.cells[3].difference.house.mean_staked == pytest.approx(12 - 0.045)


def test_rows_keep_their_order_their_repeats_and_their_columns_types():
    rows = pd.DataFrame({"gift": [0.5, 0.25, 0.5], "guests": np.array([2, 1, 2], np.int8)})
    for over in rows, rows.to_dict("records"), iter(rows.to_dict("records")):
        frame = sweep_casino(evening, over, sessions=2, seed=1).to_frame()
        assert frame["house.mean_transfers"].tolist() == [-1, -0.25, -1]
        assert frame["diff_house.mean_transfers"].tolist()[1:] == [0.75, 0]
        assert list(frame)[:2] == ["param_gift", "guests"]  # a measure has the name


def test_differences_have_the_paired_t_interval():
    grid = sweep_casino(evening, {"stake": [1, 3]}, sessions=40, seed=1)
    nets = grid.to_frame("sessions").pivot(index="session", columns="stake", values="house_net")
    expected = stats.ttest_rel(nets[3], nets[1]).confidence_interval()
    [difference] = grid.differences
    assert difference.house.intervals["mean_net"] == pytest.approx(tuple(expected))
    assert difference["guest"].mean_net == pytest.approx((nets[1] - nets[3]).mean())
    assert difference.measures == {"gift": 0}
    low, high = difference["guest"].intervals["p_ruin"]
    assert low < 0 < high  # forty sessions cannot show that it never differs


def test_a_crowd_that_shares_its_rolls_counts_once_for_each_session():
    one, many = (
        sweep_casino(evening, {"stake": [1, 3]}, param={"guests": n}, **QUICK).differences[0]
        for n in (1, 4)
    )
    assert many["guest"].intervals["mean_net"] == pytest.approx(one["guest"].intervals["mean_net"])


def test_the_interval_covers_when_sessions_have_different_numbers_of_visits():
    rng, covered, trials = np.random.default_rng(1), 0, 1000
    for _ in range(trials):
        luck, counts = rng.normal(size=60), rng.poisson([[1], [3]], (2, 60))
        totals = counts * (luck + np.array([[5], [7]])) + rng.normal(size=(2, 60)) * counts**0.5
        means = totals.sum(axis=1) / counts.sum(axis=1)
        low, high = paired_interval(means[0] - means[1], *map(SessionTotals, totals, counts))
        covered += low < -2 < high
    assert abs(covered / trials - 0.95) < 3 * (0.95 * 0.05 / trials) ** 0.5


@pytest.mark.parametrize(
    ("best", "gift"),
    [("gift", 0.02), ("min:gift", 0), ("house.mean_net", 0), ("guest.mean-transfers", 0.02)],
)
def test_pairing_finds_a_small_lead_and_the_best_cell_is_measured_afresh(best, gift):
    grid = sweep_casino(evening, {"gift": [0, 0.02]}, best=best, sessions=30, seed=1)
    assert (grid.best.settings, grid.best.clear) == ({"gift": gift}, True)
    assert grid.best.seed != 1
    assert grid.best.run == simulate_casino(
        evening, param={"gift": gift}, sessions=30, seed=grid.best.seed
    )


def test_luck_is_no_clear_lead():
    grid = sweep_casino(evening, {"stake": [1, 2]}, best="house.mean_net", sessions=30, seed=1)
    assert len(grid.best.tied) == 1


def test_a_player_or_a_measure_may_be_in_only_some_cells(tmp_path):
    def model(casino, other):
        table = casino.open_table("coin")
        table.seat("flat", name="ann", rounds=2)
        if other:
            table.seat(other, name="house", rounds=5)
            casino.measures["late"] = 1

    grid = sweep_casino(
        model, {"other": [None, Flat(stake=1), Flat(stake=2)]}, best="late", **QUICK
    )
    frame = grid.to_frame()
    assert frame["other"].tolist()[1:] == ["flat(stake=1)", "flat(stake=2)"]
    assert frame["players.house.mean_staked"].fillna(0).tolist() == [0, 5, 10]
    assert frame["house.mean_staked"].tolist() == [2, 7, 12]
    assert list(grid.differences[0].players) == ["ann"]
    assert grid.best.tied == ("other=flat(stake=2)",)
    assert "other=None" in write_report(grid, tmp_path / "a.html").read_text()


def test_frames_and_charts_span_the_cells(monkeypatch):
    monkeypatch.setattr(sweeps, "KEPT_VALUES", 1)  # so the rows are played again
    grid = sweep_casino(evening, {"stake": [1, 2], "guests": [1, 3]}, **QUICK)
    visits = grid.to_frame("visits").groupby(["stake", "guests"])
    assert visits.size().tolist() == [12, 36, 12, 36]
    assert visits.staked.mean().tolist() == [3, 3, 6, 6]
    assert grid.to_frame("series").eval("value == stake").all()
    drawn = grid.plot(Figure().add_subplot(), of="house.mean_staked", against="guests")
    assert [each[0].get_xydata().tolist() for each in drawn.containers] == [
        [[1, 3], [3, 9]],
        [[1, 6], [3, 18]],
    ]
    lines = grid.plot_series("pot", Figure().add_subplot()).lines
    assert [line.get_ydata()[0] for line in lines] == [1, 1, 2, 2]


def test_the_command_sweeps_and_saves(cli, tmp_path):
    (tmp_path / "m.py").write_text(SOURCE)
    flags = "--sweep stake=1..2 --sweep gift=0,1/2 --param guests=2 --sessions 3 --best gift"
    files = "--csv a.csv --rows visits=v.csv --json"
    found = json.loads(cli("casino", "m.py", *f"{flags} {files}".split()).stdout)
    assert found["differences"][0]["settings"] == {"stake": 1, "gift": 0.5}
    assert [each["house"]["mean_staked"] for each in found["results"]] == [6, 6, 12, 12]
    assert found["best"]["run"]["param"]["gift"] == 0.5
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [Fraction(row["guest.mean_transfers"]) for row in rows] == [0, 0.5, 0, 0.5]
    assert len((tmp_path / "v.csv").read_text().splitlines()) == 1 + 4 * 3 * 2


def test_one_cell_cannot_leave_its_value_for_the_next():
    cache = {}

    def model(casino, stake):
        casino.open_table("coin").seat("flat", stake=cache.setdefault("stake", stake), rounds=1)

    with pytest.raises(StrategyError, match=r"with stake=2: .* carries over"):
        sweep_casino(model, {"stake": [1, 2]}, **QUICK)


@pytest.mark.parametrize(
    ("over", "options", "words"),
    [
        ({"gests": [1]}, {}, "evening has no parameter 'gests'; choose from stake, guests, gift"),
        ({"stake": [1]}, {"param": {"casino": 1}}, "no parameter 'casino'"),
        ({"stake": [1]}, {"param": [1]}, "param must be a dict"),
        ({"stake": 1}, {}, "needs a list of values"),
        ({"stake": [1, 1.0]}, {}, "read the same"),
        ({}, {}, "say what to sweep"),
        ([], {}, "say what to sweep"),
        (np.ones((2, 2)), {}, "must name its values"),
        ([{"stake": 1}, {"gift": 1}], {}, "row 1 of the sweep has no stake"),
        (pd.DataFrame({"stake": [1, None]}), {}, "row 1 of the sweep has no stake"),
        ({"stake": range(10**12)}, {}, "at most 10,000"),
        ({"stake": [1]}, {"log": "a.jsonl"}, "cannot be logged"),
        ({"stake": [1, -1]}, {}, "with stake=-1: "),
        ({"guests": [0]}, {"hours": 1}, "with guests=0: nobody was seated"),
        ({"stake": [1]}, {"best": "mean_net"}, "house.mean_net or guest.mean_net"),
        ({"stake": [1]}, {"best": "gest.p_ruin"}, "did you mean 'guest.p_ruin'"),
        ({"stake": [1]}, {"best": "pot"}, "is a series"),
    ],
)
def test_bad_input(over, options, words):
    with pytest.raises(InputError, match=words):
        sweep_casino(evening, over, sessions=2, **options)


def test_a_parameter_with_no_default_must_be_given():
    with pytest.raises(InputError, match="needs its parameter size"):
        simulate_casino(lambda casino, size: None)


def test_a_parameter_cannot_carry_anything_from_session_to_session():
    def model(casino, seen):
        seen.append(1)
        casino.open_table("coin").seat("flat", rounds=len(seen))

    with pytest.raises(StrategyError, match="changes one of its parameters"):
        simulate_casino(model, param={"seen": []}, sessions=3)


def test_a_whole_float_is_an_int_where_the_default_is_one():
    def crowd(casino, guests=1, share=0.5):
        table = casino.open_table("coin")
        for number in range(guests):
            table.seat("flat", name=f"guest {number}", rounds=1)
        casino.measures["is_float"] = isinstance(share, float)

    grid = sweep_casino(crowd, [{"guests": 3.0, "share": 1.0}], sessions=1, seed=1)
    assert (len(grid.cells[0].run), grid.cells[0].run.measures["is_float"]) == (3, 1)
