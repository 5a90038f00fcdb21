"""Keno and lotteries."""

from games import Lottery
from houseedge.family import Family


class DrawFamily(Family[Lottery]):
    odds = "houseedge.families.draws.odds:TicketSheetWriter"
    notation = "houseedge.families.draws.notation:PrizeNotation"


FAMILY = DrawFamily
