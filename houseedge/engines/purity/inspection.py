"""Shows that a strategy depends on nothing but its own attributes and what it is shown.

Sampling cannot show that, so this follows everything that the strategy's code can reach. What
is plainly impure is refused at once. What merely could change, such as a list at the top of
the user's file, is watched: it is a constant for as long as no call changes it.
"""

import builtins
import dataclasses
import dis
import functools
import io
import sys
import types
from collections import defaultdict, deque
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from agents.bank import Bank
from agents.copying import copy_strategy, markers_of, parts_of
from agents.croupier import Croupier
from agents.isolation import adopt, inherited_containers, is_memory
from agents.notes import is_logger
from agents.origins import is_library, package_name, package_of
from agents.player import Player
from agents.reach import CachedFunction, attributes, cells_of, codes_in, names_in, wrapped_in
from agents.strategy import Strategy
from games.money import ExactFraction
from houseedge.casino.casino import Casino, SharedRandom
from houseedge.casino.table import Table
from houseedge.display.blocks import Message
from houseedge.engines.purity import loggers
from houseedge.engines.purity.expressions import variable
from houseedge.engines.purity.flows import Flows, name_of
from houseedge.engines.purity.objects import (
    IMPURE_BUILTINS,
    IMPURE_NAMES,
    PURE_MODULES,
    hides_a_function,
    is_generated,
    is_random,
    is_understood,
    is_value,
)
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.engines.purity.sets import SetUses
from houseedge.engines.purity.watch import Watch, WatchedCache, entries

_BACK_DOORS = frozenset(
    "__globals__ __builtins__ __subclasses__ __closure__ __getstate__ __reduce__ __reduce_ex__ "
    "__sizeof__ cache_info cache_clear".split()
)
_BOOKKEEPING = tuple(
    "__abstractmethods__ __annotat __attrs_attrs__ __attrs_own __attrs_props__ __classdict "
    "__dataclass_ __dict__ __match_args__ __non_callable_ __orig_ __parameters__ __protocol_ "
    "__slot __static_attributes__ __type_params__ __weakref__ _abc_impl".split()
)
"""How the names begin that Python, dataclasses and attrs put into a class."""
OWN = "the strategy's own attributes"
_FIELD_READERS = (
    types.MemberDescriptorType,
    types.GetSetDescriptorType,
    types.WrapperDescriptorType,
    type(vars(NamedTuple("Example", [("field", int)]))["field"]),
)
_CONSTRUCTORS = ("__init__", "__post_init__", "__attrs_post_init__")
_MAX_OBJECTS = 200_000


def _field_makers(kind: type) -> list[object]:
    """The user's functions that a generated `__init__` calls."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    makers: list[Any] = [each.default_factory for each in fields]
    for each in getattr(kind, "__attrs_attrs__", ()):
        makers += [getattr(each.default, "factory", None), each.converter]
    return [maker for maker in makers if maker is not dataclasses.MISSING and callable(maker)]


class Inspection:
    """What `obstacles` a strategy's code shows, and a `watch` on all that its sessions share."""

    def __init__(self, strategy: object) -> None:
        self.obstacles: list[Message[Obstacle]] = []
        self.watch = Watch()
        self._seen: dict[int, object] = {}
        self._waiting: list[tuple[object, str]] = []
        self.names: set[str] = set()
        """Every global, attribute and piece of text that the code mentions."""
        self.constants: set[object] = set()
        """The text and whole numbers in the data that it reaches."""
        self.amounts: set[float | Fraction | Decimal] = set()
        """The other numbers there."""
        self._codes: list[types.CodeType] = []
        self._named: dict[str, list[Any]] = defaultdict(list)
        self._shared_sets: dict[int, str] = {}
        self._shared_values: dict[int, object] = {}
        self._compares_identity = False
        self._modules: dict[str, types.ModuleType] = {}
        self.packages: set[str] = set()
        """Where the code and the values that it reaches come from."""
        self.libraries: set[str] = set()
        """The packages whose use is among the obstacles."""
        self._rebindings: list[Message[Obstacle]] = []
        self.built_ins: set[str] = set()
        """The built-in functions and types that it holds under names of its own."""
        self._loggers: list[object] = []
        self._constructors: dict[str, set[types.CodeType]] = defaultdict(set)
        self._follow(strategy, OWN)
        if self._loggers and (method := loggers.method_in_use(self._loggers, self.flows_in_play)):
            logs, uses = Obstacle.LOGS(method=method), Obstacle.CALLS(name=f"a logger's {method}")
            self.obstacles.append(logs if loggers.is_level(method) else uses)
        if self._compares_identity:
            self.watch.shared |= self._shared_values
        if self._shared_sets and "pop" in self.names:
            # A set remembers where it last popped, even once the element is put back.
            for sets in self.set_uses.popped():
                if sets and all(id(each) in self._shared_sets for each in sets):
                    name = self._shared_sets[id(sets[0])]
                    self.obstacles.append(Obstacle.CHANGES_SHARED(name=name))

    @functools.cached_property
    def flows(self) -> Flows:
        return Flows(self._codes, self._named)

    @functools.cached_property
    def flows_in_play(self) -> Flows:
        """Without the strategies' constructors, unless play may call one."""
        constructors = set().union(*self._constructors.values())
        codes = [code for code in self._codes if code not in constructors]
        names = {name for code in codes for name in (*code.co_names, *code.co_freevars)}
        if names.isdisjoint({*_CONSTRUCTORS, *self._constructors, "type"}) and not any(
            issubclass(each, Strategy)
            for name in names - {"__class__"}
            for each in self._named.get(name, ())
            if isinstance(each, type)
        ):
            return Flows(codes, self._named)
        return self.flows

    @functools.cached_property
    def set_uses(self) -> SetUses:
        return SetUses(self.flows)

    def can_be_undone(self) -> bool:
        """Whether play leaves no trace once the `watch` is restored, but for what it prints."""
        undone = [*self._rebindings, Obstacle.CALLS(name="print")]
        return all(each in undone or each.kind is Obstacle.RANDOMNESS for each in self.obstacles)

    def shared_change(self) -> Message[Obstacle] | None:
        """A change to what sessions share that their code could read: one made, or one coded."""
        flows = self.flows_in_play
        collectors = flows.only_added_to()
        found = [*self.obstacles, *self.watch.changes(shipped=True, ignored=collectors)]
        # A list that is emptied and filled again may happen to end as it began.
        for each in flows.changed():
            if each.kind == "name" or flows.is_of_a_class(each):
                boxes = (x for x in flows.values(each) if isinstance(x, list | dict | set | deque))
                if any(id(box) not in collectors for box in boxes):
                    found.append(Obstacle.CHANGES_SHARED(name=repr(each.detail.partition("@")[0])))
        return next((each for each in found if each.kind is Obstacle.CHANGES_SHARED), None)

    def _follow(self, thing: object, name: str) -> Message[Obstacle] | None:
        """Look at all that the thing can reach, and give the first obstacle in that."""
        known = len(self.obstacles)
        self._add(thing, name)
        while self._waiting:
            while self._waiting:
                self._look_at(*self._waiting.pop())
            # A module may be handed around, so any name in any code may be read from it.
            for module in list(self._modules.values()):
                self._look_into(module)
        return next(iter(self.obstacles[known:]), None)

    def _refuse(self, obstacle: Obstacle, name: str, origin: str | None = None) -> None:
        """`origin` is the dotted name of the library's object, if `name` is not that."""
        origin = origin or name
        if is_random(origin):
            obstacle = Obstacle.RANDOMNESS
        else:
            self.libraries.add(origin.partition(".")[0].lstrip("_"))
        self.obstacles.append(obstacle(name=name))

    def _add(self, thing: object, name: str, known_as: str | None = None) -> None:
        """`name` is for messages, and `known_as` is what the code calls it."""
        if known_as:
            self._named[known_as].append(thing)
        if type(thing) in (str, int):
            self.constants.add(thing)
            return
        if isinstance(thing, float | Fraction) or (type(thing) is Decimal and thing.is_finite()):
            self.amounts.add(thing)
        if isinstance(thing, np.generic | Decimal):
            self.packages.add(package_of(type(thing)))
        if name != OWN and type(thing) in (tuple, float, Fraction, ExactFraction, Decimal):
            self._shared_values[id(thing)] = thing
        if not is_value(thing) and id(thing) not in self._seen:
            self._seen[id(thing)] = thing
            if len(self._seen) < _MAX_OBJECTS:
                self._waiting.append((thing, name))
            elif len(self._seen) == _MAX_OBJECTS:
                self.obstacles.append(Obstacle.TOO_MANY_OBJECTS(limit=_MAX_OBJECTS))

    def _look_at(self, thing: Any, name: str) -> None:
        if type(thing) in (list, tuple, dict):  # most of a large table, so done with least work
            if type(thing) is not tuple:
                self.watch.container(thing, name)
            for each in (*thing, *thing.values()) if type(thing) is dict else thing:
                self._add(each, name)
            return
        inner: list[object] = []
        self.packages.add(package := package_of(type(thing) if is_logger(thing) else thing))
        if is_logger(thing) or (package in loggers.PACKAGES and type(thing) is types.ModuleType):
            self.watch.share(thing)
            self._loggers.append(thing)
        elif isinstance(thing, types.ModuleType):
            self._modules[thing.__name__] = thing
        elif isinstance(thing, type | types.FunctionType | types.BuiltinFunctionType | np.ufunc):
            self._look_at_code(thing, name)
        elif isinstance(thing, Player | Bank | Croupier | Table | Casino | SharedRandom):
            self.obstacles.append(Obstacle.USES(name=f"a casino's {type(thing).__name__}"))
        elif isinstance(thing, CachedFunction):
            self._look_at_cache(thing, name)
        elif inner := wrapped_in(thing):
            if isinstance(thing, functools.partial):
                self.watch.attributes(thing, name)
        elif not isinstance(thing, _FIELD_READERS):
            inner = self._look_at_data(thing, name)
        for each in inner:
            self._add(each, name)

    def _look_at_cache(self, function: Any, name: str) -> None:
        self.watch.share(function)
        self._add(function.__wrapped__, name)
        if package_of(function.__wrapped__) != "houseedge":
            self.watch.caches.append(cache := WatchedCache(function, self._follow))
            for result in entries(function).values():
                self._add(result, cache.result_name)
            if fault := cache.fault():
                self.obstacles.append(fault)

    def _look_at_data(self, thing: Any, name: str) -> list[object]:
        kind: type = type(thing)
        inner: list[object] = [kind]
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            self.packages.add("numpy")
            self.watch.array(thing, name)
            return []
        if isinstance(thing, set) and name != OWN:
            self._shared_sets[id(thing)] = name
        if isinstance(thing, dict | types.MappingProxyType):
            inner += [*thing.keys(), *thing.values(), getattr(thing, "default_factory", None)]
        elif isinstance(thing, list | tuple | set | frozenset | deque):
            inner += thing
        elif isinstance(thing, Iterator) and not (name == OWN or isinstance(thing, io.IOBase)):
            self.obstacles.append(Obstacle.CHANGES_SHARED(name=f"{name}, an iterator"))
            return []
        elif not is_understood(kind):
            origin = f"{kind.__module__}.{kind.__name__}"
            self._refuse(Obstacle.USES, f"{name}, a {origin}", origin)
            return []
        if isinstance(thing, dict | list | set | deque):
            self.watch.container(thing, name)
        self.watch.attributes(thing, name)
        for attribute, value in attributes(thing).items():
            self._add(value, name, attribute)
        return inner

    def _look_at_code(self, thing: Any, name: str) -> None:
        package = package_of(thing)
        self.watch.share(thing)
        owner = getattr(thing, "__self__", None)
        if owner is not None and not isinstance(owner, types.ModuleType | type):
            self._add(owner, name)
        elif package == "houseedge":
            return
        elif package in PURE_MODULES or isinstance(thing, np.ufunc):
            self.built_ins.add(thing.__name__)
            self.packages.add("numpy" if isinstance(thing, np.ufunc) else package)
            impure = thing.__name__ in (IMPURE_BUILTINS if package == "builtins" else IMPURE_NAMES)
            origin = f"{getattr(thing, '__module__', '')}.{thing.__name__}"
            if impure or is_random(origin):
                self._refuse(Obstacle.CALLS, thing.__name__, origin)
            elif hides_a_function(thing):
                self._refuse(
                    Obstacle.USES, f"{thing.__name__}, which a library has wrapped", package
                )
                self._add(getattr(thing, "__wrapped__", None), name)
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
            enums_own = is_enum and name.startswith("_") and not hasattr(value, "__code__")
            if not (enums_own or name.startswith(_BOOKKEEPING) or is_generated(value)):
                self._add(value, f"the class attribute {kind.__name__}.{name}", name)
            if issubclass(kind, Strategy) and name in _CONSTRUCTORS and hasattr(value, "__code__"):
                self._constructors[kind.__name__].add(value.__code__)
        for maker in _field_makers(kind):
            self._add(maker, f"a field of {kind.__name__}")

    def _look_at_function(self, function: Any) -> None:
        code, title = function.__code__, function.__name__
        self.watch.attributes(function, f"the attributes of {title}()")
        for value in (function.__defaults__, function.__kwdefaults__, *vars(function).values()):
            self._add(value, f"the defaults or attributes of {title}()")
        for name, cell in cells_of(function).items():
            self._add(cell.cell_contents, f"the closure's {name!r}", name)
            self.watch.cell(cell, f"the closure's {name!r}")
        self.names |= names_in(code)
        defaults = reversed(function.__defaults__ or ())
        for name, value in zip(code.co_varnames[: code.co_argcount][::-1], defaults, strict=False):
            self._named[variable(code, name)].append(value)
        for part in codes_in(code):
            self._codes.append(part)
            for door in _BACK_DOORS.intersection(part.co_names):
                self.obstacles.append(Obstacle.USES(name=door))
            for operation, argument in _steps_of(part):
                self._look_at_step(function, operation, argument)

    def _look_at_step(self, function: Any, operation: str, name: Any) -> None:
        self._compares_identity |= operation == "IS_OP"
        if operation in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            self.watch.binding(function.__globals__, name)
            self._rebindings.append(Obstacle.CHANGES_SHARED(name=f"the global {name!r}"))
            self.obstacles.append(self._rebindings[-1])
        if operation in ("STORE_DEREF", "DELETE_DEREF") and name in function.__code__.co_freevars:
            self._rebindings.append(Obstacle.CHANGES_SHARED(name=f"the closure's {name!r}"))
            self.obstacles.append(self._rebindings[-1])
        if operation == "IMPORT_NAME":
            self.packages.add(name.partition(".")[0])
            if package_name(name) not in (*PURE_MODULES, "houseedge") or is_random(name):
                self._refuse(Obstacle.IMPORTS, name)
            elif name in sys.modules:
                self._add(sys.modules[name], name)
        elif operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            if name in function.__globals__:
                self.watch.binding(function.__globals__, name)
                self._add(function.__globals__[name], f"the global {name!r}", name)
            elif name in IMPURE_BUILTINS and hasattr(builtins, name):
                self.obstacles.append(Obstacle.CALLS(name=name))

    def _look_into(self, module: types.ModuleType) -> None:
        package = package_of(module)
        if package in PURE_MODULES and not is_random(module.__name__):
            impure = IMPURE_BUILTINS if package == "builtins" else IMPURE_NAMES
            for name in self.names & impure:
                if hasattr(module, name):
                    self._refuse(Obstacle.USES, f"{module.__name__}.{name}")
        elif package == "houseedge":
            return
        elif is_library(package):
            read = ".".join([module.__name__, *self.names & {"urandom", "getrandom"}])
            self._refuse(Obstacle.USES, f"the module {module.__name__}", read)
        else:
            self.watch.attributes(module, f"the module {module.__name__}")
            for name in self.names & vars(module).keys():
                self._add(vars(module)[name], f"the global {module.__name__}.{name}", name)


@functools.lru_cache(maxsize=1024)
def _steps_of(code: types.CodeType) -> tuple[tuple[str, Any], ...]:
    """One run inspects its strategy many times, and disassembling was half of that work."""
    return tuple((step.opname, step.argval) for step in dis.get_instructions(code))


def with_class_state(strategy: Strategy) -> Strategy:
    """A copy that has its own version of each container on its class that its code changes.

    The others stay on the class, where they are watched, and so cost a lookup table nothing.
    """
    if not any(map(inherited_containers, filter(is_memory, parts_of(strategy)))):
        return strategy
    changed = set(map(name_of, Inspection(strategy).flows_in_play.changed()))
    markers = markers_of(strategy)
    strategy = copy_strategy(strategy, markers)
    for part in filter(is_memory, parts_of(strategy, markers)):
        adopt(part, {k: v for k, v in inherited_containers(part).items() if k in changed})
    return strategy
