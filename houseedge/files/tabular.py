"""Rows of figures, as CSV for a spreadsheet or as a data frame."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.errors import InputError
from houseedge.files.paths import FilePath
from houseedge.files.writing import save

if TYPE_CHECKING:
    from pandas import DataFrame as DataFrame
else:
    DataFrame = Any  # for annotations only: pandas is optional

Row = dict[str, Any]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as UTF-8 CSV, with every cell `inert`."""
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def data_frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise InputError("a data frame needs pandas; run `pip install pandas`") from error
    return pandas.DataFrame(list(rows), columns=list(columns))


class Tabular:
    """A result that can be exported as rows. A column that a row lacks is left empty."""

    __slots__ = ()

    def _rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def _columns(self) -> tuple[list[str], list[list[Any]]]:
        rows = self._rows()
        names = list(dict.fromkeys(chain.from_iterable(rows)))
        return names, [[row.get(name) for name in names] for row in rows]

    def to_csv(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write the figures as CSV, and return the path. Only `overwrite` replaces a file."""
        names, values = self._columns()
        return save(path, csv_bytes([names, *values]), overwrite)

    def to_frame(self) -> DataFrame:
        """The rows of `to_csv` as a pandas data frame."""
        return data_frame(*self._columns())
