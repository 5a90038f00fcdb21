"""The rules of the games: no randomness, no clock, no input or output."""

from games.craps import Craps
from games.game import Game, Outcome, Payoff
from games.paytable import Paytable
from games.roulette import AmericanRoulette, EuropeanRoulette, Pocket, Wheel

__all__ = [
    "AmericanRoulette",
    "Craps",
    "EuropeanRoulette",
    "Game",
    "Outcome",
    "Payoff",
    "Paytable",
    "Pocket",
    "Wheel",
]
