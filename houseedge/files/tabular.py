"""Rows of figures, as CSV for a spreadsheet or as a data frame."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from games.errors import InputError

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
