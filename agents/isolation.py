"""Keeps sessions independent of each other, whatever a user's code holds on to.

A `Template` gives each player a strategy of their own. `ProcessState` covers what is not on a
strategy: the `random` module, generators in globals, and the class attributes of agents.
"""

import copy
import importlib
import inspect
import pickle
import random
import sys
import threading
import zlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from itertools import count, repeat
from numbers import Number
from typing import Any, Self, cast

from agents.copying import copy_strategy, is_flat, markers_of, parts_of
from agents.reach import Reach, attributes, users_bases
from agents.strategy import Strategy
from agents.strategy_calls import StrategyError
from agents.streams import Purpose, StreamRandom, draw, session_key
from games.game import Game, Outcome

MAX_COPIED = 1_000
"""A container on a class that holds more values than this is taken for a constant table."""
_MAPS = frozenset({dict, Counter, defaultdict, OrderedDict})
_CONTAINERS = _MAPS | {list, set, deque, tuple}
_BUILDS, _BUILDERS = 8, ("__init__", "__post_init__", "__attrs_post_init__")
_MODULES = ("random", "numpy.random")
_IN_USE = threading.RLock()
"""A process has one `random` module, so its threads take turns at sessions that may use it."""


def _class_containers(kind: type) -> dict[str, Any]:
    """The lists, dicts, sets and deques on a user's class of which each session gets a copy."""
    members: dict[str, Any] = {}
    for base in reversed(users_bases(kind)):
        members |= vars(base)
    return {name: v for name, v in members.items() if name[:2] != "__" and _is_copied(v)}


def _is_copied(value: Any) -> bool:
    size, changeable, waiting = 0, False, [value] * (type(value) in _CONTAINERS)
    while waiting and (size := size + len(box := waiting.pop())) <= MAX_COPIED:
        changeable |= type(box) is not tuple
        items = box.values() if type(box) in _MAPS else box
        waiting += [item for item in items if type(item) in _CONTAINERS]
    return changeable and size <= MAX_COPIED


def _copy_containers(value: Any, copies: dict[int, Any]) -> Any:
    """Other objects inside stay themselves, as code may compare them by identity."""
    kind = type(value)
    if kind not in _CONTAINERS:
        return value
    items = value.values() if kind in _MAPS else value
    nested = kind is not set and not _CONTAINERS.isdisjoint(map(type, items))
    if kind is tuple:
        return tuple(_copy_containers(item, copies) for item in value) if nested else value
    if id(value) not in copies:
        twin = copies[id(value)] = value.copy()
        for key, item in (value.items() if kind in _MAPS else enumerate(value)) if nested else ():
            twin[key] = _copy_containers(item, copies)
    return copies[id(value)]


def inherited_containers(part: object) -> dict[str, Any]:
    """Those of its class's containers that an object does not hide with attributes of its own."""
    found = _class_containers(type(part)) if hasattr(part, "__dict__") else {}
    return {name: value for name, value in found.items() if name not in vars(part)}


def is_memory(part: object) -> bool:
    """Whether a copy of a strategy has its own such part, as it has no `Player` or `Game`."""
    shared = isinstance(part, Enum | Game | Outcome) or hasattr(type(part), "__deepcopy__")
    return isinstance(part, Strategy) or not shared


def adopt(part: object, containers: dict[str, Any]) -> None:
    """Put copies of its class's containers on the object, as if `__init__` had made them."""
    copies: dict[int, Any] = {}
    for name, value in containers.items():
        vars(part).setdefault(name, _copy_containers(value, copies))


def is_generator(thing: object) -> bool:
    """Whether it is a user's own source of random numbers, and can be seeded."""
    kind, numpy = type(thing), sys.modules.get("numpy.random")
    if issubclass(kind, random.Random):
        return not issubclass(kind, StreamRandom | random.SystemRandom)
    return numpy is not None and issubclass(kind, numpy.Generator | numpy.RandomState)


def _seed(generator: Any, key: int) -> None:
    """The modules `random` and `numpy.random` count as generators, here and below."""
    if hasattr(generator, "getstate"):
        generator.seed(key)
    elif hasattr(generator, "get_state"):
        generator.seed(divmod(key, 2**32))
    else:
        generator.bit_generator.state = type(generator.bit_generator)(key).state


def _state_of(generator: Any) -> partial[None]:
    """A function that puts the generator back as it is now."""
    if hasattr(generator, "getstate"):
        return partial(generator.setstate, generator.getstate())
    if hasattr(generator, "get_state"):
        return partial(generator.set_state, generator.get_state(legacy=False))
    return partial(setattr, generator.bit_generator, "state", generator.bit_generator.state)


def advance_generators(strategy: Strategy) -> None:
    """Seed each of its generators from its own next draw, so that the next copy draws anew."""
    for generator in () if is_flat(strategy) else filter(is_generator, parts_of(strategy)):
        _seed(generator, int(generator.random() * 2**53))


class Template:
    """A strategy as it was built, from which each session's is copied."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy, self._markers = strategy, markers_of(strategy)
        parts = self._parts(strategy)
        self._containers = {type(part): _class_containers(type(part)) for part in parts}
        self._only_copied = not any(self._containers.values()) and not any(map(is_generator, parts))

    def copies(self, key: int) -> Callable[[], Strategy]:
        """Gives a session's strategy, and another at each restart. `key` seeds `view.rng`."""
        if self._only_copied:
            return partial(copy_strategy, self._strategy, self._markers)
        # `view.rng` starts at draw 1, so draw 0 is free to key a stream of seeds.
        return partial(self._copy, map(partial(draw, draw(key, 0)), count(1)))

    def _copy(self, seeds: Iterator[int]) -> Strategy:
        strategy = copy_strategy(self._strategy, self._markers)
        for part in self._parts(strategy):
            if is_generator(part):
                _seed(part, next(seeds))
            elif (containers := self._containers.get(type(part))) and hasattr(part, "__dict__"):
                adopt(part, containers)
        return strategy

    def _parts(self, strategy: Strategy) -> list[Any]:
        parts = [strategy] if is_flat(strategy) else parts_of(strategy, self._markers)
        return [part for part in parts if is_memory(part) or is_generator(part)]


def _class_data(kind: type) -> dict[str, Any]:
    members = vars(kind).items()
    return {k: v for k, v in members if k[:2] != "__" and not hasattr(type(v), "__get__")}


def _set_class_data(kind: type, data: dict[str, Any]) -> None:
    for name in _class_data(kind).keys() - data.keys():
        delattr(kind, name)
    for name, value in data.items():
        if name not in vars(kind) or vars(kind)[name] is not value:
            setattr(kind, name, value)


def _save(thing: Any) -> Callable[[], object]:
    if isinstance(thing, type):
        return partial(_set_class_data, thing, _class_data(thing))
    return _state_of(thing)


class ProcessState:
    """One session's version of the state that its code shares with the rest of the process.

    Inside `with`, that version is in place; outside, the caller's is. Classes that derive from
    `agents` get their data afresh. Until `include` finds code of a user's, it does nothing.
    """

    def __init__(self, seed: int, session: int, agents: tuple[type, ...] = ()) -> None:
        self._seed, self._session, self._agent_classes = seed, session, agents
        self.agents: list[object] = []
        """Outside `with`, each of these holds the session's version of its class's data itself."""
        self._lent: list[tuple[dict[str, Any], str, object]] = []
        self.reach = Reach()
        self._things: dict[int, tuple[str, Any]] = {}
        self._put_back: dict[int, Callable[[], object]] = {}
        """For each thing, how to bring back the version that is not in place."""
        self._depth = 0
        self._locked = False

    def include(self, *code: object) -> Self:
        """Take in all that these functions, classes or objects can name."""
        found = self.reach.add(*code)
        if not self.reach.has_users_code:
            return self
        self._add("random", random)
        if "numpy.random" in sys.modules or "numpy" in self.reach.libraries:
            self._add("numpy.random", importlib.import_module("numpy.random"))
        for name, thing in found:
            if isinstance(thing, type) and issubclass(thing, self._agent_classes):
                for base in users_bases(cast(Any, thing)):
                    self._add(name, base)
            elif is_generator(thing) and id(thing) not in module_generators():
                self._add(f"the generator {name}", thing)
        return self

    @property
    def draws(self) -> bool:
        """Whether the code may well use a generator that is not its own. A library's code may."""
        named = any(name.startswith("the generator") for name, _ in self._things.values())
        installed = self.reach.libraries - sys.stdlib_module_names - {"houseedge"}
        words = {name.partition(".")[0] for name in self.reach.names} | self.reach.libraries
        return named or bool(installed or words & {"random", "numpy", "scipy", "pandas"})

    def seed_again(self, label: str) -> None:
        """After code that may have called `random.seed`, which would make all sessions alike."""
        if self._depth and "seed" in self.reach.names:
            for name, thing in self._things.values():
                if not isinstance(thing, type):
                    self._begin(f"{name} {label}", thing)

    def start(self, session: int) -> None:
        """Inside `with`, go on to another session."""
        self._session = session
        for name, thing in self._things.values():
            self._begin(name, thing)

    def __enter__(self) -> Self:
        self._depth += 1
        if self._depth == 1:
            self._take_back()
            self._swap(list(self._things))
        return self

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if not self._depth and self._locked:
            self._lend()
            self._swap(list(self._things))
            self._locked = False
            _IN_USE.release()

    def _lend(self) -> None:
        for agent in self.agents:
            own = vars(agent)
            for base in users_bases(cast(Any, type(agent))):
                for name in (data := _class_data(base)).keys() - own.keys():
                    own[name] = data[name]
                    self._lent.append((own, name, data[name]))

    def _take_back(self) -> None:
        while self._lent:
            own, name, value = self._lent.pop()
            if name in own and own[name] is value:
                del own[name]

    def _add(self, name: str, thing: object) -> None:
        if id(thing) not in self._things:
            self._things[id(thing)] = name, thing
            self._swap([id(thing)] if self._depth else [])

    def _swap(self, keys: list[int]) -> None:
        if keys and not self._locked:
            self._locked = _IN_USE.acquire()
        for key in keys:
            name, thing = self._things[key]
            other, self._put_back[key] = self._put_back.get(key), _save(thing)
            if other:
                other()
            else:
                self._begin(name, thing)

    def _begin(self, name: str, thing: Any) -> None:
        if isinstance(thing, type):
            copies: dict[int, Any] = {}
            for attribute, value in _class_data(thing).items():
                if _is_copied(value):
                    setattr(thing, attribute, _copy_containers(value, copies))
        else:
            # By name, as a worker finds the same generators, but perhaps in another order.
            index = zlib.crc32(name.encode())
            _seed(thing, session_key(self._seed, Purpose.USERS, self._session, index))


def differs(one: Any, other: Any, depth: int = 20) -> bool:
    """Whether two versions of a strategy's memory hold other numbers or text. Generators do not."""
    if one is other or not depth or is_generator(one):
        return False
    if type(one) is not type(other):
        return True
    if isinstance(one, dict):
        one, other = list(one.items()), list(other.items())
    elif is_memory(one) and getattr(one, "__dict__", None):
        # An attribute that only the later one has may have come from its class, or be a cache.
        one, other = [*vars(one).values()], [vars(other).get(name) for name in vars(one)]
    if isinstance(one, list | tuple | deque):
        return len(one) != len(other) or any(map(differs, one, other, repeat(depth - 1)))
    return isinstance(one, Number | str | set | frozenset) and one != other


def build_once(build: Callable[[], Strategy]) -> Strategy:
    """Build the strategy of a whole run, and leave the caller's random state as it was."""
    strategy, drew = _build_and_see(build)
    drawers = [strategy] if drew else filter(_drew_when_built, parts_of(strategy))
    for part in drawers:
        raise StrategyError(
            f"{type(part).__name__} draws a random number in __init__, which runs only once, "
            "so every session would have the same; draw it in the first call of bet()"
        )
    return strategy


def _build_and_see(build: Callable[[], Strategy]) -> tuple[Strategy, bool]:
    """The strategy, and whether it keeps a random draw."""
    modules = [sys.modules[name] for name in _MODULES if name in sys.modules]
    before = [_state_of(module) for module in modules]
    try:
        strategy = build()
        states = ([each.args for each in saved] for saved in (before, map(_state_of, modules)))
        may_draw = len(set(map(pickle.dumps, states))) > 1
        may_draw |= not is_flat(strategy) and any(map(is_generator, parts_of(strategy)))
        # It may only have seeded or kept a generator. If it drew, other builds will differ.
        return strategy, may_draw and any(differs(strategy, build()) for _ in range(_BUILDS))
    finally:
        for put_back in before:
            put_back()


def _drew_when_built(part: Any) -> bool:
    """For a strategy that the user built: whether another, with the same arguments, draws.

    Each is read from the attribute of its name. Without one it is taken for its default, unless
    that is None or a bool, as such an argument may well have decided whether to draw.
    """
    if not isinstance(part, Strategy) or not users_bases(cast(Any, type(part))):
        return False
    reach = Reach(*(vars(base).get(name) for base in type(part).__mro__ for name in _BUILDERS))
    if "random" not in reach.names | reach.libraries:
        return False
    arguments = {}
    for name, parameter in inspect.signature(type(part)).parameters.items():
        if name in attributes(part):
            arguments[name] = getattr(part, name)
        elif parameter.default is None or isinstance(parameter.default, bool):
            return False
    try:
        return _build_and_see(lambda: type(part)(**copy.deepcopy(arguments)))[1]
    except Exception:  # those were not its arguments
        return False


def module_generators() -> dict[int, str]:
    """By id, where to find the generators behind the functions of `random` and `numpy.random`."""
    modules = {name: sys.modules[name] for name in _MODULES if name in sys.modules}
    return {id(each.random.__self__): f"{name}:random.__self__" for name, each in modules.items()}
