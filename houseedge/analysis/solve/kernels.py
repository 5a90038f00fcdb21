"""The solver's inner loops. Each runs along a row of balances, so that it compiles to SIMD."""

from houseedge.analysis.solve.moves import Moves
from houseedge.engines.table.compiling import compiled, inlined
from houseedge.stats.columns import Array

TIE = 1e-13
"""A move must be better by this share, so that rounding never makes a pointless bet look good."""


@compiled
def improve(
    moves: Moves, values: Array, first: int, best: Array, choice: Array, worth: Array
) -> None:
    """Try every move at the columns from `first` on, and keep any that beats `best`.

    `values` are those after the roll, and `worth` is room for one row. A `choice` is 0 to leave,
    or else which of the position's own moves to make, from 1.
    """
    for position in range(len(best)):
        before = moves.first_move[position] - 1
        for move in range(before + 1, moves.first_move[position + 1]):
            start = max(first, moves.least[move])
            stop = min(first + best.shape[1], moves.beyond[move])
            if start >= stop:
                continue
            branch, last = moves.first_branch[move], moves.first_branch[move + 1] - 1
            # Most bets have two branches, and need no partial sums. A lone one is two halves.
            share = moves.chance[branch] if branch < last else 0.5
            row = values[moves.target[branch], start + moves.shift[branch] :]
            for middle in range(branch + 1, last):
                after = values[moves.target[middle], start + moves.shift[middle] :]
                chance = moves.chance[middle]
                if middle == branch + 1:
                    for at in range(stop - start):
                        worth[at] = share * row[at] + chance * after[at]
                else:
                    for at in range(stop - start):
                        worth[at] += chance * after[at]
                share, row = 1.0, worth
            chance = moves.chance[last] if branch < last else 0.5
            after = values[moves.target[last], start + moves.shift[last] :]
            held, chosen = best[position, start - first :], choice[position, start - first :]
            # Most moves are better nowhere, which a loop that stores nothing finds far sooner.
            better = 0
            for at in range(stop - start):
                better += _beats(share * row[at] + chance * after[at], held[at])
            for at in range(stop - start if better else 0):
                mean = share * row[at] + chance * after[at]
                if _beats(mean, held[at]):
                    held[at], chosen[at] = mean, move - before


@inlined
def _beats(mean: float, held: float) -> bool:
    return mean - TIE * abs(mean) > held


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
