"""Keno and lotteries."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from games import Lottery
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.analysis.odds.chains import Rounding
    from houseedge.analysis.odds.wagers import SheetOdds
    from houseedge.history.notation import Notation


class DrawFamily(Family[Lottery]):
    def notation(self) -> "type[Notation]":
        from houseedge.families.draws.notation import PrizeNotation

        return PrizeNotation

    def odds(
        self, wagers: Sequence[str], rounding: "Rounding", settings: Mapping[str, Any]
    ) -> "SheetOdds":
        from houseedge.families.draws.odds import ticket_odds

        return ticket_odds(self.game, wagers, rounding)


FAMILY = DrawFamily
