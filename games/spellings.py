"""Other spellings of the words that a game shows. A comparison with one is never silently false."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, Self

from games.errors import HouseEdgeError, quote
from games.money import Proxy

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_same_text = str.__eq__


class SpellingError(HouseEdgeError, TypeError):
    """A comparison that could never be true. As a `ValueError` it would pass for "not found"."""


def never_equal(value: object, other: object, fix: str | None = None) -> SpellingError:
    right = quote(str(value))
    return SpellingError(f"{right} never equals {quote(other)}; {fix or f'write {right}'}")


def spelling(name: object) -> str:
    """A typed name without its letter case and spacing: `Dozen 2` is `dozen-2`."""
    return _spelling(str.__str__(str(name)))


@lru_cache(maxsize=1024)
def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().lower())


def bare(name: object) -> str:
    """Its `spelling`, with only those hyphens that are signs or that keep numbers apart.

    >>> bare("Dozen 2"), bare("17 20"), bare(-1)
    ('dozen2', '17-20', '-1')
    """
    return re.sub(r"(?<=[a-z])-|-(?=[a-z])", "", spelling(name))


def as_int(value: object) -> object:
    """A whole number of any type, such as `17.0` or NumPy's, as an `int`. All else is unchanged."""
    if not isinstance(value, str | int | Proxy) and isinstance(value, Real | Decimal):
        with suppress(OverflowError, ValueError):  # infinity and NaN
            if (number := math.floor(value)) == value:
                return number
    return value


def is_placeholder(value: object) -> bool:
    """Whether it stands for "nothing yet", as `None`, `""`, `"?"` and `-1` do."""
    if isinstance(value, str):
        return spelling(value) in ("none", "n/a") or not any(map(str.isalnum, value))
    return value is False or not isinstance(number := as_int(value), int) or number < 0


def spells_number(text: object, number: int) -> bool:
    """Whether it is the number in digits or as a word."""
    digits = str(number)
    words = _NUMBER_WORDS[number : number + 1] if digits.isdecimal() else ()
    return isinstance(text, str) and spelling(text) in (digits, *words)


class Vocabulary:
    """The values that a field can have, and other words that people use for some of them.

    Unless they are `complete`, the start of a value may well be another value.
    """

    def __init__(
        self, texts: Iterable[str], synonyms: Mapping[str, str] | None = None, complete: bool = True
    ) -> None:
        self.texts, self.synonyms = frozenset(map(str.__str__, texts)), synonyms or {}
        self.complete = complete

    @cached_property
    def bare_texts(self) -> frozenset[str]:
        return frozenset(map(bare, self.texts))


class Word(str):
    """A value of a field, such as `red`. It is text, but refuses to be compared with `"Red"`.

    It cannot equal its other spellings instead, as equal values must have one hash.

    >>> red, black = words("red", "black")
    >>> red == "red", red == "black", red == "", red == None
    (True, False, False, False)
    >>> red == "R"
    Traceback (most recent call last):
    games.spellings.SpellingError: 'red' never equals 'R'; write 'red'
    """

    __slots__ = ("vocabulary",)
    vocabulary: Vocabulary

    def __new__(cls, text: str, vocabulary: Vocabulary) -> Self:
        word = super().__new__(cls, text)
        word.vocabulary = vocabulary
        return word

    def __eq__(self, other: object) -> bool:
        if type(other) is str and other in self.vocabulary.texts:
            return _same_text(self, other)  # the usual case, so it is kept quick
        if (same := _same_text(self, other)) is not True and self._is_meant_by(other):
            raise never_equal(self, other)
        return same

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def _is_meant_by(self, other: object) -> bool:
        """Whether it is this word in another case or spacing, cut short, or as a synonym."""
        other = as_int(other)
        if isinstance(other, Word | bool) or not isinstance(other, str | int):
            return False
        vocabulary = self.vocabulary
        return other not in vocabulary.texts and _means(other, str(self), vocabulary)

    def __reduce__(self) -> tuple[Any, ...]:
        return Word, (str(self), self.vocabulary)

    def __deepcopy__(self, memo: object) -> Self:
        return self


@lru_cache(maxsize=4096, typed=True)
def _means(other: str | int, word: str, vocabulary: Vocabulary) -> bool:
    typed = bare(other)
    if typed == bare(word) or typed in vocabulary.synonyms.get(word, "").split():
        return True
    if not vocabulary.complete or typed in vocabulary.bare_texts or is_placeholder(other):
        return False
    if word.isdecimal():
        return len(word) < 3 and spells_number(other, int(word))
    if typed[-1].isdigit():  # 3 is short for "3 caught", but not for "30 caught"
        return spelling(word).startswith(f"{spelling(other)}-")
    return bare(word).startswith(typed) or typed == f"{bare(word)}s"


def words(*texts: str, **synonyms: str) -> tuple[Word, ...]:
    """A field's values. A keyword lists the synonyms of one, each as it is when `bare`."""
    vocabulary = Vocabulary(texts, synonyms)
    return tuple(Word(text, vocabulary) for text in texts)


class PaddedInt(int):
    """A number that is spelt with a leading zero. 00 equals 0, but a bet on it backs `00`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"0{int(self)}"
