"""Follows a log's events, and raises a `Fault` at the first that the rules do not allow.

The sums are its own, from the header's data: it shares no settlement code with the engines.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec

from agents import events
from games.errors import quote
from games.money import MAX_CHIPS
from houseedge.journal.audit import card_checks, checks, rounds
from houseedge.journal.audit.books import (
    Rulebook,
    Seat,
    Table,
    in_range,
)
from houseedge.journal.audit.cards.table import CardTable
from houseedge.journal.audit.lobby import Lobby
from houseedge.journal.audit.ranges import IntegerRanges
from houseedge.journal.audit.reserve import Reserve
from houseedge.journal.reading import EVENTS, Log
from houseedge.journal.schema import BrokenRule, Fault, Terms

_Owed = tuple[Seat, int, events.Event, int]
"""A change of a player's balance, with the event that caused it and its line."""
_NONE: Any = None
"""The session before the first, and between two."""


class Audit:
    """`departed` is told of each visit once its session is over, as it can be paid until then."""

    def __init__(self, rules: Rulebook, departed: Callable[[int, Seat], object]) -> None:
        self.session: int = _NONE
        self.sessions = IntegerRanges()
        """The sessions that were followed to their end."""
        self.seats: dict[str, Seat] = {}
        self.house = 0
        """What the house has won in those sessions."""
        self.chosen_rolls: set[int] = set()
        """The tables whose Croupiers chose the rolls."""
        self.on_a_floor = len(set(rules.streams)) > 1
        """Whether players come and go, so that an empty table need not mean a session's end."""
        self._rules, self._departed = rules, departed
        self._owed: _Owed | None = None
        self._mismatch: checks.Mismatch | None = None
        self._left: list[Seat] = []
        self._open_books()
        # An event goes to the method named after it: `_on_bet`, `_on_roll` and so on.
        self._handlers: dict[type, Callable[[Any, int], _Owed | None]] = {
            each: getattr(self, f"_on_{kind.__struct_config__.tag}")
            for kind, numbered in EVENTS.items()
            for each in (kind, numbered)
        }
        self._balances = {events.BalanceChange, EVENTS[events.BalanceChange]}

    def _open_books(self) -> None:
        self._tables: dict[int, Table] = {}
        self._kinds, self._lobby = self._rules.header.players, Lobby(self._rules.header.players)
        self._last_seats: dict[str, Seat] = {}
        self._time = self._house = 0
        bank = self._rules.header.bank
        self._reserve = None if bank is None else Reserve(bank, self._rules)

    def follow_log(self, log: Log) -> tuple[int, Fault | None]:
        """How many events come before the first bad line, and what is wrong with that."""
        count, file, line = 0, log.path, 0
        try:
            for batch in log.batches():
                if batch.file != file:
                    self._close_session(line)
                file, line = batch.file, batch.line + len(batch.events)
                try:
                    self.follow(batch.events, batch.line)
                except Fault as fault:
                    count += fault.line - batch.line
                    raise
                count += len(batch.events)
            self._close_session(line)
        except Fault as fault:
            if self._mismatch and fault.file:
                # With no next line to tell which of two lines is wrong, blame the later.
                fault, count = self._mismatch.settlement, count - 1
            elif fault.file and not self.seats and (fault.file != file or not self.on_a_floor):
                with suppress(Fault):
                    self._close_session(line)
            fault.file = fault.file or file
            self._report_departures()
            return max(count, 0), fault
        return count, None

    def follow(self, batch: Iterable[Any], first_line: int) -> None:
        """A handler that moves a player's money returns what the very next line must book."""
        handlers, balances = self._handlers, self._balances
        session, time, owed = self.session, self._time, self._owed
        for line, event in enumerate(batch, first_line):
            if event.session != session or event.time < time:
                session = self._next_session(event, line, time)
            time = event.time
            if owed is None:
                owed = handlers[type(event)](event, line)
                continue
            seat, change, cause, cause_line = owed
            if self._mismatch:
                raise self._mismatch.verdict(event)
            if (
                type(event) not in balances
                or event.change != change
                or event.balance != seat.balance + change
                or event.player != seat.name
                or event.round != cause.round
                or event.table != cause.table
            ):
                raise checks.wrong_balance(event, line, seat, change, cause, cause_line)
            seat.balance, owed = event.balance, None
        self._time, self._owed = time, owed

    def hear(self, event: events.Event) -> None:
        """Follow play as it happens, or a log that has passed."""
        try:
            self.follow([event], 0)
        except Fault as fault:
            raise BrokenRule(0, fault.what) from None

    def cards_at(self, table: int) -> CardTable:
        """The cards of a table at which some have been dealt in this session."""
        cards = self._tables[table].cards
        assert cards
        return cards

    def _close_session(self, line: int) -> None:
        """The session must be over before this line."""
        if self._mismatch:
            raise self._mismatch.settlement
        for seat in self.seats.values():
            raise Fault(line, f"expected more of session {self.session}: {seat.name!r} is seated")
        if self.session == _NONE:
            return
        self._lobby.close(line)
        if total := self._house + sum(seat.balance - seat.bankroll for seat in self._left):
            raise Fault(line, f"expected a ledger sum of 0, found {total}")
        self._report_departures()
        self.sessions.add(self.session)
        self.house += self._house
        self.session = _NONE

    def _report_departures(self) -> None:
        for seat in self._left:
            self._departed(self.session, seat)
        self._left.clear()

    def _next_session(self, event: events.Event, line: int, time: int) -> int:
        if event.session == self.session:
            raise Fault(line, f"expected a time from {time} on, found {quote(event.time)}")
        self._close_session(line)
        if min(event.session, event.time) < 0 or event.session in self.sessions:
            raise Fault(line, f"expected a new session, found number {quote(event.session)}")
        self.session = event.session
        self._open_books()
        return self.session

    def _table(self, event: events.Event, line: int) -> Table:
        number, rules = event.table, self._rules
        if number not in self._tables:
            if not 0 <= number < len(rules.states):
                raise Fault(line, f"expected a table of the header's, found {quote(number)}")
            self._tables[number] = rules.open_table(number, self.session)
        return self._tables[number]

    def _seat(self, event: Any, line: int) -> Seat:
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            raise Fault(line, f"expected a player at this table, found {quote(event.player)}")
        return seat

    def _betting(self, event: Any, line: int) -> Seat:
        """The seat of a player who acts before the next roll."""
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            seat = self._seat(event, line)
        table = seat.table
        if table.due or table.cards:
            rounds.between(table, line)
        if event.round != table.rolled + 1 or event.round < seat.first:
            raise checks.wrong(line, "round", max(table.rolled + 1, seat.first), event.round)
        return seat

    def _on_arrival(self, event: events.Arrival, line: int) -> None:
        table = self._table(event, line)
        terms = checks.arrival(event, line, self._kinds, table, self.seats)
        self._lobby.seated(event, line)
        self.on_a_floor |= event.time > 0
        seat = self.seats[event.player] = self._last_seats[event.player] = Seat(
            event, line, terms, table
        )
        table.seats.insert(seat.number, seat)

    def _on_restart(self, event: events.Restart, line: int) -> None:
        checks.restart(event, line, self._betting(event, line))

    def _on_adjustment(self, event: events.Adjustment, line: int) -> None:
        seat = self._betting(event, line)
        checks.adjustment(event, line, seat, self._rules.chip)
        seat.promised[event.wager] = event.stake, line

    def _on_refusal(self, event: events.Refusal, line: int) -> None:
        self._betting(event, line).promised.pop(event.wager, None)

    def _on_bet(self, event: events.BetPlaced, line: int) -> _Owed:
        seat, wager, stake = self._betting(event, line), event.wager, event.stake
        checks.bet(wager, stake, line, seat)
        seat.bets[wager] = seat.bets.get(wager, 0) + stake
        if cards := seat.table.cards:
            card_checks.bet(wager, line, seat.table, cards)
        seat.staked += stake
        seat.bet_round = event.round
        if seat.excused:
            seat.excused.clear()
        if seat.promised and seat.promised.get(wager, (0,))[0] == stake:
            del seat.promised[wager]
        if self._reserve:
            self._reserve.cover(seat, self._house, line)
        return seat, -stake, event, line

    def _on_take_down(self, event: events.TakenDown, line: int) -> _Owed:
        seat, wager, stake = self._seat(event, line), event.wager, event.stake
        if self._reserve and event.round == seat.table.rolled:
            checks.winner_returned(event, line, seat)
        else:
            checks.take_down(event, line, self._betting(event, line))
        seat.bets = checks.without(seat.bets, wager, stake)
        seat.staked -= stake
        if self._reserve:
            self._reserve.hold(seat)
        return seat, stake, event, line

    def _on_roll(self, event: events.Roll, line: int) -> None:
        table = self._tables.get(event.table) or self._table(event, line)
        rounds.roll(event, line, table, self._reserve)

    def _on_settlement(self, event: events.Settlement, line: int) -> _Owed | None:
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            seat = self._seat(event, line)
        table, stake, net, stays = seat.table, event.stake, event.net, event.stays
        due = table.due
        if event.round != table.rolled:
            raise checks.wrong(line, "round", table.rolled, event.round)
        if due and due[0] == (seat, event.wager, stake, net, stays):
            due.popleft()
        elif due and due[0] is rounds.UNKNOWN:
            checks.settle_on_trust(event, line, seat)
            if table.cards:
                card_checks.settlement_on_trust(event, line, table.cards)
                if self._reserve:
                    self._reserve.hold(seat)
        else:
            self._mismatch = checks.wrong_settlement(event, line, seat)
            return seat, 0, event, line
        self._house -= net
        if stays is not None and net and self._reserve:
            seat.won.append((stays, stake))
        back = stake + net if stays is None else net
        return (seat, back, event, line) if back else None

    def _on_balance(self, event: events.BalanceChange, line: int) -> None:
        raise Fault(line, "expected a bet, take-down or payout before this change of balance")

    def _on_departure(self, event: events.Departure, line: int) -> None:
        seat = self._seat(event, line)
        table = seat.table
        rounds.between(table, line)
        broke = self._reserve is not None and self._reserve.broke
        seat.left_for = checks.departure(event, line, seat, broke)
        self._left.append(self.seats.pop(seat.name))
        table.vacate(seat, event.round)

    def _on_bank_broke(self, event: events.BankBroke, line: int) -> None:
        if self._reserve is None:
            raise Fault(line, "expected no such event: the bank has no limit")
        self._reserve.go_broke(event, line, self._house)

    def _on_queued(self, event: events.Queued, line: int) -> None:
        self._lobby.queued(event, line)

    def _on_lost(self, event: events.Lost, line: int) -> None:
        self._lobby.lost(event, line)

    def _known(self, event: Any, line: int) -> Seat:
        """The seat of a player who is here, or has been in this session."""
        seat = self._last_seats.get(event.player)
        return seat if seat and seat.table.number == event.table else self._seat(event, line)

    def _on_transfer(self, event: events.Transfer, line: int) -> _Owed:
        seat, bank = self._known(event, line), self._rules.header.bank
        checks.transfer(event, line, seat, None if bank is None else bank + self._house)
        with seat.changing_means():
            seat.transferred += event.amount
        self._house -= event.amount
        return seat, event.amount, event, line

    def _on_note(self, event: events.Note, line: int) -> None:
        if event.player is not None:
            self._known(event, line)

    def _on_credit(self, event: events.CreditChange, line: int) -> None:
        seat = self._seat(event, line)
        if not 0 <= (event.credit or 0) <= MAX_CHIPS:
            raise Fault(line, f"expected credit of 0 or more, found {quote(event.credit)}")
        with seat.changing_means():
            seat.credit = event.credit

    def _on_limits(self, event: events.LimitsChange, line: int) -> None:
        table = self._table(event, line)
        if event.round != table.rolled + 1:
            raise checks.wrong(line, "round", table.rolled + 1, event.round)
        for seat in table.seats:
            checks.limits(event, line, seat)

    def _on_move(self, event: events.Move, line: int) -> None:
        seat = self._seat(event, line)
        rounds.between(seat.table, line)
        if seat.bets or seat.promised or seat.ending or event.to_table == event.table:
            raise Fault(
                line, "expected a move to another table, by a player with no bet who plays on"
            )
        there = self._table(msgspec.structs.replace(event, table=event.to_table), line)
        checks.free_seat(event.seat, event.to_round, line, there)
        checks.limits(event, line, seat)
        seat.table.vacate(seat, event.round)
        seat.table, seat.number, seat.first = there, event.seat, event.to_round + 1
        there.seats.insert(seat.number, seat)

    def _on_chosen_rolls(self, event: events.ChosenRolls, line: int) -> None:
        table = self._table(event, line)
        # Before the first round, it stands for rolls or cards that were given, and can run out.
        table.key, table.chosen = None, event.round > 0
        self.chosen_rolls.add(table.number)

    def _on_terms(self, event: events.NewTerms, line: int) -> None:
        terms = Terms(*(getattr(event, name) for name in Terms.__struct_fields__))
        if not in_range(terms):
            raise Fault(line, f"expected amounts within range for {quote(event.kind)}")
        self._kinds = {**self._kinds, event.kind: terms}
        self.on_a_floor = True

    def _card_table(self, event: events.Event, line: int) -> tuple[Table, CardTable]:
        table = self._tables.get(event.table) or self._table(event, line)
        if table.cards is None or not table.seats:
            raise Fault(line, "expected no cards here: it takes a card game, and a player")
        if table.due:
            rounds.all_settled(table, line)
        if event.round != table.rolled + 1:
            raise checks.wrong(line, "round", table.rolled + 1, event.round)
        return table, table.cards

    def _on_shuffle(self, event: events.Shuffle, line: int) -> None:
        card_checks.shuffle(event, line, *self._card_table(event, line))

    def _on_card(self, event: events.CardDealt, line: int) -> None:
        table, cards = self._card_table(event, line)
        if not cards.dealing:
            card_checks.dealing(table, cards, line)
        cards.card(event, line, table.key)

    def _on_action(self, event: events.Action, line: int) -> _Owed | None:
        card_checks.dealing(*self._card_table(event, line), line).action(event, line)
        if not event.stake:
            return None
        card_checks.raise_bet(event, line, seat := self._seat(event, line))
        return seat, -event.stake, event, line
