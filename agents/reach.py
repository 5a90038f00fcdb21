"""What a user's code can name: the words in it, and the globals and closures behind them."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from agents.origins import is_library, is_ours, package_name
from agents.strategy import Strategy

CachedFunction: Any = type(lru_cache(len))
Named = tuple[str, Any]
_VALUES = frozenset({int, float, str, bool, type(None)})
_MAX_ITEMS = 16
"""A longer list or dict is data, and is not searched for code."""


@lru_cache(maxsize=1024)
def users_bases(kind: type) -> tuple[type, ...]:
    """The class and its bases, without ours and Python's."""

    def is_pythons(base: type) -> bool:
        # A strategy that is made by `type()` claims to come from `abc`.
        package = package_name(base.__module__)
        return package in sys.stdlib_module_names - {"__main__"} and not issubclass(base, Strategy)

    return tuple(b for b in kind.__mro__ if not is_ours(b.__module__) and not is_pythons(b))


@lru_cache(maxsize=1024)
def _is_foreign(module: str) -> bool:
    return is_ours(module) or is_library(package_name(module))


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


class Reach:
    """Follows code, and not data, so it is quick enough to use in every session."""

    def __init__(self, *roots: object) -> None:
        self.names: set[str] = set()
        self.libraries: set[str] = set()
        """The installed and standard packages that the code uses."""
        self.has_users_code = False
        self._seen: dict[int, object] = {}
        self.add(*roots)

    def add(self, *roots: object) -> list[Named]:
        """Follow these too. Gives each object not met before, with the name that led to it."""
        found: list[Named] = []
        waiting: list[Named] = [("", root) for root in roots]
        for name, thing in waiting:
            if type(thing) not in _VALUES and id(thing) not in self._seen:
                self._seen[id(thing)] = thing
                found.append((name, thing))
                waiting += self._inside(name, thing)
        return found

    def _inside(self, name: str, thing: Any) -> Iterator[Named]:
        kind = type(thing)
        if kind is FunctionType:
            if not self._is_foreign(str(thing.__globals__.get("__name__")), thing):
                yield from self._inside_function(thing)
            yield name, vars(thing).get("__wrapped__")
        elif kind is ModuleType:
            self._is_foreign(thing.__name__)
        elif isinstance(thing, type):
            if issubclass(thing, Strategy) or not self._is_foreign(thing.__module__):
                for base in users_bases(thing):
                    members = vars(base).items()
                    yield from ((f"{base.__name__}.{k}", v) for k, v in members)
        elif kind in (list, tuple, dict):
            items = thing.values() if kind is dict else thing
            if len(items) <= _MAX_ITEMS:
                yield from ((f"{name}[{n}]", item) for n, item in enumerate(items))
        elif kind in (MethodType, BuiltinMethodType, property, classmethod, staticmethod):
            yield from ((name, getattr(thing, k, None)) for k in ("__self__", "__func__", "fget"))
        elif kind is partial:
            yield from ((name, each) for each in (thing.func, thing.args, thing.keywords))
        elif kind is CachedFunction:
            yield name, thing.__wrapped__
        elif isinstance(thing, Strategy) or not self._is_foreign(kind.__module__):
            yield name, kind
            yield from ((f"{name}.{k}", v) for k, v in getattr(thing, "__dict__", {}).items())
        elif kind.__name__ == "cached_property":
            yield name, vars(thing).get("func")

    def _is_foreign(self, module: str, function: FunctionType | None = None) -> bool:
        """A library's function is not, if it is a method of a class that is being followed."""
        owner = function and function.__globals__.get(function.__qualname__.partition(".")[0])
        if isinstance(owner, type) and issubclass(owner, Strategy):
            return is_ours(module)
        if _is_foreign(module):
            self.libraries.add(package_name(module))
        return _is_foreign(module)

    def _inside_function(self, function: FunctionType) -> Iterator[Named]:
        self.has_users_code = True
        code, space = function.__code__, function.__globals__
        self.names |= (names := names_in(code))
        for name in sorted(names & space.keys()):
            yield name, (value := space[name])
            if type(value) is ModuleType and not _is_foreign(value.__name__):
                yield from ((f"{name}.{k}", vars(value)[k]) for k in names & vars(value).keys())
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # a cell that is not yet filled
                yield name, cell.cell_contents
        yield f"{code.co_name}()", function.__defaults__
        yield f"{code.co_name}(*)", function.__kwdefaults__
