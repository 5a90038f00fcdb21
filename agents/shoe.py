"""The shoe. Its shuffles come from a table's stream, and are part of the log format.

Each shuffle has a key of its own and starts from new decks, so two strategies meet the same
shuffles however many cards they take. It is a Fisher-Yates shuffle made one step for each card
dealt, so the cards behind the cut cost nothing, and no order exists for anyone to see.
"""

from collections.abc import Callable, Sequence

from agents.seen import ShoeCount
from agents.streams import draw
from games.cards.counts import CountSystem
from games.cards.deck import DECK, RANKS, Card
from games.cards.game import CardGame, cut_card
from games.errors import InputError


class Shoe:
    """`key` is the session's key for the table's outcomes."""

    def __init__(self, game: CardGame, key: int) -> None:
        self.number = 0
        """Of the shuffle in use, from 1."""
        self.on_refill: Callable[[], object] = int
        self.game, self._session_key, self._cut = game, key, cut_card(game)
        self._cards: list[Card] = []
        self._key = self._dealt = self._next = self._end = self._round_starts = 0
        self._seen = [0] * len(RANKS)
        self._face_up: list[Card] = []
        self._face_down: list[Card] = []

    @property
    def empty(self) -> bool:
        """Whether it can deal no more rounds."""
        return False

    @property
    def due(self) -> bool:
        """Whether it is shuffled before the next round."""
        return not self.number or self._dealt >= max(self._cut, 1)

    def count(self, system: CountSystem) -> ShoeCount:
        return ShoeCount(self._seen, self.game.decks, system)

    def shuffle_if_due(self) -> bool:
        """Call it before the bets of each round."""
        if not self.due:
            return False
        self.shuffle(self.number + 1)
        return True

    def shuffle(self, number: int) -> None:
        self.number = number
        self._key = draw(self._session_key, self.number)
        self._cards = list(self.game._deck * (self.game.decks or 0))
        self._dealt, self._next, self._end, self._round_starts = 0, 0, len(self._cards), 0
        self._seen[:] = [0] * len(RANKS)

    def deal(self, face_down: bool = False) -> Card:
        card = self._take()
        if face_down:
            self._face_down.append(card)
        else:
            self._face_up.append(card)
            self._seen[card.number - 1] += 1
        return card

    def end_round(self) -> None:
        """The cards that lay face down are shown, and all go to the discards."""
        for card in self._face_down:
            self._seen[card.number - 1] += 1
        self._face_down, self._face_up, self._round_starts = [], [], self._next

    def _take(self) -> Card:
        self._dealt += 1
        bits, cards = draw(self._key, self._dealt) >> 32, self._cards
        if not cards:
            return DECK[bits * len(DECK) >> 32]
        if self._next == self._end:
            self._refill()
        here = self._next
        there = here + (bits * (self._end - here) >> 32)
        cards[here], cards[there] = cards[there], cards[here]
        self._next = here + 1
        return cards[here]

    def _refill(self) -> None:
        """The discards are the cards before this round's. They become all that is unseen."""
        if not self._round_starts:
            raise InputError(
                f"every card of the shoe is on the table in one round of {self.game.name}; "
                "use more decks, or fewer spots"
            )
        self._next, self._end, self._round_starts = 0, self._round_starts, 0
        self._seen[:] = [sum(card.rank == rank for card in self._face_up) for rank in RANKS]
        self.on_refill()


class StackedShoe(Shoe):
    """Deals the cards that it is given, in order. It is never shuffled again."""

    def __init__(self, game: CardGame, cards: Sequence[Card]) -> None:
        super().__init__(game, 0)
        for rank in RANKS if game.decks and not game._one_deck_a_round else ():
            if (given := sum(card.rank == rank for card in cards)) > 4 * (game.decks or 0):
                raise InputError(
                    f"{given} of the cards given are of rank {rank}, and the shoe holds "
                    f"{4 * (game.decks or 0)}; give fewer, or use more decks"
                )
        self._given = cards

    @property
    def empty(self) -> bool:
        return self._dealt == len(self._given)

    @property
    def due(self) -> bool:
        return not self.number

    def _take(self) -> Card:
        if self.empty:
            raise InputError(
                f"the {len(self._given)} cards given ran out in the middle of a round; add more, "
                "or take out any that an earlier round left over"
            )
        card, self._dealt = self._given[self._dealt], self._dealt + 1
        if self.game._one_deck_a_round:
            if card not in self.game._deck:
                raise InputError(f"{card} is not in the deck of {self.game.name}; give another")
            if card in self._face_up + self._face_down:
                raise InputError(f"{card} is given twice in one round; give each with its suit")
        return card

    def end_round(self) -> None:
        super().end_round()
        if self.game._one_deck_a_round:
            self._seen[:] = [0] * len(RANKS)
