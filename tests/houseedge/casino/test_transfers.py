"""Transfers between players."""

import pytest

from houseedge import Casino, InputError, ModelError, query, replay, simulate_casino
from tests.support.logs import altered, assert_bad_line, find, forge, read

HEADS = {"rolls": ["heads"] * 9}


def two_tables(casino):
    """Ann wins 1 a round for two rounds, and Bob for six."""
    casino.open_bank(reserve=20)
    ann = casino.open_table("coin", name="left", **HEADS).seat("flat", name="ann", rounds=2)
    bob = casino.open_table("coin", name="right", **HEADS).seat("flat", name="bob", rounds=6)
    return ann, bob


def side_bets(casino):
    ann, bob = two_tables(casino)
    casino.bank.transfer(ann, 50, source=bob, reason="before either sits")

    def later():
        yield casino.wait(minutes=1.2)
        casino.bank.transfer(ann, -3, source=bob, reason="both seated")
        yield ann.left
        casino.bank.transfer(ann, 7, source=bob, reason="payee gone")
        yield bob.left
        casino.bank.transfer(bob, 0.509, source=ann, reason="both gone")

    casino.env.process(later())


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    path = tmp_path_factory.mktemp("transfers") / "a.jsonl"
    return simulate_casino(side_bets, sessions=1, seed=1, log=path), path


def test_the_players_nets_change_and_the_houses_does_not(logged):
    run, path = logged
    assert (run["ann"].mean_transfers, run["bob"].mean_transfers) == (53.5, -53.5)
    assert (run["ann"].mean_net, run["bob"].mean_net) == (55.5, -47.5)
    assert (run.house.mean_net, run.house.mean_transfers) == (-8, 0)
    found = replay(path)
    assert (found.ok, found.house_net) == (True, -8)
    assert found.transfers == {"ann": 53.5, "bob": -53.5}


def test_the_log_and_the_story_show_both_sides(logged):
    run, path = logged
    rows = list(query(path, "SELECT player, table_number, amount FROM transfers ORDER BY seq"))
    assert rows[:4] == [("bob", 1, -50), ("ann", 0, 50), ("ann", 0, -3), ("bob", 1, 3)]
    story = run.replay(0)
    notes = {note for round in story.rounds for turn in round.turns for note in turn.notes}
    assert {"pays 7 to ann: payee gone", "is paid 7 by bob: payee gone"} <= notes
    assert story.players["bob"].balances[-1] == 52.5


@pytest.mark.parametrize(
    "change", [{"amount": 5001}, {"counterparty": None}, {"counterparty": "cy"}, {"reason": "x"}]
)
def test_two_sides_that_differ_fail_the_audit(logged, tmp_path, change):
    records = read(logged[1])
    at = find(records, "transfer", player="ann")
    forged = forge(tmp_path / "b.jsonl", altered(records, at, **change))
    assert_bad_line(forged, at + 1, "'ann' to receive the 5000 that 'bob' has just paid")


@pytest.mark.parametrize(("side", "words"), [("bob", "to pay this"), ("ann", "to receive")])
def test_one_side_alone_fails_the_audit(logged, tmp_path, side, words):
    records = read(logged[1])
    at = find(records, "transfer", player=side)
    assert_bad_line(forge(tmp_path / "b.jsonl", records[:at] + records[at + 2 :]), at + 1, words)


def test_the_payer_must_be_able_to_cover_it():
    ann, bob = two_tables(casino := Casino())
    casino.run(until=1)
    with pytest.raises(InputError, match="bob cannot pay a transfer of 101, with only 100 free"):
        casino.bank.transfer(ann, 101, source=bob)
    with pytest.raises(InputError, match="ann is on both sides"):
        casino.bank.transfer(ann, 1, source=ann)
    with pytest.raises(InputError, match="is not a player"):
        casino.bank.transfer(ann, 1, source="bob")
    assert (ann.net, bob.net, casino.bank.net) == (0, 0, 0)
    casino.bank.transfer(ann, 100, source=bob)
    casino.run()
    assert (bob.ending, bob.net) == ("ruin", -100)


def test_one_who_has_left_has_no_credit_to_pay_from():
    def model(casino):
        table = casino.open_table("coin", **HEADS)
        ann = table.seat("flat", name="ann", rounds=1, bankroll=5, credit=100)
        bob = table.seat("flat", name="bob", rounds=3)
        ann.left.callbacks.append(lambda _: casino.bank.transfer(bob, 7, source=ann))

    with pytest.raises(ModelError, match="ann cannot pay a transfer of 7, with only 6 free"):
        simulate_casino(model, sessions=1, seed=1)
