"""The books of one session, and what each kind of event may do to them."""

from collections.abc import Callable
from typing import Any

import attrs
import msgspec

from agents import events
from games.errors import quote
from games.money import MAX_CHIPS
from houseedge.journal.audit import checks, rounds
from houseedge.journal.audit.books import (
    Rulebook,
    SeatBook,
    TableBook,
    in_range,
)
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.house import Lobby, ReserveBook
from houseedge.journal.reading import EVENTS
from houseedge.journal.schema import BadLine

Owed = tuple[SeatBook, int, events.Event, int]
"""A change of a player's balance, with the event that caused it and its line."""


@attrs.define
class Findings:
    """What any one session can show about the whole log."""

    on_a_floor: bool
    """Whether players come and go, so that an empty table need not mean a session's end."""
    chosen_rolls: set[int] = attrs.Factory(set)
    """The tables whose Croupiers chose the rolls."""


class SessionBooks:
    """An event goes to the method named after it: `_on_bet`, `_on_roll` and so on.

    One that moves a player's money returns what the very next line must book.
    """

    def __init__(self, rules: Rulebook, number: int, findings: Findings) -> None:
        self.seats: dict[str, SeatBook] = {}
        self.left: list[SeatBook] = []
        self.house = 0
        """What the house has won."""
        self.mismatch: checks.Mismatch | None = None
        """A wrong settlement. The next line tells which of the two is at fault."""
        self._rules, self._number, self._findings = rules, number, findings
        self._tables: dict[int, TableBook] = {}
        self._kinds, self._lobby = rules.header.players, Lobby(rules.header.players)
        self._last_seats: dict[str, SeatBook] = {}
        bank = rules.header.bank
        self._reserve = None if bank is None else ReserveBook(bank, rules)

    def cards_at(self, table: int) -> CardTable:
        cards = self._tables[table].cards
        assert cards
        return cards

    def close(self, line: int) -> None:
        """The session must be over before this line."""
        if self.mismatch:
            raise self.mismatch.settlement
        for seat in self.seats.values():
            raise BadLine(line, f"expected more of session {self._number}: {seat.name!r} is seated")
        self._lobby.close(line)
        if total := self.house + sum(seat.balance - seat.bankroll for seat in self.left):
            raise BadLine(line, f"expected a ledger sum of 0, found {total}")

    def _table(self, event: events.Event, line: int) -> TableBook:
        number, rules = event.table, self._rules
        if number not in self._tables:
            if not 0 <= number < len(rules.states):
                raise BadLine(line, f"expected a table of the header's, found {quote(number)}")
            self._tables[number] = rules.open_table(number, self._number)
        return self._tables[number]

    def _seat(self, event: Any, line: int) -> SeatBook:
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            raise BadLine(line, f"expected a player at this table, found {quote(event.player)}")
        return seat

    def _betting(self, event: Any, line: int) -> SeatBook:
        """The seat of a player who acts before the next roll."""
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            seat = self._seat(event, line)
        table = seat.table
        if table.due or table.cards or table.unrolled:
            rounds.between(table, line, seat)
        if event.round != table.betting_round or event.round < seat.first:
            raise checks.wrong(line, "round", max(table.betting_round, seat.first), event.round)
        return seat

    def _on_arrival(self, event: events.Arrival, line: int) -> None:
        table = self._table(event, line)
        terms = checks.arrival(event, line, self._kinds, table, self.seats)
        self._lobby.seated(event, line)
        self._findings.on_a_floor |= event.time > 0
        seat = self.seats[event.player] = self._last_seats[event.player] = SeatBook(
            event, line, terms, table
        )
        table.seats.insert(seat.number, seat)

    def _on_restart(self, event: events.Restart, line: int) -> None:
        checks.restart(event, line, self._betting(event, line))

    def _on_adjustment(self, event: events.Adjustment, line: int) -> None:
        seat = self._betting(event, line)
        checks.adjustment(event, line, seat, self._rules)
        seat.promised[event.wager] = event.stake, line

    def _on_refusal(self, event: events.Refusal, line: int) -> None:
        self._betting(event, line).promised.pop(event.wager, None)

    def _on_bet(self, event: events.BetPlaced, line: int) -> Owed:
        seat, wager, stake = self._betting(event, line), event.wager, event.stake
        checks.bet(wager, stake, line, seat)
        seat.bets[wager] = seat.bets.get(wager, 0) + stake
        if cards := seat.table.cards:
            rounds.card_bet(wager, line, seat.table, cards)
        seat.staked += stake
        seat.bet_round = event.round
        if seat.excused:
            seat.excused.clear()
        if seat.promised and seat.promised.get(wager, (0,))[0] == stake:
            del seat.promised[wager]
        if self._reserve:
            self._reserve.cover(seat, self.house, line)
        return seat, -stake, event, line

    def _on_take_down(self, event: events.TakenDown, line: int) -> Owed:
        seat, wager, stake = self._seat(event, line), event.wager, event.stake
        if self._reserve and event.round == seat.table.rolled and seat not in seat.table.unrolled:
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

    def _on_settlement(self, event: events.Settlement, line: int) -> Owed | None:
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
                rounds.card_settlement_on_trust(event, line, table.cards)
                if self._reserve:
                    self._reserve.hold(seat)
        else:
            self.mismatch = checks.wrong_settlement(event, line, seat)
            return seat, 0, event, line
        self.house -= net
        if stays is not None and net and self._reserve:
            seat.won.append((stays, stake))
        back = stake + net if stays is None else net
        return (seat, back, event, line) if back else None

    def _on_balance(self, event: events.BalanceChange, line: int) -> None:
        raise BadLine(line, "expected a bet, take-down or payout before this change of balance")

    def _on_departure(self, event: events.Departure, line: int) -> None:
        seat = self._seat(event, line)
        table = seat.table
        rounds.between(table, line, seat)
        broke = self._reserve is not None and self._reserve.broke
        seat.left_for = checks.departure(event, line, seat, broke)
        self.left.append(self.seats.pop(seat.name))
        table.vacate(seat, event.round)

    def _on_bank_broke(self, event: events.BankBroke, line: int) -> None:
        if self._reserve is None:
            raise BadLine(line, "expected no such event: the bank has no limit")
        self._reserve.go_broke(event, line, self.house)

    def _on_queued(self, event: events.Queued, line: int) -> None:
        self._lobby.queued(event, line)

    def _on_lost(self, event: events.Lost, line: int) -> None:
        self._lobby.lost(event, line)

    def _known(self, event: Any, line: int) -> SeatBook:
        """The seat of a player who is here, or has been in this session."""
        seat = self._last_seats.get(event.player)
        return seat if seat and seat.table.number == event.table else self._seat(event, line)

    def _on_transfer(self, event: events.Transfer, line: int) -> Owed:
        seat, bank = self._known(event, line), self._rules.header.bank
        checks.transfer(event, line, seat, None if bank is None else bank + self.house)
        with seat.changing_means():
            seat.transferred += event.amount
        self.house -= event.amount
        return seat, event.amount, event, line

    def _on_note(self, event: events.Note, line: int) -> None:
        if event.player is not None:
            self._known(event, line)

    def _on_credit(self, event: events.CreditChange, line: int) -> None:
        seat = self._seat(event, line)
        if not 0 <= (event.credit or 0) <= MAX_CHIPS:
            raise BadLine(line, f"expected credit of 0 or more, found {quote(event.credit)}")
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
            raise BadLine(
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
        self._findings.chosen_rolls.add(table.number)

    def _on_terms(self, event: events.NewTerms, line: int) -> None:
        if not in_range(terms := event.terms):
            raise BadLine(line, f"expected amounts within range for {quote(event.kind)}")
        self._kinds = {**self._kinds, event.kind: terms}
        self._findings.on_a_floor = True

    def _card_table(self, event: events.Event, line: int) -> tuple[TableBook, CardTable]:
        table = self._tables.get(event.table) or self._table(event, line)
        if table.cards is None or not table.seats:
            raise BadLine(line, "expected no cards here: it takes a card game, and a player")
        if table.due:
            rounds.all_settled(table, line)
        if event.round != table.rolled + 1:
            raise checks.wrong(line, "round", table.rolled + 1, event.round)
        return table, table.cards

    def _on_shuffle(self, event: events.Shuffle, line: int) -> None:
        rounds.shuffle(event, line, *self._card_table(event, line))

    def _on_card(self, event: events.CardDealt, line: int) -> None:
        table, cards = self._card_table(event, line)
        if not cards.dealing:
            rounds.dealing(table, cards, line)
        cards.card(event, line, table.key)

    def _on_action(self, event: events.Action, line: int) -> Owed | None:
        rounds.dealing(*self._card_table(event, line), line).action(event, line)
        if not event.stake:
            return None
        rounds.raise_bet(event, line, seat := self._seat(event, line))
        return seat, -event.stake, event, line


HANDLERS: dict[type, Callable[[SessionBooks, Any, int], Owed | None]] = {
    each: getattr(SessionBooks, f"_on_{kind.__struct_config__.tag}")
    for kind, numbered in EVENTS.items()
    for each in (kind, numbered)
}
