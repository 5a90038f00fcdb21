"""The Bank: keeps the ledger, grants credit, and takes no bet that it could not pay."""

from collections.abc import Callable, Generator, Mapping
from fractions import Fraction
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec, Self

import attrs
import simpy

from agents import events
from agents.choices import agrees
from agents.events import Recorder, Stamp
from agents.ledger import Ledger, PlayerAccount
from agents.mailbox import Mailbox
from agents.notes import as_text
from agents.player import Player, Seat
from agents.remembered import Routine
from agents.transfers import credit_in_chips, refuse_uncovered, seat_of, transfer_in_chips
from games.card_game import CardGame
from games.game import Game, State
from games.money import Amount, Number, exact, to_credits
from games.settlement import Bets, Settled, best_odds

_MAX_ROUTINES = 20_000
Details = ParamSpec("Details")
Refused = list[tuple[str, int, str]]
"""The wager, stake and reason of each bet that the Bank turned down."""

Payout = tuple[PlayerAccount, list[Settled], dict[str, int]]
"""A player, what a roll did to each of their bets, and the bets that it left standing."""


@lru_cache(maxsize=4096)
def _best_ratio(game: Game, state: State, wager: str) -> tuple[int, int]:
    best = game.most_won(wager) if isinstance(game, CardGame) else best_odds(game, state, wager)
    return best.as_integer_ratio()


def _request(
    duty: Callable[Concatenate["Bank", Details], Any],
) -> Callable[Concatenate["Bank", Details], simpy.Event]:
    """Calling the method queues it. The event that is returned brings its result."""

    @wraps(duty)
    def queued(bank: "Bank", /, *details: Details.args, **named: Details.kwargs) -> simpy.Event:
        reply = simpy.Event(bank._env)
        bank._inbox.post((duty, details, named, reply))
        return reply

    return queued


class Bank:
    """Subclass it to override `credit_for`, `accepts`, `on_arrival` or `on_departure`.

    It serves the other agents' requests one at a time, in the order sent. `Casino.open_bank` makes
    one. To wire it by hand, give amounts in chips: `reserve` is what the house starts with, and
    `most_credit` what it lends one player; None is unlimited. Told the `smallest_bet` at any
    table, it holds the worst case of open bets even on an unlimited reserve, to learn what it
    `needed`.
    """

    def __init__(
        self,
        env: simpy.Environment,
        reserve: int | None = None,
        most_credit: int | None = None,
        record: Recorder | None = None,
        smallest_bet: int | None = None,
    ) -> None:
        self.casino: Any = None
        self.chip = Fraction(1)
        self.ledger = Ledger()
        self.broke = False
        self.refusals = 0
        """Bets turned down, or handed back, because the house could not have paid them."""
        self.needed = 0
        """The least reserve that would have covered every bet taken so far."""
        self.deepest_loss = 0
        """The furthest that the house has been behind after a roll."""
        self.drawdown = self._peak = 0
        self.expected_wins: Mapping[tuple[Game, State, str, int], int] | None = None
        """If set, what the house expects from a stake on a wager, until it is paid or lost."""
        self.record = record
        self._env = env
        self._held = 0
        self._routines: dict[Routine, tuple[int, int]] = {}
        """The worst case of each one's bets, and its theoretical win."""
        self._has_a_say = type(self).accepts is not Bank.accepts
        self.fund(reserve, most_credit, smallest_bet)
        self._inbox: Mailbox[tuple[Callable[..., Any], Any, Any, simpy.Event]] = Mailbox(env)
        env.process(self._run())

    def credit_for(self, player: Player, asked: Amount | None) -> Number | None:
        """Override to decide how far below zero a newcomer may go. None is no limit."""
        return asked

    def accepts(self, player: Player, wager: str, stake: Amount) -> bool:
        """Override to refuse bets that the house could pay."""
        return True

    def on_arrival(self, player: Player) -> None:
        """Override to act as a player sits down."""

    def on_departure(self, player: Player) -> None:
        """Override to act as a player leaves, before the account closes."""

    @property
    def net(self) -> Amount:
        """Credits that the house has won in this session, less transfers."""
        return to_credits(self.ledger.house.balance, self.chip)

    def transfer(self, player: Player, amount: Number, reason: str = "transfer") -> None:
        """Pay a player, or be paid if the amount is negative. It is rounded to the chip, towards 0.

        One who has yet to sit down is paid on arriving. One who has left can still be paid.
        """
        exact(amount, "a transfer")
        seat = seat_of(player)
        if seat is None:
            player.after_arriving.append(partial(self.transfer, player, amount, reason))
            return
        if not (chips := transfer_in_chips(amount, self.chip)):
            return
        free = (
            None
            if self._reserve is None
            else self._reserve + self.ledger.house.balance - self._held
        )
        refuse_uncovered(seat, chips, free, self.chip)
        account, ledger = seat.account, self.ledger
        account.transferred += chips
        if account.cashed_out is None:
            ledger.move(chips, ledger.house, account)
            seat.means_changed = seat.croupier.must_review = True
        else:
            ledger.move(chips, ledger.house, ledger.outside)
            account.cashed_out += chips
        if record := self.record:
            at, balance = seat.stamp(), account.balance + (account.cashed_out or 0)
            record(events.Transfer(*at, account.name, chips, as_text(reason)))
            record(events.BalanceChange(*at, account.name, chips, balance))

    def set_credit(self, player: Player, credit: Number | None) -> None:
        """Change how far below zero a player may go from now on. None is no limit."""
        chips, seat = credit_in_chips(credit, self.chip), seat_of(player)
        if seat is None:
            player.after_arriving.append(partial(self.set_credit, player, credit))
        elif seat.account.cashed_out is None and chips != seat.account.credit:
            seat.account.credit = chips
            seat.rules = attrs.evolve(seat.rules, credit=chips)
            seat.means_changed = seat.croupier.must_review = True
            if self.record:
                self.record(events.CreditChange(*seat.stamp(), player.name, chips))

    def fund(self, reserve: int | None, most_credit: int | None, smallest_bet: int | None) -> None:
        self._reserve, self._most_credit, self._smallest_bet = reserve, most_credit, smallest_bet
        self._holds = reserve is not None or smallest_bet is not None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _run(self) -> Generator[simpy.Event, Any, None]:
        while True:
            duty, details, named, reply = yield self._inbox.next()
            reply.succeed(duty(self, *details, **named))

    def check_solvency(self, at: Stamp, table_min: int) -> None:
        """The house is broke once it could not pay even money on the smallest bet.

        While a bet is open at any table, it may yet win that back.
        """
        if self._reserve is None or self.broke:
            return
        left = self._reserve + self.ledger.house.balance
        if left < (self._smallest_bet or table_min) and not self.ledger.tables.balance:
            self.broke = True
            if self.record:
                self.record(events.BankBroke(*at, left))

    def open_account_now(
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

    def close_account_now(self, account: PlayerAccount) -> None:
        balance = account.cashed_out = account.balance
        self.ledger.move(balance, account, self.ledger.outside)
        self.ledger.players.remove(account)

    def stake_now(
        self, at: Stamp, game: Game, state: State, seat: Seat, moves: list[tuple[str, int]]
    ) -> Refused:
        """Put chips on wagers, or take them off."""
        account, expected, refused = seat.account, self.expected_wins, []
        for wager, chips in moves:
            standing = account.bets
            if chips < 0:
                if wager in standing:
                    seat.staked -= standing[wager]
                    self._hand_back(at, game, state, account, wager, standing[wager])
                    self._hold(game, state, account, account.bets)
                continue
            total = standing.get(wager, 0) + chips
            bets = {**standing, wager: total} if standing else {wager: total}
            if reason := self._objection(game, state, seat, wager, chips, bets):
                refused.append((wager, chips, reason))
                continue
            account.balance -= chips
            self.ledger.tables.balance += chips
            account.bets = bets
            seat.staked += chips
            if expected is not None:
                account.theoretical += expected[game, state, wager, total]
                if total != chips:
                    account.theoretical -= expected[game, state, wager, total - chips]
            if record := self.record:
                record(events.BetPlaced(*at, account.name, wager, chips))
                record(events.BalanceChange(*at, account.name, -chips, account.balance))
        return refused

    def stake_routine(
        self, at: Stamp, game: Game, state: State, seat: Seat, routine: Routine
    ) -> Refused | None:
        """As `stake_now`, for a plain ruling. One that was taken before is not weighed again."""
        account, ruling, known = seat.account, routine.ruling, self._routines.get(routine)
        if known is not None:
            worst, expected = known
            held = self._held + worst - account.held
            if not self._holds or (
                held - self.ledger.house.balance <= self.needed and not self.broke
            ):
                self._held, account.held, account.bets = held, worst, ruling.bets
                account.theoretical += expected
                self.ledger.tables.balance += ruling.staked
                seat.staked += ruling.staked
                if not (record := self.record):
                    account.balance -= ruling.staked
                    return None
                for wager, chips in ruling.moves:
                    account.balance -= chips
                    record(events.BetPlaced(*at, account.name, wager, chips))
                    record(events.BalanceChange(*at, account.name, -chips, account.balance))
                return None
        before = account.theoretical
        refused = self.stake_now(at, game, state, seat, ruling.moves)
        if not refused and not self._has_a_say and len(self._routines) < _MAX_ROUTINES:
            self._routines[routine] = account.held, account.theoretical - before
        return refused

    def add_to_bet(self, at: Stamp, account: PlayerAccount, wager: str, chips: int) -> None:
        """For a double, say. The most that it can win was set aside with the first stake."""
        self.ledger.move(chips, account, self.ledger.tables)
        account.bets = {**account.bets, wager: account.bets[wager] + chips}
        if self.record:
            self.record(events.BalanceChange(*at, account.name, -chips, account.balance))

    def _objection(
        self, game: Game, state: State, seat: Seat, wager: str, chips: int, bets: Bets
    ) -> str | None:
        """Why more chips on a wager, which would make the player's `bets`, cannot be taken."""
        account = seat.account
        if self._has_a_say and not agrees(self, seat.player, wager, chips):
            return "the bank does not accept this bet"
        if account.credit is not None and chips > account.balance + account.credit:
            return "the bank grants no more credit"
        backing = game.backs(state, wager)
        if backing is not None and backing[0] not in account.bets:
            return f"needs a bet on {backing[0]}"
        if not self._holds:
            return None
        if self.broke or not self._hold(game, state, account, bets):
            self.refusals += 1
            return "the bank could not pay this bet"
        return None

    def _hold(self, game: Game, state: State, account: PlayerAccount, bets: Bets) -> bool:
        """Set aside the worst case of a player's bets, if the house has that much free."""
        if not self._holds:
            return True
        worst = 0
        for wager, stake in bets.items():
            top, bottom = _best_ratio(game, state, wager)
            worst -= -stake * top // bottom
        held = self._held + worst - account.held
        needed = held - self.ledger.house.balance
        if needed > self.needed:
            if self._reserve is not None and needed > self._reserve:
                return False
            self.needed = needed
        self._held, account.held = held, worst
        return True

    def _hand_back(
        self, at: Stamp, game: Game, state: State, account: PlayerAccount, wager: str, chips: int
    ) -> None:
        if self.expected_wins is not None:
            account.theoretical -= self.expected_wins[game, state, wager, chips]
        self.ledger.move(chips, self.ledger.tables, account)
        bets = account.bets = {**account.bets, wager: account.bets[wager] - chips}
        if not bets[wager]:
            del bets[wager]
        if record := self.record:
            record(events.TakenDown(*at, account.name, wager, chips))
            record(events.BalanceChange(*at, account.name, chips, account.balance))

    def pay_now(
        self, at: Stamp, game: Game, state: State, payouts: list[Payout]
    ) -> dict[PlayerAccount, int]:
        """Settle a roll that has left the game in `state`. The reply is any chips handed back."""
        house, tables, record = self.ledger.house, self.ledger.tables, self.record
        handed_back: dict[PlayerAccount, int] = {}
        for account, settled, standing in payouts:
            for wager, stake, net, stays in settled:
                if not stays:
                    back = stake + net
                elif back := net:
                    if self.expected_wins is not None:  # a winner that stays up is a new bet
                        account.theoretical += self.expected_wins[game, state, stays, stake]
                elif stays == wager:
                    continue
                house.balance -= net
                tables.balance += net - back
                account.balance += back
                if record:
                    record(events.Settlement(*at, account.name, wager, stake, net, stays))
                    if back:
                        record(events.BalanceChange(*at, account.name, back, account.balance))
            account.bets = standing
            if not standing:
                self._held -= account.held
                account.held = 0
            elif not self._hold(game, state, account, standing):
                # A winner that stays up could win again. The house cannot hold that.
                for _, stake, net, stays in settled:
                    if net and stays is not None:
                        self._hand_back(at, game, state, account, stays, stake)
                        handed_back[account] = handed_back.get(account, 0) + stake
                        self.refusals += 1
                self._hold(game, state, account, account.bets)
        won = house.balance
        if won > self._peak:
            self._peak = won
        elif self._peak - won > self.drawdown:
            self.drawdown = self._peak - won
        if -won > self.deepest_loss:
            self.deepest_loss = -won
        return handed_back

    open_account = _request(open_account_now)
    close_account = _request(close_account_now)
    stake = _request(stake_now)
    pay = _request(pay_now)
