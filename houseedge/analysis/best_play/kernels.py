"""The solver's inner loops. Each runs along a row of balances, so that it compiles to SIMD."""

from houseedge.analysis.best_play.moves import Moves
from houseedge.engines.table.compiling import compiled, inlined
from houseedge.stats.columns import Array

TIE = 1e-13
"""A move must be better by this share, so that rounding never makes a pointless bet look good."""


@compiled
def improve(
    moves: Moves, values: Array, first: int, best: Array, choice: Array, worth: Array
) -> None:
    """Try every move at the columns from `first` on, and keep any that beats `best`.

    `values` are those after the roll. `worth` is room for one row.
    """
    stop = first + best.shape[1]
    for position in range(len(best)):
        for move in range(moves.first_move[position], moves.first_move[position + 1]):
            start = max(first, moves.least[move])
            if start >= stop:
                continue
            last = moves.first_branch[move + 1] - 1
            row = worth[: stop - start]
            row[:] = 0.0
            for branch in range(moves.first_branch[move], last):
                after = values[moves.target[branch], start + moves.shift[branch] :]
                _add(row, moves.chance[branch], after)
            after = values[moves.target[last], start + moves.shift[last] :]
            held, chosen = best[position, start - first :], choice[position, start - first :]
            _keep_better(row, moves.chance[last], after, held, chosen, move)


@inlined
def _add(row: Array, chance: float, after: Array) -> None:
    for at in range(len(row)):
        row[at] += chance * after[at]


@inlined
def _keep_better(
    row: Array, chance: float, after: Array, held: Array, chosen: Array, move: int
) -> None:
    for at in range(len(row)):
        worth = row[at] + chance * after[at]
        better = worth - TIE * abs(worth) > held[at]
        held[at] = worth if better else held[at]
        chosen[at] = move if better else chosen[at]


@compiled
def play_out(moves: Moves, standing: Array, values: Array, undecided: Array, worth: Array) -> None:
    """Give each of the `standing` positions the value of waiting until something changes.

    `undecided` is the share of a position's value that is still a guess.
    """
    width = values.shape[1]
    for position in standing:
        move, leaving, unknown = moves.first_move[position], 0.0, 0.0
        worth[:] = 0.0
        for branch in range(moves.first_branch[move], moves.first_branch[move + 1]):
            chance, target, shift = moves.chance[branch], moves.target[branch], moves.shift[branch]
            if target == position and not shift:
                continue
            leaving += chance
            unknown += chance * undecided[target]
            after = values[target]
            for at in range(width):
                worth[at] += chance * after[min(max(at + shift, 0), width - 1)]
        if leaving:
            undecided[position] = unknown / leaving
            for at in range(width):
                values[position, at] = worth[at] / leaving
