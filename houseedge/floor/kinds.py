"""Reads one `[players.NAME]` section of a floor."""

import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from agents.asking import ask
from agents.copying import copy_strategy
from agents.shoe import Shoe
from agents.strategies import BUILT_IN
from agents.strategies.wrapper import within
from agents.strategy import Strategy, View
from agents.table import HOUR, SECOND
from agents.view import Surroundings
from games.card_game import CardGame
from games.errors import InputError, quote
from games.game import spelling
from games.money import Amount, positive
from houseedge.display.numbers import counted
from houseedge.floor import sections
from houseedge.floor.plan import Kind, Pit
from houseedge.floor.sections import Section, Value, amounts, by_hour, duration, is_list, match
from houseedge.inputs.options import SetupOptions, unlimited
from houseedge.inputs.rules import read_rules
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe
from houseedge.inputs.visits import read_visit

_VISIT_KEYS = "credit bankroll rounds stop_win stop_loss when_short when_capped".split()
PLAYER_KEYS = [
    *"arrivals tables patience_minutes stay_minutes thinking_seconds highest_minimum".split(),
    *"strategy on stake param count".split(),
    *_VISIT_KEYS,
]
_MAX_AN_HOUR = 1_000_000
_SUPPLY = "supply yours with --strategy NAME=FILE.py:Class, or `strategies` in Python"


def read_kind(
    name: str,
    section: Section,
    pits: Sequence[Pit],
    length: int,
    chip: Fraction,
    strategies: Mapping[str, StrategyLike],
) -> Kind:
    section.require("arrivals", "20")
    section.require("stay_minutes", "45")
    strategy = section.read("strategy", lambda value: _strategy(value, strategies), "flat")
    param = section.read("param", lambda value: sections.settings(_refuse_code(value)), {})
    with section.blaming("strategy"):
        recipe, param = _recipe(strategy, param)
    chosen = section.read("tables", lambda value: _chosen(value, pits))
    if "count" in section and not any(isinstance(pit.game, CardGame) for pit in chosen):
        raise InputError(
            f"{section.key('count')}: this is a system for counting cards, and their tables have "
            "none; for how many come, use arrivals"
        )
    thinking = section.read("thinking_seconds", lambda value: duration(value, SECOND), [0, 0])
    if thinking is None:
        raise InputError(f"{section.key('thinking_seconds')}: it cannot be unlimited; give a mean")
    period, arrivals = section.read("arrivals", lambda value: _arrivals(value, length))
    bankroll = stake = highest = None
    if "bankroll" in section:
        bankroll = section.read("bankroll", lambda value: amounts(value, "the bankroll", chip, 0))
    if is_list(section.get("stake")):
        stake = section.read("stake", lambda value: amounts(value, "the stake", chip))
    if not unlimited(section.get("highest_minimum", "unlimited")):
        highest = section.read("highest_minimum", lambda value: amounts(value, "it", chip))
    # Both ends of the ranges are checked, and the top is kept.
    for end in (0, -1) if stake or is_list(section.get("bankroll")) else (-1,):
        made = {pit.name: _setup(section, end, recipe, param, pit, chip) for pit in chosen}
    smallest = made[chosen[0].name][2]
    return Kind(
        name=name,
        arrivals=arrivals,
        period=period,
        patience=section.read("patience_minutes", duration, "unlimited"),
        stay=section.read("stay_minutes", duration),
        thinking=thinking if "thinking_seconds" in section else None,
        stake=stake,
        bankroll=bankroll,
        highest_minimum=highest,
        smallest_bet=None if smallest is None or "highest_minimum" in section else smallest / chip,
        setups={pit: setup for pit, (setup, _, _) in made.items()},
        recipe=recipe,
        options={pit: options for pit, (_, options, _) in made.items()},
    )


def _arrivals(value: object, length: int) -> tuple[int, tuple[float, ...]]:
    """The period, and the mean number in each. The numbers given are always rates an hour."""
    hours, halves = -(-length // HOUR), -(-2 * length // HOUR)
    listed = len(value) if is_list(value) else hours
    if listed not in (hours, halves):
        raise InputError(
            f"the night has {counted(hours, 'hour')}, and this lists {listed:,}; give a rate an "
            f"hour for each hour, for each of its {halves:,} half hours, or one for all"
        )
    parts = 1 if listed == hours else 2
    rates = by_hour(value, listed, lambda rate: sections.amount_from_zero(rate, _MAX_AN_HOUR))
    return HOUR // parts, tuple(float(rate / parts) for rate in rates)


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
    end: int,
    recipe: Recipe,
    param: Mapping[str, Any],
    pit: Pit,
    chip: Fraction,
) -> tuple[Setup, SetupOptions, Amount | None]:
    """For one `end` of any ranges, and whether or not the player can afford the pit.

    The options go in one at a time, so that a fault is laid to the key that brought it.
    """
    most = "unlimited" if pit.maximum is None else pit.maximum * chip
    options: Any = {"chip": chip, "bankroll": 0, "credit": "unlimited"}
    options |= {"table_min": chip, "table_max": most}
    defaults = {"bankroll": 100, "credit": 0}
    for key in _VISIT_KEYS:
        value = section.get(key, defaults.get(key))
        if key == "bankroll" and is_list(value):
            value = value[end]
        with section.blaming(key):
            if key == "credit":
                read_rules(pit.game, {"chip": chip, "bankroll": chip * 10**200, "credit": value})
            elif value is not None:
                options |= {key: value, "credit": section.get("credit", 0)}
                read_rules(pit.game, options)
    # Closing time ends every visit, so the rounds need no limit even on unlimited credit.
    options.setdefault("rounds", "unlimited")
    if "bankroll" not in section:
        del options["bankroll"]
    elsewhere = f"list only the tables that suit in {section.key('tables')}"
    if "on" in section:
        with section.blaming("on"):
            try:
                options["on"] = pit.game.wager(section.get("on"))
            except InputError as error:
                raise InputError(f"{error} (or {elsewhere})") from error
    if "stake" in section:
        options["stake"] = section.read(
            "stake", lambda value: positive(value[end] if is_list(value) else value, "the stake")
        )
    if "count" in section and isinstance(pit.game, CardGame):
        with section.blaming("count"):
            options["count"] = section.get("count")
            setup_at(pit.game, "flat", {"count": options["count"], "bankroll": 10**9})
    options["param"] = param
    with section.blaming("param" if "param" in section else "strategy"):
        setup, smallest = read_visit(pit.game, recipe, options, pit.minimums[0], chip)
    if all(type(part) in BUILT_IN.values() for part in within(setup.strategy)):
        game, rules = pit.game, setup.rules
        count = Shoe(game, 0).count(rules.count) if isinstance(game, CardGame) else None
        around = Surroundings(count=count)
        view = View(game, game.start, {}, rules.bankroll, 1, chip, random.Random, around)
        with section.blaming("strategy"):
            try:
                ask(copy_strategy(setup.strategy), view)
            except InputError as error:
                raise InputError(f"at tables.{pit.name}, {error} (or {elsewhere})") from error
    return setup, options, smallest
