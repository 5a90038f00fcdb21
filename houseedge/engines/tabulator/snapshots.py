"""A strategy's memory as a hashable value: equal snapshots bet alike from then on."""

from collections import deque
from collections.abc import Hashable
from decimal import Decimal
from types import MethodType, SimpleNamespace
from typing import Any

import numpy as np

from agents.copying import copy_strategy, is_flat
from agents.strategy import Result, Strategy, View
from houseedge.engines.purity.objects import attributes, is_constant, slots
from houseedge.engines.purity.obstacles import Obstacle, Untabulable

_MAX_PARTS = 5_000
_UNAMBIGUOUS = frozenset({int, str, type(None)})


class Snapshots:
    """Takes snapshots and copies. Objects in `shared` are referred to, and never copied."""

    def __init__(self, shared: dict[int, Any]) -> None:
        self._shared = shared
        self.handled = 0
        """How many values all snapshots so far have held."""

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
        if is_flat(strategy):
            return copy_strategy(strategy)
        before = self.take(strategy)
        if self.take(twin := copy_strategy(strategy, self._shared)) != before:
            raise Untabulable(Obstacle.BAD_COPY())
        return twin

    def _freeze(self, thing: Any) -> Hashable:
        kind: Any = type(thing)
        self._parts += 1
        if self._parts > _MAX_PARTS:
            raise Untabulable(Obstacle.TOO_MANY_VALUES(limit=_MAX_PARTS))
        if kind in _UNAMBIGUOUS:
            return thing  # type: ignore[no-any-return]
        if isinstance(thing, float | complex | Decimal | np.inexact):
            return kind, repr(thing)  # tells 0.0 from -0.0, and lets NaN equal itself
        if is_constant(thing):
            return kind, thing
        if id(thing) in self._shared:
            return "shared", id(thing)
        if kind is tuple or kind is frozenset:
            return kind, *map(self._freeze, thing)
        if kind is MethodType:
            return kind, self._freeze(thing.__func__), self._freeze(thing.__self__)
        if id(thing) in self._met:
            return "again", self._met[id(thing)]
        self._met[id(thing)] = len(self._met)
        contents = self._contents(thing)
        if kind is list:
            return kind, contents
        fields = attributes(thing)
        return kind, contents, *fields, *map(self._freeze, fields.values())

    def _contents(self, thing: Any) -> Hashable:
        """What an object holds besides its attributes."""
        if isinstance(thing, list | tuple | set | deque):
            return getattr(thing, "maxlen", None), *map(self._freeze, thing)
        if isinstance(thing, dict):
            factory = getattr(thing, "default_factory", None)
            return tuple(map(self._freeze, (factory, *thing, *thing.values())))
        if type(thing) is np.ndarray and not thing.dtype.hasobject and thing.base is None:
            return thing.dtype.str, thing.shape, thing.tobytes()
        kind = type(thing)
        in_python = all("__module__" in vars(base) for base in kind.__mro__[:-1])
        has_fields = hasattr(thing, "__dict__") or slots(kind) or isinstance(thing, Strategy)  # type: ignore[arg-type]
        plain = (in_python and has_fields and not callable(thing)) or id(kind) in self._shared
        if isinstance(thing, View | Result) or not (plain or kind is SimpleNamespace):
            raise Untabulable(Obstacle.KEEPS(kind=kind.__name__))
        if isinstance(thing, int | str | bytes | frozenset):
            raise Untabulable(Obstacle.KEEPS_SUBCLASS(kind=kind.__name__))
        return None
