"""From a file, or a list, to the outcomes of a game."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby, islice, pairwise
from typing import Any

import attrs

from games.errors import InputError, quote
from games.game import Outcome
from games.settings import choice
from houseedge.display.numbers import counted
from houseedge.files.paths import FilePath
from houseedge.files.reading import read_text
from houseedge.history.columns import ColumnChoice, Columns, Selection, is_heading
from houseedge.history.notation import Entries, Notation, Recording
from houseedge.history.order import is_newest_first
from houseedge.history.sheets import (
    MAX_COLUMNS,
    SAMPLE,
    Line,
    is_missing,
    is_number,
    is_word,
    mostly,
    plain_text,
    read_sheet,
    split_loosely,
    whole_number,
)
from houseedge.inputs.validation import blaming

MAX_BYTES, MAX_RESULTS, _MAX_COUNT = 50_000_000, 2_000_000, 10**12
_LINES_NAMED, _GLIMPSE = 10, 100_000
_THOUSANDS = re.compile(r"\d+\.\d{3}")
_TOTAL = re.compile(r"((grand )?total|sum|summe|gesamt):?")
HistoryLike = FilePath | Iterable[object]


def read_history(
    source: HistoryLike,
    notation: Notation,
    column: ColumnChoice | None = None,
    dice: str | None = None,
    reverse: bool | None = False,
    counts: str | int | None = None,
) -> list[Recording]:
    """With `reverse` None, a file's own dates, times or row numbers decide its order."""
    dice = None if dice is None else choice(dice, "--dice", ("faces", "totals"))
    if not isinstance(source, str | os.PathLike):
        if column is not None or counts is not None:
            raise InputError("a list of outcomes has no columns; leave out column and counts")
        entries = attrs.evolve(_listed(source, notation), reverse=bool(reverse))
        return [*map(_checked, notation.decode(entries, dice))]
    text = read_text(source, MAX_BYTES)
    with blaming(str(source)):
        entries = _in_file(text, notation, column, dice, reverse, counts)
        return [*map(_checked, notation.decode(entries, dice))]


def first_rows(source: HistoryLike, notation: Notation) -> list[list[str]]:
    """A glimpse of a history's cells, from which to tell what it is a history of."""
    if not isinstance(source, str | os.PathLike):
        return [[cell] for cell in _listed(source, notation).cells[:SAMPLE]]
    lines = read_text(source, MAX_BYTES)[:_GLIMPSE].split("\n")
    return [cells for line in lines if (cells := split_loosely(line, notation.is_name))]


def _listed(items: Any, notation: Notation) -> Entries:
    # What pandas' value_counts() gives would pass for a list of its counts.
    series = hasattr(items, "items") and getattr(items, "name", None) == "count"
    if series or isinstance(items, Mapping):
        tally = dict(items.items())
        counts = [_count(_as_cell(n), f"item {at}") for at, n in enumerate(tally.values(), 1)]
        return attrs.evolve(_listed(list(tally), notation), place="a tally", counts=counts)
    table = isinstance(items, Set | bytes) or hasattr(items, "columns")
    if table or not isinstance(items, Iterable):
        raise InputError(f"a history is a path or a list of outcomes, not a {type(items).__name__}")
    cells = [notation.meaning(_as_cell(item)) for item in islice(items, MAX_RESULTS + 1)]
    _refuse_too_many(len(cells))
    if not cells:
        raise InputError("the history is empty; give at least one outcome")
    return Entries(cells, list(range(1, len(cells) + 1)), "item", "a list")


def _refuse_too_many(results: int) -> None:
    if results > MAX_RESULTS:
        raise InputError(f"a history can hold at most {MAX_RESULTS:,} results; split it")


def _as_cell(item: object) -> str:
    if isinstance(item, Iterable) and not isinstance(item, str):
        return "+".join(map(str, item))
    return quote(item) if type(item) is int else str(item).strip()


def _in_file(
    text: str,
    notation: Notation,
    column: ColumnChoice | None,
    dice: str | None,
    reverse: bool | None,
    counts: str | int | None,
) -> Entries:
    game = {notation.game.name, notation.game.name.split("-")[-1]}

    def heads(cell: str) -> bool:
        return is_heading(cell, column, counts) or plain_text(cell) in game

    text = notation.prepared(text)
    sheet = read_sheet(text, notation.fits, notation.is_name, heads)
    if not sheet.rows:
        raise InputError(f"it holds no results of {notation.game.name}; check the file and --game")
    columns = Columns(sheet, notation)
    selection = columns.select(column, counts)
    if dice == "totals" and column is not None:
        selection = attrs.evolve(selection, joined=False)
    rows, titles, tally = sheet.rows, sheet.titles, selection.counts
    label = rows[-1].cell(0)
    if rows[1:] and _TOTAL.fullmatch(plain_text(label)) and not notation.fits(label):
        if tally is not None:
            _check_total(rows, tally)
        rows, titles = rows[:-1], [*titles, rows[-1]]
    _refuse_stray_rows(rows, columns, selection, notation)
    cells, lines, gaps = _results(rows, selection, notation)
    place, remarks = _in_words(columns, selection, titles, lines, gaps)
    if tally is not None:
        tallied = [_count(row.cell(tally), f"line {row.number}") for row in rows]
        return Entries(cells, lines, "line", place, tallied, remarks)
    indexes = [c for c in columns.indexes if c not in selection.columns][:1]
    if reverse is None:
        width = min(columns.width, MAX_COLUMNS) if selection.columns else selection.first
        labels = [c for c in range(width) if c not in selection.columns]
        reverse = is_newest_first(rows, indexes, labels, single=len(cells) <= len(rows))
    faults = [fault for index in indexes for fault in _breaks_in_count(rows, index)]
    if selection.joined or len(selection.columns) == 1:
        faults += _contradictions(rows, columns, selection, notation)
    return Entries(cells, lines, "line", place, None, remarks, gaps, faults, reverse)


def _results(
    rows: list[Line], selection: Selection, notation: Notation
) -> tuple[list[str], list[int], list[int]]:
    """The results, the line of each, and the lines that lack one."""
    cells: list[str] = []
    lines, gaps = [], []
    for row in rows:
        if selection.counts is not None:
            written = present = [notation.meaning(selection.result(row))]
        else:
            written = [
                result for cell in selection.cells(row) for result in notation.results_in(cell)
            ]
            present = [cell for cell in written if notation.fits(cell) or not is_missing(cell)]
        # Where each kind of result has a column of its own, the others are empty by design.
        staggered = not selection.columns and len(present) == sum(map(bool, written)) == 1
        if len(present) < len(written) and not staggered:
            gaps.append(row.number)
        cells += present
        _refuse_too_many(len(cells))
        lines += [row.number] * len(present)
    if not cells:
        raise InputError(f"line {gaps[0]}: the result is missing, as in every row; check --column")
    return cells, lines, gaps


def _refuse_stray_rows(
    rows: list[Line], columns: Columns, selection: Selection, notation: Notation
) -> None:
    """A footer such as `Total,17`, or a row whose cells have slipped, would be misread."""
    chosen, headings = selection.columns, columns.sheet.headings
    width = max(columns.width, len(headings), *(c + 1 for c in chosen), (selection.counts or 0) + 1)
    least = max((c + 1 for c in (*chosen, *columns.numeric) if c < columns.width), default=0)
    labels = [c for c in range(selection.first) if c not in columns.indexes]
    numbered = chosen and 0 not in chosen and mostly(r.cell(0)[:1].isdigit() for r in rows[:SAMPLE])
    for column in chosen if rows[1:] else ():
        if all(re.fullmatch(r"\d+,0+", row.cell(column)) for row in rows):
            raise InputError(f"column {column + 1} has decimal commas; save it as whole numbers")
    for row in rows:
        first = row.cell(0)
        footer = numbered and first[:1].isalpha() and is_word(first) and selection.result(row)
        if footer or any(notation.fits(row.cell(c)) for c in labels):
            raise InputError(
                f"line {row.number}: {quote(first)} does not fit its column; correct it, or "
                "start a title or a remark with #"
            )
        long = (columns.even or headings) and is_number(row.cell(width))
        # A row's own number is no result that has slipped.
        rest = row.cells[1:] if 0 in columns.indexes else row.cells
        short = len(row.cells) < least and any(map(notation.fits, rest))
        if chosen and (long or short):
            raise InputError(
                f"line {row.number} has {counted(row.width, 'cell')} where the others have "
                f"{width}; correct it, or pass --column all to read every cell"
            )


def _in_words(
    columns: Columns, selection: Selection, titles: list[Line], lines: list[int], gaps: list[int]
) -> tuple[str, str]:
    """Where the results were found, and sentences that name every line which gave none."""
    chosen, sheet = selection.columns, columns.sheet
    titles = [t for t in titles if not chosen or t.cells[: t.width] != sheet.headings]
    texts = [quote(title.text) for title in titles]
    place = f"lines {lines[0]} to {lines[-1]}" if lines[0] < lines[-1] else f"line {lines[0]}"
    if chosen[2:] and max(chosen) - min(chosen) < len(chosen):
        place = f"columns {min(chosen) + 1} to {max(chosen) + 1} of {place}"
    elif chosen:
        labels = " and ".join(map(columns.label, chosen))
        place = f"column{'s' * (len(chosen) > 1)} {labels} of {place}"
    else:
        place = f"column {selection.first + 1} onwards of " * bool(selection.first) + place
        place += f", under {texts.pop()}" if len(texts) == 1 and titles[0].number < lines[0] else ""
        place += ", row by row" * (columns.even and columns.width - selection.first > 1)
    if selection.counts is not None:
        place += f", with their counts in column {columns.label(selection.counts)}"
    named = [f"{title.number} ({text})" for title, text in zip(titles, texts, strict=False)]
    return place, _left_out("as a title or total", named) + _left_out("for a missing result", gaps)


def _left_out(why: str, lines: list[Any]) -> str:
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    more = f" and {len(lines) - _LINES_NAMED:,} more" * (len(lines) > _LINES_NAMED)
    return f" Left out {why}: line{'s' * (len(lines) > 1)} {named}{more}." if lines else ""


def _count(cell: str, where: str) -> int:
    """A count of a tally. 1.000 could be one or a thousand."""
    count = whole_number(cell)
    if count is None or not 0 <= count <= _MAX_COUNT or _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"{where}: {quote(cell)} is not a count; write a whole number from 0 to 10^12 in "
            "plain digits"
        )
    return count


def _check_total(rows: list[Line], counts: int) -> None:
    """The last row of a tally must add up the others."""
    *parts, total = (_count(row.cell(counts), f"line {row.number}") for row in rows)
    if sum(parts) != total:
        raise InputError(
            f"line {rows[-1].number}: the total is {total:,}, but the counts add up to "
            f"{sum(parts):,}; correct them, or delete the line"
        )


def _breaks_in_count(rows: list[Line], index: int) -> Iterator[tuple[int, str]]:
    counts = [(row.number, n) for row in rows if (n := whole_number(row.cell(index))) is not None]
    step = 1 if mostly(a < b for (_, a), (_, b) in pairwise(counts)) else -1
    for (_, earlier), (line, later) in pairwise(counts):
        afresh = (later if step == 1 else earlier) == 1 and earlier != later
        if later - earlier != step and not afresh:
            yield line, f"the count goes from {earlier} to {later}: a row is lost or doubled"


def _contradictions(
    rows: list[Line], columns: Columns, selection: Selection, notation: Notation
) -> Iterator[tuple[int, str]]:
    for column in columns.restating(selection):
        for row in rows:
            found = notation.restated(selection.result(row), row.cell(column))
            if found and not found[1]:
                yield row.number, f"{found[0]}, not {quote(row.cell(column))}"


def _checked(record: Recording) -> Recording:
    game, outcomes, lines = record.game, record.outcomes, record.lines
    if record.counts is not None:
        if not any(record.counts):
            raise InputError("every count of the tally is 0; give at least one result")
        return record
    state = game.start
    possible = game.outcomes(state)
    for outcome, line in zip(outcomes, lines, strict=True):
        if game._as_listed(outcome) not in possible:
            raise InputError(
                f"{record.entries.unit} {line}: {quote(outcome.name)} cannot come up at that "
                f"point of {game.name}; check the results before it"
            )
        if (following := game.next_state(state, outcome)) != state:
            state, possible = following, game.outcomes(following)
    if record.draw == 1 and (size := _draw_size(outcomes, lines, game.outcomes(game.start))) > 1:
        reading = f"{record.reading} They are taken as draws of {size} without repeats."
        return attrs.evolve(record, draw=size, reading=reading)
    return record


def _draw_size(outcomes: list[Outcome], lines: list[int], weights: Mapping[Outcome, int]) -> int:
    """The balls in each row, if single results would hardly fall into such rows; or else 1."""
    # The outcomes of a wheel or of dice have classes of their own, and are always put back.
    if type(outcomes[0]) is not Outcome or len(set(weights.values())) > 1:
        return 1
    size = lines.count(lines[0])
    sizes = (sum(1 for _ in row) for _, row in groupby(lines))
    if not 1 < size < len(weights) or any(each != size for each in sizes):
        return 1
    places = {outcome: place for place, outcome in enumerate(weights)}
    record = [places.get(outcome, -1) for outcome in outcomes]
    rows = [record[start : start + size] for start in range(0, len(record), size)]
    if any(len(set(row)) < size for row in rows):
        return 1
    log_chance = sum(math.log1p(-drawn / len(weights)) for drawn in range(size))
    if all(a < b for row in rows for a, b in pairwise(row)):
        log_chance -= math.lgamma(size + 1)
    return size if len(rows) * log_chance < math.log(0.001) else 1
