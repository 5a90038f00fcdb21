"""Crash and crypto dice: one number comes up, and each player picks a target for it.

Both have too many outcomes to list for every bet. So `outcomes` are *bands* of numbers, which a
state cuts just where the round's bets need it. Play uses none: it takes the number itself from the
round's random bits, in such a way that the same bits pick the band that holds it.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any, ClassVar, Self, cast

import attrs

from games.errors import InputError, quote
from games.game import LOSS, Game, Outcome, Payoff, State
from games.money import Number, show
from games.numbered import HUNDREDTH, read_numbered
from games.settings import fraction, written

_MAX_DENOMINATOR = 10**9
_ENDLESS = 10**18


def _written(hundredths: int) -> str:
    return f"{hundredths // 100}.{hundredths % 100:02}"


@attrs.frozen(eq=False)
class Band(Outcome):
    """The numbers from `_low` to `_high`, in hundredths."""

    _low: int
    _high: int

    @classmethod
    def _of(cls, low: int, high: int) -> Self:
        end = " and up" if high == _ENDLESS else f" to {_written(high)}" * (high > low)
        return cls(_written(low) + end, low, high)


@attrs.frozen(eq=False)
class Point(Band):
    """A number that came up. Its `_field` is a float, so that it can equal a typed 1.1."""

    _field: ClassVar[str]

    def _is_meant_by(self, other: object) -> bool:
        if isinstance(other, str):
            return read_numbered(other, ["x"]) == ("x", self._low)
        return isinstance(other, Real) and not isinstance(other, bool) and float(other) >= 0

    def _fix(self, other: object) -> str:
        return f"compare its .{self._field}"


@attrs.frozen(eq=False)
class CrashPoint(Point):
    _field = "multiplier"

    @property
    def multiplier(self) -> float:
        return self._low / 100


@attrs.frozen(eq=False)
class CryptoRoll(Point):
    _field = "roll"

    @property
    def roll(self) -> float:
        return self._low / 100


class TargetGame(Game):
    """Numbers are in hundredths. `_winning` and `_returns` also work on a trace's proxies."""

    _banded = True
    _point: ClassVar[type[Point]]
    _lowest: ClassVar[int]
    _top: ClassVar[int]
    _highest: ClassVar[int]
    """Play goes up to `_top`, and a record may hold numbers up to this."""
    _cuts: ClassVar[tuple[int, ...]]
    """Where its usual bands start, besides where those of its listed wagers do."""

    def __init__(self, edge: Number | str = "1%") -> None:
        self.edge = fraction(edge, "edge")
        if not 0 <= self.edge <= Fraction(1, 2):
            raise InputError(f"edge must be from 0 to 50%, as in 1% or 0.01, not {quote(edge)}")
        if self.edge.denominator > _MAX_DENOMINATOR:
            raise InputError("edge has more than 9 decimal places; round it")
        self._back, self._per = (1 - self.edge).as_integer_ratio()

    @abstractmethod
    def _winning(self, prefix: str, target: int) -> tuple[int, int]:
        """The lowest and the highest number on which a bet wins."""

    @abstractmethod
    def _returns(self, prefix: str, target: int) -> tuple[int, int]:
        """What a winner gets back for 1, as a numerator and a denominator."""

    @abstractmethod
    def _chance_below(self, number: int) -> Fraction: ...

    @abstractmethod
    def _number_at(self, bits: int) -> int:
        """The highest number whose `_chance_below` is at most `bits / 2**64`."""

    @property
    def _field(self) -> str:
        """What its number is called."""
        return self._point._field

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"edge": written(self.edge)}

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        if state is None:
            state = tuple(sorted({*self._cuts, *self._state_for(None, self.wagers)}))
        starts = [self._lowest, *cast(tuple[int, ...], state), self._highest + 1]
        below = [*map(self._chance_below, starts[:-1]), Fraction(1)]
        tickets = math.lcm(*(chance.denominator for chance in below))
        return {
            Band._of(low, end - 1): int((upto - before) * tickets)
            for (low, before), (end, upto) in pairwise(zip(starts, below, strict=True))
        }

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        (low, high, win), band = _terms(self, wager), cast(Band, outcome)
        if low <= band._low and band._high <= high:
            return win
        if band._high < low or high < band._low:
            return LOSS
        raise InputError(f"{wager} wins on only some of {outcome}; give the number itself")

    def next_state(self, state: State, outcome: Outcome) -> State:
        return None

    def _state_for(self, state: State, wagers: Collection[str]) -> tuple[int, ...]:
        ranges = (_terms(self, wager) for wager in wagers)
        cuts = {cut for low, high, _ in ranges for cut in (low, high + 1)}
        return tuple(sorted(cuts - {self._lowest, self._highest + 1}))

    def _outcome(self, name: object) -> Point | None:
        """The number, if it can come up. `1.52x` and `x1.52` will do for `1.52`."""
        found = read_numbered(name, ["x"])
        if found is None or not self._lowest <= found[1] <= self._highest:
            return None
        return _point(self, found[1])

    def _as_listed(self, outcome: Outcome) -> Outcome:
        assert isinstance(outcome, Band)
        return next(band for band in _usual_bands(self) if outcome._low <= band._high)

    @property
    def _sampler(self) -> Callable[[Callable[[int], int]], Outcome]:
        return lambda bits: _point(self, self._number_at(bits(0)))

    def _sampled_outcome(self, name: object, source: str) -> Outcome:
        if (point := self._outcome(name)) is None:
            raise InputError(
                f"{source} gave {quote(name)}, which cannot come up; give a number, such as 1.52"
            )
        return point

    def _known_results(self, wager: str) -> Mapping[Fraction, Fraction]:
        odds = self._known_best_odds(wager)
        chance = (1 - self.edge) / (1 + odds)
        return {odds: chance, Fraction(-1): 1 - chance}

    def _known_best_odds(self, wager: str) -> Fraction:
        return _terms(self, wager)[2].odds

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        return {"states": None, "targets": {"number": self._field, "edge": str(self.edge)}}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return description["targets"]


@lru_cache(maxsize=16_384)
def _terms(game: TargetGame, wager: str) -> tuple[int, int, Payoff]:
    """The numbers on which the wager wins, and what it then pays."""
    parts = read_numbered(game.wager(wager), game.numbered_wagers)
    assert parts is not None
    return *game._winning(*parts), Payoff(Fraction(*game._returns(*parts)) - 1)


@lru_cache(maxsize=16_384)
def _point(game: TargetGame, number: int) -> Point:
    return game._point._of(number, number)


@lru_cache(maxsize=32)
def _usual_bands(game: TargetGame) -> tuple[Band, ...]:
    return cast(tuple[Band, ...], tuple(game.outcomes()))


class Crash(TargetGame):
    """A multiplier climbs from 1 until it crashes. A bet on `x1.5` cashes out at 1.5.

    The chance that it reaches x is (1 - `edge`) / x. `result.outcome.multiplier` is where it
    crashed.

    >>> Crash().wager(1.1 + 2.2)
    'x3.3'
    """

    name = "crash"
    wagers = ("x2", "x1.01", "x1.1", "x1.5", "x3", "x5", "x10", "x100")
    _top = 1_000_000 * 100
    """No bet is on more, so a round goes no further."""
    numbered_wagers: Mapping[str, tuple[Number, Number]] = {"x": (1.01, _top // 100)}
    _point, _lowest, _highest, _cuts = CrashPoint, 100, _ENDLESS, (125, 2_000)

    def _winning(self, prefix: str, target: int) -> tuple[int, int]:
        return target, _ENDLESS

    def _returns(self, prefix: str, target: int) -> tuple[int, int]:
        return target, 100

    def _chance_below(self, number: int) -> Fraction:
        return 1 - (1 - self.edge) * 100 / number if number > 100 else Fraction(0)

    def _number_at(self, bits: int) -> int:
        return max(100, min((100 * self._back << 64) // (self._per * (2**64 - bits)), self._top))


class CryptoDice(TargetGame):
    """A roll from 0.00 to 99.99. `under-49.5` wins below 49.5, and `over-50.49` above 50.49.

    A bet that wins with chance p returns (1 - `edge`) / p for 1, which must be more than 1.
    `result.outcome.roll` is what came up.
    """

    name = "crypto-dice"
    wagers = ("under-49.5", "over-50.49", "under-10", "over-89.99")
    _point, _lowest, _top, _highest = CryptoRoll, 0, 9_999, 9_999
    _cuts = (2_000, 3_000, 4_000, 6_000, 7_000, 8_000)

    def __init__(self, edge: Number | str = "1%") -> None:
        super().__init__(edge)
        most = math.ceil(10_000 * (1 - self.edge)) - 1
        if most < 4_950:
            raise InputError(f"an edge of {show(100 * self.edge)}% is too large; lower it")
        self.numbered_wagers = {
            "under-": (HUNDREDTH, most * HUNDREDTH),
            "over-": ((9_999 - most) * HUNDREDTH, 9_998 * HUNDREDTH),
        }

    def _winning(self, prefix: str, target: int) -> tuple[int, int]:
        return (0, target - 1) if prefix == "under-" else (target + 1, 9_999)

    def _returns(self, prefix: str, target: int) -> tuple[int, int]:
        low, high = self._winning(prefix, target)
        common = math.gcd(10_000 * self._back, self._per)
        return 10_000 * self._back // common, self._per // common * (high + 1 - low)

    def _chance_below(self, number: int) -> Fraction:
        return Fraction(number, 10_000)

    def _number_at(self, bits: int) -> int:
        return bits * 10_000 >> 64
