"""Traced classes in native code: against C, against the interpreter alone, and in memory."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from unittest import mock

from benchmarks.by_hand import class_in_c
from benchmarks.classes import run
from benchmarks.measuring import Figure, peak_megabytes, seconds
from benchmarks.styles import RUNS, Ratchet
from games import Pocket
from houseedge import sweep
from houseedge.engines.table import hot_traces

SESSIONS = 2_000_000
IN_C: dict[str, Callable[[Pocket], bool]] = {
    "Cancellation": lambda pocket: pocket.colour == "black",
    "Ratchet": lambda pocket: pocket.number > 18,
    "OnSchedule": lambda pocket: 0 < pocket.number <= 18,
}
_HERE = "from benchmarks.native import *\n"


def measure() -> Iterator[Figure]:
    for name, wins in IN_C.items():
        in_c, ours = class_in_c(name, wins), run(RUNS[name], 200_000)
        figures = [ours.mean_net, ours.mean_staked, ours.mean_rounds, ours.mean_drawdown]
        assert (ours.engine, figures) == ("table", in_c(1, 200_000))
        c, one = seconds(partial(in_c, 1, SESSIONS), partial(run, RUNS[name], SESSIONS), repeats=2)
        speed = f"{SESSIONS * ours.mean_rounds / one / 1e6:.0f} million rounds a second"
        yield Figure(f"{name}, times as long as C", one / c, 3, True, speed)
    # Compiling gains least in the shortest runs that get it.
    ratios = {}
    for name in (*IN_C, "Form", "Presser"):
        for sessions in (10_000, 20_000, 40_000, 80_000):
            play = partial(run, RUNS[name], sessions)
            compiled, plain = seconds(play, partial(interpreted, play))
            ratios[f"{name}, {sessions:,} sessions"] = compiled / plain
    worst = max(ratios, key=ratios.__getitem__)
    yield Figure("The worst run, against the interpreter alone", ratios[worst], 1.1, True, worst)
    few, many, few_plain, many_plain = (
        peak_megabytes(f"{_HERE}sweeps({times}, {cost})") for cost in (0, 1e30) for times in (2, 8)
    )
    yield Figure("Eight sweeps of 20 compiled cells: MB", many, 500, at_most=True)
    leaked = (many - few) - (many_plain - few_plain)
    yield Figure("The last six add, beyond uncompiled ones: MB", leaked, 10, at_most=True)


def interpreted(play: Callable[[], object]) -> None:
    with mock.patch.object(hot_traces, "COST_TO_START", math.inf):
        play()


def sweeps(times: int, cost: float) -> None:
    """Each cell has its own constants, and at a `cost` of 0 is compiled although it is short."""
    with mock.patch.multiple(hot_traces, COST_TO_START=cost, COST_AN_INSTRUCTION=0):
        for first in range(1_000, 1_000 + 20 * times, 20):
            cells = {"bankroll": range(first, first + 20)}
            sweep("european-roulette", Ratchet, cells, sessions=1_000, seed=1, workers=1)
