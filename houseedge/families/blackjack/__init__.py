"""Blackjack."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

from agents.rules import Rules
from agents.strategies import CardCounter
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games import Blackjack
from games.blackjack.basic_strategy import house_edge
from games.blackjack.rules import SURRENDER_ODDS
from games.cards.game import shuffles_every_round
from games.money import Amount
from games.spellings import spelling
from houseedge.families.blackjack.caveats import (
    BlackjackCaveat,
    counter_caveats,
    refuse_another_scale,
)
from houseedge.families.cards import CardFamily
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveats

if TYPE_CHECKING:
    from houseedge.analysis.odds.chains import Rounding
    from houseedge.analysis.odds.tables import Section
    from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds
    from houseedge.engines.table.base import KernelEngine
    from houseedge.engines.tabulator.assumptions import Assumptions
    from houseedge.engines.tabulator.budget import Budget
    from houseedge.play.person import Person


class BlackjackFamily(CardFamily[Blackjack]):
    def check_strategy(self, strategy: Strategy, rules: Rules) -> None:
        if isinstance(strategy, CardCounter):
            refuse_another_scale(strategy, rules.count)

    def strategy_caveats(self, setup: Setup) -> Caveats:
        counters = (part for part in within(setup.strategy) if isinstance(part, CardCounter))
        found = (counter_caveats(self.game, setup.rules.count, each) for each in counters)
        return tuple(chain.from_iterable(found))

    def odds_settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """A cut card that was given is allowed for."""
        game = self.game
        given = "penetration" in map(spelling, rule) or game.penetration != Blackjack.penetration
        return dict(game.settings) if given and self._is_built_in else super().odds_settings(rule)

    def odds(
        self, wagers: Sequence[str], rounding: "Rounding", settings: Mapping[str, Any]
    ) -> "SheetOdds | None":
        """The figures are `HandOdds`: an edge depends on the play, and is no short fraction."""
        from houseedge.families.blackjack.odds import hand_odds

        if not self._is_built_in:
            return None
        cut_card = "penetration" in settings and not shuffles_every_round(self.game)
        figures = cast("WagerOdds", hand_odds(self.game, rounding, cut_card))
        # Every spot has the same odds, so only the first stands for the whole list.
        return dict.fromkeys(
            wagers[:1] if tuple(wagers) == self.game.wagers else wagers, figures
        ), []

    def odds_sections(
        self, wagers: "Mapping[str, WagerOdds]", stake: Amount | None
    ) -> "Iterator[Section] | None":
        from houseedge.families.blackjack.odds import HandOdds, hand_sections

        figures: object = next(iter(wagers.values()), None)
        return hand_sections(figures) if isinstance(figures, HandOdds) else None

    def approximations(self) -> Caveats:
        independent = self.game.decks and self.game.rules.split_hands > 1
        return (BlackjackCaveat.SPLITS_INDEPENDENT(),) if independent else ()

    def pays_whole(self, chips: int) -> bool:
        odds = self.game.rules.pays, SURRENDER_ODDS
        return self._is_built_in and not any(chips * each % 1 for each in odds)

    def house_edge(self) -> Fraction | None:
        """That of basic strategy on a fresh shoe."""
        return Fraction(house_edge(self.game.rules)) if self._is_built_in else None

    @property
    def _is_built_in(self) -> bool:
        return type(self.game) is Blackjack

    own_kernel = "blackjack"

    @property
    def compiles(self) -> bool:
        return self._is_built_in

    def kernel_engine(
        self, assumptions: "Assumptions", seed: int, budget: "Budget"
    ) -> "KernelEngine":
        from houseedge.families.blackjack.kernel.engine import BlackjackEngine

        return BlackjackEngine(assumptions, seed, budget)

    def _net_is_known(self) -> bool:
        return type(self.game).net is Blackjack.net

    def dialogue(self) -> "type[Person]":
        from houseedge.families.blackjack.dialogue import BlackjackPerson

        return BlackjackPerson if self._is_built_in else super().dialogue()


FAMILY = BlackjackFamily
