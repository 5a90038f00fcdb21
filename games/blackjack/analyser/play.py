"""Two ways to play a shoe, by composition and by total, and what a round is worth with each."""

from collections.abc import Callable
from functools import lru_cache

import attrs
import numpy as np

from games.blackjack.analyser.dealer import ENDS, dealer_of
from games.blackjack.analyser.shoes import CARDS, ONE_OF, Array, ShoeContents, column, player_hands
from games.blackjack.analyser.stakes import orders, split_stakes, split_values, unsplit_stakes
from games.blackjack.analyser.values import HIT, SPLIT, STAND, SURRENDER, Against, Stakes, choose
from games.blackjack.rules import ACTIONS, BlackjackRules, HandState, Ranker, hand_of

Rankings = dict[tuple[int, ...], tuple[str, ...]]
"""The actions, best first, by a hand's `row` with the up card after it."""

_NATURAL = hand_of([11, 10])
_SELDOM = 1e-9
"""The weight of a hand that the strategy never meets, so that it is still played sensibly."""
_MAX_PASSES = 10


@attrs.frozen
class Chart:
    """Basic strategy: each row's actions against each up card, best first, and a round's value."""

    rankings: Rankings
    value: float


@lru_cache(maxsize=32)
def by_total(rules: BlackjackRules, shoe: ShoeContents) -> Chart:
    """The best play that looks only at a hand's row in the chart."""
    rankings, value = Rankings(), 0.0
    rows, row_of = chart_rows(rules)
    for up, chance in _up_cards(shoe):
        against = Against(rules, shoe.without([up]), up)
        scores, values = _best_scores(against)
        if pairs := _pairs(against):
            places = [_row_of_pair(pair) for pair in pairs]
            splits = split_stakes(rules, scores[row_of], pairs)
            values[places, SPLIT] = split_values(against, splits, pairs)[:, 1]
            scores[row_of[places]] = values[places]
        two = against.hands.levels[2]
        taken = choose(scores[row_of[two]], against.allowed[two])
        value += chance * _round_value(against, values[two][np.arange(len(taken)), taken])
        for row, order in zip(rows, np.argsort(-scores, kind="stable").tolist(), strict=True):
            rankings[*row, up] = tuple(ACTIONS[action] for action in order)
    return Chart(rankings, value)


def by_ranking(rules: BlackjackRules, shoe: ShoeContents, rank: Ranker) -> float:
    """A round's value to a player who takes the first allowed action in this order."""
    return sum(value_against(rules, shoe, up)(rank) for up, _ in _up_cards(shoe))


def value_against(rules: BlackjackRules, shoe: ShoeContents, up: int) -> Callable[[Ranker], float]:
    """One up card's part of that, for any number of ways to play."""
    against, chance = Against(rules, shoe.without([up]), up), dict(_up_cards(shoe))[up]
    two, known = against.hands.levels[2], dict[tuple[int, bytes], float]()

    def split_value(scores: Array, pair: int) -> float:
        """Splits take most of the time, and a change to one row leaves most of them as they are."""
        splits = split_stakes(rules, scores, [pair])
        key = pair, b"".join(each.tobytes() for each in attrs.astuple(splits[0][1]))
        if key not in known:
            known[key] = split_values(against, splits, [pair])[0, 1]
        return known[key]

    def value(rank: Ranker) -> float:
        scores = scores_of(rules, up, rank)
        values, taken = against.values(scores), choose(scores, against.allowed)
        for pair in _pairs(against):
            if taken[_row_of_pair(pair)] == SPLIT:
                values[_row_of_pair(pair), SPLIT] = split_value(scores, pair)
        return chance * _round_value(against, values[np.arange(len(taken)), taken][two])

    return value


def scores_of(rules: BlackjackRules, up: int, rank: Ranker) -> Array:
    """By hand and action: the higher, the sooner it is chosen."""

    def scores(hand: HandState) -> list[int]:
        order = rank(rules, hand, up, ACTIONS) if hand.size > 1 and hand.total < 21 else ACTIONS
        return [-order.index(action) for action in ACTIONS]

    return player_hands().table(scores)


@attrs.frozen
class _Plan:
    """The best play by composition against one up card, apart from any shoe."""

    taken: Array
    """The action with each hand."""
    stakes: Stakes


@lru_cache(maxsize=4)
def _plans(rules: BlackjackRules, shoe: ShoeContents) -> dict[int, _Plan]:
    plans = {}
    for up, _ in _up_cards(shoe):
        against = Against(rules, shoe.without([up]), up)
        values, ways = against.values(), {}
        if pairs := _pairs(against):
            splits = split_stakes(rules, values, pairs)
            for pair, both, worth in zip(
                pairs, splits, split_values(against, splits, pairs), strict=True
            ):
                values[_row_of_pair(pair), SPLIT] = worth.max()
                ways[_row_of_pair(pair)] = both[worth.argmax()]
        taken = choose(values, against.allowed)
        played = unsplit_stakes(_deals() * ~against.hands.table(lambda hand: hand.natural), taken)
        split = [stakes for row, stakes in ways.items() if taken[row] == SPLIT]
        plans[up] = _Plan(taken, Stakes.joined([played, *split]))
    return plans


def _value_of(plans: dict[int, _Plan], rules: BlackjackRules, shoe: ShoeContents) -> float:
    value = 0.0
    for up, chance in _up_cards(shoe):
        against, plan = Against(rules, shoe.without([up]), up), plans[up]
        two = against.hands.levels[2]
        surrendered = (plan.taken[two] == SURRENDER) * against.surrendering(two)
        value += chance * (_round_value(against, surrendered) + against.worth(plan.stakes).sum())
    return float(value)


@lru_cache(maxsize=256)
def by_composition(rules: BlackjackRules, shoe: ShoeContents) -> float:
    """A round's value with the best play for each set of cards, which split hands keep to."""
    return _value_of(_plans(rules, shoe), rules, shoe)


@lru_cache(maxsize=32)
def effects_of_removal(rules: BlackjackRules, shoe: ShoeContents) -> tuple[float | None, ...]:
    """What taking out one card of each value adds to a round's value, if there is such a card.

    The play stays that which is best for the whole shoe.
    """
    plans, whole = _plans(rules, shoe), by_composition(rules, shoe)
    return tuple(
        _value_of(plans, rules, shoe.without([value])) - whole if count else None
        for value, count in zip(CARDS, shoe.counts, strict=True)
    )


def dealer_ends(rules: BlackjackRules, shoe: ShoeContents) -> dict[str, float]:
    """How a dealer ends who always plays the hand out."""
    ends = sum(
        chance * dealer_of(rules, up).ends(shoe, ONE_OF[[column(up)]])[0]
        for up, chance in _up_cards(shoe)
    )
    return dict(zip(ENDS, np.asarray(ends).tolist(), strict=True))


def _up_cards(shoe: ShoeContents) -> list[tuple[int, float]]:
    cards = sum(shoe.counts)
    return [(up, count / cards) for up, count in zip(CARDS, shoe.counts, strict=True) if count]


def _row_of_pair(pair: int) -> int:
    return player_hands().row(2 * ONE_OF[column(pair)])


def _pairs(against: Against) -> list[int]:
    return [pair for pair in CARDS if against.allowed[_row_of_pair(pair), SPLIT]]


def _deals() -> Array:
    """In how many orders each hand is dealt as the first two cards."""
    hands = player_hands()
    return np.asarray((hands.size == 2) * np.count_nonzero(hands.cards, axis=1))


def _round_value(against: Against, played: Array) -> float:
    """The mean over the first two cards, given what playing each is worth. Naturals are added."""
    rules, hands = against.rules, against.hands
    two = hands.levels[2]
    played = played + (1 - against.live(two)) * rules.odds(hand_of([10, 10]), _NATURAL)
    natural = hands.row(ONE_OF[column(11)] + ONE_OF[column(10)])
    ends = dealer_of(rules, against.up).ends(against.shoe, hands.cards[[natural]])[0]
    played[natural - two.start] = ends @ [float(rules.odds(_NATURAL, end)) for end in ENDS.values()]
    return float((_deals()[two] * against.shoe.chance(hands.cards[two])) @ played)


@lru_cache
def chart_rows(rules: BlackjackRules) -> tuple[list[tuple[int, ...]], Array]:
    """The rows, and the row of each hand."""
    numbers: dict[tuple[int, ...], int] = {}
    row_of = player_hands().table(lambda hand: numbers.setdefault(rules.row(hand), len(numbers)))
    return list(numbers), row_of


def _best_scores(against: Against) -> tuple[Array, Array]:
    """A score for each row and action, and each hand's values when it is played by those.

    A row's hands are weighed by how often they are met, which depends on how the other rows are
    played. So this starts from the best play by composition, and repeats until nothing changes.
    """
    hands, (rows, row_of) = against.hands, chart_rows(against.rules)
    chance, deals = against.shoe.chance(hands.cards), _deals()

    def mean(gains: Array, weights: Array) -> Array:
        weights = weights * (hands.size >= 2)
        total = np.bincount(row_of, weights, len(rows))
        return np.bincount(row_of, weights * gains, len(rows)) / np.where(total, total, 1)

    values = against.values()
    taken = choose(values, against.allowed)
    for _ in range(_MAX_PASSES):
        met = orders(deals, taken == HIT)
        gains = np.where(np.isfinite(values), values - values[:, [STAND]], 0)
        scores = np.stack([mean(gain, deals * chance) for gain in gains.T], axis=1)
        # Two cards decide the other actions, but hitting or standing is decided by all hands.
        hitting = mean(gains[:, HIT], (met * (taken <= HIT) + _SELDOM) * chance)
        scores += (np.maximum(hitting, 0) - scores[:, HIT] * (hitting > 0))[:, None]
        scores[:, STAND], scores[:, HIT], scores[:, SPLIT] = 0, hitting, -np.inf
        values = against.values(scores[row_of])
        before, taken = taken, choose(scores[row_of], against.allowed)
        if np.array_equal(before, taken):
            break
    return scores, values
