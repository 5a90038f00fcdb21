"""Baccarat's coups, for a traced strategy."""

from fractions import Fraction
from functools import cache
from typing import Any, cast

import numpy as np

from agents.streams import chances_of
from games.baccarat import Baccarat
from games.settlement import Bets
from houseedge.engines.table.compiling import inlined, peek
from houseedge.engines.table.dealt import SETTLE, deals
from houseedge.engines.table.sessions import roll
from houseedge.engines.tabulator.dealers import Facts, item, winnings_at
from houseedge.families.baccarat.kernel import KernelShoe, cards_dealt, shoe_of, shuffle_is_due
from houseedge.families.cards.counting import OWN_FACTS, SEEN, SHUFFLES, ShoeDealer
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array

_COUP = OWN_FACTS


@inlined
def _open(shoe: KernelShoe, key: np.uint64, round: int, facts: Array) -> None:
    if shuffle_is_due(shoe, round):
        for rank in range(SEEN):
            facts[rank] = 0


@inlined
def _play(shoe: KernelShoe, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    start = 0 if shuffle_is_due(shoe, round) else cards_dealt(shoe)
    facts[_COUP] = roll(shoe, key, round)
    facts[SHUFFLES] = shuffle_is_due(shoe, round + 1)
    # A coup that runs out of cards is followed by a shuffle, so its count is never shown.
    for place in range(start, min(cards_dealt(shoe), len(shoe.cards))):
        facts[np.uint64(peek(shoe.cards, place) - 1)] += 1
    return SETTLE


deals(KernelShoe, _play, _open)


class BaccaratDealer(ShoeDealer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._game = game = cast(Baccarat, setup.game)
        self._chances = chances_of(game)[game._state_for(None, game.wagers)]
        self.outcomes = chances_of(game)[None].outcomes
        self._shown = tuple(self.outcomes.index(game._as_shown(o)) for o in self._chances.outcomes)
        self._odds = cache(self._odds_on)

    def compiled(self) -> KernelShoe:
        """Its rolls are the coups' places among those that tell every detail."""
        shoe, last_bits = shoe_of(self._game), [end - 1 for end in self._chances.ends]
        places = np.searchsorted(np.array(last_bits, np.uint64), shoe.bits)
        return shoe._replace(bits=places.astype(np.uint64))

    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        return {w: winnings_at(stake, self._odds(w), facts[_COUP]) for w, stake in bets.items()}

    def outcome(self, facts: Facts) -> Any:
        return item(self._shown, facts[_COUP])

    def _odds_on(self, wager: str) -> list[Fraction]:
        return [self._game.payoff(None, wager, coup).odds for coup in self._chances.outcomes]
