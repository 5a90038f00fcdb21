"""Craps."""

from games import Craps
from houseedge.family import Family


class CrapsFamily(Family[Craps]):
    pass


FAMILY = CrapsFamily
