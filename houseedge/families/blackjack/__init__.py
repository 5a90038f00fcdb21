"""Blackjack."""

from itertools import chain

from agents.strategies import CardCounter
from agents.strategies.wrapper import within
from games import Blackjack
from houseedge.families.blackjack.index_checks import counter_caveats
from houseedge.families.cards import CardFamily
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveats


class BlackjackFamily(CardFamily[Blackjack]):
    def strategy_caveats(self, setup: Setup) -> Caveats:
        counters = (part for part in within(setup.strategy) if isinstance(part, CardCounter))
        found = (counter_caveats(self.game, setup.rules.count, each) for each in counters)
        return tuple(chain.from_iterable(found))


FAMILY = BlackjackFamily
