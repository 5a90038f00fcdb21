"""The share of a long one-core run that more cores could not share. Not on Windows.

Two cores cannot show how a run scales, but this can: at 3%, sixteen are 11 times as fast.
A run is cut into chunks for sixteen threads, and one plays them all. A timer interrupts the whole
call of `simulate`, and machine code notes what it was doing. Time counts as shared only within one
of those chunks, with the GIL free and no lock held.
"""

import ctypes
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from unittest import mock

import numba
import numpy as np

from benchmarks.measuring import Figure
from benchmarks.styles import Percentage
from houseedge import Bet, Result, Strategy, View, simulate
from houseedge.engines import running
from houseedge.engines.compiled import Compiled
from houseedge.engines.table.base import KernelEngine
from houseedge.engines.table.hot_traces import HotTraces
from houseedge.engines.workers.pools import spread


class ReverseLine(Strategy):
    """A reverse Labouchère, whose line grows with each win."""

    def __init__(self) -> None:
        self.line = [1, 2, 3]

    def stake(self) -> int:
        return self.line[0] + self.line[-1] if len(self.line) > 1 else self.line[0]

    def bet(self, view: View) -> Bet:
        return Bet("red", self.stake())

    def update(self, result: Result) -> None:
        self.line = [*self.line, self.stake()] if result.won else self.line[1:-1] or [1, 2, 3]


RUNS: dict[str, tuple[str, Any, int]] = {
    "Martingale": ("american-roulette", "martingale", 70_000_000),
    "A traced class": ("european-roulette", Percentage, 5_000_000),
    "A reverse Labouchère": ("european-roulette", ReverseLine, 6_000_000),
    "Baccarat": ("baccarat", "martingale", 2_000_000),
    "Blackjack": ("blackjack", "flat", 3_000_000),
    "A slot": ("five-reel-slot", "flat", 700_000),
}
"""Each takes about twelve seconds."""

_SHARED, _GIL, _ALONE, _DEPTH = range(4)
"""The depth is how many locks are held, less one within a chunk."""
_COUNTS = np.zeros(4, np.int64)
_ADDRESS = _COUNTS.ctypes.data
_holds_gil = ctypes.CFUNCTYPE(ctypes.c_int)(("PyGILState_Check", ctypes.pythonapi))


@numba.extending.intrinsic
def _pointer(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return numba.types.CPointer(numba.int64)(address), generate


@numba.cfunc("void(intc)")
def _sample(_: int) -> None:
    counts = _pointer(_ADDRESS)
    counts[_ALONE if counts[_DEPTH] >= 0 else _GIL if _holds_gil() else _SHARED] += 1


@contextmanager
def _deeper(steps: int) -> Iterator[None]:
    _COUNTS[_DEPTH] += steps
    try:
        yield
    finally:
        _COUNTS[_DEPTH] -= steps


def _noting_locks_and_chunks() -> ExitStack:
    locked = KernelEngine._locked

    @contextmanager
    def counted(engine: KernelEngine) -> Iterator[None]:
        with locked(engine), _deeper(1):
            yield

    def on_one_core(job: Any, chunks: Any, workers: int, threads: bool) -> Any:
        return spread(_deeper(-1)(job), chunks)

    stack = ExitStack()
    stack.enter_context(mock.patch.object(running, "spread", on_one_core))
    stack.enter_context(mock.patch.object(KernelEngine, "_locked", counted))
    for owner, name in (Compiled, "_current"), (HotTraces, "compile"):  # each has its own lock
        stack.enter_context(mock.patch.object(owner, name, _deeper(1)(getattr(owner, name))))
    return stack


def serial_share(work: Callable[[], object]) -> float:
    """Of its CPU time."""
    _COUNTS[:] = 0
    ctypes.CDLL(None).signal(signal.SIGPROF, ctypes.c_void_p(_sample.address))
    with _noting_locks_and_chunks():
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        try:
            work()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return float(1 - _COUNTS[_SHARED] / _COUNTS.sum())


def _figures(game: str, strategy: Any, sessions: int, workers: int = 16) -> object:
    return simulate(game, strategy, sessions=sessions, seed=1, workers=workers).to_dict()


def measure() -> Iterator[Figure]:
    for name, (game, strategy, sessions) in RUNS.items():
        run = partial(_figures, game, strategy)
        assert run(sessions // 200) == run(sessions // 200, workers=1)
        started = time.process_time()
        share = serial_share(partial(run, sessions))
        whole = time.process_time() - started
        detail = f"{share * whole:.2f} s of {whole:.1f} s"
        yield Figure(f"{name}: serial share of the run, %", 100 * share, 3, True, detail)
