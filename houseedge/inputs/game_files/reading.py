"""Reads a game file. It is only ever data: nothing in it is evaluated."""

from collections.abc import Mapping
from contextvars import copy_context
from pathlib import Path
from typing import Annotated, Any

from games.draws import TICKET, Lottery
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome
from games.money import Amount
from games.paytable import Paytable
from games.settings import written
from games.slots.machine import SlotMachine
from games.spellings import spelling
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.inputs.game_files import dice, machines, values, wheels
from houseedge.inputs.game_files.dice import DiceSection
from houseedge.inputs.game_files.values import Name, Positive, Settings
from houseedge.inputs.validation import Section, blaming, check_format, field_name, validate

_KINDS = ("dice", "wheel", "prizes", "reels", "draw")
_GOES_WITH = {
    "tickets": ["prizes"],
    "wagers": ["dice", "wheel", "prizes"],
    "pays": ["reels", "draw"],
    "scatter": ["reels"],
}


class GameFile(Section, kw_only=True):
    format: Any = None
    name: Name | None = None
    description: str = ""
    stake: Positive = 1
    tickets: Positive | None = None
    settings: Any = None
    dice: list[DiceSection] | None = None
    wheel: Annotated[wheels.Pockets, wheels.read_wheel] | None = None
    prizes: dict[Name, wheels.PrizeRow] | None = None
    wagers: dict[Name, Any] | None = None
    reels: machines.ReelsSection | None = None
    draw: machines.DrawSection | None = None
    pays: dict[Name, Any] | None = None
    scatter: machines.ScatterSection | None = None


class FileGame(Game):
    """A game that was read from a file."""

    description: str
    values: Mapping[str, Amount]

    @property
    def settings(self) -> Mapping[str, Any]:
        return {name: written(value) for name, value in self.values.items()}


class FilePaytable(FileGame, Paytable):
    """Dice, a wheel or a prize list."""


class FileMachine(FileGame, SlotMachine):
    """A slot machine."""


class FileLottery(FileGame, Lottery):
    """A draw of numbered balls."""


def read_game(path: FilePath, rule: Mapping[str, Any], label: str | None = None) -> FileGame:
    """The game in a file, with `rule` in place of its settings. Errors name `label` or the path."""
    data = read_toml(path)
    # A log is UTF-8, which a file's name need not be.
    stem = Path(path).stem.encode(errors="replace").decode()
    with blaming(label or str(path)):
        return copy_context().run(_game, data, stem, rule, expanded(path).parent)


def _game(data: dict[str, Any], stem: str, rule: Mapping[str, Any], folder: Path) -> FileGame:
    check_format(data)
    tables = {field_name(key): value for key, value in data.items()}
    _refuse_misplaced_keys(tables)
    settings = _read_settings(tables.get("settings", {}), rule)
    file = validate(data, GameFile)
    _check_kind(file)
    name = file.name or stem
    game: FileGame
    if file.reels:
        given = machines.machine_arguments(file.reels, file.pays, file.scatter, folder)
        try:
            game = FileMachine(name, usual_stake=file.stake, **given)
        except InputError as error:
            ours = str(error).startswith(machines.ReelsSection.__struct_fields__)
            raise InputError(f"reels.{error}" if ours else str(error)) from None
    elif file.draw:
        given = machines.lottery_arguments(file.draw, file.pays, file.stake)
        game = FileLottery(name, usual_stake=file.stake, **given)
    else:
        game = FilePaytable(name, *_paytable(file), usual_stake=file.stake)
        game.own_rolls = bool(file.prizes)  # each player has a ticket of their own
    for unused in (each for each in settings.values if each not in settings.used):
        fix = f'write "{unused}" in place of a number, or remove it'
        raise InputError(
            f"settings.{unused} is never used; "
            f"{values.MISPLACED if unused in values.TOP_KEYS else fix}"
        )
    game.description, game.values = " ".join(file.description.split()), settings.values
    return game


def _refuse_misplaced_keys(tables: Mapping[str, Any]) -> None:
    for key in ("wheel", "prizes", "pays", "wagers"):
        for name, value in tables[key].items() if isinstance(tables.get(key), dict) else ():
            is_entry = isinstance(value, dict) or (key == "wagers" and isinstance(value, list))
            if spelling(name) in values.TOP_KEYS and not is_entry:
                raise InputError(f"{key}.{spelling(name)} is out of place; {values.MISPLACED}")


def _read_settings(table: object, rule: Mapping[str, Any]) -> Settings:
    values.SETTINGS.set(settings := Settings())
    for name, value in validate(table, dict[Name, Any], "settings").items():
        if not field_name(name)[0].isalpha():
            raise InputError(
                f"settings.{name} would be taken for a number; start its name with a letter"
            )
        settings.values[field_name(name)] = values.read_number(value, f"settings.{name}")
    for name, value in rule.items():
        if field_name(name) not in settings.values:
            raise InputError(f"there is no rule {quote(name)}; {suggest(name, settings.values)}")
        settings.values[field_name(name)] = values.read_number(value, f"the rule {name}")
    return settings


def _check_kind(file: GameFile) -> None:
    kinds = [kind for kind in _KINDS if getattr(file, kind)]
    if len(kinds) != 1:
        found = f"has {' and '.join(kinds)}" if kinds else "has no outcomes"
        raise InputError(
            f"the game {found}; give it one of [dice], [wheel], [prizes], [reels] or [draw]"
        )
    for key, owners in _GOES_WITH.items():
        if getattr(file, key) and kinds[0] not in owners:
            tables = " or ".join(f"[{owner}]" for owner in owners)
            raise file.fault(key, f"goes with {tables} only; remove it")
    if (file.reels or file.draw) and not file.pays:
        raise InputError("pays is missing; add a [pays] table, with what each win pays")
    if (file.dice or file.wheel) and not file.wagers:
        raise InputError("wagers is missing; add a [wagers] table, with each wager's odds")


def _paytable(file: GameFile) -> tuple[Mapping[Outcome, int], dict[str, dict[str, Amount]]]:
    schema = dict[Name, list[dice.DiceLine]] if file.dice else dict[Name, list[wheels.WheelLine]]
    lines = validate(file.wagers or {}, schema, "wagers")
    for name in lines:
        if "," in name or ";" in name:
            raise InputError(
                f"wagers.{quote(name)} has a comma or semicolon, which separate typed bets; "
                "rename it"
            )
    every_line = [line for of_wager in lines.values() for line in of_wager]

    wagers: dict[str, dict[str, Amount]] = {}
    source: dice.Dice | wheels.Pockets
    if file.dice:
        source = dice.Dice(file.dice, not any(line.shows or line.alike for line in every_line))
    elif file.wheel:
        source = file.wheel
    else:
        source, wagers[TICKET] = wheels.read_prizes(file.prizes or {}, file.tickets, file.stake)
        if TICKET in map(spelling, lines):
            raise InputError(f"wagers.{TICKET} is the prize list's own wager; rename it")

    # A wheel's line costs only what it names, so a long list of prizes is one row of cells.
    rows = len(every_line) if file.dice else len(lines)
    if len(source.weights) * rows > values.MAX_CELLS:
        raise InputError(
            f"wagers has {rows:,} entries for {len(source.weights):,} outcomes, and their product "
            f"can be at most {values.MAX_CELLS:,}; use fewer of either"
        )
    return source.weights, wagers | {name: _odds(source, some) for name, some in lines.items()}


def _odds(source: dice.Dice | wheels.Pockets, lines: list[Any]) -> dict[str, Amount]:
    """Each outcome is paid by the first line that it meets."""
    pays: dict[str, Amount] = {}
    for line in lines:
        if not (names := source.matching(line)):
            raise InputError(f"{line.key} can never happen; change its conditions")
        if not (unclaimed := [name for name in names if name not in pays]):
            raise InputError(
                f"{line.key} is hidden by the lines above it; the first match pays, so move it up"
            )
        pays |= dict.fromkeys(unclaimed, line.odds)
    values.common_denominator(lines[0].key, "odds", pays.values())
    return pays
