"""The Player: takes a seat, asks its strategy, bets, and leaves for a stated reason."""

from collections.abc import Callable, Generator
from typing import Any

import attrs
import simpy

from agents.asking import Order, StrategyError, ask, blame
from agents.bank import Bank
from agents.copying import copy_strategy
from agents.croupier import Croupier
from agents.mailbox import Mailbox
from agents.rules import Rules, ending_after, endless
from agents.strategy import Result, Strategy, Surroundings, View
from agents.streams import lazy_random
from agents.table import Call, PlaceYourBets, RoundOver, Seat, StartAfresh
from agents.visit import Ending, Visit
from games.game import State


class Player:
    """One visit to one table. Run it with `env.process(player.visit(croupier, bank))`.

    `rng_key` seeds `view.rng`. `thinking` gives the milliseconds that each order takes, and
    `leaves_at` is the time after which the player makes no new bets.
    """

    def __init__(
        self,
        env: simpy.Environment,
        name: str,
        strategy: Strategy,
        rules: Rules,
        *,
        kind: str | None = None,
        rng_key: int = 0,
        thinking: Callable[[], int] = int,
        leaves_at: int | None = None,
    ) -> None:
        self.name = name
        self.missed = 0
        """Once the visit is over, the rounds that were missed by betting too late."""
        self._env = env
        self._kind = name if kind is None else kind
        self._original = strategy
        self._strategy = copy_strategy(strategy)
        self._rules = rules
        self._rng = lazy_random(rng_key)
        self._thinking = thinking
        self._leaves_at = leaves_at
        self._endless_after = rules.endless_after
        self._played = self._net = self._peak = self._drawdown = 0

    def visit(self, croupier: Croupier, bank: Bank) -> Generator[simpy.Event, Any, Visit]:
        """The process, from buying in to cashing out."""
        inbox: Mailbox[Call] = Mailbox(self._env)
        self._table = croupier.table
        account = yield bank.open_account(self.name, self._rules.bankroll, self._rules.credit)
        if account.credit != self._rules.credit:
            self._rules = attrs.evolve(self._rules, credit=account.credit)
        seat = croupier.seat(account, self._kind, self._rules, inbox, self._blame)
        seat.leaving = self._rules.ending(0, False, 0)
        while True:
            call = yield inbox.next()
            if type(call) is PlaceYourBets:
                seat.order = self._order(seat, call.state)
                seat.order_arrives = self._env.now + self._thinking()  # type: ignore[assignment]
            elif type(call) is RoundOver:
                self._learn(seat, call)
            elif type(call) is StartAfresh:
                self._strategy = copy_strategy(self._original)
                call.reply.succeed(self._order(seat, call.state))
            else:
                self.missed = seat.missed
                return Visit(self._net, seat.staked, self._played, self._drawdown, call.ending)

    def _order(self, seat: Seat, state: State) -> Order:
        account, game, chip = seat.account, self._table.game, self._rules.chip
        around = Surroundings(self._rules.table_min, self._rules.table_max, self._table.session)
        view = View(
            game, state, account.bets, account.balance, self._played + 1, chip, self._rng, around
        )
        try:
            return ask(self._strategy, view)
        except Exception as error:
            raise self._blame(error) from error

    def _learn(self, seat: Seat, news: RoundOver) -> None:
        rules = self._rules
        if not seat.leaving:
            try:
                balance, game = seat.account.balance, self._table.game
                self._strategy.update(
                    Result(news.net, news.settled, news.outcome, rules.chip, balance, game=game)
                )
            except Exception as error:
                raise self._blame(error) from error
        self._played += 1
        net = self._net = self._net + news.net
        if net > self._peak:
            self._peak = net
        elif self._peak - net > self._drawdown:
            self._drawdown = self._peak - net
        if not seat.leaving:
            seat.leaving = ending_after(
                rules.limits, None, net, bool(seat.account.bets), self._played
            )
        if not seat.leaving and self._leaves_at is not None and self._env.now >= self._leaves_at:
            seat.leaving = Ending.TIME_UP
        if self._played >= self._endless_after:
            raise endless(self._table.session)

    def _blame(self, error: Exception) -> StrategyError:
        return blame(self._strategy, error, self._table.session, self._played + 1)
