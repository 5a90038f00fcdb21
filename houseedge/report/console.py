"""Printing. Users' text stays text: no markup, no control characters, no encoding errors."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Protocol, TextIO


class Page(Protocol):
    """Takes what would have gone to the terminal."""

    def paragraph(self, text: object, strong: bool = False) -> None: ...

    def table(
        self, headings: Sequence[str], rows: Sequence[Sequence[tuple[object, ...]]]
    ) -> None: ...


page: ContextVar[Page | None] = ContextVar("page", default=None)


def printable(text: object) -> str:
    """Text with its control characters spelt out, and so on one line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def write(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Print text that is already safe. What the console cannot encode is spelt out."""
    stream = stream or sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(
        text.encode(encoding, "backslashreplace").decode(encoding), file=stream, end=end, flush=True
    )


def say(text: object = "", stream: TextIO | None = None) -> None:
    """Print a paragraph, wrapped to the terminal."""
    if elsewhere := page.get():
        return elsewhere.paragraph(text)
    width = min(100, _width())
    lines = textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)
    write("\n".join(lines), stream)


def warn(text: object, kind: str = "warning") -> None:
    if elsewhere := page.get():
        return elsewhere.paragraph(f"{kind}: {text}", strong=True)
    write(f"{kind}: {printable(text)}", sys.stderr)


def name_files(outputs: Mapping[str, object]) -> None:
    """Say where each kind of output went."""
    for kind, path in outputs.items():
        if path is not None:
            say(f"{kind}: {path}")


def print_json(value: Any) -> None:
    write(json.dumps(value, allow_nan=False))


def print_result(result: Any, as_json: bool) -> None:
    """A result with `show`, `to_dict` and `warnings`. Either way its warnings are given."""
    if as_json:
        print_json(result.to_dict())
        for warning in result.warnings:
            warn(warning)
    else:
        result.show()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are text, the rest figures. A tuple is a cell of several lines."""
    cells = [[cell if isinstance(cell, tuple) else (cell,) for cell in row] for row in rows]
    if elsewhere := page.get():
        return elsewhere.table(headings, cells)
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="left" if index < left else "right")
    for row in cells:
        table.add_row(*(Text("\n".join(map(printable, lines))) for lines in row))
    # A figure is never folded or cut to fit: a narrow terminal wraps the whole line instead.
    console = Console(width=100_000, highlight=False)
    if console.measure(table).maximum > _width():
        table.padding = 0
    with console.capture() as captured:
        console.print(table)
    write("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns
