"""houseedge simulate --strategy examples/tripler.py:Tripler"""

from houseedge import Bet, Result, Strategy, View


class Tripler(Strategy):
    """Triple the stake after a loss."""

    def __init__(self, on: str = "red", stake: float = 1) -> None:
        self.on, self.base, self.stake = on, stake, stake

    def bet(self, view: View) -> Bet:
        return Bet(self.on, self.stake)

    def update(self, result: Result) -> None:
        self.stake = self.stake * 3 if result.lost else self.base
