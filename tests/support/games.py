"""The shipped games that are quick to try."""

from games.poker.game import Poker
from houseedge import load_game
from houseedge.inputs.games import GAME_NAMES

QUICK_GAMES = [name for name in GAME_NAMES if not isinstance(load_game(name), Poker)]
"""Poker has to be solved first, so its own tests play it, with small decks."""
