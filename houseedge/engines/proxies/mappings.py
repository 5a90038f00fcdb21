"""A proxy for a dict whose keys keep changing. They are values in registers, like its items."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

from games.game import Outcome
from games.spellings import PaddedInt
from houseedge.engines.proxies.choices import Ranking, any_of, are_integers, can_rank
from houseedge.engines.proxies.deferred import Deferred, real
from houseedge.engines.proxies.sequences import List
from houseedge.engines.proxies.symbols import TEXT
from houseedge.engines.proxies.tape import CannotFollow
from houseedge.engines.proxies.traced import concrete, pinned

_ROOM = 4
"""Slots come in fours, so that dicts of about the same size have one shape."""


def is_key(key: Any) -> bool:
    """Whether a dict finds it just where `==` does."""
    if type(key := real(key)) is tuple:
        return all(map(is_key, key))
    kind = type(concrete(key))
    if issubclass(kind, Outcome):
        return kind.__hash__ is Outcome.__hash__ and kind.__module__.startswith("games.")
    return kind in (int, bool, PaddedInt, type(None), *TEXT)


def _same(a: Any, b: Any) -> Any:
    """As `==`, which would raise an error at some pairs that a dict never compares."""
    a, b = real(a), real(b)
    if type(a) is tuple and type(b) is tuple and len(a) == len(b):
        return reduce(operator.and_, map(_same, a, b), True)
    named = [isinstance(concrete(key), str | Outcome) for key in (a, b)]
    if named[0] != named[1] or tuple in (type(a), type(b)):
        return False
    return a is b if a is None or b is None else a == b


class DeferredMapping(Deferred):
    def each(self, part: str) -> Iterator[Any]:
        """The keys, the values or the items."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def keys(self) -> "_View":
        return _View(self, "keys")

    def values(self) -> "_View":
        return _View(self, "values")

    def items(self) -> "_View":
        return _View(self, "items")


Mapping.register(DeferredMapping)  # so that `Counter` takes it for one


class _View(Deferred):
    def __init__(self, whole: DeferredMapping, part: str) -> None:
        self.whole, self.part = whole, part

    def make(self) -> Any:
        return getattr(self.whole.real(), self.part)()

    def __len__(self) -> int:
        return len(self.whole)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.real()) if type(self.whole) is Deferred else self.whole.each(self.part)


def _by_key(method: Callable[..., Any]) -> Callable[..., Any]:
    """Leaves any other kind of key to the real dict."""

    def either(self: Deferred, key: Any, /, *more: Any) -> Any:
        if type(self) is Slots and is_key(key):
            return method(self, key, *more)
        return getattr(self.real(), method.__name__)(key, *more)

    return either


class Slots(DeferredMapping):
    """The first `size` slots are in use. Any others hold the first key again, and 0."""

    def __init__(self, kind: type) -> None:
        self.kind = kind

    def filled(self, factory: Any, size: Any, keys: list[Any], items: list[Any]) -> "Slots":
        self.factory, self.size, self.slot_keys, self.slot_items = factory, size, keys, items
        return self

    def padded(self) -> tuple[list[Any], list[Any]]:
        spare = -len(self.slot_keys) % _ROOM
        return self.slot_keys + self.slot_keys[:1] * spare, self.slot_items + [0] * spare

    def make(self) -> Any:
        self._trim()
        made = defaultdict(self.factory) if self.kind is defaultdict else self.kind()
        for key, item in zip(self.slot_keys, self.slot_items, strict=True):
            made[key] = item
        return made

    def _trim(self) -> None:
        self.size = pinned(self.size)
        del self.slot_keys[self.size :], self.slot_items[self.size :]

    def _find(self, key: Any) -> int | list[Any] | None:
        """Its slot; or else for each slot whether the key is there; or None if it is in none."""
        keys = self.slot_keys
        for place, known in enumerate(keys if type(self.size) is int else ()):
            if known is key:  # as when a loop over the keys looks each one up
                return place
        hits = [_same(known, key) for known in keys]
        for place in range(max(len(keys) - _ROOM + 1, 1), len(keys)):
            hits[place] &= place < self.size
        return hits if any_of(hits) else None

    def _at(self, found: int | list[Any]) -> Any:
        if isinstance(found, int):
            return self.slot_items[found]
        if are_integers(self.slot_items):
            return sum(map(operator.mul, found, self.slot_items))
        return self.slot_items[found.index(True)]

    @_by_key
    def __contains__(self, key: Any) -> bool:
        return self._find(key) is not None

    @_by_key
    def get(self, key: Any, default: Any = None, /) -> Any:
        return default if (found := self._find(key)) is None else self._at(found)

    @_by_key
    def __getitem__(self, key: Any) -> Any:
        if (found := self._find(key)) is not None:
            return self._at(found)
        if self.kind is Counter:
            return 0
        if self.factory is None:
            raise KeyError(key)
        self[key] = item = self.factory()
        return item

    @_by_key
    def __setitem__(self, key: Any, item: Any) -> None:
        if (found := self._find(key)) is None:
            self._trim()
            self.slot_keys, self.size = [*self.slot_keys, key], self.size + 1
            self.slot_items.append(item)
        elif isinstance(found, list) and are_integers([item, *self.slot_items]):
            rise = item - self._at(found)
            pairs = zip(self.slot_items, found, strict=True)
            self.slot_items = [old + hit * rise for old, hit in pairs]
        else:
            self.slot_items[found if isinstance(found, int) else found.index(True)] = item

    @_by_key
    def __delitem__(self, key: Any) -> None:
        self.pop(key, *[None] * (self.kind is Counter))

    @_by_key
    def pop(self, key: Any, /, *default: Any) -> Any:
        self._trim()
        if (found := self._find(key)) is None:
            if not default:
                raise KeyError(key)
            return default[0]
        place = found if isinstance(found, int) else found.index(True)
        self.slot_keys, self.size = (
            self.slot_keys[:place] + self.slot_keys[place + 1 :],
            self.size - 1,
        )
        return self.slot_items.pop(place)

    @_by_key
    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
            return default
        return self[key]

    def clear(self) -> None:
        self.size, self.slot_keys, self.slot_items = 0, [], []

    def __bool__(self) -> bool:
        return bool(self.slot_keys)

    def __len__(self) -> int:
        return int(pinned(self.size))

    def each(self, part: str) -> Iterator[Any]:
        self._trim()
        keys = self.slot_keys

        def one(place: int) -> Any:
            if vars(self).get("slot_keys") is not keys:
                raise CannotFollow  # it has changed in the loop
            key, item = keys[place], self.slot_items[place]
            return key if part == "keys" else item if part == "values" else (key, item)

        return map(one, range(len(keys)))

    def __getattr__(self, name: str) -> Any:
        if name in ("most_common", "total", "update") and self.kind is Counter:
            return getattr(self, f"_{name}")
        return super().__getattr__(name)

    def _total(self) -> Any:
        return sum(self.slot_items)

    def _update(self, keys: Any = None, /, **counts: Any) -> None:
        if type(keys) not in (list, List, tuple) or counts:
            self.real().update(keys, **counts)
            return
        for key in keys:
            self[key] += 1

    def _most_common(self, n: Any = None) -> Any:
        items = list(self.items())
        counts = [count for _, count in items]
        if not can_rank(counts):
            items.sort(key=operator.itemgetter(1), reverse=True)
        found = Ranking(items, counts, True) if can_rank(counts) else List(items)
        return found if n is None else found[: max(n, 0)]
