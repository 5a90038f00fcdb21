"""Runs the interpreter, and records the traces that it finds missing."""

import numpy as np

from agents.rules import endless
from agents.streams import Purpose, root_key
from houseedge.engines.proxies.tape import CannotFollow
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.base import KernelEngine
from houseedge.engines.table.compiling import unshared
from houseedge.engines.table.hot_traces import HotTraces
from houseedge.engines.table.interpreter import interpret
from houseedge.engines.table.program import Code, OutOfRange, Program
from houseedge.engines.table.sessions import ENDLESS, FOR_LOOP, MISSING, PAUSED, Cursor
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.diagnosis import too_many_states
from houseedge.engines.tabulator.registers import MEMORY, SCRATCH, measure_of
from houseedge.engines.tabulator.tracing import Phase, Tracer
from houseedge.stats.columns import ENDING, ROUNDS, Array, Columns
from houseedge.stats.measures import Measures, attributes_of, measured, measured_by_value, merged

MAX_TRACES = 100_000
_ROUNDS_A_TRACE = 200
"""A trace costs about as much as this many rounds in `loop`."""
_FIELDS = ENDING + 1
_NEW_SESSION = np.zeros(SCRATCH, np.int64)
_SAMPLE_SESSIONS, _SAMPLE_ROUNDS = 20, 500


def _ended(out: Array) -> int:
    return int(np.count_nonzero(out[ENDING]))


def _counted(pairs: Array) -> list[list[int]]:
    """Each different column, followed by how often it comes. NumPy sorts without the GIL."""
    pairs = pairs[:, np.lexsort(pairs)]
    starts = np.flatnonzero(np.diff(pairs, prepend=~pairs[:, :1]).any(axis=0))
    counts = np.diff(starts, append=pairs.shape[1])
    rows: list[list[int]] = np.vstack([pairs[:, starts], counts]).T.tolist()
    return rows


class TracedEngine(KernelEngine):
    """As in `TableEngine`, threads walk a copy of the program, and grow it under a lock."""

    def __init__(self, tracer: Tracer, seed: int, budget: Budget) -> None:
        super().__init__(tracer.setup, tracer.watch, seed, budget)
        self._tracer, self._program = tracer, Program(tracer)
        self._hot = HotTraces(self._program, budget.sessions)
        self._roots = np.array([self._root, root_key(seed, Purpose.STRATEGY)], np.uint64)
        self._publish()

    def play_and_measure(self, first: int, count: int) -> tuple[Columns, Measures]:
        out = np.zeros((_FIELDS + 2 * len(self._tracer.measure), count), np.int64)

        def walk() -> None:
            self._walk_published(_NEW_SESSION, first, out, Cursor(self._dealer), skip=True)

        if self._played_freely(walk, out):
            return out[:_FIELDS], self._measures(out)
        self._play_new_traces(first, out)
        with self._locked():
            if self._tracer.measure and not self._done:
                self._check_measures(first, out)
            for_loop = np.flatnonzero(out[ENDING] == FOR_LOOP).tolist()
            columns = self._finished(first, out[:_FIELDS])
            if 2 * len(for_loop) > count and not self._budget.forced:
                raise Untabulable(Obstacle.HUGE_NUMBERS())
            return columns, merged(self._measures(out), self._measures_by_loop(first, for_loop))

    def _walk_published(
        self, session: Array, first: int, out: Array, cursor: Cursor, skip: bool
    ) -> tuple[int, Array]:
        """Play on from a `session`'s registers, with no lock: the status, and those registers.

        At each pause of the kernel it takes up the latest program, and may compile some of it.
        """
        status = PAUSED
        while status == PAUSED:
            if native := self._hot.compile():
                with self._locked():
                    self._program.use_native(native.address, native.trees)
                    self._publish()
            (code, latest), before = self._published, _ended(out)
            registers = unshared(np.concatenate([session, latest[SCRATCH:]]))
            status = self._walk(code, registers, first, out, cursor, skip)
            self._hot.count(registers, _ended(out) - before)
            session = registers[:SCRATCH]
        return status, session

    def _play_new_traces(self, first: int, out: Array) -> None:
        """The lock is let go whenever the kernel gets as far as a pause without a new trace."""
        cursor, session, status = Cursor(self._dealer), _NEW_SESSION, MISSING
        while status == MISSING:
            with self._locked():
                self._program.registers.array[:SCRATCH] = session
                status = self._add_missing_traces(first, out, cursor)
                session = self._program.registers.array[:SCRATCH].copy()
            if status == PAUSED:
                status, session = self._walk_published(session, first, out, cursor, skip=False)

    def _walk(
        self, code: Code, registers: Array, first: int, out: Array, cursor: Cursor, skip: bool
    ) -> int:
        self._check_cancelled()
        status = self._kernel(code, registers, first, out, cursor, skip)
        if status == ENDLESS:
            raise endless(first + cursor.index)
        return status

    def _kernel(
        self, code: Code, registers: Array, first: int, out: Array, cursor: Cursor, skip: bool
    ) -> int:
        """A family may have its own, which runs the strategy through `half_round`."""
        return interpret(code, self._roots, first, out, cursor.values, skip, registers)

    def _add_missing_traces(self, first: int, out: Array, cursor: Cursor) -> int:
        program, allowed, before = self._program, 0, _ended(out)
        while True:
            registers = program.registers.array
            status = self._walk(program.code(), registers, first, out, cursor, skip=False)
            if status != MISSING:
                break
            index, node, phase = cursor.index, cursor.node, cursor.phase
            if self._tracer.effort >= allowed:
                allowed = self._allowance(out[ROUNDS, :index], cursor.score.played)
            if not self._add_trace(node, Phase(phase), registers):
                out[ENDING, index], cursor.values[1:] = FOR_LOOP, 0
        self._hot.count(registers, _ended(out) - before)
        growth = 4 * len(program.instructions) / len(self._published[0].instructions)
        if growth > (1 if status == PAUSED else 1.02):
            self._publish()
        return status

    def _add_trace(self, node: int, phase: Phase, registers: Array) -> bool:
        """False if the session must be left to `loop`."""
        bits = registers[: MEMORY + self._tracer.nodes[node].width].tolist()
        if (trace := self._tracer.trace(node, phase, bits)) is None:
            return False
        try:
            self._program.add(node, phase, trace)
        except (OutOfRange, RecursionError):
            return False
        except CannotFollow:
            raise Untabulable(Obstacle.PLAYS_DIFFERENTLY()) from None
        return True

    def _publish(self) -> None:
        registers = self._program.registers
        self._published = self._program.code(copy=True), registers.array[: registers.size].copy()

    def _allowance(self, rounds: Array, in_play: int) -> int:
        """How much effort the traces may take before this is asked again."""
        tracer = self._tracer
        earned = self._rounds_earned(rounds, in_play) // _ROUNDS_A_TRACE
        allowed = MAX_TRACES if self._budget.forced else min(earned, MAX_TRACES)
        if tracer.effort >= allowed:
            raise Untabulable(too_many_states(tracer.diagnose()))
        return allowed

    def _measures(self, out: Array) -> Measures:
        found = {}
        for number, name in enumerate(self._tracer.measure):
            terms = _counted(out[_FIELDS + 2 * number :][:2, out[ENDING] > 0])
            found[name] = [(measure_of(top, bottom), count) for top, bottom, count in terms]
        return measured_by_value(found)

    def _measures_by_loop(self, first: int, indexes: list[int]) -> Measures:
        values, names = [], self._tracer.measure
        for index in indexes if names else ():
            self._loop.visits(first + index, 1, lambda s: values.append(attributes_of(s, names)))
        return measured(values)

    def _check_measures(self, first: int, out: Array) -> None:
        """The run's own replays compare no measures, so the first few sessions' are held here."""
        rounds = out[ROUNDS, :_SAMPLE_SESSIONS]
        short = (np.cumsum(rounds) - rounds < _SAMPLE_ROUNDS) & (rounds < 100 * _SAMPLE_ROUNDS)
        chosen = np.flatnonzero(short & (out[ENDING, :_SAMPLE_SESSIONS] > 0))
        if self._measures(out[:, chosen]) != self._measures_by_loop(first, chosen.tolist()):
            raise Untabulable(Obstacle.PLAYS_DIFFERENTLY())
