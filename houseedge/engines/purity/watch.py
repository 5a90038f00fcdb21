"""Notices when a strategy changes something that outlives its session, and undoes it."""

from collections.abc import Callable, Collection, Container
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from operator import is_
from types import CellType
from typing import Any

import attrs

from agents.markers import can_be_marker
from games.money import ExactFraction
from houseedge.display.blocks import Message
from houseedge.engines.purity.caches import Cache
from houseedge.engines.purity.objects import attributes
from houseedge.engines.purity.obstacles import Obstacle, Untabulable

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


def _same(now: list[Any], before: list[Any]) -> bool:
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
        self.caches: list[Cache] = []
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

        if can_be_marker(thing) or not isinstance(thing, tuple | frozenset):
            self.share(thing)
        before = contents()
        values = list(before.values())
        if before or hasattr(thing, "__dict__"):
            self._watched[id(thing), None] = _Watched(
                name, lambda: _same(list(contents().values()), values), restore, only_reloaded
            )
