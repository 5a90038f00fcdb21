from collections.abc import Callable
from functools import partial
from typing import Any

from agents.strategies.martingale import Martingale
from agents.strategies.wrapper import Inner, Wrapper, within
from agents.strategy import Decision, Result, View
from agents.strategy_calls import tell
from games.game import Game, Outcome, Payoff, State
from games.money import call_with_real, whole
from games.settings import choice

_UNTIL = ("win", "loss", "decision", "never")


class Triggered(Wrapper):
    """Another strategy, which sits out until the wager `after` has won `times` in a row.

    `after` may instead be a function that says whether an outcome counts. Left out, the wait is
    for the strategy's own wager to lose that often. The strategy then plays `until` its next
    `win`, `loss` or `decision` (either), and waits again; with `never` it plays on. It keeps
    its memory while it waits, and is not updated for rounds in which it had no bet.
    """

    def __init__(
        self,
        of: Inner = Martingale,
        after: str | int | Callable[[Any], bool] | None = None,
        times: int = 5,
        until: str = "win",
    ) -> None:
        super().__init__(of)
        self.after = after
        self.times = whole(times, "times", 1)
        self.until = choice(until, "until", _UNTIL)
        self._streak = 0
        self._playing = self._involved = False
        self._spot: str | None = None  # where an imagined bet on the watched wager stands
        self._round: tuple[Game, State] | None = None

    def bet(self, view: View) -> Decision:
        self._round = view.game, view.state
        self._involved = self._playing or (self._involved and bool(view.bets))
        return self.parts[0].bet(view) if self._playing else None

    def update(self, result: Result) -> None:
        if self._involved:
            tell(self.parts[0], result)
        if self._round is None:  # an outer wrapper is waiting while a bet of ours stands
            return
        (game, state), self._round = self._round, None
        if self._playing and self.until == "never":
            return
        counts = self._counts(game, state, result.outcome)
        if counts is not None:
            self._streak = min(self._streak + 1, self.times) if counts else 0
        if (result.won and self.until != "loss") or (result.lost and self.until != "win"):
            self._playing = False
        self._playing |= self._streak == self.times

    def _counts(self, game: Game, state: State, outcome: Outcome) -> bool | None:
        """Whether this round lengthens the streak or breaks it; None if it does neither."""
        if callable(self.after):
            return bool(self.after(outcome))
        if self._spot is None:
            self._spot = game.wager(self._own_wager(game) if self.after is None else self.after)
            if game.closed(state, self._spot):
                self._spot = None
                return None
        pays = partial(game.payoff, state, self._spot)
        payoff: Payoff = call_with_real(pays, outcome)
        self._spot = payoff.stays
        if not payoff.odds:
            return None
        return payoff.odds < 0 if self.after is None else payoff.odds > 0

    def _own_wager(self, game: Game) -> object:
        named = (getattr(strategy, "on", None) for strategy in within(self))
        return next((wager for wager in named if wager is not None), game.usual_wager)
