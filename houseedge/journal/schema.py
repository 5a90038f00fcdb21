"""The records that frame a log's events. Amounts are whole chips; None means no limit."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

import attrs
import msgspec

from agents.rules import Rules, WhenCapped, WhenShort
from agents.streams import STREAM_NAME
from games.description import describe
from games.game import Game

FORMAT = 1
MOST_LINE_BYTES = 16_000_000
MOST_BLANK_BYTES = 1_000_000
MOST_DEPTH = 32
Status = Literal["complete", "interrupted", "failed"]


class Terms(msgspec.Struct, frozen=True):
    """The rules for one kind of player. An arrival names its kind."""

    strategy: str
    table_min: int
    table_max: int | None
    bankroll: int
    credit: int | None
    rounds: int | None
    when_short: WhenShort
    when_capped: WhenCapped
    stop_win: int | None
    stop_loss: int | None

    @classmethod
    def of(cls, strategy: str, rules: Rules) -> "Terms":
        return cls(strategy, **attrs.asdict(rules, filter=attrs.filters.exclude("chip")))

    def rules(self, chip: Fraction) -> Rules:
        fields = msgspec.structs.asdict(self)
        del fields["strategy"]
        return Rules(chip=chip, **fields)


class TableEntry(msgspec.Struct, frozen=True):
    """An event's `table` is a position in the header's list of these."""

    name: str
    game: dict[str, Any]


class Header(msgspec.Struct, frozen=True, tag_field="event", tag="header"):
    """The first line. With no seed, the rolls came from a record and not from the stream."""

    format: int
    stream: str
    seed: int | None
    chip: str
    bank: int | None
    tables: list[TableEntry]
    players: dict[str, Terms]

    @classmethod
    def of(
        cls,
        seed: int | None,
        chip: Fraction,
        bank: int | None,
        tables: Mapping[str, Game],
        players: Mapping[str, Terms],
    ) -> "Header":
        entries = [TableEntry(name, describe(game)) for name, game in tables.items()]
        return cls(FORMAT, STREAM_NAME, seed, str(chip), bank, entries, dict(players))


class Part(msgspec.Struct, frozen=True, tag_field="event", tag="part"):
    """Stands for the events of another whole log, which a worker wrote.

    `file` is relative to this log's folder; `events` and `sha256` repeat its closing record.
    """

    file: str
    events: int
    sha256: str


class End(msgspec.Struct, frozen=True, tag_field="event", tag="end"):
    """The last line. `events` counts the lines between the header and this one.

    `sha256` is over every earlier line, the header too, each ended by one line feed.
    """

    status: Status
    events: int
    sha256: str
