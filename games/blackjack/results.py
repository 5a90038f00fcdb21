"""The chance of each net win in a fresh shoe's first round, played by total.

Such play never looks at the dealer's later cards, so they can be taken as dealt last, and a
natural that the peek would have shown is set right afterwards. Every round without a split is
counted exactly, and so is each hand of a split beside the dealer's. The hands of one split are
then taken as independent, once the dealer's total and the pair's own cards are known. That is
exact for an infinite deck alone.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from games.blackjack.analyser import stakes
from games.blackjack.analyser.dealer import ENDS, NATURAL, dealer_of
from games.blackjack.analyser.shoes import CARDS, ONE_OF, Array, ShoeContents, column, player_hands
from games.blackjack.analyser.values import odds_table
from games.blackjack.basic_strategy import ranking
from games.blackjack.rules import (
    DOUBLE,
    EMPTY,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDER_ODDS,
    BlackjackRules,
    HandState,
    Ranker,
    add,
    half_of,
    hand_of,
)
from games.money import Amount

_MOST = 8
"""The most that a spot can win or lose. An array by net win runs from its negative up to it."""
_ROUNDING_NOISE = 1e-15
_NO_CARDS = np.zeros((1, len(CARDS)), np.int64)


@lru_cache(maxsize=256)
def round_results(
    rules: BlackjackRules, spare: int, rank: Ranker = ranking
) -> dict[tuple[Amount, bool], float]:
    """By net odds and whether the hand is a natural, if `spare` more stakes can be covered."""
    results: dict[tuple[Amount, bool], float] = defaultdict(float)
    whole, hands = ShoeContents.of(rules.decks), player_hands()
    for up in CARDS:
        shoe, weight = whole.without([up]), whole.next_card(_NO_CARDS)[0, column(up)]
        dealer, first = dealer_of(rules, up), np.zeros(len(hands))
        nets = np.zeros((2 * _MOST + 1, len(ENDS)))
        for row in range(hands.levels[2].start, hands.levels[2].stop):
            cards, hand = hands.cards[[row]], hands.states[hands.state[row]]
            action, orders = _action(rules, rank, hand, up, 1, spare > 0), np.count_nonzero(cards)
            if not hand.natural and action not in (SPLIT, SURRENDER):
                first[row] = orders
                continue
            ends = orders * shoe.chance(cards)[0] * dealer.ends(shoe, cards)[0]
            if action == SPLIT:
                nets += ends * _split(rules, rank, up, hand.pair, 2, 2, spare - 1)
                continue
            for end, chance in zip(ENDS.values(), ends, strict=True):
                too_late = end.natural and not rules.surrenders_early(up)
                odds = rules.odds(hand, end) if hand.natural or too_late else SURRENDER_ODDS
                results[odds, hand.natural and not end.natural] += weight * chance
        played = _one_hand(rules, rank, shoe, up, first, EMPTY, spare > 0)
        for (doubled, won), _ in np.ndenumerate(played[..., 0]):
            nets[_MOST + (won - 1) * (1 + doubled)] += played[doubled, won]
        if rules.spares_raises(up):
            results[-1, False] += weight * nets[:, NATURAL].sum()
            nets[:, NATURAL] = 0
        for net, chance in enumerate(nets.sum(axis=1), -_MOST):
            results[net, False] += weight * chance
    return {result: float(chance) for result, chance in sorted(results.items()) if chance > 0}


def _action(
    rules: BlackjackRules, rank: Ranker, hand: HandState, up: int, hands: int, can_pay: bool
) -> str:
    legal = rules.allowed(hand, hands, up)
    allowed = tuple(a for a in legal if can_pay or a not in (DOUBLE, SPLIT))
    return rank(rules, hand, up, allowed)[0] if allowed and hand.size > 1 else STAND


def _one_hand(
    rules: BlackjackRules,
    rank: Ranker,
    shoe: ShoeContents,
    up: int,
    first: Array,
    start: HandState,
    can_pay: bool,
) -> Array:
    """Chances by whether the hand is doubled, whether it loses, ties or wins, and the dealer's end.

    `first` has the orders in which each two-card hand is reached from `start`, whose card, if it
    has one, has left the shoe already. The hand is not split.
    """
    hands = player_hands()

    def as_played(hand: HandState) -> HandState:
        return hand._replace(split=start.split, split_ace=start.split_ace)

    taken = hands.table(
        lambda h: _action(rules, rank, as_played(h), up, rules.split_hands, can_pay)
    )
    reached, doubling = stakes.orders(first, taken == HIT), first * (taken == DOUBLE)
    begun = np.array([first - doubling, doubling])
    stood = np.array([reached * (taken == STAND), hands.inflow(np.append(doubling, 0))])
    rows = np.flatnonzero(first + stood.sum(axis=0))
    drawn = hands.cards[rows] - (ONE_OF[column(start.total)] if start.size else 0)
    chances = shoe.chance(drawn)[:, None] * dealer_of(rules, up).ends(shoe, drawn)
    odds = odds_table(rules, peeked=False)[rows]
    ties, wins = (stood[:, rows] @ (chances * (odds == each)) for each in (0, 1))
    losses = begun[:, rows] @ chances - ties - wins
    return np.stack([losses * (losses > _ROUNDING_NOISE), ties, wins], axis=1)


@lru_cache(maxsize=4096)
def _split(
    rules: BlackjackRules, rank: Ranker, up: int, pair: int, hands: int, waiting: int, spare: int
) -> Array:
    """The net win of the hands that wait for a second card, given each end of the dealer's."""
    nets = np.zeros((2 * _MOST + 1, len(ENDS)))
    if not waiting:
        nets[_MOST] = 1
        return nets
    paired = add(half_of(hand_of([pair, pair])), pair)
    again = _action(rules, rank, paired, up, hands, spare > 0) == SPLIT
    played, pairs_again = _split_hand(rules, rank, up, pair, hands, spare > 0, again)
    if pairs_again.any():
        nets += pairs_again * _split(rules, rank, up, pair, hands + 1, waiting + 1, spare - 1)
    for doubled, won in zip(*np.nonzero(played.any(axis=2)), strict=True):
        rest = _split(rules, rank, up, pair, hands, waiting - 1, spare - int(doubled))
        nets += played[doubled, won] * np.roll(rest, (won - 1) * (1 + doubled), axis=0)
    return nets


@lru_cache(maxsize=4096)
def _split_hand(
    rules: BlackjackRules, rank: Ranker, up: int, pair: int, hands: int, can_pay: bool, again: bool
) -> tuple[Array, Array]:
    """Given each end of the dealer's: how one hand fares, and its chance of splitting `again`."""
    shoe, rows = ShoeContents.of(rules.decks).without([up, *[pair] * hands]), player_hands()
    first = np.zeros(len(rows))
    first[rows.child[rows.child[0, column(pair)]]] = 1 - again * ONE_OF[column(pair)]
    played = _one_hand(rules, rank, shoe, up, first, half_of(hand_of([pair, pair])), can_pay)
    one_more, dealer = ONE_OF[[column(pair)]], dealer_of(rules, up)
    pairs_again = again * shoe.chance(one_more)[0] * dealer.ends(shoe, one_more)[0]
    ends = played.sum(axis=(0, 1)) + pairs_again
    ends[ends == 0] = 1
    return played / ends, pairs_again / ends
