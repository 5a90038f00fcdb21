"""The fields of a log's outcomes, such as a pocket's colour, for the view `rolls`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, cast

import msgspec

from games.description import describe_outcomes, fields_of, fits
from games.game import Game
from houseedge.catalog import FAMILIES
from houseedge.family import family_of
from houseedge.inputs.games import BUILT_IN
from houseedge.journal.schema import Header, TableEntry

Fields = Mapping[str, Any]
_MAX_COLUMNS = 200
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", list: "BIGINT[]"}


def rebuilt_game(description: dict[str, Any]) -> Game | None:
    """The described game as its own class, if that is one of ours."""
    # Only by the catalog: a name in a log must never lead to a file.
    for family in FAMILIES.values():
        if family.base and not family.games and family.referee in description:
            rebuild = resolve_name(family.rebuild or f"{family.base}._from_description")
            return cast(Game, rebuild(description))
    with suppress(Exception):  # a user's game may have any name, and any settings
        game = BUILT_IN[description["name"]](**description["settings"])
        return game if fits(game, description) else None
    return None


class OutcomeFields:
    """`types` has the SQL type of each field that any table's outcomes have, by its name."""

    def __init__(self, header: Header) -> None:
        self._seen: dict[str, set[str]] = {}
        self._readers: dict[int, Callable[[str], Fields | None]] = {}
        by_game: dict[bytes, Callable[[str], Fields | None]] = {}
        for number, table in enumerate(header.tables):
            if (key := msgspec.json.encode([table.game, table.fields])) not in by_game:
                by_game[key] = self._reader(table)
            self._readers[number] = by_game[key]
        # The names go into SQL, which ignores case, and may be anything in a forged log.
        plain = {name.lower(): name for name in self._seen if name.isidentifier()}
        names = list(plain.values())[:_MAX_COLUMNS]
        self.types = {name: _common_type(self._seen[name]) for name in names}

    def of(self, table: int, outcome: str) -> Fields | None:
        return self._readers[table](outcome) if table in self._readers else None

    def _reader(self, table: TableEntry) -> Callable[[str], Fields | None]:
        if table.fields is not None:
            return self._listed(table.fields)
        if (game := rebuilt_game(table.game)) is None:
            return self._listed(_told_by_names(table.game))
        family = family_of(game)
        if not family.unlisted_fields:
            return self._listed(describe_outcomes(game))
        for name, kind in family.unlisted_fields.items():
            self._seen.setdefault(name, set()).add(_TYPES.get(kind, "VARCHAR"))

        @lru_cache(maxsize=10_000)
        def read(name: str) -> Fields | None:
            outcome = family.unlisted_outcome(name)
            return None if outcome is None else fields_of(outcome)

        return read

    def _listed(self, outcomes: Mapping[str, Fields]) -> Callable[[str], Fields | None]:
        for fields in outcomes.values():
            for name, value in fields.items():
                types = self._seen.setdefault(name, set())
                if value is not None:
                    types.add(_type_of(value))
        return outcomes.get


def _told_by_names(description: Mapping[str, Any]) -> dict[str, Fields]:
    """Before format 3 a log had only the outcomes' names. Some, such as `3+4`, tell the rest."""
    names = {name for state in description["states"] or () for name in state["outcomes"]}
    for family in FAMILIES.values():
        if family.outcome:
            outcomes = list(map(resolve_name(family.outcome)._from_name, names))
            if all(outcomes):
                return {outcome.name: fields_of(outcome) for outcome in outcomes}
    return {}


def _type_of(value: object) -> str:
    if isinstance(value, int | list):
        numbers = value if isinstance(value, list) else [value]
        if not all(isinstance(number, int) and abs(number) < 2**63 for number in numbers):
            return "VARCHAR"
    return _TYPES.get(type(value), "VARCHAR")


def _common_type(types: set[str]) -> str:
    if len(types) == 1:
        return next(iter(types))
    return "DOUBLE" if types == {"BIGINT", "DOUBLE"} else "VARCHAR"
