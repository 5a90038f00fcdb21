"""A strategy's attributes, which are its settings and its memory, and those as bounded text."""

import inspect
import reprlib
from collections import deque
from collections.abc import Collection, Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from agents.strategies.wrapper import Wrapper, within
from agents.strategy import Strategy
from games.game import Outcome
from games.money import show
from houseedge.display.blocks import clipped
from houseedge.inputs.setups import AS_CALLED

_COMPUTED = (property, cached_property, classmethod, staticmethod)
_MAX_ATTRIBUTES = 40
_MAX_CHARACTERS, _MAX_ITEMS, _MAX_DEPTH = 160, 10, 3


def values_of(strategy: Strategy, private: bool = False) -> dict[str, Any]:
    """Each attribute that holds data, also those that are still the class's.

    Those of a wrapped strategy go by its class, as in `Martingale.multiple`. `private` adds what
    the wrappers keep to themselves.
    """
    values: dict[str, Any] = {}
    for place, part in enumerate(within(strategy)):
        prefix = f"{type(part).__name__}." if place else ""
        if prefix and any(name.startswith(prefix) for name in values):
            prefix = f"{prefix[:-1]} #{place}."
        for name in dir(part):
            if name.startswith(("__", "_abc_")) or name.endswith(AS_CALLED):
                continue
            if isinstance(part, Wrapper) and (name == "parts" or (name[0] == "_" and not private)):
                continue
            static = inspect.getattr_static(part, name, None)
            if not (callable(static) or isinstance(static, _COMPUTED)) and hasattr(part, name):
                values[prefix + name] = getattr(part, name)
    return values


def attributes_of(strategy: Strategy, private: bool = False) -> dict[str, str]:
    """The same as text, of which there is only so much."""
    values = values_of(strategy, private)
    shown = islice(values.items(), _MAX_ATTRIBUTES)
    texts = {clipped(name, 60): in_brief(value) for name, value in shown}
    return texts | ({"...": f"{rest:,} more"} if (rest := len(values) - len(texts)) else {})


def in_brief(value: object) -> str:
    """A long sequence keeps its end, which is where a history grows."""
    return clipped(_text(value, 0), _MAX_CHARACTERS)


def _text(value: Any, depth: int) -> str:
    if isinstance(value, bool | None):
        return str(value)
    if isinstance(value, Outcome | Enum):
        return str(value.name)
    if isinstance(value, str):
        return str(value)[:_MAX_CHARACTERS] or "''"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, Fraction) or type(value) is int:
        return show(value)
    if inspect.isroutine(value) or inspect.isclass(value):
        return str(getattr(value, "__name__", "a function"))
    if depth == _MAX_DEPTH:
        return "..."
    if isinstance(value, dict):
        return f"{{{_pairs(value, ': ', depth)}}}"
    if isinstance(value, set | frozenset):
        # Sorted, as the order of a set differs from one process to the next.
        items = sorted(_text(each, depth + 1) for each in islice(value, 1000))[:_MAX_ITEMS]
        return f"{{{', '.join(items)}{_rest(value)}}}"
    if isinstance(value, list | tuple | deque):
        items = [_text(each, depth + 1) for each in islice(reversed(value), _MAX_ITEMS)]
        while len(items) > 1 and len(", ".join(items)) > _MAX_CHARACTERS - 30:
            items.pop()
        earlier = [f"{len(value) - len(items):,} earlier"] * (len(value) > len(items))
        return f"[{', '.join([*earlier, *reversed(items)])}]"
    kind: Any = type(value)
    if kind.__repr__ is object.__repr__:  # which gives only its address
        held = values_of(value) if isinstance(value, Strategy) else getattr(value, "__dict__", {})
        return f"{type(value).__name__}({_pairs(held, '=', depth)})"
    return _OTHERS.repr(value)


def _pairs(values: Mapping[Any, object], sign: str, depth: int) -> str:
    pairs = islice(values.items(), _MAX_ITEMS)
    shown = (f"{_text(key, depth + 1)}{sign}{_text(value, depth + 1)}" for key, value in pairs)
    return ", ".join(shown) + _rest(values)


def _rest(items: Collection[object]) -> str:
    return f", {len(items) - _MAX_ITEMS:,} more" * (len(items) > _MAX_ITEMS)


_OTHERS = reprlib.Repr()
"""It also survives a `__repr__` that raises."""
_OTHERS.maxother = _MAX_CHARACTERS
