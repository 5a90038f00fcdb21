"""What a visitor to a casino stakes, brings and accepts, on a floor and in a model alike.

One whose stake is given accepts no table minimum above it. A built-in system with no stake starts
from the table's minimum. Without a bankroll, a visitor brings 100 stakes, and at least 100 credits.
"""

import math
from collections.abc import Sequence

import attrs

from games.game import Game
from games.money import Amount, positive, to_credits
from houseedge.inputs.options import SetupOptions
from houseedge.inputs.rules import read_chip
from houseedge.inputs.setups import Setup, given_stakes, setup_at, start_from_minimum
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe

STAKES_BROUGHT = 100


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
    stakes = given_stakes(setup.strategy, recipe, first)
    if options_for(stakes).get("bankroll") != first.get("bankroll"):
        setup = setup_at(game, recipe, options_for(stakes), once)
    start_from_minimum(setup, minimum, bool(stakes))
    rules = attrs.evolve(setup.rules, table_min=minimum)
    return attrs.evolve(setup, rules=rules), min(stakes, default=None)
