"""What each operation of a trace means. The interpreter and the native code are both made from it.

Each gives just what Python would. Where it cannot, as when an integer passes 2^62, it gives up,
and the session is left to `loop`. A guard has already shown any divisor not to be 0.
"""

from collections.abc import Callable

from agents.streams import GOLDEN, MIX_1, MIX_2
from games.money import FLOAT_NOISE
from houseedge.engines.proxies.tape import MAX_INTEGER, Op
from houseedge.engines.table.machine import INTEGER, Machine, Value
from houseedge.engines.tabulator.registers import RNG_KEY

Meaning = Callable[[Machine, Value, Value], Value]
"""An operation with one operand ignores the second."""
_MAX_EXACT, _MAX_FLOAT_CHIPS = 2**53, 1e12


def _in_range(m: Machine, whole: Value) -> Value:
    m.require(whole.within(MAX_INTEGER))
    return whole


def _a_number(m: Machine, real: Value) -> Value:
    m.require(real.equals(real))
    return real


def _multiply(m: Machine, x: Value, y: Value) -> Value:
    both = m.builder.smul_with_overflow(x.raw, y.raw)
    product, wrapped = (Value(m.builder, m.builder.extract_value(both, part)) for part in (0, 1))
    m.require(wrapped ^ 1)
    return _in_range(m, product)


def _floor_divide(m: Machine, x: Value, y: Value) -> Value:
    x = (y < 0).choose(-x, x)
    sign = x >> 63  # below zero, x // y is ~(~x // y)
    return (x ^ sign).unsigned_quotient(abs(y)) ^ sign


def _gcd(m: Machine, x: Value, y: Value) -> Value:
    builder, starts = m.builder, (abs(x), abs(y))
    before, test, step, done = builder.block, *(builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    x, y = (Value(builder, builder.phi(INTEGER)) for _ in starts)
    builder.cbranch(y.equals(0).raw, done, step)
    builder.position_at_end(step)
    for variable, start, following in zip((x, y), starts, (y, x.remainder(y)), strict=True):
        variable.raw.add_incoming(start.raw, before)
        variable.raw.add_incoming(following.raw, step)
    builder.branch(test)
    builder.position_at_end(done)
    return x


def drawn(key: Value, counter: Value) -> Value:
    """`agents.streams.draw`."""
    z = key + counter * GOLDEN
    z = (z ^ z.unsigned_shift(30)) * MIX_1
    z = (z ^ z.unsigned_shift(27)) * MIX_2
    return z ^ z.unsigned_shift(31)


def _draw(m: Machine, count: Value, bits: Value) -> Value:
    return drawn(m.load(RNG_KEY), count).unsigned_shift(m.integer(64) - bits)


def _to_float(m: Machine, x: Value, _: Value) -> Value:
    m.require(x.within(_MAX_EXACT))
    return x.to_float()


def _float_divmod(x: Value, y: Value) -> tuple[Value, Value]:
    """As Python's: the remainder has the divisor's sign, and so has a remainder of zero."""
    rest = x.remainder(y)
    across = rest.differs(0) & ((y < 0) ^ (rest < 0))
    quotient = (x - rest) / y
    quotient = across.choose(quotient - 1, quotient)
    whole = quotient.call("floor")
    whole = (quotient - whole > 0.5).choose(whole + 1, whole)
    return whole.call("copysign", x / y), across.choose(rest + y, rest).call("copysign", y)


def _floor(m: Machine, x: Value, _: Value) -> Value:
    m.require(abs(x) < MAX_INTEGER)
    return x.call("floor").to_integer()


def _chips(m: Machine, x: Value, _: Value) -> Value:
    """`to_chips`, on a float that is a little rounded itself: too near the line, it cannot tell."""
    nearest = x.call("rint")
    gap, noise = abs(x - nearest), x * FLOAT_NOISE
    m.require((x >= 0) & (x < _MAX_FLOAT_CHIPS) & ((gap <= noise * 0.98) | (gap >= noise * 1.02)))
    return (gap <= noise).choose(nearest, x).to_integer()


_ON_INTEGERS: dict[Op, Meaning] = {
    Op.MOVE: lambda m, x, y: x,
    Op.ADD: lambda m, x, y: _in_range(m, x + y),
    Op.SUBTRACT: lambda m, x, y: _in_range(m, x - y),
    Op.MULTIPLY: _multiply,
    Op.FLOOR_DIVIDE: _floor_divide,
    Op.MODULO: lambda m, x, y: x - _floor_divide(m, x, y) * y,
    Op.AND: lambda m, x, y: _in_range(m, x & y),
    Op.OR: lambda m, x, y: x | y,
    Op.XOR: lambda m, x, y: _in_range(m, x ^ y),
    Op.MIN: lambda m, x, y: (y < x).choose(y, x),
    Op.MAX: lambda m, x, y: (y > x).choose(y, x),
    Op.GCD: _gcd,
    Op.LESS: lambda m, x, y: x < y,
    Op.AT_MOST: lambda m, x, y: x <= y,
    Op.EQUAL: lambda m, x, y: x.equals(y),
    Op.UNEQUAL: lambda m, x, y: x.differs(y),
    Op.LOOK_UP: lambda m, index, table: m.look_up(table + index),
    Op.DRAW: _draw,
    Op.TO_FLOAT: _to_float,
}
_ON_FLOATS: dict[Op, Meaning] = {
    Op.FLOAT_ADD: lambda m, x, y: x + y,
    Op.FLOAT_SUBTRACT: lambda m, x, y: x - y,
    Op.FLOAT_MULTIPLY: lambda m, x, y: x * y,
    Op.FLOAT_DIVIDE: lambda m, x, y: x / y,
    Op.FLOAT_FLOOR_DIVIDE: lambda m, x, y: _float_divmod(x, y)[0],
    Op.FLOAT_MODULO: lambda m, x, y: _float_divmod(x, y)[1],
    Op.FLOAT_MIN: _ON_INTEGERS[Op.MIN],
    Op.FLOAT_MAX: _ON_INTEGERS[Op.MAX],
    Op.PRODUCT_ERROR: lambda m, x, y: x.call("fma", y, -(x * y)),
    Op.ABSOLUTE: lambda m, x, y: abs(x),
    Op.NEAREST: lambda m, x, y: x.call("rint"),
    Op.ROOT: lambda m, x, y: x.call("sqrt"),
    Op.FLOAT_LESS: _ON_INTEGERS[Op.LESS],
    Op.FLOAT_AT_MOST: _ON_INTEGERS[Op.AT_MOST],
    Op.FLOAT_EQUAL: _ON_INTEGERS[Op.EQUAL],
    Op.FLOOR: _floor,
    Op.CHIPS: _chips,
}
OPERATIONS = (*_ON_INTEGERS, *_ON_FLOATS)
GUARDS = {
    Op.IF_LESS: Op.LESS,
    Op.IF_AT_MOST: Op.AT_MOST,
    Op.IF_EQUAL: Op.EQUAL,
    Op.IF_UNEQUAL: Op.UNEQUAL,
}
"""Each goes straight on if its comparison holds, and else jumps."""


def result_of(m: Machine, op: Op, x: Value, y: Value) -> Value:
    """Emit one of the `OPERATIONS`. A float may come as itself, or as a register's bits."""
    if op in _ON_INTEGERS:
        return _ON_INTEGERS[op](m, x.bits(), y.bits()).bits()
    result = _ON_FLOATS[op](m, x.from_bits(), y.from_bits())
    return _a_number(m, result) if result.is_float else result.bits()


def holds(m: Machine, guard: Op, x: Value, y: Value) -> Value:
    return _ON_INTEGERS[GUARDS[guard]](m, x.bits(), y.bits())
