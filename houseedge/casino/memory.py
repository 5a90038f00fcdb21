"""A strategy's memory, round by round."""

import inspect
from fractions import Fraction
from functools import cached_property
from typing import Any

from agents.copying import copy_strategy
from agents.player import Player
from agents.strategies.wrapper import Wrapper, within
from agents.strategy import Result, Strategy
from games.money import show
from houseedge.inputs.setups import AS_CALLED

Memory = dict[str, Any]
"""Attributes by name. Those of a wrapped strategy go by its class, as in `Martingale.multiple`."""
_COMPUTED = (property, cached_property, classmethod, staticmethod)


def memory_of(strategy: Strategy) -> Memory:
    """A copy of each attribute that holds data, also of those that are still the class's."""
    memory: Memory = {}
    for place, part in enumerate(within(copy_strategy(strategy))):
        prefix = f"{type(part).__name__}." if place else ""
        if prefix and any(name.startswith(prefix) for name in memory):
            prefix = f"{prefix[:-1]} #{place}."
        for name in dir(part):
            static = inspect.getattr_static(part, name, None)
            plumbing = (
                name.startswith(("__", "_abc_"))
                or name.endswith(AS_CALLED)
                or (isinstance(part, Wrapper) and (name == "parts" or name.startswith("_")))
            )
            if not (plumbing or callable(static) or isinstance(static, _COMPUTED)) and hasattr(
                part, name
            ):
                memory[prefix + name] = getattr(part, name)
    return memory


def memory_changes(before: Memory, after: Memory) -> Memory:
    return {
        name: now
        for name, now in after.items()
        if name not in before or value_in_words(now) != value_in_words(before[name])
    }


def value_in_words(value: object) -> str:
    """As `repr`, but a plain object shows its attributes, and not its address."""
    if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        return f"{type(value).__name__}({vars(value)})"
    return show(value) if isinstance(value, Fraction) else repr(value)


class RememberingPlayer(Player):
    """Keeps the strategy's memory after each round."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._memories = [memory_of(self.strategy)]

    def notice(self, result: Result) -> None:
        super().notice(result)
        self._memories.append(memory_of(self.strategy))

    def memory(self) -> tuple[Memory, ...]:
        """At the start, and after each round. It stands still while the last bets play out."""
        return (*self._memories, *self._memories[-1:] * (self.rounds + 1 - len(self._memories)))


class MemoryLoggingPlayer(RememberingPlayer):
    """Also writes a note of what has changed."""

    def notice(self, result: Result) -> None:
        super().notice(result)
        if changed := memory_changes(*self._memories[-2:]):
            self.log.debug("memory", **{name: value_in_words(now) for name, now in changed.items()})
        del self._memories[:-1]
