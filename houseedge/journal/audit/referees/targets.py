"""Crash and crypto dice, worked out again from the edge in the header."""

import re
from fractions import Fraction
from typing import Literal

import msgspec

from games.errors import InputError, quote
from games.money import exact
from houseedge.journal.audit.referees.interface import TargetReferee
from houseedge.journal.schema import Expected

_NUMBER = re.compile(r"(0|[1-9][0-9]{0,15})\.[0-9]{2}")
_WAGER = re.compile(r"(x|under-|over-)((?:0|[1-9][0-9]{0,6})(?:\.[0-9]?[1-9])?)")
_TOP = Fraction(1_000_000)


class _Rules(msgspec.Struct):
    number: Literal["multiplier", "roll"]
    edge: str


class Targets:
    def __init__(self, description: object) -> None:
        try:
            rules = msgspec.convert(description, _Rules)
        except msgspec.ValidationError as error:
            raise InputError(f"the game's description is malformed: {error}") from error
        self._is_crash = rules.number == "multiplier"
        self._back = 1 - Fraction(exact(rules.edge, "the edge"))
        if not 0 < self._back <= 1:
            raise InputError("expected an edge from 0 up to 1")

    def drawn(self, bits: int) -> str:
        share = Fraction(bits, 2**64)
        number = 100 * share
        if self._is_crash:
            number = min(max(self._back / (1 - share), Fraction(1)), _TOP)
        return "{}.{:02}".format(*divmod(100 * number // 1, 100))

    def check(self, outcome: str) -> None:
        if not _NUMBER.fullmatch(outcome) or (
            Fraction(outcome) < 1 if self._is_crash else Fraction(outcome) >= 100
        ):
            raise Expected(f"an outcome of the game, found {quote(outcome)}")

    def odds(self, wager: str) -> Fraction | None:
        if not (found := _WAGER.fullmatch(wager)) or (found[1] == "x") != self._is_crash:
            return None
        target = Fraction(found[2])
        if self._is_crash:
            return target - 1 if 1 < target <= _TOP else None
        chance = (target if found[1] == "under-" else Fraction("99.99") - target) / 100
        return self._back / chance - 1 if 0 < chance < self._back else None

    def wins(self, wager: str, outcome: str) -> bool:
        found = _WAGER.fullmatch(wager)
        assert found
        number, target = Fraction(outcome), Fraction(found[2])
        if found[1] == "x":
            return number >= target
        return number < target if found[1] == "under-" else number > target


REFEREE: type[TargetReferee] = Targets
