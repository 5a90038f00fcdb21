"""A log's framing records, and its faults. Amounts are whole chips; None means no limit."""

from pathlib import Path
from typing import Any, Literal

import msgspec

from agents.events import Terms as Terms
from games.errors import InputError, quote

FORMAT = 3
"""The one that is written. Logs of every earlier format are read too."""
STREAM_NAME = "splitmix64-keyed"
MAX_LINE_BYTES = 16_000_000
MAX_BLANK_BYTES = 1_000_000
MAX_DEPTH = 32
Status = Literal["complete", "interrupted", "failed"]


class TableEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """An event's `table` is a position in the header's list of these.

    That number also picks the table's random stream, unless `stream` gives another. With
    `own_rolls`, a round has a roll for each seat. `fields` has those of each outcome, by its name,
    unless the game is a built-in class.
    """

    name: str
    game: dict[str, Any]
    stream: int | None = None
    own_rolls: bool = False
    fields: dict[str, dict[str, Any]] | None = None
    pace: tuple[int, int, int] | None = None
    """In a model or on a floor: the milliseconds of betting, of settling, and for each player."""
    closes: int | None = None


class ModelEntry(msgspec.Struct, frozen=True):
    """The function that set up a user's casino, and the values of its parameters."""

    name: str
    param: dict[str, Any]


class Header(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="event", tag="header"):
    """The first line. With no seed, the rolls came from a record and not from the stream."""

    format: int
    stream: str
    seed: int | None
    chip: str
    bank: int | None
    tables: list[TableEntry]
    players: dict[str, Terms]
    model: ModelEntry | None = None
    floor: dict[str, dict[str, str]] | None = None


class Part(msgspec.Struct, frozen=True, tag_field="event", tag="part"):
    """Stands for the events of another whole log, which a worker wrote.

    `file` is relative to this log's folder; `events` and `sha256` repeat its closing record.
    """

    file: str
    events: int
    sha256: str


class Upgrade(msgspec.Struct, frozen=True, tag_field="event", tag="upgrade"):
    """Only read: a stream in format 1 had this line before its first event of format 2."""

    format: Literal[2]


class ClosingRecord(msgspec.Struct, frozen=True, tag_field="event", tag="end"):
    """The last line. `events` counts the lines between the header and this one.

    `sha256` is over every earlier line, the header too, each ended by one line feed.
    """

    status: Status
    events: int
    sha256: str


class BadLine(Exception):
    """The first bad line of a log. `file` is filled in by whoever knows which part was open."""

    def __init__(self, line: int, what: str, file: Path | None = None) -> None:
        super().__init__(line, what)
        self.line, self.what, self.file = line, what, file

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.what}"


class Expected(Exception):
    """What the audit expected in place of the event in hand, or of that on an earlier `line`."""

    def __init__(self, what: str, line: int | None = None) -> None:
        self.what, self.line = what, line

    def at(self, line: int) -> BadLine:
        """`line` is that of the event in hand."""
        return BadLine(self.line or line, f"expected {self.what}")


def wrong(what: str, expected: object, found: object, line: int | None = None) -> Expected:
    return Expected(f"{what} {quote(expected)}, found {quote(found)}", line)


class BrokenRule(BadLine, InputError):
    """In play that has no log, and so no line. Only a user's own game or agent can cause it."""

    def __str__(self) -> str:
        return f"the play fails its audit, in chips: {self.what}"


class TooLong(BadLine):
    """A line, or the empty space, is past its limit, so it was not read."""


class Truncated(BadLine):
    """The log stops before its run did. Nothing is wrong with the lines before this one."""

    def __str__(self) -> str:
        return f"{self.file} is incomplete at line {self.line}: {self.what}"
