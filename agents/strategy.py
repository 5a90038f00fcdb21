"""What a strategy is, and what it may ask for. All that writing one needs is imported from here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import attrs

from agents.view import BetResult as BetResult, Result as Result, View as View
from games.money import Number


@attrs.frozen(init=False)
class Bet:
    """A stake, in credits, on a wager. It adds to any stake already standing there.

    Attributes:
        wager: What to bet on, such as `"red"` or `17`.
        stake: How many credits. The table rounds it down to the chip.
    """

    wager: str | int
    stake: Number

    def __init__(self, wager: str | int, stake: Number) -> None:
        # One is made in every round, and this takes half as long as a frozen class's own way.
        _set_wager(self, wager)
        _set_stake(self, stake)


_set_wager, _set_stake = vars(Bet)["wager"].__set__, vars(Bet)["stake"].__set__


@attrs.frozen
class TakeDown:
    """A request to take a standing bet off the table.

    Attributes:
        wager: The wager on which the bet stands.
    """

    wager: str


@attrs.frozen
class Leave:
    """A request to end the session. Bets still standing are played out."""


Request = Bet | TakeDown | Leave
Decision = Request | Iterable[Request | None] | None


class Strategy(ABC):
    """A way of betting. Subclass it, and write `bet`.

    Keep its memory on `self`: each session starts from a fresh copy.
    """

    __slots__ = ()

    @property
    def _hooks_in_play(self) -> tuple[str, ...]:
        """The decisions that a built-in strategy's arguments give it, which must be put to it."""
        return ()

    @abstractmethod
    def bet(self, view: View) -> Decision:
        """Return a `Bet`, several, None to sit the round out, or `Leave()`."""

    def update(self, result: Result) -> None:  # noqa: B027 - optional on purpose
        """Learn how the round went. Called after every round, also one sat out."""

    def act(self, hand: Any, view: View) -> str | None:
        """In a card game, return one of `hand.allowed`, or None for the game's usual play.

        `hand` is a `Hand`, at blackjack a `BlackjackHand`, and at poker a `PokerHand`.
        """
        return None

    def insure(self, view: View) -> bool:
        """At blackjack, whether to take insurance against the dealer's ace."""
        return False
