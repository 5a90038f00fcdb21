"""French roulette: a single zero, which is kinder to the even-money bets."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from games.game import LOSS, PUSH, Outcome, Payoff, State
from games.roulette import Roulette, Wheel
from games.settings import switch

_EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")
_HALF_BACK = Payoff(Fraction(-1, 2))


class FrenchRoulette(Roulette):
    """Single-zero roulette with la partage or en prison on the even-money bets.

    On zero such a bet gets half its stake back. With `en_prison` it stays for one more spin
    instead: a win frees the stake, and anything else loses it.
    """

    def __init__(self, en_prison: bool = False) -> None:
        super().__init__("french-roulette", Wheel(double_zero=False))
        self.en_prison = switch(en_prison, "en_prison")
        self._prisons = {f"{wager}-in-prison": wager for wager in _EVEN_MONEY if en_prison}
        self._on_zero = dict.fromkeys(_EVEN_MONEY, _HALF_BACK)
        self._on_zero |= {wager: Payoff(0, prison) for prison, wager in self._prisons.items()}

    @property
    def wagers(self) -> Sequence[str]:
        return (*super().wagers, *self._prisons)

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"en_prison": self.en_prison}

    def closed(self, state: State, wager: str) -> str | None:
        if wager in self._prisons:
            return f"only a bet on {self._prisons[wager]} goes there, on a zero"
        return None

    def origin(self, wager: str) -> str:
        return self._prisons.get(wager, wager)

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        if wager in self._prisons:
            return PUSH if super().payoff(state, self._prisons[wager], outcome).odds > 0 else LOSS
        if outcome.name == "0" and wager in self._on_zero:
            return self._on_zero[wager]
        return super().payoff(state, wager, outcome)
