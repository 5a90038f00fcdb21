"""Playing cards, and their names as people type them."""

import re
from collections.abc import Iterable
from typing import Self

import attrs

from games.errors import InputError, quote

RANKS = tuple("A23456789TJQK")
SUITS = tuple("shdc")

_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "shdcshdc", "\ufe0f")
_OTHER_NAMES = {"1": "a", "11": "a", "10": "t", "ace": "a", "ten": "t"}
_OTHER_NAMES |= {"jack": "j", "queen": "q", "king": "k"}


class Value(int):
    """What a card counts at blackjack, from 2 to 11. An ace is 11, and also equals 1 and "A".

    >>> ACE > 10, ACE == 1, ACE == "A", Value(10) == "K"
    (True, True, True, True)
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            other = card.value if (card := _card_named(other)) else None
        return int.__eq__(self, other) is True or (other == 1 and int(self) == 11)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


ACE = Value(11)


@attrs.frozen(eq=False, repr=False)
class Card:
    """A playing card. `CardGame.play` gets one back for each `Draw` that it yields.

    It equals its name, with or without the suit. Comparing it with a number is an error, as that
    could mean its `number` or its `value`.

    Attributes:
        rank: `A`, `2` to `9`, `T`, `J`, `Q` or `K`.
        suit: `c`, `d`, `h` or `s`.
        number: 1 for an ace, up to 13 for a king.
        value: At blackjack: 11 for an ace, and 10 for a ten or a court card.
    """

    rank: str
    suit: str
    number: int
    value: int

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int):
            raise TypeError("a card is not a number; compare its .number or its .value")
        if isinstance(other, str):
            return _card_named(other, self.suit) is self
        return self is other

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self.rank + self.suit

    def __reduce__(self) -> tuple[object, ...]:
        return read_card, (repr(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self


DECK = tuple(
    Card(rank, suit, number, 11 if number == 1 else min(number, 10))
    for suit in SUITS
    for number, rank in enumerate(RANKS, 1)
)
"""A new deck, in order: ace to king of spades, then of hearts, diamonds and clubs."""

_BY_NAME = {repr(card).lower(): card for card in DECK}


def _card_named(name: str, usual_suit: str = SUITS[0]) -> Card | None:
    text = name.strip().lower().translate(_SUIT_SIGNS)
    rank, suit = (text[:-1], text[-1]) if text.endswith(SUITS) else (text, usual_suit)
    return _BY_NAME.get(_OTHER_NAMES.get(rank, rank) + suit)


def read_card(name: object) -> Card:
    """The card that a name means. Without a suit it is a spade.

    >>> read_card("10h"), read_card("k"), read_card(7)
    (Th, Ks, 7s)
    """
    if (card := _card_named(str(name))) is None:
        raise InputError(f"{quote(name)} is not a card; use A, 2 to 9, T, J, Q or K")
    return card


def read_cards(names: object) -> list[Card]:
    """Cards from a list of names, or from text such as `T,6` or `Ah Kd`."""
    if isinstance(names, str):
        names = re.findall(r"[^\s,;]+", names)
    return [read_card(name) for name in (names if isinstance(names, Iterable) else [names])]
