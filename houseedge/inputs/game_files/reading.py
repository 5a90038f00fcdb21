"""Reads a game file. It is only ever data: nothing in it is evaluated."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from games.draws import TICKET, Lottery
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome, spelling
from games.money import Amount
from games.paytable import Paytable
from games.settings import written
from games.slots.machine import SlotMachine
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.inputs.game_files import dice, draws, entries, machines, wheels
from houseedge.inputs.game_files.entries import Entry, Settings

FORMAT = 1
_KINDS = ("dice", "wheel", "prizes", "reels", "draw")
_MORE_KEYS = ("reels", "draw", "pays", "scatter")
"""Unlike `TOP_KEYS`, these are free for use as the names of pockets, prizes and settings."""
_GOES_WITH = {
    "tickets": ["prizes"],
    "wagers": ["dice", "wheel", "prizes"],
    "pays": ["reels", "draw"],
    "scatter": ["reels"],
}

Line = tuple[Entry, dict[str, Entry]]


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
    table = read_toml(path)
    # A log is UTF-8, which a file's name need not be.
    stem = Path(path).stem.encode(errors="replace").decode()
    try:
        return _game(table, stem, rule, expanded(path).parent)
    except InputError as error:
        raise InputError(f"{label or path}: {error}") from None


def _game(table: dict[str, Any], stem: str, rule: Mapping[str, Any], folder: Path) -> FileGame:
    settings = Settings()
    for key, value in table.items():
        # Before anything else, as a later format may have keys that this one lacks.
        if spelling(key) == "format" and Entry(value, key, settings).number() != FORMAT:
            raise InputError(
                f"{key} is not {FORMAT}, the one this version reads; upgrade houseedge"
            )
    fields = Entry(table, "", settings).fields([*entries.TOP_KEYS, *_MORE_KEYS])
    declared = _read_settings(fields.get("settings"), rule, settings)
    stake = fields["stake"].positive() if "stake" in fields else 1
    title = fields["name"].name() if "name" in fields else stem
    game: FileGame
    if (kind := _kind(fields)) == "reels":
        game = machines.read_machine(FileMachine, title, fields, stake, folder)
    elif kind == "draw":
        game = draws.read_draw(FileLottery, title, fields, stake)
    else:
        game = FilePaytable(title, *_paytable(fields, stake), usual_stake=stake)
    for name, entry in declared.items():
        if name not in settings.used:
            entry.refuse_if_misplaced(name)
            raise entry.fault(f'is never used; write "{name}" in place of a number, or remove it')
    game.description = fields["description"].text() if "description" in fields else ""
    game.values = settings.values
    return game


def _read_settings(
    table: Entry | None, rule: Mapping[str, Any], settings: Settings
) -> dict[str, Entry]:
    named = table.named(may_be_empty=True) if table else {}
    declared = {entries.setting_name(name): entry for name, entry in named.items()}
    for name, entry in declared.items():
        if not name[0].isalpha():
            raise entry.fault("would be taken for a number; start its name with a letter")
        settings.values[name] = entry.number()
    for key, value in rule.items():
        if entries.setting_name(key) not in declared:
            raise InputError(f"there is no rule {quote(key)}; {suggest(key, declared)}")
        settings.values[entries.setting_name(key)] = Entry(
            value, f"the rule {key}", settings
        ).number()
    return declared


def _kind(fields: Mapping[str, Entry]) -> str:
    kinds = [kind for kind in _KINDS if kind in fields]
    if len(kinds) != 1:
        found = f"has {' and '.join(kinds)}" if kinds else "has no outcomes"
        raise InputError(
            f"the game {found}; give it one of [dice], [wheel], [prizes], [reels] or [draw]"
        )
    for key, owners in _GOES_WITH.items():
        if key in fields and kinds[0] not in owners:
            tables = " or ".join(f"[{owner}]" for owner in owners)
            raise fields[key].fault(f"goes with {tables} only; remove it")
    if kinds[0] in _GOES_WITH["pays"] and "pays" not in fields:
        raise InputError("pays is missing; add a [pays] table, with what each win pays")
    return kinds[0]


def _paytable(
    fields: Mapping[str, Entry], stake: Amount
) -> tuple[Mapping[Outcome, int], dict[str, dict[str, Amount]]]:
    if "wagers" not in fields and "prizes" not in fields:
        raise InputError("wagers is missing; add a [wagers] table, with each wager's odds")
    conditions = dice.CONDITIONS if "dice" in fields else wheels.CONDITIONS
    lines = _lines(fields["wagers"], conditions) if "wagers" in fields else {}
    every_line = [line for of_wager in lines.values() for _, line in of_wager]

    wagers: dict[str, dict[str, Amount]] = {}
    source: dice.Dice | wheels.Pockets
    if "dice" in fields:
        source = dice.Dice(fields["dice"], all(k.keys() <= {"total", "odds"} for k in every_line))
    elif "wheel" in fields:
        source = wheels.read_wheel(fields["wheel"])
    else:
        source, wagers[TICKET] = wheels.read_prizes(fields["prizes"], fields.get("tickets"), stake)
        if TICKET in map(spelling, lines):
            raise InputError(f"wagers.{TICKET} is the prize list's own wager; rename it")

    # A wheel's line costs only what it names, so a long list of prizes is one row of cells.
    rows = len(every_line) if "dice" in fields else len(lines)
    if len(source.weights) * rows > entries.MAX_CELLS:
        raise fields["wagers"].fault(
            f"has {rows:,} entries for {len(source.weights):,} outcomes, and their product can be "
            f"at most {entries.MAX_CELLS:,}; use fewer of either"
        )
    return source.weights, wagers | {name: _odds(source, some) for name, some in lines.items()}


def _lines(table: Entry, conditions: tuple[str, ...]) -> dict[str, list[Line]]:
    lines = {}
    for name, wager in table.named().items():
        if "," in name or ";" in name:
            raise wager.fault("has a comma or semicolon, which separate typed bets; rename it")
        if not isinstance(wager.value, dict | list):
            wager.refuse_if_misplaced(name)
            raise wager.fault(
                f"must say what it pays on; write {{ {conditions[0]} = ..., odds = ... }}"
            )
        allowed = (*conditions, "odds")
        lines[name] = [(line, line.fields(allowed, needed=["odds"])) for line in wager.items()]
    return lines


def _odds(source: dice.Dice | wheels.Pockets, lines: list[Line]) -> dict[str, Amount]:
    """Each outcome is paid by the first line that it meets."""
    pays: dict[str, Amount] = {}
    for entry, line in lines:
        odds, names = line["odds"].odds(), source.matching(line)
        if not names:
            raise entry.fault("can never happen; change its conditions")
        if not (unclaimed := [name for name in names if name not in pays]):
            raise entry.fault(
                "is hidden by the lines above it; the first match pays, so move it up"
            )
        pays |= dict.fromkeys(unclaimed, odds)
    entries.common_denominator(lines[0][0], "odds", pays.values())
    return pays
