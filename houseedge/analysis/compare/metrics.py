"""The figure of a run that a sweep draws, or picks its best cell by."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from games.errors import InputError, quote, suggest
from houseedge.analysis.simulate.runs import Run
from houseedge.display.numbers import Interval
from houseedge.stats.columns import NET, Array, floats, session_figures, with_goal
from houseedge.stats.measures import measure_row
from houseedge.stats.summary import SAMPLE_MEAN, SHARES, TITLES, Summary, figure_in_words, in_doubt


@attrs.frozen
class Metric:
    """One of a `Summary`'s figures, or a user's measure. A run that lacks it has NaN."""

    figure: str
    is_measure: bool = False

    @property
    def name(self) -> str:
        """As users type it."""
        return self.figure

    @property
    def title(self) -> str:
        return f"Mean {self.figure}" if self.is_measure else TITLES[self.figure]

    @property
    def is_share(self) -> bool:
        return not self.is_measure and self.figure in SHARES

    @property
    def unit(self) -> str:
        if self.is_measure or "rounds" in self.figure:
            return ""
        return " (%)" if self.is_share else " (credits)"

    def holder(self, run: Any) -> Any:
        """The part of the run that has the figure and its interval, or None."""
        return run

    def is_in(self, run: Any) -> bool:
        holder = self.holder(run)
        return self.figure in measures_of(holder) if self.is_measure else holder is not None

    def value(self, run: Any) -> float:
        holder = self.holder(run)
        if self.is_measure:
            return float(measures_of(holder).get(self.figure, math.nan))
        value = getattr(holder, self.figure, None)
        return math.nan if value is None else float(value)

    def interval(self, run: Any) -> Interval | None:
        return getattr(self.holder(run), "intervals", {}).get(self.figure)

    def in_doubt(self, run: Any) -> bool:
        holder = self.holder(run)
        return not self.is_measure and holder is not None and in_doubt(holder, self.figure)

    def in_words(self, run: Any) -> tuple[str, str]:
        """The figure, and its interval if it has one."""
        if math.isnan(value := self.value(run)):
            return "", ""
        if self.is_measure:
            return measure_row(self.figure, value, self.interval(run))[1:]
        return figure_in_words(self.holder(run), self.figure)

    def by_session(self, run: Any) -> Array | None:
        """A value for each kept session, if the figure is their plain mean."""
        if self.is_measure or not isinstance(run, Run):
            return None
        if self.figure == "expected_net" and run.expected_net_method != SAMPLE_MEAN:
            return None
        kept, rules = run._sample.kept, run._sample.setup.rules
        figures = session_figures(kept, with_goal(kept[NET], rules.stop_win))
        name = "mean_net" if self.figure == "expected_net" else self.figure
        if name not in figures:
            return None
        return floats(figures[name]) * (
            1 if name in (*SHARES, "mean_rounds") else float(rules.chip)
        )


def measures_of(run: object) -> Mapping[str, float]:
    return getattr(run, "measures", {})  # an exact answer has none


def figure_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def read_metric(typed: str, measures: Sequence[str], refusal: str) -> Metric:
    """`refusal` starts the error for an unknown name."""
    if typed in measures:
        return Metric(typed, is_measure=True)
    if figure_name(typed) not in TITLES:
        raise InputError(f"{refusal}; {suggest(typed, [*TITLES, *measures])}")
    return Metric(figure_name(typed))


def metric_to_draw(of: str, runs: Sequence[Summary]) -> Metric:
    measures = list(dict.fromkeys(name for run in runs for name in measures_of(run)))
    metric = read_metric(str(of), measures, f"there is no figure {quote(of)} to draw")
    if not metric.is_measure and any(getattr(run, metric.figure) is None for run in runs):
        raise InputError(f"an exact answer has no {of}; draw another figure, or simulate")
    return metric
