"""Where all of the probability went, and the budget for finding out."""

import numpy as np

from agents.visit import Ending
from games.errors import InputError
from houseedge.engines.exact.bounds import PrunedBounds
from houseedge.engines.exact.distribution import StateDistribution
from houseedge.engines.exact.stepping import Stepper

BUDGET = 80_000_000
"""Moves: one outcome of one round from one situation."""
MAX_PRUNED = 0.01
_MANY_ROWS = 200
_OWN_STOPS = (
    "if it leaves at a profit or a loss, take that test out of the class and give --stop-win and "
    "--stop-loss instead"
)


def max_made(budget: int) -> float:
    """How many rows and edges a budget allows. Each takes Python as long as hundreds of moves."""
    return max(budget / 400, 10_000)


def too_large(stepper: Stepper, cause: str) -> InputError:
    table, first = stepper.rows.table, ""
    if max(len(table.rows), len(table.nodes)) > _MANY_ROWS and (blamed := table.blame()):
        cause = f"{table.setup.name} has too many states, as {blamed}"
        if any(row.ending == Ending.LEFT for row in table.rows):
            first = f"{_OWN_STOPS}; otherwise "
    return InputError(
        f"too large to solve exactly: {cause}; {first}use simulate, or try fewer rounds, a "
        "larger chip, a stop-win or a larger budget"
    )


class Solution:
    """Totals in chips. `staked` and `rounds` leave out what pruned sessions would go on to do."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self.staked = self.rounds = self.pruned = 0.0
        self.longest: int | None = 0
        self.any_pruned = False
        self.endless_prizes = False
        """Whether a standing bet can go on winning for ever, so that there is no best net."""
        self.method = "probability was carried through every round"
        self.pruned_bounds = PrunedBounds(stepper)
        self._finished: list[StateDistribution] = []
        self._unmerged = 0

    def finish(self, states: StateDistribution) -> None:
        self._finished.append(states)
        self._unmerged += states.size
        if self._unmerged > 200_000 + self._finished[0].size:
            self.finished()

    def finished(self) -> StateDistribution:
        """The sessions that were followed to their end. Each place is an ending."""
        self._finished, self._unmerged = [StateDistribution.joined(self._finished).merged()], 0
        return self._finished[0]

    def prune(self, states: StateDistribution, played: int) -> None:
        """Stop following these sessions, and note the least and most that they could come to."""
        if states.size:
            self.any_pruned, self.longest = True, None
            self.pruned += float(np.sum(states.mass))
            if self.pruned > MAX_PRUNED:
                raise too_large(
                    self._stepper,
                    f"more than {MAX_PRUNED:.0%} of the probability could not be followed",
                )
            self.pruned_bounds.add(states, played)
