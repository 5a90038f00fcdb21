"""Roulette."""

from games.roulette import Roulette
from houseedge.family import Family


class RouletteFamily(Family[Roulette]):
    pass


FAMILY = RouletteFamily
