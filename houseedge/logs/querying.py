"""`query`: SQL over a log, on DuckDB."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import duckdb

from games.errors import InputError, quote
from houseedge.files.paths import FilePath, check_outputs, real
from houseedge.files.tabular import DataFrame, csv_bytes, data_frame
from houseedge.files.writing import save
from houseedge.logs.medians import MACROS, as_typed, unrounded
from houseedge.logs.view_files import QueryWords, ViewFiles
from houseedge.logs.views import FILES, VIEWS, literal, statements

Row = tuple[Any, ...]
_ANSWER = "private.answer"
_ROWS_AT_ONCE = 10_000
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
}


class _Database:
    """A DuckDB that can touch nothing outside a temporary folder, which goes when it does."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="houseedge-")).resolve()
        self.sql = duckdb.connect(config=_OFFLINE | {"temp_directory": str(self.folder / "spill")})
        self.close = weakref.finalize(self, _discard, self.sql, self.folder)
        # In a notebook without ipywidgets the bar is off, and DuckDB refuses even to turn it off.
        if self.sql.execute("SELECT current_setting('enable_progress_bar')").fetchone() == (True,):
            self.sql.execute("SET enable_progress_bar = false")
        self.sql.execute(f"SET allowed_directories = [{literal(self.folder)}]")
        self.sql.execute("SET enable_external_access = false")
        self.sql.execute("SET lock_configuration = true")
        self.sql.execute(MACROS)

    def words_in(self, sql: str) -> QueryWords:
        [(tree,)] = self.sql.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
        return QueryWords(sql, tree)

    def answer(self, sql: str) -> tuple[tuple[str, ...], int]:
        """Store a query's rows, and give its columns and length."""
        # On a thread, as DuckDB does not look out for Ctrl-C during a long step.
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(self._store, sql).result()
            except KeyboardInterrupt:
                self.sql.interrupt()
                raise

    def _store(self, sql: str) -> tuple[tuple[str, ...], int]:
        if (result := self.sql.sql(unrounded(_trimmed(sql)))) is None:
            raise InputError("the SQL gives no rows; end it with a SELECT")
        columns = tuple(map(as_typed, result.columns))
        result.to_table(_ANSWER)
        [(length,)] = self.sql.execute(f"SELECT count(*) FROM {_ANSWER}").fetchall()
        return columns, length


def _discard(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    connection.close()
    shutil.rmtree(folder, ignore_errors=True)


@attrs.frozen(repr=False, eq=False)
class Answer:
    """The rows that `query` found. Amounts are exact, as `Decimal`. Iterate to stream the rows.

    Attributes:
        columns: The columns' names.
        problem: Where the log is damaged or incomplete, or None if it is sound.
    """

    columns: tuple[str, ...]
    problem: str | None
    _length: int
    _database: _Database
    _log: Path

    @property
    def ok(self) -> bool:
        """Whether the log is whole and undamaged."""
        return self.problem is None

    @property
    def rows(self) -> list[Row]:
        """All the rows, as a list of tuples."""
        return list(self)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[Row]]:
        with _explained(), self._database.sql.cursor() as cursor:
            cursor.execute(f"FROM {_ANSWER}")
            yield from iter(partial(cursor.fetchmany, _ROWS_AT_ONCE), [])

    def to_dict(self) -> dict[str, Any]:
        """As JSON values. An amount that no JSON number would hold exactly is text."""
        rows = [[_as_json(value) for value in row] for row in self]
        return {"ok": self.ok, "problem": self.problem, "columns": list(self.columns), "rows": rows}

    def to_frame(self) -> DataFrame:
        """The rows as a pandas data frame.

        A column of amounts is floats if they print as the same digits, and else stays exact.
        """
        frame = data_frame([str(n) for n in range(len(self.columns))], [])
        for name, values in zip(list(frame), zip(*self, strict=True), strict=False):
            frame[name] = _as_column(values)
        return frame.set_axis(list(self.columns), axis="columns")

    def to_csv(self, path: FilePath, overwrite: bool = False) -> None:
        """Write the rows as CSV. Text that a spreadsheet would run gets a leading apostrophe."""
        check_outputs({"CSV": path}, overwrite, [self._log])
        batches = ([map(in_digits, row) for row in rows] for rows in self._batches())
        save(path, chain([csv_bytes([self.columns])], map(csv_bytes, batches)), overwrite)

    def to_parquet(self, path: FilePath, overwrite: bool = False) -> None:
        """Write the rows as a Parquet file."""
        check_outputs({"Parquet": path}, overwrite, [self._log])
        draft = self._database.folder / "answer.parquet"
        with _explained():
            table = self._database.sql.sql(f"FROM {_ANSWER}")
            # DuckDB would write 128-bit integers, which is what sums are, as floats.
            types = [str(kind) for kind in table.types]
            if any("HUGEINT" in kind and not kind.endswith("HUGEINT") for kind in types):
                raise InputError("Parquet would round the nested HUGEINT; cast it to DECIMAL(38)")
            # By position, as a PIVOT makes names from the log's own text.
            columns = [
                duckdb.SQLExpression(f"#{n}{'::DECIMAL(38)' * kind.endswith('HUGEINT')}").alias(
                    as_typed(name)
                )
                for n, (name, kind) in enumerate(zip(table.columns, types, strict=True), 1)
            ]
            table.select(*columns).to_parquet(str(draft))
        with draft.open("rb") as file:
            save(path, iter(partial(file.read, 1 << 20), b""), overwrite)
        draft.unlink()

    def __repr__(self) -> str:
        return f"<Answer: {len(self):,} rows of {', '.join(self.columns)}>"


def query(log: FilePath, sql: str) -> Answer:
    """Run SQL over the views of a log: `rounds`, `bets`, `rolls`, `sessions` and others.

    The log's numbering and checksum are checked, but its play is not audited: `replay` does that.
    """
    if not isinstance(sql, str):
        raise InputError(f"the query must be text, such as 'FROM bets', not {quote(sql)}")
    database = _Database()
    try:
        with _explained():
            # DuckDB would take text that cannot be encoded for the wrong type.
            database.sql.extract_statements(sql.encode().decode())
            files = ViewFiles(database.folder, database.words_in(sql))
            fault = files.write(log)
            for statement in statements(database.folder, files.chip, files.filled, files.fields):
                database.sql.execute(statement)
            columns, length = database.answer(sql)
    except BaseException:
        database.close()
        raise
    for name in FILES.values():
        (database.folder / name).unlink()
    return Answer(columns, str(fault) if fault else None, length, database, real(log))


def _trimmed(sql: str) -> str:
    """Without the semicolons and comments at its end, as DuckDB puts the query in brackets."""
    text = sql.encode()
    for start, _ in reversed(duckdb.tokenize(sql)):
        if not text[start:].startswith((b";", b"--", b"/*")):
            break
        text = text[:start]
    return text.decode()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "interrupted" in str(error):  # DuckDB's way of passing on Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except duckdb.PermissionException:
        raise InputError(
            "a query reaches no other file, no extension and no network; export its result instead"
        ) from None
    except (duckdb.Error, UnicodeError, OverflowError) as error:
        cause = " ".join(as_typed(str(error)).partition("\n\nLINE ")[0].split())[:300]
        if isinstance(error, duckdb.CatalogException) and "Table with name" in cause:
            cause = f"{cause.partition('!')[0]}; the views are {', '.join(VIEWS)}"
        if isinstance(error, duckdb.OutOfRangeException):
            cause = f"{cause[:100]}; SQL holds at most 38 digits exactly, so use replay"
        raise InputError(f"the query failed: {cause}") from None


def in_digits(value: object) -> object:
    """A decimal in plain digits, never as `1E-8`."""
    return f"{value:f}" if isinstance(value, Decimal) else value


def _fits_a_float(value: Decimal | int) -> bool:
    return -(2**53) <= value <= 2**53 and Decimal(repr(float(value))) == value


def _as_json(value: Any) -> Any:
    if isinstance(value, Decimal):
        if value == int(value):
            return int(value)
        return float(value) if _fits_a_float(value) else in_digits(value)
    if isinstance(value, list | tuple):
        return [_as_json(each) for each in value]
    if isinstance(value, dict):
        return {str(key): _as_json(each) for key, each in value.items()}
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    return value if isinstance(value, int | str | None) else str(value)


def _as_column(values: Row) -> Any:
    import pandas

    numbers = {value for value in values if type(value) in (Decimal, int)}
    if not all(map(_fits_a_float, numbers)):
        return pandas.Series(values, dtype=object)
    return [float(value) if isinstance(value, Decimal) else value for value in values]
