"""Reads text such as `capped(martingale(on=17), at=16)`. None of it is run as code."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from games.errors import InputError, quote
from games.money import exact

MAX_CHARACTERS = 10_000

# A quotation mark opens text only where a value starts, so d'Alembert keeps its apostrophe.
_MARKS = re.compile(r"""(?<![^\s(\[,=])(?:"[^"]*"|'[^']*')|[()\[\],]""")
_NAMED = re.compile(r"([^\W\d][\w-]*)\s*=(.*)", re.DOTALL)


def read_call(text: str) -> tuple[str, list[tuple[str | None, str]]]:
    """What stands before the brackets, and each argument's name, if it has one, and text."""
    text = text.strip()
    if not text.endswith(")"):
        if "(" in text and ".py" not in text.lower():
            raise _unbalanced(text)
        return text, []
    # The last bracket opened at the top, as a file's path may hold earlier ones.
    opens = [at for at, mark in _outermost(text) if mark == "("]
    if not opens:
        raise _unbalanced(text)
    items: list[tuple[str | None, str]] = []
    for item in split_list(text[opens[-1] + 1 : -1]):
        named = _NAMED.fullmatch(item)
        items.append((named[1], named[2].strip()) if named else (None, item))
    return text[: opens[-1]].strip(), items


def split_list(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotation marks."""
    cuts = [-1, *(at for at, mark in _outermost(text) if mark == ","), len(text)]
    items = (text[start + 1 : end].strip() for start, end in pairwise(cuts))
    return [item for item in items if item]


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "\"'" else text


def read_number(text: Any) -> Any:
    """A number if it reads as one. Other text is for the option's own check to accept or refuse."""
    try:
        return exact(text, "it")
    except InputError:
        return text


def read_value(text: str) -> Any:
    """The V of K=V: a number, true or false, a list such as 1,2,3, or else text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text == "00" or len(text) > MAX_CHARACTERS:
        return text
    try:
        value = ast.literal_eval(text)
        repr(value)  # It fails for a number too long to print in a message.
    except (ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError):
        return read_number(text)
    return value


def _outermost(text: str) -> Iterator[tuple[int, str]]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{quote(text)} is over {MAX_CHARACTERS:,} characters; shorten it")
    awaited: list[str] = []
    for found in _MARKS.finditer(text):
        mark = found[0]
        if not awaited:
            yield found.start(), mark
        if mark in ("(", "["):
            awaited.append(")" if mark == "(" else "]")
        elif mark in (")", "]") and (not awaited or awaited.pop() != mark):
            raise _unbalanced(text)
    if awaited:
        raise _unbalanced(text)


def _unbalanced(text: str) -> InputError:
    return InputError(f"the brackets in {quote(text)} do not match; close each one, and end there")
