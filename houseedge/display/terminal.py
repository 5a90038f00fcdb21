"""Printing. Users' text stays text: no markup, no control characters, no encoding errors."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from houseedge.display.blocks import Block, Notice, Shaded, TextTable, printable


def write(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Print text that is already safe. What the console cannot encode is spelt out."""
    stream = stream or sys.stdout
    print(_encodable(text, stream), file=stream, end=end, flush=True)


def _encodable(text: str, stream: TextIO) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(text: object = "", stream: TextIO | None = None) -> None:
    """Print a paragraph, wrapped to the terminal."""
    width = min(100, _width())
    lines = textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)
    write("\n".join(lines), stream)


def warn(text: object, kind: str = "warning") -> None:
    """Print `warning: text` on standard error, or another `kind` in place of that word."""
    write(f"{kind}: {printable(text)}", sys.stderr)


def name_files(outputs: Mapping[str, object]) -> None:
    """Say where each kind of output went."""
    for kind, path in outputs.items():
        if path is not None:
            say(f"{kind}: {path}")


def print_json(value: Any) -> None:
    """Print a value as JSON, on one line."""
    write(json.dumps(value, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Print a table. The first `left` columns are text, and the rest are figures.

    A tuple makes a cell of several lines.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    class Printer(Console):
        def on_broken_pipe(self) -> None:
            raise  # as `print` does; Rich would end the process

    def cell(*lines: object) -> Text:
        text = Text(_encodable("\n".join(map(printable, lines)), sys.stdout))
        if lines and isinstance(lines[0], Shaded):
            text.stylize(f"#000000 on {lines[0].colour}")
        return text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(cell(heading), justify="left" if index < left else "right")
    for row in TextTable(headings, rows).cells:
        table.add_row(*(cell(*lines) for lines in row))
    # A figure is never folded or cut to fit: a narrow terminal wraps the whole line instead.
    console = Printer(width=100_000, highlight=False, force_jupyter=False)
    if console.measure(table).maximum > _width():
        table.padding = 0
    lines = [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(table, pad=False)
    ]
    for line in lines:
        line.rstrip()
    # Rich must do the printing: an older Windows console takes styles as calls, not as codes.
    console.print(Text("\n").join(lines), soft_wrap=True)


def print_blocks(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, TextTable):
            print_table(block.headings, block.rows, block.left)
        elif isinstance(block, Notice):
            warn(block.text, block.kind)
        else:
            say(block)


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


@contextmanager
def progress_bar(wanted: bool, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done."""
    if not wanted:
        yield int
        return
    from tqdm import tqdm

    # Only a terminal gets the bar, and only once the work has turned out to be long.
    with tqdm(
        total=total, unit=f" {unit}", unit_scale=unit == "bytes", delay=1, leave=False, disable=None
    ) as bar:
        yield bar.update
