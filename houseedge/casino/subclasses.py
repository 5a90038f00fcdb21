"""Builds an agent from a user's subclass, and refuses the slips that would go unnoticed."""

import difflib
import dis
import inspect
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

from agents.bank import Bank
from agents.croupier import Croupier
from agents.player import Player
from games.errors import InputError, quote

Agent = TypeVar("Agent", Player, Bank, Croupier)

OVERRIDABLE: dict[type, tuple[str, ...]] = {
    Player: ("wants_to_leave", "thinking_seconds", "notice"),
    Bank: ("credit_for", "accepts", "on_arrival", "on_departure"),
    Croupier: ("accepts", "roll", "payout"),
}
_FREE = ("strategy", "leave", "move_to", "transfer", "set_credit")
"""Other names of the agents that a subclass may take over."""


def new_agent(
    base: type[Agent], make: Callable[..., Agent], *arguments: Any, **named: Any
) -> Agent:
    """`make` is `base`, a subclass, or a `functools.partial` of one."""
    if make is base:
        return base(*arguments, **named)
    kind = make.func if isinstance(make, partial) else make
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise InputError(
            f"{quote(make)} is not a subclass of {base.__name__}; pass the class itself"
        )
    _check(cast(Any, kind), cast(Any, base))
    fix = (
        f"have {kind.__name__}.__init__ take *args and **kwargs, and pass them to super().__init__"
    )
    try:
        agent = make(*arguments, **named)
    except TypeError:
        try:
            inspect.signature(make).bind(*arguments, **named)
        except TypeError as error:
            raise InputError(f"{kind.__name__} cannot be built ({error}); {fix}") from None
        raise
    if not hasattr(agent, "casino"):
        raise InputError(f"{kind.__name__} was not set up; {fix}")
    return agent


@lru_cache(maxsize=256)
def _check(kind: type, base: type) -> None:
    methods = OVERRIDABLE[base]
    unused = [method for method in methods if getattr(kind, method) is getattr(base, method)]
    for owner in kind.__mro__[: kind.__mro__.index(base)]:
        for name, value in vars(owner).items():
            if name in methods and inspect.isgeneratorfunction(value):
                raise InputError(
                    f"{kind.__name__}.{name}() cannot yield; to wait, start a process from it with "
                    "self.casino.env.process(...)"
                )
            stored = _stored(value.__code__) if isinstance(value, FunctionType) else ()
            for clash in sorted({name, *stored} & _attributes(base) - {*methods, *_FREE}):
                raise InputError(
                    f"{kind.__name__}.{clash} hides the {base.__name__}'s own; rename it"
                )
            if callable(value) and name not in methods:
                for meant in difflib.get_close_matches(name, unused, 1, 0.85):
                    raise InputError(
                        f"{kind.__name__}.{name}() would never be called; did you mean {meant}()?"
                    )


@cache
def _attributes(base: type) -> set[str]:
    """The names that an agent has on its class, or that its methods set."""
    codes = (each.__code__ for each in vars(base).values() if isinstance(each, FunctionType))
    names = {*vars(base), *(name for code in codes for name in _stored(code))}
    return {name for name in names if not name.startswith("__")}


@lru_cache(maxsize=1024)
def _stored(code: CodeType) -> set[str]:
    """The attributes that a method assigns on `self`."""
    own, steps = code.co_varnames[: bool(code.co_argcount)], list(dis.get_instructions(code))
    return {
        step.argval
        for last, step in pairwise(steps)
        if step.opname == "STORE_ATTR"
        and "LOAD_" in last.opname
        and last.opname != "LOAD_ATTR"
        # From Python 3.13, one step may name two variables.
        and (last.argval[-1] if isinstance(last.argval, tuple) else last.argval) in own
    }
