from agents.strategies.progression import Progression
from agents.strategy import Result


class Fibonacci(Progression):
    """Along 1, 1, 2, 3, 5, ...: one step on after a loss, two steps back after a win.

    Attributes:
        current: The next bet, in base stakes.
        previous: The number before it in the sequence.
    """

    previous, current = 0, 1

    def units(self) -> int:
        return self.current

    def update(self, result: Result) -> None:
        if result.lost:
            self.previous, self.current = self.current, self.previous + self.current
        elif result.won:
            for _ in range(2):
                if self.previous:
                    self.previous, self.current = self.current - self.previous, self.previous
