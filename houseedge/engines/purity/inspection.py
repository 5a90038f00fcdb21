"""Shows that a strategy depends on nothing but its own attributes and what it is shown.

Sampling cannot show that, so this follows everything that the strategy's code can reach. What
is plainly impure is refused at once. What merely could change, such as a list at the top of
the user's file, is watched: it is a constant for as long as no call changes it.
"""

import builtins
import contextlib
import dis
import functools
import sys
import types
from collections import deque
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from agents.strategy import Strategy
from houseedge.display.blocks import Message
from houseedge.engines.purity.objects import attributes, is_value
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.engines.purity.watch import Watch
from houseedge.inputs.origins import OURS, is_library

_PURE_MODULES = frozenset(
    "abc attr attrs bisect builtins cmath collections copy dataclasses decimal enum fractions "
    "functools heapq itertools math numbers numpy operator re statistics string types typing "
    "_abc _bisect _collections _functools _heapq _operator __future__".split()
)
_IMPURE_BUILTINS = frozenset(
    "__import__ breakpoint compile eval exec exit globals hash id input open print quit".split()
)
_IMPURE_NAMES = frozenset(
    "random empty load loadtxt fromfile genfromtxt save savetxt getcontext setcontext".split()
)
_RANDOM_SOURCES = frozenset("random _random secrets uuid urandom getrandom".split())
_BACK_DOORS = frozenset("__globals__ __builtins__ __subclasses__ __closure__ cache_info".split())
_FIELD_READERS = (
    types.MemberDescriptorType,
    types.GetSetDescriptorType,
    type(vars(NamedTuple("Example", [("field", int)]))["field"]),
)
_CACHED_FUNCTION = type(functools.cache(len))
_MAX_OBJECTS = 200_000


def _package(thing: Any) -> str:
    """Where code comes from. `__module__` can mislead: `type(...)` gives a strategy "abc"."""
    name = getattr(thing, "__module__", None)
    if isinstance(thing, types.ModuleType):
        name = thing.__name__
    elif isinstance(thing, types.FunctionType):
        name = thing.__globals__.get("__name__")
    elif isinstance(thing, type) and name in ("abc", "types"):
        name = name if getattr(sys.modules[name], thing.__name__, None) is thing else None
    return str(name or "").partition(".")[0]


def _is_random(origin: str) -> bool:
    """Whether a library's dotted name, such as `numpy.random.Generator`, is a source of chance."""
    return not _RANDOM_SOURCES.isdisjoint(origin.split("."))


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


class Inspection:
    """What `obstacles` a strategy's code shows, and a `watch` on all that its sessions share."""

    def __init__(self, strategy: Strategy) -> None:
        self.obstacles: list[Message[Obstacle]] = []
        self.watch = Watch()
        self._seen: dict[int, object] = {}
        self._waiting: list[tuple[object, str]] = []
        self._names: set[str] = set()
        self._modules: dict[str, types.ModuleType] = {}
        self._add(strategy, "the strategy's own attributes")
        while self._waiting:
            while self._waiting:
                self._look_at(*self._waiting.pop())
            # A module may be handed around, so any name in any code may be read from it.
            for module in list(self._modules.values()):
                self._look_into(module)

    def _refuse(self, obstacle: Obstacle, name: str, origin: str | None = None) -> None:
        """`origin` is the dotted name of the library's object, if `name` is not that."""
        self.obstacles.append(
            (Obstacle.RANDOMNESS if _is_random(origin or name) else obstacle)(name=name)
        )

    def _add(self, thing: object, name: str) -> None:
        if not is_value(thing) and id(thing) not in self._seen:
            self._seen[id(thing)] = thing
            if len(self._seen) < _MAX_OBJECTS:
                self._waiting.append((thing, name))
            elif len(self._seen) == _MAX_OBJECTS:
                self.obstacles.append(Obstacle.TOO_MANY_OBJECTS(limit=_MAX_OBJECTS))

    def _look_at(self, thing: Any, name: str) -> None:
        inner: list[object] = []
        if isinstance(thing, types.ModuleType):
            self._modules[thing.__name__] = thing
        elif isinstance(thing, types.MethodType):
            inner = [thing.__func__, thing.__self__]
        elif isinstance(thing, type | types.FunctionType | types.BuiltinFunctionType | np.ufunc):
            self._look_at_code(thing, name)
        elif isinstance(thing, property):
            inner = [thing.fget, thing.fset, thing.fdel]
        elif isinstance(thing, functools.partial):
            inner = [thing.func, thing.args, thing.keywords]
        elif isinstance(thing, functools.cached_property):
            inner = [thing.func]
        elif isinstance(thing, staticmethod | classmethod):
            inner = [thing.__func__]
        elif isinstance(thing, _CACHED_FUNCTION):
            inner = [thing.__wrapped__]
        elif not isinstance(thing, _FIELD_READERS):
            inner = self._look_at_data(thing, name)
        for each in inner:
            self._add(each, name)

    def _look_at_data(self, thing: Any, name: str) -> list[object]:
        inner: list[object] = [type(thing)]
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            self.watch.array(thing, name)
            return []
        if isinstance(thing, dict | types.MappingProxyType):
            inner += [*thing.keys(), *thing.values(), getattr(thing, "default_factory", None)]
        elif isinstance(thing, list | tuple | set | frozenset | deque):
            inner += thing
        elif type(thing) is not object and is_library(_package(type(thing))):
            kind = type(thing)
            if not (kind is types.SimpleNamespace or _package(kind) in (*OURS, "typing")):
                origin = f"{kind.__module__}.{kind.__name__}"
                self._refuse(Obstacle.USES, f"{name}, a {origin}", origin)
                return []
        if isinstance(thing, dict | list | set | deque):
            self.watch.container(thing, name)
        self.watch.attributes(thing, name)
        return [*inner, *attributes(thing).values()]

    def _look_at_code(self, thing: Any, name: str) -> None:
        package = _package(thing)
        self.watch.share(thing)
        owner = getattr(thing, "__self__", None)
        if owner is not None and not isinstance(owner, types.ModuleType | type):
            self._add(owner, name)
        elif package in OURS:
            return
        elif package in _PURE_MODULES or isinstance(thing, np.ufunc):
            impure = thing.__name__ in (
                _IMPURE_BUILTINS if package == "builtins" else _IMPURE_NAMES
            )
            origin = f"{getattr(thing, '__module__', '')}.{thing.__name__}"
            if impure or _is_random(origin):
                self._refuse(Obstacle.CALLS, thing.__name__, origin)
        elif is_library(package) or isinstance(thing, types.BuiltinFunctionType):
            self._refuse(Obstacle.USES, f"{package}.{thing.__name__}")
        elif isinstance(thing, type):
            self._look_at_class(thing)
        else:
            self._look_at_function(thing)

    def _look_at_class(self, kind: type) -> None:
        for base in (*kind.__bases__, type(kind)):
            self._add(base, base.__name__)
        is_enum = issubclass(kind, Enum)
        if not is_enum:
            self.watch.attributes(kind, f"the class {kind.__name__}")
        for name, value in vars(kind).items():
            special = name.startswith("__") and name.endswith("__")
            if special or name == "_abc_impl" or (is_enum and name.startswith("_")):
                # Dunder data is bookkeeping, and generated methods only shuffle attributes.
                code = getattr(value, "__code__", None)
                if code is None or code.co_filename.startswith("<attrs") or name == "__repr__":
                    continue
                if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__"):
                    continue
            self._add(value, f"the class attribute {kind.__name__}.{name}")

    def _look_at_function(self, function: Any) -> None:
        code, title = function.__code__, function.__name__
        self.watch.attributes(function, f"the attributes of {title}()")
        for value in (function.__defaults__, function.__kwdefaults__, *vars(function).values()):
            self._add(value, f"the defaults or attributes of {title}()")
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # a cell that is not yet filled
                self._add(cell.cell_contents, f"the closure's {name!r}")
        for part in _codes(code):
            self._names.update(part.co_names)
            self._names.update(c for c in part.co_consts if isinstance(c, str))
            for door in _BACK_DOORS.intersection(part.co_names):
                self.obstacles.append(Obstacle.USES(name=door))
            for step in dis.get_instructions(part):
                self._look_at_step(function, step.opname, step.argval)

    def _look_at_step(self, function: Any, operation: str, name: Any) -> None:
        if operation in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            self.obstacles.append(Obstacle.CHANGES_SHARED(name=f"the global {name!r}"))
        if operation in ("STORE_DEREF", "DELETE_DEREF") and name in function.__code__.co_freevars:
            self.obstacles.append(Obstacle.CHANGES_SHARED(name=f"the closure's {name!r}"))
        if operation == "IMPORT_NAME":
            if name.partition(".")[0] not in (*_PURE_MODULES, *OURS) or _is_random(name):
                self._refuse(Obstacle.IMPORTS, name)
            elif name in sys.modules:
                self._add(sys.modules[name], name)
        elif operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            if name in function.__globals__:
                self.watch.binding(function.__globals__, name)
                self._add(function.__globals__[name], f"the global {name!r}")
            elif name in _IMPURE_BUILTINS and hasattr(builtins, name):
                self.obstacles.append(Obstacle.CALLS(name=name))

    def _look_into(self, module: types.ModuleType) -> None:
        package = _package(module)
        if package in _PURE_MODULES and not _is_random(module.__name__):
            impure = _IMPURE_BUILTINS if package == "builtins" else _IMPURE_NAMES
            for name in self._names & impure:
                if hasattr(module, name):
                    self._refuse(Obstacle.USES, f"{module.__name__}.{name}")
        elif package in OURS:
            return
        elif is_library(package):
            read = ".".join([module.__name__, *self._names & {"urandom", "getrandom"}])
            self._refuse(Obstacle.USES, f"the module {module.__name__}", read)
        else:
            self.watch.attributes(module, f"the module {module.__name__}")
            for name in self._names & vars(module).keys():
                self._add(vars(module)[name], f"the global {module.__name__}.{name}")
