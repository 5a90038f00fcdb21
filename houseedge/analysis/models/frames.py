"""A model's sessions, visits and series as columns, for a data frame, CSV or Parquet."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from agents.table import MINUTE
from games.errors import InputError, quote, suggest
from games.money import Amount, show, to_credits
from houseedge.analysis.models.collecting import NO_VISIT, RowStore
from houseedge.display.results import Tabular
from houseedge.files.paths import FilePath, refuse_existing
from houseedge.files.tabular import DataFrame, frame_of_arrays, save_csv, save_parquet
from houseedge.stats.columns import Array
from houseedge.stats.intervals import as_float

ROWS = ("sessions", "visits", "series")
Frame = dict[str, Array]
Written = Callable[[Amount], object]
"""Gives an amount of credits the form that it has in a cell."""
_AT_ONCE = 10_000


def read_rows(rows: object) -> str:
    if not isinstance(rows, str) or rows not in ROWS:
        raise InputError(f"there are no rows called {quote(rows)}; {suggest(str(rows), ROWS)}")
    return rows


class Frames(Tabular):
    """A result that has the rows in `ROWS` as well as its own."""

    __slots__ = ()

    def _frame(self, rows: str, written: Written) -> Frame:
        raise NotImplementedError

    def to_frame(self, rows: str | None = None) -> DataFrame:
        """A pandas data frame: the summary, or the rows of `sessions`, `visits` or `series`."""
        if rows is None:
            return super().to_frame()
        return frame_of_arrays(self._frame(read_rows(rows), as_float))

    def to_csv(self, path: FilePath, overwrite: bool = False, *, rows: str | None = None) -> Path:
        """Write `to_frame(rows)` with exact amounts, and return the path."""
        _check(path, overwrite)
        if rows is None:
            return super().to_csv(path, overwrite)
        frame = self._frame(read_rows(rows), show)
        return save_csv(path, list(frame), _rows_of(frame), overwrite)

    def to_parquet(
        self, path: FilePath, overwrite: bool = False, *, rows: str | None = None
    ) -> Path:
        """Write `to_frame(rows)` as Parquet, and return the path. It needs no pandas."""
        _check(path, overwrite)
        if rows is None:
            names, found = self._columns(as_float)
            return save_parquet(path, dict.fromkeys(names), found, overwrite)
        frame = self._frame(read_rows(rows), as_float)
        types = {name: {"i": int, "f": float}.get(c.dtype.kind) for name, c in frame.items()}
        return save_parquet(path, types, _rows_of(frame), overwrite)


def _check(path: FilePath, overwrite: object) -> None:
    """Before any sessions are played again, and before a slip can replace a file."""
    if isinstance(overwrite, str | os.PathLike):
        raise InputError('give the file first, and any rows by name, as in rows="visits"')
    refuse_existing(path, bool(overwrite))


def _rows_of(frame: Frame) -> Iterator[Sequence[object]]:
    def cells(part: Array) -> list[object]:
        return [None if cell != cell else cell for cell in part.tolist()]

    for start in range(0, _length(frame), _AT_ONCE):
        yield from zip(*(cells(c[start : start + _AT_ONCE]) for c in frame.values()), strict=True)


def _length(frame: Frame) -> int:
    return len(next(iter(frame.values())))


def _credits(chips: Array, chip: Fraction, written: Written) -> Array:
    distinct, places = np.unique(chips, return_inverse=True)
    cells = [written(to_credits(each, chip)) for each in distinct.tolist()]
    return np.array(cells, float if written is as_float else object)[places]


def session_frame(
    sessions: RowStore, measures: RowStore, chip: Fraction, written: Written
) -> Frame:
    frame = {"session": sessions["session"]}
    for name in ("net", "transfers", "staked", "rounds", "drawdown", "ending"):
        column, is_amount = sessions[name], name not in ("rounds", "ending")
        frame[f"house_{name}"] = _credits(column, chip, written) if is_amount else column
    frame["ended"] = sessions["ended"] / MINUTE
    for name in measures.words():
        numbers, visits, values = measures.where("name", name, "session", "visit", "value")
        if visits[0] == NO_VISIT:
            column = frame[unused(name, frame, "measure_")] = np.full(len(sessions), np.nan)
            column[numbers] = values
    return frame


def visit_frame(visits: RowStore, measures: RowStore, chip: Fraction, written: Written) -> Frame:
    def amounts(*names: str) -> Frame:
        return {name: _credits(visits[name], chip, written) for name in names}

    closing = visits["bankroll"].astype(object) + visits["net"]
    frame = {
        **{name: visits[name] for name in ("session", "name", "kind", "table")},
        **amounts("bankroll"),
        "final_balance": _credits(closing, chip, written),
        **amounts("net", "transfers", "staked"),
        "rounds": visits["rounds"],
        **amounts("drawdown"),
        "ending": visits["ending"],
        **{name: visits[name] / MINUTE for name in ("arrived", "departed")},
    }
    columns: Frame = {}
    for name in measures.words():
        numbers, places, values = measures.where("name", name, "session", "visit", "value")
        if places[0] != NO_VISIT:
            rows = np.searchsorted(frame["session"], numbers) + places
            own = name.removeprefix(f"{frame['kind'][rows[0]]}.")  # all kinds share a column
            columns.setdefault(own, np.full(len(visits), np.nan))[rows] = values
    for name, column in columns.items():
        frame[unused(name, frame, "measure_")] = column
    return frame


def series_frame(samples: RowStore) -> Frame:
    return {
        "session": samples["session"],
        "minutes": samples["time"] / MINUTE,
        "name": samples["name"],
        "value": samples["value"],
    }


def stacked(cells: Sequence[tuple[Mapping[str, Any], Frame]]) -> Frame:
    """The frames one under another, each row led by its cell's settings."""
    frames, lengths = [frame for _, frame in cells], [_length(frame) for _, frame in cells]
    names = dict.fromkeys(chain.from_iterable(frames))
    whole: Frame = {}
    for setting in dict.fromkeys(chain.from_iterable(settings for settings, _ in cells)):
        values = [settings.get(setting) for settings, _ in cells]
        column = np.fromiter(values, object, len(values))
        if {*map(type, values)} <= {int, float}:
            column = np.array(values)
        whole[unused(setting, names | whole, "param_")] = np.repeat(column, lengths)
    for name in names:
        parts = (f.get(name, np.full(n, np.nan)) for f, n in zip(frames, lengths, strict=True))
        whole[name] = np.concatenate(list(parts))
    return whole


def unused(name: str, taken: Mapping[str, object], prefix: str) -> str:
    while name in taken:
        name = prefix + name
    return name
