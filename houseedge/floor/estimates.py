"""A floor's figures over many nights, with their intervals.

Visitors on one night share rolls and queues, so whole nights are the independent samples.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import add
from types import SimpleNamespace
from typing import Literal

import attrs

from agents.table import HOUR, MINUTE
from houseedge.display.numbers import Interval
from houseedge.display.results import as_json
from houseedge.floor.counts import Counts, Place
from houseedge.floor.plan import Floor
from houseedge.floor.theoretical import FINE
from houseedge.stats.intervals import as_float, student

_PERCENTILES = {
    "median_wait_minutes": Fraction(50, 100),
    "p90_wait_minutes": Fraction(90, 100),
    "p95_wait_minutes": Fraction(95, 100),
    "p99_wait_minutes": Fraction(99, 100),
}
_BATCHES = 20
"""Nights are dealt into so many batches, which are the independent draws for an interval."""

_Waits = Counter[tuple[int, int]]
"""Visitors, by the seconds that they waited and their night's batch."""


@attrs.frozen
class Measure:
    """`top` over `bottom`, or over the number of nights, times `scale`."""

    top: str
    bottom: str | None = None
    unit: Literal["credits", "ratio", "share", "size"] = "size"
    scale: Fraction | int = 1


_MINUTES, _PARTS = Fraction(1, MINUTE), Fraction(1, FINE)
_MAY_BE_NEGATIVE = ("win", "theoretical", "profit", "theoretical_profit")
_WIN = {
    "mean_win": Measure("win", None, "credits"),
    "mean_theoretical_win": Measure("theoretical", None, "credits", _PARTS),
    "mean_staked": Measure("staked", None, "credits"),
}
_HOLD = {"hold": Measure("win", "staked", "ratio")}
_PLAY = _HOLD | {
    "hold_of_buy_in": Measure("win", "bought_in", "ratio"),
    "mean_stay_minutes": Measure("stayed", "seated", scale=_MINUTES),
    "p_late": Measure("missed", "rounds", "share"),
    "p_raised": Measure("raised", "rounds", "share"),
}
_PROFIT = {
    "mean_cost": Measure("cost", None, "credits", _PARTS),
    "mean_profit": Measure("profit", None, "credits", _PARTS),
    "mean_theoretical_profit": Measure("theoretical_profit", None, "credits", _PARTS),
}
_SEATS = {"occupancy": Measure("occupied", "seat_time", "share")}
_TABLES = {
    "win_per_table_hour": Measure("win", "table_time", "credits", HOUR),
    "rounds_per_table_hour": Measure("rolls", "table_time", scale=HOUR),
}
_LOBBY = {
    "mean_visitors": Measure("visitors"),
    "mean_lost": Measure("lost"),
    "p_lost": Measure("lost", "visitors", "share"),
    "p_turned_away": Measure("turned-away", "visitors", "share"),
    "p_gave_up": Measure("gave-up", "visitors", "share"),
    "p_shut_out": Measure("shut-out", "visitors", "share"),
    "p_priced_out": Measure("priced-out", "visitors", "share"),
    "p_sent_home": Measure("sent_home", "visitors", "share"),
    "p_wait": Measure("queued", "visitors", "share"),
    "mean_wait_minutes": Measure("waited", "admitted", scale=_MINUTES),
}
_ENDINGS = {
    "p_goal": Measure("reached_goal", "seated", "share"),
    "p_ran_out": Measure("ran_out", "seated", "share"),
}
_QUEUE = {"mean_queue": Measure("queue_time", "time")}
_LONGEST = {"longest_wait_minutes": Measure("longest_wait", scale=_MINUTES)}
MEASURES = {
    "floor": _TABLES | _WIN | _PROFIT | _PLAY | _SEATS | _LOBBY | _ENDINGS | _QUEUE | _LONGEST,
    "tables": _TABLES | _WIN | _PROFIT | _PLAY | _SEATS,
    "players": _WIN | _PLAY | _LOBBY | _ENDINGS,
    "hours": _WIN | _PROFIT | _HOLD | _SEATS | _LOBBY | _QUEUE,
}
FLOOR_FIGURES = [*MEASURES["floor"], *_PERCENTILES]


class Sums:
    """Exact sums over nights of x, y, xx, xy and yy, so that the order of adding cannot matter."""

    def __init__(self) -> None:
        self.nights = 0
        self.unknown_edges: set[str] = set()
        self._sums: dict[Place, Sequence[int]] = {}
        """The five sums of each of a place's measures, one after another."""
        self._waits: dict[Place, _Waits] = defaultdict(Counter)

    def add(self, counts: Counts, night: int) -> None:
        self.nights += 1
        self.unknown_edges |= counts.unknown_edges
        for place, totals in counts.places().items():
            sums: list[int] = []
            for measure in MEASURES[place[0]].values():
                x, y = totals[measure.top], totals[measure.bottom] if measure.bottom else 1
                sums += x, y, x * x, x * y, y * y
            self._add(place, sums)
        for (kind, hour, seconds), count in counts.waits.items():
            for place in (("floor", ""), ("players", kind), ("hours", hour)):
                self._waits[place][seconds, night % _BATCHES] += count

    def extend(self, other: "Sums") -> None:
        self.nights += other.nights
        self.unknown_edges |= other.unknown_edges
        for place, sums in other._sums.items():
            self._add(place, sums)
        for place, waits in other._waits.items():
            self._waits[place].update(waits)

    def _add(self, place: Place, more: Sequence[int]) -> None:
        self._sums[place] = list(map(add, self._sums[place], more)) if place in self._sums else more

    def figures(self, floor: Floor, scope: str, which: str | int) -> "Figures":
        values: dict[str, float | None] = dict.fromkeys(MEASURES[scope])
        intervals = {}
        n, sums, known = self.nights, self._sums[scope, which], self._known(floor, scope, which)
        for index, (name, measure) in enumerate(MEASURES[scope].items()):
            x, y, xx, xy, yy = sums[5 * index : 5 * index + 5]
            if not y or not (known or "theoretical" not in name):
                continue
            scale = measure.scale * (floor.chip if measure.unit == "credits" else 1)
            value = values[name] = as_float(Fraction(x, y) * scale)
            # The delta method: the scatter of x - y * ratio. With none seen, none is claimed.
            if scatter := xx * y * y - 2 * xy * x * y + yy * x * x:
                error = Fraction(math.isqrt((n * scatter << 128) // (n - 1)), y * y << 64)
                half = student(n) * as_float(error * scale)
                least = -math.inf if measure.top in _MAY_BE_NEGATIVE else 0.0
                most = 1.0 if measure.unit == "share" else math.inf
                intervals[name] = max(least, value - half), min(most, value + half)
        waits = self._waits.get((scope, which))
        for name, level in _PERCENTILES.items() if scope != "tables" else ():
            values[name], interval = _wait_percentile(waits, level, n) if waits else (None, None)
            if interval:
                intervals[name] = interval
        return Figures(**values, intervals=intervals)

    def _known(self, floor: Floor, scope: str, which: str | int) -> bool:
        """Whether a place's theoretical win has every bet in it."""
        if scope == "players":
            pits = next(kind.setups for kind in floor.kinds if kind.name == which)
            return self.unknown_edges.isdisjoint(pits)
        return which not in self.unknown_edges if scope == "tables" else not self.unknown_edges


class Figures(SimpleNamespace):
    """The figures of one pit, kind of player or hour, as attributes, and their `intervals`.

    One is None where there was nothing to measure, such as the hold when nothing was staked.
    """

    intervals: Mapping[str, Interval]

    def to_dict(self) -> dict[str, object]:
        return dict(as_json(vars(self)))

    def __repr__(self) -> str:
        shown = [f"{k}={v:.4g}" for k, v in vars(self).items() if isinstance(v, float)][:3]
        return f"Figures({', '.join(shown)}, ...)"


def _wait_percentile(waits: _Waits, level: Fraction, nights: int) -> tuple[float, Interval | None]:
    """The least wait that a share `level` of visitors did not exceed, in minutes.

    The interval is Woodruff's: that of the share who waited no longer, read back as waits.
    """
    ordered = sorted(waits)
    so_far = list(accumulate(waits[key] for key in ordered))

    def seconds_at(share: Fraction | float) -> int:
        return ordered[min(bisect_left(so_far, share * so_far[-1]), len(ordered) - 1)][0]

    value, batches = seconds_at(level), min(nights, _BATCHES)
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
