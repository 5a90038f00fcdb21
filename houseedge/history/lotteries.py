"""A lottery's recorded draws: a row for each, whose balls are checked against the game's drums."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Any, cast

import attrs

from games.draws import Drum, Lottery
from games.errors import InputError, quote
from games.paytable import Paytable
from houseedge.display.numbers import counted
from houseedge.files.reading import read_text
from houseedge.history.headings import TALLY_NAME
from houseedge.history.layout import ColumnChoice, chosen_columns
from houseedge.history.notation import Notation, plain_text, whole_number
from houseedge.history.picking import MAX_RESULTS, refuse_too_many
from houseedge.history.reading import MAX_BYTES, History, HistoryLike, read_history
from houseedge.history.rows import SAMPLE, Row, split_loosely, split_rows

Draws = list[tuple[int, list[int]]]
"""Each draw's line, and its balls."""

_BALLS = re.compile(r"\d{1,4}(?:[ ,;+]+\d{1,4})+|\d{1,4}(?: ?- ?\d{1,4}){3,}")
_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3}){1,3}")
_NO_BALL = re.compile(
    r"#|id|no\.?|nr\.?|index|(draw|game|week) ?(no\.?|nr\.?|number|id|#)?"
    r"|.*\b(multiplier|megaplier|play|date|day|month|year|set|machine|jackpot|winners|prize)\b.*"
)
_SECOND = re.compile(r"bonus|extra|power|mega|star|lucky|red|euro|super")
_GLIMPSE = 100_000


def read_draws(
    source: HistoryLike, lottery: Lottery, column: ColumnChoice | None, counts: str | int | None
) -> list[History]:
    """A history for each drum. A bonus ball counts with the others, as it is of the same drum."""
    if not isinstance(source, str | os.PathLike):
        if hasattr(source, "items") and not hasattr(source, "columns"):
            return [_tally(source, lottery, column, counts)]
        if column is not None or counts is not None:
            raise InputError("a list of draws has no columns; leave out column and counts")
        return _histories(list(_listed(source)), lottery, "a list", "item")
    text = read_text(source, MAX_BYTES)
    try:
        rows = split_rows(text, lambda _: False, 0).rows
        headings = (plain_text(cell) for row in rows[:5] for cell in row.cells[:20])
        if counts is None and not any(map(TALLY_NAME.fullmatch, headings)):
            return _histories(*_in_rows(rows, lottery, column), "line")
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return [_tally(source, lottery, column, counts)]


def holds_prizes(source: HistoryLike, lottery: Lottery) -> bool:
    """Whether the record is of what tickets won, by the prizes' names, and not of the balls."""
    names = Notation(lottery)
    if not isinstance(source, str | os.PathLike):
        tally = isinstance(source, Mapping) or getattr(source, "name", None) == "count"
        items: Any = cast(Any, source).keys() if tally else source
        glimpse = islice(items, SAMPLE) if isinstance(items, Iterable) else ()
        return any(names.outcome(str(item).strip()) for item in glimpse)
    lines = read_text(source, MAX_BYTES)[:_GLIMPSE].split("\n")
    rows = [split_loosely(line, names.is_name) for line in lines]
    # A prize's name, such as Jackpot, may well head a column beside the balls.
    prizes = sum(any(map(names.outcome, row)) for row in rows)
    draws = sum(sum(len(_numbers(cell)) for cell in row) >= lottery.drum.drawn for row in rows)
    return prizes > 0 and 2 * prizes > min(draws + 2 * (draws > 0), sum(map(bool, rows)))


def _balls_of(lottery: Lottery, drum: Drum) -> Paytable:
    numbers = range(1, drum.balls + 1)
    return Paytable(lottery.name, dict.fromkeys(numbers, 1), {"ball": {}})


def _sizes(lottery: Lottery) -> list[int]:
    """A record may leave out the bonus balls, or the second drum."""
    drawn, more = lottery.drum.drawn, lottery.second.drawn if lottery.second else lottery.bonus
    return sorted({drawn, drawn + more})


def _tally(
    source: HistoryLike, lottery: Lottery, column: ColumnChoice | None, counts: str | int | None
) -> History:
    record = read_history(source, _balls_of(lottery, lottery.drum), column, counts=counts)
    total, drawn = record.counted().total(), lottery.drum.drawn
    sizes = [size for size in (drawn, drawn + lottery.bonus) if not total % size]
    if not sizes or max(record.counted().values()) > total // sizes[0]:
        raise InputError(
            f"the counts add up to {total:,} balls, which are not whole draws of {drawn} with no "
            "ball twice; check them, and --game"
        )
    reading = f"{record.reading} They are taken as draws of {sizes[0]} without repeats."
    return attrs.evolve(record, draw=sizes[0], reading=reading)


def _listed(draws: Any) -> Iterator[tuple[int, list[int]]]:
    if not isinstance(draws, Iterable) or hasattr(draws, "columns"):
        raise InputError(f"a history is a path or a list of draws, not a {type(draws).__name__}")
    for number, draw in enumerate(islice(draws, MAX_RESULTS), 1):
        listed = isinstance(draw, Iterable) and not isinstance(draw, str | Mapping)
        cells = [_numbers(str(cell)) for cell in (draw if listed else [draw])]
        if not all(cells):
            raise InputError(f"item {number}: {quote(draw)} is not a draw; list its balls' numbers")
        yield number, [ball for cell in cells for ball in cell]


def _numbers(cell: str) -> list[int]:
    """The balls in a cell, if it holds nothing else. A date is none, and nor is a sum of money."""
    if (number := whole_number(cell)) is not None:
        return [number]
    text = plain_text(cell).replace("(", "").replace(")", "")
    if not _BALLS.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return []
    return [int(ball) for ball in re.findall(r"\d+", text)]


def _in_rows(
    rows: list[Row], lottery: Lottery, column: ColumnChoice | None
) -> tuple[Draws, Lottery, str]:
    sizes = _sizes(lottery)

    def numbers(row: Row) -> int:
        return sum(len(_numbers(cell)) for cell in row.cells)

    # A row that lacks a ball or two is a damaged draw, and no title.
    start = next((n for n, row in enumerate(rows) if 2 * numbers(row) > sizes[0]), len(rows))
    if start < len(rows) and _heads_by_number(rows[start].cells, sizes[0]):
        start += 1
    names = next((row.cells for row in reversed(rows[:start]) if row.cells[1:]), [])
    body = [row for row in rows[start:] if row.cells != names]
    if body and plain_text(body[-1].cells[0]).rstrip(":") in ("total", "sum"):
        body.pop()
    if not body:
        raise InputError(
            f"it holds no draws of {lottery.name}; give each a row, with its {sizes[0]} balls"
        )
    refuse_too_many(len(body) * sizes[0])
    names = [plain_text(name) for name in names]
    if column is None:
        columns = _ball_columns(body[:SAMPLE], names, lottery)
    else:
        columns = _chosen(column, names, max(len(row.cells) for row in body))
    draws = []
    for row in body:
        cells = [row.cell(n) for n in columns]
        for cell in cells:
            if cell and not _numbers(cell):
                raise InputError(f"line {row.line}: {quote(cell)} is not a ball; write its number")
        draws.append((row.line, [ball for cell in cells for ball in _numbers(cell)]))
    spans = ", ".join(str(n + 1) for n in columns)
    if columns == list(range(columns[0], columns[-1] + 1)) and columns[1:]:
        spans = f"{columns[0] + 1} to {columns[-1] + 1}"
    where = f"column{'s' * (len(columns) > 1)} {spans} of lines {body[0].line} to {body[-1].line}"
    return draws, lottery, where


def _heads_by_number(cells: list[str], drawn: int) -> bool:
    """As in `Date,1,2,3,4,5,6,Bonus`."""
    numbers = [number for cell in cells for number in _numbers(cell)]
    words = any(re.fullmatch(r"[^\W\d][^\d]*", cell) for cell in cells)
    return (
        (words or drawn > 4) and len(numbers) >= drawn and numbers == [*range(1, len(numbers) + 1)]
    )


def _ball_columns(rows: list[Row], names: list[str], lottery: Lottery) -> list[int]:
    """Those that hold numbers, but for any that its heading or its values show to be no ball."""
    highest, columns = max(d.balls for d in (lottery.drum, lottery.second) if d), []
    for column in range(min(max(len(row.cells) for row in rows), 2 * lottery.drum.balls + 20)):
        cells = [found for row in rows if (found := _numbers(row.cell(column)))]
        firsts = [cell[0] for cell in cells]
        steps = Counter(later - earlier for earlier, later in pairwise(firsts))
        counts = len(rows) > 4 and max(steps[1], steps[-1]) >= 0.9 * (len(rows) - 1)
        named = column < len(names) and _NO_BALL.fullmatch(names[column])
        in_range = 2 * sum(1 <= first <= highest for first in firsts) > len(rows)
        if in_range and not counts and (not named or 1 < len(cells[0]) >= lottery.drum.drawn):
            columns.append(column)
    if not columns:
        raise InputError(f"no column holds balls of {lottery.name}; check --game, or give --column")
    if names and lottery.second:
        columns.sort(key=lambda n: n < len(names) and bool(_SECOND.search(names[n])))
    return columns


def _chosen(choice: ColumnChoice, names: list[str], width: int) -> list[int]:
    def find(part: str) -> int:
        if (name := plain_text(part)) in names and not name.isdecimal():
            return names.index(name)
        if not 1 <= (number := whole_number(part) or 0) <= width:
            raise InputError(f"there is no column {quote(part)}; give a heading, or 1 to {width}")
        return number - 1

    return chosen_columns(choice, names, find) or list(range(width))


def _histories(draws: Draws, lottery: Lottery, where: str, unit: str) -> list[History]:
    if not draws:
        raise InputError("the history is empty; give at least one draw")
    sizes, drawn = _sizes(lottery), lottery.drum.drawn
    size = Counter(len(balls) for _, balls in draws).most_common(1)[0][0]
    for line, balls in draws:
        if len(balls) != size or size not in sizes:
            wanted = size if size in sizes else " or ".join(map(str, sizes))
            fix = (
                "correct it"
                if size in sizes
                else "check --game, or name their columns with --column"
            )
            raise InputError(
                f"{unit} {line} has {counted(len(balls), 'ball')}, where a draw of {lottery.name} "
                f"has {wanted}; {fix}"
            )
    drums = [(lottery.drum, slice(drawn if lottery.second else size))]
    if lottery.second and size > drawn:
        drums.append((lottery.second, slice(drawn, size)))
    histories = []
    for drum, part in drums:
        game, count = _balls_of(lottery, drum), len(draws[0][1][part])
        by_number, outcomes, lines = dict(enumerate(game.outcomes(), 1)), [], []
        for line, balls in draws:
            _check(balls[part], drum, f"{unit} {line}")
            outcomes += [by_number[ball] for ball in balls[part]]
            lines += [line] * count
        what = f"{counted(len(draws), 'draw')} of {count} from {drum.balls}"
        reading = f"Read {what}{', without repeats,' * (count > 1)} in {where}."
        histories.append(History(game, outcomes, lines, unit, reading, [], [], None, count))
    return histories


def _check(balls: list[int], drum: Drum, where: str) -> None:
    for ball in balls:
        if not 1 <= ball <= drum.balls:
            raise InputError(
                f"{where}: {quote(ball)} is not in a drum of 1 to {drum.balls}; check --game, and "
                "that the record is of one set of rules"
            )
    if len(set(balls)) < len(balls):
        twice = Counter(balls).most_common(1)[0][0]
        raise InputError(
            f"{where}: {twice} is drawn twice, which cannot happen; correct it, or if a column "
            "holds no balls, name the others with --column"
        )
