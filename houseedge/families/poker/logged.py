"""The poker game in a log's header. It is read as a game file is, so the same limits hold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from games.game import Game
from games.money import exact
from houseedge.inputs.game_files.reading import game_of
from houseedge.inputs.validation import blaming


def logged_game(description: Mapping[str, Any]) -> Game:
    with blaming("the log's poker game"):
        rules = description["poker"] if isinstance(description["poker"], dict) else {}
        tables = {key: table for key, table in rules.items() if key != "hands"}
        own = {"format": 1, "stake": description["usual_stake"]}
        game = game_of(tables | own, description["name"], {}, Path())
        settings = dict(description["settings"])
        game.variant = settings.pop("variant", None)
        game.values = {name: exact(value, name) for name, value in settings.items()}
    return game
