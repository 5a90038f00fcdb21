"""The dialogue for any game: a line of bets, such as `10 red, 5 odd`, a roll, and the results."""

import re
from functools import partial

import attrs

from agents.croupier import Croupier
from agents.rules import Rules
from agents.ruling import rule_on
from agents.strategy import Bet, Decision, Leave, Request, TakeDown, View
from agents.strategy_calls import Asked, Order
from games.errors import InputError, quote
from games.game import Game, State
from games.money import exact, show, to_chips, to_credits
from houseedge.casino.casino import Casino
from houseedge.casino.sessions import Session
from houseedge.display.numbers import counted
from houseedge.display.terminal import write
from houseedge.family import announce
from houseedge.journal.outputs import ReadableEvent
from houseedge.play.console import Console
from houseedge.play.person import Person

QUIT = ("q", "quit", "exit", "leave")
_NO_BET = ("r", "roll", "s", "spin")
_DOWN = re.compile(r"(?:take )?down\b ?(.*)")
_BET = re.compile(r"([+-]?[\d.]+)(?: |(?=[a-z]))(?:on )?(.+)")
_NEXT_BET = re.compile(r"(?<=[a-z]) (?=[\d.]+ \S)")
_TIMES = re.compile(r"(.+?)[,;]?\s+(\d{1,3}(?:,\d{3})+|\d+)\s*times", re.IGNORECASE)
_MOST_TIMES = 1_000_000
_HELP = """\
A line is one round. Separate its parts with commas.
  STAKE WAGER  bet
  again        repeat your last bets
  ... 50 times end a line so, to play it for that many rounds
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
        self._repeated: list[Bet] = []
        self._repeats = 0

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
        if self._repeats and (bets := self._repeat(view)) is not None:
            return bets
        self.console.say()
        self.say_state(view.state)
        if view.bets:
            standing = (f"{show(stake)} on {wager}" for wager, stake in view.bets.items())
            self.console.say(f"Standing: {', '.join(standing)}")
        self.console.say(f"Balance: {show(view.balance)}")
        requests = None
        while requests is None:
            requests = self.console.ask("Your bets:", lambda typed: self._read_line(typed, view))
        self._repeated = [request for request in requests if isinstance(request, Bet)]
        self._last = self._repeated or self._last
        return requests

    def _read_line(self, typed: str, view: View) -> list[Request] | None:
        times = 1
        if repeated := _TIMES.fullmatch(typed):
            typed, times = repeated[1], int(repeated[2].replace(",", ""))
            if not 1 <= times <= _MOST_TIMES:
                raise InputError(f"Not taken: a line can be played 1 to {_MOST_TIMES:,} times")
        requests = self.read_bets(typed, view)
        self._repeats = times - 1
        return requests

    def _repeat(self, view: View) -> list[Request] | None:
        """The line's bets, less those that still stand. None if the table would not take them."""
        bets: list[Request] = [bet for bet in self._repeated if bet.wager not in view.bets]
        try:
            _check(bets, view, self.rules)
        except InputError as reason:
            self.console.say(f"Stopped with {counted(self._repeats, 'round')} to go: {reason}")
            return None
        self._repeats -= 1
        return bets

    def read_bets(self, typed: str, view: View) -> list[Request] | None:
        game = self.game
        if typed.lower() in ("help", "h", "?"):
            write(self.help)
        elif typed.lower() == "wagers":
            self.console.say(", ".join(w for w in game.wagers if not game.closed(view.state, w)))
            if game.numbered_wagers:
                self.console.say(f"You can bet on any of {game._numbered_in_words()}.")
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


def read_order(typed: str, view: View, rules: Rules, last: list[Bet]) -> list[Request]:
    """What the line asks for. It is refused whole unless the table would take it unchanged."""
    parts = [" ".join(part.split()) for part in re.split("[,;]", typed.lower()) if part.strip()]
    if not parts:
        raise InputError("the line is empty; type a bet, or roll, help or quit")
    requests = [request for part in parts for request in _requests(part, view, last)]
    if Leave() in requests and any(isinstance(request, Bet) for request in requests):
        raise InputError("you cannot bet and quit at once; do one or the other")
    _check(requests, view, rules)
    return requests


def _requests(part: str, view: View, last: list[Bet]) -> list[Request]:
    game = view.game
    if part in QUIT:
        return [Leave()]
    if part in _NO_BET:
        return []
    if part == "again":
        if not last:
            raise InputError("there are no bets to repeat yet")
        return list(last)
    if down := _DOWN.fullmatch(part):
        return _take_down(down[1], view)
    try:
        return [_bet(part, game)]
    except InputError:
        # `10 red 5 odd`. Between numbers alone a comma is needed: `2 1 2 3` is a street.
        if len(pieces := _NEXT_BET.split(part)) == 1:
            raise
        return [_bet(piece, game) for piece in pieces]


def _bet(text: str, game: Game) -> Bet:
    if not (typed := _BET.fullmatch(text)):
        raise InputError(
            f"{quote(text)} is not a bet; type a stake and a wager, as in "
            f"{example_bet(game)}, or help"
        )
    stake = exact(typed[1], "a stake")
    if stake <= 0:
        raise InputError(f"a stake must be above zero, and {show(stake)} is not")
    return Bet(game.wager(typed[2]), stake)


def example_bet(game: Game) -> str:
    return f"{show(10 if game.usual_stake == 1 else game.usual_stake)} {game.usual_wager}"


def _take_down(name: str, view: View) -> list[Request]:
    game, state = view.game, view.state
    if not name:
        raise InputError("name the bet to take down, or type down all")
    if name != "all":
        return [TakeDown(game.wager(name))]
    removable = [wager for wager in view.bets if game.removable(state, wager)]
    if not removable:
        raise InputError("you have no bet that can be taken down")
    # Odds go first: they would come down with the bet in front, and then not be found.
    return [TakeDown(w) for w in sorted(removable, key=lambda w: game.backs(state, w) is None)]


def _check(requests: list[Request], view: View, rules: Rules) -> None:
    """Put the order through the table's own ruling, and give its first objection."""
    chip = rules.chip
    asked: list[Asked] = [
        (str(request.wager), exact(request.stake, "a stake") if isinstance(request, Bet) else None)
        for request in requests
        if not isinstance(request, Leave)
    ]
    standing = {wager: to_chips(stake, chip)[0] for wager, stake in view.bets.items()}
    spendable = rules.spendable(to_chips(view.balance, chip)[0])
    ruling = rule_on(Order(asked), view.game, view.state, standing, spendable, rules, False)
    if not ruling.changes:
        return
    wager, stake, allowed, reason = attrs.astuple(ruling.changes[0])
    if not stake:
        raise InputError(f"{wager}: {reason}")
    room = to_credits(allowed, chip)
    if stake < to_credits(rules.table_min, chip):
        reason = f"under the table minimum of {show(to_credits(rules.table_min, chip))}"
    elif allowed == to_chips(stake, chip)[0]:
        reason = f"not a whole number of chips of {show(chip)}"
    elif room:
        reason += f"; there is room for {show(room)}"
    raise InputError(f"{show(stake)} on {wager}: {reason}")
