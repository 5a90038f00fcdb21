"""What all recording proxies share: any use that cannot be recorded pins the value."""

import builtins
import operator
from collections.abc import Callable
from typing import Any, Self

from games.money import Proxy
from houseedge.engines.proxies.tape import Tape


class Traced(Proxy):
    """A value, `concrete`, and the `term` from which the kernel will compute it."""

    __slots__ = ("concrete", "tape", "term")

    def __init__(self, tape: Tape, term: int, concrete: Any) -> None:
        self.tape, self.term, self.concrete = tape, term, concrete

    def pinned(self) -> Any:
        """The value itself. The rest of the trace then holds for this value alone."""
        self.tape.pin(self.term, self.concrete)
        return self.concrete

    def is_pinned(self) -> bool:
        return self.tape.closed or self.term in self.tape.pinned

    def for_text(self) -> Any:
        """As `pinned`, unless it only goes into a log that nobody reads."""
        return self.concrete if self.tape.is_quiet() else self.pinned()

    def through(self, function: Callable[[Any], Any]) -> Any:
        return function(self.pinned())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.pinned(), name)

    def __hash__(self) -> int:
        return hash(self.pinned())

    def __str__(self) -> str:
        return str(self.for_text())

    def __repr__(self) -> str:
        return repr(self.for_text())

    def __format__(self, specification: str) -> str:
        return format(self.for_text(), specification)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class OutcomeProxy(Proxy):
    """Wraps the proxy for an outcome. A user's outcome may have a field of any name, so this has
    no attribute of its own: every look-up goes to the proxy's `__getattr__`."""

    __slots__ = ("__proxy__",)

    def __init__(self, proxy: Any) -> None:
        self.__proxy__ = proxy

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__"):
            return object.__getattribute__(self, name)
        return self.__proxy__.__getattr__(name)

    def through(self, function: Callable[[Any], Any]) -> Any:
        return self.__proxy__.through(function)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


def unwrapped(value: Any) -> Any:
    return value.__proxy__ if type(value) is OutcomeProxy else value


def pinned(value: Any) -> Any:
    return inner.pinned() if isinstance(inner := unwrapped(value), Traced) else value


def concrete(value: Any) -> Any:
    return inner.concrete if isinstance(inner := unwrapped(value), Traced) else value


def simplest(value: Any) -> Any:
    """The plain value, if a guard has already fixed it."""
    return value.concrete if isinstance(value, Traced) and value.is_pinned() else value


def term_of(value: Any, tape: Tape) -> int:
    return value.term if isinstance(value, Traced) else tape.constant(value)


Operation = Callable[[Any, Any], Any]
ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and or xor".split()
COMPARISONS = "lt le eq ne gt ge".split()
DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)


def give_operators(kind: type, apply: Callable[[Operation, Any, Any], Any]) -> None:
    """Make each operator of two operands call `apply`, with the operands as they were written."""

    def define(name: str) -> None:
        operation = getattr(operator, f"__{name}__")
        setattr(kind, f"__{name}__", lambda self, other: apply(operation, self, other))
        if name in ARITHMETIC:
            setattr(kind, f"__r{name}__", lambda self, other: apply(operation, other, self))

    for name in ARITHMETIC + COMPARISONS:
        define(name)


def give_conversions(kind: type, convert: Callable[[Any], Any], names: str) -> None:
    """Make each of these special methods work on what `convert` gives for its arguments."""

    def define(name: str) -> None:
        function = getattr(builtins, name, None) or getattr(operator, name)
        setattr(kind, f"__{name}__", lambda *values: function(*map(convert, values)))

    for name in names.split():
        define(name)


CONVERSIONS = "bool len iter int float contains getitem"
give_operators(OutcomeProxy, lambda operation, a, b: operation(unwrapped(a), unwrapped(b)))
give_conversions(OutcomeProxy, unwrapped, f"{CONVERSIONS} hash str repr format")
