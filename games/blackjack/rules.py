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
MIN_CHARLIE, MAX_CHARLIE = 5, 7


class HandState(NamedTuple):
    """All that the rules need to know of a hand, in few enough states to list."""

    total: int = 0
    soft: bool = False
    """Whether an ace in it counts 11."""
    size: int = 0
    """The number of cards, as far as `add` counts them."""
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
def add(hand: HandState, value: int, most: int = MAX_CHARLIE) -> HandState:
    """The hand with one more card. Its size stops at `most`: 3 is enough for a dealer's."""
    total, aces = hand.total + value, hand.soft + (value == 11)
    while total > 21 and aces:
        total, aces = total - 10, aces - 1
    pair = value if hand.size == 1 and hand.total == value else 0
    return HandState(total, aces > 0, min(hand.size + 1, most), pair, hand.split, hand.split_ace)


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
DOUBLE_ON = {"any": None, "9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
SURRENDERS = ("none", "late", "early", "early-ten")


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
    peek: bool | str = True
    """With "ace" there is a hole card, but the dealer looks at it only under an ace."""
    original_bets_only: bool = False
    charlie: int | None = None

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
        if self.surrender == "late" and self.peek is not True:
            raise InputError(
                f"late surrender comes after the dealer's peek, and peek is {self.peek or 'false'}"
                "; use surrender=early or early-ten, or leave out peek"
            )
        if self.original_bets_only and self.peek is True:
            raise InputError(
                "original_bets_only is for a natural that turns up after the play, and this dealer "
                "peeks; set peek=false or peek=ace with it"
            )
        if self.original_bets_only and self.charlie:
            raise InputError(
                "original_bets_only does not say what a natural takes from a split that holds a "
                "Charlie; leave out one of them"
            )

    def allowed(self, hand: HandState, hands: int = 1, up: int | None = None) -> tuple[str, ...]:
        """What may be done with two or more cards, when their spot holds `hands` hands.

        Empty if there is nothing to decide: a hand stands by itself on 21, or as a Charlie.
        Without an `up` card, it is all that any would allow.
        """
        if hand.total >= 21 or self.is_charlie(hand):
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
        surrenders = surrenders and (up is None or self.surrenders_against(up))
        open_to = (True, True, doubles, splits, surrenders)
        return tuple(action for action, is_open in zip(ACTIONS, open_to, strict=True) if is_open)

    def peeks_under(self, up: int) -> bool:
        """Whether the dealer looks for a natural before the hands are played."""
        return up == 11 if self.peek == "ace" else bool(self.peek) and up >= 10

    def spares_raises(self, up: int) -> bool:
        """Whether a natural under this card takes only the first stake of a spot."""
        return self.peeks_under(up) or (self.original_bets_only and up >= 10)

    def surrenders_against(self, up: int) -> bool:
        return self.surrender != "none" and (self.surrender, up) != ("early-ten", 11)

    def surrenders_early(self, up: int) -> bool:
        """Whether a surrender saves half the stake from a natural too."""
        return self.surrender != "late" and self.surrenders_against(up)

    def is_charlie(self, hand: HandState) -> bool:
        return self.charlie is not None and hand.size >= self.charlie and not hand.bust

    def is_decided(self, hand: HandState) -> bool:
        """Whether it has won or lost, whatever the dealer holds."""
        return hand.bust or self.is_charlie(hand)

    def near_charlie(self, hand: HandState) -> bool:
        """Whether two more cards, or fewer, would make one."""
        return self.charlie is not None and hand.size >= self.charlie - 2

    def row(self, hand: HandState) -> tuple[int, ...]:
        """All that basic strategy goes by. Near a Charlie, the number of cards is part of it."""
        return hand.total, hand.soft, hand.pair, *[hand.size] * self.near_charlie(hand)

    def dealer_hits(self, dealer: HandState) -> bool:
        return dealer.total < 17 or (dealer.total == 17 and dealer.soft and self.soft17 == "hit")

    def odds(self, hand: HandState, dealer: HandState) -> int | Fraction:
        """What a finished hand wins for each unit on it."""
        if hand.natural:
            return 0 if dealer.natural else self.pays
        if self.is_charlie(hand):
            return 1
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
