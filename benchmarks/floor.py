"""Floors and the agents, against the first release."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Figure, seconds
from benchmarks.releases import ROOT, against_first_release
from houseedge import simulate_floor

BUSY = str(Path(__file__).with_name("busy_floor.toml"))
SMALL = str(ROOT / "tests/golden/release-1/casino_night.toml")
_AGENTS = {"game": "american-roulette", "strategy": "martingale", "engine": "agents"}
WORK: list[tuple[str, float, str, dict[str, Any]]] = [
    ("A floor of 5 tables and 240 visitors", 2, "simulate_floor", {"floor": BUSY, "sessions": 10}),
    ("A floor of short visits", 2, "simulate_floor", {"floor": SMALL, "sessions": 30}),
    ("The agents, 100 rounds", 1, "simulate", _AGENTS | {"sessions": 400}),
    ("The agents, 5 rounds", 1, "simulate", _AGENTS | {"sessions": 3000, "rounds": 5}),
]


def measure() -> Iterator[Figure]:
    with against_first_release() as timed:
        for title, target, name, options in WORK:
            then, now = (time / options["sessions"] * 1000 for time in timed(name, options))
            detail = f"{now:.3g} against {then:.3g} ms a session"
            yield Figure(f"{title}, against release 1", then / now, target, detail=detail)

    long = partial(simulate_floor, BUSY, sessions=80, seed=1)
    one, default = seconds(partial(long, workers=1), long, repeats=2)
    yield Figure("A long floor run by default, against one core", one / default, 1.5)
