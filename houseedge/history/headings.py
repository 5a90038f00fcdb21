"""Tells the titles and the header above a history from its first row of results."""

import re

import attrs

from houseedge.history.notation import Notation, is_number, plain_text
from houseedge.history.rows import SAMPLE, Row, Sheet

MAX_COLUMNS = 200
_MAX_TITLES = 100
RESULT_NAME = re.compile(
    r"(winning |win |spin |roll |dice )?"
    r"(results?|outcomes?|numbers?|num|pocket|value|total|sum|dice|side|face|balls?|winners?)"
    r"|(gewinn)?zahl|ergebnis|nummer|num[eé]ro|número|r[eé]sultat|resultado"
)
ROUND_NAME = re.compile(r"(spin|roll|throw|toss|flip|wurf|coup)(s|es)?")
"""Heads a column of results as often as it heads their count."""
TALLY_NAME = re.compile(
    r"(hit |observed )?(counts?|freq(uency|uencies)?)|hits|times( drawn| hit)?|tally|observed"
    r"|occurrences|anzahl|häufigkeit"
)
_COUNT_NAME = re.compile(r"(spin|roll) num(ber)?")
DIE_NAME = re.compile(r"(d|die|dice|face|würfel) ?[1-9a-c]|(first|second|third)( die)?")
_MISSING = re.compile(r"n/a|na|nan|null|none|[-?]+|#\S+[!?a]")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}")


@attrs.frozen
class Sections:
    """`names` are the header's, as written; there are none without a header."""

    titles: list[Row]
    units: list[Row]
    names: list[str]
    body: list[Row]


def names_results(name: str) -> bool:
    text = plain_text(name)
    return bool(RESULT_NAME.fullmatch(text) and not _COUNT_NAME.fullmatch(text))


def split_sections(sheet: Sheet, notation: Notation) -> Sections:
    """Titles and the header, and the rows below. A header that comes again is dropped."""
    rows = sheet.rows
    later = rows[:SAMPLE][min(len(rows), SAMPLE) // 2 :]
    width = min(MAX_COLUMNS, max((len(row.cells) for row in later), default=0))
    valued = [column for column in range(width) if _holds_values(later, column, notation)]
    top = rows[:_MAX_TITLES]
    data = (i for i, row in enumerate(top) if _is_data(row, valued, width, notation))
    start = next(data, len(top))
    header, units = None, []
    for index, row in enumerate(top):
        if _is_header(row, notation) and (index < start or _width(row) > 1):
            header = index
        elif index >= start and (header is not None or not _starts_with_word(row, notation)):
            break
    if header is not None:
        # Under a header, even a damaged row is data, unless it is all words, as units are.
        start = header + 1
        units = [row for row in rows[start : start + 1] if _is_units(row, notation)]
        units *= _width(rows[header]) > 1
        start += len(units)
    elif start and _all_words(rows[start - 1], notation):
        header = start - 1
    if header is None:
        names = next((r.cells for r in sheet.comments[-1:] if _is_header(r, notation)), [])
        return Sections(rows[:start], [], names, rows[start:])
    names = rows[header].cells
    body = [row for row in rows[start:] if row.cells != names]
    return Sections(rows[:header], units, names, body)


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_value(cell: str, notation: Notation) -> bool:
    return notation.fits(cell) or is_number(cell)


def _holds_values(rows: list[Row], column: int, notation: Notation) -> bool:
    cells = [cell for row in rows if (cell := row.cell(column))]
    return 2 * sum(_is_value(cell, notation) for cell in cells) > len(cells)


def _is_word(cell: str, notation: Notation) -> bool:
    """Text that cannot be a result, not even a mistyped one such as `l7`, or a missing one."""
    text = plain_text(cell)
    if _is_value(cell, notation) or _MISSING.fullmatch(text):
        return False
    wordy = re.search(r"[^\W\d]{3}", text) or not re.search(r"\d", text)
    return bool(wordy or DIE_NAME.fullmatch(text) or _DATE.match(text))


def _starts_with_word(row: Row, notation: Notation) -> bool:
    return _is_word(next(filter(None, row.cells)), notation)


def _all_words(row: Row, notation: Notation) -> bool:
    return all(_is_word(cell, notation) for cell in row.cells[:MAX_COLUMNS])


def _is_units(row: Row, notation: Notation) -> bool:
    dashes = set(row.cells) <= {"", "-"}
    return dashes or (_width(row) > 1 and _all_words(row, notation))


def _is_header(row: Row, notation: Notation) -> bool:
    texts = [plain_text(cell) for cell in row.cells[:MAX_COLUMNS]]
    known = (RESULT_NAME, ROUND_NAME, DIE_NAME, TALLY_NAME)
    words = (
        _is_word(c, notation) or t in notation.also_headings
        for c, t in zip(row.cells, texts, strict=False)
    )
    headed = any(k.fullmatch(text) for text in texts for k in known)
    return (headed or bool(notation.also_headings and {"win", "won"} & {*texts})) and all(words)


def _is_data(row: Row, valued: list[int], width: int, notation: Notation) -> bool:
    """Whether words are few where the later rows hold values, or nothing at all."""
    shown = row.cells[:MAX_COLUMNS]
    cells = [cell for c, cell in enumerate(shown) if cell and (c in valued or c >= width)] or shown
    words = sum(_is_word(cell, notation) for cell in cells)
    if not words or sum(map(notation.fits, cells)) > 2 * words:
        return True
    # `17,oops` is a damaged row, but `25 December` above a single column is a title.
    damaged = len(shown) == width > 2 or not _starts_with_word(row, notation)
    return words == 1 and len(shown) <= width and damaged
