"""Copies a strategy so that the copy behaves as the original would have.

A *marker* is an object that the strategy's code names, and so may compare by identity. After
`self.phase = WAITING`, a copy must hold `WAITING` itself. An object that only `__init__` names
cannot be told from its copy, and is the strategy's own memory.
"""

import copy
import dataclasses
import gc
import importlib.util
import operator
import random
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, MutableSet
from contextlib import contextmanager
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache, partial
from numbers import Number
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any, Self, cast

from agents.notes import is_logger
from agents.origins import package_of
from agents.policy import PolicyTable
from agents.reach import CachedFunction, Named, Reach, cells_of, users_bases
from agents.strategy import Strategy
from agents.strategy_calls import StrategyError
from games.cards.deck import Value
from games.game import Game, Outcome
from games.money import ExactFraction, Proxy
from games.names import WagerName
from games.spellings import PaddedInt, Word

ATOMS = frozenset(
    {int, float, Fraction, bool, str, type(None)}
    | {ExactFraction, Word, WagerName, PaddedInt, PolicyTable, Value}
)
_CLOSED = (ModuleType, FunctionType, BuiltinMethodType, Enum, Game, Outcome, Proxy)
_MAX_PLAIN_PARTS = 100


class Uncopied:
    """An object of ours that all copies of a strategy share, so that they can be made quickly."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


_SAME_IN_A_COPY = (Enum, Game, Proxy, Uncopied)


def copy_strategy(strategy: Strategy, shared: Mapping[int, Any] | None = None) -> Strategy:
    """A copy with nothing changeable in common with the original, but what is `shared`, by id.

    Left out, that is the strategy's markers.
    """
    if (clone := plain_copy(strategy, shared or {})) is not None:
        return clone
    with _explained(strategy):
        return _deep_copy(strategy, markers_of(strategy) if shared is None else shared)


@contextmanager
def _explained(strategy: Strategy) -> Iterator[None]:
    try:
        yield
    except StrategyError:
        raise
    except Exception as error:
        raise StrategyError(
            f"{type(strategy).__name__} cannot be copied for a new session ({error}); "
            "keep open files, generators and locks out of its attributes"
        ) from error


def plain_copy(strategy: Strategy, shared: Mapping[int, Any]) -> Strategy | None:
    """A copy of numbers, text, and lists and dicts of them. None if it holds anything else."""
    if is_flat(strategy):
        clone = object.__new__(type(strategy))
        clone.__dict__.update(vars(strategy))
        return clone
    try:
        return cast(Strategy, _plain_copy(strategy, shared, set()))
    except _NotPlain:
        return None


class _NotPlain(Exception):
    pass


def _plain_copy(thing: Any, shared: Mapping[int, Any], met: set[int]) -> Any:
    """What `deepcopy` would give, in a tenth of the time, for the usual kinds of memory."""
    kind: Any = type(thing)
    if kind in ATOMS or isinstance(thing, _SAME_IN_A_COPY) or (met and id(thing) in shared):
        return thing
    if kind is tuple and _is_constant_table(thing):
        return thing
    if id(thing) in met or len(met) > _MAX_PLAIN_PARTS:
        raise _NotPlain
    met.add(id(thing))
    if kind is tuple and all(
        isinstance(part, Strategy) and id(part) not in shared for part in thing
    ):
        return tuple([_plain_copy(part, shared, met) for part in thing])
    if isinstance(thing, Strategy) and _only_has_a_dict(kind):
        clone = object.__new__(kind)
        for name, value in vars(thing).items():
            vars(clone)[name] = _plain_copy(value, shared, met)
        return clone
    if kind in (list, deque) and ATOMS.issuperset(map(type, thing)):
        return thing.copy()
    is_dict = kind is dict or (kind is Counter and not vars(thing))
    if is_dict and ATOMS.issuperset(map(type, [*thing, *thing.values()])):
        return thing.copy()
    raise _NotPlain


def _is_constant_table(table: tuple[Any, ...]) -> bool:
    """Whether it holds only numbers, text and a few more such tuples, and so needs no copy."""
    tuples = [table]
    for each in tuples:
        if ATOMS.issuperset(map(type, each)):
            continue
        inner = [part for part in each if type(part) not in ATOMS]
        tuples += inner
        if len(tuples) > _MAX_PLAIN_PARTS or any(type(part) is not tuple for part in inner):
            return False
    return True


def markers_of(strategy: Strategy) -> dict[int, Any]:
    """What to give as `shared`, to spare many copies the search."""
    if plain_copy(strategy, {}) is not None:
        return {}
    kept = {id(p): p for p in parts_of(strategy) if type(p) is ModuleType or is_logger(p)}
    with _explained(strategy):
        _, parts = _copy_and_parts(strategy, kept)
    candidates = {key: part for key, part in parts.items() if can_be_marker(part)}
    named = _ReachInPlay(parts.values()).seen if candidates else {}
    return kept | {k: part for k, part in candidates.items() if k in named or type(part) is object}


def parts_of(strategy: Strategy, shared: Container[int] = ()) -> list[Any]:
    """The strategy and the objects that it holds, in a fixed order. Numbers and text are left out.

    Code, and objects that decide how they are copied, such as a `Casino`, are not looked into.
    """
    found: list[Any] = [strategy]
    seen = {id(strategy)}
    for part in found:
        closed = isinstance(part, _CLOSED) or is_logger(part) or hasattr(type(part), "__deepcopy__")
        if closed and not isinstance(part, Strategy):
            continue
        for each in (*getattr(part, "__dict__", {}).values(), *gc.get_referents(part)):
            if not (
                type(each) in ATOMS
                or isinstance(each, type)
                or id(each) in seen
                or id(each) in shared
            ):
                seen.add(id(each))
                found.append(each)
    return found


def is_flat(strategy: Strategy) -> bool:
    """Whether its attributes are all plain numbers and text, which are quick and safe to copy."""
    kind: type = type(strategy)
    return _only_has_a_dict(kind) and ATOMS.issuperset(map(type, vars(strategy).values()))


@lru_cache(maxsize=256)
def _only_has_a_dict(kind: type) -> bool:
    bases = [vars(base) for base in kind.__mro__[:-1]]
    unusual = ("__deepcopy__", "__new__", "__getstate__", "__setstate__", "__reduce__")
    return any("__dict__" in base for base in bases) and not any(
        base.get("__slots__") or any(name in base for name in unusual) for base in bases
    )


def _copy_and_parts(
    strategy: Strategy, shared: Mapping[int, Any]
) -> tuple[Strategy, dict[int, Any]]:
    """`deepcopy`, and by id each object that it had to copy."""
    memo = dict(shared)
    clone = copy.deepcopy(strategy, memo)
    return clone, {id(part): part for part in memo.get(id(memo), ())}


def _deep_copy(strategy: Strategy, shared: Mapping[int, Any]) -> Strategy:
    """`deepcopy`, corrected where it would silently change the strategy's meaning.

    It leaves `lambda: self.stake`, `self.seen.append` and `cache(self.size)` tied to the
    original, cuts a NumPy view off from its array, and makes a new marker.
    """
    clone, parts = _copy_and_parts(strategy, shared)
    memo: dict[int, Any] = {key: part for key, part in parts.items() if type(part) is object}
    held = list({id(thing): thing for thing in gc.get_referents(*parts.values())}.values())
    caches = [c for c in held if type(c) is CachedFunction and _is_tied(c.__wrapped__, parts)]
    held += [each.__wrapped__ for each in caches]
    arrays = overlapping(parts.values())
    functions = [f for f in held if type(f) is FunctionType and _is_tied(f, parts)]
    methods = [m for m in held if type(m) is BuiltinMethodType and id(m.__self__) in parts]
    if not (memo or functions or methods or caches or arrays):
        return clone
    deepcopy: Callable[..., Strategy] = _deepcopy_that_replaces_functions()
    memo |= shared
    for owner, views in arrays:
        new_owner = deepcopy(owner, memo)
        memo |= {id(view): view_of(new_owner, *place_in(owner, view)) for view in views}
    # Each new cache is part of the copy that it will call, so it is told what to call afterwards.
    calls: list[Any] = [partial(operator.call) for _ in caches]
    for cached, call in zip(caches, calls, strict=True):
        memo[id(cached)] = lru_cache(**cached.cache_parameters())(call)
    all_cells = (cell for function in functions for cell in cells_of(function).values())
    cells = {id(c): (c, CellType()) for c in all_cells if id(c.cell_contents) in parts}
    for old in functions:
        closure = tuple(cells[id(c)][1] if id(c) in cells else c for c in old.__closure__ or ())
        memo[id(old)] = FunctionType(old.__code__, old.__globals__, old.__name__, None, closure)
    for method in methods:
        memo[id(method)] = getattr(deepcopy(method.__self__, memo), method.__name__)
    clone = deepcopy(strategy, memo)
    for cached, call in zip(caches, calls, strict=True):
        call.__setstate__((deepcopy(cached.__wrapped__, memo), (), {}, None))
        memo[id(cached)].__wrapped__ = call.func
    for cell, new_cell in cells.values():
        new_cell.cell_contents = memo.get(id(cell.cell_contents), cell.cell_contents)
    for old in functions:
        new = memo[id(old)]
        new.__defaults__ = tuple(memo.get(id(x), x) for x in old.__defaults__ or ())
        new.__kwdefaults__ = {k: memo.get(id(x), x) for k, x in (old.__kwdefaults__ or {}).items()}
    return clone


@cache
def _deepcopy_that_replaces_functions() -> Callable[..., Any]:
    """From Python 3.14, `deepcopy` returns a function as it is, without a look at its memo.

    The types that it treats so are changed in a second instance of `copy`, which only we use.
    """
    spec: Any = importlib.util.find_spec("copy")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    names = vars(module)
    atomic, names["_atomic_types"] = names.get("_atomic_types", ()), ()
    names["_deepcopy_dispatch"] |= dict.fromkeys(atomic, lambda thing, memo: thing)
    return cast(Callable[..., Any], module.deepcopy)


def _is_tied(function: Any, parts: dict[int, Any]) -> bool:
    if type(function) is not FunctionType:
        return id(getattr(function, "__self__", None)) in parts
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    enclosed = [cell.cell_contents for cell in cells_of(function).values()]
    return any(id(each) in parts for each in defaults + enclosed)


_NOT_IN_PLAY = ("__init__", "__post_init__", "__attrs_post_init__", "__annotate_func__")
_NO_MARKERS = (Strategy, MutableSet, Iterator, random.Random, ModuleType, MethodType, Number)


def can_be_marker(thing: object) -> bool:
    """Lists and the like, strategies and generators are memory, wherever they were taken from."""
    kind = type(thing)
    if isinstance(thing, tuple):
        return kind is not tuple and not any(hasattr(x, "__setitem__") for x in thing)
    is_memory = hasattr(kind, "__setitem__") or kind.__module__.startswith("numpy.random")
    return not (is_memory or kind in (str, bytes, type(None)) or issubclass(kind, _NO_MARKERS))


class _ReachInPlay(Reach):
    """What the code of a strategy's parts can name once they are built, other than through self."""

    def __init__(self, parts: Collection[Any]) -> None:
        super().__init__()
        kinds: set[type] = {type(part) for part in parts}
        self._homes = {package_of(base) for kind in kinds for base in users_bases(kind)}
        held = gc.get_referents(*parts)
        self.add(*kinds, *(each for each in held if isinstance(each, type)))
        for function in (each for each in held if type(each) is FunctionType):
            self._follow(self._globals_of(function))  # its closure may be the strategy's memory

    def _members(self, kind: type) -> Iterable[Named]:
        # A field's default is in the class too, but the object's own attribute hides it.
        fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
        members = {k: v for k, v in vars(kind).items() if all(k != each.name for each in fields)}
        self._namespaces.append((kind.__name__, members))
        methods = ((k, v) for k, v in members.items() if hasattr(type(v), "__get__"))
        return ((name, method) for name, method in methods if name not in _NOT_IN_PLAY)

    def _contents(self, name: str, thing: Any) -> Iterator[Named]:
        """A marker may lie anywhere in a table, however long."""
        inside = [type(thing)] if isinstance(thing, Strategy) else gc.get_referents(thing)
        return ((name, each) for each in inside if type(each) not in ATOMS)


def owner_of(array: Any) -> Any:
    """The array whose memory this one shows, if any; or else itself."""
    owner = base = array
    while (base := getattr(base, "base", None)) is not None:
        if isinstance(base, sys.modules["numpy"].ndarray) and base.ravel("K").base is not None:
            owner = base
    return owner


def place_in(owner: Any, view: Any) -> tuple[Any, ...]:
    """The arguments for `view_of`."""
    return view.shape, view.dtype, view.ctypes.data - owner.ctypes.data, view.strides


def view_of(owner: Any, shape: Any, dtype: Any, offset: int, strides: Any) -> Any:
    return sys.modules["numpy"].ndarray(shape, dtype, owner.ravel("K"), offset, strides)


def overlapping(parts: Iterable[Any]) -> list[tuple[Any, list[Any]]]:
    """Each array whose memory several of the parts show, and the views among those."""
    numpy = sys.modules.get("numpy")  # without it there are no arrays, and it is slow to import
    groups = defaultdict(list)
    for part in parts if numpy else ():
        if numpy and type(part) is numpy.ndarray:
            groups[id(owner_of(part))].append(part)
    shared = [(owner_of(group[0]), group) for group in groups.values() if len(group) > 1]
    return [(owner, [each for each in group if each is not owner]) for owner, group in shared]
