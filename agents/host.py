"""The Host: meets a floor's visitors, keeps the queue, and shows each to a table."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import attrs
import simpy

from agents import events
from agents.bank import Bank
from agents.events import LOBBY, Recorder, Stamp
from agents.messages import Mailbox, Steps
from agents.player import Player, seat_of
from agents.table import TableState
from agents.visit import Visit

Loss = Literal["turned-away", "gave-up", "shut-out", "priced-out"]
"""The queue was full; patience ran out; no table for this visitor will open again; or the
minimums are too high."""


@attrs.define(eq=False)
class Visitor:
    """Someone who comes to the door. Times are milliseconds; patience of None never runs out."""

    name: str
    kind: str
    arrives: int
    patience: int | None
    tables: Sequence[int]
    """Where they would play. Visitors of one kind agree on this."""
    sit: Callable[[int], Player]
    """Makes their Player, and seats it at the table with this number."""
    highest_minimum: float = math.inf
    """They sit at no table whose minimum is more than this many chips."""
    moved: Callable[[Player], object] | None = None
    """Is told when they have changed tables."""


@attrs.define
class Stay:
    """A visitor's time at a table."""

    table: int
    left: int
    visit: Visit
    missed: int


@attrs.define
class VisitorRecord:
    """What became of a visitor, who was in the lobby from arriving `until` seated or lost."""

    visitor: Visitor
    queued: bool
    until: int
    fate: Stay | Loss


@attrs.define
class _Arrives:
    visitor: Visitor


@attrs.define
class _LosesPatience:
    visitor: Visitor


@attrs.define
class _SeatIsFree:
    table: int


@attrs.define
class _TablesChanged:
    """One has opened or closed, or has a new minimum."""


_ToHost = _Arrives | _LosesPatience | _SeatIsFree | _TablesChanged | VisitorRecord


class Host:
    """Seats a newcomer at the emptiest table that suits them, and the queue in order of arrival.

    `room` is the most who may queue; None is any number. `tell` gets each `VisitorRecord`.
    `done` fires when the last has left. Seats and waits are the Host's own counts, since a SimPy
    `Resource` keeps the request of someone who gave up.
    """

    def __init__(
        self,
        env: simpy.Environment,
        tables: Sequence[TableState],
        bank: Bank,
        visitors: Iterable[Visitor],
        room: int | None,
        tell: Callable[[VisitorRecord], object],
        record: Recorder | None = None,
    ) -> None:
        self._env, self._tables = env, tables
        self._closes = [math.inf if t.closes is None else t.closes for t in self._tables]
        self._bank = bank
        self._room = room
        self._tell = tell
        self._record = record
        self._taken = [0] * len(tables)
        self._places: dict[Player, int] = {}
        self._kept: dict[Player, int] = {}
        """The table at which a seat is kept for each player who is about to move."""
        self._queues: dict[object, OrderedDict[Visitor, None]] = defaultdict(OrderedDict)
        self._waiting = 0
        self._coming = iter(visitors)
        self._expected = 0
        """Visitors who have not yet left, the next to arrive among them."""
        self._inbox: Mailbox[_ToHost] = Mailbox(env)
        self.done = env.process(self._run())

    def move(self, player: Player, tables: Sequence[int], highest_minimum: float) -> bool:
        """Show a player to the emptiest of a casino's tables that suits. False if none does."""
        table = self._free_table(tables, highest_minimum)
        if table is None or not player.move_to(self._tables[table].public):
            return False
        self._taken[table] += 1
        self._kept[player] = table
        return True

    def look_again(self) -> None:
        """To be called when a table's minimum has changed."""
        self._inbox.tell(_TablesChanged())

    def _run(self) -> Steps:
        changes = {time for table in self._tables for time in (table.opens, table.closes) if time}
        for moment in sorted(changes):
            self._remind(moment, _TablesChanged())
        self._expect_another()
        while self._expected:
            match message := (yield self._inbox.next()):
                case _Arrives():
                    self._meet(message.visitor)
                case _LosesPatience():
                    self._give_up(message.visitor)
                case VisitorRecord():
                    self._see_out(message)
                case _SeatIsFree():
                    self._free_seat(message.table)
                case _TablesChanged():
                    self._review_queue()

    @property
    def _now(self) -> int:
        return int(self._env.now)

    def _remind(self, moment: int, message: _ToHost) -> None:
        alarm = simpy.Timeout(self._env, moment - self._now)
        alarm.callbacks.append(lambda _: self._inbox.tell(message))

    def _expect_another(self) -> None:
        if visitor := next(self._coming, None):
            self._expected += 1
            self._remind(visitor.arrives, _Arrives(visitor))

    def _meet(self, visitor: Visitor) -> None:
        self._expect_another()
        if self._waiting:
            self._review_queue()  # A seat that came free at this very moment is theirs.
        if loss := self._no_table(visitor):
            self._lose(visitor, loss, queued=False)
        elif (table := self._free_table(visitor.tables, visitor.highest_minimum)) is not None:
            self._seat(visitor, table, queued=False)
        elif self._room is not None and self._waiting >= self._room:
            self._lose(visitor, "turned-away", queued=False)
        else:
            self._queue_of(visitor)[visitor] = None
            self._waiting += 1
            if self._record:
                self._record(events.Queued(*self._stamp(), visitor.name, visitor.kind))
            if visitor.patience is not None:
                self._remind(self._now + visitor.patience, _LosesPatience(visitor))

    def _give_up(self, visitor: Visitor) -> None:
        if visitor in self._queue_of(visitor):
            self._leave_queue(visitor)
            self._lose(visitor, "gave-up", queued=True)

    def _review_queue(self) -> None:
        """Seat or send home whoever has waited longest, for as long as anyone can be."""
        while self._waiting:
            firsts = [next(iter(queue)) for queue in self._queues.values() if queue]
            for visitor in sorted(firsts, key=lambda first: first.arrives):
                if loss := self._no_table(visitor):
                    self._leave_queue(visitor)
                    self._lose(visitor, loss, queued=True)
                    break
                if (table := self._free_table(visitor.tables, visitor.highest_minimum)) is not None:
                    self._leave_queue(visitor)
                    self._seat(visitor, table, queued=True)
                    break
            else:
                return

    def _queue_of(self, visitor: Visitor) -> OrderedDict[Visitor, None]:
        """Those who would take the same seats, so that only the first need be looked at."""
        return self._queues[visitor.kind, visitor.highest_minimum]

    def _leave_queue(self, visitor: Visitor) -> None:
        del self._queue_of(visitor)[visitor]
        self._waiting -= 1

    def _no_table(self, visitor: Visitor) -> Loss | None:
        """Why there is nothing to wait for. Nobody waits for a minimum to come down."""
        now, closes = self._now, self._closes
        if self._bank.broke or max(map(closes.__getitem__, visitor.tables), default=0) <= now:
            return "shut-out"
        if visitor.highest_minimum < math.inf:
            left = [self._tables[n] for n in visitor.tables if now < closes[n]]
            on_offer = [table for table in left if table.opens <= now] or left
            if all(table.limits.least > visitor.highest_minimum for table in on_offer):
                return "priced-out"
        return None

    def _free_table(self, among: Sequence[int], highest_minimum: float) -> int | None:
        tables, taken, closes, now = self._tables, self._taken, self._closes, self._now
        free = [
            n
            for n in among
            if taken[n] < tables[n].capacity
            and tables[n].opens <= now < closes[n]
            and tables[n].limits.least <= highest_minimum
        ]
        return min(free, key=taken.__getitem__) if free else None

    def _seat(self, visitor: Visitor, table: int, queued: bool) -> None:
        self._taken[table] += 1
        seated, player = self._now, visitor.sit(table)
        seat, self._places[player] = seat_of(player), table

        def has_moved(_: TableState) -> None:
            self._inbox.tell(_SeatIsFree(self._places[player]))
            self._places[player] = self._kept.pop(player)
            if visitor.moved:
                visitor.moved(player)

        def report_back() -> None:
            stay = Stay(self._places.pop(player), self._now, seat.visit(), seat.missed)
            if player in self._kept:
                self._inbox.tell(_SeatIsFree(self._kept.pop(player)))
            self._inbox.tell(VisitorRecord(visitor, queued, seated, stay))

        seat.on_move.append(has_moved)
        seat.on_leaving.append(report_back)

    def _see_out(self, visit: VisitorRecord) -> None:
        self._expected -= 1
        self._tell(visit)
        if isinstance(visit.fate, Stay):
            self._free_seat(visit.fate.table)

    def _free_seat(self, table: int) -> None:
        self._taken[table] -= 1
        self._review_queue()

    def _lose(self, visitor: Visitor, loss: Loss, queued: bool) -> None:
        if self._record:
            self._record(events.Lost(*self._stamp(), visitor.name, visitor.kind, loss))
        self._see_out(VisitorRecord(visitor, queued, self._now, loss))

    def _stamp(self) -> Stamp:
        return self._now, self._tables[0].session, LOBBY, 0
