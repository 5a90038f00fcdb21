"""Every hand that has not bust, by the cards in it, and where one more card leads."""

from collections.abc import Callable
from functools import cache

import numpy as np

from games.blackjack.analyser.shoes import CARDS, KEY, Array
from games.blackjack.hands import EMPTY, HandState, add

NONE = -1
"""In place of a hand that has bust, or that does not exist."""


class Compositions:
    """Row 0 is the empty hand, and each hand comes after all that lead to it.

    Only those hands are listed that `keeps` accepts, and that can be reached through such hands.
    """

    def __init__(self, start: HandState, keeps: Callable[[HandState], bool]) -> None:
        keys, states, steps = [0], [start], KEY.tolist()
        rows, children = {0: 0}, []
        for key, state in zip(keys, states, strict=False):  # both lists grow meanwhile
            for step, value in zip(steps, CARDS, strict=True):
                if key + step not in rows and keeps(longer := add(state, value)):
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
    return Compositions(EMPTY, lambda hand: not hand.bust)
