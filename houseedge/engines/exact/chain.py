"""Sessions with no round limit, as an absorbing Markov chain."""

from itertools import count
from typing import Any

import attrs
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import LinearOperator, gmres, spilu, splu

from games.errors import InputError
from houseedge.engines.exact.solution import Absorbed, max_made
from houseedge.engines.exact.stepping import StateDistribution, Stepper
from houseedge.stats.columns import Array

_MOVES_A_STATE = 400
_NEGLIGIBLE, _TOLERABLE = 1e-15, 1e-6
_MAX_RESIDUAL = 1e-9
_SMALL = 3_000


@attrs.frozen
class _Layer:
    """The moves from the situations first met in one round. Situations go by their numbers."""

    staked: Array
    rolls: Array
    sources: Array
    targets: Array
    chances: Array
    exit_sources: Array
    exits: StateDistribution


def solve_chain(stepper: Stepper, budget: int) -> Absorbed | None:
    """None if the strategy reads the round, or if too much lies beyond what could be mapped."""
    numbers = {(0, 0): 0}
    layers: list[_Layer] = []
    frontier, first = StateDistribution.at_start(), 0
    rules, allowed = stepper.setup.rules, max_made(budget) * 3 / 4
    # Without a limit on both sides the situations seldom end, so look sooner for enough of them.
    fenced = rules.stop_win is not None and (rules.credit is not None or rules.stop_loss)
    review = 4096 if fenced else 64
    for round in count(1):
        step = stepper.step(frontier, round, allowed - stepper.rows.made)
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
        if stepper.rows.nodes.size > allowed / 20:
            break
        if round == review:
            review *= 2
            if solution := _absorb(stepper, layers, frontier, budget, _NEGLIGIBLE):
                return solution
    return _absorb(stepper, layers, frontier, budget, _TOLERABLE) if layers else None


def _absorb(
    stepper: Stepper,
    layers: list[_Layer],
    frontier: StateDistribution,
    budget: int,
    max_pruned: float,
) -> Absorbed | None:
    """Solve for the expected visits to each situation. Those on the frontier are pruned."""
    *parts, all_exits = zip(*(attrs.astuple(layer, recurse=False) for layer in layers), strict=True)
    staked, rolls, sources, targets, chances, exit_sources = map(np.concatenate, parts)
    exits, mapped = StateDistribution.joined(all_exits), len(staked)
    size = mapped + frontier.size
    _refuse_endless(sources, targets, np.append(exit_sources, np.arange(mapped, size)), size)
    # The diagonal is summed from the ways out, as 1 - p loses the digits of a rare way out.
    away = sources != targets
    leaving = np.bincount(sources[away], chances[away], size).astype(float)
    leaving += np.bincount(exit_sources, exits.mass, size)
    leaving[mapped:] = 1
    flows = sparse.csc_array((chances[away], (targets[away], sources[away])), shape=(size, size))
    if (visits := _visits(flows, leaving, budget)) is None:
        return None
    absorbed, beyond = visits[exit_sources] * exits.mass, visits[mapped:]
    if beyond.sum() > max_pruned:
        return None
    solution = Absorbed(stepper)
    solution.method = f"an absorbing chain of {mapped:,} states was solved"
    solution.staked = float(np.sum(visits[:mapped] * staked))
    solution.rounds, solution.longest = float(np.sum(visits[:mapped] * rolls)), None
    solution.finish(attrs.evolve(exits, mass=np.maximum(absorbed, 0)))
    solution.prune(attrs.evolve(frontier, mass=np.maximum(beyond, 0)), len(layers))
    return solution


def _visits(flows: "sparse.csc_array[Any]", leaving: Array, budget: int) -> Array | None:
    """Solve `leaving * visits = flows @ visits + start`, by whichever way is sure to be quick.

    The residual is probability put in the wrong place, so it bounds the error in any chance.
    """
    size = len(leaving)
    start, matrix = np.zeros(size), sparse.csc_array(sparse.diags_array(leaving) - flows)
    start[0] = 1
    if size > _SMALL:
        # Factors of a large chain can fill in without limit. Short sessions need none.
        visits, moving = np.zeros(size), start
        for _ in range(min(2 * budget // (flows.nnz + size), 5_000)):
            visits += (moving := moving / leaving)
            if (moving := flows @ moving).sum() < 1e-20:
                return visits
    try:
        if size <= _SMALL:
            visits = splu(matrix, diag_pivot_thresh=0).solve(start)
        else:
            rough = spilu(matrix, drop_tol=1e-12, fill_factor=10, diag_pivot_thresh=0).solve
            helper = LinearOperator(matrix.shape, rough, dtype=float)
            visits = gmres(matrix, start, rough(start), rtol=1e-14, M=helper, maxiter=5)[0]
    except RuntimeError:  # singular, to floating point
        return None
    return visits if abs(matrix @ visits - start).sum() < _MAX_RESIDUAL else None


def _refuse_endless(sources: Array, targets: Array, ends: Array, size: int) -> None:
    """Every situation must have some way to an end: walk back from the ends, as one more node."""
    pairs = np.append(targets, np.full(len(ends), size)), np.append(sources, ends)
    backwards = sparse.csr_array((np.ones(len(pairs[0])), pairs), shape=(size + 1, size + 1))
    if len(breadth_first_order(backwards, size, return_predecessors=False)) <= size:
        raise InputError(
            "some sessions would never end, as the strategy comes to a point where it can "
            "neither win nor lose enough; set a number of rounds, or have it return Leave()"
        )
