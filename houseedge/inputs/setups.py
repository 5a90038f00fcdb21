"""A setup is all that decides a session, apart from the rolls."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any, cast

import attrs

from agents.copying import copy_strategy
from agents.isolation import build_once
from agents.origins import is_ours
from agents.policy import Policy
from agents.rules import TERMS_IN_CHIPS, Rules
from agents.strategies import (
    BUILT_IN,
    BoldPlay,
    Capped,
    Combined,
    Triggered,
)
from agents.strategies.progression import Progression
from agents.strategies.units import UNIT_SYSTEMS, fewest_units
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.cards.counts import count_system
from games.cards.game import has_spots
from games.errors import InputError
from games.game import Game
from games.money import Amount, exact, positive, show, to_credits
from houseedge.family import family_of
from houseedge.inputs.chips import finer_chip, is_chosen, typed_amounts
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import SetupOptions, unlimited
from houseedge.inputs.rules import USUAL_CHIP, read_chips, read_rules
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe
from houseedge.inputs.user_code import signature_of

AS_CALLED = "_as_called"


@attrs.frozen
class Setup:
    """`name` is what reports and logs call the player. `bank` is a finite reserve, in chips.

    Unless the user or the game chose the chip, a finer one may take its place. `low_stake` is a
    given stake that is under the table minimum, where only play can show whether it is bet.
    """

    game: Game
    strategy: Strategy
    rules: Rules
    name: str
    bank: int | None = None
    chip_is_chosen: bool = attrs.field(default=True, eq=False)
    minimum_is_chosen: bool = attrs.field(default=False, eq=False)
    low_stake: Amount | None = attrs.field(default=None, eq=False)

    @property
    def minimum_follows_chip(self) -> bool:
        """Whether the table minimum is just one chip, however fine that is."""
        return self.rules.table_min == 1 and not self.minimum_is_chosen

    def with_chip(self, chip: Fraction) -> "Setup":
        """The same setup in a chip that divides its own."""
        times, rules = int(self.rules.chip / chip), self.rules
        scaled = (n for n in TERMS_IN_CHIPS if n != "table_min" or not self.minimum_follows_chip)
        terms = {name: getattr(rules, name) and times * getattr(rules, name) for name in scaled}
        rules = attrs.evolve(rules, chip=chip, **terms)
        return attrs.evolve(self, rules=rules, bank=self.bank and times * self.bank)


def read_lone_setup(
    game: GameLike, strategy: StrategyLike, options: SetupOptions, bank: object = None
) -> Setup:
    """As `read_setup`, for a run of one strategy. A policy's own terms are then the defaults."""
    recipe, param = read_recipe(strategy, options.get("param") or {})
    terms = recipe.kind.table.solved_for if isinstance(recipe.kind, Policy) else {}
    usual = {name: terms[name] for name in (*TERMS_IN_CHIPS, "rounds", "chip") if name in terms}
    return read_setup(game, recipe, cast(SetupOptions, {**usual, **options, "param": param}), bank)


def read_setup(
    game: GameLike, strategy: StrategyLike | Recipe, options: SetupOptions, bank: object = None
) -> Setup:
    """Check the options, and the bank's reserve. One left out or None is the default."""
    recipe, param = read_recipe(strategy, options.get("param") or {})
    options = cast(SetupOptions, {**options, "param": param, "bank": bank})
    setup = setup_at(load_game(game, options.get("rule")), recipe, options)
    rules = setup.rules
    stakes = given_stakes(setup.strategy, recipe, options)
    start_from_minimum(setup, rules.table_min, bool(stakes))
    if stakes and min(stakes) < rules.table_min * rules.chip:
        setup = attrs.evolve(setup, low_stake=min(stakes))
        # A user's class may bet multiples of its stake, and `Combined` may add two together.
        kinds = {type(part) for part in within(setup.strategy)}
        if kinds <= set(BUILT_IN.values()) - {Combined}:
            raise stake_too_low(setup)
    ends = rules.rounds or rules.spans_at(setup.game) or rules.stop_win or rules.stop_loss
    if rules.credit is None and not ends:
        raise InputError(
            "with unlimited rounds and unlimited credit nothing would end a session; "
            "set a stop-win, a stop-loss or a number of rounds"
        )
    if bank is None or unlimited(bank):
        return setup
    return attrs.evolve(setup, bank=read_chips(bank, "the bank", rules.chip))


def setup_at(
    game: Game, strategy: StrategyLike | Recipe, options: SetupOptions, once: bool = True
) -> Setup:
    """For a game that is already loaded, in a casino that may end the session itself.

    The strategy is built `once` for a whole run, unless a model builds it in each session.
    """
    arguments = dict(options.get("param") or {})
    if options.get("on") is not None:
        arguments["on"] = game.wager(options["on"])
    if options.get("stake") is not None:
        arguments["stake"] = positive(options["stake"], "the stake")
    recipe, arguments = read_recipe(strategy, arguments)
    build = partial(recipe.build, arguments)
    built = copy_strategy(build_once(build) if once else build())
    if options.get("play") is not None or options.get("mistakes") is not None:
        built = family_of(game).charted(built, options.get("play"), options.get("mistakes"))
    if not (chosen := is_chosen(game, options.get("chip"))):
        options = {**options, "chip": chip_for_strategy(game, built, options)}
    rules = read_rules(game, options)
    minimum = not chosen and options.get("table_min") is not None
    if (count := options.get("count")) is not None:
        family_of(game).check_countable()
        rules = attrs.evolve(rules, count=count_system(count))
    for part in within(built):
        _prepare(part, game, rules)
    return Setup(game, built, rules, recipe.name, chip_is_chosen=chosen, minimum_is_chosen=minimum)


def chip_for_strategy(
    game: Game, strategy: Strategy, options: SetupOptions, chip: Fraction = USUAL_CHIP
) -> Fraction:
    """The chip that the options and the strategy's own `stake` and `on` need."""
    amounts, stakes = typed_amounts(options), {}
    for part in within(strategy):
        own = getattr(part, "stake", None)
        stake = own if isinstance(own, Real) else options.get("stake")
        amounts += [stake, part.at if isinstance(part, Capped) else None]
        if isinstance(part, Policy):
            amounts.append(part.table.solved_for.get("chip"))
        elif stake is not None or isinstance(part, Progression):
            with suppress(InputError):  # a user's class may keep anything under these names
                on = getattr(part, "on", options.get("on"))
                wager = game.usual_wager if on is None else game.wager(on)
                stakes[wager, positive(stake or game.usual_stake, "")] = 1
    return finer_chip(game, amounts, stakes, chip)


def given_stakes(built: Strategy, recipe: Recipe, options: SetupOptions) -> list[Amount]:
    """The smallest bet of each part of the strategy whose stake the user gave."""
    typed = options.get("stake") is not None or "stake" in options.get("param", ())
    typed |= recipe.fixes("stake")
    stakes = []
    for part in within(built):
        if not isinstance(stake := getattr(part, "stake", None), Real):
            continue
        # One that came already built shows a given stake by its not being the default.
        argument = signature_of(type(part)).parameters.get("stake")
        if typed or isinstance(part, Progression) or (argument and stake != argument.default):
            stakes.append(exact(stake, "the stake") * fewest_units(part))
    if not stakes and options.get("stake") is not None:
        return [exact(options["stake"], "the stake")]
    return stakes


def stake_too_low(setup: Setup) -> InputError:
    rules = setup.rules
    fix = "lower the table minimum" if rules.table_min > 1 else "set a smaller chip and minimum"
    return InputError(
        f"{setup.name} would bet {show(setup.low_stake or 0)}, which is under the table minimum "
        f"of {show(rules.table_min * rules.chip)}; raise the stake, or {fix}"
    )


def start_from_minimum(setup: Setup, minimum: int, any_given: bool) -> None:
    """Raise each system's default stake until its smallest bet is `minimum` chips.

    Raising each bet instead would flatten a system: 1, 2, 4 would all become the minimum.
    """
    least = minimum * setup.rules.chip
    for part in within(setup.strategy):
        if isinstance(part, (Progression, *UNIT_SYSTEMS)) and not (any_given and part.stake):
            stake, units = part.stake or setup.game.usual_stake, fewest_units(part)
            if stake * units < least and isinstance(part, Progression):
                units = _own_first_units(part) or units
            if stake * units < least:
                chips = math.ceil(Fraction(minimum) / units)
                _fill_in(part, "stake", to_credits(chips, setup.rules.chip))


def _own_first_units(system: Progression) -> Amount | None:
    """Those of a user's own `units`, which need not start from one."""
    if not is_ours(type(system).units.__module__):
        with suppress(Exception):  # the run itself reports what it meets
            return positive(cast(Progression, copy_strategy(system)).units(), "")
    return None


def _fill_in(strategy: Strategy, argument: str, value: Amount) -> None:
    """Set an argument that follows from the table's rules. A log records it as it was called."""
    vars(strategy).setdefault(f"_{argument}{AS_CALLED}", getattr(strategy, argument))
    setattr(strategy, argument, value)


def as_called(strategy: Strategy) -> dict[str, Any]:
    """Its attributes, before the table's rules filled any in."""
    held = dict(getattr(strategy, "__dict__", {}))
    for name in [name for name in held if name.endswith(AS_CALLED)]:
        held[name[1:].removesuffix(AS_CALLED)] = held.pop(name)
    return held


def _prepare(strategy: Strategy, game: Game, rules: Rules) -> None:
    """Check a built-in's wagers before play, and tell it what it cannot see from its seat."""
    decides = has_spots(game)
    for method in ("bet", "update", "act", "insure") if decides else ("bet", "update"):
        if not callable(getattr(strategy, method)):
            name = type(strategy).__name__
            raise InputError(f"{name} has an attribute that hides its method {method}(); rename it")
    ours = isinstance(strategy, Progression) or type(strategy) in BUILT_IN.values()
    if ours and (on := getattr(strategy, "on", None)) is not None:
        game.wager(on)
    if isinstance(strategy, Triggered) and not (strategy.after is None or callable(strategy.after)):
        game.wager(strategy.after)
    family_of(game).check_strategy(strategy, rules)
    if isinstance(strategy, BoldPlay):
        bankroll = to_credits(rules.bankroll, rules.chip)
        if strategy.goal is None:
            to_win = to_credits(rules.stop_win or rules.bankroll, rules.chip)
            _fill_in(strategy, "goal", bankroll + to_win)
        assert strategy.goal is not None
        if not 0 < bankroll < strategy.goal:
            raise InputError(
                f"bold play cannot go from a bankroll of {show(bankroll)} to a goal of "
                f"{show(strategy.goal)}; the goal is a balance, above a bankroll that is not 0"
            )
