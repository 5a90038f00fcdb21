"""A die, and the game of throwing two of them against a threshold."""

import random
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import Any

import attrs

from games.dice.throws import Throw
from games.game import Outcome
from games.money import Number, exact, positive, whole
from games.paytable import Paytable
from games.settings import written

MIN_SIDES, MAX_SIDES = 4, 10**18
MAX_THROWS = 2_000
"""Dice with more throws than this are told apart only by the side of the threshold."""


def _sides(value: object, what: str = "the number of sides") -> int:
    return whole(value, what, MIN_SIDES, MAX_SIDES)


@attrs.frozen
class Die:
    """A fair die of four sides or more.

    Attributes:
        sides: The number of sides.

    >>> Die().sides
    6
    >>> Die(20).roll(random.Random(1))
    5
    """

    sides: int = attrs.field(default=6, converter=_sides)

    def roll(self, rng: random.Random) -> int:
        """One roll, by the generator given."""
        return int(rng.choice(range(1, self.sides + 1)))


class DiceGame(Paytable):
    """Two dice: a total under the threshold wins, one equal to it wins more, and one over loses.

    `sides` belongs to the second die. The amounts are won or lost on a stake of `lose_over`.
    """

    def __init__(
        self,
        sides: int = 4,
        first_sides: int = 6,
        threshold: int = 5,
        win_under: Number | str = 2,
        win_equal: Number | str = 8,
        lose_over: Number | str = 3,
    ) -> None:
        self.dice = Die(_sides(first_sides, "first_sides")), Die(_sides(sides, "sides"))
        self.threshold = whole(threshold, "threshold", 2, 2 * MAX_SIDES)
        stake = positive(lose_over, "lose_over")
        self._nets = {
            "under": exact(win_under, "win_under"),
            "equal": exact(win_equal, "win_equal"),
            "over": -stake,
        }
        super().__init__(
            "dice",
            self._weights(),
            {"total": lambda outcome: Fraction(self._nets[self._side(outcome)], stake)},
            usual_stake=stake,
        )

    @property
    def settings(self) -> Mapping[str, Any]:
        return {
            "sides": self.dice[1].sides,
            "first_sides": self.dice[0].sides,
            "threshold": self.threshold,
            "win_under": written(self._nets["under"]),
            "win_equal": written(self._nets["equal"]),
            "lose_over": written(self.usual_stake),
        }

    def _side(self, outcome: Outcome) -> str:
        if not isinstance(outcome, Throw):
            return outcome.name
        if outcome.total == self.threshold:
            return "equal"
        return "under" if outcome.total < self.threshold else "over"

    def _weights(self) -> dict[Outcome, int]:
        first, second = (die.sides for die in self.dice)
        if first * second <= MAX_THROWS:
            throws = product(range(1, first + 1), range(1, second + 1))
            return {Throw.of(*faces): 1 for faces in throws}
        under, up_to = (_ways_up_to(self.threshold - less, first, second) for less in (1, 0))
        ways = {"under": under, "equal": up_to - under, "over": first * second - up_to}
        return {Outcome(side): count for side, count in ways.items() if count}


def _ways_up_to(total: int, first: int, second: int) -> int:
    """The throws of two dice that make this total or less, by inclusion and exclusion."""

    def unbounded(most: int) -> int:
        return most * (most - 1) // 2 if most > 0 else 0

    too_high = unbounded(total - first) + unbounded(total - second)
    return unbounded(total) - too_high + unbounded(total - first - second)
