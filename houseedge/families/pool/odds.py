"""A pool has no odds of its own, so its sheet gives two cases: a bet alone, and a balanced pool."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from games import Pool
from games.money import Amount, show
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.analysis.odds.tables import Section, points
from houseedge.display.blocks import TextTable
from houseedge.display.numbers import amount


class PoolSheetWriter(SheetWriter[Pool]):
    def terms(self, settings: Mapping[str, Any]) -> list[str]:
        return [
            "What a pool pays depends on everyone's bets. The edges and prizes here are those of a "
            f"bet that is alone in it: it loses the take of {show(100 * self.game.take)}% if its "
            "runner wins, and is returned otherwise. For a crowd, simulate a casino or a floor."
        ]

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        yield from super().sections(wagers, stake)
        game = self.game
        weights = dict(zip(game.wagers, game.outcomes().values(), strict=True))
        dividends, total = game.dividends(weights), sum(weights.values())
        rows = []
        for runner in wagers:
            chance, dividend = Fraction(weights[runner], total), dividends[runner]
            rows.append((runner, points(chance), amount(dividend), points(chance * dividend)))
        about = "If the table's stakes are in proportion to the chances, before rounding:"
        table = TextTable(["Runner", "Chance %", "Pays for 1", "Return %"], rows)
        yield "A balanced pool", [about, "", table]
