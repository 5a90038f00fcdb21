"""Carries probability forward a round at a time, and prunes only when it must."""

from collections import deque

import numpy as np

from houseedge.engines.exact.account import MOST_PRUNED, Account, TooLarge, most_made
from houseedge.engines.exact.crowd import Crowd
from houseedge.engines.exact.stepping import Stepper, importance
from houseedge.engines.table.layout import Array
from houseedge.shapes import floats

_HORIZON = 2_000
"""The budget is shared among at most this many rounds, as longer sessions tend to end early."""
_FEWEST_SHARES = 50
"""No round gets more than one such share of the budget, which bounds the memory."""
_SLIGHT, _NEGLIGIBLE, _PLAYED_OUT = 4e-6, 1e-20, 1e-18


def push(stepper: Stepper, budget: int) -> Account:
    account, crowd, played = Account(stepper), Crowd.at_start(), 0
    pacing = _Pacing(stepper, budget)
    peaks: deque[int] = deque(maxlen=12)
    while crowd.size:
        pruned = account.pruned
        if (kept := pacing.affordable(crowd, played)) is not None:
            account.prune(crowd.only(~kept), played)
            if not (crowd := crowd.only(kept)).size:
                break
        step = stepper.step(crowd, played + 1, pacing.rows_allowed(played))
        account.prune(crowd.only(step.stuck), played)
        played += 1
        if (account.pruned - pruned) * min(pacing.left(played), 30) > MOST_PRUNED:
            raise TooLarge.because(f"by round {played:,} there are too many possible sessions")
        pacing.fan = max(2.0, step.after.size / crowd.size)
        account.staked += float(np.sum(crowd.mass * step.staked))
        account.rounds += float(np.sum(crowd.mass * step.rolls))
        if account.longest is not None and step.rolls.any():
            account.longest = played if step.rolls.max() == 1 else None
        account.finish(step.after.only(step.over))
        crowd = step.after.only(~step.over).merged()
        if crowd.size and crowd.endings.all():
            peaks.append(crowd.nets.max())
            # No bet is added in a play-out, so what is left cannot grow to matter.
            if len(peaks) == peaks.maxlen and crowd.mass.sum() < _PLAYED_OUT:
                account.longest, account.endless_prizes = None, bool(peaks[-1] > peaks[0])
                break
    return account


class _Pacing:
    """Decides how much can be followed, so that the budget lasts to the end."""

    def __init__(self, stepper: Stepper, budget: int) -> None:
        self.fan = 2.0
        """Moves from each situation, as last seen."""
        self._stepper, self._budget, self._start = stepper, budget, stepper.work
        self._ration: float | None = None
        self._nodes: deque[int] = deque(maxlen=6)
        self._exploding = False

    def left(self, played: int) -> float:
        rounds = self._stepper.setup.rules.rounds
        return np.inf if rounds is None else max(rounds - played, 1)

    def affordable(self, crowd: Crowd, played: int) -> Array | None:
        """Which situations to follow, or None for all."""
        spent, moves = self._stepper.work - self._start, crowd.size * self.fan
        if spent > self._budget:
            return np.zeros(crowd.size, bool)
        projected = spent + max(spent / max(played, 1), moves) * self.left(played)
        hopeless = spent > self._budget / 5 and projected > 4 * self._budget
        if hopeless and crowd.mass.sum() > 0.9:
            raise TooLarge.because(f"after {played:,} rounds most sessions are still going")
        share = (self._budget - spent) / min(self.left(played), _HORIZON)
        share = min(share, self._budget / _FEWEST_SHARES)
        if self._ration is None and moves > share:
            # The answer will be bounds now in any case, and the whole share often adds little.
            self._ration = share / 5
        if self._ration is not None and moves > self._ration:
            weights = importance(self._stepper, crowd) + 10 * crowd.mass / (crowd.mass.sum() or 1)
            kept = self._heaviest(weights, self._ration)
            return kept if crowd.mass[~kept].sum() < _SLIGHT else self._heaviest(weights, share)
        if projected > self._budget:
            matters: Array = crowd.mass * (1 + abs(floats(crowd.nets))) > _NEGLIGIBLE
            return matters
        return None

    def _heaviest(self, weights: Array, moves: float) -> Array:
        keep = min(len(weights), max(1, int(moves / self.fan)))
        kept = np.zeros(len(weights), bool)
        kept[np.argpartition(-weights, keep - 1)[:keep]] = True
        return kept

    def rows_allowed(self, played: int) -> float:
        """Rows are made freely, until they run short or the strategy's memory plainly explodes."""
        rows, allowed = self._stepper.rows, most_made(self._budget)
        self._nodes.append(rows.nodes.size)
        self._exploding |= rows.nodes.size > max(allowed / 20, 1.5 * self._nodes[0])
        left = allowed - rows.made
        even = left / min(self.left(played), _HORIZON)
        return even / 3 if self._exploding else max(even, left - allowed / 4)
