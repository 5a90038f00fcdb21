from types import SimpleNamespace

import pytest

from games.blackjack.game import Blackjack, BlackjackHand
from games.blackjack.indices import ChartCell, as_text, index_plays
from games.blackjack.rules import hand_of
from games.cards.deck import read_card, read_cards
from houseedge import CardCounter, InputError


def action(cards, up, count, indices="illustrious-18, fab-4", **settings):
    rules, values = Blackjack(**settings).rules, [card.value for card in read_cards(cards)]
    state = hand_of(values)
    hand = BlackjackHand(tuple(values), read_card(up).value, rules.allowed(state), state, rules)
    return CardCounter(indices=indices).act(hand, SimpleNamespace(true_count=count))


@pytest.mark.parametrize(
    ("cards", "up", "index", "below", "at"),
    [
        ("T,6", "T", 0, "hit", "stand"),
        ("T,2,3", "T", 4, "hit", "stand"),
        ("T,6", 9, 5, "hit", "stand"),
        ("T,3", 2, -1, "hit", "stand"),
        ("T,3", 3, -2, "hit", "stand"),
        ("T,2", 2, 3, "hit", "stand"),
        ("T,2", 3, 2, "hit", "stand"),
        ("T,2", 4, 0, "hit", "stand"),
        ("T,2", 5, -2, "hit", "stand"),
        ("T,2", 6, -1, "hit", "stand"),
        ("6,5", "A", 1, "hit", "double"),
        ("5,5", "T", 4, "hit", "double"),
        ("6,4", "A", 4, "hit", "double"),
        ("6,3", 2, 1, "hit", "double"),
        ("6,3", 7, 3, "hit", "double"),
        ("T,K", 5, 5, "stand", "split"),
        ("T,K", 6, 4, "stand", "split"),
        ("8,8", "T", 0, "split", "split"),
        ("6,6", 2, 3, "split", "split"),
        ("A,5", "T", 0, "hit", "hit"),
        ("4,4,3", "A", 1, "hit", "hit"),
    ],
)
def test_the_illustrious_18(cards, up, index, below, at):
    assert (action(cards, up, index - 1), action(cards, up, index)) == (below, at)


@pytest.mark.parametrize(
    ("cards", "up", "index", "below"),
    [
        ("T,4", "T", 3, "hit"),
        ("7,7", "T", 3, "hit"),
        ("T,5", "T", 0, "hit"),
        ("T,5", 9, 2, "hit"),
        ("T,5", "A", 1, "hit"),
        ("T,5", "T", 4, "surrender"),
        ("T,6", "T", 0, "surrender"),
    ],
)
def test_the_fab_4_and_surrender_before_standing(cards, up, index, below):
    taken = [action(cards, up, count, surrender="late") for count in (index - 1, index)]
    assert taken == [below, "surrender"]


def test_a_pair_that_is_not_split_is_played_by_its_total():
    assert [action("8,8", "T", count, split_hands=1) for count in (-1, 0)] == ["hit", "stand"]
    own = "i18, 88vT split 9"
    assert [action("8,8", "T", count, own) for count in (-1, 0, 9)] == ["hit", "stand", "split"]


def test_below_a_double_comes_the_best_remaining_action():
    assert [action("A,8", 6, count, "A8v6 double 1") for count in (0, 1)] == ["stand", "double"]


def test_insurance_needs_an_index():
    views = [SimpleNamespace(true_count=count) for count in (2, 3)]
    assert list(map(CardCounter(indices="i18").insure, views)) == [False, True]
    assert not CardCounter().insure(views[1])


def test_the_ramp():
    assert list(map(CardCounter().units, range(-1, 7))) == [1, 1, 2, 4, 8, 12, 12, 12]
    shifted = CardCounter("1 2 5", ramp_from=-5, sit_out_below=-6)
    assert list(map(shifted.units, range(-7, -1))) == [0, 1, 1, 2, 5, 5]


@pytest.mark.parametrize(
    ("typed", "cell", "index"),
    [
        ("16vT stand 0", ChartCell(16, up=10), 0),
        ("Hard 16 vs. 10: Stand at +2;", ChartCell(16, up=10), 2),
        ("T,6 v K stand >= \N{MINUS SIGN}1", ChartCell(16, up=10), -1),
        ("15vT stand 4+", ChartCell(15, up=10), 4),
        ("10v10 stand 4", ChartCell(10, up=10), 4),
        ("soft 18 v A stand=1", ChartCell(18, True, up=11), 1),
        (["A,7 v 11 stand 1"], ChartCell(18, True, up=11), 1),
        ({"10,10 v 5 stand": -3}, ChartCell(pair=10, up=5), -3),
        ("\n99v7 stand 3\r\n", ChartCell(pair=9, up=7), 3),
    ],
)
def test_indices_as_people_write_them(typed, cell, index):
    assert index_plays(as_text(typed)) == {cell: {"stand": index}}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("illustrious", "not an index play"),
        ("16vT stand", "not an index play"),
        ("16vT stand 1.5", "an index is a whole number"),
        ("12v4 hit 0-, insure 3", "'12v4 hit 0-' is not .* '12v4 stand 0' hits below 0"),
        ("12v4 hit <0", "hits below 0"),
        ("13v2 hit below -1", "hits below 0"),
        ("16v12 stand 1", "not an index play"),
        ("16vT stnad 0", "did you mean 'stand'"),
        ("16vT split 0", "not a pair"),
        ("21vT stand 0", "no hand to play"),
        ("soft 9 v T hit 0", "no hand to play"),
        ("ATv5 double 9", "no hand to play"),
        (5, "not an index play"),
        (" ," * 30_000, "over 50,000 characters"),
    ],
)
def test_a_malformed_index_is_refused(typed, words):
    with pytest.raises(InputError, match=words):
        CardCounter(indices=typed)
