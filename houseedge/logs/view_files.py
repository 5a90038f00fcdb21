"""Writes the clean files that the SQL views read: of the costly ones, only those that are named."""

import re
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import zstandard

from agents.events import Roll
from houseedge.files.paths import FilePath, cannot_write
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.reading import EVENTS, Log, open_log
from houseedge.journal.schema import BadLine
from houseedge.logs.outcome_fields import OutcomeFields
from houseedge.logs.rounds import RoundWalk
from houseedge.logs.views import FILES, ROLL_COLUMNS, VIEWS, column_for

_as_lines = msgspec.json.Encoder().encode_lines
_COLUMN = re.compile(r'"(?:column_names|using_columns)":\[([^\]]*)\]')
_OF_BETS_AND_ROLLS = {*ROLL_COLUMNS, "wager", "stake", "net"}


class QueryWords:
    """What a query may use, from its text and DuckDB's syntax `tree` of it, as JSON.

    It errs only towards more. DuckDB gives a tree only of a SELECT.
    """

    def __init__(self, sql: str, tree: str) -> None:
        has_tree = tree.startswith('{"error":false')
        self._words = set(re.findall(r"\w+", sql.lower()))
        outside_columns = _COLUMN.sub("", tree) if has_tree else sql
        self._tables = set(re.findall(r"\w+", outside_columns.lower()))
        self._any_column = not has_tree or bool({"star", "pivot"} & self._tables)
        self._columns = {path.split(",")[-1].strip('"').lower() for path in _COLUMN.findall(tree)}

    def has_view(self, name: str) -> bool:
        """So `SELECT rounds FROM sessions` does not have the view `rounds`."""
        return name in self._words and name in self._tables

    def has_column(self, name: str) -> bool:
        return self._any_column or name.lower() in self._words

    def has_only(self, columns: set[str]) -> bool:
        return not self._any_column and self._columns - {""} <= columns


class ViewFiles:
    """After `write`, `filled` names the files with rows, and `fields` types those of `rolls`."""

    def __init__(self, folder: Path, query: QueryWords) -> None:
        self._folder, self._query = folder, query
        self.chip = Fraction(1)
        named = set(filter(query.has_view, VIEWS))
        self._walked = named & {"rounds", "sessions"}
        self.filled = {"tables", *self._walked}
        if not self._walked or named - self.filled:
            self.filled.add("events")
        self.fields: dict[str, str] = {}
        self._files: dict[str, Any] = {}

    def write(self, log: FilePath) -> BadLine | None:
        """Of a log and its parts, up to the first fault, which is returned."""
        try:
            with ExitStack() as stack:
                for name, file in FILES.items():
                    packer, path = zstandard.ZstdCompressor(level=1), self._folder / file
                    self._files[name] = stack.enter_context(packer.stream_writer(path.open("wb")))
                self._copy(stack.enter_context(open_log(log)))
        except BadLine as fault:
            return fault
        except OSError as error:
            raise cannot_write(self._folder / FILES["events"], error) from error
        return None

    def _copy(self, log: Log) -> None:
        rules = Rulebook.of(log)
        self.chip = rules.chip
        tables = (
            {"table_number": number, "name": table.name, "game": table.game.get("name")}
            for number, table in enumerate(log.header.tables)
        )
        self._files["tables"].write(_as_lines(tables))
        walk = RoundWalk(rules) if self._walked else None
        outcomes = self._outcome_fields(log) if self._query.has_view("rolls") else None
        try:
            for batch in log.batches():
                if "events" in self.filled:
                    self._files["events"].write(batch.text)
                if outcomes:
                    self._write_rolls(batch.events, outcomes)
                if walk:
                    walk.follow(batch.events)
                    self._write_walked(walk)
        finally:
            if walk:
                walk.end_session()
                self._write_walked(walk)

    def _outcome_fields(self, log: Log) -> OutcomeFields | None:
        in_header = any(table.fields for table in log.header.tables)
        if not in_header and self._query.has_only(_OF_BETS_AND_ROLLS):
            return None  # without building the games, which can take a tenth of a second
        outcomes = OutcomeFields(log.header)
        if not any(self._query.has_column(column_for(name)) for name in outcomes.types):
            return None
        self.filled.add("rolls")
        self.fields = outcomes.types
        return outcomes

    def _write_rolls(self, batch: list[Any], outcomes: OutcomeFields) -> None:
        kind, as_dict = EVENTS[Roll], msgspec.structs.asdict
        rolls = [event for event in batch if type(event) is kind]
        rows = [as_dict(roll) | {"of": outcomes.of(roll.table, roll.outcome)} for roll in rolls]
        self._files["rolls"].write(_as_lines(rows))

    def _write_walked(self, walk: RoundWalk) -> None:
        for view, rows in (("rounds", walk.rounds), ("sessions", walk.visits)):
            if view in self.filled:
                self._files[view].write(_as_lines(rows))
            rows.clear()
