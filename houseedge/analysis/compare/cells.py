"""A sweep's cells, and the chart of one figure across them."""

import statistics
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, Generic, TypeVar

import attrs

from games.errors import InputError, quote, suggest
from houseedge.analysis.compare.display import axis_title, draw_hollow, with_errors
from houseedge.analysis.compare.metrics import Metric
from houseedge.display import charts
from houseedge.display.charts import Axes
from houseedge.inputs.grids import point_label
from houseedge.inputs.strategies import keyword

Played = TypeVar("Played")
Gap = TypeVar("Gap")

COLOURS = (charts.BLUE, charts.ORANGE, "#1b9e77", "#7570b3", "#e7298a", "#a6761d", charts.GREY)
MAX_LINES = 14
_MAX_TICKS = 12


@attrs.frozen
class Cell(Generic[Played, Gap]):
    """One strategy, or a model, at one point of a sweep.

    Attributes:
        strategy: The strategy's name, or the model's.
        settings: The value of each swept option or parameter at this point.
        run: Its `Run`, or on the exact engine its `Exact`; the name in either includes the
            settings. For a model, its `CasinoRun`.
        difference: Its `Difference` from the first strategy at the same point or, with only one
            strategy, from the first point played on the same rolls. For a model, its
            `CasinoDifference` from the first point. None if it is that one itself.
    """

    strategy: str
    settings: Mapping[str, Any]
    run: Played
    difference: Gap | None
    _name: str = attrs.field(eq=False, repr=False)
    _labels: Mapping[str, str] = attrs.field(eq=False, repr=False)
    """The settings, each in a few characters."""

    def _flat_settings(self) -> dict[str, Any]:
        """For a row, which can hold no list."""
        return {
            name: self._labels[name] if isinstance(value, list | dict) else value
            for name, value in self.settings.items()
        }


def draw_sweep(
    ax: Axes | None, cells: Sequence[Cell[Any, Any]], metric: Metric, against: str | None = None
) -> Axes:
    """A line for each strategy and each value of the other settings, with 95% intervals.

    Where those would be single dots, or too many to tell apart, each strategy gets a scatter.
    """
    option = _swept_name(cells[0], against)
    others = [name for name in cells[0].settings if name != option]
    lines, is_scatter = _grouped(cells, others), False
    if others and len(lines) >= min(len(cells), MAX_LINES + 1) and len(cells) > len(COLOURS):
        lines, is_scatter = _grouped(cells, []), True
    axes = charts.axes_or_new(ax)
    swept = {cell._labels[option]: cell.settings[option] for cell in cells}
    places = _lay_out(axes, swept)
    has_numbers = any(type(value) in (int, float) for value in swept.values())
    joined = has_numbers and option not in ("seed", "on") and not is_scatter
    size = {"markersize": 3, "elinewidth": 0.4, "alpha": 0.6} if is_scatter else {"capsize": 3}
    drawn = []
    for line, colour, marker in zip(lines.values(), cycle(COLOURS), cycle("osD^v")):
        line.sort(key=lambda cell: places[cell._labels[option]])
        xs = [places[cell._labels[option]] for cell in line]
        ys, errors = with_errors([cell.run for cell in line], metric)
        style: Any = {"fmt": marker + "-" * joined, "color": colour, **size}
        drawn.append(axes.errorbar(xs, ys, yerr=errors, **style))
        doubted = [(xs[n], ys[n]) for n, cell in enumerate(line) if metric.in_doubt(cell.run)]
        draw_hollow(axes, doubted, colour, marker, size.get("markersize"))
    names = [charts.literal(textwrap.fill(name, 40)) for name in lines]
    axes.legend(drawn, names, fontsize="small")
    title = axis_title(metric, [cell.run for cell in cells])
    charts.label_axes(axes, xlabel=charts.literal(option), ylabel=title)
    axes.grid(axis="y", alpha=0.3)
    return axes


def _swept_name(cell: Cell[Any, Any], typed: str | None) -> str:
    name = next(iter(cell.settings)) if typed is None else keyword(typed)
    if name not in cell.settings:
        raise InputError(f"{quote(typed)} was not swept; {suggest(name, cell.settings)}")
    return name


def _grouped(
    cells: Sequence[Cell[Any, Any]], settings: Sequence[str]
) -> dict[str, list[Cell[Any, Any]]]:
    lines = defaultdict(list)
    for cell in cells:
        rest = point_label({name: cell._labels[name] for name in settings})
        lines[f"{cell.strategy}, {rest}" if rest else cell.strategy].append(cell)
    return lines


def _spans_magnitudes(values: list[float]) -> bool:
    """Many values that are evenly spread do not, however near zero the least of them is."""
    are_even = len(values) > _MAX_TICKS and 4 * statistics.median(values) > max(values)
    return 0 < 30 * min(values) < max(values) and not are_even


def _lay_out(axes: Axes, swept: dict[str, Any]) -> dict[str, float]:
    """Numbers stand to scale. Anything else, `unlimited` too, makes the values evenly spaced."""
    numeric = all(type(value) in (int, float) for value in swept.values())
    places = {name: float(swept[name] if numeric else n) for n, name in enumerate(swept)}
    if not numeric:
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif _spans_magnitudes(list(places.values())):
        axes.set_xscale("log")
    if not numeric or len(places) <= _MAX_TICKS:
        tilted: dict[str, Any] = {"rotation": 30, "ha": "right"}
        crowded = len(places) * max(map(len, places)) > 45
        axes.set_xticks(
            [*places.values()], map(charts.literal, places), **(tilted if crowded else {})
        )
        axes.minorticks_off()
    return places
