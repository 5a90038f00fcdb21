"""Roulette: the wheel, the layout and its wagers, on American, European and French tables."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import attrs

from games.errors import InputError, quote
from games.game import LOSS, PUSH, Outcome, Payoff, State
from games.paytable import Paytable
from games.settings import switch
from games.spellings import PaddedInt, Word, never_equal, spelling, spells_number, words

RED, BLACK, GREEN = words("red", "black", "green", red="rouge", black="noir blk", green="zero")
ODD, EVEN = words("odd", "even", odd="impair", even="pair")
_GROUPS = frozenset(
    {"red", "black", "green", "odd", "even", "low", "high"}
    | {f"{group}-{n}" for group in ("dozen", "column") for n in (1, 2, 3)}
)
_RED_NUMBERS = frozenset({1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36})
_ODDS_BY_SIZE = {1: 35, 2: 17, 3: 11, 4: 8, 5: 6, 6: 5, 12: 2, 18: 1}
_INSIDE = re.compile(r"(?:(split|street|trio|corner|six-line|line|straight|number)-)?([\d/,-]+)")
_NICKNAMES = {
    "low": "1-(to-)?18|manque",
    "high": "19-(to-)?36|passe",
    "dozen-1": "1-(to-)?12|(1st|first)-?(12|dozen)|d-?1",
    "dozen-2": "13-(to-)?24|(2nd|second)-?(12|dozen)|d-?2",
    "dozen-3": "25-(to-)?36|(3rd|third)-?(12|dozen)|d-?3",
    "column-1": "(1st|first)-?col(umn)?|c-?1",
    "column-2": "(2nd|second)-?col(umn)?|c-?2",
    "column-3": "(3rd|third)-?col(umn)?|c-?3",
}
"""What the layout and players call the outside wagers, as patterns."""
_SINGLE_ZERO_ORDER = (
    "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 "
    "35 3 26"
)
_DOUBLE_ZERO_ORDER = (
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 "
    "23 35 14 2"
)


_DOUBLE_ZERO = PaddedInt(0)


@attrs.frozen(eq=False)
class Pocket(Outcome):
    """A pocket of the wheel. Both zeros have a number equal to 0; their names tell them apart.

    Attributes:
        number: Its number. It equals 0 for both zeros.
        colour: `red`, `black` or `green`.
        color: The same as `colour`.
        parity: `odd` or `even`; None for a zero.
        dozen: 1 to 3, as in the wager `dozen-2`; None for a zero.
        column: 1 to 3, as in the wager `column-3`; None for a zero.
    """

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and spelling(other) in _GROUPS:
            raise never_equal(self, other, self._fix(other))
        return super().__eq__(other)

    __hash__ = Outcome.__hash__

    def _is_meant_by(self, other: object) -> bool:
        if isinstance(other, str):
            half = self.number and ("low" if self.number < 19 else "high")
            groups = self.colour, self.parity, half, f"dozen-{self.dozen}", f"column-{self.column}"
            if spelling(other) in [str(group) for group in groups if group]:
                return True
            if isinstance(self.colour, Word) and self.colour._is_meant_by(other):
                return True
        return super()._is_meant_by(other)

    def _fix(self, other: object) -> str:
        if isinstance(other, str) and not spells_number(other, self.number):
            return "compare its .colour, .parity, .dozen, .column or .number"
        return super()._fix(other)

    @cached_property
    def number(self) -> int:
        return _DOUBLE_ZERO if self.name == "00" else int(self.name)

    @cached_property
    def colour(self) -> str:
        number = int(self.name)
        return GREEN if not number else RED if number in _RED_NUMBERS else BLACK

    @cached_property
    def color(self) -> str:
        return self.colour

    @cached_property
    def parity(self) -> str | None:
        return None if not self.number else ODD if self.number % 2 else EVEN

    @cached_property
    def dozen(self) -> int | None:
        return (self.number - 1) // 12 + 1 if self.number else None

    @cached_property
    def column(self) -> int | None:
        return (self.number - 1) % 3 + 1 if self.number else None


@attrs.frozen
class Wheel:
    """The pockets 1 to 36 and the zeros.

    Attributes:
        double_zero: Whether it has 00 as well as 0.
    """

    double_zero: bool = True

    @property
    def pockets(self) -> tuple[Pocket, ...]:
        """Each `Pocket`: the zeros, and then 1 to 36."""
        zeros = ["0", "00"] if self.double_zero else ["0"]
        return tuple(Pocket(name) for name in [*zeros, *map(str, range(1, 37))])

    def pocket(self, name: int | str) -> Pocket:
        """The pocket with this number."""
        pocket = Pocket(str(name).strip())
        if pocket not in self.pockets:
            raise InputError(f"{quote(name)} is not on the wheel; {_numbers_hint(self)}")
        return pocket

    def spin(self, rng: random.Random) -> Pocket:
        """One spin, by the generator given."""
        return rng.choice(self.pockets)


def clockwise(wheel: Wheel) -> list[str]:
    """The pockets' names as they lie round the wheel, from 0."""
    return (_DOUBLE_ZERO_ORDER if wheel.double_zero else _SINGLE_ZERO_ORDER).split()


def _numbers_hint(wheel: Wheel) -> str:
    return f"use {'0, 00' if wheel.double_zero else '0'} or 1 to 36"


def _outside(wheel: Wheel) -> dict[str, list[str]]:
    numbers = [pocket for pocket in wheel.pockets if pocket.number]
    groups = {name: [p for p in numbers if p.colour == name] for name in ("red", "black")}
    groups |= {name: [p for p in numbers if p.parity == name] for name in ("odd", "even")}
    groups |= {"low": numbers[:18], "high": numbers[18:]}
    groups |= {f"dozen-{n + 1}": numbers[12 * n : 12 * n + 12] for n in range(3)}
    groups |= {f"column-{n + 1}": numbers[n::3] for n in range(3)}
    return {wager: [pocket.name for pocket in group] for wager, group in groups.items()}


def _touching(wheel: Wheel) -> Iterator[tuple[str, Sequence[object]]]:
    """Every group of numbers that one chip can cover, with the name of its kind."""
    if wheel.double_zero:
        yield from (("split", pair) for pair in [(0, "00"), (0, 1), (0, 2), ("00", 2), ("00", 3)])
        yield from (("trio", trio) for trio in [(0, 1, 2), (0, "00", 2), ("00", 2, 3)])
    else:
        yield from (("split", (0, n)) for n in (1, 2, 3))
        yield from (("trio", trio) for trio in [(0, 1, 2), (0, 2, 3)])
        yield "corner", (0, 1, 2, 3)
    yield from (("split", (n, n + 1)) for n in range(1, 36) if n % 3)
    yield from (("split", (n, n + 3)) for n in range(1, 34))
    yield from (("street", range(n, n + 3)) for n in range(1, 35, 3))
    yield from (("corner", (n, n + 1, n + 3, n + 4)) for n in range(1, 33) if n % 3)
    yield from (("six-line", range(n, n + 6)) for n in range(1, 32, 3))


def layout(wheel: Wheel) -> dict[str, list[str]]:
    """Every wager, with the pockets that it covers."""
    covers = _outside(wheel) | {pocket.name: [pocket.name] for pocket in wheel.pockets}
    for kind, group in _touching(wheel):
        names = [str(number) for number in group]
        covers["-".join([kind, *names])] = names
    if wheel.double_zero:
        covers["five-number"] = ["0", "00", "1", "2", "3"]
    return covers


class Roulette(Paytable):
    """A roulette table. An inside bet is named by its numbers, in any order: `17-20`."""

    def __init__(self, name: str, wheel: Wheel) -> None:
        covers = layout(wheel)
        super().__init__(
            name,
            dict.fromkeys(wheel.pockets, 1),
            {w: dict.fromkeys(names, _ODDS_BY_SIZE[len(names)]) for w, names in covers.items()},
        )
        self.wheel = wheel
        self._inside = {tuple(sorted(names)): w for w, names in covers.items() if len(names) <= 6}

    def wager(self, name: object) -> str:
        if type(name) is str and name in self._pays:
            return name
        if typed := _INSIDE.fullmatch(spelling(name)):
            kind, numbers = typed[1], re.split(r"[/,]-?|-", typed[2])
            found = self._inside.get(tuple(sorted(numbers)))
            single = kind in ("straight", "number") and len(numbers) == 1
            if found and (kind is None or single or f"{kind}-" in found):
                return found
        return super().wager(name)

    def wager_hint(self, name: object) -> str:
        typed = _INSIDE.fullmatch(spelling(name))
        if spelling(name) in ("green", "zero"):
            return "bet on 0 by its number"
        for wager, pattern in _NICKNAMES.items():
            if re.fullmatch(pattern, spelling(name)):
                return f"did you mean {wager!r}?"
        if typed is None:
            return super().wager_hint(name)
        if typed[1] is None and typed[2].lstrip("-").isdigit():
            return f"{_numbers_hint(self.wheel)}, or a name such as red or dozen-2"
        return "an inside bet lists numbers that touch on the layout, as in 17-20 or 1-2-4-5"


class AmericanRoulette(Roulette):
    """Roulette with 0 and 00."""

    def __init__(self) -> None:
        super().__init__("american-roulette", Wheel(double_zero=True))


class EuropeanRoulette(Roulette):
    """Roulette with a single zero."""

    def __init__(self) -> None:
        super().__init__("european-roulette", Wheel(double_zero=False))


_EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")
_HALF_BACK = Payoff(Fraction(-1, 2))


class FrenchRoulette(Roulette):
    """Single-zero roulette with la partage or en prison on the even-money bets.

    On zero such a bet gets half its stake back. With `en_prison` it stays for one more spin
    instead: a win frees the stake, and anything else loses it.
    """

    def __init__(self, en_prison: bool = False) -> None:
        super().__init__("french-roulette", Wheel(double_zero=False))
        self.en_prison = switch(en_prison, "en_prison")
        self._prisons = {f"{wager}-in-prison": wager for wager in _EVEN_MONEY if en_prison}
        self._on_zero = dict.fromkeys(_EVEN_MONEY, _HALF_BACK)
        self._on_zero |= {wager: Payoff(0, prison) for prison, wager in self._prisons.items()}

    @property
    def wagers(self) -> Sequence[str]:
        return (*super().wagers, *self._prisons)

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"en_prison": self.en_prison}

    def closed(self, state: State, wager: str) -> str | None:
        if wager in self._prisons:
            return f"only a bet on {self._prisons[wager]} goes there, on a zero"
        return None

    def origin(self, wager: str) -> str:
        return self._prisons.get(wager, wager)

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        if wager in self._prisons:
            return PUSH if super().payoff(state, self._prisons[wager], outcome).odds > 0 else LOSS
        if outcome.name == "0" and wager in self._on_zero:
            return self._on_zero[wager]
        return super().payoff(state, wager, outcome)
