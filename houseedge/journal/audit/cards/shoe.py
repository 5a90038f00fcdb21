"""Follows a shoe: when it is shuffled, what it still holds, and which card the seed deals next."""

from collections import Counter

from agents import events
from games.errors import quote
from houseedge.journal.audit.stream import draw
from houseedge.journal.schema import Fault

_NEW_DECK = [rank + suit for suit in "shdc" for rank in "A23456789TJQK"]
_NAMES = frozenset(_NEW_DECK)


class Shoe:
    """Each method takes the table's `key`, which is None if its cards were given and not drawn.

    Given cards are one shoe, however many they are. They need no suits, so they count by rank.
    """

    def __init__(self, decks: int | None, cut: int) -> None:
        self.number = 0
        self._decks, self._cut = decks or 0, max(cut, 1)
        self._dealt = self._key = 0
        self._ranks: Counter[str] = Counter()
        self._unseen: list[str] = []
        """Back to front, so that the next card comes off the end."""
        self._discards: list[str] = []
        self._on_the_table: list[str] = []

    def shuffle_due(self, key: int | None) -> bool:
        return not self.number or (key is not None and self._dealt >= self._cut)

    def shuffle(self, event: events.Shuffle, line: int, key: int | None) -> None:
        if not self.shuffle_due(key):
            why = f"{self._dealt} cards are dealt, and the cut is at {self._cut}"
            why = "the cards were given" if key is None else why
            raise Fault(line, f"expected no shuffle: {why}")
        self.number += 1
        self._check_number(event, line)
        self._dealt, self._discards = 0, []
        if key is not None:
            self._key, self._unseen = draw(key, self.number), _NEW_DECK[::-1] * self._decks

    def refill(self, event: events.Shuffle, line: int, key: int | None) -> None:
        if self._unseen or not self._discards or key is None or not self._decks:
            raise Fault(line, "expected no shuffle of the discards: the shoe has not run out")
        self._check_number(event, line)
        self._unseen, self._discards = self._discards[::-1], []

    def _check_number(self, event: events.Shuffle, line: int) -> None:
        if event.shoe != self.number:
            raise Fault(line, f"expected shoe {self.number}, found {quote(event.shoe)}")

    def deal(self, card: str, line: int, key: int | None) -> None:
        if card not in _NAMES:
            raise Fault(line, f"expected a card, such as 'Th', found {quote(card)}")
        self._dealt += 1
        if key is None:
            self._ranks[card[0]] += 1
            if self._decks and self._ranks[card[0]] > 4 * self._decks:
                raise Fault(line, f"expected no {quote(card)}: the shoe holds no more of its rank")
            return
        drawn = self._next(line)
        if card != drawn and self._decks and card not in self._unseen:
            raise Fault(line, f"expected no {quote(card)}: the shoe holds no more of that card")
        if card != drawn:
            raise Fault(line, f"expected the seed's card {quote(drawn)}, found {quote(card)}")
        if self._decks:
            self._on_the_table.append(card)

    def _next(self, line: int) -> str:
        bits, unseen = draw(self._key, self._dealt) // 2**32, self._unseen
        if not self._decks:
            return _NEW_DECK[bits * 52 // 2**32]
        if not unseen:
            raise Fault(line, "expected a shuffle of the discards: the shoe is empty")
        place = -1 - bits * len(unseen) // 2**32
        unseen[place], unseen[-1] = unseen[-1], unseen[place]
        return unseen.pop()

    def end_round(self) -> None:
        self._discards += self._on_the_table
        self._on_the_table.clear()
