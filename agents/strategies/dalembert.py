from agents.strategies.progression import Progression
from agents.strategy import Result
from games.money import Amount, Number, positive


class DAlembert(Progression):
    """`up` base stakes more after a loss, `down` fewer after a win, and never under one.

    Attributes:
        level: The next bet, in base stakes.
        up: What a loss adds to the level.
        down: What a win takes from it.
    """

    level: Amount = 1
    up: Amount = 1
    down: Amount = 1

    def __init__(
        self,
        on: str | int | None = None,
        stake: Number | None = None,
        up: Number = 1,
        down: Number = 1,
    ) -> None:
        super().__init__(on, stake)
        self.up, self.down = positive(up, "up"), positive(down, "down")

    def units(self) -> Amount:
        return self.level

    def update(self, result: Result) -> None:
        if result.won:
            self.level = max(1, self.level - self.down)
        elif result.lost:
            self.level += self.up
