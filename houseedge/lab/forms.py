"""What a page offers to choose from. It all comes from the games and the strategies themselves."""

import inspect
import re
from contextlib import suppress
from typing import Any

from agents.strategies import BUILT_IN as STRATEGIES
from agents.strategy import Strategy
from games.errors import InputError
from houseedge.analysis.listing import listing, summary
from houseedge.inputs.strategies import strategy_name
from houseedge.inputs.user_code import run_file
from houseedge.lab.editor import Code, draft_name, file_for
from houseedge.lab.jobs import Workspace
from houseedge.lab.study import MAX_STRATEGIES, game_names, listed, read_game, shaped


def start(_: object, workspace: Workspace) -> dict[str, Any]:
    games = list(game_names(workspace))
    return {
        "shared": workspace.shared,
        "file": workspace.file and {"name": workspace.file.name, "kind": workspace.kind},
        "draft": draft_name(workspace),
        "preset": {"game": games[0]} if workspace.kind == "game" else {},
        "games": games,
        "strategies": [_about(name, kind) for name, kind in STRATEGIES.items()],
        "mostStrategies": MAX_STRATEGIES,
    }


def game(asked: object, workspace: Workspace) -> dict[str, Any]:
    """The `settings` are its usual ones. Rules that cannot be used leave the form as it is."""
    name, rule = read_game(asked, workspace)
    [usual] = [ruled] = listing(name)["games"].values()
    with suppress(InputError):
        [ruled] = listing(name, rule)["games"].values() if rule else [usual]
    return {**ruled, "settings": {key: _typed(each) for key, each in usual["settings"].items()}}


def source(asked: dict[str, Any], _: Workspace) -> dict[str, str]:
    """A built-in strategy's own file, with a new name for its class."""
    kind = STRATEGIES[listed(asked.get("name"), STRATEGIES, "strategy")]
    text = inspect.getsource(inspect.getmodule(kind) or kind)
    return {"text": re.sub(rf"(?m)^class (?={kind.__name__}\b)", "class My", text)}


def classes(asked: object, workspace: Workspace) -> list[dict[str, Any]]:
    """The strategies that the editor's code defines, in order."""
    module = run_file(file_for(shaped(asked, Code), workspace))
    found = {
        name: each
        for name, each in vars(module).items()
        if isinstance(each, type) and issubclass(each, Strategy)
        if each.__module__ == module.__name__
    }
    if not found:
        raise InputError("the code has no strategy; write a subclass of houseedge.Strategy")
    return [{**_about(name, kind), "own": True} for name, kind in found.items()]


def _about(name: str, kind: type[Strategy]) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters.values()
    arguments = {
        each.name: "" if each.default is each.empty else _typed(each.default)
        for each in parameters
        if each.kind is not each.VAR_KEYWORD
    }
    return {"name": name, "about": summary(kind) if kind.__doc__ else "", "arguments": arguments}


def _typed(value: object) -> str | bool:
    """A default as it would be typed. A switch stays one."""
    if isinstance(value, type) and issubclass(value, Strategy):
        return strategy_name(value)
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return value if isinstance(value, bool) else "" if value is None else str(value)
