"""The Croupier: owns a table's clock, its game state and its rolls."""

from collections.abc import Callable, Generator
from itertools import count
from operator import attrgetter
from typing import Any

import simpy

from agents import events
from agents.asking import Order
from agents.bank import Bank, Payout
from agents.events import Recorder, Stamp
from agents.ledger import PlayerAccount
from agents.mailbox import Mailbox
from agents.rules import Rules
from agents.ruling import Change, Ruling, rule_on
from agents.table import Call, Farewell, PlaceYourBets, RoundOver, Seat, StartAfresh, Table
from agents.visit import Ending
from games.game import Outcome
from games.money import show, to_credits
from games.settlement import settle

Steps = Generator[simpy.Event, Any, None]
_LEAVING = attrgetter("leaving")
_SITS_OUT: Order = ([], False)


class Croupier:
    """Runs rounds for as long as anyone is seated. Players are always served in seat order."""

    def __init__(
        self, env: simpy.Environment, table: Table, bank: Bank, record: Recorder | None = None
    ) -> None:
        self.table = table
        self.state = table.game.start
        self.round = 0
        """The round in play, or the last one played."""
        self.seats: list[Seat] = []
        self._joining: list[Seat] = []
        self._env = env
        self._bank = bank
        self._record = record
        self._company = env.event()
        env.process(self._run())

    def _run(self) -> Steps:
        env, table, pace = self._env, self.table, self.table.pace
        while True:
            if not self.seats:
                yield self._company
            self._open_betting()
            yield env.timeout(pace.betting)
            for seat in self.seats:
                if seat.order is not None:
                    yield from self._take_bets(seat, seat.order)
            if any(map(_LEAVING, self.seats)):
                yield from self._see_off()
                if not self.seats:
                    self.round -= 1
                    continue
            outcome = table.rolls(self.state, self.round)
            yield from self._settle(outcome)
            yield env.timeout(pace.settling + pace.each_player * len(self.seats))
            if any(map(_LEAVING, self.seats)):
                yield from self._see_off()

    def seat(
        self,
        account: PlayerAccount,
        kind: str,
        rules: Rules,
        inbox: Mailbox[Call],
        blame: Callable[[Exception], Exception],
    ) -> Seat:
        """Give a player the lowest free seat. They play from the next round that opens."""
        taken = {seat.number for seat in self.seats + self._joining}
        seat = Seat(next(n for n in count() if n not in taken), account, rules, inbox, blame)
        self._joining.append(seat)
        if not self._company.triggered:
            # Let everyone who arrives at this same moment sit down before betting opens.
            self._env.timeout(1).callbacks.append(self._wake)
        if self._record:
            self._record(
                events.Arrival(
                    *self._stamp(), account.name, kind, seat.number, account.balance, account.credit
                )
            )
        return seat

    def _wake(self, _: simpy.Event) -> None:
        if self._joining and not self._company.triggered:
            self._company.succeed()

    def _stamp(self) -> Stamp:
        return self._env.now, self.table.session, self.table.number, self.round  # type: ignore[return-value]

    def _open_betting(self) -> None:
        if self._joining:
            self.seats = sorted(self.seats + self._joining, key=lambda seat: seat.number)
            self._joining = []
        self.round += 1
        closing = self._closing()
        call = PlaceYourBets(self.state)
        for seat in self.seats:
            seat.leaving = seat.leaving or closing
            if not seat.leaving:
                seat.inbox.post(call)

    def _closing(self) -> Ending | None:
        table = self.table
        if self._bank.broke:
            return Ending.BANK_BROKE
        if self._out_of_rolls() or (table.closes is not None and self._env.now >= table.closes):
            return Ending.TABLE_CLOSED
        return None

    def _out_of_rolls(self) -> bool:
        return self.table.last_round is not None and self.round > self.table.last_round

    def _take_bets(self, seat: Seat, order: Order) -> Steps:
        seat.order = None
        if order == _SITS_OUT:
            return
        if seat.order_arrives > self._env.now:
            seat.missed += bool(order[0])
            late = "too late: betting has closed"
            self._record_changes(
                seat, [Change(wager, asked or 0, 0, late) for wager, asked in order[0]]
            )
            seat.leaving = Ending.LEFT if order[1] else None
            return
        ruling = self._rule_on(seat, order, may_restart=True)
        if ruling.restart:
            if self._record:
                self._record(events.Restart(*self._stamp(), seat.account.name, ruling.restart))
            reply = self._env.event()
            seat.inbox.post(StartAfresh(self.state, reply))
            ruling = self._rule_on(seat, (yield reply), may_restart=False)
        seat.leaving = ruling.ending
        if ruling.changes:
            self._record_changes(seat, ruling.changes)
        if ruling.moves:
            yield from self._stake(seat, ruling.moves)

    def _rule_on(self, seat: Seat, order: Order, may_restart: bool) -> Ruling:
        account, rules = seat.account, seat.rules
        spendable = rules.spendable(account.balance)
        try:
            return rule_on(
                order, self.table.game, self.state, account.bets, spendable, rules, may_restart
            )
        except Exception as error:
            raise seat.blame(error) from error

    def _stake(self, seat: Seat, moves: list[tuple[str, int]]) -> Steps:
        account, before = seat.account, seat.account.balance
        refused = yield self._bank.stake(self._stamp(), self.table.game, self.state, account, moves)
        seat.staked += before - account.balance
        if refused:
            chip = seat.rules.chip
            self._record_changes(
                seat, [Change(w, to_credits(s, chip), 0, why) for w, s, why in refused]
            )

    def _record_changes(self, seat: Seat, changes: list[Change]) -> None:
        if record := self._record:
            at, name = self._stamp(), seat.account.name
            for change in changes:
                request = name, change.wager, show(change.asked)
                if change.stake:
                    record(events.Adjustment(*at, *request, change.stake, change.reason))
                else:
                    record(events.Refusal(*at, *request, change.reason))

    def _settle(self, outcome: Outcome) -> Steps:
        game, state, at = self.table.game, self.state, self._stamp()
        if self._record:
            self._record(events.Roll(*at, outcome.name))
        self.state = game.next_state(state, outcome)
        payouts: list[Payout] = []
        news = []
        for seat in self.seats:
            account = seat.account
            net, settled, standing = settle(game, state, account.bets, outcome)
            if net or standing != account.bets:
                payouts.append((account, settled, standing))
            news.append((seat, RoundOver(net, settled, outcome)))
        handed_back = (yield self._bank.pay(at, game, self.state, payouts)) if payouts else None
        for seat, round_over in news:
            if handed_back:
                seat.staked -= handed_back.get(seat.account, 0)
            seat.inbox.post(round_over)
        self._bank.check_solvency(at, self.seats[0].rules.table_min)

    def _see_off(self) -> Steps:
        """Let go those who are leaving and have no bet standing."""
        for seat in list(self.seats):
            account = seat.account
            if account.bets and self._out_of_rolls():
                yield from self._stake(seat, [(w, -stake) for w, stake in account.bets.items()])
            if seat.leaving is None or account.bets:
                continue
            balance = yield self._bank.close_account(account)
            ending = seat.rules.final(seat.leaving, balance - seat.rules.bankroll)
            if self._record:
                self._record(events.Departure(*self._stamp(), account.name, ending.label, balance))
            self.seats.remove(seat)
            seat.inbox.post(Farewell(ending, balance))
        if not self.seats and not self._joining:
            self._company = self._env.event()
