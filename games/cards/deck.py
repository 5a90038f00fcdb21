"""Playing cards, and their names as people type them."""

import re
from collections.abc import Iterable
from numbers import Real
from typing import Self

import attrs

from games.errors import InputError, quote
from games.spellings import (
    SpellingError,
    Word,
    as_int,
    bare,
    is_placeholder,
    never_equal,
    spells_number,
    words,
)

RANKS = words(
    *"A23456789TJQK",
    A="ace aces 1 11 14",
    T="ten tens 10",
    J="jack jacks 10 11",
    Q="queen queens 10 12",
    K="king kings 10 13",
)
SUITS = words(
    *"shdc",
    s="spade spades ♠ ♤",
    h="heart hearts ♥ ♡",
    d="diamond diamonds ♦ ♢",
    c="club clubs ♣ ♧",
)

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
            if (card := _card_named(other)) is None and self._is_meant_by(other):
                raise SpellingError(f"a card's value never equals {quote(other)}; write {self}")
            other = card.value if card else 0
        if not isinstance(other, int | float | Real):
            return NotImplemented
        return other.real == self.real or (other.real == 1 and self.real == 11)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def _is_meant_by(self, other: object) -> bool:
        if not isinstance(other, str):
            return type(other) is int and self == other
        # A pair is often written "AA", "8,8" or "eights".
        text = re.sub(r"^(\w+)[-,]?\1$", r"\1", bare(other)) if other != "11" else other
        card = _card_named(text) or _card_named(text.removesuffix("s"))
        return card.value == int(self) if card else spells_number(text.removesuffix("s"), int(self))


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
        if isinstance(as_int(other), int) and not is_placeholder(other):
            raise SpellingError("a card is not a number; compare its .number or its .value")
        if not isinstance(other, str):
            return self is other or NotImplemented
        if (card := _card_named(other, self.suit)) is None and self._is_meant_by(other):
            raise never_equal(self, other, f"write {repr(self)!r}, or compare its .rank or .suit")
        return card is self

    __hash__ = object.__hash__

    def _is_meant_by(self, other: object) -> bool:
        if not isinstance(other, str):
            return type(other) is int and other in (self.number, self.value)
        if card := _card_named(other, self.suit):
            return card is self
        rank, of, suit = other.lower().rpartition(" of ")
        if of:
            return _spells(rank, self.rank) and _spells(suit, self.suit)
        return _spells(other, self.rank) or _spells(other, self.suit)

    def __repr__(self) -> str:
        return self.rank + self.suit

    def __reduce__(self) -> tuple[object, ...]:
        return read_card, (repr(self), True)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _spells(text: str, word: str) -> bool:
    return str(word) == str(text) or (isinstance(word, Word) and word._is_meant_by(text))


DECK = tuple(
    Card(rank, suit, number, 11 if number == 1 else min(number, 10))
    for suit in SUITS
    for number, rank in enumerate(RANKS, 1)
)
"""A new deck, in order: ace to king of spades, then of hearts, diamonds and clubs."""
JOKER = Card("Joker", "", 0, 0)

_BY_NAME = {repr(card).lower(): card for card in DECK} | {f"joker{s}": JOKER for s in ("", *SUITS)}


def _card_named(name: str, usual_suit: str = SUITS[0]) -> Card | None:
    text = name.strip().lower().translate(_SUIT_SIGNS)
    rank, suit = (text[:-1], text[-1]) if text.endswith(SUITS) else (text, usual_suit)
    return _BY_NAME.get(_OTHER_NAMES.get(rank, rank) + suit)


def read_card(name: object, joker: bool = False) -> Card:
    """The card that a name means. Without a suit it is a spade.

    >>> read_card("10h"), read_card("k"), read_card(7)
    (Th, Ks, 7s)
    """
    if (card := _card_named(str(name))) is None or (card is JOKER and not joker):
        raise InputError(f"{quote(name)} is not a card; use A, 2 to 9, T, J, Q or K")
    return card


def read_cards(names: object, joker: bool = False) -> list[Card]:
    """Cards from a list of names, or from text such as `T,6` or `Ah Kd`."""
    if isinstance(names, str):
        names = re.findall(r"[^\s,;]+", names)
    return [read_card(name, joker) for name in (names if isinstance(names, Iterable) else [names])]
