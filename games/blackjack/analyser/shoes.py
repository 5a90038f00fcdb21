"""Shoes and hands as the analyser sees them: how many cards of each value, in no order."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from games.blackjack.rules import EMPTY, MAX_CHARLIE, HandState, add
from games.cards.counts import DECK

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
class ShoeContents:
    """An infinite deck has the counts of one deck, and is not `depleted` by dealing.

    The counts are whole, except in an average shoe from `at_count`.
    """

    counts: tuple[float, ...]
    depleted: bool = True

    @classmethod
    def of(cls, decks: int | None) -> "ShoeContents":
        return cls(tuple(count * (decks or 1) for count in DECK), decks is not None)

    def without(self, values: Iterable[int]) -> "ShoeContents":
        return ShoeContents(tuple(self.left(tally(values)).tolist()), self.depleted)

    def with_back(self, values: Iterable[int]) -> "ShoeContents":
        return ShoeContents(tuple(self.left(-tally(values)).tolist()), self.depleted)

    def at_count(self, tags: Sequence[float], true_count: float, cards: int) -> "ShoeContents":
        """The average of the ways to be left with so many of these cards, at a balanced count.

        Each value's share moves in line with its tag, as the regression on the count has it.
        """
        shares = np.array(self.counts) / sum(self.counts)
        mean = shares @ tags
        apart = np.array(tags) - mean
        slope = (-true_count / sum(DECK) - mean) / (shares @ apart**2)
        return ShoeContents(tuple((cards * shares * (1 + slope * apart)).tolist()))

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


NONE = -1
"""In place of a hand that has bust, or that does not exist."""


class Compositions:
    """Every hand that has not bust, by the cards in it, and where one more card leads.

    Row 0 is the empty hand, and each hand comes after all that lead to it. Only those hands
    are listed that `keeps` accepts, and that can be reached through such hands.
    """

    def __init__(self, start: HandState, keeps: Callable[[HandState], bool], most: int) -> None:
        """The states count up to `most` cards."""
        keys, states, steps = [0], [start], KEY.tolist()
        rows, children = {0: 0}, []
        for key, state in zip(keys, states, strict=False):  # both lists grow meanwhile
            for step, value in zip(steps, CARDS, strict=True):
                if key + step not in rows and keeps(longer := add(state, value, most)):
                    rows[key + step] = len(keys)
                    keys.append(key + step)
                    states.append(longer)
                children.append(rows.get(key + step, NONE))
        self._rows = rows
        self.cards: Array = np.array(keys)[:, None] // KEY % KEY[1]
        self.child: Array = np.array(children).reshape(len(keys), -1)
        """The row after one more card of each value."""
        self.parent: Array = np.full_like(self.child, NONE)
        """The row with one card fewer of each value."""
        shorter, values = np.nonzero(self.child != NONE)
        self.parent[self.child[shorter, values], values] = shorter
        self.size: Array = self.cards.sum(axis=1)
        starts = np.searchsorted(self.size, np.arange(self.size[-1] + 2)).tolist()
        self.levels = list(map(slice, starts, starts[1:]))
        """The rows with no cards, with one, with two and so on."""
        numbers: dict[HandState, int] = {}
        self.state: Array = np.array([numbers.setdefault(s, len(numbers)) for s in states])
        """Each row's place in `states`."""
        self.states = list(numbers)

    def __len__(self) -> int:
        return len(self.cards)

    def row(self, cards: Array) -> int:
        return self._rows[int(cards @ KEY)]

    def table(self, answer: Callable[[HandState], object]) -> Array:
        """The answer for each row's state."""
        return np.array([answer(state) for state in self.states])[self.state]

    def inflow(self, leaving: Array, rows: slice = slice(None)) -> Array:
        """For each row, the sum of `leaving` over the hands that are one card short of it.

        `leaving` has a spare last row of zeros, which is where `NONE` points.
        """
        return np.asarray(leaving[self.parent[rows]].sum(axis=1))


@cache
def player_hands() -> Compositions:
    return Compositions(EMPTY, lambda hand: not hand.bust, MAX_CHARLIE)
