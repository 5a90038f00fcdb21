"""Loggers of `logging` and structlog. A call at a level that is switched off does nothing."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from houseedge.engines.purity.expressions import Expression, Place
from houseedge.engines.purity.flows import Flows, called, name_of

PACKAGES = ("logging", "structlog")
_LEVELS = {name.lower(): level for name, level in logging.getLevelNamesMapping().items()}
_LEVELS |= {"exception": logging.ERROR, "err": logging.ERROR, "msg": logging.INFO}
_MAKERS = ("getLogger", "getChild", "get_logger")
_HARMLESS = frozenset(
    "bind new unbind try_unbind isEnabledFor is_enabled_for getEffectiveLevel".split()
).union(_MAKERS)
_FORMATTING = ("FORMAT_", "CONVERT_VALUE", "BUILD_STRING", "BUILD_TUPLE")
_CONVERTERS = ("str", "repr", "format", "float", "int", "len")


def is_logger(thing: object) -> bool:
    if isinstance(thing, logging.Logger | logging.LoggerAdapter):
        return True
    kind = type(thing)
    return kind.__module__.startswith("structlog") and "BoundLogger" in kind.__name__


def method_in_use(found: list[Any], flows: Flows) -> str | None:
    """A method that would do something, of these loggers or their modules, that the code uses."""
    names = _LEVELS.keys() & {each.detail for each in flows.all if type(each.detail) is str}
    names = names if any(called(each) == "getattr" for each in flows.all) else set()
    for each in flows.all:
        if each.kind == "attribute" and not _is_another_kind(each.operands[0], flows):
            is_called = any(user.operands[0] is each for user in _calls_of(each, flows))
            names |= {each.detail} if is_called or each.detail in _LEVELS else set()
    loggers = [logger for each in found for logger in _loggers_of(each, names)]
    for name in sorted(names - _HARMLESS):
        if name in _LEVELS and not all(_is_off(logger, _LEVELS[name]) for logger in loggers):
            return name
        if name not in _LEVELS and any(callable(getattr(each, name, None)) for each in found):
            return name
    return None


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


def _is_off(logger: Any, level: int) -> bool:
    if isinstance(logger, logging.Logger | logging.LoggerAdapter):
        return not logger.isEnabledFor(level)
    # Only structlog's loggers that filter by level have this method; others log any name.
    enabled = getattr(type(bound := logger.bind()), "is_enabled_for", None)
    with suppress(AttributeError):
        return enabled is not None and not enabled(bound, level)
    return False


def is_log_call(expression: Expression, flows: Flows) -> bool:
    """By the method's name, provided that nothing of the user's has that name."""
    callee = expression.operands[0] if called(expression) in _LEVELS else None
    return callee is not None and callee.kind == "attribute" and not flows.knows(callee.detail)


def quiet_places(flows: Flows) -> frozenset[Place]:
    """The instructions that only format a value for a log call."""

    def only_logged(each: Expression) -> bool:
        users = flows.users[each]
        return bool(users) and all(is_log_call(u, flows) or is_quiet(u) for u in users)

    is_quiet: Callable[[Expression], bool] = lambda each: (  # noqa: E731
        _formats(each, flows) and only_logged(each)
    )
    return frozenset(place for each in flows.all if is_quiet(each) for place in each.places)


def _formats(each: Expression, flows: Flows) -> bool:
    if each.kind == "operator":
        return each.detail == "%" and type(each.operands[0].detail) is str
    name = called(each)
    return each.kind.startswith(_FORMATTING) or (name in _CONVERTERS and not flows.knows(name))
