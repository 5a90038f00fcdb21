"""Finds the cells that hold a history's results, or says why that is unclear."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NoReturn

import attrs

from games.errors import InputError, quote, suggest
from houseedge.history.headings import (
    DIE_NAME,
    MAX_COLUMNS,
    ROUND_NAME,
    TALLY_NAME,
    Sections,
    names_results,
)
from houseedge.history.notation import Notation, is_number, plain_text, whole_number
from houseedge.history.rows import SAMPLE, split_loosely

ColumnChoice = str | int | Sequence[str | int]
_MIN_LIST_WIDTH = 5
"""Rows of this many results are a wrapped list. Fewer might as well be a table."""
_RANGE = re.compile(r"(\d{1,3})-(\d{1,3})")
_OTHER_NAME = re.compile(r"\b(stake|bet|wager|amount|win|net|balance|table|dealer|id|hour|day)\b")


@attrs.frozen
class Layout:
    """The results are in `columns`, or with none, in every cell from column `first` on."""

    columns: tuple[int, ...] = ()
    first: int = 0
    rivals: tuple[int, ...] = ()
    """Other columns that could as well hold the results."""
    thrown: bool = False
    """Whether the columns are the dice of one throw."""
    counts: int | None = None
    """In a tally, the column that says how often each result came up."""


class Columns:
    """What the first rows of a history show about each column, counted from 0."""

    def __init__(self, sections: Sections, delimited: bool, notation: Notation) -> None:
        self._notation, self._delimited = notation, delimited
        rows = self._rows = sections.body[:SAMPLE]
        widths = Counter(len(row.cells) for row in rows)
        self.width, usual = widths.most_common(1)[0]
        self.even = len(rows) > 1 and 4 * usual >= 3 * len(rows)
        self._widest = max(widths)
        self._all = range(min(max(self._widest, len(sections.names)), MAX_COLUMNS))
        self._cells = [[cell for row in rows if (cell := row.cell(c))] for c in self._all]
        self._numeric = [c for c in self._all if _mostly(map(is_number, self._cells[c]))]
        self._fitting = [c for c in self._all if _mostly(map(notation.fits, self._cells[c]))]
        self._lists = [c for c in self._all if _mostly(map(self._holds_several, self._cells[c]))]
        self.names = sections.names if self._is_header(sections.names) else []
        self.indexes = [c for c in self._numeric if self._widest > 1 and self._counts(c)]

    def label(self, column: int) -> str:
        name = self._name(column)
        return f"{column + 1} ({quote(name)})" if name else str(column + 1)

    def layout(self, column: ColumnChoice | None, counts: str | int | None) -> Layout:
        """The layout that the options ask for, and else the one that the file shows."""
        chosen = None if column is None else self._chosen(column)
        tally = self._headed_counts(chosen) if counts is None else self._find(str(counts))
        if tally is not None:
            return self._tally(chosen, tally)
        if chosen is not None:
            return chosen
        self._refuse_unmarked_tally()
        return self._guessed()

    def holds_more_than(self, coarse: Notation) -> bool:
        """Whether some column, other than an index, has numbers that `coarse` cannot read."""
        columns = {*self._numeric, *self._fitting, *self._lists} - set(self.indexes)
        return any(_mostly(not coarse.fits(cell) for cell in self._cells[c]) for c in columns)

    def _chosen(self, choice: ColumnChoice) -> Layout:
        names = [plain_text(name) for name in self.names]
        if (columns := chosen_columns(choice, names, self._find)) is None:
            return Layout(first=self._lead())
        thrown = len(columns) == self._notation.dice and _mostly(map(self._shows_faces, columns))
        return Layout(tuple(columns), thrown=thrown)

    def _headed_counts(self, chosen: Layout | None) -> int | None:
        """The column that its heading shows to be the counts of a tally."""
        for column in self._all:
            if not TALLY_NAME.fullmatch(plain_text(self._name(column))):
                continue
            others = [c for c in self._fitting if c != column]
            if chosen is not None:
                others = [] if column in chosen.columns else list(chosen.columns)
            if not others or (column in self.indexes and not any(map(self._lists_all, others))):
                continue
            if any(len(set(self._cells[c])) == len(self._rows) for c in others):
                return column
            if chosen is None:
                self._ask_if_tally(column)
        return None

    def _tally(self, chosen: Layout | None, counts: int) -> Layout:
        if chosen is None:
            others = [column for column in self._fitting if column != counts]
            named = [column for column in others if names_results(self._name(column))]
            if len(others := named or others) != 1:
                self._unclear(others)
            chosen = Layout(tuple(others))
        if counts in chosen.columns or not (chosen.thrown or len(chosen.columns) == 1):
            raise InputError(
                "a tally has a column of results and another of counts; check --column"
            )
        return attrs.evolve(chosen, counts=counts)

    def _refuse_unmarked_tally(self) -> None:
        """Its outcomes would pass for an index, and its counts for the results."""
        first, *rest = (row.cells[self._lead() :] for row in self._rows[:3])
        if len(rest) == 1 and any(map(is_number, rest[0])) and self._is_every_outcome(first):
            raise InputError(
                f"line {self._rows[0].line} lists each outcome once, as a tally does; put results "
                "and counts in two columns, or pass --column all if it is no tally"
            )
        for listing in filter(self._lists_all, self._fitting):
            for column in self._numeric:
                name = self._name(column)
                settled = names_results(name) and not names_results(self._name(listing))
                if column != listing and column not in self.indexes and not settled:
                    self._ask_if_tally(column)

    def _ask_if_tally(self, counts: int) -> NoReturn:
        raise InputError(
            f"this may be a tally, with its counts in column {self.label(counts)}; if so, give "
            f"fairness --counts {counts + 1}, and if not, name the results with --column"
        )

    def _lists_all(self, column: int) -> bool:
        return self._is_every_outcome(self._cells[column])

    def _is_every_outcome(self, cells: list[str]) -> bool:
        """Whether each comes once. A tally may leave out a few that never came up."""
        notation = self._notation
        if notation.dice and all(whole_number(cell) in notation.totals for cell in cells):
            kinds = len(notation.totals)
        elif _mostly(map(notation.outcome, cells)):
            kinds = len(notation.outcomes)
        else:
            return False
        return 0.9 * kinds <= len(set(cells)) == len(cells) <= kinds + 1

    def _holds_several(self, cell: str) -> bool:
        if self._notation.dice or cell.isdigit() or self._notation.outcome(cell):
            return False
        words = split_loosely(cell, self._notation.is_name)
        return len(words) > 1 and all(map(self._notation.fits, words))

    def _shows_faces(self, column: int) -> bool:
        return _mostly(whole_number(cell) in self._notation.faces for cell in self._cells[column])

    def _guessed(self) -> Layout:
        """The layout, if the file leaves no doubt of it."""
        if self._widest == 1 and len(self.names) < 2:
            return Layout()
        candidates = [column for column in self._fitting if column not in self.indexes]
        if dice := self._dice_columns(candidates):
            return Layout(dice, thrown=True)
        if self.names:
            candidates = sorted(candidates + self._lists)
        if named := self._named(candidates):
            if len(named) > 1:
                self._unclear(named)
            others = (c for c in candidates if c not in named and len(set(self._cells[c])) > 1)
            rivals = [c for c in others if not _OTHER_NAME.search(plain_text(self._name(c)))]
            return Layout(tuple(named), rivals=tuple(rivals))
        if self._is_list(candidates):
            return Layout(first=self._lead())
        if not candidates:
            candidates = [column for column in self._numeric if column not in self.indexes][:1]
        if candidates:  # A column that was passed over may be meant, with its values misread.
            headed = (column for column in self._all if names_results(self._name(column)))
            candidates = sorted({*candidates, *headed, *self._lists})
        if len(candidates) != 1 or _OTHER_NAME.search(plain_text(self._name(candidates[0]))):
            self._unclear(candidates)
        return Layout((candidates[0],))

    def _name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def _is_header(self, names: list[str]) -> bool:
        """Whether the words stand one above each column, and so are not just a title."""
        if not self._delimited:
            regular = self.even or len(self._rows) == 1 or len(self._fitting) < self._widest
            return regular and len(names) == self.width
        beyond = (c for c in self._fitting if 2 * len(self._cells[c]) > len(self._rows))
        return len(names) > max(beyond, default=0) and (len(names) > 1 or self.width == 1)

    def _counts(self, column: int) -> bool:
        """Whether the column goes up, or down, by one: nearly always, for a line may be lost."""
        numbers = [n for cell in self._cells[column] if (n := whole_number(cell)) is not None]
        if len(numbers) < 3 or (len(numbers) < 5 and not self.even and numbers[0] != 1):
            return numbers == [1, 2] and self.even
        steps = Counter(later - earlier for earlier, later in pairwise(numbers))
        return max(steps[1], steps[-1]) >= 0.75 * (len(numbers) - 1)

    def _lead(self) -> int:
        """How many columns of labels, such as a date or an index, open each row."""
        if len(self._rows) == 1 and not self.names:
            return 0
        results = (c for c in self._all if c not in self.indexes and self._holds_values(c))
        return next(results, 0)

    def _holds_values(self, column: int) -> bool:
        words = [word for cell in self._cells[column] for word in cell.split()[:1]]
        few = len(self._rows) < 3 and column in self._numeric
        return column in self._fitting or few or _mostly(map(self._notation.fits, words))

    def _is_list(self, candidates: list[int]) -> bool:
        """Whether each row holds several results, or one in a place that varies."""
        rows, lead = self._rows, self._lead()
        if len(candidates) > 1 and all(sum(map(bool, row.cells)) == 1 for row in rows):
            return True
        if self.names or not candidates:
            return not self.names and (len(rows) == 1 or not self.indexes) and not self.even
        if len(rows) == 1:
            return True
        if self.width == 1 and len(candidates) > 1:
            return True
        if not self.even:
            cells = (cell for row in rows for cell in row.cells[lead:MAX_COLUMNS] if cell)
            values = [self._notation.fits(cell) or is_number(cell) for cell in cells]
            table = len(candidates) == 1 and all(
                len(self._cells[c]) == len(rows) for c in candidates + self._numeric
            )
            labels = any(c not in self._fitting for c in self._all[lead:] if self._is_full(c))
            if table or labels or not _mostly(values):
                return False
            return not lead or self._widest - lead >= _MIN_LIST_WIDTH
        grid = range(lead, min(self.width, MAX_COLUMNS))
        return len(grid) >= _MIN_LIST_WIDTH and all(
            c in candidates and self._varies(c) for c in grid
        )

    def _is_full(self, column: int) -> bool:
        return len(self._cells[column]) == len(self._rows) > 2

    def _varies(self, column: int) -> bool:
        cells = self._cells[column]
        return len(cells) < 20 or len(set(cells)) > min(len(self._notation.outcomes) // 6, 5)

    def _named(self, candidates: list[int]) -> list[int]:
        """The columns whose names promise results. One that holds bad values is still meant."""
        if not self._delimited and len(candidates) == self.width:
            return []
        blank = [column for column in self._all if not self._cells[column]]
        others = [column for column in self._numeric + blank if column not in self.indexes]
        if not candidates:
            others = [column for column in self._all if column not in self.indexes]
        for columns in (candidates, others):
            if named := [column for column in columns if names_results(self._name(column))]:
                return named
        named = [c for c in candidates if ROUND_NAME.fullmatch(plain_text(self._name(c)))]
        return [column for column in named if not _ascends(self._cells[column])]

    def _dice_columns(self, candidates: list[int]) -> tuple[int, ...]:
        """A column for each die, with perhaps one more for their total."""
        dice, faces = self._notation.dice, self._notation.faces
        named = [c for c in self._all if DIE_NAME.fullmatch(plain_text(self._name(c)))]
        if not dice or len(named) == dice:
            return tuple(named) if dice else ()
        if not (self.even or self.names) or self._widest > MAX_COLUMNS:
            return ()
        columns = list(filter(self._shows_faces, self._fitting))
        short = len(self._rows) <= max(faces)
        if short and len(columns) == dice and set(columns) & set(self.indexes) and not self.names:
            self._unclear(columns)
        for total in [None, *candidates] if len(candidates) <= dice + 1 else []:
            rest = [column for column in candidates if column != total]
            names = [plain_text(self._name(column)) for column in rest]
            other = any(_OTHER_NAME.search(name) or names_results(name) for name in names)
            if len(rest) == dice and set(rest) <= set(columns) and not other:  # noqa: SIM102
                if total is None or self.is_total(total, rest):
                    return tuple(rest)
        return ()

    def is_total(self, column: int, dice: Sequence[int]) -> bool:
        return _mostly(
            whole_number(row.cell(column)) == sum(whole_number(row.cell(c)) or 0 for c in dice)
            for row in self._rows
        )

    def _find(self, part: str) -> int:
        name, names = plain_text(part), [plain_text(name) for name in self.names]
        if names.count(name) > 1:
            raise InputError(f"several columns are called {quote(part)}; give --column a number")
        if name and name in names:
            return names.index(name)
        number = whole_number(name)
        if number is not None and 1 <= number <= self._widest:
            return number - 1
        hint = suggest(name, filter(None, names)) if names and number is None else None
        raise InputError(
            f"there is no column {quote(part)}; {hint or f'give a number from 1 to {self._widest}'}"
        )

    def _unclear(self, candidates: list[int]) -> NoReturn:
        if not candidates:
            counts = f" (column {self.label(self.indexes[0])} only counts)" if self.indexes else ""
            raise InputError(
                f"no column holds results of {self._notation.name}{counts}, from line "
                f"{self._rows[0].line} on; check --game, or name one with --column"
            )
        labels = " or ".join(map(self.label, candidates[:4])) + " ..." * (len(candidates) > 4)
        several = "several for the dice (1,2)" if self._notation.dice else "several (2,3 or 2-6)"
        raise InputError(
            f"it is unclear which column holds the result: {labels}? Give --column a name or a "
            f"number, {several}, or all to read every cell, row by row"
        )


def chosen_columns(
    choice: ColumnChoice, names: Sequence[str], find: Callable[[str], int]
) -> list[int] | None:
    """The columns that `--column` lists, or None for all. `find` takes a heading or a number."""
    given = choice if isinstance(choice, list | tuple | range) else [choice]
    parts = [str(part) for part in given]
    if [*map(plain_text, parts)] == ["all"] and "all" not in names:
        return None
    parts = [
        p for part in parts for p in ([part] if plain_text(part) in names else part.split(","))
    ]
    columns: list[int] = []
    for part in parts:
        span = plain_text(part) not in names and _RANGE.fullmatch(part.strip())
        first, last = map(find, span.groups() if span else (part, part))
        columns += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if not columns or len(set(columns)) < len(columns):
        raise InputError("--column takes one column or several, each once, or all")
    return columns


def _mostly(findings: Iterable[object]) -> bool:
    """Whether half or more are true."""
    votes = Counter(map(bool, findings))
    return votes[True] >= max(votes[False], 1)


def _ascends(cells: list[str]) -> bool:
    numbers = [whole_number(cell) for cell in cells]
    return all(a is not None and b is not None and a < b for a, b in pairwise(numbers))
