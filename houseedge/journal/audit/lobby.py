"""The audit of a floor's lobby: whoever queues is later seated or lost, and only once."""

from collections.abc import Iterable

from agents import events
from games.errors import quote
from houseedge.journal.audit.checks import wrong
from houseedge.journal.schema import Fault

_REASONS = {
    True: ("gave-up", "shut-out", "priced-out"),
    False: ("turned-away", "shut-out", "priced-out"),
}
"""Why a visitor can be lost, by whether they had queued."""


class Lobby:
    """One session's. A floor's header names each kind of player as `KIND @ TABLES`."""

    def __init__(self, kinds: Iterable[str]) -> None:
        self._kinds = set(map(_kind, kinds))
        self._queue: dict[str, str] = {}
        self._came: set[str] = set()
        self._lost: set[str] = set()

    def queued(self, event: events.Queued, line: int) -> None:
        self._check(event, line)
        if event.player in self._came:
            raise Fault(line, f"expected a new visitor, but {quote(event.player)} has been here")
        self._queue[event.player] = event.kind
        self._came.add(event.player)

    def lost(self, event: events.Lost, line: int) -> None:
        self._check(event, line)
        queued = event.player in self._queue
        if not queued and event.player in self._came:
            raise Fault(line, f"expected a visitor in the lobby, but {quote(event.player)} is not")
        if event.reason not in _REASONS[queued]:
            raise Fault(
                line,
                f"expected the reason {' or '.join(_REASONS[queued])}, found {quote(event.reason)}",
            )
        self.seated(event, line)
        self._lost.add(event.player)

    def seated(self, event: events.Arrival | events.Lost, line: int) -> None:
        if event.player in self._lost:
            raise Fault(line, f"expected a visitor who is here, but {quote(event.player)} was lost")
        if (kind := self._queue.pop(event.player, None)) not in (None, _kind(event.kind)):
            raise wrong(line, "the kind that queued,", kind, event.kind)
        self._came.add(event.player)

    def close(self, line: int) -> None:
        for player in self._queue:
            raise Fault(line, f"expected {quote(player)}, who queued, to be seated or lost")

    def _check(self, event: events.Queued | events.Lost, line: int) -> None:
        if (event.table, event.round) != (events.LOBBY, 0):
            raise Fault(line, "expected this event in the lobby, not at a table")
        if event.kind not in self._kinds:
            raise Fault(
                line, f"expected a kind of player from the header, found {quote(event.kind)}"
            )


def _kind(terms: str) -> str:
    return terms.partition(" @ ")[0]
