"""Finds a strategy's markers: objects that its code names, and so may compare by identity.

After `self.phase = WAITING`, a copy must hold `WAITING` itself. An object that only `__init__`
names cannot be told from its copy, and is the strategy's own memory.
"""

import dataclasses
import functools
import gc
import random
import sys
from collections.abc import Iterable, Iterator, MutableSet
from numbers import Number
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from agents.origins import is_ours, package_name
from agents.strategy import Strategy

CachedFunction: Any = type(functools.cache(len))
_NOT_IN_PLAY = ("__init__", "__post_init__", "__attrs_post_init__", "__annotate_func__")
_NO_MARKERS = (Strategy, MutableSet, Iterator, random.Random, ModuleType, MethodType, Number)


@functools.lru_cache(maxsize=1024)
def _may_mark(kind: type) -> bool:
    memory = hasattr(kind, "__setitem__") or kind.__module__.startswith("numpy.random")
    plain = kind in (str, bytes, bool, type(None), tuple)
    return not (memory or plain or issubclass(kind, _NO_MARKERS))


def can_be_marker(thing: object) -> bool:
    """Lists and the like, strategies and generators are memory, wherever they were taken from."""
    if isinstance(thing, tuple):
        return type(thing) is not tuple and not any(hasattr(x, "__setitem__") for x in thing)
    kind: type = type(thing)
    return _may_mark(kind)


def markers_among(parts: dict[int, Any]) -> dict[int, Any]:
    """Those of a strategy's parts, by id, that its code can also reach without going by self."""
    candidates = {key: part for key, part in parts.items() if can_be_marker(part)}
    if not candidates:
        return {}
    named = _Reach(parts.values()).seen
    return {key: part for key, part in candidates.items() if key in named or type(part) is object}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


class _Reach:
    """`seen` holds, by id, all that the code of these objects can name."""

    def __init__(self, parts: Iterable[Any]) -> None:
        self.seen: dict[int, object] = {}
        self._names: set[str] = set()
        self._spaces: list[dict[str, Any]] = []
        parts = list(parts)
        self._homes = {package_name(base.__module__) for p in parts for base in type(p).__mro__}
        waiting: list[Any] = [type(part) for part in parts]
        for held in gc.get_referents(*parts):
            if type(held) is FunctionType:  # its closure may be the strategy's own memory
                waiting += self._globals_of(held)
            elif isinstance(held, type):
                waiting.append(held)
        while waiting:
            thing = waiting.pop()
            if id(thing) not in self.seen:
                self.seen[id(thing)] = thing
                waiting += self._inside(thing)
            if not waiting:
                named = (space[name] for space in self._spaces for name in self._names & {*space})
                waiting = [each for each in named if id(each) not in self.seen]

    def _is_foreign(self, module: str) -> bool:
        package = package_name(module)
        installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
        standard = package in sys.stdlib_module_names and package != "__main__"
        return is_ours(module) or standard or (installed and package not in self._homes)

    def _inside(self, thing: Any) -> list[Any]:
        if isinstance(thing, FunctionType):
            ties = [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, vars(thing)]
            return [*self._globals_of(thing), *ties]
        if isinstance(thing, ModuleType):
            self._spaces += [] if self._is_foreign(thing.__name__) else [vars(thing)]
            return []
        if isinstance(thing, type):
            return self._inside_class(thing)
        if isinstance(thing, Strategy):
            return [type(thing)]
        # Numbers and text hold nothing, and a table of them may be long.
        return [each for each in gc.get_referents(thing) if type(each) not in (int, float, str)]

    def _inside_class(self, kind: type) -> list[Any]:
        home = sys.modules.get(kind.__module__)
        if self._is_foreign(kind.__module__) and getattr(home, kind.__name__, None) is kind:
            return []
        # A field's default is in the class too, but the object's own attribute hides it.
        fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
        members = {k: v for k, v in vars(kind).items() if all(k != each.name for each in fields)}
        self._spaces.append(members)
        methods = [
            v for k, v in members.items() if hasattr(type(v), "__get__") and k not in _NOT_IN_PLAY
        ]
        return [*kind.__bases__, *methods]

    def _globals_of(self, function: FunctionType) -> list[Any]:
        space = function.__globals__
        if self._is_foreign(str(space.get("__name__"))):
            return []
        codes = list(codes_in(function.__code__))
        names = {name for code in codes for name in code.co_names}
        self._names |= names | {c for code in codes for c in code.co_consts if type(c) is str}
        return [space[name] for name in names if name in space]
