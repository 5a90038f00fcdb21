import csv
import io
import json
import math
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from agents import events
from houseedge import InputError, Strategy, StrategyError, replay, simulate_floor, write_report
from houseedge.engines import jobs
from houseedge.floor import running
from houseedge.floor.estimates import Quantile, nights_needed
from tests.support.floors import SMALL, floor, night
from tests.support.tables import of_kind


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("floor") / "small.toml"
    path.write_text(SMALL)
    return path


@pytest.fixture(scope="module")
def run(small):
    return simulate_floor(small, sessions=30, seed=1)


def test_the_hold_is_the_house_edge():
    unfair = floor({"game": "coin", "rule": {"p": 0.4}, "count": 2}, {"stake": 2})
    run = simulate_floor(unfair, sessions=60, seed=1)
    bets = 60 * run.mean_staked / 2
    error = math.sqrt(0.96 * 3 / bets)  # Up to three players share each flip.
    assert abs(run.hold - 0.2) < 4 * error
    assert run.win_per_table_hour == pytest.approx(run.mean_win / 2)
    assert run.hold_of_buy_in == pytest.approx(
        run.mean_win / (200 * (run.mean_visitors - run.mean_lost))
    )


def test_intervals_are_students_and_the_delta_methods(small, run):
    wins = np.array(run.wins)
    expected = stats.t.interval(0.95, 29, wins.mean(), stats.sem(wins))
    assert run.intervals["mean_win"] == pytest.approx(expected)
    bets = [of_kind(night(small, 1, n)[0], events.BetPlaced) for n in range(30)]
    staked = np.array([sum(bet.stake for bet in placed) / 100 for placed in bets])
    hold = wins.sum() / staked.sum()
    expected = stats.t.interval(0.95, 29, hold, stats.sem(wins - hold * staked) / staked.mean())
    assert run.intervals["hold"] == pytest.approx(expected)


def test_occupancy_by_hour_counts_the_seats_that_are_open():
    always_full = {"arrivals": 600, "stay_minutes": "unlimited", "bankroll": 999}
    late = floor({"seats": 2, "opens": "0:30"}, always_full, hours=2.5, queue=4)
    run = simulate_floor(late, sessions=1, seed=1)
    assert [hour.occupancy for hour in run.hours] == [1, 1, 1]
    assert [hour.mean_queue for hour in run.hours] == [pytest.approx(4, abs=0.1), 4, 4]
    assert run.rounds_per_table_hour == 60


def test_floors_that_differ_in_tables_meet_the_same_visitors():
    def at_the_door(count):
        seen = {}
        for event in night(floor({"count": count, "seats": 1}, {"patience_minutes": 3}))[0]:
            if isinstance(event, events.Arrival | events.Queued | events.Lost):
                seen.setdefault(event.player, event.time)
        return seen

    assert len(at_the_door(1)) > 5
    assert at_the_door(1) == at_the_door(4)


def test_workers_and_the_log_change_nothing(small, run, tmp_path):
    for workers in (1, 2):
        log = tmp_path / f"{workers}.jsonl.gz"
        assert simulate_floor(small, sessions=30, seed=1, workers=workers, log=log) == run
        audit = replay(log)
        assert (audit.ok, audit.house_net) == (True, sum(run.wins))
    assert len(list((tmp_path / "2.jsonl.gz.parts").iterdir())) == 2
    assert simulate_floor(small, sessions=30, seed=1, workers=2).to_dict() == run.to_dict()
    assert simulate_floor(small, sessions=30, seed=2) != run


def test_a_cluster_changes_nothing_and_carries_a_users_strategy(tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "mine.py").write_text(
        "from houseedge import Bet, Strategy\n"
        "class Mine(Strategy):\n"
        "    def bet(self, view): return Bet('odd', view.rng.randint(1, 9))\n"
    )
    description = floor(player={"strategy": "mine", "arrivals": 200})
    options = {"sessions": 6, "seed": 1, "strategies": {"mine": f"{tmp_path}/mine.py:Mine"}}
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        processes=False,
        n_workers=2,
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        log = tmp_path / "floor.jsonl"
        far = simulate_floor(description, scheduler=cluster.scheduler_address, log=log, **options)
    assert far == simulate_floor(description, **options)
    assert replay(log).ok


@pytest.mark.parametrize("seed", range(8))
def test_what_a_night_needed_is_just_enough(seed):
    description = floor({"count": 2, "game": "craps"}, {"strategy": "iron-cross", "stake": 5})
    free = simulate_floor(description, sessions=1, seed=seed)
    needed = free.reserve(0.5).to_take_every_bet.estimate
    enough = simulate_floor(description, sessions=1, seed=seed, bank=needed)
    assert (enough.p_refused, enough.p_broke, enough.wins) == (0, 0, free.wins)
    short = simulate_floor(description, sessions=1, seed=seed, bank=round(needed - 0.01, 2))
    assert short.p_refused == 1
    assert short.reserve(0.5) == free.reserve(0.5)


def test_the_chance_of_going_broke_is_that_of_a_gamblers_ruin():
    # One seat, always taken, with 3 in the bank: broke is a fair walk that reaches -3.
    lone = floor(
        {"game": "coin", "seats": 1, "table_min": 1, "opens": "0:40"},
        {"arrivals": 15, "stay_minutes": "unlimited"},
        queue=1,
    )
    run = simulate_floor(lone, sessions=400, seed=1, bank=3)
    flips = stats.binom(20, 0.5)
    expected = 2 * flips.sf(11)  # By reflection, twice the chance of ending past it.
    assert abs(run.p_broke - expected) < 4 * math.sqrt(expected * (1 - expected) / 400)
    assert run.intervals["p_broke"][0] < run.p_broke < run.intervals["p_broke"][1]
    assert min(run.wins) == -3


def test_refusing_bets_is_not_going_broke():
    run = simulate_floor(floor(player={"on": 17, "stake": 10}), sessions=5, seed=1, bank=100)
    assert (run.p_refused, run.p_broke, run.mean_staked, run.hold) == (1, 0, 0, None)


@pytest.mark.parametrize(("nights", "risk"), [(72, 0.05), (200, 0.05), (40, 0.3)])
def test_a_reserves_interval_covers_the_true_quantile(nights, risk):
    chance, trials, truth = random.Random(1), 1500, -math.log(risk)
    found = [
        Quantile._of([chance.expovariate(1) for _ in range(nights)], risk) for _ in range(trials)
    ]
    allowed = 0.025 + 3 * math.sqrt(0.025 / trials)
    assert 0.005 < np.mean([q.high < truth for q in found]) < allowed
    assert 0.003 < np.mean([q.low > truth for q in found]) < allowed
    assert risk - 1.5 / nights < np.mean([math.exp(-q.estimate) for q in found]) < 1.05 * risk


@pytest.mark.parametrize("risk", [0.01, 0.05, 0.5])
def test_too_few_nights_give_no_upper_bound(risk):
    enough = nights_needed(risk)
    assert Quantile._of(range(enough), risk).high == enough - 1
    assert Quantile._of(range(enough - 1), risk).high is None


def test_too_few_nights_are_warned_of(run):
    assert run.reserve().to_take_every_bet.high is None
    assert "at least 72 nights" in run.warnings[0]
    assert run.reserve("1%").to_cover_losses.estimate is None
    assert run.reserve(0.2).to_take_every_bet.high >= run.reserve(0.2).to_cover_losses.high


def test_vast_stakes_stay_exact_and_a_lone_night_is_warned_of():
    player = {"strategy": "martingale", "on": 17, "credit": "unlimited", "stay_minutes": 300}
    run = simulate_floor(floor({"seats": 1}, player, hours=3), sessions=20, seed=1)
    assert run.mean_staked > 2**63
    assert any("most of the variance" in warning for warning in run.warnings)
    json.dumps(run.to_dict(), allow_nan=False)


def test_a_floor_that_nobody_visits():
    run = simulate_floor(floor(player={"arrivals": 0}), sessions=2, seed=1)
    assert (run.occupancy, run.mean_win, run.p_lost, run.hold) == (0, 0, None, None)
    assert len(run.figure().axes) == 6


def test_a_fault_in_a_strategy_names_it():
    class Faulty(Strategy):
        def bet(self, view):
            return 1 / 0

    with pytest.raises(StrategyError, match="Faulty failed in session 0, round 1") as caught:
        simulate_floor(floor(player={"strategy": Faulty}), sessions=1, seed=1)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_the_result_is_plain_data(run):
    data = json.loads(json.dumps(run.to_dict()))
    assert data["tables"]["wheel"]["count"] == 2
    assert data["tables"]["wheel"]["occupancy"] == run.tables["wheel"].occupancy == run.occupancy
    assert [hour["start"] for hour in data["hours"]] == ["20:00", "21:00"]
    assert pickle.loads(pickle.dumps(run)).to_dict() == run.to_dict()
    assert len(repr(run)) < 100


def test_charts_draw_the_figures_on_the_users_axes(run):
    hours, reserve = Figure().subplots(2)
    assert run.plot_hours(hours) is hours
    assert list(hours.lines[0].get_ydata()) == [100 * hour.occupancy for hour in run.hours]
    run.plot_reserve(reserve)
    assert run.reserve().to_take_every_bet.estimate in reserve.lines[1].get_xdata()


@pytest.mark.parametrize("scale", [1, 1000, 12_345, 10**7, 10**30])
def test_the_labels_under_the_win_histogram_do_not_overlap(scale):
    big = floor(player={"stake": scale, "bankroll": 100 * scale, "on": 17})
    figure = simulate_floor(big, sessions=8, seed=1).figure()
    figure.set_size_inches(8, 9)
    figure.draw_without_rendering()
    for axes in figure.axes[2:4]:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert all(left.x1 + 3 < right.x0 for left, right in pairwise(boxes))


def test_rows_hold_the_floor_and_each_of_its_parts(run, tmp_path):
    frame = run.to_frame()
    assert list(frame["part"]) == ["floor", "table", "player", "hour", "hour"]
    rows = frame.set_index("name")
    assert rows.loc["Small", "mean_theoretical_win"] == run.mean_theoretical_win
    assert rows.loc["21:00", "p_lost_high"] == run.hours[1].intervals["p_lost"][1]
    assert math.isnan(rows.loc["wheel", "p_lost"])
    written = list(csv.DictReader(run.to_csv(tmp_path / "a.csv").read_text().splitlines()))
    assert list(written[0]) == list(frame.columns)
    assert float(written[1]["hold_of_buy_in"]) == run.tables["wheel"].hold_of_buy_in


def test_the_page_has_the_figures_and_keeps_names_as_text(tmp_path):
    description = floor({"cost_per_hour": 1234}, name="<i>Friday</i>")
    description["players"] = {"<b>$x$": description["players"]["guest"]}
    page = write_report(simulate_floor(description, sessions=2, seed=1), tmp_path / "a.html")
    text = page.read_text()
    assert ("<i>" in text, "<b>$" in text, text.count("<img")) == (False, False, 6)
    assert "&lt;b&gt;$x$" in text
    assert "Cost a night</th><td>1,234" in text


class Spy(Strategy):
    seen = []  # noqa: RUF012

    def bet(self, view):
        Spy.seen.append(view.round)


@pytest.mark.parametrize(
    ("options", "player", "workers"),
    [
        ({}, {}, [2]),
        ({"workers": 1}, {}, [1]),
        ({"log": io.BytesIO()}, {}, [None]),
        ({}, {"strategy": Spy}, [None]),
    ],
    ids=["plain", "one worker", "log", "side effects"],
)
def test_a_long_run_takes_all_cores_where_nothing_could_tell(options, player, workers, monkeypatch):
    expected, used = simulate_floor(floor(player=player), sessions=6, seed=1), []

    def results_of(job, chunks, header, work, checks):
        used.append(work.workers)
        return jobs.results_of(job, chunks, header, work, checks)

    patches = {"_TIMED_SECONDS": 0.001, "_LONG_SECONDS": 0, "results_of": results_of}
    for name, value in patches.items():
        monkeypatch.setattr(running, name, value)
    monkeypatch.setattr(running, "cores", lambda: 2)
    assert simulate_floor(floor(player=player), sessions=6, seed=1, **options) == expected
    assert used == workers


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"risk": 5}, "between 0 and 1"),
        ({"sessions": 10**9}, "at most"),
        ({"tables": {"weel": 2}}, "did you mean 'wheel'"),
        ({"tables": 2}, "dict"),
        ({"strategies": {"spare": "flat"}}, "no players use 'spare'"),
        ({"nights": 3}, "no option 'nights'"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(InputError, match=words):
        simulate_floor(floor(), **options)
