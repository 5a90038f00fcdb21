"""The built-in strategies, each written as a user would write it."""

from agents.strategies.flat import Flat
from agents.strategies.iron_cross import IronCross
from agents.strategies.martingale import Martingale
from agents.strategies.pass_with_odds import PassWithOdds
from agents.strategy import Strategy

BUILT_IN: dict[str, type[Strategy]] = {
    "flat": Flat,
    "martingale": Martingale,
    "pass-with-odds": PassWithOdds,
    "iron-cross": IronCross,
}
