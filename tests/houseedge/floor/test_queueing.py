"""Floors that are textbook queues. Each night is long enough for its empty start not to show."""

import math
from collections import Counter

import numpy as np
import pytest

from agents import events
from houseedge import Strategy, simulate_floor
from houseedge.floor.reading import read_floor
from houseedge.floor.visitors import draw_visitors
from houseedge.stats.intervals import student
from tests.support.floors import floor, night

SEATS, NIGHTS = 3, 20


class Watcher(Strategy):
    def bet(self, view):
        return None


def queue(an_hour, stay, round_seconds, hours, count=1, **more):
    """A seat is given up when betting closes, which is half a round late on average."""
    table = {
        "seats": SEATS // count,
        "count": count,
        "betting_seconds": round_seconds,
        "settling_seconds": 0,
    }
    player = {"arrivals": an_hour, "stay_minutes": stay, "strategy": Watcher}
    return floor(table, player | more.pop("player", {}), hours=hours, **more)


def erlang_b(load):
    terms = [load**k / math.factorial(k) for k in range(SEATS + 1)]
    return terms[-1] / sum(terms)


def erlang_c(load):
    blocked = erlang_b(load)
    return blocked / (1 - load / SEATS * (1 - blocked))


def assert_near(run, name, expected, within):
    """Within 3.5 standard errors, which must themselves be small enough to tell."""
    low, high = run.intervals[name]
    error = (high - low) / 2 / student(run.sessions)
    assert error < within * expected
    assert abs(getattr(run, name) - expected) < 3.5 * error


def test_erlang_b_gives_the_share_turned_away_whatever_the_shape_of_the_stay():
    # At a table of their own, a stay of 2.5 to 8.5 minutes lasts 3 to 9 rounds, or 6 on average.
    run = simulate_floor(queue(25, [2.5, 8.5], 60, 30, 3, queue=0), sessions=NIGHTS, seed=1)
    load = 25 * 6 / 60
    assert_near(run, "mean_stay_minutes", 6, 0.01)
    assert_near(run, "p_turned_away", erlang_b(load), 0.02)
    assert_near(run, "occupancy", load * (1 - erlang_b(load)) / SEATS, 0.02)
    assert (run.p_lost, run.mean_wait_minutes) == (run.p_turned_away, 0)


@pytest.mark.slow
def test_erlang_c_gives_the_waits():
    run = simulate_floor(queue(18, 5.8, 24, 50), sessions=NIGHTS, seed=1)
    service, rate = 6, 18 / 60
    load = rate * service
    # Rounds make the stay a little more regular than an exponential, and waits shrink with that.
    regular = (1 + (5.8 / service) ** 2) / 2
    wait = erlang_c(load) * service / (SEATS - load) * regular
    assert_near(run, "p_wait", erlang_c(load), 0.04)
    assert_near(run, "mean_wait_minutes", wait, 0.1)
    assert_near(run, "mean_queue", rate * wait, 0.1)
    assert_near(run, "occupancy", load / SEATS, 0.02)
    # A wait is 0, or else exponential.
    mean = wait / erlang_c(load)
    assert run.median_wait_minutes == 0
    assert_near(run, "p90_wait_minutes", mean * math.log(erlang_c(load) / 0.1), 0.1)
    assert_near(run, "p95_wait_minutes", mean * math.log(erlang_c(load) / 0.05), 0.1)


def test_those_who_give_up_do_so_at_the_rate_of_their_patience():
    impatient = queue(40, 5, 60, 10, player={"patience_minutes": 4})
    run = simulate_floor(impatient, sessions=NIGHTS, seed=1)
    assert_near(run, "p_gave_up", run.mean_wait_minutes / 4, 0.05)


def ciw_night(ciw, seed, rates, room):
    """The share of a night's visitors who met each fate, and their waits, as totals."""
    ciw.seed(seed)
    ends = [30 * (n + 1) for n in range(len(rates))]
    arrivals = ciw.dists.PoissonIntervals([r / 60 for r in rates], ends, ends[-1])
    # Ciw copies it, but it holds an `itertools.cycle`, which Python 3.14 cannot copy.
    arrivals.__deepcopy__ = lambda memo: arrivals
    network = ciw.create_network(
        arrival_distributions=[arrivals],
        service_distributions=[ciw.dists.Empirical([*range(3, 9), *range(4, 10)])],
        number_of_servers=[SEATS],
        queue_capacities=[room],
        reneging_time_distributions=[ciw.dists.Uniform(1, 5)],
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_time(ends[-1] + 60)
    records = simulation.get_all_records()
    waits = [r.waiting_time for r in records if r.record_type != "rejection"]
    fates = Counter(r.record_type for r in records)
    return {
        "mean_visitors": (len(records), 1),
        "p_turned_away": (fates["rejection"], len(records)),
        "p_gave_up": (fates["renege"], len(records)),
        "p_wait": (sum(wait > 0 for wait in waits), len(records)),
        "mean_wait_minutes": (sum(waits), len(waits)),
    }


@pytest.mark.slow
def test_a_rush_with_a_short_queue_and_little_patience_goes_as_in_ciw():
    ciw = pytest.importorskip("ciw")
    rates, room = [10, 30, 60, 45, 20, 0], 3
    rush = queue(rates, [2.5, 8.5], 60, 3, 3, queue=room, player={"patience_minutes": [1, 5]})
    run = simulate_floor(rush, sessions=150, seed=1, workers=1)
    nights = [ciw_night(ciw, seed, rates, room) for seed in range(300)]
    for name in nights[0]:
        top, bottom = np.array([each[name] for each in nights]).T
        theirs = top.sum() / bottom.sum()
        their_error = np.std(top - theirs * bottom) / bottom.mean() / math.sqrt(len(nights))
        error = math.hypot(their_error, np.ptp(run.intervals[name]) / 2 / student(run.sessions))
        assert error < 0.07 * theirs
        assert abs(getattr(run, name) - theirs) < 3.5 * error, name


def test_littles_law_holds_for_heads_counted_every_second_in_the_log():
    crowded = queue(30, 5, 60, 40)
    seconds = 40 * 3600
    joins, sits, queued = np.zeros(2 * seconds, int), np.zeros(2 * seconds, int), set()
    for event in night(crowded)[0]:
        second = event.time // 1000
        if isinstance(event, events.Queued):
            queued.add(event.player)
            joins[second] += 1
        elif isinstance(event, events.Arrival | events.Lost):
            joins[second] -= event.player in queued
        sits[second] += isinstance(event, events.Arrival) - isinstance(event, events.Departure)
    waiting, seated = (np.cumsum(changes[:seconds]).mean() for changes in (joins, sits))
    run = simulate_floor(crowded, sessions=1, seed=1)
    a_minute = run.mean_visitors / (40 * 60)
    assert waiting > 1
    assert waiting == pytest.approx(a_minute * run.mean_wait_minutes, rel=0.002)
    assert waiting == pytest.approx(run.mean_queue, rel=0.002)
    assert seated == pytest.approx(a_minute * (1 - run.p_lost) * run.mean_stay_minutes, rel=0.005)
    assert seated == pytest.approx(SEATS * run.occupancy, rel=0.002)


def test_arrivals_are_poisson_at_each_hours_rate():
    rates, nights = [3, 0, 20, 8], 150
    run = simulate_floor(queue(rates, 0, 60, 3.5), sessions=nights, seed=1)
    means = [3, 0, 20, 4]
    for hour, mean in zip(run.hours, means, strict=True):
        assert abs(hour.mean_visitors - mean) <= 4 * math.sqrt(mean / nights)
    low, high = run.intervals["mean_visitors"]
    variance = ((high - low) / 2 / student(nights)) ** 2 * nights
    assert variance == pytest.approx(sum(means), rel=4 * math.sqrt(2 / nights))


def test_arrivals_by_the_half_hour_are_rates_an_hour():
    plan, nights = read_floor(queue([0, 40, 10, 0, 20], 0, 60, 2.25)), 200
    halves = Counter(
        g.arrives // 1_800_000 for n in range(nights) for g in draw_visitors(plan, 1, n)
    )
    for half, mean in enumerate([0, 20, 5, 0, 5]):
        assert abs(halves[half] / nights - mean) <= 4 * math.sqrt(mean / nights)


def test_bets_are_late_as_often_as_thinking_outlasts_the_betting():
    slow = floor({"betting_seconds": 30}, {"thinking_seconds": 25})
    assert_near(simulate_floor(slow, sessions=40, seed=1), "p_late", math.exp(-30 / 25), 0.03)
