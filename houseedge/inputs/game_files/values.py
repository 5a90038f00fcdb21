"""What every game file has, and its kinds of value: names, numbers, odds and weights."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import attrs
from msgspec import Meta
from msgspec.structs import asdict

from games.errors import InputError, quote, suggest
from games.game import Game
from games.money import Amount, exact, positive, show, tidy, whole
from games.settings import written
from games.spellings import spelling
from houseedge.inputs.validation import Section, described, field_name, validate

MAX_OUTCOMES = 10_000
MAX_CELLS = 1_000_000
"""Outcomes times lines of odds. A log's header lists them all."""
MAX_WEIGHT = 10**100
"""The most that a game's weights may add up to, once they are whole."""
MAX_NUMBER = 10**30
MAX_NAME = 60
TOP_KEYS = "format name description stake tickets settings dice wheel prizes wagers".split()
"""These cannot name a pocket, a prize or a symbol: TOML puts a key into the last [table] above it,
which is easy to overlook. The list is part of the format: a longer one would refuse old files."""
MISPLACED = "it belongs to the whole game, so move it above the first [table]"

Key = TypeVar("Key")

_RATIO = re.compile(r"([\d._]+) ?(:|to|for) ?([\d._]+)")
_RANGE = re.compile(r"(\d{1,9})-(?:to-)?(\d{1,9})")


class GameSection(Section):
    hints: ClassVar[Mapping[str, str]] = dict.fromkeys(TOP_KEYS, MISPLACED)

    def given(self, *but: str) -> dict[str, Any]:
        """Its values, as keyword arguments."""
        return {k: v for k, v in asdict(self).items() if v is not None and k not in ("key", *but)}


@attrs.define
class Settings:
    """The file's named numbers, and which of them it has used so far."""

    values: dict[str, Amount] = attrs.Factory(dict)
    used: set[str] = attrs.Factory(set)


SETTINGS: ContextVar[Settings] = ContextVar("settings")
"""Those of the file that is being read."""


def read_name(value: object, key: str) -> str:
    text = str(whole_number(-MAX_NUMBER)(value, key)) if type(value) is int else value
    name = " ".join(validate(text, str, key).split())
    if not 0 < len(name) <= MAX_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise InputError(f"{key} must be 1 to {MAX_NAME} printable characters long; rename it")
    return name


def read_number(value: object, key: str) -> Amount:
    """A number, its text (`"1/3"`), or the name of a setting."""
    if isinstance(value, str) and value.strip()[:1].isalpha():
        name, known = field_name(value), SETTINGS.get().values
        if name not in known:
            fix = suggest(name, known) if known else "write a number, or add it to [settings]"
            raise InputError(f"{key} is {quote(value)}, which is no number and no setting; {fix}")
        SETTINGS.get().used.add(name)
        return known[name]
    if isinstance(value, dict | list):
        raise InputError(
            f"{key} must be a number, not {described(value)}; a name with a dot in it needs quotes"
        )
    number = exact(str(value) if isinstance(value, Decimal) else value, key)
    if max(abs(number.numerator), number.denominator) > MAX_NUMBER:
        raise InputError(f"{key} has more than 30 digits; round it")
    return number


def read_positive(value: object, key: str) -> Amount:
    return positive(read_number(value, key), key)


def whole_number(least: int, most: int = MAX_NUMBER) -> Callable[[Any, str], int]:
    return lambda value, key: whole(read_number(value, key), key, least, most)


def read_span(value: object, key: str) -> range | None:
    """The whole numbers that text such as `"4-10"` stands for, both ends included."""
    ends = isinstance(value, str) and _RANGE.fullmatch(spelling(value.replace("\u2013", "-")))
    if not ends:
        return None
    if int(ends[1]) > int(ends[2]):
        raise InputError(f'{key} runs backwards; write "{ends[2]}-{ends[1]}"')
    return range(int(ends[1]), int(ends[2]) + 1)


def read_odds(value: object, key: str) -> Amount:
    """Net odds: a number, or `"3 to 2"`, `"3:2"` or `"5 for 2"`, which are all the same."""
    if isinstance(value, str) and (ratio := _RATIO.fullmatch(" ".join(value.lower().split()))):
        paid, staked = read_number(ratio[1], key), read_positive(ratio[3], key)
        odds = tidy(Fraction(paid, staked) - (ratio[2] == "for"))
    else:
        odds = read_number(value, key)
    if odds < -1:
        raise InputError(f"{key} of {show(odds)} would lose more than the stake; use -1 or more")
    return odds


Name = Annotated[str, read_name]
Number = Annotated[Amount, read_number]
Positive = Annotated[Amount, read_positive]
Whole = Annotated[int, whole_number(0)]
Count = Annotated[int, whole_number(1)]
Odds = Annotated[Amount, read_odds]
Pays = Annotated[dict[Name, Any], Meta(description="a [pays] table, with what each win pays")]


class FileGame(Game):
    """A game that was read from a file."""

    description: str
    values: Mapping[str, Amount]
    variant: str | None = None

    @property
    def settings(self) -> Mapping[str, Any]:
        variant = {"variant": self.variant} if self.variant else {}
        return variant | {name: written(value) for name, value in self.values.items()}


class GameFile(Section, kw_only=True):
    """A whole file. Each kind of game adds its own keys in a subclass."""

    format: Any = None
    name: Name | None = None
    description: str = ""
    stake: Positive = 1
    settings: Any = None
    named_tables: ClassVar[tuple[str, ...]] = ()
    """Its tables whose keys are the author's own names, where a misplaced key would pass."""

    def game(self, name: str, folder: Path) -> FileGame:
        """Any other file that this one names is looked for in `folder`."""
        raise NotImplementedError


def whole_weights(key: str, weights: Mapping[Key, Amount]) -> dict[Key, int]:
    """Weights in the same proportions, all whole."""
    if len(weights) > MAX_OUTCOMES:
        raise too_many_outcomes(key, "merge some")
    scale = common_denominator(key, "weights", weights.values())
    if scale * sum(weights.values()) > MAX_WEIGHT:
        raise InputError(
            f"{key} has weights whose common denominator passes 1e100; use whole weights"
        )
    return {name: int(weight * scale) for name, weight in weights.items()}


def common_denominator(key: str, what: str, numbers: Iterable[Amount]) -> int:
    """Without a limit, an exact sum of unlike fractions grows with every term."""
    scale = 1
    for denominator in {number.denominator for number in numbers}:
        if (scale := math.lcm(scale, denominator)) > MAX_WEIGHT:
            raise InputError(f"{key} has {what} whose common denominator passes 1e100; round them")
    return scale


def too_many_outcomes(key: str, fix: str) -> InputError:
    return InputError(f"{key} gives more than {MAX_OUTCOMES:,} outcomes, the limit; {fix}")
