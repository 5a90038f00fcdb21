"""Comparisons and sweeps in the terminal."""

import textwrap
from collections.abc import Sequence

from houseedge.comparison import Comparison
from houseedge.differences import Difference
from houseedge.intervals import Interval
from houseedge.report.console import print_table, printable, say, warn
from houseedge.report.terminal import key_to_marks, mark
from houseedge.report.words import amount, amount_range, percent, percent_range
from houseedge.simulation import Run
from houseedge.sweeps import Sweep

_SHARES = {"p_ahead": "Ahead", "p_even": "Even", "p_ruin": "Ruined"}


def print_comparison(comparison: Comparison) -> None:
    runs, first = comparison.results, comparison.results[0]
    say(f"{first.game}: {first.sessions:,} sessions each, on the same rolls; seed {first.seed}.")
    say(first.rules)
    _print_figures(comparison, f"less {first.strategy}")
    for each in comparison.differences:
        say(verdict(each))
    say()
    for run in runs:
        endings = ", ".join(f"{why} {percent(share)}" for why, share in run.endings.items())
        say(f"Endings of {run.strategy}: {endings}.")
    _print_engines(runs)


def print_sweep(sweep: Sweep) -> None:
    first, several = sweep.cells[0], len({cell.strategy for cell in sweep.cells}) > 1
    run, swept = first.run, ", ".join(first.settings)
    say(f"A sweep over {swept}. The first run is {run.strategy}:")
    say(f"{run.game}, {run.sessions:,} sessions, seed {run.seed}. {run.rules}")
    say("The others differ from it only as their names say.")
    baseline = f"{first.strategy} at the same point" if several else "the first on the same rolls"
    _print_figures(sweep.comparison, f"less {baseline}")
    _print_engines(sweep.comparison.results)


def print_all_warnings(comparison: Comparison) -> None:
    """Each warning once, though a difference repeats those of its two sides."""
    own = [f"{run.strategy}: {warning}" for run in comparison.results for warning in run.warnings]
    paired = [warning for each in comparison.differences for warning in each.warnings]
    for warning in dict.fromkeys([*comparison.warnings, *own, *paired]):
        warn(warning)


def verdict(difference: Difference) -> str:
    """Claims a difference only where its interval leaves out zero."""

    def side(figure: str, above: str, below: str, neither: str) -> str:
        low, high = difference.intervals.get(figure, (0, 0))
        return above if low > 0 else below if high < 0 else neither

    often = side("p_ahead", "more often", "less often", "not clearly more or less often")
    net = side("expected_net", "is higher", "is lower", "is not clearly different")
    if difference.expected_net_in_doubt:
        net = "is in doubt (see the warning)"
    return (
        f"Against {difference.baseline}, {difference.strategy} finishes ahead {often}, "
        f"and its expected net {net}."
    )


def _print_figures(comparison: Comparison, against: str) -> None:
    say()
    print_table(["", *_SHARES.values(), "Expected net"], map(_result_row, comparison.results))
    say(f"Under each figure is its 95% interval. {key_to_marks(comparison.results)}")
    say()
    headings = ["", "Median net", "Worst net", "Worst drawdown", "Staked", "Rounds"]
    print_table(headings, map(_session_row, comparison.results))
    say("Staked and rounds are means over the sessions.")
    say()
    if comparison.differences:
        say(f"Each {against}, session by session:")
        headings = ["", "Ahead (points)", "Expected net"]
        print_table(headings, map(_difference_row, comparison.differences))
        say()


def _name(text: str) -> tuple[str, ...]:
    return tuple(textwrap.wrap(printable(text), 20, break_on_hyphens=False))


def _net(figures: Run | Difference, sign: str) -> tuple[str, str]:
    net = amount(figures.expected_net, signed=isinstance(figures, Difference))
    interval = figures.intervals.get("expected_net")
    return net + sign, amount_range(interval) if interval else ""


def _result_row(run: Run) -> Sequence[object]:
    shares = ((percent(getattr(run, name)), percent_range(run.intervals[name])) for name in _SHARES)
    return _name(run.strategy), *shares, _net(run, mark(run))


def _session_row(run: Run) -> Sequence[object]:
    extremes = run.quantiles["0.5"], run.worst_net, run.worst_drawdown or 0
    return _name(run.strategy), *map(amount, (*extremes, run.mean_staked, run.mean_rounds))


def _difference_row(difference: Difference) -> Sequence[object]:
    ahead = _points(difference.p_ahead), _points_range(difference.intervals["p_ahead"])
    apart = difference.expected_net != difference.mean_net
    sign = "*" if difference.expected_net_in_doubt else "~" * apart
    return _name(difference.strategy), ahead, _net(difference, sign)


def _points(share: float) -> str:
    return f"{'-' if share < 0 else '+' if share else ''}{percent(abs(share))[:-1]}"


def _points_range(interval: Interval) -> str:
    return " to ".join(_points(end).lstrip("+") for end in interval)


def _print_engines(runs: Sequence[Run]) -> None:
    if len({run.engine for run in runs}) == 1:
        say(f"Engine: {runs[0].engine}.")
    else:
        say(f"Engines. {'; '.join(f'{run.strategy}: {run.engine}' for run in runs)}.")
