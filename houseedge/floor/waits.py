"""Percentiles of the wait, over the visitors of all nights together."""

import math
from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from itertools import accumulate

from houseedge.display.numbers import Interval
from houseedge.stats.intervals import student

PERCENTILES = {
    "median_wait_minutes": Fraction(50, 100),
    "p90_wait_minutes": Fraction(90, 100),
    "p95_wait_minutes": Fraction(95, 100),
    "p99_wait_minutes": Fraction(99, 100),
}
BATCHES = 20
"""Nights are dealt into so many batches, which are the independent draws for an interval."""

Waits = Counter[tuple[int, int]]
"""Visitors, by the seconds that they waited and their night's batch."""


def percentile(waits: Waits, level: Fraction, nights: int) -> tuple[float, Interval | None]:
    """The least wait that a share `level` of visitors did not exceed, in minutes.

    The interval is Woodruff's: that of the share who waited no longer, read back as waits.
    """
    ordered = sorted(waits)
    so_far = list(accumulate(waits[key] for key in ordered))

    def seconds_at(share: Fraction | float) -> int:
        return ordered[min(bisect_left(so_far, share * so_far[-1]), len(ordered) - 1)][0]

    value, batches = seconds_at(level), min(nights, BATCHES)
    if batches < 2:
        return value / 60, None
    within, everyone = [0] * batches, [0] * batches
    for (seconds, batch), count in waits.items():
        everyone[batch] += count
        within[batch] += count * (seconds <= value)
    share = sum(within) / so_far[-1]
    scatter = sum((x - share * y) ** 2 for x, y in zip(within, everyone, strict=True))
    half = student(batches) * math.sqrt(scatter * batches / (batches - 1)) / so_far[-1]
    low, high = seconds_at(level - half), seconds_at(level + half)
    return value / 60, (low / 60, high / 60) if low < high else None
