"""The Player: opens an account, sits down, bets as a strategy says, and leaves for a stated reason.

The `Seat` holds the state of the visit, in chips, and goes with them from table to table. Hooks and
properties speak credits. A player stops betting for the first reason that arises, and the Croupier
sees them off once no bet stands.
"""

import math
from typing import TYPE_CHECKING, Self, TypeVar

import attrs
import simpy

from agents import events
from agents.dealing import HandView, ask_to_decide
from agents.isolation import Template
from agents.ledger import Account
from agents.messages import (
    Goodbye,
    Mailbox,
    OpenAccount,
    PlaceYourBets,
    RoundOver,
    StartAgain,
    Steps,
)
from agents.notes import NO_NOTES, Notes, Value
from agents.rules import MAX_UNLIMITED_ROUNDS, Rules, endless
from agents.strategy import Result, Strategy, View
from agents.strategy_calls import Order, StrategyError, ask, blame, tell
from agents.streams import lazy_random
from agents.table import Seat, TableState
from agents.view import Neighbour, TableContext
from agents.visit import Ending
from games.cards.game import Decide
from games.errors import InputError, quote
from games.money import Amount, Number, show, to_credits
from games.names import by_wager, wager_name
from games.settlement import Bets

if TYPE_CHECKING:  # a casino is built from agents, so these imports would be circular
    from houseedge.casino.casino import Casino
    from houseedge.casino.table import Table

AnyView = TypeVar("AnyView", bound=View)
SET_ONCE = ("name", "kind", "casino", "left", "measures")
"""Attributes that a subclass may read, and must not take for its own."""


@attrs.frozen
class PlayerSpec:
    """Who a Player is, and the terms on which they came."""

    name: str
    kind: str
    strategy: Strategy
    rules: Rules
    rng_key: int
    """The seed of `view.rng`."""
    leaves_at: float = math.inf
    """They stop betting at the first roll from this time on, in milliseconds."""


class Player:
    """One person's visit to the casino. `Table.seat` makes one.

    Subclass it to override `wants_to_leave`, `thinking_seconds` or `notice`, and pass the class to
    `Table.seat` as `player`. Amounts are credits.

    Attributes:
        name: The player's name, which nobody else in the session has.
        kind: The name under which results are gathered. By default it is `name`.
        strategy: The player's own copy of the strategy.
        casino: The `Casino` that the player is in.
        left: A SimPy event that fires when the visit is over. A process can `yield` it.
        measures: A dict for your own figures about this visit. The results give the mean of each,
            as `KIND.NAME`.
    """

    def __init__(self, casino: "Casino", table: TableState, spec: PlayerSpec) -> None:
        self.name, self.kind, self.casino = spec.name, spec.kind, casino
        self._fresh_strategy = Template(spec.strategy).copies(spec.rng_key)
        self.strategy = self._fresh_strategy()
        self.left = simpy.Event(casino.env)
        self.measures: dict[str, Number] = {}
        account = Account(spec.name, spec.rules.bankroll, balance=spec.rules.bankroll)
        self._seat = Seat(table, spec.rules, account, Mailbox(casino.env))
        self._seat.player = self
        self._spec = spec
        self._random = lazy_random(spec.rng_key)
        self._net_of_play = self._peak = 0

    # The process, which the table starts as soon as it has room

    def _visit(self) -> Steps:
        seat = self._seat
        yield seat.table.bank.ask(OpenAccount(seat))
        self._sit_down()
        while True:
            match message := (yield seat.inbox.next()):
                case PlaceYourBets():
                    # The Croupier collects the order from the seat when betting closes. Thinking
                    # holds nobody up: an order that would not be ready by then is refused.
                    seat.order = self._ask_strategy()
                    seat.order_ready = seat.table.env.now + self._thinking_time()
                case RoundOver():
                    self._hear(message)
                case StartAgain():
                    self.strategy = self._fresh_strategy()
                    seat.inbox.reply(self._ask_strategy())
                case Goodbye():
                    break
        for watcher in seat.on_leaving:
            watcher()
        self.left.succeed()

    def _sit_down(self) -> None:
        seat = self._seat
        seat.stop_if_done()  # one who cannot cover the minimum never bets
        seat.table.sit(seat)
        money = seat.account.balance, seat.rules.credit
        until = None if self._spec.leaves_at == math.inf else int(self._spec.leaves_at)
        seat.table.record(events.Arrival, self.name, self.kind, seat.number, *money, until)
        self.casino.bank.on_arrival(self)
        for watcher in seat.on_arrival:
            watcher()

    def _ask_strategy(self) -> Order:
        try:
            return ask(self.strategy, self._view(View))
        except Exception as error:
            raise self._blame(error) from error

    def _thinking_time(self) -> int:
        if (seconds := self.thinking_seconds()) is None:
            raise InputError(f"{type(self).__name__}.thinking_seconds() must give a number")
        return round(1000 * seconds)

    def _play_hand(self, step: Decide, wager: str, stake: int) -> tuple[str, int]:
        """The Croupier asks this while dealing cards: a hand's action, and the chips it adds."""
        view = self._view(HandView)
        view.spot = wager_name(view.game, wager)
        spendable = self._seat.rules.spendable(self._seat.account.balance)
        try:
            return ask_to_decide(self.strategy, view, step, stake, spendable)
        except Exception as error:
            raise self._blame(error) from error

    def _hear(self, news: RoundOver) -> None:
        """Learn how the round went, and decide whether to play on."""
        seat, table = self._seat, self._seat.table
        if not seat.leaving:  # a strategy hears nothing of the bets played out after it has stopped
            chip, balance = seat.rules.chip, seat.account.balance
            played = news.net, news.settled, news.outcome
            result = Result(*played, chip, balance, self.log, table.game, news.pool, news.ends_span)
            self.notice(result)
        for watcher in seat.on_round:
            watcher()
        seat.rounds += 1
        if news.ends_span and seat.rules.spans_at(table.game):
            seat.spans += 1
        self._net_of_play += news.net
        if self._net_of_play > self._peak:
            self._peak = self._net_of_play
        elif self._peak - self._net_of_play > seat.drawdown:
            seat.drawdown = self._peak - self._net_of_play

        seat.stop_if_done()  # on ruin, the stop-win, the stop-loss or the last round
        if table.env.now >= self._spec.leaves_at:
            seat.stop_betting(Ending.TIME_UP)
        if not seat.leaving and self.wants_to_leave():
            seat.stop_betting(Ending.LEFT)
        if seat.rounds >= MAX_UNLIMITED_ROUNDS and seat.rounds >= seat.rules.endless_after:
            raise endless(table.session)

    # Hooks

    def wants_to_leave(self) -> bool:
        """Override to leave after a round, by returning True. The visit's limits apply first."""
        return False

    def thinking_seconds(self) -> Number:
        """Override to return the seconds that a bet takes. One that comes too late is refused."""
        return 0

    def notice(self, result: Result) -> None:
        """Override to see each round's `Result`. Call `super().notice(result)` to pass it on.

        Without that call, the strategy never learns how the round went.
        """
        try:
            tell(self.strategy, result)
        except Exception as error:
            raise self._blame(error) from error

    # What a model can do and see

    def leave(self) -> None:
        """Make no more bets, and go once none stands."""
        self._seat.asked_to_leave = True  # the Croupier sees it when next reviewing the seats
        self.table._leave_line(self)  # if they are still waiting for a seat

    def move_to(self, table: "Table") -> bool:
        """Change tables once no bet stands. False if that one is full, closed or too expensive."""
        if not isinstance(table, type(self.table)):
            raise InputError(f"a player moves to a table from open_table, not {quote(table)}")
        seat = self._seat
        if not seat.seated or seat.leaving or seat.moving_to:
            return False
        seat.moving_to = table._keep_seat(self)
        return seat.moving_to is not None

    @property
    def table(self) -> "Table":
        """The `Table` at which the player sits, waits, or last sat."""
        return self._seat.table.public

    @property
    def net(self) -> Amount:
        """Credits won so far, with transfers. Standing bets count at their stake."""
        return self._in_credits(self._seat.account.net)

    @property
    def bankroll(self) -> Amount:
        """The credits that the player came with."""
        return self._in_credits(self._seat.account.bankroll)

    @property
    def balance(self) -> Amount:
        """Credits in hand, without the bets on the table."""
        return self._in_credits(self._seat.account.balance)

    @property
    def bets(self) -> dict[str, Amount]:
        """The stakes now on the table, by wager."""
        return self._shown(self._seat.account.bets)

    @property
    def staked(self) -> Amount:
        """The credits staked so far, less any bets taken down."""
        return self._in_credits(self._seat.account.staked)

    @property
    def rounds(self) -> int:
        """How many rounds the player has sat through, at all tables."""
        return self._seat.rounds

    @property
    def ending(self) -> str | None:
        """Why the visit ended, or None while it has not."""
        seat = self._seat
        return seat.leaving.label if seat.leaving and self.left.triggered else None

    @property
    def log(self) -> Notes:
        """A logger whose lines go into the run's log, as those of `view.log` do."""
        seat = self._seat
        return Notes(self._write_note) if seat.table.recorder and seat.seated else NO_NOTES

    # What the strategy is shown

    def _view(self, kind: type[AnyView]) -> AnyView:
        seat = self._seat
        table, rules, account = seat.table, seat.rules, seat.account
        count = table.shoe.count(rules.count) if table.shoe else None
        context = TableContext(
            rules.table_min, rules.table_max, table.session, self.log, self._neighbours, count
        )
        now = table.state, account.bets, account.balance, seat.rounds + 1
        return kind(table.game, *now, rules.chip, self._random, context)

    def _neighbours(self) -> dict[str, Neighbour]:
        table = self._seat.table
        return {
            seat.player.name: Neighbour(seat.player.balance, self._shown(seat.last_bets))
            for seat in table.seats
            if seat is not self._seat and not table.screened
        }

    def _write_note(self, level: str, text: str, fields: dict[str, Value]) -> None:
        self._seat.table.record(events.Note, self.name, level, text, fields)

    def _shown(self, bets: Bets) -> dict[str, Amount]:
        stakes = {wager: self._in_credits(stake) for wager, stake in bets.items()}
        return by_wager(self._seat.table.game, stakes)

    def _in_credits(self, chips: int) -> Amount:
        return to_credits(chips, self._seat.rules.chip)

    def _blame(self, error: Exception) -> StrategyError:
        """The error to show for a fault in the strategy, or in what it asked for."""
        return blame(self.strategy, error, self._seat.table.session, self.rounds + 1)

    def __setattr__(self, name: str, value: object) -> None:
        is_measures = name == "measures" and isinstance(value, dict)  # as `|=` assigns it too
        if name in SET_ONCE and name in vars(self) and not is_measures:
            raise InputError(f"{type(self).__name__}.{name} hides the Player's own; rename it")
        super().__setattr__(name, value)

    def __deepcopy__(self, memo: object) -> Self:
        """A strategy may keep hold of a player, and its copy must see the same one."""
        return self

    def __repr__(self) -> str:
        return f"<Player {self.name}: balance={show(self.balance)}, rounds={self.rounds}>"


def seat_of(player: object) -> Seat:
    """The state of a player's visit, which is no part of the public interface."""
    if not isinstance(player, Player):
        raise InputError(f"{quote(player)} is not a player; pass what table.seat() returned")
    return player._seat
