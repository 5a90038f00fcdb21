"""Sessions with no round limit, as an absorbing Markov chain."""

from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from games.errors import InputError
from houseedge.engines.exact.account import MOVES_TO_MAKE, Account
from houseedge.engines.exact.crowd import Crowd
from houseedge.engines.exact.stepping import Stepper
from houseedge.engines.table.layout import Array

_MOVES_A_STATE = 400
_NEGLIGIBLE, _TOLERABLE = 1e-15, 1e-6
_MOST_IMBALANCE = 1e-9


class _Layer(NamedTuple):
    """The moves from the situations first met in one round. Situations go by their numbers."""

    staked: Array
    rolls: Array
    sources: Array
    targets: Array
    chances: Array
    exit_sources: Array
    exits: Crowd


def solve_chain(stepper: Stepper, budget: int) -> Account | None:
    """None if the strategy reads the round, or if too much lies beyond what could be mapped."""
    numbers = {(0, 0): 0}
    layers: list[_Layer] = []
    frontier, first = Crowd.at_start(), 0
    most_made = max(budget / MOVES_TO_MAKE, 10_000) * 3 / 4
    # With no stop-win there is seldom an end to the situations, so look sooner for enough.
    review = 64 if stepper.setup.rules.stop_win is None else 4096
    for round in count(1):
        step = stepper.step(frontier, round, most_made - stepper.rows.made)
        if stepper.rows.reads_round:
            return None
        if step.stuck.any():
            break
        going, known = step.after.only(~step.over), len(numbers)
        keys = zip(going.places.tolist(), going.nets.tolist(), strict=True)
        targets = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        sources, exits = step.source + first, step.after.only(step.over)
        moves = sources[~step.over], targets, going.mass
        layers.append(_Layer(step.staked, step.rolls, *moves, sources[step.over], exits))
        met, where = np.unique(targets, return_index=True)
        frontier, first = going.only(where[met >= known]), known
        frontier.mass[:] = 1
        if not frontier.size or len(numbers) > budget / _MOVES_A_STATE or stepper.work > budget:
            break
        if stepper.rows.nodes.size > most_made / 10:
            break
        if round == review:
            review *= 2
            if account := _absorb(stepper, layers, frontier, _NEGLIGIBLE):
                return account
    return _absorb(stepper, layers, frontier, _TOLERABLE) if layers else None


def _absorb(
    stepper: Stepper, layers: list[_Layer], frontier: Crowd, most_pruned: float
) -> Account | None:
    """Solve for the expected visits to each situation. Those on the frontier are pruned."""
    *parts, all_exits = zip(*layers, strict=True)
    staked, rolls, sources, targets, chances, exit_sources = map(np.concatenate, parts)
    exits, mapped = Crowd.joined(all_exits), len(staked)
    size = mapped + frontier.size
    _refuse_endless(sources, targets, np.append(exit_sources, np.arange(mapped, size)), size)
    # The diagonal is summed from the ways out, as 1 - p loses the digits of a rare way out.
    away = sources != targets
    leaving = np.bincount(sources[away], chances[away], size).astype(float)
    leaving += np.bincount(exit_sources, exits.mass, size)
    leaving[mapped:] = 1
    flows = sparse.csc_array((chances[away], (targets[away], sources[away])), shape=(size, size))
    start = np.zeros(size)
    start[0] = 1
    try:
        factors = splu(sparse.csc_array(sparse.diags_array(leaving) - flows), diag_pivot_thresh=0)
        visits = factors.solve(start)
    except RuntimeError:  # singular, to floating point
        visits = np.full(size, np.nan)
    absorbed, beyond = visits[exit_sources] * exits.mass, visits[mapped:]
    if not abs(absorbed.sum() + beyond.sum() - 1) < _MOST_IMBALANCE:
        raise InputError(
            "sessions last too long for floating point to solve them; set a number of rounds, "
            "or a nearer stop-win and stop-loss"
        )
    if beyond.sum() > most_pruned:
        return None
    account = Account(stepper)
    account.method = f"an absorbing chain of {mapped:,} states was solved"
    account.staked = float(np.sum(visits[:mapped] * staked))
    account.rounds, account.longest = float(np.sum(visits[:mapped] * rolls)), None
    account.finish(exits._replace(mass=np.maximum(absorbed, 0)))
    account.prune(frontier._replace(mass=np.maximum(beyond, 0)), len(layers))
    return account


def _refuse_endless(sources: Array, targets: Array, ends: Array, size: int) -> None:
    """Every situation must have some way to an end: walk back from the ends, as one more node."""
    pairs = np.append(targets, np.full(len(ends), size)), np.append(sources, ends)
    backwards = sparse.csr_array((np.ones(len(pairs[0])), pairs), shape=(size + 1, size + 1))
    if len(breadth_first_order(backwards, size, return_predecessors=False)) <= size:
        raise InputError(
            "some sessions would never end, as the strategy comes to a point where it can "
            "neither win nor lose enough; set a number of rounds, or have it return Leave()"
        )
