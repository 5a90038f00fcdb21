"""From what a user names to a game."""

import copy
import os
import re
from collections.abc import Mapping
from typing import Any

import games
from agents.origins import is_ours
from agents.strategy_calls import explain
from games.errors import HouseEdgeError, InputError, quote, suggest
from games.game import Game
from games.settings import choice
from games.spellings import spelling
from houseedge.catalog import FAMILIES
from houseedge.family import family_of
from houseedge.inputs.game_files import SHIPPED, VARIANTS
from houseedge.inputs.user_code import build, class_in_file

GameLike = Game | type[Game] | str | os.PathLike[str]

BUILT_IN: dict[str, type[Game]] = {
    name: getattr(games, kind) for entry in FAMILIES.values() for name, kind in entry.games.items()
}
"""The games written in Python. A game's settings (`--rule K=V`) are its keyword arguments."""
GAME_NAMES = (*BUILT_IN, *SHIPPED)
_PYTHON_FILE = re.compile(r"\.py(:\w*)?$", re.IGNORECASE)


def load_game(game: GameLike, rule: Mapping[str, Any] | None = None) -> Game:
    """A game from its name, its TOML file, its class or `FILE.py:Class`, with `rule` as settings.

    >>> load_game("dice", {"sides": 8}).settings["sides"]
    8
    """
    if not isinstance(rule, Mapping | None):
        raise InputError(f"rule must map names to values, as in {{'sides': 8}}, not {quote(rule)}")
    rule = rule or {}
    if isinstance(game, str | os.PathLike) and _PYTHON_FILE.search(text := os.fspath(game)):
        found = class_in_file(text, Game)
        if not (isinstance(found, type) and issubclass(found, Game)):
            raise InputError(f"{text} is not a game; make it a subclass of games.Game")
        game = found
    if isinstance(game, Game):
        if rule:
            raise InputError(f"{game.name} is already built; give its settings to its class")
        return _checked(game)
    if isinstance(game, type) and issubclass(game, Game):
        return _checked(build(game, game.__name__, "rule", rule))
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"{quote(game)} is not a game; give a name, FILE.toml or a games.Game")
    name = spelling(game) if isinstance(game, str) else None
    if name in BUILT_IN:
        return build(BUILT_IN[name], name, "rule", {spelling(k): v for k, v in rule.items()})
    from houseedge.inputs.game_files.reading import read_game  # loads the TOML parser

    if name in VARIANTS:
        files, rule = VARIANTS[name], {spelling(key): value for key, value in rule.items()}
        variant = choice(rule.pop("variant", next(iter(files))), "variant", tuple(files))
        made = read_game(files[variant], rule, label=name)
        made.variant = variant
        return made
    if name in SHIPPED:
        return read_game(SHIPPED[name], rule, label=name)
    if name is None or name.endswith(".toml") or os.path.isfile(game):
        return read_game(game, rule)
    near = [f"{game}.toml"] if os.path.isfile(f"{game}.toml") else GAME_NAMES
    raise InputError(f"there is no game {quote(game)}; {suggest(name, near)} (or FILE.toml)")


def _checked(game: Game) -> Game:
    """A user's own game is tried out, and copied: chances are remembered for each game object,
    and the user may change this one between runs."""
    kind = type(game)
    if is_ours(kind.__module__):
        return game
    if kind.__hash__ is None:  # as a plain @dataclass leaves it
        kind.__hash__ = object.__hash__
    game = copy.copy(game)
    try:
        family_of(game).check_game()
    except HouseEdgeError:
        raise
    except Exception as error:
        raise InputError(f"the game {kind.__name__} failed: {explain(error)}") from error
    return game
