"""Wagers with a number in them, such as `x1.5`. They are read when they are bet, and not listed."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from games.money import to_chips

HUNDREDTH = Fraction(1, 100)
_MAX_LENGTH, _MAX_NUMBER = 100, 1e15
_NUMBER = r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?:/([1-9]\d*))?"


def in_hundredths(number: float) -> int:
    """Rounded down, as a stake is: 1.1 + 2.2 is 330, and so is 3.309."""
    return to_chips(number, HUNDREDTH)[0]


def numbered_name(prefix: str, hundredths: int) -> str:
    whole, rest = divmod(abs(hundredths), 100)
    return f"{prefix}{'-' * (hundredths < 0)}{whole}" + f".{rest:02}".rstrip("0") * (rest > 0)


def read_numbered(name: object, prefixes: Iterable[str]) -> tuple[str, int] | None:
    """The prefix and the hundredths. With only one prefix, a number alone will do.

    >>> [read_numbered(name, ["x"]) for name in ("x1.5", "X 1.50", "1.5x", 1.509, "y1.5")]
    [('x', 150), ('x', 150), ('x', 150), ('x', 150), None]
    """
    return _read(str.__str__(str(name)), tuple(prefixes))


@lru_cache(maxsize=4096)
def _read(name: str, prefixes: tuple[str, ...]) -> tuple[str, int] | None:
    text = name.strip().lower().replace("\u00d7", "x") if len(name) <= _MAX_LENGTH else ""
    for prefix, form in _forms(prefixes):
        if found := form.fullmatch(text):
            number = float(found[1]) / float(found[2] or 1)
            return prefix, in_hundredths(max(-_MAX_NUMBER, min(number, _MAX_NUMBER)))
    return None


@lru_cache(maxsize=32)
def _forms(prefixes: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    forms = []
    for prefix in prefixes:
        word = re.escape(prefix.removesuffix("-"))
        # Only the prefix's own hyphen is no minus sign.
        gap = r"(?:\s*-|[\s_]*)" if prefix.endswith("-") else r"\s*"
        forms.append((prefix, re.compile(f"{word}{gap}{_NUMBER}")))
        if len(prefixes) == 1:
            forms.append((prefix, re.compile(rf"{_NUMBER}\s*(?:{word})?")))
    return forms
