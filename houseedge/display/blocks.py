"""What a result is made of when it is shown: paragraphs, tables, notices and messages."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, Generic, Self, TypeVar

import attrs


@attrs.frozen
class TextTable:
    """The first `left` columns are text, the rest figures. A tuple is a cell of several lines."""

    headings: Sequence[str]
    rows: Iterable[Sequence[object]]
    left: int = 1

    @property
    def cells(self) -> list[list[tuple[object, ...]]]:
        return [[cell if isinstance(cell, tuple) else (cell,) for cell in row] for row in self.rows]


@attrs.frozen
class Shaded:
    """A table's cell with a light `colour` behind it, as `#rrggbb`. The text must do without it."""

    text: str
    colour: str

    def __str__(self) -> str:
        return self.text


@attrs.frozen
class Notice:
    """A warning, or another `kind` of line for standard error."""

    text: object
    kind: str = "warning"


Block = str | TextTable | Notice
"""Text is a paragraph. Empty text is a blank line."""


def wrapped(name: object, width: int, **style: Any) -> tuple[str, ...]:
    """A user's text as a cell of several lines."""
    # A name too long for a line is best broken before its arguments.
    words = (w.replace("(", " (", 1) if len(w) > width else w for w in printable(name).split(" "))
    return tuple(textwrap.wrap(" ".join(words), width, **style))


def printable(text: object) -> str:
    """Text with its control characters spelt out, and so on one line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def clipped(name: object, most: int = 120) -> str:
    """A user's text, on one line and of bounded length."""
    text = printable(str(name)[: most + 1])
    return text if len(text) <= most else f"{text[: most - 3]}..."


def listed(names: list[str], most: int = 6) -> str:
    return ", ".join(names) if len(names) <= most else f"{names[0]} and {len(names) - 1} more"


Words = TypeVar("Words", bound="Wording", covariant=True)


class Wording(Enum):
    """Each member's value is its text, with `{names}` for the details. Calling one fills it in.

    Code decides by a message's `kind`, and never by its words.
    """

    def __call__(self, **details: object) -> "Message[Self]":
        return Message(self, details)


@attrs.frozen
class Message(Generic[Words]):
    kind: Words
    details: Mapping[str, object] = attrs.field(hash=False)

    def __str__(self) -> str:
        return str(self.kind.value.format_map(self.details))
