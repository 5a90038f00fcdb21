"""Keno and lotteries."""

from games import Lottery
from houseedge.family import Family


class DrawFamily(Family[Lottery]):
    pass


FAMILY = DrawFamily
