"""Blackjack's side bets, which the first cards decide: what makes each prize, and its chance."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import product

from games.cards.deck import DECK, Card, read_card

USUAL_PAYS = {
    "21+3": dict.fromkeys(
        (f"plus3_{h}" for h in ("flush", "straight", "trips", "straight_flush", "suited_trips")), 9
    ),
    "perfect-pairs": {"pair_mixed": 6, "pair_coloured": 12, "pair_perfect": 25},
    "lucky-ladies": {
        "ladies_any": 4,
        "ladies_suited": 9,
        "ladies_matched": 19,
        "ladies_queens": 125,
        "ladies_natural": 1000,
    },
}
"""Each bet's prizes, from the least, by the names of their settings."""
SIDE_BETS = tuple(USUAL_PAYS)
MAX_PAY = 10_000
_QUEEN_OF_HEARTS = read_card("Qh")

Prizes = tuple[int, int, int]
"""What each of the `SIDE_BETS` has won: a place among its pays, from 1, or 0 for nothing."""


@cache
def three_card_prize(first: int, second: int, up: int, suited: bool) -> int:
    """From the cards' numbers. An ace is high or low in a straight."""
    low, middle, high = sorted((first, second, up))
    if low == high:
        return 5 if suited else 3
    if low + 2 == middle + 1 == high or (low, middle, high) == (1, 12, 13):
        return 4 if suited else 2
    return int(suited)


@cache
def two_card_prizes(first: Card, second: Card, natural: bool) -> tuple[int, int]:
    """Those of Perfect Pairs and Lucky Ladies. `natural` is whether the dealer has one."""
    paired, suited = first.number == second.number, first.suit == second.suit
    coloured = (first.suit in ("h", "d")) == (second.suit in ("h", "d"))
    twenty = 1 + suited + (suited and paired)
    if first is second is _QUEEN_OF_HEARTS:
        twenty = 4 + natural
    return paired * (1 + coloured + suited), twenty * (first.value + second.value == 20)


def prizes_of(first: Card, second: Card, up: Card, natural: bool) -> Prizes:
    suited = first.suit is second.suit is up.suit
    three = three_card_prize(first.number, second.number, up.number, suited)
    return three, *two_card_prizes(first, second, natural)


def side_odds(pays: Mapping[str, int], wager: str, prize: int) -> int:
    return pays[list(USUAL_PAYS[wager])[prize - 1]] if prize else -1


@cache
def prize_chances(decks: int | None, wager: str) -> dict[int, Fraction]:
    """Off the top of a fresh shoe. An infinite deck is one that dealing takes nothing from."""
    each, removed, ways = decks or 1, decks is not None, Counter[int]()
    if wager == "21+3":
        for a, b, c in product(range(1, 14), repeat=3):
            suited, every = (
                held * (held - removed * (b == a)) * (held - removed * (a, b).count(c))
                for held in (each, 4 * each)
            )
            ways[three_card_prize(a, b, c, True)] += 4 * suited
            ways[three_card_prize(a, b, c, False)] += every - 4 * suited
    else:
        dealers = (52 * each - 2 * removed) * (52 * each - 3 * removed)
        for one, other in product(DECK, repeat=2):
            values, dealt = (one.value, other.value), each * (each - removed * (one is other))
            aces = 4 * each - removed * values.count(11)
            naturals = 2 * aces * (16 * each - removed * values.count(10))
            for natural, number in ((True, naturals), (False, dealers - naturals)):
                pair, twenty = two_card_prizes(one, other, natural)
                ways[pair if wager == "perfect-pairs" else twenty] += dealt * number
    return {prize: Fraction(number, ways.total()) for prize, number in (+ways).items()}
