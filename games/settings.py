"""Reading a game's settings, and writing them as JSON values that lose nothing."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from games.errors import InputError, quote
from games.money import Amount, ExactFraction, exact, show
from games.spellings import spelling


def switch(value: object, what: str) -> bool:
    """Read a setting that is on or off."""
    if not isinstance(value, bool):
        raise InputError(f"{what} must be true or false, not {quote(value)}")
    return value


def choice(value: object, what: str, choices: tuple[str, ...]) -> str:
    """Read a word from a short list, in any letter case."""
    if spelling(value) not in choices:
        raise InputError(f"{what} cannot be {quote(value)}; choose from {', '.join(choices)}")
    return spelling(value)


def fraction(value: object, what: str) -> Fraction:
    """Read a number, or a percentage.

    >>> fraction("75%", "it"), fraction(0.75, "it")
    (Fraction(3, 4), Fraction(3, 4))
    """
    if isinstance(value, str) and (text := value.strip()).endswith("%"):
        return ExactFraction(exact(text[:-1], what), 100)
    return ExactFraction(exact(value, what))


def written(amount: Amount) -> int | str:
    """A whole amount as it is, and any other as exact text.

    >>> written(3), written(Fraction(3, 5)), written(Fraction(1, 3))
    (3, '0.6', '1/3')
    """
    if amount.denominator == 1:
        return amount.numerator
    return show(amount) if Fraction(show(amount)) == amount else str(amount)


def settings_in_words(settings: Mapping[str, Any]) -> str:
    """Settings as `--rule` takes them."""
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )
