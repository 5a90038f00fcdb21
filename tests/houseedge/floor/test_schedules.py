"""Counts and minimums that change by the hour."""

import pytest

from agents import events
from agents.table import HOUR
from houseedge import replay, simulate_floor
from houseedge.floor.reading import read_floor
from tests.support.floors import floor, night
from tests.support.tables import of_kind

STAYERS = {"stay_minutes": "unlimited", "bankroll": 9999}


def test_a_level_schedule_is_the_plain_floor():
    listed = floor({"count": [2, 2], "table_min": [5, 5]}, {"stake": [5, 5]}, hours=2)
    assert night(listed)[0] == night(floor({"count": 2, "table_min": 5}, {"stake": 5}, hours=2))[0]


def test_tables_are_open_in_their_hours_and_may_open_again(tmp_path):
    crowd = {"arrivals": 200, "patience_minutes": 5}
    description = floor({"count": [2, 0, 3, 1], "seats": 1}, crowd, hours=4)
    bets = of_kind(night(description)[0], events.BetPlaced)
    # A round opens for bets half a minute before they are placed.
    in_use = [{e.table for e in bets if (e.time - 30_000) // HOUR == hour} for hour in range(4)]
    assert list(map(len, in_use)) == [2, 0, 3, 1]
    run = simulate_floor(description, sessions=1, seed=1, log=tmp_path / "a.jsonl")
    assert run.hours[1].occupancy is None
    assert (run.schedule, run.table_counts) == ({"wheel": [2, 0, 3, 1]}, {"wheel": 3})
    audit = replay(tmp_path / "a.jsonl")
    assert (audit.ok, len(audit.header.tables)) == (True, 5)


@pytest.mark.parametrize("game", ["european-roulette", "craps"])
def test_players_at_a_closing_table_move_while_there_are_seats(game):
    table = {"game": game, "count": [2, 1], "seats": 4}
    sent_home = 0
    for seed in range(8):
        description = floor(table, STAYERS | {"arrivals": [5, 0]}, hours=2, queue=0)
        happened = night(description, seed)[0]
        tables = [e.table for e in of_kind(happened, events.Arrival)]
        moves = of_kind(happened, events.Move)
        assert len(moves) == min(tables.count(1), 4 - tables.count(0))
        assert all(e.time >= HOUR and (e.table, e.to_table) == (1, 0) for e in moves)
        run = simulate_floor(description, sessions=1, seed=seed)
        assert run.p_sent_home * run.mean_visitors == pytest.approx(max(0, len(tables) - 4))
        sent_home += run.p_sent_home > 0
    assert 0 < sent_home < 8


@pytest.mark.parametrize(
    ("table", "other", "moves"),
    [
        ({"closes": "1:00"}, "european-roulette", False),
        ({"closes": "1:00", "move_at_closing": True}, "european-roulette", True),
        ({"count": [1, 0]}, "european-roulette", True),
        ({"count": [1, 0], "move_at_closing": False}, "european-roulette", False),
        ({"count": [1, 0]}, "coin", False),
    ],
)
def test_who_moves_and_where_their_play_then_counts(table, other, moves):
    description = floor(table, STAYERS | {"arrivals": [20, 0]}, hours=2, queue=0)
    description["tables"]["late"] = {"game": other, "seats": 3, "count": [0, 1]}
    happened = night(description)[0]
    assert len(of_kind(happened, events.Move)) == 3 * moves
    run = simulate_floor(description, sessions=1, seed=1)
    for number, pit in enumerate(run.tables.values()):
        bets = [e.stake for e in of_kind(happened, events.BetPlaced) if e.table == number]
        assert pit.mean_staked == sum(bets) / 100
    assert run.tables["late"].occupancy == pytest.approx(int(moves), abs=0.02)


@pytest.mark.parametrize("game", ["blackjack", "baccarat"])
def test_moves_and_new_terms_at_card_tables_pass_the_audit(game, tmp_path):
    table = {"game": game, "count": [3, 1, 2], "table_min": [1, 5, 2], "betting_seconds": 200}
    player = {"bankroll": [20, 90], "highest_minimum": [1, 9], "stay_minutes": 60, "count": "ko"}
    description = floor(table, player | {"arrivals": 5}, hours=3)
    run = simulate_floor(description, sessions=6, seed=1, log=tmp_path / "a.jsonl")
    audit = replay(tmp_path / "a.jsonl")
    assert audit.ok, audit.problem
    assert audit.house_net == pytest.approx(sum(run.wins))
    assert '"event":"move"' in (tmp_path / "a.jsonl").read_text()


def test_a_minimum_changes_on_the_hour_for_everyone_at_the_table():
    description = floor({"table_min": [2, 7, 3]}, STAYERS, hours=3)
    for bet in of_kind(night(description)[0], events.BetPlaced):
        assert bet.stake == [200, 700, 300][(bet.time - 30_000) // HOUR]


def test_those_who_will_not_pay_a_new_minimum_move_or_go_home():
    player = STAYERS | {"arrivals": 30, "highest_minimum": 5}
    description = floor({"table_min": [5, 25]}, player, hours=2)
    happened = night(description)[0]
    assert {e.stake for e in of_kind(happened, events.BetPlaced)} == {500}
    lost = of_kind(happened, events.Lost)
    assert ({e.reason for e in lost}, min(e.time for e in lost)) == ({"priced-out"}, HOUR)
    run = simulate_floor(description, sessions=1, seed=1)
    assert run.p_sent_home * run.mean_visitors == pytest.approx(3)

    description["tables"]["cheap"] = {"game": "european-roulette", "seats": 2, "opens": "1:00"}
    happened = night(description)[0]
    assert len(of_kind(happened, events.Move)) == 2
    assert max(e.stake for e in of_kind(happened, events.BetPlaced)) == 500


def test_a_list_replaces_a_count_and_a_count_a_list():
    plain, listed = floor(hours=2), floor({"count": [1, 2]}, hours=2)
    assert read_floor(plain, {"wheel": [1, 2]}).pits[0].counts == (1, 2)
    assert read_floor(listed, {"wheel": 3}).pits[0].counts == (3, 3)
