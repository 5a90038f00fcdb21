"""Reads one `[tables.NAME]` section of a floor."""

import os
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from agents.table import DAY, HOUR, Pace
from games.errors import InputError, quote, suggest
from games.game import Game, spelling
from games.money import exact, show, whole
from games.settings import switch
from houseedge.casino.table import read_seats
from houseedge.files.paths import expanded
from houseedge.floor import sections
from houseedge.floor.plan import Pit
from houseedge.floor.sections import Section, by_hour, is_list, milliseconds, time_of_day
from houseedge.inputs.games import GAME_NAMES, load_game
from houseedge.inputs.options import TableOptions
from houseedge.inputs.rules import read_chips, read_rules

MAX_TABLES = 500
MAX_SEATS = 1000
TABLE_KEYS = (
    "game rule count seats table_min table_max cost_per_hour opens closes move_at_closing "
    "betting_seconds settling_seconds seconds_per_player"
).split()
_MAX_COST = 10**15


def read_pit(
    name: str,
    section: Section,
    count: object,
    folder: Path,
    clock: int,
    length: int,
    chip: Fraction,
) -> Pit:
    """`count`, unless it is None, replaces the section's own."""
    section.require("game", '"european-roulette"')
    section.require("seats", "6")
    source = section.read("game", lambda value: _game_source(value, folder))
    rule = section.read("rule", sections.settings, {})
    with section.blaming("rule" if rule else "game"):
        game = load_game(source, rule)
    hours, count = -(-length // HOUR), section.get("count", 1) if count is None else count
    with section.blaming("count"):
        counts = by_hour(count, hours, lambda value: whole(value, "it", 0, MAX_TABLES))
    seats = section.read("seats", lambda value: read_seats(game, whole(value, "it", 1, MAX_SEATS)))
    pace = Pace(
        section.read("betting_seconds", milliseconds, 30),
        section.read("settling_seconds", milliseconds, 30),
        section.read("seconds_per_player", milliseconds, 0),
    )
    if not pace.betting:
        raise InputError(f"{section.key('betting_seconds')}: nobody could bet; give 0.001 or more")
    opens, closes = _opening_hours(section, clock, length)
    minimums, maximum = _limits(section, game, hours, chip)
    cost = partial(_cost, chip=chip)
    pit = Pit(
        name=name,
        game=game,
        counts=counts,
        seats=seats,
        opens=opens,
        closes=closes,
        pace=pace,
        minimums=minimums,
        maximum=maximum,
        costs=section.read("cost_per_hour", lambda value: by_hour(value, hours, cost), 0),
        scheduled=False,
        move_at_closing=section.read(
            "move_at_closing", lambda value: None if value is None else switch(value, "it")
        ),
    )
    return pit.with_counts(counts if is_list(count) else counts[0])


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


def _limits(
    section: Section, game: Game, hours: int, chip: Fraction
) -> tuple[tuple[int, ...], int | None]:
    """The minimum for each hour, and the maximum."""
    usual = game.usual_limits.get("table_min", chip)
    read = partial(read_chips, what="the table minimum", chip=chip)
    minimums = section.read("table_min", lambda value: by_hour(value, hours, read), usual)
    table: TableOptions = {"chip": chip, "bankroll": 0, "credit": "unlimited"}
    table |= {"table_min": max(minimums) * chip, "table_max": section.get("table_max")}
    with section.blaming("table_max"):
        return minimums, read_rules(game, table).table_max


def _cost(value: object, chip: Fraction) -> Fraction:
    if (cost := exact(value, "a cost")) < 0:
        raise InputError(f"a cost cannot be negative; give 0 or more, not {show(cost)[:30]}")
    return sections.amount_from_zero(cost, _MAX_COST) / chip
