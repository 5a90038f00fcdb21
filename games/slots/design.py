"""A slot machine's design as its author gives it, checked. Each error names its key."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from games.errors import InputError, quote, suggest
from games.money import Amount, Number, exact, show, whole
from games.settings import switch

MIN_REELS, MAX_REELS, MAX_ROWS = 3, 8, 10
MAX_STOPS, MAX_SYMBOLS, MAX_LINES = 2_000, 100, 500
MAX_STOP_WEIGHT = MAX_PAY = MAX_DENOMINATOR = 10**9
MAX_COINS, MAX_FREE_SPINS, MAX_MULTIPLIER = 10**6, 1_000, 1_000
MAX_WILDS, MAX_SCATTERS, MAX_GROUPS, MAX_FALL_MULTIPLIERS = 8, 4, 20, 100
WAYS, LEFT, BOTH = "ways", "left", "both"
BLANKS = ("blank", "empty", "ghost", "space")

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


@attrs.frozen
class Wild:
    """A slot machine's symbol that stands for any other but a scatter.

    Attributes:
        symbol: Its name on the strips.
        multiplier: Multiplies, once, a win in which it stands for another symbol.
        expands: Whether it makes its whole reel wild.
    """

    symbol: str
    multiplier: int = 1
    expands: bool = False


@attrs.frozen
class Jackpot:
    """A slot machine's progressive jackpot.

    Attributes:
        symbol: A line that is full of it wins the meter.
        seed: What the meter starts at, in multiples of the winning stake.
        contribution: The share of each stake that goes on the meter.
        link: On a floor or in a model, machines with the same link share one meter.
    """

    symbol: str
    seed: Any
    contribution: Any = 0
    link: str | None = None


@attrs.frozen(kw_only=True)
class Design:
    """Symbols are spelt as they first are on the strips. Rows count from 1; no `lines` is ways."""

    strips: list[list[str]]
    weights: list[list[int]]
    free_strips: list[list[str]]
    free_weights: list[list[int]]
    rows: int
    lines: list[list[int]] | None
    direction: str
    coins: int
    wilds: list[Wild]
    groups: dict[str, list[str]]
    pays: dict[str, dict[int, Amount]]
    scatters: list[Scatter]
    cascade: list[int]
    """The multiplier of each fall. It is empty if nothing falls."""
    max_win: Amount | None
    jackpot: Jackpot | None
    own_pay: bool
    """Whether a subclass says what a window pays."""

    @property
    def denominator(self) -> int:
        """The least number that makes every pay whole."""
        tables: list[Any] = [*self.pays.values(), *(each.pays for each in self.scatters)]
        pays = [pay for table in tables for pay in table.values()]
        return math.lcm(*(pay.denominator for pay in [*pays, self.max_win or 1]))

    @property
    def awarding(self) -> list[Scatter]:
        return [each for each in self.scatters if any(each.free_spins.values())]

    @property
    def multiplier(self) -> int:
        """That of the free spins."""
        return next((each.multiplier for each in self.awarding), 1)

    @property
    def has_free_strips(self) -> bool:
        return (self.free_strips, self.free_weights) != (self.strips, self.weights)

    @property
    def roles(self) -> dict[str, list[str]]:
        """Each symbol that does more than pay, with what it is."""
        roles: dict[str, list[str]] = {}
        jackpots = [self.jackpot] if self.jackpot else []
        features: list[Any] = [*self.wilds, *self.scatters, *jackpots]
        for each in features:
            roles.setdefault(each.symbol, []).append(type(each).__name__.lower())
        return roles

    @property
    def named(self) -> list[str]:
        """The symbols that are not blanks by default."""
        members = [symbol for group in self.groups.values() for symbol in group]
        return [*(name for name in self.pays if name not in self.groups), *self.roles, *members]


_CLASSIC = "strips pays rows lines wild weights coins scatter".split()
_MODERN = "direction groups free_strips free_weights cascade max_win jackpot".split()


def describe_design(design: Design) -> dict[str, Any]:
    """As JSON values, under the names that `SlotMachine` takes. Pays are text.

    A feature that the machine lacks is left out, so released logs describe theirs alike.
    """

    def as_text(table: ByCount) -> dict[str, str]:
        return {str(count): str(pay) for count, pay in table.items()}

    scatters = [
        attrs.asdict(each)
        | {"pays": as_text(each.pays)}
        | {"free_spins": {str(count): spins for count, spins in each.free_spins.items()}}
        for each in design.scatters
    ]
    wilds: Any = [attrs.asdict(wild) for wild in design.wilds]
    if design.wilds and design.wilds == [Wild(design.wilds[0].symbol)]:
        wilds = design.wilds[0].symbol
    jackpot = design.jackpot
    modern = {
        "direction": design.direction == BOTH and BOTH,
        "groups": design.groups,
        "free_strips": design.has_free_strips and design.free_strips,
        "free_weights": design.has_free_strips and design.free_weights,
        "cascade": design.cascade,
        "max_win": design.max_win and str(design.max_win),
        "jackpot": jackpot
        and attrs.asdict(jackpot)
        | {"seed": str(jackpot.seed), "contribution": str(jackpot.contribution)},
        "own_pay": design.own_pay,
    }
    return {
        "strips": design.strips,
        "weights": design.weights,
        "rows": design.rows,
        "lines": design.lines or WAYS,
        "coins": design.coins,
        "wild": wilds or None,
        "pays": {symbol: as_text(table) for symbol, table in design.pays.items()},
        "scatter": scatters[0] if len(scatters) == 1 else scatters or None,
    } | {key: value for key, value in modern.items() if value}


def arguments_in(description: object) -> dict[str, Any]:
    """The arguments of `SlotMachine` in what `describe_design` gave."""
    if not isinstance(description, dict) or not description.keys() >= set(_CLASSIC):
        raise InputError(f"a machine's description needs {', '.join(_CLASSIC)}")

    def built(value: Any, kind: Any) -> Any:
        if isinstance(value, list):
            return [built(each, kind) for each in value]
        fits = isinstance(value, dict) and value.keys() == attrs.fields_dict(kind).keys()
        return kind(**value) if fits else value

    given = {key: description[key] for key in (*_CLASSIC, *_MODERN) if key in description}
    kinds = {"wild": Wild, "scatter": Scatter, "jackpot": Jackpot}
    return given | {key: built(given[key], kind) for key, kind in kinds.items() if key in given}


def reached(table: Mapping[int, Any], count: int) -> Amount:
    """The entry for the largest count that has been reached."""
    entry: Amount = table.get(max((least for least in table if least <= count), default=0), 0)
    return entry


def checked(
    *,
    strips: object,
    pays: object,
    rows: object,
    lines: object,
    wild: object,
    weights: object,
    coins: object,
    scatter: object,
    direction: object,
    groups: object,
    free_strips: object,
    free_weights: object,
    cascade: object,
    max_win: object,
    jackpot: object,
    own_pay: bool,
) -> Design:
    height = whole(rows, "rows", 1, MAX_ROWS)
    symbols = _StripSymbols()
    reels = free = symbols.read(strips, "strips", MIN_REELS, MAX_REELS, height)
    if free_strips is not None:
        free = symbols.read(free_strips, "free_spins.strips", len(reels), len(reels), height)
    elif free_weights is None:
        free_weights = weights = _weights(weights, reels, "weights")
    paylines = None if own_pay and lines is None else _lines(lines, len(reels), height)
    mixes = _groups({} if groups is None else groups, symbols)
    if (side := str(direction).strip().lower()) not in (LEFT, BOTH):
        raise InputError(f'direction is {quote(direction)}; use "left" or "both"')
    wilds, scatters = _several(wild, "wild", MAX_WILDS), _several(scatter, "scatter", MAX_SCATTERS)
    design = Design(
        strips=reels,
        weights=_weights(weights, reels, "weights"),
        free_strips=free,
        free_weights=_weights(free_weights, free, "free_spins.weights"),
        rows=height,
        lines=paylines,
        direction=side,
        coins=len(paylines or [WAYS]) if coins is None else whole(coins, "coins", 1, MAX_COINS),
        wilds=[_wild(each, key, symbols) for key, each in wilds],
        groups=mixes,
        pays={} if own_pay and pays == {} else _pays(pays, symbols, mixes, len(reels)),
        scatters=[_scatter(each, key, symbols, len(reels) * height) for key, each in scatters],
        cascade=[] if cascade is None else _cascade(cascade),
        max_win=None if max_win is None else _amount(max_win, "max_win", 1, MAX_PAY),
        jackpot=None if jackpot is None else _jackpot(jackpot, symbols),
        own_pay=own_pay,
    )
    _refuse_clashes(design)
    return design


def _refuse_clashes(design: Design) -> None:
    for symbol, roles in design.roles.items():
        if twice := [role for role in roles if roles.count(role) > 1]:
            raise InputError(f"{twice[0]}.symbol is {quote(symbol)} twice; remove one")
        if "scatter" in roles and "wild" not in roles and symbol in design.pays:
            raise InputError(f"pays.{symbol} is the scatter; move its pays to scatter.pays")
    for name in (name for name in design.groups if name not in design.pays):
        raise InputError(f"{_key('groups', name)} has no pays; add it under pays, or remove it")
    if any(each.multiplier != design.multiplier for each in design.awarding):
        raise InputError("scatter.multiplier differs between scatters; free spins have just one")
    if design.has_free_strips and not design.awarding:
        raise InputError("free_spins.strips are never spun; add scatter.free_spins, or remove them")
    if design.denominator > MAX_DENOMINATOR:
        raise InputError("pays has numbers whose common denominator passes 1e9; round them")


def symbol_key(symbol: object) -> str:
    """The same in any letter case, and whether or not an accent is stored as a separate mark."""
    return unicodedata.normalize("NFC", str(symbol).strip().casefold())


class _StripSymbols:
    """The symbols on the strips. Letter case does not tell two apart."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def __contains__(self, symbol: object) -> bool:
        return symbol_key(symbol) in self._names

    def read(self, strips: object, key: str, least: int, most: int, rows: int) -> list[list[str]]:
        return [
            [self.add(symbol, at) for symbol in _items(strip, at, rows, MAX_STOPS, "stops")]
            for at, strip in _numbered(strips, key, least, most, "reels")
        ]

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


def _weights(weights: object, strips: Sequence[Sequence[str]], name: str) -> list[list[int]]:
    if weights is None:
        return [[1] * len(strip) for strip in strips]
    reels = _numbered(weights, name, len(strips), len(strips), "reels")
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


def _key(table: str, name: object) -> str:
    return f"{table}.{name if str(name).isalnum() else quote(name)}"


def _pays(
    pays: object, symbols: _StripSymbols, groups: Iterable[str], reels: int
) -> dict[str, dict[int, Amount]]:
    if not isinstance(pays, Mapping) or not pays:
        raise InputError("pays must give some symbol its pays by count, as in A = { 3 = 25 }")
    found, mixes = {}, {symbol_key(name): name for name in groups}
    for symbol, table in pays.items():
        key = _key("pays", symbol)
        if (name := mixes.get(symbol_key(symbol)) or symbols.find(symbol, key)) in found:
            raise InputError(f"{key} is there twice, apart from case; remove one")
        found[name] = _by_count(table, key, reels)
    return found


def _groups(groups: object, symbols: _StripSymbols) -> dict[str, list[str]]:
    if not isinstance(groups, Mapping) or len(groups) > MAX_GROUPS:
        raise InputError(f'groups must name up to {MAX_GROUPS} mixes, as in bar = ["bar1", "bar2"]')
    found, names = {}, _StripSymbols()
    for name, members in groups.items():
        key = _key("groups", name)
        if name in symbols or name in names:
            raise InputError(f"{key} has the name of a symbol, or of another group; rename it")
        listed = _items(members, key, 1, MAX_SYMBOLS, "symbols")
        found[names.add(name, "groups")] = [symbols.find(each, key) for each in listed]
    return found


def _several(value: object, key: str, most: int) -> list[tuple[str, Any]]:
    if not isinstance(value, list | tuple):
        return [] if value is None else [(key, value)]
    return [(key, value[0])] if len(value) == 1 else _numbered(value, key, 0, most, "symbols")


def _wild(wild: object, key: str, symbols: _StripSymbols) -> Wild:
    if not isinstance(wild, Wild):
        return Wild(symbols.find(wild, key))
    return Wild(
        symbols.find(wild.symbol, f"{key}.symbol"),
        whole(wild.multiplier, f"{key}.multiplier", 1, MAX_MULTIPLIER),
        switch(wild.expands, f"{key}.expands"),
    )


def _scatter(scatter: object, key: str, symbols: _StripSymbols, cells: int) -> Scatter:
    if not isinstance(scatter, Scatter):
        raise InputError(f"{key} must be a games.Scatter, not {quote(scatter)}")
    return Scatter(
        symbols.find(scatter.symbol, f"{key}.symbol"),
        _by_count(scatter.pays, f"{key}.pays", cells),
        {
            count: whole(spins, f"{key}.free_spins.{count}", 0, MAX_FREE_SPINS)
            for count, spins in _by_count(scatter.free_spins, f"{key}.free_spins", cells).items()
        },
        whole(scatter.multiplier, f"{key}.multiplier", 1, MAX_MULTIPLIER),
        switch(scatter.retrigger, f"{key}.retrigger"),
    )


def _cascade(multipliers: object) -> list[int]:
    listed = _numbered(multipliers, "cascade.multipliers", 1, MAX_FALL_MULTIPLIERS, "numbers")
    return [whole(each, key, 1, MAX_MULTIPLIER) for key, each in listed]


def _jackpot(jackpot: object, symbols: _StripSymbols) -> Jackpot:
    if not isinstance(jackpot, Jackpot):
        raise InputError(f"jackpot must be a games.Jackpot, not {quote(jackpot)}")
    return Jackpot(
        symbols.find(jackpot.symbol, "jackpot.symbol"),
        _amount(jackpot.seed, "jackpot.seed", 0, MAX_PAY),
        _amount(jackpot.contribution, "jackpot.contribution", 0, 1),
        None if jackpot.link is None else symbol_key(jackpot.link),
    )


def _amount(value: object, key: str, least: int, most: int) -> Amount:
    if not least <= (amount := exact(value, key)) <= most:
        raise InputError(f"{key} is {show(amount):.30}; use a number from {least} to {most:,}")
    return amount


def _by_count(table: object, key: str, most: int) -> dict[int, Amount]:
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must give a number for each count, as in {{ 3 = 25 }}")
    found: dict[int, Amount] = {}
    for written, value in table.items():
        if (count := whole(written, f"a count in {key}", 1, most)) in found:
            raise InputError(f"{key} has the count {count} twice; remove one")
        found[count] = _amount(value, f"{key}.{count}", 0, MAX_PAY)
    return dict(sorted(found.items()))
