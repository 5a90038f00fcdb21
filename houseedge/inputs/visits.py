"""What a visitor to a casino stakes, brings and accepts, on a floor and in a model alike.

One whose stake is given accepts no table minimum above it. A built-in system with no stake starts
from the table's minimum. Without a bankroll, a visitor brings 100 stakes, and at least 100 credits.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Real

import attrs

from agents.strategies import CardCounter, IronCross, PassWithOdds, iron_cross
from agents.strategies.progression import Progression
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.game import Game
from games.money import Amount, exact, positive, to_credits
from houseedge.inputs.options import SetupOptions
from houseedge.inputs.rules import read_chip
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe

STAKES_BROUGHT = 100
_UNIT_SYSTEMS = (CardCounter, IronCross, PassWithOdds)
"""Built-ins whose stake is 1 unless it is given, where a `Progression` has None."""


def read_visit(
    game: Game,
    strategy: StrategyLike | Recipe,
    options: SetupOptions,
    minimum: int,
    once: bool = True,
) -> tuple[Setup, Amount | None]:
    """A visitor's setup at a table with a `minimum` in chips, and their smallest given stake.

    `options` must include the chip. `once` is as for `setup_at`.
    """
    recipe, param = read_recipe(strategy, options.get("param") or {})
    chip, stake = read_chip(options["chip"]), options.get("stake")
    stakes = [] if stake is None else [positive(stake, "the stake")]

    def options_for(stakes: Sequence[Amount]) -> SetupOptions:
        if options.get("bankroll") is not None:
            return {**options, "param": param}
        largest = max(1, minimum * chip, *(stakes or [game.usual_stake]))
        bankroll = to_credits(math.ceil(STAKES_BROUGHT * largest / chip), chip)
        return {**options, "param": param, "bankroll": bankroll}

    setup = setup_at(game, recipe, first := options_for(stakes), once)
    # Only the built strategy shows a stake that came some other way than the option.
    typed = bool(stakes) or "stake" in param or recipe.fixes("stake")
    stakes = list(_given_stakes(setup.strategy, typed)) or stakes
    if options_for(stakes).get("bankroll") != first.get("bankroll"):
        setup = setup_at(game, recipe, options_for(stakes), once)
    if not stakes:
        _start_from_minimum(setup.strategy, game, minimum, chip)
    rules = attrs.evolve(setup.rules, table_min=minimum)
    return attrs.evolve(setup, rules=rules), min(stakes, default=None)


def _start_from_minimum(strategy: Strategy, game: Game, minimum: int, chip: Fraction) -> None:
    """Raising each bet instead would flatten a system: 1, 2, 4 would all become the minimum."""
    for part in within(strategy):
        if isinstance(part, (Progression, *_UNIT_SYSTEMS)):
            units = _fewest_units(part)
            if (part.stake or game.usual_stake) * units < minimum * chip:
                part.stake = to_credits(math.ceil(Fraction(minimum) / units), chip)


def _given_stakes(strategy: Strategy, typed: bool) -> Iterator[Amount]:
    """`typed` is whether a stake was among the arguments. A built strategy has only its own."""
    for part in within(strategy):
        stake = getattr(part, "stake", None)
        own = isinstance(part, Progression) or (isinstance(part, _UNIT_SYSTEMS) and stake != 1)
        if isinstance(stake, Real) and (typed or own):
            yield exact(stake, "the stake") * _fewest_units(part)


def _fewest_units(strategy: Strategy) -> Amount:
    """The smallest bet, in stakes, of the systems that never bet their stake itself."""
    if isinstance(strategy, CardCounter):
        return min(filter(None, strategy.ramp))
    return min(iron_cross.UNITS.values()) if isinstance(strategy, IronCross) else 1
