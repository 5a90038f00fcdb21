"""What objects are made of."""

import re
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from types import MemberDescriptorType
from typing import Any

import numpy as np

from agents.notes import Notes
from games.game import Game, Outcome
from games.names import WagerName
from games.roulette import DoubleZero

_PLAIN = frozenset(
    {int, bool, str, bytes, float, complex, type(None), Fraction, Decimal, range, re.Pattern}
) | {WagerName, DoubleZero}


def is_value(thing: object) -> bool:
    """Whether a thing never changes, and so can stand for itself."""
    return type(thing) in _PLAIN or isinstance(thing, Outcome | Game | Notes | np.number | np.bool_)


def is_constant(thing: object) -> bool:
    return is_value(thing) or isinstance(thing, Enum)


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
