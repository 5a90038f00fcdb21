"""From a floor's file, or the same data as a mapping, to a checked `Floor`. No code is run."""

import math
import os
import random
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import attrs

from agents.copying import copy_strategy
from agents.strategies import BUILT_IN, Flat
from agents.strategies.wrapper import within
from agents.strategy import Strategy, View
from agents.strategy_calls import ask
from agents.table import DAY, HOUR, Pace
from agents.view import TableContext
from games.errors import InputError, quote, suggest
from games.game import Game
from games.money import Amount, show, to_credits
from games.spellings import spelling
from houseedge.casino.table import read_seats
from houseedge.display.numbers import counted
from houseedge.engines.rounding import chip_needed, typed_stakes, watching
from houseedge.family import family_of
from houseedge.files.paths import FilePath, expanded
from houseedge.files.reading import read_toml
from houseedge.floor.plan import Floor, Pit, PlayerKind, Range
from houseedge.floor.schema import (
    MAX_TABLES,
    BankSection,
    FloorFile,
    PlayersSection,
    Tables,
    TablesSection,
    match,
)
from houseedge.inputs.chips import Stakes, common_chip, finer_chip, require_chip, with_fine_chip
from houseedge.inputs.games import GAME_NAMES, load_game
from houseedge.inputs.options import SetupOptions, TableOptions, unlimited
from houseedge.inputs.rules import read_chip, read_chips, read_rules
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe
from houseedge.inputs.validation import blaming, check_format, is_list, validate
from houseedge.inputs.visits import read_visit

Value = TypeVar("Value")
FloorLike = FilePath | Mapping[str, Any]
MAX_SHIFTS = 2000
MAX_VISITORS = 1_000_000
MAX_SEAT_ROUNDS = 100_000_000
_VISIT_KEYS = "credit bankroll rounds stop_win stop_loss when_short when_capped".split()
_SUPPLY = "supply yours with --strategy NAME=FILE.py:Class, or `strategies` in Python"


def read_floor(
    source: FloorLike,
    counts: Mapping[str, Any] | None = None,
    bank: object = None,
    strategies: Mapping[str, StrategyLike] | None = None,
) -> Floor:
    """`counts` and `bank` replace the numbers of tables and the reserve that the source gives."""
    for name, value in {"tables": counts, "strategies": strategies}.items():
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"`{name}` must be a dict by name, not {quote(value)}")
    if not isinstance(source, Mapping | str | os.PathLike):
        raise InputError(f"a floor is a file or a mapping, not {quote(source)}")
    if isinstance(source, Mapping):
        data, path = source, Path("floor")
    else:
        data, path = read_toml(source), expanded(source)
    with nullcontext() if data is source else blaming(path.name):
        check_format(data)
        file: FloorFile = validate(data, FloorFile)
        for name, count in (counts or {}).items():
            section = file.tables[match(name, list(file.tables), "tables")]
            if count is not None:
                section.count = validate(count, Tables | list[Tables], section.at("count"))
        build = partial(_floor, file, path, bank, strategies or {})
        if file.chip is None:
            return with_fine_chip(lambda chip: _fit_for_its_bets(build(chip)))
        with blaming("chip"):
            chip = read_chip(file.chip)
        return build(chip)


def _fit_for_its_bets(floor: Floor) -> Floor:
    """Of a range of stakes, a kind's setups have the top, and rounding shows most at the bottom."""
    chips = [floor.chip]
    for kind in floor.kinds:
        for pit, setup in kind.setups.items():
            chips.append(chip_needed(setup))
            if kind.stake:
                wager = setup.game.wager(kind.options[pit].get("on", setup.game.usual_wager))
                bets: Stakes = {(wager, kind.stake.least * floor.chip): 1}
                chips.append(finer_chip(setup.game, [], bets, floor.chip))
    require_chip(common_chip(chips), floor.chip)
    return attrs.evolve(floor, kinds=tuple(map(_watched, floor.kinds)))


def _watched(kind: PlayerKind) -> PlayerKind:
    """A floor cannot start again, so a typed stake that no trial met is an error in play."""
    setups = {pit: watching(setup, typed_stakes(setup)) for pit, setup in kind.setups.items()}
    return attrs.evolve(kind, setups=setups)


def _floor(
    file: FloorFile,
    path: Path,
    reserve: object,
    strategies: Mapping[str, StrategyLike],
    chip: Fraction,
) -> Floor:
    clock, length = file.opens or 0, _length(file)

    def chips(amount: Amount | None, key: str) -> int | None:
        return None if amount is None else read_chips(amount, key, chip, least=0)

    bank = file.bank or BankSection()
    funds = chips(bank.reserve, "bank.reserve")
    if reserve is not None:
        funds = None if unlimited(reserve) else read_chips(reserve, "the bank", chip)

    pits = [
        _pit(name, each, path.parent, clock, length, chip) for name, each in file.tables.items()
    ]
    _check_table_limits(pits)

    kinds = [
        _player_kind(kind, section, pits, length, chip, strategies, path.parent)
        for kind, section in file.players.items()
    ]
    named = {spelling(section.strategy) for section in file.players.values()}
    for unused in (name for name in strategies if spelling(name) not in named):
        raise InputError(f'no players use {quote(unused)}; give some strategy = "{unused}"')
    floor = Floor(
        name=(path.stem if file.name is None else file.name)[:100],
        clock=clock,
        length=length,
        queue=file.queue,
        chip=chip,
        reserve=funds,
        max_credit=chips(bank.credit, "bank.credit"),
        pits=tuple(pits),
        kinds=tuple(kinds),
    )
    if floor.visitors > MAX_VISITORS:
        raise InputError(
            f"players: more than {MAX_VISITORS:,} would arrive in a night, the limit; "
            "lower the arrivals or the hours"
        )
    if funds is not None and funds < floor.minimums[0]:
        raise InputError(
            f"bank.reserve: {show(to_credits(funds, chip))} could not pay even the smallest bet, "
            f"of {show(to_credits(floor.minimums[0], chip))}; raise it"
        )
    return floor


def _length(file: FloorFile) -> int:
    if file.closes is None:
        if file.hours is None:
            raise InputError(
                'hours is missing; add hours = 6, or opens = "20:00" and closes = "02:00"'
            )
        if not file.hours:
            raise InputError("hours: a night must last some time; give more than 0")
        return file.hours
    if file.hours is not None:
        raise InputError("closes and hours both say when the night ends; remove one")
    if file.opens is None:
        raise InputError('opens is missing; add opens = "20:00"')
    return (file.closes - file.opens) % DAY or DAY


def _pit(
    name: str, section: TablesSection, folder: Path, clock: int, length: int, chip: Fraction
) -> Pit:
    def by_hour(field: str, value: Value | list[Value]) -> tuple[Value, ...]:
        hours = -(-length // HOUR)
        if isinstance(value, list) and len(value) != hours:
            raise InputError(
                f"{section.at(field)}: the night has {counted(hours, 'hour')}, and this lists "
                f"{len(value):,}; give a number for each hour, or one number for all"
            )
        return tuple(value) if isinstance(value, list) else (value,) * hours

    with blaming(section.at("game")):
        source = _game_source(section.game, folder)
    with blaming(section.at("rule" if section.rule else "game")):
        game = load_game(source, section.rule or {})
    with blaming(section.at("seats")):
        seats = read_seats(game, section.seats)
    if not section.betting_seconds:
        raise section.fault("betting_seconds", "lets nobody bet; give 0.001 or more")
    least = (
        game.usual_limits.get("table_min", chip) if section.table_min is None else section.table_min
    )
    minimums = [read_chips(m, section.at("table_min"), chip) for m in by_hour("table_min", least)]
    limits: TableOptions = {"chip": chip, "bankroll": 0, "credit": "unlimited"}
    limits |= {"table_min": max(minimums) * chip, "table_max": section.table_max}
    with blaming(section.at("table_max")):
        maximum = read_rules(game, limits).table_max
    opens, closes = _opening_hours(section, clock, length)
    pit = Pit(
        name=name,
        game=game,
        counts=by_hour("count", section.count),
        seats=seats,
        opens=opens,
        closes=closes,
        pace=Pace(section.betting_seconds, section.settling_seconds, section.seconds_per_player),
        minimums=tuple(minimums),
        maximum=maximum,
        costs=tuple(cost / chip for cost in by_hour("cost_per_hour", section.cost_per_hour)),
        scheduled=False,
        move_at_closing=section.move_at_closing,
    )
    return pit.with_counts(section.count)


def _game_source(value: object, folder: Path) -> Any:
    if isinstance(value, Game | type):
        return value
    if isinstance(value, str | os.PathLike) and str(value).lower().endswith(".toml"):
        return str(folder / expanded(value))
    if not isinstance(value, str) or spelling(value) not in GAME_NAMES:
        fix = suggest(value, GAME_NAMES)
        raise InputError(f"there is no game {quote(value)}; {fix} (or FILE.toml)")
    return value


def _opening_hours(section: TablesSection, clock: int, length: int) -> tuple[int, int]:
    """A table's times of day, as the first such moments of the night."""
    opens = 0 if section.opens is None else (section.opens - clock) % DAY
    closes = length if section.closes is None else (section.closes - clock) % DAY or DAY
    for field, outside in {"opens": opens >= length, "closes": closes > length}.items():
        if length > DAY and getattr(section, field) is not None:
            raise InputError(f"{section.at(field)}: on a floor open over 24 hours, leave it out")
        if outside:
            raise InputError(
                f"{section.at(field)}: the floor is shut at that time; "
                "choose one between the floor's own `opens` and its closing"
            )
    if closes <= opens:
        raise section.fault("closes", "must come after `opens`; correct either")
    return opens, closes


def _check_table_limits(pits: list[Pit]) -> None:
    count = sum(pit.count for pit in pits)
    if not 0 < count <= MAX_TABLES:
        raise InputError(
            f"tables: there are {count:,}; set counts that add up to 1 to {MAX_TABLES}"
        )
    changes = (pair for pit in pits for pair in pairwise((0, *pit.counts)))
    if sum(max(0, after - before) for before, after in changes) > MAX_SHIFTS:
        raise InputError(
            f"tables: they open more than {MAX_SHIFTS:,} times in a night, the limit; "
            "change the counts less often, or play a shorter night"
        )
    seat_rounds = 0
    for pit in pits:
        full = pit.pace.betting + pit.pace.settling + pit.pace.each_player * pit.seats
        seat_rounds += sum(pit.seats * ((s.closes - s.opens) // full) for s in pit.shifts())
    if seat_rounds > MAX_SEAT_ROUNDS:
        raise InputError(
            f"tables: seats times rounds could pass {MAX_SEAT_ROUNDS:,} in a night, the limit; "
            "lower the hours or the seats, or raise betting_seconds"
        )


def _player_kind(
    name: str,
    section: PlayersSection,
    pits: Sequence[Pit],
    length: int,
    chip: Fraction,
    strategies: Mapping[str, StrategyLike],
    folder: Path,
) -> PlayerKind:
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
    if section.count is not None and not any(family_of(pit.game).deals_cards for pit in chosen):
        raise InputError(
            f"{section.at('count')}: this is a system for counting cards, and their tables have "
            "none; for how many come, use arrivals"
        )
    hands = _play_of_hands(section, chosen, folder)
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
        made = {
            pit.name: _setup_at_pit(section, end, recipe, param, hands, pit, chip) for pit in chosen
        }
    smallest = made[chosen[0].name][2] if section.highest_minimum is None else None
    return PlayerKind(
        name=name,
        arrivals=arrivals,
        period=period,
        patience=section.patience_minutes,
        stay=section.stay_minutes,
        thinking=section.thinking_seconds,
        stake=stake,
        bankroll=bankroll,
        highest_minimum=highest,
        smallest_bet=None if smallest is None else smallest / chip,
        setups={pit: setup for pit, (setup, _, _) in made.items()},
        recipe=recipe,
        options={pit: options for pit, (_, options, _) in made.items()},
    )


def _play_of_hands(section: PlayersSection, pits: Sequence[Pit], folder: Path) -> dict[str, Any]:
    """The options `play` and `mistakes`, checked. The chart is read once, from beside the floor."""
    options = {key: getattr(section, key) for key in ("play", "mistakes")}
    game = next((pit.game for pit in pits if family_of(pit.game).takes_charts), pits[0].game)
    if section.play is not None:
        with blaming(section.at("play")):
            options["play"] = family_of(game).read_chart(folder / expanded(section.play))
    if section.mistakes is not None:
        with blaming(section.at("mistakes")):
            family_of(game).charted(Flat(), None, section.mistakes)
    return options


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


def _setup_at_pit(
    section: PlayersSection,
    end: int,
    recipe: Recipe,
    param: Mapping[str, Any],
    hands: Mapping[str, Any],
    pit: Pit,
    chip: Fraction,
) -> tuple[Setup, SetupOptions, Amount | None]:
    """The setup, its options and the smallest given stake, at one `end` of any ranges.

    The options are added one at a time, so that an error can name the key that caused it. A
    visitor who cannot afford the pit is no error: they are priced out.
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
    if section.count is not None and family_of(pit.game).deals_cards:
        with blaming(section.at("count")):
            options["count"] = section.count
            setup_at(pit.game, "flat", {"count": options["count"], "bankroll": 10**9})
    if family_of(pit.game).takes_charts:
        options |= hands
    options["param"] = param
    with blaming(section.at("param" if section.param is not None else "strategy")):
        setup, smallest = read_visit(pit.game, recipe, options, pit.minimums[0])
    if all(type(part) in BUILT_IN.values() for part in within(setup.strategy)):
        game, rules = pit.game, setup.rules
        shoe = family_of(game).shoe(0)
        context = TableContext(shoe=shoe.count(rules.count) if shoe else None)
        view = View(game, game.start, {}, rules.bankroll, 1, chip, random.Random, context)
        with blaming(section.at("strategy")):
            try:
                ask(copy_strategy(setup.strategy), view)
            except InputError as error:
                raise InputError(f"at tables.{pit.name}, {error} (or {elsewhere})") from error
    return setup, options, smallest
