"""Logs as releases wrote them. Every later one must open them: never write them anew.

`format-1.jsonl` has two players at a game with standing bets and a finite bank. The floor's log
is packed and in parts. Between them they hold every kind of line of format 1.
"""

from pathlib import Path

from houseedge import query, replay

TABLE = Path(__file__).with_name("format-1.jsonl")
FLOOR = Path(__file__).with_name("format-1-floor.jsonl.gz")


def test_the_table_log_replays():
    found = replay(TABLE)
    assert (found.ok, found.events, found.house_net) == (True, 89, -2)
    assert {
        kind: (summary.worst_net, summary.best_net, summary.mean_staked, summary.mean_rounds)
        for kind, summary in found.players.items()
    } == {"climber": (-2, 2, 7.5, 5), "doubler": (0, 2, 2, 5)}


def test_the_floor_log_replays():
    found = replay(FLOOR)
    assert (found.ok, found.events, found.house_net) == (True, 93, -8)
    assert found.session(0).players["guest #1"].balances == (100, 101, 100, 101, 102, 101, 102, 103)


def test_both_answer_queries():
    assert query(TABLE, "SELECT count(*), sum(net) FROM sessions").rows == [(4, 2)]
    assert query(FLOOR, "SELECT count(*), sum(net) FROM sessions").rows == [(5, 8)]
    kinds = {kind for log in (TABLE, FLOOR) for (kind,) in query(log, "SELECT event FROM events")}
    assert kinds == {
        *"arrival restart adjustment refusal bet take_down roll settlement".split(),
        *"balance departure bank_broke queued lost".split(),
    }


def test_the_format_2_log_replays():
    log = TABLE.with_name("format-2.jsonl")
    found = replay(log)
    assert (found.ok, found.header.format, found.transfers) == (True, 2, {"ann": 3})
    # She wins 35 on each of two seventeens, then loses 2 twice at the other table.
    assert found.session(0).players["ann"].balances == (100, 135, 173, 171, 169)
    kinds = {kind for (kind,) in query(log, "SELECT event FROM events")}
    assert kinds >= {"transfer", "note", "credit", "limits", "move", "terms", "chosen_rolls"}


def test_the_card_log_replays():
    """Blackjack with every action and a refill, baccarat, and a user's game on an infinite deck."""
    log = TABLE.with_name("format-2-cards.jsonl")
    found = replay(log)
    assert (found.ok, found.events, len(found.warnings)) == (True, 212, 1)
    nets = {name: visit.net * 100 for name, visit in found.session(0).players.items()}
    assert nets == {"ann": -943, "bob": -364, "cy": 100}
    actions = {action for (action,) in query(log, "SELECT action FROM actions")}
    assert actions == set("hit stand double split surrender insure decline war".split())
    assert query(log, "SELECT round FROM events WHERE discards = 'true'").rows == [(6,)]


def test_the_format_3_log_replays_and_holds_its_strategies():
    """Two seats at a slot, each with its own spins, and a system that triples a stake of 10/3."""
    log = TABLE.with_name("format-3.jsonl")
    found = replay(log)
    assert (found.ok, found.fully_audited, found.header.format, found.events) == (True, True, 3, 49)
    nets = {name: visit.net * 100 for name, visit in found.session(0).players.items()}
    assert nets == {"ann": -300, "bob": 0, "cy": -333 + 1000 + 333 + 333}
    assert query(log, "SELECT DISTINCT asked FROM events WHERE asked <> ''").rows == [("10/3",)]
    assert found.play(table="coin", rounds=2).mean_net == 6.67
    assert found.play(table="slots", player="bob", rounds=1).mean_net == 2
