"""Between a log's header and what it records: the tables, the rules and the strategies."""

import inspect
import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from typing import Any

import attrs
import msgspec

from agents.rules import SPANS, Rules
from agents.strategies import BUILT_IN
from agents.strategies.wrapper import Wrapper
from agents.strategy import Strategy
from agents.table import Pace
from games.cards.counts import HI_LO, count_system
from games.description import describe, describe_outcomes
from games.errors import InputError, quote
from games.game import Game
from houseedge.inputs.games import BUILT_IN as BUILT_IN_GAMES
from houseedge.inputs.setups import as_called
from houseedge.inputs.strategies import Recipe, strategy_name
from houseedge.journal.schema import FORMAT, STREAM_NAME, Header, TableEntry, Terms

_MAX_DEPTH = 20
"""Of lists and objects, so that the header stays within what a reader accepts."""
_MAX_ITEMS, _MAX_CHARACTERS = 1000, 10_000
_RULES = [field.name for field in msgspec.structs.fields(Terms)[1:] if field.required]
_RULES += SPANS


def terms_of(strategy: Strategy, rules: Rules) -> Terms:
    call = call_of(strategy)
    return Terms(
        call.strategy,
        **{name: getattr(rules, name) for name in _RULES},
        count=None if rules.count == HI_LO else str(rules.count),
        arguments=call.arguments,
        built_in=can_rebuild(strategy, call),
    )


def rules_of(terms: Terms, chip: Fraction) -> Rules:
    count = count_system(terms.count or HI_LO)
    return Rules(chip=chip, count=count, **{name: getattr(terms, name) for name in _RULES})


def new_header(
    seed: int | None,
    chip: Fraction,
    bank: int | None,
    tables: Mapping[str, Game],
    players: Mapping[str, Terms],
    same_rolls: bool = False,
) -> Header:
    """With `same_rolls`, every seat of every table draws on the first table's stream."""
    stream = 0 if same_rolls and len(tables) > 1 else None
    entries = [
        TableEntry(
            name,
            described := describe(game, bank is not None),
            stream,
            game.own_rolls and not same_rolls,
            fields=_outcome_fields(game) if described["states"] else None,
        )
        for name, game in tables.items()
    ]
    return Header(FORMAT, STREAM_NAME, seed, str(chip), bank, entries, dict(players))


def _outcome_fields(game: Game) -> dict[str, dict[str, Any]] | None:
    """A reader can build one of our own classes again, and ask its outcomes."""
    return None if type(game) in BUILT_IN_GAMES.values() else describe_outcomes(game) or None


def with_hours(header: Header, hours: Iterable[tuple[Pace, int | None]]) -> Header:
    """With each table's pace and closing time, which tell how many rounds it had room for."""
    tables = [
        msgspec.structs.replace(table, pace=attrs.astuple(pace), closes=closes)
        for table, (pace, closes) in zip(header.tables, hours, strict=True)
    ]
    return msgspec.structs.replace(header, tables=tables)


class Call(msgspec.Struct, frozen=True):
    """A wrapper's argument `of` is a list of these, as dicts."""

    strategy: str
    arguments: dict[str, Any]


def call_of(strategy: Strategy) -> Call:
    """Each argument is read from the attribute of its name. One that is no data is left out."""
    return Call(strategy_name(type(strategy)), _arguments(strategy, 0))


def can_rebuild(strategy: Strategy, call: Call) -> bool:
    """Whether the call gives just this strategy, as it does a built-in that nobody has altered."""
    with suppress(InputError):
        return _same(recipe_of(call).build({}), strategy)
    return False


def recipe_of(call: Call, without: Collection[str] = ()) -> Recipe:
    """Only by the list of built-ins: a name in a log must never lead to a file."""
    if call.strategy not in BUILT_IN:
        raise InputError(f"the log's {quote(call.strategy)} is not built in; give the strategy")
    kind = BUILT_IN[call.strategy]
    try:
        wrapped = msgspec.convert(call.arguments.get("of", []), list[Call])
    except msgspec.ValidationError as error:
        raise InputError(f"the log's {call.strategy} is malformed; give the strategy") from error
    defaults = _parameters(kind)
    arguments = {
        name: value
        for name, value in call.arguments.items()
        if name not in ("of", *without) and value != defaults.get(name)
    }
    return Recipe(call.strategy, kind, arguments, tuple(recipe_of(c, without) for c in wrapped))


def in_words(call: Call, unlike: Mapping[str, Any] | None = None) -> str:
    """As in `martingale(on=17, stake=5)`, with the arguments that are `unlike` these others."""
    others, shown = unlike or {}, list[str]()
    for name, value in call.arguments.items():
        if value == others.get(name):
            continue
        if name == "of" and call.strategy in BUILT_IN:
            with suppress(msgspec.ValidationError):
                shown += map(in_words, msgspec.convert(value, list[Call]))
        elif isinstance(value, str) and "\n" in value:  # a whole file's text
            shown.append(f"{name}=...")
        else:
            shown.append(f"{name}={'usual' if value is None else value}")
    return f"{call.strategy}({', '.join(shown)})"


@lru_cache(maxsize=256)
def _parameters(kind: type) -> dict[str, Any]:
    """The constructor's, each with its default as data."""
    parameters = inspect.signature(kind).parameters
    return dict.fromkeys(parameters) | _fields({n: p.default for n, p in parameters.items()}, 0)


def _arguments(strategy: Strategy, depth: int) -> dict[str, Any]:
    kind: type = type(strategy)
    held, found = as_called(strategy), dict[str, Any]()
    for name in _parameters(kind):
        if name == "of" and isinstance(strategy, Wrapper):
            # `Capped` keeps a spare copy as a second part.
            several = inspect.signature(kind).parameters[name].kind.name == "VAR_POSITIONAL"
            found[name] = strategy.parts if several else strategy.parts[:1]
        else:
            # Statically, so that no property of a user's is run.
            found[name] = held.get(name, inspect.getattr_static(strategy, name, Ellipsis))
            if inspect.ismemberdescriptor(found[name]):
                found[name] = getattr(strategy, name, Ellipsis)
    if any(value is Ellipsis for value in found.values()):  # it is kept under another name
        found |= held
    return _fields(found, depth)


def _fields(values: Mapping[str, Any], depth: int) -> dict[str, Any]:
    fields = {}
    for name, value in values.items():
        with suppress(ValueError):
            fields[name] = _data(value, depth + 1)
    return fields


def _data(value: Any, depth: int) -> Any:
    """As JSON holds it. Raises `ValueError` for anything else, and for what is very large."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str | Fraction | Decimal):
        if len(text := str(value)) <= _MAX_CHARACTERS:
            return text.encode().decode()
    elif isinstance(value, Integral):
        # `str` fails past the digits that can be read again, and tells the pocket 00 from 0.
        return int(value) if str(value) == str(int(value)) else str(value)
    elif isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    elif depth < _MAX_DEPTH:
        if isinstance(value, Strategy):
            name, arguments = strategy_name(type(value)), _arguments(value, depth + 1)
            return {"strategy": name, "arguments": arguments}
        if isinstance(value, dict) and len(value) <= _MAX_ITEMS:
            return {_data(str(key), 0): _data(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range | set | frozenset) and len(value) <= _MAX_ITEMS:
            items = [_data(item, depth + 1) for item in value]
            return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    raise ValueError


def _same(rebuilt: Any, given: Any) -> bool:
    if isinstance(rebuilt, Strategy):
        if type(given) is not type(rebuilt):
            return False
        held = as_called(given)
        return all(
            _same(getattr(rebuilt, name, Ellipsis), held.get(name, getattr(given, name, None)))
            for name in {*vars(rebuilt), *held}
        )
    if isinstance(rebuilt, tuple) and isinstance(given, tuple):
        return len(rebuilt) == len(given) and all(map(_same, rebuilt, given))
    return str(rebuilt) == str(given)
