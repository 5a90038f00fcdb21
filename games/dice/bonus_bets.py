"""The craps bets that collect totals: `fire`, `small`, `tall` and `all`.

What such a bet still needs is in the name of the spot on which it stands, as in `small-needs-2-6`.
So the game's state stays the point, and a session that never makes one never meets its spots.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

import attrs

from games.game import Payoff, shared_payoff
from games.money import Amount

WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}
NEEDS = "-needs-"


@attrs.frozen(slots=False)
class BonusBet:
    """It ends when it has collected the most that `pays` lists, or at a seven.

    With `by_points`, only a point that is made counts, and only a seven-out ends it.
    """

    name: str
    totals: tuple[int, ...]
    pays: Mapping[int, Amount]
    by_points: bool = False

    def spot(self, needs: tuple[int, ...]) -> str:
        return self.name + NEEDS + "-".join(map(str, needs))

    def needs(self, spot: str) -> tuple[int, ...]:
        """What a bet on this spot has yet to collect."""
        named = spot.partition(NEEDS)[2].split("-")
        return tuple(n for n in self.totals if spot == self.name or str(n) in named)

    def payoff(self, spot: str, point: object, total: int) -> Payoff:
        needs = self.needs(spot)
        if total == point or not self.by_points:
            needs = tuple(n for n in needs if n != total)
        collected = len(self.totals) - len(needs)
        if collected >= max(self.pays) or (total == 7 and (point or not self.by_points)):
            return shared_payoff(self.pays.get(collected, -1))
        return shared_payoff(0, self.spot(needs))

    @cached_property
    def results(self) -> dict[Fraction, Fraction]:
        """The chance of each net odds that a new bet ends with."""
        # Each total races the seven: at `fire`, a come-out sets it and it is then made or missed.
        rates = {n: Fraction(WAYS[n]) for n in self.totals}
        seven = Fraction(WAYS[7])
        if self.by_points:
            rates = {n: ways * ways / (ways + WAYS[7]) for n, ways in rates.items()}
            seven = sum((WAYS[n] - rate for n, rate in rates.items()), Fraction(0))
        results = defaultdict[Fraction, Fraction](Fraction)
        # Totals with one rate are alike, so positions go by the rates that are still needed.
        standing = {tuple(sorted(rates.values())): Fraction(1)}
        for collected in range(max(self.pays)):
            before, standing = standing, defaultdict(Fraction)
            for needs, chance in before.items():
                share = chance / (seven + sum(needs))
                results[Fraction(self.pays.get(collected, -1))] += share * seven
                for place, rate in enumerate(needs):
                    standing[needs[:place] + needs[place + 1 :]] += share * rate
        results[Fraction(self.pays[max(self.pays)])] += sum(standing.values())
        return dict(results)
