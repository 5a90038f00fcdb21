"""What there is to choose from: games, their wagers, and strategies."""

import inspect
import shutil
import textwrap
from collections.abc import Mapping
from typing import Any

from agents.strategies import BUILT_IN as STRATEGIES
from games.errors import InputError
from games.game import Game
from games.money import plain
from games.settings import settings_in_words
from houseedge.analysis.odds.wagers import wagers_to_bet_on
from houseedge.display.blocks import printable
from houseedge.display.terminal import write
from houseedge.inputs.games import GAME_NAMES, load_game

_WAGERS_SHOWN = 12


def listing(game: str | None = None, rule: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Every game and strategy, or one game, as JSON values."""
    if game is not None:
        built = load_game(game, rule)
        return {"games": {built.name: _about_game(built)}}
    if rule:
        raise InputError("--rule is a setting of one game; name the game too")
    strategies = {
        name: {"description": summary(kind), "arguments": list(inspect.signature(kind).parameters)}
        for name, kind in STRATEGIES.items()
    }
    return {"games": {n: _about_game(load_game(n)) for n in GAME_NAMES}, "strategies": strategies}


def _about_game(game: Game) -> dict[str, Any]:
    return {
        "description": getattr(game, "description", None) or summary(type(game)),
        "settings": dict(game.settings),
        "usual_wager": game.usual_wager,
        "usual_stake": plain(game.usual_stake),
        "wagers": wagers_to_bet_on(game),
        **({"numbered_wagers": game._numbered_in_words()} if game.numbered_wagers else {}),
    }


def summary(kind: type) -> str:
    return " ".join((inspect.getdoc(kind) or "").partition("\n\n")[0].replace("`", "").split())


def print_listing(found: Mapping[str, Any], in_full: bool) -> None:
    write("Games")
    for name, game in found["games"].items():
        wagers = game["wagers"]
        shown = wagers if in_full else wagers[:_WAGERS_SHOWN]
        more = f" and {len(wagers) - len(shown)} more" if len(shown) < len(wagers) else ""
        more += f", or any of {game['numbered_wagers']}" if "numbered_wagers" in game else ""
        details = {"Wagers": ", ".join(shown) + more, "Rules": settings_in_words(game["settings"])}
        if in_full:
            details["Usual bet"] = f"{game['usual_stake']} on {game['usual_wager']}"
        _print_entry(name, game["description"], details)
    if in_full:
        return
    write("\nStrategies")
    for name, strategy in found["strategies"].items():
        _print_entry(name, strategy["description"], {"Takes": ", ".join(strategy["arguments"])})
    write("\n`houseedge list GAME` shows every wager. FILE.toml is a game of your own,")
    write("and FILE.py:Class a strategy.")


def _print_entry(name: str, description: str, details: Mapping[str, str]) -> None:
    label = f"  {printable(name):17}  "
    for text in [description, *(f"{title}: {text}" for title, text in details.items() if text)]:
        lines = textwrap.wrap(
            printable(text),
            max(40, min(100, shutil.get_terminal_size((80, 24)).columns)),
            initial_indent=label,
            subsequent_indent=" " * 21,
            break_on_hyphens=False,
        )
        write("\n".join(lines))
        label = " " * 21
