"""Reads a game file. It is only ever data: nothing in it is evaluated."""

from collections.abc import Mapping
from contextvars import copy_context
from pathlib import Path
from typing import Any

from msgspec import defstruct
from msgspec.structs import fields

from games.errors import InputError, quote, suggest
from games.spellings import spelling
from houseedge.catalog import FAMILIES
from houseedge.family import from_family
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.values import FileGame, GameFile, Name, Settings
from houseedge.inputs.validation import blaming, check_format, field_name, validate

_FAMILIES = {section: name for name, entry in FAMILIES.items() for section in entry.sections}
_SCHEMAS: dict[str, type[GameFile]] = {
    section: from_family(name, "game_file:SCHEMAS")[section]
    for section, name in sorted(_FAMILIES.items())
}
_TYPES = {field.name: field.type for schema in _SCHEMAS.values() for field in fields(schema)}
_OWN_KEYS = [key for key in _TYPES if key not in GameFile.__struct_fields__]
_ANY_FILE = defstruct(
    "AnyFile", [(key, _TYPES[key], None) for key in _OWN_KEYS], bases=(GameFile,), kw_only=True
)
"""With the keys of every kind, so that a misspelt one is named before the kind is known."""


def read_game(path: FilePath, rule: Mapping[str, Any], label: str | None = None) -> FileGame:
    """The game in a file, with `rule` in place of its settings. Errors name `label` or the path."""
    data = read_toml(path)
    # A log is UTF-8, which a file's name need not be.
    stem = Path(path).stem.encode(errors="replace").decode()
    with blaming(label or str(path)):
        return game_of(data, stem, rule, expanded(path).parent)


def game_of(data: dict[str, Any], stem: str, rule: Mapping[str, Any], folder: Path) -> FileGame:
    """The same, from a file's tables. `stem` is its name if it gives none."""
    return copy_context().run(_game, data, stem, rule, folder)


def _game(data: dict[str, Any], stem: str, rule: Mapping[str, Any], folder: Path) -> FileGame:
    check_format(data)
    tables = {field_name(key): value for key, value in data.items()}
    _refuse_misplaced_keys(tables)
    settings = _read_settings(tables.get("settings", {}), rule)
    loose = validate(data, _ANY_FILE)
    empty = [key for key in _OWN_KEYS if not getattr(loose, key)]
    schema = _schema([key for key in _OWN_KEYS if key not in empty])
    file: GameFile = validate({k: v for k, v in tables.items() if k not in empty}, schema)
    game = file.game(file.name or stem, folder)
    for unused in (each for each in settings.values if each not in settings.used):
        fix = f'write "{unused}" in place of a number, or remove it'
        raise InputError(
            f"settings.{unused} is never used; "
            f"{values.MISPLACED if unused in values.TOP_KEYS else fix}"
        )
    game.description, game.values = " ".join(file.description.split()), settings.values
    return game


def _refuse_misplaced_keys(tables: Mapping[str, Any]) -> None:
    for key in dict.fromkeys(key for schema in _SCHEMAS.values() for key in schema.named_tables):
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


def _schema(keys: list[str]) -> type[GameFile]:
    """The kind of file that has these keys."""
    sections = [section for section in _SCHEMAS if section in keys]
    if len(sections) != 1:
        found = f"has {' and '.join(sections)}" if sections else "has no outcomes"
        *some, last = (f"[{section}]" for section in _SCHEMAS)
        raise InputError(f"the game {found}; give it one of {', '.join(some)} or {last}")
    for key in keys:
        owners = [section for section, kind in _SCHEMAS.items() if key in kind.__struct_fields__]
        if sections[0] not in owners:
            tables = " or ".join(f"[{owner}]" for owner in owners)
            raise InputError(f"{key} goes with {tables} only; remove it")
    return _SCHEMAS[sections[0]]
