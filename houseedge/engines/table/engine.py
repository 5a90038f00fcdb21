"""Runs the kernel, and fills in the rows that it finds missing."""

import threading
from concurrent.futures import CancelledError

import numpy as np

from agents.asking import StrategyError
from agents.rules import endless
from agents.streams import Purpose, root_key
from houseedge.engines.columns import ENDING, ROUNDS, Columns, as_columns
from houseedge.engines.loop import Loop
from houseedge.engines.table import layout as at
from houseedge.engines.table.classes import Classes, classes_of
from houseedge.engines.table.kernel import walk
from houseedge.engines.table.layout import Array, Arrays
from houseedge.engines.table.obstacles import Untabulable
from houseedge.engines.table.packing import Packed
from houseedge.engines.table.strides import Strides, suits_strides
from houseedge.engines.table.tabulator import Tabulator

MOST_ROWS = 1_000_000
_FREE_ROWS = 2_000
_ROUNDS_A_ROW = 25
"""A row costs about as much as this many rounds in `loop`."""
_GAMBLE = 0.04
"""The share of `loop`'s time for the whole run that may be spent on a table that never pays."""
_SAMPLE_SESSIONS, _SAMPLE_ROUNDS = 20, 500


class TableEngine:
    """Threads may call `play` at once: they walk a copy of the table, and grow it under a lock.

    `sessions` is the size of the whole run, which sets how large a table is worth making,
    unless the engine is `forced` to go on to `MOST_ROWS`.
    """

    def __init__(self, table: Tabulator, seed: int, sessions: int, forced: bool) -> None:
        self.cancelled = False
        self._table = table
        self._packed = Packed(self._table)
        self._loop = Loop(table.setup, seed)
        self._root = np.uint64(root_key(seed, Purpose.OUTCOMES))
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
        cursor = np.zeros(8, np.int64)
        arrays, classes = self._published
        if classes:
            self._stride(arrays, classes, first, out)
        while self._walk(arrays, first, out, cursor, defer=True) != at.DONE:
            continue
        if self._sampled and out[ENDING].min() > 0:
            return out
        with self._lock:
            if self._obstacle:
                raise self._obstacle
            try:
                return self._mend(first, out)
            except Untabulable as obstacle:
                self._obstacle = obstacle
                raise

    def _stride(self, arrays: Arrays, classes: Classes, first: int, out: Array) -> None:
        try:
            strides = self._idle_strides.pop()
        except IndexError:
            strides = None
        if strides is None or strides.classes != classes:
            strides = Strides(classes)
        strides.play(arrays, self._root, first, out)
        self._idle_strides.append(strides)
        if strides.full and 2 * np.count_nonzero(out[ENDING]) < out.shape[1]:
            self._strides_pay, self._published = False, (arrays, None)

    def _walk(self, arrays: Arrays, first: int, out: Array, cursor: Array, defer: bool) -> int:
        if self.cancelled:
            raise CancelledError
        status = walk(arrays, self._root, first, out, cursor, defer)
        if status == at.ENDLESS:
            raise endless(first + int(cursor[0]))
        return status

    def _mend(self, first: int, out: Array) -> Columns:
        table, cursor = self._table, np.zeros(8, np.int64)
        allowed = 0
        while (status := self._walk(self._packed.arrays(), first, out, cursor, False)) != at.DONE:
            if status == at.MISSING:
                index, node, net, _, played = cursor[:5].tolist()
                if table.effort >= allowed or len(table.rows) >= MOST_ROWS:
                    allowed = self._allowance(out[ROUNDS, :index], played)
                balance = table.setup.rules.bankroll + net - table.nodes[node].at_stake
                rows = len(table.rows)
                table.row(node, balance, played + 1)
                assert len(table.rows) > rows, "the kernel missed a row that the table has"
        self._done += out.shape[1]
        self._played += int(out[ROUNDS].sum())
        if len(table.rows) > 1.02 * len(self._published[0].rows):
            self._publish()
        if not self._sampled:
            self._check_sample(first, out)
            self._sampled = True
        escaped = np.flatnonzero(out[ENDING] == at.ESCAPED)
        if not len(escaped):
            return out
        replayed = self._replay(first, escaped.tolist())
        mended = out.astype(replayed.dtype)
        mended[:, escaped] = replayed
        return mended

    def _publish(self) -> None:
        arrays = Arrays(*(array.copy() for array in self._packed.arrays()))
        stride = self._strides_pay and suits_strides(self._table)
        self._published = arrays, classes_of(self._table) if stride else None

    def _allowance(self, rounds: Array, in_play: int) -> int:
        """How much effort the table may take before this is asked again."""
        table = self._table
        if len(table.rows) >= MOST_ROWS:
            raise Untabulable(f"has too many states (more than {MOST_ROWS:,} rows)")
        allowed = table.effort + _FREE_ROWS
        if self._forced:
            return allowed
        played = self._played + int(rounds.sum()) + in_play
        whole_run = played * self._sessions / (self._done + len(rounds) + 1)
        earned = _FREE_ROWS + int((self._played + _GAMBLE * whole_run) / _ROUNDS_A_ROW)
        if table.effort >= earned:
            raise Untabulable("has too many states for a table to pay in a run of this size")
        return min(allowed, earned)

    def _check_sample(self, first: int, out: Array) -> None:
        """A second guard against hidden state: the strategy itself must play the same."""
        rounds = out[ROUNDS, :_SAMPLE_SESSIONS]
        short = (np.cumsum(rounds) - rounds < _SAMPLE_ROUNDS) & (rounds < 100 * _SAMPLE_ROUNDS)
        chosen = np.flatnonzero(short & (out[ENDING, :_SAMPLE_SESSIONS] > 0))
        if not np.array_equal(self._replay(first, chosen.tolist()), out[:, chosen]):
            raise Untabulable("played a session differently when it was replayed")

    def _replay(self, first: int, indexes: list[int]) -> Columns:
        visits = []
        for index in indexes:
            if self.cancelled:
                raise CancelledError
            try:
                visits.append(self._loop.session(first + index))
            except StrategyError:
                self._table.watch.check()
                raise
            self._table.watch.check()
        return as_columns(visits)
