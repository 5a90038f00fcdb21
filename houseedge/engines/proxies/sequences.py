"""Proxies for lists and deques."""

import copy
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from houseedge.engines.proxies.tape import Revised, called_from
from houseedge.engines.proxies.traced import Traced, give_operators, pinned
from houseedge.engines.purity.expressions import Place

MAX_WINDOW = 128


def _count(items: Iterable[Any], wanted: Any) -> Any:
    """With no branch for each item, as the built-in method would have."""
    answers = (item == wanted for item in items)
    return sum(answer if isinstance(answer, Traced) else bool(answer) for answer in answers)


class List(list[Any]):
    __slots__ = ()
    count = _count

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return List(found) if type(index) is slice else found


class CountingDeque(deque[Any]):
    __slots__ = ()
    count = _count

    def __repr__(self) -> str:
        return repr(deque(self, self.maxlen))


class Windows:
    """How many of its last items matter, for each list that is appended to, by its attribute.

    Each starts at none, and grows when the strategy looks further back.
    """

    def __init__(self, names: Iterable[str], quiet: frozenset[Place]) -> None:
        self.sizes, self.quiet = dict.fromkeys(names, 0), quiet
        self.counted: dict[str, list[str]] = defaultdict(list)
        """For text, the letters that are counted in the whole of it."""

    def widen(self, name: str, size: int | None = None) -> NoReturn:
        """With no size, the whole list matters."""
        if size is None or size > MAX_WINDOW:
            del self.sizes[name]
        else:
            self.sizes[name] = size
        raise Revised


class History:
    """A list of which only the last items are known, with the number `hidden` before them."""

    __slots__ = ("attribute", "hidden", "window", "windows")

    def __init__(self, attribute: str, windows: Windows, hidden: Any, window: list[Any]) -> None:
        self.attribute, self.windows, self.hidden, self.window = attribute, windows, hidden, window

    def length(self) -> Any:
        return self.hidden + len(self.window)

    def append(self, item: Any) -> None:
        self.window.append(item)

    def extend(self, items: Iterable[Any]) -> None:
        self.window += items

    def clear(self) -> None:
        self.hidden, self.window = 0, []

    def __iadd__(self, items: Iterable[Any]) -> "History":
        self.extend(items)
        return self

    def __len__(self) -> int:
        return int(pinned(self.length()))

    def __bool__(self) -> bool:
        return bool(self.window or self.hidden)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice:
            return self.window[self._from_the_end(index)]
        if index.step is not None:
            self._needs_all()
        stop = None if index.stop is None else self._from_the_end(index.stop)
        return List(self.window[self._from_the_end(index.start) : stop])

    def _from_the_end(self, index: Any) -> int:
        is_traced = isinstance(index, Traced) and type(index.concrete) is int
        if is_traced and index >= 0:
            index -= self.length()  # as in `history[len(history) - 1]`
        if index is None or (index := int(pinned(index))) >= 0:
            self._needs_all()
        if -index > len(self.window) and self.hidden:
            self.windows.widen(self.attribute, max(-index, self.windows.sizes[self.attribute] + 1))
        return int(index)

    def __reversed__(self) -> Iterator[Any]:
        yield from reversed(self.window)
        if self.hidden:
            self.windows.widen(self.attribute, 2 * self.windows.sizes[self.attribute] + 4)

    def __repr__(self) -> str:
        return "" if called_from(self.windows.quiet) else self._needs_all()

    def __deepcopy__(self, memo: dict[int, Any]) -> "History":
        return History(self.attribute, self.windows, self.hidden, copy.deepcopy(self.window, memo))

    def _needs_all(self, *_: object) -> NoReturn:
        self.windows.widen(self.attribute)

    __getattr__ = __iter__ = __contains__ = __setitem__ = __delitem__ = __copy__ = _needs_all
    __hash__ = None  # type: ignore[assignment]


def _apply(operation: object, a: Any, b: Any) -> NoReturn:
    history: History = a if isinstance(a, History) else b
    history.windows.widen(history.attribute)


give_operators(History, _apply)
