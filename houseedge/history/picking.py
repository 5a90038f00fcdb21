"""Takes the results out of a history's rows, and checks them against the other columns."""

import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from games.errors import InputError, quote
from games.roulette import Pocket
from houseedge.display.blocks import Message
from houseedge.history.headings import MAX_COLUMNS, Sections, names_results, split_sections
from houseedge.history.layout import ColumnChoice, Columns, Layout
from houseedge.history.notation import Notation, is_number, whole_number
from houseedge.history.rows import SAMPLE, Row, split_loosely, split_rows
from houseedge.stats.caveats import Caveat

MAX_RESULTS = 2_000_000
_COLOURS = ("red", "black", "green")
_SORTABLE_TIME = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d:\d\d(:\d\d)?")
_WORD = re.compile(r"[^\W\d]{3}")
_BLANKS = ("nan", "null", "none")


@attrs.frozen
class Picked:
    """The results as written, each with its line. `place` says where they were found.

    `doubts` are about the reading, and `faults`, each with its line, about the record.
    """

    cells: list[str]
    lines: list[int]
    place: str
    doubts: list[Message[Caveat]]
    faults: list[tuple[int, str]]
    newest_first: bool = False


def pick(text: str, notation: Notation, column: ColumnChoice | None) -> Picked:
    sheet = split_rows(text, notation.is_name, notation.dice)
    sections = split_sections(sheet, notation)
    if not sections.body:
        if sheet.rows and not sections.names[1:] and not any(map(names_results, sections.names)):
            last = sheet.rows[-1]
            raise InputError(f"line {last.line}: {notation.complaint(last.cells[-1])}")
        raise InputError(f"it holds no results of {notation.game.name}; check the file and --game")
    columns, body = Columns(sections, sheet.delimited, notation), sections.body
    layout = columns.guessed() if column is None else columns.chosen(column)
    doubts = list(_doubtful_titles(sections, layout, notation))
    if layout.columns:
        _refuse_stray_rows(body, columns, layout)
        cells = [_joined(row, layout.columns) for row in body]
        lines = [row.line for row in body]
        labels = " and ".join(map(columns.label, layout.columns))
        doubts += [
            Caveat.RIVAL_COLUMN(read=labels, rival=columns.label(rival))
            for rival in layout.rivals[:1]
        ]
        place = f"column{'s' * (len(layout.columns) > 1)} {labels} of "
    else:
        cells, lines = _every_cell(body, layout.first, notation)
        doubts += _doubtful_list(body, columns, layout, asked=column is not None)
        place = f"column {layout.first + 1} onwards of " if layout.first else ""
    indexes = [c for c in columns.indexes if c not in layout.columns][:1]
    faults = [fault for index in indexes for fault in _breaks_in_count(body, index)]
    faults += _contradictions(body, columns, layout, notation)
    span = f"lines {lines[0]} to {lines[-1]}" if lines[0] < lines[-1] else f"line {lines[0]}"
    if sections.names and not layout.columns:
        span += f", under {quote(' '.join(sections.names))}"
    return Picked(cells, lines, place + span, doubts, faults, _runs_backwards(body, indexes))


def refuse_too_many(results: int) -> None:
    if results > MAX_RESULTS:
        raise InputError(f"a history can hold at most {MAX_RESULTS:,} results; split it")


def _joined(row: Row, columns: tuple[int, ...]) -> str:
    """One cell, or the dice of several as one throw."""
    if len(columns) == 1:
        return row.cell(columns[0])
    cells = [row.cell(column) for column in columns]
    return "+".join(cell if (n := whole_number(cell)) is None else str(n) for cell in cells)


def _every_cell(body: list[Row], first: int, notation: Notation) -> tuple[list[str], list[int]]:
    cells: list[str] = []
    lines: list[int] = []
    for row in body:
        if len(row.cells) <= first:
            raise InputError(f"line {row.line}: {notation.complaint('')}")
        for cell in filter(None, row.cells[first:]):
            whole = notation.outcome(cell) or cell.isdigit()
            for word in [cell] if whole else split_loosely(cell, notation.is_name) or [cell]:
                results = notation.letters(word) or [word]
                refuse_too_many(len(cells) + len(results))
                cells += results
        lines += [row.line] * (len(cells) - len(lines))
    return cells, lines


def _refuse_stray_rows(body: list[Row], columns: Columns, layout: Layout) -> None:
    """A footer such as `Total,17`, or a row whose cells have slipped, would pass for a result."""
    width = max(columns.width, len(columns.names), *(c + 1 for c in layout.columns))
    sample, regular = body[:SAMPLE], columns.even or bool(columns.names)
    dated = 2 * sum(row.cell(0)[:1].isdigit() for row in sample) > len(sample)
    for row in body:
        opening = row.cell(0)
        wordy = _WORD.match(opening) and opening.lower() not in _BLANKS
        if dated and wordy and 0 not in layout.columns:
            raise InputError(
                f"line {row.line}: {quote(opening)} does not fit its column; correct it, or "
                "start a line of remarks with #"
            )
        if regular and len(row.cells) > width and is_number(row.cells[width]):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells where the others have {width}; "
                "correct it, or pass --column all to read every cell"
            )


def _doubtful_titles(
    sections: Sections, layout: Layout, notation: Notation
) -> Iterator[Message[Caveat]]:
    for row in sections.titles + sections.units:
        cells = [row.cell(column) for column in layout.columns] or row.cells
        if row in sections.units or any(map(notation.fits, cells)):
            yield Caveat.TAKEN_FOR_TITLE(line=row.line, text=quote(" ".join(row.cells)))


def _doubtful_list(
    body: list[Row], columns: Columns, layout: Layout, asked: bool
) -> Iterator[Message[Caveat]]:
    if columns.even and columns.width - layout.first > 1 and not asked:
        yield Caveat.READ_ACROSS(width=columns.width - layout.first)
    for row in body:
        cells = row.cells[layout.first :]
        if 0 < cells.count("") < len(cells) - 1:
            yield Caveat.EMPTY_CELL(line=row.line)
            return


def _breaks_in_count(body: list[Row], index: int) -> Iterator[tuple[int, str]]:
    counts = [(row.line, n) for row in body if (n := whole_number(row.cell(index))) is not None]
    step = -1 if _runs_backwards(body, [index]) else 1
    for (_, earlier), (line, later) in pairwise(counts):
        afresh = (later if step == 1 else earlier) == 1 and earlier != later
        if later - earlier != step and not afresh:
            yield line, f"the count goes from {earlier} to {later}: a row is lost or doubled"


def _contradictions(
    body: list[Row], columns: Columns, layout: Layout, notation: Notation
) -> Iterator[tuple[int, str]]:
    """Rows whose colour, or total, is not that of their result."""
    others = [c for c in range(min(columns.width, MAX_COLUMNS)) if c not in layout.columns]
    for column in others if layout.columns else []:
        if len(layout.columns) > 1 and columns.is_total(column, layout.columns):
            for row in body:
                total = sum(whole_number(row.cell(die)) or 0 for die in layout.columns)
                if whole_number(row.cell(column)) not in (total, None):
                    yield row.line, f"the dice make {total}, not {row.cell(column)}"
        elif any(row.cell(column).lower() in _COLOURS for row in body[:3]):
            wrong = [
                (row.line, f"{pocket} is {pocket.colour}, not {quote(colour)}")
                for row in body
                if isinstance(pocket := notation.outcome(row.cell(layout.columns[0])), Pocket)
                and (colour := row.cell(column).lower())
                and colour != pocket.colour
            ]
            # A column that often differs is something else, such as the colour that was bet on.
            yield from wrong if 4 * len(wrong) <= len(body) else []


def _runs_backwards(body: list[Row], indexes: list[int]) -> bool:
    """Whether the index, or else a column of times, mostly falls."""
    sample = body[:SAMPLE]
    for index in indexes:
        counts = [n for row in sample if (n := whole_number(row.cell(index))) is not None]
        return sum((a > b) - (a < b) for a, b in pairwise(counts)) > 0
    for column, cell in enumerate(sample[0].cells[:MAX_COLUMNS]):
        if _SORTABLE_TIME.fullmatch(cell):
            times = [row.cell(column) for row in sample]
            if fall := sum((a > b) - (a < b) for a, b in pairwise(times)):
                return fall > 0
    return False
