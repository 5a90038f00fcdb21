"""Keno and lotteries."""

from typing import TYPE_CHECKING

from games import Lottery
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.history.notation import Notation


class DrawFamily(Family[Lottery]):
    def notation(self) -> "type[Notation]":
        from houseedge.families.draws.notation import PrizeNotation

        return PrizeNotation


FAMILY = DrawFamily
