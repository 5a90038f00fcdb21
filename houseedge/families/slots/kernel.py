"""The `table` engine at a slot machine: the kernel spins the reels, and pays what they show.

Rows are made as for any game. The wins are too many to give each an edge, so where a row leads is
found only for the results that come up, and is keyed on what the strategy read of them.
"""

from fractions import Fraction
from typing import cast

import numpy as np

from agents.rules import endless
from agents.ruling import Ruling
from agents.strategy import Strategy
from agents.streams import Chances
from games.game import Outcome, State
from games.settlement import Bets
from games.slots.machine import SlotMachine
from games.slots.mechanism import Win
from games.slots.steps import GIVE_UP, Cells, Tables, play_round
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.compiling import compiled, draw, inlined
from houseedge.engines.table.engine import TableEngine
from houseedge.engines.table.hashing import EMPTY, SLOT_VALUE, HashTable, slot_of
from houseedge.engines.table.kernel import Arrays, row_number
from houseedge.engines.table.sessions import (
    DONE,
    ENDLESS,
    FOR_LOOP,
    MISSING,
    Cursor,
    after_round,
    compiled_ending,
    load_cursor,
    new_score,
    next_unplayed,
    save_cursor,
    status_after,
    too_large,
    with_stake,
    write_session,
)
from houseedge.engines.tabulator.arrays import ALL_IN, NEEDS_LOOP, NO_ROLL, NO_ROW
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.tabulating import FAULT, Grouping, Row, Tabulator
from houseedge.families.slots.reels import new_cells, tables_of
from houseedge.stats.columns import ROUNDS, Array

BY_SIGN, BY_AMOUNTS, BY_BALANCE_AFTER = range(3)
"""What an edge is keyed on: the net's sign; the net and the stake; the net and the balance."""
_EDGES_A_ROW = 2
_ANY_SPIN = Grouping(Chances({Outcome("spin"): 1}), (0,), (1,), (0,))


class MachineTabulator(Tabulator):
    def __init__(self, assumptions: Assumptions) -> None:
        self._waiting: dict[int, tuple[Strategy | None, Bets]] = {}
        """For each row, the strategy that has bet and is to be told the result."""
        self._edges_made = 0
        super().__init__(assumptions)

    @property
    def effort(self) -> int:
        return max(super().effort, self._edges_made // _EDGES_A_ROW)

    def edge(self, number: int, balance: int, stake: int, win: Fraction) -> tuple[int, int]:
        """What the edge is keyed on, and the next node, when a row's stake wins so many times."""
        strategy, bets = self._waiting[number]
        self._reads, self._wealth = set(), balance
        self._edges_made += 1
        only = Chances({Win._of(win): 1})
        _, node = self._edge(
            self.rows[number - 1], strategy, None, dict.fromkeys(bets, stake), only, 0
        )
        if "outcome" in self._reads:
            raise Untabulable(Obstacle.READS_OUTCOME())
        if "balance" in self._reads:
            return BY_BALANCE_AFTER, node
        return BY_AMOUNTS if self._reads else BY_SIGN, node

    def _add_edges(self, row: Row, strategy: Strategy | None, state: State, bets: Bets) -> None:
        self._waiting[row.number] = strategy, bets
        row.grouping, row.edges = _ANY_SPIN, ((0, 0),)

    def _scale(self, row: Row, state: State, ruling: Ruling) -> bool:
        """The kernel rounds each payout itself, so an all-in row suits any stake."""
        row.staked = 0
        return True


NO_EDGE = -2
"""In place of a node, and as a reason for the kernel to return."""
MAX_EDGES = 1_000_000
_KINDS_OF_EDGE = 3
_MAX_PRODUCT = 2.0**62
_SPINS_PER_CALL = 1_000_000


@compiled
def _edge_key(row: int, kind: int, won: int, stake: int, balance: int) -> tuple[int, int, int]:
    if kind == BY_SIGN:
        return row * _KINDS_OF_EDGE + kind, (won > 0) - (won < 0), 0
    return row * _KINDS_OF_EDGE + kind, won, stake if kind == BY_AMOUNTS else balance


@inlined
def _following(edges: Array, row: int, won: int, stake: int, balance: int) -> int:
    for kind in range(_KINDS_OF_EDGE):
        slot = slot_of(edges, *_edge_key(row, kind, won, stake, balance))
        if edges[slot, 0] != EMPTY:
            return int(edges[slot, SLOT_VALUE])
    return NO_EDGE


@compiled
def walk_reels(
    table: Arrays,
    reels: Tables,
    units: int,
    edges: Array,
    root: np.uint64,
    first: int,
    out: Array,
    cursor: Array,
    skip: bool,
    cells: Cells,
    wanted: Array,
) -> int:
    """As `kernel.walk`. With NO_EDGE, `wanted` holds the row, balance, stake, win and net."""
    index, node, _, ending, score = load_cursor(cursor)
    spins_left, status = _SPINS_PER_CALL, DONE
    index = next_unplayed(out, index)
    while index < out.shape[1]:
        key = draw(root, first + index + 1)
        while not ending and status == DONE:
            balance, round = table.rules.bankroll + score.net, score.played + 1
            number = row_number(table, node, balance, round)
            if number == NO_ROW:
                status = MISSING
                break
            row = table.rows[number]
            if row.kind == NO_ROLL:
                ending = compiled_ending(table.rules.limits, row.ending, score.net, False, 0)
                break
            stake = balance + table.rules.credit if row.kind == ALL_IN else row.staked
            win, _, jackpot = play_round(reels, cells, draw(key, round), None)
            # Until a jackpot is hit its meter changes nothing, so only `loop` keeps one.
            if (
                row.kind == NEEDS_LOOP
                or win == GIVE_UP
                or jackpot
                or float(win) * stake > _MAX_PRODUCT
            ):
                ending = FOR_LOOP
                break
            won = (stake * win // units if win else 0) - stake
            following = _following(edges, number, won, stake, balance)
            if following == NO_EDGE:
                for place, value in enumerate((number, balance, stake, win, won)):
                    wanted[place] = value
                status = NO_EDGE
                break
            node, score = following, after_round(with_stake(score, stake), won)
            ending = compiled_ending(table.rules.limits, row.ending, score.net, False, round)
            spins_left -= 1
            if node == FAULT or too_large(score):
                ending = FOR_LOOP
            else:
                status = status_after(table.rules, score, spins_left)
        if skip and status in (MISSING, NO_EDGE):
            status = DONE
        if status != DONE:
            break
        write_session(out, index, score, ending)
        index, node, ending, score = next_unplayed(out, index + 1), 0, 0, new_score()
    save_cursor(cursor, index, node, 0, ending, score)
    return status


class MachineEngine(TableEngine):
    """Its edges are a hash table, which is grown and published as the rows are."""

    _table: MachineTabulator

    def __init__(self, table: MachineTabulator, seed: int, budget: Budget) -> None:
        mechanism = cast(SlotMachine, table.setup.game).mechanism
        self._reels, self._units = tables_of(mechanism), mechanism.units
        self._edges, self._allowed = HashTable(), 0
        super().__init__(table, seed, budget)

    def _publish(self) -> None:
        self._published = self._arrays.arrays(copy=True), None
        # With the rows that they lead to, as a thread may still hold an older copy of those.
        self._copies = self._published[0], self._edges.slots.copy()
        self._edges_published = self._edges.size

    def _walk(self, arrays: Arrays, first: int, out: Array, cursor: Cursor, skip: bool) -> int:
        self._check_cancelled()
        arrays, edges = self._copies if skip else (arrays, self._edges.slots)
        cells, wanted = new_cells(self._reels), np.zeros(5, np.int64)
        machine = self._reels, self._units
        status = walk_reels(
            arrays, *machine, edges, self._root, first, out, cursor.values, skip, cells, wanted
        )
        if status == ENDLESS:
            raise endless(first + cursor.index)
        if status == NO_EDGE:
            if self._table.effort >= self._allowed:
                self._allowed = self._allowance(out[ROUNDS, : cursor.index], cursor.score.played)
            self._add_edge(*wanted.tolist())
        elif status == DONE and not skip and self._edges.size > 1.02 * self._edges_published:
            self._publish()
        return status

    def _add_edge(self, row: int, balance: int, stake: int, win: int, won: int) -> None:
        if self._edges.size >= _EDGES_A_ROW * self._budget.most_rows:
            raise Untabulable(Obstacle.MANY_ROWS())
        if self._edges.size >= MAX_EDGES:
            raise Untabulable(Obstacle.TOO_MANY_ENTRIES(limit=MAX_EDGES))
        kind, node = self._table.edge(row, balance, stake, Fraction(win, self._units))
        self._edges.slot(*_edge_key(row, kind, won, stake, balance))[SLOT_VALUE] = node


def machine_engine(assumptions: Assumptions, seed: int, budget: Budget) -> MachineEngine:
    return MachineEngine(MachineTabulator(assumptions), seed, budget)
