"""Results as rows, for a spreadsheet or a data frame."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.rules import Ending
from games.errors import InputError
from games.money import Amount, plain, show, to_credits
from houseedge.engines.batch import KEPT_SESSIONS
from houseedge.files import save
from houseedge.options import FilePath
from houseedge.tabular import csv_bytes, data_frame

if TYPE_CHECKING:
    import pandas

    from houseedge.differences import Difference
    from houseedge.simulation import Run
    from houseedge.summary import Summary

Row = dict[str, Any]

_SESSION_COLUMNS = ("session", "net", "final_balance", "staked", "rounds", "drawdown", "ending")
_DIFFERENCES = ("p_ahead", "mean_net", "expected_net")


def summary_row(summary: "Summary", difference: "Difference | None" = None) -> Row:
    """A summary in flat columns, with its difference from a baseline."""
    values = summary.to_dict()
    intervals, quantiles = values.pop("intervals"), values.pop("quantiles")
    endings, warnings = values.pop("endings"), values.pop("warnings")
    row: Row = {}
    for name, value in values.items():
        row |= _figure(name, value, intervals[name]) if name in intervals else {name: value}
    row |= {f"net_q{round(100 * float(level)):02}": net for level, net in quantiles.items()}
    row |= {f"ended_{ending.name.lower()}": endings.get(ending.label, 0.0) for ending in Ending}
    row["baseline"] = difference and difference.baseline
    for name in _DIFFERENCES:
        interval = difference.intervals.get(name) if difference else None
        row |= _figure(f"diff_{name}", getattr(difference, name, None), interval)
    row["warnings"] = "; ".join(warnings)
    row["diff_warnings"] = "; ".join(difference.warnings) if difference else ""
    return row


def _figure(name: str, value: object, interval: Sequence[float] | None) -> Row:
    low, high = interval or (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _columns(rows: Sequence[Mapping[str, Any]]) -> tuple[list[str], list[list[Any]]]:
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    return names, [[row.get(name) for name in names] for row in rows]


def rows_to_csv(rows: Sequence[Row], path: FilePath, overwrite: bool) -> Path:
    names, values = _columns(rows)
    return save(path, csv_bytes([names, *values]), overwrite)


def rows_to_frame(rows: Sequence[Row]) -> "pandas.DataFrame":
    return data_frame(*_columns(rows))


def sessions_to_csv(run: "Run", path: FilePath, overwrite: bool = False) -> Path:
    """Write a row for each session, with amounts in exact credits."""
    return save(path, csv_bytes(chain([_SESSION_COLUMNS], _sessions(run, show))), overwrite)


def sessions_to_frame(run: "Run") -> "pandas.DataFrame":
    """A row for each session, with amounts in credits."""
    return data_frame(_SESSION_COLUMNS, _sessions(run, plain))


def refuse_too_many_rows(sessions: int) -> None:
    if sessions > KEPT_SESSIONS:
        raise InputError(
            f"a row for each session is kept for at most {KEPT_SESSIONS:,} sessions, "
            f"not {sessions:,}; play fewer"
        )


def _sessions(run: "Run", written: Callable[[Amount], object]) -> Iterator[tuple[object, ...]]:
    refuse_too_many_rows(run.sessions)
    rules, labels = run._setup.rules, {ending.value: ending.label for ending in Ending}
    credits = cache(lambda chips: written(to_credits(chips, rules.chip)))
    for number, visit in enumerate(zip(*run._kept.tolist(), strict=True)):
        net, staked, rounds, drawdown, ending = visit
        amounts = map(credits, (net, rules.bankroll + net, staked))
        yield number, *amounts, rounds, credits(drawdown), labels[ending]
