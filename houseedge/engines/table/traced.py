"""Runs the interpreter, and records the traces that it finds missing."""

from collections import Counter

import numpy as np

from agents.rules import endless
from agents.streams import Purpose, root_key
from houseedge.engines.proxies.tape import CannotFollow
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.base import KernelEngine
from houseedge.engines.table.hot_traces import HotTraces
from houseedge.engines.table.interpreter import interpret
from houseedge.engines.table.native import NativeCode
from houseedge.engines.table.program import Code, OutOfRange, Program
from houseedge.engines.table.sessions import DONE, ENDLESS, FOR_LOOP, MISSING, PAUSED, Cursor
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
_PADDING = np.zeros(16, np.int64)
_SAMPLE_SESSIONS, _SAMPLE_ROUNDS = 20, 500


def _own_copy(*parts: Array) -> Array:
    """Joined, with room on each side, so that no other thread's data shares a cache line."""
    return np.concatenate([_PADDING, *parts, _PADDING])[len(_PADDING) : -len(_PADDING)]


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
        self._play_known_traces(first, out)
        if out[ENDING].min() > 0:
            return out[:_FIELDS], self._measures(out)
        with self._locked():
            self._add_missing_traces(first, out)
            if self._tracer.measure and not self._done:
                self._check_measures(first, out)
            for_loop = np.flatnonzero(out[ENDING] == FOR_LOOP).tolist()
            columns = self._finished(first, out[:_FIELDS])
            if 2 * len(for_loop) > count and not self._budget.forced:
                raise Untabulable(Obstacle.HUGE_NUMBERS())
            return columns, merged(self._measures(out), self._measures_by_loop(first, for_loop))

    def _play_known_traces(self, first: int, out: Array) -> None:
        """Between calls of the kernel, it takes up the latest program, and may compile some."""
        cursor, registers, status = Cursor(self._dealer), self._published[1], PAUSED
        while status != DONE:
            if native := self._hot.compile():
                with self._locked():
                    self._use_native(native)
            (code, latest), before = self._published, cursor.index
            registers = _own_copy(registers[:SCRATCH], latest[SCRATCH:])
            status = self._walk(code, registers, first, out, cursor, skip=True)
            self._hot.count(registers, cursor.index - before)

    def _use_native(self, native: NativeCode) -> None:
        self._program.use_native(native.address, native.trees)
        self._publish()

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
        return interpret(
            code, self._roots, first, out, cursor.values, skip, cursor.dealer, registers
        )

    def _add_missing_traces(self, first: int, out: Array) -> None:
        program, cursor, allowed = self._program, Cursor(self._dealer), 0
        while True:
            registers = program.registers.array
            status = self._walk(program.code(), registers, first, out, cursor, skip=False)
            if status != MISSING:
                self._hot.count(registers, 0)
            if status == DONE:
                break
            if status == PAUSED and (native := self._hot.compile()):
                self._use_native(native)
            if status == MISSING:
                index, node, phase = cursor.index, cursor.node, cursor.phase
                if self._tracer.effort >= allowed:
                    allowed = self._allowance(out[ROUNDS, :index], cursor.score.played)
                if not self._add_trace(node, Phase(phase), registers):
                    out[ENDING, index], cursor.values[1:] = FOR_LOOP, 0
        if len(program.instructions) > 1.02 * len(self._published[0].instructions) / 4:
            self._publish()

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
            tops, bottoms = out[_FIELDS + 2 * number :][:2, out[ENDING] > 0].tolist()
            terms = Counter(zip(tops, bottoms, strict=True))
            found[name] = [(measure_of(*each), count) for each, count in terms.items()]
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
