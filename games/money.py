"""Exact money. People speak in credits; ledgers count whole chips."""

import math
import numbers
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from games.errors import InputError, quote

Amount = int | Fraction
"""Credits, exactly: an `int` when whole."""

Number = int | float | Fraction | Decimal
"""Credits as a user may give them."""

MAX_CHIPS = 10**300
"""The largest stake. Summaries are floats, which end a little past this."""

_MAX_PLACES = 1000
FLOAT_NOISE = 1e-13
_WRITTEN = re.compile(
    r"[+-]?(\d{1,310}/\d{1,310}|(\d{1,310}\.?\d{0,310}|\.\d{1,310})(e[+-]?\d{1,3})?)"
)
_AS_RATIO = re.compile(r"(.?[<>^])?([-+ ]?)([1-9]\d*)?([,_]?)")
_AS_DECIMAL = re.compile(r".*?(?:\.(\d+))?([eEfFgG%])")


def _keeping_class(operation: Callable[..., Any]) -> Callable[..., Any]:
    def method(*operands: Any, **named: Any) -> Any:
        result = operation(*operands, **named)
        if type(result) is Fraction:
            result.__class__ = ExactFraction  # it is new, and this is far quicker than a copy
        return result

    return method


class ExactFraction(Fraction):
    """A `Fraction` that takes format specifications, as Python's own does only from 3.13 on.

    An amount is an `int` until it is not whole, so `f"{balance:.2f}"` would fail in mid-run.

    >>> f"{ExactFraction(199, 2) / 3 + 1:.2f}"
    '34.17'
    """

    __slots__ = ()

    def __format__(self, spec: str) -> str:
        try:
            return super().__format__(spec)
        except (TypeError, ValueError):
            if ratio := _AS_RATIO.fullmatch(spec):
                align, sign, width, group = ratio.groups("")
                under = f"/{self.denominator:{group}}" * (self.denominator > 1)
                return format(f"{self.numerator:{sign}{group}}{under}", f"{align or '>'}{width}")
            if not (decimal := _AS_DECIMAL.fullmatch(spec)):
                raise
        places, kind = int(decimal[1] or 6), decimal[2]
        # Rounded while still exact: as a float, 2.675 is a little less than that.
        rounded = round(self, places + 2 * (kind == "%")) if kind in "fF%" else self
        return format(math.copysign(rounded, self), spec)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"


for _name in (
    *(f"__{r}{op}__" for op in ("add", "sub", "mul", "truediv", "mod", "pow") for r in ("", "r")),
    *("__neg__", "__pos__", "__abs__", "__round__"),
):
    setattr(ExactFraction, _name, _keeping_class(getattr(Fraction, _name)))


def with_exact_fractions(_: type, fields: list[Any]) -> list[Any]:
    """An attrs `field_transformer`: each field that is a `Fraction` takes format specifications."""
    return [f.evolve(converter=_as_exact) if f.type in (Fraction, Amount) else f for f in fields]


def _as_exact(value: object) -> object:
    return ExactFraction(value) if type(value) is Fraction else value


class Proxy:
    """Takes a value's place while a strategy is traced. It converts itself, and stays traced."""

    __slots__ = ()

    def to_chips(self, chip: Fraction) -> int:
        raise NotImplementedError

    def to_credits(self, chip: Fraction) -> Amount:
        raise NotImplementedError

    def for_text(self) -> Any:
        """The real value, to be written as text."""
        raise NotImplementedError

    def through(self, function: Callable[[Any], Any]) -> Any:
        """What a function that needs the real value gives for it."""
        raise NotImplementedError


def call_with_real(function: Callable[[Any], Any], value: Any) -> Any:
    """`function(value)`, even if that is a proxy for an outcome, whose attributes are fields."""
    return type(value).through(value, function) if isinstance(value, Proxy) else function(value)


_fraction = lru_cache(maxsize=16_384)(ExactFraction)
"""Looking one up takes a tenth as long as making it."""


def tidy(amount: Fraction) -> Amount:
    """The same amount, as an `int` if it is whole."""
    if amount.denominator == 1:
        return amount.numerator
    return amount if type(amount) is ExactFraction else ExactFraction(amount)


def exact(value: object, what: str) -> Amount:
    """Read a finite number or its text (`2`, `0.29`, `1/3`, `1e6`). A float means what it shows."""
    if type(value) is int:
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return tidy(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | numbers.Real | Decimal):
        text = str(value).strip().lower().replace("_", "")
        if _WRITTEN.fullmatch(text) and not re.search(r"/0+$", text):
            return tidy(Fraction(text))
    raise InputError(f"{what} must be a finite number, such as 10 or 2.5, not {quote(value)}")


def positive(value: object, what: str) -> Amount:
    """Read a number above zero."""
    amount = exact(value, what)
    if amount <= 0:
        raise InputError(f"{what} must be above zero, not {show(amount)}")
    return amount


def whole(value: object, what: str, least: int = 0, most: int = 2**62) -> int:
    """Read a whole number within bounds."""
    try:
        number = exact(value, what)
    except InputError:
        number = None
    if not isinstance(number, int) or number < least:
        shown = quote(value) if number is None else show(number)
        raise InputError(f"{what} must be a whole number from {least:,} up, not {shown}")
    if number > most:
        raise InputError(f"{what} can be at most {most:,}, not {show(number)}")
    return number


def to_chips(amount: Amount | float, chip: Fraction) -> tuple[int, bool]:
    """Round credits down to chips, and say whether anything was cut off.

    A float within rounding noise of a whole chip is that chip: 0.29 is 29 chips, not 28.
    """
    if isinstance(amount, Proxy):
        return amount.to_chips(chip), False
    (top, bottom), (chip_top, chip_bottom) = amount.as_integer_ratio(), chip.as_integer_ratio()
    top, bottom = top * chip_bottom, bottom * chip_top
    chips, rest = divmod(top, bottom)
    if rest and isinstance(amount, float):
        up = 2 * rest > bottom
        if (bottom - rest if up else rest) / top < FLOAT_NOISE:
            return chips + up, False
    return chips, rest > 0


def to_credits(chips: int, chip: Fraction) -> Amount:
    """Chips as exact credits."""
    if isinstance(chips, Proxy):
        return chips.to_credits(chip)
    top, bottom = chip.as_integer_ratio()
    top *= chips
    return _fraction(top, bottom) if top % bottom else top // bottom


def plain(amount: Amount) -> int | float:
    """An amount as a JSON number. Whole amounts stay exact, and one past any float is rounded."""
    if amount.denominator == 1 or abs(int(amount)) >= sys.float_info.max:
        return round(amount)
    return float(amount)


def show(amount: Amount | float) -> str:
    """An amount in plain ASCII digits: exact where a short decimal is, else to six places.

    One below 0.001 gets six significant digits instead.
    """
    if isinstance(amount, Proxy):
        return show(amount.for_text())
    value = Fraction(str(amount)) if isinstance(amount, float) else amount
    if abs(int(value)) >= MAX_CHIPS * 10**20:
        return f"{'-' if value < 0 else ''}1e{math.log10(abs(int(value))):.0f}"
    places = next((n for n in range(19) if 10**n % value.denominator == 0), 6)
    if (
        places == 6
        and 10**6 % value.denominator
        and 1000 * abs(value.numerator) < value.denominator
    ):
        places = 6 + int(math.log10(value.denominator) - math.log10(abs(value.numerator)))
    return _to_places(value, min(places, _MAX_PLACES))


def in_full(amount: Amount | float) -> str:
    """An amount as a log has it: its whole decimal, or else a fraction. A float is as it prints."""
    value = Fraction(str(amount)) if isinstance(amount, float) else amount
    if max(abs(value.numerator), value.denominator) >= 10**_MAX_PLACES:
        return show(value)
    most = value.denominator.bit_length()
    if 10**most % value.denominator:
        return f"{value.numerator}/{value.denominator}"
    return _to_places(value, most).rstrip("0").removesuffix(".")


def _to_places(value: Amount, places: int) -> str:
    units, rest = divmod(round(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{units}" + (f".{rest:0{places}}" if places else "")
