"""From a floor's file, or the same data as a mapping, to a checked `Floor`. No code is run."""

import os
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from agents.table import DAY, HOUR
from games.errors import InputError, quote
from games.game import spelling
from games.money import show, to_credits
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.floor import sections
from houseedge.floor.kinds import PLAYER_KEYS, read_kind
from houseedge.floor.pits import MAX_TABLES, TABLE_KEYS, read_pit
from houseedge.floor.plan import Floor, Pit
from houseedge.floor.sections import Section, as_list, match, milliseconds, time_of_day
from houseedge.inputs.options import unlimited
from houseedge.inputs.rules import USUAL_CHIP, read_chip, read_chips
from houseedge.inputs.strategies import StrategyLike

FloorLike = FilePath | Mapping[str, Any]
FORMAT = 1
MAX_SHIFTS = 2000
MAX_VISITORS = 1_000_000
MAX_SEAT_ROUNDS = 100_000_000
_FLOOR_KEYS = "format name opens closes hours queue chip bank tables players".split()


def read_floor(
    source: FloorLike,
    counts: Mapping[str, Any] | None = None,
    bank: object = None,
    strategies: Mapping[str, StrategyLike] | None = None,
) -> Floor:
    """`counts` and `bank` replace the numbers of tables and the reserve that the source gives."""
    for name, value in {"tables": counts, "strategies": strategies}.items():
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"`{name}` must be a dict by name, not {quote(value)}")
    if isinstance(source, Mapping):
        return _floor(source, Path(), "floor", counts or {}, bank, strategies or {})
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a floor is a file or a mapping, not {quote(source)}")
    data, path = read_toml(source), expanded(source)
    try:
        return _floor(data, path.parent, path.stem, counts or {}, bank, strategies or {})
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _floor(
    data: Mapping[str, Any],
    folder: Path,
    name: str,
    counts: Mapping[str, Any],
    reserve: object,
    strategies: Mapping[str, StrategyLike],
) -> Floor:
    formats = (value for key, value in data.items() if spelling(key) == "format")
    if any(value not in (FORMAT, str(FORMAT), None) for value in formats):
        raise InputError(f"format: only format {FORMAT} can be read; correct it, or upgrade")
    top = Section("", data, _FLOOR_KEYS)
    clock = top.read("opens", time_of_day, 0)
    length = _length(top, clock)
    chip = top.read("chip", read_chip, USUAL_CHIP)

    def chips(value: object) -> int | None:
        return None if unlimited(value) else read_chips(value, "an amount", chip, least=0)

    bank = Section("bank", top.get("bank", {}), ("reserve", "credit"))
    max_credit = bank.read("credit", chips, "unlimited")
    funds = bank.read("reserve", chips, "unlimited")
    if reserve is not None:
        funds = None if unlimited(reserve) else read_chips(reserve, "the bank", chip)

    tables = top.named("tables", TABLE_KEYS, "roulette")
    counts = {match(pit, list(tables), "tables"): as_list(count) for pit, count in counts.items()}
    pits = [
        read_pit(pit, section, counts.get(pit), folder, clock, length, chip)
        for pit, section in tables.items()
    ]
    _refuse_absurd_tables(pits)

    players = top.named("players", PLAYER_KEYS, "tourist")
    kinds = [
        read_kind(kind, section, pits, length, chip, strategies)
        for kind, section in players.items()
    ]
    named = {spelling(section.get("strategy", "flat")) for section in players.values()}
    for unused in (name for name in strategies if spelling(name) not in named):
        raise InputError(f'no players use {quote(unused)}; give some strategy = "{unused}"')
    floor = Floor(
        name=top.read("name", _title, name),
        clock=clock,
        length=length,
        queue=top.read("queue", sections.count_or_unlimited, "unlimited"),
        chip=chip,
        reserve=funds,
        max_credit=max_credit,
        pits=tuple(pits),
        kinds=tuple(kinds),
    )
    if floor.visitors > MAX_VISITORS:
        raise InputError(
            f"players: more than {MAX_VISITORS:,} would arrive in a night, the limit; "
            "lower the arrivals or the hours"
        )
    if funds is not None and funds < floor.minimums[0]:
        raise InputError(
            f"bank.reserve: {show(to_credits(funds, chip))} could not pay even the smallest bet, "
            f"of {show(to_credits(floor.minimums[0], chip))}; raise it"
        )
    return floor


def _title(value: object) -> str:
    if not isinstance(value, str):
        raise InputError('write it in quotes, such as "Friday night"')
    return value[:100]


def _length(top: Section, clock: int) -> int:
    if "closes" in top:
        if "hours" in top:
            raise InputError("closes and hours both say when the night ends; remove one")
        top.require("opens", '"20:00"')
        return (top.read("closes", time_of_day) - clock) % DAY or DAY
    top.require("hours", '6, or give opens = "20:00" and closes = "02:00"')
    length = top.read("hours", lambda value: milliseconds(value, HOUR))
    if not length:
        raise InputError("hours: a night must last some time; give more than 0")
    return length


def _refuse_absurd_tables(pits: list[Pit]) -> None:
    count = sum(pit.count for pit in pits)
    if not 0 < count <= MAX_TABLES:
        raise InputError(
            f"tables: there are {count:,}; set counts that add up to 1 to {MAX_TABLES}"
        )
    changes = (pair for pit in pits for pair in pairwise((0, *pit.counts)))
    if sum(max(0, after - before) for before, after in changes) > MAX_SHIFTS:
        raise InputError(
            f"tables: they open more than {MAX_SHIFTS:,} times in a night, the limit; "
            "change the counts less often, or play a shorter night"
        )
    seat_rounds = 0
    for pit in pits:
        full = pit.pace.betting + pit.pace.settling + pit.pace.each_player * pit.seats
        seat_rounds += sum(pit.seats * ((s.closes - s.opens) // full) for s in pit.shifts())
    if seat_rounds > MAX_SEAT_ROUNDS:
        raise InputError(
            f"tables: seats times rounds could pass {MAX_SEAT_ROUNDS:,} in a night, the limit; "
            "lower the hours or the seats, or raise betting_seconds"
        )
