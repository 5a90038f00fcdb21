"""The mean under a heavy tail, by importance sampling through the strategy's table.

Every outcome of every round is followed, with its exact chance, so no prize is too rare to be
counted. When that makes too many situations, a random few are kept, the more likely the more
they matter, and each is weighted up by the chance that it had: so the mean stays unbiased.
Independent copies of the whole process give the interval.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import attrs
import numpy as np

from agents.streams import Purpose, draw, root_key
from houseedge.engines.exact.rows import check_table
from houseedge.engines.exact.stepping import StateDistribution, Stepper, importance
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array, floats, shape

COPIES = 10
_STUDENT = 2.262157162798205
"""Standard errors in 95%, for that many copies."""
_BUDGET, _MOVES_TO_MAKE = 5_000_000, 150
_FIRST_WIDTH, _MAX_GROWTH, _MAX_WIDTH = 4, 20, 4_000
_ROUNDING = 1e-9


@attrs.frozen
class Estimate:
    """Of the net, in chips. `width` is how many situations a copy kept; None if it kept all."""

    mean: float
    error: float
    sd: float
    skewness: float
    width: int | None

    @property
    def margin(self) -> float:
        """Half of the 95% interval."""
        return _STUDENT * self.error + _ROUNDING * abs(self.mean)


def estimates(setup: Setup, seed: int) -> Iterator[Estimate]:
    """Ever better estimates, while a fixed amount of work lasts; none if sessions are too long.

    Raises `Untabulable` for a strategy with hidden state.
    """
    assumptions = Assumptions(setup)
    while True:
        with suppress(Revised):
            yield from _estimates(assumptions, seed)
            return


def _estimates(assumptions: Assumptions, seed: int) -> Iterator[Estimate]:
    if assumptions.setup.rules.rounds is None and (solved := _from_the_chain(assumptions)):
        yield solved
        return
    stepper, width = Stepper(assumptions), _FIRST_WIDTH
    for attempt in count():
        work, made = stepper.work, stepper.rows.made
        estimate = _estimate(stepper, width, root_key(seed, Purpose.ESTIMATION, attempt))
        if estimate is None:
            return
        if attempt == 0:
            check_table(stepper.rows.table)
        yield estimate[0]
        fixed = stepper.work - work - estimate[1]
        scaling = estimate[1] + _MOVES_TO_MAKE * (stepper.rows.made - made)
        growth = (_BUDGET - _spent(stepper) - fixed) / scaling
        growth = min(growth, _MAX_WIDTH / width, _MAX_GROWTH if attempt == 0 else math.inf)
        if estimate[0].width is None or growth < 2:
            return
        width = int(width * growth)


def _from_the_chain(assumptions: Assumptions) -> Estimate | None:
    """Sessions with no round limit are often too long to follow, yet make a small chain."""
    from houseedge.engines.exact.chain import solve_chain

    solution = solve_chain(stepper := Stepper(assumptions), _BUDGET)
    if solution is None or solution.any_pruned:
        return None
    check_table(stepper.rows.table)
    ended = solution.finished()
    nets = floats(ended.nets)
    return Estimate(float(np.sum(ended.mass * nets)), 0.0, *shape(nets, ended.mass), None)


def _spent(stepper: Stepper) -> int:
    return stepper.work + _MOVES_TO_MAKE * stepper.rows.made


def _estimate(stepper: Stepper, width: int, key: int) -> tuple[Estimate, int] | None:
    """An estimate, and the part of its work that grows with the width."""
    states, means, thinned, moves = StateDistribution.at_start(COPIES), np.zeros(COPIES), False, 0
    finished, turnover = [], 0.0
    for round in count(1):
        if states.size > width * COPIES:
            offsets = [draw(key, round * COPIES + copy) / 2**64 for copy in range(COPIES)]
            states, thinned = _thinned(stepper, states, width, np.array(offsets)), True
        if not states.size:
            break
        step = stepper.step(states, round, (2 * _BUDGET - _spent(stepper)) / _MOVES_TO_MAKE)
        if step.stuck.any() or _spent(stepper) > 2 * _BUDGET:
            return None
        moves += step.after.size * stepper.move_cost
        # Adding up each round's expected win is far steadier than averaging the final nets.
        wins = step.after.mass * floats(step.wins)
        means += np.bincount(step.after.copies, wins, COPIES)
        turnover += float(abs(wins).sum())
        finished.append(step.after.only(step.over))
        states = step.after.only(~step.over).merged()
        at_risk = np.sum(states.mass * abs(floats(states.nets))) + abs(wins).sum()
        if states.mass.sum() < 1e-13 and at_risk <= 1e-13 * turnover:
            break
    ended, mean = StateDistribution.joined(finished), float(means.mean())
    unit = max(float(abs(means).max()), 1.0)
    error = unit * float((means / unit).std(ddof=1)) / math.sqrt(COPIES)
    error += 1e-15 * turnover / COPIES  # what rounding can cost, where wins and losses cancel
    sd, skewness = shape(floats(ended.nets), ended.mass)
    return Estimate(mean, error, sd, skewness, width if thinned else None), moves


def _thinned(
    stepper: Stepper, states: StateDistribution, width: int, offsets: Array
) -> StateDistribution:
    """About `width` situations of each copy, by systematic sampling along their order."""
    copies, weights = states.copies, importance(stepper, states)
    chances = np.minimum(weights * width, 1)
    for _ in range(2):
        sure = np.bincount(copies, chances >= 1, COPIES)
        rest = np.bincount(copies, np.where(chances >= 1, 0, chances), COPIES)
        scale = np.maximum(width - sure, 1) / np.maximum(rest, 1e-200)
        chances = np.where(chances >= 1, 1, np.minimum(chances * scale[copies], 1))
    marks = np.cumsum(chances) + offsets[copies]
    kept = (chances >= 1) | (np.floor(marks) > np.floor(marks - chances))
    states = states.only(kept)
    return attrs.evolve(states, mass=states.mass / chances[kept])
