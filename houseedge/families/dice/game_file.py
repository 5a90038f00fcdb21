"""A game file's dice: their outcomes, and the conditions that a wager can put on them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement, product
from pathlib import Path
from typing import Annotated

import attrs

from games.dice.throws import Throw
from games.errors import InputError
from games.game import Outcome
from games.money import Amount, whole
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.paytables import PaytableFile, refuse_too_many_cells
from houseedge.inputs.game_files.values import Count, FileGame, GameSection, Odds, Positive, Whole
from houseedge.inputs.validation import numbered, validate

MAX_DICE = 100
MAX_FACE = 10**6
MAX_THROWS_FOR_TOTALS = 1_000
"""With more throws than this, a game that only looks at totals has totals for outcomes."""


def _totals_wanted(value: object, key: str) -> range:
    return values.read_span(value, key) or range(total := validate(value, Whole, key), total + 1)


class DiceSection(GameSection, kw_only=True):
    count: Count = 1
    sides: Annotated[int, values.whole_number(2)] | None = None
    faces: list[Annotated[int, values.whole_number(0, MAX_FACE)]] = []
    weights: list[Positive] = []


class DiceLine(GameSection, kw_only=True):
    odds: Odds
    total: list[Annotated[range, _totals_wanted]] = []
    shows: list[Whole] = []
    alike: Count | None = None


@attrs.frozen
class LikeDice:
    """Some dice that cannot be told apart, with the weight of each face, lowest first."""

    dice: int
    weights: dict[int, int]


class Dice:
    """The outcomes of a file's `dice`, and which of them meet a line's conditions."""

    def __init__(self, sections: Sequence[DiceSection], only_totals: bool) -> None:
        self._count = sum(section.count for section in sections)
        if self._count > MAX_DICE:
            raise InputError(f"dice has more than {MAX_DICE} dice, the limit; use fewer")
        kinds = [*map(_like_dice, sections)]
        self._faces = {face for kind in kinds for face in kind.weights}
        throws = math.prod(math.comb(len(k.weights) + k.dice - 1, k.dice) for k in kinds)
        totals = 1 + sum(k.dice * (max(k.weights) - min(k.weights)) for k in kinds)
        by_total = only_totals and throws > MAX_THROWS_FOR_TOTALS and totals <= values.MAX_OUTCOMES
        if not by_total and throws > values.MAX_OUTCOMES:
            hint = "" if only_totals else ", or wager on the total alone"
            raise values.too_many_outcomes("dice", f"use fewer dice or sides{hint}")
        ways = math.prod(sum(kind.weights.values()) ** kind.dice for kind in kinds)
        if ways > values.MAX_WEIGHT:
            raise InputError(
                "dice can fall in more than 1e100 ways; use fewer dice or smaller weights"
            )
        self.weights: dict[Outcome, int] = dict(
            _totals(kinds, ways) if by_total else _throws(kinds)
        )
        self._totals = {
            o.name: o.total if isinstance(o, Throw) else int(o.name) for o in self.weights
        }
        self._shown = {o.name: Counter(o.faces) for o in self.weights if isinstance(o, Throw)}

    def matching(self, line: DiceLine) -> list[str]:
        """The names of the outcomes that meet all of a line's conditions."""
        names, shown = list(self._totals), self._shown
        if line.total:
            wanted = self._wanted_totals(line)
            names = [name for name in names if self._totals[name] in wanted]
        for key, face in numbered(line.shows, line.at("shows")):
            if face not in self._faces:
                raise InputError(
                    f"{key} is {face}, which no die shows; "
                    f"use a face from {min(self._faces)} to {max(self._faces)}"
                )
        for face, times in Counter(line.shows).items():
            names = [name for name in names if shown[name].get(face, 0) >= times]
        if line.alike:
            alike = whole(line.alike, line.at("alike"), 1, self._count)
            names = [name for name in names if max(shown[name].values()) >= alike]
        return names

    def _wanted_totals(self, line: DiceLine) -> set[int]:
        possible = set(self._totals.values())
        least, most = min(possible), max(possible)
        for key, span in numbered(line.total, line.at("total")):
            if span[0] < least or span[-1] > most:
                raise InputError(
                    f"{key} is out of the dice's reach; use totals from {least} to {most}"
                )
        # One sweep over both in order, however many of the spans overlap.
        spans = sorted(line.total, key=lambda span: span.start, reverse=True)
        wanted, stop = set(), 0
        for total in sorted(possible):
            while spans and spans[-1].start <= total:
                stop = max(stop, spans.pop().stop)
            if total < stop:
                wanted.add(total)
        return wanted


class DiceFile(PaytableFile, kw_only=True):
    dice: list[DiceSection]
    named_tables = ("wagers",)

    def game(self, name: str, folder: Path) -> FileGame:
        lines = self.lines(DiceLine)
        every_line = list(chain.from_iterable(lines.values()))
        dice = Dice(self.dice, not any(line.shows or line.alike for line in every_line))
        # Unlike a pocket's line, each of these is tried on every outcome.
        refuse_too_many_cells(len(every_line), len(dice.weights))
        return self.paytable(name, dice, lines)


def _like_dice(section: DiceSection) -> LikeDice:
    weights, sides = section.weights, section.sides or len(section.weights) or 6
    if section.faces and section.sides not in (None, len(section.faces)):
        raise section.fault("sides", f"does not match the {len(section.faces)} faces; remove it")
    if not section.faces and sides > values.MAX_OUTCOMES:
        raise values.too_many_outcomes(section.key, "use fewer sides")
    faces = section.faces or range(1, sides + 1)
    if not weights:
        return LikeDice(section.count, dict(sorted(Counter(faces).items())))
    if len(weights) != len(faces):
        raise section.fault(
            "weights", f"has {len(weights)} weights for {len(faces)} sides; give one for each side"
        )
    values.common_denominator(section.key, "weights", weights)
    by_face: dict[int, Amount] = {}
    for face, weight in sorted(zip(faces, weights, strict=True)):
        by_face[face] = by_face.get(face, 0) + weight
    return LikeDice(section.count, values.whole_weights(section.key, by_face))


def _throws(kinds: Sequence[LikeDice]) -> Iterator[tuple[Outcome, int]]:
    for parts in product(*map(_throws_of_a_kind, kinds)):
        faces = chain.from_iterable(faces for faces, _ in parts)
        yield Throw.of(*faces), math.prod(weight for _, weight in parts)


def _throws_of_a_kind(kind: LikeDice) -> Iterator[tuple[tuple[int, ...], int]]:
    for faces in combinations_with_replacement(kind.weights, kind.dice):
        ways, left = 1, kind.dice
        for face, times in Counter(faces).items():
            ways *= math.comb(left, times) * kind.weights[face] ** times
            left -= times
        yield faces, ways


def _totals(kinds: Sequence[LikeDice], ways: int) -> Iterator[tuple[Outcome, int]]:
    """Multiply the dice's generating polynomials, each packed into one long integer.

    No coefficient can pass `ways`, so slots of that many bytes never carry into each other.
    """
    slot = ways.bit_length() // 8 + 1
    packed, least = 1, 0
    for kind in kinds:
        dice, weights = kind.dice, kind.weights
        low, high = min(weights), max(weights)
        slots = (weights.get(face, 0).to_bytes(slot, "little") for face in range(low, high + 1))
        packed *= int.from_bytes(b"".join(slots), "little") ** dice
        least += low * dice
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    for total, start in enumerate(range(0, len(data), slot), least):
        if weight := int.from_bytes(data[start : start + slot], "little"):
            yield Outcome(str(total)), weight


SCHEMAS = {"dice": DiceFile}
