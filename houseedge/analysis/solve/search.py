"""The best move in every situation, starting from what a session is worth when it ends.

It is found by backward induction, or with no round limit by policy iteration. Of moves that are
equally good, leaving comes first, and then the smallest stake.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from agents.policy import Move, Policy, PolicyTable, Situation, state_name
from agents.strategy import Leave
from agents.strategy_calls import explain
from games.errors import InputError, quote
from games.money import plain, to_credits
from houseedge.analysis.solve.kernels import improve, play_out
from houseedge.analysis.solve.moves import LEAVE, DecisionProcess
from houseedge.inputs.policies import policy_terms
from houseedge.inputs.problems import Problem
from houseedge.stats.columns import Array

_LEAST_SWEEPS, _MOST_SWEEPS, _EVALUATION_COST = 1, 1_000, 3_000
"""An evaluation costs about as much as trying this many moves in every situation."""
_DECIDED, _MAX_ROLLS = 1e-17, 10_000
_SMALL = 2_000
_MAX_ITERATIONS, _CONVERGED = 3_000, 2e-16
_MAX_RESIDUAL = 1e-9


def search(model: DecisionProcess) -> tuple[Array, Policy]:
    """The values of the first round's balances with no bet standing, and the best play."""
    values, offset = _ending_values(model)
    kind = np.min_scalar_type(int(np.diff(model.moves.first_move).max()))
    rounds = _backwards(model, values) if model.problem.rules.rounds else [_iterate(model, values)]
    choices = [choice.astype(kind) for choice in rounds]
    return values[0, model.spans[0]] + offset, _policy(model, choices[::-1])


def _backwards(model: DecisionProcess, values: Array) -> Iterator[Array]:
    """Each round's choices, from the last. The values become those of the first."""
    widest, worth = model.spans[-1], np.empty(model.grid.width)
    leaving = values[:, widest].copy()
    for span in reversed(model.spans):
        best = leaving[:, span.start - widest.start : span.stop - widest.start].copy()
        choice = np.zeros(best.shape, np.int64)
        improve(model.moves, values, span.start, best, choice, worth)
        values[:, span] = best
        yield choice


def _iterate(model: DecisionProcess, values: Array) -> Array:
    """Start by leaving everywhere, and change a move only for a better one.

    So every policy on the way ends its sessions, and can be evaluated as a linear system.
    """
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
        _evaluate(model, choice, values)
        before, known = known, values[:, span].copy()
        if _progress(before, known) <= 0:  # all that changes now is rounding
            return choice
        sweeps = min(2 * sweeps, most)


def _progress(before: Array, after: Array) -> float:
    """The sum of the relative gains, so that a gain in a tiny chance counts in full."""
    changed = before != after
    before, after = np.nan_to_num(before[changed], neginf=-1e300), after[changed]
    return float(np.sum((after - before) / (abs(after) + abs(before))))


def _ending_values(model: DecisionProcess) -> tuple[Array, float]:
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


def _played_out(model: DecisionProcess, final: Array) -> Array:
    stands = np.array([bool(stakes) for _, stakes in model.positions])
    values, undecided = np.where(stands[:, None], 0.0, final), stands.astype(float)
    for _ in range(_MAX_ROLLS):
        if not len(waiting := np.flatnonzero(undecided > _DECIDED)):
            return values
        play_out(model.moves, waiting[::-1].copy(), values, undecided, np.empty(len(final)))
    wagers = ", ".join(model.positions[waiting[0]][0].wagers)
    raise InputError(f"a bet on {wagers} can stand almost for ever; leave it out with --on")


def _evaluate(model: DecisionProcess, choice: Array, values: Array) -> None:
    """Replace the values of the situations that play on. They start as a first guess."""
    from scipy import sparse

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


def _solved(flows: Any, ending: Array, guess: Array) -> Array:
    """Solve `values = flows @ values + ending`."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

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


def _policy(model: DecisionProcess, choices: list[Array]) -> Policy:
    """It lists what the best play can lead to, from any balance with no bet standing.

    `choices` has an array for each of the model's spans: by position and column of the span.
    """
    rules, positions = model.problem.rules, model.positions
    cells = list(_reached(model, choices))
    round_starts = np.cumsum([0, *(len(each[0]) for each in cells[:-1])])
    position, column, own = map(np.concatenate, zip(*cells, strict=True))
    # An entry is a run of balances that make the same move in one situation.
    new_situation = np.append(True, position[1:] != position[:-1])
    new_situation[round_starts] = True
    starts = np.flatnonzero(new_situation | np.append(True, own[1:] != own[:-1]))
    position, lasts = position[starts], np.append(starts[1:], len(own)) - 1
    in_hand = rules.bankroll - np.array([sum(stakes) for _, stakes in positions])[position]
    lows, highs = (model.grid.nets()[column[ends]] + in_hand for ends in (starts, lasts))
    picks, moves = _listed(model, model.numbers(position, own[starts]))

    firsts, names = np.flatnonzero(new_situation[starts]), _names(model)
    rounds = np.searchsorted(round_starts, starts[firsts], side="right") - 1
    ranges = pairwise([*firsts.tolist(), len(starts)])
    situations = {}
    for played, number, bounds in zip(
        rounds.tolist(), position[firsts].tolist(), ranges, strict=True
    ):
        (state, wagers), stakes = positions[number]
        standing = tuple(zip(wagers, (to_credits(s, rules.chip) for s in stakes), strict=True))
        left = rules.rounds and rules.rounds - played
        situations[Situation(left, names[state], standing)] = range(*bounds)
    entries = _packed(lows), _packed(highs), _packed(picks)
    terms = policy_terms(model.problem.game, rules)
    return Policy(PolicyTable(terms, rules.chip, rules.rounds, situations, *entries, moves))


def _packed(numbers: Array) -> Sequence[int]:
    return array("q", numbers.astype(np.int64).tobytes())


def _listed(model: DecisionProcess, numbers: Array) -> tuple[Array, tuple[Move, ...]]:
    """The moves that are used, and each number's place among them."""
    moves: dict[Move, int] = {Leave(): 0}
    places = np.zeros(len(model.wager) + 1, int)  # the last is for LEAVE
    for number in np.flatnonzero(np.bincount(numbers[numbers != LEAVE])).tolist():
        places[number] = moves.setdefault(model.move(number), len(moves))
    return places[numbers], tuple(moves)


def _names(model: DecisionProcess) -> dict[object, str]:
    names: dict[object, str] = {each.state: state_name(each.state) for each, _ in model.positions}
    if len(set(names.values())) < len(names):
        listed = list(names.values())
        twice = next(name for name in listed if listed.count(name) > 1)
        raise InputError(f"two states of the game print as {quote(twice)}; give each its own text")
    return names


def _reached(model: DecisionProcess, choices: list[Array]) -> Iterator[tuple[Array, Array, Array]]:
    """For each round, the positions and columns that can come up, and the choices there."""
    ahead: list[Array] = [np.zeros(0, int)] * 2
    only, every = np.zeros(model.grid.width, np.int8), np.arange(model.grid.width, dtype=np.int32)
    for span, choice in zip(model.spans, choices, strict=True):
        if len(choice) == 1:
            yield only[span], every[span], choice[0]
            continue
        reached = np.zeros(choice.shape, bool)
        fresh = _arrivals(span, reached, *ahead)
        fresh[0] = True
        while fresh.any():
            reached |= fresh
            positions, columns = np.nonzero(fresh & (choice > 0))
            numbers = model.numbers(positions, choice[positions, columns])
            ahead = list(model.branches(columns + span.start, numbers)[2:])
            if model.problem.rules.rounds:
                break
            fresh = _arrivals(span, reached, *ahead)
        positions, columns = np.nonzero(reached)
        yield positions, columns + span.start, choice[positions, columns]


def _arrivals(span: slice, reached: Array, positions: Array, columns: Array) -> Array:
    """Those of the situations in which play goes on, and that were not yet `reached`."""
    goes_on = (span.start <= columns) & (columns < span.stop)
    found = np.zeros_like(reached)
    found[positions[goes_on], columns[goes_on] - span.start] = True
    found[reached] = False
    return found
