"""Versions of `len`, `int`, `min` and the like that keep a stand-in traced.

The built-in ones must return a real number, or compare one pair at a time. That is correct too,
but takes a trace for each value or order.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce, wraps
from typing import Any

from houseedge.engines.stand_ins.numbers import (
    INEXACT,
    RANKS,
    SUM_IS_COMPENSATED,
    Bool,
    Float,
    Int,
    Number,
    as_float,
    ratio,
    recorded,
)
from houseedge.engines.stand_ins.sequences import History, List
from houseedge.engines.stand_ins.tallies import Unknown
from houseedge.engines.stand_ins.tape import Op
from houseedge.engines.stand_ins.traced import concrete, pinned

Function = Callable[..., Any]
REPLACEMENTS: dict[int, Function] = {}
"""By the id of the function that each replaces."""


def _replaces(original: Function) -> Callable[[Function], Function]:
    """A replacement gives `NotImplemented` to leave the call to the original."""

    def register(function: Function) -> Function:
        @wraps(function)
        def replacement(*values: Any, **named: Any) -> Any:
            unknown = next((value for value in values if isinstance(value, Unknown)), None)
            if unknown is not None and original is Fraction:
                return operator.truediv(values[0], values[-1] if values[1:] else 1)
            if unknown is not None:
                if original in (min, max) and len(values) == 1:
                    unknown = unknown[0]
                return unknown.joined(*values, *named.values())
            result = NotImplemented if named or not values else function(*values)
            return original(*values, **named) if result is NotImplemented else result

        REPLACEMENTS[id(original)] = replacement
        return function

    return register


@_replaces(len)
def _length(box: Any) -> Any:
    return box.length() if isinstance(box, History) else NotImplemented


@_replaces(list)
def _list(items: Any) -> Any:
    return List(items)


@_replaces(int)
def _int(number: Any, *base: Any) -> Any:
    return math.trunc(number) if isinstance(number, Number) and not base else NotImplemented


@_replaces(float)
def _float(number: Any) -> Any:
    return as_float(number) if isinstance(number, Number) else NotImplemented


@_replaces(bool)
def _bool(value: Any) -> Any:
    return operator.ne(value, 0) if isinstance(value, Number) else NotImplemented


@_replaces(Fraction)
def _fraction(top: Any, *bottom: Any) -> Any:
    if all(RANKS.get(type(part), INEXACT) != INEXACT for part in (top, *bottom)):
        return top * ratio(1, 1) / (bottom[0] if bottom else 1)
    return Fraction(*map(pinned, (top, *bottom)))


@_replaces(math.sqrt)
def _root(number: Any) -> Any:
    if not isinstance(number, Number) or number < 0:
        return NotImplemented
    return recorded(Op.ROOT, math.sqrt(number.concrete), as_float(number))


@_replaces(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    items = [start, *items]
    if SUM_IS_COMPENSATED and any(isinstance(item, float | Float) for item in items):
        items = list(map(pinned, items))
    return sum(items[1:], items[0])


def _extreme(original: Function, for_integers: Op, for_floats: Op) -> None:
    def of_two(a: Any, b: Any) -> Any:
        kinds = {type(concrete(a)), type(concrete(b))}
        plain = all(type(x) in (Int, Float) or not isinstance(x, Int | Bool) for x in (a, b))
        if plain and kinds in ({int}, {float}):
            op = for_integers if kinds == {int} else for_floats
            return recorded(op, original(concrete(a), concrete(b)), a, b)
        return original(a, b)

    @_replaces(original)
    def of_all(*values: Any) -> Any:
        items = values if len(values) > 1 else list(values[0])
        return reduce(of_two, items) if items else original(items)


_extreme(min, Op.MIN, Op.FLOAT_MIN)
_extreme(max, Op.MAX, Op.FLOAT_MAX)
