"""What objects are made of."""

import re
from collections import OrderedDict, defaultdict, deque
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from types import MappingProxyType, MemberDescriptorType, SimpleNamespace
from typing import Any, Generic

import numpy as np

from agents.notes import Notes
from agents.policy import PolicyTable
from games.game import Game, Outcome
from games.money import ExactFraction
from games.names import WagerName
from games.roulette import DoubleZero
from games.spellings import Word

_PLAIN = frozenset(
    {int, bool, str, bytes, float, complex, type(None), Fraction, Decimal, range, re.Pattern}
) | {ExactFraction, Word, WagerName, DoubleZero, PolicyTable}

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


@cache
def hides_state(kind: type) -> bool:
    """Whether it is, or extends, a type written in C whose contents we cannot see."""
    return any(base.__flags__ & _WRITTEN_IN_C and base not in _SEEN_INTO for base in kind.__mro__)


@cache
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
