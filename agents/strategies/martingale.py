from agents.strategies.progression import Progression
from agents.strategy import Result


class Martingale(Progression):
    """Double after a loss; back to the base stake after a win. A push changes nothing."""

    multiple = 1

    def units(self) -> int:
        return self.multiple

    def update(self, result: Result) -> None:
        if result.won:
            self.multiple = 1
        elif result.lost:
            self.multiple *= 2
