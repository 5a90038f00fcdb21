"""Baccarat."""

from typing import TYPE_CHECKING

from games import Baccarat
from houseedge.families.cards import CardFamily

if TYPE_CHECKING:
    from houseedge.engines.table.sessions import RollSource


class BaccaratFamily(CardFamily[Baccarat]):
    dialogue = "houseedge.families.baccarat.dialogue:BaccaratPerson"

    def __init__(self, game: Baccarat) -> None:
        super().__init__(game)
        self.compiles = type(game).play is Baccarat.play

    def roll_source(self) -> "RollSource":
        from houseedge.families.baccarat.kernel import shoe_of

        return shoe_of(self.game)


FAMILY = BaccaratFamily
