"""Craps."""

from games import Craps
from houseedge.family import Family


class CrapsFamily(Family[Craps]):
    dialogue = "houseedge.families.craps.dialogue:CrapsPerson"


FAMILY = CrapsFamily
