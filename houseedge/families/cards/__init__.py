"""Any game that is dealt from a shoe."""

from typing import TypeVar

from games import CardGame
from houseedge.family import Family

AnyCardGame = TypeVar("AnyCardGame", bound=CardGame)


class CardFamily(Family[AnyCardGame]):
    pass


FAMILY = CardFamily
