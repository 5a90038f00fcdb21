"""One section of a floor's description, whose errors name the key at fault."""

import datetime
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeGuard, TypeVar

from agents.table import DAY, HOUR, MINUTE, SECOND
from games.errors import InputError, quote, suggest
from games.game import spelling
from games.money import exact, show, whole
from houseedge.display.numbers import counted
from houseedge.floor.plan import Duration, Exponential, Range, Uniform
from houseedge.inputs.options import unlimited
from houseedge.inputs.rules import read_chips

Value = TypeVar("Value")
MAX_HOURS = 10_000
MAX_NAMED = 100
_LONGEST_NAME = 40
_NAME = re.compile(rf"[^@\x00-\x1f\x7f-\x9f]{{1,{_LONGEST_NAME}}}")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d))?(?::(\d\d))?\s*(?:([ap])\.?m\.?)?")
_PACE = "set the pace with betting_seconds and settling_seconds"
_TRADE_TERMS = {
    "bankroll": "buy_in buyin budget",
    "stake": "bet average_bet avg_bet bet_size",
    "table_min": "minimum min_bet minimum_bet",
    "table_max": "maximum max_bet maximum_bet",
    "cost_per_hour": "dealer_cost wage wages",
    "betting_seconds": "rounds_per_hour hands_per_hour spins_per_hour decisions_per_hour",
}
"""What people call a key, where that looks nothing like it, or looks like another."""


class Section:
    """Keys may be typed in any letter case, and with `-` for `_`. None counts as left out."""

    def __init__(self, path: str, data: object, keys: Sequence[str]) -> None:
        self.path = path
        if not isinstance(data, Mapping):
            raise InputError(f"{path} must be a section; write [{path}], with its keys under it")
        self._values: dict[str, Any] = {}
        for typed, value in data.items():
            key = spelling(typed).replace("-", "_")
            if key not in keys:
                fix = _fix_for_unknown(key, keys)
                raise InputError(f"there is no key {quote(self.key(str(typed)))}; {fix}")
            if key in self._values:
                raise InputError(f"{self.key(key)} is given twice; remove one")
            if value is not None:
                self._values[key] = as_list(value)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def key(self, key: str) -> str:
        return f"{self.path}.{key}".strip(".")

    @contextmanager
    def blaming(self, key: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.key(key)}: {error}") from error

    def get(self, key: str, default: Any = None) -> Any:
        return self._values.get(key, default)

    def read(self, key: str, reader: Callable[[Any], Value], default: Any = None) -> Value:
        with self.blaming(key):
            return reader(self.get(key, default))

    def require(self, key: str, example: str) -> None:
        if key not in self:
            raise InputError(f"{self.key(key)} is missing; add a line such as {key} = {example}")

    def named(self, key: str, keys: Sequence[str], example: str) -> dict[str, "Section"]:
        """The sections `[key.NAME]`, by name."""
        data = self.get(key)
        fix = f"write a section for each, headed like [{key}.{example}]"
        if not isinstance(data, Mapping) or not data:
            raise InputError(f"{key} {'must be named' if data else 'is missing'}; {fix}")
        if len(data) > MAX_NAMED:
            raise InputError(f"{key} has more than {MAX_NAMED} sections, the limit; merge some")
        for name, section in data.items():
            if not isinstance(section, Mapping):
                raise InputError(f"{key}: {quote(name)} is not a section; {fix}")
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                raise InputError(
                    f"{key}: {quote(name)} cannot be a name; "
                    f"use 1 to {_LONGEST_NAME} printable characters, none of them @"
                )
        if len(set(map(spelling, data))) < len(data):
            raise InputError(f"{key}: two names differ only in case or spacing; rename one")
        return {name: Section(f"{key}.{name}", section, keys) for name, section in data.items()}


def _fix_for_unknown(key: str, keys: Sequence[str]) -> str:
    """`stay` for `stay_minutes`, or `min` for `table_min`, is too short to count as a typo."""
    for known in keys:
        if key in _TRADE_TERMS.get(known, "").split():
            return _PACE if known == "betting_seconds" else f"did you mean {known!r}?"
    longer = [known for known in keys if key in known.split("_")]
    return f"did you mean {longer[0]!r}?" if len(longer) == 1 else suggest(key, keys)


def match(name: object, names: Sequence[str], what: str) -> str:
    """The one of `names` that was meant."""
    for known in names:
        if spelling(known) == spelling(name):
            return known
    raise InputError(f"there are no {what} named {quote(name)}; {suggest(name, names)}")


def settings(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"write it as {{ NAME = VALUE }}, not {quote(value)}")
    return value


def count_or_unlimited(value: object) -> int | None:
    return None if unlimited(value) else whole(value, "it")


def amount_from_zero(value: object, most: int) -> Fraction:
    amount = exact(value, "it")
    if not 0 <= amount <= most:
        raise InputError(f"it must be from 0 to {most:,}, not {show(amount)[:30]}")
    return Fraction(amount)


def as_list(value: Any) -> Any:
    """A NumPy array or a pandas column as a list, and anything else as it is."""
    return value.tolist() if getattr(value, "ndim", None) == 1 else value


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, str)


def by_hour(value: object, hours: int, reader: Callable[[Any], Value]) -> tuple[Value, ...]:
    """One value for the whole night, or a list with one for each hour."""
    if not is_list(value):
        return (reader(value),) * hours
    if len(value) != hours:
        raise InputError(
            f"the night has {counted(hours, 'hour')}, and this lists {len(value):,}; "
            "give a number for each hour, or one number for all"
        )
    return tuple(map(reader, value))


def amounts(value: object, what: str, chip: Fraction, least: int = 1) -> Range:
    """An amount, or the ends of a range. Between whole credits, a range has whole credits."""
    if not is_list(value):
        return Range(*[read_chips(value, what, chip, least)] * 2)
    if len(value) != 2:
        raise InputError("give one amount, or the least and the most, such as [5, 25]")
    low, high = (read_chips(end, what, chip, least) for end in value)
    if low > high:
        ends = ", ".join(show(chips * chip) for chips in (high, low))
        raise InputError(f"the range is the wrong way round; put the least first, as [{ends}]")
    return Range(low, high, chip.denominator if math.gcd(low, high) % chip.denominator == 0 else 1)


def milliseconds(value: object, unit: int = SECOND) -> int:
    return round(amount_from_zero(value, MAX_HOURS * HOUR // unit) * unit)


def duration(value: object, unit: int = MINUTE) -> Duration | None:
    """A number is the mean of an exponential; a pair, the ends of a uniform. None is unlimited."""
    if unlimited(value):
        return None
    if not isinstance(value, list | tuple):
        return Exponential(milliseconds(value, unit))
    ends = [milliseconds(end, unit) for end in value[:3]]
    if len(ends) != 2 or ends[0] > ends[1]:
        raise InputError("give a mean, such as 30, or the least and the most, such as [20, 40]")
    return Uniform(*ends)


def time_of_day(value: object) -> int:
    """Milliseconds after midnight, from `20:30`, `8:30 pm`, the hour alone or a TOML time."""
    text = f"{value:%H:%M:%S}" if isinstance(value, datetime.time) else value
    found = type(text) in (str, int) and _CLOCK.fullmatch(quote(text).strip("' ").lower())
    if found:
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if found[4]:
            hour = hour % 12 + 12 * (found[4] == "p") if 1 <= hour <= 12 else 99
        moment = hour * HOUR + minute * MINUTE + second * SECOND
        if minute < 60 and second < 60 and moment <= DAY:
            return moment % DAY
    raise InputError(
        f'{quote(str(text)[:40])} is not a time of day; write it as "20:30", in quotes'
    )
