"""Reel strips as a spreadsheet saves them: a column for each reel, and a row for each stop."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

from games.errors import InputError, quote
from games.slots.design import BLANKS, MAX_STOPS, MIN_REELS, symbol_key
from houseedge.files.paths import protect
from houseedge.files.reading import read_text

MAX_BYTES, MAX_COLUMNS = 1_000_000, 100
_REEL = re.compile(r"(?:reel|strip|r)[\s_#.-]*(?:no\.? ?|strip ?)?(\d)(?:[\s_-]*symbols?)?")
_WEIGHT = re.compile(r"(?!.*(?:cum|%))(?:.*[^a-z])?(?:weight(?:s|ings?)?|wt)(?![a-z])")
_HEADING = re.compile(rf"reel|strip|symbol|stop|{_WEIGHT.pattern}")
_NUMBER = re.compile(r"[+-]?[\d.,/ ]*\d ?%?")
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|count|length|stops):?")
_ERROR = re.compile(r"#(?:n/a|nv|spill!|(?:ref|value|name|num|null|div/0)[!?])")
_FILLERS = ("0", "0.0", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan")
"""What formulas and data frames write below the end of a short column."""
_WHOLE = re.compile(r"(\d{1,30})(?:\.0{1,2})?")
Cells = dict[int, str]
"""The cells that are not empty: a row's by column, or a column's by line, both from 1."""
Strips = tuple[list[list[str]], list[list[int]] | None]


def read_strips(path: Path, known: Iterable[str]) -> Strips:
    """The strips, and their weights if any. The `known` symbols tell a heading from a stop."""
    text = read_text(path, MAX_BYTES)
    protect(path)
    try:
        return _strips(_rows(text), {symbol_key(symbol) for symbol in known})
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _rows(text: str) -> dict[int, Cells]:
    lines = text.replace("\ufeff", "").split("\n")
    # By lines and not by occurrences, as a title or a remark may hold many commas.
    delimiter = max("\t;|,", key=lambda mark: sum(line.count(mark) > 1 for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=False)
    rows, line = {}, 0
    for cells in reader:
        if reader.line_num > (line := line + 1) + 1:
            raise InputError(f"line {line} opens a quote that it does not close; remove it")
        line = reader.line_num
        tidied = (" ".join(cell.split()) for cell in cells)
        if filled := {column: cell for column, cell in enumerate(tidied, 1) if cell}:
            rows[line] = filled
        if len(filled) > MAX_COLUMNS or len(rows) > 2 * MAX_STOPS:
            raise InputError(
                f"it has over {MAX_COLUMNS} columns or {MAX_STOPS:,} stops; give it a column for "
                "each reel, and a row for each stop"
            )
    return rows


def _strips(rows: dict[int, Cells], known: set[str]) -> Strips:
    uses = Counter(name for row in rows.values() for name in {*map(symbol_key, row.values())})

    def is_symbol(cell: str) -> bool:
        """One that pays nothing is known by its name, or by coming up again."""
        name = symbol_key(cell)
        return name in known or name in BLANKS or (uses[name] > 1 and not _WHOLE.fullmatch(name))

    top, numbers = _header(rows, known, is_symbol)
    headings = rows[top] if len(rows.get(top, ())) >= MIN_REELS else {}
    body = {line: row for line, row in rows.items() if line > top and row != headings}
    if body and _TOTAL.fullmatch(next(iter(body[max(body)].values())).casefold()):
        del body[max(body)]
    columns = defaultdict[int, Cells](dict)
    for line, row in body.items():
        for column, cell in row.items():
            columns[column][line] = cell
    weighted = [column for column, name in headings.items() if _WEIGHT.match(name.casefold())]
    used = sorted(columns.keys() - {*weighted})
    numeric = [c for c in used if all(map(_NUMBER.fullmatch, columns[c].values()))]
    counters = [column for column in numeric if _counts_the_stops(columns[column])]
    # Without headings, numbers are symbols only where every reel has nothing else.
    reels = sorted(numbers, key=numbers.__getitem__) or [c for c in used if c not in numeric]
    reels = reels or [column for column in used if column not in counters]
    # Headings may come again, as on printed pages, if the stops' numbers run on through them.
    again = [line for line, row in rows.items() if line > top and row == headings]
    if again and not any(len(columns[column]) == len(body) for column in counters):
        raise InputError(f"line {again[0]} seems to start a second set of strips; keep one set")
    shortest = min((len(columns[reel]) for reel in reels), default=0)
    for column in used:
        if column in (*reels, *counters[:1]) or (column in counters and column + 1 in reels):
            continue
        name = f"column {column}" + (f" ({quote(headings[column])})" if column in headings else "")
        beside = {column - 1, column + 1} & {*reels}
        if beside and 3 * sum(symbol_key(c) in known for c in columns[column].values()) > len(body):
            fix = f"head it Reel {len(reels) + 1}, or remove it"
            if {*reels} <= {*numeric}:
                fix = "if this is a table of counts, list each reel's symbols stop by stop instead"
            raise InputError(f"column {column} holds symbols, but is not headed as a reel; {fix}")
        if column in numeric and (beside or len(columns[column]) >= shortest):
            raise InputError(
                f"{name} holds numbers, which do not count the stops of one set of strips; "
                "head it Weight if they are weights, or else remove it"
            )
    _check_stops(body, {reel: columns[reel] for reel in reels}, known, is_symbol)
    strips = [[_symbol(cell, known) for cell in _whole(columns, c, body).values()] for c in reels]
    if not weighted:
        return strips, None
    if len(weighted) != len(reels):
        raise InputError(
            f"it has {len(weighted)} columns of weights for {len(reels)} reels; give each one"
        )
    # The columns of weights stand in the same order as the reels' own.
    weights = {r: _whole(columns, c, body) for r, c in zip(sorted(reels), weighted, strict=True)}
    return strips, [[_weight(*cell) for cell in weights[reel].items()] for reel in reels]


def _header(
    rows: dict[int, Cells], known: set[str], is_symbol: Callable[[str], bool]
) -> tuple[int, dict[int, int]]:
    """The line after which the stops begin, and the number of each column headed as a reel."""
    seen: set[int] = set()
    for line, row in rows.items():
        names = {c: name for c, cell in row.items() if (name := symbol_key(cell)) not in known}
        numbers = {
            c: int(found[1]) for c, name in names.items() if (found := _REEL.fullmatch(name))
        }
        seen.update(numbers.values())
        if len(numbers) >= MIN_REELS:
            first = min(1, *numbers.values())
            if sorted(numbers.values()) != list(range(first, first + len(numbers))):
                raise InputError(f"line {line} skips or repeats a reel's number; head each once")
            return line, numbers
    if len(seen) >= MIN_REELS:
        raise InputError("its reels run along the rows; transpose it, to a column for each")
    above = 0
    for line, row in rows.items():
        cells = [symbol_key(cell) for cell in row.values()]
        # The headings A, B, C and so on are told from stops by one that is no symbol.
        lettered = cells == list(ascii_lowercase[: len(cells)])
        if len(row) >= MIN_REELS and (all if lettered else any)(map(is_symbol, cells)):
            digits = [cell for cell in cells if _WHOLE.fullmatch(cell)]
            if len(digits) >= MIN_REELS and digits == [str(n + 1) for n in range(len(digits))]:
                raise InputError(
                    f"line {line} could be symbols or the reels' numbers; head the columns "
                    "Reel 1, Reel 2 and so on"
                )
            uses = Counter(map(symbol_key, rows.get(above, {}).values()))
            for name in (n for n in uses if uses[n] >= MIN_REELS and not _HEADING.match(n)):
                raise InputError(
                    f"line {above} could be headings or blanks; head the columns Reel 1, Reel 2 "
                    f"and so on, or list {quote(name)} under [pays] with = {{}}"
                )
            return above, {}
        above = line
    raise InputError(
        "no row holds a symbol for each of three or more reels; save it as CSV, with a column for "
        "each reel"
    )


def _check_stops(
    body: dict[int, Cells],
    reels: dict[int, Cells],
    known: set[str],
    is_symbol: Callable[[str], bool],
) -> None:
    """As a symbol that pays nothing, a filler or a footer would lengthen its reel."""
    within = {
        cell for reel in reels.values() for cell, then in pairwise(reel.values()) if cell != then
    }
    for column, reel in reels.items():
        for line, cell in reel.items():
            name = symbol_key(cell)
            pads = name in _FILLERS and cell not in within and next(reversed(body)) in reel
            if name not in known and (pads or _ERROR.fullmatch(name)):
                raise InputError(
                    f"line {line} has {quote(cell)} in column {column}, which seems to be no "
                    "symbol; leave the cells below a reel's end empty, or list the symbol under "
                    "[pays] with = {}"
                )
    for line in body:
        cells = [reel[line] for reel in reels.values() if line in reel]
        # One name across the reels is a row of blanks, unless it could be a footer such as END.
        blanks = cells == cells[:1] * len(reels) and line != next(reversed(body))
        if cells and not any(is_symbol(c) or (blanks and (c.isalpha() or c == "-")) for c in cells):
            raise InputError(
                f"line {line} has {quote(cells[0])} and no symbol that pays or comes up again; "
                "remove the line, or list the symbol under [pays] with = {}"
            )


def _counts_the_stops(column: Cells) -> bool:
    numbers = [int(number[1]) for cell in column.values() if (number := _WHOLE.fullmatch(cell))]
    return len(numbers) == len(column) and all(b == a + 1 for a, b in pairwise(numbers))


def _whole(columns: dict[int, Cells], column: int, body: dict[int, Cells]) -> Cells:
    """A reel may end early, but a gap in it could be a blank or a slip."""
    if not (cells := columns[column]):
        raise InputError(f"column {column} has a heading and no stops; fill it in, or remove it")
    for line in list(body)[: len(cells)]:
        if line not in cells:
            raise InputError(
                f"line {line} has an empty cell in column {column}, above more stops; "
                "fill it in, with a name such as BLANK for a blank"
            )
    return cells


def _symbol(cell: str, known: set[str]) -> str:
    """A spreadsheet or a data frame may write the symbol 7 as 7.0."""
    number = _WHOLE.fullmatch(cell)
    return number[1] if number and cell not in known else cell


def _weight(line: int, cell: str) -> int:
    if not (number := _WHOLE.fullmatch(cell)):
        raise InputError(f"line {line} has the weight {quote(cell)}; write a whole number")
    return int(number[1])
