"""Reads one `[players.NAME]` section of a floor."""

import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from agents.asking import ask
from agents.copying import copy_strategy
from agents.strategies import BUILT_IN
from agents.strategies.wrapper import within
from agents.strategy import Strategy, View
from games.errors import InputError, quote
from games.game import spelling
from games.money import positive
from houseedge.floor import sections
from houseedge.floor.plan import SECOND, Kind, Pit
from houseedge.floor.sections import Section, Value, duration, match
from houseedge.inputs.rules import read_rounds, read_rules
from houseedge.inputs.setups import Setup, read_setup
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe

_VISIT_KEYS = "credit bankroll rounds stop_win stop_loss when_short when_capped".split()
PLAYER_KEYS = [
    *"arrivals tables patience_minutes stay_minutes thinking_seconds".split(),
    *"strategy on stake param".split(),
    *_VISIT_KEYS,
]
_MAX_AN_HOUR = 1_000_000
_SUPPLY = "supply yours with --strategy NAME=FILE.py:Class, or `strategies` in Python"


def read_kind(
    name: str,
    section: Section,
    pits: Sequence[Pit],
    hours: int,
    chip: Fraction,
    max_credit: int | None,
    strategies: Mapping[str, StrategyLike],
) -> Kind:
    section.require("arrivals", "20")
    section.require("stay_minutes", "45")
    strategy = section.read("strategy", lambda value: _strategy(value, strategies), "flat")
    param = section.read("param", lambda value: sections.settings(_refuse_code(value)), {})
    with section.blaming("strategy"):
        recipe, param = _recipe(strategy, param)
    chosen = section.read("tables", lambda value: _chosen(value, pits))
    thinking = section.read("thinking_seconds", lambda value: duration(value, SECOND), [0, 0])
    if thinking is None:
        raise InputError(f"{section.key('thinking_seconds')}: it cannot be unlimited; give a mean")
    return Kind(
        name=name,
        arrivals=section.read("arrivals", lambda value: _arrivals(value, hours)),
        patience=section.read("patience_minutes", duration, "unlimited"),
        stay=section.read("stay_minutes", duration),
        thinking=thinking if "thinking_seconds" in section else None,
        setups={pit.name: _setup(section, recipe, param, pit, chip, max_credit) for pit in chosen},
    )


def _arrivals(value: object, hours: int) -> tuple[float, ...]:
    if not isinstance(value, Sequence) or isinstance(value, str):
        return (float(sections.amount_from_zero(value, _MAX_AN_HOUR)),) * hours
    if len(value) != hours:
        raise InputError(
            f"the night has {hours:,} hours, and this lists {len(value):,}; "
            "give a number for each hour, or one number for all"
        )
    return tuple(float(sections.amount_from_zero(rate, _MAX_AN_HOUR)) for rate in value)


def _chosen(value: object, pits: Sequence[Pit]) -> Sequence[Pit]:
    if value is None:
        return pits
    typed = value if isinstance(value, list | tuple) else [value]
    if not typed:
        raise InputError("name at least one, or leave it out to mean all")
    known = [pit.name for pit in pits]
    names = {match(name, known, "tables") for name in dict.fromkeys(map(str, typed))}
    return [pit for pit in pits if pit.name in names]


def _strategy(value: object, supplied: Mapping[str, StrategyLike]) -> StrategyLike:
    """Text names built-ins, or one that the caller supplied."""
    for name, strategy in supplied.items():
        if isinstance(value, str) and spelling(name) == spelling(value):
            return strategy
    if not isinstance(value, str | Strategy | type):
        raise InputError(f'write a name in quotes, such as "flat", not {quote(value)}')
    return _refuse_code(value)


def _recipe(strategy: StrategyLike, param: Mapping[str, Any]) -> tuple[Recipe, dict[str, Any]]:
    try:
        return read_recipe(strategy, param)
    except InputError as error:
        raise InputError(str(error).replace("or FILE.py:Class", f"or {_SUPPLY}")) from error


def _refuse_code(value: Value) -> Value:
    """A wrapper's arguments name strategies too, so all text is searched for the name of a file."""
    if isinstance(value, str) and (":" in value or ".py" in value.lower()):
        raise InputError(f"a floor cannot name code; write a NAME as the strategy, and {_SUPPLY}")
    if isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            _refuse_code(inner)
    return value


def _setup(
    section: Section,
    recipe: Recipe,
    param: Mapping[str, Any],
    pit: Pit,
    chip: Fraction,
    max_credit: int | None,
) -> Setup:
    """The options go in one at a time, so that a fault is laid to the key that brought it."""
    options: Any = {"chip": chip, "bankroll": 0, "credit": "unlimited", **pit.limits}
    defaults = {"bankroll": 100, "credit": 0}
    for key in _VISIT_KEYS:
        value = section.get(key, defaults.get(key))
        with section.blaming(key):
            if key == "credit":
                read_rules(pit.game, {"chip": chip, "bankroll": chip * 10**200, "credit": value})
            elif value is not None:
                options |= {key: value, "credit": section.get("credit", 0)}
                read_rules(pit.game, options)
    rounds = options.pop("rounds", "unlimited")
    elsewhere = f"list only the tables that suit in {section.key('tables')}"
    if "on" in section:
        with section.blaming("on"):
            try:
                options["on"] = pit.game.wager(section.get("on"))
            except InputError as error:
                raise InputError(f"{error} (or {elsewhere})") from error
    if "stake" in section:
        options["stake"] = section.read("stake", lambda value: positive(value, "the stake"))
    with section.blaming("param" if "param" in section else "strategy"):
        setup = read_setup(pit.game, recipe, options | {"param": param})
    # Closing time ends every visit, so the rounds need no limit even on unlimited credit.
    rules = attrs.evolve(setup.rules, rounds=read_rounds(rounds))
    if max_credit is not None and rules.bankroll + max_credit < rules.table_min:
        raise InputError(
            f"{section.key('bankroll')}: with the most that bank.credit lends, it cannot cover "
            f"the minimum at tables.{pit.name}; raise either"
        )
    if all(type(part) in BUILT_IN.values() for part in within(setup.strategy)):
        view = View(pit.game, pit.game.start, {}, rules.bankroll, 1, chip, random.Random)
        with section.blaming("strategy"):
            try:
                ask(copy_strategy(setup.strategy), view)
            except InputError as error:
                raise InputError(f"at tables.{pit.name}, {error} (or {elsewhere})") from error
    return attrs.evolve(setup, rules=rules)
