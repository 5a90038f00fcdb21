"""Follows a log's events, and raises a `BadLine` at the first that the rules do not allow."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from agents import events
from games.errors import quote
from houseedge.journal.audit.books import Rulebook, SeatBook
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.session import HANDLERS, Findings, Owed, SessionBooks
from houseedge.journal.reading import Log
from houseedge.journal.schema import BadLine, BrokenRule, Expected

_NONE: Any = None
"""The session before the first, and between two."""


class Audit:
    """`departed` is told of each visit once its session is over, as it can be paid until then.

    A `lenient` audit is for telling a story. It goes past any fault that leaves the books sound,
    such as a wrong payout, and lists it in `findings.breaches`.
    """

    def __init__(
        self, rules: Rulebook, departed: Callable[[int, SeatBook], object], lenient: bool = False
    ) -> None:
        self.session: int = _NONE
        self.sessions = IntegerRanges()
        """The sessions that were followed to their end."""
        self.house = 0
        """What the house has won in those sessions."""
        self.findings = Findings(len(set(rules.streams)) > 1, breaches=[] if lenient else None)
        self._rules, self._departed = rules, departed
        self._books = SessionBooks(rules, _NONE, self.findings)
        self._time = 0
        self._owed: Owed | None = None

    @property
    def seats(self) -> dict[str, SeatBook]:
        """Those who are seated now, by name."""
        return self._books.seats

    def follow_log(self, log: Log) -> tuple[int, BadLine | None]:
        """How many events come before the first bad line, and what is wrong with that."""
        count, file, line = 0, log.path, 0
        try:
            for batch in log.batches():
                if batch.file != file:
                    self._close_session(line)
                file, line = batch.file, batch.line + len(batch.events)
                try:
                    self.follow(batch.events, batch.line)
                except BadLine as fault:
                    count += fault.line - batch.line
                    raise
                count += len(batch.events)
            self._close_session(line)
        except BadLine as fault:
            if self._books.mismatch and fault.file:
                # With no next line to tell which of two lines is wrong, blame the later.
                fault, count = self._books.mismatch.settlement, count - 1
            elif (
                fault.file
                and not self.seats
                and (fault.file != file or not self.findings.on_a_floor)
            ):
                with suppress(BadLine):
                    self._close_session(line)
            fault.file = fault.file or file
            self._report_departures()
            return max(count, 0), fault
        return count, None

    def follow(self, batch: Iterable[Any], first_line: int) -> None:
        books, time, owed = self._books, self._time, self._owed
        for line, event in enumerate(batch, first_line):
            try:
                if event.session != self.session or event.time < time:
                    books = self._next_session(event, line, time)
                time = event.time
                if owed is None:
                    books.line = line
                    if books.in_transit is None:
                        owed = HANDLERS[type(event)](books, event)
                    else:
                        owed = books.receive(event)
                else:
                    books.book_balance(event, *owed)
                    owed = None
            except Expected as expected:
                raise expected.at(line) from None
        self._time, self._owed = time, owed

    def hear(self, event: events.Event) -> None:
        """Follow play as it happens, or a log that has passed."""
        try:
            self.follow([event], 0)
        except BadLine as fault:
            raise BrokenRule(0, fault.what) from None

    def cards_at(self, table: int) -> CardTable:
        """The cards of a table at which some have been dealt in this session."""
        return self._books.cards_at(table)

    def _close_session(self, line: int) -> None:
        if self.session == _NONE:
            return
        try:
            self._books.close()
        except Expected as expected:
            raise expected.at(line) from None
        self._report_departures()
        self.sessions.add(self.session)
        self.house += self._books.house
        self.session = _NONE

    def _report_departures(self) -> None:
        for seat in self._books.left:
            self._departed(self.session, seat)
        self._books.left.clear()

    def _next_session(self, event: events.Event, line: int, time: int) -> SessionBooks:
        if event.session == self.session:
            raise Expected(f"a time from {time} on, found {quote(event.time)}")
        self._close_session(line)
        if min(event.session, event.time) < 0 or event.session in self.sessions:
            raise Expected(f"a new session, found number {quote(event.session)}")
        self.session = event.session
        self._books = SessionBooks(self._rules, self.session, self.findings)
        return self._books


class IntegerRanges:
    """A set of whole numbers, in which a long run of them takes no more memory than one.

    >>> spans = IntegerRanges()
    >>> for number in (7, 0, 1, 2):
    ...     spans.add(number)
    >>> list(spans), 3 in spans
    ([0, 1, 2, 7], False)
    """

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._stops: list[int] = []

    def add(self, number: int) -> None:
        """Add a number that is not yet there."""
        index = bisect_right(self._starts, number)
        if index and self._stops[index - 1] == number:
            self._stops[index - 1] += 1
        else:
            self._starts.insert(index, number)
            self._stops.insert(index, number + 1)

    def __contains__(self, number: object) -> bool:
        if not isinstance(number, int):
            return False
        index = bisect_right(self._starts, number)
        return index > 0 and number < self._stops[index - 1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(range, self._starts, self._stops))

    def __len__(self) -> int:
        return sum(self._stops) - sum(self._starts)

    def __repr__(self) -> str:
        pairs = zip(self._starts[:6], self._stops[:6], strict=True)
        shown = [
            f"{start}" if stop == start + 1 else f"{start}-{stop - 1}" for start, stop in pairs
        ]
        return ", ".join(shown + ["..."] * (len(self._starts) > 6)) or "none"
