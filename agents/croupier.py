"""The Croupier: owns a table's clock, its game state and its rolls."""

from operator import attrgetter
from typing import Any, Self

import attrs
import simpy

from agents import events
from agents.bank import Bank
from agents.card_table import deal, settle_cards, shuffle_if_due
from agents.cashier import Payout
from agents.choices import chosen_outcome, chosen_payout
from agents.events import Recorder, Stamp
from agents.mailbox import Alarm, Steps
from agents.player import Player, Seat
from agents.remembered import Layout, settlements_of
from agents.shoe import Shoe
from agents.strategy import BetResult
from agents.table import Farewell, PlaceYourBets, RoundOver, Table
from agents.taking import BetTaking
from agents.view import Neighbour
from agents.visit import Ending
from games.errors import InputError
from games.game import Outcome
from games.money import Amount, Number, to_credits
from games.settlement import settle

_News = list[tuple[Seat, RoundOver]]
_LEAVING, _NUMBER = attrgetter("leaving"), attrgetter("number")
_MONEY_ENDINGS = (Ending.RUIN, Ending.STOP_WIN, Ending.STOP_LOSS)


class Croupier:
    """Runs one table's rounds while anyone is seated, and serves players in seat order.

    Subclass it to override `accepts`, `roll` or `payout`, and pass the class to `Casino.open_table`
    as `croupier`.

    Attributes:
        casino: The `Casino` that it works in.
        table: Its `Table`.
        round: The number of the round in play, or of the last one played, from 1.
        last_outcome: The `Outcome` of the last roll, or None before the first.
    """

    def __init__(
        self, env: simpy.Environment, table: Table, bank: Bank, record: Recorder | None = None
    ) -> None:
        self.casino: Any = None
        self.table = table
        self.state = table.game.start
        self.round = 0
        self.last_outcome: Outcome | None = None
        self.seats: list[Seat] = []
        self.record = record
        self.must_review = False
        """Whether a seat has a request or a change that must be seen to."""
        self.new_limits: tuple[int, int | None] | None = None
        self.awaiting_roll: list[simpy.Event] = []
        self._joining: list[Seat] = []
        self._env = env
        self._bank, self._cashier = bank, bank.cashier
        self._company = env.event()
        self._settlements = settlements_of(table.game)
        kind = type(self)
        self._bets = BetTaking(env, self, bank, kind.accepts is not Croupier.accepts)
        self._chooses_rolls = kind.roll is not Croupier.roll
        self._chooses_payouts = kind.payout is not Croupier.payout
        if self._chooses_rolls and table.shoe:
            raise InputError(
                f"{kind.__name__}.roll() cannot choose at {table.game.name}, which is dealt from "
                "a shoe; give the cards in order, with open_table(cards=...)"
            )
        env.process(self._run())

    def accepts(self, player: Player, wager: str, stake: Amount) -> bool:
        """Override to refuse a bet that the rules allow, by returning False. `stake` is credits."""
        return True

    def roll(self) -> Outcome | str | int:
        """Override to choose what comes up: return an `Outcome`, or its name.

        `super().roll()` is the seed's outcome. A log records that the rolls were chosen.
        """
        return self.table.rolls(self.state, self.round)

    def payout(self, player: Player, bet: BetResult) -> Number:
        """Override to return another net win, in credits, for a decided bet.

        `bet` is a `BetResult`, and `bet.net` is what the game pays. The audit judges by the game's
        own odds, so it reports any other payout.
        """
        return bet.net

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _run(self) -> Steps:
        table, pace, alarm = self.table, self.table.pace, Alarm(self._env)
        while True:
            if not self.seats:
                yield self._company
            self._open_betting()
            yield alarm.after(pace.betting)
            if self.must_review:
                self._review()
            at, alone, seats = self.stamp(), self.is_alone(), iter(self.seats)
            while unusual := self._bets.take_usual(at, alone, seats):
                yield from self._bets.carry_out(at, alone, *unusual)
            if self._someone_leaves():
                yield from self._see_off()
                if not self.seats:
                    self.round -= 1
                    continue
                alone = self.is_alone()
            payouts, news = self._deal(at, table.shoe) if table.shoe else self._roll(at)
            if payouts:
                bill = at, table.game, self.state, payouts
                if back := self._cashier.pay(*bill) if alone else (yield self._bank.pay(*bill)):
                    for seat in self.seats:
                        seat.staked -= back.get(seat.account, 0)
            self._announce(at, alone, news)
            yield alarm.after(pace.settling + pace.each_player * len(self.seats))
            if self.must_review:
                self._review()
                self._send_on()
            if self._someone_leaves():
                yield from self._see_off()

    def welcome(self, seat: Seat) -> None:
        """Give a player the lowest free seat. They play from the next round that opens."""
        self._add(seat)
        if self.record:
            account, player = seat.account, seat.player
            money = account.balance, account.credit
            self.record(
                events.Arrival(*self.stamp(), player.name, player.kind, seat.number, *money)
            )

    def neighbours(self, own: Seat) -> dict[str, Neighbour]:
        chip = own.rules.chip
        return {
            seat.player.name: Neighbour(
                seat.player.balance, {w: to_credits(s, chip) for w, s in seat.last_bets.items()}
            )
            for seat in self.seats
            if seat is not own and not self.table.screened
        }

    def stamp(self) -> Stamp:
        return int(self._env.now), self.table.session, self.table.number, self.round

    def is_alone(self) -> bool:
        """Whether a message would be the very next thing to happen, so that a call can replace it.

        Otherwise it must wait its turn, as the order of simultaneous events is part of a seed.
        """
        return self.table.direct and self._env.peek() > self._env.now

    def _may_call_players(self) -> bool:
        """A player's answer touches no other table, so only a log could tell that it came early."""
        return self.is_alone() if self.record else self.table.direct

    def _add(self, seat: Seat) -> None:
        taken = {other.number for other in self.seats + self._joining}
        seat.number = 0
        while seat.number in taken:
            seat.number += 1
        seat.croupier, seat.player.table = self, self.table
        self._joining.append(seat)
        if not self._company.triggered:
            # Let everyone who arrives at this same moment sit down before betting opens.
            self._env.timeout(1).callbacks.append(self._wake)

    def _remove(self, seat: Seat) -> None:
        self.seats.remove(seat)
        if not self.seats and not self._joining:
            self._company = self._env.event()

    def _wake(self, _: simpy.Event) -> None:
        if self._joining and not self._company.triggered:
            self._company.succeed()

    def _open_betting(self) -> None:
        if self._joining:
            self.seats = sorted(self.seats + self._joining, key=_NUMBER)
            self._joining = []
        self.round += 1
        if self.new_limits:
            self._change_limits(*self.new_limits)
        if self.must_review:
            self._review()
        if closing := self._closing():
            for seat in self.seats:
                # One who is changing tables does so even if this one closes first.
                if not seat.moving_to or self._cashier.broke or self._out_of_rolls():
                    seat.leaving = seat.leaving or closing
        if self.table.shoe and not (closing and all(map(_LEAVING, self.seats))):
            shuffle_if_due(self.table.shoe, self.stamp(), self.record)
        state, call = self.state, self._may_call_players()
        for seat in self.seats:
            if seat.leaving or seat.moving_to:
                continue
            if call:
                seat.player.place_order(seat, state)
            else:
                seat.inbox.post(PlaceYourBets(state))

    def _closing(self) -> Ending | None:
        table = self.table
        if self._cashier.broke:
            return Ending.BANK_BROKE
        if self._out_of_rolls() or (table.closes is not None and self._env.now >= table.closes):
            return Ending.TABLE_CLOSED
        return None

    def _out_of_rolls(self) -> bool:
        if shoe := self.table.shoe:
            return shoe.empty
        return self.table.last_round is not None and self.round > self.table.last_round

    def _change_limits(self, least: int, most: int | None) -> None:
        self.new_limits, self.must_review = None, True
        for seat in self.seats:
            seat.rules = attrs.evolve(seat.rules, table_min=least, table_max=most)
            seat.means_changed = True
        if self.record:
            self.record(events.LimitsChange(*self.stamp(), least, most))

    def _review(self) -> None:
        """Act on what a process or another agent has done to the seats since the last look."""
        self.must_review = any(seat.moving_to for seat in self.seats) or bool(self._joining)
        for seat in self.seats:
            bets_stand = bool(seat.account.bets)
            if seat.means_changed and (
                not seat.leaving or (seat.leaving in _MONEY_ENDINGS and not bets_stand)
            ):
                seat.leaving = seat.rules.ending(seat.net, bets_stand, seat.played)
            if seat.asked_to_leave:
                seat.leaving = seat.leaving or Ending.LEFT
            if seat.leaving:
                seat.order = None
            seat.means_changed = False

    def _send_on(self) -> None:
        """Pass those who are changing tables, and have no bet standing, to their next Croupier."""
        for seat in list(self.seats):
            if (there := seat.moving_to) and not seat.leaving and not seat.account.bets:
                self._remove(seat)
                least, most = there.table.limits
                seat.rules = attrs.evolve(seat.rules, table_min=least, table_max=most)
                seat.moving_to, seat.last_bets = None, {}
                seat.means_changed = there.must_review = True
                there._add(seat)
                if self.record:
                    to = there.table.number, there.round, seat.number, least, most
                    self.record(events.Move(*self.stamp(), seat.player.name, *to))
                there.table.moved_from(self.table, seat.player)
                for duty in seat.player.after_moving:
                    duty()

    def _chosen_outcome(self) -> Outcome:
        if self.record and self.last_outcome is None:
            self.record(events.ChosenRolls(*self.stamp()))
        return chosen_outcome(
            self.table.game, self.state, self.roll(), f"{type(self).__name__}.roll()"
        )

    def _roll(self, at: Stamp) -> tuple[list[Payout], _News]:
        """What the Bank must pay, and what each player is to hear."""
        table, state, fate = self.table, self.state, self._settlements.fate
        outcome = self._chosen_outcome() if self._chooses_rolls else table.rolls(state, self.round)
        self.state = table.game.next_state(state, outcome)
        payouts: list[Payout] = []
        news = []
        for seat in self.seats:
            bets = seat.last_bets = seat.account.bets
            told, standing = fate(state, bets, outcome)
            if self._chooses_payouts:
                settled = [chosen_payout(self.payout, seat.player, bet) for bet in told.settled]
                told = RoundOver(sum(bet[2] for bet in settled), settled, outcome)
                standing = Layout(settle(self.table.game, state, bets, outcome)[2])
                standing = standing if told.net or standing != bets else None
            if standing is not None:
                payouts.append((seat.account, told.settled, standing))
            news.append((seat, told))
        self.last_outcome = outcome
        if self.record:
            self.record(events.Roll(*at, outcome.name))
        return payouts, news

    def _deal(self, at: Stamp, shoe: Shoe) -> tuple[list[Payout], _News]:
        outcome, fates = deal(shoe, self.seats, self._cashier, at, self.record)
        played = settle_cards(self.seats, fates, self.payout if self._chooses_payouts else None)
        self.last_outcome = outcome
        if self.record:
            self.record(events.Roll(*at, outcome.name))
        return played

    def _announce(self, at: Stamp, alone: bool, news: _News) -> None:
        self._cashier.check_solvency(at, self.seats[0].rules.table_min)
        call = alone or self._may_call_players()
        for seat, round_over in news:
            if call:
                seat.player.hear_result(seat, round_over)
            else:
                seat.inbox.post(round_over)
        while self.awaiting_roll:
            self.awaiting_roll.pop(0).succeed(self.last_outcome)

    def _someone_leaves(self) -> bool:
        for seat in self.seats:  # noqa: SIM110 - `any` takes three times as long
            if seat.leaving:
                return True
        return False

    def _see_off(self) -> Steps:
        """Let go those who are leaving and have no bet standing."""
        for seat in list(self.seats):
            account = seat.account
            if account.bets and self._out_of_rolls():
                moves = [(wager, -stake) for wager, stake in account.bets.items()]
                yield self._bank.stake(self.stamp(), self.table.game, self.state, seat, moves)
            if seat.leaving is None or account.bets:
                continue
            ending = seat.rules.final(seat.leaving, seat.net)
            self._bank.on_departure(seat.player)
            if self.is_alone():
                self._bank.close_account(account)
            else:
                yield self._bank.queue(self._bank.close_account, account)
            balance = account.cashed_out or 0
            if self.record:
                self.record(events.Departure(*self.stamp(), account.name, ending.label, balance))
            self._remove(seat)
            seat.inbox.post(Farewell(ending, balance))
