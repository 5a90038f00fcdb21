from agents.strategies.progression import Progression
from agents.strategy import Result


class DAlembert(Progression):
    """One base stake more after a loss, one less after a win, and never under the base stake.

    Attributes:
        level: The next bet, in base stakes.
    """

    level = 1

    def units(self) -> int:
        return self.level

    def update(self, result: Result) -> None:
        if result.won:
            self.level = max(1, self.level - 1)
        elif result.lost:
            self.level += 1
