"""Every move from every position, as the table rules on it and the game settles it.

A *position* is the game's state and the bets standing, with their stakes. What a move does is the
same at every balance that can afford it, so it is worked out once.
"""

from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import attrs
import numpy as np

from agents.policy import Move
from agents.ruling import Ruling, rule_on
from agents.strategy import Bet, TakeDown
from agents.strategy_calls import Order
from games.money import to_credits
from games.settlement import Bets, settle
from houseedge.analysis.solve.layouts import Layout, Layouts
from houseedge.analysis.solve.sizing import MAX_POSITIONS, MAX_VALUES, Extent, ProblemTooLarge
from houseedge.inputs.problems import Problem
from houseedge.stats.columns import Array

Position = tuple[Layout, tuple[int, ...]]
"""With the stakes in the order of the layout's wagers."""

LEAVE = -1
"""In place of a move's number."""
_WAIT = -1
"""In place of a wager's number."""


class Moves(NamedTuple):
    """Flat arrays, for numba. Balances are columns of the grid, and position 0 is the start.

    Position `p` has the moves from `first_move[p]` to `first_move[p + 1]`. If a bet stands, the
    first of them is to wait. Likewise each move has its branches.
    """

    first_move: Array
    least: Array
    """For each move, the first column that can afford it."""
    beyond: Array
    """For each move, the column from which it is not worth trying."""
    first_branch: Array
    chance: Array
    target: Array
    shift: Array


@attrs.frozen
class Grid:
    """Column `c` is a net of `unit * (c - start)` chips: all that the payouts can lead to."""

    unit: int
    start: int
    width: int

    def nets(self) -> Array:
        return (np.arange(self.width) - self.start) * self.unit

    def columns(self, low: int, high: int) -> slice:
        return slice(self.start - -low // self.unit, self.start + high // self.unit + 1)


@attrs.frozen
class DecisionProcess:
    """`wager` and `stake` have an entry for each move. A stake of 0 takes the bet down."""

    problem: Problem
    positions: list[Position]
    moves: Moves
    wager: Array
    stake: Array
    grid: Grid
    spans: list[slice]

    def move(self, number: int) -> Move:
        if self.wager[number] == _WAIT:
            return None
        wager, stake = self.problem.game.wagers[self.wager[number]], int(self.stake[number])
        return Bet(wager, to_credits(stake, self.problem.rules.chip)) if stake else TakeDown(wager)

    def numbers(self, positions: Array, choices: Array) -> Array:
        """The moves that are chosen. A choice counts within its position from 1, and 0 leaves."""
        return np.where(choices > 0, self.moves.first_move[positions] + choices - 1, LEAVE)

    def branches(self, columns: Array, numbers: Array) -> tuple[Array, Array, Array, Array]:
        """For moves made at these columns: each branch's index among them, chance and target."""
        moves = self.moves
        counts = moves.first_branch[numbers + 1] - moves.first_branch[numbers]
        source = np.repeat(np.arange(len(numbers)), counts)
        branch = (moves.first_branch[numbers] - np.cumsum(counts) + counts)[source]
        branch += np.arange(len(source))
        after = columns[source] + moves.shift[branch]
        return source, moves.chance[branch], moves.target[branch], after


def build_model(problem: Problem, layouts: Layouts, extent: Extent) -> DecisionProcess:
    builder = _Builder(problem, layouts, extent)
    wager, stake, need, counts, chance, target, win = map(
        np.concatenate, zip(*builder.blocks, strict=True)
    )
    unit = int(np.gcd.reduce(win)) or problem.step
    start = -extent.bottom // unit
    grid = Grid(unit, start, start + -(-extent.top // unit) + 1)
    if len(builder.positions) * grid.width > 2 * MAX_VALUES:
        raise ProblemTooLarge(f"more than {MAX_VALUES:,} balances over its positions")
    columns = {span: grid.columns(*span) for span in set(extent.spans)}
    spans = [columns[span] for span in extent.spans]
    funds = problem.funds(0)
    moves = Moves(
        np.array(builder.first_move),
        0 * need if funds == np.inf else start - (int(funds) - need) // unit,
        np.full(len(need), grid.width),
        np.append(0, np.cumsum(counts)),
        chance,
        target,
        np.minimum(win // unit, grid.width - spans[-1].stop),
    )
    stands = any(stakes for _, stakes in builder.positions)
    if problem.capped and problem.utility is None and not stands:
        _skip_overshoots(
            moves, wager, grid.columns(0, min(problem.rules.stop_win or 0, 2**62) - 1).stop
        )
    return DecisionProcess(problem, builder.positions, moves, wager, stake, grid, spans)


def _skip_overshoots(moves: Moves, wager: Array, goal: int) -> None:
    """Where every win of the next smaller stake reaches the `goal` column, more only risks more."""
    counts = np.diff(moves.first_branch)
    larger = np.append(False, wager[1:] == wager[:-1]) & (wager != _WAIT)
    smaller_win = moves.shift[np.arange(len(moves.shift)) - np.repeat(counts * larger, counts)]
    wins = np.where(moves.shift > 0, smaller_win, moves.beyond[0])
    least_win = np.minimum.reduceat(wins, moves.first_branch[:-1])
    moves.beyond[larger] = goal - least_win[larger]


class _Builder:
    """Goes through the positions in the order first met, and finds the moves from each."""

    def __init__(self, problem: Problem, layouts: Layouts, extent: Extent) -> None:
        self._problem, self._layouts, self._extent = problem, layouts, extent
        self._cutting = attrs.evolve(problem.rules, when_capped="cap")
        self._wagers = {wager: number for number, wager in enumerate(problem.game.wagers)}
        self.positions: list[Position] = [(Layout(problem.game.start), ())]
        self._numbers = {self.positions[0]: 0}
        self.blocks: list[tuple[Array, ...]] = []
        self.first_move = [0]
        round, round_ends = 1, 1
        for number, (layout, stakes) in enumerate(self.positions):
            if number == round_ends:
                round, round_ends = round + 1, len(self.positions)
            standing = dict(zip(layout.wagers, stakes, strict=True))
            in_time = round <= problem.rules.limits.rounds
            blocks = [*self._changes(layout, standing)] if in_time else []
            if standing or in_time:
                # The earlier move wins a tie: leave standing bets alone, but never idle with none.
                wait = self._block(layout, standing, _WAIT, np.zeros(1, np.int64))
                blocks.insert(0 if standing else len(blocks), wait)
            self.blocks += blocks
            self.first_move.append(self.first_move[-1] + sum(len(block[0]) for block in blocks))
            if len(self.positions) > 2 * MAX_POSITIONS:
                raise ProblemTooLarge(f"more than {MAX_POSITIONS:,} positions of standing bets")

    def _changes(self, layout: Layout, standing: Bets) -> Iterator[tuple[Array, ...]]:
        problem, on_table = self._problem, sum(standing.values())
        room = self._extent.on_table - on_table
        least = problem.stakes[0]
        for wager in self._layouts.choices(layout) if room >= least else ():
            # Asked for all that any balance could stake, the table cuts it to what it allows.
            most = self._rule(layout, standing, wager, to_credits(room, problem.rules.chip)).staked
            if len(stakes := np.arange(least, most + 1, problem.step)):
                bets = {**standing, wager: standing.get(wager, 0) + stakes}
                yield self._block(layout, bets, self._wagers[wager], stakes)
        for wager in standing:
            if (ruling := self._rule(layout, standing, wager, None)).moves:
                yield self._block(layout, ruling.bets, self._wagers[wager], np.zeros(1, np.int64))

    def _rule(self, layout: Layout, standing: Bets, wager: str, asked: Any) -> Ruling:
        game, rules = self._problem.game, self._cutting
        return rule_on(Order([(wager, asked)]), game, layout.state, standing, None, rules, False)

    def _block(self, layout: Layout, bets: Any, wager: int, stakes: Array) -> tuple[Array, ...]:
        """The moves that differ only in their stake. `settle` takes all the stakes at once."""
        branches = self._layouts.branches(Layout(layout.state, tuple(sorted(bets))))
        shape = len(stakes), len(branches)
        chances, targets, wins = np.empty(shape), np.empty(shape, int), np.empty(shape, int)
        for at, (chance, outcome, _, following) in enumerate(branches):
            wins[:, at], _, standing = settle(self._problem.game, layout.state, bets, outcome)
            chances[:, at] = chance
            targets[:, at] = self._number(following, [standing[w] for w in following.wagers])
        need = 0 * stakes + sum(bets.values())
        each = np.full(len(stakes), wager), stakes, need, np.full(len(stakes), len(branches))
        return *each, chances.ravel(), targets.ravel(), wins.ravel()

    def _number(self, layout: Layout, stakes: list[Any]) -> list[int]:
        """The positions with these stakes, of which one may be an array."""
        if all(type(stake) is int for stake in stakes):
            found = [(layout, tuple(stakes))]
        else:
            columns = (repeat(s) if type(s) is int else s.tolist() for s in stakes)
            found = list(zip(repeat(layout), zip(*columns, strict=False)))
        for position in found:
            if position not in self._numbers:
                self._numbers[position] = len(self.positions)
                self.positions.append(position)
        return [self._numbers[position] for position in found]
