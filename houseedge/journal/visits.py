"""Tallies the visits that an audit sees end, for each kind of player, in bounded memory."""

from collections import defaultdict

import attrs

from agents.player import Visit
from houseedge.engines.columns import as_columns
from houseedge.journal.books import Seat
from houseedge.tally import Tally

_AT_ONCE = 1024


class Tallies:
    """A tally's `worst_session` and `best_session` are the log's own numbers."""

    def __init__(self) -> None:
        self.tables: dict[str, set[int]] = defaultdict(set)
        """Where each kind has played."""
        self._tallies: dict[str, Tally] = {}
        self._waiting: dict[str, list[tuple[int, Visit]]] = defaultdict(list)

    def departed(self, session: int, seat: Seat, visit: Visit) -> None:
        self.tables[seat.kind].add(seat.table.number)
        self.add(session, seat.kind, visit)

    def add(self, session: int, kind: str, visit: Visit) -> None:
        self._waiting[kind].append((session, visit))
        if len(self._waiting[kind]) >= _AT_ONCE:
            self._count(kind)

    def _count(self, kind: str) -> None:
        sessions, visits = zip(*self._waiting.pop(kind), strict=True)
        tally = Tally.of(0, as_columns(visits))
        worst, best = sessions[tally.worst_session], sessions[tally.best_session]
        tally = attrs.evolve(tally, worst_session=worst, best_session=best)
        self._tallies[kind] = self._tallies[kind] + tally if kind in self._tallies else tally

    def by_kind(self) -> dict[str, Tally]:
        for kind in list(self._waiting):
            self._count(kind)
        return self._tallies
