"""Notices when a strategy changes something that outlives its session, and undoes it."""

import gc
from collections.abc import Callable, Collection, Container
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from operator import is_
from types import CellType, FunctionType
from typing import Any

import attrs

from agents.copying import can_be_marker
from agents.reach import attributes, slots
from games.money import ExactFraction
from houseedge.display.blocks import Message
from houseedge.engines.purity.objects import is_constant
from houseedge.engines.purity.obstacles import Obstacle, Untabulable


def entries(function: Any) -> dict[Any, Any]:
    """Each result by its arguments. Only the garbage collector is shown them.

    A cache with no limit gives its own dict.
    """
    held = gc.get_referents(function)
    *_, table = (each for each in held if type(each) is dict and each is not vars(function))
    if function.cache_info().maxsize is None:
        return table
    # A limited cache shows the key of each entry, and then its result.
    keys, found, rest = set(map(id, table)), {}, iter(held)
    for each in rest:
        if id(each) in keys and each not in found:
            found[each] = next(rest)
    return {key: found[key] for key in table}


def is_plain(thing: object) -> bool:
    """Whether it is a constant, or is made of them for good."""
    if type(thing) is tuple or type(thing) is frozenset:
        return all(map(is_plain, thing))
    return is_constant(thing) or isinstance(thing, type | FunctionType)


class WatchedCache:
    """A function under `functools.cache`, whose entries are state unless they are only a shortcut.

    A shortcut is keyed on constants, and holds what the function would still give.

    `follow` is given each result, to watch from then on, and returns any obstacle in it.
    """

    def __init__(
        self, function: Any, follow: Callable[[object, str], Message[Obstacle] | None]
    ) -> None:
        self.function, self._follow = function, follow
        self._name = f"{getattr(function, '__name__', 'a function')}()"
        self.result_name = f"the cached result of {self._name}"
        self._misses = function.cache_info().misses
        self._fault: Message[Obstacle] | None = None
        self._spoilt = False
        self._known: dict[int, object] = {}
        for key, result in entries(function).items():
            self._known[id(result)] = result
            self._fault = self._fault or self._judge_key(key)

    def fault(self) -> Message[Obstacle] | None:
        """Why the cache is more than a shortcut, if it has turned out to be."""
        misses = self.function.cache_info().misses
        new, self._misses = misses - self._misses, misses
        if new and not self._fault:
            newest = islice(reversed(entries(self.function).items()), new if new > 0 else None)
            for key, result in list(newest):
                self._fault = self._judge_key(key) or self._judge_result(key, result)
                if self._fault:
                    self._spoilt = True
                    break
        return self._fault

    def restore(self) -> None:
        if self._spoilt:
            self.function.cache_clear()

    def _judge_key(self, key: object) -> Message[Obstacle] | None:
        # A bare object parts the positional arguments from the named ones.
        parts = key if type(key) is tuple else (key,)
        plain = all(type(part) is object or is_plain(part) for part in parts)
        return None if plain else Obstacle.CACHES_BY_OBJECT(name=self._name)

    def _judge_result(self, key: Any, result: object) -> Message[Obstacle] | None:
        if is_plain(result) or id(result) in self._known:
            return None
        self._known[id(result)] = result
        if not self._is_fresh(key, result):
            return Obstacle.CHANGES_SHARED(name=self.result_name)
        return self._follow(result, self.result_name)

    def _is_fresh(self, key: Any, result: object) -> bool:
        """The call that made the result may have changed it too, before it could be watched."""
        from cloudpickle import dumps

        parts = list(key) if type(key) is tuple else [key]
        mark = next((n for n, part in enumerate(parts) if type(part) is object), None)
        if self.function.cache_parameters()["typed"]:  # the key ends with each value's type
            named = 0 if mark is None else (len(parts) - 2 * mark - 1) // 3
            del parts[len(parts) // 2 if mark is None else mark + 1 + 2 * named :]
        pairs = [] if mark is None else parts[mark + 1 :]
        try:
            named_values = dict(zip(pairs[::2], pairs[1::2], strict=True))
            again = self.function.__wrapped__(*parts[:mark], **named_values)
            return bool(again is result or dumps(again) == dumps(result))
        except Exception:
            return False


# Python fills these in, on a class or a module, when they are first needed.
_PYTHONS_OWN = ("__slotnames__", "__warningregistry__", "__annotations__", "__annotations_cache__")
_UNSET = object()
_DATA = (str, int, float, Fraction, ExactFraction, Decimal, tuple, list, dict, set, frozenset)


@attrs.frozen
class _Watched:
    name: str
    unchanged: Callable[[], bool]
    restore: Callable[[], object]
    only_reloaded: Callable[[], bool] = bool


def _same(now: Collection[Any], before: list[Any]) -> bool:
    return len(now) == len(before) and all(map(is_, now, before))


def _alike(now: object, before: object) -> bool:
    return now is before or (
        type(now) is type(before)
        and (
            callable(now) or hasattr(type(now), "__get__") or (type(now) in _DATA and now == before)
        )
    )


class Watch:
    """`shared` holds, by id, each object that all sessions see as one and the same."""

    def __init__(self) -> None:
        self.shared: dict[int, Any] = {}
        self._watched: dict[object, _Watched] = {}
        self.caches: list[WatchedCache] = []
        self._containers: dict[object, _Watched] = {}
        # All containers laid end to end, so that a large table is seen to be unchanged quickly.
        self._views: list[Collection[Any]] = []
        self._lengths: list[int] = []
        self._items: list[Any] = []

    def check(self) -> None:
        """Raise `Untabulable` if anything has changed, after putting it all back."""
        if changes := self.changes():
            self.restore()
            raise Untabulable(changes[0])

    def restore(self) -> None:
        for each in self._suspects().values():
            if not each.unchanged():
                each.restore()
        for cache in self.caches:
            cache.restore()

    def changes(
        self, shipped: bool = False, ignored: Container[object] = ()
    ) -> list[Message[Obstacle]]:
        """Once a class is `shipped` to workers, each unpickling sets its attributes afresh.

        `ignored` has the ids of containers to leave out.
        """
        faults = [fault for cache in self.caches if (fault := cache.fault())]
        changed = (
            each
            for key, each in self._suspects().items()
            if not (key in ignored or each.unchanged() or (shipped and each.only_reloaded()))
        )
        return [Obstacle.CHANGES_SHARED(name=each.name) for each in changed] + faults

    def _suspects(self) -> dict[object, _Watched]:
        same_lengths = list(map(len, self._views)) == self._lengths
        if same_lengths and all(map(is_, chain.from_iterable(self._views), self._items)):
            return self._watched
        return self._containers | self._watched

    def share(self, thing: object) -> None:
        self.shared[id(thing)] = thing

    def binding(self, names: dict[str, Any], name: str) -> None:
        """A global, which need not exist yet."""
        value = names.get(name, _UNSET)
        self._watched[id(names), name] = _Watched(
            f"the global {name!r}",
            lambda: names.get(name, _UNSET) is value,
            lambda: names.pop(name) if value is _UNSET else names.update({name: value}),
        )

    def cell(self, cell: CellType, name: str) -> None:
        value = cell.cell_contents
        self._watched[id(cell)] = _Watched(
            name, lambda: cell.cell_contents is value, lambda: setattr(cell, "cell_contents", value)
        )

    def array(self, array: Any, name: str) -> None:
        self.share(array)
        before, data = array.copy(), array.tobytes()
        self._watched[id(array)] = _Watched(
            name, lambda: array.tobytes() == data, lambda: array.__setitem__(..., before)
        )

    def container(self, box: Any, name: str) -> None:
        def contents() -> list[Any]:
            return [*box, *box.values()] if isinstance(box, dict) else list(box)

        def restore() -> None:
            box.clear()
            (box.update if isinstance(box, dict | set) else box.extend)(saved)

        self.share(box)
        before, saved = contents(), dict(box) if isinstance(box, dict) else list(box)
        self._containers[id(box)] = _Watched(name, lambda: _same(contents(), before), restore)
        views = [box, box.values()] if isinstance(box, dict) else [box]
        self._views += views
        self._lengths += map(len, views)
        self._items += before

    def attributes(self, thing: object, name: str) -> None:
        def contents() -> dict[str, Any]:
            found = attributes(thing)
            for own in _PYTHONS_OWN:
                found.pop(own, None)
            return found

        def restore() -> None:
            now = contents()
            for key in now.keys() - before.keys():
                delattr(thing, key)
            for key, value in before.items():
                if key not in now or now[key] is not value:
                    setattr(thing, key, value)

        def only_reloaded() -> bool:
            now = contents()
            return isinstance(thing, type) and all(
                _alike(now.get(key), before.get(key)) for key in now.keys() | before.keys()
            )

        def unchanged() -> bool:
            # Without slots, the dict itself is far quicker to look through than a copy.
            kind: Any = type(thing)
            if not slots(kind) and _same(getattr(thing, "__dict__", {}).values(), whole):
                return True
            return _same(contents().values(), values)

        if can_be_marker(thing) or not isinstance(thing, tuple | frozenset):
            self.share(thing)
        before = contents()
        values, whole = list(before.values()), list(attributes(thing).values())
        if before or hasattr(thing, "__dict__"):
            self._watched[id(thing), None] = _Watched(name, unchanged, restore, only_reloaded)
