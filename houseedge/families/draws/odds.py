"""A ticket's odds, with each prize by its name."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from games.draws import TICKET, Lottery
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.analysis.odds.wagers import Combination, SheetOdds, WagerOdds


class TicketSheetWriter(SheetWriter[Lottery]):
    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        found, caveats = super().figures(wagers, rounding, settings)
        named = {
            name: _with_named_prizes(self.game, each, rounding) for name, each in found.items()
        }
        return named, caveats


def _with_named_prizes(game: Lottery, figures: WagerOdds, rounding: Rounding) -> WagerOdds:
    cycle, named = sum(game.outcomes().values()), []
    for outcome, hits in game.outcomes().items():
        if pays := 1 + rounding(game.payoff(None, TICKET, outcome).odds):
            rate = Fraction(hits, cycle)
            shares = pays * rate, pays * rate / figures.return_to_player
            named.append(Combination(outcome.name, None, pays, hits, rate, *shares))
    named.sort(key=lambda each: -each.pays)
    return attrs.evolve(figures, cycle=cycle, combinations=tuple(named))
