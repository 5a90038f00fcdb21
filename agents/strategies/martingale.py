from agents.strategies.progression import Progression
from agents.strategy import Result
from games.money import Amount, Number, positive


class Martingale(Progression):
    """Double after a loss; back to the base stake after a win. A push changes nothing.

    Attributes:
        factor: What a loss multiplies the stake by. By default it is 2.
        multiple: The next bet, in base stakes.
    """

    multiple: Amount = 1
    factor: Amount = 2

    def __init__(
        self, on: str | int | None = None, stake: Number | None = None, factor: Number | None = None
    ) -> None:
        super().__init__(on, stake)
        if factor is not None:
            self.factor = positive(factor, "the factor")

    def units(self) -> Amount:
        return self.multiple

    def update(self, result: Result) -> None:
        if result.won:
            self.multiple = 1
        elif result.lost:
            self.multiple *= self.factor
