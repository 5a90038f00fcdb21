"""Finds the columns that hold a history's results, by what they hold. A heading settles a tie."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import NoReturn

import attrs

from games.errors import InputError, quote, suggest
from houseedge.history.notation import Notation
from houseedge.history.sheets import (
    MAX_COLUMNS,
    SAMPLE,
    Line,
    Sheet,
    is_missing,
    is_number,
    mostly,
    plain_text,
    whole_number,
)

ColumnChoice = str | int | Sequence[str | int]
_MIN_LIST_WIDTH = 5
"""Rows of this many results are a wrapped list. Fewer might as well be a table."""
_MANY_ROWS = 10
"""Enough to judge how a column varies."""
_RANGE = re.compile(r"(\d{1,3})-(\d{1,3})")
_RESULTS = re.compile(
    r"(winning |win |dice )?"
    r"(results?|outcomes?|numbers?|num|pocket|value|total|sum|dice|side|face|balls?|winners?)"
    r"|(spin|roll) (result|outcome|value|total)"
    r"|(gewinn)?zahl|ergebnis|nummer|n[uú]m[eé]ro|r[eé]sultat|resultado"
)
_WINNING = re.compile(r".*(win |winning|winner$|r[eé]sult|outcome|ergebnis).*")
_ROUNDS = re.compile(r"(spin|roll|throw|toss|flip|coup|colou?r)(s|es)?")
"""Headings that settle nothing, as they may as well stand over a count or a bet."""
COUNTS = re.compile(
    r"(hit |observed )?(counts?|freq(uency|uencies)?)|hits|times( drawn| hit)?|tally|observed"
    r"|occurrences|anzahl|häufigkeit"
)


@attrs.frozen
class Selection:
    """The results are in `columns`, or with none, in every cell from column `first` on."""

    columns: tuple[int, ...] = ()
    first: int = 0
    joined: bool = False
    """Whether the columns are the parts of one outcome."""
    counts: int | None = None
    """In a tally, the column that says how often each result came up."""

    def cells(self, row: Line) -> list[str]:
        if self.joined:
            return [self.result(row)]
        return [*map(row.cell, self.columns)] or row.cells[self.first : row.width] or [""]

    def result(self, row: Line) -> str:
        """The cell of the first column, or the parts in several as one outcome."""
        cells = [row.cell(column) for column in self.columns]
        if not self.joined or all(map(is_missing, cells)):
            return cells[0]
        return "+".join(cell if (n := whole_number(cell)) is None else str(n) for cell in cells)


def is_heading(cell: str, *choices: ColumnChoice | None) -> bool:
    """Whether the text is a usual heading, or one that the user has named."""
    text = plain_text(cell)
    named = (plain_text(part) for choice in choices for part in _parts(choice))
    usual = any(kind.fullmatch(text) for kind in (_RESULTS, _ROUNDS, COUNTS))
    return usual or (not is_number(text) and text in named)


def headed_alike(sheet: Sheet, columns: Iterable[int]) -> bool:
    """Whether the headings differ only in a number, as `die 1` and `die 2` do in any language."""
    names = [plain_text(sheet.heading(column)) for column in columns]
    stems = {re.sub(r"\d+", "#", name) for name in names}
    return len(stems) == 1 and len(set(names)) == len(names) > 1


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether numbers go up, or down, by one: nearly always, for a line may be lost."""
    numbers = [n for cell in cells if (n := whole_number(cell)) is not None]
    steps = Counter(later - earlier for earlier, later in pairwise(numbers))
    return len(numbers) > 2 and max(steps[1], steps[-1]) >= 0.75 * (len(numbers) - 1)


def _parts(choice: ColumnChoice | None) -> list[str]:
    given = choice if isinstance(choice, list | tuple | range) else [choice]
    return [str(part) for part in given if part is not None]


class Columns:
    """What the first rows of a history show about each column, counted from 0."""

    def __init__(self, sheet: Sheet, notation: Notation) -> None:
        self.sheet, self._notation = sheet, notation
        rows = self._rows = sheet.rows[:SAMPLE]
        widths = Counter(row.width for row in rows)
        self.width, usual = widths.most_common(1)[0]
        self.even = len(rows) > 1 and 4 * usual >= 3 * len(rows)
        self._widest = max(widths)
        every = self._all = range(min(max(self._widest, len(sheet.headings)), MAX_COLUMNS))
        cells = self._cells = [sheet.sample(column) for column in every]
        self._variety = [len({r for x in c for r in notation.results_in(x)}) for c in cells]
        self.numeric = [c for c in every if mostly(map(is_number, cells[c]))]
        self.indexes = [c for c in self.numeric if self._widest > 1 and self._is_index(cells[c])]
        self._fitting = [c for c in every if mostly(map(notation.fits, cells[c]))]

    def label(self, column: int) -> str:
        name = self.sheet.heading(column)
        return f"{column + 1} ({quote(name)})" if name else str(column + 1)

    def select(self, column: ColumnChoice | None, counts: str | int | None) -> Selection:
        """The cells that the options ask for, and else those that fit the game."""
        chosen = None if column is None else self._chosen(column)
        if chosen is None and counts is None and (own := self._notation.find_columns(self.sheet)):
            return Selection(tuple(own))
        tally = self._headed_counts(chosen) if counts is None else self._find(str(counts))
        return chosen or self._by_content() if tally is None else self._tally(chosen, tally)

    def restating(self, selection: Selection) -> list[int]:
        """The columns that nearly always restate the result, as its colour or its total does."""
        results = [selection.result(row) for row in self._rows]

        def restates(column: int) -> bool:
            found = map(self._notation.restated, results, (row.cell(column) for row in self._rows))
            wrong = sum(not (each and each[1]) for each in found)
            return wrong <= min(max(1, len(results) / 5), len(results) / 3)

        others = set(self._fitting) - {*selection.columns, selection.counts}
        return sorted(filter(restates, others))

    def _is_index(self, cells: list[str]) -> bool:
        if len(cells) < 5 and not self.even and cells[0] != "1":
            return False
        return counts_rows(cells) or (cells == ["1", "2"] and self.even)

    def _is_named(self, column: int, kind: re.Pattern[str] = _RESULTS) -> bool:
        return bool(kind.fullmatch(plain_text(self.sheet.heading(column))))

    def _chosen(self, choice: ColumnChoice) -> Selection:
        names, parts = [*map(plain_text, self.sheet.headings)], _parts(choice)
        if [*map(plain_text, parts)] == ["all"] and "all" not in names:
            return Selection(first=self._labels())
        columns: list[int] = []
        for whole in parts:
            for part in [whole] if plain_text(whole) in names else whole.split(","):
                span = plain_text(part) not in names and _RANGE.fullmatch(part.strip())
                first, last = map(self._find, span.groups() if span else (part, part))
                columns += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        if not columns or len(set(columns)) < len(columns):
            raise InputError("--column takes one column or several, each once, or all")
        joined = len(columns) == self._notation.parts > 1 and mostly(map(self._has_parts, columns))
        return Selection(tuple(columns), joined=joined)

    def _find(self, part: str) -> int:
        """A number is a position, even where the headings are numbers."""
        name, names = plain_text(part), [*map(plain_text, self.sheet.headings)]
        if 1 <= (number := whole_number(name) or 0) <= self._widest:
            return number - 1
        if name and names.count(name) == 1:
            return names.index(name)
        hint = f"give a number from 1 to {self._widest}"
        if names and not is_number(name) and name not in names:
            hint = suggest(name, filter(None, names))
        raise InputError(f"there is no one column {quote(part)}; {hint}")

    def _has_parts(self, column: int) -> bool:
        return mostly(map(self._notation.is_part, self.sheet.sample(column)))

    # Results

    def _by_content(self) -> Selection:
        self._refuse_unmarked_tally()
        candidates = [c for c in self._fitting if c not in self.indexes]
        if self._widest == 1 and len(self.sheet.headings) < 2:
            return Selection()
        if joined := self._joined(candidates):
            return joined
        if self._is_list(candidates):
            if len(self._rows) == self._notation.grid_rows and self.width > 2:
                raise InputError(
                    f"a grid of {len(self._rows)} rows may run down its columns; copy it out "
                    "column by column, or pass --column all to read it row by row"
                )
            return Selection(first=self._labels())
        restated = {c for each in candidates for c in self.restating(Selection((each,)))}
        others = [c for c in self._all if c not in (*self.indexes, *restated)]
        fitting = [c for c in others if c in candidates]
        # A column that is headed as the results is meant even if its cells are wrong.
        named = [*filter(self._is_named, fitting)] or [*filter(self._is_named, others)]
        # Above a list, as many words as it has columns may be a title by chance.
        if named and (self.sheet.delimited or len(fitting) < self.width):
            return self._only(sorted({*named, *self._rivals(named[0], fitting)}))
        likely = [c for c in fitting if not self._is_constant(c)] or fitting
        numbers = [c for c in self.numeric if c not in self.indexes]
        named = [c for c in self.indexes if self._is_named(c) and likely]
        return self._only(sorted(named + likely) or numbers[:1])

    def _rivals(self, named: int, fitting: list[int]) -> list[int]:
        """A plain `number` may be what was bet, if another column varies more, or as widely."""
        if self._is_named(named, _WINNING) or named not in fitting:
            return []
        own = self._variety[named]
        return [c for c in fitting if self._variety[c] >= min(own + 1, max(0.8 * own, 7))]

    def _is_constant(self, column: int) -> bool:
        return len(self._cells[column]) >= _MANY_ROWS and self._variety[column] == 1

    def _joined(self, candidates: list[int]) -> Selection | None:
        """A column for each part of an outcome, as for each die."""
        parts, table = self._notation.parts, self.even or self.sheet.headings
        columns = list(filter(self._has_parts, self._all)) if parts > 1 and table else []
        groups = [Selection(group, joined=True) for group in combinations(columns[:12], parts)]
        alike = [group for group in groups if headed_alike(self.sheet, group.columns)]
        if len(alike) == 1:
            return alike[0]
        unnamed = [group for group in groups if not any(map(self._is_named, group.columns))]
        if len(groups) == len(unnamed) == 1 and set(columns) & set(self.indexes):
            self._only(columns)  # Row numbers up to 6 could be a die.
        whole = [g for g in unnamed if set(candidates) == {*g.columns, *self.restating(g)}]
        return whole[0] if len(whole) == 1 else None

    def _is_list(self, candidates: list[int]) -> bool:
        """Whether each row holds several results, or one in a place that varies."""
        rows = self._rows
        if len(candidates) > 1 and all(sum(map(bool, row.cells)) == 1 for row in rows):
            return True
        if len(self.sheet.headings) > 1:
            return False
        if len(rows) == 1 or self.width == 1:
            return True
        rest = self._all[self._labels() :]
        full = [c for c in rest if len(self._cells[c]) == len(rows) > 2]
        full = [c for c in rest if c < self.width] if self.even else full
        if not set(full) <= set(candidates) or self._has_dull_column(full):
            return False
        if self.even:
            return len(full) >= _MIN_LIST_WIDTH
        return rest[0] == 0 or (len(rest) >= _MIN_LIST_WIDTH and len(candidates) > 1)

    def _has_dull_column(self, columns: list[int]) -> bool:
        """Whether one varies as a stake or a day does: far less than another, or only upward."""

        def rises(cells: list[str]) -> bool:
            numbers = [n for cell in cells if (n := whole_number(cell)) is not None]
            return len(set(numbers)) > 2 and numbers == sorted(numbers)

        # Where each row is a sorted draw, the outer columns vary least.
        if len(self._rows) < _MANY_ROWS or all(rises(row.cells) for row in self._rows):
            return False
        widest = max(self._variety[c] for c in self._fitting) if columns else 0
        return any(2 * self._variety[c] < widest or rises(self._cells[c]) for c in columns)

    def _labels(self) -> int:
        """How many columns of labels, such as a date or a row number, open each row."""
        if len(self._rows) == 1 and not self.sheet.headings:
            return 0
        few = self.numeric if len(self._rows) < 3 else []
        results = (c for c in self._all if c in self._fitting + few and c not in self.indexes)
        return next(results, 0)

    def _only(self, candidates: list[int]) -> Selection:
        if len(candidates) == 1:
            return Selection(tuple(candidates))
        if not candidates:
            counts = f" (column {self.label(self.indexes[0])} only counts)" if self.indexes else ""
            raise InputError(
                f"no column holds results of {self._notation.game.name}{counts}, from line "
                f"{self._rows[0].number} on; check --game, or name one with --column"
            )
        labels = " or ".join(map(self.label, candidates[:4])) + " ..." * (len(candidates) > 4)
        raise InputError(
            f"it is unclear which column holds the result: {labels}? Give --column a name or a "
            "number, several (2,3 or 2-6), or all to read every cell, row by row"
        )

    # Tallies

    def _headed_counts(self, chosen: Selection | None) -> int | None:
        """The column that its heading shows to be the counts of a tally."""
        for column in (c for c in self._all if self._is_named(c, COUNTS)):
            others = [c for c in self._fitting if c != column]
            if chosen is not None:
                others = [] if column in chosen.columns else list(chosen.columns)
            if not others or (column in self.indexes and not any(map(self._lists_all, others))):
                continue
            if any(len(set(self.sheet.sample(c))) == len(self._rows) for c in others):
                return column
            if chosen is None:
                self._ask_if_tally(column)
        return None

    def _tally(self, chosen: Selection | None, counts: int) -> Selection:
        others = [column for column in self._fitting if column != counts]
        chosen = chosen or self._only(list(filter(self._is_named, others)) or others)
        if counts in chosen.columns or not (chosen.joined or len(chosen.columns) == 1):
            raise InputError(
                "a tally has a column of results and another of counts; check --column"
            )
        return attrs.evolve(chosen, counts=counts)

    def _refuse_unmarked_tally(self) -> None:
        """Its outcomes would pass for row numbers, and its counts for the results."""
        first, *rest = (row.cells[self._labels() : row.width] for row in self._rows[:3])
        if len(rest) == 1 and any(map(is_number, rest[0])) and self._is_every_outcome(first):
            raise InputError(
                f"line {self._rows[0].number} lists each outcome once, as a tally does; put "
                "results and counts in two columns, or pass --column all if it is no tally"
            )
        for listing in filter(self._lists_all, self._fitting):
            for column in self.numeric:
                settled = self._is_named(column) and not self._is_named(listing)
                if column != listing and column not in self.indexes and not settled:
                    self._ask_if_tally(column)

    def _ask_if_tally(self, counts: int) -> NoReturn:
        raise InputError(
            f"this may be a tally, with its counts in column {self.label(counts)}; if so, give "
            f"fairness --counts {counts + 1}, and if not, name the results with --column"
        )

    def _lists_all(self, column: int) -> bool:
        return self._is_every_outcome(self.sheet.sample(column))

    def _is_every_outcome(self, cells: list[str]) -> bool:
        """Whether each comes once. A tally may leave out a few that never came up."""
        kinds = self._notation.kinds(cells)
        once = 0.9 * kinds <= len(set(cells)) == len(cells) <= kinds + 1
        return once and mostly(map(self._notation.fits, cells))
