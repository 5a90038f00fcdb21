"""Shows that a counter or a history never influences a bet, so that no row need tell it apart.

The strategy is run with an `Unknown` in its place. Arithmetic on that gives another `Unknown`.
A test of one is answered both ways, and both runs must end alike. Any other use means that the
value matters after all.
"""

import operator
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator
from fractions import Fraction
from typing import Any, NoReturn, Self, TypeVar

from games.game import Outcome
from games.names import WagerName
from games.roulette import DoubleZero
from houseedge.engines.proxies.sequences import CountingDeque, List
from houseedge.engines.proxies.tape import Revised, called_from
from houseedge.engines.proxies.traced import Operation, Traced, give_operators, pinned
from houseedge.engines.purity.expressions import Place

Outcomes = TypeVar("Outcomes")
_MAX_RUNS, _MAX_TESTS = 64, 10
_SCALARS = frozenset({int, float, bool, str, Fraction, DoubleZero, WagerName})
_SEQUENCES = (list, tuple, deque, List, CountingDeque)
_MAPS = (dict, Counter, defaultdict, OrderedDict)
_FACTORIES = (None, int, float, list, dict, set, Counter, Fraction)
_PARTIAL = (operator.truediv, operator.floordiv, operator.mod)


def is_data(value: object) -> bool:
    """Whether an `Unknown` can take its place. It cannot be None, which `is` would notice."""
    kind = type(value)
    if kind in _SCALARS or kind is set or isinstance(value, Traced | Unknown | Outcome):
        return True
    return kind in _SEQUENCES + _MAPS and getattr(value, "default_factory", None) in _FACTORIES


class Tallies:
    """`names` are the attributes and inputs that, for all that has been seen, do not matter.

    If `strict`, one also matters if it could make the strategy raise an error, as a divisor can.
    """

    def __init__(self, names: Iterable[str], quiet: frozenset[Place], strict: bool) -> None:
        self.names, self.quiet, self.strict = set(names), quiet, strict
        self.sequences: set[str] = set()
        self._opaque: set[str] = set()
        self._read: set[str] = set()
        self._answers: list[tuple[bool, frozenset[str]]] = []
        self._asked = 0

    def unknown(self, name: str) -> "Unknown":
        return Unknown(self, frozenset([name]))

    def need(self, names: Iterable[str]) -> NoReturn:
        self.names -= set(names)
        raise Revised

    def agreed(self, run: Callable[[], Outcomes]) -> Outcomes:
        """What `run` gives, however each test of an `Unknown` comes out."""
        self._answers, self._asked = [], 0
        first, answers = run(), self._answers
        for runs in range(_MAX_RUNS + 1):
            while answers and answers[-1][0]:
                answers.pop()
            if not answers:
                break
            names = answers[-1][1]
            answers[-1], self._asked = (True, names), 0
            try:
                if runs == _MAX_RUNS or run() != first:
                    self.need(names)
            except Exception:
                self.need(names)
        return first

    def answer(self, names: frozenset[str]) -> bool:
        if self._asked == len(self._answers):
            if self._asked == _MAX_TESTS:
                self.need(names)
            self._answers.append((False, names))
        self._asked += 1
        return self._answers[self._asked - 1][0]

    def put(self, names: Iterable[str], value: Any, in_use: Container[int] | None = None) -> None:
        """Note what a tally holds. If that could be told from an `Unknown`, it is never read.

        So it is with None, and with a list that the strategy also has elsewhere: any list that
        is put in while it plays, or at other times one whose id is `in_use`.
        """
        kind = type(value)
        if kind in _SCALARS or isinstance(value, Traced | Outcome):
            return
        if kind is Unknown:
            if not self._opaque.isdisjoint(value.sources):
                self._hide(names)
            if not self.sequences.isdisjoint(value.sources):
                self.sequences.update(names)
            return
        if callable(value) or isinstance(value, Iterator):
            self.need(names)
        if kind in _SEQUENCES:
            self.sequences.update(names)
        aliased = kind is not tuple and (in_use is None or id(value) in in_use)
        if not is_data(value) or aliased:
            self._hide(names)
        elif not _SCALARS.issuperset(map(type, items := _items(value))):
            for item in items:
                self.put(names, item, in_use)

    def _hide(self, names: Iterable[str]) -> None:
        self._opaque.update(names)
        if both := self._opaque & self._read & self.names:
            self.need(both)

    def read(self, names: frozenset[str]) -> None:
        self._read |= names
        if both := self._opaque & names:
            self.need(both)


def _items(box: Any) -> list[Any]:
    return [*box, *box.values()] if isinstance(box, dict) else list(box)


class Unknown:
    """Any number, text or collection, worked out from the tallies named in `sources`."""

    __slots__ = ("sources", "tallies")

    def __init__(self, tallies: Tallies, sources: frozenset[str]) -> None:
        self.tallies, self.sources = tallies, sources

    def joined(self, *others: Any) -> "Unknown":
        """What comes of combining it with other values."""
        sources = self.sources.union(*(x.sources for x in others if isinstance(x, Unknown)))
        for other in others:
            if not isinstance(other, Unknown):
                self.tallies.put(sources, other)
        return Unknown(self.tallies, sources)

    def __bool__(self) -> bool:
        return self.tallies.answer(self.sources)

    def __contains__(self, item: object) -> bool:
        return bool(self.joined(item))

    def __getitem__(self, key: Any) -> "Unknown":
        if type(key) is slice:
            return self.joined(key.start or 0) if isinstance(key.start, Unknown) else self
        if self.tallies.strict and (both := self.tallies.sequences & self.sources):
            self.tallies.need(both)
        # With the key pinned, the real class is tried on each, and a `KeyError` is seen.
        self.tallies.read(self.sources)
        return self.joined(pinned(key))

    def get(self, key: Any, default: Any = None) -> Any:
        self.tallies.read(self.sources)
        if default is None:
            return None if self.joined(key) else self.joined(key)
        return self.joined(key, default)

    def setdefault(self, key: Any, default: Any = None) -> "Unknown":
        self.tallies.read(self.sources)
        return self.joined(key, default)

    def pop(self, key: Any = -1, *default: Any) -> Any:
        return self.get(key, *default) if default else self[key]

    def _change(self, *values: Any) -> None:
        self.joined(*values)

    def _same(self, *values: Any) -> "Unknown":
        return self.joined(*(value for value in values if value is not None))

    append = appendleft = extend = insert = add = discard = update = clear = _change
    __setitem__ = _change
    popleft = pop
    count = values = copy = __round__ = _same
    __invert__ = __neg__ = __pos__ = __abs__ = __floor__ = __ceil__ = __trunc__ = __copy__ = _same

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return _apply(operator.floordiv, self, other), _apply(operator.mod, self, other)

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return _apply(operator.floordiv, other, self), _apply(operator.mod, other, self)

    def __delitem__(self, key: Any) -> None:
        self[key]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _matters(self, *_: object) -> NoReturn:
        self.tallies.need(self.sources)

    __getattr__ = __iter__ = __reversed__ = __hash__ = __call__ = _matters

    def _any_number(self) -> int:
        return 1 if called_from(self.tallies.quiet) else self._matters()

    __len__ = __index__ = __int__ = _any_number

    def __float__(self) -> float:
        return float(self._any_number())

    def __format__(self, specification: str = "") -> str:
        return str(self._any_number())

    __str__ = __repr__ = __format__


def _apply(operation: Operation, a: Any, b: Any) -> Unknown:
    if isinstance(b, Unknown):
        in_place = type(a) not in _SCALARS and not isinstance(a, Traced | Unknown)
        if in_place or (b.tallies.strict and operation in (*_PARTIAL, operator.pow)):
            b.tallies.need(b.sources)
    elif operation in _PARTIAL and not b:
        raise ZeroDivisionError
    return a.joined(b) if isinstance(a, Unknown) else b.joined(a)


give_operators(Unknown, _apply)
