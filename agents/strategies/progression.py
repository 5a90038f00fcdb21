"""The shape that most betting systems share: one wager, and a stake that moves with results."""

from abc import abstractmethod

from agents.strategy import Bet, Decision, Strategy, View
from games.money import Amount, Number, positive


class Progression(Strategy):
    """Bets a number of base stakes on one wager, and waits while that bet stands.

    Subclass it, and write `units` and `update`.

    Attributes:
        on: The wager. None is the game's usual wager.
        stake: The base stake, in credits. None is the game's usual stake.
    """

    on: str | int | None = None
    stake: Amount | None = None

    def __init__(self, on: str | int | None = None, stake: Number | None = None) -> None:
        self.on = on
        self.stake = None if stake is None else positive(stake, "the stake")

    @abstractmethod
    def units(self) -> Amount:
        """The next bet, in base stakes."""

    def bet(self, view: View) -> Decision:
        wager = view.game.usual_wager if self.on is None else self.on
        if not view.ready(wager):
            return None
        return Bet(wager, (self.stake or view.game.usual_stake) * self.units())
