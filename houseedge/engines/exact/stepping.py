"""One round for a whole crowd. It does to every session what the kernel does to one."""

from typing import NamedTuple

import numpy as np

from agents.asking import StrategyError
from agents.rules import Ending
from games.money import show, to_credits
from houseedge.engines.exact.crowd import COPY_SHIFT, ENDING_BITS, Crowd
from houseedge.engines.exact.rows import UNKNOWN, Faulty, Rows
from houseedge.engines.table.layout import Array
from houseedge.engines.table.tabulator import Tabulator
from houseedge.setups import Setup
from houseedge.shapes import floats

_ROUND_COST, _WIDE_COST = 2_000, 8


class Step(NamedTuple):
    """`staked`, `rolls` and `stuck` have an entry for each situation; the rest, for each move."""

    staked: Array
    rolls: Array
    stuck: Array
    """Situations that make no move, because no more rows could be afforded."""
    source: Array
    wins: Array
    after: Crowd
    over: Array
    """Moves that finish a session. Their place holds no node."""


class Stepper:
    """`work` counts the moves made, with the fixed cost of each round added in moves."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rows = Rows(Tabulator(setup))
        self.work = 0
        self._funds = setup.rules.bankroll + (setup.rules.credit or 0)

    @property
    def move_cost(self) -> int:
        return _WIDE_COST if self.rows.wide else 1

    def step(self, crowd: Crowd, round: int, most_made: float = np.inf) -> Step:
        rules, table = self.setup.rules, self.rows
        nodes, nets = crowd.nodes, crowd.nets
        reach = max(int(nets.max()), -int(nets.min())) + self._funds
        nets = self._safe(nets, reach)
        balances = nets + rules.bankroll - table.nodes["at_stake"][nodes]
        try:
            found = table.find(nodes, balances, round, crowd.mass, most_made)
        except Faulty as fault:
            raise self._error_at(*fault.args) from None
        nets = self._safe(nets, reach)

        rows, edges = table.rows, table.edges
        counts = rows["edges"][found]
        source = np.repeat(np.arange(crowd.size), counts)
        edge = (rows["first_edge"][found] - np.cumsum(counts) + counts)[source]
        edge += np.arange(len(source))
        staked, wins = rows["staked"][found], edges["win"][edge]
        if (all_in := rows["all_in"][found]).any():
            # Nothing stands in an all-in row, so all of the funds and the net are staked.
            staked = np.where(all_in, nets + self._funds, staked)
            wins = wins * np.where(all_in, staked, 1)[source]
        nets, targets = nets[source] + wins, edges["target"][edge]
        endings = (crowd.endings | rows["ending"][found])[source]
        clear = table.nodes["at_stake"][targets] == 0
        endings = self._endings(endings, nets, clear, round)
        ended = endings != 0
        over = ended & clear
        if ended.any():
            targets = np.where(ended, table.nodes["play_out"][targets], targets)
            targets[over] = 0
        places = (crowd.copies << COPY_SHIFT)[source] | targets << ENDING_BITS | endings
        after = Crowd(places, nets, crowd.mass[source] * edges["chance"][edge])
        self.work += _ROUND_COST + len(source) * self.move_cost
        stuck = found == UNKNOWN
        return Step(floats(staked), rows["rolls"][found], stuck, source, wins, after, over)

    def _safe(self, nets: Array, reach: int) -> Array:
        if reach * self.rows.largest_multiple > 2**60:
            self.rows.widen()
        return nets.astype(object, copy=False) if self.rows.wide else nets

    def _endings(self, earlier: Array, nets: Array, clear: Array, round: int) -> Array:
        """`Rules.ending` and `Rules.final`, with the weakest reason written first."""
        rules = self.setup.rules
        last = rules.rounds is not None and round >= rules.rounds
        endings = np.full(len(nets), Ending.ROUNDS if last else 0, np.int64)
        if rules.stop_loss is not None:
            endings[nets <= -rules.stop_loss] = Ending.STOP_LOSS
        if rules.stop_win is not None:
            endings[nets >= rules.stop_win] = Ending.STOP_WIN
        endings = np.where(earlier != 0, earlier, endings)
        if rules.credit is not None:
            endings[clear & (nets < rules.table_min - self._funds)] = Ending.RUIN
        return endings

    def _error_at(self, number: int, balance: int, round: int) -> StrategyError:
        rules, cause = self.setup.rules, self.rows.table.row(number, balance, round).error
        held = show(to_credits(balance, rules.chip)) if abs(balance) < 10**18 else "a vast amount"
        return StrategyError(
            f"strategy {type(self.setup.strategy).__name__} can fail in round {round}, "
            f"at a balance of {held}: {cause}"
        )


def importance(stepper: Stepper, crowd: Crowd) -> Array:
    """How much each situation matters to the mean: by its chance, its net and its next stake.

    Each copy of the crowd is weighed on its own.
    """
    copies = crowd.copies

    def shares(weights: Array) -> Array:
        found: Array = weights / np.maximum(np.bincount(copies, weights), 1e-300)[copies]
        return found

    sizes = abs(floats(crowd.nets)) + float(stepper.setup.rules.table_min)
    stakes = stepper.rows.usual_stakes(crowd.nodes, crowd.nets)
    return shares(crowd.mass * sizes) + 0.3 * shares(crowd.mass * stakes) + 0.1 * shares(crowd.mass)
