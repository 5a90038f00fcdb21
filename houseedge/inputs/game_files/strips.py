"""Reel strips as a spreadsheet saves them: a column for each reel, and a row for each stop."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from games.errors import InputError, quote
from games.slots.design import MAX_STOPS, MIN_REELS, symbol_key
from houseedge.files.paths import protect
from houseedge.files.reading import read_text

MAX_BYTES, MAX_COLUMNS = 1_000_000, 100
_REEL = re.compile(r"(?:reel|strip|r)[\s_#.-]*(?:no\.? ?|strip ?)?(\d)(?:[\s_-]*symbols?)?")
_WEIGHT = re.compile(r"(?<![a-z])(?:weights?|wt)(?![a-z])")
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|count|length|stops):?")
_ERROR = re.compile(r"#(?:n/a|nv|spill!|(?:ref|value|name|num|null|div/0)[!?])")
_FILLERS = ("0", "0.0", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan")
"""What formulas and data frames write below the end of a short column."""
_WHOLE = re.compile(r"(\d{1,30})(?:\.0{1,2})?")


class _Row(NamedTuple):
    line: int
    cells: dict[int, str]
    """Those that are not empty, by column from 1."""


def read_strips(path: Path, known: Iterable[str]) -> tuple[list[list[str]], list[list[int]] | None]:
    """The strips, and their weights if any. The `known` symbols tell a heading from a stop."""
    text = read_text(path, MAX_BYTES)
    protect(path)
    try:
        return _strips(_rows(text), {symbol_key(symbol) for symbol in known})
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _rows(text: str) -> list[_Row]:
    lines = text.replace("\ufeff", "").split("\n")
    # By lines and not by occurrences, as a title or a remark may hold many commas.
    delimiter = max("\t;|,", key=lambda mark: sum(line.count(mark) > 1 for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=False)
    rows, line = [], 0
    for cells in reader:
        if reader.line_num > (line := line + 1) + 1:
            raise InputError(f"line {line} opens a quote that it does not close; remove it")
        line = reader.line_num
        tidied = (" ".join(cell.split()) for cell in cells)
        if filled := {column: cell for column, cell in enumerate(tidied, 1) if cell}:
            rows.append(_Row(line, filled))
        if len(filled) > MAX_COLUMNS or len(rows) > 2 * MAX_STOPS:
            raise InputError(
                f"it has over {MAX_COLUMNS} columns or {MAX_STOPS:,} stops; give it a column for "
                "each reel, and a row for each stop"
            )
    return rows


def _strips(rows: list[_Row], known: set[str]) -> tuple[list[list[str]], list[list[int]] | None]:
    uses = Counter(cell for row in rows for cell in {symbol_key(c) for c in row.cells.values()})

    def is_symbol(cell: str) -> bool:
        """One that pays nothing is known by coming up again."""
        name = symbol_key(cell)
        return name in known or (uses[name] > 1 and not _WHOLE.fullmatch(name))

    def has_symbols(row: _Row) -> bool:
        """The headings A, B, C and so on are told from stops by one that is no symbol."""
        cells = [symbol_key(cell) for cell in row.cells.values()]
        lettered = cells == list(ascii_lowercase[: len(cells)])
        return (all if lettered else any)(map(is_symbol, cells))

    def reel_headings(row: _Row) -> dict[int, int]:
        names = {column: symbol_key(cell) for column, cell in row.cells.items()}
        found = {c: _REEL.fullmatch(name) for c, name in names.items() if name not in known}
        return {column: int(number[1]) for column, number in found.items() if number}

    top = next((n for n, row in enumerate(rows) if len(reel_headings(row)) >= MIN_REELS), None)
    if top is None:
        if len({n for row in rows for n in reel_headings(row).values()}) >= MIN_REELS:
            raise InputError("its reels run along the rows; transpose it, to a column for each")
        headings, body = _unheaded(rows, list(map(has_symbols, rows)))
    else:
        headings, body = rows[top].cells, rows[top + 1 :]
    again = [row.line for row in body if row.cells == headings]
    body = [row for row in body if row.cells != headings]
    if body and _TOTAL.fullmatch(next(iter(body[-1].cells.values())).casefold()):
        body = body[:-1]
    weighted = [column for column, name in headings.items() if _WEIGHT.search(name.casefold())]
    used = sorted({column for row in body for column in row.cells} - {*weighted})
    if top is None:
        reels = [column for column in used if not _counts_the_stops(body, column)]
    else:
        numbers = reel_headings(rows[top])
        reels = sorted(numbers, key=numbers.__getitem__)
        _check_headings(rows[top].line, numbers, [c for c in used if c not in numbers], body, known)
    _check_one_set(body, [column for column in used if column not in reels], again)
    _check_fillers(body, reels, known)
    for row in body:
        cells = [row.cells[column] for column in reels if column in row.cells]
        if cells and not any(map(is_symbol, cells)):
            raise InputError(
                f"line {row.line} has {quote(cells[0])} and no symbol that pays or comes up "
                "again; remove the line, or list the symbol under [pays] with = {}"
            )
    strips = [[_symbol(cell, known) for _, cell in _column(body, column)] for column in reels]
    return strips, _weights(body, reels, weighted) if weighted else None


def _unheaded(rows: list[_Row], has_symbols: list[bool]) -> tuple[dict[int, str], list[_Row]]:
    """Headings other than `Reel 1`, if any, and the stops: from the first full row of symbols."""
    starts = (n for n, row in enumerate(rows) if has_symbols[n] and len(row.cells) >= MIN_REELS)
    if (first := next(starts, None)) is None:
        raise InputError(
            "no row holds a symbol for each of three or more reels; save it as CSV, with a "
            "column for each reel"
        )
    numbers = [cell for cell in rows[first].cells.values() if _WHOLE.fullmatch(cell)]
    if len(numbers) >= MIN_REELS and numbers == [str(n + 1) for n in range(len(numbers))]:
        raise InputError(
            f"line {rows[first].line} could be symbols or the reels' numbers; head the columns "
            "Reel 1, Reel 2 and so on"
        )
    headings = rows[first - 1].cells if first else {}
    return headings if len(headings) >= MIN_REELS else {}, rows[first:]


def _check_headings(
    line: int, numbers: dict[int, int], others: list[int], body: list[_Row], known: set[str]
) -> None:
    """No reel may be passed over, or read twice, for the sake of its heading."""
    first = min(min(numbers.values()), 1)
    if sorted(numbers.values()) != list(range(first, first + len(numbers))):
        raise InputError(f"line {line} skips or repeats a reel's number; head one column for each")
    for column in others:
        symbols = sum(symbol_key(row.cells.get(column, "")) in known for row in body)
        beside = {column - 1, column + 1} & numbers.keys()
        if beside and 3 * symbols > len(body) and not _counts_the_stops(body, column):
            if all(_WHOLE.fullmatch(row.cells.get(reel, "0")) for row in body for reel in numbers):
                raise InputError(
                    f"it has symbols in column {column} and numbers under the reels, as a table of "
                    "counts does; under each reel, list its symbols stop by stop"
                )
            raise InputError(
                f"column {column} holds symbols, but line {line} does not head it as a reel; "
                f"head it Reel {len(numbers) + 1}, or remove it"
            )


def _check_one_set(body: list[_Row], others: list[int], headed_again: list[int]) -> None:
    """The free spins' strips, say, must not be joined to those above them.

    Headings may come again, as on printed pages, if the stops' numbers run on through them.
    """
    if any(_counts_the_stops(body, column) for column in others):
        return
    starts = list(headed_again)
    for column in others:
        same = [
            n for n, row in enumerate(body) if row.cells.get(column) == body[0].cells.get(column)
        ]
        if same[1:] and (again := same[1]) > 2:
            # Both runs must count, or it is a table beside the strips that starts 1, 2, 3, 1.
            runs = body[:again], body[again : again + 3]
            if all(_counts_the_stops(run, column) for run in runs):
                starts.append(body[again].line)
    if starts:
        raise InputError(
            f"line {min(starts)} seems to start a second set of strips; keep one set in the file, "
            "under one row of headings"
        )


def _check_fillers(body: list[_Row], reels: list[int], known: set[str]) -> None:
    """As a symbol that pays nothing, a filler would lengthen its reel and lower the return."""
    strips = [
        [(row.line, row.cells[column]) for row in body if column in row.cells] for column in reels
    ]
    within = {cell for strip in strips for (_, cell), (_, then) in pairwise(strip) if cell != then}
    for column, strip in zip(reels, strips, strict=True):
        for line, cell in strip:
            name = symbol_key(cell)
            pads = name in _FILLERS and cell not in within and strip[-1][0] == body[-1].line
            if name not in known and (pads or _ERROR.fullmatch(name)):
                raise InputError(
                    f"line {line} has {quote(cell)} in column {column}, which seems to be no "
                    "symbol; leave the cells below a reel's end empty, or list the symbol under "
                    "[pays] with = {}"
                )


def _counts_the_stops(body: Sequence[_Row], column: int) -> bool:
    found = [_WHOLE.fullmatch(row.cells.get(column, "")) for row in body]
    numbers = [int(number[1]) for number in found if number]
    return len(numbers) == len(body) and all(b == a + 1 for a, b in pairwise(numbers))


def _symbol(cell: str, known: set[str]) -> str:
    """A spreadsheet or a data frame may write the symbol 7 as 7.0."""
    number = _WHOLE.fullmatch(cell)
    return number[1] if number and cell not in known else cell


def _column(body: Sequence[_Row], column: int) -> list[tuple[int, str]]:
    """Each cell with its line. A reel may end early, but a gap could be a blank or a slip."""
    cells = [(row.line, row.cells[column]) for row in body if column in row.cells]
    if not cells:
        raise InputError(f"column {column} has a heading and no stops; fill it in, or remove it")
    for row in body[: len(cells)]:
        if column not in row.cells:
            raise InputError(
                f"line {row.line} has an empty cell in column {column}, above more stops; "
                "fill it in, with a name such as BLANK for a blank"
            )
    return cells


def _weights(body: Sequence[_Row], reels: list[int], weighted: list[int]) -> list[list[int]]:
    """The columns of weights stand in the same order as the reels' own."""
    if len(weighted) != len(reels):
        raise InputError(
            f"it has {len(weighted)} columns of weights for {len(reels)} reels; give each one"
        )
    weights: dict[int, list[int]] = {}
    for reel, column in zip(sorted(reels), weighted, strict=True):
        weights[reel] = []
        for line, cell in _column(body, column):
            if not (number := _WHOLE.fullmatch(cell)):
                raise InputError(
                    f"line {line} has the weight {quote(cell)}; write a whole number, in digits"
                )
            weights[reel].append(int(number[1]))
    return [weights[reel] for reel in reels]
