"""A strategy's memory as a hashable value: equal snapshots bet alike from then on.

Also the views and results that a table shows it, which record what it reads.
"""

import copy
from collections import Counter, deque
from collections.abc import Callable, Hashable
from decimal import Decimal
from types import MappingProxyType, MethodType
from typing import Any, NoReturn, Self

import numpy as np

from agents.copying import copy_strategy, is_flat, owner_of, place_in, plain_copy
from agents.notes import is_logger
from agents.reach import attributes
from agents.strategy import Result, Strategy, View
from agents.strategy_calls import Order, ask, tell
from agents.view import inputs_read
from games.game import Outcome
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.objects import hides_state, is_constant
from houseedge.engines.purity.obstacles import Obstacle, Untabulable

MAX_PARTS = 5_000
_COPY_WEIGHT = 2
"""A copy of lists or dicts counts as this many snapshots, in the work that a table has taken."""
_UNAMBIGUOUS = frozenset({int, str, type(None)})


class Snapshots:
    """Takes snapshots and copies. Objects that sessions share are referred to, and never copied."""

    def __init__(self, inspection: Inspection, start: Strategy) -> None:
        self._inspection, self._shared = inspection, inspection.watch.shared
        self._first_sets: set[Hashable] = set()
        self._starting = True
        self.handled = 0
        """How many values all snapshots so far have held."""
        self.take(start)
        self._starting, self.handled = False, 0

    def take(self, strategy: Strategy) -> Hashable:
        self._met: dict[int, int] = {}
        self._parts = 0
        try:
            return self._freeze(strategy)
        except RecursionError:
            raise Untabulable(Obstacle.TOO_DEEP()) from None
        finally:
            self.handled += self._parts

    def copy(self, strategy: Strategy) -> Strategy:
        if (plain := plain_copy(strategy, self._shared)) is not None:
            self.handled += 0 if is_flat(strategy) else _COPY_WEIGHT * self._parts
            return plain
        before = self.take(strategy)
        parts = self._met
        copied = copy_strategy(strategy, self._shared)
        if self.take(copied) != before or not parts.keys().isdisjoint(self._met):
            raise Untabulable(Obstacle.BAD_COPY())
        return copied

    def ask(self, strategy: Strategy, view: View) -> Order:
        return ask(strategy, view)

    def decide(self, strategy: Strategy, view: View, ask: Callable[[Strategy, View], str]) -> str:
        """The action with a hand of cards, which `ask` gets from the strategy."""
        return ask(strategy, view)

    def tell(self, strategy: Strategy, result: Result) -> None:
        tell(strategy, result)

    def _freeze(self, thing: Any, attribute: str | None = None) -> Hashable:
        kind: Any = type(thing)
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise Untabulable(Obstacle.TOO_MANY_VALUES(limit=MAX_PARTS))
        if kind in _UNAMBIGUOUS:
            return thing  # type: ignore[no-any-return]
        if isinstance(thing, Outcome):
            self._shared[id(thing)] = thing  # so that a copy keeps the game's own, as `loop` does
            return kind, thing
        if is_logger(thing):
            return "logger"  # all that it can reach are switched off
        if id(thing) in self._shared:
            return "shared", id(thing)
        if kind in (float, complex, Decimal) or isinstance(thing, np.inexact):
            return kind, repr(thing)  # tells 0.0 from -0.0, and lets NaN equal itself
        if is_constant(thing):
            return kind, thing
        if kind is tuple:
            return kind, *map(self._freeze, thing)
        if kind is frozenset:
            return kind, self._elements(thing, attribute)
        if kind is MethodType:
            return kind, self._freeze(thing.__func__), self._freeze(thing.__self__)
        elements = self._elements(thing, attribute) if isinstance(thing, set) else None
        if id(thing) in self._met:
            return "again", self._met[id(thing)]
        self._met[id(thing)] = len(self._met)
        contents = self._contents(thing) if elements is None else elements
        if kind is list:
            return kind, contents
        fields = attributes(thing)
        return kind, contents, *fields, *map(self._freeze, fields.values(), fields)

    def _elements(self, things: set[Any] | frozenset[Any], attribute: str | None) -> Hashable:
        """A set is understood if its order is never read, or if it stays as it began."""
        met = len(self._met)
        elements = tuple(map(self._freeze, things))
        plain = len(self._met) == met  # other objects are ordered by their addresses
        if attribute and self._inspection.set_uses.ignores_order_of(attribute):
            return frozenset(Counter(elements).items()) if plain else elements
        if self._starting and plain and "pop" not in self._inspection.names:
            self._first_sets.add((attribute, elements))
        if (attribute, elements) not in self._first_sets:
            raise Untabulable(Obstacle.SET_ORDER())
        return elements

    def _contents(self, thing: Any) -> Hashable:
        """What an object holds besides its attributes."""
        if isinstance(thing, list | tuple | deque):
            return getattr(thing, "maxlen", None), *map(self._freeze, thing)
        if isinstance(thing, dict):
            factory = getattr(thing, "default_factory", None)
            return tuple(map(self._freeze, (factory, *thing, *thing.values())))
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            if (owner := owner_of(thing)) is not thing:
                return self._freeze(owner), *place_in(owner, thing)
            return thing.dtype.str, thing.shape, thing.strides, thing.tobytes()
        kind: type = type(thing)
        unseen = kind is object or (callable(thing) and id(kind) not in self._shared)
        if unseen or hides_state(kind) or isinstance(thing, View | Result | MappingProxyType):
            raise Untabulable(Obstacle.KEEPS(kind=kind.__name__))
        if isinstance(thing, int | float | str | bytes | frozenset):
            raise Untabulable(Obstacle.KEEPS_SUBCLASS(kind=kind.__name__))
        return None


class _SharedReads:
    """A read of any copy counts as a read of the original."""

    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)


class TableView(_SharedReads, View):
    __slots__ = ()


class TableHandView(TableView):
    """For `act` and `insure`. It also notes a read of what changes within a round."""

    __slots__ = ("_step", "spot")  # as a `HandView` has

    def __getattribute__(self, name: str) -> Any:
        if name in ("spot", "_bets"):
            inputs_read(self).add(name)  # type: ignore[arg-type]
        return object.__getattribute__(self, name)

    def __copy__(self) -> Self:
        """Making a copy reads nothing."""
        copied = object.__new__(type(self))
        for name in (*View.__slots__, "spot"):
            setattr(copied, name, object.__getattribute__(self, name))
        return copied


class TableResult(_SharedReads, Result):
    __slots__ = ()


def no_rng() -> NoReturn:
    raise Untabulable(Obstacle.DRAWS())
