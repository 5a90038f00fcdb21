"""How one player's visit to a table went, and why it ended."""

from enum import IntEnum
from typing import NamedTuple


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


class Visit(NamedTuple):
    """How a session went, in chips. `staked` leaves out bets that were taken down undecided."""

    net: int
    staked: int
    rounds: int
    drawdown: int
    ending: Ending
