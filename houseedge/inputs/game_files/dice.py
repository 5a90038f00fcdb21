"""A game file's dice: their outcomes, and the conditions that a wager can put on them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations_with_replacement, product

import attrs

from games.game import Outcome
from games.money import Amount
from games.throws import Throw
from houseedge.inputs.game_files import entries
from houseedge.inputs.game_files.entries import Entry

CONDITIONS = ("total", "shows", "alike")
MAX_DICE = 100
MAX_FACE = 10**6
MAX_THROWS_FOR_TOTALS = 1_000
"""With more throws than this, a game that only looks at totals has totals for outcomes."""


@attrs.frozen
class Kind:
    """Some dice that cannot be told apart, with the weight of each face, lowest first."""

    dice: int
    weights: dict[int, int]


class Dice:
    """The outcomes of a file's `dice`, and which of them meet a line's conditions."""

    def __init__(self, entry: Entry, only_totals: bool) -> None:
        kinds = _kinds(entry)
        self._count = sum(kind.dice for kind in kinds)
        self._faces = {face for kind in kinds for face in kind.weights}
        throws = math.prod(math.comb(len(k.weights) + k.dice - 1, k.dice) for k in kinds)
        totals = 1 + sum(k.dice * (max(k.weights) - min(k.weights)) for k in kinds)
        by_total = only_totals and throws > MAX_THROWS_FOR_TOTALS and totals <= entries.MAX_OUTCOMES
        if not by_total and throws > entries.MAX_OUTCOMES:
            hint = "" if only_totals else ", or wager on the total alone"
            raise entries.too_many_outcomes(entry, f"use fewer dice or sides{hint}")
        ways = math.prod(sum(kind.weights.values()) ** kind.dice for kind in kinds)
        if ways > entries.MAX_WEIGHT:
            raise entry.fault("can fall in more than 1e100 ways; use fewer dice or smaller weights")
        self.weights: dict[Outcome, int] = dict(
            _totals(kinds, ways) if by_total else _throws(kinds)
        )
        self._totals = {
            o.name: o.total if isinstance(o, Throw) else int(o.name) for o in self.weights
        }
        self._shown = {o.name: Counter(o.faces) for o in self.weights if isinstance(o, Throw)}

    def matching(self, line: Mapping[str, Entry]) -> list[str]:
        """The names of the outcomes that meet all of a line's conditions."""
        names, shown = list(self._totals), self._shown
        if "total" in line:
            wanted = self._wanted_totals(line["total"])
            names = [name for name in names if self._totals[name] in wanted]
        if "shows" in line:
            for face, times in Counter(map(self._face, line["shows"].items())).items():
                names = [name for name in names if shown[name].get(face, 0) >= times]
        if "alike" in line:
            alike = line["alike"].whole(1, self._count)
            names = [name for name in names if max(shown[name].values()) >= alike]
        return names

    def _wanted_totals(self, entry: Entry) -> set[int]:
        possible = set(self._totals.values())
        least, most = min(possible), max(possible)
        spans = []
        for item in entry.items():
            span = item.span() or range(total := item.whole(0), total + 1)
            if span[0] < least or span[-1] > most:
                raise item.fault(f"is out of the dice's reach; use totals from {least} to {most}")
            spans.append(span)
        # One sweep over both in order, however many of the spans overlap.
        spans.sort(key=lambda span: span.start, reverse=True)
        wanted, stop = set(), 0
        for total in sorted(possible):
            while spans and spans[-1].start <= total:
                stop = max(stop, spans.pop().stop)
            if total < stop:
                wanted.add(total)
        return wanted

    def _face(self, entry: Entry) -> int:
        if (face := entry.whole(0)) not in self._faces:
            least, most = min(self._faces), max(self._faces)
            raise entry.fault(f"is {face}, which no die shows; use a face from {least} to {most}")
        return face


def _kinds(entry: Entry) -> list[Kind]:
    kinds: list[Kind] = []
    for item in entry.items():
        kinds.append(_kind(item))
        if sum(kind.dice for kind in kinds) > MAX_DICE:
            raise entry.fault(f"has more than {MAX_DICE} dice, the limit; use fewer")
    return kinds


def _kind(entry: Entry) -> Kind:
    fields = entry.fields(("count", "sides", "faces", "weights"))
    count = fields["count"].whole(1) if "count" in fields else 1
    weights = [item.positive() for item in fields["weights"].items()] if "weights" in fields else []
    faces: Sequence[int]
    if "faces" in fields:
        faces = [item.whole(0, MAX_FACE) for item in fields["faces"].items()]
        if "sides" in fields and fields["sides"].whole(2) != len(faces):
            raise fields["sides"].fault(f"does not match the {len(faces)} faces; remove it")
    else:
        sides = fields["sides"].whole(2) if "sides" in fields else len(weights) or 6
        if sides > entries.MAX_OUTCOMES:
            raise entries.too_many_outcomes(entry, "use fewer sides")
        faces = range(1, sides + 1)
    if weights and len(weights) != len(faces):
        raise fields["weights"].fault(
            f"has {len(weights)} weights for {len(faces)} sides; give one for each side"
        )
    if not weights:
        return Kind(count, dict(sorted(Counter(faces).items())))
    entries.common_denominator(entry, "weights", weights)
    by_face: dict[int, Amount] = {}
    for face, weight in sorted(zip(faces, weights, strict=True)):
        by_face[face] = by_face.get(face, 0) + weight
    return Kind(count, entries.whole_weights(entry, by_face))


def _throws(kinds: Sequence[Kind]) -> Iterator[tuple[Outcome, int]]:
    for parts in product(*map(_throws_of_a_kind, kinds)):
        faces = chain.from_iterable(faces for faces, _ in parts)
        yield Throw.of(*faces), math.prod(weight for _, weight in parts)


def _throws_of_a_kind(kind: Kind) -> Iterator[tuple[tuple[int, ...], int]]:
    for faces in combinations_with_replacement(kind.weights, kind.dice):
        ways, left = 1, kind.dice
        for face, times in Counter(faces).items():
            ways *= math.comb(left, times) * kind.weights[face] ** times
            left -= times
        yield faces, ways


def _totals(kinds: Sequence[Kind], ways: int) -> Iterator[tuple[Outcome, int]]:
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
