"""Ordinary classes on `auto` against `loop`, as whole calls on one core, tracing included."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

from benchmarks.measuring import Figure, peak_megabytes, seconds
from benchmarks.styles import FALLS_BACK, RUNS
from houseedge import Run, simulate

SESSIONS, LOOP_SESSIONS, FEW = 100_000, 2_000, 200


def run(arguments: dict[str, Any], sessions: int = SESSIONS, **options: Any) -> Run:
    return simulate(**arguments, sessions=sessions, seed=1, **{"workers": 1, **options})


def measure() -> Iterator[Figure]:
    gains, cores, few = {}, [], {}
    for name, arguments in RUNS.items():
        check(arguments)
        auto, two, loop, fixed = seconds(
            partial(run, arguments),
            partial(run, arguments, workers=2),
            partial(run, arguments, LOOP_SESSIONS, engine="loop"),
            partial(run, arguments, LOOP_SESSIONS // 2, engine="loop"),
            repeats=2,
        )
        # What `loop` takes for each session, scaled up, without the fixed cost of a call.
        gains[name] = (loop - fixed) * 2 * SESSIONS / LOOP_SESSIONS / auto
        cores.append(auto / two)
        few[name] = _against_loop(arguments, FEW, repeats=7)
        yield Figure(f"  {name}", gains[name], 1 / 1.1, detail=f"{auto:.2f} s")
    yield Figure("A dozen classes against loop, geometric mean", geometric_mean(gains.values()), 10)
    slowest = max(few, key=few.__getitem__)
    yield Figure("200 sessions, the worst against loop", few[slowest], 1.1, True, slowest)
    assert run(FALLS_BACK, 2_000).engine == "loop"
    worst = _against_loop(FALLS_BACK, SESSIONS // 4, repeats=1)
    yield Figure("A class that falls back, against loop", worst, 1.1, at_most=True)
    yield Figure("Two cores against one, geometric mean", geometric_mean(cores), 1.7)
    one, two = seconds(*(partial(run, RUNS["Cancellation"], 10**6, workers=n) for n in (1, 2)))
    yield Figure("The same for a million sessions of one class", one / two, 1.7)
    everything = "from benchmarks.classes import *\nfor each in RUNS.values(): run(each)"
    yield Figure("All twelve in one process: MB", peak_megabytes(everything), 500, at_most=True)


def check(arguments: dict[str, Any]) -> None:
    compiled, loop = (run(arguments, 300, engine=engine) for engine in ("table", "loop"))
    assert (compiled.mean_net, compiled.measures) == (loop.mean_net, loop.measures)
    assert run(arguments).engine == "table"


def _against_loop(arguments: dict[str, Any], sessions: int, repeats: int) -> float:
    runs = (partial(run, arguments, sessions, engine=engine) for engine in ("auto", "loop"))
    auto, loop = seconds(*runs, repeats=repeats)
    return auto / loop
