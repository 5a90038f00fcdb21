"""Merry Seven."""

from games import MerrySeven
from houseedge.family import Family


class MerrySevenFamily(Family[MerrySeven]):
    dialogue = "houseedge.families.merry_seven.dialogue:MerrySevenPerson"


FAMILY = MerrySevenFamily
