"""Timing and memory, taken side by side."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    """A measured value and its target: at least that, or with `at_most`, no more."""

    name: str
    value: float
    target: float
    at_most: bool = False
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.value <= self.target if self.at_most else self.value >= self.target


def seconds(*works: Callable[[], object], repeats: int = 3) -> list[float]:
    """The best time of each. They take turns, so that a busy spell slows all alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for index, work in enumerate(works):
            started = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python process that runs the code. Linux only."""
    report = "\nprint([x for x in open('/proc/self/status') if 'VmHWM' in x][0].split()[1])"
    output = subprocess.check_output([sys.executable, "-c", code + report], text=True)
    return int(output.split()[-1]) / 1024
