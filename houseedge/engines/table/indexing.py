"""What the kernel needs beside the table: each draw's edge, and a hash index of the keyed rows."""

import numpy as np

from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.hashing import SLOT_VALUE, HashTable
from houseedge.engines.table.kernel import ANY, BY_BALANCE, BY_ROUND, Arrays
from houseedge.engines.table.sessions import kernel_rules
from houseedge.engines.tabulator.arrays import MAX_AMOUNT, GrowingArray, TableArrays
from houseedge.engines.tabulator.tabulating import Grouping, Row, Tabulator

_MAX_ENTRIES = 10_000_000
_MAX_TICKETS = 4096
_MAX_ALL_IN_ODDS = 2**16


class Tickets:
    """The arrays from which `kernel.group_drawn` finds a draw's group."""

    def __init__(self) -> None:
        self.groups, self.ends = GrowingArray(np.int32), GrowingArray(np.uint64)
        self._known: dict[Grouping, tuple[int, int]] = {}

    def of(self, grouping: Grouping) -> tuple[int, int]:
        """How many tickets it has, and where its groups begin."""
        if grouping not in self._known:
            chances = grouping.chances
            if chances.total <= _MAX_TICKETS:
                tickets, groups = chances.total, np.repeat(grouping.group_of, chances.weights)
                self.ends.extend(np.zeros(tickets, np.uint64))
            else:
                # Neighbours in one group need not be told apart, which shortens the search.
                groups = np.array(grouping.group_of)
                last = np.append(groups[1:] != groups[:-1], True)
                tickets, groups = -int(last.sum()), groups[last]
                self.ends.extend(np.array([end - 1 for end in chances.ends], np.uint64)[last])
            self._known[grouping] = tickets, self.groups.extend(groups)
        return self._known[grouping]


class KernelTable(TableArrays):
    """A row whose amounts could wrap in 64 bits is marked, and its sessions are left to `loop`."""

    def __init__(self, table: Tabulator) -> None:
        super().__init__(table)
        self._rules = kernel_rules(table.setup.rules)
        self._tickets = Tickets()
        self._keyed_rows = HashTable()

    def arrays(self, copy: bool = False) -> Arrays:
        """The table as it now stands. Unless copied, the arrays change when it next grows."""
        self.update()
        parts = (self.nodes, self.rows, self.edges, self._tickets.groups, self._tickets.ends)
        if max(part.size for part in parts) > _MAX_ENTRIES:
            raise Untabulable(Obstacle.TOO_MANY_ENTRIES(limit=_MAX_ENTRIES))
        live = [*(part.array[: part.size] for part in parts), self._keyed_rows.slots]
        return Arrays._make([*(array.copy() if copy else array for array in live), self._rules])

    def _needs_loop(self, row: Row) -> bool:
        most = _MAX_ALL_IN_ODDS if row.all_in else MAX_AMOUNT
        return (
            row.faulty or abs(row.staked) > MAX_AMOUNT or any(abs(w) > most for w, _ in row.edges)
        )

    def _index(self, row: Row) -> None:
        if row.grouping is not None:
            record = self.rows.array[row.number]
            record["tickets"], record["first_group"] = self._tickets.of(row.grouping)
        node, balance, round = row.key
        if reads := (balance is not None) * BY_BALANCE + (round is not None) * BY_ROUND:
            self.nodes["keyed"][node] |= 1 << reads
            slot = self._keyed_rows.slot(node, ANY if balance is None else balance, round or ANY)
            slot[SLOT_VALUE] = self._chain(slot[SLOT_VALUE], row)
