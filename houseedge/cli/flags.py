"""Flags, which are made from a function's parameters. A shared one is had by taking its name."""

import inspect
import sys
from collections.abc import Callable, Collection, Mapping
from enum import EnumType
from functools import partial
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs
import msgspec

from games.errors import InputError, quote
from houseedge.inputs.calls import read_number, read_value

PLAY, LIMITS, RUN, OUTPUT = GROUPS = "Game and strategy", "Money and limits", "The run", "Output"


def only_value(name: str, typed: list[str]) -> str:
    """If the last one won, `--strategy A --stake 1 --strategy B --stake 5` would stake 5 for A."""
    first, *others = dict.fromkeys(typed)
    if others:
        both = f"{quote(first)} and {quote(others[0])}"
        raise InputError(f"{name} is given twice, as {both}; leave out one of them")
    return first


def by_name(texts: list[str] | None, form: str = "NAME=VALUE") -> dict[str, str]:
    """The values of a flag that is repeated, each time in this `form`."""
    found: dict[str, list[str]] = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"{quote(text)} is not a setting; write it as {form}")
        found.setdefault(name.strip(), []).append(value.strip())
    return {name: only_value(name, values) for name, values in found.items()}


def _pairs(texts: list[str]) -> dict[str, Any]:
    return {name: read_value(text) for name, text in by_name(texts).items()}


def _meanings(texts: list[str]) -> dict[str, str]:
    """Both sides stay text, as 00 is not 0."""
    meanings: dict[str, str] = {}
    for text in texts:
        sign, equals, meaning = text.partition("=")
        if not equals or meanings.setdefault(sign, meaning) != meaning:
            raise InputError(
                f"--outcome {quote(text)} will not do; give each sign once, as 1=heads"
            )
    return meanings


@attrs.frozen
class Flag:
    metavar: str
    """What the help calls its value. A switch has none."""
    help: str
    read: Callable[[Any], Any] = lambda typed: typed
    repeatable: bool = False
    group: str | None = None
    required: bool = False
    """Whether it is an argument, with no flag."""
    bare: bool = False
    """Whether its value may also be given without the flag."""
    alias: str | None = None
    own: bool = False
    """Whether it is one function's own, and not shared."""
    negatable: bool = False
    """Whether a switch can also be turned off, as `--no-NAME`."""


def _amount(help: str, metavar: str = "CREDITS") -> Flag:
    return Flag(metavar, help, read_number)


def _several(metavar: str, help: str, read: Callable[[Any], Any] = list) -> Flag:
    return Flag(metavar, f"{help} Repeatable.", read, repeatable=True)


def _switch(help: str) -> Flag:
    return Flag("", help)


_BY_GROUP: dict[str | None, dict[str, Flag]] = {
    None: {
        "column": _several("NAME", "The results' column, by name or number; 2,3 or 2-6; or all."),
        "dice": Flag("FORM", "Whether single numbers are faces or totals."),
        "outcome": _several("SIGN=NAME", "What a sign in the file means, as 1=heads.", _meanings),
        "player": Flag("KIND", "Whose sessions to rank or play again. Default: the first."),
        "target": Flag("RETURN", "Tune a setting to this return, such as 96%."),
        "vary": Flag("NAME", "The setting to tune."),
    },
    PLAY: {
        "game": Flag("NAME", "A game from `houseedge list`, FILE.toml or FILE.py:Class."),
        "rule": _several("K=V", "A setting of the game, such as sides=8.", _pairs),
        "strategy": Flag("NAME", "A strategy from `houseedge list`, FILE.py:Class, or FILE.json."),
        "on": Flag("WAGER", "Where to bet, as red, 17 or pass. Default: the game's usual wager."),
        "stake": _amount("The base stake. Default: the game's usual stake."),
        "param": _several("K=V", "Another argument of the strategy.", _pairs),
        "sweep": _several("K=V1,V2", "Repeat for each of these values."),
        "best": Flag("FIGURE", "Pick the sweep's best cell by this."),
        "count": Flag(
            "NAME",
            "How cards are counted: hi-lo, ko, hi-opt-ii, omega-ii, zen, wong-halves, or ten tags "
            "from the ace to the ten. Default: hi-lo.",
        ),
        "estimate": Flag(
            "HOW",
            "How the decks left are judged: exact, half, whole, or none to use the running count. "
            "Default: exact, and none for an unbalanced count.",
        ),
        "dealer": Flag("CARD", "The dealer's up card."),
        "play": Flag("FILE", "Play the hands by the chart in FILE.csv. Default: basic strategy."),
        "mistakes": Flag("SHARE", "The share of decisions on a hand that go wrong, such as 2%."),
        "maximise": Flag("WHAT", "What the best play aims at: goal, mean or log. Default: goal."),
        "step": _amount("The best play's stakes are multiples of this. Default: the usual stake."),
    },
    LIMITS: {
        "bankroll": _amount("What each session starts with. Default: 100."),
        "goal": _amount("A balance at which play stops. Anything won beyond it does not count."),
        "credit": _amount("How far below zero a player may go, or unlimited. Default: 0."),
        "rounds": _amount("The most rounds in a session, or unlimited. Default: 100.", "N"),
        "shoes": _amount("At cards, end a session after this many shoes.", "N"),
        "shooters": _amount("At craps, end a session after this many seven-outs.", "N"),
        "hours": _amount("How long a session lasts.", "N"),
        "chip": _amount("Payouts round down to this amount. Default: 0.01, or finer if need be."),
        "table_min": _amount("The smallest stake. Default: one chip."),
        "table_max": _amount("The most on one wager. Default: no limit."),
        "when_short": Flag(
            "RULE", "With too little for a stake: all-in, restart or stop. Default: all-in."
        ),
        "when_capped": Flag("RULE", "Over the table maximum: cap, restart or stop. Default: cap."),
        "stop_win": _amount("Leave once net winnings reach this."),
        "stop_loss": _amount("Leave once net losses reach this."),
        "bank": _amount("The house's reserve. Default: unlimited."),
        "risk": Flag("SHARE", "The share of nights on which a reserve may fall short."),
    },
    RUN: {
        "sessions": _amount("How many sessions to play. Default: 10000.", "N"),
        "seed": _amount("Repeats a run. Default: drawn, and printed.", "N"),
        "engine": Flag("NAME", "auto, table, loop or agents. Default: auto."),
        "workers": _amount("Cores to use. Default: all for the table engine and long floors.", "N"),
        "scheduler": Flag("ADDRESS", "Run on this Dask cluster, which must be one that you trust."),
    },
    OUTPUT: {
        "measure": _several("NAME", "Average this attribute of the strategy."),
        "every": _amount("Rolls between the dice game's lines. Default: 5000.", "N"),
        "watch": _switch("Print every event as it happens."),
        "log": Flag("FILE", "Log every event to FILE.jsonl, .jsonl.gz or .jsonl.zst."),
        "csv": Flag("FILE", "Write the figures as rows, for a spreadsheet."),
        "chart": Flag("FILE", "Draw a chart to FILE.png, .svg or .pdf."),
        "report": Flag("FILE", "Write a report to FILE.html."),
        "overwrite": _switch("Replace files that already exist."),
        "json": _switch("Print one JSON object, and nothing else, on standard output."),
    },
}
FLAGS = {
    name: attrs.evolve(each, group=group)
    for group, flags in _BY_GROUP.items()
    for name, each in flags.items()
}

STUDY_FLAGS = (
    "game rule strategy on stake param bankroll credit rounds sessions chip table_min table_max "
    "when_short when_capped stop_win stop_loss bank seed engine workers scheduler log report "
    "overwrite json"
).split()
"""A study gets these by a parameter's name alone. The others need `flag()`, as names such as
`count` and `target` may well mean something else there."""


@attrs.frozen
class Shared:
    """In an annotation: the shared flag of the parameter's name, as one command offers it."""

    help: str | None = None
    metavar: str | None = None
    alias: str | None = None
    positional: bool = False


def flag(help: str | None = None) -> Any:
    """Mark a study's parameter as the shared flag of its name, with `help` in your own words.

    As in `hours: Annotated[float, flag("The length of a shift.")] = 8`. The value is read as the
    `houseedge` command reads it. Annotate a list, and the flag may be repeated.
    """
    return Shared(help)


def option(metavar: str, help: str, group: str | None = None) -> Any:
    """Describe a flag of your own. The help calls its value `metavar`, and lists it under `group`.

    As in `wear: Annotated[float, option("SHARE", "How worn the wheel is.")] = 0.02`. It may also
    be the parameter's default, which is then None.
    """
    return Flag(metavar, help, group=group)


def switch(help: str, group: str | None = None) -> Any:
    """Describe a flag of your own that takes no value, as `option` does. It is off by default."""
    return Flag("", help, group=group)


def argument(metavar: str, help: str) -> Any:
    """In an annotation: a value that is typed with no flag. With a default, it may be left out."""
    return Flag(metavar, help, required=True)


GameArgument = Annotated[str, Shared(positional=True)]

LogArgument = Annotated[str, argument("LOG", "A file written by --log.")]
HistoryArgument = Annotated[str, argument("FILE", "Recorded spins, throws or tosses.")]


def flags_of(function: Callable[..., Any], plain: Collection[str] = FLAGS) -> dict[str, Flag]:
    """A function's flags by parameter, with the shared ones first.

    A parameter that is marked with `flag()`, or is named in `plain`, is the shared flag of its
    name. `**options: Unpack[SomeOptions]` brings a flag for each key.
    """
    parameters, found = _parameters(function), {}
    for name, parameter in parameters.items():
        annotated = get_origin(parameter.annotation) is Annotated
        kind, *marks = get_args(parameter.annotation) if annotated else [parameter.annotation]
        own = next((each for each in [parameter.default, *marks] if isinstance(each, Flag)), None)
        shared = next((each for each in marks if isinstance(each, Shared)), None)
        is_list = any(get_origin(each) is list for each in (kind, *get_args(kind)))
        if own:
            bare = own.bare or (own.required and parameter.default is not parameter.empty)
            required = own.required and not bare
            found[name] = attrs.evolve(
                own, repeatable=is_list, own=True, required=required, bare=bare
            )
        elif shared or (name in plain and not annotated):
            found[name] = _shared_flag(parameter, shared or Shared(), is_list and annotated)
    found |= {key: FLAGS[key] for key in (_options(function) & FLAGS.keys()) - parameters.keys()}
    return {name: found[name] for name in [*FLAGS, *found] if name in found}


def _shared_flag(parameter: Parameter, how: Shared, is_list: bool) -> Flag:
    if (flag := FLAGS.get(parameter.name)) is None:
        raise InputError(f"there is no shared flag {parameter.name!r}; use option() for your own")
    help = how.help or flag.help
    if flag.metavar and parameter.default not in (None, parameter.empty):
        help = f"{help.partition(' Default:')[0]} Default: {parameter.default}."
    if is_list and not flag.repeatable:
        flag = attrs.evolve(flag, repeatable=True, read=list)
    metavar = how.metavar or flag.metavar
    return attrs.evolve(flag, help=help, metavar=metavar, alias=how.alias, bare=how.positional)


def study_flags(main: Callable[..., Any]) -> dict[str, Flag]:
    """A flag for every parameter. A command reads its own flags' text; a study is given values."""
    flags = flags_of(main, STUDY_FLAGS)
    for name, parameter in _parameters(main).items():
        flag = flags.get(name, Flag("", "", own=True))
        if flag.own and parameter.kind is not parameter.VAR_KEYWORD:
            flags[name] = _typed_flag(parameter, flag)
    return flags


def _typed_flag(parameter: Parameter, flag: Flag) -> Flag:
    required = parameter.default is parameter.empty
    default = None if required or isinstance(parameter.default, Flag) else parameter.default
    kind = _plain(
        type(default) if parameter.annotation is Parameter.empty else parameter.annotation
    )
    if default not in (None, "") and default is not False and "Default:" not in flag.help:
        flag = attrs.evolve(flag, help=f"{flag.help} Default: {default}.".strip())
    if kind is bool and not required:
        return attrs.evolve(flag, metavar="", negatable=True)
    name = flag.metavar or parameter.name.upper()
    if (get_origin(kind) or kind) is dict and not required:
        form = flag.metavar or "NAME=VALUE"
        settings = partial(_read_settings, [str, *get_args(kind)][-1], spelt(parameter.name), form)
        return attrs.evolve(flag, metavar=form, read=settings, repeatable=True)
    if several := (get_origin(kind) or kind) is list:
        kind = [*get_args(kind), *map(type, default or ()), str][0]
    read = partial(_read_as, kind, name if required else spelt(parameter.name))
    return attrs.evolve(
        flag,
        metavar=flag.metavar or "|".join(_choices(kind)) or name,
        read=(lambda texts: list(map(read, texts))) if several else read,
        repeatable=several,
        required=required,
        bare=flag.bare,
    )


def _read_settings(kind: Any, flag: str, form: str, texts: list[str]) -> dict[str, Any]:
    found = by_name(texts, form).items()
    return {name: _read_as(kind, f"{flag} {name}", text) for name, text in found}


def _plain(kind: Any) -> Any:
    """A type without its marks and its `| None`. With nothing else to go by, it is text."""
    kind = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
    kinds = [each for each in kinds if each is not NoneType] or [str]
    return kinds[0] if len(kinds) == 1 else kind


def _choices(kind: Any) -> list[str]:
    if isinstance(kind, EnumType):
        return [str(each.value) for each in list[Any](kind)]
    return list(map(str, get_args(kind))) if get_origin(kind) is Literal else []


def _read_as(kind: Any, name: str, text: str) -> Any:
    numbers = {int: "a whole number", float: "a number"}
    try:
        if kind in numbers:  # msgspec reads only JSON's numbers, and so not .5
            return kind(text)
        return msgspec.convert(text, kind, strict=False, dec_hook=lambda kind, text: kind(text))
    except (ValueError, ArithmeticError, msgspec.ValidationError):
        wanted = numbers.get(kind) or " or ".join(_choices(kind))
        fix = f"give {wanted}" if wanted else "see --help"
        raise InputError(f"{name} cannot be {quote(text)}; {fix}") from None


def _parameters(function: Callable[..., Any]) -> Mapping[str, Parameter]:
    return inspect.signature(function, eval_str=True).parameters


def _options(function: Callable[..., Any]) -> set[str]:
    """The keys of its `**options`. Where they take a logger, `--watch` makes one."""
    for parameter in _parameters(function).values():
        if parameter.kind is parameter.VAR_KEYWORD:
            keys = set(get_args(parameter.annotation)[0].__annotations__)
            return keys | {"watch"} if "logger" in keys else keys
    return set()


def call(function: Callable[..., Any], flags: Mapping[str, Flag], typed: Mapping[str, Any]) -> Any:
    """Call a function with what was typed, which is a list of texts for a flag that takes a value.

    A flag that was not given is left to the function's default.
    """
    parameters, values = _parameters(function), {}
    for name, flag in flags.items():
        if (value := typed[name]) and flag.metavar and not flag.repeatable:
            values[name] = flag.read(only_value(f"the {name}" if flag.bare else spelt(name), value))
        elif value is not None:
            values[name] = flag.read(value)
        elif name in parameters and isinstance(parameters[name].default, Flag):
            values[name] = None if flag.metavar else False
    options = _options(function) - parameters.keys()
    if "watch" in options and values.pop("watch", False):
        values["logger"] = watcher(values.get("json", False))
    elif "progress" in options:
        values["progress"] = True
    return function(**values)


def watcher(json: bool) -> Any:
    """The logger for `--watch`. With `--json`, standard output is for that alone."""
    from houseedge.display.watching import console_logger  # structlog is slow to import

    return console_logger(sys.stderr if json else sys.stdout)


def spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"
