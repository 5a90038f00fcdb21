import math

from agents.strategies.prospects import prospects
from agents.strategy import Bet, Decision, Leave, Strategy, View
from games.money import Number, positive


class BoldPlay(Strategy):
    """Bet everything, or just enough for any win to reach the `goal`, and leave on reaching it.

    The goal is a balance. It defaults to the bankroll plus the stop-win, or without one to twice
    the bankroll. Credit is not used.
    """

    def __init__(self, on: str | int | None = None, goal: Number | None = None) -> None:
        self.on = on
        self.goal = None if goal is None else positive(goal, "the goal")

    def bet(self, view: View) -> Decision:
        wager = view.game.wager(view.game.usual_wager if self.on is None else self.on)
        if not view.ready(wager):
            return None
        if self.goal is None:
            self.goal = 2 * view.balance
        if not 0 < view.balance < self.goal:
            return Leave()
        odds = min((o for o in prospects(view.game, view.state, wager) if o > 0), default=1)
        # Rounded up, as the table would round the stake and the payout down to just short.
        chips = math.ceil(math.ceil((self.goal - view.balance) / view.chip) / odds)
        return Bet(wager, min(view.balance, chips * view.chip))
