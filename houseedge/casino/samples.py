"""The samples that a model takes in one session, and their place among its logged events."""

import heapq
import math
import numbers
from array import array
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import compress
from operator import attrgetter
from typing import SupportsFloat, TypeGuard

import attrs

from agents import events
from agents.table import DAY
from games.errors import InputError, quote
from houseedge.casino.clock import Clock

MAX_SAMPLES = 10_000_000
"""In one run, at 32 bytes each."""
MAX_NAME = 200
_NUMBERS = (float, int, numbers.Real, Decimal)
_DUE = attrgetter("due")


def refuse_too_many_samples(count: int) -> None:
    if count > MAX_SAMPLES:
        raise InputError(
            f"the model records over {MAX_SAMPLES:,} samples, the most that a run keeps; "
            "record less often, or play fewer sessions"
        )


def _is_number(value: object) -> TypeGuard[SupportsFloat]:
    if isinstance(value, _NUMBERS):
        return True
    import numpy as np  # only here, so that a game at the console starts without it

    return isinstance(value, np.bool_)


def _as_number(value: object, name: str) -> float:
    if _is_number(value):
        try:
            if math.isfinite(number := float(value)):
                return number
        except (OverflowError, ValueError):
            pass  # past the largest float, or a Decimal's NaN
    fix = "; call it, or give it to record_every" if callable(value) else ""
    raise InputError(
        f"the sample {quote(name)} must be a finite number, such as 10 or 2.5, not "
        f"{'a function' if fix else quote(value)}{fix}"
    )


def sample_reader(
    read: Callable[[], object] | None, series: Mapping[str, Callable[[], object]]
) -> Callable[[], Mapping[str, object]]:
    """The functions that `record_every` was given, as one."""
    functions = [*series.values(), *([] if read is None else [read])]
    if not functions or not all(map(callable, functions)):
        raise InputError(
            "record_every takes a function for each name, as in "
            "record_every(minutes=5, balance=lambda: ann.balance)"
        )

    def read_all() -> Mapping[str, object]:
        named = {name: function() for name, function in series.items()}
        if read is None:
            return named
        if not isinstance(found := read(), Mapping):
            raise InputError(
                f"record_every's function must return a dict of samples, not {quote(found)}; "
                "or give it a name, as in balance=lambda: ann.balance"
            )
        return {**found, **named}

    return read_all


@attrs.define
class _Schedule:
    """Times are in milliseconds."""

    read: Callable[[], Mapping[str, object]]
    gap: int
    due: int
    taken: float = -math.inf
    names: set[str] = attrs.Factory(set)

    def skip_to(self, time: float) -> None:
        self.due += max(0, math.ceil((time - self.due) / self.gap)) * self.gap


class Sampler:
    """A sample is a place in `times`, `codes` and `values`, in order of time.

    Regular samples are no SimPy process, since one would hold an empty casino open and hide a
    deadlock. They are taken between steps, when the clock is about to pass their time.
    """

    def __init__(self, env: Clock) -> None:
        self.times, self.codes, self.values = array("q"), array("q"), array("d")
        self.names: list[str] = []
        """By code."""
        self.by_hand: dict[str, int] = {}
        """How many samples there were when `take` last added one of each name."""
        self.empty_since: float = math.inf
        """Set while an empty casino with no closing time runs on, to see if more will happen."""
        self._env = env
        self._code_of: dict[str, int] = {}
        self._schedules: list[_Schedule] = []

    def __len__(self) -> int:
        return len(self.times)

    def take(self, values: Mapping[str, object]) -> None:
        self._add(int(self._env.now), values)
        for name in values:
            self.by_hand[name] = len(self.times)

    def take_every(self, gap: int, read: Callable[[], Mapping[str, object]]) -> None:
        self._schedules.append(_Schedule(read, gap, math.ceil(self._env.now)))
        self._env.before_each_step = self._take_those_due

    def finish(self, end: float, closes: int | None) -> None:
        """Sample the casino as it was left: once more, and on until any closing time."""
        end = end if closes is None else min(end, closes)
        for each in self._schedules:
            each.skip_to(self._env.now)
        while late := [s for s in self._schedules if s.taken < end or s.due <= (closes or -1)]:
            self._take(min(late, key=_DUE))

    def end_quietly(self, end: float, halfway: int, settled: int) -> None:
        """The session was over at `end`, so drop what endless processes have recorded since.

        Those are the names that were still being recorded in the second half of the quiet day,
        which began with `halfway` samples and ended with `settled`.
        """
        last = dict.fromkeys(self.names, math.inf)
        for each in self._schedules:
            final = each.taken - (each.taken - end) // each.gap * each.gap
            last |= dict.fromkeys(each.names, final)
        last |= {name: end for name, count in self.by_hand.items() if count > halfway}
        kept = [self.times[n] <= last[self.names[self.codes[n]]] for n in range(settled)]
        self.times = array("q", compress(self.times, kept))
        self.codes = array("q", compress(self.codes, kept))
        self.values = array("d", compress(self.values, kept))

    def stop_schedules(self) -> None:
        self._env.before_each_step = None

    def _take_those_due(self) -> None:
        env = self._env
        if (next_step := env.peek()) == env.now or next_step == math.inf:
            return
        for each in self._schedules:
            if each.due < env.now:
                each.skip_to(env.now)
        while due := [s for s in self._schedules if s.due < next_step and not self._rests(s)]:
            first = min(due, key=_DUE)
            env.advance_to(first.due)
            self._take(first)
            next_step = env.peek()

    def _rests(self, schedule: _Schedule) -> bool:
        """Slow processes can take an empty casino through months before it is found to be quiet."""
        return schedule.taken >= self.empty_since + DAY

    def _take(self, schedule: _Schedule) -> None:
        time = schedule.taken = schedule.due
        schedule.due += schedule.gap
        self._add(time, values := schedule.read())
        schedule.names.update(values)

    def _add(self, time: int, values: Mapping[str, object]) -> None:
        # A last regular sample is dated past the clock, and its function may itself record.
        time = max(time, self.times[-1]) if self.times else time
        for name, value in values.items():
            if (code := self._code_of.get(name)) is None:
                self.names.append(_checked(name))
                code = self._code_of[name] = len(self._code_of)
            self.values.append(_as_number(value, name))
            self.codes.append(code)
            self.times.append(time)
        refuse_too_many_samples(len(self.times))


def _checked(name: object) -> str:
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(
            f"a sample's name must be 1 to {MAX_NAME} printable characters, not {quote(name)}"
        )
    return str(name)


class SampleLog:
    """Passes a session's events on, with its samples among them in order of time.

    A sample in an empty casino may turn out to lie past the session's end. So it waits, with any
    events after it, until somebody comes or `flush` is called at the end.
    """

    def __init__(
        self, sampler: Sampler, session: int, is_empty: Callable[[], bool], output: events.Recorder
    ) -> None:
        self._sampler, self._session = sampler, session
        self._is_empty, self._output = is_empty, output
        self._told = 0
        self._held: list[events.Event] = []

    def hear(self, event: events.Event) -> None:
        if self._told == len(self._sampler.times):
            self._output(event)
        elif self._is_empty():
            self._held.append(event)
        else:
            self.flush()
            self._output(event)

    def flush(self) -> None:
        held, self._held = self._held, []
        first, self._told = self._told, len(self._sampler)
        for event in heapq.merge(held, self._samples(first), key=attrgetter("time")):
            self._output(event)

    def _samples(self, first: int) -> Iterator[events.Event]:
        sampler, names = self._sampler, self._sampler.names
        for n in range(first, len(sampler)):
            at = sampler.times[n], self._session, events.LOBBY, 0
            yield events.SampleTaken(*at, names[sampler.codes[n]], sampler.values[n])
