"""A person at the console, as a strategy, and their seat at the agents' table."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache, partial
from typing import Self

from agents.events import Recorder, both
from agents.rules import Rules
from agents.strategy import Decision, Leave, Strategy, View
from agents.strategy_calls import StrategyError
from games.errors import InputError
from games.game import Game
from games.money import show, to_credits
from houseedge.casino.casino import Casino
from houseedge.casino.one_table import one_table, play_out, table_header
from houseedge.casino.sessions import Session, session_of
from houseedge.inputs.options import Work
from houseedge.inputs.setups import Setup
from houseedge.journal.outputs import outputs_of
from houseedge.journal.schema import Header
from houseedge.play.console import Console, InputEnded


class Person(Strategy):
    """One dialogue."""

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

    def take_seat(self, casino: Casino) -> None:
        """Subscribe to the casino's events here, to hear of them even during a play-out."""

    def recorder(self, header: Callable[[], Header]) -> Recorder | None:
        """Override to hear the log's own records, each at the moment that it is made."""
        return None

    def credits(self, chips: int) -> str:
        return show(to_credits(chips, self.rules.chip))

    def sit(self, work: Work) -> Session:
        """Play session 0 of the seed, until the person or the rules end it."""
        setups = [Setup(self.game, self, self.rules, "person")]
        header = cache(partial(table_header, setups, work.seed))
        with outputs_of(work, header) as outputs:
            self.console.before_asking = outputs.flush
            self.greet()
            record = both(outputs.record, own) if (own := self.recorder(header)) else outputs.record
            casino = one_table(setups, work.seed, 0, record)
            self.take_seat(casino)
            try:
                [visit] = play_out(casino)
            except StrategyError as error:
                # A full disk or a closed pipe is no fault of the person's.
                if isinstance(error.__cause__, InputError | OSError):
                    raise error.__cause__ from None
                raise
        return session_of(0, visit, self.rules.bankroll, self.rules.chip)
