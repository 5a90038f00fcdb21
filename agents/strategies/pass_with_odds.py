from agents.strategy import Bet, Decision, Strategy, View
from games.money import Number, positive


class PassWithOdds(Strategy):
    """Craps: a pass bet, and once the point is set, `odds` times it behind.

    Without `odds` it takes as much as the table allows.
    """

    def __init__(self, stake: Number = 1, odds: Number | None = None) -> None:
        self.stake = positive(stake, "the stake")
        self.odds = None if odds is None else positive(odds, "odds")

    def bet(self, view: View) -> Decision:
        if view.ready("pass"):
            return Bet("pass", self.stake)
        if not view.ready("pass-odds") or "pass" not in (bets := view.bets):
            return None
        backing = view.game.backs(view.state, "pass-odds")
        return backing and Bet("pass-odds", bets["pass"] * (self.odds or backing[1]))
