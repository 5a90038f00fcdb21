"""What a visitor to a casino stakes, brings and accepts, on a floor and in a model alike.

One whose stake is given accepts no table minimum above it. A built-in system with no stake starts
from the table's minimum. Without a bankroll, a visitor brings 100 stakes, and at least 100 credits.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from numbers import Real

import attrs

from agents.strategies import CardCounter, IronCross, PassWithOdds, iron_cross
from agents.strategies.progression import Progression
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.game import Game
from games.money import Amount, exact, to_credits
from houseedge.inputs.options import SetupOptions
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe

STAKES_BROUGHT = 100
_UNIT_SYSTEMS = (CardCounter, IronCross, PassWithOdds)
"""Built-ins whose stake is 1 unless it is given, where a `Progression` has None."""


def read_visit(
    game: Game, strategy: StrategyLike | Recipe, options: SetupOptions, minimum: int, chip: Fraction
) -> tuple[Setup, Amount | None]:
    """A visitor's setup at a table with a `minimum` in chips, and their smallest given stake."""
    recipe, param = read_recipe(strategy, options.get("param") or {})
    typed = options.get("stake") is not None or "stake" in param or recipe.fixes("stake")
    least = to_credits(minimum, chip)

    def setup_for(*stakes: Amount) -> Setup:
        terms: SetupOptions = {**options, "param": param}
        if options.get("bankroll") is None:
            chips = math.ceil(STAKES_BROUGHT * max(1, least, *stakes) / chip)
            terms["bankroll"] = to_credits(chips, chip)
        return setup_at(game, recipe, terms)

    setup = setup_for(game.usual_stake)
    stakes = list(_given_stakes(setup.strategy, typed))
    if not stakes and options.get("stake") is not None:
        stakes = [exact(options["stake"], "the stake")]
    if stakes and options.get("bankroll") is None and max(stakes) != game.usual_stake:
        setup = setup_for(*stakes)
    if not stakes:
        for part in within(setup.strategy):
            if isinstance(part, (Progression, *_UNIT_SYSTEMS)):
                units = _fewest_units(part)
                if (part.stake or game.usual_stake) * units < least:
                    part.stake = to_credits(math.ceil(Fraction(minimum) / units), chip)
    rules = attrs.evolve(setup.rules, table_min=minimum)
    return attrs.evolve(setup, rules=rules), min(stakes, default=None)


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
