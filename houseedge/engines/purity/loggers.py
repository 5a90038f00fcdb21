"""Loggers of `logging` and structlog. A call at a level that is switched off does nothing."""

import logging
import sys
from collections.abc import Iterator
from itertools import product
from types import FunctionType, ModuleType
from typing import Any

from agents.notes import is_logger
from houseedge.engines.purity.expressions import Expression, Place, variable
from houseedge.engines.purity.flows import Flows, called, name_of, traced

PACKAGES = ("logging", "structlog")
_LEVELS = {name.lower(): level for name, level in logging.getLevelNamesMapping().items()}
_LEVELS |= {"exception": logging.ERROR, "err": logging.ERROR, "msg": logging.INFO}
_STANDARD = (logging.Logger, logging.LoggerAdapter)
_MAKERS = ("getLogger", "getChild", "get_logger")
_HARMLESS = frozenset(
    "bind new unbind try_unbind isEnabledFor is_enabled_for getEffectiveLevel".split()
).union(_MAKERS)
_FORMATTING = ("FORMAT_", "CONVERT_VALUE", "BUILD_STRING", "BUILD_TUPLE")
_CONVERTERS = ("str", "repr", "format", "float", "int", "len")


def method_in_use(found: list[Any], flows: Flows) -> str | None:
    """A method that would do something, of these loggers or their modules, that the code uses."""
    names = _LEVELS.keys() & {each.detail for each in flows.all if type(each.detail) is str}
    names = names if any(called(each) == "getattr" for each in flows.all) else set()
    for each in flows.all:
        if each.kind == "attribute" and not _is_another_kind(each.operands[0], flows):
            calls = [user for user in _calls_of(each, flows) if user.operands[0] is each]
            names |= {_method_meant(call, flows) for call in calls} | _LEVELS.keys() & {each.detail}
    loggers = [logger for each in found for logger in _loggers_of(each, names)]
    for name in sorted(names - _HARMLESS):
        if name in _LEVELS and not all(_is_off(logger, _LEVELS[name]) for logger in loggers):
            return name
        if name not in _LEVELS and any(_has_method(each, name) for each in found):
            return name
    return None


def _method_meant(call: Expression, flows: Flows) -> str:
    """`log(logging.DEBUG, ...)` means `debug`."""
    if called(call) == "log" and len(call.operands) > 2 and not call.detail:
        level = call.operands[1]
        if level.kind == "constant":
            return next((name for name, each in _LEVELS.items() if each == level.detail), "log")
        modules = flows.values(level.operands[0]) if level.kind == "attribute" else []
        if modules and all(each is logging for each in modules) and level.detail.lower() in _LEVELS:
            return str(level.detail.lower())
    return called(call)


def is_level(method: str) -> bool:
    return method in _LEVELS


def _calls_of(expression: Expression, flows: Flows) -> list[Expression]:
    return [user for user in flows.users[expression] if user.kind == "call"]


def _is_another_kind(receiver: Expression, flows: Flows) -> bool:
    """Whether it is plainly no library's logger, as `math` and `view.log` are not."""
    if receiver.kind == "attribute" and receiver.detail == "log":
        return name_of(receiver.operands[0]).partition("@")[0] in ("view", "result")
    values = [] if flows.aliases(receiver) else flows.values(receiver)
    return bool(values) and not any(is_logger(each) or _is_package(each) for each in values)


def _is_package(thing: object) -> bool:
    return isinstance(thing, ModuleType) and thing.__name__.partition(".")[0] in PACKAGES


def _loggers_of(thing: Any, names: set[str]) -> Iterator[Any]:
    """A logger that the code asks for in play could be any."""
    if is_logger(thing):
        yield thing
    elif thing.__name__ == "logging":
        yield logging.root
    elif not names.isdisjoint(_MAKERS):
        yield thing.get_logger()
    if not names.isdisjoint(_MAKERS[:2]):
        yield from filter(is_logger, logging.root.manager.loggerDict.values())


def _has_method(thing: object, name: str) -> bool:
    if _is_package(thing):
        return callable(getattr(thing, name, None))
    kind = _class_in_use(thing)
    return callable(getattr(kind, name, None)) or hasattr(kind, "__getattr__")


def _class_in_use(logger: Any) -> type:
    """A lazy logger's is the one that it would bind to. Binding it here could rename it."""
    structlog = sys.modules.get("structlog")
    if not structlog or issubclass(type(logger), (structlog.BoundLoggerBase, *_STANDARD)):
        return type(logger)
    if "bind" in vars(logger):  # its owner has used it, and the result is cached
        return type(logger.bind())
    given = (each for each in vars(logger).values() if isinstance(each, type))
    return next(given, structlog.get_config()["wrapper_class"])


def _is_off(logger: Any, level: int) -> bool:
    """A structlog logger is off only if its class filters that level out."""
    if isinstance(logger, _STANDARD):
        return not logger.isEnabledFor(level)
    higher = (each for each in set(_LEVELS.values()) if each > level)
    return _class_in_use(logger) in map(
        sys.modules["structlog"].make_filtering_bound_logger, higher
    )


def is_log_call(expression: Expression, flows: Flows) -> bool:
    """By the method's name, provided that nothing of the user's has that name."""
    callee = expression.operands[0] if called(expression) in _LEVELS else None
    return callee is not None and callee.kind == "attribute" and not flows.knows(callee.detail)


def quiet_places(flows: Flows) -> frozenset[Place]:
    """The instructions that only format a value for a log call."""
    quiet = (each for each in flows.all if _formats(each, flows) and _only_logged(each, flows))
    return frozenset(place for each in quiet for place in each.places)


def _only_logged(start: Expression, flows: Flows) -> bool:
    """Whether the value, and all the text that is made from it, go nowhere but to log calls."""
    found = traced(start, lambda each: _passed_on(each, flows) or ())
    return all(_passed_on(each, flows) is not None for each in found)


def _passed_on(each: Expression, flows: Flows) -> list[Expression] | None:
    """What takes up its value, other than log calls. None if it may be used for anything else."""
    onward: list[Expression] = []
    for user in flows.users[each]:
        if is_log_call(user, flows):
            continue
        if _formats(user, flows) or user.kind == "either" or _joins_text(user, flows):
            onward.append(user)
        elif (names := _locals_given(each, user, flows)) is None:
            return None
        else:
            onward += [use for use in flows.all if use.kind == "name" and use.detail in names]
    return onward if flows.users[each] else None


def _joins_text(each: Expression, flows: Flows) -> bool:
    """A `+` of which both sides are plainly text, or local names for text."""

    def parts(text: Expression) -> list[Expression]:
        if (text.kind, text.detail) == ("operator", "+"):
            return text.operands
        return flows.aliases(text) if text.kind == "either" or "@" in name_of(text) else []

    return (each.kind, each.detail) == ("operator", "+") and all(
        parts(part)
        or part.kind.startswith(("FORMAT_", "BUILD_STRING"))
        or (part.kind == "constant" and type(part.detail) is str)
        or (called(part) in ("str", "repr", "format") and _formats(part, flows))
        for part in traced(each, parts)
    )


def _locals_given(each: Expression, user: Expression, flows: Flows) -> list[str] | None:
    """The local names that get the value, by `=` or as an argument of the user's own function."""
    names: list[str] = [user.detail] if user.kind == "store" else []
    if user.kind == "call" and not user.detail:
        callee = user.operands[0]
        is_method = callee.kind == "attribute"
        if "@" in name_of(callee) or any(
            (x.kind, x.detail) == ("store", name_of(callee)) for x in flows.all
        ):
            return None
        if is_method and not name_of(callee.operands[0]).startswith("self@"):
            return None
        places = [n - 1 + is_method for n, part in enumerate(user.operands) if part is each]
        for function, place in product(flows.values(callee), places):
            if type(function) is not FunctionType or (code := function.__code__) not in flows.codes:
                return None
            arguments = code.co_varnames[: code.co_argcount]
            if not is_method <= place < len(arguments) or is_method != (arguments[0] == "self"):
                return None
            names.append(variable(code, arguments[place]))
    return names if names and all("@" in name for name in names) else None


def _formats(each: Expression, flows: Flows) -> bool:
    if each.kind == "operator":
        return each.detail == "%" and type(each.operands[0].detail) is str
    name = called(each)
    return each.kind.startswith(_FORMATTING) or (name in _CONVERTERS and not flows.knows(name))
