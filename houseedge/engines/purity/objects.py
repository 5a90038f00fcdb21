"""What objects are made of, where they come from, and which library code is known to be pure."""

import re
import types
from collections import OrderedDict, defaultdict, deque
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from types import MappingProxyType, SimpleNamespace
from typing import Any, Generic

import numpy as np

from agents.copying import ATOMS
from agents.notes import Notes
from agents.origins import is_library, package_of
from games.game import Game, Outcome

_PLAIN = ATOMS | {bytes, complex, Decimal, range, re.Pattern}
_WRITTEN_IN_C = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_SEEN_INTO = frozenset[object](
    {object, Generic, SimpleNamespace, int, float, str, bytes, tuple, frozenset, MappingProxyType}
    | {list, set, dict, deque, defaultdict, OrderedDict}
)


def is_value(thing: object) -> bool:
    """Whether a thing never changes, and so can stand for itself."""
    return type(thing) in _PLAIN or isinstance(thing, Outcome | Game | Notes | np.number | np.bool_)


def is_constant(thing: object) -> bool:
    return is_value(thing) or isinstance(thing, Enum)


@lru_cache(maxsize=1024)
def hides_state(kind: type) -> bool:
    """Whether it is, or extends, a type written in C whose contents we cannot see."""
    return any(base.__flags__ & _WRITTEN_IN_C and base not in _SEEN_INTO for base in kind.__mro__)


PURE_MODULES = frozenset(
    "abc attr attrs bisect builtins cmath collections copy dataclasses decimal enum fractions "
    "functools heapq itertools math numbers numpy operator re statistics string types typing "
    "_abc _bisect _collections _functools _heapq _operator __future__".split()
)
IMPURE_BUILTINS = frozenset(
    "__import__ breakpoint compile eval exec exit globals hash id input open print quit".split()
)
IMPURE_NAMES = frozenset(
    "random empty empty_like load loadtxt fromfile fromregex genfromtxt memmap save savetxt savez "
    "datetime64 seterr set_printoptions getcontext setcontext".split()
)
_RANDOM_SOURCES = frozenset("random _random secrets uuid urandom getrandom".split())


def is_random(origin: str) -> bool:
    """Whether a library's dotted name, such as `numpy.random.Generator`, is a source of chance."""
    return not _RANDOM_SOURCES.isdisjoint(origin.split("."))


def is_understood(kind: type) -> bool:
    """Whether an object of this type holds nothing but its attributes."""
    if kind in (object, types.SimpleNamespace) or package_of(kind) in ("houseedge", "typing"):
        return True
    return not (hides_state(kind) or is_library(package_of(kind)))


def is_generated(method: object) -> bool:
    """Whether dataclasses, attrs or the like wrote it. Such methods only shuffle attributes."""
    method = getattr(method, "__wrapped__", method) if callable(method) else method
    if not isinstance(method, types.FunctionType):
        return False
    # Code that was sent to a worker has lost its file's name, but not the name it was made under.
    made_as = method.__code__.co_qualname
    return (
        method.__code__.co_filename.startswith("<attrs")
        or made_as.startswith("__create_fn__")
        or (made_as.startswith("__") and method.__qualname__.endswith(f".{made_as}"))
        or package_of(method).startswith("namedtuple_")
    )


def hides_a_function(thing: Any) -> bool:
    """Whether a library made it around other code, as `singledispatch` and `frompyfunc` do."""
    if isinstance(thing, np.ufunc):
        return thing.__name__.endswith("(vectorized)")
    inner = getattr(thing, "__wrapped__", None)
    return inner is not None and package_of(inner) != package_of(thing)
