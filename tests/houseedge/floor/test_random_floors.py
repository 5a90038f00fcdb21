"""Crowded, ill-funded floors, whose tables keep the same beat so that events coincide."""

import random
from collections import Counter

import pytest

from agents import events
from houseedge import Bet, Leave, Strategy, TakeDown, replay, simulate_floor
from houseedge.floor.reading import read_floor
from tests.support.floors import night
from tests.support.tables import of_kind

GAMES = [
    ("coin", {"p": 0.7}),
    ("european-roulette", {}),
    ("french-roulette", {"en_prison": True}),
    ("craps", {}),
    ("craps", {"winners_stay": True}),
]


class Whimsical(Strategy):
    def bet(self, view):
        rng, wagers = view.rng, view.game.wagers
        if rng.random() < 0.03:
            return Leave()
        orders = [TakeDown(wager) for wager in view.bets if rng.random() < 0.2]
        picks = [view.game.usual_wager, *rng.choices(wagers, k=3)]
        return orders + [Bet(wager, rng.randint(0, 9)) for wager in picks if rng.random() < 0.5]


def random_floor(seed):
    pick = random.Random(seed).choice
    tables = {}
    for name in "abc"[: pick([1, 2, 3])]:
        game, rule = pick(GAMES)
        tables[name] = {
            "game": game,
            "rule": rule,
            "count": pick([1, 2]),
            "seats": pick([1, 2, 4]),
            "table_min": pick([1, 5]),
            "table_max": pick([8, "unlimited"]),
            "opens": pick([None, "0:10", "0:10"]),
            "closes": pick([None, "0:20"]),
            "betting_seconds": 30,
            "settling_seconds": pick([0, 30]),
            "seconds_per_player": pick([0, 30]),
        }
    players = {
        name: {
            "arrivals": pick([10, 60]),
            "tables": pick([None, [pick(list(tables))]]),
            "strategy": pick(["martingale", Whimsical, Whimsical]),
            "bankroll": pick([5, 40]),
            "credit": pick([0, 30, "unlimited"]),
            "rounds": pick([None, 4]),
            "stop_win": pick([None, 10]),
            "when_short": pick(["all-in", "restart", "stop"]),
            "when_capped": pick(["cap", "restart", "stop"]),
            "patience_minutes": pick([0, 2, "unlimited"]),
            "stay_minutes": pick([0, 5, "unlimited"]),
            "thinking_seconds": pick([0, 30]),
        }
        for name in "xy"
    }
    bank = {"reserve": pick([5, 12, 60, 300, None]), "credit": pick([10, None])}
    top = {"hours": 0.5, "chip": 1, "queue": pick([0, 2, None])}
    return top | {"bank": bank, "tables": tables, "players": players}


def scheduled_floor(seed):
    """Slow tables for three hours, whose counts and minimums change."""
    floor, pick = random_floor(seed) | {"hours": 3}, random.Random(-seed).choice
    game = dict(zip(("game", "rule"), pick(GAMES), strict=True))
    for table in floor["tables"].values():
        table |= pick([game, game, {}]) | {
            "count": [pick([2, 3]), pick([0, 1, 2]), pick([0, 1, 3])],
            "table_min": [pick([1, 3, 8]) for _ in range(3)],
            "cost_per_hour": 7,
            "closes": pick([None, "1:10", "2:00"]),
            "betting_seconds": pick([150, 300]),
        }
    for player in floor["players"].values():
        player |= {
            "arrivals": pick([6, 15]),
            "bankroll": pick([40, [2, 60]]),
            "highest_minimum": pick([None, 3, [1, 9]]),
            "stay_minutes": pick([40, "unlimited"]),
        }
    return floor | {"bank": floor["bank"] | {"reserve": pick([60, None, None])}}


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("make", [random_floor, scheduled_floor])
def test_nothing_is_lost_and_no_limit_is_passed(make, seed):
    floor = make(seed)
    happened, bank = night(floor, seed)
    seats = [shift.pit.seats for shift in read_floor(floor).shifts]
    funds, queue, seated, fates = floor["bank"]["reserve"], set(), set(), Counter()
    for event in happened:
        match event:
            case events.Queued():
                queue.add(event.player)
            case events.Arrival():
                assert event.seat < seats[event.table]
                assert (event.table, event.seat) not in {place for _, place in seated}
                seated.add((event.player, (event.table, event.seat)))
            case events.Move():
                seated = {entry for entry in seated if entry[0] != event.player}
                assert event.seat < seats[event.to_table]
                assert (event.to_table, event.seat) not in {place for _, place in seated}
                seated.add((event.player, (event.to_table, event.seat)))
            case events.Departure():
                seated = {entry for entry in seated if entry[0] != event.player}
            case events.Settlement() if funds is not None:
                funds -= event.net
                assert funds >= 0
        if isinstance(event, events.Arrival | events.Lost):
            fates[event.player] += 1
            queue.discard(event.player)
    assert not queue
    assert not seated
    assert set(fates.values()) <= {1}
    assert bank.ledger.imbalance() == bank.ledger.tables.balance == 0

    run = simulate_floor(floor, sessions=1, seed=seed)
    cashed = sum(e.balance for e in of_kind(happened, events.Departure))
    assert run.mean_win == sum(e.balance for e in of_kind(happened, events.Arrival)) - cashed
    for parts in (run.players.values(), run.tables.values(), run.hours):
        for figure in ("mean_win", "mean_theoretical_win", "mean_staked"):
            assert sum(getattr(p, figure) for p in parts) == pytest.approx(getattr(run, figure))
    staked = sum(e.stake for e in of_kind(happened, events.BetPlaced))
    assert run.mean_staked == staked - sum(e.stake for e in of_kind(happened, events.TakenDown))
    assert (run.mean_visitors, run.mean_lost) == (len(fates), len(of_kind(happened, events.Lost)))
    assert run.p_broke == len(of_kind(happened, events.BankBroke))
    assert all(0 <= (p.occupancy or 0) <= 1 for p in (run, *run.tables.values(), *run.hours))


@pytest.mark.parametrize("seed", range(100, 116))
@pytest.mark.parametrize("make", [random_floor, scheduled_floor])
def test_the_log_passes_the_audit(make, seed, tmp_path):
    run = simulate_floor(make(seed), sessions=2, seed=seed, log=tmp_path / "floor.jsonl")
    audit = replay(tmp_path / "floor.jsonl")
    assert audit.ok, audit.problem
    assert audit.house_net == sum(run.wins)
