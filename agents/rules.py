"""The rules of a table and of a visit to it, in chips, and when a session ends."""

import math
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

import attrs

from agents.visit import Ending
from games.cards.counts import HI_LO, CountSystem
from games.errors import InputError
from games.game import Game
from games.money import Amount

WhenShort = Literal["all-in", "restart", "stop"]
WhenCapped = Literal["cap", "restart", "stop"]

TERMS_IN_CHIPS = ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss")
"""The terms that users give in credits, and that `Rules` and a log hold in chips."""

SPANS = ("shoes", "shooters")
"""The terms that end a session after so many spans of rounds. A game has at most one of them."""

MAX_UNLIMITED_ROUNDS = 10_000_000
"""A session with no round limit is taken to be endless once it has lasted this long."""


class Limits(NamedTuple):
    """Where a session ends; infinite if it never does. A tuple, because numba reads it too."""

    ruin_below: float
    stop_win: float
    stop_loss: float
    rounds: float


def ending_after(
    limits: Limits, earlier: Ending | None, net: int, bets_stand: bool, played: int
) -> Ending | None:
    """Why a session makes no more bets, given any `earlier` reason. Ruin outranks all others.

    Standing bets count at their stake. Every engine takes its endings from here: the `table`
    engine compiles this function, and `exact` tabulates it on each side of each limit.
    """
    if net < limits.ruin_below and not bets_stand:
        return Ending.RUIN
    if not earlier:
        if net >= limits.stop_win:
            return Ending.STOP_WIN
        if -net >= limits.stop_loss:
            return Ending.STOP_LOSS
        if played >= limits.rounds:
            return Ending.ROUNDS
    return earlier


class TypedStakes(Protocol):
    """The stakes that a strategy's author wrote down, which an unchosen chip must not change."""

    def __contains__(self, stake: object) -> bool: ...

    def require_chip(self, game: Game, wager: str, stake: Amount | float, chip: Fraction) -> None:
        """Raise an error if this stake, which is one of them, needs a finer chip."""


@attrs.frozen(kw_only=True)
class Rules:
    """Everything but the game and the strategy that shapes a session. None means no limit."""

    chip: Fraction
    table_min: int
    table_max: int | None
    bankroll: int
    credit: int | None
    rounds: int | None
    when_short: WhenShort
    when_capped: WhenCapped
    stop_win: int | None
    stop_loss: int | None
    shoes: int | None = None
    shooters: int | None = None
    count: CountSystem = HI_LO
    """How the player's view counts cards."""
    cover: int = 1
    """How many times the stake a player must have, in order to bet on a spot at this game."""
    typed_stakes: TypedStakes | None = attrs.field(default=None, eq=False, repr=False)
    limits: Limits = attrs.field(init=False, eq=False, repr=False)

    @limits.default
    def _limits(self) -> Limits:
        least = self.table_min * self.cover
        ruin = -math.inf if self.credit is None else least - self.bankroll - self.credit
        others = (self.stop_win, self.stop_loss, self.rounds)
        return Limits(ruin, *(math.inf if limit is None else limit for limit in others))

    def spans_at(self, game: Game) -> int | None:
        """How many of the game's shoes or shooters end the session, as its last round would."""
        return getattr(self, game._spans) if game._spans else None

    def spendable(self, balance: int) -> int | None:
        """The most that a player with this balance can stake."""
        return None if self.credit is None else balance + self.credit

    def ruined(self, net: int) -> bool:
        """Whether a player with no bets standing cannot cover the table minimum."""
        return net < self.limits.ruin_below

    def ending(self, net: int, bets_stand: bool, played: int) -> Ending | None:
        """Why a session must stop betting now, if it must."""
        return ending_after(self.limits, None, net, bets_stand, played)

    def final(self, ending: Ending, net: int) -> Ending:
        """The ending on record once all bets are played out."""
        return ending_after(self.limits, ending, net, False, 0) or ending

    @property
    def endless_after(self) -> int:
        """The number of rounds at which a session that is still going is given up."""
        return (self.rounds or 0) + MAX_UNLIMITED_ROUNDS


def endless(session: int) -> InputError:
    """The error for a session that shows no sign of ending."""
    return InputError(
        f"session {session} has not ended after {MAX_UNLIMITED_ROUNDS:,} rounds; "
        "set a number of rounds, or a stop-win and a stop-loss that it will reach"
    )
