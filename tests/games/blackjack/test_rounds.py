"""Rounds worked out by hand. Cards go: each spot, the up card, each spot, the hole card, draws.

Each list of cards is exactly one round's, so a card too many or too few fails the test too.
"""

import pytest

from agents import events
from games import Blackjack
from houseedge import InputError, StrategyError, load_game
from tests.support.cards import Dealt, Noting, Scripted

NO_PEEK, LATE, EARLY = {"peek": False}, {"surrender": "late"}, {"surrender": "early"}

ROUNDS = {
    "a win": ("T 7 9 T", "stand", {}, 10),
    "a push": ("T 9 9 T", "stand", {}, 0),
    "the dealer draws to 17": ("T 2 7 3 A 2", "stand", {}, -10),
    "the dealer stands on soft 17": ("T 6 8 A", "stand", {}, 10),
    "or hits it": ("T 6 8 A 3", "stand", {"soft17": "hit"}, -10),
    "but never a hard 17": ("T 6 8 T A", "stand", {"soft17": "hit"}, 10),
    "the dealer draws nothing against a bust": ("T 6 6 T K", "hit", {}, -10),
    "or against a natural": ("A 6 K T", "", {}, 15),
    "a natural at 6:5": ("A 6 K T", "", {"pays": "6:5"}, 12),
    "two naturals push": ("A T K A", "", {}, 0),
    "the peek ends the round": ("6 T 5 A", "", {}, -10),
    "21 stands by itself": ("6 9 5 T T", "hit", {}, 10),
    "a double takes one card": ("6 6 3 T 2 T", "double", {}, 20),
    "a doubled bust": ("T 6 6 T T", "double", {}, -20),
    "a king and a ten are a pair": ("K 7 T T 9 8", "split stand stand", {}, 20),
    "21 after a split is no natural": ("A 9 A T K Q", "split", {}, 20),
    "so it only pushes a dealer's 21": ("A 6 A T K Q 5", "split", {}, 0),
    "a split ace gets one card": ("A 7 A T 2 A", "split", {}, -20),
    "unless it may be hit": (
        "A 7 A T 2 6 9",
        "split hit stand stand",
        {"hit_split_aces": True},
        20,
    ),
    "or split again": ("A 7 A T A 9 8 2", "split split", {"resplit_aces": True}, 10),
    "four hands, all doubled": (
        "8 7 8 T 8 8 3 T 3 T 3 T 3 T",
        "split split split double double double double",
        {},
        80,
    ),
    "one split hand busts, and the dealer plays on": (
        "8 6 8 T T K T 9",
        "split hit stand",
        {},
        0,
    ),
    "late surrender": ("T T 6 5", "surrender", LATE, -5),
    "comes too late for a natural": ("T T 6 A", "", LATE, -10),
    "early surrender does not": ("T T 6 A", "surrender", EARLY, -5),
    "with no peek a natural takes a double": ("6 T 5 T A", "double", NO_PEEK, -20),
    "and both split hands, 21 or not": ("A T A K K A", "split", NO_PEEK, -20),
    "and a natural waits for one card": ("A T K 5", "", NO_PEEK, 15),
    "or for none": ("A 9 K", "", NO_PEEK, 15),
}


@pytest.mark.parametrize(("cards", "actions", "rule", "net"), ROUNDS.values(), ids=ROUNDS)
def test_a_round(cards, actions, rule, net):
    dealt = Dealt(cards, Scripted(actions), rule=rule)
    assert (dealt.net, dealt.actions, dealt.visit.rounds) == (net, actions, 1)
    assert dealt.visit.staked == 10


@pytest.mark.parametrize(
    ("cards", "rule", "stake", "net"),
    [
        ("T A 9 K", {}, 10, 0),
        ("T A 9 7", {}, 10, 5),
        ("A A K K", {}, 10, 10),
        ("A A K 5", {}, 10, 10),
        ("T A 9 K", {}, 5, -1),
        ("T A 9 7", {}, 5, 3),
        ("T A 9 K", {}, 1, -1),
        ("T A 9 K", {}, 70, -70),
        ("T A 6 T K", NO_PEEK, 10, 0),
    ],
)
def test_insurance_is_half_the_stake_in_whole_chips_at_2_to_1(cards, rule, stake, net):
    assert Dealt(cards, Scripted(bets={"hand": stake}, insures=True), rule=rule).net == net


def test_odd_chips_go_to_the_house():
    assert Dealt("A 6 K T", Scripted(bets={"hand": 5})).net == 7
    assert Dealt("T T 6 5", Scripted("surrender", bets={"hand": 5}), rule=LATE).net == -3


@pytest.mark.parametrize(
    ("cards", "actions", "rule", "allowed"),
    [
        ("8 7 8 T", "stand", {}, "stand hit double split"),
        ("8 7 8 T", "stand", {"split_hands": 1, **LATE}, "stand hit double surrender"),
        ("5 7 4 T", "stand", {"double": "9-11"}, "stand hit double"),
        ("5 7 4 T", "stand", {"double": "10-11"}, "stand hit"),
        ("A 7 8 T", "stand", {"double": "9-11"}, "stand hit"),
        ("2 7 3 T 6", "hit stand", LATE, "stand hit"),
        ("8 7 8 T T 8", "split stand stand", {"split_hands": 2, **LATE}, "stand hit double"),
        ("8 7 8 T T 8", "split stand stand", {"double_after_split": False}, "stand hit split"),
    ],
)
def test_what_the_last_hand_is_allowed(cards, actions, rule, allowed):
    assert Dealt(cards, Noting(actions), rule=rule).notes("allowed")[-1] == allowed


def test_an_early_surrender_that_is_declined_is_played_after_the_peek():
    dealt = Dealt("T A 9 7", Scripted("hit stand"), rule=EARLY)
    assert (dealt.actions, dealt.net) == ("decline decline stand", 10)


def test_an_illegal_action_lists_the_legal_ones():
    with pytest.raises(
        StrategyError, match=r"'split' for T,6 against 7.*one of stand, hit, double"
    ):
        Dealt("T 7 6 T", Scripted("split"))


@pytest.mark.parametrize(
    ("cards", "asked", "taken"),
    [
        ("6 6 5 T 9 T", "double", "hit stand"),
        ("A 4 7 T 9", "", "stand"),
        ("8 6 8 T T", "split", "stand"),
    ],
)
def test_a_raise_that_cannot_be_covered_becomes_the_best_action_left(cards, asked, taken):
    dealt = Dealt(cards, Noting(asked), bankroll=19)
    assert (dealt.actions, dealt.notes("allowed")[0]) == (taken, "stand hit")


def test_the_bank_holds_the_most_that_a_hand_can_win():
    cards, actions, _, net = ROUNDS["four hands, all doubled"]
    assert Dealt(cards, Scripted(actions), bank=80).net == net
    [refusal] = Dealt("T 7 9 T", bank=79).of(events.Refusal)
    assert refusal.reason == "the bank could not pay this bet"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"decks": 9}, "1 to 8, or infinite"),
        ({"decks": 1.5}, "1 to 8, or infinite"),
        ({"soft17": True}, "choose from stand, hit"),
        ({"pays": "3:0"}, "odds such as 3:2"),
        ({"pays": "even"}, "odds such as 3:2"),
        ({"pays": "-3:-2"}, "odds such as 3:2"),
        ({"double": "8-11"}, "any, 9-11, 10-11"),
        ({"split_hands": 5}, "at most 4"),
        ({"peek": "sometimes"}, "true or false"),
        ({"penetration": 75}, "from 0 to 1"),
        ({"decks": "infinite", "penetration": 0.5}, "no cut card"),
        ({"split_hands": 2, "resplit_aces": True}, "needs a third hand"),
        ({"split_hands": 1, "hit_split_aces": True}, "needs a split"),
        ({"surrender": "late", "peek": False}, "after the dealer's peek"),
        ({"other_players": 7}, "at most 7 players, not 8"),
        ({"other_players": 5, "decks": 1}, "with 1 deck seats at most 5 players"),
    ],
)
def test_bad_settings(rule, words):
    with pytest.raises(InputError, match=words):
        load_game("blackjack", rule)


def test_settings_as_people_type_them():
    typed = {"Soft17": "HIT", "pays": "6 to 5", "Double-After-Split": False, "penetration": "80%"}
    meant = Blackjack(soft17="hit", pays=1.2, double_after_split=False, penetration="4/5")
    assert load_game("Blackjack", typed).settings == meant.settings
