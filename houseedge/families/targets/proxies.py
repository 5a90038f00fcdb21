"""What a strategy is shown in place of the number that came up, so that one call serves many."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Any, NoReturn, Self

from games.money import Proxy
from games.targets import Band, Point, TargetGame
from houseedge.engines.proxies.traced import pinned
from houseedge.engines.purity.obstacles import Obstacle, Untabulable

_Comparison = Callable[[Any, Any], Any]


class PointProxy:
    """Acts as a `Point`, whose number may be a proxy. It is a plain object, so it can be kept."""

    __slots__ = ("_game", "_low")

    def __init__(self, game: TargetGame, hundredths: Any) -> None:
        self._game, self._low = game, hundredths

    @property
    def _high(self) -> Any:
        return self._low

    def _real(self) -> Point:
        return self._game._point._of(number := operator.index(pinned(self._low)), number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == self._game._field:
            return self._low / 100
        return getattr(self._real(), name)

    def __eq__(self, other: object) -> bool:
        return self._real() == (other._real() if isinstance(other, PointProxy) else other)

    def __hash__(self) -> int:
        return hash(self._real())

    def __str__(self) -> str:
        return str(self._real())

    def __repr__(self) -> str:
        return repr(self._real())

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


class _Between:
    """Any number of a band. It can only be compared, and so answers for all of them at once.

    It holds a function, so a strategy that keeps it is refused a row.
    """

    __slots__ = ("_compare", "_divisor")

    def __init__(self, compare: Callable[[_Comparison, int, Any], Any], divisor: int = 1) -> None:
        self._compare, self._divisor = compare, divisor

    def __truediv__(self, divisor: object) -> "_Between":
        if type(divisor) is not int or (self._divisor, divisor) != (1, 100):
            self._refuse()
        return _Between(self._compare, 100)

    def _refuse(self, *_: object) -> NoReturn:
        raise Untabulable(Obstacle.READS_NUMBER())

    __bool__ = __hash__ = __repr__ = __format__ = __index__ = __reduce_ex__ = _refuse


def _comparing(comparison: _Comparison) -> _Comparison:
    return lambda self, other: self._compare(comparison, self._divisor, other)


for _name in ("__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__"):
    setattr(_Between, _name, _comparing(getattr(operator, _name)))


def shown_band(game: TargetGame, band: Band, cuts: set[int]) -> PointProxy:
    """If a comparison is true of only part of the band, `cuts` gets where it changes."""
    numbers = range(band._low, min(band._high, game._top) + 1)

    def compare(comparison: _Comparison, divisor: int, other: Any) -> Any:
        def value(number: int) -> float:
            return number / divisor

        if isinstance(other, _Between):
            other._refuse()
        if other is not None and not isinstance(other, Proxy):  # a counter, which cannot matter
            for find in (bisect_left, bisect_right):
                if 0 < (place := find(numbers, other, key=value)) < len(numbers):
                    below, above = map(value, numbers[place - 1 : place + 1])
                    if comparison(below, other) != comparison(above, other):
                        cuts.add(numbers[place])
        return comparison(value(band._low), other)

    return PointProxy(game, _Between(compare))
