"""One chunk of sessions, played for several setups on the same rolls and tallied."""

import threading
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from agents.events import Recorder
from houseedge.engines.agents import play_table
from houseedge.engines.columns import NET, Columns, as_columns
from houseedge.engines.loop import Loop
from houseedge.engines.table.obstacles import Untabulable
from houseedge.setups import Setup
from houseedge.tally import Moments, Tally

if TYPE_CHECKING:
    from houseedge.engines.table.engine import TableEngine

KEPT_SESSIONS = 1_000_000
"""Each session's own figures are kept for this many, from the first."""

Pair = tuple[int, int]


@attrs.frozen
class Paired:
    """One setup less another, session by session: in net, and in being ahead (1, 0 or -1).

    The net is in the largest unit of which both setups' chips are multiples.
    """

    net: Moments
    ahead: Moments

    @classmethod
    def of(cls, nets: Columns, baseline: Columns) -> "Paired":
        """From nets that are `in_one_unit`."""
        ahead = (nets > 0).astype(np.int64) - (baseline > 0)
        return cls(Moments.of(nets - baseline), Moments.of(ahead))

    def __add__(self, later: "Paired") -> "Paired":
        return Paired(self.net + later.net, self.ahead + later.ahead)


def in_one_unit(nets: Columns, baseline: Columns, ratio: Fraction) -> tuple[Columns, Columns]:
    """Two setups' nets in `Paired`'s unit. `ratio` is the first's chip over the second's."""
    if ratio == 1:
        return nets, baseline
    return nets.astype(object) * ratio.numerator, baseline.astype(object) * ratio.denominator


@attrs.define
class Played:
    """A tally, and the kept columns, for each setup."""

    tallies: list[Tally]
    kept: list[list[Columns]]
    paired: dict[Pair, Paired]

    def extend(self, later: "Played") -> None:
        self.tallies = [a + b for a, b in zip(self.tallies, later.tallies, strict=True)]
        self.paired = {pair: self.paired[pair] + later.paired[pair] for pair in self.paired}
        for kept, more in zip(self.kept, later.kept, strict=True):
            kept.extend(more)


@attrs.frozen
class Stalled:
    """A setup turned out not to suit the table engine, so the chunk was not played."""

    setup: int
    reason: str


class Batch:
    """A `Job`. `engines` names one for each setup; `sessions` and `forced` are `TableEngine`'s."""

    def __init__(
        self,
        setups: Sequence[Setup],
        engines: list[str],
        seed: int,
        sessions: int,
        forced: bool,
        pairs: Sequence[Pair] = (),
    ) -> None:
        self.setups, self.engines, self.seed = setups, engines, seed
        self._budget, self._pairs = (sessions, forced), pairs
        self._tables: dict[int, TableEngine] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.setups, self.engines, self.seed, *self._budget, self._pairs)

    def __call__(self, first: int, count: int) -> Played | Stalled:
        columns: dict[int, Columns] = {}
        # Tables go first: if one stalls, no strategy with hidden state has yet played this chunk.
        for index in sorted(range(len(self.setups)), key=lambda i: self.engines[i] != "table"):
            try:
                columns[index] = self._play(index, first, count)
            except Untabulable as obstacle:
                return Stalled(index, str(obstacle))
        return self._tallied(first, [columns[index] for index in sorted(columns)])

    def together(self, first: int, count: int, record: Recorder) -> Played:
        """Have the agents play, all at one table, with each event recorded."""
        sessions = range(first, first + count)
        visits = [play_table(self.setups, self.seed, session, record) for session in sessions]
        return self._tallied(first, [as_columns(each) for each in zip(*visits, strict=True)])

    def give_way(self, index: int) -> None:
        """Carry a setup on in `loop`, and let go of its table."""
        with self._lock:
            self.engines[index] = "loop"
            self._tables.pop(index, None)

    def cancel(self) -> None:
        """Make threads that are still walking give up."""
        for table in list(self._tables.values()):
            table.cancelled = True

    def _play(self, index: int, first: int, count: int) -> Columns:
        setup, engine = self.setups[index], self.engines[index]
        if engine == "loop":
            return Loop(setup, self.seed).play(first, count)
        if engine == "agents":
            sessions = range(first, first + count)
            return as_columns([play_table([setup], self.seed, n)[0] for n in sessions])
        with self._lock:
            if index not in self._tables:
                from houseedge.engines.table.tabulator import Tabulator

                table = Tabulator(setup)  # before numba loads, in case the strategy is impure
                from houseedge.engines.table.engine import TableEngine

                self._tables[index] = TableEngine(table, self.seed, *self._budget)
            walker = self._tables[index]
        return walker.play(first, count)

    def _tallied(self, first: int, columns: list[Columns]) -> Played:
        def paired(a: int, b: int) -> Paired:
            ratio = self.setups[a].rules.chip / self.setups[b].rules.chip
            return Paired.of(*in_one_unit(columns[a][NET], columns[b][NET], ratio))

        room = KEPT_SESSIONS - first
        return Played(
            [Tally.of(first, each) for each in columns],
            [[each[:, :room]] if room > 0 else [] for each in columns],
            {pair: paired(*pair) for pair in self._pairs},
        )
