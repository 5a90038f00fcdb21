"""The values of a game file, each with the key that an error must name."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

import attrs

from games.errors import InputError, quote, suggest
from games.game import spelling
from games.money import Amount, exact, positive, show, tidy, whole

MAX_OUTCOMES = 10_000
MAX_CELLS = 1_000_000
"""Outcomes times lines of odds. A log's header lists them all."""
MAX_WEIGHT = 10**100
"""The most that a game's weights may add up to, once they are whole."""
MAX_NUMBER = 10**30
MAX_NAME = 60
TOP_KEYS = "format name description stake tickets settings dice wheel prizes wagers".split()

Key = TypeVar("Key")

_RATIO = re.compile(r"([\d._]+) ?(:|to|for) ?([\d._]+)")
_RANGE = re.compile(r"(\d{1,9})-(?:to-)?(\d{1,9})")


@attrs.define
class Settings:
    """The file's named numbers, and which of them it has used so far."""

    values: dict[str, Amount] = attrs.Factory(dict)
    used: set[str] = attrs.Factory(set)


def setting_name(name: object) -> str:
    return spelling(name).replace("-", "_")


@attrs.frozen
class Entry:
    value: object
    key: str
    settings: Settings

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.key} {problem}")

    def named(self, may_be_empty: bool = False) -> dict[str, "Entry"]:
        """A table whose keys are the author's own names."""
        if not isinstance(self.value, dict) or not (self.value or may_be_empty):
            raise self.fault(f"must be a table of key = value pairs, not {self._shown()}")
        entries: dict[str, Entry] = {}
        spelt: set[str] = set()
        for name, value in self.value.items():
            bare = name if re.fullmatch(r"[\w-]{1,60}", name) else quote(name)
            entry = attrs.evolve(self, value=value, key=f"{self.key}.{bare}".lstrip("."))
            if spelling(name) in spelt:
                raise entry.fault("is there twice, apart from case or spacing; remove one")
            spelt.add(spelling(name))
            entries[attrs.evolve(entry, value=name).name()] = entry
        return entries

    def fields(self, allowed: Collection[str], needed: Iterable[str] = ()) -> dict[str, "Entry"]:
        """A table whose keys are ours, in any letter case."""
        entries = {spelling(name): entry for name, entry in self.named(may_be_empty=True).items()}
        for name, entry in entries.items():
            if name not in allowed:
                entry.refuse_if_misplaced(name)
                raise entry.fault(f"is not a key that belongs there; {suggest(name, allowed)}")
        for name in needed:
            if name not in entries:
                raise self.fault(f"lacks {name}; add {name} = ...")
        return entries

    def refuse_if_misplaced(self, name: str) -> None:
        """TOML puts a key into the last [table] above it, which is easy to overlook."""
        if spelling(name) in TOP_KEYS and not isinstance(self.value, dict):
            raise self.fault("belongs to the whole game; move it above the first [table]")

    def items(self) -> list["Entry"]:
        """A list's items, numbered from 1. A single value is a list of one."""
        if not isinstance(self.value, list):
            return [self]
        if not self.value:
            raise self.fault("is an empty list; fill it or remove it")
        numbered = enumerate(self.value, 1)
        return [Entry(value, f"{self.key}[{n}]", self.settings) for n, value in numbered]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.fault(f"must be text in quotes, not {self._shown()}")
        return " ".join(self.value.split())

    def name(self) -> str:
        name = str(self.whole(-MAX_NUMBER)) if type(self.value) is int else self.text()
        if not 0 < len(name) <= MAX_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
            raise self.fault(f"must be 1 to {MAX_NAME} printable characters long; rename it")
        return name

    def number(self) -> Amount:
        """A number, its text (`"1/3"`), or the name of a setting."""
        if isinstance(self.value, str) and self.value.strip()[:1].isalpha():
            name, known = setting_name(self.value), self.settings.values
            if name not in known:
                fix = suggest(name, known) if known else "write a number, or add it to [settings]"
                raise self.fault(f"is {self._shown()}, which is no number and no setting; {fix}")
            self.settings.used.add(name)
            return known[name]
        if isinstance(self.value, dict | list):
            raise self.fault(
                f"must be a number, not {self._shown()}; a name with a dot in it needs quotes"
            )
        number = exact(str(self.value) if isinstance(self.value, Decimal) else self.value, self.key)
        if max(abs(number.numerator), number.denominator) > MAX_NUMBER:
            raise self.fault("has more than 30 digits; round it")
        return number

    def positive(self) -> Amount:
        return positive(self.number(), self.key)

    def whole(self, least: int, most: int = MAX_NUMBER) -> int:
        return whole(self.number(), self.key, least, most)

    def span(self) -> range | None:
        """The whole numbers that text such as `"4-10"` stands for, both ends included."""
        if not isinstance(self.value, str):
            return None
        if not (ends := _RANGE.fullmatch(spelling(self.value.replace("\u2013", "-")))):
            return None
        if int(ends[1]) > int(ends[2]):
            raise self.fault(f'runs backwards; write "{ends[2]}-{ends[1]}"')
        return range(int(ends[1]), int(ends[2]) + 1)

    def odds(self) -> Amount:
        """Net odds: a number, or `"3 to 2"`, `"3:2"` or `"5 for 2"`, which are all the same."""
        if isinstance(self.value, str) and (ratio := _RATIO.fullmatch(self.text().lower())):
            paid, staked = (attrs.evolve(self, value=ratio[n]) for n in (1, 3))
            odds = tidy(Fraction(paid.number(), staked.positive()) - (ratio[2] == "for"))
        else:
            odds = self.number()
        if odds < -1:
            raise self.fault(f"of {show(odds)} would lose more than the stake; use -1 or more")
        return odds

    def _shown(self) -> str:
        if isinstance(self.value, dict | list):
            kind = "table" if isinstance(self.value, dict) else "list"
            return f"a {kind}" if self.value else f"an empty {kind}"
        return quote(self.value) if isinstance(self.value, str | int) else str(self.value)[:60]


def whole_weights(entry: Entry, weights: Mapping[Key, Amount]) -> dict[Key, int]:
    """Weights in the same proportions, all whole."""
    if len(weights) > MAX_OUTCOMES:
        raise too_many_outcomes(entry, "merge some")
    scale = common_denominator(entry, "weights", weights.values())
    if scale * sum(weights.values()) > MAX_WEIGHT:
        raise entry.fault("has weights whose common denominator passes 1e100; use whole weights")
    return {name: int(weight * scale) for name, weight in weights.items()}


def common_denominator(entry: Entry, what: str, numbers: Iterable[Amount]) -> int:
    """Without a limit, an exact sum of unlike fractions grows with every term."""
    scale = 1
    for denominator in {number.denominator for number in numbers}:
        if (scale := math.lcm(scale, denominator)) > MAX_WEIGHT:
            raise entry.fault(f"has {what} whose common denominator passes 1e100; round them")
    return scale


def too_many_outcomes(entry: Entry, fix: str) -> InputError:
    return entry.fault(f"gives more than {MAX_OUTCOMES:,} outcomes, the limit; {fix}")
