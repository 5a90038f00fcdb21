from agents.strategies.progression import Progression
from agents.strategy import Result
from games.money import Number, whole


class Paroli(Progression):
    """Double after a win; back to the base stake after a loss, or after `wins` wins in a row."""

    def __init__(
        self, on: str | int | None = None, stake: Number | None = None, wins: int = 3
    ) -> None:
        super().__init__(on, stake)
        self.wins = whole(wins, "wins", 1)
        self.streak = 0

    def units(self) -> int:
        return 1 << self.streak

    def update(self, result: Result) -> None:
        if result.won:
            self.streak = (self.streak + 1) % self.wins
        elif result.lost:
            self.streak = 0
