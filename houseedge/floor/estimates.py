"""A floor's figures. Each is a ratio of two totals, with an interval that treats nights as the
independent draws, as visitors on one night are not."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Literal

import attrs

from houseedge.display.numbers import Interval
from houseedge.display.shown import as_json
from houseedge.floor.counts import Counts, Totals
from houseedge.floor.plan import HOUR, MINUTE
from houseedge.stats.intervals import as_float, student


@attrs.frozen
class Measure:
    """`top` over `bottom`, or over the number of nights, times `scale`."""

    top: str
    bottom: str | None = None
    unit: Literal["credits", "ratio", "share", "size"] = "size"
    scale: Fraction | int = 1


_MINUTES = Fraction(1, MINUTE)
_PLAY = {
    "mean_win": Measure("win", None, "credits"),
    "mean_staked": Measure("staked", None, "credits"),
    "hold": Measure("win", "staked", "ratio"),
    "hold_of_buy_in": Measure("win", "bought_in", "ratio"),
    "mean_stay_minutes": Measure("stayed", "seated", scale=_MINUTES),
    "p_late": Measure("missed", "rounds", "share"),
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
    "p_wait": Measure("queued", "visitors", "share"),
    "mean_wait_minutes": Measure("waited", "admitted", scale=_MINUTES),
}
_QUEUE = {"mean_queue": Measure("queue_time", "time")}
_LONGEST = {"longest_wait_minutes": Measure("longest_wait", scale=_MINUTES)}
MEASURES = {
    "floor": _TABLES | _PLAY | _SEATS | _LOBBY | _QUEUE | _LONGEST,
    "tables": _TABLES | _PLAY | _SEATS,
    "players": _PLAY | _LOBBY,
    "hours": _SEATS | _LOBBY | _QUEUE,
}
Place = tuple[str, str | int]
"""A key of `MEASURES`, and which pit, kind or hour."""


class Sums:
    """Exact sums over nights of x, y, xx, xy and yy, so that the order of adding cannot matter."""

    def __init__(self) -> None:
        self.nights = 0
        self._sums: dict[tuple[Place, str], Sequence[int]] = {}

    def add(self, counts: Counts) -> None:
        self.nights += 1
        places: dict[Place, Totals] = {("floor", ""): counts.floor}
        places |= {("tables", name): totals for name, totals in counts.tables.items()}
        places |= {("players", name): totals for name, totals in counts.players.items()}
        places |= {("hours", hour): totals for hour, totals in enumerate(counts.hours)}
        for place, totals in places.items():
            for name, measure in MEASURES[place[0]].items():
                x, y = totals[measure.top], totals[measure.bottom] if measure.bottom else 1
                self._add((place, name), (x, y, x * x, x * y, y * y))

    def extend(self, other: "Sums") -> None:
        self.nights += other.nights
        for key, sums in other._sums.items():
            self._add(key, sums)

    def _add(self, key: tuple[Place, str], more: Sequence[int]) -> None:
        self._sums[key] = [a + b for a, b in zip(self._sums.get(key, (0,) * 5), more, strict=True)]

    def figures(self, chip: Fraction, scope: str, which: str | int) -> "Figures":
        values: dict[str, float | None] = dict.fromkeys(MEASURES[scope])
        intervals = {}
        n = self.nights
        for name, measure in MEASURES[scope].items():
            x, y, xx, xy, yy = self._sums[(scope, which), name]
            if not y:
                continue
            scale = measure.scale * (chip if measure.unit == "credits" else 1)
            value = values[name] = as_float(Fraction(x, y) * scale)
            # The delta method: the scatter of x - y * ratio. With none seen, none is claimed.
            if scatter := xx * y * y - 2 * xy * x * y + yy * x * x:
                error = Fraction(math.isqrt((n * scatter << 128) // (n - 1)), y * y << 64)
                half = student(n) * as_float(error * scale)
                least = -math.inf if measure.top == "win" else 0.0
                most = 1.0 if measure.unit == "share" else math.inf
                intervals[name] = max(least, value - half), min(most, value + half)
        return Figures(**values, intervals=intervals)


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
