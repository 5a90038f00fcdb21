"""Merry Seven, or Lustige Sieben: a stake on the total of two dice."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any

from games.dice.throws import Throw
from games.money import Amount
from games.paytable import Paytable
from games.settings import choice

NUMBERS = range(2, 13)
SIDES = ((2, 4, 6, 9, 11), (3, 5, 8, 10, 12))
PAYTABLES = {
    "standard": {"number": 1, "side": 0, "seven": 2},
    "historic": {"number": 2, "side": 1, "seven": 3},
}
"""Net odds on the chosen number, on another of its side, and on a chosen 7."""


class MerrySeven(Paytable):
    """A bet on the total of two dice. Other totals on its side of the board also pay.

    `pays` is `"standard"` or `"historic"`, under which every return is one stake higher.
    """

    def __init__(self, pays: str = "standard") -> None:
        self.pays = choice(pays, "pays", tuple(PAYTABLES))
        # In the order thrown, so that the console can show a 6 + 4 as well as a 4 + 6.
        throws = {Throw.of(*faces): 1 for faces in product(range(1, 7), repeat=2)}
        super().__init__("merry-seven", throws, {str(n): partial(self._odds, n) for n in NUMBERS})

    @property
    def usual_wager(self) -> str:
        return "7"

    @property
    def usual_limits(self) -> Mapping[str, Amount]:
        return {"chip": 1, "table_max": 100}

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"pays": self.pays}

    def wager_hint(self, name: object) -> str:
        return "use a number from 2 to 12"

    def _odds(self, chosen: int, throw: Throw) -> int:
        odds = PAYTABLES[self.pays]
        if throw.total == chosen:
            return odds["seven" if chosen == 7 else "number"]
        same_side = any(chosen in side and throw.total in side for side in SIDES)
        return odds["side"] if same_side else -1
