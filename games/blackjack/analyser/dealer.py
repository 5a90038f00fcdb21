"""How the dealer's hand ends, for many shoes at once."""

from functools import lru_cache

import numpy as np

from games.blackjack.analyser.shoes import CARDS, KEY, NONE, Array, Compositions, ShoeContents
from games.blackjack.rules import EMPTY, BlackjackRules, HandState, add

ENDS = {
    **{str(total): HandState(total, size=3) for total in range(17, 22)},
    "natural": HandState(21, soft=True, size=2),
    "bust": HandState(22, size=3),
}
"""A hand for each way in which the dealer can end."""
NATURAL = list(ENDS).index("natural")
_BLOCK = 100_000
"""So many chances at a time stay in the processor's cache."""
_STRIP = 16
"""Shoes in one matrix product. OpenBLAS gives a larger one to threads, which on a busy machine
takes several times as long."""


def end_of(dealer: HandState) -> int:
    """A finished hand's place in `ENDS`."""
    name = "bust" if dealer.bust else "natural" if dealer.natural else str(dealer.total)
    return list(ENDS).index(name)


class DealerPlay:
    """The dealer's play from one up card.

    The chance of drawing some cards does not depend on their order. So each set of cards on which
    the dealer still hits is weighed once, times the number of orders in which it can be reached.
    """

    def __init__(self, rules: BlackjackRules, up: int) -> None:
        start = add(EMPTY, up)
        hands = self._hands = Compositions(start, rules.dealer_hits, most=3)
        self.natural_with = np.array([add(start, value).natural for value in CARDS])
        """Whether each value, as the hole card, makes a natural."""
        orders = np.zeros(len(hands) + 1)
        orders[0] = 1
        for level in hands.levels[1:]:
            orders[level] = hands.inflow(orders, level)

        def ends(state: HandState) -> list[int]:
            longer = [add(state, value) for value in CARDS]
            return [NONE if rules.dealer_hits(each) else end_of(each) for each in longer]

        # By state, last card and end: whether that card ends the hand so.
        reached = np.array(list(map(ends, hands.states)))[:, :, None]
        self._ending = (reached == np.arange(len(ENDS))).astype(float)
        by_state = (hands.state == np.arange(len(hands.states))[:, None]) * orders[:-1]
        already_drawn = np.einsum("hve,hv->eh", self._ending[hands.state], hands.cards)
        self._sums = np.concatenate([by_state, already_drawn * orders[:-1]])
        self._last = hands.parent.argmax(axis=1)
        self._before = hands.parent.max(axis=1)
        self._earlier = hands.cards[self._before, self._last][:, None]

    def ends(self, shoe: ShoeContents, dealt: Array) -> Array:
        """The chance of each of the `ENDS`, once each row of cards has left the shoe."""
        _, first, places = np.unique(dealt @ KEY * shoe.depleted, True, True)
        left = shoe.left(dealt[np.resize(first, -(-len(first) // _STRIP) * _STRIP)])
        left = np.ascontiguousarray(left.T, float)
        size = _STRIP * (1 + _BLOCK // _STRIP // len(self._hands))
        blocks = [left[:, start : start + size] for start in range(0, len(first), size)]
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
        sums = self._sums @ reach.reshape(len(reach), -1, _STRIP).swapaxes(0, 1)
        by_state, already_drawn = sums[:, : -len(ENDS)], sums[:, -len(ENDS) :]
        by_last_card = self._ending.reshape(len(self._ending), -1).T @ by_state
        ends = np.einsum(
            "bves,vbs->bse",
            by_last_card.reshape(len(sums), len(CARDS), len(ENDS), _STRIP),
            left.reshape(len(CARDS), -1, _STRIP),
        )
        return np.reshape(ends - depleted * already_drawn.swapaxes(1, 2), (-1, len(ENDS)))


@lru_cache(maxsize=100)
def dealer_of(rules: BlackjackRules, up: int) -> DealerPlay:
    return DealerPlay(rules, up)
