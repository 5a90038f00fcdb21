"""The Bank: keeps the ledger, grants credit, and takes no bet that it could not pay."""

import math
from collections.abc import Callable, Generator
from functools import cache
from typing import Any

import simpy

from agents import events
from agents.events import Recorder, Stamp
from agents.ledger import Ledger, PlayerAccount
from agents.mailbox import Mailbox
from games.game import Game, State
from games.settlement import Bets, Settled, best_odds

Refused = list[tuple[str, int, str]]
"""The wager, stake and reason of each bet that the Bank turned down."""


class Bank:
    """Serves requests one at a time, in the order sent. Each returns an event to wait on.

    `reserve` is what the house starts with, and `most_credit` what it lends one player;
    None is unlimited.
    """

    def __init__(
        self,
        env: simpy.Environment,
        reserve: int | None = None,
        most_credit: int | None = None,
        record: Recorder | None = None,
    ) -> None:
        self.ledger = Ledger()
        self.broke = False
        self._env = env
        self._reserve = reserve
        self._most_credit = most_credit
        self._record = record
        self._held = 0
        self._best_odds = cache(best_odds)
        self._inbox: Mailbox[tuple[Callable[..., Any], tuple[Any, ...], simpy.Event]] = Mailbox(env)
        env.process(self._run())

    def _run(self) -> Generator[simpy.Event, Any, None]:
        while True:
            duty, details, reply = yield self._inbox.next()
            reply.succeed(duty(*details))

    def _request(self, duty: Callable[..., Any], *details: Any) -> simpy.Event:
        reply = simpy.Event(self._env)
        self._inbox.post((duty, details, reply))
        return reply

    def open_account(self, name: str, bankroll: int, credit: int | None) -> simpy.Event:
        """Buy in and ask for credit. The reply is the `PlayerAccount`."""
        return self._request(self._open, name, bankroll, credit)

    def close_account(self, account: PlayerAccount) -> simpy.Event:
        """Cash out. The reply is the final balance."""
        return self._request(self._close, account)

    def stake(
        self,
        at: Stamp,
        game: Game,
        state: State,
        account: PlayerAccount,
        moves: list[tuple[str, int]],
    ) -> simpy.Event:
        """Put chips on wagers, or take them off. The reply lists the bets `Refused`."""
        return self._request(self._stake, at, game, state, account, moves)

    def pay(
        self,
        at: Stamp,
        game: Game,
        state: State,
        account: PlayerAccount,
        settled: list[Settled],
        standing: dict[str, int],
    ) -> simpy.Event:
        """Pay and collect after a roll that has left the game in `state`."""
        return self._request(self._pay, at, game, state, account, settled, standing)

    def check_solvency(self, at: Stamp, table_min: int) -> None:
        """The house is broke once it could not pay even money on the smallest bet."""
        if self._reserve is None or self.broke:
            return
        left = self._reserve + self.ledger.house.balance
        if left < table_min and not self.ledger.tables.balance:
            self.broke = True
            if self._record:
                self._record(events.BankBroke(*at, left))

    def _open(self, name: str, bankroll: int, credit: int | None) -> PlayerAccount:
        if self._most_credit is not None:
            credit = self._most_credit if credit is None else min(credit, self._most_credit)
        account = PlayerAccount(name=name, credit=credit)
        self.ledger.players.add(account)
        self.ledger.move(bankroll, self.ledger.outside, account)
        return account

    def _close(self, account: PlayerAccount) -> int:
        balance = account.balance
        self.ledger.move(balance, account, self.ledger.outside)
        self.ledger.players.remove(account)
        return balance

    def _stake(
        self,
        at: Stamp,
        game: Game,
        state: State,
        account: PlayerAccount,
        moves: list[tuple[str, int]],
    ) -> Refused:
        refused = []
        for wager, chips in moves:
            if chips < 0:
                if wager in account.bets:
                    self._move_stake(at, account, wager, -account.bets[wager])
                    self._hold(game, state, account, account.bets)
            elif reason := self._objection(game, state, account, wager, chips):
                refused.append((wager, chips, reason))
            else:
                self._move_stake(at, account, wager, chips)
        return refused

    def _objection(
        self, game: Game, state: State, account: PlayerAccount, wager: str, chips: int
    ) -> str | None:
        if account.credit is not None and chips > account.balance + account.credit:
            return "the bank grants no more credit"
        if self._reserve is None:
            return None
        backing = game.backs(state, wager)
        if backing is not None and backing[0] not in account.bets:
            return f"needs a bet on {backing[0]}"
        bets = account.bets | {wager: account.bets.get(wager, 0) + chips}
        if self.broke or not self._hold(game, state, account, bets):
            return "the bank could not pay this bet"
        return None

    def _hold(self, game: Game, state: State, account: PlayerAccount, bets: Bets) -> bool:
        """Set aside the worst case of a player's bets, if the house has that much free."""
        if self._reserve is None:
            return True
        worst = sum(math.ceil(stake * self._best_odds(game, state, w)) for w, stake in bets.items())
        more = worst - account.held
        if self._held + more > self._reserve + self.ledger.house.balance:
            return False
        self._held += more
        account.held = worst
        return True

    def _move_stake(self, at: Stamp, account: PlayerAccount, wager: str, chips: int) -> None:
        self.ledger.move(chips, account, self.ledger.tables)
        bets = account.bets = account.bets | {wager: account.bets.get(wager, 0) + chips}
        if not bets[wager]:
            del bets[wager]
        if record := self._record:
            kind = events.BetPlaced if chips > 0 else events.TakenDown
            record(kind(*at, account.name, wager, abs(chips)))
            record(events.BalanceChange(*at, account.name, -chips, account.balance))

    def _pay(
        self,
        at: Stamp,
        game: Game,
        state: State,
        account: PlayerAccount,
        settled: list[Settled],
        standing: dict[str, int],
    ) -> None:
        ledger, record = self.ledger, self._record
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
            # A winner that stays up could win again. The house cannot hold that, so it goes back.
            for _, stake, net, stays in settled:
                if net and stays is not None:
                    self._move_stake(at, account, stays, -stake)
            self._hold(game, state, account, account.bets)
