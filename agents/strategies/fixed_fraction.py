from agents.strategy import Bet, Decision, Strategy, View
from games.errors import InputError
from games.money import Number, positive, show


class FixedFraction(Strategy):
    """Bet the same `fraction` of the balance every time. Credit is not counted."""

    def __init__(self, on: str | int | None = None, fraction: Number = 0.1) -> None:
        self.on = on
        self.fraction = positive(fraction, "the fraction")
        if self.fraction > 1:
            raise InputError(f"the fraction cannot be {show(self.fraction)}; for 12%, give 0.12")

    def bet(self, view: View) -> Decision:
        wager = view.game.usual_wager if self.on is None else self.on
        if not view.ready(wager):
            return None
        return Bet(wager, max(view.balance, 0) * self.fraction)
