"""Turns a function's parameters into flags, and what is typed back into its arguments."""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Mapping
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import attrs

from houseedge.cli.flags import FLAGS, Flag, Shared


def flags_of(function: Callable[..., Any], by_name: Collection[str] = FLAGS) -> dict[str, Flag]:
    """A function's flags by parameter, with the shared ones first.

    A parameter that is marked with `flag()`, or is named in `by_name`, is the shared flag of its
    name. `**options: Unpack[SomeOptions]` brings a flag for each key.
    """
    parameters, found = inspect.signature(function).parameters, {}
    for name, parameter in parameters.items():
        annotated = get_origin(parameter.annotation) is Annotated
        kind, *marks = get_args(parameter.annotation) if annotated else [parameter.annotation]
        own = next((each for each in [parameter.default, *marks] if isinstance(each, Flag)), None)
        shared = next((each for each in marks if isinstance(each, Shared)), None)
        is_list = any(get_origin(each) is list for each in (kind, *get_args(kind)))
        if own:
            found[name] = attrs.evolve(own, repeatable=is_list)
        elif shared or (name in by_name and not annotated):
            found[name] = _shared_flag(parameter, shared or Shared(), is_list and annotated)
    found |= {key: FLAGS[key] for key in (_options(function) & FLAGS.keys()) - parameters.keys()}
    return {name: found[name] for name in [*FLAGS, *found] if name in found}


def _shared_flag(parameter: Parameter, how: Shared, is_list: bool) -> Flag:
    if (flag := FLAGS.get(parameter.name)) is None:
        raise TypeError(
            f"there is no shared flag {parameter.name!r}; use typer.Option for one of your own"
        )
    help = how.help or flag.help
    if flag.metavar and parameter.default not in (None, parameter.empty):
        help = f"{help.partition(' Default:')[0]} Default: {parameter.default}."
    if is_list and not flag.repeatable:
        flag = attrs.evolve(flag, repeatable=True, read=list)
    metavar = how.metavar or flag.metavar
    return attrs.evolve(flag, help=help, metavar=metavar, alias=how.alias, bare=how.positional)


def _options(function: Callable[..., Any]) -> set[str]:
    """The keys of its `**options`. Where they take a logger, `--watch` makes one."""
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            keys = set(get_args(parameter.annotation)[0].__annotations__)
            return keys | {"watch"} if "logger" in keys else keys
    return set()


def call(function: Callable[..., Any], flags: Mapping[str, Flag], typed: Mapping[str, Any]) -> Any:
    """Call a function with what was typed. A shared flag that was not given is left out."""
    values = {name: value for name, value in typed.items() if name not in flags}
    for name, flag in flags.items():
        if typed[name] not in (None, False, []):
            values[name] = flag.read(typed[name])
        elif name not in FLAGS:
            values[name] = typed[name]
    options = _options(function) - inspect.signature(function).parameters.keys()
    if "watch" in options and values.pop("watch", False):
        values["logger"] = watcher(values.get("json", False))
    elif "progress" in options:
        values["progress"] = True
    return function(**values)


def watcher(json: bool) -> Any:
    """The logger for `--watch`. With `--json`, standard output is for that alone."""
    from houseedge.display.watching import console_logger  # structlog is slow to import

    return console_logger(sys.stderr if json else sys.stdout)


def help_and_example(function: Callable[..., Any]) -> tuple[str, str]:
    """A docstring up to "Example:", and the rest as lines that can be pasted."""
    help, *rest = re.split(r"(?m)^Example:", inspect.getdoc(function) or "", maxsplit=1)
    lines = [f"  {line.strip()}" for line in "".join(rest).strip().splitlines()]
    return help.strip(), "\n".join(["Example:", *lines]) if lines else ""


def spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"
