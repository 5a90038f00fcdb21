"""Reads one `[players.NAME]` section of a floor."""

import math
import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from agents.asking import ask
from agents.copying import copy_strategy
from agents.shoe import Shoe
from agents.strategies import BUILT_IN
from agents.strategies.wrapper import within
from agents.strategy import Strategy, View
from agents.table import HOUR
from agents.view import Surroundings
from games.card_game import CardGame
from games.errors import InputError, quote
from games.game import spelling
from games.money import Amount, show
from houseedge.display.numbers import counted
from houseedge.floor.plan import Kind, Pit, Range
from houseedge.floor.sections import PlayersSection, match
from houseedge.inputs.options import SetupOptions, unlimited
from houseedge.inputs.rules import read_chips, read_rules
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe
from houseedge.inputs.validation import blaming, is_list
from houseedge.inputs.visits import read_visit

_VISIT_KEYS = "credit bankroll rounds stop_win stop_loss when_short when_capped".split()
Value = TypeVar("Value")
_SUPPLY = "supply yours with --strategy NAME=FILE.py:Class, or `strategies` in Python"


def read_kind(
    name: str,
    section: PlayersSection,
    pits: Sequence[Pit],
    length: int,
    chip: Fraction,
    strategies: Mapping[str, StrategyLike],
) -> Kind:
    with blaming(section.at("param")):
        param = _refuse_code(section.param or {})
    with blaming(section.at("strategy")):
        recipe, param = _recipe(_strategy(section.strategy, strategies), param)
    with blaming(section.at("tables")):
        known = [pit.name for pit in pits]
        names = {
            match(each, known, "tables")
            for each in dict.fromkeys(map(str, section.tables or known))
        }
    chosen = [pit for pit in pits if pit.name in names]
    if section.count is not None and not any(isinstance(pit.game, CardGame) for pit in chosen):
        raise InputError(
            f"{section.at('count')}: this is a system for counting cards, and their tables have "
            "none; for how many come, use arrivals"
        )
    period, arrivals = _arrivals(section, length)
    bankroll = stake = highest = None
    if section.bankroll is not None:
        bankroll = _range(section.bankroll, section.at("bankroll"), chip, least=0)
    if is_list(section.stake):
        stake = _range(section.stake, section.at("stake"), chip)
    if section.highest_minimum is not None and not unlimited(section.highest_minimum):
        highest = _range(section.highest_minimum, section.at("highest_minimum"), chip)
    # Both ends of the ranges are checked, and the top is kept.
    for end in (0, -1) if stake or is_list(section.bankroll) else (-1,):
        made = {pit.name: _setup(section, end, recipe, param, pit, chip) for pit in chosen}
    smallest = made[chosen[0].name][2]
    return Kind(
        name=name,
        arrivals=arrivals,
        period=period,
        patience=section.patience_minutes,
        stay=section.stay_minutes,
        thinking=section.thinking_seconds,
        stake=stake,
        bankroll=bankroll,
        highest_minimum=highest,
        smallest_bet=None
        if smallest is None or section.highest_minimum is not None
        else smallest / chip,
        setups={pit: setup for pit, (setup, _, _) in made.items()},
        recipe=recipe,
        options={pit: options for pit, (_, options, _) in made.items()},
    )


def _arrivals(section: PlayersSection, length: int) -> tuple[int, tuple[float, ...]]:
    """The period, and the mean number in each. The numbers given are always rates an hour."""
    hours, halves = -(-length // HOUR), -(-2 * length // HOUR)
    rates = section.arrivals if isinstance(section.arrivals, list) else [section.arrivals] * hours
    if len(rates) not in (hours, halves):
        raise InputError(
            f"{section.at('arrivals')}: the night has {counted(hours, 'hour')}, and this lists "
            f"{len(rates):,}; give a rate an hour for each hour, for each of its {halves:,} half "
            "hours, or one for all"
        )
    parts = 1 if len(rates) == hours else 2
    return HOUR // parts, tuple(float(rate / parts) for rate in rates)


def _range(value: object, key: str, chip: Fraction, least: int = 1) -> Range:
    """An amount, or the ends of a range. Between whole credits, a range has whole credits."""
    if not is_list(value):
        return Range(*[read_chips(value, key, chip, least)] * 2)
    if len(value) != 2:
        raise InputError(f"{key}: give one amount, or the least and the most, such as [5, 25]")
    low, high = (read_chips(end, key, chip, least) for end in value)
    if low > high:
        ends = ", ".join(show(chips * chip) for chips in (high, low))
        raise InputError(f"{key} is the wrong way round; put the least first, as [{ends}]")
    return Range(low, high, chip.denominator if math.gcd(low, high) % chip.denominator == 0 else 1)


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
    section: PlayersSection,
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
    for key in _VISIT_KEYS:
        value = getattr(section, key)
        if key == "bankroll":
            value = value[end] if is_list(value) else 100 if value is None else value
        with blaming(section.at(key)):
            if key == "credit":
                read_rules(pit.game, {"chip": chip, "bankroll": chip * 10**200, "credit": value})
            elif value is not None:
                options |= {key: value, "credit": section.credit}
                read_rules(pit.game, options)
    # Closing time ends every visit, so the rounds need no limit even on unlimited credit.
    options.setdefault("rounds", "unlimited")
    if section.bankroll is None:
        del options["bankroll"]
    elsewhere = f"list only the tables that suit in {section.at('tables')}"
    if section.on is not None:
        with blaming(section.at("on")):
            try:
                options["on"] = pit.game.wager(section.on)
            except InputError as error:
                raise InputError(f"{error} (or {elsewhere})") from error
    if section.stake is not None:
        options["stake"] = section.stake[end] if isinstance(section.stake, list) else section.stake
    if section.count is not None and isinstance(pit.game, CardGame):
        with blaming(section.at("count")):
            options["count"] = section.count
            setup_at(pit.game, "flat", {"count": options["count"], "bankroll": 10**9})
    options["param"] = param
    with blaming(section.at("param" if section.param is not None else "strategy")):
        setup, smallest = read_visit(pit.game, recipe, options, pit.minimums[0], chip)
    if all(type(part) in BUILT_IN.values() for part in within(setup.strategy)):
        game, rules = pit.game, setup.rules
        count = Shoe(game, 0).count(rules.count) if isinstance(game, CardGame) else None
        around = Surroundings(count=count)
        view = View(game, game.start, {}, rules.bankroll, 1, chip, random.Random, around)
        with blaming(section.at("strategy")):
            try:
                ask(copy_strategy(setup.strategy), view)
            except InputError as error:
                raise InputError(f"at tables.{pit.name}, {error} (or {elsewhere})") from error
    return setup, options, smallest
