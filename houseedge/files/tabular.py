"""Rows of figures, as CSV for a spreadsheet, as Parquet or as a data frame."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from games.errors import InputError
from houseedge.files.paths import FilePath, cannot_write
from houseedge.files.writing import save

if TYPE_CHECKING:
    from pandas import DataFrame as DataFrame
else:
    DataFrame = Any  # for annotations only: pandas is optional

Row = dict[str, Any]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_ROWS_AT_ONCE = 10_000


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as UTF-8 CSV, with every cell `inert`."""
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _batches(rows: Iterable[Sequence[object]]) -> Iterator[list[Sequence[object]]]:
    rest = iter(rows)
    return iter(lambda: list(islice(rest, _ROWS_AT_ONCE)), [])


def save_csv(
    path: FilePath, names: Sequence[str], rows: Iterable[Sequence[object]], overwrite: bool
) -> Path:
    return save(path, map(csv_bytes, _batches(chain([names], rows))), overwrite)


def save_parquet(
    path: FilePath,
    types: Mapping[str, type | None],
    rows: Iterable[Sequence[object]],
    overwrite: bool,
) -> Path:
    """`types` has each column's name, and its type if that is known. Otherwise its cells tell."""
    import duckdb

    found = [{kind} if kind else set() for kind in types.values()]
    encode = msgspec.json.Encoder(enc_hook=str).encode_lines
    keys = [f"c{place}" for place in range(len(types))]  # no user's text goes into the SQL
    try:
        with tempfile.TemporaryDirectory(prefix="houseedge-") as folder:
            spool, draft = Path(folder, "rows.jsonl"), Path(folder, "rows.parquet")
            with spool.open("wb") as file:
                for batch in _batches(rows):
                    for kinds, cells in zip(found, zip(*batch, strict=True), strict=True):
                        kinds.update(map(type, cells))
                    file.write(encode([dict(zip(keys, row, strict=True)) for row in batch]))
            columns = dict(zip(keys, map(_sql_type, found), strict=True))
            named = map(duckdb.Expression.alias, map(duckdb.ColumnExpression, keys), types)
            with duckdb.connect(config={"threads": 1, "temp_directory": folder}) as database:
                table = database.read_json(str(spool), columns=columns, format="newline_delimited")
                table.select(*named).to_parquet(str(draft))
            with draft.open("rb") as file:
                return save(path, iter(partial(file.read, 1 << 20), b""), overwrite)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(tempfile.gettempdir(), error) from error
    except duckdb.Error as error:
        raise InputError(f"cannot write {path}: {str(error).splitlines()[0]}; use CSV") from error


def _sql_type(kinds: set[type]) -> str:
    kinds = kinds - {type(None)}
    for held, name in ({bool}, "BOOLEAN"), ({int}, "BIGINT"), ({int, float}, "DOUBLE"):
        if kinds and kinds <= held:
            return name
    return "VARCHAR"


def data_frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> DataFrame:
    return _frame_class()(list(rows), columns=list(columns))


def frame_of_arrays(columns: Mapping[str, Any]) -> DataFrame:
    """The frame takes the arrays over, and makes no copy."""
    return _frame_class()(columns, copy=False)


def _frame_class() -> type[DataFrame]:
    try:
        import pandas
    except ImportError as error:
        raise InputError("a data frame needs pandas; run `pip install pandas`") from error
    return pandas.DataFrame
