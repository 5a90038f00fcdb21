"""What the strategies that wrap other strategies share."""

import inspect
from collections.abc import Iterator

from agents.copying import copy_strategy
from agents.strategy import Strategy, View
from games.errors import InputError, quote
from games.money import Amount, to_chips

Inner = Strategy | type[Strategy]


class Wrapper(Strategy):
    """A strategy made of others, each its own copy."""

    def __init__(self, *parts: Inner) -> None:
        self.parts = tuple(map(_own_copy, parts))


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


def standing_chips(view: View) -> dict[str, int]:
    return {wager: in_chips(stake, view) for wager, stake in view.bets.items()}


def in_chips(amount: Amount | float, view: View) -> int:
    """A stake as the table will count it: rounded down, yet at least one chip unless zero."""
    return max(to_chips(amount, view.chip)[0], 1) if amount else 0
