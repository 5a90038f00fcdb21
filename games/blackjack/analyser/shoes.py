"""A shoe as the analyser sees it: how many cards of each value, in no order."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from games.counts import DECK

Array = NDArray[Any]

CARDS = (11, *range(2, 11))
"""The value that each column of an array stands for: the ace first, as in a count's tags."""
ONE_OF = np.eye(len(CARDS), dtype=np.int64)
_MOST_OF_A_VALUE = 32
KEY = _MOST_OF_A_VALUE ** np.arange(len(CARDS))
"""`cards @ KEY` is one number for each row of cards."""


def column(value: int) -> int:
    return CARDS.index(value)


def tally(values: Iterable[int]) -> Array:
    """Cards as a row: how many there are of each value."""
    return np.bincount(np.fromiter(map(column, values), np.int64), minlength=len(CARDS))


@attrs.frozen
class Shoe:
    """An infinite deck has the counts of one deck, and is not `depleted` by dealing.

    The counts are whole, except in an average shoe from `at_count`.
    """

    counts: tuple[float, ...]
    depleted: bool = True

    @classmethod
    def of(cls, decks: int | None) -> "Shoe":
        return cls(tuple(count * (decks or 1) for count in DECK), decks is not None)

    def without(self, values: Iterable[int]) -> "Shoe":
        return Shoe(tuple(self.left(tally(values)).tolist()), self.depleted)

    def with_back(self, values: Iterable[int]) -> "Shoe":
        return Shoe(tuple(self.left(-tally(values)).tolist()), self.depleted)

    def at_count(self, tags: Sequence[float], true_count: float, cards: int) -> "Shoe":
        """The average of the ways to be left with so many of these cards, at a balanced count.

        Each value's share moves in line with its tag, as the regression on the count has it.
        """
        shares = np.array(self.counts) / sum(self.counts)
        mean = shares @ tags
        apart = np.array(tags) - mean
        slope = (-true_count / sum(DECK) - mean) / (shares @ apart**2)
        return Shoe(tuple((cards * shares * (1 + slope * apart)).tolist()))

    def left(self, dealt: Array) -> Array:
        """What remains once each row of cards is dealt. No count goes below zero."""
        return np.asarray(np.maximum(np.array(self.counts) - dealt * self.depleted, 0))

    def next_card(self, dealt: Array) -> Array:
        """The chance of each value, once each row of cards is dealt."""
        left = self.left(dealt)
        return np.asarray(left / np.maximum(left.sum(axis=-1, keepdims=True), 1))

    def chance(self, cards: Array) -> Array:
        """The chance that each row of cards comes next, in one given order."""
        taken = np.arange(3 * _MOST_OF_A_VALUE) * self.depleted
        counts = np.array([*self.counts, sum(self.counts)], float)[:, None]
        ways = np.ones((len(counts), len(taken) + 1))
        ways[:, 1:] = np.cumprod(np.maximum(counts - taken, 0), axis=1)
        chance: Array = 1 / np.maximum(ways[-1], 1)[cards.sum(axis=1)]
        for index in range(len(CARDS)):
            chance *= ways[index, cards[:, index]]
        return chance
