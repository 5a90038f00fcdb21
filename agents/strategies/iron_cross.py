from agents.strategy import Bet, Decision, Strategy, TakeDown, View
from games.money import Number, positive

UNITS = {"place-5": 10, "place-6": 12, "place-8": 12, "field": 5}


class IronCross(Strategy):
    """Craps: with the point on, place 5, 6 and 8 and bet the field, so that only a 7 loses.

    The bets are 10, 12, 12 and 5 base stakes. They come down for each come-out.
    """

    def __init__(self, stake: Number = 1) -> None:
        self.stake = positive(stake, "the stake")

    def bet(self, view: View) -> Decision:
        if view.state is None:
            return [TakeDown(wager) for wager in view.bets]
        return [Bet(wager, n * self.stake) for wager, n in UNITS.items() if view.ready(wager)]
