"""A log that has been through the audit, and can be read again as far as it passed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import attrs

from agents.events import Event
from agents.visit import Visit
from games.errors import InputError
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Rulebook, Seat
from houseedge.journal.reading import Log, open_log
from houseedge.journal.schema import Fault
from houseedge.logs.story import Story, StoryBuilder
from houseedge.stats.columns import as_columns
from houseedge.stats.tally import Tally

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


class AuditedLog:
    """`tallies` are in chips, by kind of player. `fault` is the first bad line, if there is one."""

    def __init__(self, log: Log) -> None:
        self.path, self.rules = log.path, Rulebook.of(log)
        tallies = Tallies()
        audit = Audit(self.rules, tallies.departed)
        self.count, self.fault = audit.follow_log(log)
        self.tallies, self.tables_of = tallies.by_kind(), tallies.tables
        self.sessions, self.on_a_floor = audit.sessions, audit.on_a_floor
        self.house = audit.house
        self.seated = {name: seat.balance for name, seat in audit.seats.items()}

    def by_session(self) -> Iterator[tuple[int, Iterator[Event]]]:
        """The events that passed the audit, read again."""
        return groupby(self._events(), lambda event: event.session)

    def _events(self) -> Iterator[Event]:
        try:
            with open_log(self.path) as log:
                if log.header != self.rules.header:
                    raise self.changed()
                yield from islice((e for batch in log.batches() for e in batch.events), self.count)
        except Fault:
            raise self.changed() from None

    def stories(self, numbers: Sequence[int]) -> list[Story]:
        stories, missing = {}, set(numbers)
        for number, events in self.by_session():
            if number in missing:
                builder = StoryBuilder(self.rules, number)
                try:
                    for event in events:
                        builder.hear(event)
                except Fault:
                    raise self.changed() from None
                stories[number] = builder.story()
                missing.remove(number)
            if not missing:
                return [stories[number] for number in numbers]
        raise self.no_session(min(missing))

    def changed(self) -> InputError:
        return InputError(f"{self.path} has changed since it was audited; replay it again")

    def no_session(self, number: int) -> InputError:
        before = f" before line {self.fault.line}" if self.fault else ""
        return InputError(
            f"{self.path} has no session {number}{before}; the whole ones are: {self.sessions!r}"
        )
