"""Markov chains, solved in exact fractions by removing their positions one by one."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeVar

import attrs

MAX_POSITIONS = 50_000
MAX_SECONDS = 7
"""Steps cannot stand in for time: a game's own code may be slow, and fractions grow."""

Step = Callable[[Any], Mapping[Hashable, int]]
"""Where a position leads, with whole weights."""
_SOURCE = -1
T = TypeVar("T")


class TooLarge(Exception):
    """Its text says how, after the words "a bet"."""


@attrs.frozen
class End:
    """Where a chain stops. Not a tuple, which could be equal to a game's own state."""

    value: Any


class Deadline:
    def __init__(self) -> None:
        self._at = time.monotonic() + MAX_SECONDS

    def through(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            if time.monotonic() >= self._at:
                raise TooLarge(f"is not solved within {MAX_SECONDS} seconds")
            yield item


class Chain:
    """All that can be reached from `starts`. Solving uses it up, so ask it one question."""

    def __init__(self, starts: Mapping[Any, Fraction], step: Step, deadline: Deadline) -> None:
        self._through = deadline.through
        # Positions go by number from here on, as theirs can be slow to hash.
        self.positions = list(starts)
        numbers = {position: number for number, position in enumerate(starts)}
        self._leads = {_SOURCE: dict(enumerate(starts.values()))}
        self._led_from = defaultdict(set, {number: {_SOURCE} for number in numbers.values()})
        for number, position in self._through(enumerate(self.positions)):
            if type(position) is End:
                continue
            weights = step(position)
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
            for earlier, times in self._through(comes_from.items()):
                if earlier in set_of:
                    visits = set_of[number] = set_of[earlier]
                    visits[number] = visits.get(number, 0) + visits[earlier] * times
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
            for target, further in self._through(onward.items()):
                chances[target] = chances.get(target, 0) + times * further
                self._led_from[target].add(earlier)
        return comes_from
