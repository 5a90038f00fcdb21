"""The books of one session, and what each kind of event may do to them."""

from collections.abc import Callable
from typing import Any, cast

import attrs
import msgspec

from agents import events
from games.errors import quote
from games.money import MAX_CHIPS
from houseedge.journal.audit import checks, rounds
from houseedge.journal.audit.books import Breach, Meters, Rulebook, SeatBook, TableBook, in_range
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.house import Lobby, ReserveBook
from houseedge.journal.reading import EVENTS
from houseedge.journal.schema import Expected, wrong

Owed = tuple[SeatBook, int, events.Event]
"""A change of a player's balance, with the event that caused it."""


@attrs.define
class Findings:
    """What any one session can show about the whole log."""

    on_a_floor: bool
    """Whether players come and go, so that an empty table need not mean a session's end."""
    chosen_rolls: set[int] = attrs.Factory(set)
    """The tables whose Croupiers chose the rolls."""
    shared_pools: set[int] = attrs.Factory(set)
    """The pools at which several players sat in one session, who met or could have."""
    unrefereed: set[int] = attrs.Factory(set)
    """The card tables at which some round had no referee."""
    breaches: list[Breach] | None = None
    """Those that a lenient audit has gone past. A strict one has None, and stops at the first."""


class SessionBooks:
    """An event goes to the method named after it: `_on_bet`, `_on_roll` and so on.

    One that moves a player's money returns what the very next line must book.
    """

    def __init__(self, rules: Rulebook, number: int, findings: Findings) -> None:
        self.seats: dict[str, SeatBook] = {}
        self.left: list[SeatBook] = []
        self.line = 0
        """That of the event in hand, or of the last one that called for a change of balance."""
        self.house = 0
        """What the house has won."""
        self.mismatch: checks.Mismatch | None = None
        """A wrong settlement. The next line tells which of the two is at fault."""
        self.in_transit: events.Transfer | None = None
        """What one player has paid, and another is yet to receive."""
        self._rules, self._number, self._findings = rules, number, findings
        self._tables: dict[int, TableBook] = {}
        self._meters: Meters = {}
        self._kinds, self._lobby = rules.header.players, Lobby(rules.header.players)
        self._last_seats: dict[str, SeatBook] = {}
        self._first_in_pool: dict[int, SeatBook] = {}
        bank = rules.header.bank
        self._reserve = None if bank is None else ReserveBook(bank, rules)

    def cards_at(self, table: int) -> CardTable:
        cards = self._tables[table].cards
        assert cards
        return cards

    def close(self) -> None:
        """The session must be over."""
        if self.mismatch:
            raise self.mismatch.settlement
        checks.other_side(self.in_transit, None)
        for seat in self.seats.values():
            raise Expected(f"more of session {self._number}: {seat.name!r} is seated")
        self._lobby.close()
        if total := self.house + sum(seat.balance - seat.bankroll for seat in self.left):
            raise Expected(f"a ledger sum of 0, found {total}")

    def book_balance(self, event: Any, seat: SeatBook, change: int, cause: events.Event) -> None:
        """The event that follows a move of money must be its change of balance."""
        if self.mismatch:
            raise self.mismatch.verdict(event)
        balance = seat.balance + change
        if (
            not isinstance(event, events.BalanceChange)
            or event.player != seat.name
            or event.round != cause.round
            or event.table != cause.table
        ):
            raise Expected(f"a balance of {balance} for {quote(seat.name)} in this round")
        if event.change != change:
            raise checks.wrong_change(event, seat, change, cause, self.line)
        if event.balance != balance:
            raise wrong("a balance of", balance, event.balance)
        seat.balance = balance

    def _table(self, event: events.Event) -> TableBook:
        number, rules = event.table, self._rules
        if number not in self._tables:
            if not 0 <= number < len(rules.states):
                raise Expected(f"a table of the header's, found {quote(number)}")
            self._tables[number] = rules.open_table(number, self._number, self._meters)
            self._tables[number].breaches = self._findings.breaches
        return self._tables[number]

    def _seat(self, event: Any) -> SeatBook:
        seat = self.seats.get(event.player)
        if seat is None or seat.table.number != event.table:
            raise Expected(f"a player at this table, found {quote(event.player)}")
        return seat

    def _betting(self, event: Any) -> SeatBook:
        """The seat of a player who acts before the next roll."""
        seat = self._seat(event)
        table = seat.table
        if table.due or table.cards or table.unrolled:
            rounds.between(table, seat)
        if event.round != table.betting_round or event.round < seat.first:
            raise wrong("round", max(table.betting_round, seat.first), event.round)
        return seat

    def _on_arrival(self, event: events.Arrival) -> None:
        table = self._table(event)
        terms = checks.arrival(event, self._kinds, table, self.seats)
        self._lobby.seated(event)
        self._findings.on_a_floor |= event.time > 0
        seat = self.seats[event.player] = self._last_seats[event.player] = SeatBook(
            event, terms, table
        )
        self._sit(seat, table)

    def _sit(self, seat: SeatBook, table: TableBook) -> None:
        table.seats.insert(seat.number, seat)
        if table.pool and self._first_in_pool.setdefault(table.number, seat) is not seat:
            self._findings.shared_pools.add(table.number)

    def _on_restart(self, event: events.Restart) -> None:
        checks.restart(event, self._betting(event))

    def _on_adjustment(self, event: events.Adjustment) -> None:
        seat = self._betting(event)
        checks.adjustment(event, seat, self._rules)
        seat.promised[event.wager] = event.stake, self.line

    def _on_refusal(self, event: events.Refusal) -> None:
        self._betting(event).promised.pop(event.wager, None)

    def _on_bet(self, event: events.BetPlaced) -> Owed:
        seat, wager, stake = self._betting(event), event.wager, event.stake
        checks.bet(wager, stake, seat)
        seat.bets[wager] = seat.bets.get(wager, 0) + stake
        if cards := seat.table.cards:
            rounds.card_bet(wager, seat.table, cards)
        seat.staked += stake
        seat.bet_round = event.round
        if seat.excused:
            seat.excused.clear()
        if seat.promised and seat.promised.get(wager, (0,))[0] == stake:
            del seat.promised[wager]
        if self._reserve:
            self._reserve.cover(seat, self.house)
        return seat, -stake, event

    def _on_take_down(self, event: events.TakenDown) -> Owed:
        seat, wager, stake = self._seat(event), event.wager, event.stake
        if self._reserve and event.round == seat.table.rolled and seat not in seat.table.unrolled:
            checks.winner_returned(event, seat)
        else:
            checks.take_down(event, self.line, self._betting(event))
        seat.bets = checks.without(seat.bets, wager, stake)
        seat.staked -= stake
        if self._reserve:
            self._reserve.hold(seat)
        return seat, stake, event

    def _on_roll(self, event: events.Roll) -> None:
        rounds.roll(event, self.line, table := self._table(event), self._reserve)
        if table.cards and table.cards.on_trust:
            self._findings.unrefereed.add(table.number)

    def _on_settlement(self, event: events.Settlement) -> Owed | None:
        seat = self._seat(event)
        table, stake, net, stays = seat.table, event.stake, event.net, event.stays
        due = table.due
        if event.round != table.rolled:
            raise wrong("round", table.rolled, event.round)
        if due and due[0] == (seat, event.wager, stake, net, stays):
            due.popleft()
        elif due and due[0] is rounds.UNKNOWN:
            checks.settle_on_trust(event, seat)
            if table.cards:
                rounds.card_settlement_on_trust(event, seat, table.cards)
                if self._reserve:
                    self._reserve.hold(seat)
        elif not rounds.follow_payout(event, seat):
            self.mismatch = checks.wrong_settlement(event, self.line, seat)
            return seat, 0, event
        self.house -= net
        if stays is not None and net and self._reserve:
            seat.won.append((stays, stake))
        back = stake + net if stays is None else net
        return (seat, back, event) if back else None

    def _on_balance(self, event: events.BalanceChange) -> None:
        raise Expected("a bet, take-down or payout before this change of balance")

    def _on_departure(self, event: events.Departure) -> None:
        seat = self._seat(event)
        table = seat.table
        rounds.between(table, seat)
        broke = self._reserve is not None and self._reserve.broke
        seat.left_for = checks.departure(event, seat, broke)
        self.left.append(self.seats.pop(seat.name))
        table.vacate(seat, event.round)

    def _on_bank_broke(self, event: events.BankBroke) -> None:
        if self._reserve is None:
            raise Expected("no such event: the bank has no limit")
        self._reserve.go_broke(event, self.house)

    def _on_queued(self, event: events.Queued) -> None:
        self._lobby.queued(event)

    def _on_lost(self, event: events.Lost) -> None:
        self._lobby.lost(event)

    def _known(self, event: Any) -> SeatBook:
        """The seat of a player who is here, or has been in this session."""
        seat = self._last_seats.get(event.player)
        return seat if seat and seat.table.number == event.table else self._seat(event)

    def _on_transfer(self, event: events.Transfer) -> Owed:
        seat, bank = self._known(event), self._rules.header.bank
        if event.counterparty is not None:
            self._pair_transfer(event)
        checks.transfer(event, seat, None if bank is None else bank + self.house)
        with seat.changing_means():
            seat.transferred += event.amount
        self.house -= event.amount
        return seat, event.amount, event

    def _pair_transfer(self, event: events.Transfer) -> None:
        """Between players, the payer's side comes first, and `receive` takes the payee's."""
        if self.in_transit is not None:
            self.in_transit = None
        elif event.amount > 0:
            raise Expected(f"{quote(event.counterparty)} to pay this transfer first")
        elif event.counterparty == event.player or event.counterparty not in self._last_seats:
            raise Expected(f"another player of this session, found {quote(event.counterparty)}")
        else:
            self.in_transit = event

    def receive(self, event: events.Event) -> Owed:
        """Nothing may come between the two sides of a transfer."""
        checks.other_side(self.in_transit, event)
        return self._on_transfer(cast(events.Transfer, event))

    def _on_note(self, event: events.Note) -> None:
        if event.player is not None:
            self._known(event)

    def _on_sample(self, event: events.SampleTaken) -> None:
        if (event.table, event.round) != (events.LOBBY, 0):
            raise Expected(f"a sample at table {events.LOBBY}, in round 0")

    def _on_credit(self, event: events.CreditChange) -> None:
        seat = self._seat(event)
        if not 0 <= (event.credit or 0) <= MAX_CHIPS:
            raise Expected(f"credit of 0 or more, found {quote(event.credit)}")
        with seat.changing_means():
            seat.credit = event.credit

    def _on_limits(self, event: events.LimitsChange) -> None:
        table = self._table(event)
        if event.round != table.rolled + 1:
            raise wrong("round", table.rolled + 1, event.round)
        for seat in table.seats:
            checks.limits(event, seat)

    def _on_move(self, event: events.Move) -> None:
        seat = self._seat(event)
        rounds.between(seat.table)
        if seat.bets or seat.promised or seat.ending or event.to_table == event.table:
            raise Expected("a move to another table, by a player with no bet who plays on")
        there = self._table(msgspec.structs.replace(event, table=event.to_table))
        checks.free_seat(event.seat, event.to_round, there)
        checks.limits(event, seat)
        seat.table.vacate(seat, event.round)
        seat.table, seat.number, seat.first = there, event.seat, event.to_round + 1
        self._sit(seat, there)

    def _on_chosen_rolls(self, event: events.ChosenRolls) -> None:
        table = self._table(event)
        # Before the first round, it stands for rolls or cards that were given, and can run out.
        table.key, table.chosen = None, event.round > 0
        self._findings.chosen_rolls.add(table.number)

    def _on_closing(self, event: events.Closing) -> None:
        self._table(event)

    def _on_resume(self, event: events.Resume) -> None:
        table = self._table(event)
        rounds.between(table)
        if self._rules.header.seed is not None or any(seat.bets for seat in table.seats):
            raise Expected("no such event, but on recorded rolls with no bet standing")
        if not 0 <= event.state < max(len(table.states), 1):
            raise Expected(f"a state of the header's, found {quote(event.state)}")
        table.state, table.out_of_rolls = table.states[event.state] if table.states else None, 0
        if table.cards:
            table.cards.shoe.in_pieces = True

    def _on_terms(self, event: events.NewTerms) -> None:
        if not in_range(terms := event.terms):
            raise Expected(f"amounts within range for {quote(event.kind)}")
        self._kinds = {**self._kinds, event.kind: terms}
        self._findings.on_a_floor = True

    def _card_table(self, event: events.Event) -> tuple[TableBook, CardTable]:
        table = self._table(event)
        if table.cards is None or not table.seats:
            raise Expected("no cards here: it takes a card game, and a player")
        if table.due:
            rounds.all_settled(table)
        if event.round != table.rolled + 1:
            raise wrong("round", table.rolled + 1, event.round)
        return table, table.cards

    def _on_shuffle(self, event: events.Shuffle) -> None:
        rounds.shuffle(event, *self._card_table(event))

    def _on_card(self, event: events.CardDealt) -> None:
        table, cards = self._card_table(event)
        if not cards.dealing:
            rounds.dealing(table, cards)
        cards.card(event, table.key)

    def _on_action(self, event: events.Action) -> Owed | None:
        cards = rounds.dealing(*self._card_table(event))
        if event.action == "decline" and cards.asked and "post" in cards.asked.actions:
            rounds.forced_bet_declined(cards, self._seat(event) if event.player else None)
        cards.action(event)
        if not event.stake:
            return None
        rounds.raise_bet(event, seat := self._seat(event))
        return seat, -event.stake, event


HANDLERS: dict[type, Callable[[SessionBooks, Any], Owed | None]] = {
    each: getattr(SessionBooks, f"_on_{kind.__struct_config__.tag}")
    for kind, numbered in EVENTS.items()
    for each in (kind, numbered)
}
