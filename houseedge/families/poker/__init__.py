"""Poker against the house."""

from collections.abc import Mapping

from agents.shoe import Shoe, StackedShoe
from games.cards.deck import Card, read_cards
from games.errors import InputError
from games.game import Outcome
from games.poker.game import Poker
from houseedge.families.cards import CardFamily


class _StackedDecks(StackedShoe):
    """Given cards, of which each round's come from a deck of their own."""

    def __init__(self, game: Poker, cards: list[Card]) -> None:
        super().__init__(game, ())
        self._given = cards
        for card in (each for each in cards if each not in game._codes):
            raise InputError(f"{card} is not in the deck of {game.name}; give another card")

    def deal(self, face_down: bool = False) -> Card:
        on_the_table = {*self._face_up, *self._face_down}
        if (card := super().deal(face_down)) in on_the_table:
            raise InputError(f"{card} is given twice in one round; give each card with its suit")
        return card

    def end_round(self) -> None:
        super().end_round()
        self._seen[:] = [0] * len(self._seen)


class PokerFamily(CardFamily[Poker]):
    dialogue = "houseedge.families.poker.dialogue:PokerPerson"
    dealer = "houseedge.families.poker.dealer:PokerDealer"
    compiles = True
    has_rows = False
    odds = "houseedge.families.poker.odds:PokerSheetWriter"
    adviser = "houseedge.families.poker.advice:advise_hand"
    plays_best = True
    unlisted_fields = {"odds": float, "hand": str, "folded": bool}  # noqa: RUF012

    def shoe(self, key: int, rolls: object = None, cards: object = None) -> Shoe | None:
        if rolls is None and not isinstance(cards, Shoe | None):
            return _StackedDecks(self.game, read_cards(cards, joker=True))
        return super().shoe(key, rolls, cards)

    def check_countable(self) -> None:
        raise InputError(f"{self.game.name} is shuffled for every round; leave out count")

    def sampled_outcomes(self) -> Mapping[Outcome, int]:
        """Every result, as if equally likely: a trial would have to solve the game."""
        return dict.fromkeys(self.game._results, 1)

    def unlisted_outcome(self, name: str) -> Outcome | None:
        return next((each for each in self.game._results if each.name == name), None)


FAMILY = PokerFamily
