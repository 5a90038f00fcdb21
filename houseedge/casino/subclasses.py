"""Refuses the slips in a user's strategy or agent that Python itself would let pass."""

import difflib
import dis
import inspect
import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

from agents.bank import Bank
from agents.copying import parts_of
from agents.croupier import Croupier
from agents.player import SET_ONCE, Player
from agents.reach import Reach, names_in, users_bases
from agents.strategies.wrapper import Wrapper, within
from agents.strategy import Strategy
from agents.strategy_calls import StrategyError
from games.cards.game import has_spots
from games.errors import InputError, quote
from games.game import Game

Agent = TypeVar("Agent", Player, Bank, Croupier)

HOOKS: dict[type, tuple[str, ...]] = {
    Player: ("wants_to_leave", "thinking_seconds", "notice"),
    Bank: ("credit_for", "accepts", "on_arrival", "on_departure"),
    Croupier: ("accepts", "roll", "payout"),
}
_FREE = ("leave", "move_to", "transfer", "set_credit")
"""Other methods of the agents that a subclass may override."""
_LIKE_UPDATE = re.compile(
    r"(on|after|handle|process|record|update)_?(results?|outcome|round|spin|roll|win|won|loss|lose)"
    r"|update_\w+|learn|observe|notify|feedback",
    re.IGNORECASE,
)
_OF_A_ROUND = frozenset("record result outcome net win won lose lost loss".split())
"""What such a method, or its first argument, is called."""
_HARMLESS_BUILTINS = frozenset("abs float format int len max min print repr round str sum".split())


def check_strategy(strategy: Strategy, game: Game, named: Container[str] = ()) -> None:
    """Refuse a method that is plainly meant to be called, and never would be.

    `named` has the names in other code that may call the strategy, such as a model's.
    """
    if not any(users_bases(type(part)) for part in within(strategy)):
        return
    hooks = ("update", "act", "insure") if has_spots(game) else ("update",)
    parts = [part for part in parts_of(strategy) if isinstance(part, Strategy)]
    for part in parts:
        for method, hook in _meant_for_hooks(cast(Any, type(part))):
            wanted = hook in hooks and not _overrides(part, hook) and method not in named
            if wanted and not _may_call(Reach(*parts).names, method):
                raise StrategyError(
                    f"{type(part).__name__}.{method}() would never be called; name it {hook}(), "
                    "or call it from there"
                )
        for hook in () if isinstance(part, Wrapper) else hooks[1:]:
            _check_passed_on(part, hook)


def _check_passed_on(outer: Strategy, hook: str) -> None:
    for inner in () if _overrides(outer, hook) else parts_of(outer):
        if isinstance(inner, Strategy) and _overrides(inner, hook):
            raise StrategyError(
                f"{type(outer).__name__} holds a {type(inner).__name__}, whose {hook}() would "
                f"never be asked; give it an {hook}() that calls that one, or returns None"
            )


def _overrides(strategy: Strategy, hook: str) -> bool:
    """Whether a user wrote the hook, or gave a built-in one something to play."""
    bases = users_bases(type(strategy))
    owners = (getattr(strategy, "__dict__", {}), *map(vars, bases))
    return hook in strategy._hooks_in_play or any(hook in each for each in owners)


@lru_cache(maxsize=256)
def _meant_for_hooks(kind: type) -> list[tuple[str, str]]:
    """Each method of a user's that has the name or the arguments of a hook, with that hook."""
    found = []
    for name, method in _users_methods(kind):
        code = method.__code__
        arguments = code.co_varnames[1 : code.co_argcount]
        if hasattr(Strategy, name):
            continue
        if "insur" in name.lower():
            found.append((name, "insure"))
        elif arguments[:1] == ("hand",):
            found.append((name, "act"))
        elif _is_like_update(name, code, arguments):
            found.append((name, "update"))
        elif arguments and ("hit" in code.co_consts or "stand" in code.co_consts):
            found.append((name, "act"))
    return found


def _is_like_update(name: str, code: CodeType, arguments: tuple[str, ...]) -> bool:
    if _LIKE_UPDATE.fullmatch(name) or difflib.get_close_matches(name.lower(), ["update"], 1, 0.8):
        return True
    reads_verdict = len(arguments) == 1 and not names_in(code).isdisjoint(("won", "lost"))
    if _may_change_something(code):
        return reads_verdict or not _OF_A_ROUND.isdisjoint((name, *arguments[:1]))
    return reads_verdict and not _makes_text(code)


def _makes_text(code: CodeType) -> bool:
    return any(
        step.opname.startswith("FORMAT_")
        or (step.opname == "LOAD_CONST" and type(step.argval) is str)
        for step in dis.get_instructions(code)
    )


def _may_change_something(code: CodeType) -> bool:
    """Whether it assigns to more than its own variables, or calls more than Python's functions."""
    for step in dis.get_instructions(code):
        is_method = step.opname == "LOAD_METHOD" or "NULL|self" in step.argrepr
        if (
            step.opname
            in ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "DELETE_SUBSCR")
            or (is_method and step.argval not in ("format", "join"))
            or (step.opname == "LOAD_GLOBAL" and step.argval not in _HARMLESS_BUILTINS)
        ):
            return True
    return False


def _users_methods(kind: type) -> Iterator[tuple[str, FunctionType]]:
    for base in users_bases(kind):
        for name, value in vars(base).items():
            if type(value) is FunctionType and not name.startswith("__"):
                yield name, value


def _may_call(names: set[str], method: str) -> bool:
    """By its name, or by a part of it, as in `getattr(self, "on_" + kind)`."""
    parts = (name for name in names if len(name) > 2) if "getattr" in names else ()
    return method in names or any(map(method.startswith, parts))


def new_agent(base: type[Agent], make: Callable[..., Agent], casino: Any, *arguments: Any) -> Agent:
    """`make` is `base`, a subclass, or a `functools.partial` of one."""
    if make is base:
        return base(casino, *arguments)
    kind = make.func if isinstance(make, partial) else make
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise InputError(
            f"{quote(make)} is not a subclass of {base.__name__}; pass the class itself"
        )
    _check_agent(cast(Any, kind), cast(Any, base))
    fix = (
        f"have {kind.__name__}.__init__ take *args and **kwargs, and pass them to super().__init__"
    )
    try:
        with casino._process_state.include(make) as state:
            state.agents.append(agent := make(casino, *arguments))
    except TypeError:
        try:
            inspect.signature(make).bind(casino, *arguments)
        except TypeError as error:
            raise InputError(f"{kind.__name__} cannot be built ({error}); {fix}") from None
        raise
    if not hasattr(agent, "casino"):
        raise InputError(f"{kind.__name__} was not set up; {fix}")
    return agent


@lru_cache(maxsize=256)
def _check_agent(kind: type, base: type) -> None:
    """A subclass may not define the base's other members, nor mention its private ones."""
    hooks, named = HOOKS[base], Reach(kind).names
    unused = [hook for hook in hooks if getattr(kind, hook) is getattr(base, hook)]
    taken = {name for name in vars(base) if name[:2] != "__"} - {*hooks, *_FREE}
    taken |= set(SET_ONCE if base is Player else ["casino"])
    private = {name for name in taken | names_in(vars(base)["__init__"].__code__) if name[0] == "_"}
    for owner in users_bases(kind):
        for name, value in vars(owner).items():
            is_method = type(value) is FunctionType
            used = private.intersection(value.__code__.co_names) if is_method else set()
            for clash in sorted({name} & (taken | private) | used):
                raise InputError(
                    f"{kind.__name__}.{clash} hides the {base.__name__}'s own; rename it"
                )
            if name in hooks and (
                inspect.isgeneratorfunction(value) or inspect.iscoroutinefunction(value)
            ):
                raise InputError(
                    f"{kind.__name__}.{name}() cannot yield or be async; to wait, start a process "
                    "from it with self.casino.env.process(...)"
                )
            if is_method and name not in hooks and not _may_call(named, name):
                for meant in difflib.get_close_matches(name, unused, 1, 0.85):
                    raise InputError(
                        f"{kind.__name__}.{name}() would never be called; did you mean {meant}()?"
                    )
