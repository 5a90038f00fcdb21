"""A player's strategy chart: what its letters mean, and how it is read from a file's text."""

import csv
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import attrs

from games.blackjack.rules import (
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    VALUES,
    BlackjackRules,
    HandState,
)
from games.errors import InputError, quote

MAX_CHARACTERS = 100_000
LETTERS = {HIT: "H", STAND: "S", DOUBLE: "D", SPLIT: "P", SURRENDER: "R"}
CARD_NAMES = dict(zip(VALUES, "23456789TA", strict=True))
HARD, SOFT, PAIR = "hard", "soft", "pair"


class Row(NamedTuple):
    """A total, or the value of each card of a pair. It prints as `16`, `A7` or `88`."""

    kind: str
    number: int

    @classmethod
    def of(cls, hand: HandState) -> "Row":
        return cls(PAIR, hand.pair) if hand.pair else cls.total_of(hand)

    @classmethod
    def total_of(cls, hand: HandState) -> "Row":
        return cls(SOFT if hand.soft else HARD, hand.total)

    def __str__(self) -> str:
        if self.kind == PAIR:
            return CARD_NAMES[self.number] * 2
        if self.kind == SOFT:
            return f"A{self.number - 11}" if self.number > 12 else "soft 12"
        return str(self.number)

    @property
    def in_words(self) -> str:
        if self.kind == PAIR:
            return ",".join(str(self))
        return f"{self.kind} {self.number}"


_RANGES = {HARD: range(4, 21), SOFT: range(12, 21), PAIR: VALUES}
ROWS = [Row(kind, number) for kind, numbers in _RANGES.items() for number in numbers]
_ACTION_OF = {letter.lower(): action for action, letter in LETTERS.items()}


@attrs.frozen(repr=False)
class PlayChart:
    """`cells` has small letters for every row and up card, in the order in which they are tried.

    A pair with none left goes by its total, as does one marked `n`. A `p` with a letter after it
    splits only where a split hand may double.
    """

    cells: Mapping[tuple[Row, int], str]

    def ranking(
        self, rules: BlackjackRules, hand: HandState, up: int, allowed: tuple[str, ...]
    ) -> tuple[str, ...]:
        """The allowed actions, first choice first, as basic strategy's `ranking` gives them."""
        letters = self.cells[Row.of(hand), up]
        if not (rules.double_after_split or letters.endswith("p")):
            letters = letters.replace("p", "")
        letters += self.cells[Row.total_of(hand), up] + "sh"
        chosen = [_ACTION_OF[letter] for letter in letters if letter != "n"]
        return tuple(action for action in dict.fromkeys([*chosen, *allowed]) if action in allowed)

    def __hash__(self) -> int:
        return hash(frozenset(self.cells.items()))

    def __str__(self) -> str:
        """Text that `read_chart` reads."""
        rows = ([str(row), *(self.cells[row, up].title() for up in VALUES)] for row in ROWS)
        return "\n".join(map(",".join, [["hand", *CARD_NAMES.values()], *rows]))


_CARDS = {name.lower(): value for value, name in CARD_NAMES.items()}
_UP_CARDS = _CARDS | {"10": 10, "x": 10, "ten": 10, "1": 11, "11": 11, "ace": 11}
_CARD = "(10|[2-9ta])"
_CODE = re.compile("(?=.)r?p?d?[hsn]?")
_CODES = {
    **{action: letter for letter, action in _ACTION_OF.items()},
    **dict.fromkeys(("y", "yes", "sp"), "p"),
    **dict.fromkeys(("su", "sr", "sur"), "r"),
    **{"yn": "pn", "no": "n", "dd": "d", "db": "d"},
}
_BLANKS = ("", "-", "'-")
_TITLES = {"hard": HARD, "soft": SOFT, "surrender": SURRENDER}
_TITLES |= dict.fromkeys(("pair", "pairs", "split", "splits", "splitting"), PAIR)
_IN_TITLES = "total totals hand hands player s your late early dealer up card upcard vs".split()
_KINDS = {"h": HARD, "s": SOFT, "p": PAIR}


@lru_cache(maxsize=64)
def read_chart(text: str) -> PlayChart:
    """A row a hand and a column a dealer's card, in one block or several, one under another."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the chart is over {MAX_CHARACTERS:,} characters; keep only its tables")
    cells: dict[tuple[Row, int], str] = {}
    surrenders = set()
    for line, block, row, up, typed in _cells(_lines(text)):
        place = f"line {line}, {row.in_words} against {CARD_NAMES[up]}"
        if block != SURRENDER:
            code = _checked(typed, row, place)
            if cells.setdefault((row, up), code) != code:
                raise InputError(f"{place}: an earlier line has another play for it; keep one")
        elif _code(typed) in ("r", "p"):
            surrenders.add((row, up))
        elif typed not in _BLANKS and _code(typed) != "n":
            raise InputError(f"{place}: under Surrender, write R or nothing, not {quote(typed)}")
    given = {row for row, _ in cells}
    for row in ROWS:
        if row not in given:
            cells |= dict.fromkeys(((row, up) for up in VALUES), _left_out(row, given))
    for cell in surrenders:
        cells[cell] = "r" + cells[cell].removeprefix("r")
    return PlayChart(cells)


def _lines(text: str) -> list[list[str]]:
    """The cells of each line, parted by whichever separator shows the dealer's cards."""
    lines = re.sub("[\u2010-\u2015\u2212]", "-", text.replace("\ufeff", "")).splitlines()
    for separator in ",;\t| ":
        try:
            read = [_parted(line, separator) for line in lines]
        except csv.Error as error:
            raise InputError(f"it is no table ({error}); save it as CSV") from None
        if any(map(_columns, read)):
            return read
    raise InputError(
        "no line has the dealer's cards; a chart has a column for each, under 2 to 10 and A, and "
        "a row for each hand"
    )


def _parted(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [" ".join(cell.split()).removesuffix(".0") for cell in cells]


def _columns(cells: list[str]) -> dict[int, int]:
    """If the line is a heading, the dealer's card in each column."""
    ups = {n: _UP_CARDS[cell.lower()] for n, cell in enumerate(cells) if cell.lower() in _UP_CARDS}
    return ups if len(set(ups.values())) > len(VALUES) // 2 else {}


def _cells(lines: list[list[str]]) -> Iterator[tuple[int, str, Row, int, str]]:
    """Each cell's line, the kind of block that it is in, its row, its up card and its text."""
    block, first, ups = HARD, 1, list[int]()
    for line, cells in enumerate(lines, 1):
        if columns := _columns(cells):
            first, ups = max(1, min(columns)), _checked_heading(columns, line)
        # A comma that is not in quotes, as in A,7, moves the rest of the line along.
        start = first
        while not columns and re.match(r"(?:[\d<]|[ta]\b|a\d)", _at(cells, start), re.IGNORECASE):
            start += 1
        label = [cell for cell in cells[:start] if cell] or [c for c in cells if c][:1]
        if label and (title := _title(label[0])):
            block, label = title, label[1:]
        if columns or not ups:
            continue
        plays = [_at(cells, start + n) for n in range(len(ups) + 1)]
        rows = _rows(",".join(label).lower(), block)
        if rows is None and sum(_code(play) is not None for play in plays) > len(ups) // 2:
            raise InputError(
                f"line {line}: {quote(','.join(label))} is not a hand; write a total such as 16, "
                "13-16 or 17+, a soft hand such as A7, or a pair such as 8,8"
            )
        if rows and _code(plays[-1]):
            raise InputError(f"line {line} has more plays than the dealer has cards; remove one")
        for row in rows or ():
            yield from ((line, block, row, up, play) for up, play in zip(ups, plays, strict=False))


def _at(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _checked_heading(columns: Mapping[int, int], line: int) -> list[int]:
    for up in (up for up in VALUES if up not in columns.values()):
        raise InputError(f"line {line} has no column for a dealer's {CARD_NAMES[up]}; add it")
    if max(columns) - min(columns) >= len(VALUES):
        raise InputError(
            f"line {line} must have each of the dealer's ten cards once, side by side; put any "
            "other block underneath"
        )
    return list(columns.values())


def _title(text: str) -> str | None:
    """The kind of block that a title such as `Soft totals` opens."""
    words = set(re.findall(r"\w+", text.partition("(")[0].lower())).difference(_IN_TITLES)
    kinds = {_TITLES.get(word) for word in words}
    return kinds.pop() if len(kinds) == 1 else None


def _rows(label: str, block: str) -> list[Row] | None:
    """The rows that a label stands for, or None if it names no hand.

    >>> [[str(row) for row in _rows(label, SOFT)] for label in ("a,2-a,3", "19+", "8-8", "h5-6")]
    [['A2', 'A3'], ['A8', 'A9'], ['88'], ['5', '6']]
    """
    if len(label) > 40:
        return None
    kind = HARD if block == SURRENDER else block
    if named := re.fullmatch(r"(hard|soft|pairs?(?: of)?|[hsp])[ ,]*([\dta<].*)", label):
        kind, label = _KINDS[named[1][0]], named[2]
    label = re.sub(r"[ ,]*(or|and|&)[ ,]*(more|higher|above|over|up)$", "+", label)
    label = re.sub(r"[ ,]*(or|and|&)[ ,]*(less|lower|below|under)$", "-", label)
    label = re.sub(r"^(<=|\u2264)(.*)", r"\2-", re.sub(r"^(>=|\u2265)(.*)", r"\2+", label))
    label = label.replace("aces", "aa").replace("ace", "a").replace("to", "-").replace(" ", "")
    if one := _row(label, kind):
        return [row for row in ROWS if row == one]
    if label.endswith(("+", "-")) and (end := _row(label[:-1], kind)):
        side = 1 if label.endswith("+") else -1
        return [r for r in ROWS if r.kind == end.kind and side * (r.number - end.number) >= 0]
    for dash in re.finditer("-", label):
        low, rest = _row(label[: dash.start()], kind), label[dash.end() :]
        high = (label[0] == "a" and _row(f"a{rest}", kind)) or _row(rest, kind)  # as in A,8-10
        if low and high and low.kind == high.kind and low < high:
            return [row for row in ROWS if low <= row <= high]
    return None


def _row(label: str, kind: str) -> Row | None:
    """A total of 21 is a row too, though it has no play."""
    if kind == PAIR and (card := _UP_CARDS.get(label.removesuffix("s").removesuffix("'"))):
        return Row(PAIR, card)
    if kind != PAIR and re.fullmatch("[0-9]+", label) and int(label) <= 21:
        return Row(kind, int(label)) if int(label) >= (12 if kind == SOFT else 2) else None
    if cards := re.fullmatch(f"{_CARD}[,/-]?{_CARD}", label):
        low, high = sorted(_UP_CARDS[card] for card in cards.groups())
        if low == high or high == 11:
            return Row(PAIR, low) if low == high else Row(SOFT, 11 + low)
    return None


def _code(typed: str) -> str | None:
    letters = re.sub("[ /]", "", typed.lower())
    letters = _CODES.get(letters, letters)
    return letters if _CODE.fullmatch(letters) else None


def _checked(typed: str, row: Row, place: str) -> str:
    """The cell's letters, with what a lone D or R falls back on where only one thing is meant."""
    if typed in _BLANKS:
        raise InputError(f"{place}: the cell is empty; give its play")
    if (code := _code(typed)) is None:
        raise InputError(f"{place}: {quote(typed)} is no play; use H, S, Dh, Ds, P, N, Rh or Rs")
    if row.kind != PAIR and ("p" in code or "n" in code):
        raise InputError(f"{place}: {quote(typed)} is for a pair; use H, S, Dh, Ds, Rh or Rs")
    if code[-1] == "d" and row.kind == SOFT and row.number >= 18:
        raise InputError(f"{place}: if it cannot double, does it stand or hit? Write Ds or Dh")
    if code == "r" and row == Row(PAIR, 8):
        raise InputError(f"{place}: if it cannot surrender, does it split or hit? Write Rp or Rh")
    if code[-1] in "rd" and row.kind != PAIR:
        return code + ("s" if row.number >= (18 if row.kind == SOFT else 17) else "h")
    return code


def _left_out(row: Row, given: set[Row]) -> str:
    """Charts stop short of the hands that everyone plays alike. Any other gap is a mistake."""
    kind, number = row
    others = [each.number for each in given if each.kind == kind]
    if row in (Row(PAIR, 5), Row(PAIR, 10)):
        return "n"
    if kind != PAIR and number <= (8 if kind == HARD else 12) and number < min(others, default=99):
        return "h"
    if kind != PAIR and number >= (18 if kind == HARD else 19) and number > max(others, default=0):
        return "s"
    raise InputError(f"the chart has no row for {row.in_words}; add it")
