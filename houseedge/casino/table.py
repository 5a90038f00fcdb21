"""A casino's table, as a model sees it: in credits and minutes."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, Self, TypedDict, Unpack, cast

import attrs
import simpy

from agents import table as plain_table
from agents.croupier import Croupier
from agents.player import Player
from agents.rules import Rules
from agents.strategy import Strategy
from agents.streams import Purpose, session_key
from agents.table import MINUTE
from games.card_game import check_seats, has_spots
from games.counts import CountLike
from games.errors import InputError, quote
from games.game import Game
from games.money import Amount, Number, to_credits, whole
from houseedge.casino.clock import milliseconds
from houseedge.casino.subclasses import new_agent
from houseedge.inputs.options import SetupOptions, TableOptions, given
from houseedge.inputs.rules import read_rules
from houseedge.inputs.setups import Setup, setup_at
from houseedge.inputs.strategies import StrategyLike

_UNSET: Any = ...


class SeatOptions(TypedDict, total=False):
    """The terms of one visit, and the strategy's arguments."""

    bankroll: Number
    credit: Number | str
    rounds: int | str
    stop_win: Number
    stop_loss: Number
    when_short: str
    when_capped: str
    on: str | int
    stake: Number
    param: Mapping[str, Any]
    count: CountLike


class Table(plain_table.Table):
    """A table in a `Casino`. `Casino.open_table` makes one.

    Attributes:
        name: Its name, which no other table has.
        game: The `Game` that is played at it.
        croupier: Its `Croupier`.
    """

    name: str
    casino: Any
    croupier: Croupier

    def __init__(self, *fields: Any, **named: Any) -> None:
        super().__init__(*fields, **named)
        self._taken: dict[Player, None] = {}
        """Those who sit here, are about to, or have a seat kept while they move."""
        self._waiting: deque[Player] = deque()
        self._limits_changed = False

    def seat(
        self,
        strategy: StrategyLike = "flat",
        *,
        name: str | None = None,
        kind: str | None = None,
        player: Callable[..., Player] = Player,
        minutes: Number | None = None,
        rules: Rules | None = None,
        rng_key: int | None = None,
        **options: Unpack[SeatOptions],
    ) -> Player:
        """Seat a player with a copy of this strategy, from the next round that opens.

        At a table that is full or not yet open they wait in line. If it closes, they never play.

        Args:
            strategy: As for `simulate`.
            name: It must be new in this session. By default it is the strategy's.
            kind: The name under which results are gathered. By default it is `name`.
            player: `Player`, or your subclass of it.
            minutes: How long they stay. They then leave at the next roll.
            rules: For the engines: the options ready-made, in chips.
            rng_key: For the engines: the seed of `view.rng`.
        """
        casino, env, original = self.casino, self.casino.env, strategy
        if rules is None:
            setup = self._read(strategy, given(options, SeatOptions))
            strategy, rules, name = (
                setup.strategy,
                setup.rules,
                setup.name if name is None else name,
            )
        elif (
            options
            or not isinstance(strategy, Strategy)
            or name is None
            or rules.chip != casino.chip
        ):
            raise InputError(
                "with rules, give only a built strategy and a name, and the casino's chip"
            )
        if rng_key is None:
            rng_key = session_key(
                casino.seed, Purpose.STRATEGY, casino.session, len(casino.players)
            )
        leaves_at = None if minutes is None else env.now + milliseconds(minutes, "minutes", MINUTE)
        name, kind = read_name(name), None if kind is None else read_name(kind)
        if name in casino.players:
            raise InputError(f"two players are named {quote(name)}; give each a name= of its own")
        guest = new_agent(
            Player,
            player,
            env,
            name,
            strategy,
            rules,
            kind=kind,
            rng_key=rng_key,
            leaves_at=leaves_at,
        )
        self.receive(guest, original)
        return guest

    def receive(self, guest: Player, strategy: object) -> None:
        """Seat a player who is ready-made, and needs no checks, as soon as there is room."""
        casino, env = self.casino, self.casino.env
        guest.casino, guest.table = casino, self
        casino.admit(guest, strategy)
        guest.after_leaving.append(partial(self._vacate, guest))
        self._waiting.append(guest)
        if env.now < self.opens and len(self._waiting) == 1:
            env.timeout(self.opens - env.now).callbacks.append(lambda _: self._show_in())
        self._show_in()

    @property
    def players(self) -> list[Player]:
        """Those at the table now."""
        return [player for player in self._taken if player.table is self]

    @property
    def full(self) -> bool:
        """Whether every seat is taken."""
        return len(self._taken) >= self.seats

    @property
    def closed(self) -> bool:
        """Whether it has shut for good."""
        return self.closes is not None and self.casino.env.now >= self.closes

    @property
    def round(self) -> int:
        """The number of the round in play, or of the last one played, from 1."""
        return self.croupier.round

    @property
    def table_min(self) -> Amount:
        """The smallest stake, in credits."""
        return to_credits(self.limits[0], self.casino.chip)

    @property
    def table_max(self) -> Amount | None:
        """The most on one wager, in credits, or None if there is no limit."""
        return self.limits[1] and to_credits(self.limits[1], self.casino.chip)

    def next_roll(self) -> simpy.Event:
        """For a process to `yield`. It brings the next outcome, once the bets on it are paid."""
        self.croupier.awaiting_roll.append(event := simpy.Event(self.casino.env))
        return event

    def set_limits(
        self, table_min: Number = _UNSET, table_max: Number | str | None = _UNSET
    ) -> None:
        """Change either limit, in credits, from the next round. A maximum of None is no limit."""
        least = self.table_min if table_min is _UNSET else table_min
        most = self.table_max if table_max is _UNSET else table_max
        limits = read_limits(
            self.game, self.casino.chip, least, "unlimited" if most is None else most
        )
        if limits != self.limits:
            self.limits = self.croupier.new_limits = limits
            self._limits_changed = True

    def close(self) -> None:
        """Take no more bets after this round. Those that stand are played out."""
        if not self.closed:
            self.closes = self.casino.env.now
            self._show_in()

    def invite(self, player: Player) -> bool:
        """Keep a seat for a player at another table, as `Player.move_to` asks."""
        seat, shut = player.place, self.closed or self.casino.env.now < self.opens
        if (
            seat is None
            or seat.leaving
            or seat.moving_to
            or player in self._taken
            or self.full
            or shut
        ):
            return False
        self._taken[player] = None
        player.after_leaving.append(partial(self._vacate, player))
        seat.moving_to, seat.croupier.must_review = self.croupier, True
        return True

    def stop_waiting(self, player: Player) -> None:
        if player in self._waiting:
            self._waiting.remove(player)
            self.casino.turn_away(player)

    def moved_from(self, other: "Table", player: Player) -> None:
        other._vacate(player)

    def _vacate(self, player: Player) -> None:
        self._taken.pop(player, None)
        self._show_in()

    def _show_in(self) -> None:
        if not self._waiting:
            return
        casino = self.casino
        while self._waiting and self.closed:
            casino.turn_away(self._waiting.popleft())
        while self._waiting and not self.full and casino.env.now >= self.opens:
            player = self._waiting.popleft()
            if self._limits_changed:
                least, most = self.limits
                player.rules = attrs.evolve(player.rules, table_min=least, table_max=most)
            self._taken[player] = None
            casino.env.process(player.visit(self.croupier, casino.bank))

    def _read(self, strategy: StrategyLike, options: SeatOptions) -> Setup:
        table = {
            "chip": self.casino.chip,
            "table_min": self.table_min,
            "table_max": self.table_max or "unlimited",
        }
        return setup_at(self.game, strategy, cast(SetupOptions, {**options, **table}))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Table {self.name}: round {self.round}, {len(self.players)} seated>"


def read_limits(game: Game, chip: Fraction, least: Any, most: Any) -> tuple[int, int | None]:
    if (least is None and most is None and not game.usual_limits) or (
        least == chip and most == "unlimited"
    ):
        return 1, None
    table: TableOptions = {"chip": chip, "table_min": least, "table_max": most}
    rules = read_rules(game, {**table, "bankroll": 0, "credit": "unlimited"})
    return rules.table_min, rules.table_max


def read_seats(game: Game, seats: object) -> int:
    number = sys.maxsize if seats is None else whole(seats, "seats", 1)
    if has_spots(game):
        if seats is None:
            return game.max_spots - game.other_players
        check_seats(game, number)
    return number


def read_name(name: object) -> str:
    if not isinstance(name, str) or not name:
        raise InputError(f"a name must be some text, not {quote(name)}")
    return name.encode(errors="backslashreplace").decode()
