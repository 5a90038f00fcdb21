"""The lookup table as NumPy record arrays: the one form that `table` and `exact` both read."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from houseedge.engines.tabulator.tabulating import Row, Tabulator
from houseedge.stats.columns import Array

NO_ROW = 0
"""Row 0 fits no balance. It ends each chain of rows, and stands for a row not yet made."""
PLAIN, ALL_IN, NO_ROLL, NEEDS_LOOP = range(4)
"""The kinds of row."""
MAX_AMOUNT = 2**58
"""Amounts up to this are safe in 64-bit arithmetic."""
NO_LIMIT = 2**61
"""In place of a limit that is absent, or that no amount within `MAX_AMOUNT` can reach."""

# Only the kernel reads `keyed`, `tickets` and `first_group`; only `exact` reads the floats.
_NODE = "first_row at_stake play_out keyed", "usual_stake"
_ROW = "low high next_row staked ending kind first_edge edges tickets first_group", "rolls"
_EDGE = "win target", "chance"
_AMOUNTS = ("at_stake", "low", "high", "staked", "win")


class GrowingArray:
    """An array that grows at the end. It may be longer than `size`."""

    def __init__(self, dtype: Any) -> None:
        self.array: Array = np.zeros(64, dtype)
        self.size = 0

    def __getitem__(self, field: str) -> Array:
        return self.array[field]

    def extend(self, entries: Sequence[Any] | Array) -> int:
        """Append, and return the position of the first entry."""
        start, self.size = self.size, self.size + len(entries)
        if self.size > len(self.array):
            larger = np.zeros(2 * self.size, self.array.dtype)
            larger[:start] = self.array[:start]
            self.array = larger
        self.array[start : self.size] = entries
        return start


def _record(integers: str, real: str, amount: type = np.int64) -> np.dtype[Any]:
    """Padded to a power of two, which makes the kernel's look-ups a tenth quicker."""
    names = [*integers.split(), real]
    formats = [*(amount if name in _AMOUNTS else np.int64 for name in names[:-1]), np.float64]
    size = 1 << (8 * len(names) - 1).bit_length()
    return np.dtype({"names": names, "formats": formats, "itemsize": size}, align=True)


class TableArrays:
    """A copy of a `Tabulator`'s table, under the same numbers. Each engine adds its own index."""

    def __init__(self, table: Tabulator) -> None:
        self.table = table
        self.wide = False
        """Whether amounts have outgrown int64, and are held as Python integers."""
        self.nodes, self.rows, self.edges = (
            GrowingArray(_record(*r)) for r in (_NODE, _ROW, _EDGE)
        )
        self.rows.extend(np.zeros(1, self.rows.array.dtype))
        self.rows["low"][NO_ROW] = 1

    def widen(self) -> None:
        if not self.wide:
            self.wide = True
            for part, fields in ((self.nodes, _NODE), (self.rows, _ROW), (self.edges, _EDGE)):
                part.array = part.array.astype(_record(*fields, object))
            self.rows["high"][self.rows["high"] == 2 * NO_LIMIT] = math.inf

    def update(self) -> None:
        """Copy the nodes and rows that the tabulator has made since the last call."""
        nodes, rows = self.table.nodes[self.nodes.size :], self.table.rows[self.rows.size - 1 :]
        self.nodes.extend([(NO_ROW, self._held(n.at_stake), n.play_out, 0, np.nan) for n in nodes])
        edges: list[tuple[int, int, float]] = []
        self.rows.extend([self._row_record(row, edges) for row in rows])
        self.edges.extend(edges)
        for row in rows:
            node, balance, round = row.key
            if balance is None and round is None:
                first = self.nodes["first_row"]
                first[node] = self._chain(first[node], row)
            self._index(row)

    def _needs_loop(self, row: Row) -> bool:
        """Whether the engine cannot play this row."""
        return False

    def _index(self, row: Row) -> None:
        """Note a new row in the engine's own index."""

    def _held(self, amount: int) -> int:
        return amount if self.wide else min(amount, NO_LIMIT)

    def _row_record(self, row: Row, edges: list[tuple[int, int, float]]) -> tuple[float, ...]:
        low = 0 if self.table.setup.rules.credit is None else self._held(row.low)
        open_ended = math.inf if self.wide else 2 * NO_LIMIT
        span = low, open_ended if row.high is None else self._held(row.high), NO_ROW
        if self._needs_loop(row):
            return *span, 0, 0, NEEDS_LOOP, 0, 0, 0, 0, 0
        kind = NO_ROLL if row.grouping is None else ALL_IN if row.all_in else PLAIN
        first, (rolls, moves) = self.edges.size + len(edges), self._moves(row)
        edges += moves
        return *span, row.staked, row.ending or 0, kind, first, len(moves), 0, 0, rolls

    def _moves(self, row: Row) -> tuple[float, list[tuple[int, int, float]]]:
        """The expected rolls until something changes, and each edge with its chance by then."""
        if row.grouping is None:
            return 0, [(0, 0, 1)]  # the player leaves with nothing standing, as at node 0
        node, weights = row.key[0], row.grouping.weights
        if self.table.nodes[node].strategy is None and set(row.edges) != {(0, node)}:
            # In a play-out, rolls that change nothing only take time.
            weights = tuple(w * (e != (0, node)) for w, e in zip(weights, row.edges, strict=True))
        total = sum(weights)
        moves = [(*edge, weight / total) for edge, weight in zip(row.edges, weights, strict=True)]
        return row.grouping.chances.total / total, moves

    def _chain(self, first: int, row: Row) -> int:
        """Add a row to the chain that starts at `first`, and return the chain's new start.

        The row for a player who is not short is the likeliest, so it stays in front.
        """
        following = self.rows["next_row"]
        if first == NO_ROW or row.high is None:
            following[row.number] = first
            return row.number
        following[row.number], following[first] = following[first], row.number
        return first
