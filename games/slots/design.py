"""A slot machine's design as its author gives it, checked. Each error names its key."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import attrs

from games.errors import InputError, quote, suggest
from games.money import Amount, Number, exact, show, whole
from games.settings import switch

MIN_REELS, MAX_REELS, MAX_ROWS = 3, 6, 10
MAX_STOPS, MAX_SYMBOLS, MAX_LINES = 2_000, 100, 500
MAX_STOP_WEIGHT = MAX_PAY = MAX_DENOMINATOR = 10**9
MAX_COINS, MAX_FREE_SPINS, MAX_MULTIPLIER = 10**6, 1_000, 1_000
WAYS = "ways"
BLANKS = ("blank", "empty", "ghost", "space")
_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_SHORT = {word: str(n) for n, word in enumerate(_NUMBERS)}
_SHORT |= {rank: rank[0] for rank in ("ace", "king", "queen", "jack")}
_LONG = re.compile(rf"(?<![a-z])({'|'.join(_SHORT)})s?(?![a-z])")

ByCount = Mapping[Any, Number | str]
"""A pay, or a number of free spins, for each count of a symbol."""


@attrs.frozen
class Scatter:
    """A slot machine's symbol that counts anywhere in the window.

    Attributes:
        symbol: Its name on the strips.
        pays: By the number that show, what it pays in multiples of the whole stake.
        free_spins: By the number that show, the free spins that it awards.
        multiplier: What every win in the free spins is multiplied by.
        retrigger: Whether free spins can award more.
    """

    symbol: str
    pays: ByCount = attrs.Factory(dict)
    free_spins: ByCount = attrs.Factory(dict)
    multiplier: int = 1
    retrigger: bool = False


@attrs.frozen(kw_only=True)
class Design:
    """Symbols are spelt as they first are on the strips. Rows count from 1; no `lines` is ways."""

    strips: list[list[str]]
    weights: list[list[int]]
    rows: int
    lines: list[list[int]] | None
    coins: int
    wild: str | None
    pays: dict[str, dict[int, Amount]]
    scatter: str | None
    scatter_pays: dict[int, Amount]
    free_spins: dict[int, int]
    multiplier: int
    retrigger: bool

    @property
    def denominator(self) -> int:
        """The least number that makes every pay whole."""
        tables = [*self.pays.values(), self.scatter_pays]
        return math.lcm(*(pay.denominator for table in tables for pay in table.values()))


def describe_design(design: Design) -> dict[str, Any]:
    """As JSON values, under the names that `SlotMachine` takes. Pays are text."""

    def as_text(table: Mapping[int, Amount]) -> dict[str, str]:
        return {str(count): str(pay) for count, pay in table.items()}

    return {
        "strips": design.strips,
        "weights": design.weights,
        "rows": design.rows,
        "lines": design.lines or WAYS,
        "coins": design.coins,
        "wild": design.wild,
        "pays": {symbol: as_text(table) for symbol, table in design.pays.items()},
        "scatter": design.scatter
        and {
            "symbol": design.scatter,
            "pays": as_text(design.scatter_pays),
            "free_spins": {str(count): spins for count, spins in design.free_spins.items()},
            "multiplier": design.multiplier,
            "retrigger": design.retrigger,
        },
    }


def arguments_in(description: object) -> dict[str, Any]:
    """The arguments of `checked`, and of `SlotMachine`, in what `describe_design` gave."""
    keys = "strips pays rows lines wild weights coins scatter".split()
    if not isinstance(description, dict) or not description.keys() >= set(keys):
        raise InputError(f"a machine's description needs {', '.join(keys)}")
    scatter, wanted = description["scatter"], attrs.fields_dict(Scatter).keys()
    if isinstance(scatter, dict) and scatter.keys() == wanted:
        scatter = Scatter(**scatter)
    return {key: description[key] for key in keys} | {"scatter": scatter}


def reached(table: Mapping[int, Amount], count: int) -> Amount:
    """The entry for the largest count that has been reached."""
    return table.get(max((least for least in table if least <= count), default=0), 0)


def checked(
    strips: object,
    pays: object,
    rows: object,
    lines: object,
    wild: object,
    weights: object,
    coins: object,
    scatter: Scatter | None,
) -> Design:
    height = whole(rows, "rows", 1, MAX_ROWS)
    symbols = _StripSymbols()
    reels = [
        [symbols.add(symbol, key) for symbol in _items(strip, key, height, MAX_STOPS, "stops")]
        for key, strip in _numbered(strips, "strips", MIN_REELS, MAX_REELS, "reels")
    ]
    paylines = _lines(lines, len(reels), height)
    if not isinstance(scatter, Scatter | None):
        raise InputError(f"scatter must be a games.Scatter, not {quote(scatter)}")
    feature, cells = scatter or Scatter(""), len(reels) * height
    design = Design(
        strips=reels,
        weights=_weights(weights, reels),
        rows=height,
        lines=paylines,
        coins=len(paylines or [WAYS]) if coins is None else whole(coins, "coins", 1, MAX_COINS),
        wild=None if wild is None else symbols.find(wild, "wild"),
        pays=_pays(pays, symbols, len(reels)),
        scatter=symbols.find(scatter.symbol, "scatter.symbol") if scatter else None,
        scatter_pays=_by_count(feature.pays, "scatter.pays", cells),
        free_spins={
            count: whole(spins, f"scatter.free_spins.{count}", 0, MAX_FREE_SPINS)
            for count, spins in _by_count(feature.free_spins, "scatter.free_spins", cells).items()
        },
        multiplier=whole(feature.multiplier, "scatter.multiplier", 1, MAX_MULTIPLIER),
        retrigger=switch(feature.retrigger, "scatter.retrigger"),
    )
    if design.scatter in design.pays:
        raise InputError(f"pays.{design.scatter} is the scatter; move its pays to scatter.pays")
    if scatter and design.scatter == design.wild:
        raise InputError("scatter.symbol is also the wild; give each a symbol of its own")
    if design.denominator > MAX_DENOMINATOR:
        raise InputError("pays has numbers whose common denominator passes 1e9; round them")
    return design


def refuse_misspellings(design: Design) -> None:
    """A symbol with no pay is a blank, so a misnamed one would quietly lower the return."""
    listed = [*design.pays, *filter(None, [design.wild, design.scatter])]
    paying = [symbol for symbol in listed if design.pays.get(symbol, True)]
    stops = Counter(symbol for strip in design.strips for symbol in strip)
    reels = {s: {n for n, strip in enumerate(design.strips, 1) if s in strip} for s in stops}
    every = set(range(1, len(design.strips) + 1))

    def is_like(symbol: str, name: str) -> bool:
        """The rarer a blank is, the less like a paying symbol it may be."""
        least = 0.82 if reels[symbol] == every else 0.75 if stops[symbol] > 1 else 0.6
        return _likeness(symbol, name) >= least

    def replaces(symbol: str, name: str) -> bool:
        """Whether it is on just the reels that lack the other, or on all that block its pay."""
        if name in (design.wild, design.scatter) or reels[symbol] == every:
            return False
        lacking = set(range(1, max(design.pays[name]) + 1)) - reels[name]
        blocking = lacking - reels.get(design.wild or "", set())
        return lacking == reels[symbol] or set() < blocking <= reels[symbol]

    for symbol in (s for s in stops if s not in listed and symbol_key(s) not in (*BLANKS, "-")):
        for test, why in ((is_like, "is very like"), (replaces, "is on the reels that lack")):
            if found := [name for name in paying if test(symbol, name)]:
                meant = max(found, key=partial(_likeness, symbol))
                raise InputError(
                    f"strips[{min(reels[symbol])}] has {quote(symbol)}, which pays nothing but "
                    f"{why} {quote(meant)}; correct it, or list it under pays with = {{}} if it "
                    "is a blank"
                )


def _likeness(first: str, second: str) -> float:
    """From 0 to 1. `7` is `Seven`, and `Ch` is near `Cherry`, but H1 is unlike H2."""
    a, b = (unicodedata.normalize("NFKC", symbol_key(name)) for name in (first, second))
    short = (_LONG.sub(lambda word: _SHORT[word[1]], name) for name in (a, b))
    a, b, *others = (re.sub(r"[\s_.-]", "", name).replace("ies", "y") for name in (a, b, *short))
    if others[0] == others[1]:
        return 1
    if re.sub(r"\d", "", a) == re.sub(r"\d", "", b):
        return 0
    letters = iter(b)
    abbreviates = a.isalpha() and a[0] == b[:1] and all(letter in letters for letter in a)
    return max(difflib.SequenceMatcher(None, a, b).ratio(), 0.75 * abbreviates)


def symbol_key(symbol: object) -> str:
    """The same in any letter case, and whether or not an accent is stored as a separate mark."""
    return unicodedata.normalize("NFC", str(symbol).strip().casefold())


class _StripSymbols:
    """The symbols on the strips. Letter case does not tell two apart."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def add(self, symbol: object, key: str) -> str:
        name = str(symbol).strip()
        if type(symbol) not in (str, int) or not 0 < len(name) <= 60 or not name.isprintable():
            raise InputError(f"{key} holds {quote(symbol)}; name a symbol in 1 to 60 characters")
        name = self._names.setdefault(symbol_key(name), name)
        if len(self._names) > MAX_SYMBOLS:
            raise InputError(f"{key} brings the symbols past {MAX_SYMBOLS}, the limit; use fewer")
        return name

    def find(self, symbol: object, key: str) -> str:
        if (name := self._names.get(symbol_key(symbol))) is None:
            fix = suggest(symbol, self._names.values())
            raise InputError(f"{key} names {quote(symbol)}, which is on no strip; {fix}")
        return name


def _items(value: object, key: str, least: int, most: int, noun: str) -> list[Any]:
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{key} must be a list of {noun}, not {quote(value)}")
    items = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else list(value)
    if noun == "stops" and len(items) < least:
        raise InputError(
            f"{key} is shorter than the window, with {len(items)} of its {least} rows; "
            "add stops, with spaces between them, or lower rows"
        )
    if not least <= len(items) <= most:
        wanted = f"{least:,}, to match the strips" if least == most else f"{least:,} to {most:,}"
        raise InputError(f"{key} has {len(items):,} {noun}; give it {wanted}")
    return items


def _numbered(value: object, key: str, least: int, most: int, noun: str) -> list[tuple[str, Any]]:
    return [(f"{key}[{n}]", x) for n, x in enumerate(_items(value, key, least, most, noun), 1)]


def _weights(weights: object, strips: Sequence[Sequence[str]]) -> list[list[int]]:
    if weights is None:
        return [[1] * len(strip) for strip in strips]
    reels = _numbered(weights, "weights", len(strips), len(strips), "reels")
    found = [
        [
            whole(weight, at, 0, MAX_STOP_WEIGHT)
            for at, weight in _numbered(reel, key, len(strip), len(strip), "weights")
        ]
        for (key, reel), strip in zip(reels, strips, strict=True)
    ]
    for (key, _), reel in zip(reels, found, strict=True):
        if not any(reel):
            raise InputError(f"{key} is all zeros; give some stop a weight")
    return found


def _lines(lines: object, reels: int, rows: int) -> list[list[int]] | None:
    if lines is None and rows == 1:
        return [[1] * reels]
    if isinstance(lines, str) and lines.strip().lower() == WAYS:
        return None
    if isinstance(lines, str) or not isinstance(lines, Iterable):
        raise InputError(
            f'lines must be "ways", or list each line\'s rows, as in [{[(rows + 1) // 2] * reels}]'
        )
    return [
        [_row(row, key, rows) for row in _items(line, key, reels, reels, "rows")]
        for key, line in _numbered(lines, "lines", 1, MAX_LINES, "lines")
    ]


def _row(value: object, key: str, rows: int) -> int:
    if not isinstance(row := exact(value, f"a row of {key}"), int) or not 1 <= row <= rows:
        raise InputError(
            f"{key} leaves the window, on row {show(row):.20}; use rows 1 (the top) to {rows}"
        )
    return row


def _pays(pays: object, symbols: _StripSymbols, reels: int) -> dict[str, dict[int, Amount]]:
    if not isinstance(pays, Mapping) or not pays:
        raise InputError("pays must give some symbol its pays by count, as in A = { 3 = 25 }")
    found = {}
    for symbol, table in pays.items():
        key = f"pays.{symbol}" if str(symbol).isalnum() else f"pays.{quote(symbol)}"
        if (name := symbols.find(symbol, key)) in found:
            raise InputError(f"{key} is there twice, apart from case; remove one")
        found[name] = _by_count(table, key, reels)
    return found


def _by_count(table: object, key: str, most: int) -> dict[int, Amount]:
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must give a number for each count, as in {{ 3 = 25 }}")
    found: dict[int, Amount] = {}
    for written, value in table.items():
        if (count := whole(written, f"a count in {key}", 1, most)) in found:
            raise InputError(f"{key} has the count {count} twice; remove one")
        found[count] = exact(value, f"{key}.{count}")
        if not 0 <= found[count] <= MAX_PAY:
            raise InputError(
                f"{key}.{count} is {show(found[count]):.30}; use a number from 0 to {MAX_PAY:,}"
            )
    return dict(sorted(found.items()))
