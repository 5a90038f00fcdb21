"""The dialogue that serves any game: a line of bets, a roll, and what became of each bet."""

from functools import partial

from agents.croupier import Croupier
from agents.rules import Rules
from agents.strategy import Bet, Decision, Request, View
from games.errors import InputError
from games.game import Game, State
from games.money import show
from houseedge.casino.casino import Casino
from houseedge.casino.sessions import Session
from houseedge.display.terminal import write
from houseedge.family import announce
from houseedge.journal.outputs import ReadableEvent
from houseedge.play.console import Console
from houseedge.play.orders import example_bet, read_order
from houseedge.play.person import Person

_HELP = """\
A line is one round. Separate its parts with commas.
  STAKE WAGER  bet
  again        repeat your last bets
  roll         play the round with no new bet (or: spin)
  down WAGER   take a standing bet down (or: down all)
  wagers       list the wagers that are open
  quit         leave; bets that still stand are played out"""
_ENDINGS = {
    "ruin": "You cannot cover the table minimum.",
    "rounds": "That was the last round.",
    "stop-win": "You have reached your stop-win.",
    "stop-loss": "You have reached your stop-loss.",
}


class TablePerson(Person):
    help = _HELP

    def __init__(self, console: Console, game: Game, rules: Rules) -> None:
        super().__init__(console, game, rules)
        self._last: list[Bet] = []

    def greet(self) -> None:
        game, rules = self.game, self.rules
        self.console.say(f"Welcome to {game.name}. Type bets as in: {self.example()}")
        limits = f"minimum {self.credits(rules.table_min)}"
        if rules.table_max is not None:
            limits += f", maximum {self.credits(rules.table_max)}"
        self.console.say(f"Table {limits}. Type help for more, or quit to leave.")

    def example(self) -> str:
        return example_bet(self.game)

    def say_state(self, state: State) -> None:
        if state is not None:
            self.console.say(f"State: {state}")

    def decide(self, view: View) -> Decision:
        self.console.say()
        self.say_state(view.state)
        if view.bets:
            standing = (f"{show(stake)} on {wager}" for wager, stake in view.bets.items())
            self.console.say(f"Standing: {', '.join(standing)}")
        self.console.say(f"Balance: {show(view.balance)}")
        requests = None
        while requests is None:
            requests = self.console.ask("Your bets:", lambda typed: self.read_bets(typed, view))
        self._last = [request for request in requests if isinstance(request, Bet)] or self._last
        return requests

    def read_bets(self, typed: str, view: View) -> list[Request] | None:
        game = self.game
        if typed.lower() in ("help", "h", "?"):
            write(self.help)
        elif typed.lower() == "wagers":
            self.console.say(", ".join(w for w in game.wagers if not game.closed(view.state, w)))
        else:
            try:
                return read_order(typed, view, self.rules, self._last)
            except InputError as reason:
                raise InputError(f"Not taken: {str(reason).rstrip('.')}") from None
        return None

    def take_seat(self, casino: Casino) -> None:
        casino.subscribe(partial(self.hear, casino.tables[0].croupier))

    def hear(self, croupier: Croupier, event: ReadableEvent) -> None:
        if event.event == "roll" and croupier.last_outcome:
            self.console.say(announce(croupier.last_outcome))
        elif event.event in ("settlement", "take_down"):
            fate = self._fate(event) if event.event == "settlement" else "is taken down"
            self.console.say(f"  {show(event.stake)} on {event.wager} {fate}.")

    def _fate(self, bet: ReadableEvent) -> str:
        if bet.net < 0:
            return f"loses {show(-bet.net)}"
        won = [f"wins {show(bet.net)}"] if bet.net else []
        if bet.stays is not None:
            won.append("stays up" if bet.stays == bet.wager else f"moves to {bet.stays}")
        return " and ".join(won) or "comes back"

    def farewell(self, session: Session, seed: int) -> None:
        self.console.say()
        if session.ending in _ENDINGS:
            self.console.say(_ENDINGS[session.ending])
        self.console.say(f"Thank you for playing. Seed: {seed}")
        self.console.say(f"Balance: {show(session.final_balance)}")
        self.console.say(f"Total: {show(session.net)}")
