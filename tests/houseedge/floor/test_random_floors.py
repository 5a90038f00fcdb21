"""What must hold on any floor."""

from collections import Counter

import pytest

from agents import events
from houseedge import replay, simulate_floor
from houseedge.floor.reading import read_floor
from tests.support.floors import night
from tests.support.random_floors import random_floor, scheduled_floor
from tests.support.seeds import seeds
from tests.support.tables import of_kind


@pytest.mark.parametrize("seed", seeds(range(30)))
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
    assert bank.on_tables == 0

    run = simulate_floor(floor, sessions=1, seed=seed)
    cashed = sum(e.balance for e in of_kind(happened, events.Departure))
    assert (
        run.mean_win
        == bank.won
        == sum(e.balance for e in of_kind(happened, events.Arrival)) - cashed
    )
    for parts in (run.players.values(), run.tables.values(), run.hours):
        for figure in ("mean_win", "mean_theoretical_win", "mean_staked"):
            assert sum(getattr(p, figure) for p in parts) == pytest.approx(getattr(run, figure))
    staked = sum(e.stake for e in of_kind(happened, events.BetPlaced))
    assert run.mean_staked == staked - sum(e.stake for e in of_kind(happened, events.TakenDown))
    assert (run.mean_visitors, run.mean_lost) == (len(fates), len(of_kind(happened, events.Lost)))
    assert run.p_broke == len(of_kind(happened, events.BankBroke))
    assert all(0 <= (p.occupancy or 0) <= 1 for p in (run, *run.tables.values(), *run.hours))


@pytest.mark.parametrize("seed", seeds(range(100, 116)))
@pytest.mark.parametrize("make", [random_floor, scheduled_floor])
def test_the_log_passes_the_audit(make, seed, tmp_path):
    run = simulate_floor(make(seed), sessions=2, seed=seed, log=tmp_path / "floor.jsonl")
    audit = replay(tmp_path / "floor.jsonl")
    assert audit.ok, audit.problem
    assert audit.house_net == sum(run.wins)
