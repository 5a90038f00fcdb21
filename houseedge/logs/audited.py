"""A log that has been through the audit, and can be read again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import msgspec

from agents.events import Event
from games.errors import InputError
from houseedge.casino.story import Story, StoryBuilder
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Rulebook, SeatBook
from houseedge.journal.header import rules_of
from houseedge.journal.reading import Log, open_log
from houseedge.journal.schema import BadLine, Truncated
from houseedge.stats.sample import SessionRows
from houseedge.stats.sampled import RowKeeper
from houseedge.stats.tally import Tallies


class AuditedLog:
    """`tallies` are in chips, by kind of player. `fault` is the first bad line, if there is one."""

    def __init__(self, log: Log, progress: bool) -> None:
        self._progress = progress
        self.path, self.rules = log.path, Rulebook.of(log)
        self.terms = dict(self.rules.header.players)
        """The first terms of each kind of player."""
        self.tables_of: dict[str, set[int]] = defaultdict(set)
        self.transfers: Counter[str] = Counter()
        self.varied: dict[str, set[str]] = defaultdict(set)
        """For each kind, the terms that were not the same at every arrival."""
        self.paid: set[str] = set()
        """The kinds that had transfers."""
        self.eventful: set[str] = set()
        """Those that did, or came late, or met a change of table, limits or credit."""
        self.repeatable: set[str] = set()
        """Those whose play a what-if has been shown to repeat."""
        self._tallies = Tallies()
        self._keepers: dict[str, RowKeeper] = defaultdict(RowKeeper)
        audit = Audit(self.rules, self._departed)
        self.count, self.fault = audit.follow_log(log)
        self.tallies, self.repeated = self._tallies.by_kind(), self._tallies.repeated
        self.rows = {kind: self._rows(kind) for kind in self.tallies}
        self.chosen_rolls = audit.findings.chosen_rolls
        self.shared_pools = audit.findings.shared_pools
        self.unrefereed = audit.findings.unrefereed
        self.sessions, self.on_a_floor = audit.sessions, audit.findings.on_a_floor
        self.house = audit.house
        self.faulty_session = None if isinstance(self.fault, Truncated) else audit.session
        """The one in which the audit stopped at a fault, if it did so within a session."""
        self.seated = {name: seat.balance for name, seat in audit.seats.items()}

    def _departed(self, session: int, seat: SeatBook) -> None:
        first, own = self.terms.setdefault(seat.kind, seat.first_terms), seat.first_terms
        if own != first:
            names = own.__struct_fields__
            self.varied[seat.kind] |= {n for n in names if getattr(own, n) != getattr(first, n)}
        self.tables_of[seat.kind].add(seat.table.number)
        visit, stop_win = seat.visit(), seat.terms.stop_win
        self._tallies.add(session, seat.kind, visit, stop_win)
        self._keepers[seat.kind].add(session, seat.name, visit, seat.bankroll, stop_win)
        if seat.transferred:
            self.paid.add(seat.kind)
        if seat.transferred or seat.first > 1 or seat.terms is not own or seat.credit != own.credit:
            self.eventful.add(seat.kind)
        self.transfers[seat.kind] += seat.transferred

    def _rows(self, kind: str) -> SessionRows:
        terms = msgspec.structs.replace(self.terms[kind], count=None)  # the audit has not read it
        return self._keepers.pop(kind).rows(rules_of(terms, self.rules.chip), self.tallies[kind])

    def by_session(self, past_fault: bool = False) -> Iterator[tuple[int, Iterator[Event]]]:
        """The events that passed the audit, read again. With `past_fault`, all that can be read."""
        return groupby(self._events(past_fault), lambda event: event.session)

    def _events(self, past_fault: bool) -> Iterator[Event]:
        read = 0
        try:
            with open_log(self.path, self._progress) as log:
                if log.header != self.rules.header:
                    raise self.changed()
                events = (event for batch in log.batches() for event in batch.events)
                for event in events if past_fault and self.fault else islice(events, self.count):
                    read += 1
                    yield event
        except BadLine:
            if read < self.count or not self.fault:
                raise self.changed() from None

    def stories(self, numbers: Sequence[int]) -> list[Story]:
        """Each is audited again as it is told, so those past the log's first fault can be too."""
        stories, missing = {}, set(numbers)
        for number, events in self.by_session(past_fault=True):
            if number in missing:
                builder = StoryBuilder(self.rules, number, lenient=number not in self.sessions)
                try:
                    for event in events:
                        builder.hear(event)
                except BadLine:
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
