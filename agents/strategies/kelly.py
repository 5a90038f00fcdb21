from agents.strategies.prospects import kelly_fraction
from agents.strategy import Bet, Decision, Strategy, View
from games.money import Number, positive


class Kelly(Strategy):
    """Bet the share of the balance that makes it grow fastest, and nothing without an edge.

    The share comes from the game's own odds, over all that the wager can pay. `scale` multiplies
    it: 0.5 is half Kelly. It never stakes more than the balance.
    """

    def __init__(self, on: str | int | None = None, scale: Number = 1) -> None:
        self.on = on
        self.scale = positive(scale, "the scale")

    def bet(self, view: View) -> Decision:
        wager = view.game.wager(view.game.usual_wager if self.on is None else self.on)
        if not view.ready(wager):
            return None
        share = self.scale * kelly_fraction(view.game, view.state, wager)
        return Bet(wager, max(view.balance, 0) * (share if share < 1 else 1)) if share else None
