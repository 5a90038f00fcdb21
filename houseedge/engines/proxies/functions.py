"""Versions of `len`, `int`, `min` and the like that keep a proxy traced.

The built-in ones must return a real number, or compare one pair at a time. That is correct too,
but takes a trace for each value or order. So a strategy's methods are copied, with these versions
among their globals. The user's class and module are never changed, and code that is not copied,
such as a method reached through `super()`, calls the built-in ones.
"""

import builtins
import math
import operator
from abc import ABCMeta
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial, reduce, wraps
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from agents.reach import codes_in
from agents.strategy import Strategy
from houseedge.engines.proxies.choices import Ranking, can_rank, ranked
from houseedge.engines.proxies.counters import Dropped
from houseedge.engines.proxies.mappings import Slots
from houseedge.engines.proxies.numbers import (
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
    terms_of,
)
from houseedge.engines.proxies.sequences import History, List
from houseedge.engines.proxies.symbols import SpeltInt, symbol
from houseedge.engines.proxies.tape import Op
from houseedge.engines.proxies.texts import Text
from houseedge.engines.proxies.traced import concrete, pinned
from houseedge.engines.purity.expressions import expressions

Function = Callable[..., Any]
REPLACEMENTS: dict[int, Function] = {}
"""By the id of the function that each replaces."""


def _replaces(original: Function, *keywords: str) -> Callable[[Function], Function]:
    """A replacement gives `NotImplemented` to leave the call to the original.

    So is any call that names other arguments than the `keywords`.
    """

    def register(function: Function) -> Function:
        @wraps(function)
        def replacement(*values: Any, **named: Any) -> Any:
            for value in values:
                if isinstance(value, Dropped):
                    return value.refuse() if named else value.passed_to(original, values)
            understood = values and named.keys() <= set(keywords)
            result = function(*values, **named) if understood else NotImplemented
            return original(*values, **named) if result is NotImplemented else result

        # Called through C, as the original is, the caller's place is one that `called_from` knows.
        REPLACEMENTS[id(original)] = partial(replacement)
        return function

    return register


@_replaces(len)
def _length(box: Any) -> Any:
    if type(box) is Slots:
        return box.size
    return box.length() if isinstance(box, History | Text) else NotImplemented


@_replaces(str)
def _str(value: Any, *encoding: Any) -> Any:
    """Only where wagers are values, as in `Bet(str(number), 1)`."""
    if encoding or type(value) not in (Int, SpeltInt) or not (symbols := value.tape.symbols):
        return NotImplemented
    if value.tape.is_quiet():
        return NotImplemented
    return symbol(symbols.tabled(symbols.number_as_text, value), symbols)


@_replaces(sorted, "key", "reverse")
def _sorted(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    if key is None:
        return NotImplemented
    keys = list(map(key, items := list(items)))
    ranking = Ranking(items, keys, bool(operator.index(reverse)))
    return ranking if can_rank(keys) else ranking.make()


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
        quotient = top * Fraction(1) / (bottom[0] if bottom else 1)
        return ratio(*terms_of(quotient), Fraction)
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

    @_replaces(original, "key", "default")
    def of_all(*values: Any, key: Any = None, **default: Any) -> Any:
        if len(values) > 1 and default:
            return NotImplemented
        given = values if len(values) > 1 else values[0]
        if not (pairs := [(item, item if key is None else key(item)) for item in given]):
            return original(pairs, **default)
        items, keys = zip(*pairs, strict=True)
        if key is None:
            return reduce(of_two, items)
        if can_rank(keys):
            return next(ranked(items, keys, falling=original is max))
        return original(pairs, key=operator.itemgetter(1))[0]


_extreme(min, Op.MIN, Op.FLOAT_MIN)
_extreme(max, Op.MAX, Op.FLOAT_MAX)


_MATH = SimpleNamespace(**{name: REPLACEMENTS.get(id(x), x) for name, x in vars(math).items()})


class MethodCopies:
    """A class's copy is a subclass of it, with each method copied."""

    def __init__(self) -> None:
        self.originals: dict[Any, Any] = {}
        """By copy, for classes and functions alike."""
        self._copies: dict[Any, Any] = {}

    def of_class(self, kind: type) -> type:
        if kind not in self._copies:
            self._copies[kind] = copied = self._subclass(kind) if _can_extend(kind) else kind
            self.originals[copied] = kind
        return self._copies[kind]  # type: ignore[no-any-return]

    def _subclass(self, kind: type) -> type:
        members: dict[str, Any] = {}
        for base in reversed(kind.__mro__):
            members |= dict.fromkeys(vars(base)) if base in Strategy.__mro__ else vars(base)
        copies: dict[str, Any] = {"__slots__": (), "__module__": kind.__module__}
        for name, member in members.items():
            if name.startswith("__"):
                continue
            if type(member) is FunctionType:
                copies[name] = self.of_function(member)
            elif type(member) is property and type(member.fget) is FunctionType:
                copies[name] = member.getter(self.of_function(member.fget))
            elif type(member) is staticmethod and type(member.__func__) is FunctionType:
                copies[name] = staticmethod(self.of_function(member.__func__))
        return ABCMeta(kind.__name__, (kind,), copies)

    def of_function(self, function: FunctionType) -> FunctionType:
        if function not in self._copies:
            space, code = dict(function.__globals__), function.__code__
            copied = FunctionType(code, space, None, function.__defaults__, function.__closure__)
            copied.__kwdefaults__ = function.__kwdefaults__
            self._copies[function], self.originals[copied] = copied, function
            for name, use in _only_uses(code).items():
                value = space.get(name, getattr(builtins, name, None))
                if use == "attribute" and value is math:
                    space[name] = _MATH
                elif use == "call" and id(value) in REPLACEMENTS:
                    space[name] = REPLACEMENTS[id(value)]
                elif use == "call" and getattr(value, "__globals__", None) is function.__globals__:
                    space[name] = self.of_function(value) if type(value) is FunctionType else value
        return self._copies[function]  # type: ignore[no-any-return]


def _can_extend(kind: type) -> bool:
    """Whether it is a strategy, and a subclass can be made without running the user's code."""
    hooked = any("__init_subclass__" in vars(base) for base in kind.__mro__[:-1])
    return issubclass(kind, Strategy) and type(kind) is ABCMeta and not hooked


@lru_cache(maxsize=1024)
def _only_uses(code: CodeType) -> dict[str, str]:
    """Each name that is used in one way only: as what a `call` calls, or for an `attribute`."""
    uses = defaultdict(set)
    for each in (each for part in codes_in(code) for each in expressions(part)):
        for place, operand in enumerate(each.operands):
            if operand.kind == "name":
                uses[operand.detail].add("other" if place else each.kind)
    return {name: kinds.pop() for name, kinds in uses.items() if len(kinds) == 1}
