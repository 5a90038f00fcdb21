"""The tables, verdicts and charts that comparisons and sweeps share."""

import re
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import attrs

from games.errors import InputError, quote, suggest
from houseedge.analysis.simulate.exact import Exact
from houseedge.analysis.simulate.runs import Run
from houseedge.display import charts
from houseedge.display.blocks import Block, TextTable, wrapped
from houseedge.display.charts import Axes, Figure
from houseedge.display.numbers import Interval, amount, amount_range, percent
from houseedge.inputs.grids import label, point_label
from houseedge.stats.differences import Difference, compared_shares
from houseedge.stats.measures import measure_row
from houseedge.stats.summary import SHARES, TITLES, Summary, in_doubt, shown_figures
from houseedge.stats.tables import key_to_marks, marked_figure

_FIGURES = ("p_goal", "p_ahead", "p_even", "p_ruin", "expected_net")
_DOES = {"p_goal": "reaches the goal", "p_ahead": "finishes ahead"}
_COLOURS = (charts.BLUE, charts.ORANGE, "#1b9e77", "#7570b3", "#e7298a", "#a6761d", charts.GREY)
_MAX_TICKS = 12


def verdict(difference: Difference) -> str:
    """Claims a difference only where its interval leaves out zero."""

    def side(figure: str, above: str, below: str, neither: str) -> str:
        low, high = difference.intervals.get(figure, (exact * getattr(difference, figure),) * 2)
        return above if low > 0 else below if high < 0 else neither

    exact = not difference.intervals
    often = "more often", "less often", "as often" if exact else "not clearly more or less often"
    shares = [f"{_DOES[name]} {side(name, *often)}" for name in compared_shares([difference])]
    level = "is the same" if exact else "is not clearly different"
    net = side("expected_net", "is higher", "is lower", level)
    if difference.expected_net_in_doubt:
        net = "is in doubt (see the warning)"
    return (
        f"Against {difference.baseline}, {difference.strategy} {', '.join(shares)}, "
        f"and its expected net {net}."
    )


def figure_tables(
    runs: Sequence[Run | Exact], differences: Sequence[Difference], against: str
) -> Iterator[Block]:
    yield ""
    names = shown_figures(_FIGURES, runs)
    rows = ((_name(run), *(_lines(marked_figure(run, n)) for n in names)) for run in runs)
    yield TextTable(["", *(TITLES[name] for name in names)], rows)
    simulated = any(run.sessions for run in runs)
    notes = ["Under each figure is its 95% interval."] * simulated
    if any(run.engine == "bounds" for run in runs):
        notes.append("An answer that is not exact has certain bounds under it.")
    if notes:
        yield " ".join([*notes, key_to_marks(runs)])
    yield ""
    headings = ["", "Median net", "Worst net", "Worst drawdown", "Staked", "Rounds"]
    table = [list(_session_row(run)) for run in runs]
    if not simulated:  # exact answers have no drawdowns
        del headings[3]
        table = [row[:3] + row[4:] for row in table]
    yield TextTable(headings, table)
    yield "Staked and rounds are means over the sessions."
    yield ""
    if measures := list(dict.fromkeys(name for run in runs for name in _measures(run))):
        means = [(_name(run), *(_measure_cell(run, name) for name in measures)) for run in runs]
        yield TextTable(["", *(f"Mean {name}" for name in measures)], means)
        yield ""
    if differences:
        yield f"Each {against}{', session by session' * simulated}:"
        shares = compared_shares(differences)
        headings = ["", *(f"{TITLES[name]} (points)" for name in shares), "Expected net"]
        yield TextTable(
            headings, ((_name(d), *map(_lines, difference_cells(d, shares))) for d in differences)
        )
        yield ""


def _lines(cell: tuple[str, str]) -> tuple[str, ...]:
    """An exact figure has no interval under it."""
    return tuple(filter(None, cell))


def _measures(run: Run | Exact) -> Mapping[str, float]:
    return getattr(run, "measures", {})  # an exact answer has none


def _measure_cell(run: Run | Exact, name: str) -> object:
    if name not in _measures(run):
        return ""
    return measure_row(name, _measures(run)[name], run.intervals.get(name))[1:]


def _name(figures: Run | Exact | Difference) -> tuple[str, ...]:
    """A word that is too long for a line breaks after a bracket, a comma or an equals sign."""
    name = re.sub(
        r"\S{21,}",
        lambda word: " ".join(re.findall(r".{1,20}$|.{1,19}[(,=]|.{20}", word[0])),
        figures.strategy,
    )
    return wrapped(name, 20, break_on_hyphens=False)


def _session_row(run: Run | Exact) -> Sequence[object]:
    extremes = run.quantiles["0.5"], run.worst_net, run.worst_drawdown
    figures = (*extremes, run.mean_staked, run.mean_rounds)
    return _name(run), *("" if figure is None else amount(figure) for figure in figures)


def difference_cells(difference: Difference, shares: Sequence[str]) -> list[tuple[str, str]]:
    """Each share in points, and then the expected net, each with its interval."""
    points = [
        (_points(getattr(difference, name)), _points_range(difference.intervals.get(name)))
        for name in shares
    ]
    apart = difference.expected_net != difference.mean_net
    sign = "*" if difference.expected_net_in_doubt else "~" * apart
    ends = difference.intervals.get("expected_net")
    net = amount(difference.expected_net, signed=True) + sign, amount_range(ends) if ends else ""
    return [*points, net]


def _points(share: float) -> str:
    return f"{'-' if share < 0 else '+' if share else ''}{percent(abs(share))[:-1]}"


def _points_range(interval: Interval | None) -> str:
    return " to ".join(_points(end).lstrip("+") for end in interval or ())


def engines_in_words(runs: Sequence[Run | Exact]) -> str:
    """The usual engine, and then only the runs that had another."""
    usual = statistics.mode(run.engine for run in runs)
    others = "; ".join(f"{run.engine} for {run.strategy}" for run in runs if run.engine != usual)
    return f"Engine: {usual}, but {others}." if others else f"Engine: {usual}."


@attrs.frozen
class Cell:
    """One strategy at one point of a sweep.

    Attributes:
        strategy: The strategy's name.
        settings: The value of each swept option at this point.
        run: Its `Run`, or on the exact engine its `Exact`. The name in it includes the settings.
        difference: Its `Difference` from the first strategy at the same point or, with only one
            strategy, from the first point played on the same rolls. None if it is that one itself.
    """

    strategy: str
    settings: Mapping[str, Any]
    run: Run | Exact
    difference: Difference | None


def _title(of: str, runs: Sequence[Summary]) -> str:
    if of not in TITLES:
        raise InputError(f"there is no figure {quote(of)} to draw; {suggest(of, TITLES)}")
    if any(getattr(run, of) is None for run in runs):
        raise InputError(f"an exact answer has no {of}; draw another figure, or simulate")
    unit = " (%)" if of in SHARES else "" if "rounds" in of else " (credits)"
    return TITLES[of] + unit + "\nhollow: see the warning" * any(in_doubt(run, of) for run in runs)


def _with_errors(runs: Sequence[Summary], of: str) -> tuple[list[float], list[list[float]]]:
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


def _hollow(axes: Axes, x: float, y: float, colour: str, marker: str = "o") -> None:
    axes.plot(x, y, marker=marker, color=colour, markerfacecolor="white", zorder=3)


def draw_comparison(ax: Axes | None, runs: Sequence[Summary], of: str) -> Axes:
    """A dot for each run, from the top down, on its 95% interval."""
    title, axes = _title(of, runs), charts.axes_or_new(ax)
    values, errors = _with_errors(runs, of)
    axes.errorbar(values, range(len(runs)), xerr=errors, fmt="o", color=charts.BLUE, capsize=3)
    for row, run in enumerate(runs):
        if in_doubt(run, of):
            _hollow(axes, values[row], row, charts.BLUE)
    axes.set_yticks(
        range(len(runs)), [charts.literal(textwrap.fill(run.strategy, 30)) for run in runs]
    )
    charts.label_axes(axes, xlabel=title, ylim=(len(runs) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    return axes


def draw_sweep(ax: Axes | None, cells: Sequence[Cell], of: str) -> Axes:
    """A line for each strategy and each value of the other options, with 95% intervals."""
    title, axes = _title(of, [cell.run for cell in cells]), charts.axes_or_new(ax)
    option, *others = cells[0].settings
    lines: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        rest = point_label({name: cell.settings[name] for name in others})
        lines[f"{cell.strategy}, {rest}" if rest else cell.strategy].append(cell)
    swept = {label(cell.settings[option]): cell.settings[option] for cell in cells}
    places = _lay_out(axes, swept)
    has_numbers = any(type(value) in (int, float) for value in swept.values())
    ordered = has_numbers and option not in ("seed", "on")
    drawn = []
    for line, colour, marker in zip(lines.values(), cycle(_COLOURS), cycle("osD^v")):
        line.sort(key=lambda cell: places[label(cell.settings[option])])
        xs = [places[label(cell.settings[option])] for cell in line]
        ys, errors = _with_errors([cell.run for cell in line], of)
        style = marker + "-" * ordered
        drawn.append(axes.errorbar(xs, ys, yerr=errors, fmt=style, color=colour, capsize=3))
        for x, y, cell in zip(xs, ys, line, strict=True):
            if in_doubt(cell.run, of):
                _hollow(axes, x, y, colour, marker)
    axes.legend(
        drawn, [charts.literal(textwrap.fill(name, 40)) for name in lines], fontsize="small"
    )
    charts.label_axes(axes, xlabel=charts.literal(option), ylabel=title)
    axes.grid(axis="y", alpha=0.3)
    return axes


def _lay_out(axes: Axes, swept: dict[str, Any]) -> dict[str, float]:
    """Numbers stand to scale. Anything else, `unlimited` too, makes the values evenly spaced."""
    numeric = all(type(value) in (int, float) for value in swept.values())
    places = {name: float(swept[name] if numeric else n) for n, name in enumerate(swept)}
    if not numeric:
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif 0 < 30 * min(places.values()) < max(places.values()):
        axes.set_xscale("log")
    if not numeric or len(places) <= _MAX_TICKS:
        tilted: dict[str, Any] = {"rotation": 30, "ha": "right"}
        crowded = len(places) * max(map(len, places)) > 45
        axes.set_xticks(
            [*places.values()], map(charts.literal, places), **(tilted if crowded else {})
        )
        axes.minorticks_off()
    return places


def overview(plot: Callable[[Axes, str], Axes], runs: Sequence[Summary], rows: int) -> Figure:
    """The chances of any goal, of finishing ahead and of ruin, and the expected net.

    `rows` sets the height.
    """
    names = shown_figures(("p_goal", "p_ahead", "p_ruin", "expected_net"), runs)
    figure = charts.new_figure(14, min(40, max(4.2, 1 + 0.4 * rows)))
    for n, of in enumerate(names):
        axes = plot(figure.add_subplot(1, len(names), n + 1), of)
        if n and (legend := axes.get_legend()):
            legend.remove()
        elif n:
            axes.tick_params(labelleft=False)
    bars = "95% intervals" if any(run.sessions for run in runs) else "certain bounds"
    title = f"Bars are {bars}" if any(run.intervals for run in runs) else "Exact figures"
    figure.suptitle(title, fontsize="medium")
    return figure
