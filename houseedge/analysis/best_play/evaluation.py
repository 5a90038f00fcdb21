"""What a policy with no round limit is worth, in every situation."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from games.errors import InputError
from houseedge.analysis.best_play.moves import Model
from houseedge.stats.columns import Array

_SMALL = 2_000
_MAX_ITERATIONS, _CONVERGED = 3_000, 2e-16
_MAX_RESIDUAL = 1e-9


def evaluate(model: Model, choice: Array, values: Array) -> None:
    """Replace the values of the situations that play on. They start as a first guess."""
    positions, columns = np.nonzero(choice)
    numbers = model.numbers(positions, choice[positions, columns])
    columns += model.spans[0].start
    source, chance, targets, after = model.branches(columns, numbers)
    size, index = len(numbers), np.full(values.shape, -1, np.int32)
    index[positions, columns] = np.arange(size)
    following = index[targets, after]
    # A roll that changes nothing is left out, and the other chances are scaled up to 1.
    chance[following == source] = 0
    chance /= np.bincount(source, chance, size)[source]
    ends, goes_on = following < 0, (following >= 0) & (chance > 0)
    ending = np.bincount(source[ends], chance[ends] * values[targets[ends], after[ends]], size)
    flows = sparse.csr_array(
        (chance[goes_on], (source[goes_on], following[goes_on])), shape=(size, size)
    )
    values[positions, columns] = _solved(flows, ending, values[positions, columns])


def _solved(flows: "sparse.csr_array[Any]", ending: Array, guess: Array) -> Array:
    """Solve `values = flows @ values + ending`."""
    size = len(ending)
    entered = np.flatnonzero(np.bincount(flows.indices, minlength=size))
    if not len(entered):
        return ending
    if len(entered) < 0.9 * size:
        # Most positions of standing bets are never entered, and follow from those that are.
        guess[entered] = _solved(flows[entered][:, entered], ending[entered], guess[entered])
        return np.asarray(flows @ guess + ending)
    # Long jumps fill in the factors of a large system, but they also make the sessions short.
    jumps = abs(flows.indices - np.repeat(np.arange(size), np.diff(flows.indptr)))
    if size > _SMALL and jumps.mean() > _SMALL / 20:
        for iteration in range(_MAX_ITERATIONS):
            before, guess = guess, flows @ guess + ending
            if iteration % 20 == 0 and (abs(guess - before) <= _CONVERGED * abs(guess)).all():
                return np.asarray(guess)
    try:
        matrix = sparse.csc_array(sparse.eye_array(size) - flows)
        values: Array = splu(matrix, diag_pivot_thresh=0).solve(ending)
        if abs(matrix @ values - ending).max() <= _MAX_RESIDUAL * abs(ending).max():
            return values
    except RuntimeError:  # singular, to floating point
        pass
    raise InputError("the best sessions are too long to work out; set a number of rounds")
