"""The Croupier's work as betting closes: each player's order is ruled on, and taken to the Bank."""

from collections.abc import Iterator
from typing import Any

import simpy

from agents import events
from agents.asking import Order
from agents.bank import Bank
from agents.card_table import within_free_spots
from agents.cashier import Refused
from agents.choices import agrees
from agents.events import Stamp
from agents.mailbox import Steps
from agents.player import Seat
from agents.remembered import as_order, rulings_of
from agents.ruling import RAISED, Change, Ruling, rule_on
from agents.table import StartAfresh, Table
from agents.visit import Ending
from games.money import show, to_credits


class BetTaking:
    """For one Croupier, who `has_a_say` if their `accepts` must be asked."""

    def __init__(self, env: simpy.Environment, croupier: Any, bank: Bank, has_a_say: bool) -> None:
        self._env, self._croupier, self._bank = env, croupier, bank
        self._cashier = bank.cashier
        self._table: Table = croupier.table
        self._has_a_say = has_a_say

    def take_usual(
        self, at: Stamp, alone: bool, seats: Iterator[Seat]
    ) -> tuple[Seat, Ruling] | None:
        """Go round the table, as far as the next ruling that may mean waiting for another agent."""
        game, state = self._table.game, self._croupier.state
        for seat in seats:
            asked, seat.order = seat.order, None
            if asked is None:
                continue
            try:
                if seat.order_arrives > at[0]:
                    late = as_order(asked, game)
                else:
                    late, rules = None, seat.rules
                    if seat.ruled_by is not rules:
                        seat.ruled_by, seat.rulings = rules, rulings_of(game, rules)
                    routine = seat.rulings.on(asked, state, seat.account, rules)
            except Exception as error:
                raise seat.player.blame(error) from error
            if late:
                self._refuse_late(seat, late)
            elif alone and routine.plain:
                if refused := self._cashier.stake_routine(at, game, state, seat, routine):
                    self._record_refusals(seat, refused)
            else:
                return seat, routine.ruling
        return None

    def _refuse_late(self, seat: Seat, order: Order) -> None:
        seat.missed += bool(order[0])
        if self._croupier.record:
            late = "too late: betting has closed"
            self._record_changes(seat, [Change(w, asked or 0, 0, late) for w, asked in order[0]])
        seat.leaving = Ending.LEFT if order[1] else None

    def carry_out(self, at: Stamp, alone: bool, seat: Seat, ruling: Ruling) -> Steps:
        """Any ruling at all. Unless the table is `alone`, the Bank is asked by message."""
        if ruling.restart:
            if self._croupier.record:
                self._croupier.record(events.Restart(*at, seat.account.name, ruling.restart))
            reply = self._env.event()
            seat.inbox.post(StartAfresh(self._croupier.state, reply))
            ruling = self._rule_again(seat, (yield reply))
        seat.leaving = ruling.ending
        if ruling.changes:
            seat.raised += any(change.reason == RAISED for change in ruling.changes)
            self._record_changes(seat, ruling.changes)
        moves = self._accepted(seat, ruling.moves) if self._has_a_say else ruling.moves
        if len(moves) > 1 and self._table.shoe:
            moves, no_spot = within_free_spots(
                self._table.shoe.game, self._croupier.seats, seat, moves
            )
            self._record_refusals(seat, no_spot)
        if moves:
            bets = at, self._table.game, self._croupier.state, seat, moves
            refused = self._cashier.stake(*bets) if alone else (yield self._bank.stake(*bets))
            if refused:
                self._record_refusals(seat, refused)

    def _rule_again(self, seat: Seat, order: Order) -> Ruling:
        account, rules = seat.account, seat.rules
        spendable = rules.spendable(account.balance)
        try:
            return rule_on(
                order, self._table.game, self._croupier.state, account.bets, spendable, rules, False
            )
        except Exception as error:
            raise seat.player.blame(error) from error

    def _accepted(self, seat: Seat, moves: list[tuple[str, int]]) -> list[tuple[str, int]]:
        taken = []
        for wager, chips in moves:
            if chips < 0 or agrees(self._croupier, seat.player, wager, chips):
                taken.append((wager, chips))
            else:
                self._record_refusals(
                    seat, [(wager, chips, "the croupier does not accept this bet")]
                )
        return taken

    def _record_refusals(self, seat: Seat, refused: Refused) -> None:
        chip = seat.rules.chip
        self._record_changes(
            seat, [Change(w, to_credits(s, chip), 0, why) for w, s, why in refused]
        )

    def _record_changes(self, seat: Seat, changes: list[Change]) -> None:
        if record := self._croupier.record:
            at, name = seat.stamp(), seat.account.name
            for change in changes:
                request = name, change.wager, show(change.asked)
                if change.stake:
                    record(events.Adjustment(*at, *request, change.stake, change.reason))
                else:
                    record(events.Refusal(*at, *request, change.reason))
