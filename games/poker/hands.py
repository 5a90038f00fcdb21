"""Poker hands: what some cards make, and the names of hands as people write them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import attrs

from games.cards.deck import DECK, JOKER, Card
from games.errors import InputError, quote, suggest
from games.spellings import spelling, words

CATEGORIES = words(
    "high card",
    "pair",
    "two pairs",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "five of a kind",
)
HIGH_CARD, PAIR, TWO_PAIRS, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE = map(
    str, CATEGORIES
)
ORDERS = {
    3: (HIGH_CARD, PAIR, FLUSH, STRAIGHT, TRIPS, STRAIGHT_FLUSH),
    4: (HIGH_CARD, PAIR, TWO_PAIRS, STRAIGHT, FLUSH, TRIPS, STRAIGHT_FLUSH, QUADS),
    5: tuple(map(str, CATEGORIES)),
}
"""The usual order of the categories, lowest first, by the number of cards in a hand."""
ACE, WILD = 14, 15
"""A card's height runs from 2 to `ACE`."""
ROYAL = "royal flush"

_SIGNS = dict(enumerate("23456789TJQKA", 2))
_HEIGHTS = {sign: height for height, sign in _SIGNS.items()}
_NAMES = dict(
    enumerate("two three four five six seven eight nine ten jack queen king ace".split(), 2)
)
_PLURALS = {height: name + ("es" if name == "six" else "s") for height, name in _NAMES.items()}
_TYPED = {"deuce": 2, "deuces": 2, "10": 10, "10s": 10} | {
    text: height
    for height, sign in _SIGNS.items()
    for text in (sign.lower(), f"{sign.lower()}s", _NAMES[height], _PLURALS[height])
}
_SYNONYMS = {"one-pair": PAIR, "two-pair": TWO_PAIRS, "trips": TRIPS, "quads": QUADS}
_SETS = {"pair-of": PAIR, "three": TRIPS, "four": QUADS, "five": FIVE}
_BY_SHAPE = {
    (2,): PAIR,
    (2, 2): TWO_PAIRS,
    (3,): TRIPS,
    (3, 2): FULL_HOUSE,
    (4,): QUADS,
    (5,): FIVE,
}
_MOST_HEIGHTS = dict(zip(ORDERS[5], (5, 4, 3, 3, 1, 5, 2, 2, 1, 1), strict=True))
_AS_WORD = {str(word): word for word in CATEGORIES}


def height(card: Card) -> int:
    return WILD if card is JOKER else ACE if card.number == 1 else card.number


def poker_deck(ranks: int = 13, suits: int = 4, joker: bool = False) -> tuple[Card, ...]:
    """The highest `ranks` in some suits, lowest first. Solvers number a card by its place here."""
    cards = (card for card in reversed(DECK[: 13 * suits]) if height(card) > ACE - ranks)
    return (*sorted(cards, key=height), *[JOKER] * joker)


class Made(NamedTuple):
    """A hand: its category, and the heights that break ties within it, weightiest first.

    With only the first few heights, it stands for every hand that starts with them.
    """

    category: str
    heights: tuple[int, ...] = ()

    def __str__(self) -> str:
        if not self.heights:
            return self.category
        top, signs = self.heights[0], "-".join(_SIGNS[each] for each in self.heights)
        if self == (STRAIGHT_FLUSH, (ACE,)):
            return ROYAL
        if self.category == HIGH_CARD:
            return signs if self.heights[1:] else f"{_NAMES[top]} high"
        if self.category in (STRAIGHT, FLUSH, STRAIGHT_FLUSH):
            return f"{signs if self.heights[1:] else _NAMES[top]} high {self.category}"
        paired = 2 if self.category in (TWO_PAIRS, FULL_HOUSE) else 1
        sets = " and ".join(_PLURALS[each] for each in self.heights[:paired])
        kickers = "-".join(_SIGNS[each] for each in self.heights[paired:])
        lead = next((w for w, c in _SETS.items() if c == self.category), f"{self.category} of")
        return f"{lead.replace('-', ' ')} {sets}{f' with {kickers}' if kickers else ''}"


@lru_cache(maxsize=1024)
def read_hand(name: str) -> Made:
    """The hand that a name means. Those with further kickers are hands of that name too.

    >>> [str(read_hand(name)) for name in ("Jacks or better", "q-6-4", "ace-king high", "trips")]
    ['pair of jacks', 'Q-6-4', 'A-K', 'three of a kind']
    """
    whole = spelling(name)
    text = whole.removeprefix("a-pair").removesuffix("-or-better")
    text = f"pair{text}" if whole.startswith("a-pair") else text
    categories = {spelling(each): str(each) for each in CATEGORIES} | _SYNONYMS
    if text in ("royal", spelling(ROYAL)):
        return Made(STRAIGHT_FLUSH, (ACE,))
    if text in categories:
        return Made(categories[text])
    forms = [
        *((rf"{lead}-(\w+s(?:-with-.+)?)", category) for lead, category in _SETS.items()),
        *((rf"{spelling(each)}-of-(.+)", each) for each in (TWO_PAIRS, FULL_HOUSE)),
        *((rf"(.+)-high-{spelling(each)}", each) for each in (STRAIGHT, FLUSH, STRAIGHT_FLUSH)),
        (r"(\w+s)", PAIR),
        (r"(.+?)(?:-high)?", HIGH_CARD),
    ]
    for form, category in forms:
        if found := re.fullmatch(form, text):
            parts = re.split("-(?:with-|and-)?", found[1])
            heights = tuple(_TYPED.get(part, 0) for part in parts)
            if all(heights) and len({*heights}) == len(heights) <= _MOST_HEIGHTS[category]:
                ordered = category in (HIGH_CARD, FLUSH)
                return Made(category, tuple(sorted(heights, reverse=True)) if ordered else heights)
    known = [ROYAL, *map(str, CATEGORIES), "pair of tens", "queen high"]
    raise InputError(f"{quote(name)} is not a poker hand; {suggest(name, known)}")


def read_height(name: object) -> int:
    if (found := _TYPED.get(spelling(name))) is None:
        raise InputError(f"{quote(name)} is not a rank; use 2 to 9, T, J, Q, K or A")
    return found


@attrs.frozen(cache_hash=True)
class Ranking:
    """How a game ranks hands: the best `size` cards count, and `order` starts with the lowest."""

    size: int
    order: tuple[str, ...]
    wild: int | None = None
    """The height of the cards that are wild, besides any joker."""

    def key(self, hand: Made) -> tuple[int, ...]:
        return self.order.index(hand.category), *hand.heights

    def named(self, name: str) -> Made:
        if (hand := read_hand(name)).category not in self.order:
            raise InputError(
                f"{self.size} cards cannot make {quote(name)}; choose from {', '.join(self.order)}"
            )
        return hand

    def is_wild(self, card: Card) -> bool:
        return height(card) in (WILD, self.wild)

    def best(self, cards: Sequence[Card]) -> Made:
        """The best hand among the cards. Too few cards make no straight and no flush."""
        hands = combinations(cards, min(self.size, len(cards)))
        return max((made for hand in hands for made in self.readings(hand)), key=self.key)

    def readings(self, cards: Sequence[Card]) -> tuple[Made, ...]:
        """What one hand's cards make. With wild cards, it may be read in several ways."""
        natural = [card for card in cards if not self.is_wild(card)]
        suited = len({str(card.suit) for card in natural}) <= 1
        heights = tuple(sorted(map(height, natural), reverse=True))
        return readings(heights, len(cards) - len(natural), suited, self.size)


@lru_cache(maxsize=2**15)
def readings(heights: tuple[int, ...], wilds: int, suited: bool, size: int) -> tuple[Made, ...]:
    """`heights` are those of the natural cards, highest first."""
    found = [_by_sets((*heights, *[each] * wilds)) for each in {*heights} or {ACE}][
        : None if wilds else 1
    ] or [Made(HIGH_CARD)]
    if len(heights) + wilds == size and len({*heights}) == len(heights):
        top, runs = _top_of_straight(heights, size), []
        if top:
            runs.append(Made(STRAIGHT, (top,)))
        if suited:
            fill = [each for each in range(ACE, 1, -1) if each not in heights][:wilds]
            runs.append(Made(FLUSH, tuple(sorted((*heights, *fill), reverse=True))))
        if top and suited:
            runs.append(Made(STRAIGHT_FLUSH, (top,)))
        found = found + runs if wilds else runs[-1:] or found
    return tuple(found)


def _by_sets(heights: Iterable[int]) -> Made:
    sets = sorted(((count, each) for each, count in Counter(heights).items()), reverse=True)
    shape = tuple(count for count, _ in sets if count > 1)
    return Made(_BY_SHAPE.get(shape, HIGH_CARD), tuple(each for _, each in sets))


def _top_of_straight(heights: tuple[int, ...], size: int) -> int | None:
    """The top of the highest straight that has room for these different heights."""
    if not heights or heights[0] - heights[-1] < size:
        return min(ACE, heights[-1] + size - 1) if heights else ACE
    return size if heights[0] == ACE and heights[1] <= size else None


@attrs.frozen(eq=False, repr=False)
class HandRank:
    """What some cards make at poker. Compare it with another, or with the name of a hand.

    A name covers every hand that it fits, so `rank >= "pair of tens"`, `rank == "flush"` and
    `rank >= "Q-6-4"` mean what they say. A name that is no hand is an error.
    """

    _made: Made
    _ranking: Ranking

    @property
    def category(self) -> str:
        """`high card`, `pair`, `two pairs` and so on. A royal flush is a `straight flush`."""
        return _AS_WORD[self._made.category]

    @property
    def heights(self) -> tuple[int, ...]:
        """What breaks ties within the category, weightiest first: from 2 up to 14 for an ace."""
        return self._made.heights

    def _against(self, other: object) -> int:
        if not isinstance(other, HandRank | str):
            raise InputError(f"compare a hand's rank with a name such as 'flush', not {other!r}")
        theirs = other._made if isinstance(other, HandRank) else self._ranking.named(str(other))
        key = self._ranking.key(theirs)
        own = self._ranking.key(self._made)[: len(key)]
        return (own > key) - (own < key)

    def __eq__(self, other: object) -> bool:
        return other is not None and not self._against(other)

    def __lt__(self, other: object) -> bool:
        return self._against(other) < 0

    def __le__(self, other: object) -> bool:
        return self._against(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._against(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._against(other) >= 0

    def __hash__(self) -> int:
        raise InputError("a hand's rank has many names, so it cannot be a key; use its .category")

    def __repr__(self) -> str:
        return str(self._made)
