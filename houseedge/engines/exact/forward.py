"""Carries probability forward a round at a time, and prunes only when it must."""

from collections import deque

import numpy as np

from houseedge.engines.exact.solution import MAX_PRUNED, Absorbed, max_made, too_large
from houseedge.engines.exact.stepping import StateDistribution, Stepper, importance
from houseedge.stats.columns import Array, floats

_HORIZON = 2_000
"""The budget is shared among at most this many rounds, as longer sessions tend to end early."""
_MIN_SHARES = 50
"""No round gets more than one such share of the budget, which bounds the memory."""
_FAR_TAIL, _LONG_PLAY_OUT = 2e-11, 15
"""With several standing bets: a chance not worth following, and the rounds' worth of budget that
is kept back to play the bets out."""
_MAX_RATIONED_LOSS, _NEGLIGIBLE, _PLAYED_OUT = 4e-6, 1e-20, 1e-18


def step_forward(stepper: Stepper, budget: int) -> Absorbed:
    solution, states, played = Absorbed(stepper), StateDistribution.at_start(), 0
    budgeting = _Budgeting(stepper, budget)
    stepper.rows.max_lost = 2 * MAX_PRUNED
    peaks: deque[int] = deque(maxlen=12)
    while states.size:
        pruned = solution.pruned
        if (kept := budgeting.affordable(states, played)) is not None:
            solution.prune(states.only(~kept), played)
            if not (states := states.only(kept)).size:
                break
        step = stepper.step(states, played + 1, budgeting.rows_allowed(played), merge=True)
        solution.prune(states.only(step.stuck), played)
        played += 1
        if (solution.pruned - pruned) * min(budgeting.left(played), 30) > MAX_PRUNED:
            raise too_large(stepper, f"by round {played:,} there are too many possible sessions")
        least = 0.5 if stepper.crowded else 2.0
        budgeting.branching = max(least, (len(step.source) + step.after.size) / 2 / states.size)
        solution.staked += float(np.sum(states.mass * step.staked))
        solution.rounds += float(np.sum(states.mass * step.rolls))
        if solution.longest is not None and step.rolls.any():
            solution.longest = played if step.rolls.max() == 1 else None
        solution.finish(step.after.only(step.over))
        states = step.after.only(~step.over).merged()
        if states.size and states.endings.all():
            peaks.append(states.nets.max())
            # No bet is added in a play-out, so what is left cannot grow to matter.
            if len(peaks) == peaks.maxlen and states.mass.sum() < _PLAYED_OUT:
                solution.longest, solution.endless_prizes = None, bool(peaks[-1] > peaks[0])
                break
    return solution


class _Budgeting:
    """Decides how much can be followed, so that the budget lasts to the end."""

    def __init__(self, stepper: Stepper, budget: int) -> None:
        self.branching = 2.0
        """Moves from each situation, as last seen."""
        self._stepper, self._budget, self._start = stepper, budget, stepper.work
        self._ration: float | None = None
        self._nodes: deque[int] = deque(maxlen=6)
        self._exploding = False

    def left(self, played: int) -> float:
        rounds = self._stepper.setup.rules.rounds
        play_out = _LONG_PLAY_OUT * self._stepper.crowded
        return np.inf if rounds is None else max(rounds - played, 1) + play_out

    def affordable(self, states: StateDistribution, played: int) -> Array | None:
        """Which situations to follow, or None for all."""
        spent, moves = self._stepper.work - self._start, states.size * self.branching
        if spent > self._budget:
            return np.zeros(states.size, bool)
        projected = spent + max(spent / max(played, 1), moves) * self.left(played)
        hopeless = spent > self._budget / 5 and projected > 4 * self._budget
        if hopeless and states.mass.sum() > 0.9:
            raise too_large(self._stepper, f"after {played:,} rounds most sessions are still going")
        share = (self._budget - spent) / min(self.left(played), _HORIZON)
        share = min(share, self._budget / _MIN_SHARES)
        if self._stepper.crowded and projected > self._budget:
            # The nets spread evenly, so the tails are many situations and next to no probability.
            likely: Array = states.mass > _FAR_TAIL
            fits = np.count_nonzero(likely) * self.branching <= share
            return likely if fits else self._heaviest(states.mass, share)
        if self._ration is None and moves > share:
            # The answer will be bounds now in any case, and the whole share often adds little.
            self._ration = share / 5
        if self._ration is not None and moves > self._ration:
            weights = importance(self._stepper, states) + 10 * states.mass / (
                states.mass.sum() or 1
            )
            kept = self._heaviest(weights, self._ration)
            return (
                kept
                if states.mass[~kept].sum() < _MAX_RATIONED_LOSS
                else self._heaviest(weights, share)
            )
        if projected > self._budget:
            matters: Array = states.mass * (1 + abs(floats(states.nets))) > _NEGLIGIBLE
            return matters
        return None

    def _heaviest(self, weights: Array, moves: float) -> Array:
        keep = min(len(weights), max(1, int(moves / self.branching)))
        kept = np.zeros(len(weights), bool)
        kept[np.argpartition(-weights, keep - 1)[:keep]] = True
        return kept

    def rows_allowed(self, played: int) -> float:
        """Rows are made freely, until they run short or the strategy's memory plainly explodes."""
        rows, allowed = self._stepper.rows, max_made(self._budget)
        self._nodes.append(rows.nodes.size)
        self._exploding |= rows.nodes.size > max(allowed / 20, 1.5 * self._nodes[0])
        left = allowed - rows.made
        even = left / min(self.left(played), _HORIZON)
        return even / 3 if self._exploding else max(even, left - allowed / 4)
