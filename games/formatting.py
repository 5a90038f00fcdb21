"""Gives `Fraction` the format specifications that it has from Python 3.13 on.

An amount is an `int` until it is not whole, so `f"{balance:.2f}"` would fail in mid-run. A
subclass would not mend that: `balance - 100` is a plain `Fraction` again, and slower to get.
Only what Python itself refuses is taken over.
"""

import math
import re
import sys
from fractions import Fraction

_AS_RATIO = re.compile(r"(.?[<>^])?([-+ ]?)([1-9]\d*)?([,_]?)")
_AS_DECIMAL = re.compile(r".*?(?:\.(\d+))?([eEfFgG%])")
_pythons_own = Fraction.__format__


def _format(value: Fraction, spec: str) -> str:
    try:
        return _pythons_own(value, spec)
    except (TypeError, ValueError):
        if ratio := _AS_RATIO.fullmatch(spec):
            align, sign, width, group = ratio.groups("")
            under = f"/{value.denominator:{group}}" * (value.denominator > 1)
            return format(f"{value.numerator:{sign}{group}}{under}", f"{align or '>'}{width}")
        if not (decimal := _AS_DECIMAL.fullmatch(spec)):
            raise
    places, kind = int(decimal[1] or 6), decimal[2]
    # Rounded while still exact: as a float, 2.675 is a little less than that.
    rounded = round(value, places + 2 * (kind == "%")) if kind in "fF%" else value
    return format(math.copysign(rounded, value), spec)


def allow_format_specs() -> None:
    if sys.version_info < (3, 13):
        Fraction.__format__ = _format  # type: ignore[assignment, method-assign]
