"""What a session is worth when it ends, in each position and at each balance."""

import math

import numpy as np

from agents.asking import explain
from games.errors import InputError, quote
from games.money import plain, to_credits
from houseedge.analysis.best_play.kernels import play_out
from houseedge.analysis.best_play.moves import Model
from houseedge.inputs.problems import Problem
from houseedge.stats.columns import Array

_DECIDED, _MAX_ROLLS = 1e-17, 10_000


def ending_values(model: Model) -> tuple[Array, float]:
    """The worth of making no more bets, with any that stand played out; and what to add to it.

    That offset keeps small differences between large balances out of the rounding.
    """
    problem, nets = model.problem, model.grid.nets()
    rules, offset = problem.rules, 0.0
    counted = np.minimum(nets, min(rules.stop_win or 0, 2**62)) if problem.capped else nets
    if problem.maximise == "goal":
        final = (nets >= rules.limits.stop_win).astype(float)
    elif problem.maximise == "mean":
        final = (counted - nets[0]) * float(rules.chip)
        offset = float((rules.bankroll + int(nets[0])) * rules.chip)
    elif problem.maximise == "log":
        with np.errstate(divide="ignore"):
            final = np.log1p(np.maximum(counted / rules.bankroll, -1))
        offset = math.log(rules.bankroll * rules.chip)
    else:
        distinct, places = np.unique(counted, return_inverse=True)
        final = np.array([_utility(problem, net) for net in distinct.tolist()])[places]
    return _played_out(model, final), offset


def _utility(problem: Problem, net: int) -> float:
    assert problem.utility is not None
    chips = problem.rules.bankroll + net
    try:
        worth = problem.utility(plain(to_credits(chips, problem.rules.chip)))
    except Exception as error:
        cause = f"fails with {explain(error)}"
    else:
        try:
            if math.isfinite(worth):
                return float(worth)
        except (TypeError, OverflowError):
            pass
        cause = f"is {quote(worth)}"
    raise InputError(
        f"the utility of a balance of {problem.credits(chips)} {cause}; it must be a finite number "
        "wherever a session can end (for the logarithm, use maximise='log')"
    )


def _played_out(model: Model, final: Array) -> Array:
    stands = np.array([bool(stakes) for _, stakes in model.positions])
    values, undecided = np.where(stands[:, None], 0.0, final), stands.astype(float)
    for _ in range(_MAX_ROLLS):
        if not len(waiting := np.flatnonzero(undecided > _DECIDED)):
            return values
        play_out(model.moves, waiting[::-1].copy(), values, undecided, np.empty(len(final)))
    wagers = ", ".join(model.positions[waiting[0]][0].wagers)
    raise InputError(f"a bet on {wagers} can stand almost for ever; leave it out with --on")
