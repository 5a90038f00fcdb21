"""Calls into a user's strategy: checks what it returns, and explains what it raises."""

import functools
import math
import traceback
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, cast

from agents.origins import is_our_file
from agents.strategy import Bet, Leave, Request, Result, Strategy, TakeDown, View
from games.cards.deck import Value
from games.errors import HouseEdgeError, InputError, quote
from games.game import Game
from games.money import Amount, Proxy, exact
from games.names import WagerName

Asked = tuple[str, Amount | float | None]
"""A wager and the credits asked for on it; None takes the bet down."""


class Order(NamedTuple):
    """What a strategy asked for this round, and whether it then leaves."""

    requests: list[Asked]
    leaves: bool = False


class StrategyError(HouseEdgeError):
    """A strategy raised an error, or asked for something that no table could take."""


def learns(strategy: Strategy) -> bool:
    """Whether it has an `update` of its own, on its class or on the object."""
    return getattr(strategy.update, "__func__", None) is not Strategy.update


def ask(strategy: Strategy, view: View) -> Order:
    """Ask for this round's bets, with wagers under their proper names and stakes checked."""
    return order_of(strategy.bet(view), view.game)


def tell(strategy: Strategy, result: Result) -> None:
    """Show a strategy how the round went. Every call of `update` is made here."""
    update: Callable[[Result], object] = strategy.update
    if (returned := update(result)) is not None:
        _refuse_if_meant(returned, type(strategy).__name__)


def _refuse_if_meant(returned: object, name: str) -> None:
    """Refuse a value from `update` that its author must have expected to have an effect."""
    if isinstance(returned, Generator | Coroutine | AsyncGenerator):
        if isinstance(returned, Coroutine):
            returned.close()  # or Python warns that it was never awaited
        raise InputError(
            f"{name}.update() yields or is async, so its body never runs; make it a plain def"
        )
    for each in returned if isinstance(returned, list | tuple) else [returned]:
        is_stake = hasattr(type(each), "__float__") and type(each).__name__ != "bool"
        if is_stake or each is Leave or isinstance(each, Request | Proxy):
            raise InputError(
                f"{name}.update() returned {quote(each)}, which has no effect; "
                "keep what it decides on self, and return that from bet()"
            )


def order_of(decision: object, game: Game) -> Order:
    if type(decision) is Bet:
        return Order([(game.wager(decision.wager), _stake(decision.stake))])
    if decision is None:
        return Order([])
    several = type(decision) is list or (
        isinstance(decision, Iterable) and not isinstance(decision, str | dict)
    )
    asked: list[Asked] = []
    leaves = False
    for request in decision if several else [decision]:  # type: ignore[attr-defined]
        if isinstance(request, Bet):
            asked.append((game.wager(request.wager), _stake(request.stake)))
        elif isinstance(request, TakeDown):
            asked.append((game.wager(str(request.wager)), None))
        elif isinstance(request, Leave) or request is Leave:
            leaves = True
        elif request is not None:
            raise InputError(
                f"bet() gave {quote(request)}; return Bet(wager, stake), a list of bets, "
                "None or Leave()"
            )
    return Order(asked, leaves)


def _stake(stake: object) -> Amount | float:
    amount: Amount | float
    if type(stake) is int or isinstance(stake, Fraction):
        amount = stake
    elif isinstance(stake, float) and math.isfinite(stake):
        amount = float(stake)
    elif isinstance(stake, Proxy):
        amount = cast(Amount, stake)
    else:
        amount = exact(stake, "a stake")
    if amount < 0:
        raise InputError(f"a stake cannot be negative, and {quote(stake)} is; bet 0 to sit out")
    return amount


def blame(strategy: Strategy, error: Exception, session: int, round: int) -> StrategyError:
    """The error to show for a fault while a strategy was at work."""
    if isinstance(error, StrategyError):
        return error
    return StrategyError(
        f"strategy {type(strategy).__name__} failed in session {session}, round {round}: "
        f"{explain(error)}"
    )


def _is_ours(file: Path) -> bool:
    """Or else plumbing through which our code calls itself, as for a cached property."""
    return file.parent.name == "simpy" or file == Path(functools.__file__) or is_our_file(file)


def explain(error: BaseException) -> str:
    """An error in one line, with the line of the user's own code that raised it."""
    cause = str(error) if isinstance(error, HouseEdgeError) else f"{type(error).__name__}: {error}"
    cause += _advice(error)
    frames = traceback.extract_tb(error.__traceback__)
    outside = [f for f in frames if not _is_ours(Path(f.filename))]
    if not outside:
        return cause
    # The first file entered is the user's; deeper ones are libraries that it called.
    frame = [f for f in outside if f.filename == outside[0].filename][-1]
    where = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"{cause} ({where}: {frame.line})" if frame.line else f"{cause} ({where})"


def _advice(error: BaseException) -> str:
    """The fix, where the error comes from a value that the strategy was shown."""
    if isinstance(error, HouseEdgeError):
        return ""
    if isinstance(error, KeyError) and any(isinstance(key, WagerName) for key in error.args):
        return "; a dict finds a wager only by this proper name, which view.game.wager(name) gives"
    if isinstance(error, KeyError) and any(isinstance(key, Value) for key in error.args):
        return "; a dict finds a card only by its value, from 2 to 11"
    if isinstance(error, TypeError | ValueError | AttributeError) and "Fraction" in str(error):
        return "; an amount that is not whole is a Fraction, so use float(), or int() for a count"
    return ""
