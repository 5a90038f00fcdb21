"""Charts of one figure across strategies, or along a sweep."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

from games.errors import InputError, quote, suggest
from houseedge.grids import label, point_label
from houseedge.report.charts import BLUE, GREY, ORANGE, axes_or_new, literal, new_figure
from houseedge.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from houseedge.comparison import Comparison
    from houseedge.sweeps import Cell, Sweep

_TITLES = {
    "p_ahead": "Ahead (%)",
    "p_even": "Even (%)",
    "p_behind": "Behind (%)",
    "p_ruin": "Ruined (%)",
    "expected_net": "Expected net (credits)",
    "mean_net": "Mean net (credits)",
    "sd_net": "Standard deviation of net (credits)",
    "worst_net": "Worst net (credits)",
    "best_net": "Best net (credits)",
    "mean_staked": "Mean staked (credits)",
    "mean_rounds": "Mean rounds",
    "longest_rounds": "Most rounds",
    "mean_drawdown": "Mean drawdown (credits)",
    "worst_drawdown": "Worst drawdown (credits)",
}
_COLOURS = (BLUE, ORANGE, "#1b9e77", "#7570b3", "#e7298a", "#a6761d", GREY)
_MOST_TICKS = 12


def _title(of: str, runs: Sequence[Summary]) -> str:
    if of not in _TITLES:
        raise InputError(f"there is no figure {quote(of)} to draw; {suggest(of, _TITLES)}")
    return _TITLES[of] + "\nhollow: see the warning" * any(_doubtful(run, of) for run in runs)


def _doubtful(run: Summary, of: str) -> bool:
    if of == "expected_net":
        return run.expected_net_in_doubt
    return bool(run.warnings) and of in ("mean_net", "sd_net", "mean_staked")


def _points(runs: Sequence[Summary], of: str) -> tuple[list[float], list[list[float]]]:
    """The values, and how far each one's interval reaches below and above it."""
    scale = 100 if of.startswith("p_") else 1
    values, below, above = [], [], []
    for run in runs:
        value = float(getattr(run, of))
        low, high = run.intervals.get(of, (value, value))
        values.append(scale * value)
        below.append(scale * max(0, value - low))
        above.append(scale * max(0, high - value))
    return values, [below, above]


def _hollow(axes: "Axes", x: float, y: float, colour: str, marker: str = "o") -> None:
    axes.plot(x, y, marker=marker, color=colour, markerfacecolor="white", zorder=3)


def draw_comparison(ax: "Axes | None", runs: Sequence[Summary], of: str) -> "Axes":
    """A dot for each run, from the top down, on its 95% interval."""
    title, axes = _title(of, runs), axes_or_new(ax)
    values, errors = _points(runs, of)
    axes.errorbar(values, range(len(runs)), xerr=errors, fmt="o", color=BLUE, capsize=3)
    for row, run in enumerate(runs):
        if _doubtful(run, of):
            _hollow(axes, values[row], row, BLUE)
    axes.set_yticks(range(len(runs)), [literal(textwrap.fill(run.strategy, 30)) for run in runs])
    axes.set(xlabel=title, ylim=(len(runs) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def draw_sweep(ax: "Axes | None", cells: Sequence["Cell"], of: str) -> "Axes":
    """A line for each strategy and each value of the other options, with 95% intervals."""
    title, axes = _title(of, [cell.run for cell in cells]), axes_or_new(ax)
    option, *others = cells[0].settings
    lines: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        rest = point_label({name: cell.settings[name] for name in others})
        lines[f"{cell.strategy}, {rest}" if rest else cell.strategy].append(cell)
    swept = {label(cell.settings[option]): cell.settings[option] for cell in cells}
    places = _lay_out(axes, swept)
    ordered = any(map(_is_number, swept.values())) and option not in ("seed", "on")
    drawn = []
    for line, colour, marker in zip(lines.values(), cycle(_COLOURS), cycle("osD^v")):
        line.sort(key=lambda cell: places[label(cell.settings[option])])
        xs = [places[label(cell.settings[option])] for cell in line]
        ys, errors = _points([cell.run for cell in line], of)
        style = marker + "-" * ordered
        drawn.append(axes.errorbar(xs, ys, yerr=errors, fmt=style, color=colour, capsize=3))
        for x, y, cell in zip(xs, ys, line, strict=True):
            if _doubtful(cell.run, of):
                _hollow(axes, x, y, colour, marker)
    axes.legend(drawn, [literal(textwrap.fill(name, 40)) for name in lines], fontsize="small")
    axes.set(xlabel=literal(option), ylabel=title)
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _lay_out(axes: "Axes", swept: dict[str, Any]) -> dict[str, float]:
    """Numbers stand to scale. Anything else, `unlimited` too, makes the values evenly spaced."""
    numeric = all(map(_is_number, swept.values()))
    places = {name: float(swept[name] if numeric else n) for n, name in enumerate(swept)}
    if not numeric:
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif 0 < 30 * min(places.values()) < max(places.values()):
        axes.set_xscale("log")
    if not numeric or len(places) <= _MOST_TICKS:
        tilted: dict[str, Any] = {"rotation": 30, "ha": "right"}
        crowded = len(places) * max(map(len, places)) > 45
        axes.set_xticks([*places.values()], map(literal, places), **(tilted if crowded else {}))
        axes.minorticks_off()
    return places


def overview(result: "Comparison | Sweep", rows: int) -> "Figure":
    """The chances of finishing ahead and of ruin, and the expected net. `rows` sets the height."""
    figure = new_figure(14, min(40, max(4.2, 1 + 0.4 * rows)))
    for n, of in enumerate(("p_ahead", "p_ruin", "expected_net")):
        axes = result.plot(figure.add_subplot(1, 3, n + 1), of)
        if n and (legend := axes.get_legend()):
            legend.remove()
        elif n:
            axes.tick_params(labelleft=False)
    figure.suptitle("Bars are 95% intervals", fontsize="medium")
    return figure
