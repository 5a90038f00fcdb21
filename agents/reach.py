"""What a user's code can name: the words in it, and the globals and closures behind them."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from agents.origins import is_library, package_of
from agents.strategy import Strategy

CachedFunction: Any = type(lru_cache(len))
Named = tuple[str, Any]
WRAPPERS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    property: ("fget", "fset", "fdel"),
    partial: ("func", "args", "keywords"),
    cached_property: ("func",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    CachedFunction: ("__wrapped__",),
}
"""What Python wraps around a function, and the attributes that hold what is inside."""
_VALUES = frozenset({int, float, str, bool, type(None)})
_STANDARD = sys.stdlib_module_names - {"__main__"}
_MAX_ITEMS = 16
"""A longer list or dict is data, and is not searched, unless it begins with code."""


@lru_cache(maxsize=1024)
def users_bases(kind: type) -> tuple[type, ...]:
    """The class and its bases, without ours and Python's."""

    def is_users(base: type) -> bool:
        # A strategy's file may have the name of one of Python's modules.
        is_standard = package_of(base) in _STANDARD and not issubclass(base, Strategy)
        return not is_standard and package_of(base) != "houseedge"

    return tuple(filter(is_users, kind.__mro__))


@lru_cache(maxsize=1024)
def _is_library_or_ours(package: str) -> bool:
    return package == "houseedge" or is_library(package)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> frozenset[str]:
    """The globals, attributes and pieces of text that a function mentions."""
    parts = list(codes_in(code))
    texts = (each for part in parts for each in part.co_consts if type(each) is str)
    return frozenset(texts).union(*(part.co_names for part in parts))


def cells_of(function: FunctionType) -> dict[str, CellType]:
    """The variables of its closure that have a value yet."""
    filled = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            cell.cell_contents  # noqa: B018 - raises if the cell is empty
            filled[name] = cell
    return filled


def wrapped_in(thing: object) -> list[Any]:
    """What one of the `WRAPPERS` holds. Nothing, for any other object."""
    names = next((WRAPPERS[base] for base in type(thing).__mro__ if base in WRAPPERS), ())
    return [getattr(thing, name) for name in names]


@lru_cache(maxsize=1024)
def slots(kind: type) -> tuple[tuple[str, Any], ...]:
    """The name and descriptor of every slot that Python classes have given to `kind`."""
    return tuple(
        (name, member)
        for base in kind.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )


def attributes(thing: object) -> dict[str, Any]:
    """An object's own attributes, from its `__dict__` and its slots."""
    found = dict(getattr(thing, "__dict__", ()))
    for name, member in slots(type(thing)):  # type: ignore[arg-type]
        try:
            found[name] = member.__get__(thing)
        except AttributeError:
            continue
    return found


class Reach:
    """Follows code, and not tables of data, so it is quick enough to use in every session.

    An installed package is followed only if a strategy comes from it.
    """

    def __init__(self, *roots: object) -> None:
        self.names: set[str] = set()
        self.libraries: set[str] = set()
        """The installed and standard packages that the code uses."""
        self.has_users_code = False
        self.seen: dict[int, object] = {}
        self._homes: set[str] = set()
        self._namespaces: list[tuple[str, dict[str, Any]]] = []
        self.add(*roots)

    def add(self, *roots: object) -> list[Named]:
        """Follow these too. Gives each object not met before, with the name that led to it."""
        return self._follow([("", root) for root in roots])

    def _follow(self, waiting: list[Named]) -> list[Named]:
        found: list[Named] = []
        while waiting:
            for name, thing in waiting:
                if self._is_new(thing):
                    self.seen[id(thing)] = thing
                    found.append((name, thing))
                    waiting += self._inside(name, thing)
            # A module may be handed around, so any name in any code may be read from it.
            waiting = [
                (f"{owner}.{name}", members[name])
                for owner, members in self._namespaces
                for name in sorted(self.names & members.keys())
                if self._is_new(members[name])
            ]
        return found

    def _is_new(self, thing: object) -> bool:
        return type(thing) not in _VALUES and id(thing) not in self.seen

    def _inside(self, name: str, thing: Any) -> Iterable[Named]:
        if type(thing) is FunctionType:
            return [*self._globals_of(thing), *_tied_to(thing)]
        if type(thing) is ModuleType:
            if not self._is_foreign(thing):
                self._namespaces.append((name, vars(thing)))
            return ()
        if isinstance(thing, type):
            bases = users_bases(thing)
            if issubclass(thing, Strategy):
                self._homes.update(map(package_of, bases))
            elif self._is_foreign(thing):
                return ()
            return [member for base in bases for member in self._members(base)]
        return self._contents(name, thing)

    def _is_foreign(self, code: object) -> bool:
        """Of a function, a class or a module."""
        package = package_of(code)
        if package in self._homes or not _is_library_or_ours(package):
            return False
        self.libraries.add(package)
        return True

    def _globals_of(self, function: FunctionType) -> list[Named]:
        space = function.__globals__
        if self._is_foreign(function):
            return []
        self.has_users_code = True
        self.names |= (names := names_in(function.__code__))
        return [(name, space[name]) for name in sorted(names & space.keys())]

    def _members(self, kind: type) -> Iterable[Named]:
        return ((f"{kind.__name__}.{name}", value) for name, value in vars(kind).items())

    def _contents(self, name: str, thing: Any) -> Iterator[Named]:
        """Of an object that is no function, class or module."""
        kind = type(thing)
        if kind in (list, tuple, dict):
            items = thing.values() if kind is dict else thing
            first = next(iter(items), None)
            if len(items) <= _MAX_ITEMS or isinstance(first, Strategy) or callable(first):
                yield from ((f"{name}[{n}]", item) for n, item in enumerate(items))
        elif kind is BuiltinMethodType:
            yield name, thing.__self__
        elif inner := wrapped_in(thing):
            yield from ((name, each) for each in inner)
        elif isinstance(thing, Strategy | SimpleNamespace) or not self._is_foreign(kind):
            yield name, kind
            yield from ((f"{name}.{key}", value) for key, value in attributes(thing).items())


def _tied_to(function: FunctionType) -> Iterator[Named]:
    """What it holds besides its globals: its closure, its defaults and its attributes."""
    title = function.__code__.co_name
    yield from ((name, cell.cell_contents) for name, cell in cells_of(function).items())
    yield f"{title}()", function.__defaults__
    yield f"{title}(*)", function.__kwdefaults__
    yield from ((f"{title}.{name}", value) for name, value in vars(function).items())
