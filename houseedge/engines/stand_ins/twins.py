"""Private copies of a strategy's methods, which call our versions of `len`, `int` and the like.

The user's class and module are never changed. Code that is not copied, such as a method reached
through `super()`, calls the built-in ones: it is traced more slowly, but just as truly.
"""

import builtins
import math
from abc import ABCMeta
from collections import defaultdict
from functools import lru_cache
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from agents.markers import codes_in
from agents.strategy import Strategy
from houseedge.engines.purity.expressions import expressions
from houseedge.engines.stand_ins.functions import REPLACEMENTS

_MATH = SimpleNamespace(**{name: REPLACEMENTS.get(id(x), x) for name, x in vars(math).items()})


class Twins:
    """A class's twin is a subclass of it, with each method copied."""

    def __init__(self) -> None:
        self.originals: dict[Any, Any] = {}
        """By twin, for classes and functions alike."""
        self._twins: dict[Any, Any] = {}

    def of_class(self, kind: type) -> type:
        if kind not in self._twins:
            self._twins[kind] = twin = self._subclass(kind) if _can_extend(kind) else kind
            self.originals[twin] = kind
        return self._twins[kind]  # type: ignore[no-any-return]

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
        if function not in self._twins:
            space, code = dict(function.__globals__), function.__code__
            twin = FunctionType(code, space, None, function.__defaults__, function.__closure__)
            twin.__kwdefaults__ = function.__kwdefaults__
            self._twins[function], self.originals[twin] = twin, function
            for name, use in _only_uses(code).items():
                value = space.get(name, getattr(builtins, name, None))
                if use == "attribute" and value is math:
                    space[name] = _MATH
                elif use == "call" and id(value) in REPLACEMENTS:
                    space[name] = REPLACEMENTS[id(value)]
                elif use == "call" and getattr(value, "__globals__", None) is function.__globals__:
                    space[name] = self.of_function(value) if type(value) is FunctionType else value
        return self._twins[function]  # type: ignore[no-any-return]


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
