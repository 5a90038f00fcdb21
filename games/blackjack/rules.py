"""Blackjack's hands, a table's settings, and the rules that follow. Each is stated here alone."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

import attrs

from games.errors import InputError, quote
from games.money import positive

VALUES = range(2, 12)
"""What cards count. An ace is 11."""


class HandState(NamedTuple):
    """All that the rules need to know of a hand, in few enough states to list."""

    total: int = 0
    soft: bool = False
    """Whether an ace in it counts 11."""
    size: int = 0
    """The number of cards, with 3 for three or more."""
    pair: int = 0
    """The value of each, if it is two cards of one value."""
    split: bool = False
    """Whether it comes from a split."""
    split_ace: bool = False

    @property
    def natural(self) -> bool:
        return self.total == 21 and self.size == 2 and not self.split

    @property
    def bust(self) -> bool:
        return self.total > 21


EMPTY = HandState()


@cache
def add(hand: HandState, value: int) -> HandState:
    """The hand with one more card."""
    total, aces = hand.total + value, hand.soft + (value == 11)
    while total > 21 and aces:
        total, aces = total - 10, aces - 1
    pair = value if hand.size == 1 and hand.total == value else 0
    return HandState(total, aces > 0, min(hand.size + 1, 3), pair, hand.split, hand.split_ace)


def hand_of(values: Iterable[int], start: HandState = EMPTY) -> HandState:
    """
    >>> hand_of([11, 11])[:4], hand_of([11, 6, 10])[:4]
    ((12, True, 2, 11), (17, False, 3, 0))
    """
    return reduce(add, values, start)


def half_of(pair: HandState) -> HandState:
    """Each of the one-card hands that splitting a pair leaves."""
    return add(HandState(split=True, split_ace=pair.pair == 11), pair.pair)


STAND, HIT, DOUBLE, SPLIT, SURRENDER = ACTIONS = ("stand", "hit", "double", "split", "surrender")
INSURE = "insure"
INSURANCE_COST = Fraction(1, 2)
INSURANCE_PAYS = 2
SURRENDER_ODDS = Fraction(-1, 2)
DOUBLE_ON = {"any": None, "9-11": (9, 10, 11), "10-11": (10, 11)}


@attrs.frozen(kw_only=True, cache_hash=True)
class BlackjackRules:
    """The settings that bear on one round. `decks` is None for an infinite deck."""

    decks: int | None = 6
    soft17: str = "stand"
    pays: Fraction = Fraction(3, 2)
    double: str = "any"
    double_after_split: bool = True
    split_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: str = "none"
    peek: bool = True

    def __attrs_post_init__(self) -> None:
        if self.resplit_aces and self.split_hands < 3:
            raise InputError(
                f"resplit_aces needs a third hand, and split_hands is {self.split_hands}; "
                "raise split_hands, or leave out resplit_aces"
            )
        if self.hit_split_aces and self.split_hands < 2:
            raise InputError(
                "hit_split_aces needs a split, which split_hands=1 forbids; leave out one of them"
            )
        if self.surrender == "late" and not self.peek:
            raise InputError(
                "late surrender comes after the dealer's peek, and peek is false; "
                "use surrender=early, or leave out peek"
            )

    def allowed(self, hand: HandState, hands: int = 1) -> tuple[str, ...]:
        """What may be done with two or more cards, when their spot holds `hands` hands.

        Empty if there is nothing to decide: a hand stands by itself on 21.
        """
        if hand.total >= 21:
            return ()
        splits = hand.pair and hands < self.split_hands
        if hand.split_ace:
            splits = splits and self.resplit_aces
            if not self.hit_split_aces:
                return (STAND, SPLIT) if splits else ()
        totals = DOUBLE_ON[self.double]
        doubles = hand.size == 2 and (self.double_after_split or not hand.split)
        doubles = doubles and (totals is None or hand.total in totals)
        surrenders = self.surrender != "none" and hand.size == 2 and not hand.split
        open_to = (True, True, doubles, splits, surrenders)
        return tuple(action for action, is_open in zip(ACTIONS, open_to, strict=True) if is_open)

    def peeks_under(self, up: int) -> bool:
        """Whether the dealer looks for a natural before the hands are played."""
        return self.peek and up >= 10

    def dealer_hits(self, dealer: HandState) -> bool:
        return dealer.total < 17 or (dealer.total == 17 and dealer.soft and self.soft17 == "hit")

    def odds(self, hand: HandState, dealer: HandState) -> int | Fraction:
        """What a finished hand wins for each unit on it."""
        if hand.natural:
            return 0 if dealer.natural else self.pays
        if hand.bust or dealer.natural:
            return -1
        return 1 if dealer.bust else (hand.total > dealer.total) - (hand.total < dealer.total)


Ranker = Callable[[BlackjackRules, HandState, int, tuple[str, ...]], tuple[str, ...]]
"""A way to play, such as basic strategy: given a hand and the up card, it orders the actions."""


def read_odds(odds: object) -> Fraction:
    """
    >>> read_odds("6:5"), read_odds("3 to 2"), read_odds(1.5)
    (Fraction(6, 5), Fraction(3, 2), Fraction(3, 2))
    """
    try:
        won, *staked = (
            positive(part, "pays") for part in re.split(":|to", str(odds).lower(), maxsplit=1)
        )
        pays = Fraction(won, *staked)
    except InputError:
        pays = Fraction(0)
    if not 0 < pays <= 1000:
        raise InputError(f"pays must be odds such as 3:2 or 6:5, up to 1000:1, not {quote(odds)}")
    return pays
