"""What chance gave at one table of a log, in a form that another player can be dealt."""

from collections.abc import Iterable

import attrs

from agents import events
from agents.hooks import checked_outcome
from agents.shoe import Shoe, StackedShoe
from games.card_game import CardGame
from games.cards import read_cards
from games.game import Game, Outcome


@attrs.frozen
class Logged:
    """One session's rolls at the table, and its cards if it dealt any."""

    rolls: list[str]
    cards: list[str]

    @classmethod
    def at(cls, table: int, session: Iterable[events.Event]) -> "Logged":
        logged = cls([], [])
        for event in session:
            if event.table == table and isinstance(event, events.Roll):
                logged.rolls.append(event.outcome)
            elif event.table == table and isinstance(event, events.CardDealt):
                logged.cards.append(event.card)
        return logged

    def outcomes(self, game: Game) -> list[Outcome]:
        state, outcomes = game.start, []
        for name in self.rolls:
            outcomes.append(checked_outcome(game, state, name, "the log"))
            state = game.next_state(state, outcomes[-1])
        return outcomes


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
