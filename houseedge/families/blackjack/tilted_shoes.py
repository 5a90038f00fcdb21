"""What each action is worth at a count, from the exact analysis of a few shoes that stand for it.

Once some cards are seen, the unseen ones are a random part of all the others. Knowing the count
moves each value's share of them in line with its tag. So a whole shoe, *tilted* in that way, stands
for the unseen cards at any depth, and a hand's own cards leave it with the weight that they truly
have. A tilt is measured as a true count.
"""

from collections.abc import Callable, Iterable

import numpy as np

from games.blackjack.analyser.play import Rankings, chart_rows, scores_of
from games.blackjack.analyser.shoes import (
    CARDS,
    ONE_OF,
    Array,
    ShoeContents,
    column,
    player_hands,
)
from games.blackjack.analyser.stakes import orders, split_stakes, split_values
from games.blackjack.analyser.values import HIT, SPLIT, Against, choose
from games.blackjack.basic_strategy import ranking
from games.blackjack.rules import ACTIONS, BlackjackRules
from games.cards.counts import DECK, CountSystem

A_DECK = sum(DECK)
_IN_SIGHT = 3
"""The cards of the round that have usually been seen at a decision."""


class TiltedShoes:
    """Play against one up card. The arrays have a row for each of `player_hands`."""

    def __init__(self, rules: BlackjackRules, system: CountSystem, up: int) -> None:
        self.rules, self.up, hands = rules, up, player_hands()
        self._tags = np.array(system.tags, float) - float(system.imbalance) / A_DECK
        whole = ShoeContents.of(rules.decks)
        self._shoe, self._cards = whole.without([up]), int(sum(whole.counts))
        self.allowed = Against(rules, self._shoe, up).allowed
        self.scores = scores_of(rules, up, ranking)
        self.basic = choose(self.scores, self.allowed)
        """The action that basic strategy takes."""
        deals = (hands.size == 2) * np.count_nonzero(hands.cards, axis=1)
        chance = self._shoe.chance(hands.cards) * DECK[column(up)] / A_DECK
        self.dealt = deals * chance
        """The chance that a round starts with the hand and this up card."""
        self.met = orders(deals, self.basic == HIT) * self.allowed.any(axis=1) * chance
        """The chance that a round has a decision on the hand, other than after a split."""
        self.lead = hands.cards @ self._tags + self._tags[column(up)]
        """What the hand and the up card add to the running count, beyond average cards."""

    def true_count(self, lead: Array) -> Array:
        """That of a whole shoe, once the cards in sight have left it."""
        return np.asarray(lead * A_DECK / (self._cards - _IN_SIGHT))

    def shoe(self, tilt: float) -> ShoeContents:
        """It lacks the up card. The tilt is what remains when a hand has left it too."""
        cards, mean = self._cards - 1, np.average(self._tags, weights=self._shoe.counts)
        count = tilt * (self._cards - _IN_SIGHT) / cards - A_DECK * float(mean)
        return self._shoe.at_count(self._tags.tolist(), count, cards)

    def values(self, tilts: Iterable[float], done: Callable[[int], object] = int) -> Array:
        """By tilt, hand and action, with the best play afterwards. With no split, that is 0."""
        hands, found = player_hands(), []
        rows = {pair: hands.row(2 * ONE_OF[column(pair)]) for pair in CARDS}
        pairs = [pair for pair in CARDS if self.allowed[rows[pair], SPLIT]]
        for tilt in tilts:
            against = Against(self.rules, self.shoe(tilt), self.up)
            values = against.values()
            if pairs:
                worth = split_values(against, split_stakes(self.rules, values, pairs), pairs)
                values[[rows[pair] for pair in pairs], SPLIT] = worth.max(axis=1)
            found.append(np.where(np.isfinite(values), values, 0))
            done(1)
        return np.array(found)


def shares(points: Array, places: Array) -> Array:
    """For linear interpolation: each point's share of the value at each place."""
    return np.array([np.interp(places, points, unit) for unit in np.eye(len(points))])


def rankings_at(rules: BlackjackRules, system: CountSystem, true_count: float) -> Rankings:
    """As basic strategy's `rankings`, at a true count that includes the hand and the up card."""
    hands, rankings, (rows, row_of) = player_hands(), Rankings(), chart_rows(rules)
    for up in CARDS:
        shoes = TiltedShoes(rules, system, up)
        reach = shoes.true_count(_IN_SIGHT * np.abs(np.array(system.tags, float)).max())
        tilts = true_count + np.array([-reach, 0, reach])
        at = shares(tilts, true_count - shoes.true_count(shoes.lead))
        values = np.einsum("th,tha->ha", at, shoes.values(tilts))
        for number, row in enumerate(rows):
            own = (row_of == number) * (shoes.met + 1e-15 * (hands.size > 1))
            rankings[*row, up] = _best_first(values, own, hands.size == 2)
    return rankings


def _best_first(values: Array, weights: Array, two_cards: Array) -> tuple[str, ...]:
    """The hands of two cards decide all but whether to hit, which those decide that face it."""
    means = (weights * two_cards) @ values
    order = np.argsort(-means, kind="stable").tolist()
    facing = weights if order[0] <= HIT or not weights @ ~two_cards else weights * ~two_cards
    free = iter(np.argsort(-(facing @ values)[: HIT + 1], kind="stable").tolist())
    return tuple(ACTIONS[next(free) if action <= HIT else action] for action in order)
