"""`Casino`: one session's Bank, tables, players and processes. All agents are wired here."""

import inspect
import random
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import simpy

from agents import events
from agents.bank import Bank
from agents.croupier import Croupier
from agents.events import Recorder
from agents.hooks import checked_outcome
from agents.isolation import ProcessState
from agents.ledger import Ledger
from agents.messages import Mailbox, Steps, ToBank
from agents.notes import Notes, Value
from agents.player import Player, PlayerSpec, seat_of
from agents.strategies.wrapper import within
from agents.strategy_calls import StrategyError, explain
from agents.streams import Purpose, StreamRandom, seeded_rolls, session_key
from agents.table import HOUR, MINUTE, SECOND, Pace, TableState
from games.errors import InputError, quote
from games.game import Game, Outcome, State
from games.money import Number, show
from games.settlement import Meters
from houseedge.casino.clock import Attendance, Clock, ModelError, milliseconds
from houseedge.casino.samples import Sampler, sample_reader
from houseedge.casino.spellings import name_the_kind, name_the_play
from houseedge.casino.subclasses import new_agent
from houseedge.casino.table import Table, read_limits, read_name, read_seats
from houseedge.display.numbers import amount
from houseedge.family import family_of
from houseedge.inputs.chips import chip_for_amounts, is_chosen, require_chip
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import DEFAULT_GAME, unlimited
from houseedge.inputs.rules import USUAL_CHIP, read_chip, read_chips
from houseedge.inputs.setups import Setup
from houseedge.journal.outputs import ReadableEvent, readable

_MAX_ECHOES = 100_000
AnyPlayer = TypeVar("AnyPlayer", bound=Player)


class SharedRandom(StreamRandom):
    """A strategy that is given it draws from the same stream as the model, and not from a copy."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _given_roll(
    game: Game, rolls: Sequence[object], state: State, round: int, seat: int = 0
) -> Outcome:
    roll = rolls[round - 1]
    return roll if isinstance(roll, Outcome) else checked_outcome(game, state, roll, "rolls=")


def _duration(minutes: Number, seconds: Number, hours: Number) -> int:
    short = milliseconds(minutes, "minutes", MINUTE) + milliseconds(seconds, "seconds", SECOND)
    return short + milliseconds(hours, "hours", HOUR)


class Casino:
    """One session's bank, tables, players and SimPy processes. A model function sets it up.

    `simulate_casino` makes one for each session, and runs it. To test a model on one session, make
    a `Casino`, pass it to the model, and call `run`. `seed`, `hours` and `chip` are as for
    `simulate_casino`.

    Attributes:
        session: The session's number, from 0.
        env: The SimPy environment. It counts milliseconds, so wait with `wait`.
        tables: Each `Table`, in the order opened.
        players: Each `Player` who has come in this session, by name.
        measures: A dict for your own figures about this session. The results give the mean of each.
    """

    def __init__(
        self,
        *,
        seed: int = 0,
        session: int = 0,
        hours: Number | None = None,
        chip: Number | None = None,
    ) -> None:
        self.seed, self.session = seed, session
        self._process_state = ProcessState(seed, session, agents=(Player, Bank, Croupier))
        self.env = Clock(self._process_state)
        self.tables: list[Table] = []
        self.players: dict[str, Player] = {}
        self.measures: dict[str, Number] = {}
        self._chip = None if chip is None else read_chip(chip)
        self._chip_is_chosen = chip is not None
        self._usual_chip: Fraction = USUAL_CHIP
        self._bank: Bank | None = None
        self._bank_inbox: Mailbox[ToBank] = Mailbox(self.env)
        self._ledger = Ledger()
        self._funds: tuple[object, object] = (None, None)
        self._recorder: Recorder | None = None
        self._subscribers: list[Callable[[ReadableEvent], object]] = []
        self._unheard: deque[events.Event] = deque()
        self._sampler, self._meters = Sampler(self.env), Meters()
        self._attendance = Attendance(self, self._ledger)
        self._attendance.closes = None if hours is None else milliseconds(hours, "hours", HOUR)
        self._started = False
        self.env.process(self._start())

    def open_bank(
        self,
        bank: Callable[..., Bank] = Bank,
        *,
        reserve: Number | str | None = None,
        credit: Number | str | None = None,
    ) -> Bank:
        """Open the `Bank`, before any table. Without this call, the bank has no limits.

        Args:
            bank: `Bank`, or your subclass of it.
            reserve: The credits that the house starts with. By default it is unlimited.
            credit: The most credits that it lends one player. By default it is unlimited.
        """
        if self._bank is not None:
            raise InputError("the bank is open already; call open_bank once, before open_table")
        self._bank = new_agent(Bank, bank, self, self._ledger, self._bank_inbox)
        self._funds = reserve, credit
        return self._bank

    def open_table(
        self,
        game: GameLike = DEFAULT_GAME,
        *,
        rule: Mapping[str, Any] | None = None,
        name: str | None = None,
        croupier: Callable[..., Croupier] = Croupier,
        seats: int | None = None,
        chip: Number | None = None,
        table_min: Number | None = None,
        table_max: Number | str | None = None,
        betting_seconds: Number = 30,
        settling_seconds: Number = 30,
        seconds_per_player: Number = 0,
        opens: Number = 0,
        closes: Number | None = None,
        rolls: Sequence[Outcome | str | int] | None = None,
        cards: str | Sequence[str | int] | None = None,
        screened: bool = False,
    ) -> Table:
        """Open a table. Open them all in the model function; one may stand empty until needed.

        Args:
            game: As for `load_game`.
            rule: The game's settings, by name.
            name: The table's name. By default it is the game's.
            croupier: `Croupier`, or your subclass of it.
            seats: By default unlimited, or as many as a card game can deal to.
            chip: The smallest amount, in credits. All tables share one chip.
            table_min: The smallest stake, in credits.
            table_max: The most on one wager, in credits.
            betting_seconds: How long betting stays open in each round.
            settling_seconds: How long the roll and the payouts take.
            seconds_per_player: Added to the settling time for each player seated.
            opens: When it opens, in minutes into the session.
            closes: When it closes, in minutes into the session.
            rolls: Outcomes to play in place of the seed's, one for each round, which every seat
                gets. The table closes when they run out.
            cards: The same for a card game, such as `"T 6 A K"`, in the order dealt.
            screened: Whether to hide the other players, so that `view.others` is empty.
        """
        if self._started:
            raise InputError(
                "open every table in the model function; one may stand empty till needed"
            )
        game = self._load(game, rule)
        self._use_chip(chip, game)
        seconds = {
            "betting_seconds": betting_seconds,
            "settling_seconds": settling_seconds,
            "seconds_per_player": seconds_per_player,
        }
        pace = Pace(*(milliseconds(value, what, SECOND) for what, value in seconds.items()))
        if not pace.betting:
            raise InputError("with betting_seconds of 0 nobody could bet; give 0.001 or more")
        ends = [self._attendance.closes]
        ends += [] if closes is None else [milliseconds(closes, "closes", MINUTE)]
        state = self._table_state(
            game,
            len(self.tables),
            rolls,
            cards,
            pace=pace,
            opens=milliseconds(opens, "opens", MINUTE),
            closes=min((end for end in ends if end is not None), default=None),
            capacity=read_seats(game, seats),
            screened=screened,
            own_rolls=game.own_rolls,
            limits=read_limits(game, self.chip, table_min, table_max),
        )
        return self._add_table(state, self._table_name(name, game), croupier)

    @property
    def bank(self) -> Bank:
        """The `Bank`. If none was opened, one with no limits is."""
        return self._bank or self.open_bank()

    @property
    def chip(self) -> Fraction:
        """The smallest amount at every table, in credits. By default the first table sets it."""
        return self._chip or self._usual_chip

    @property
    def minutes(self) -> float:
        """How many minutes the session has run."""
        ended_at = self._attendance.ended_at
        return (self.env.now if ended_at is None else ended_at) / MINUTE

    @cached_property
    def rng(self) -> random.Random:
        """A seeded `random.Random` for the model's own chances. It does not disturb the rolls."""
        return SharedRandom(session_key(self.seed, Purpose.MODEL, self.session))

    @property
    def log(self) -> Notes:
        """A logger whose lines go into the run's log, as those of `view.log` do."""
        return Notes(self._write_note)

    def wait(self, *, minutes: Number = 0, seconds: Number = 0, hours: Number = 0) -> simpy.Event:
        """A SimPy timeout of this length, for a process to `yield`."""
        return self.env.timeout(_duration(minutes, seconds, hours))

    def record(self, /, **values: Number) -> None:
        """Take a sample of each named number, at this minute: `casino.record(jackpot=pot)`.

        The samples are in the log, and in the run's `to_frame("series")` and `plot_series`.
        """
        self._sampler.take(values)

    def record_every(
        self,
        read: Callable[[], Mapping[str, Number]] | None = None,
        /,
        *,
        minutes: Number = 0,
        seconds: Number = 0,
        hours: Number = 0,
        **series: Callable[[], Number],
    ) -> None:
        """Take samples now and at regular times: `record_every(minutes=5, pot=lambda: pot.size)`.

        Each comes after all else that happens at its time. They go on until the closing time, if
        there is one, and the last shows the casino as it was left. They never prolong a session.

        Args:
            read: A function that returns a dict of samples, for names that come and go.
            minutes: The time between samples. `seconds` and `hours` add to it.
            series: For each name, a function that takes no arguments and returns a number.
        """
        reader = sample_reader(read, series)
        if not (gap := _duration(minutes, seconds, hours)):
            raise InputError("record_every needs the time between samples, such as minutes=5")
        self._sampler.take_every(gap, reader)

    def subscribe(self, function: Callable[[ReadableEvent], object]) -> None:
        """Have `function(event)` called with each event from now on, as it happens.

        `event.event` names its kind. Its fields are those of the log, as attributes, with amounts
        in credits and the time in `minutes`. Samples are left out, so the function may `record`.
        """
        if not callable(function) or inspect.isgeneratorfunction(function):
            raise InputError(
                f"subscribe takes a function that does not yield, not {quote(function)}"
            )
        if not self._subscribers:
            self._set_recorder(events.both(self._recorder, self._unheard.append))
            self.env.after_each_step = self._tell_subscribers
        self._subscribers.append(function)

    def close(self) -> None:
        """Close every table. The session ends once the bets that stand are played out."""
        self._attendance.closes = int(self.env.now)
        for table in self.tables:
            table.close()

    def run(self, until: simpy.Event | float | None = None) -> Any:
        """Play the session to its end, or only `until` an event or a time, as SimPy's `run` does.

        A time is in milliseconds. With an event, it returns the event's value.
        """
        self._attendance.ended_at = None
        with self._explaining(), self._process_state:
            if until is None:
                self._attendance.play_to_the_end()
                return self._refuse_empty()
            value = simpy.Environment.run(self.env, until)
            self._tell_subscribers()
            return value

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _start(self) -> Steps:
        """The first step of the session. By now the tables, and so the chip, are known."""
        self._started = True
        self._fund_the_bank()
        yield from ()

    def _fund_the_bank(self) -> None:
        ledger = self._ledger
        ledger.reserve = self._reserve()
        ledger.most_credit = self._in_chips(self._funds[1], "the credit", 0)
        if ledger.reserve is not None and len(self.tables) > 1:
            ledger.smallest_bet = min(table.limits.least for table in self._table_states())

    def _reserve(self) -> int | None:
        return self._in_chips(self._funds[0], "the reserve")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turns a fault in a user's code into one line that says when and where."""
        try:
            yield
        except Exception as raised:
            error = self.env.first_raised(raised)
            if isinstance(error, StrategyError | ModelError | BrokenPipeError):
                raise error from error.__cause__
            when = f"in session {self.session}, at minute {amount(round(self.minutes, 2))}"
            raise ModelError(f"{when}: {' '.join(explain(error).split())}") from error

    @contextmanager
    def _off_the_record(self) -> Iterator[None]:
        recorder = self._recorder
        self._set_recorder(None)
        try:
            yield
        finally:
            self._set_recorder(recorder)

    def _set_recorder(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        for table in self._table_states():
            table.recorder = recorder

    def _load(self, game: GameLike, rule: Mapping[str, Any] | None) -> Game:
        return load_game(game, rule)

    def _table_state(
        self,
        game: Game,
        stream: int,
        rolls: Sequence[object] | None = None,
        cards: object = None,
        **fields: Any,
    ) -> TableState:
        """The next table's. `stream` says which table's rolls or shuffles the seed gives it."""
        key = session_key(self.seed, Purpose.OUTCOMES, self.session, stream)
        return TableState(
            env=self.env,
            bank=self._bank_inbox,
            game=game,
            rolls=seeded_rolls(game, self.seed, self.session, stream)
            if rolls is None
            else partial(_given_roll, game, rolls),
            shoe=family_of(game).shoe(key, rolls, cards),
            session=self.session,
            number=len(self.tables),
            last_round=None if rolls is None else len(rolls),
            recorder=self._recorder,
            meters=self._meters,
            **fields,
        )

    def _table_states(self) -> list[TableState]:
        return [table._state for table in self.tables]

    def _add_table(self, state: TableState, name: str, croupier: Callable[..., Croupier]) -> Table:
        table = Table(self, state, name, new_agent(Croupier, croupier, self, state))
        state.croupier_chooses = type(table.croupier).roll is not Croupier.roll
        if state.croupier_chooses and state.shoe:
            raise InputError(
                f"{type(table.croupier).__name__}.roll() cannot choose at {state.game.name}, which "
                "is dealt from a shoe; give the cards in order, with open_table(cards=...)"
            )
        self.tables.append(table)
        return table

    def _admit(self, player: Player, strategy: object) -> None:
        """Count a player in. They play a copy of `strategy`."""
        if not player.table.closed:
            self._attendance.refuse_endless_arrivals()
        self.players[player.name] = player
        self._process_state.include(player._spec.strategy)
        self._attendance.count_in()
        seat_of(player).on_leaving.append(self._attendance.count_out)

    def _check_chip(self, setup: Setup) -> Setup:
        """The chip cannot change once a table is open, and must not change a typed stake."""
        if not self._chip_is_chosen:
            stakes = (getattr(part, "stake", None) for part in within(setup.strategy))
            require_chip(chip_for_amounts(stakes, self.chip), self.chip)
        return setup

    def _turn_away(self, player: Player) -> None:
        """Count out a player who leaves the line without a seat."""
        player.left.succeed()
        self._attendance.count_out()

    def _refuse_empty(self) -> None:
        seated = any(seat_of(player).seated for player in self.players.values())
        if seated or self._attendance.closes is not None:
            return
        for player in self.players.values():
            if not seat_of(player).accepts(seat_of(player).table.limits):
                raise InputError(
                    f"nobody was seated, as {player.name} does not accept the table minimum of "
                    f"{show(player.table.table_min)}; raise their stake or their highest_minimum"
                )
        raise InputError(
            "nobody was seated, as the model never calls table.seat(), or a deadlock keeps it "
            "from doing so; seat a player, or pass hours= if a session may stay empty"
        )

    def _in_chips(self, value: object, what: str, least: int = 1) -> int | None:
        return (
            None if value is None or unlimited(value) else read_chips(value, what, self.chip, least)
        )

    def _use_chip(self, chip: Number | None, game: Game) -> None:
        if self._chip is None:
            self._chip_is_chosen = is_chosen(game, chip)
            self._chip = read_chip(
                game.usual_limits.get("chip", self._usual_chip) if chip is None else chip
            )
        elif chip is not None and read_chip(chip) != self._chip:
            raise InputError(
                f"all tables share one chip, which is {show(self._chip)}; set it on the first"
            )

    def _table_name(self, name: str | None, game: Game) -> str:
        taken = {table.name for table in self.tables}
        if name is None:
            name = game.name if game.name not in taken else f"{game.name} #{len(taken) + 1}"
        if name in taken:
            raise InputError(f"two tables are named {quote(name)}; give each a name= of its own")
        return read_name(name)

    def _write_note(self, level: str, text: str, fields: dict[str, Value]) -> None:
        if self._recorder:
            at = int(self.env.now), self.session, events.LOBBY, 0
            self._recorder(events.Note(*at, None, level, text, fields))

    def _tell_subscribers(self) -> None:
        """Between steps, so that what they do never comes between a bet and its balance."""
        told = 0
        while self._unheard:
            record = self._unheard.popleft()
            event = readable(record, self.chip, [t.name for t in self.tables])
            name_the_kind(event)
            if record.table != events.LOBBY:
                table = self.tables[record.table]
                name_the_play(event, table.game, table.croupier.last_outcome)
            for subscriber in self._subscribers:
                subscriber(event)
            if (told := told + 1) > _MAX_ECHOES:
                raise InputError(
                    "a subscriber answers its own events without end; have it skip them"
                )


class EngineCasino(Casino):
    """A casino that houseedge sets up itself, from games and terms already checked and in chips."""

    def __init__(
        self, seed: int, session: int, chip: Fraction, ledger: Ledger, record: Recorder | None
    ) -> None:
        super().__init__(seed=seed, session=session)
        self._chip, self._ledger, self._recorder = chip, ledger, record
        self._chip_is_chosen = True

    def add_table(self, name: str, game: Game, stream: int, **fields: Any) -> TableState:
        """`fields` are those of `TableState`, and any given `rolls` or `cards`."""
        state = self._table_state(game, stream, **fields)
        self._add_table(state, name, Croupier)
        return state

    def add_player(
        self, table: TableState, spec: PlayerSpec, make: Callable[..., AnyPlayer]
    ) -> AnyPlayer:
        player = make(self, table, spec)
        table.public._receive(player, spec.strategy)
        return player

    def play_until(self, done: simpy.Event) -> None:
        """An error with no line of the user's in it, such as a full disk, is raised as it is."""
        try:
            with self._explaining(), self._process_state:
                self.env.play_until(done)
        except ModelError as error:
            if (cause := error.__cause__) and explain(cause) == str(cause):
                raise cause from cause.__cause__
            raise

    def _fund_the_bank(self) -> None:
        """The ledger came funded."""
