"""The games written in Python, by the name that `--game` takes."""

from collections.abc import Callable

from games.baccarat import Baccarat
from games.blackjack.game import Blackjack
from games.coin import Coin
from games.dice.craps import Craps
from games.dice.merry_seven import MerrySeven
from games.dice.threshold import DiceGame
from games.game import Game
from games.roulette import AmericanRoulette, EuropeanRoulette, FrenchRoulette

BUILT_IN: dict[str, Callable[..., Game]] = {
    "american-roulette": AmericanRoulette,
    "european-roulette": EuropeanRoulette,
    "french-roulette": FrenchRoulette,
    "merry-seven": MerrySeven,
    "dice": DiceGame,
    "coin": Coin,
    "craps": Craps,
    "blackjack": Blackjack,
    "baccarat": Baccarat,
}
"""A game's settings (`--rule K=V`) are its keyword arguments."""
