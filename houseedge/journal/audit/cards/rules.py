"""What a header says of a card game, checked."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

import msgspec

from games.errors import InputError
from games.money import exact
from houseedge.journal.audit.cards.baccarat import BaccaratReferee
from houseedge.journal.audit.cards.blackjack import BlackjackReferee

Referee = BlackjackReferee | BaccaratReferee
_REFEREES: dict[str, type[Referee]] = {"blackjack": BlackjackReferee, "baccarat": BaccaratReferee}
_Count = Annotated[int, msgspec.Meta(ge=0, le=10_000)]


class _Cards(msgspec.Struct):
    rules: Literal["blackjack", "baccarat"] | None
    decks: Annotated[int, msgspec.Meta(ge=1, le=8)] | None
    cut: _Count
    wagers: list[str]
    spot_wagers: list[str]
    max_spots: _Count
    other_players: _Count
    costs: dict[str, str]
    most_won: dict[str, str] | None


class _Shoe(msgspec.Struct):
    """The settings that both built-in games have."""

    decks: int | Literal["infinite"]
    penetration: int | str
    other_players: int = 0


class CardRules:
    """`referee` is None for a user's own game, whose rules of play are in no log.

    `most_won` is empty if the game could not work it out.
    """

    def __init__(self, game: Mapping[str, Any]) -> None:
        try:
            cards = msgspec.convert(game["cards"], _Cards)
            self.referee: Referee | None = None
            if cards.rules:
                self.referee = msgspec.convert(game["settings"], _REFEREES[cards.rules])
                shoe = msgspec.convert(game["settings"], _Shoe)
        except msgspec.ValidationError as error:
            raise InputError(f"the card game's description is malformed: {error}") from error
        self.decks, self.cut = cards.decks, cards.cut
        self.wagers, self.spot_wagers = set(cards.wagers), tuple(cards.spot_wagers)
        self.max_spots, self.other_players = cards.max_spots, cards.other_players
        self.costs, self.most_won = _fractions(cards.costs), _fractions(cards.most_won or {})
        if cards.most_won is not None and self.most_won.keys() != self.wagers:
            raise InputError("most_won must list each wager of the card game")
        if any(cost < 0 for cost in self.costs.values()):
            raise InputError("an action of the card game costs less than nothing")
        if self.referee and not self._follows_from(shoe, self.referee):
            raise InputError(f"its cards are not those of {cards.rules} with these settings")

    def _follows_from(self, shoe: _Shoe, referee: Referee) -> bool:
        cut = math.ceil(exact(shoe.penetration, "the penetration") * 52 * (self.decks or 0))
        spots = tuple(referee.spot_wagers[: self.max_spots - self.other_players])
        most_won = {w: most for w, most in referee.most_won.items() if w in spots or not spots}
        return (
            (shoe.decks, cut) == (self.decks or "infinite", self.cut)
            and shoe.other_players == self.other_players < self.max_spots <= 7
            and (referee.costs, most_won) == (self.costs, self.most_won)
            and spots == self.spot_wagers
        )


def _fractions(texts: Mapping[str, str]) -> dict[str, Fraction]:
    return {name: Fraction(exact(text, "a number of stakes")) for name, text in texts.items()}
