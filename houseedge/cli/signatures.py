"""Turns a function's parameters into flags, and what is typed back into its arguments."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import typer

from games.errors import InputError, quote
from houseedge.cli.flags import FLAGS, GROUP_OF, Shared, argument


def with_flags(
    function: Callable[..., Any], by_name: Collection[str] = FLAGS
) -> Callable[..., Any]:
    """Make a function into a typer command.

    A parameter that is marked with `flag()` becomes the shared flag of its name. So does one that
    is named in `by_name`, unless it is set up for typer already.
    `**options: Unpack[SomeOptions]` brings a flag for each key, and receives only those given.
    """
    parameters = dict(inspect.signature(function).parameters)
    shared = {name: how for name, p in parameters.items() if (how := _sharing(p, by_name))}
    wants_progress = watchable = False
    for name, parameter in list(parameters.items()):
        if parameter.kind is parameter.VAR_KEYWORD:
            del parameters[name]
            keys = get_args(parameter.annotation)[0].__annotations__
            keys = [*keys, *["watch"] * ("logger" in keys and "watch" not in parameters)]
            wants_progress, watchable = "progress" in keys, "watch" in keys
            for key in FLAGS.keys() & keys - parameters.keys():
                parameters[key] = Parameter(key, Parameter.KEYWORD_ONLY, default=None)
                shared[key] = Shared()
    spellings = {n: list(_spellings(parameters[n], shared[n])) for n in FLAGS if n in shared}

    @wraps(function)
    def command(**values: Any) -> Any:
        for name, ways in spellings.items():
            typed = [v for way in ways if (v := values.pop(way.name)) not in (None, False, [])]
            if len(typed) > 1 and typed[0] != typed[1]:
                both = " and ".join(map(quote, typed))
                raise InputError(f"the {name} is given twice, as {both}; leave out one of them")
            if typed:
                values[name] = (
                    typed[0] if _is_list(parameters[name]) else FLAGS[name].read(typed[0])
                )
        if watchable and values.pop("watch", False):
            values["logger"] = watcher(values.get("json", False))
        elif wants_progress:
            values["progress"] = True
        return function(**values)

    own = [p for name, p in parameters.items() if name not in shared]
    listed = [p.replace(kind=p.KEYWORD_ONLY) for ways in [*spellings.values(), own] for p in ways]
    command.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in listed}
    return command


def watcher(json: bool) -> Any:
    """The logger for `--watch`. With `--json`, standard output is for that alone."""
    from houseedge.display.watching import console_logger  # structlog is slow to import

    return console_logger(sys.stderr if json else sys.stdout)


def _sharing(parameter: Parameter, by_name: Collection[str]) -> Shared | None:
    name = parameter.name
    if get_origin(parameter.annotation) is not Annotated:
        own = isinstance(parameter.default, typer.models.OptionInfo)
        return Shared() if name in by_name and not own else None
    how = next((each for each in get_args(parameter.annotation) if isinstance(each, Shared)), None)
    if how and name not in FLAGS:
        raise TypeError(f"there is no shared flag {name!r}; use typer.Option for one of your own")
    return how


def _is_list(parameter: Parameter) -> bool:
    """Whether a flag that usually takes one value is marked, here, as taking several."""
    if get_origin(parameter.annotation) is not Annotated or FLAGS[parameter.name].kind is not str:
        return False
    kind = get_args(parameter.annotation)[0]
    return any(get_origin(each) is list for each in (kind, *get_args(kind)))


def _spellings(parameter: Parameter, how: Shared) -> Iterator[Parameter]:
    """A parameter for typer, for each way in which the flag may be given."""
    flag, name = FLAGS[parameter.name], parameter.name
    spelt, help = f"--{name.replace('_', '-')}", how.help or flag.help
    if flag.kind is bool:
        switch = typer.Option(spelt, help=help, rich_help_panel=GROUP_OF[name])
        yield parameter.replace(annotation=Annotated[bool, switch], default=False)
        return
    if parameter.default is not None:
        help = f"{help.partition(' Default:')[0]} Default: {parameter.default}."
    kind = list[str] if _is_list(parameter) else flag.kind

    def way(name: str, info: Any) -> Parameter:
        return parameter.replace(name=name, annotation=Annotated[kind | None, info], default=None)

    if how.positional:
        yield way(name, argument(name.upper(), help))
        help = f"The same as {name.upper()}."
    shown: Any = {"help": help, "show_default": False, "rich_help_panel": GROUP_OF[name]}
    valued = typer.Option(spelt, metavar=how.metavar or flag.metavar, **shown)
    yield way(f"{name}_flag" if how.positional else name, valued)
    if how.also:
        yield way(f"{name}_also", typer.Option(*how.also, hidden=True))
