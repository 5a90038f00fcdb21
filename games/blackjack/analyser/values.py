"""The value of each action with every hand, against one up card."""

from collections import Counter
from functools import lru_cache
from math import comb

import numpy as np

from games.blackjack.analyser.compositions import NONE, player_hands
from games.blackjack.analyser.dealer import ENDS, NATURAL, dealer_of
from games.blackjack.analyser.shoes import CARDS, ONE_OF, Array, Shoe, column
from games.blackjack.hands import HandState, add, half_of, hand_of
from games.blackjack.rules import ACTIONS, SURRENDER_ODDS, BlackjackRules

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))
"""The columns of an array by action."""
_BUST = HandState(22, size=3)


class Against:
    """Play against one up card, from a shoe that still holds the player's cards.

    Where the dealer peeks, a value here counts only the rounds that go on after the peek, and is
    not yet divided by their chance, `live`. The hole card can then be taken as dealt last, and the
    player's draws need no correction for what the peek has shown.
    """

    def __init__(self, rules: BlackjackRules, shoe: Shoe, up: int) -> None:
        self.rules, self.shoe, self.up = rules, shoe, up
        self.hands = hands = player_hands()
        self._dealer = dealer_of(rules, up)
        self._peeked = self._dealer.natural_with & rules.peeks_under(up)
        self._pays = _pays(rules, bool(self._peeked.any()))
        self.allowed = _allowed(rules, None)
        self._next = shoe.next_card(hands.cards)
        self.live: Array = 1 - self._next @ self._peeked
        every = np.arange(len(hands))
        self._stand, self._bust = (
            self._standing(every, hands.cards),
            self._busting(every, hands.cards),
        )

    def values(self, scores: Array | None = None) -> Array:
        """By hand and action, all but splits. An action that is not allowed has a value too.

        Each later action is the allowed one with the highest score, or else the highest value.
        """
        hands = self.hands
        values = np.full((len(hands), len(ACTIONS)), -np.inf)
        values[:, STAND] = self._stand
        values[:, DOUBLE] = 2 * self._after_a_card(np.append(self._stand, 0), slice(None))
        values[:, SURRENDER] = float(SURRENDER_ODDS) * self.live
        if self.rules.surrender == "early":  # it also saves half of what a natural would take
            values[:, SURRENDER] = float(SURRENDER_ODDS) + 1 - self.live
        played = np.zeros(len(hands) + 1)
        for level in reversed(hands.levels[2:]):
            here = values[level]
            here[:, HIT] = self._after_a_card(played, level)
            taken = choose(here if scores is None else scores[level], self.allowed[level])
            played[level] = here[np.arange(len(here)), taken]
        return values

    def splits(self, scores: Array, pairs: list[int], hands: int = 1) -> Array:
        """For each pair: the value of splitting it once, and of splitting whenever that is allowed.

        `hands` is how many the spot holds already. Split hands are played by `scores`. The cards
        that the other hands draw then do not change a hand's expected value, but for the pair's own
        rank: see `_weights`.
        """
        stands, draws = self._split_stakes(scores, pairs)
        weights = [_weights(self._most_hands(pair, hands) - hands + 1) for pair in pairs]
        results = np.zeros((len(pairs), 2))
        parts = []
        for index, pair in enumerate(pairs):
            rows = np.flatnonzero((stands[:, index] + draws[:, index]).any(axis=1))
            more = np.arange(len(weights[index]))[:, None, None]
            dealt = self.hands.cards[rows] + (more + 1) * ONE_OF[column(pair)]
            parts.append((rows, dealt.reshape(-1, len(CARDS))))
        # All pairs go to the dealer together, as many of them leave the same cards.
        every = np.concatenate([np.resize(rows, len(dealt)) for rows, dealt in parts])
        standing = self._standing(every, np.concatenate([dealt for _, dealt in parts]))
        for index, (pair, (rows, dealt)) in enumerate(zip(pairs, parts, strict=True)):
            stand, standing = standing[: len(dealt)], standing[len(dealt) :]
            chance = self.shoe.without([pair, pair]).chance(dealt - 2 * ONE_OF[column(pair)])
            bust = self._busting(np.resize(rows, len(dealt)), dealt)
            one_hand = (chance * stand).reshape(-1, len(rows)) @ stands[rows, index]
            one_hand += (chance * bust).reshape(-1, len(rows)) @ draws[rows, index]
            results[index] = 2 * one_hand[0].sum(), (weights[index] * one_hand).sum()
        return results

    def orders(self, first: Array, takes: Array) -> Array:
        """In how many orders each hand is reached from the two-card hands in `first`.

        `takes` is true where the player hits. Both have a row for each hand.
        """
        orders, leaving = first.astype(float), np.zeros((len(first) + 1, *first.shape[1:]))
        for level in self.hands.levels[2:]:
            orders[level] += self.hands.inflow(leaving, level)
            leaving[level] = orders[level] * takes[level]
        return orders

    def _after_a_card(self, values: Array, rows: slice) -> Array:
        survived = (self._next[rows] * values[self.hands.child[rows]]).sum(axis=1)
        return np.asarray(survived + self._bust[rows])

    def _standing(self, rows: Array, dealt: Array) -> Array:
        """The value of standing on these hands, with so many cards out of the shoe."""
        return np.asarray(
            np.einsum("he,he->h", self._dealer.ends(self.shoe, dealt), self._pays[rows])
        )

    def _busting(self, rows: Array, dealt: Array) -> Array:
        """What the cards that bust these hands add to the value of taking one."""
        left, gone = self.shoe.left(dealt), self.shoe.depleted
        cards, busts = left.sum(axis=1), left * (self.hands.child[rows] == NONE)
        busting = busts.sum(axis=1)
        naturals = busting * (left @ self._peeked) - gone * (busts @ self._peeked)
        chance = (busting - naturals / np.maximum(cards - gone, 1)) / np.maximum(cards, 1)
        return np.asarray(chance * self.rules.odds(_BUST, _BUST))

    def _most_hands(self, pair: int, hands: int) -> int:
        again = add(half_of(hand_of([pair, pair])), pair)
        hands += 1
        while ACTIONS[SPLIT] in self.rules.allowed(again, hands):
            hands += 1
        return hands

    def _split_stakes(self, scores: Array, pairs: list[int]) -> tuple[Array, Array]:
        """The stakes that stand on each hand, and that take a card on it, summed over orders.

        They are by hand, by pair, and by whether the second card was of the pair's rank.
        """
        hands = self.hands
        first = np.zeros((len(hands), len(pairs), 2))
        for index, pair in enumerate(pairs):
            seconds = hands.child[hands.child[0, column(pair)]]
            first[seconds, index, ONE_OF[column(pair)]] = 1
        by_kind = {ace: choose(scores, _allowed(self.rules, ace)) for ace in (False, True)}
        taken = np.stack([by_kind[pair == 11] for pair in pairs], axis=1)[:, :, None]
        orders = self.orders(first, taken == HIT)
        doubled = np.concatenate([2 * orders * (taken == DOUBLE), first[:1]])
        stands = orders * (taken == STAND)
        stands[hands.levels[3]] += hands.inflow(doubled, hands.levels[3])
        return stands, orders * (taken == HIT) + doubled[:-1]


def choose(scores: Array, allowed: Array) -> Array:
    """Each row's allowed action with the highest score. With none allowed, the hand stands."""
    return np.asarray(np.where(allowed, scores, -np.inf).argmax(axis=1))


@lru_cache(maxsize=64)
def _allowed(rules: BlackjackRules, split_ace: bool | None) -> Array:
    """By hand and action. A split hand has `split_ace` true or false, and may not split again."""

    def allowed(state: HandState) -> list[bool]:
        if split_ace is None:
            actions = rules.allowed(state)
        else:
            state = state._replace(split=True, split_ace=split_ace)
            actions = rules.allowed(state, rules.split_hands)
        return [action in actions for action in ACTIONS]

    return player_hands().table(allowed)


@lru_cache(maxsize=64)
def _pays(rules: BlackjackRules, peeked: bool) -> Array:
    """By hand and the dealer's end. A 21 is taken as no natural, since a natural is not played."""
    pays = player_hands().table(
        lambda state: [float(rules.odds(state._replace(split=True), end)) for end in ENDS.values()]
    )
    pays[:, NATURAL] *= not peeked
    return pays


@lru_cache
def _weights(most: int) -> Array:
    """The value of a split to at most so many hands, in terms of the value of one hand.

    Row `n` weighs one hand played with `n` more cards of the pair's rank dealt, times the chance
    of those. Column 1 is for a hand whose second card is of that rank, and column 0 for any other.

    Take each way in which the second cards can fall: so many that `split` again, and so many
    `others`. Knowing that a card is *not* of the rank is knowing nothing, less knowing that it is,
    which gives a binomial expansion in the cards of that rank alone.
    """
    weights: Counter[tuple[int, int]] = Counter()

    def weigh(hands: int, kinds: tuple[int, ...], split: int, others: int) -> None:
        for known in range(others + 1):
            for kind in kinds:
                weights[split + known, kind] += hands * comb(others, known) * (-1) ** known

    def deal(split: int, others: int) -> None:
        waiting = 2 + split - others
        if waiting and 2 + split < most:
            deal(split + 1, others)
            deal(split, others + 1)
        else:
            weigh(others, (0,), split, others - 1)
            weigh(waiting, (0, 1), split, others if waiting else -1)

    deal(0, 0)
    rows = range(1 + max(row for row, _ in weights))
    return np.array([[weights[row, kind] for kind in (0, 1)] for row in rows])
