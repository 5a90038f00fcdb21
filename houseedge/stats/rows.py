"""Results as rows, for a spreadsheet or a data frame."""

from collections.abc import Sequence

from agents.visit import Ending
from games.errors import InputError
from houseedge.files.tabular import Row
from houseedge.stats.differences import Difference
from houseedge.stats.sample import KEPT_SESSIONS
from houseedge.stats.summary import Summary

SESSION_COLUMNS = ("session", "net", "final_balance", "staked", "rounds", "drawdown", "ending")
_DIFFERENCES = ("p_ahead", "p_goal", "mean_net", "expected_net")


def summary_row(summary: Summary, difference: Difference | None = None) -> Row:
    """A summary in flat columns, with its difference from a baseline."""
    values = summary.to_dict()
    intervals, quantiles = values.pop("intervals"), values.pop("quantiles")
    endings, warnings = values.pop("endings"), values.pop("warnings")
    lengths = values.pop("rounds_quantiles") or {}
    values |= values.pop("measures", {})
    row: Row = {}
    for name, value in values.items():
        row |= figure_columns(name, value, intervals[name]) if name in intervals else {name: value}
    row |= {f"net_q{round(100 * float(level)):02}": net for level, net in quantiles.items()}
    row |= {f"rounds_q{round(100 * float(level)):02}": n for level, n in lengths.items()}
    row |= {f"ended_{ending.name.lower()}": endings.get(ending.label, 0.0) for ending in Ending}
    row["baseline"] = difference and difference.baseline
    for name in _DIFFERENCES:
        interval = difference.intervals.get(name) if difference else None
        row |= figure_columns(f"diff_{name}", getattr(difference, name, None), interval)
    row["warnings"] = "; ".join(warnings)
    row["diff_warnings"] = "; ".join(difference.warnings) if difference else ""
    return row


def figure_columns(name: str, value: object, interval: Sequence[float | None] | None) -> Row:
    low, high = interval or (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def refuse_too_many_rows(sessions: int) -> None:
    if sessions > KEPT_SESSIONS:
        raise InputError(
            f"a row for each session is kept for at most {KEPT_SESSIONS:,} sessions, "
            f"not {sessions:,}; play fewer"
        )
