"""A lottery's recorded draws: a row for each, whose balls are found by what the columns hold."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from typing import cast

import attrs

from games.draws import MAX_BALLS, Drum, Lottery
from games.errors import InputError, quote
from games.money import whole
from games.paytable import Paytable
from houseedge.display.numbers import counted
from houseedge.history.columns import COUNTS, counts_rows, headed_alike
from houseedge.history.notation import Entries, Notation, Recording
from houseedge.history.sheets import MAX_COLUMNS, Sheet, mostly, plain_text, whole_number

_BALLS = re.compile(r"\d{1,4}(?:[ ,;+]+\d{1,4})*|\d\d?-\d\d?|\d{1,4}(?: ?- ?\d{1,4}){3,}")
_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3}){1,3}")
_DATE_BEFORE_BALLS = re.compile(r"(\d[-/.]\d\d?[-/.]\d{2,4}\.?):? +(?=\d\d?([,;])\d\d?\2)")
_SAMPLE, _BY_CHANCE = 200, 1e-4
Balls = tuple[int, ...]


class PrizeNotation(Notation):
    """What tickets won, by the prizes' names."""

    def for_fairness(self, first_rows: Callable[[], list[list[str]]]) -> Notation:
        rows = first_rows()
        # A prize's name, such as Jackpot, may well head a column beside the balls.
        prizes = mostly(any(map(self.outcome, row)) for row in rows[len(rows) // 2 :])
        return self if prizes or self.signs else BallNotation(cast(Lottery, self.game))

    def for_ticket(self, ticket: object) -> Notation:
        if self.signs:
            raise InputError("a ticket is played on the balls that were drawn; leave out --outcome")
        return TicketNotation(cast(Lottery, self.game), ticket)

    def complaint(self, cell: str) -> str:
        if not _numbers(cell):
            return super().complaint(cell)
        return f"{quote(cell)} is no prize of {self.game.name}; for drawn balls, give a --ticket"


class BallNotation(Notation):
    """The balls drawn. A bonus ball counts with the others, as it is of the same drum."""

    def __init__(self, game: Lottery) -> None:
        super().__init__(_balls_of(game, game.drum))
        self._lottery = game

    def prepared(self, text: str) -> str:
        return _DATE_BEFORE_BALLS.sub(r"\1\2", text)

    def is_result(self, text: str) -> bool:
        return bool(_numbers(text))

    def find_columns(self, sheet: Sheet) -> list[int] | None:
        return _find_balls(sheet, self._lottery)

    def decode(self, entries: Entries, dice: str | None) -> list[Recording]:
        """A record for each drum."""
        if entries.counts is not None or dice:
            return [self._as_draws(*super().decode(entries, dice))]
        draws, size = self._draws(entries)
        parts = _drums(self._lottery, size)
        return [self._record(entries, draws, drum, part) for drum, part in parts]

    def _draws(self, entries: Entries) -> tuple[dict[int, Balls], int]:
        """The balls on each line, and how many each has."""
        lottery, draws = self._lottery, defaultdict[int, Balls](tuple)
        for index, (cell, line) in enumerate(zip(entries.cells, entries.lines, strict=True)):
            if not _numbers(cell):
                raise entries.error(index, f"{quote(cell)} is not a ball; write its number")
            draws[line] += _numbers(cell)
        size = Counter(map(len, draws.values())).most_common(1)[0][0]
        for line, balls in draws.items():
            if len(balls) != size or size not in _sizes(lottery):
                wanted = size if size in _sizes(lottery) else " or ".join(map(str, _sizes(lottery)))
                raise InputError(
                    f"{entries.unit} {line} has {counted(len(balls), 'ball')}, where a draw of "
                    f"{lottery.name} has {wanted}; correct it, or check --game and --column"
                )
        for drum, part in _drums(lottery, size):
            for line, balls in draws.items():
                if problem := _problem(balls[part], drum):
                    raise InputError(f"{entries.unit} {line}: {problem}")
        return draws, size

    def _record(
        self, entries: Entries, draws: dict[int, Balls], drum: Drum, part: slice
    ) -> Recording:
        game, count = _balls_of(self._lottery, drum), part.stop - part.start
        by_number = dict(enumerate(game.outcomes(), 1))
        outcomes = [by_number[ball] for balls in draws.values() for ball in balls[part]]
        what = f"{counted(len(draws), 'draw')} of {count} from {drum.balls}"
        what += ", without repeats," * (count > 1)
        reading = f"Read {what} in {entries.place}.{entries.remarks}"
        lines = [line for line in draws for _ in range(count)]
        return Recording(game, outcomes, lines, reading, entries, None, count)

    def _as_draws(self, tally: Recording) -> Recording:
        total, drawn = tally.counted().total(), self._lottery.drum.drawn
        sizes = [size for size in (drawn, drawn + self._lottery.bonus) if not total % size]
        if not sizes or max(tally.counted().values()) > total // sizes[0]:
            raise InputError(
                f"the counts add up to {total:,} balls, which are not whole draws of {drawn} with "
                "no ball twice; check them, and --game"
            )
        reading = f"{tally.reading} They are taken as draws of {sizes[0]} without repeats."
        return attrs.evolve(tally, draw=sizes[0], reading=reading)


class TicketNotation(BallNotation):
    """The balls drawn, read as the prize that one ticket wins on each draw."""

    def __init__(self, game: Lottery, ticket: object) -> None:
        super().__init__(game)
        typed = " ".join(map(str, ticket)) if isinstance(ticket, list | tuple) else str(ticket)
        words = re.findall(r"-?[^\s,;+|/()-]+", re.sub(r"(?<=\d)-", " ", typed))
        numbers = tuple(whole(word, "a ticket's number", 1, MAX_BALLS) for word in words)
        drums = [drum for drum in (game.drum, game.second) if drum]
        if len(numbers) != sum(drum.picked for drum in drums):
            wanted = " and then ".join(f"{drum.picked} from 1 to {drum.balls}" for drum in drums)
            raise InputError(f"the ticket has {counted(len(numbers), 'number')}; pick {wanted}")
        self._picks = numbers[: game.drum.picked], numbers[game.drum.picked :]
        for drum, picks in zip(drums, self._picks, strict=False):
            if max(picks) > drum.balls:
                raise InputError(f"the ticket has {max(picks)}; pick from 1 to {drum.balls}")
            if len(set(picks)) < len(picks):
                twice = Counter(picks).most_common(1)[0][0]
                raise InputError(f"the ticket has {twice} twice; pick different numbers")

    def decode(self, entries: Entries, dice: str | None) -> list[Recording]:
        if entries.counts is not None or dice:
            return super().decode(entries, dice)
        lottery, (main, second) = self._lottery, self._picks
        (draws, size), drawn = self._draws(entries), lottery.drum.drawn
        prizes, by_name = [], {str(prize.name): prize for prize in lottery.outcomes()}
        unrecorded = _sizes(lottery)[-1] - size
        for line, balls in draws.items():
            caught = len({*main} & {*balls[:drawn]})
            extra = len({*(second or main)} & {*balls[drawn:]})
            names = {lottery._prize(caught, extra + more) for more in range(unrecorded + 1)}
            if len(names) > 1:
                raise InputError(
                    f"{entries.unit} {line}: the prize depends on a ball that is not recorded; "
                    f"give all {size + unrecorded} balls of each draw"
                )
            prizes.append(by_name[names.pop()])
        ticket = " + ".join(" ".join(map(str, picks)) for picks in self._picks if picks)
        by_draw = attrs.evolve(entries, lines=list(draws))
        return [by_draw.record(lottery, prizes, "draw", f", for the ticket {ticket}")]


@lru_cache(maxsize=4096)
def _numbers(cell: str) -> Balls:
    """The numbers in a cell, if it holds nothing else. A date has none, nor a sum of money."""
    if (number := whole_number(cell)) is not None:
        return (number,)
    text = plain_text(cell).replace("(", "").replace(")", "").strip("-+ ")
    fits = _BALLS.fullmatch(text) and not _THOUSANDS.fullmatch(text)
    return tuple(int(ball) for ball in re.findall(r"\d+", text)) if fits else ()


def _sizes(lottery: Lottery) -> list[int]:
    """A record may leave out the bonus balls, or the second drum."""
    drawn, more = lottery.drum.drawn, lottery.second.drawn if lottery.second else lottery.bonus
    return sorted({drawn, drawn + more})


def _drums(lottery: Lottery, size: int) -> list[tuple[Drum, slice]]:
    """The drums of a draw of so many balls, each with its part of them."""
    drawn = lottery.drum.drawn
    if lottery.second and size > drawn:
        return [(lottery.drum, slice(0, drawn)), (lottery.second, slice(drawn, size))]
    return [(lottery.drum, slice(0, size))]


def _balls_of(lottery: Lottery, drum: Drum) -> Paytable:
    return Paytable(lottery.name, dict.fromkeys(range(1, drum.balls + 1), 1), {"ball": {}})


def _problem(balls: Balls, drum: Drum) -> str | None:
    for ball in balls:
        if not 1 <= ball <= drum.balls:
            return (
                f"{quote(ball)} is not in a drum of 1 to {drum.balls}; check --game and --column, "
                "and that the record is of one set of rules"
            )
    if len(set(balls)) < len(balls):
        twice = Counter(balls).most_common(1)[0][0]
        return f"{twice} is drawn twice, which cannot happen; correct it, or check --column"
    return None


@attrs.frozen
class _ColumnRun:
    """Neighbouring columns that hold `size` numbers, with the numbers of each row."""

    lottery: Lottery
    columns: list[int]
    size: int
    rows: list[Balls]

    def wrong(self) -> list[int]:
        """For each drum, how many rows cannot have come from it."""
        return [
            sum(len(row) != self.size or bool(_problem(row[part], drum)) for row in self.rows)
            for drum, part in _drums(self.lottery, self.size)
        ]

    def are_few(self, wrong: int) -> bool:
        """A few rows may be wrong, so that the error names them and no other run is read."""
        return wrong <= min(max(1, len(self.rows) // 50), len(self.rows) // 3)

    def is_sorted(self) -> bool:
        drawn = self.lottery.drum.drawn
        unsorted = sum(any(a >= b for a, b in pairwise(row[:drawn])) for row in self.rows)
        return drawn > 2 and self.are_few(unsorted)

    def looks_drawn(self) -> bool:
        """Weekdays, weeks and numbers of winners may be within the drum's range too."""
        drum, part = _drums(self.lottery, self.size)[0]
        places = list(zip(*(row for row in self.rows if len(row) == self.size), strict=True))
        unsorted = places[drum.drawn if self.is_sorted() else 0 : part.stop]
        return all(_is_random(place, drum.balls) for place in unsorted)

    def second_looks_drawn(self) -> bool:
        """It goes by the highest ball, as they may be sorted."""
        return all(
            _is_random([max(row[part], default=0) for row in self.rows], drum.balls)
            for drum, part in _drums(self.lottery, self.size)[1:]
        )


def _is_random(numbers: Sequence[int], balls: int) -> bool:
    """False if chance would hardly keep balls so low, or make them step so evenly."""
    numbers = [number for number in numbers if 1 <= number <= balls] or [balls]
    steps = [(later - earlier) % balls for earlier, later in pairwise(numbers)]
    kinds = len(set(steps))
    so_even = math.comb(len(steps), kinds) * (kinds / balls) ** (len(steps) - kinds)
    return min((max(numbers) / balls) ** len(numbers), so_even) >= _BY_CHANCE


def _runs(sheet: Sheet, lottery: Lottery) -> Iterator[_ColumnRun]:
    """Each run that has as many numbers as a draw. Columns without digits do not break one."""
    rows = sheet.rows[:_SAMPLE]
    cells = {c: [row.cell(c) for row in rows] for c in range(MAX_COLUMNS)}
    columns = [c for c in cells if re.search(r"\d", "".join(cells[c]))]
    sizes = {c: Counter(len(_numbers(x)) for x in cells[c]).most_common(1)[0][0] for c in columns}
    second = lottery.second.drawn if lottery.second and len(rows) >= 10 else None

    def run_of(order: list[int], size: int) -> _ColumnRun:
        found = (sum((_numbers(row.cell(c)) for c in order), ()) for row in rows)
        return _ColumnRun(lottery, order, size, list(filter(None, found)))

    for start in range(len(columns)):
        ahead = list(takewhile(sizes.__getitem__, columns[start:]))
        totals = list(accumulate(sizes[column] for column in ahead))
        for size in set(totals).intersection(_sizes(lottery)):
            run = ahead[: totals.index(size) + 1]
            yield run_of(run, size)
            # A second drum may come first, which only a longer record can show.
            if second in totals and size > lottery.drum.drawn:
                cut = totals.index(second) + 1
                if (turned := run_of(run[cut:] + run[:cut], size)).second_looks_drawn():
                    yield turned


def _find_balls(sheet: Sheet, lottery: Lottery) -> list[int] | None:
    """The columns of the main balls, and then of the bonus balls or the second drum."""
    drawn = lottery.drum.drawn
    runs = [run for run in _runs(sheet, lottery) if 2 * max(run.wrong()) <= len(run.rows)]
    # A heading such as `count` may also stand over the winners, beside a draw.
    tally = any(COUNTS.fullmatch(plain_text(name)) for name in sheet.headings)
    if tally and (drawn < 3 or not runs):
        return None
    if not runs:
        raise InputError(
            f"no run of columns holds a draw of {lottery.name} in each row; check --game, or give "
            "--column for the balls, or --counts for a tally"
        )
    nearest = min(runs, key=_ColumnRun.wrong)
    runs = [run for run in runs if run.are_few(run.wrong()[0])] or [nearest]
    runs = [run for run in runs if run.looks_drawn()] or runs

    def merit(run: _ColumnRun) -> tuple[int, ...]:
        """What settles a tie between runs that overlap, weightiest first."""
        alike = headed_alike(sheet, run.columns[:drawn])
        numbered = counts_rows([str(row[0]) for row in run.rows])
        return alike, run.is_sorted(), not numbered, run.size, -sum(run.wrong())

    merits = [(set(run.columns), merit(run), run) for run in runs]
    best = [run for at, own, run in merits if not any(at & c and m > own for c, m, _ in merits)]
    # Some files give each draw twice: as it came out, and sorted.
    draws = {tuple(frozenset(row[:drawn]) for row in run.rows) for run in best}
    best.sort(key=lambda run: -run.size)
    rivals = len(draws) > 1 or any(set(best[0].columns) & set(run.columns) for run in best[1:])
    if rivals or not best[0].second_looks_drawn():
        places = " or ".join(f"{min(run.columns) + 1}-{max(run.columns) + 1}" for run in best[:4])
        raise InputError(
            f"it is unclear which columns hold the balls: {places}? Name them with --column, "
            "those of the main draw first"
        )
    if drawn > 4 and not sheet.headings and best[0].rows[0][:drawn] == (*range(1, drawn + 1),):
        raise InputError(
            f"line {sheet.rows[0].number} could be a draw or the columns' numbers; start it with # "
            "if it is no draw, or else give --column"
        )
    return best[0].columns
