"""The share of a long one-core run that more cores could not share. Not on Windows.

Two cores cannot show how a run scales, but this can: at 3%, sixteen are 11 times as fast.
A timer interrupts the run, and machine code notes whether it then held the GIL or an engine's lock,
or was adding up chunks, which is one thread's job.

Every run also has a serial start and finish, for its table and its checks. So the figure is for the
time that a run adds to one a quarter as long, and the share of the whole run is beside it.
"""

import ctypes
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any
from unittest import mock

import numba
import numpy as np

from benchmarks.measuring import Figure
from benchmarks.styles import Percentage
from houseedge import Bet, Result, Strategy, View, simulate
from houseedge.engines.batch import ChunkResult
from houseedge.engines.table.base import KernelEngine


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
    "Martingale": ("american-roulette", "martingale", 20_000_000),
    "A traced class": ("european-roulette", Percentage, 2_000_000),
    "A reverse Labouchère": ("european-roulette", ReverseLine, 2_000_000),
    "Baccarat": ("baccarat", "martingale", 1_000_000),
    "Blackjack": ("blackjack", "flat", 1_000_000),
    "A slot": ("five-reel-slot", "flat", 300_000),
}

_SHARED, _GIL, _ALONE, _DEPTH = range(4)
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
    counts[_ALONE if counts[_DEPTH] else _GIL if _holds_gil() else _SHARED] += 1


@contextmanager
def _alone(inner: AbstractContextManager[Any]) -> Iterator[None]:
    with inner:
        _COUNTS[_DEPTH] += 1
        try:
            yield
        finally:
            _COUNTS[_DEPTH] -= 1


def shares(work: Callable[[], object]) -> tuple[float, float]:
    """The percentages of its CPU time spent holding only the GIL, and where one thread may be."""
    locked, add = KernelEngine._locked, _alone_in(ChunkResult.__add__)
    _COUNTS[:] = 0
    ctypes.CDLL(None).signal(signal.SIGPROF, ctypes.c_void_p(_sample.address))
    with (
        mock.patch.object(KernelEngine, "_locked", lambda self: _alone(locked(self))),
        mock.patch.object(ChunkResult, "__add__", add),
    ):
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        try:
            work()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    gil, alone = 100 * _COUNTS[[_GIL, _ALONE]] / _COUNTS.sum()
    return gil, alone


def _alone_in(function: Callable[..., Any]) -> Callable[..., Any]:
    def counted(*arguments: Any) -> Any:
        with _alone(nullcontext()):
            return function(*arguments)

    return counted


def _serial_seconds(run: Callable[..., object], sessions: int) -> tuple[float, float]:
    """The CPU seconds of a run that more cores could not share, and those of all of it."""
    started = time.process_time()
    share = sum(shares(partial(run, sessions=sessions))) / 100
    whole = time.process_time() - started
    return share * whole, whole


def measure() -> Iterator[Figure]:
    for name, (game, strategy, sessions) in RUNS.items():
        run = partial(simulate, game, strategy, seed=1, workers=1)
        few = partial(run, sessions=sessions // 100)
        assert few().to_dict() == few(workers=16).to_dict()
        (early, short), (serial, long) = (_serial_seconds(run, sessions // n) for n in (4, 1))
        detail = f"{serial:.2f} s of all {long:.1f} s: {serial / long:.1%}"
        added = 100 * max(serial - early, 0) / (long - short)
        yield Figure(f"{name}: serial share of added time, %", added, 3, True, detail)
