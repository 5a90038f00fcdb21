"""Follows a fixed strategy forwards through every hand, which is how splits are valued.

The cards that one split hand draws do not change what another expects, so a split is worth so many
single hands. Only the second cards matter, as they decide the resplits: see `_weights`.
"""

from collections import Counter
from functools import lru_cache
from math import comb

import numpy as np

from games.blackjack.analyser.shoes import CARDS, ONE_OF, Array, column, player_hands
from games.blackjack.analyser.values import (
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    Against,
    Stakes,
    allowed_actions,
    choose,
)
from games.blackjack.rules import ACTIONS, BlackjackRules, add, half_of, hand_of


def orders(first: Array, hits: Array) -> Array:
    """In how many orders each hand is reached from the two-card hands in `first`."""
    hands = player_hands()
    reached, leaving = first.astype(float), np.zeros((len(first) + 1, *first.shape[1:]))
    for level in hands.levels[2:]:
        reached[level] += hands.inflow(leaving, level)
        leaving[level] = reached[level] * hits[level]
    return reached


def unsplit_stakes(first: Array, taken: Array) -> Stakes:
    """The hands that grow from `first` by the actions `taken`, until they stand, double or bust."""
    standing, drawing = _follow(first, taken)
    rows = np.flatnonzero(standing + drawing)
    return Stakes(rows, player_hands().cards[rows], standing[rows], drawing[rows])


def split_stakes(
    rules: BlackjackRules, scores: Array, pairs: list[int], hands: int = 1
) -> list[tuple[Stakes, Stakes]]:
    """For each pair: splitting it once, and splitting whenever that is allowed.

    The hands are played by `scores`, and `hands` is how many the spot holds already.
    """
    every = player_hands()
    # By hand, by pair, and by whether the second card is of the pair's value.
    first = np.zeros((len(every), len(pairs), 2))
    for index, pair in enumerate(pairs):
        first[every.child[every.child[0, column(pair)]], index, ONE_OF[column(pair)]] = 1
    by_kind = {ace: choose(scores, allowed_actions(rules, None, ace)) for ace in (False, True)}
    taken = np.stack([by_kind[pair == 11] for pair in pairs], axis=1)[:, :, None]
    standing, drawing = _follow(first, taken)

    def stakes(index: int, most: int) -> Stakes:
        rows = np.flatnonzero((standing[:, index] + drawing[:, index]).any(axis=1))
        weights = _weights(most)
        others = np.arange(1, 1 + len(weights))[:, None, None] * ONE_OF[column(pairs[index])]
        return Stakes(
            np.tile(rows, len(weights)),
            (every.cards[rows] + others).reshape(-1, len(CARDS)),
            *((weights @ each[rows, index].T).ravel() for each in (standing, drawing)),
        )

    return [
        (stakes(index, 2), stakes(index, _most_hands(rules, pair, hands) - hands + 1))
        for index, pair in enumerate(pairs)
    ]


def split_values(against: Against, splits: list[tuple[Stakes, Stakes]], pairs: list[int]) -> Array:
    """The value of each of the `split_stakes`, once its pair has been dealt."""
    parts = [each for both in splits for each in both]
    # They go to the dealer together, as many of them leave the same cards in the shoe.
    worth = against.worth(Stakes.joined(parts))
    starts = np.cumsum([0, *(len(part.rows) for part in parts[:-1])])
    dealt = against.shoe.chance(2 * ONE_OF[[column(pair) for pair in pairs]])[:, None]
    return np.asarray(np.add.reduceat(worth, starts).reshape(-1, 2) / np.where(dealt, dealt, 1))


def _follow(first: Array, taken: Array) -> tuple[Array, Array]:
    hands = player_hands()
    reached = orders(first, taken == HIT)
    doubled = 2 * reached * (taken == DOUBLE)
    standing, three_cards = reached * (taken == STAND), hands.levels[3]
    standing[three_cards] += hands.inflow(np.concatenate([doubled, doubled[:1]]), three_cards)
    return standing, reached * (taken == HIT) + doubled


def _most_hands(rules: BlackjackRules, pair: int, hands: int) -> int:
    again = add(half_of(hand_of([pair, pair])), pair)
    hands += 1
    while ACTIONS[SPLIT] in rules.allowed(again, hands):
        hands += 1
    return hands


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
