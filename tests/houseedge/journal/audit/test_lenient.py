"""A session that fails the audit can still be told, as long as its books can be followed."""

import pytest

from houseedge import Bet, Croupier, Strategy, replay, simulate, simulate_casino
from houseedge.logs.story_text import print_story
from tests.support.logs import altered, find, forge, read


def paying(rule):
    class Odd(Croupier):
        def payout(self, player, bet):
            return rule(bet)

    return Odd


def generous(casino):
    """Wins pay 3 to 1, so the stop-win comes in round 4. By the rules it would never come."""
    rolls = ["tails", "heads", "tails", "heads", "tails", "tails"]
    croupier = paying(lambda bet: 3 * bet.net if bet.net > 0 else bet.net)
    casino.open_table("coin", croupier=croupier, rolls=rolls).seat("flat", name="ann", stop_win=4)


def faulty_rounds(story):
    return {round.number: round.faults for round in story.rounds if round.faults}


def test_other_payouts_fail_the_audit_and_are_told_to_the_end(tmp_path, capsys):
    run = simulate_casino(generous, sessions=2, seed=1, log=tmp_path / "a.jsonl")
    found = replay(tmp_path / "a.jsonl")
    assert not found.ok
    with pytest.warns(UserWarning, match="session 1 fails the audit: in round 2, ann's bet"):
        told = run.replay(1)
    fault = ("ann's bet on heads nets +3, where the rules give +1",)
    for story in (told, found.session(0), found.session(1)):
        ann = story.players["ann"]
        assert (list(ann.balances), ann.ending) == ([100, 99, 102, 101, 104], "stop-win")
        assert faulty_rounds(story) == {2: fault, 4: fault}
    print_story(told)
    assert f"FAILS THE AUDIT: {fault[0]}" in capsys.readouterr().out


class Places(Strategy):
    def bet(self, view):
        return [Bet(w, 6) for w in ("pass", "place-6", "place-8", "field") if view.ready(w)]


@pytest.mark.filterwarnings("ignore:session . fails the audit")
@pytest.mark.parametrize(
    ("game", "strategy"), [("craps", Places()), ("blackjack", "flat"), ("coin", "martingale")]
)
@pytest.mark.parametrize("rule", [lambda b: min(b.net, 0), lambda b: max(b.net, 0) * 2])
def test_the_story_has_the_money_that_was_really_paid(game, strategy, rule):
    def model(casino):
        table = casino.open_table(game, croupier=paying(rule))
        table.seat(strategy, name="ann", rounds=30, bankroll=60)
        table.seat(strategy, name="bob", rounds=30, stop_win=20)

    run = simulate_casino(model, sessions=1, seed=3)
    story = run.replay(0)
    assert {name: visit.net for name, visit in story.players.items()} == {
        name: run[name].mean_net for name in run
    }
    faults = [fault for round in story.rounds for fault in round.faults]
    assert faults
    assert all("where the rules give" in fault for fault in faults)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("lenient") / "a.jsonl"
    simulate("european-roulette", "flat", stake=5, rounds=4, sessions=1, seed=1, log=path)
    return read(path)


def test_bets_past_the_maximum_are_marked(records, tmp_path):
    terms = records[0]["players"]["flat"] | {"table_max": 400}
    found = replay(forge(tmp_path / "b.jsonl", altered(records, 0, players={"flat": terms})))
    story = found.session(0)
    assert (found.ok, story.players["flat"].ending) == (False, "rounds")
    assert list(faulty_rounds(story)) == [1, 2, 3, 4]


def test_books_that_do_not_add_up_stop_the_story(records, tmp_path):
    changed = altered(records, find(records, "balance", round=3), balance=1)
    story = replay(forge(tmp_path / "b.jsonl", changed)).session(0)
    assert story.players["flat"].ending == "unfinished"
    assert "so the story stops here" in faulty_rounds(story)[3][0]
