"""The errors a user can cause, and help in wording them."""

import difflib
from collections.abc import Iterable


class HouseEdgeError(Exception):
    """An error that the user can fix. The message names the cause and what to do.

    Subclasses take the message alone: SimPy and pickle rebuild an exception from its `args`.
    """


class InputError(HouseEdgeError, ValueError):
    """An option, a file or a value that cannot be used."""


def suggest(name: object, choices: Iterable[str]) -> str:
    """The fix for an unknown name: the closest choice, or else the first few."""
    names = list(choices)
    if close := difflib.get_close_matches(str(name).lower()[:100], names, n=1):
        return f"did you mean {close[0]!r}?"
    if not names:
        return "there are none to choose from"
    return f"choose from {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}"


def quote(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number of more than 60 digits"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
