"""Where all of the probability went, and the budget for finding out."""

import numpy as np

from games.errors import InputError
from houseedge.engines.exact.bounds import Outlook
from houseedge.engines.exact.crowd import Crowd
from houseedge.engines.exact.stepping import Stepper

BUDGET = 80_000_000
"""Moves: one outcome of one round from one situation."""
MOST_PRUNED = 0.01


def most_made(budget: int) -> float:
    """How many rows and edges a budget allows. Each takes Python as long as hundreds of moves."""
    return max(budget / 400, 10_000)


class TooLarge(InputError):
    """The answer is out of the budget's reach."""

    @classmethod
    def because(cls, cause: str) -> "TooLarge":
        return cls(
            f"too large to solve exactly: {cause}; use simulate, or try fewer rounds, a larger "
            "chip, a stop-win or a larger budget"
        )


class Account:
    """Totals in chips. `staked` and `rounds` leave out what pruned sessions would go on to do."""

    def __init__(self, stepper: Stepper) -> None:
        self.staked = self.rounds = self.pruned = 0.0
        self.longest: int | None = 0
        self.any_pruned = False
        self.endless_prizes = False
        """Whether a standing bet can go on winning for ever, so that there is no best net."""
        self.method = "probability was carried through every round"
        self.outlook = Outlook(stepper)
        self._finished: list[Crowd] = []
        self._unmerged = 0

    def finish(self, crowd: Crowd) -> None:
        self._finished.append(crowd)
        self._unmerged += crowd.size
        if self._unmerged > 200_000 + self._finished[0].size:
            self.finished()

    def finished(self) -> Crowd:
        """The sessions that were followed to their end. Each place is an ending."""
        self._finished, self._unmerged = [Crowd.joined(self._finished).merged()], 0
        return self._finished[0]

    def prune(self, crowd: Crowd, played: int) -> None:
        """Stop following these sessions, and note the least and most that they could come to."""
        if crowd.size:
            self.any_pruned, self.longest = True, None
            self.pruned += float(np.sum(crowd.mass))
            if self.pruned > MOST_PRUNED:
                raise TooLarge.because(
                    f"more than {MOST_PRUNED:.0%} of the probability could not be followed"
                )
            self.outlook.add(crowd, played)
