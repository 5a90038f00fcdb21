"""All that the rules need to know of a blackjack hand, in few enough states to list."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import NamedTuple

VALUES = range(2, 12)
"""What cards count. An ace is 11."""


class HandState(NamedTuple):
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
