"""What a hand shows, as values that can be compared, and cards whose suit is left open."""

from collections.abc import Callable, Collection, Hashable, Mapping, Set
from enum import Enum
from functools import lru_cache
from numbers import Number
from types import MemberDescriptorType
from typing import Any, NoReturn

from games.cards.deck import DECK, RANKS, Card
from games.game import Game

_DEEPEST = 12
"""Objects may refer to each other in a circle."""


class SuitRead(BaseException):
    """Not an `Exception`, so that a game's own handlers let it through."""


class AnySuit(Card):
    """Stands for all four cards of a rank, for as long as nothing tells them apart."""

    def __init__(self, card: Card) -> None:
        for name in ("rank", "number", "value"):
            object.__setattr__(self, name, getattr(card, name))

    def _needs_a_suit(self) -> NoReturn:
        raise SuitRead

    @property
    def suit(self) -> str:
        self._needs_a_suit()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, AnySuit):
            return self.number == other.number and self._needs_a_suit()
        answers = {card == other for card in DECK[self.number - 1 :: len(RANKS)]}
        return answers.pop() if len(answers) == 1 else self._needs_a_suit()

    def __hash__(self) -> int:
        self._needs_a_suit()

    def __repr__(self) -> str:
        self._needs_a_suit()


def seen_in(shown: object, card: Callable[[Any], Hashable] = lambda card: card) -> Hashable:
    """A copy that no later change touches, with each card as `card` gives it.

    Private fields and functions are left out: they may hold what the player cannot see.
    """
    return _copied(shown, card, False, _DEEPEST)


def plain(value: object, card: Callable[[Any], Hashable]) -> Hashable:
    """The same, with nothing left out. If it holds a function, it equals no other copy."""
    return _copied(value, card, True, _DEEPEST)


def _copied(value: Any, card: Callable[[Any], Hashable], private: bool, depth: int) -> Hashable:
    if type(value) is tuple:  # the usual case, and a quick one
        return tuple([_copied(part, card, private, depth) for part in value])
    if isinstance(value, Card):
        return card(value)
    if value is None or isinstance(value, str | int | Number | Enum):
        return value
    if isinstance(value, Game):
        return None
    if not depth or callable(value):
        return object() if private else None
    if not isinstance(value, Collection):
        value = [part for name, part in fields_in(value) if private or not name.startswith("_")]
    parts = value.items() if isinstance(value, Mapping) else value
    copies = [_copied(part, card, private, depth - 1) for part in parts]
    return frozenset(copies) if isinstance(value, Set) else tuple(copies)


def fields_in(record: object) -> list[tuple[str, Any]]:
    """Its attributes, in slots or not, in the order of their names."""
    kind: type = type(record)
    names = sorted({*_slots(kind), *getattr(record, "__dict__", ())})
    return [(name, getattr(record, name, None)) for name in names]


@lru_cache(maxsize=256)
def _slots(kind: type) -> list[str]:
    members = (member for base in kind.__mro__ for member in vars(base).items())
    return [name for name, member in members if type(member) is MemberDescriptorType]
