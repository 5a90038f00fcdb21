"""What `operations` are written with: numbers whose arithmetic emits LLVM's instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

INTEGER, FLOAT, TRUTH = ir.IntType(64), ir.DoubleType(), ir.IntType(1)
_LIKELY = [2_000, 1]


def _arithmetic(on_integers: str, on_floats: str = "") -> Callable[["Value", "Operand"], "Value"]:
    def emit(x: "Value", y: "Operand") -> "Value":
        instruction = getattr(x.builder, on_floats if x.is_float else on_integers)
        return Value(x.builder, instruction(x.raw, x.like(y)))

    return emit


def _comparison(sign: str) -> Callable[["Value", "Operand"], "Value"]:
    def emit(x: "Value", y: "Operand") -> "Value":
        instruction = x.builder.fcmp_ordered if x.is_float else x.builder.icmp_signed
        return Value(x.builder, instruction(sign, x.raw, x.like(y)))

    return emit


class Value:
    """An integer of 64 bits, which wraps; a float; or a truth. Any test of a NaN is false."""

    def __init__(self, builder: Any, raw: Any) -> None:
        self.builder, self.raw, self.is_float = builder, raw, raw.type == FLOAT

    __add__, __sub__ = _arithmetic("add", "fadd"), _arithmetic("sub", "fsub")
    __mul__, __truediv__ = _arithmetic("mul", "fmul"), _arithmetic("", "fdiv")
    __and__, __or__, __xor__ = _arithmetic("and_"), _arithmetic("or_"), _arithmetic("xor")
    __rshift__, unsigned_shift = _arithmetic("ashr"), _arithmetic("lshr")
    unsigned_quotient, remainder = _arithmetic("udiv"), _arithmetic("urem", "frem")
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    equals, differs = _comparison("=="), _comparison("!=")

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the code runs: use choose or require")

    def __neg__(self) -> "Value":
        negate = self.builder.fneg if self.is_float else self.builder.neg
        return Value(self.builder, negate(self.raw))

    def __abs__(self) -> "Value":
        return self.call("fabs") if self.is_float else (self < 0).choose(-self, self)

    def like(self, other: "Operand") -> Any:
        """For LLVM. A plain number takes this value's type."""
        if isinstance(other, Value):
            return other.raw
        return self.raw.type(float(other) if self.is_float else other)

    def choose(self, if_true: "Value", if_false: "Operand") -> "Value":
        chosen = self.builder.select(self.raw, if_true.raw, if_true.like(if_false))
        return Value(self.builder, chosen)

    def within(self, most: int) -> "Value":
        """`abs(self) <= most`, for an integer, in one comparison."""
        shifted = (self + most).raw
        return Value(self.builder, self.builder.icmp_unsigned("<=", shifted, INTEGER(2 * most)))

    def call(self, intrinsic: str, *others: "Operand") -> "Value":
        """One of LLVM's own functions of floats."""
        signature = ir.FunctionType(FLOAT, [FLOAT] * (1 + len(others)))
        function = self.builder.module.declare_intrinsic(f"llvm.{intrinsic}", [FLOAT], signature)
        return Value(self.builder, self.builder.call(function, [self.raw, *map(self.like, others)]))

    def to_float(self) -> "Value":
        return Value(self.builder, self.builder.sitofp(self.raw, FLOAT))

    def to_integer(self) -> "Value":
        """Rounded towards zero. It must fit."""
        return Value(self.builder, self.builder.fptosi(self.raw, INTEGER))

    def from_bits(self) -> "Value":
        """The float that a register holds. A float stays as it is."""
        return Value(self.builder, self.builder.bitcast(self.raw, FLOAT))

    def bits(self) -> "Value":
        """As a register holds it."""
        convert = self.builder.bitcast if self.is_float else self.builder.zext
        return Value(self.builder, convert(self.raw, INTEGER))


Operand = Value | float


class Machine:
    """What an operation can reach: the registers, the look-up tables, and a block to give up at."""

    def __init__(self, builder: Any, registers: Any, tables: Any, given_up: Any) -> None:
        self.builder, self.given_up = builder, given_up
        self._registers, self._tables = registers, tables

    def integer(self, number: int) -> Value:
        return Value(self.builder, INTEGER(number))

    def load(self, register: Value | int) -> Value:
        return Value(self.builder, self.builder.load(self._address(self._registers, register)))

    def store(self, register: Value | int, value: Value) -> None:
        self.builder.store(value.bits().raw, self._address(self._registers, register))

    def look_up(self, place: Value) -> Value:
        return Value(self.builder, self.builder.load(self._address(self._tables, place)))

    def require(self, truth: Value, otherwise: Any = None) -> None:
        """Go on only if it holds. If not, give up, or go to the block `otherwise`."""
        onward = self.builder.append_basic_block()
        jump = self.builder.cbranch(truth.raw, onward, otherwise or self.given_up)
        if otherwise is None:
            jump.set_weights(_LIKELY)
        self.builder.position_at_end(onward)

    def _address(self, array: Any, place: Value | int) -> Any:
        offset = place.raw if isinstance(place, Value) else INTEGER(place)
        return self.builder.gep(array, [offset], inbounds=True)
