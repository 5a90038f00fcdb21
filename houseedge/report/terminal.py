"""Summaries in the terminal."""

import textwrap
from collections.abc import Callable, Sequence

from houseedge.intervals import Interval
from houseedge.report.console import print_table, printable, say, warn
from houseedge.report.words import amount, amount_range, percent, percent_range
from houseedge.summary import Summary

_SHARES = {"p_ahead": "Ahead", "p_even": "Even", "p_behind": "Behind", "p_ruin": "Ruined"}
_MEANS = {
    "expected_net": "Expected net",
    "mean_net": "Mean net of these sessions",
    "mean_staked": "Mean staked",
    "mean_rounds": "Mean rounds",
    "mean_drawdown": "Mean drawdown",
}


def _range(summary: Summary, name: str, words: Callable[[Interval], str]) -> str:
    return words(summary.intervals[name]) if name in summary.intervals else ""


def print_summary(summary: Summary) -> None:
    """Every figure of one summary."""
    rows = [
        (title, percent(getattr(summary, name)), _range(summary, name, percent_range))
        for name, title in _SHARES.items()
    ]
    for name, title in _MEANS.items():
        value = getattr(summary, name)
        if value is not None and not (name == "mean_net" and value == summary.expected_net):
            rows.append((title, amount(value), _range(summary, name, amount_range)))
    others = {
        "Standard deviation of net": summary.sd_net,
        "Worst net": summary.worst_net,
        "Best net": summary.best_net,
        "Worst drawdown": summary.worst_drawdown,
        "Most rounds": summary.longest_rounds,
    }
    rows += [(title, amount(value), "") for title, value in others.items() if value is not None]
    print_table(["", "", "Bounds" if summary.engine == "exact" else "95% interval"], rows)
    say()
    levels = (f"{float(q):.0%}: {amount(net)}" for q, net in summary.quantiles.items())
    say(f"Quantiles of net. {', '.join(levels)}.")
    say(f"Endings. {', '.join(f'{why}: {percent(p)}' for why, p in summary.endings.items())}.")
    say(f"Expected net by: {summary.expected_net_method}.")
    say(f"Engine: {summary.engine}, as {summary.engine_reason}.")


def print_side_by_side(summaries: Sequence[Summary]) -> None:
    """A row for each summary, with intervals under the figures and warned means starred."""
    rows = []
    for summary in summaries:
        shares = [
            (percent(getattr(summary, name)), _range(summary, name, percent_range))
            for name in _SHARES
        ]
        net = amount(summary.expected_net) + "*" * bool(summary.warnings)
        net_range = _range(summary, "expected_net", amount_range)
        name = tuple(textwrap.wrap(printable(summary.strategy), 12, break_long_words=False))
        rows.append((name, *shares, (net, net_range), amount(summary.worst_net)))
    print_table(["", *_SHARES.values(), "Expected net", "Worst"], rows)
    starred = " * See the warning." if any(summary.warnings for summary in summaries) else ""
    say(f"Under each figure is its 95% interval.{starred}")


def print_warnings(summaries: Sequence[Summary]) -> None:
    for summary in summaries:
        for warning in summary.warnings:
            warn(f"{summary.strategy}: {warning}")
