"""The tables and verdicts that comparisons and sweeps share."""

import re
import statistics
from collections.abc import Iterator, Mapping, Sequence

from houseedge.analysis.simulate.exact import Exact
from houseedge.analysis.simulate.runs import Run
from houseedge.display.blocks import Block, TextTable, wrapped
from houseedge.display.numbers import Interval, amount, amount_range, percent
from houseedge.stats.differences import Difference, compared_shares
from houseedge.stats.measures import measure_row
from houseedge.stats.summary import TITLES, shown_figures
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
