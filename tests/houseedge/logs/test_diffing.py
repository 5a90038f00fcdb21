"""`diff` finds the first round that differs, whatever the logs' formats, chips and orders."""

import json
from itertools import zip_longest
from pathlib import Path

import pytest

from houseedge import (
    Flat,
    InputError,
    compare,
    diff,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
    write_report,
)
from tests.support import logs
from tests.support.tables import assert_refused

GOLDEN = Path(__file__).parents[2] / "golden"


@pytest.fixture
def logged(tmp_path):
    def write(name, game="european-roulette", strategy="martingale", **options):
        log = tmp_path / f"{name}.jsonl"
        simulate(game, strategy, **{"sessions": 4, "rounds": 15, "seed": 1} | options, log=log)
        return log

    return write


def first_by_the_stories(a, b):
    for number in replay(a).session_numbers:
        plays = [
            [
                (r.outcome, t.placed, t.results)
                for r in replay(log).session(number).rounds
                for t in r.turns
                if t.played
            ]
            for log in (a, b)
        ]
        for round, (ours, theirs) in enumerate(zip_longest(*plays), 1):
            if ours != theirs:
                return number, round


@pytest.mark.parametrize(
    ("change", "what", "input"),
    [
        ({"stop_loss": 5}, "B has left after", ("Stop-loss", "unlimited", "5")),
        ({"rounds": 16}, "A has left after 15 rounds (rounds)", ("Rounds", "15", "16")),
        ({"table_max": 4}, "the bets differ", ("Table maximum", "unlimited", "4")),
        ({"seed": 2}, "the outcomes differ", ("Seed", "1", "2")),
        ({"strategy": "paroli"}, "the bets differ", ("Strategy", "martingale", "paroli")),
        ({"stake": 2}, "bets", ("Strategy", "martingale(stake=usual)", "martingale(stake=2)")),
        ({"game": "french-roulette"}, "payouts", ("Game", "european-roulette", "french-roulette")),
    ],
)
def test_one_change_is_found_and_named(logged, change, what, input):
    a, b = logged("a"), logged("b", **change)
    found = diff(a, b)
    assert (found.first.session, found.first.round) == first_by_the_stories(a, b)
    assert what in found.first.what
    assert [(each.name, each.a, each.b) for each in found.inputs] == [input]
    assert diff(b, a).first.a == found.first.b


def test_the_chip_the_bankroll_and_the_order_of_sessions_are_not_play(logged, tmp_path):
    header, *events, end = logs.read(logged("b", chip=0.25, bankroll=2000))
    events.sort(key=lambda event: [2, 0, 3, 1][event["session"]])
    b = logs.forge(tmp_path / "shuffled.jsonl", [header, *events, end])
    found = diff(logged("a", chip=0.1, bankroll=1000), b)
    assert (found.same, found.first, found.sessions) == (True, None, 4)
    assert {"Chip", "Bankroll"} <= {each.name for each in found.inputs}
    other = logged("c", bankroll=1000, seed=2)
    assert (diff(other, b).first.session, diff(b, other).first.session) == (0, 0)


def test_a_released_log_is_the_same_as_todays(tmp_path, cli):
    commands = json.loads((GOLDEN / "release-1/logs.json").read_text())
    assert cli(*commands["plain.jsonl"].split(), "--log", "now.jsonl").returncode == 0
    found = diff(GOLDEN / "release-1/plain.jsonl", tmp_path / "now.jsonl")
    assert (found.same, found.inputs) == (True, ())


@pytest.mark.parametrize("name", ["format-1-floor.jsonl.gz", "format-2-cards.jsonl"])
def test_a_log_is_the_same_as_itself(name):
    assert diff(GOLDEN / name, GOLDEN / name).same


def test_a_session_that_only_one_has(logged):
    first = diff(logged("a"), logged("b", sessions=6)).first
    assert (first.session, first.round, first.a, first.b.bets) == (4, 1, None, {"red": 1})


def test_two_players_in_one_log(logged, tmp_path, cli):
    log, players = tmp_path / "both.jsonl", {"ann": "martingale", "bob": "paroli"}
    compare("european-roulette", players, sessions=4, rounds=15, seed=1, log=log)
    alone = logged("a")
    expected = first_by_the_stories(alone, logged("b", strategy="paroli"))
    for words in ([], ["--player", "ann", "--player", "bob"]):
        found = json.loads(cli("diff", log, *words, "--json").stdout)
        assert (found["same"], found["first"]["session"], found["first"]["round"]) == (
            False,
            *expected,
        )
    assert diff(alone, log, players=["martingale", "ann"]).same
    assert diff(log, log, players="bob").same
    assert_refused(cli("diff", alone, log), "different players", "--player")
    assert_refused(cli("diff", log, log, "--player", "bobb"), "no player 'bobb'", "bob")


class Timid(Flat):
    def act(self, hand, view):
        return "stand"


def test_a_decision_at_cards_is_shown_for_both(logged, cli):
    a, b = logged("a", "blackjack", "flat", sessions=1), logged("b", "blackjack", Timid, sessions=1)
    first = diff(a, b).first
    assert first.what == "the decisions differ"
    assert list(first.a.hands) == list(first.b.hands)
    assert all(hand in cli("diff", a, b).stdout for hand in first.b.hands.values())


def evening(casino, comp=0, paid_at=3, guests=2):
    def pay(guest):
        yield casino.wait(minutes=paid_at)
        casino.bank.transfer(guest, comp, reason="comp")

    tables = [casino.open_table("coin", name=name) for name in ("near", "far")]
    seated = [tables[n % 2].seat("flat", name=f"guest {n}", rounds=8) for n in range(guests)]
    if comp:
        casino.env.process(pay(seated[1]))


@pytest.mark.parametrize(
    ("param", "what", "player"),
    [
        ({"comp": 5}, "the transfers differ", "guest 1"),
        ({"comp": 5, "paid_at": 60}, "the transfers differ", "guest 1"),
        ({"guests": 3}, "only B has this player", "guest 2"),
    ],
)
def test_the_player_who_differs_is_found_among_several(tmp_path, param, what, player):
    a, b = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    simulate_casino(evening, sessions=2, seed=1, log=a)
    simulate_casino(evening, param=param, sessions=2, seed=1, log=b)
    found = diff(a, b)
    assert (found.first.session, found.first.what, found.first.player_b) == (0, what, player)
    assert f"Parameter {next(iter(param))}" in [each.name for each in found.inputs]


def test_a_floor_that_closes_earlier(tmp_path):
    a, b = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    tables, players = (
        {"coin": {"game": "coin", "seats": 2}},
        {"guest": {"arrivals": 90, "stay_minutes": 9}},
    )
    for log, hours in ((a, 0.1), (b, 0.2)):
        floor = {"hours": hours, "tables": tables, "players": players}
        simulate_floor(floor, sessions=1, seed=1, log=log)
    found = diff(a, b)
    assert found.first.what.startswith("A has left")
    assert ("360", "720") in [(each.a, each.b) for each in found.inputs]


def test_a_floors_log_tells_its_seats_and_arrivals(tmp_path):
    a, b = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    for log, seats, arrivals in ((a, 2, [3, 1]), (b, 5, [3, 2])):
        players = {"guest": {"arrivals": arrivals, "stay_minutes": 2}}
        floor = {"hours": 2, "tables": {"coin": {"game": "coin", "seats": seats}}}
        simulate_floor(floor | {"players": players}, sessions=1, seed=1, log=log)
    assert [(each.a, each.b) for each in diff(a, b).inputs] == [
        ("2", "5"),
        ("3, 1; 60 minutes each", "3, 2; 60 minutes each"),
    ]
    assert "3, 1; 60 minutes each" in write_report(a, tmp_path / "a.html").read_text()


def test_a_result_in_place_of_its_log(logged):
    with pytest.raises(InputError, match="a file's path is needed here, not a Replay"):
        diff(log := logged("a"), replay(log))


def test_logs_that_cannot_be_compared(logged, tmp_path, cli):
    a = logged("a")
    header, *events, end = records = logs.read(a)
    later = [event | {"session": event["session"] + 9} for event in events]
    changed = logs.altered(records, logs.find(records, "bet", session=3), stake=1)
    for other, words in [
        (logged("b", "craps"), "different games"),
        (logs.forge(tmp_path / "later.jsonl", [header, *later, end]), "no session in common"),
        (logs.write(tmp_path / "cut.jsonl", records[:-9]), "incomplete"),
        (logs.write(tmp_path / "changed.jsonl", changed), "checksum"),
        (__file__, "not a houseedge log"),
    ]:
        assert_refused(cli("diff", a, other), words)
    assert_refused(cli("diff", a), "second log")
    with pytest.raises(InputError, match="one player or two"):
        diff(a, a, players=["x", "y", "z"])
