"""What the whole table knows of a shoe: the cards seen since its shuffle, and never their order."""

from collections.abc import Iterator, Mapping
from typing import Protocol

import attrs

from games.cards.counts import CountSystem
from games.cards.deck import RANKS, read_card
from games.errors import InputError
from games.money import Amount
from games.spellings import is_placeholder


class CardsSeen(Mapping[str | int, int]):
    """The cards seen since the shuffle, counted by rank from `"A"` to `"K"`.

    A number as the key counts by value, so `seen[10]` includes the court cards.

    >>> seen = CardsSeen([1, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 3])
    >>> seen["A"], seen[5], seen["T"], seen[10], sum(seen.values())
    (1, 2, 1, 4, 7)
    """

    def __init__(self, by_rank: list[int]) -> None:
        self._by_rank = tuple(by_rank)

    def __getitem__(self, rank: str | int) -> int:
        if isinstance(rank, str | None) and is_placeholder(rank):
            raise KeyError(rank)
        if isinstance(rank, int) and rank == 10:
            return sum(self._by_rank[9:])
        return self._by_rank[read_card(rank).number - 1]

    def __iter__(self) -> Iterator[str]:
        return iter(RANKS)

    def __len__(self) -> int:
        return len(RANKS)

    def __repr__(self) -> str:
        return repr(dict(self))


class Count(Protocol):
    """What a `View` shows of the shoe."""

    @property
    def running_count(self) -> Amount: ...
    @property
    def true_count(self) -> int: ...
    @property
    def cards_left(self) -> int: ...
    @property
    def seen(self) -> CardsSeen: ...


@attrs.frozen(eq=False)
class ShoeCount:
    """One player's `Count`. The shoe keeps `by_rank` up to date."""

    by_rank: list[int]
    decks: int | None
    system: CountSystem

    @property
    def running_count(self) -> Amount:
        return self.system.running([*self.by_rank[:9], sum(self.by_rank[9:])], self._decks())

    @property
    def true_count(self) -> int:
        return self.system.true(self.running_count, max(self.cards_left, 1))

    @property
    def cards_left(self) -> int:
        return 52 * self._decks() - sum(self.by_rank)

    @property
    def seen(self) -> CardsSeen:
        self._decks()
        return CardsSeen(self.by_rank)

    def _decks(self) -> int:
        if self.decks is None:
            raise InputError(NOTHING_TO_COUNT)
        return self.decks


NOTHING_TO_COUNT = "an infinite deck has no cards to count; set decks to a number from 1 to 8"
