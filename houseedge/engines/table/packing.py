"""Copies a growing table into the arrays that the kernel walks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.rules import Rules
from houseedge.engines.table import layout as at
from houseedge.engines.table.kernel import rehash, slot_of
from houseedge.engines.table.layout import Array, Arrays
from houseedge.engines.table.obstacles import Untabulable
from houseedge.engines.table.tabulator import Row, Split, Tabulator

_MOST_CELLS = 10_000_000


class _Growing:
    def __init__(self, *width: int, dtype: Any = np.int64) -> None:
        self.array: Array = np.zeros((64, *width), dtype)
        self.size = 0

    def extend(self, entries: Sequence[Any] | Array) -> int:
        """Append, and return the position of the first entry."""
        start, self.size = self.size, self.size + len(entries)
        if self.size > _MOST_CELLS:
            raise Untabulable(f"needs more than {_MOST_CELLS:,} table entries")
        if self.size > len(self.array):
            larger = np.zeros((2 * self.size, *self.array.shape[1:]), self.array.dtype)
            larger[:start] = self.array[:start]
            self.array = larger
        if len(entries):
            self.array[start : self.size] = entries
        return start


def _far(limit: int | None) -> int:
    return at.FAR if limit is None else min(limit, at.FAR)


def _pack_rules(rules: Rules) -> Array:
    if rules.bankroll + (rules.credit or 0) > at.BIG:
        raise Untabulable("plays with a bankroll or credit of more than 2^58 chips")
    # With unlimited credit, what can be spent stays between any row's `low` and `high`.
    credit = at.FAR if rules.credit is None else rules.credit
    ruin_below = -at.FAR if rules.credit is None else rules.table_min - rules.bankroll - credit
    limits = map(_far, (rules.stop_win, rules.stop_loss, rules.rounds, rules.endless_after))
    return np.array([rules.bankroll, credit, ruin_below, *limits], np.int64)


class Packed:
    def __init__(self, table: Tabulator) -> None:
        self._table = table
        self._rules = _pack_rules(table.setup.rules)
        self._nodes, self._rows = _Growing(at.NODE_WIDTH), _Growing(at.ROW_WIDTH)
        self._edges = _Growing(2)
        self._groups, self._ends = _Growing(dtype=np.int32), _Growing(dtype=np.uint64)
        self._slots: Array = np.full((64, 4), at.NONE, np.int64)
        self._keyed = 0
        self._splits: dict[Split, tuple[int, int]] = {}

    def arrays(self) -> Arrays:
        """The table as it now stands. The arrays change when it next grows."""
        table = self._table
        self._nodes.extend(
            [
                (at.NONE, min(node.at_stake, at.BIG), node.play_out, 0)
                for node in table.nodes[self._nodes.size :]
            ]
        )
        for row in table.rows[self._rows.size :]:
            self._link(row, self._rows.extend([self._pack(row)]))
        parts = (self._nodes, self._rows, self._edges, self._groups, self._ends)
        nodes, rows, edges, groups, ends = (part.array[: part.size] for part in parts)
        return Arrays(nodes, rows, edges, groups, ends, self._slots, self._rules)

    def _pack(self, row: Row) -> tuple[int, ...]:
        unlimited = self._table.setup.rules.credit is None
        low = 0 if unlimited else _far(row.low)
        high = 2 * at.FAR if row.high is None else _far(row.high)
        most = at.MOST_ALL_IN_ODDS if row.all_in else at.BIG
        if row.faulty or abs(row.staked) > at.BIG or any(abs(net) > most for net, _ in row.edges):
            return low, high, 0, 0, at.FOR_LOOP, 0, 0, 0, at.NONE
        ending = row.ending or 0
        if row.split is None:
            return low, high, row.staked, ending, at.NO_ROLL, 0, 0, 0, at.NONE
        kind = at.ALL_IN if row.all_in else at.PLAIN
        split, edges = self._pack_split(row.split), self._edges.extend(row.edges)
        return low, high, row.staked, ending, kind, *split, edges, at.NONE

    def _pack_split(self, split: Split) -> tuple[int, int]:
        if split not in self._splits:
            chances = split.chances
            if chances.total <= at.MOST_TICKETS:
                tickets, groups = chances.total, np.repeat(split.group_of, chances.weights)
                self._ends.extend(np.zeros(tickets, np.uint64))
            else:
                tickets, groups = -len(chances.ends), np.array(split.group_of)
                self._ends.extend(np.array([end - 1 for end in chances.ends], np.uint64))
            self._splits[split] = tickets, self._groups.extend(groups)
        return self._splits[split]

    def _link(self, row: Row, number: int) -> None:
        """Put a row on the chain for its key, behind the first, which is the likeliest."""
        node, balance, round = row.key
        head = self._nodes.array[node, at.FIRST_ROW :]
        if balance is not None or round is not None:
            self._nodes.array[node, at.KEYED] |= 1 << (balance is not None) + 2 * (
                round is not None
            )
            self._keyed += 1
            if 2 * self._keyed > len(self._slots):
                old, self._slots = (
                    self._slots,
                    np.full((2 * len(self._slots), 4), at.NONE, np.int64),
                )
                rehash(old, self._slots)
            key = node, at.ANY if balance is None else balance, round or at.ANY
            slot = self._slots[slot_of(self._slots, *key)]
            slot[: at.SLOT_ROW] = key
            head = slot[at.SLOT_ROW :]
        rows = self._rows.array
        if head[0] == at.NONE or row.high is None:
            rows[number, at.NEXT_ROW], head[0] = head[0], number
        else:
            rows[number, at.NEXT_ROW] = rows[head[0], at.NEXT_ROW]
            rows[head[0], at.NEXT_ROW] = number
