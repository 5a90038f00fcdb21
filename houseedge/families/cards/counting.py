"""The count that a traced strategy is shown. Its dealer's first facts are the cards seen."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from agents.seen import CardsSeen, Count, ShoeCount
from games import CardGame
from games.cards.counts import CountSystem
from games.cards.deck import RANKS
from games.money import Amount, to_credits
from houseedge.engines.proxies.traced import Traced, pinned
from houseedge.engines.tabulator.dealers import Dealer, Facts, item

SEEN = len(RANKS)
"""How many facts they take: one for each rank, from the ace to the king."""
SHUFFLES, OWN_FACTS = SEEN, SEEN + 1
"""The fact that a shuffle follows the round, and the first of the game's own."""


def count_scale(system: CountSystem) -> int:
    """A kernel's running count is the sum of the tags seen times this, which makes it whole."""
    return math.lcm(*(tag.denominator for tag in system.tags))


class _Seen(CardsSeen):
    def __getitem__(self, rank: str | int) -> int:
        return super().__getitem__(pinned(rank))


class _TracedCount(ShoeCount):
    """The same sums in whole numbers, so that one trace serves every count."""

    @property
    def running_count(self) -> Amount:
        return to_credits(self._scaled(), Fraction(1, count_scale(self.system)))

    @property
    def true_count(self) -> Any:
        times, plus, over = _conversions(self.system, self._decks())
        unseen = self.cards_left
        return (self._scaled() * times + item(plus, unseen)) // item(over, unseen)

    @property
    def seen(self) -> CardsSeen:
        self._decks()
        return _Seen(self.by_rank)

    def _scaled(self) -> Any:
        scale, by_tag = count_scale(self.system), dict[Amount, Any]()
        for rank, seen in enumerate(self.by_rank):
            if tag := self.system.tags[min(rank, 9)]:
                by_tag[tag] = by_tag.get(tag, 0) + seen
        start = int(self.system.running([], self._decks()) * scale)
        return start + sum(int(tag * scale) * seen for tag, seen in by_tag.items())


@lru_cache(maxsize=32)
def _conversions(system: CountSystem, decks: int) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
    """`CountSystem.conversion` for a scaled count, by the number of unseen cards."""
    scale, each = count_scale(system), [system.conversion(n or 1) for n in range(52 * decks + 1)]
    times, plus, over = zip(*each, strict=True)
    return times[0], tuple(int(n * scale) for n in plus), tuple(n * scale for n in over)


class ShoeDealer(Dealer):
    def shuffles(self, facts: Facts) -> Any:
        return facts[SHUFFLES]

    def count(self, facts: Facts) -> Count:
        kind = _TracedCount if isinstance(facts[0], Traced) else ShoeCount
        decks = cast(CardGame, self.setup.game).decks
        return kind(list(facts[:SEEN]), decks, self.setup.rules.count)
