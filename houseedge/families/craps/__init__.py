"""Craps."""

from typing import TYPE_CHECKING

from games import Craps
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.play.person import Person


class CrapsFamily(Family[Craps]):
    def dialogue(self) -> "type[Person]":
        from houseedge.families.craps.dialogue import CrapsPerson

        return CrapsPerson


FAMILY = CrapsFamily
