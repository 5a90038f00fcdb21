"""Baccarat at the console."""

import re

from agents.strategy import Request, View
from games.baccarat import Coup
from games.game import Outcome
from houseedge.families.cards.dialogue import CardPerson

_SIDE = re.compile(r"(?<=[\d ])([bpt]) *(?![^,;])")
_SIDES = {"b": "banker", "p": "player", "t": "tie"}


class BaccaratPerson(CardPerson):
    def read_bets(self, typed: str, view: View) -> list[Request] | None:
        typed = _SIDE.sub(lambda side: f" {_SIDES[side[1]]}", typed.lower())
        return super().read_bets(typed, view)

    def verdict(self, outcome: Outcome | None) -> str | None:
        if not isinstance(outcome, Coup):
            return super().verdict(outcome)
        winner = "It is a tie." if outcome.winner == "tie" else f"The {outcome.winner} wins."
        pairs = ("player",) * outcome.player_pair + ("banker",) * outcome.banker_pair
        return winner + "".join(f" The {side} has a pair." for side in pairs)
