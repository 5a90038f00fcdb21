"""How the built-ins' bets are related to their `stake`, for fitting it to a table's minimum."""

from agents.strategies import CardCounter, IronCross, Labouchere, PassWithOdds, iron_cross
from agents.strategy import Strategy
from games.money import Amount

UNIT_SYSTEMS = (CardCounter, IronCross, PassWithOdds)
"""Built-ins whose stake is 1 unless it is given, where a `Progression` has None."""


def fewest_units(strategy: Strategy) -> Amount:
    """The smallest bet, in stakes, which for some systems is not their stake itself."""
    if isinstance(strategy, CardCounter):
        return min(filter(None, strategy.ramp))
    if isinstance(strategy, Labouchere):
        return min(strategy.line)
    return min(iron_cross.UNITS.values()) if isinstance(strategy, IronCross) else 1
