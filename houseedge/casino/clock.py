"""A casino's clock, and the rules for when a model's session is over."""

import math
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import simpy
from simpy.core import EmptySchedule, SimTime

from agents.isolation import ProcessState
from agents.ledger import Ledger
from agents.player import seat_of
from agents.table import DAY
from games.errors import InputError
from games.money import exact, show

if TYPE_CHECKING:  # a casino has a clock, so this import would be circular
    from houseedge.casino.casino import Casino

_STEPS_BETWEEN_CHECKS = 50_000
_STANDS_STILL = "time stands still, as a process loops without waiting; add a wait"

# Without `hours`, a model is taken to be endless past any of these.
_MAX_ROUNDS, _MAX_ARRIVALS, _MAX_DAYS, _MAX_LATE_PAYMENTS = 100_000, 2_000, 7, 2_000
_MAX_EMPTY_STEPS = 500_000
_LEAST_QUIET_STEPS = 200
"""An empty casino waits this many steps even if they take over a day, so slow processes finish."""
_LOOK_AHEAD_STEPS = 10_000
_Measures = dict[tuple[str | None, str], Any]


class ModelError(InputError):
    """A casino's model, or one of its agents or processes, went wrong."""


def milliseconds(value: object, what: str, unit: int) -> int:
    if not 0 <= (amount := value if type(value) is int else exact(value, what)) <= 10**12:
        raise InputError(f"{what} must be from 0 to 1e12, not {show(amount)}")
    return round(amount * unit)


class Clock(simpy.Environment):
    """SimPy's environment, counting milliseconds."""

    def __init__(self, process_state: ProcessState) -> None:
        super().__init__()
        self._process_state = process_state
        self.before_each_step: Callable[[], None] | None = None
        self.after_each_step: Callable[[], None] | None = None
        self.latest_due: SimTime = 0
        """When the model's furthest wait ends. The agents make their timeouts directly."""
        self._failed: simpy.Event | None = None

    def timeout(self, delay: SimTime = 0, value: Any = None) -> simpy.Timeout:
        if self.latest_due < (due := self.now + delay) < math.inf:
            self.latest_due = due
        return simpy.Timeout(self, delay, value)

    def process(self, generator: Generator[simpy.Event, Any, Any]) -> simpy.Process:
        process = simpy.Process(self, generator)
        process.callbacks.append(self._note_failure)
        return process

    def step(self) -> None:
        with self._process_state:
            if self.before_each_step:
                self.before_each_step()
            super().step()
            if self.after_each_step:
                self.after_each_step()

    def advance_to(self, time: SimTime) -> None:
        """Move the clock on to a time before the next step."""
        if time > self.now:
            simpy.Timeout(self, time - self.now)
            super().step()

    def run(self, until: object = None) -> None:
        raise InputError("the casino runs its own clock once the model returns; drop env.run()")

    def play_until(self, done: simpy.Event, check: Callable[[], object] = int) -> None:
        """Step until the event has happened, and call `check` now and then."""
        step = super().step
        try:
            while True:
                before = self.now
                for _ in range(_STEPS_BETWEEN_CHECKS):
                    if done.callbacks is None:
                        return
                    if self.before_each_step:
                        self.before_each_step()
                    step()
                    if self.after_each_step:
                        self.after_each_step()
                if self.now == before == self.peek():
                    raise InputError(_STANDS_STILL)
                check()
        except EmptySchedule:
            raise InputError(
                "deadlock: players are waiting, and nothing is left to happen"
            ) from None

    def finish_the_moment(self) -> int:
        """Let everything happen that is due now. Returns the number of steps."""
        for steps in range(_MAX_EMPTY_STEPS):
            if self.peek() > self.now:
                return steps
            self.step()
        raise InputError(_STANDS_STILL)

    def first_raised(self, error: BaseException) -> BaseException:
        """SimPy raises copies of a process's error, rebuilt from its `args`, and that can fail."""
        if self._failed and not self._failed.defused:
            error, self._failed = self._failed.value, None  # type: ignore[assignment]
        while (
            (cause := error.__cause__) and type(cause) is type(error) and cause.args == error.args
        ):
            error = cause
        return error

    def _note_failure(self, process: simpy.Event) -> None:
        if not process.ok:
            self._failed = process


class Attendance:
    """Counts who is in a casino, seated or in line, and plays a model's session to its end."""

    def __init__(self, casino: "Casino", ledger: Ledger) -> None:
        self.closes: int | None = None
        """When the whole casino shuts, by `hours` or `close`."""
        self.ended_at: SimTime | None = None
        """Set if the clock has run on past the session's end, to see whether more would happen."""
        self._casino, self._env, self._ledger = casino, casino.env, ledger
        self._present = 0
        self._emptied: simpy.Event | None = None
        self._empty_steps = 0

    def is_empty(self) -> bool:
        return not self._present

    def count_in(self) -> None:
        self._present += 1

    def count_out(self) -> None:
        self._present -= 1
        if not self._present and self._emptied and not self._emptied.triggered:
            self._emptied.succeed()

    def refuse_endless_arrivals(self) -> None:
        so_far = len(self._casino.players)
        if self._emptied is None or self.closes is not None:
            return  # the session's end is in other hands
        if so_far >= _MAX_ARRIVALS or self._env.now > _MAX_DAYS * DAY:
            raise InputError(
                f"players are still arriving after {so_far:,} others, so it may never end; "
                "pass hours=, or call casino.close()"
            )

    def play_to_the_end(self) -> None:
        sampler = self._casino._sampler
        try:
            self._emptied = simpy.Event(self._env)
            while self._present or self._someone_comes():
                sampler.empty_since = math.inf
                self._emptied = simpy.Event(self._env)
                self._env.play_until(self._emptied, self._refuse_endless_play)
            if self.ended_at is None:
                sampler.finish(self._env.now, self.closes)
        finally:
            self._emptied = None

    def _someone_comes(self) -> bool:
        """Run the empty casino until a player comes, it closes, or its processes have all ended.

        Some never end. So without a closing time the session is also over after a quiet day: one
        with no seating or payment, counted from the end of any wait that is under way.
        """
        env, casino, sampler = self._env, self._casino, self._casino._sampler
        self._empty_steps = 0
        for _ in range(_MAX_LATE_PAYMENTS):
            env.finish_the_moment()
            if self._present or env.peek() == math.inf:
                return bool(self._present)
            if self.closes is not None:
                return self._someone_comes_before_closing()
            last_event, measures, known = env.now, self._measures(), len(casino.players)
            sampler.empty_since = last_event
            closings = (table.closes or 0 for table in casino._table_states())
            if not self._stays_quiet(max(env.now, env.latest_due, *closings)):
                continue
            halfway, sampled_halfway = self._measures(), len(sampler)
            if not self._stays_quiet(env.now):
                continue
            changing = [key for key, now in self._measures().items() if halfway.get(key) != now]
            sampler.finish(last_event, None)
            sampler.stop_schedules()
            settled, sampled = self._measures(), len(sampler)
            if casino.session == 0:
                self._refuse_later_events(settled)
            # What endless processes did in that day is no part of the session.
            self.ended_at = last_event
            sampler.end_quietly(last_event, sampled_halfway, sampled)
            for name in [*casino.players][known:]:
                del casino.players[name]
            kept = {key: now for key, now in settled.items() if key not in changing}
            self._restore(kept | {key: measures[key] for key in changing if key in measures})
            return False
        raise InputError(
            "a process keeps paying players when the casino is empty, so it may never end; "
            "pass hours=, or call casino.close()"
        )

    def _measure_dicts(self) -> dict[str | None, dict[str, Any]]:
        """The casino's, and each player's by name."""
        players = self._casino.players.items()
        return {None: self._casino.measures, **{name: each.measures for name, each in players}}

    def _measures(self) -> _Measures:
        dicts = self._measure_dicts().items()
        return {(whose, name): value for whose, own in dicts for name, value in own.items()}

    def _restore(self, measures: _Measures) -> None:
        dicts = self._measure_dicts()
        for own in dicts.values():
            own.clear()
        for (whose, name), value in measures.items():
            if whose in dicts:
                dicts[whose][name] = value

    def _stays_quiet(self, start: SimTime) -> bool:
        """Whether half a day passes from `start` with processes running, and nothing else."""
        env, ledger, paid = self._env, self._ledger, self._ledger.transfers
        steps = 0
        while (due := env.peek()) <= start + DAY // 2 or steps < _LEAST_QUIET_STEPS // 2:
            if due == math.inf:
                return False
            if self._empty_steps >= _MAX_EMPTY_STEPS:
                raise InputError(
                    f"processes take over {_MAX_EMPTY_STEPS:,} steps while the casino is empty; "
                    "pass hours=, or call casino.close()"
                )
            env.step()
            steps, self._empty_steps = steps + 1, self._empty_steps + 1
            if self._present or ledger.transfers != paid or self.closes is not None:
                return False
        return due < math.inf

    def _refuse_later_events(self, measures: _Measures) -> None:
        """A process that outlasts the quiet day may yet be finite, and have something left to do.

        Following it in every session would be slow, so only the first is run on, off the record.
        """
        env, casino, paid = self._env, self._casino, self._ledger.transfers
        sampled = len(casino._sampler)
        with casino._off_the_record():
            for _ in range(_LOOK_AHEAD_STEPS):
                env.step()
                ended = env.peek() == math.inf
                measured = ended and (
                    self._measures() != measures or len(casino._sampler) > sampled
                )
                if self._present or self._ledger.transfers != paid or measured:
                    raise InputError(
                        "a process is still at work after the casino has stood empty for a day; "
                        "pass hours= to say how long a session lasts"
                    )
                if ended:
                    return

    def _someone_comes_before_closing(self) -> bool:
        while not self._present and self._env.peek() <= (self.closes or 0):
            self._env.step()
            self._env.finish_the_moment()
        return bool(self._present)

    def _refuse_endless_play(self) -> None:
        for table in self._casino.tables:
            for seat in map(seat_of, table.players):
                endless = seat.table.closes is None and not (
                    seat.rules.rounds or seat.rules.spans_at(seat.table.game)
                )
                if endless and seat.rounds > _MAX_ROUNDS:
                    raise InputError(
                        f"{seat.player.name} is still playing after {_MAX_ROUNDS:,} rounds, so it "
                        "may never end; set rounds=, or pass hours="
                    )
