"""Blackjack."""

import re
from fractions import Fraction
from typing import Any

from agents.events import Terms
from agents.rules import Rules
from agents.strategies import CardCounter
from agents.strategy import Strategy
from games import Blackjack
from games.blackjack.basic_strategy import house_edge
from games.blackjack.charts import read_chart
from games.blackjack.game import spot_result
from games.blackjack.rules import INSURANCE_PAYS, SURRENDER_ODDS
from games.game import Outcome
from houseedge.families.blackjack.caveats import (
    BlackjackCaveat,
    counter_caveats,
    refuse_another_scale,
)
from houseedge.families.blackjack.charted_play import charted, load_chart
from houseedge.families.cards import CardFamily
from houseedge.stats.caveats import Caveats

_RESULT = re.compile(
    r"(blackjack|surrender|push|win|lose)(?: ([0-9]{1,3}))?(?:, insurance (wins|loses))?"
)
_ODDS = {"surrender": SURRENDER_ODDS, "push": Fraction(0), "win": Fraction(1), "lose": Fraction(-1)}
_INSURANCE = {None: 0, "wins": INSURANCE_PAYS, "loses": -1}


class BlackjackFamily(CardFamily[Blackjack]):
    unlisted_fields = {"odds": float, "insurance": int}  # noqa: RUF012
    takes_charts = True
    adviser = "houseedge.families.blackjack.advice:advise_hand"

    def __init__(self, game: Blackjack) -> None:
        super().__init__(game)
        self._is_built_in = self.compiles = type(game) is Blackjack
        if self._is_built_in:
            self.dialogue = "houseedge.families.blackjack.dialogue:BlackjackPerson"
            self.odds = "houseedge.families.blackjack.odds:HandSheetWriter"
            self.kernel = "houseedge.families.blackjack.kernel.engine:BlackjackEngine"
            self.dealer = "houseedge.families.blackjack.kernel.dealer:BlackjackDealer"

    def check_strategy(self, strategy: Strategy, rules: Rules) -> Caveats:
        if not isinstance(strategy, CardCounter):
            return ()
        refuse_another_scale(strategy, rules.count)
        if type(strategy).bet is CardCounter.bet:
            self.game.wager(f"hand-{max(strategy.spots)}")
        return tuple(counter_caveats(self.game, rules.count, strategy))

    def read_chart(self, play: object) -> object:
        return load_chart(play)

    def charted(self, strategy: Strategy, play: object, mistakes: object) -> Strategy:
        return charted(strategy, play, mistakes)

    def chart_options(self, terms: Terms) -> dict[str, Any]:
        if terms.strategy != "charted" or not terms.arguments:
            return {}
        text = terms.arguments.get("chart")
        chart = None if text is None else read_chart(str(text))
        return {"play": chart, "mistakes": terms.arguments.get("mistakes")}

    def unlisted_outcome(self, name: str) -> Outcome | None:
        if not (found := _RESULT.fullmatch(name)):
            return None
        way, stakes, insurance = found.groups()
        odds = {**_ODDS, "blackjack": self.game.rules.pays}[way] * int(stakes or 1)
        return spot_result(odds, way == "blackjack", _INSURANCE[insurance])

    def approximations(self) -> Caveats:
        independent = self.game.decks and self.game.rules.split_hands > 1
        return (BlackjackCaveat.SPLITS_INDEPENDENT(),) if independent else ()

    def pays_whole(self, chips: int) -> bool:
        odds = self.game.rules.pays, SURRENDER_ODDS
        return self._is_built_in and not any(chips * each % 1 for each in odds)

    def house_edge(self) -> Fraction | None:
        """That of basic strategy on a fresh shoe."""
        return Fraction(house_edge(self.game.rules)) if self._is_built_in else None

    def _net_is_known(self) -> bool:
        return type(self.game).net is Blackjack.net


FAMILY = BlackjackFamily
