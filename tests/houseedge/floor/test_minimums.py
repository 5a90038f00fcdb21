"""Who sits at what price, and the ranges that stakes and bankrolls are drawn from."""

import math
from collections import Counter

import pytest

from agents import events
from houseedge import Bet, Martingale, Strategy, replay, simulate_floor
from tests.support.floors import floor, night
from tests.support.tables import of_kind


def cheap_and_dear(**player):
    description = floor({"table_min": 100}, {"stake": 5, "bankroll": 5000} | player)
    description["tables"]["cheap"] = {"game": "european-roulette", "seats": 3, "table_min": 5}
    return description


class BetsFive(Strategy):
    def bet(self, view):
        return Bet("red", 5)


class Steady(Strategy):
    def __init__(self, stake=1):
        self.stake = stake

    def bet(self, view):
        return Bet("red", self.stake)


def test_stakes_that_a_strategy_works_out_are_raised_with_a_warning():
    run = simulate_floor(cheap_and_dear(strategy=BetsFive, stake=None), sessions=3, seed=1)
    assert (run.tables["wheel"].p_raised, run.tables["cheap"].p_raised) == (1, 0)
    [warning] = [text for text in run.warnings if "minimum" in text or "table-min" in text]
    assert f"stakes in {run.p_raised:.0%} of rounds" in warning
    assert "highest_minimum" in warning


@pytest.mark.parametrize(
    "player",
    [
        {},
        {"stake": [5, 99]},
        {"stake": None, "param": {"stake": 5}},
        {"stake": None, "strategy": "martingale(stake=5)"},
        {"stake": None, "strategy": "combined(flat(stake=5), flat(on=black, stake=200))"},
        {"stake": None, "strategy": Martingale("red", 5)},
        {"stake": None, "strategy": Steady(5)},
        {"highest_minimum": 99},
        {"highest_minimum": "unlimited", "bankroll": 99},
    ],
)
def test_visitors_keep_to_the_tables_that_they_accept_and_can_afford(player):
    run = simulate_floor(cheap_and_dear(arrivals=30, **player), sessions=3, seed=1)
    assert (run.tables["wheel"].occupancy, run.p_raised, run.p_priced_out) == (0, 0, 0)
    assert run.p_wait > 0.3
    assert not any("minimum" in text for text in run.warnings)


@pytest.mark.parametrize(
    ("player", "bank", "lost"),
    [
        ({"highest_minimum": 500, "bankroll": 500}, {}, 0),
        ({"highest_minimum": 499, "bankroll": 500}, {}, 1),
        ({"bankroll": 100}, {}, 1),
        ({}, {}, 0),
        ({"stake": 499}, {}, 1),
        ({"stake": 500}, {}, 0),
        ({"stake": 499, "highest_minimum": "unlimited"}, {}, 0),
        ({"bankroll": 100, "credit": 400}, {}, 0),
        ({"bankroll": 100, "credit": "unlimited"}, {"credit": 399}, 1),
    ],
)
def test_who_is_priced_out(player, bank, lost, tmp_path):
    description = floor({"table_min": 500, "count": 4}, player, bank=bank)
    run = simulate_floor(description, sessions=2, seed=1, log=tmp_path / "a.jsonl")
    assert run.p_priced_out == run.p_lost == lost
    assert any("every one is priced out" in text for text in run.warnings) == lost
    assert replay(tmp_path / "a.jsonl").ok


@pytest.mark.parametrize(("stake", "lost"), [(2, 0), (1.5, 1)])
def test_a_system_of_several_units_is_judged_by_its_smallest_bet(stake, lost):
    table = {"game": "craps", "table_min": 10, "seats": 99}
    run = simulate_floor(floor(table, {"strategy": "iron-cross", "stake": stake}), sessions=2)
    assert run.p_priced_out == lost
    assert not run.p_raised


@pytest.mark.parametrize(("minimum", "stake"), [(None, 25), (25, 25), (25, None)])
@pytest.mark.parametrize("strategy", ["flat", "martingale"])
def test_a_night_at_25_is_a_night_at_1_in_larger_units(minimum, stake, strategy):
    small = floor({"table_min": minimum and 1}, {"strategy": strategy, "stake": 1, "bankroll": 100})
    large = floor({"table_min": minimum}, {"strategy": strategy, "stake": stake})
    small, large = (simulate_floor(each, sessions=5, seed=1) for each in (small, large))
    assert large.wins == [25 * win for win in small.wins]
    assert (large.hold_of_buy_in, large.p_ran_out) == (small.hold_of_buy_in, small.p_ran_out)


def test_each_visitor_brings_a_hundred_of_their_own_stakes(tmp_path):
    description = floor({"seats": 99}, {"stake": [2, 9], "rounds": 1})
    happened = night(description)[0]
    stakes = {e.player: 100 * e.stake for e in of_kind(happened, events.BetPlaced)}
    assert len(set(stakes.values())) > 3
    assert stakes.items() <= {(e.player, e.balance) for e in of_kind(happened, events.Arrival)}
    simulate_floor(description, sessions=2, seed=1, log=tmp_path / "a.jsonl")
    assert replay(tmp_path / "a.jsonl").ok


def test_the_share_who_run_out_of_money():
    player = {"bankroll": 1, "rounds": 1, "arrivals": 2000, "stay_minutes": "unlimited"}
    table = {"game": "coin", "rule": {"p": 0.25}, "seats": 1, "count": 100}
    run = simulate_floor(floor(table, player), sessions=1, seed=1)
    assert abs(run.p_ran_out - 0.75) < 4 * math.sqrt(0.75 * 0.25 / 2000)


@pytest.mark.parametrize("key", ["highest_minimum", "stake"])
def test_a_higher_minimum_prices_out_its_share_of_a_range(key):
    description = floor({"table_min": 8, "count": 3}, {key: [1, 10], "arrivals": 60})
    run = simulate_floor(description, sessions=20, seed=1)
    assert abs(run.p_priced_out - 0.7) < 4 * math.sqrt(0.21 / 1200)
    reasons = run.p_priced_out, run.p_shut_out, run.p_gave_up, run.p_turned_away
    assert run.p_lost == pytest.approx(sum(reasons))


def test_stakes_and_bankrolls_are_uniform_and_go_together():
    player = {"stake": [2, 5], "bankroll": [100, 499], "arrivals": 800, "rounds": 1}
    happened = night(floor({"seats": 99}, player))[0]
    bankrolls = {e.player: e.balance for e in of_kind(happened, events.Arrival)}
    bets = of_kind(happened, events.BetPlaced)
    assert all(bankrolls[e.player] // 10_000 + 1 == e.stake // 100 for e in bets)
    assert {chips % 100 for chips in bankrolls.values()} == {0}
    stakes = Counter(e.stake for e in bets)
    assert sorted(stakes) == [200, 300, 400, 500]
    assert all(abs(n - len(bets) / 4) < 4 * math.sqrt(len(bets) * 3 / 16) for n in stakes.values())


def test_a_range_between_part_credits_goes_by_the_chip():
    description = floor({"seats": 99}, {"stake": [0.5, 1.5], "arrivals": 40}, chip=0.5)
    assert {e.stake for e in of_kind(night(description)[0], events.BetPlaced)} == {1, 2, 3}


def test_a_range_changes_nobodys_arrival_and_the_hold_counts_each_buy_in():
    def arrivals(description):
        return of_kind(night(description)[0], events.Arrival)

    ranged = floor({"seats": 99}, {"bankroll": [100, 900]})
    assert [e.time for e in arrivals(ranged)] == [e.time for e in arrivals(floor({"seats": 99}))]
    run = simulate_floor(ranged, sessions=1, seed=1)
    bought_in = sum(e.balance for e in arrivals(ranged)) / 100
    assert run.mean_win != 0
    assert run.hold_of_buy_in == pytest.approx(run.mean_win / bought_in)


def test_bold_play_aims_to_double_each_visitors_own_bankroll():
    player = {"strategy": "bold-play", "bankroll": [10, 90], "rounds": 1}
    happened = night(floor({"seats": 99, "game": "coin"}, player))[0]
    bankrolls = {e.player: e.balance for e in of_kind(happened, events.Arrival)}
    stakes = {e.player: e.stake for e in of_kind(happened, events.BetPlaced)}
    assert len(stakes) > 5
    assert stakes.items() <= bankrolls.items()
