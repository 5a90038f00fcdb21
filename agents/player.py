"""The Player: takes a seat, asks its strategy, bets, and leaves for a stated reason."""

import math
from collections.abc import Callable, Generator
from functools import partial
from sys import getrefcount
from typing import Any, Self, cast

import attrs
import simpy

from agents import events
from agents.asking import Order, StrategyError, blame, learns, order_of, tell
from agents.copying import copy_strategy
from agents.dealing import HandView, ask_to_decide
from agents.events import Stamp
from agents.ledger import PlayerAccount
from agents.mailbox import Mailbox
from agents.notes import NO_NOTES, Notes, Value
from agents.remembered import Rulings
from agents.rules import MAX_UNLIMITED_ROUNDS, Rules, ending_after, endless
from agents.strategy import Bet, Result, Strategy, View
from agents.streams import lazy_random
from agents.table import Call, PlaceYourBets, RoundOver, StartAfresh
from agents.view import Surroundings, reuse_view
from agents.visit import Ending, Visit
from games.card_game import Decide
from games.errors import InputError, quote
from games.game import State
from games.money import Amount, Number, show, to_credits
from games.settlement import Bets

_NOWHERE = Surroundings()


@attrs.define(eq=False)
class Seat:
    """A player's place at a table, in chips. The Croupier reads and writes it too."""

    player: "Player"
    account: PlayerAccount
    rules: Rules
    inbox: Mailbox[Call]
    croupier: Any
    """Not typed, here or below, because a Croupier and a Bank are written in terms of Players."""
    number: int = 0
    order: Order | Bet | None = None
    """The usual order, one whole stake on a wager by name, is passed on as it came."""
    order_arrives: float = 0
    last_bets: Bets = attrs.Factory(dict)
    played: int = 0
    staked: int = 0
    missed: int = 0
    """Rounds in which the player's bets came too late."""
    raised: int = 0
    """Rounds in which a stake of theirs was raised to the table minimum."""
    leaving: Ending | None = None
    """Once set, the player makes no new bets, and goes when none stands."""
    moving_to: Any = None
    """Likewise, but to this Croupier."""
    asked_to_leave: bool = False
    means_changed: bool = False
    """Whether a transfer, or new credit or limits, may have ended the visit or saved it."""
    rulings: Rulings = attrs.field(init=False)
    ruled_by: Rules | None = None
    """The rules that `rulings` are for."""

    @property
    def net(self) -> int:
        """With transfers, and with standing bets at their stake."""
        account = self.account
        if account.cashed_out is not None:
            return account.cashed_out - self.rules.bankroll
        return account.balance + sum(account.bets.values()) - self.rules.bankroll

    def stamp(self) -> Stamp:
        return cast(Stamp, self.croupier.stamp())


class Player:
    """One person's visit to the casino. `Table.seat` makes one.

    Subclass it to override `wants_to_leave`, `thinking_seconds` or `notice`, and pass the class to
    `Table.seat` as `player`. Amounts are credits.

    Attributes:
        name: The player's name, which nobody else in the session has.
        kind: The name under which results are gathered. By default it is `name`.
        strategy: The player's own copy of the strategy.
        casino: The `Casino` that the player is in.
        table: The `Table` at which the player sits, waits, or last sat.
        left: A SimPy event that fires when the visit is over. A process can `yield` it.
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
        """To wire it by hand, run `env.process(player.visit(croupier, bank))`.

        `rng_key` seeds `view.rng`, `thinking` gives the milliseconds that each order takes, and
        `leaves_at` is the time after which the player makes no new bets.
        """
        self.name = name
        self.kind = name if kind is None else kind
        self.strategy = copy_strategy(strategy)
        self.rules = rules
        """The terms on which the player came, in chips."""
        self.casino: Any = None
        self.table: Any = None
        self.left = env.event()
        self.place: Seat | None = None
        self.after_arriving: list[Callable[[], object]] = []
        self.after_moving: list[Callable[[], object]] = []
        self.after_leaving: list[Callable[[], object]] = []
        self._env = env
        self._original = strategy
        self._rng = lazy_random(rng_key)
        self._thinking = thinking
        kind_of_player = type(self)
        self._thinks_its_own_way = kind_of_player.thinking_seconds is not Player.thinking_seconds
        self._notices = kind_of_player.notice is not Player.notice
        self._may_want_to_leave = kind_of_player.wants_to_leave is not Player.wants_to_leave
        self._leaves_at = math.inf if leaves_at is None else leaves_at
        self._ending: Ending | None = None
        self._won = self._peak = self._drawdown = 0
        self._around = _NOWHERE
        self._around_rules: Rules | None = None
        self._around_record: object = None
        self._last_view: View | None = None
        self._unheld = 0

    def wants_to_leave(self) -> bool:
        """Override to leave after a round, by returning True. The visit's limits apply first."""
        return False

    def thinking_seconds(self) -> Number:
        """Override to return the seconds that a bet takes. One that comes too late is refused."""
        return self._thinking() / 1000

    def notice(self, result: Result) -> None:
        """Override to see each round's `Result`. Call `super().notice(result)` to pass it on.

        Without that call, the strategy never learns how the round went.
        """
        try:
            tell(self.strategy, result)
        except Exception as error:
            raise self.blame(error) from error

    @property
    def net(self) -> Amount:
        """Credits won so far, with transfers. Standing bets count at their stake."""
        return self._credits(self.place.net if self.place else 0)

    @property
    def bankroll(self) -> Amount:
        """The credits that the player came with."""
        return self._credits(self.rules.bankroll)

    @property
    def balance(self) -> Amount:
        """Credits in hand, without the bets on the table."""
        return self.bankroll + self.net - sum(self.bets.values())

    @property
    def bets(self) -> dict[str, Amount]:
        """The stakes now on the table, by wager."""
        bets = self.place.account.bets if self.place else {}
        return {wager: self._credits(stake) for wager, stake in bets.items()}

    @property
    def staked(self) -> Amount:
        """The credits staked so far, less any bets taken down."""
        return self._credits(self.place.staked if self.place else 0)

    @property
    def rounds(self) -> int:
        """How many rounds the player has sat through, at all tables."""
        return self.place.played if self.place else 0

    @property
    def missed(self) -> int:
        """The rounds that were missed by betting too late."""
        return self.place.missed if self.place else 0

    @property
    def ending(self) -> str | None:
        """Why the visit ended, or None while it has not."""
        return self._ending.label if self._ending else None

    @property
    def log(self) -> Notes:
        """A logger whose lines go into the run's log, as those of `view.log` do."""
        return Notes(self._write_note) if self.place and self.place.croupier.record else NO_NOTES

    def leave(self) -> None:
        """Make no more bets, and go once none stands."""
        if self.place is None:
            self.after_arriving.append(self.leave)
            if self.casino:
                self.table.stop_waiting(self)
        else:
            self.place.asked_to_leave = self.place.croupier.must_review = True

    def move_to(self, table: Any) -> bool:
        """Change tables once no bet stands. False, and no move, if that one is full or closed."""
        if not hasattr(table, "invite"):
            raise InputError(f"a player moves to a table from open_table, not {quote(table)}")
        return bool(table.invite(self))

    def visit(self, croupier: Any, bank: Any) -> Generator[simpy.Event, Any, Visit]:
        """The process, from buying in to cashing out."""
        rules = self.rules
        buy_in = self.name, rules.bankroll, rules.credit, self
        if croupier.is_alone():
            account = bank.open_account(*buy_in)
        else:
            account = yield bank.queue(bank.open_account, *buy_in)
        if account.credit != rules.credit:
            rules = attrs.evolve(rules, credit=account.credit)
        seat = self.place = Seat(self, account, rules, Mailbox(self._env), croupier)
        seat.leaving = rules.ending(0, False, 0)
        croupier.welcome(seat)
        bank.on_arrival(self)
        for duty in self.after_arriving:
            duty()
        while True:
            call = yield seat.inbox.next()
            if type(call) is PlaceYourBets:
                self.place_order(seat, call.state)
            elif type(call) is RoundOver:
                self.hear_result(seat, call)
            elif type(call) is StartAfresh:
                self.strategy = copy_strategy(self._original)
                call.reply.succeed(self._order(seat, call.state))
            else:
                self._ending = call.ending
                for duty in self.after_leaving:
                    duty()
                self.left.succeed()
                self._let_go()
                return visit_of(self)

    def place_order(self, seat: Seat, state: State) -> None:
        """Answer the call for bets."""
        view, account = self._last_view, seat.account
        # One view serves every round, unless the terms change or the strategy keeps hold of it.
        if (
            view is None
            or getrefcount(view) != self._unheld
            or seat.rules is not self._around_rules
            or seat.croupier.record is not self._around_record
        ):
            view = self._last_view = self._view(seat, state, View)
            self._unheld = getrefcount(view)
        else:
            reuse_view(view, state, account.bets, account.balance, seat.played + 1)
        try:
            asked: Any = self.strategy.bet(view)
            usual = type(asked) is Bet and type(asked.stake) is int and type(asked.wager) is str
            seat.order = asked if usual or asked is None else order_of(asked, view.game)
        except Exception as error:
            raise self.blame(error) from error
        if self._thinks_its_own_way:
            seat.order_arrives = self._env.now + self._thinking_time()
        elif self._thinking is not int:
            seat.order_arrives = self._env.now + self._thinking()

    def take_turn(self, step: Decide, wager: str, stake: int) -> tuple[str, int]:
        """The action for a hand with this first stake, and the chips that it adds."""
        seat = self.place
        assert seat is not None
        view = cast(HandView, self._view(seat, None, HandView))
        view.spot = wager
        spendable = seat.rules.spendable(seat.account.balance)
        try:
            return ask_to_decide(self.strategy, view, step, stake, spendable)
        except Exception as error:
            raise self.blame(error) from error

    def blame(self, error: Exception) -> StrategyError:
        """The error to show for a fault in the strategy, or in what it asked for."""
        return blame(self.strategy, error, self.table.session, self.rounds + 1)

    def _thinking_time(self) -> int:
        if (seconds := self.thinking_seconds()) is None:
            raise InputError(f"{type(self).__name__}.thinking_seconds() must give a number")
        return round(1000 * seconds)

    def _order(self, seat: Seat, state: State) -> Order:
        view = self._view(seat, state, View)
        try:
            return order_of(self.strategy.bet(view), view.game)
        except Exception as error:
            raise self.blame(error) from error

    def _view(self, seat: Seat, state: State, kind: type[View]) -> View:
        account, rules, croupier = seat.account, seat.rules, seat.croupier
        if rules is not self._around_rules or croupier.record is not self._around_record:
            others = partial(croupier.neighbours, seat)
            limits = rules.table_min, rules.table_max
            count = shoe.count(rules.count) if (shoe := self.table.shoe) else None
            self._around = Surroundings(*limits, self.table.session, self.log, others, count)
            self._around_rules, self._around_record = rules, croupier.record
            self._last_view = None
        round, around = seat.played + 1, self._around
        return kind(
            self.table.game,
            state,
            account.bets,
            account.balance,
            round,
            rules.chip,
            self._rng,
            around,
        )

    def hear_result(self, seat: Seat, news: RoundOver) -> None:
        """Learn how the round went, and decide whether to play on."""
        if (self._notices or learns(self.strategy)) and not seat.leaving:
            shown = news.net, news.settled, news.outcome, seat.rules.chip, seat.account.balance
            self.notice(Result(*shown, self._around.log, self.table.game))
        played = seat.played = seat.played + 1
        won = self._won = self._won + news.net
        if won > self._peak:
            self._peak = won
        elif self._peak - won > self._drawdown:
            self._drawdown = self._peak - won
        if not seat.leaving:
            account = seat.account
            net, bets_stand = won + account.transferred, bool(account.bets)
            if ending := ending_after(seat.rules.limits, None, net, bets_stand, played):
                seat.leaving = ending
            elif self._env.now >= self._leaves_at:
                seat.leaving = Ending.TIME_UP
            elif self._may_want_to_leave and self.wants_to_leave():
                seat.leaving = Ending.LEFT
        if played >= MAX_UNLIMITED_ROUNDS and played >= seat.rules.endless_after:
            raise endless(self.table.session)

    def _let_go(self) -> None:
        """Drop what leads back to this player, which spares the garbage collector its search."""
        self.after_moving, self.after_leaving = [], []
        self._around, self._around_rules, self._last_view = _NOWHERE, None, None

    def _credits(self, chips: int) -> Amount:
        return to_credits(chips, self.rules.chip)

    def _write_note(self, level: str, text: str, fields: dict[str, Value]) -> None:
        assert self.place
        self.place.croupier.record(events.Note(*self.place.stamp(), self.name, level, text, fields))

    def __deepcopy__(self, memo: object) -> Self:
        """A strategy may keep hold of a player, and its copy must see the same one."""
        return self

    def __repr__(self) -> str:
        return f"<Player {self.name}: balance={show(self.balance)}, rounds={self.rounds}>"


def visit_of(player: Player) -> Visit:
    """A visit that is over, in chips. The net counts transfers; the drawdown, only play."""
    seat, ending = player.place, player._ending
    assert seat is not None
    assert ending is not None
    return Visit(seat.net, seat.staked, seat.played, player._drawdown, ending)
