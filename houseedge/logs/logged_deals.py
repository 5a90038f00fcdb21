"""What chance gave at one table of a log, in a form that another player can be dealt."""

import sys
from collections.abc import Iterable

import attrs

from agents import events
from agents.hooks import checked_outcome
from agents.shoe import Shoe, StackedShoe
from agents.streams import Rolls
from games.cards.deck import read_cards
from games.cards.game import CardGame
from games.game import Game, Outcome


@attrs.frozen
class Logged:
    """One session's rolls at the table, and its cards if it dealt any.

    Where each seat has its own rolls, they are those of one kind of player: in each round, of the
    first of them in seat order. `seat` is where the first to arrive sat.
    """

    rolls: list[str]
    cards: list[str]
    seat: int

    @classmethod
    def at(cls, table: int, kind: str, session: Iterable[events.Event]) -> "Logged":
        rolls: dict[int, str] = {}
        cards: list[str] = []
        seats: dict[str, int] = {}
        for event in session:
            if isinstance(event, events.Arrival) and event.kind == kind:
                seats[event.player] = event.seat
            elif event.table == table and isinstance(event, events.Roll):
                if event.player is None or event.player in seats:
                    rolls.setdefault(event.round, event.outcome)
            elif event.table == table and isinstance(event, events.CardDealt):
                cards.append(event.card)
        return cls(list(rolls.values()), cards, next(iter(seats.values()), 0))

    def outcomes(self, game: Game) -> list[Outcome]:
        state, outcomes = game.start, []
        for name in self.rolls:
            outcomes.append(checked_outcome(game, state, name, "the log"))
            state = game.next_state(state, outcomes[-1])
        return outcomes


@attrs.frozen
class SeatRolls:
    """The seed's rolls for one seat, in the form of a list that never runs out."""

    rolls: Rolls
    game: Game
    seat: int

    def __len__(self) -> int:
        return sys.maxsize

    def __getitem__(self, index: int) -> Outcome:
        return self.rolls(self.game.start, index + 1, self.seat)


class ShoeForRounds(Shoe):
    """The seed's shuffles, for so many rounds."""

    def __init__(self, game: CardGame, key: int, rounds: int) -> None:
        super().__init__(game, key)
        self._rounds_left = rounds

    @property
    def empty(self) -> bool:
        return not self._rounds_left

    def end_round(self) -> None:
        super().end_round()
        self._rounds_left -= 1


class LoggedCards(StackedShoe):
    """`in_whole_rounds` is how many of them have gone into rounds that could be finished."""

    def __init__(self, game: CardGame, cards: list[str]) -> None:
        super().__init__(game, read_cards(cards))
        self.in_whole_rounds = 0

    def end_round(self) -> None:
        super().end_round()
        self.in_whole_rounds = self._dealt
