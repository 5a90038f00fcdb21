"""A person at the console, as a strategy, and their seat at the agents' table."""

from abc import abstractmethod
from typing import Self

from agents.asking import StrategyError
from agents.events import Event
from agents.rules import Rules
from agents.strategy import Decision, Leave, Strategy, View
from agents.streams import seeded_rolls
from games.errors import InputError
from games.game import Game, Outcome, State
from games.money import show, to_credits
from houseedge.casino.sessions import Session, session_of
from houseedge.casino.table import play_table, table_log
from houseedge.files.paths import FilePath
from houseedge.inputs.setups import Setup
from houseedge.play.console import Console, InputEnded


class Person(Strategy):
    """One dialogue. It is told of rolls and events even while its last bets are played out."""

    def __init__(self, console: Console, game: Game, rules: Rules) -> None:
        self.console, self.game, self.rules = console, game, rules

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @abstractmethod
    def decide(self, view: View) -> Decision:
        """Ask for this round's bets."""

    def bet(self, view: View) -> Decision:
        try:
            return Leave() if self.console.gone else self.decide(view)
        except InputEnded:
            return Leave()

    def greet(self) -> None:
        """Open the dialogue, once nothing can refuse the game any more."""

    def see(self, outcome: Outcome) -> None:
        """Learn what came up, before it is settled."""

    def hear(self, event: Event) -> None:
        """Learn of anything that goes into the log."""

    def credits(self, chips: int) -> str:
        return show(to_credits(chips, self.rules.chip))

    def sit(self, seed: int, log: FilePath | None, overwrite: bool) -> Session:
        """Play session 0 of the seed, until the person or the rules end it."""
        setup = Setup(self.game, self, self.rules, "person")
        draw = seeded_rolls(self.game, seed, 0)

        def roll(state: State, round: int) -> Outcome:
            self.see(outcome := draw(state, round))
            return outcome

        def record(event: Event) -> None:
            if journal:
                journal.record(event)
            self.hear(event)

        with table_log([setup], seed, log, overwrite) as journal:
            if journal:
                self.console.before_asking = journal.flush
            self.greet()
            try:
                [visit] = play_table([setup], seed, 0, record, rolls=roll)
            except StrategyError as error:
                # A full disk or a closed pipe is no fault of the person's.
                if isinstance(error.__cause__, InputError | OSError):
                    raise error.__cause__ from None
                raise
        return session_of(0, visit, self.rules.bankroll, self.rules.chip)
