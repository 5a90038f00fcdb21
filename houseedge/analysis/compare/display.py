"""The tables, verdicts and charts that comparisons and sweeps share."""

import math
import re
import statistics
import textwrap
from collections.abc import Callable, Iterator, Sequence

from houseedge.analysis.compare.metrics import Metric, measures_of, metric_to_draw
from houseedge.analysis.simulate.exact import Exact
from houseedge.analysis.simulate.runs import Run
from houseedge.display import charts
from houseedge.display.blocks import Block, TextTable, wrapped
from houseedge.display.charts import Axes, Figure
from houseedge.display.numbers import Interval, amount, amount_range, percent
from houseedge.stats.differences import Difference, compared_shares
from houseedge.stats.summary import TITLES, Summary, shown_figures
from houseedge.stats.tables import key_to_marks, marked_figure

_FIGURES = ("p_goal", "p_ahead", "p_even", "p_ruin", "expected_net")
_DOES = {"p_goal": "reaches the goal", "p_ahead": "finishes ahead"}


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
    if measured := dict.fromkeys(name for run in runs for name in measures_of(run)):
        metrics = [Metric(name, is_measure=True) for name in measured]
        means = [(_name(run), *(each.in_words(run) for each in metrics)) for run in runs]
        yield TextTable(["", *(each.title for each in metrics)], means)
        yield ""
    if differences:
        yield f"Each {against}{', session by session' * simulated}:"
        yield difference_table(differences)
        yield ""


def difference_table(differences: Sequence[Difference]) -> TextTable:
    shares = compared_shares(differences)
    headings = ["", *(f"{TITLES[name]} (points)" for name in shares), "Expected net"]
    rows = ((_name(d), *map(_lines, difference_cells(d, shares))) for d in differences)
    return TextTable(headings, rows)


def _lines(cell: tuple[str, str]) -> tuple[str, ...]:
    """An exact figure has no interval under it."""
    return tuple(filter(None, cell))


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


def gap_in_words(metric: Metric, difference: object) -> tuple[str, str]:
    """A difference in one figure, and its interval. A share's is in points."""
    if math.isnan(gap := metric.value(difference)):
        return "", ""
    ends = metric.interval(difference)
    if metric.is_share:
        return f"{_points(gap)} points", _points_range(ends)
    return amount(gap, signed=True), amount_range(ends) if ends else ""


def _points(share: float) -> str:
    return f"{'-' if share < 0 else '+' if share else ''}{percent(abs(share))[:-1]}"


def _points_range(interval: Interval | None) -> str:
    return " to ".join(_points(end).lstrip("+") for end in interval or ())


def engines_in_words(runs: Sequence[Run | Exact]) -> str:
    """The usual engine, and then only the runs that had another."""
    usual = statistics.mode(run.engine for run in runs)
    others = "; ".join(f"{run.engine} for {run.strategy}" for run in runs if run.engine != usual)
    return f"Engine: {usual}, but {others}." if others else f"Engine: {usual}."


def axis_title(metric: Metric, runs: Sequence[object]) -> str:
    hollow = "\nhollow: see the warning" * any(map(metric.in_doubt, runs))
    return charts.literal(textwrap.fill(metric.title + metric.unit, 40)) + hollow


def with_errors(runs: Sequence[object], metric: Metric) -> tuple[list[float], list[list[float]]]:
    """The values, and how far each one's interval reaches below and above it."""
    scale = 100 if metric.is_share else 1
    values, below, above = [], [], []
    for run in runs:
        value = metric.value(run)
        low, high = metric.interval(run) or (value, value)
        values.append(scale * value)
        below.append(scale * max(0, value - low))
        above.append(scale * max(0, high - value))
    return values, [below, above]


def draw_hollow(
    axes: Axes,
    points: Sequence[tuple[float, float]],
    colour: str,
    marker: str = "o",
    size: float | None = None,
) -> None:
    if points:
        xs, ys = zip(*points, strict=True)
        axes.plot(xs, ys, marker, color=colour, markerfacecolor="white", markersize=size, zorder=3)


def draw_comparison(ax: Axes | None, runs: Sequence[Summary], of: str) -> Axes:
    """A dot for each run, from the top down, on its 95% interval."""
    metric, axes = metric_to_draw(of, runs), charts.axes_or_new(ax)
    values, errors = with_errors(runs, metric)
    axes.errorbar(values, range(len(runs)), xerr=errors, fmt="o", color=charts.BLUE, capsize=3)
    doubted = [(values[row], row) for row, run in enumerate(runs) if metric.in_doubt(run)]
    draw_hollow(axes, doubted, charts.BLUE)
    axes.set_yticks(
        range(len(runs)), [charts.literal(textwrap.fill(run.strategy, 30)) for run in runs]
    )
    charts.label_axes(axes, xlabel=axis_title(metric, runs), ylim=(len(runs) - 0.5, -0.5))
    charts.space_x_labels(axes)
    axes.grid(axis="x", alpha=0.3)
    return axes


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
