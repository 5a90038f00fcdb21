"""From a floor's file, or the same data as a mapping, to a checked `Floor`. No code is run."""

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from agents.table import Pace
from games.errors import InputError, quote, suggest
from games.game import Game, spelling
from games.money import positive, show, to_credits, whole
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.floor import sections
from houseedge.floor.kinds import PLAYER_KEYS, read_kind
from houseedge.floor.plan import DAY, HOUR, Floor, Pit
from houseedge.floor.sections import Section, match, milliseconds, time_of_day
from houseedge.inputs.games import GAME_NAMES, load_game
from houseedge.inputs.options import TableOptions, unlimited
from houseedge.inputs.rules import read_chips, read_rules
from houseedge.inputs.strategies import StrategyLike

FloorLike = FilePath | Mapping[str, Any]
FORMAT = 1
MAX_TABLES = 500
MAX_SEATS = 1000
MAX_VISITORS = 1_000_000
MAX_SEAT_ROUNDS = 100_000_000
_FLOOR_KEYS = "format name opens closes hours queue chip bank tables players".split()
_TABLE_KEYS = (
    "game rule count seats table_min table_max opens closes "
    "betting_seconds settling_seconds seconds_per_player"
).split()


def read_floor(
    source: FloorLike,
    counts: Mapping[str, Any] | None = None,
    bank: object = None,
    strategies: Mapping[str, StrategyLike] | None = None,
) -> Floor:
    """`counts` and `bank` replace the numbers of tables and the reserve that the source gives."""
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
    chip = top.read("chip", lambda value: Fraction(positive(value, "the chip")), "0.01")

    def chips(value: object) -> int | None:
        return None if unlimited(value) else read_chips(value, "an amount", chip, least=0)

    bank = Section("bank", top.get("bank", {}), ("reserve", "credit"))
    max_credit = bank.read("credit", chips, "unlimited")
    funds = bank.read("reserve", chips, "unlimited")
    if reserve is not None:
        funds = None if unlimited(reserve) else read_chips(reserve, "the bank", chip)

    tables = top.named("tables", _TABLE_KEYS, "roulette")
    counts = {match(pit, list(tables), "tables"): count for pit, count in counts.items()}
    pits = [_pit(pit, s, counts.get(pit), folder, clock, length) for pit, s in tables.items()]
    minimums = {pit.name: _minimum(tables[pit.name], pit, chip) for pit in pits}
    _refuse_absurd_tables(pits)
    smallest = min(minimums[pit.name] for pit in pits if pit.count)
    if funds is not None and funds < smallest:
        raise InputError(
            f"bank.reserve: {show(to_credits(funds, chip))} could not pay even the smallest bet, "
            f"of {show(to_credits(smallest, chip))}; raise it"
        )

    players = top.named("players", PLAYER_KEYS, "tourist")
    kinds = [
        read_kind(kind, section, pits, -(-length // HOUR), chip, max_credit, strategies)
        for kind, section in players.items()
    ]
    named = {spelling(section.get("strategy", "flat")) for section in players.values()}
    for unused in (name for name in strategies if spelling(name) not in named):
        raise InputError(f'no players use {quote(unused)}; give some strategy = "{unused}"')
    if sum(sum(kind.arrivals) for kind in kinds) > MAX_VISITORS:
        raise InputError(
            f"players: more than {MAX_VISITORS:,} would arrive in a night, the limit; "
            "lower the arrivals or the hours"
        )
    return Floor(
        name=top.read("name", _title, name),
        clock=clock,
        length=length,
        queue=top.read("queue", sections.count_or_unlimited, "unlimited"),
        chip=chip,
        reserve=funds,
        max_credit=max_credit,
        smallest_bet=smallest,
        pits=tuple(pits),
        kinds=tuple(kinds),
    )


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


def _pit(name: str, section: Section, count: object, folder: Path, clock: int, length: int) -> Pit:
    section.require("game", '"european-roulette"')
    section.require("seats", "6")
    source = section.read("game", lambda value: _game_source(value, folder))
    rule = section.read("rule", sections.settings, {})
    with section.blaming("rule" if rule else "game"):
        game = load_game(source, rule)
    with section.blaming("count"):
        count = whole(section.get("count", 1) if count is None else count, "it", 0, MAX_TABLES)
    pace = Pace(
        section.read("betting_seconds", milliseconds, 30),
        section.read("settling_seconds", milliseconds, 30),
        section.read("seconds_per_player", milliseconds, 0),
    )
    if not pace.betting:
        raise InputError(f"{section.key('betting_seconds')}: nobody could bet; give 0.001 or more")
    opens, closes = _opening_hours(section, clock, length)
    return Pit(
        name=name,
        game=game,
        count=count,
        seats=section.read("seats", lambda value: whole(value, "it", 1, MAX_SEATS)),
        opens=opens,
        closes=closes,
        pace=pace,
        limits={"table_min": section.get("table_min"), "table_max": section.get("table_max")},
    )


def _game_source(value: object, folder: Path) -> Any:
    if isinstance(value, Game | type):
        return value
    if isinstance(value, str | os.PathLike) and str(value).lower().endswith(".toml"):
        return str(folder / expanded(value))
    if not isinstance(value, str) or spelling(value) not in GAME_NAMES:
        fix = suggest(value, GAME_NAMES)
        raise InputError(f"there is no game {quote(value)}; {fix} (or FILE.toml)")
    return value


def _opening_hours(section: Section, clock: int, length: int) -> tuple[int, int]:
    """A table's times of day, as the first such moments of the night."""
    moments = {"opens": 0, "closes": length}
    for key in filter(section.__contains__, moments):
        if length > DAY:
            raise InputError(f"{section.key(key)}: on a floor open over 24 hours, leave it out")
        moment = (section.read(key, time_of_day) - clock) % DAY
        moments[key] = moment or (DAY if key == "closes" else 0)
        if moments[key] > length - (key == "opens"):
            raise InputError(
                f"{section.key(key)}: the floor is shut at that time; "
                "choose one between the floor's own `opens` and its closing"
            )
    if moments["closes"] <= moments["opens"]:
        raise InputError(f"{section.key('closes')}: it must come after `opens`; correct either")
    return moments["opens"], moments["closes"]


def _minimum(section: Section, pit: Pit, chip: Fraction) -> int:
    """The table minimum, once each limit is checked."""
    limits: TableOptions = {"chip": chip, "bankroll": 0, "credit": "unlimited"}
    unbounded: TableOptions = {**limits, **pit.limits, "table_max": "unlimited"}
    for key, table in (("table_min", unbounded), ("table_max", limits | pit.limits)):
        with section.blaming(key):
            rules = read_rules(pit.game, table)
    return rules.table_min


def _refuse_absurd_tables(pits: list[Pit]) -> None:
    count = sum(pit.count for pit in pits)
    if not 0 < count <= MAX_TABLES:
        raise InputError(
            f"tables: there are {count:,}; set counts that add up to 1 to {MAX_TABLES}"
        )
    seat_rounds = 0
    for pit in pits:
        full = pit.pace.betting + pit.pace.settling + pit.pace.each_player * pit.seats
        seat_rounds += pit.count * pit.seats * ((pit.closes - pit.opens) // full)
    if seat_rounds > MAX_SEAT_ROUNDS:
        raise InputError(
            f"tables: seats times rounds could pass {MAX_SEAT_ROUNDS:,} in a night, the limit; "
            "lower the hours or the seats, or raise betting_seconds"
        )
