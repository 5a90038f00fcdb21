"""One chunk of sessions, played for several setups on the same rolls and tallied."""

import operator
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import attrs

from agents.events import Recorder
from games.errors import InputError
from houseedge.casino.table import play_table
from houseedge.display.blocks import Message
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import NET, Columns, as_columns
from houseedge.stats.differences import Paired, in_one_unit
from houseedge.stats.sample import KEPT_SESSIONS
from houseedge.stats.tally import Tally

if TYPE_CHECKING:
    from houseedge.engines.table.engine import TableEngine


Pair = tuple[int, int]


@attrs.frozen
class ChunkResult:
    """A tally, and the kept columns, for each setup."""

    tallies: list[Tally]
    kept: list[list[Columns]]
    paired: dict[Pair, Paired]

    def __add__(self, later: "ChunkResult") -> "ChunkResult":
        return ChunkResult(
            list(map(operator.add, self.tallies, later.tallies)),
            list(map(operator.add, self.kept, later.kept)),
            {pair: self.paired[pair] + later.paired[pair] for pair in self.paired},
        )


@attrs.frozen
class Fallback:
    """A setup turned out not to suit the table engine, so the chunk was not played."""

    setup: int
    obstacle: Message[Obstacle]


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
        self._sessions, self._forced, self._pairs = sessions, forced, pairs
        self._tables: dict[int, TableEngine] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (
            self.setups,
            self.engines,
            self.seed,
            self._sessions,
            self._forced,
            self._pairs,
        )

    def __call__(self, first: int, count: int) -> ChunkResult | Fallback:
        columns: dict[int, Columns] = {}
        # Tables go first: if one stalls, no strategy with hidden state has yet played this chunk.
        for index in sorted(range(len(self.setups)), key=lambda i: self.engines[i] != "table"):
            try:
                columns[index] = self._play(index, first, count)
            except Untabulable as error:
                return Fallback(index, error.obstacle)
        return self._tallied(first, [columns[index] for index in sorted(columns)])

    def together(self, first: int, count: int, record: Recorder) -> ChunkResult:
        """Have the agents play, all at one table, with each event recorded."""
        sessions = range(first, first + count)
        visits = [play_table(self.setups, self.seed, session, record) for session in sessions]
        return self._tallied(first, [as_columns(each) for each in zip(*visits, strict=True)])

    def fall_back(self, fallback: Fallback) -> str:
        """Carry a setup on in `loop`, let go of its table, and say why."""
        reason = f"{self.setups[fallback.setup].name} {fallback.obstacle}"
        if self._forced:
            raise InputError(f"the table engine cannot run this: {reason}; use the loop engine")
        with self._lock:
            self.engines[fallback.setup] = "loop"
            self._tables.pop(fallback.setup, None)
        return reason

    def cancel(self) -> None:
        """Make threads that are still walking give up."""
        for table in list(self._tables.values()):
            table.cancelled = True

    def _play(self, index: int, first: int, count: int) -> Columns:
        setup, engine = self.setups[index], self.engines[index]
        if engine == "loop":
            return Loop(setup, self.seed).play(first, count)
        if engine == "agents":
            return as_columns([play_table([setup], self.seed, first + n)[0] for n in range(count)])
        with self._lock:
            if index not in self._tables:
                table = Tabulator(setup)  # before numba loads, in case the strategy is impure
                from houseedge.engines.table.engine import TableEngine

                self._tables[index] = TableEngine(table, self.seed, self._sessions, self._forced)
            walker = self._tables[index]
        return walker.play(first, count)

    def _tallied(self, first: int, columns: list[Columns]) -> ChunkResult:
        def paired(a: int, b: int) -> Paired:
            ratio = self.setups[a].rules.chip / self.setups[b].rules.chip
            return Paired.of(*in_one_unit(columns[a][NET], columns[b][NET], ratio))

        room = KEPT_SESSIONS - first
        return ChunkResult(
            [Tally.of(first, each) for each in columns],
            [[each[:, :room]] if room > 0 else [] for each in columns],
            {pair: paired(*pair) for pair in self._pairs},
        )
