"""One recorded series over all of a run's sessions: its mean through time, and its chart."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import attrs
import numpy as np

from agents.table import MINUTE
from games.errors import InputError, quote, suggest
from houseedge.analysis.models.collecting import RowStore
from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, Axes, axes_or_new, label_axes, literal
from houseedge.display.numbers import counted
from houseedge.display.pages import Beside, Chart, Part, Section
from houseedge.display.plots import too_large
from houseedge.display.results import Tabular
from houseedge.files.tabular import Row
from houseedge.stats.columns import Array
from houseedge.stats.intervals import student

MAX_TIMES = 500
_MAX_CHARTS = 12


@attrs.frozen(repr=False, eq=False)
class MeanSeries(Tabular):
    """A recorded series over a run's sessions, from `CasinoRun.series`. Each figure is an array.

    At any time, a session's value is its latest sample. It counts from its first sample on, and
    keeps its last value after it ends, so the mean is never that of the survivors alone.

    Attributes:
        name: The name that it was recorded under.
        minutes: The times of the samples or, if there are over 500, as many evenly spaced times.
        sessions: How many sessions count at each time.
        mean: The mean over those sessions.
        low: The lower end of the mean's 95% interval, or NaN for a single session.
        high: The upper end.
        q05: The value that 5% of the sessions are at or below.
        q95: The same for 95%.
    """

    name: str
    minutes: Array
    sessions: Array
    mean: Array
    low: Array
    high: Array
    q05: Array
    q95: Array

    def plot(self, ax: Axes | None = None, colour: str = BLUE) -> Axes:
        """Draw the mean with its 95% interval, and a paler band for 90% of the sessions."""
        ax, first, most = axes_or_new(ax), int(self.sessions[0]), int(self.sessions[-1])
        name = clipped(self.name, 40)
        title = f"{name}: {counted(most, 'session')}"
        if too_large(ax, np.abs([self.mean, self.q05, self.q95]).max(), title):
            return ax
        self._draw(ax, colour, "Mean, with 95% interval")
        if most > 1:
            self._band(ax, self.q05, self.q95, colour, 0.13, "90% of sessions")
            bottom, top = ax.get_ylim()
            ax.set_ylim(top=top + (top - bottom) / 10)  # room for the legend
            ax.legend(frameon=False, fontsize="small", ncols=2, loc="upper left")
        late = "\nA session counts from its first sample" * (first < most)
        return label_axes(ax, xlabel=f"Minute{late}", ylabel=literal(name), title=literal(title))

    def _draw(self, ax: Axes, colour: str, label: str) -> None:
        """The line and its interval alone, so that several can share the axes."""
        ax.step(*self._steps(self.mean), where="post", color=colour, label=label)
        self._band(ax, self.low, self.high, colour, 0.3)

    def _band(
        self, ax: Axes, low: Array, high: Array, colour: str, alpha: float, label: str | None = None
    ) -> None:
        minutes, low, high = self._steps(low, high)
        ax.fill_between(minutes, low, high, step="post", fc=colour, alpha=alpha, lw=0, label=label)

    def _steps(self, *figures: Array) -> list[Array]:
        """The last values hold from then on, so they get a little width to be seen in."""
        beyond = self.minutes[-1] + ((self.minutes[-1] - self.minutes[0]) / 50 or 1)
        return [np.append(self.minutes, beyond), *(np.append(each, each[-1]) for each in figures)]

    def _rows(self) -> list[Row]:
        columns = {f.name: getattr(self, f.name).tolist() for f in attrs.fields(MeanSeries)[1:]}
        return [
            {name: None if cell != cell else cell for name, cell in zip(columns, row, strict=True)}
            for row in zip(*columns.values(), strict=True)
        ]

    def __repr__(self) -> str:
        return f"<MeanSeries {self.name}: {counted(len(self.minutes), 'time')}>"


def mean_series(samples: RowStore, name: str) -> MeanSeries:
    if not samples:
        raise InputError("the model recorded no samples; call casino.record or record_every in it")
    if name not in (names := samples.words()):
        raise InputError(f"no series was recorded as {quote(name)}; {suggest(str(name), names)}")
    sessions, times, values = samples.where("name", name, "session", "time", "value")
    grid = np.unique(times)
    if len(grid) > MAX_TIMES:
        grid = np.linspace(grid[0], grid[-1], MAX_TIMES).round().astype(np.int64)
    figures = zip(*map(_figures, _latest(sessions, times, values, grid)), strict=True)
    return MeanSeries(name, grid / MINUTE, *map(np.array, figures))


def _latest(sessions: Array, times: Array, values: Array, grid: Array) -> Iterator[Array]:
    """At each time of the grid, the latest value of each session that has one.

    The samples are in order of session and then of time, so a session's latest is its furthest.
    """
    order = np.argsort(times, kind="stable")
    furthest = np.full(sessions[-1] + 1, -1)
    for new in np.split(order, np.searchsorted(times, grid, "right", order))[:-1]:
        np.maximum.at(furthest, sessions[new], new)
        yield values[furthest[furthest >= 0]]


def _figures(values: Array) -> tuple[float, ...]:
    count = len(values)
    unit = 2.0 ** (np.frexp(np.abs(values).max())[1] - 1)  # so that no square can overflow
    gaps = values / unit - values[0] / unit  # so that equal values have exactly that mean
    mean = float(values[0] / unit + gaps.mean()) * float(unit)
    error = float(gaps.std(ddof=1) / count**0.5) if count > 1 else np.nan
    half = student(count) * error * float(unit)
    spread = np.quantile(values, [0.05, 0.95], method="inverted_cdf")
    return count, mean, mean - half, mean + half, *spread


def series_section(samples: RowStore) -> Section | None:
    """The part of a model's page, or of its log's, that shows what it recorded."""
    if not samples:
        return None
    rule = (
        "At any minute, a session's value is its latest sample. It counts from its first sample, "
        "and keeps its last value after it ends."
    )
    charts = some_charts(samples.words(), lambda name, ax: mean_series(samples, name).plot(ax))
    return Section("Recorded through time", [*charts, rule])


def some_charts(names: Sequence[str], draw: Callable[[str, Axes], object]) -> list[Part]:
    more = f"Only the first {_MAX_CHARTS} of {len(names):,} are drawn."
    charts = Beside([Chart(partial(draw, name)) for name in names[:_MAX_CHARTS]])
    return [charts, more * (len(names) > _MAX_CHARTS)]
