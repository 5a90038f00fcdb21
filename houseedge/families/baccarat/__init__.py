"""Baccarat."""

from typing import TYPE_CHECKING

from games import Baccarat
from houseedge.families.cards import CardFamily

if TYPE_CHECKING:
    from houseedge.engines.table.sessions import Dealer
    from houseedge.play.person import Person


class BaccaratFamily(CardFamily[Baccarat]):
    @property
    def compiles(self) -> bool:
        return type(self.game).play is Baccarat.play

    def kernel_dealer(self) -> "Dealer":
        from houseedge.families.baccarat.kernel import shoe_of

        return shoe_of(self.game)

    def dialogue(self) -> "type[Person]":
        from houseedge.families.baccarat.dialogue import BaccaratPerson

        return BaccaratPerson


FAMILY = BaccaratFamily
