"""From a floor's file, or the same data as a mapping, to a checked `Floor`. No code is run."""

import os
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from agents.table import DAY, HOUR, Pace
from games.errors import InputError, quote, suggest
from games.game import Game, spelling
from games.money import Amount, show, to_credits
from houseedge.casino.table import read_seats
from houseedge.display.numbers import counted
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.floor.kinds import read_kind
from houseedge.floor.plan import Floor, Pit
from houseedge.floor.sections import (
    MAX_TABLES,
    BankSection,
    FloorFile,
    Tables,
    TablesSection,
    match,
)
from houseedge.inputs.games import GAME_NAMES, load_game
from houseedge.inputs.options import TableOptions, unlimited
from houseedge.inputs.rules import USUAL_CHIP, read_chip, read_chips, read_rules
from houseedge.inputs.strategies import StrategyLike
from houseedge.inputs.validation import blaming, check_format, validate

Value = TypeVar("Value")
FloorLike = FilePath | Mapping[str, Any]
MAX_SHIFTS = 2000
MAX_VISITORS = 1_000_000
MAX_SEAT_ROUNDS = 100_000_000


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
    with blaming(path.name):
        return _floor(data, path.parent, path.stem, counts or {}, bank, strategies or {})


def _floor(
    data: Mapping[str, Any],
    folder: Path,
    name: str,
    counts: Mapping[str, Any],
    reserve: object,
    strategies: Mapping[str, StrategyLike],
) -> Floor:
    check_format(data)
    file: FloorFile = validate(data, FloorFile)
    clock, length = file.opens or 0, _length(file)
    with blaming("chip"):
        chip = read_chip(file.chip or USUAL_CHIP)

    def chips(amount: Amount | None, key: str) -> int | None:
        return None if amount is None else read_chips(amount, key, chip, least=0)

    bank = file.bank or BankSection()
    funds = chips(bank.reserve, "bank.reserve")
    if reserve is not None:
        funds = None if unlimited(reserve) else read_chips(reserve, "the bank", chip)

    for typed, count in counts.items():
        section = file.tables[match(typed, list(file.tables), "tables")]
        if count is not None:
            section.count = validate(count, Tables | list[Tables], section.at("count"))
    pits = [_pit(pit, section, folder, clock, length, chip) for pit, section in file.tables.items()]
    _refuse_absurd_tables(pits)

    kinds = [
        read_kind(kind, section, pits, length, chip, strategies)
        for kind, section in file.players.items()
    ]
    named = {spelling(section.strategy) for section in file.players.values()}
    for unused in (name for name in strategies if spelling(name) not in named):
        raise InputError(f'no players use {quote(unused)}; give some strategy = "{unused}"')
    floor = Floor(
        name=(name if file.name is None else file.name)[:100],
        clock=clock,
        length=length,
        queue=file.queue,
        chip=chip,
        reserve=funds,
        max_credit=chips(bank.credit, "bank.credit"),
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


def _length(file: FloorFile) -> int:
    if file.closes is None:
        if file.hours is None:
            raise InputError(
                'hours is missing; add hours = 6, or opens = "20:00" and closes = "02:00"'
            )
        if not file.hours:
            raise InputError("hours: a night must last some time; give more than 0")
        return file.hours
    if file.hours is not None:
        raise InputError("closes and hours both say when the night ends; remove one")
    if file.opens is None:
        raise InputError('opens is missing; add opens = "20:00"')
    return (file.closes - file.opens) % DAY or DAY


def _pit(
    name: str, section: TablesSection, folder: Path, clock: int, length: int, chip: Fraction
) -> Pit:
    def by_hour(field: str, value: Value | list[Value]) -> tuple[Value, ...]:
        hours = -(-length // HOUR)
        if isinstance(value, list) and len(value) != hours:
            raise InputError(
                f"{section.at(field)}: the night has {counted(hours, 'hour')}, and this lists "
                f"{len(value):,}; give a number for each hour, or one number for all"
            )
        return tuple(value) if isinstance(value, list) else (value,) * hours

    with blaming(section.at("game")):
        source = _game_source(section.game, folder)
    with blaming(section.at("rule" if section.rule else "game")):
        game = load_game(source, section.rule or {})
    with blaming(section.at("seats")):
        seats = read_seats(game, section.seats)
    if not section.betting_seconds:
        raise section.fault("betting_seconds", "lets nobody bet; give 0.001 or more")
    least = (
        game.usual_limits.get("table_min", chip) if section.table_min is None else section.table_min
    )
    minimums = [read_chips(m, section.at("table_min"), chip) for m in by_hour("table_min", least)]
    limits: TableOptions = {"chip": chip, "bankroll": 0, "credit": "unlimited"}
    limits |= {"table_min": max(minimums) * chip, "table_max": section.table_max}
    with blaming(section.at("table_max")):
        maximum = read_rules(game, limits).table_max
    opens, closes = _opening_hours(section, clock, length)
    pit = Pit(
        name=name,
        game=game,
        counts=by_hour("count", section.count),
        seats=seats,
        opens=opens,
        closes=closes,
        pace=Pace(section.betting_seconds, section.settling_seconds, section.seconds_per_player),
        minimums=tuple(minimums),
        maximum=maximum,
        costs=tuple(cost / chip for cost in by_hour("cost_per_hour", section.cost_per_hour)),
        scheduled=False,
        move_at_closing=section.move_at_closing,
    )
    return pit.with_counts(section.count)


def _game_source(value: object, folder: Path) -> Any:
    if isinstance(value, Game | type):
        return value
    if isinstance(value, str | os.PathLike) and str(value).lower().endswith(".toml"):
        return str(folder / expanded(value))
    if not isinstance(value, str) or spelling(value) not in GAME_NAMES:
        fix = suggest(value, GAME_NAMES)
        raise InputError(f"there is no game {quote(value)}; {fix} (or FILE.toml)")
    return value


def _opening_hours(section: TablesSection, clock: int, length: int) -> tuple[int, int]:
    """A table's times of day, as the first such moments of the night."""
    opens = 0 if section.opens is None else (section.opens - clock) % DAY
    closes = length if section.closes is None else (section.closes - clock) % DAY or DAY
    for field, outside in {"opens": opens >= length, "closes": closes > length}.items():
        if length > DAY and getattr(section, field) is not None:
            raise InputError(f"{section.at(field)}: on a floor open over 24 hours, leave it out")
        if outside:
            raise InputError(
                f"{section.at(field)}: the floor is shut at that time; "
                "choose one between the floor's own `opens` and its closing"
            )
    if closes <= opens:
        raise section.fault("closes", "must come after `opens`; correct either")
    return opens, closes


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
