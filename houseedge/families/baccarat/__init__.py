"""Baccarat."""

from games import Baccarat
from houseedge.families.cards import CardFamily


class BaccaratFamily(CardFamily[Baccarat]):
    pass


FAMILY = BaccaratFamily
