"""Carries probability forward a round at a time, and prunes only when it must."""

import numpy as np

from houseedge.engines.exact.account import MOVES_TO_MAKE, Account, TooLarge
from houseedge.engines.exact.crowd import Crowd, floats
from houseedge.engines.exact.stepping import Stepper, importance
from houseedge.engines.table.layout import Array

_HORIZON = 2_000
"""The budget is shared among at most this many rounds, as longer sessions tend to end early."""
_FEWEST_SHARES = 50
"""No round gets more than one such share of the budget, which bounds the memory."""
_NEGLIGIBLE = 1e-20
_PLAYED_OUT = 1e-18


def push(stepper: Stepper, budget: int) -> Account:
    account, crowd, played = Account(stepper), Crowd.at_start(), 0
    pacing = _Pacing(stepper, budget)
    while crowd.size:
        kept = pacing.affordable(crowd, played)
        if kept is not None:
            account.prune(crowd.only(~kept), played)
            crowd = crowd.only(kept)
            if not crowd.size:
                break
        step = stepper.step(crowd, played + 1, pacing.most_made(played))
        account.prune(crowd.only(step.stuck), played)
        pacing.fan = max(2.0, step.after.size / crowd.size)
        played += 1
        account.staked += float(np.sum(crowd.mass * step.staked))
        account.rounds += float(np.sum(crowd.mass * step.rolls))
        if account.longest is not None and step.rolls.any():
            account.longest = played if step.rolls.max() == 1 else None
        account.finish(step.after.only(step.over))
        before, crowd = crowd, step.after.only(~step.over).merged()
        if crowd.size and crowd.endings.all() and crowd.mass.sum() < _PLAYED_OUT:
            # No bet is added in a play-out, so what is left cannot grow to matter.
            account.longest = None
            account.endless_prizes = bool(crowd.nets.max() > before.nets.max())
            break
    return account


class _Pacing:
    """Decides how much can be followed, so that the budget lasts to the end."""

    def __init__(self, stepper: Stepper, budget: int) -> None:
        self.fan = 2.0
        """Moves from each situation, as last seen."""
        self._stepper, self._budget = stepper, budget
        self._rounds = stepper.setup.rules.rounds
        self._start = stepper.work
        self._ration: float | None = None
        self._exploding = False
        self._nodes = stepper.rows.nodes.size

    def _left(self, played: int) -> float:
        return np.inf if self._rounds is None else max(self._rounds - played, 1)

    def affordable(self, crowd: Crowd, played: int) -> Array | None:
        """Which situations to follow, or None for all."""
        spent, moves = self._stepper.work - self._start, crowd.size * self.fan
        if spent > self._budget:
            return np.zeros(crowd.size, bool)
        projected = spent + max(spent / max(played, 1), moves) * self._left(played)
        hopeless = spent > self._budget / 5 and projected > 4 * self._budget
        if hopeless and crowd.mass.sum() > 0.9:
            raise TooLarge.because(f"after {played:,} rounds most sessions are still going")
        share = (self._budget - spent) / min(self._left(played), _HORIZON)
        share = min(share, self._budget / _FEWEST_SHARES)
        if self._ration is None and moves > share:
            # The answer will be bounds now in any case, and the whole share would add little.
            self._ration = share / 5
        if self._ration is not None and moves > self._ration:
            keep = max(1, int(self._ration / self.fan))
            weights = importance(self._stepper, crowd) + 10 * crowd.mass / (crowd.mass.sum() or 1)
            kept = np.zeros(crowd.size, bool)
            kept[np.argpartition(-weights, keep - 1)[:keep]] = True
            return kept
        if projected > self._budget:
            matters: Array = crowd.mass * (1 + abs(floats(crowd.nets))) > _NEGLIGIBLE
            return matters
        return None

    def most_made(self, played: int) -> float:
        """Rows are made freely, until they run short or the strategy's memory plainly explodes."""
        rows, rounds = self._stepper.rows, min(self._left(played), _HORIZON)
        allowed = max(self._budget / MOVES_TO_MAKE, 10_000)
        left, new_nodes = allowed - rows.made, rows.nodes.size - self._nodes
        self._nodes = rows.nodes.size
        self._exploding |= new_nodes * min(rounds, 100) > 2 * allowed and new_nodes > 500
        return max(left / rounds, 0 if self._exploding else left - allowed / 4)
