"""The rules of a table and of a visit to it, in chips, and the ways that a session ends."""

from enum import IntEnum
from fractions import Fraction
from typing import Literal

import attrs

from games.errors import InputError

WhenShort = Literal["all-in", "restart", "stop"]
WhenCapped = Literal["cap", "restart", "stop"]

MOST_UNLIMITED_ROUNDS = 10_000_000
"""A session with no round limit is taken to be endless once it has lasted this long."""


class Ending(IntEnum):
    """Why a session ended. The numbers index the engines' arrays; logs hold the labels."""

    ROUNDS = 1
    RUIN = 2
    STOP_WIN = 3
    STOP_LOSS = 4
    LEFT = 5
    SHORT = 6
    CAPPED = 7
    BANK_BROKE = 8
    TABLE_CLOSED = 9
    TIME_UP = 10

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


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

    def spendable(self, balance: int) -> int | None:
        """The most that a player with this balance can stake."""
        return None if self.credit is None else balance + self.credit

    def ruined(self, net: int) -> bool:
        """Whether a player with no bets standing cannot cover the table minimum."""
        return self.credit is not None and self.bankroll + net + self.credit < self.table_min

    def ending(self, net: int, bets_stand: bool, played: int) -> Ending | None:
        """Why a session must stop betting now, if it must. Standing bets count at their stake."""
        if not bets_stand and self.ruined(net):
            return Ending.RUIN
        if self.stop_win is not None and net >= self.stop_win:
            return Ending.STOP_WIN
        if self.stop_loss is not None and -net >= self.stop_loss:
            return Ending.STOP_LOSS
        if self.rounds is not None and played >= self.rounds:
            return Ending.ROUNDS
        return None

    def final(self, ending: Ending, net: int) -> Ending:
        """The ending on record once all bets are played out. Ruin outranks any other."""
        return Ending.RUIN if self.ruined(net) else ending

    @property
    def endless_after(self) -> int:
        """The number of rounds at which a session that is still going is given up."""
        return (self.rounds or 0) + MOST_UNLIMITED_ROUNDS


def endless(session: int) -> InputError:
    """The error for a session that shows no sign of ending."""
    return InputError(
        f"session {session} has not ended after {MOST_UNLIMITED_ROUNDS:,} rounds; "
        "set a number of rounds, or a stop-win and a stop-loss that it will reach"
    )
