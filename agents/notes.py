"""What a strategy or an agent writes into the log, through structlog's logging methods."""

import copy
import logging
import numbers
from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal
from functools import partialmethod
from itertools import islice
from typing import Any

from games.errors import quote
from games.money import exact, plain

Value = str | int | float | bool | None
Write = Callable[[str, str, dict[str, Value]], object]
"""Takes a note's level, its text and its fields."""

MAX_TEXT, MAX_FIELDS = 2_000, 100


def _awaitable(method: str) -> Callable[..., Awaitable[None]]:
    async def call(self: "Notes", /, *values: object, **fields: object) -> None:
        getattr(self, method)(*values, **fields)

    return call


class Notes:
    """A logger whose lines become `note` events. With nowhere to `write`, it does nothing.

    It has the methods of structlog's bound loggers. Every level counts as enabled, whether or not
    there is a log, so that a strategy cannot bet differently when it is logged.

    >>> Notes(print).bind(cycle=2).info("doubling to %d", 8, reason="lost")
    info doubling to 8 {'cycle': 2, 'reason': 'lost'}
    """

    def __init__(self, write: Write | None = None, /, **context: object) -> None:
        self._write, self._context = write, context

    def bind(self, /, **fields: object) -> "Notes":
        """A logger that adds these fields to each note."""
        return Notes(self._write, **self._context | fields) if self._write else self

    def unbind(self, *names: str) -> "Notes":
        kept = {name: value for name, value in self._context.items() if name not in names}
        return Notes(self._write, **kept) if self._write else self

    def new(self, /, **fields: object) -> "Notes":
        return self.unbind(*self._context).bind(**fields)

    def is_enabled_for(self, level: int) -> bool:
        return True

    def get_effective_level(self) -> int:
        return logging.NOTSET

    def log(self, level: int | str | None = None, /, *values: object, **fields: object) -> None:
        """The first of the `values` is the text, and the rest fill its `%` placeholders."""
        if self._write is None:
            return
        given = fields.pop("level") if level is None else level
        name = logging.getLevelName(given).lower() if isinstance(given, int) else given
        fields = self._context | fields
        text, *arguments = values or [fields.pop("event", "")]
        if len(arguments) == 1 and isinstance(arguments[0], Mapping) and arguments[0]:
            text = str(text) % arguments[0]
        elif arguments:
            text = str(text) % tuple(arguments)
        kept = {as_text(key): _value(value) for key, value in islice(fields.items(), MAX_FIELDS)}
        self._write(as_text(name), as_text(text), kept)

    debug = partialmethod(log, "debug")
    info = msg = partialmethod(log, "info")
    warning = warn = partialmethod(log, "warning")
    error = err = exception = partialmethod(log, "error")
    critical = fatal = failure = partialmethod(log, "critical")
    try_unbind, isEnabledFor, getEffectiveLevel = unbind, is_enabled_for, get_effective_level

    alog, adebug, ainfo, amsg = map(_awaitable, ("log", "debug", "info", "msg"))
    awarning, awarn, aerror = map(_awaitable, ("warning", "warn", "error"))
    aexception, acritical, afatal = map(_awaitable, ("exception", "critical", "fatal"))

    def __deepcopy__(self, memo: object) -> "Notes":
        return self


NO_NOTES = Notes()


def is_logger(thing: object) -> bool:
    """Whether it is a logger of `logging` or structlog.

    Only its type is looked at. Asking structlog's lazy logger for any attribute binds it, under
    the name of the module that asked.
    """
    kind = type(thing)
    return issubclass(kind, logging.Logger | logging.LoggerAdapter) or any(
        base.__module__.startswith("structlog") and "BoundLogger" in base.__name__
        for base in kind.__mro__
    )


def lazy_copy(logger: Any) -> Any:
    """A lazy logger may keep the name of the module that first uses it, so we use a copy of it."""
    return copy.copy(logger) if type(logger).__name__ == "BoundLoggerLazyProxy" else logger


def as_text(value: object) -> str:
    return str(value)[:MAX_TEXT].encode(errors="backslashreplace").decode()


def _value(value: object) -> Value:
    """What JSON holds as it is, and anything else as text."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real | Decimal) and value == value and abs(value) < 10**300:  # type: ignore[operator]
        return plain(exact(value, "it"))
    return quote(value) if isinstance(value, int) else as_text(value)
