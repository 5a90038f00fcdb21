"""A busy floor, on one core and on all."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, seconds
from houseedge import simulate_floor

BUSY, NIGHTS = Path(__file__).with_name("busy_floor.toml"), 80


def measure() -> Iterator[Figure]:
    run = partial(simulate_floor, BUSY, sessions=NIGHTS, seed=1)
    one, default = seconds(partial(run, workers=1), run, repeats=2)
    yield Figure("A floor of 5 tables and 240 visitors: seconds a night", one / NIGHTS, 0.3, True)
    yield Figure("A long floor run by default, against one core", one / default, 1.5)
