"""Builds an agent from a user's subclass, and refuses the slips that would go unnoticed."""

import difflib
import dis
import inspect
from collections.abc import Callable
from functools import cache, lru_cache, partial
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
        inspect.signature(make).bind(*arguments, **named)
    except TypeError as error:
        raise InputError(f"{kind.__name__} cannot be built ({error}); {fix}") from None
    agent = make(*arguments, **named)
    if "_env" not in vars(agent):
        raise InputError(f"{kind.__name__} was not set up; {fix}")
    return agent


@lru_cache(maxsize=256)
def _check(kind: type, base: type) -> None:
    methods, taken = OVERRIDABLE[base], _attributes(base)
    for owner in kind.__mro__[: kind.__mro__.index(base)]:
        for name, value in vars(owner).items():
            if name in methods and inspect.isgeneratorfunction(value):
                raise InputError(
                    f"{kind.__name__}.{name}() cannot yield; to wait, start a process from it with "
                    "self.casino.env.process(...)"
                )
            if name in taken and name not in methods and not callable(value):
                raise InputError(
                    f"{kind.__name__}.{name} hides the {base.__name__}'s own; rename it"
                )
            unused = [
                method for method in methods if getattr(kind, method) is getattr(base, method)
            ]
            if (
                callable(value)
                and name not in taken
                and (meant := difflib.get_close_matches(name, unused, 1, 0.85))
            ):
                raise InputError(
                    f"{kind.__name__}.{name}() would never be called; did you mean {meant[0]}()?"
                )


@cache
def _attributes(base: type) -> set[str]:
    """The public names that an agent has, on its class or from its `__init__`."""
    set_up = {
        step.argval
        for step in dis.get_instructions(vars(base)["__init__"])
        if step.opname == "STORE_ATTR"
    }
    return {name for name in {*vars(base), *set_up} if not name.startswith("_")}
