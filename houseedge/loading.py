"""From what a user names to a game."""

import os
from collections.abc import Mapping
from typing import Any

from games.catalog import BUILT_IN as GAMES
from games.errors import InputError, quote, suggest
from games.game import Game, spelling
from houseedge.building import build

GameLike = Game | type[Game] | str | os.PathLike[str]


def load_game(game: GameLike, rule: Mapping[str, Any] | None = None) -> Game:
    """A game from its name, its file or its class, with the settings in `rule`."""
    if isinstance(game, Game):
        if rule:
            raise InputError(f"{game.name} is already built; give its settings to its class")
        return game
    if isinstance(game, type) and issubclass(game, Game):
        return build(game, game.__name__, "rule", rule or {})
    name = spelling(game)
    if name not in GAMES:
        raise InputError(f"there is no game {quote(game)}; {suggest(name, GAMES)}")
    return build(GAMES[name], name, "rule", rule or {})
