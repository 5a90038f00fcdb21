"""A casino's clock: runs SimPy to the end of a session, and tells when that has come."""

import gc
import sys
from collections.abc import Callable, Mapping
from heapq import heappop
from itertools import repeat
from operator import attrgetter
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

import simpy

from agents.markers import codes_in
from agents.origins import package_name
from games.errors import InputError
from games.game import Game
from games.money import exact, show

_STEPS_AT_ONCE = 50_000
_MAX_OBJECTS = 50_000
STANDS_STILL = "time stands still, as a process loops without waiting; add a wait"


class ModelError(InputError):
    """A casino's model, or one of its agents or processes, went wrong."""


def milliseconds(value: object, what: str, unit: int) -> int:
    if not 0 <= (amount := value if type(value) is int else exact(value, what)) <= 10**12:
        raise InputError(f"{what} must be from 0 to 1e12, not {show(amount)}")
    return round(amount * unit)


class _Stop(Exception):
    pass


def _stop(_: simpy.Event) -> None:
    raise _Stop


class _LastOfAll(simpy.Event):
    """Comes after every other event of this moment, however many more those bring."""

    def __init__(self, env: simpy.Environment) -> None:
        super().__init__(env)
        self._ok, self._value = True, None
        env.schedule(self, simpy.events.EventPriority(2))


class Clock(simpy.Environment):
    """Counts milliseconds. Unlike SimPy's own `run`, it raises an agent's error unchanged."""

    if not TYPE_CHECKING:
        # SimPy binds these to the instance, for speed, only if the class itself names them.
        timeout, event = (vars(simpy.Environment)[name] for name in ("timeout", "event"))
        now = property(attrgetter("_now"))  # as SimPy's, but with no call into Python

    def __init__(self) -> None:
        super().__init__()
        self.after_each_step: Callable[[], None] | None = None

    def run(self, until: object = None) -> None:
        raise InputError("the casino runs its own clock once the model returns; drop env.run()")

    def run_until(
        self, done: simpy.Event, check: Callable[[], object], steps: int | None = None
    ) -> bool:
        """False if the events or the `steps` ran out first. It calls `check` now and then."""
        if done.processed:
            return True
        if _stop not in done.callbacks:
            done.callbacks.append(_stop)
        queue = self._queue
        try:
            while True:
                before = self.now
                for _step in repeat(None, steps or _STEPS_AT_ONCE):
                    if not queue:
                        return False
                    # SimPy's own `step`, without the cost of a call and of a copy of each error.
                    self._now, _, _, event = heappop(queue)
                    callbacks, event.callbacks = event.callbacks, None  # type: ignore[assignment]
                    for callback in callbacks:
                        callback(event)
                    if not event._ok and not event.defused:
                        raise event._value
                    if self.after_each_step:
                        self.after_each_step()
                if steps:
                    return False
                if self.now == before == self.peek():
                    raise InputError(STANDS_STILL)
                check()
        except _Stop:
            return True
        except Exception as copy:
            # SimPy raises a copy for each process that an error passes through.
            first: BaseException = copy
            while (
                (cause := first.__cause__)
                and type(cause) is type(first)
                and cause.args == first.args
            ):
                first = cause
            raise first from first.__cause__

    def finish_the_moment(self, check: Callable[[], object]) -> None:
        """Let everything happen that is due now."""
        if self.peek() == self.now:
            self.run_until(_LastOfAll(self), check)

    def may_call(self, method: str) -> bool:
        """Whether any code that is still waiting its turn can reach a call of this name.

        It follows every reference from the events to come, and says yes when in doubt.
        """
        found: list[Any] = [entry[-1] for entry in self._queue]
        seen = {id(self), *map(id, found)}
        for thing in found:
            inner: list[object]
            if isinstance(thing, FunctionType):
                if thing.__name__ == method:
                    return True
                if _is_plumbing(thing.__module__):
                    continue
                names = {name for code in codes_in(thing.__code__) for name in code.co_names}
                if method in names or (method in thing.__code__.co_consts and "getattr" in names):
                    return True
                inner = [thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
                inner += _looked_up(names, thing.__globals__)
            elif _is_dead_end(thing):
                continue
            else:
                inner = gc.get_referents(thing)
            new = {id(x): x for x in inner if gc.is_tracked(x) and id(x) not in seen}
            seen.update(new)
            found += new.values()
            if len(found) > _MAX_OBJECTS:
                return True
        return False


def _is_dead_end(thing: object) -> bool:
    """What runs a casino holds the model function and the log, but calls neither in a session."""
    if isinstance(thing, type):
        return _is_plumbing(thing.__module__)
    if isinstance(thing, MethodType):
        module = str(getattr(thing.__func__, "__module__", ""))
        return module.startswith("houseedge.") and not module.startswith(__package__)
    return isinstance(thing, ModuleType | Game)


def _is_plumbing(module: str | None) -> bool:
    """Whether code is sure not to act for a model, unless it is handed one of the model's own."""
    package = package_name(str(module))
    return package in ("houseedge", "simpy", "numpy") or package in sys.stdlib_module_names


def _looked_up(names: set[str], scope: Mapping[str, object]) -> list[object]:
    """What these names mean in a module, and in the user's modules that it names."""
    found, modules = [scope[name] for name in names & scope.keys()], set()
    for thing in found:
        if (
            isinstance(thing, ModuleType)
            and thing not in modules
            and not _is_plumbing(thing.__name__)
        ):
            modules.add(thing)
            found += (vars(thing)[name] for name in names & vars(thing).keys())
    return found
