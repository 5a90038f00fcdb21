"""The Bank: keeps the ledger, grants credit, and takes no bet that it could not pay."""

from collections.abc import Callable, Generator
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec

import simpy

from agents import events
from agents.events import Recorder, Stamp
from agents.ledger import Ledger, PlayerAccount
from agents.mailbox import Mailbox
from games.game import Game, State
from games.settlement import Bets, Settled, best_odds

Details = ParamSpec("Details")
Refused = list[tuple[str, int, str]]
"""The wager, stake and reason of each bet that the Bank turned down."""

Payout = tuple[PlayerAccount, list[Settled], dict[str, int]]
"""A player, what a roll did to each of their bets, and the bets that it left standing."""


@lru_cache(maxsize=4096)
def _best_ratio(game: Game, state: State, wager: str) -> tuple[int, int]:
    return best_odds(game, state, wager).as_integer_ratio()


def _request(
    duty: Callable[Concatenate["Bank", Details], Any],
) -> Callable[Concatenate["Bank", Details], simpy.Event]:
    """Calling the method queues it. The event that is returned brings its result."""

    @wraps(duty)
    def queued(bank: "Bank", /, *details: Details.args, **named: Details.kwargs) -> simpy.Event:
        reply = simpy.Event(bank._env)
        bank._inbox.post((partial(duty, bank, *details, **named), reply))
        return reply

    return queued


class Bank:
    """Serves requests one at a time, in the order sent. Each returns an event to wait on.

    `reserve` is what the house starts with, and `most_credit` what it lends one player;
    None is unlimited. A floor's bank is told the `smallest_bet` at any of its tables. It then
    holds the worst case of open bets even on an unlimited reserve, to learn what it `needed`.
    """

    def __init__(
        self,
        env: simpy.Environment,
        reserve: int | None = None,
        most_credit: int | None = None,
        record: Recorder | None = None,
        smallest_bet: int | None = None,
    ) -> None:
        self.ledger = Ledger()
        self.broke = False
        self.refusals = 0
        """Bets turned down, or handed back, because the house could not have paid them."""
        self.needed = 0
        """The least reserve that would have covered every bet taken so far."""
        self.deepest_loss = 0
        """The furthest that the house has been behind after a roll."""
        self._env = env
        self._reserve = reserve
        self._most_credit = most_credit
        self._record = record
        self._held = 0
        self._smallest_bet = smallest_bet
        self._holds = reserve is not None or smallest_bet is not None
        self._inbox: Mailbox[tuple[Callable[[], Any], simpy.Event]] = Mailbox(env)
        env.process(self._run())

    def _run(self) -> Generator[simpy.Event, Any, None]:
        while True:
            duty, reply = yield self._inbox.next()
            reply.succeed(duty())

    def check_solvency(self, at: Stamp, table_min: int) -> None:
        """The house is broke once it could not pay even money on the smallest bet.

        While a bet is open at any table, it may yet win that back.
        """
        if self._reserve is None or self.broke:
            return
        left = self._reserve + self.ledger.house.balance
        if left < (self._smallest_bet or table_min) and not self.ledger.tables.balance:
            self.broke = True
            if self._record:
                self._record(events.BankBroke(*at, left))

    @_request
    def open_account(self, name: str, bankroll: int, credit: int | None) -> PlayerAccount:
        """Buy in and ask for credit."""
        if self._most_credit is not None:
            credit = self._most_credit if credit is None else min(credit, self._most_credit)
        account = PlayerAccount(name=name, credit=credit)
        self.ledger.players.add(account)
        self.ledger.move(bankroll, self.ledger.outside, account)
        return account

    @_request
    def close_account(self, account: PlayerAccount) -> int:
        """Cash out. The reply is the final balance."""
        balance = account.balance
        self.ledger.move(balance, account, self.ledger.outside)
        self.ledger.players.remove(account)
        return balance

    @_request
    def stake(
        self,
        at: Stamp,
        game: Game,
        state: State,
        account: PlayerAccount,
        moves: list[tuple[str, int]],
    ) -> Refused:
        """Put chips on wagers, or take them off."""
        refused = []
        for wager, chips in moves:
            if chips < 0:
                if wager in account.bets:
                    self._hand_back(at, account, wager, account.bets[wager])
                    self._hold(game, state, account, account.bets)
                continue
            bets = {**account.bets, wager: account.bets.get(wager, 0) + chips}
            if reason := self._objection(game, state, account, wager, chips, bets):
                refused.append((wager, chips, reason))
                continue
            self.ledger.move(chips, account, self.ledger.tables)
            account.bets = bets
            if record := self._record:
                record(events.BetPlaced(*at, account.name, wager, chips))
                record(events.BalanceChange(*at, account.name, -chips, account.balance))
        return refused

    def _objection(
        self, game: Game, state: State, account: PlayerAccount, wager: str, chips: int, bets: Bets
    ) -> str | None:
        """Why more chips on a wager, which would make the player's `bets`, cannot be taken."""
        if account.credit is not None and chips > account.balance + account.credit:
            return "the bank grants no more credit"
        if not self._holds:
            return None
        backing = game.backs(state, wager)
        if backing is not None and backing[0] not in account.bets:
            return f"needs a bet on {backing[0]}"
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

    def _hand_back(self, at: Stamp, account: PlayerAccount, wager: str, chips: int) -> None:
        self.ledger.move(chips, self.ledger.tables, account)
        bets = account.bets = {**account.bets, wager: account.bets[wager] - chips}
        if not bets[wager]:
            del bets[wager]
        if record := self._record:
            record(events.TakenDown(*at, account.name, wager, chips))
            record(events.BalanceChange(*at, account.name, chips, account.balance))

    @_request
    def pay(
        self, at: Stamp, game: Game, state: State, payouts: list[Payout]
    ) -> dict[PlayerAccount, int]:
        """Settle a roll that has left the game in `state`. The reply is any chips handed back."""
        ledger, record = self.ledger, self._record
        handed_back: dict[PlayerAccount, int] = {}
        for account, settled, standing in payouts:
            for wager, stake, net, stays in settled:
                if stays == wager and not net:
                    continue
                back = net if stays else stake + net
                ledger.move(net, ledger.house, ledger.tables)
                ledger.move(back, ledger.tables, account)
                if record:
                    record(events.Settlement(*at, account.name, wager, stake, net, stays))
                    if back:
                        record(events.BalanceChange(*at, account.name, back, account.balance))
            account.bets = standing
            if not self._hold(game, state, account, standing):
                # A winner that stays up could win again. The house cannot hold that.
                for _, stake, net, stays in settled:
                    if net and stays is not None:
                        self._hand_back(at, account, stays, stake)
                        handed_back[account] = handed_back.get(account, 0) + stake
                        self.refusals += 1
                self._hold(game, state, account, account.bets)
        if -ledger.house.balance > self.deepest_loss:
            self.deepest_loss = -ledger.house.balance
        return handed_back
