"""A casino's table, as a model sees it: in credits and minutes."""

import math
import sys
from collections import deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack, cast

import simpy

from agents import events
from agents.croupier import Croupier
from agents.player import Player, PlayerSpec, seat_of
from agents.streams import Purpose, session_key
from agents.table import MINUTE, TableLimits, TableState
from games.cards.counts import CountLike
from games.cards.game import check_seats, has_spots
from games.errors import InputError, quote
from games.game import Game
from games.money import Amount, Number, positive, to_credits, whole
from houseedge.casino.clock import milliseconds
from houseedge.casino.subclasses import check_strategy, new_agent
from houseedge.inputs.options import SetupOptions, TableOptions, given, unlimited
from houseedge.inputs.rules import read_rules
from houseedge.inputs.setups import Setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.inputs.visits import read_visit

if TYPE_CHECKING:  # a casino has tables, so this import would be circular
    from houseedge.casino.casino import Casino

_UNSET: Any = ...


class SeatOptions(TypedDict, total=False):
    """The terms of one visit, and the strategy's arguments."""

    bankroll: Number
    credit: Number | str
    rounds: int | str
    shoes: int
    shooters: int
    stop_win: Number
    stop_loss: Number
    when_short: str
    when_capped: str
    on: str | int
    stake: Number
    param: Mapping[str, Any]
    count: CountLike


class Table:
    """A table in a `Casino`. `Casino.open_table` makes one.

    Attributes:
        name: Its name, which no other table has.
        game: The `Game` that is played at it.
        croupier: Its `Croupier`.
    """

    def __init__(self, casino: "Casino", state: TableState, name: str, croupier: Croupier) -> None:
        self.name, self.game, self.croupier = name, state.game, croupier
        self._casino, self._state = casino, state
        state.public = self
        self._taken: dict[Player, None] = {}
        """Those who sit here, are about to, or have a seat kept while they move."""
        self._line: deque[Player] = deque()

    def seat(
        self,
        strategy: StrategyLike = "flat",
        *,
        name: str | None = None,
        kind: str | None = None,
        player: Callable[..., Player] = Player,
        minutes: Number | None = None,
        highest_minimum: Number | str | None = None,
        **options: Unpack[SeatOptions],
    ) -> Player:
        """Seat a player with a copy of this strategy, from the next round that opens.

        At a table that is full or not yet open they wait in line. If it closes, they never play.
        Without a `bankroll` they bring 100 stakes, and at least 100. Without a `stake`, a built-in
        system starts from the table's minimum.

        Args:
            strategy: As for `simulate`.
            name: It must be new in this session. By default it is the strategy's.
            kind: The name under which results are gathered. By default it is `name`.
            player: `Player`, or your subclass of it.
            minutes: How long they stay. They then leave at the next roll.
            highest_minimum: They do not sit, or stay, where the minimum is higher. By default it is
                their stake, if that is given. It may be `"unlimited"`.
        """
        casino = self._casino
        setup, stake = self._read(strategy, given(options, SeatOptions))
        setup = casino._check_chip(setup)
        highest = stake if highest_minimum is None else highest_minimum
        stay = math.inf if minutes is None else milliseconds(minutes, "minutes", MINUTE)
        name = read_name(setup.name if name is None else name)
        kind = name if kind is None else read_name(kind)
        if name in casino.players:
            raise InputError(f"two players are named {quote(name)}; give each a name= of its own")
        rng_key = session_key(casino.seed, Purpose.STRATEGY, casino.session, len(casino.players))
        spec = PlayerSpec(name, kind, setup.strategy, setup.rules, rng_key, casino.env.now + stay)
        newcomer = new_agent(Player, player, casino, self._state, spec)
        if highest is not None and not unlimited(highest):
            chips = positive(highest, "highest_minimum") // casino.chip
            seat_of(newcomer).highest_minimum = max(1, chips)
        self._receive(newcomer, strategy)
        check_strategy(setup.strategy, self.game, casino._process_state.reach.names)
        casino._process_state.seed_again(name)
        return newcomer

    @property
    def players(self) -> list[Player]:
        """Those at the table now."""
        return [player for player in self._taken if player.table is self]

    @property
    def full(self) -> bool:
        """Whether every seat is taken."""
        return len(self._taken) >= self._state.capacity

    @property
    def closed(self) -> bool:
        """Whether it has shut for good."""
        return self._state.closed

    @property
    def round(self) -> int:
        """The number of the round in play, or of the last one played, from 1."""
        return self._state.round

    @property
    def table_min(self) -> Amount:
        """The smallest stake, in credits."""
        return to_credits(self._state.limits.least, self._casino.chip)

    @property
    def table_max(self) -> Amount | None:
        """The most on one wager, in credits, or None if there is no limit."""
        most = self._state.limits.most
        return None if most is None else to_credits(most, self._casino.chip)

    def next_roll(self) -> simpy.Event:
        """For a process to `yield`. It brings the next outcome, once the bets on it are paid.

        Where each seat has its own roll, it brings the last of the round, once all are paid.
        """
        self._state.awaiting_roll.append(event := simpy.Event(self._state.env))
        return event

    def set_limits(
        self, table_min: Number = _UNSET, table_max: Number | str | None = _UNSET
    ) -> None:
        """Change either limit, in credits, from the next round. A maximum of None is no limit."""
        least = self.table_min if table_min is _UNSET else table_min
        most = self.table_max if table_max is _UNSET else table_max
        if (least, most) == (self.table_min, self.table_max):
            return  # a manager's process may ask for the same limits every minute
        limits = read_limits(
            self.game, self._casino.chip, least, "unlimited" if most is None else most
        )
        if limits != self._state.limits:
            self._state.post_limits(limits)
            for player in [each for each in self._line if not seat_of(each).accepts(limits)]:
                self._leave_line(player)

    def close(self) -> None:
        """Take no more bets after this round. Those that stand are played out."""
        if not self.closed:
            self._state.closes = int(self._state.env.now)
            self._state.record(events.Closing, self._state.closes)
            self._show_in()

    def _receive(self, player: Player, strategy: object) -> None:
        """Put a player in line, to be seated as soon as there is room."""
        env, opens, seat = self._state.env, self._state.opens, seat_of(player)
        self._casino._admit(player, strategy)
        seat.on_leaving.append(partial(self._vacate, player))
        seat.on_move.append(lambda left: left.public._vacate(player))
        if not seat.accepts(self._state.limits):
            self._casino._turn_away(player)
            return
        self._line.append(player)
        if env.now < opens and len(self._line) == 1:
            simpy.Timeout(env, opens - env.now).callbacks.append(lambda _: self._show_in())
        self._show_in()

    def _show_in(self) -> None:
        state = self._state
        while self._line and self.closed:
            self._casino._turn_away(self._line.popleft())
        while self._line and not self.full and state.env.now >= state.opens:
            player = self._line.popleft()
            if state.limits_were_changed:
                seat_of(player).change_limits(state.limits)
            self._taken[player] = None
            state.env.process(player._visit())

    def _leave_line(self, player: Player) -> None:
        if player in self._line:
            self._line.remove(player)
            self._casino._turn_away(player)

    def _keep_seat(self, player: Player) -> TableState | None:
        """For a player at another table. None if there is no seat for them."""
        state = self._state
        if player in self._taken or self.full or self.closed or state.env.now < state.opens:
            return None
        if not seat_of(player).accepts(state.limits):
            return None
        self._taken[player] = None
        seat_of(player).on_leaving.append(partial(self._vacate, player))
        return state

    def _vacate(self, player: Player) -> None:
        self._taken.pop(player, None)
        self._show_in()

    def _read(self, strategy: StrategyLike, options: SeatOptions) -> tuple[Setup, Amount | None]:
        table = {
            "chip": self._casino.chip,
            "table_min": self.table_min,
            "table_max": self.table_max or "unlimited",
        }
        terms = cast(SetupOptions, {**options, **table})
        return read_visit(self.game, strategy, terms, self._state.limits.least, once=False)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Table {self.name}: round {self.round}, {len(self.players)} seated>"


def read_limits(game: Game, chip: Fraction, least: Any, most: Any) -> TableLimits:
    if (least is None and most is None and not game.usual_limits) or (
        least == chip and most == "unlimited"
    ):
        return TableLimits()
    table: TableOptions = {"chip": chip, "table_min": least, "table_max": most}
    rules = read_rules(game, {**table, "bankroll": 0, "credit": "unlimited"})
    return TableLimits(rules.table_min, rules.table_max)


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
