"""The rules of the games: no randomness, no clock, no input or output."""

from games.coin import Coin
from games.craps import Craps
from games.dice import DiceGame, Die
from games.french_roulette import FrenchRoulette
from games.game import Game, Outcome, Payoff
from games.merry_seven import MerrySeven
from games.paytable import Paytable
from games.roulette import AmericanRoulette, EuropeanRoulette, Pocket, Wheel
from games.throws import Throw

__all__ = [
    "AmericanRoulette",
    "Coin",
    "Craps",
    "DiceGame",
    "Die",
    "EuropeanRoulette",
    "FrenchRoulette",
    "Game",
    "MerrySeven",
    "Outcome",
    "Payoff",
    "Paytable",
    "Pocket",
    "Throw",
    "Wheel",
]
