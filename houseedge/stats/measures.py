"""Figures of a user's own, one for each session or visit: their exact sums, means and intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs
import numpy as np

from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.errors import InputError, quote, suggest
from games.money import exact
from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, GREY, Axes
from houseedge.display.numbers import Interval, amount, amount_range, counted
from houseedge.display.plots import draw_distribution
from houseedge.stats.columns import Array
from houseedge.stats.intervals import (
    as_float,
    mean,
    mean_interval,
    session_interval,
    session_share_interval,
    share_interval,
)
from houseedge.stats.tally import Moments, SessionSums

Measures = Mapping[str, Moments]
_BITS = 128
"""Values are summed as whole numbers of 2^-128, so that the order of adding cannot matter."""
_UNIT = Fraction(1, 2**_BITS)


def measured(sessions: Iterable[Mapping[str, object]]) -> Measures:
    """A session with no value, or None, under a name is left out of that name's figures."""
    values: dict[str, list[tuple[object, int]]] = defaultdict(list)
    for name, value in (each for session in sessions for each in session.items()):
        values[str(name)].append((value, 1))
    return measured_by_value(values)


def measured_by_value(values: Mapping[str, Sequence[tuple[object, int]]]) -> Measures:
    """As `measured`, from each name's values and the number of sessions that had each."""
    measures = {}
    for name, pairs in values.items():
        found = [(_in_units(value, name), count) for value, count in pairs if value is not None]
        if found:
            units, counts = zip(*found, strict=True)
            measures[name] = Moments.of(np.array(units, object), np.array(counts))
    return measures


def _in_units(value: object, name: str) -> int:
    if isinstance(value, bool | np.bool_):
        return int(value) << _BITS
    return round(exact(value, f"the measure {quote(name)}") / _UNIT)


@attrs.frozen(eq=False)
class VisitMeasure:
    """A measure of visits. A session may hold many, which are not independent."""

    values: Moments
    by_session: SessionSums

    @classmethod
    def of_session(cls, name: str, values: Iterable[object]) -> tuple["VisitMeasure", list[float]]:
        """With it come the values, as floats."""
        units = np.array([_in_units(value, name) for value in values], object)
        sums = cls(Moments.of(units), SessionSums.of([0] * len(units), {"value": units}))
        return sums, [as_float(each * _UNIT) for each in units]

    def __add__(self, other: "VisitMeasure") -> "VisitMeasure":
        return VisitMeasure(self.values + other.values, self.by_session + other.by_session)

    def interval(self) -> Interval | None:
        if _is_share(self.values):
            hits = self.values.total >> _BITS
            return session_share_interval(self.by_session, "value", hits, _UNIT)
        if self.by_session.visits.count < 2:
            return None
        return session_interval(self.by_session, "value", self.values, _UNIT)


def _is_share(sums: Moments) -> bool:
    return sums.lowest >= 0 and sums.highest <= 1 << _BITS and sums.squares == sums.total << _BITS


def merged(first: Mapping[Any, Any], later: Mapping[Any, Any]) -> dict[Any, Any]:
    """Sums, or tallies, added name by name."""
    return {
        **first,
        **{name: first[name] + more if name in first else more for name, more in later.items()},
    }


def measure_figures(measures: Measures) -> tuple[dict[str, float], dict[str, Interval]]:
    """The means, and their intervals. Values that are all 0 or 1 are taken as a share."""
    intervals = {}
    for name, sums in measures.items():
        if _is_share(sums):
            intervals[name] = share_interval(sums.total >> _BITS, sums.count)
        elif interval := mean_interval(sums, _UNIT):
            intervals[name] = interval
    return measure_means(measures), intervals


def measure_means(measures: Measures) -> dict[str, float]:
    return {name: mean(sums, _UNIT) for name, sums in measures.items()}


def measure_rows(
    means: Mapping[str, float], intervals: Mapping[str, Interval]
) -> list[tuple[str, str, str]]:
    return [measure_row(name, value, intervals.get(name)) for name, value in means.items()]


def measure_row(name: str, value: float, interval: Interval | None) -> tuple[str, str, str]:
    return f"Mean {name}", amount(value), amount_range(interval) if interval else ""


def draw_measure(
    ax: Axes,
    name: str,
    values: Array,
    average: float,
    interval: Interval | None,
    each: str = "session",
) -> None:
    """Its value in `each` session or visit, with their mean and that mean's interval."""
    (distinct, counts), name = np.unique(values, return_counts=True), clipped(name, 40)
    title = f"{name}: {counted(len(values), each)}"
    shares = (counts / len(values)).tolist()
    draw_distribution(ax, distinct.tolist(), shares, average, BLUE, title, name)
    ax.set_ylabel(f"{each.capitalize()}s (%)")
    if interval and ax.axison:
        label = f"Mean {amount(average)} ({amount_range(interval)})"
        ax.axvspan(*interval, color=GREY, alpha=0.25, linewidth=0, label=label)
        ax.set_ylim(top=1.15 * ax.get_ylim()[1])  # room for the legend
        ax.legend(frameon=False, fontsize="small", loc="upper right")


def attributes_of(strategy: Strategy, names: Sequence[str]) -> dict[str, object]:
    """Each from the strategy, or else from the first that it wraps and that has it."""
    values = {}
    for name in names:
        owner = next((part for part in within(strategy) if hasattr(part, name)), None)
        if owner is None:
            public = (n for n in dir(strategy) if not n.startswith("_"))
            hint = suggest(name, (n for n in public if not callable(getattr(strategy, n, None))))
            raise InputError(
                f"{type(strategy).__name__} has no attribute {quote(name)} to measure; {hint}"
            )
        values[name] = getattr(owner, name)
    return values
