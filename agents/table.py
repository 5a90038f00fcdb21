"""Where a Croupier and Players meet: the state of one table, and of each seat at it.

Amounts are chips, and times are milliseconds.
"""

import math
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import attrs
import simpy

from agents import events
from agents.ledger import Account
from agents.messages import Mailbox, ToBank, ToPlayer
from agents.rules import Rules
from agents.shoe import Shoe
from agents.strategy_calls import Order
from agents.streams import Rolls
from agents.visit import Ending, Visit
from games.game import Game, State
from games.settlement import Bets, Meters

if TYPE_CHECKING:  # these are built on this module, so the imports would be circular
    from agents.player import Player
    from houseedge.casino.table import Table

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
Fields = ParamSpec("Fields")
_MONEY_ENDINGS = (Ending.RUIN, Ending.STOP_WIN, Ending.STOP_LOSS)


@attrs.frozen
class Pace:
    """How long a round takes: betting, and then the roll and the payouts."""

    betting: int = 30 * SECOND
    settling: int = 30 * SECOND
    each_player: int = 0
    """Added to the settling time for each player seated."""


@attrs.frozen
class TableLimits:
    least: int = 1
    most: int | None = None


@attrs.define(eq=False, kw_only=True)
class TableState:
    """One table in one session. Users see it through its `Table`, in credits and minutes."""

    env: simpy.Environment
    bank: Mailbox[ToBank]
    game: Game
    rolls: Rolls
    shoe: Shoe | None = None
    """At a card table, it takes the place of `rolls`."""
    session: int = 0
    number: int = 0
    pace: Pace = Pace()
    last_round: int | None = None
    """If the rolls were given, how many there are."""
    croupier_chooses: bool = False
    """Whether the Croupier has a `roll` of its own."""
    opens: int = 0
    capacity: int = 1
    screened: bool = False
    """Whether each player is hidden from the others."""
    own_rolls: bool = False
    """Whether each seat has its own roll, as at a row of slot machines."""
    meters: Meters = attrs.Factory(Meters)
    """The casino's, as machines at several tables can share a jackpot."""
    public: "Table" = attrs.field(init=False)

    # The casino changes these.
    recorder: events.Recorder | None = None
    closes: int | None = None
    limits: TableLimits = TableLimits()
    """What a newcomer gets. Those seated get them when the next round opens."""
    limits_were_changed: bool = False
    awaiting_roll: list[simpy.Event] = attrs.Factory(list)
    """One for each process that has asked for `Table.next_roll`."""

    # The Croupier changes these.
    state: State = attrs.field(init=False)
    round: int = 0
    seats: list["Seat"] = attrs.Factory(list)
    """Those who play in this round, in seat order."""

    _joining: list["Seat"] = attrs.field(init=False, factory=list)
    _new_limits: TableLimits | None = attrs.field(init=False, default=None)
    occupied: simpy.Event = attrs.field(init=False)
    """Fires when an empty table gets a player."""

    def __attrs_post_init__(self) -> None:
        self.state, self.occupied = self.game.start, simpy.Event(self.env)

    @property
    def closed(self) -> bool:
        return self.closes is not None and self.env.now >= self.closes

    @property
    def out_of_rolls(self) -> bool:
        """Whether the rolls or cards that were given have run out."""
        if self.shoe:
            return self.shoe.empty
        return self.last_round is not None and self.round > self.last_round

    def sit(self, seat: "Seat") -> None:
        """Give a player the lowest free seat. They play from the next round that opens."""
        taken = {other.number for other in self.seats + self._joining}
        seat.number = min(set(range(len(taken) + 1)) - taken)
        seat.table, seat.seated, seat.moving_to, seat.last_bets = self, True, None, {}
        self._joining.append(seat)
        if not self.occupied.triggered:
            # A moment's delay lets all who arrive together sit down before betting opens.
            simpy.Timeout(self.env, 1).callbacks.append(self._wake_croupier)

    def get_up(self, seat: "Seat") -> None:
        self.seats.remove(seat)
        if not self.seats and not self._joining:
            self.occupied = simpy.Event(self.env)

    def start_round(self) -> None:
        if self._joining:
            self.seats = sorted(self.seats + self._joining, key=lambda seat: seat.number)
            self._joining = []
        self.round += 1

    def groups(self) -> list[list["Seat"]]:
        """The seats that share each roll of a round."""
        return [[seat] for seat in self.seats] if self.own_rolls else [self.seats]

    def machine(self, seat: "Seat") -> Hashable:
        """Whose meter a seat feeds. Players who share their rolls are compared, and not linked."""
        link = (meter := self.game._meter) and self.own_rolls and meter.link
        return link or (self.number, seat.number)

    def post_limits(self, limits: TableLimits) -> None:
        self.limits = self._new_limits = limits
        self.limits_were_changed = True

    def collect_new_limits(self) -> TableLimits | None:
        limits, self._new_limits = self._new_limits, None
        return limits

    def record(
        self,
        event: Callable[Concatenate[int, int, int, int, Fields], events.Event],
        *fields: Fields.args,
        **named: Fields.kwargs,
    ) -> None:
        """Log an event as happening here and now, if anything is listening."""
        if self.recorder:
            where = int(self.env.now), self.session, self.number, self.round
            self.recorder(event(*where, *fields, **named))

    def _wake_croupier(self, _: simpy.Event) -> None:
        if self._joining and not self.occupied.triggered:
            self.occupied.succeed()


@attrs.define(eq=False)
class Seat:
    """The state of one player's visit. It goes with them if they change tables."""

    table: TableState
    rules: Rules
    """The terms in force, which follow the table's limits and the credit granted."""
    account: Account
    """Only the Bank changes this."""
    inbox: Mailbox[ToPlayer]
    player: "Player" = attrs.field(init=False)
    number: int = 0
    seated: bool = False
    """Whether the player has sat down yet. It stays true once they have left."""
    credit_asked: int | None = attrs.field(init=False)

    highest_minimum: int | None = None
    """The player does not sit, or stay, where the minimum is higher."""

    # The Player changes these.
    order: Order | None = None
    """What the strategy asked for when betting last opened."""
    order_ready: float = 0
    """When the player will have finished thinking about it."""
    rounds: int = 0
    spans: int = 0
    """The shoes or shooters that have ended, if the visit is limited to so many."""
    drawdown: int = 0
    asked_to_leave: bool = False
    moving_to: TableState | None = None
    """Once set, the player makes no new bets, and moves there when none stands."""

    # The Croupier changes these.
    last_bets: Bets = attrs.Factory(dict)
    missed: int = 0
    """Rounds in which the player's bets came too late."""
    raised_to_minimum: int = 0
    """Rounds in which a stake of theirs was raised to the table minimum."""

    # Only the methods below change these.
    leaving: Ending | None = None
    """Once set, the player makes no new bets, and goes when none stands."""
    _means_changed: bool = attrs.field(init=False, default=False)

    # The casino and its Host follow the visit through these.
    on_arrival: list[Callable[[], object]] = attrs.Factory(list)
    on_move: list[Callable[[TableState], object]] = attrs.Factory(list)
    """Each is given the table that was left."""
    on_round: list[Callable[[], object]] = attrs.Factory(list)
    """Each is called once the strategy has learnt how a round went."""
    on_leaving: list[Callable[[], object]] = attrs.Factory(list)

    def __attrs_post_init__(self) -> None:
        self.credit_asked = self.rules.credit

    def collect_order(self) -> Order | None:
        """It is void if the player has had to stop since giving it."""
        order, self.order = self.order, None
        return None if self.leaving else order

    def stop_betting(self, reason: Ending | None) -> None:
        """Make no more bets, if there is a reason. The first reason stands."""
        self.leaving = self.leaving or reason

    def stop_if_done(self) -> None:
        """Stop on ruin, or on reaching the stop-win, the stop-loss or the last round."""
        self.stop_betting(self.rules.ending(self.account.net, bool(self.account.bets), self.rounds))
        if self.spans and self.spans >= (self.rules.spans_at(self.table.game) or math.inf):
            self.stop_betting(Ending.ROUNDS)

    def change_means(self, **terms: float | None) -> None:
        """After a transfer, or with new credit or table limits. `review` weighs the change."""
        if terms:
            self.rules = attrs.evolve(self.rules, **terms)  # type: ignore[arg-type]
        self._means_changed = True

    def accepts(self, limits: TableLimits) -> bool:
        return self.highest_minimum is None or limits.least <= self.highest_minimum

    def change_limits(self, limits: TableLimits) -> None:
        self.asked_to_leave |= not self.accepts(limits)
        cover = self.table.game._cover  # the player may have come from another game
        self.change_means(table_min=limits.least, table_max=limits.most, cover=cover)

    def review(self) -> None:
        """Act on what has happened between rounds. A gift can save a player who was ruined."""
        if self._means_changed:
            self._means_changed = False
            if self.leaving in _MONEY_ENDINGS and not self.account.bets:
                self.leaving = None
            self.stop_if_done()
        if self.asked_to_leave:
            self.stop_betting(Ending.LEFT)

    def finish(self) -> Ending:
        """Once no bet stands, fix the ending. Playing out the last bets may have brought ruin."""
        assert self.leaving
        self.leaving = self.rules.final(self.leaving, self.account.net)
        return self.leaving

    def visit(self) -> Visit:
        """Once it is over. The net counts transfers, and the drawdown only play."""
        assert self.leaving
        account = self.account
        return Visit(account.net, account.staked, self.rounds, self.drawdown, self.leaving)
