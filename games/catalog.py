"""The games written in Python, by the name that `--game` takes."""

from collections.abc import Callable

from games.game import Game
from games.roulette import AmericanRoulette, EuropeanRoulette

BUILT_IN: dict[str, Callable[..., Game]] = {
    "american-roulette": AmericanRoulette,
    "european-roulette": EuropeanRoulette,
}
"""A game's settings (`--rule K=V`) are its keyword arguments."""
