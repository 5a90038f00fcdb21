"""Markov chains, solved in exact fractions by removing their positions one by one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import attrs

MAX_POSITIONS = 50_000
MAX_STEPS = 2_000_000
"""A step is about one sum of short fractions. Work is counted, and not timed, so that a busy
machine gives the same answer."""
_BITS_A_STEP = 1_000

Step = Callable[[Any], Mapping[Hashable, int]]
"""Where a position leads, with whole weights."""
_SOURCE = -1


class TooLarge(Exception):
    """Its text says how, after the words "a bet"."""


@attrs.frozen
class End:
    """Where a chain stops. Not a tuple, which could be equal to a game's own state."""

    value: Any


class Effort:
    """The steps taken towards one answer. Past `MAX_STEPS` it raises `TooLarge`."""

    def __init__(self) -> None:
        self._steps = 0

    def add(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLarge(f"is not solved within {MAX_STEPS:,} steps")

    def charged(self, result: Fraction) -> Fraction:
        """The result of some arithmetic, whose cost grows with the square of its length."""
        length = result.denominator.bit_length() // _BITS_A_STEP
        self.add(1 + length + length**2 // 2)
        return result

    def total(self, terms: Iterable[Fraction]) -> Fraction:
        return reduce(lambda total, term: self.charged(total + term), terms, Fraction(0))


class Chain:
    """All that can be reached from `starts`. Solving uses it up, so ask it one question."""

    def __init__(self, starts: Mapping[Any, Fraction], step: Step, effort: Effort) -> None:
        self._charged = effort.charged
        # Positions go by number from here on, as theirs can be slow to hash.
        self.positions = list(starts)
        numbers = {position: number for number, position in enumerate(starts)}
        self._leads = {_SOURCE: dict(enumerate(starts.values()))}
        self._led_from = defaultdict(set, {number: {_SOURCE} for number in numbers.values()})
        for number, position in enumerate(self.positions):
            if type(position) is End:
                continue
            weights = step(position)
            effort.add(2 * len(weights))
            total, leads = sum(weights.values()), self._leads.setdefault(number, {})
            for target, weight in weights.items():
                if (found := numbers.setdefault(target, len(numbers))) == len(self.positions):
                    self.positions.append(target)
                leads[found] = Fraction(weight, total)
                self._led_from[found].add(number)
            if len(self.positions) > MAX_POSITIONS:
                raise TooLarge(f"can be in more than {MAX_POSITIONS:,} positions")

    def ends(self) -> dict[Any, Fraction]:
        """The chance of reaching each `End`. A chain that only moves forward costs one pass."""
        for number in list(self._leads)[1:]:
            self._remove(number)
        reached = ((self.positions[n], chance) for n, chance in self._leads[_SOURCE].items())
        return {end.value: chance for end, chance in reached if type(end) is End}

    def visits(self) -> list[tuple[Fraction, dict[Any, Fraction]]]:
        """For a chain with no `End`, each set of positions that it can settle in for good.

        A set comes with the chance of that, and with its positions' visits, in proportion.
        """
        # The start goes last: all that lead back to it would else inherit all that follows it.
        order = [*range(1, len(self.positions)), 0]
        removed = [(number, self._remove(number)) for number in order]
        sets = {last: {last: Fraction(1)} for last in self._leads[_SOURCE]}
        set_of = dict(sets)
        for number, comes_from in reversed(removed):
            for earlier, times in comes_from.items():
                if earlier in set_of:
                    visits = set_of[number] = set_of[earlier]
                    visits[number] = self._charged(visits.get(number, 0) + visits[earlier] * times)
        return [
            (self._leads[_SOURCE][last], {self.positions[n]: v for n, v in visits.items()})
            for last, visits in sets.items()
        ]

    def _remove(self, number: int) -> dict[int, Fraction]:
        """Lead whatever led to a position on to where that leads. One with no way out stays.

        Gives the visits that the position gets for each visit to one that led to it.
        """
        onward = self._leads.pop(number)
        leaves = 1 - onward.pop(number, 0)
        if not onward:
            return {}
        for target in onward:
            self._led_from[target].remove(number)
        comes_from = {}
        for earlier in self._led_from.pop(number) - {number}:
            chances = self._leads[earlier]
            times = comes_from[earlier] = chances.pop(number) / leaves
            for target, further in onward.items():
                chances[target] = self._charged(chances.get(target, 0) + times * further)
                self._led_from[target].add(earlier)
        return comes_from
