import math
from fractions import Fraction

from agents.strategies.progression import Progression
from agents.strategy import Decision, Result, View
from games.money import Amount


class OscarsGrind(Progression):
    """Play series that each aim to win one base stake, raising by one base stake after a win.

    A loss leaves the stake alone. It is never raised past what would end the series at even
    money, in whole base stakes. A series counts the credits really won and lost.

    Attributes:
        level: The next bet, in base stakes.
        profit: The credits won so far in this series.
    """

    level = 1
    profit: Amount = 0

    def units(self) -> int:
        return self.level

    def bet(self, view: View) -> Decision:
        self.base = self.stake or view.game.usual_stake
        return super().bet(view)

    def update(self, result: Result) -> None:
        self.profit += result.net
        if self.profit >= self.base:
            self.level, self.profit = 1, 0
        elif result.won:
            self.level = min(self.level + 1, math.ceil(1 - Fraction(self.profit, self.base)))
