"""The best move in every situation: by backward induction, or with no round limit by policy
iteration. Of moves that are equally good, leaving comes first, and then the smallest stake."""

from collections.abc import Iterator

import attrs
import numpy as np

from houseedge.analysis.best_play.kernels import improve
from houseedge.analysis.best_play.moves import Model
from houseedge.analysis.best_play.objectives import ending_values
from houseedge.stats.columns import Array

_LEAST_SWEEPS, _MOST_SWEEPS, _EVALUATION_COST = 1, 1_000, 3_000
"""An evaluation costs about as much as trying this many moves in every situation."""


@attrs.frozen
class Found:
    """`values` are those of the first round's balances, with no bet standing.

    `choices` has an array for each of the model's spans: by position and column of the span.
    """

    values: Array
    choices: list[Array]


def search(model: Model) -> Found:
    values, offset = ending_values(model)
    kind = np.min_scalar_type(int(np.diff(model.moves.first_move).max()))
    rounds = _backwards(model, values) if model.problem.rules.rounds else [_iterate(model, values)]
    choices = [choice.astype(kind) for choice in rounds]
    return Found(values[0, model.spans[0]] + offset, choices[::-1])


def _backwards(model: Model, values: Array) -> Iterator[Array]:
    """Each round's choices, from the last. The values become those of the first."""
    widest, worth = model.spans[-1], np.empty(model.grid.width)
    leaving = values[:, widest].copy()
    for span in reversed(model.spans):
        best = leaving[:, span.start - widest.start : span.stop - widest.start].copy()
        choice = np.zeros(best.shape, np.int64)
        improve(model.moves, values, span.start, best, choice, worth)
        values[:, span] = best
        yield choice


def _iterate(model: Model, values: Array) -> Array:
    """Start by leaving everywhere, and change a move only for a better one.

    So every policy on the way ends its sessions, and can be evaluated as a linear system.
    """
    from houseedge.analysis.best_play.evaluation import evaluate  # loads SciPy

    [span], worth = model.spans, np.empty(model.grid.width)
    known = values[:, span].copy()
    choice = np.zeros(known.shape, np.int64)
    moves_each = len(model.wager) // len(known) + 10
    most, sweeps = min(max(_EVALUATION_COST // moves_each, _LEAST_SWEEPS), _MOST_SWEEPS), 1
    while True:
        best = known.copy()
        for sweep in range(sweeps):
            improve(model.moves, values, span.start, best, choice, worth)
            if not sweep and np.array_equal(best, known):
                return choice
            values[:, span] = best
        evaluate(model, choice, values)
        before, known = known, values[:, span].copy()
        if _progress(before, known) <= 0:  # all that changes now is rounding
            return choice
        sweeps = min(2 * sweeps, most)


def _progress(before: Array, after: Array) -> float:
    """The sum of the relative gains, so that a gain in a tiny chance counts in full."""
    changed = before != after
    before, after = np.nan_to_num(before[changed], neginf=-1e300), after[changed]
    return float(np.sum((after - before) / (abs(after) + abs(before))))
