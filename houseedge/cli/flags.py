"""The standard flags. A function gets one by naming a parameter after it."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, get_args, get_origin

import attrs
import typer

from games.errors import InputError, quote
from houseedge.inputs.calls import read_number, read_value


def _pairs(texts: list[str]) -> dict[str, Any]:
    pairs = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{quote(text)} is not a setting; write it as NAME=VALUE")
        pairs[key.strip()] = read_value(value)
    return pairs


@attrs.frozen
class Flag:
    metavar: str
    help: str
    read: Callable[[Any], Any] = str
    kind: Any = str


def _amount(help: str, metavar: str = "CREDITS") -> Flag:
    return Flag(metavar, help, read_number)


FLAGS = {
    "game": Flag("NAME", "A game from `houseedge list`, FILE.toml or FILE.py:Class."),
    "rule": Flag("K=V", "A setting of the game, such as sides=8. Repeatable.", _pairs, list[str]),
    "strategy": Flag("NAME", "A strategy from `houseedge list`, FILE.py:Class, or FILE.json."),
    "on": Flag("WAGER", "Where to bet, such as red, 17 or pass. Default: the game's usual wager."),
    "stake": _amount("The base stake. Default: the game's usual stake."),
    "param": Flag("K=V", "Another argument of the strategy. Repeatable.", _pairs, list[str]),
    "count": Flag("NAME", "How the strategy's view counts cards, such as ko. Default: hi-lo."),
    "bankroll": _amount("What each session starts with. Default: 100."),
    "credit": _amount("How far below zero a player may go, or unlimited. Default: 0."),
    "rounds": _amount("The most rounds in a session, or unlimited. Default: 100.", "N"),
    "sessions": _amount("How many sessions to play. Default: 10000.", "N"),
    "chip": _amount("The smallest amount; payouts round down to it. Default: 0.01."),
    "table_min": _amount("Smaller stakes are raised to this. Default: one chip."),
    "table_max": _amount("The most on one wager. Default: no limit."),
    "when_short": Flag(
        "RULE", "With too little for a stake: all-in, restart or stop. Default: all-in."
    ),
    "when_capped": Flag("RULE", "Over the table maximum: cap, restart or stop. Default: cap."),
    "stop_win": _amount("Leave once net winnings reach this."),
    "stop_loss": _amount("Leave once net losses reach this."),
    "maximise": Flag("WHAT", "What the best play aims at: goal, mean or log. Default: goal."),
    "goal": _amount("A balance at which play stops. Anything won beyond it does not count."),
    "step": _amount("The best play's stakes are multiples of this. Default: the usual stake."),
    "bank": _amount("The house's reserve. Default: unlimited."),
    "seed": _amount("Repeats a run. Default: drawn, and printed.", "N"),
    "engine": Flag("NAME", "auto, table, loop or agents. Default: auto."),
    "workers": _amount("Cores to use. Default: all for the table engine and long floors.", "N"),
    "scheduler": Flag("ADDRESS", "Run on this Dask cluster, which must be one that you trust."),
    "log": Flag("FILE", "Log every event to FILE.jsonl, .jsonl.gz or .jsonl.zst."),
    "watch": Flag("", "Print every event as it happens.", bool, bool),
    "measure": Flag("NAME", "Average this attribute of the strategy. Repeatable.", list, list[str]),
    "report": Flag("FILE", "Write a report to FILE.html."),
    "overwrite": Flag("", "Replace files that already exist.", bool, bool),
    "json": Flag("", "Print one JSON object, and nothing else, on standard output.", bool, bool),
}
_LATER_FLAGS = ("watch", "measure", "maximise", "goal", "step", "count")
"""A study of the first release may have a parameter of its own by any of these names."""


def option(metavar: str, help: str) -> Any:
    """As a parameter's default: a flag of the command's own, which is None unless given."""
    return typer.Option(None, metavar=metavar, help=help, show_default=False)


def switch(name: str, help: str) -> Any:
    """As a parameter's default: a flag of the command's own that takes no value."""
    return typer.Option(False, name, help=help)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


GameArgument = Annotated[str, argument("GAME", FLAGS["game"].help)]
LogArgument = Annotated[str, argument("LOG", "A file written by --log.")]
HistoryArgument = Annotated[str, argument("FILE", "Recorded spins, throws or tosses.")]
DICE = option("FORM", "Whether single numbers are faces or totals.")
CHART = option("FILE", "Draw a chart to FILE.png, .svg or .pdf.")


def with_flags(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function into a typer command.

    A parameter named in `FLAGS` becomes that flag, unless it is set up for typer already.
    `**options: Unpack[SomeOptions]` brings a flag for each key, and receives only those given.
    """
    parameters = dict(inspect.signature(function).parameters)
    wants_progress = watchable = False
    for name, parameter in list(parameters.items()):
        if parameter.kind is parameter.VAR_KEYWORD:
            del parameters[name]
            keys = get_args(parameter.annotation)[0].__annotations__
            keys = [*keys, *["watch"] * ("logger" in keys and "watch" not in parameters)]
            wants_progress, watchable = "progress" in keys, "watch" in keys
            for key in FLAGS:
                if key in keys and key not in parameters:
                    parameters[key] = inspect.Parameter(key, parameter.KEYWORD_ONLY, default=None)
    standard = [
        name
        for name, parameter in parameters.items()
        if name in FLAGS and get_origin(parameter.annotation) is not Annotated
        if name not in _LATER_FLAGS or parameter.annotation is parameter.empty
        if not isinstance(parameter.default, typer.models.OptionInfo)
    ]
    for name in standard:
        parameters[name] = _as_flag(parameters[name])

    @wraps(function)
    def command(**values: Any) -> Any:
        for name in standard:
            if (value := values.pop(name)) is not None and value not in (False, []):
                values[name] = FLAGS[name].read(value)
        if watchable and values.pop("watch", False):
            values["logger"] = watcher(values.get("json", False))
        elif wants_progress:
            values["progress"] = True
        return function(**values)

    listed = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters.values()]
    command.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in listed}
    return command


def watcher(json: bool) -> Any:
    """The logger for `--watch`. With `--json`, standard output is for that alone."""
    from houseedge.display.watching import console_logger  # structlog is slow to import

    return console_logger(sys.stderr if json else sys.stdout)


def _as_flag(parameter: inspect.Parameter) -> inspect.Parameter:
    flag, default = FLAGS[parameter.name], parameter.default
    name = f"--{parameter.name.replace('_', '-')}"
    if flag.kind is bool:
        switch = typer.Option(name, help=flag.help)
        return parameter.replace(annotation=Annotated[bool, switch], default=False)
    help = flag.help
    if default is not None:
        help = f"{help.partition(' Default:')[0]} Default: {default}."
    valued = typer.Option(name, metavar=flag.metavar, help=help, show_default=False)
    return parameter.replace(annotation=Annotated[flag.kind | None, valued], default=None)
