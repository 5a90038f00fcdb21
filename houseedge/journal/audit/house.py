"""The audit of what belongs to no table: a finite bank, and a floor's lobby."""

from collections.abc import Iterable

from agents import events
from games.errors import quote
from houseedge.journal.audit.books import Rulebook, SeatBook
from houseedge.journal.schema import Expected, wrong


class ReserveBook:
    """One session's bank, which takes no bet that it could not pay.

    `house` is always what it has won so far.
    """

    def __init__(self, bank: int, rules: Rulebook) -> None:
        self.broke = False
        self._bank, self._rules = bank, rules
        self._held = 0

    def hold(self, seat: SeatBook) -> None:
        """Set aside the most that one roll could pay this player."""
        table, state, worst = seat.table, seat.table.state, 0
        for wager, stake in seat.bets.items():
            if table.cards:
                top, bottom = table.cards.rules.most_won[wager].as_integer_ratio()
            elif state:
                top, bottom = self._rules.best_odds(table.number, state.number, wager)
            else:
                return
            worst += (stake * top + bottom - 1) // bottom
        self._held += worst - seat.held
        seat.held = worst

    def cover(self, seat: SeatBook, house: int) -> None:
        self.hold(seat)
        if self.broke or self._held > self._bank + house:
            means = f"it has {self._bank + house} chips, and the open bets could win {self._held}"
            seat.table.breach(Expected(f"the bank to refuse this bet: {means}"))

    def go_broke(self, event: events.BankBroke, house: int) -> None:
        if event.reserve != self._bank + house:
            raise wrong("a reserve of", self._bank + house, event.reserve)
        if self.broke:
            raise Expected("no such event: the bank is broke already")
        self.broke = True


_REASONS = {
    True: ("gave-up", "shut-out", "priced-out"),
    False: ("turned-away", "shut-out", "priced-out"),
}
"""Why a visitor can be lost, by whether they had queued."""


class Lobby:
    """Whoever queues in a session is later seated or lost, and only once.

    A floor's header names each kind of player as `KIND @ TABLES`.
    """

    def __init__(self, kinds: Iterable[str]) -> None:
        self._kinds = set(map(_kind, kinds))
        self._queue: dict[str, str] = {}
        self._came: set[str] = set()
        self._lost: set[str] = set()

    def queued(self, event: events.Queued) -> None:
        self._check(event)
        if event.player in self._came:
            raise Expected(f"a new visitor, but {quote(event.player)} has been here")
        self._queue[event.player] = event.kind
        self._came.add(event.player)

    def lost(self, event: events.Lost) -> None:
        self._check(event)
        queued = event.player in self._queue
        if not queued and event.player in self._came:
            raise Expected(f"a visitor in the lobby, but {quote(event.player)} is not")
        if event.reason not in _REASONS[queued]:
            raise Expected(
                f"the reason {' or '.join(_REASONS[queued])}, found {quote(event.reason)}"
            )
        self.seated(event)
        self._lost.add(event.player)

    def seated(self, event: events.Arrival | events.Lost) -> None:
        if event.player in self._lost:
            raise Expected(f"a visitor who is here, but {quote(event.player)} was lost")
        if (kind := self._queue.pop(event.player, None)) not in (None, _kind(event.kind)):
            raise wrong("the kind that queued,", kind, event.kind)
        self._came.add(event.player)

    def close(self) -> None:
        for player in self._queue:
            raise Expected(f"{quote(player)}, who queued, to be seated or lost")

    def _check(self, event: events.Queued | events.Lost) -> None:
        if (event.table, event.round) != (events.LOBBY, 0):
            raise Expected("this event in the lobby, not at a table")
        if event.kind not in self._kinds:
            raise Expected(f"a kind of player from the header, found {quote(event.kind)}")


def _kind(terms: str) -> str:
    return terms.partition(" @ ")[0]
