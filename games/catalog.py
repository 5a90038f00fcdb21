"""The games written in Python, by the name that `--game` takes."""

from collections.abc import Callable

from games.craps import Craps
from games.game import Game
from games.roulette import AmericanRoulette, EuropeanRoulette

BUILT_IN: dict[str, Callable[..., Game]] = {
    "american-roulette": AmericanRoulette,
    "european-roulette": EuropeanRoulette,
    "craps": Craps,
}
"""A game's settings (`--rule K=V`) are its keyword arguments."""
