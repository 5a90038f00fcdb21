"""A page's settings, checked, as the arguments of `compare`.

A page names games and strategies only from a list, so an address can never name a file or a class.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

import houseedge
from agents.strategies import BUILT_IN as STRATEGIES
from games.errors import InputError, quote, suggest
from games.money import whole
from houseedge.inputs.calls import read_number, read_value
from houseedge.inputs.games import GAME_NAMES
from houseedge.lab.editor import Code, file_for, watched_text
from houseedge.lab.jobs import Workspace

Shape = TypeVar("Shape")
OPTIONS = (
    "on stake bankroll rounds shoes shooters table_min table_max stop_win stop_loss credit "
    "when_short when_capped chip sessions seed"
).split()
MAX_STRATEGIES = 6
_MOST = {False: 1_000_000, True: 100_000}
"""Sessions, and rounds in each, by whether the lab is shared."""
_MOST_SHARED_ROUNDS = 100_000_000
_NAME = re.compile(r"[\w-]{1,60}")
# A dot or a colon may stand only before a digit, and a slash between two: 0.5, 3:2 and 1/3.
_VALUE = re.compile(r"""(?:[\w ,=%+()\[\]{}'"-]|[.:](?= ?\d)|(?<=\d)/(?=\d)){1,300}""")

_last: dict[str, "houseedge.Comparison"] = {}


class _Pick(msgspec.Struct):
    name: str
    param: dict[str, str] = {}
    own: bool = False
    """Whether it is a class in the editor's code."""


class _Game(msgspec.Struct):
    game: str
    rule: dict[str, str] = {}


class _Settings(_Game, kw_only=True):
    """Every value is text, as it would be typed in a command."""

    strategies: list[_Pick]
    options: dict[str, str] = {}
    code: Code | None = None


class Study(NamedTuple):
    """`sources` stand for the user's files, which may change while their names do not."""

    game: str
    strategies: list[str]
    options: dict[str, Any]
    sources: tuple[object, ...] = ()

    def compare(self, afresh: bool = False) -> "houseedge.Comparison":
        """The last one is kept, as several jobs ask for it in turn."""
        key = repr(self)
        if afresh or key not in _last:
            _last.clear()
            _last[key] = houseedge.compare(self.game, self.strategies, **self.options)
        return _last[key]


def shaped(asked: object, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(asked, shape)
    except msgspec.ValidationError:
        raise InputError("the lab cannot read this request; reload the page") from None


def game_names(workspace: Workspace) -> dict[str, str]:
    """What `load_game` takes, by the name on the page."""
    own = [workspace.file] if workspace.file and workspace.kind == "game" else []
    return {path.name: str(path) for path in own} | {name: name for name in GAME_NAMES}


def read_game(asked: object, workspace: Workspace) -> tuple[str, dict[str, Any]]:
    """A game, and its `rule`."""
    chosen, names = shaped(asked, _Game), game_names(workspace)
    rule = {name: read_value(text) for name, text in _plain(chosen.rule).items()}
    return names[listed(chosen.game, names, "game")], rule


def read_study(asked: object, workspace: Workspace) -> Study:
    settings, (game, rule) = shaped(asked, _Settings), read_game(asked, workspace)
    if not 1 <= len(settings.strategies) <= MAX_STRATEGIES:
        raise InputError(f"the lab compares from 1 to {MAX_STRATEGIES} strategies; choose so many")
    options: dict[str, Any] = {"rule": rule} if rule else {}
    for name in settings.options:
        listed(name, OPTIONS, "setting")
    for name in OPTIONS:
        if text := settings.options.get(name, "").strip():
            options[name] = text if name == "on" else read_number(text)
    # Every job must meet the same sessions.
    options.setdefault("seed", 1)
    _refuse_too_much(options, len(settings.strategies), workspace.shared)
    code = settings.code if any(pick.own for pick in settings.strategies) else None
    strategies = [_as_typed(pick, code, workspace) for pick in settings.strategies]
    own_game = watched_text(workspace)["text"] if workspace.kind == "game" else None
    return Study(game, strategies, options, (own_game, code))


def _as_typed(pick: _Pick, code: Code | None, workspace: Workspace) -> str:
    if pick.own and code and pick.name.isidentifier():
        head = f"{file_for(code, workspace)}:{pick.name}"
    else:
        head = listed(pick.name, STRATEGIES, "strategy")
    # A wrapper may take several strategies, and they go by position.
    given = sorted(_plain(pick.param).items(), key=lambda pair: pair[0] != "of")
    arguments = [text if name == "of" else f"{name}={_one(text)}" for name, text in given]
    return f"{head}({', '.join(arguments)})" if arguments else head


def _one(text: str) -> str:
    """A list such as 1,2,3 as a single argument."""
    return f"[{text}]" if "," in text and text[0] not in "([{'\"" else text


def _plain(values: Mapping[str, str]) -> dict[str, str]:
    """Without the empty ones. None of the rest can be a path, or `module:Class`."""
    given = {name: text.strip() for name, text in values.items() if text.strip()}
    for name, text in given.items():
        if not (_NAME.fullmatch(name) and _VALUE.fullmatch(text)):
            raise InputError(
                f"{quote(name)} cannot be {quote(text)} in the lab, where a setting names no file "
                "or class; give a number, a word or a short list"
            )
    return given


def _refuse_too_much(options: Mapping[str, Any], strategies: int, shared: bool) -> None:
    """What is within these limits may still meet the limit on time."""
    total, lab = strategies, "a shared lab" if shared else "the lab"
    for name, usual in (("sessions", 10_000), ("rounds", 100)):
        if not isinstance(count := options.get(name, usual), str):
            if count > _MOST[shared]:
                raise InputError(
                    f"{lab} plays at most {_MOST[shared]:,} {name}; ask for fewer, or use the "
                    "houseedge command"
                )
            total *= whole(count, name, 1)
    if shared and total > _MOST_SHARED_ROUNDS:
        raise InputError(
            f"{lab} plays at most {_MOST_SHARED_ROUNDS:,} rounds in all; ask for fewer sessions, "
            "rounds or strategies"
        )


def listed(name: object, names: Collection[str], noun: str) -> str:
    if not isinstance(name, str) or name not in names:
        raise InputError(f"the lab has no {noun} {quote(name)}; {suggest(name, names)}")
    return name
