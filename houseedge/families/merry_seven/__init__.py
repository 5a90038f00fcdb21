"""Merry Seven."""

from typing import TYPE_CHECKING

from games import MerrySeven
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.play.person import Person


class MerrySevenFamily(Family[MerrySeven]):
    def dialogue(self) -> "type[Person]":
        from houseedge.families.merry_seven.dialogue import MerrySevenPerson

        return MerrySevenPerson


FAMILY = MerrySevenFamily
