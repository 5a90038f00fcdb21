"""What a strategy or an agent writes into the log, through structlog's logging methods."""

import logging
import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import partialmethod
from itertools import islice

from games.errors import quote
from games.money import exact, plain

Value = str | int | float | bool | None
Write = Callable[[str, str, dict[str, Value]], object]
"""Takes a note's level, its text and its fields."""

MAX_TEXT, MAX_FIELDS = 2_000, 100


class Notes:
    """A logger whose lines become `note` events. With nowhere to `write`, it does nothing.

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

    def log(
        self, level: int | str, event: object = "", /, *values: object, **fields: object
    ) -> None:
        if self._write is None:
            return
        fields = self._context | fields
        text = str(fields.pop("event", event))
        plain_fields = {
            as_text(name): _value(value) for name, value in islice(fields.items(), MAX_FIELDS)
        }
        name = logging.getLevelName(level).lower() if isinstance(level, int) else level
        self._write(as_text(name), as_text(text % values if values else text), plain_fields)

    debug = partialmethod(log, "debug")
    info = msg = partialmethod(log, "info")
    warning = warn = partialmethod(log, "warning")
    error = exception = partialmethod(log, "error")
    critical = fatal = partialmethod(log, "critical")

    def __deepcopy__(self, memo: object) -> "Notes":
        return self


NO_NOTES = Notes()


def as_text(value: object) -> str:
    return str(value)[:MAX_TEXT].encode(errors="backslashreplace").decode()


def _value(value: object) -> Value:
    """What JSON holds as it is, and anything else as text."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real | Decimal) and value == value and abs(value) < 10**300:  # type: ignore[operator]
        return plain(exact(value, "it"))
    return quote(value) if isinstance(value, int) else as_text(value)
