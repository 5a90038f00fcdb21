"""How the dealer's hand ends, for many shoes at once."""

from functools import lru_cache

import numpy as np

from games.blackjack.analyser.compositions import NONE, Compositions
from games.blackjack.analyser.shoes import CARDS, KEY, Array, Shoe
from games.blackjack.hands import EMPTY, HandState, add
from games.blackjack.rules import BlackjackRules

ENDS = {
    **{str(total): HandState(total, size=3) for total in range(17, 22)},
    "natural": HandState(21, soft=True, size=2),
    "bust": HandState(22, size=3),
}
"""A hand for each way in which the dealer can end."""
NATURAL = list(ENDS).index("natural")
_BLOCK = 100_000
"""So many chances at a time stay in the processor's cache."""


def end_of(dealer: HandState) -> int:
    """A finished hand's place in `ENDS`."""
    name = "bust" if dealer.bust else "natural" if dealer.natural else str(dealer.total)
    return list(ENDS).index(name)


class Dealer:
    """The dealer's play from one up card.

    The chance of drawing some cards does not depend on their order. So each set of cards on which
    the dealer still hits is weighed once, times the number of orders in which it can be reached.
    """

    def __init__(self, rules: BlackjackRules, up: int) -> None:
        start = add(EMPTY, up)
        hands = self._hands = Compositions(start, rules.dealer_hits)
        self.natural_with = np.array([add(start, value).natural for value in CARDS])
        """Whether each value, as the hole card, makes a natural."""
        orders = np.zeros(len(hands) + 1)
        orders[0] = 1
        for level in hands.levels[1:]:
            orders[level] = hands.inflow(orders, level)

        def ends(state: HandState) -> list[int]:
            longer = [add(state, value) for value in CARDS]
            return [NONE if rules.dealer_hits(each) else end_of(each) for each in longer]

        # By end, last card and hand before it: the orders in which the dealer ends so.
        finishes = (np.arange(len(ENDS))[:, None, None] == hands.table(ends).T) * orders[:-1]
        self._finishes = finishes.reshape(-1, len(hands))
        self._already_drawn = (finishes * hands.cards.T).sum(axis=1)
        self._last = hands.parent.argmax(axis=1)
        self._before = hands.parent.max(axis=1)
        self._earlier = hands.cards[self._before, self._last][:, None]

    def ends(self, shoe: Shoe, dealt: Array) -> Array:
        """The chance of each of the `ENDS`, once each row of cards has left the shoe."""
        _, first, places = np.unique(dealt @ KEY * shoe.depleted, True, True)
        left = shoe.left(dealt[first]).T.astype(float)
        blocks = np.array_split(left, 1 + len(first) * len(self._hands) // _BLOCK, axis=1)
        return np.concatenate([self._ends(each, shoe.depleted) for each in blocks])[places]

    def _ends(self, left: Array, depleted: bool) -> Array:
        # A row of `reach` is a hand's chance in one order, over the number of cards then left.
        reach, cards = np.empty((len(self._hands), left.shape[1])), left.sum(axis=0)
        reach[0] = 1 / np.maximum(cards, 1)
        for drawn, level in enumerate(self._hands.levels[1:], 1):
            ways = left[self._last[level]]
            ways -= self._earlier[level] * depleted
            ways *= reach[self._before[level]]
            np.divide(ways, np.maximum(cards - drawn * depleted, 1), out=reach[level])
        by_last_card = (self._finishes @ reach).reshape(len(ENDS), len(CARDS), -1)
        ends = np.einsum("evs,vs->se", by_last_card, left)
        return np.asarray(ends - depleted * (self._already_drawn @ reach).T)


@lru_cache(maxsize=100)
def dealer_of(rules: BlackjackRules, up: int) -> Dealer:
    return Dealer(rules, up)
