"""A coin, fair or not."""

from collections.abc import Mapping
from typing import Any

from games.errors import InputError
from games.money import Number, show
from games.paytable import Paytable
from games.settings import fraction, written


class Coin(Paytable):
    """Heads or tails, each at even money. Heads comes up with probability `p`."""

    def __init__(self, p: Number | str = "1/2") -> None:
        self.p = fraction(p, "p")
        if not 0 <= self.p <= 1:
            raise InputError(f"p must be from 0 to 1, as in 0.6, 60% or 18/38, not {show(self.p)}")
        heads, tosses = self.p.as_integer_ratio()
        weights = {"heads": heads, "tails": tosses - heads}
        super().__init__(
            "coin",
            {side: weight for side, weight in weights.items() if weight},
            {side: {side: 1} if weight else {} for side, weight in weights.items()},
        )

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"p": written(self.p)}

    def _as_described(self, own: dict[str, Any], logged: Mapping[str, Any]) -> dict[str, Any]:
        """In released logs, only heads could be bet on."""
        if not any("tails" in state["wagers"] for state in logged.get("states") or ()):
            for state in own["states"] or ():
                state["wagers"].pop("tails", None)
        return own
