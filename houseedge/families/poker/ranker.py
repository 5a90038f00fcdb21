"""The compiled hand ranker. Its tables are filled by `games.poker.hands`, so it has no rules.

A card is its place in the deck. Some cards are kept as two numbers: their `ranks`, which numbers
the multiset of their ranks, and their `suits`, with 16 bits for each suit.
"""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from games.cards.deck import Card
from games.poker.hands import WILD, Made, Ranking, height, readings
from houseedge.engines.table.compiling import compiled, inlined, peek
from houseedge.stats.columns import Array

_RANKS, _BASE = 16, 8
"""Room for each height, and for how many cards have it."""


class Ranker(NamedTuple):
    after: Array
    """By `ranks` and a card's rank, the `ranks` with that card too. No cards are 0."""
    rank: Array
    bit: Array
    """By card: its rank, and its bit of the `suits`."""
    plain: Array
    """By `ranks`, the strength of the best hand that has several suits."""
    suited: Array
    """By one suit's bits, the strength of the best hand in that suit, or 0."""


@inlined
def with_card(ranker: Ranker, ranks: int, suits: int, card: int) -> tuple[int, int]:
    ranks = peek(ranker.after, ranks * _RANKS + peek(ranker.rank, card))
    return np.int64(ranks), suits | peek(ranker.bit, card)  # type: ignore[return-value]


@inlined
def strength(ranker: Ranker, ranks: int, suits: int) -> int:
    best = peek(ranker.plain, ranks)
    for shift in range(0, 64, 16):
        best = max(best, peek(ranker.suited, suits >> shift & 0xFFFF))
    return best


@compiled
def rank_hands(ranker: Ranker, shared: Array, hands: Array, found: Array) -> None:
    """The strength of each row of `hands`, with the `shared` cards, of which it has none."""
    ranks = suits = 0
    for card in shared:
        ranks, suits = with_card(ranker, ranks, suits, card)
    for row in range(len(hands)):
        own_ranks, own_suits = ranks, suits
        for at in range(hands.shape[1]):
            own_ranks, own_suits = with_card(ranker, own_ranks, own_suits, hands[row, at])
        found[row] = strength(ranker, own_ranks, own_suits)


def multisets(deck: tuple[Card, ...], most: int) -> tuple[Array, list[Array]]:
    """`Ranker.after`, and for each size up to `most` the count of each rank in each multiset."""
    stock = np.bincount([height(card) - 2 for card in deck], minlength=_RANKS)
    weights = _BASE ** np.arange(_RANKS)
    codes, after, counts, first = np.zeros(1, np.int64), [], [], 0
    for size in range(most + 1):
        counts.append(codes[:, None] // weights % _BASE)
        first += len(codes)
        grown, possible = codes[:, None] + weights, (counts[-1] < stock) & (size < most)
        codes = np.unique(grown[possible])
        after.append(np.where(possible, first + np.searchsorted(codes, grown), 0))
    return np.concatenate(after).astype(np.int32), counts


def heights_in(counts: list[int]) -> tuple[int, ...]:
    """Highest first, from the count of each rank."""
    return tuple(each for each in range(WILD, 1, -1) for _ in range(counts[each - 2]))


def card_numbers(deck: tuple[Card, ...]) -> tuple[Array, Array]:
    """`Ranker.rank` and `Ranker.bit`."""
    suits = list(dict.fromkeys(str(card.suit) for card in deck))
    ranks = [height(card) - 2 for card in deck]
    bits = [1 << 16 * suits.index(str(c.suit)) + r for c, r in zip(deck, ranks, strict=True)]
    return np.array(ranks), np.array(bits)


@lru_cache(maxsize=8)
def ranker_for(
    deck: tuple[Card, ...], ranking: Ranking, most: int
) -> tuple[Ranker, tuple[Made, ...]]:
    """For up to `most` cards with no wilds, and the hand that each strength stands for.

    A greater strength is a better hand. Fewer cards than make a hand are ranked too.
    """
    after, counts = multisets(deck, most)
    size, heights = ranking.size, sorted({*map(height, deck)}, reverse=True)
    rows = np.concatenate(counts[: size + 1]).tolist()
    mixed = [readings(heights_in(row), 0, False, size)[0] for row in rows]
    flushes = {each: readings(each, 0, True, size)[0] for each in combinations(heights, size)}
    hands = sorted({*mixed, *flushes.values()}, key=ranking.key)
    number = {hand: at for at, hand in enumerate(hands)}
    plain, suited = np.zeros(len(after), np.int16), np.zeros(2**13, np.int16)
    plain[: len(mixed)] = [number[hand] for hand in mixed]
    for each, hand in flushes.items():
        suited[sum(1 << card - 2 for card in each)] = number[hand]
    # The best of more cards is the best that is left when some one card is taken out.
    first = len(mixed) - len(counts[min(size, most)])
    for level in counts[size:most]:
        run = slice(first, first := first + len(level))
        np.maximum.at(plain, after[run].ravel(), plain[run].repeat(_RANKS))
    plain[0] = 0
    for rank in range(13):
        halves = suited.reshape(-1, 2, 2**rank)
        np.maximum(halves[:, 1], halves[:, 0], out=halves[:, 1])
    return Ranker(after, *card_numbers(deck), plain, suited), tuple(hands)
