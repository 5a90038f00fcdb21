"""A page's settings, checked, as the arguments of `compare`.

A page names games and strategies only from a list, so an address can never name a file or a class.
"""

from typing import Any, NamedTuple

import msgspec

import houseedge
from agents.strategies import BUILT_IN as STRATEGIES
from games.errors import InputError, quote, suggest
from houseedge.inputs.calls import read_number, read_value
from houseedge.inputs.games import GAME_NAMES
from houseedge.lab.jobs import Workspace

OPTIONS = (
    "on stake bankroll rounds table_min table_max stop_win stop_loss credit when_short "
    "when_capped chip sessions seed"
).split()


class _Pick(msgspec.Struct):
    name: str
    param: dict[str, str] = {}


class _Settings(msgspec.Struct):
    """Every value is text, as it would be typed in a command."""

    game: str
    strategies: list[_Pick]
    rule: dict[str, str] = {}
    options: dict[str, str] = {}


class Study(NamedTuple):
    game: str
    strategies: list[str]
    options: dict[str, Any]

    def compare(self) -> "houseedge.Comparison":
        return houseedge.compare(self.game, self.strategies, **self.options)


def read_study(asked: Any, workspace: Workspace) -> Study:
    try:
        settings = msgspec.convert(asked, _Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"these settings cannot be read ({error}); reload the page") from None
    _listed(settings.game, GAME_NAMES, "game")
    options = {_listed(k, OPTIONS, "setting"): read_number(v) for k, v in settings.options.items()}
    if "on" in options:
        options["on"] = settings.options["on"]
    if settings.rule:
        options["rule"] = {name: read_value(text) for name, text in settings.rule.items()}
    return Study(
        settings.game,
        [_listed(s.name, STRATEGIES, "strategy") for s in settings.strategies],
        options,
    )


def _listed(name: str, names: Any, noun: str) -> str:
    if name not in names:
        raise InputError(f"the lab has no {noun} {quote(name)}; {suggest(name, names)}")
    return name
