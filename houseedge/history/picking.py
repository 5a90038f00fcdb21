"""Takes the results out of a history's rows, and checks them against the other columns."""

import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from games.errors import InputError, quote
from games.roulette import Pocket
from houseedge.display.blocks import Message
from houseedge.history.coarse import COLOURS
from houseedge.history.headings import MAX_COLUMNS, Sections, names_results, split_sections
from houseedge.history.layout import ColumnChoice, Columns, Layout
from houseedge.history.notation import Notation, is_number, plain_text, whole_number
from houseedge.history.order import runs_backwards
from houseedge.history.rows import SAMPLE, Row, split_loosely, split_rows
from houseedge.stats.caveats import Caveat

MAX_RESULTS = 2_000_000
_MAX_COUNT = 10**12
_GLIMPSE = 100_000
"""The characters from which a record of colours is told."""
_THOUSANDS = re.compile(r"\d+\.\d{3}")
_TOTAL = re.compile(r"((grand )?total|sum|summe|gesamt):?")
_WORD = re.compile(r"[^\W\d]{3}")
_BLANKS = ("nan", "null", "none")


@attrs.frozen
class Picked:
    """The results as written, each with its line. `place` says where they were found.

    `doubts` are about the reading, and `faults`, each with its line, about the record. A
    tally has `counts`, one for each cell.
    """

    cells: list[str]
    lines: list[int]
    place: str
    doubts: list[Message[Caveat]]
    faults: list[tuple[int, str]]
    newest_first: bool = False
    counts: list[int] | None = None


@attrs.frozen
class Choices:
    """What the user has said about a file's layout."""

    column: ColumnChoice | None = None
    counts: str | int | None = None
    dice: str | None = None


def has_only_colours(text: str, numbers: Notation, colours: Notation, choices: Choices) -> bool:
    """Whether a roulette record is to be read by colours: never while numbers could be meant."""
    glimpse = text[:_GLIMPSE]
    if len(text) > _GLIMPSE:
        glimpse = glimpse.rpartition("\n")[0] or glimpse
    try:
        picked = pick(glimpse, colours, choices)
    except InputError:
        return False
    if not mostly_colours(picked.cells, colours):
        return False
    if choices.column is not None or picked.counts:
        return True
    sheet = split_rows(glimpse, colours.is_name, 0)
    columns = Columns(split_sections(sheet, colours), sheet.delimited, numbers)
    return not columns.holds_more_than(colours)


def mostly_colours(cells: list[str], colours: Notation) -> bool:
    words = [cell for cell in cells[:SAMPLE] if not cell.isdigit()]
    zeros = sum(cell in ("0", "00") for cell in cells[:SAMPLE])
    return 2 * sum(map(colours.fits, words)) > len(cells[:SAMPLE]) - zeros > 0


def pick(text: str, notation: Notation, choices: Choices) -> Picked:
    sheet = split_rows(text, notation.is_name, notation.dice)
    sections = split_sections(sheet, notation)
    if not sections.body:
        if sheet.rows and not sections.names[1:] and not any(map(names_results, sections.names)):
            last = sheet.rows[-1]
            raise InputError(f"line {last.line}: {notation.complaint(last.cells[-1])}")
        raise InputError(f"it holds no results of {notation.name}; check the file and --game")
    columns, body = Columns(sections, sheet.delimited, notation), sections.body
    layout = columns.layout(choices.column, choices.counts)
    if choices.dice == "totals" and choices.column is not None:
        layout = attrs.evolve(layout, thrown=False)
    if layout.counts is not None:
        body = _without_total(body, layout.counts, notation)
    doubts = list(_doubtful_titles(sections, layout, notation))
    if layout.columns:
        _refuse_stray_rows(body, columns, layout)
        cells, lines = _in_columns(body, layout, notation)
        labels = " and ".join(map(columns.label, layout.columns))
        doubts += [
            Caveat.RIVAL_COLUMN(read=labels, rival=columns.label(rival))
            for rival in layout.rivals[:1]
        ]
        place = f"column{'s' * (len(layout.columns) > 1)} {labels} of "
    else:
        cells, lines = _every_cell(body, layout.first, notation)
        doubts += _doubtful_list(body, columns, layout, asked=choices.column is not None)
        place = f"column {layout.first + 1} onwards of " if layout.first else ""
    span = f"lines {lines[0]} to {lines[-1]}" if lines[0] < lines[-1] else f"line {lines[0]}"
    if sections.names and not layout.columns:
        span += f", under {quote(' '.join(sections.names))}"
    faults = list(_contradictions(body, columns, layout, notation))
    if layout.counts is not None:
        place += f"{span}, with their counts in column {columns.label(layout.counts)}"
        counts = [read_count(row.cell(layout.counts), f"line {row.line}") for row in body]
        return Picked(cells, lines, place, doubts, faults, counts=counts)
    indexes = [c for c in columns.indexes if c not in layout.columns][:1]
    faults[:0] = [fault for index in indexes for fault in _breaks_in_count(body, index)]
    return Picked(cells, lines, place + span, doubts, faults, runs_backwards(body, indexes))


def read_count(cell: str, where: str) -> int:
    """A count of a tally. 1.000 could be one or a thousand."""
    count = whole_number(cell)
    if count is None or not 0 <= count <= _MAX_COUNT or _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"{where}: {quote(cell)} is not a count; write a whole number from 0 to 10^12 in "
            "plain digits"
        )
    return count


def _without_total(body: list[Row], counts: int, notation: Notation) -> list[Row]:
    """A tally's rows, less a last one that adds them up."""
    *rows, last = body
    if not rows or not _TOTAL.fullmatch(plain_text(last.cell(0))) or notation.fits(last.cell(0)):
        return body
    *parts, total = (read_count(row.cell(counts), f"line {row.line}") for row in body)
    if sum(parts) != total:
        raise InputError(
            f"line {last.line}: the total is {total:,}, but the counts add up to {sum(parts):,}; "
            "correct them, or delete the line"
        )
    return rows


def refuse_too_many(results: int) -> None:
    if results > MAX_RESULTS:
        raise InputError(f"a history can hold at most {MAX_RESULTS:,} results; split it")


def _in_columns(body: list[Row], layout: Layout, notation: Notation) -> tuple[list[str], list[int]]:
    if layout.thrown or layout.counts is not None:
        return [_joined(row, layout.columns) for row in body], [row.line for row in body]
    cells: list[str] = []
    lines: list[int] = []
    for row in body:
        for column in layout.columns:
            cell = row.cell(column)
            several = [] if notation.dice else _results_in(cell, notation)
            # A cell that is not all results stays whole, to be quoted in the error.
            cells += several if several[1:] and all(map(notation.fits, several)) else [cell]
        refuse_too_many(len(cells))
        lines += [row.line] * (len(cells) - len(lines))
    return cells, lines


def _results_in(cell: str, notation: Notation) -> list[str]:
    if notation.outcome(cell):
        return [cell]
    words = [cell] if cell.isdigit() else split_loosely(cell, notation.is_name) or [cell]
    return [result for word in words for result in notation.letters(word) or [word]]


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
            cells += _results_in(cell, notation)
            refuse_too_many(len(cells))
        lines += [row.line] * (len(cells) - len(lines))
    return cells, lines


def _refuse_stray_rows(body: list[Row], columns: Columns, layout: Layout) -> None:
    """A footer such as `Total,17`, or a row whose cells have slipped, would pass for a result."""
    width = max(
        columns.width,
        len(columns.names),
        *(c + 1 for c in layout.columns),
        (layout.counts or 0) + 1,
    )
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
    step = -1 if runs_backwards(body, [index]) else 1
    for (_, earlier), (line, later) in pairwise(counts):
        afresh = (later if step == 1 else earlier) == 1 and earlier != later
        if later - earlier != step and not afresh:
            yield line, f"the count goes from {earlier} to {later}: a row is lost or doubled"


def _contradictions(
    body: list[Row], columns: Columns, layout: Layout, notation: Notation
) -> Iterator[tuple[int, str]]:
    """Rows whose colour, or total, is not that of their result."""
    others = [
        c
        for c in range(min(columns.width, MAX_COLUMNS))
        if c not in (*layout.columns, layout.counts)
    ]
    for column in others if layout.thrown or len(layout.columns) == 1 else []:
        if layout.thrown and columns.is_total(column, layout.columns):
            for row in body:
                total = sum(whole_number(row.cell(die)) or 0 for die in layout.columns)
                if whole_number(row.cell(column)) not in (total, None):
                    yield row.line, f"the dice make {total}, not {row.cell(column)}"
        elif any(row.cell(column).lower() in COLOURS for row in body[:3]):
            wrong = [
                (row.line, f"{pocket} is {pocket.colour}, not {quote(colour)}")
                for row in body
                if isinstance(pocket := notation.outcome(row.cell(layout.columns[0])), Pocket)
                and (colour := plain_text(row.cell(column)).rstrip(".")) in COLOURS
                and colour != pocket.colour
            ]
            # A column that often differs is something else, such as the colour that was bet on.
            yield from wrong if 4 * len(wrong) <= len(body) else []
