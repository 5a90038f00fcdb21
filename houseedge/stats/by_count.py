"""Rounds of blackjack added up by true count, and intervals for any figure made from them.

Rounds of one shoe depend on each other, but shoes do not. So the sums are kept for batches of whole
shoes, and a figure's standard error comes from leaving out each batch in turn (the jackknife).
"""

from collections.abc import Callable

import numpy as np

from houseedge.stats.columns import Array
from houseedge.stats.intervals import student

BATCHES = 256
FARTHEST_COUNT = 64
COUNTS = np.arange(-FARTHEST_COUNT, FARTHEST_COUNT)
"""A count beyond these is taken as the nearest of them."""
ROUNDS, PLAYED, NET, SQUARES = range(4)
SHAPE = (4, len(COUNTS))
"""By count: the rounds dealt, those bet on, and their nets and squared nets for a bet of 1."""


def jackknife(batches: Array, figure: Callable[[Array], Array]) -> tuple[Array, Array]:
    """A figure, and half the width of its 95% interval. Either is NaN where it has no meaning.

    `figure` is given sums whose first axis is that of `SHAPE`, and whose second is the samples'.
    """
    total, size = batches.sum(axis=0), len(batches)
    with np.errstate(all="ignore"):
        values = figure(np.concatenate([[total], total - batches]).swapaxes(0, 1))
        return values[0], student(size) * np.sqrt((size - 1) * values[1:].var(axis=0))


def pooled_counts(batches: Array, tail: float) -> tuple[int, int]:
    """The lowest and the highest count that still have this share of the rounds beyond them."""
    rounds = batches.sum(axis=0)[ROUNDS]
    below, above = (np.cumsum(each) >= tail * rounds.sum() for each in (rounds, rounds[::-1]))
    return int(COUNTS[below.argmax()]), int(COUNTS[::-1][above.argmax()])


def pooled(sums: Array, lowest: int, highest: int) -> Array:
    """Sums by count, with the last axis cut down to these counts. The ends take all beyond them."""
    starts = np.arange(lowest, highest + 1) + FARTHEST_COUNT
    starts[0] = 0
    return np.add.reduceat(sums, starts, axis=-1)
