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
from games.money import exact
from houseedge.display.numbers import Interval
from houseedge.display.results import Record, as_json
from houseedge.floor.plan import Floor
from houseedge.floor.theoretical import FINE
from houseedge.floor.totals import NightTotals, Place
from houseedge.inputs.options import read_share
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
_TAIL = 0.025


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


@attrs.frozen
class NightResult:
    """How the house did, in chips. The last two are reserves that would have been enough."""

    win: int
    theoretical: int
    """In `FINE` parts of a chip."""
    broke: bool
    refused: bool
    to_cover_losses: int
    to_take_every_bet: int


class FloorSums:
    """The nights so far. For each `Measure` x / y, it keeps the sums of x, y, xx, xy and yy.

    They are exact integers, so the number of workers cannot change a figure.
    """

    def __init__(self) -> None:
        self.nights: list[NightResult] = []
        self.unknown_edges: set[str] = set()
        self._sums: dict[Place, Sequence[int]] = {}
        """The five sums of each of a place's measures, one after another."""
        self._waits: dict[Place, _Waits] = defaultdict(Counter)

    def add(self, counts: NightTotals, night: int, result: NightResult) -> None:
        self.nights.append(result)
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

    def extend(self, other: "FloorSums") -> None:
        self.nights += other.nights
        self.unknown_edges |= other.unknown_edges
        for place, sums in other._sums.items():
            self._add(place, sums)
        for place, waits in other._waits.items():
            self._waits[place].update(waits)

    def _add(self, place: Place, more: Sequence[int]) -> None:
        self._sums[place] = list(map(add, self._sums[place], more)) if place in self._sums else more

    def figures(self, floor: Floor, scope: str, which: str | int) -> "FloorFigures":
        values: dict[str, float | None] = dict.fromkeys(MEASURES[scope])
        intervals = {}
        n, sums = len(self.nights), self._sums[scope, which]
        for index, (name, measure) in enumerate(MEASURES[scope].items()):
            x, y, xx, xy, yy = sums[5 * index : 5 * index + 5]
            if not y:
                continue
            scale = measure.scale * (floor.chip if measure.unit == "credits" else 1)
            value = values[name] = as_float(Fraction(x, y) * scale)
            # The delta method, from the variance of x - y * ratio. If that is 0, give no interval.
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
        return FloorFigures(**values, intervals=intervals)


class FloorFigures(SimpleNamespace):
    """The figures of one pit, kind of player or hour, as attributes, and their `intervals`.

    One is None where there was nothing to measure, such as the hold when nothing was staked.
    """

    intervals: Mapping[str, Interval]

    def to_dict(self) -> dict[str, object]:
        return dict(as_json(vars(self)))

    def __repr__(self) -> str:
        shown = [f"{k}={v:.4g}" for k, v in vars(self).items() if isinstance(v, float)][:3]
        return f"FloorFigures({', '.join(shown)}, ...)"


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


def read_risk(value: object) -> float:
    return read_share(value, "the risk", "0.05 for one night in 20")


def nights_needed(risk: float) -> int:
    """With fewer, even the worst night seen is no upper bound."""
    return math.ceil(math.log(_TAIL) / math.log1p(-risk))


@attrs.frozen
class Quantile:
    """A reserve, in credits: a quantile of what the nights needed, by order statistics.

    Attributes:
        estimate: The best estimate, or None if the nights are too few.
        low: The lower end of its 95% interval.
        high: The upper end, or None if the nights are too few.
    """

    estimate: float | None
    low: float
    high: float | None

    @classmethod
    def _of(cls, needs: Sequence[float], risk: float) -> "Quantile":
        from scipy.stats import binom

        ranked, nights = [0.0, *sorted(needs)], len(needs)

        # How many nights may lie under the true quantile.
        fewest, most = map(int, binom.interval(1 - 2 * _TAIL, nights, 1 - risk))
        # One more night is as likely to take any of the n + 1 ranks.
        middle = math.ceil((nights + 1) * (1 - exact(risk, "the risk")))
        return cls(
            ranked[middle] if middle <= nights else None,
            ranked[fewest],
            ranked[most + 1] if most < nights else None,
        )


@attrs.frozen
class Reserve(Record):
    """The reserves that a floor needs.

    Attributes:
        risk: The largest share of nights on which they may fall short.
        nights_needed: The fewest nights that give their intervals an upper end.
        to_cover_losses: The `Quantile` that would keep the house solvent, if it took bets without
            setting their worst case aside.
        to_take_every_bet: The `Quantile` with which the bank neither refuses a bet nor goes broke.
    """

    risk: float
    nights_needed: int
    to_cover_losses: Quantile
    to_take_every_bet: Quantile
