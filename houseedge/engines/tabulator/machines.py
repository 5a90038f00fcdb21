"""A strategy's lookup table for a slot machine, whose wins are too many to give each an edge.

Rows are made as for any game. Where a row leads is found only for the results that come up, and
is keyed, like a row, on what the strategy read: most read only whether they won.
"""

from fractions import Fraction

from agents.ruling import Ruling
from agents.strategy import Strategy
from agents.streams import Chances
from games.game import Outcome, State
from games.settlement import Bets
from games.slots.mechanism import Win
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.tabulating import Grouping, Row, Tabulator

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
            raise Untabulable(Obstacle.READS_STOPS())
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
