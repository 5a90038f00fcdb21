"""Proxies for `int`, `bool`, `float` and `Fraction`. Each result is just what Python gives."""

import dis
import math
import operator
import re
import sys
from collections import deque
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

from agents.streams import StreamRandom, draw
from games.money import Amount, ExactFraction, to_chips
from games.spellings import PaddedInt
from houseedge.engines.proxies.counters import Dropped
from houseedge.engines.proxies.tape import CannotFollow, Op, Tape, called_from, outside_caller
from houseedge.engines.proxies.traced import (
    DIVISIONS,
    Operation,
    Traced,
    concrete,
    give_operators,
    pinned,
    simplest,
    term_of,
)
from houseedge.engines.purity.obstacles import Obstacle, Untabulable

SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
"""Then `sum` adds real floats more exactly than `+` does, and proxies less."""
MARK = "\0"
"""In a wager's name, a number stands as its place in `Tape.written` between two of these."""
_PLAIN_FORMAT = re.compile(r"|d|\.(\d)f")
_MAX_POWER, _MAX_DIGITS, _BEYOND_REACH = 8, 15, 2**900


class Number(Traced):
    __slots__ = ()

    if TYPE_CHECKING:  # `give_operators` adds these and the rest

        def __mul__(self, other: Any) -> Any: ...
        def __floordiv__(self, other: Any) -> Any: ...
        def __mod__(self, other: Any) -> Any: ...
        def __lt__(self, other: Any) -> Any: ...

    def __int__(self) -> int:
        whole = math.trunc(self)
        return int(concrete(whole) if self.tape.is_quiet() else pinned(whole))

    def __float__(self) -> float:
        return float(self.for_text())

    def __format__(self, specification: str) -> str:
        found, tape = _PLAIN_FORMAT.fullmatch(specification), self.tape
        if not found or self.is_pinned() or not called_from(tape.naming):
            return super().__format__(specification)
        format(self.concrete, specification)  # it may raise an error
        number = simplest(round(self, int(found[1])) if found[1] else self)
        if not isinstance(number, Traced):
            return super().__format__(specification)
        tape.written.append(number)
        return f"{MARK}{len(tape.written) - 1}{MARK}"

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self * 1

    def __floor__(self) -> Any:
        return self // 1

    def __ceil__(self) -> Any:
        return -math.floor(-self)

    def __trunc__(self) -> Any:
        return math.ceil(self) if self < 0 else math.floor(self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def to_chips(self, chip: Fraction) -> Any:
        return self // chip


class Int(Number):
    __slots__ = ()

    def __bool__(self) -> bool:
        self.tape.test(self.term, answer := bool(self.concrete))
        return answer

    def __index__(self) -> int:
        return int(self.for_text())

    def __abs__(self) -> Any:
        return recorded(Op.MAX, abs(self.concrete), self, -self)

    def __invert__(self) -> Any:
        return -self - 1

    def __trunc__(self) -> Any:
        return +self

    def __round__(self, digits: Any = None) -> Any:
        return +self if digits is None or digits >= 0 else round(self.pinned(), digits)

    def to_credits(self, chip: Fraction) -> Amount:
        top = self * chip.numerator
        return ratio(top, chip.denominator) if top % chip.denominator else top // chip.denominator  # type: ignore[no-any-return]


class Bool(Int):
    __slots__ = ()

    def pinned(self) -> Any:
        self.tape.test(self.term, self.concrete)
        self.tape.pinned.add(self.term)
        return self.concrete

    __bool__ = pinned


class Float(Number):
    __slots__ = ("quotient",)

    def __init__(self, tape: Tape, term: int, concrete: float) -> None:
        super().__init__(tape, term, concrete)
        self.quotient: tuple[Any, int] | None = None
        """`x` and `n`, if it is `x / n` for a traced integer and a constant one above 0."""

    def __trunc__(self) -> Any:
        """`int(x / n)` is a usual way to a stake, and far quicker in integers, with no branch.

        Up to 2^53, rounding never takes the quotient past a whole number.
        """
        if self.quotient is None or abs(self.quotient[0]) > 2**53:
            return super().__trunc__()
        x, n = self.quotient
        above = recorded(Op.MAX, max(x.concrete, 0), x, 0)
        return above // n - (above - x) // n

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0.0))

    def __abs__(self) -> Any:
        return recorded(Op.ABSOLUTE, abs(self.concrete), self)

    def __floor__(self) -> Any:
        return recorded(Op.FLOOR, math.floor(self.concrete), self)

    def __round__(self, digits: Any = None) -> Any:
        if digits is None:
            return math.floor(_nearest(self))
        if not 0 <= (digits := pinned(digits)) <= _MAX_DIGITS:
            return round(self.pinned(), digits)
        scale = 10.0**digits
        scaled = self * scale
        if not abs(scaled) < 2.0**50:
            return round(self.pinned(), digits)
        whole = _nearest(scaled)
        # Python rounds the float's exact value, so what looks like a tie may not be one.
        if abs(scaled - whole) == 0.5 and (error := _product_error(self, scale)):
            whole = _nearest(scaled - (-0.25 if error > 0 else 0.25))
        return whole / scale

    def to_chips(self, chip: Fraction) -> Any:
        chips = to_chips(self.concrete, chip)[0]
        return recorded(Op.CHIPS, chips, self * chip.denominator / chip.numerator)


class Ratio(Number):
    """A fraction of this `kind`, perhaps not in its lowest terms. `bottom` is above zero."""

    __slots__ = ("bottom", "top")

    def __init__(self, tape: Tape, top: Any, bottom: Any, kind: type) -> None:
        self.tape, self.top, self.bottom = tape, top, bottom
        self.concrete = kind(concrete(top), concrete(bottom))

    def pinned(self) -> Any:
        return type(self.concrete)(pinned(self.top), pinned(self.bottom))

    def is_pinned(self) -> bool:
        return not any(isinstance(simplest(part), Traced) for part in (self.top, self.bottom))

    def __bool__(self) -> bool:
        return bool(self.top)

    def __abs__(self) -> Any:
        return ratio(abs(self.top), self.bottom, type(self.concrete))

    def __round__(self, digits: Any = None) -> Any:
        if digits is not None:
            scale = type(self.concrete)(10) ** pinned(digits)
            return round(self * scale) / scale
        whole, rest = divmod(2 * self.top + self.bottom, 2 * self.bottom)
        return whole - ((rest == 0) & whole % 2)


def truth(tape: Tape, term: int, value: bool) -> Any:
    proxy = Bool(tape, term, value)
    return proxy.pinned() if tape.real_truths else proxy


def ratio(top: Any, bottom: Any, kind: type = ExactFraction) -> Any:
    traced = next((part for part in (top, bottom) if isinstance(part, Traced)), None)
    return kind(top, bottom) if traced is None else Ratio(traced.tape, top, bottom, kind)


def recorded(op: Op, value: Any, a: Any, b: Any = None) -> Any:
    """The proxy for `value`, which the kernel gets by doing `op`."""
    a, b = simplest(a), simplest(b)
    if not isinstance(a, Traced) and not isinstance(b, Traced):
        return value
    tape = a.tape if isinstance(a, Traced) else b.tape
    term = tape.term(op, term_of(a, tape), None if b is None else term_of(b, tape))
    return _PROXIES[type(value)](tape, term, value)


def as_float(number: Any) -> Any:
    if isinstance(number, Ratio):
        return number.top / number.bottom
    if isinstance(number, Int):
        return recorded(Op.TO_FLOAT, float(number.concrete), number)
    return number if isinstance(number, Float) else float(number)


def terms_of(number: Any) -> tuple[Any, Any]:
    """The numerator and the denominator."""
    if isinstance(number, Ratio):
        return number.top, number.bottom
    return number.as_integer_ratio() if isinstance(number, Fraction) else (number, 1)


def _nearest(number: Any) -> Any:
    value = concrete(number)
    return recorded(Op.NEAREST, math.copysign(round(value), value), number)


def _product_error(a: Any, b: Any) -> Any:
    """What `a * b` lost when it was rounded."""
    x, y = concrete(a), concrete(b)
    return recorded(Op.PRODUCT_ERROR, float(Fraction(x) * Fraction(y) - Fraction(x * y)), a, b)


_PROXIES: dict[type, Any] = {int: Int, bool: truth, float: Float}
WHOLE, RATIONAL, INEXACT = range(3)
RANKS: dict[type, int] = dict.fromkeys((int, bool, PaddedInt, Int, Bool), WHOLE)
RANKS |= dict.fromkeys((Fraction, ExactFraction, Ratio), RATIONAL)
RANKS |= {float: INEXACT, Float: INEXACT}
"""An operation on two numbers is done in the higher of their ranks."""

_OPS: dict[Operation, tuple[Op, Op]] = {
    operator.add: (Op.ADD, Op.FLOAT_ADD),
    operator.sub: (Op.SUBTRACT, Op.FLOAT_SUBTRACT),
    operator.mul: (Op.MULTIPLY, Op.FLOAT_MULTIPLY),
    operator.truediv: (Op.MISSING, Op.FLOAT_DIVIDE),
    operator.floordiv: (Op.FLOOR_DIVIDE, Op.FLOAT_FLOOR_DIVIDE),
    operator.mod: (Op.MODULO, Op.FLOAT_MODULO),
    operator.lt: (Op.LESS, Op.FLOAT_LESS),
    operator.le: (Op.AT_MOST, Op.FLOAT_AT_MOST),
    operator.eq: (Op.EQUAL, Op.FLOAT_EQUAL),
    operator.ne: (Op.UNEQUAL, Op.MISSING),
}
_BITWISE = {operator.and_: Op.AND, operator.or_: Op.OR, operator.xor: Op.XOR}
_MIRRORED = {operator.gt: operator.lt, operator.ge: operator.le}
_COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne)
_NEUTRAL = {operator.add: 0, operator.sub: 0, operator.mul: 1, operator.floordiv: 1}
_HANDLE_IT_THEMSELVES = (Dropped, list, tuple, deque, type(None))


def _apply(operation: Operation, a: Any, b: Any) -> Any:
    if operation in _MIRRORED:
        operation, a, b = _MIRRORED[operation], b, a
    if type(a) not in RANKS or type(b) not in RANKS:
        if (
            isinstance(a, _HANDLE_IT_THEMSELVES)
            or isinstance(b, _HANDLE_IT_THEMSELVES)
            or str in (type(a), type(b))
        ):
            return NotImplemented
        return operation(pinned(a), pinned(b))
    rank = max(RANKS[type(a)], RANKS[type(b)])
    if operation not in _OPS:
        return _other_operation(operation, a, b, rank)
    a, b = simplest(a), simplest(b)
    if not isinstance(a, Traced) and not isinstance(b, Traced):
        return operation(a, b)
    if operation in DIVISIONS and not b:
        raise ZeroDivisionError
    if rank == RATIONAL:
        return _on_ratios(operation, a, b)
    if rank == INEXACT or operation is operator.truediv:
        return _on_floats(operation, a, b)
    return _on_integers(operation, a, b)


def _on_integers(operation: Operation, a: Any, b: Any) -> Any:
    value = operation(concrete(a), concrete(b))
    if type(a) is int and operation in (operator.add, operator.mul):
        a, b = b, a
    if type(b) is int and b == _NEUTRAL.get(operation):
        return Int(a.tape, a.term, value)
    if operation in _COMPARISONS and any(type(x) is int and abs(x) > _BEYOND_REACH for x in (a, b)):
        return value
    return recorded(_OPS[operation][0], value, a, b)


def _on_floats(operation: Operation, a: Any, b: Any) -> Any:
    if operation is operator.ne:
        return (a == b) ^ True
    if operation is operator.add and SUM_IS_COMPENSATED:
        _refuse_sum()
    if operation in _COMPARISONS:
        if RANKS[type(a)] == RATIONAL:
            return operation(*_comparable_floats(a, b))
        if RANKS[type(b)] == RATIONAL:
            return operation(*_comparable_floats(b, a)[::-1])
    # A large integer would be rounded first. The kernel gives up on one in a register.
    exact = operation in _COMPARISONS or RANKS[type(a)] == RANKS[type(b)] == WHOLE
    if exact and any(type(x) is int and abs(x) > 2**53 for x in (a, b)):
        return operation(pinned(a), pinned(b))
    value = operation(concrete(a), concrete(b))
    result = recorded(_OPS[operation][1], value, as_float(a), as_float(b))
    if operation is operator.truediv and (type(a), type(b)) == (Int, int) and b > 0:
        result.quotient = a, b
    return result


def _refuse_sum() -> None:
    """Floats that are added by anything but a `+` may be in the built-in `sum`.

    So may those in `items += map(sum, rows)`, unless the function has our own `sum`.
    """
    frame = outside_caller()
    code = frame.f_code
    has_built_in = "sum" in code.co_names and "sum" not in frame.f_globals
    if has_built_in or dis.opname[code.co_code[frame.f_lasti]] != "BINARY_OP":
        raise CannotFollow


def _comparable_floats(fraction: Any, number: Any) -> tuple[Any, Any]:
    """Two floats that compare exactly as a fraction and a float do."""
    top, bottom = terms_of(fraction)
    if any(type(part) is int and abs(part) > 2**53 for part in (top, bottom)):
        return pinned(fraction), pinned(number)
    if abs(number) == math.inf:
        return 0.0, number
    bottom = as_float(bottom)
    return as_float(top) - number * bottom, _product_error(number, bottom)


def _on_ratios(operation: Operation, a: Any, b: Any) -> Any:
    (top, bottom), (other_top, other_bottom) = terms_of(a), terms_of(b)
    kind = ExactFraction if ExactFraction in (type(concrete(a)), type(concrete(b))) else Fraction
    if operation is operator.mul:
        (top, other_bottom) = _cancelled(top, other_bottom)
        (other_top, bottom) = _cancelled(other_top, bottom)
        return ratio(top * other_top, bottom * other_bottom, kind)
    own, others = _cancelled(bottom, other_bottom)
    x, y = top * others, other_top * own
    if operation is operator.truediv:
        return ratio(-x, -y, kind) if other_top < 0 else ratio(x, y, kind)
    result = operation(x, y)
    whole = operation is operator.floordiv or operation in _COMPARISONS
    return result if whole else ratio(result, bottom * others, kind)


def _cancelled(a: Any, b: Any) -> tuple[Any, Any]:
    if type(a) is not int or type(b) is not int:
        return a, b
    common = math.gcd(a, b)
    return a // common, b // common


def _other_operation(operation: Operation, a: Any, b: Any, rank: int) -> Any:
    if operation in _BITWISE and rank == WHOLE:
        return recorded(_BITWISE[operation], operation(concrete(a), concrete(b)), a, b)
    if operation is operator.pow and outside_caller().f_globals.get("__name__") == "fractions":
        raise CannotFollow  # `Fraction.__pow__` has already made a float of its base
    b = pinned(b)
    if type(b) is int and b >= 0 and rank != INEXACT:
        if operation is operator.pow and b <= _MAX_POWER and b:
            return math.prod([a] * b)
        if operation in (operator.lshift, operator.rshift) and rank == WHOLE and b < 62:
            return a * 2**b if operation is operator.lshift else a // 2**b
    return operation(pinned(a), b)


give_operators(Number, _apply)


class CountingRandom(StreamRandom):
    """The proxy for `view.rng`. The number of draws so far is one more register."""

    def __init__(self, key: int, count: Any) -> None:
        self._key, self.count = key, count

    def getrandbits(self, k: int, /) -> int:
        if not 0 < (k := pinned(k)) <= 61:
            self._refuse()
        self.count += 1
        return recorded(Op.DRAW, draw(self._key, concrete(self.count)) >> 64 - k, self.count, k)  # type: ignore[no-any-return]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise Untabulable(Obstacle.DRAWS_UNTRACEABLY())

    seed = getstate = setstate = gauss = _refuse
