"""Cuts a history's text into rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator

import attrs

from games.errors import InputError

MAX_LINES = 2_000_000
MAX_CELLS = 10_000_000
SAMPLE = 2000
"""A file's layout is judged from this many rows."""

_DELIMITERS = "\t;|,"
_NO_SHEET_ERROR = r"(?!N/A|NV\b|NAME\?|[A-Z/0]{3,7}!)"
_COMMENT = re.compile(rf"^\s*+\"?#{_NO_SHEET_ERROR}|\s#(?=\s|$|[^\W\d]){_NO_SHEET_ERROR}")
_DECORATION = re.compile(r"\s*+(```.*|sep=.|[|:+\s]*+[-=_*]{3}[-=_*|:+\s]*+)\s*")
_BRACKETED_THROW = re.compile(r"[(\[] ?(\d{1,3}(?:, ?\d{1,3}){1,4}) ?[)\]]")
_SPACED_PLUS = re.compile(r"(?<=\d) \+ (?=\d)")
_FULL_STOP = re.compile(r"(?<![^\s,;|])(\d+(?:[-+]\d+)*)\.[ \t]*$", re.MULTILINE)
"""Only at a line's end: elsewhere it marks a count, as in `1. 17 2. 5`."""
_PIECES = re.compile(f"[{_DELIMITERS}]")


@attrs.frozen
class Row:
    """The cells of a line, without any empty ones at its end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@attrs.frozen
class Sheet:
    """`delimited` is false where spaces divide the cells. `comments` stand above the rows."""

    rows: list[Row]
    delimited: bool
    comments: list[Row]


def split_rows(text: str, is_name: Callable[[str], bool], dice: int) -> Sheet:
    """`is_name` knows the results that hold a space. With `dice`, `(3, 4)` is one cell."""
    count = max(sum(map(text.count, _DELIMITERS)), len(text.split(None, MAX_CELLS)))
    if text.count("\n") > MAX_LINES or count > MAX_CELLS:
        raise InputError(f"it has over {MAX_LINES:,} lines or {MAX_CELLS:,} cells; split it")
    # Files that were joined keep their byte-order marks.
    text = text.replace("\ufeff", "").replace("\u200b", "")
    text = _FULL_STOP.sub(r"\1", text) if "." in text else text
    if dice:
        text = _BRACKETED_THROW.sub(lambda m: _as_throw(m, dice), _SPACED_PLUS.sub("+", text))
    whole = text.split("\n")
    lines = [_without_remarks(line) for line in whole]
    delimiter = _delimiter(lines)

    def cut(line: str) -> list[str]:
        return _tidy(line.split(delimiter)) if delimiter else split_loosely(line, is_name)

    if delimiter and '"' in text:
        rows = [row for row in _quoted(lines, delimiter) if row.cells]
    else:
        rows = [Row(n, cells) for n, line in enumerate(lines, 1) if (cells := cut(line))]
    above = enumerate(whole[: rows[0].line - 1] if rows else [], 1)
    comments = [Row(n, cut(_uncommented(line))) for n, line in above if line.startswith("#")]
    return Sheet(rows, bool(delimiter), comments)


def split_loosely(text: str, is_name: Callable[[str], bool]) -> list[str]:
    """Cut at any separator at all."""
    cells: list[str] = []
    for piece in _PIECES.split(text):
        words = piece.split()
        cells += [piece] if len(words) > 1 and is_name(piece) else words
    return [cell for cell in _tidy(cells) if cell]


def _as_throw(match: re.Match[str], dice: int) -> str:
    faces = match[1].replace(" ", "").split(",")
    return "+".join(faces) if len(faces) == dice else match[0]


def _uncommented(line: str) -> str:
    """`# spin,number` is a header behind a comment sign; in `#,number` the sign is a name."""
    return line[2:] if line.startswith("# ") else line


def _without_remarks(line: str) -> str:
    if "#" in line and (comment := _COMMENT.search(line)):
        before = line[: comment.start()]
        line = line if before.count('"') % 2 else before
    return "" if _DECORATION.fullmatch(line) else line


def _delimiter(lines: list[str]) -> str | None:
    """The one that most lines hold, if most do."""
    sample = [line for line in lines[: 10 * SAMPLE] if line.strip()][:SAMPLE]
    # Titles count for little: they come first, and a short file may have more of them than rows.
    sample = sample[len(sample) // 2 :]
    counts = {mark: sum(mark in line.strip() for line in sample) for mark in _DELIMITERS}
    best = max(counts, key=counts.__getitem__)
    return best if 2 * counts[best] > len(sample) else None


def _quoted(lines: list[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                # A stray quote, such as a ditto mark, would swallow the rows that follow it.
                swallowed = "".join(cell.partition("\n")[2] for cell in cells)
                if swallowed.count(delimiter) >= len(cells) - 1:
                    raise csv.Error
            yield Row(line, _tidy(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} opens a quote that it does not close; remove it") from None


def _tidy(cells: list[str]) -> list[str]:
    cells = [cell.strip().strip("\"'[]").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
