"""Summaries in the terminal."""

import textwrap
from collections.abc import Callable, Mapping, Sequence

from houseedge.intervals import Interval
from houseedge.report.console import print_table, printable, say, warn
from houseedge.report.words import amount, amount_range, outwards, percent, percent_range
from houseedge.summary import SAMPLE_MEAN, Summary

_SHARES = {"p_ahead": "Ahead", "p_even": "Even", "p_behind": "Behind", "p_ruin": "Ruined"}
_MEANS = {
    "expected_net": "Expected net",
    "mean_net": "Mean net of these sessions",
    "mean_staked": "Mean staked",
    "mean_rounds": "Mean rounds",
    "mean_drawdown": "Mean drawdown",
}
_MARKS = {
    "~": "~ Heavy tail: estimated apart from these sessions, whose raw mean misleads.",
    "*": "* See the warning.",
}


def _range(summary: Summary, name: str, words: Callable[[Interval], str]) -> str:
    if name not in summary.intervals:
        return ""
    if summary.sessions is None:
        return " to ".join(outwards(summary.intervals[name], share=name in _SHARES))
    return words(summary.intervals[name])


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
    if summary.mean_staked and not summary.warnings:
        rows.append(("Return on stakes", f"{1 + summary.mean_net / summary.mean_staked:.2%}", ""))
    others = {
        "Standard deviation of net": summary.sd_net,
        "Worst net": summary.worst_net,
        "Best net": summary.best_net,
        "Worst drawdown": summary.worst_drawdown,
        "Most rounds": summary.longest_rounds,
    }
    rows += [(title, amount(value), "") for title, value in others.items() if value is not None]
    if summary.intervals:
        print_table(["", "", "95% interval" if summary.sessions else "Certain bounds"], rows)
    else:
        print_table(["", "Exact" if summary.engine == "exact" else ""], [row[:2] for row in rows])
    say()
    levels = (f"{float(q):.0%}: {amount(net)}" for q, net in summary.quantiles.items())
    say(f"Quantiles of net. {', '.join(levels)}.")
    say(f"Endings. {', '.join(f'{why}: {percent(p)}' for why, p in summary.endings.items())}.")
    if summary.expected_net_method != "exact":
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
        net = amount(summary.expected_net) + mark(summary)
        net_range = _range(summary, "expected_net", amount_range)
        name = tuple(textwrap.wrap(printable(summary.strategy), 12, break_long_words=False))
        rows.append((name, *shares, (net, net_range), amount(summary.worst_net)))
    print_table(["", *_SHARES.values(), "Expected net", "Worst"], rows)
    say(f"Under each figure is its 95% interval. {key_to_marks(summaries)}")


def mark(summary: Summary) -> str:
    """What follows an expected net that is not simply the sessions' mean."""
    if summary.expected_net_in_doubt:
        return "*"
    return "" if summary.expected_net_method == SAMPLE_MEAN or not summary.sessions else "~"


def key_to_marks(summaries: Sequence[Summary]) -> str:
    marks = set(map(mark, summaries))
    return " ".join(words for sign, words in _MARKS.items() if sign in marks)


def print_simulated_beside_exact(
    rows: Mapping[tuple[str, ...], tuple[Summary, Summary | None]], headings: Sequence[str] = ("",)
) -> None:
    """A row for each pair, after its labels. A pruned answer shows its bounds; None, a dash."""
    table = []
    for labels, (run, answer) in rows.items():
        net = amount(run.expected_net) + mark(run)
        plain_mean = (f"raw {amount(run.mean_net)}",) if mark(run) == "~" else ()
        table.append(
            (
                *labels,
                percent(run.p_ahead),
                _worked_out(answer, "p_ahead", percent),
                percent(run.p_ruin),
                _worked_out(answer, "p_ruin", percent),
                (net, *plain_mean),
                _worked_out(answer, "expected_net", amount),
            )
        )
    titles = ["Ahead", "exact", "Ruined", "exact", "Exp. net", "exact"]
    print_table([*headings, *titles], table, left=len(headings))
    notes = [key_to_marks([run for run, _ in rows.values()])]
    if any(answer and answer.engine != "exact" for _, answer in rows.values()):
        notes.append("A range in an exact column is a pair of certain bounds.")
    if any(answer is None for _, answer in rows.values()):
        notes.append("A dash: too large to work out quickly; try `houseedge exact`.")
    if any(notes):
        say(" ".join(notes).strip())


def _worked_out(answer: Summary | None, name: str, words: Callable[[float], str]) -> object:
    if answer is None or (answer.engine != "exact" and name not in answer.intervals):
        return "-"
    if answer.engine == "exact":
        return words(getattr(answer, name))
    low, high = outwards(answer.intervals[name], share=name in _SHARES)
    return low, f"to {high}"


def print_warnings(summaries: Sequence[Summary]) -> None:
    for summary in summaries:
        for warning in summary.warnings:
            warn(f"{summary.strategy}: {warning}")
