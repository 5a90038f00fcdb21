from agents.strategies.progression import Progression
from agents.strategy import Result


class OneThreeTwoSix(Progression):
    """Bet 1, 3, 2 and 6 base stakes while winning; start again after a loss or the fourth win.

    Attributes:
        streak: The wins so far in this cycle, from 0 to 3.
    """

    streak = 0

    def units(self) -> int:
        return (1, 3, 2, 6)[self.streak]

    def update(self, result: Result) -> None:
        if result.won:
            self.streak = (self.streak + 1) % 4
        elif result.lost:
            self.streak = 0
