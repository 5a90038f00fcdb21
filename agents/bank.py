"""The Bank: keeps the accounts, grants credit and makes transfers. Its cashier handles the bets."""

from collections.abc import Callable, Generator
from fractions import Fraction
from functools import partial
from typing import Any, Self, TypeVarTuple

import attrs
import simpy

from agents import events
from agents.cashier import Cashier, Payout
from agents.choices import agrees
from agents.events import Recorder, Stamp
from agents.ledger import Ledger, PlayerAccount
from agents.mailbox import Mailbox
from agents.notes import as_text
from agents.player import Player, Seat
from agents.transfers import credit_in_chips, refuse_uncovered, seat_of, transfer_in_chips
from games.game import Game, State
from games.money import Amount, Number, exact, to_credits

Details = TypeVarTuple("Details")


class Bank:
    """The house's money. It grants credit, and takes no bet that it could not pay.

    Subclass it to override `credit_for`, `accepts`, `on_arrival` or `on_departure`, and pass the
    class to `Casino.open_bank`. Amounts are credits.

    Attributes:
        casino: The `Casino` that it serves.
        broke: Whether it can no longer pay even money on the smallest bet.
    """

    def __init__(
        self,
        env: simpy.Environment,
        reserve: int | None = None,
        most_credit: int | None = None,
        record: Recorder | None = None,
        smallest_bet: int | None = None,
    ) -> None:
        """For wiring by hand, in chips. Requests are served one at a time, in the order sent.

        `reserve` is what the house starts with, and `most_credit` what it lends one player; None is
        unlimited. Told the `smallest_bet` at any table, it holds the worst case of open bets even
        on an unlimited reserve, to learn what it `needed`.
        """
        self.casino: Any = None
        self.chip = Fraction(1)
        self.ledger = Ledger()
        own_say = type(self).accepts is not Bank.accepts
        self.cashier = Cashier(self.ledger, record, partial(agrees, self) if own_say else None)
        self.fund(reserve, most_credit, smallest_bet)
        self._env = env
        self._inbox: Mailbox[tuple[Callable[..., object], Any, simpy.Event]] = Mailbox(env)
        env.process(self._run())

    def credit_for(self, player: Player, asked: Amount | None) -> Number | None:
        """Override to return how many credits below zero a newcomer may go. None is no limit."""
        return asked

    def accepts(self, player: Player, wager: str, stake: Amount) -> bool:
        """Override to refuse a bet, by returning False. `stake` is in credits."""
        return True

    def on_arrival(self, player: Player) -> None:
        """Override to act as a player sits down."""

    def on_departure(self, player: Player) -> None:
        """Override to act as a player leaves, before the account closes."""

    @property
    def net(self) -> Amount:
        """Credits that the house has won in this session, less transfers."""
        return to_credits(self.ledger.house.balance, self.chip)

    @property
    def broke(self) -> bool:
        """Whether the house has too little left to take any bet."""
        return self.cashier.broke

    @property
    def refusals(self) -> int:
        """Bets turned down, or handed back, because the house could not have paid them."""
        return self.cashier.refusals

    @property
    def needed(self) -> int:
        """The least reserve, in chips, that would have covered every bet taken so far."""
        return self.cashier.needed

    @property
    def deepest_loss(self) -> int:
        """The furthest that the house has been behind after a roll, in chips."""
        return self.cashier.deepest_loss

    def transfer(self, player: Player, amount: Number, reason: str = "transfer") -> None:
        """Pay a player `amount` credits, or charge them if it is negative.

        It is rounded to the chip, towards 0, and counts in the player's net. One who has yet to sit
        down is paid on arriving. One who has left can still be paid.
        """
        exact(amount, "a transfer")
        seat = seat_of(player)
        if seat is None:
            player.after_arriving.append(partial(self.transfer, player, amount, reason))
            return
        if not (chips := transfer_in_chips(amount, self.chip)):
            return
        refuse_uncovered(seat, chips, self.cashier.free, self.chip)
        account, ledger = seat.account, self.ledger
        account.transferred += chips
        if account.cashed_out is None:
            ledger.move(chips, ledger.house, account)
            seat.means_changed = seat.croupier.must_review = True
        else:
            ledger.move(chips, ledger.house, ledger.outside)
            account.cashed_out += chips
        if record := self.cashier.record:
            at, balance = seat.stamp(), account.balance + (account.cashed_out or 0)
            record(events.Transfer(*at, account.name, chips, as_text(reason)))
            record(events.BalanceChange(*at, account.name, chips, balance))

    def set_credit(self, player: Player, credit: Number | None) -> None:
        """Change how many credits below zero a player may go from now on. None is no limit."""
        chips, seat = credit_in_chips(credit, self.chip), seat_of(player)
        if seat is None:
            player.after_arriving.append(partial(self.set_credit, player, credit))
        elif seat.account.cashed_out is None and chips != seat.account.credit:
            seat.account.credit = chips
            seat.rules = attrs.evolve(seat.rules, credit=chips)
            seat.means_changed = seat.croupier.must_review = True
            if self.cashier.record:
                self.cashier.record(events.CreditChange(*seat.stamp(), player.name, chips))

    def fund(self, reserve: int | None, most_credit: int | None, smallest_bet: int | None) -> None:
        self._most_credit = most_credit
        self.cashier.fund(reserve, smallest_bet)

    def queue(self, duty: Callable[[*Details], object], *details: *Details) -> simpy.Event:
        """Have a method of the Bank or its cashier called in turn. The event brings its result."""
        reply = simpy.Event(self._env)
        self._inbox.post((duty, details, reply))
        return reply

    def stake(
        self, at: Stamp, game: Game, state: State, seat: Seat, moves: list[tuple[str, int]]
    ) -> simpy.Event:
        return self.queue(self.cashier.stake, at, game, state, seat, moves)

    def pay(self, at: Stamp, game: Game, state: State, payouts: list[Payout]) -> simpy.Event:
        return self.queue(self.cashier.pay, at, game, state, payouts)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _run(self) -> Generator[simpy.Event, Any, None]:
        while True:
            duty, details, reply = yield self._inbox.next()
            reply.succeed(duty(*details))

    def open_account(
        self, name: str, bankroll: int, credit: int | None, player: Player
    ) -> PlayerAccount:
        """Buy in and ask for credit."""
        if self._most_credit is not None:
            credit = self._most_credit if credit is None else min(credit, self._most_credit)
        self.chip = player.rules.chip
        if type(self).credit_for is not Bank.credit_for:
            asked = None if credit is None else to_credits(credit, self.chip)
            credit = credit_in_chips(self.credit_for(player, asked), self.chip)
        account = PlayerAccount(name=name, credit=credit)
        self.ledger.players.add(account)
        self.ledger.move(bankroll, self.ledger.outside, account)
        return account

    def close_account(self, account: PlayerAccount) -> None:
        balance = account.cashed_out = account.balance
        self.ledger.move(balance, account, self.ledger.outside)
        self.ledger.players.remove(account)
