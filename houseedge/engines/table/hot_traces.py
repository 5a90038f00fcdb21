"""Counts the interpreter's work on each trace, and compiles those that will repay it.

The unit of work is one interpreted instruction. Nothing here reads a clock.
"""

import threading

import numpy as np

from houseedge.engines.table.native import NativeCode
from houseedge.engines.table.program import Program
from houseedge.engines.tabulator.arrays import GrowingArray
from houseedge.stats.columns import Array

COST_TO_START, COST_AN_INSTRUCTION = 6_000_000, 200_000
"""About twice what compiling takes, as native code saves most of the work and not all."""
MOST_INSTRUCTIONS = 6_000
"""In the native code. It bounds LLVM's memory, and the wait for Ctrl-C."""
_MOST_AHEAD = 16
"""Counts are trusted for only so many times the sessions that gave them: young trees still grow."""
_LEAST_AHEAD = 0.2
"""The last session may be any length, so compiling may always take a tenth of the work so far."""


class HotTraces:
    """Any thread may call this while the program grows. While one compiles, the others play on."""

    def __init__(self, program: Program, sessions: int) -> None:
        self._program, self._sessions = program, sessions
        self._work = GrowingArray(np.int64)
        """On each trace, from the root of its tree."""
        self._done = self._work_when_weighed = 0
        self._threads: set[int] = set()
        self._compiled: set[int] = set()
        self._code: list[NativeCode] = []
        """All of it, since a thread may still be in a function that has been replaced."""
        self._counting, self._compiling = threading.Lock(), threading.Lock()

    def count(self, registers: Array, sessions: int) -> None:
        """Take the counts out of a thread's registers. It has finished `sessions` more."""
        work = self._program.take_counts(registers)
        with self._counting:
            self._work.extend(np.zeros(max(0, len(work) - self._work.size), np.int64))
            self._work.array[: len(work)] += work
            self._done += sessions
            self._threads.add(threading.get_ident())

    def compile(self) -> NativeCode | None:
        """New code for all the hot traces, if enough more have turned out hot."""
        if not self._compiling.acquire(blocking=False):
            return None
        try:
            if not (chosen := self._worth_compiling()):
                return None
            branches = [self._program.branches[number] for number in sorted(chosen)]
            self._code.append(NativeCode(self._program, branches))
            self._compiled = chosen
            return self._code[-1]
        finally:
            self._compiling.release()

    def _worth_compiling(self) -> set[int]:
        if not (ahead := self._work_ahead()).any():
            return set()
        chosen, size, gain = set(self._compiled), self._size(self._compiled), 0.0
        for number in np.argsort(-ahead)[: np.count_nonzero(ahead)].tolist():
            more = self._lineage(number, chosen)
            extra = self._size(more)
            pays = ahead[number] >= COST_AN_INSTRUCTION * extra
            if pays and size + extra <= MOST_INSTRUCTIONS and number not in self._compiled:
                chosen |= more
                size, gain = size + extra, gain + ahead[number]
        return chosen if gain > COST_TO_START + COST_AN_INSTRUCTION * size else set()

    def _work_ahead(self) -> Array:
        """What each trace will yet cost one thread. Empty until there is much more to go by."""
        with self._counting:
            work, begun = self._work.array[: self._work.size], self._done + 1
            if (total := int(work.sum())) <= 1.5 * self._work_when_weighed:
                return work[:0]
            self._work_when_weighed = total
            times = min(max(self._sessions / begun - 1, _LEAST_AHEAD), _MOST_AHEAD)
            ahead = work * (times / len(self._threads))
        ahead[ahead < COST_AN_INSTRUCTION] = 0
        return ahead

    def _lineage(self, number: int, known: set[int]) -> set[int]:
        """The trace and those that it branches from, except for any that are known."""
        found = set()
        while number >= 0 and number not in known:
            found.add(number)
            number = self._program.branches[number].parent
        return found

    def _size(self, numbers: set[int]) -> int:
        return sum(self._program.branches[number].size for number in numbers)
