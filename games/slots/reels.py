"""One reel: what each stop shows, and how often. Symbols go by number."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

Column = tuple[int, ...]
"""The symbols that a reel shows, from the top row down."""


class Reel:
    def __init__(self, strip: Sequence[int], weights: Sequence[int], rows: int) -> None:
        wrapped = [*strip, *strip[:rows]]
        self.shown: list[Column] = [tuple(wrapped[at : at + rows]) for at in range(len(strip))]
        self.stops = [stop if weight else None for stop, weight in enumerate(weights, 1)]
        """Each stop's number, from 1, if the reel can rest there."""
        self.tickets = list(accumulate(weights))
        self.total = self.tickets[-1]
        self.columns = Counter[Column]()
        """The weight of each column that can show."""
        for column, weight in zip(self.shown, weights, strict=True):
            if weight:
                self.columns[column] += weight
        self.on_row = [Counter[int]() for _ in range(rows)]
        """The weight of each symbol on each row. With weighted stops, the rows differ."""
        for column, weight in self.columns.items():
            for row, symbol in zip(self.on_row, column, strict=True):
                row[symbol] += weight

    def stop(self, bits: int) -> int:
        """The stop, from 0, that owns ticket number `bits * total // 2**64`."""
        return bisect_right(self.tickets, bits * self.total >> 64)
