from agents.copying import copy_strategy
from agents.isolation import advance_generators
from agents.strategies.martingale import Martingale
from agents.strategies.wrapper import Inner, Wrapper, in_chips, standing_chips
from agents.strategy import Bet, Decision, Leave, Request, Result, TakeDown, View
from agents.strategy_calls import ask, tell
from games.money import Number, positive
from games.settings import choice


class Capped(Wrapper):
    """Another strategy, held to at most `at` credits on any one wager.

    When it asks for more, `then` decides: `cap` cuts the stake, `restart` starts the strategy
    afresh (and cuts what is still too much), and `stop` leaves the table.
    """

    def __init__(self, of: Inner = Martingale, at: Number = 16, then: str = "cap") -> None:
        super().__init__(of)
        self.at = positive(at, "the cap")
        self.then = choice(then, "then", ("cap", "restart", "stop"))
        if self.then == "restart":
            # The second never plays: each restart is a copy of it.
            self.parts += (copy_strategy(self.parts[0]),)

    def bet(self, view: View) -> Decision:
        requests, cut = self._ask(view)
        if cut and self.then == "restart":
            advance_generators(self.parts[1])
            self.parts = copy_strategy(self.parts[1]), self.parts[1]
            requests, _ = self._ask(view)
        return Leave() if cut and self.then == "stop" else requests

    def update(self, result: Result) -> None:
        tell(self.parts[0], result)

    def _ask(self, view: View) -> tuple[list[Request], bool]:
        """The strategy's requests within the cap, and whether any had to be cut."""
        asked, leaves = ask(self.parts[0], view)
        most, held, cut = in_chips(self.at, view), standing_chips(view), False
        requests: list[Request] = [Leave()] if leaves else []
        for wager, amount in asked:
            if amount is None:
                requests.append(TakeDown(wager))
                if view.game.removable(view.state, wager):
                    held.pop(wager, None)
            elif not leaves:
                chips, room = in_chips(amount, view), max(0, most - held.get(wager, 0))
                requests.append(Bet(wager, amount if chips <= room else room * view.chip))
                held[wager] = held.get(wager, 0) + min(chips, room)
                cut |= chips > room
        return requests, cut
