"""Runs the kernel, and fills in the rows that it finds missing."""

import threading
from concurrent.futures import CancelledError
from contextlib import suppress

import numpy as np
from numba.extending import is_jitted

from agents.rules import endless
from agents.streams import Purpose, root_key
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.baccarat import shoe_of
from houseedge.engines.table.classes import Classes, classes_of
from houseedge.engines.table.indexing import KernelTable
from houseedge.engines.table.kernel import DONE, ENDLESS, FOR_LOOP, MISSING, Arrays, walk
from houseedge.engines.table.rolls import Shoe
from houseedge.engines.table.strides import Strides, suits_strides
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.stats.columns import ENDING, ROUNDS, Array, Columns, as_columns

MAX_ROWS = 1_000_000
_FREE_ROWS = 2_000
_ROUNDS_A_ROW = 25
"""A row costs about as much as this many rounds in `loop`."""
_MAX_WASTED_SHARE = 0.04
"""The share of `loop`'s time for the whole run that may be spent on a table that never pays."""
_SAMPLE_SESSIONS, _SAMPLE_ROUNDS = 20, 500
Cursor = tuple[Array, Shoe | None]


class TableEngine:
    """Threads may call `play` at once: they walk a copy of the table, and grow it under a lock.

    `sessions` is the size of the whole run, which sets how large a table is worth making,
    unless the engine is `forced` to go on to `MAX_ROWS`.
    """

    def __init__(self, table: Tabulator, seed: int, sessions: int, forced: bool) -> None:
        if not is_jitted(walk):
            raise Untabulable(Obstacle.NO_COMPILER())
        self.cancelled = False
        self._table = table
        self._arrays = KernelTable(table)
        self._loop = Loop(table.setup, seed)
        self._root = np.uint64(root_key(seed, Purpose.OUTCOMES))
        self._shoe = shoe_of(table.setup.game)
        self._sessions, self._forced = sessions, forced
        self._lock = threading.Lock()
        self._obstacle: Untabulable | None = None
        self._sampled = False
        self._done = self._played = 0
        self._published: tuple[Arrays, Classes | None]
        self._strides_pay = True
        self._idle_strides: list[Strides] = []
        self._publish()

    def play(self, first: int, count: int) -> Columns:
        out = np.zeros((5, count), np.int64)
        cursor = self._new_cursor()
        arrays, classes = self._published
        if classes:
            self._stride(arrays, classes, first, out)
        while self._walk(arrays, first, out, cursor, skip=True) != DONE:
            continue
        if self._sampled and out[ENDING].min() > 0:
            return out
        with self._lock:
            if self._obstacle:
                raise self._obstacle
            try:
                return self._add_missing_rows(first, out)
            except Untabulable as obstacle:
                self._obstacle = obstacle
                raise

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

    def _new_cursor(self) -> Cursor:
        return np.zeros(8, np.int64), self._shoe and self._shoe.copy()

    def _walk(self, arrays: Arrays, first: int, out: Array, cursor: Cursor, skip: bool) -> int:
        if self.cancelled:
            raise CancelledError
        status = walk(arrays, self._root, first, out, cursor[0], skip, cursor[1])
        if status == ENDLESS:
            raise endless(first + int(cursor[0][0]))
        return status

    def _add_missing_rows(self, first: int, out: Array) -> Columns:
        table, cursor = self._table, self._new_cursor()
        allowed = 0
        while (status := self._walk(self._arrays.arrays(), first, out, cursor, False)) != DONE:
            if status == MISSING:
                index, node, net, _, played = cursor[0][:5].tolist()
                if table.effort >= allowed or len(table.rows) >= MAX_ROWS:
                    allowed = self._allowance(out[ROUNDS, :index], played)
                balance = table.setup.rules.bankroll + net - table.nodes[node].at_stake
                rows = len(table.rows)
                table.row(node, balance, played + 1)
                assert len(table.rows) > rows, "the kernel missed a row that the table has"
        self._done += out.shape[1]
        self._played += int(out[ROUNDS].sum())
        if len(table.rows) > 1.02 * (len(self._published[0].rows) - 1):
            self._publish()
        if not self._sampled:
            self._check_sample(first, out)
            self._sampled = True
        for_loop = np.flatnonzero(out[ENDING] == FOR_LOOP)
        if not len(for_loop):
            return out
        replayed = self._replay(first, for_loop.tolist())
        whole = out.astype(replayed.dtype)
        whole[:, for_loop] = replayed
        return whole

    def _publish(self) -> None:
        arrays = self._arrays.arrays(copy=True)
        stride = self._strides_pay and suits_strides(self._table)
        self._published = arrays, classes_of(self._table) if stride else None

    def _allowance(self, rounds: Array, in_play: int) -> int:
        """How much effort the table may take before this is asked again."""
        table = self._table
        if len(table.rows) >= MAX_ROWS:
            raise Untabulable(Obstacle.TOO_MANY_ROWS(limit=MAX_ROWS))
        allowed = table.effort + _FREE_ROWS
        if self._forced:
            return allowed
        played = self._played + int(rounds.sum()) + in_play
        whole_run = played * self._sessions / (self._done + len(rounds) + 1)
        earned = _FREE_ROWS + int((self._played + _MAX_WASTED_SHARE * whole_run) / _ROUNDS_A_ROW)
        if table.effort >= earned:
            raise Untabulable(Obstacle.NOT_WORTH_A_TABLE())
        return min(allowed, earned)

    def _check_sample(self, first: int, out: Array) -> None:
        """A second guard against hidden state: the strategy itself must play the same."""
        rounds = out[ROUNDS, :_SAMPLE_SESSIONS]
        short = (np.cumsum(rounds) - rounds < _SAMPLE_ROUNDS) & (rounds < 100 * _SAMPLE_ROUNDS)
        chosen = np.flatnonzero(short & (out[ENDING, :_SAMPLE_SESSIONS] > 0))
        if not np.array_equal(self._replay(first, chosen.tolist()), out[:, chosen]):
            raise Untabulable(Obstacle.PLAYS_DIFFERENTLY())

    def _replay(self, first: int, indexes: list[int]) -> Columns:
        visits = []
        for index in indexes:
            if self.cancelled:
                raise CancelledError
            try:
                visits.append(self._loop.session(first + index))
            finally:
                self._table.watch.check()
        return as_columns(visits)
