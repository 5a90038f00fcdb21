"""Games in which one throw of dice settles every bet."""

from games import DiceGame
from houseedge.family import Family


class DiceFamily(Family[DiceGame]):
    pass


FAMILY = DiceFamily
