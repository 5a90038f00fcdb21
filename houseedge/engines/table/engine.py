"""Runs the kernel, and fills in the rows that it finds missing."""

from contextlib import suppress

import numpy as np

from agents.rules import endless
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.base import KernelEngine
from houseedge.engines.table.indexing import KernelTable
from houseedge.engines.table.kernel import Arrays, walk
from houseedge.engines.table.sessions import DONE, ENDLESS, MISSING, Cursor
from houseedge.engines.table.strides import Classes, Strides, classes_of, suits_strides
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.diagnosis import too_many_states
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.stats.columns import ENDING, ROUNDS, Array, Columns

MAX_ROWS = 1_000_000
_ROWS_AT_ONCE = 2_000
_ROUNDS_A_ROW = 40
"""A row costs about as much as this many rounds in `loop`."""
_SHARE_FOR_BALANCES = 0.15


class TableEngine(KernelEngine):
    """Threads may call `play` at once: they walk a copy of the table, and grow it under a lock.

    If the budget is `forced`, the table may grow to `MAX_ROWS`.
    """

    def __init__(self, table: Tabulator, seed: int, budget: Budget) -> None:
        super().__init__(table.setup, table.watch, seed, budget)
        self._table = table
        self._arrays = KernelTable(table)
        self._published: tuple[Arrays, Classes | None]
        self._strides_pay = self._dealer is None  # strides take their rolls from the stream
        self._idle_strides: list[Strides] = []
        self._publish()

    def play(self, first: int, count: int) -> Columns:
        out = np.zeros((5, count), np.int64)
        arrays, classes = self._published
        if classes:
            self._stride(arrays, classes, first, out)
            if out[ENDING].min() > 0:
                return out
        if self._played_freely(lambda: self._play_known_rows(first, out), out):
            return out
        with self._locked():
            return self._add_missing_rows(first, out)

    def _play_known_rows(self, first: int, out: Array) -> None:
        arrays, cursor = self._published[0], Cursor(self._dealer)
        while self._walk(arrays, first, out, cursor, skip=True) != DONE:
            continue

    def _stride(self, arrays: Arrays, classes: Classes, first: int, out: Array) -> None:
        strides = None
        with suppress(IndexError):
            strides = self._idle_strides.pop()
        if strides is None or strides.classes != classes:
            strides = Strides(classes)
        strides.play(arrays, self._root, first, out)
        self._idle_strides.append(strides)
        if strides.full and 2 * np.count_nonzero(out[ENDING]) < out.shape[1]:
            self._strides_pay, self._published = False, (arrays, None)

    def _walk(self, arrays: Arrays, first: int, out: Array, cursor: Cursor, skip: bool) -> int:
        self._check_cancelled()
        status = walk(arrays, self._root, first, out, cursor.values, skip, cursor.dealer)
        if status == ENDLESS:
            raise endless(first + cursor.index)
        return status

    def _add_missing_rows(self, first: int, out: Array) -> Columns:
        table, cursor = self._table, Cursor(self._dealer)
        allowed = 0
        while (status := self._walk(self._arrays.arrays(), first, out, cursor, False)) != DONE:
            if status == MISSING:
                index, node, (net, _, played, *_) = cursor.index, cursor.node, cursor.score
                if self._better_traced(out[ROUNDS, :index], played):
                    raise Untabulable(Obstacle.MANY_ROWS())
                if table.effort >= allowed or len(table.rows) >= MAX_ROWS:
                    allowed = self._allowance(out[ROUNDS, :index], played)
                balance = table.setup.rules.bankroll + net - table.nodes[node].at_stake
                rows = len(table.rows)
                table.row(node, balance, played + 1)
                assert len(table.rows) > rows, "the kernel missed a row that the table has"
        if len(table.rows) > 1.02 * (len(self._published[0].rows) - 1):
            self._publish()
        return self._finished(first, out)

    def _better_traced(self, rounds: Array, in_play: int) -> bool:
        """Rows for single balances are given up early if most rounds need a new one, or if the
        game is dealt, as dealing then takes longer than a row or a trace does."""
        balances, most = self._table.by_balance, self._budget.most_rows
        if len(self._table.rows) >= most:
            return True
        return balances >= _SHARE_FOR_BALANCES * most and (
            self._dealer is not None or 2 * balances > self._played + int(rounds.sum()) + in_play
        )

    def _publish(self) -> None:
        arrays = self._arrays.arrays(copy=True)
        stride = self._strides_pay and suits_strides(self._table)
        self._published = arrays, classes_of(self._table) if stride else None

    def _allowance(self, rounds: Array, in_play: int) -> int:
        """How much effort the table may take before this is asked again."""
        table = self._table
        earned = self._rounds_earned(rounds, in_play) // _ROUNDS_A_ROW
        if len(table.rows) >= MAX_ROWS or (table.effort >= earned and not self._budget.forced):
            raise Untabulable(too_many_states(table.diagnose()))
        allowed = table.effort + _ROWS_AT_ONCE
        return allowed if self._budget.forced else min(allowed, earned)
