"""Strategies, wrappers and several players at a card table."""

import gc

import pytest

from agents import events
from agents.player import seat_of
from agents.shoe import Shoe
from games.cards.deck import Card
from houseedge import (
    Bet,
    Capped,
    Casino,
    Combined,
    Croupier,
    Flat,
    HouseEdgeError,
    InputError,
    Strategy,
    StrategyError,
    Triggered,
    compare,
    simulate,
    sweep,
)
from tests.support.cards import Dealt, Scripted, WildCounter
from tests.support.tables import imbalance


def test_a_martingale_doubles_its_first_stake_and_keeps_it_on_a_push():
    lose, push, lose_a_double, win = "T T 8 T", "T T T T", "6 9 5 T 2", "T 7 9 T"
    dealt = Dealt(" ".join([lose, push, lose_a_double, win, win]), "martingale")
    assert [bet.stake for bet in dealt.of(events.BetPlaced)] == [1, 2, 2, 4, 1]
    assert dealt.net == -1 + 0 - 4 + 4 + 1


@pytest.mark.parametrize(
    "wrap",
    [Capped, Combined, lambda inner: Capped(Combined(inner), then="restart")],
)
def test_a_wrapper_asks_its_strategy_to_act_and_insure(wrap):
    dealt = Dealt("T A 2 7", wrap(Scripted("stand", insures=True)))
    assert dealt.actions == "insure stand"


def test_each_part_of_a_combination_plays_its_own_spot():
    parts = Scripted("stand", bets={"hand-2": 5}), Flat()
    assert Dealt("T T 7 2 2 T 9", Combined(*parts)).actions == "hit stand"


def test_a_waiting_strategy_watches_a_hand_that_has_no_stake():
    lose, win = "T T 8 T", "T 7 2 T"
    dealt = Dealt(f"{lose} {lose} {win}", Triggered(Scripted("stand"), times=2))
    assert [(bet.round, bet.stake) for bet in dealt.of(events.BetPlaced)] == [(3, 10)]
    assert [action.player for action in dealt.of(events.Action)] == [None, None, "triggered"]


def test_the_result_has_the_first_stake_and_the_whole_net():
    class Learner(Flat):
        def update(self, result):
            outcome = result.outcome
            seen = result.stake, result.net, str(outcome), outcome == "win", outcome == "lose"
            result.log.info("result", seen=str(seen))

    assert Dealt("6 6 5 T 9 T", Learner()).notes("seen") == ["(1, 2, 'win 2', True, False)"]


def test_an_ace_answers_to_each_of_its_names():
    class Asks(Flat):
        def act(self, hand, view):
            up = hand.dealer
            assert (up == 11, up == 1, up == "A", up > 6, up != 1) == (*[True] * 4, False)
            assert (hand.pair, hand.cards, view.seen[10], view.seen["K"]) == (10, (10, 10), 2, 1)
            return " Stand"

    assert Dealt("K A T 7", Asks()).net == 1


def test_nothing_that_a_strategy_is_shown_leads_to_a_card_or_to_the_shoe():
    class Pries(Flat):
        def act(self, hand, view):
            found, waiting = set(), [hand, view]
            while waiting:
                thing = waiting.pop()
                assert not isinstance(thing, Card | Shoe)
                if id(thing) not in found and not callable(thing):
                    found.add(id(thing))
                    waiting += gc.get_referents(thing)
            assert len(found) > 20

    for engine in ("agents", "loop"):
        assert simulate("blackjack", Pries(), sessions=1, rounds=3, seed=1, engine=engine)


def test_seven_players_share_one_shoe_and_an_eighth_waits():
    heard = []
    casino = Casino(seed=1)
    casino._recorder = heard.append
    table = casino.open_table("blackjack", rule={"decks": 2})
    players = [table.seat(WildCounter(), name=f"p{n}", rounds=30, bankroll=500) for n in range(8)]
    casino.run()
    cards = [event for event in heard if isinstance(event, events.CardDealt)]
    assert max(card.spot or 0 for card in cards) == 6
    assert min(card.round for card in cards if card.player == "p7") > 30
    assert any(isinstance(e, events.Refusal) and e.reason == "no spot is free" for e in heard)
    assert casino.bank.net == -sum(player.net for player in players)
    assert imbalance(casino) == 0


def test_each_player_keeps_a_spot_and_the_first_seated_takes_those_left():
    heard = []
    casino = Casino()
    casino._recorder = heard.append
    table = casino.open_table("blackjack", rule={"other_players": 3})
    greedy = Scripted(bets=dict.fromkeys(["hand", "hand-2", "hand-3", "hand-4"], 1))
    for name in ("ann", "bob"):
        table.seat(greedy, name=name, rounds=1)
    casino.run()
    bets = [event.player for event in heard if isinstance(event, events.BetPlaced)]
    assert bets == ["ann", "ann", "ann", "bob"]


def test_a_spot_that_the_table_never_has_is_an_error():
    with pytest.raises(StrategyError, match="the last spot is hand-5"):
        Dealt("T 7 9 T", Scripted(bets={"hand-6": 1}), rule={"decks": 1})


def test_a_closing_table_still_shuffles_for_a_player_who_is_about_to_move():
    heard = []
    casino = Casino()
    casino._recorder = heard.append
    here, there = (casino.open_table("blackjack", rule={"penetration": 0}) for _ in range(2))

    def move_and_close():
        yield casino.wait(seconds=0)
        while not seat_of(player).seated:
            yield casino.wait(seconds=0)
        player.move_to(there)
        here.close()

    player = here.seat(rounds=2)
    casino.env.process(move_and_close())
    casino.run()
    rounds = [
        {(event.table, event.round) for event in heard if isinstance(event, kind)}
        for kind in (events.CardDealt, events.Shuffle)
    ]
    assert (0, 1) in rounds[0] <= rounds[1]


class Rigged(Croupier):
    def roll(self):
        return "banker"


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("blackjack", {"seats": 8}, "seats at most 7 players, not 8"),
        (
            "blackjack",
            {"seats": 6, "rule": {"decks": 1}},
            "with 1 deck seats at most 5.*more decks",
        ),
        ("blackjack", {"rolls": ["win"]}, "give cards="),
        ("blackjack", {"cards": "T X"}, "'X' is not a card"),
        ("coin", {"cards": "T 6"}, "is for a card game"),
        ("baccarat", {"croupier": Rigged}, "cannot choose at baccarat"),
    ],
)
def test_a_table_that_cannot_be_opened(game, options, words):
    with pytest.raises(InputError, match=words):
        Casino().open_table(game, **options)


def test_a_croupier_may_pay_differently():
    class Stingy(Croupier):
        def payout(self, player, bet):
            return min(bet.net, bet.stake)

    casino = Casino()
    player = casino.open_table("blackjack", croupier=Stingy, cards="A 6 K T  6 6 5 T 9 T").seat()
    casino.run()
    assert player.net == 1 + 2


class Counts(Strategy):
    def bet(self, view):
        return Bet(view.game.usual_wager, 30 + view.running_count)


def test_the_count_option_chooses_the_tags(cli):
    assert Dealt("T 7 9 T", Counts(), count="ko").visit.staked == 30 - 20
    assert "no count 'hi-hi'" in cli("simulate", "--game", "blackjack", "--count", "hi-hi").stderr


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("coin", {"count": "ko"}, "no cards to count"),
        ("coin", {}, "view.running_count needs a shoe"),
        ("blackjack", {"rule": {"decks": "infinite"}, "count": "ko"}, "infinite deck has no cards"),
        ("blackjack", {"rule": {"decks": "infinite"}}, "infinite deck has no cards"),
    ],
)
def test_nothing_to_count(game, options, words):
    with pytest.raises(HouseEdgeError, match=words):
        simulate(game, Counts(), sessions=1, engine="loop", **options)


def test_insure_must_say_yes_or_no():
    with pytest.raises(StrategyError, match="return True or False"):
        Dealt("T A 9 7", Scripted(insures="no"))


class Misnamed(Flat):
    def play(self, hand, view):
        return "stand"


class Outer(Strategy):
    def __init__(self):
        self.inner = Scripted()

    def bet(self, view):
        return self.inner.bet(view)


@pytest.mark.parametrize(
    ("strategy", "words"), [(Misnamed, "name it act"), (Outer, "holds a Scripted")]
)
def test_hands_that_would_never_be_played_as_written_are_refused(strategy, words):
    with pytest.raises(StrategyError, match=words):
        simulate("blackjack", strategy, sessions=2, rounds=2, seed=1)


class NeverBusts(Flat):
    def act(self, hand, view):
        return "stand" if hand.total > 11 else None


def test_strategies_are_compared_on_the_same_shuffles_with_a_log_or_without():
    heard = []

    class Logger:
        def info(self, event, **fields):
            heard.append((event, fields))

    options = {"rule": {"decks": 1}, "sessions": 2, "rounds": 40, "seed": 1}
    plain = compare("blackjack", [Flat, NeverBusts], **options)
    logged = compare("blackjack", [Flat, NeverBusts], logger=Logger(), **options)
    assert [run.mean_net for run in plain.results] == [run.mean_net for run in logged.results]
    shoes, shoe_at = {}, {}
    for event, fields in heard:
        if event == "shuffle":
            shoe = shoes.setdefault((fields["session"], fields["shoe"]), {})
            shoe_at[fields["table"]] = shoe.setdefault(fields["table"], [])
        elif event == "card":
            shoe_at[fields["table"]].append(fields["card"])
    pairs = [list(shoe.values()) for shoe in shoes.values() if len(shoe) == 2]
    assert len(pairs) >= 8
    assert all(a[: len(b)] == b[: len(a)] for a, b in pairs)
    assert any(len(a) != len(b) for a, b in pairs)


def test_a_sweep_over_what_a_natural_pays_changes_nothing_else():
    options = {"sessions": 20, "rounds": 50, "seed": 1, "stake": 10, "bankroll": 10_000}
    swept = sweep("blackjack", ["flat"], over={"rule.pays": ["3:2", "6:5", "1:1"]}, **options)
    full, short, even = (cell.run.mean_net for cell in swept.cells)
    assert full - even == pytest.approx((short - even) * 5 / 2)
    assert full > short
