"""Baccarat."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from games import Baccarat
from games.game import Outcome
from houseedge.families.cards import CardFamily
from houseedge.family import Picture

if TYPE_CHECKING:
    from houseedge.engines.table.sessions import RollSource


class BaccaratFamily(CardFamily[Baccarat]):
    dialogue = "houseedge.families.baccarat.dialogue:BaccaratPerson"
    dealer = "houseedge.families.baccarat.dealer:BaccaratDealer"

    def __init__(self, game: Baccarat) -> None:
        super().__init__(game)
        self.compiles = type(game).play is Baccarat.play and self._net_is_known()

    def sampled_outcomes(self) -> Mapping[Outcome, int] | None:
        """The usual game's exact chances are quick to find."""
        return None if self.compiles else super().sampled_outcomes()

    def roll_source(self) -> "RollSource":
        from houseedge.families.baccarat.kernel import shoe_of

        return shoe_of(self.game)

    def picture(self, name: str) -> Picture:
        """As on a scoreboard."""
        colours = {"banker": "red", "player": "blue", "tie": "green"}
        winner = next(filter(name.startswith, colours), None)
        return Picture(name, winner[0].upper(), colours[winner]) if winner else Picture(name, name)


FAMILY = BaccaratFamily
