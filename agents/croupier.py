"""The Croupier: runs one table's rounds, and keeps its clock, its rules and its rolls.

A round is: open betting, wait, take the bets, roll, have the Bank settle, tell the players, wait.
The Croupier moves no money itself. Amounts are chips, except in the hooks. Messages go to
mailboxes: `ask` waits for the reply, and `tell` does not.
"""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Self

import simpy

from agents import events
from agents.card_table import deal_round, within_free_spots
from agents.hooks import checked_outcome, checked_payout, yes_or_no
from agents.messages import (
    CloseAccount,
    Goodbye,
    MoveBets,
    Payout,
    PlaceYourBets,
    RefusedBet,
    RoundOver,
    SettleRound,
    StartAgain,
    Steps,
)
from agents.player import Player
from agents.ruling import RAISED, Change, Ruling, rule_on
from agents.shoe import Shoe
from agents.strategy import BetResult
from agents.strategy_calls import Order
from agents.table import Seat, TableState
from agents.view import bet_result
from agents.visit import Ending
from games.game import Outcome
from games.money import Amount, Number, in_full, to_credits
from games.names import wager_name
from games.settlement import Settled, pool_of, settle

if TYPE_CHECKING:  # a casino is built from agents, so these imports would be circular
    from houseedge.casino.casino import Casino
    from houseedge.casino.table import Table

TOO_LATE = "too late: betting has closed"

_Result = tuple[Payout, RoundOver]
"""For one seat, what the Bank is to pay and what the player is to hear."""


class Croupier:
    """Runs one table's rounds while anyone is seated, and serves players in seat order.

    Subclass it to override `accepts`, `roll` or `payout`, and pass the class to `Casino.open_table`
    as `croupier`.

    Attributes:
        casino: The `Casino` that it works in.
        last_outcome: The `Outcome` of the last roll, or None before the first.
    """

    def __init__(self, casino: "Casino", table: TableState) -> None:
        self.casino = casino
        self.last_outcome: Outcome | None = None
        self._table, self._bank = table, casino.bank
        self._drawn: Outcome | None = None
        self._owner: Seat | None = None
        """Whose roll is being made, where each seat has its own."""
        casino.env.process(self._run_rounds())

    # The process

    def _run_rounds(self) -> Steps:
        table, pace = self._table, self._table.pace
        while True:
            if not table.seats:
                yield table.occupied
            self._open_betting()
            yield simpy.Timeout(table.env, pace.betting)

            self._review_seats()
            for seats in table.groups():  # most games have one roll for all; slots, one a seat
                yield from self._play(seats)
            if not table.seats:
                table.round -= 1  # all have left, so this round is not played
                continue
            while table.awaiting_roll:  # a model's processes, from `Table.next_roll`
                table.awaiting_roll.pop(0).succeed(self.last_outcome)
            yield simpy.Timeout(table.env, pace.settling + pace.each_player * len(table.seats))

            self._review_seats()
            self._send_to_other_tables()
            yield from self._see_off(table.seats)

    def _play(self, seats: list[Seat]) -> Steps:
        """Take the bets of those who share a roll, roll, and have the Bank settle."""
        table = self._table
        for seat in seats:
            if order := seat.collect_order():
                yield from self._take_bets(seat, order)
        # One who has just stopped betting does not stay for the roll.
        staying = yield from self._see_off(seats)
        if not staying:
            return
        results = self._deal(table.shoe) if table.shoe else self._roll(staying)
        if payouts := [payout for payout, news in results if _changes_anything(payout, news)]:
            yield table.bank.ask(SettleRound(payouts))
        self._bank._check_solvency(table)
        for payout, news in results:
            payout.seat.inbox.tell(news)

    # Before the roll

    def _open_betting(self) -> None:
        table = self._table
        table.start_round()
        if limits := table.collect_new_limits():
            for seat in table.seats:
                seat.change_limits(limits)
            table.record(events.LimitsChange, limits.least, limits.most)
        self._review_seats()
        closing = self._stop_if_closing()
        if table.shoe and not (closing and all(seat.leaving for seat in table.seats)):
            self._shuffle_if_due(table.shoe)
        for seat in table.seats:
            if not seat.leaving and not seat.moving_to:
                seat.inbox.tell(PlaceYourBets())

    def _review_seats(self) -> None:
        """Take note of any transfer, change of credit or request to leave since the last look."""
        for seat in self._table.seats:
            seat.review()

    def _stop_if_closing(self) -> bool:
        """A table that is closing takes no new bets, but rolls on until none stands."""
        table, broke = self._table, self._bank.broke
        if not (broke or table.out_of_rolls or table.closed):
            return False
        for seat in table.seats:
            # At closing time, one who is about to change tables still does so.
            if broke or table.out_of_rolls or not seat.moving_to:
                seat.stop_betting(Ending.BANK_BROKE if broke else Ending.TABLE_CLOSED)
        return True

    def _shuffle_if_due(self, shoe: Shoe) -> None:
        if shoe.shuffle_if_due():
            self._table.record(events.Shuffle, shoe.number, False)

    def _take_bets(self, seat: Seat, order: Order) -> Steps:
        """Apply the table's rules to an order, and have the Bank take what is left of it."""
        table = self._table
        if seat.order_ready > table.env.now:
            self._refuse_late(seat, order)
            return
        ruling = self._rule_on(seat, order, may_restart=True)
        if ruling.restart:  # the stake was too large, and the player's terms say to start over
            table.record(events.Restart, seat.account.name, ruling.restart)
            order = yield seat.inbox.ask(StartAgain())
            ruling = self._rule_on(seat, order, may_restart=False)
        if ruling.ending:  # the strategy leaves, or its terms say to stop at such a stake
            seat.stop_betting(ruling.ending)
        if ruling.changes:
            seat.raised_to_minimum += any(change.reason == RAISED for change in ruling.changes)
            self._record_changes(seat, ruling.changes)

        moves = [move for move in ruling.moves if self._allows(seat, *move)]
        if table.shoe:
            moves, without_a_spot = within_free_spots(table.shoe.game, table.seats, seat, moves)
            self._record_refusals(seat, without_a_spot)
        if moves and (refused := (yield table.bank.ask(MoveBets(seat, moves)))):
            self._record_refusals(seat, refused)

    def _rule_on(self, seat: Seat, order: Order, may_restart: bool) -> Ruling:
        """Round each stake to the chip, keep it within the limits, and see that it is covered.

        By default a stake that is too large is cut to the maximum, or to what the player has left.
        """
        table, account, rules = self._table, seat.account, seat.rules
        spendable = rules.spendable(account.balance)
        try:
            return rule_on(
                order, table.game, table.state, account.bets, spendable, rules, may_restart
            )
        except Exception as error:
            raise seat.player._blame(error) from error

    def _allows(self, seat: Seat, wager: str, chips: int) -> bool:
        if chips < 0:  # a bet that is taken down
            return True
        bet = wager_name(seat.table.game, wager), to_credits(chips, seat.rules.chip)
        if yes_or_no(self, self.accepts(seat.player, *bet)):
            return True
        refusal = RefusedBet(wager, chips, "the croupier does not accept this bet")
        self._record_refusals(seat, [refusal])
        return False

    def _refuse_late(self, seat: Seat, order: Order) -> None:
        seat.missed += bool(order.requests)
        self._record_changes(
            seat, [Change(wager, asked or 0, 0, TOO_LATE) for wager, asked in order.requests]
        )
        if order.leaves:
            seat.stop_betting(Ending.LEFT)

    def _record_refusals(self, seat: Seat, refused: list[RefusedBet]) -> None:
        for bet in refused:
            asked = to_credits(bet.chips, seat.rules.chip)
            self._record_changes(seat, [Change(bet.wager, asked, 0, bet.reason)])

    def _record_changes(self, seat: Seat, changes: list[Change]) -> None:
        for change in changes if self._table.recorder else ():
            request = seat.account.name, change.wager, in_full(change.asked)
            if change.stake:
                self._table.record(events.Adjustment, *request, change.stake, change.reason)
            else:
                self._table.record(events.Refusal, *request, change.reason)

    # The roll

    def _roll(self, seats: list[Seat]) -> list[_Result]:
        """One outcome for these seats. The game says what it does to each bet."""
        table, before, results = self._table, self._table.state, []
        self._owner = seats[0] if table.own_rolls else None
        outcome = self._draw_outcome()
        table.state = table.game.next_state(before, outcome)
        last = table.game._ends_span(before, outcome)
        pool = pool_of(seat.account.bets for seat in seats) if table.game._pooled else None
        for seat in seats:
            seat.last_bets = seat.account.bets
            paying = outcome
            if table.game._meter:
                paying = table.meters.feed(table.game, table.machine(seat), seat.last_bets, outcome)
            _, settled, standing = settle(table.game, before, seat.last_bets, paying, pool)
            settled = [self._decide_payout(seat, bet) for bet in settled]
            news = RoundOver(sum([bet.net for bet in settled]), settled, outcome, pool, last)
            results.append((Payout(seat, settled, standing), news))
        self._call_out(outcome)
        return results

    def _draw_outcome(self) -> Outcome:
        table = self._table
        if table.croupier_chooses and self.last_outcome is None:
            table.record(events.ChosenRolls)  # so the audit will not hold the rolls to the seed
        outcome = self.roll()
        if self._drawn is not None and outcome is self._drawn:
            return self._drawn  # the hook changed nothing, so there is nothing to check
        return checked_outcome(table.game, table.state, outcome, f"{type(self).__name__}.roll()")

    def _deal(self, shoe: Shoe) -> list[_Result]:
        """A round of cards takes no time, and nothing may come between its steps.

        So each Player is asked on the spot how to play a hand, and the Bank takes a double at once.
        It cannot be refused: the most that a hand can win was set aside with its first stake.
        """
        table, results = self._table, []
        for seat in table.seats:
            seat.last_bets = seat.account.bets
        outcome, hands = deal_round(table, shoe, self._bank._put_on_table)
        for seat, hand in zip(table.seats, hands, strict=True):
            # The Bank settles all that is on a bet. The strategy hears of its first stake.
            whole = [bet._replace(stake=seat.account.bets[bet.wager]) for bet in hand.settled]
            paid = [self._decide_payout(seat, bet) for bet in whole]
            heard = [bet._replace(stake=seat.last_bets[bet.wager]) for bet in paid]
            news = RoundOver(sum([bet.net for bet in paid]), heard, hand.outcome, None, shoe.due)
            results.append((Payout(seat, paid, {}), news))
        self._call_out(outcome)
        return results

    def _decide_payout(self, seat: Seat, bet: Settled) -> Settled:
        if bet.stays and not bet.net:
            return bet  # it is still undecided
        chip = seat.rules.chip
        due = bet_result(seat.table.game, bet, chip)
        net = self.payout(seat.player, due)
        unchanged = net is due.net
        return bet if unchanged else checked_payout(bet, net, chip)

    def _call_out(self, outcome: Outcome) -> None:
        self.last_outcome = outcome
        whose = self._owner.account.name if self._owner else None
        self._table.record(events.Roll, outcome.name, whose)

    # After the roll

    def _send_to_other_tables(self) -> None:
        """Those who are changing tables go once they have no bet standing."""
        here = self._table
        for seat in list(here.seats):
            if (there := seat.moving_to) and not seat.leaving and not seat.account.bets:
                here.get_up(seat)
                there.sit(seat)
                seat.change_limits(there.limits)
                to = there.number, there.round, seat.number, there.limits.least, there.limits.most
                here.record(events.Move, seat.account.name, *to)
                for watcher in seat.on_move:
                    watcher(here)

    def _see_off(self, seats: list[Seat]) -> Generator[simpy.Event, Any, list[Seat]]:
        """Those who are leaving go once they have no bet standing. Returns the others."""
        table, staying = self._table, list(seats)
        for seat in [seat for seat in seats if seat.leaving]:
            account = seat.account
            if account.bets and table.out_of_rolls:  # they can never be decided, so they go back
                moves = [(wager, -stake) for wager, stake in account.bets.items()]
                yield table.bank.ask(MoveBets(seat, moves))
            if not account.bets:
                ending = seat.finish()
                self._bank.on_departure(seat.player)
                yield table.bank.ask(CloseAccount(seat))
                table.record(events.Departure, account.name, ending.label, account.balance)
                table.get_up(seat)
                staying.remove(seat)
                seat.inbox.tell(Goodbye())
        return staying

    # Hooks

    def accepts(self, player: Player, wager: str, stake: Amount) -> bool:
        """Override to refuse a bet that the rules allow, by returning False. `stake` is credits."""
        return True

    def roll(self) -> Outcome | str | int:
        """Override to choose what comes up: return an `Outcome`, or its name.

        `super().roll()` is the seed's outcome. A log records that the rolls were chosen. Where each
        seat has its own roll, this is called once for each player in a round, in seat order.
        """
        table, seat = self._table, self._owner.number if self._owner else 0
        self._drawn = table.rolls(table.state, table.round, seat)
        return self._drawn

    def payout(self, player: Player, bet: BetResult) -> Number:
        """Override to return another net win, in credits, for a decided bet.

        `bet` is a `BetResult`, and `bet.net` is what the game pays. The audit judges by the game's
        own odds, so it reports any other payout.
        """
        return bet.net

    # What a model can see

    @property
    def table(self) -> "Table":
        """Its `Table`."""
        return self._table.public

    @property
    def round(self) -> int:
        """The number of the round in play, or of the last one played, from 1."""
        return self._table.round

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _changes_anything(payout: Payout, news: RoundOver) -> bool:
    return bool(news.net) or payout.standing != payout.seat.account.bets
