"""What the strategies that wrap other strategies share."""

import inspect
from collections.abc import Iterator
from typing import Any

from agents.copying import copy_strategy
from agents.strategy import Strategy, View
from games.errors import InputError, quote
from games.money import Amount, to_chips

Inner = Strategy | type[Strategy]


class Wrapper(Strategy):
    """A strategy made of others, each its own copy. The first of them plays the cards."""

    def __init__(self, *parts: Inner) -> None:
        self.parts = tuple(map(_own_copy, parts))

    def act(self, hand: Any, view: View) -> str | None:
        part, shown = self._playing_part(view)
        return part.act(hand, shown)

    def insure(self, view: View) -> bool:
        part, shown = self._playing_part(view)
        return part.insure(shown)

    def _playing_part(self, view: View) -> tuple[Strategy, View]:
        return self.parts[0], view


def _own_copy(part: object) -> Strategy:
    if isinstance(part, type) and issubclass(part, Strategy) and not inspect.isabstract(part):
        return part()
    if not isinstance(part, Strategy):
        raise InputError(f"{quote(part)} cannot be wrapped; give a strategy, such as Martingale()")
    return copy_strategy(part)


def within(strategy: Strategy) -> Iterator[Strategy]:
    """The strategy and all that it wraps, outermost first."""
    yield strategy
    if isinstance(strategy, Wrapper):
        for part in strategy.parts:
            yield from within(part)


def plays_own_hands(strategy: Strategy) -> bool:
    """Whether it, or anything that it wraps, has an `act` or an `insure` of its own."""
    inherited = (Strategy.act, Strategy.insure, Wrapper.act, Wrapper.insure)
    methods = (method for part in within(strategy) for method in (part.act, part.insure))
    # By their code, as a trace runs copies of the methods.
    codes = [id(method.__code__) for method in inherited]
    return any(id(getattr(method, "__code__", None)) not in codes for method in methods)


def standing_chips(view: View) -> dict[str, int]:
    return {wager: in_chips(stake, view) for wager, stake in view.bets.items()}


def in_chips(amount: Amount | float, view: View) -> int:
    """A stake as the table will count it: rounded down, yet at least one chip unless zero."""
    return max(to_chips(amount, view.chip)[0], 1) if amount else 0
