"""One chunk of sessions, played for several setups on the same rolls and tallied."""

import operator
import threading
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Any

import attrs

from agents.events import Recorder
from agents.strategy import Strategy
from games.errors import InputError
from houseedge.casino.one_table import one_table, play_out
from houseedge.display.blocks import Message, Wording
from houseedge.engines.compiled import Compiled
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.replays import ReplaySample
from houseedge.inputs.chips import asking_for_the_chip
from houseedge.inputs.options import RunPlan, Work
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Columns, as_columns
from houseedge.stats.differences import Paired
from houseedge.stats.measures import Measures, attributes_of, measured, merged
from houseedge.stats.sample import KEPT_SESSIONS
from houseedge.stats.tally import Tally

Pair = tuple[int, int]


@attrs.frozen
class ChunkResult:
    """A tally, and the kept columns, for each setup."""

    tallies: list[Tally]
    kept: list[list[Columns]]
    paired: dict[Pair, Paired]
    measures: list[Measures]
    samples: list[ReplaySample]
    """Of the sessions that the table engine played."""

    def __add__(self, later: "ChunkResult") -> "ChunkResult":
        return ChunkResult(
            list(map(operator.add, self.tallies, later.tallies)),
            list(map(operator.add, self.kept, later.kept)),
            {pair: self.paired[pair] + later.paired[pair] for pair in self.paired},
            list(map(merged, self.measures, later.measures)),
            list(map(operator.add, self.samples, later.samples)),
        )


@attrs.frozen
class Fallback:
    """A setup turned out not to suit the table engine, so the chunk was not played."""

    setup: int
    obstacle: Message[Wording]


class Batch:
    """A `Job`. `engines` names one for each setup."""

    def __init__(
        self,
        setups: Sequence[Setup],
        engines: list[str],
        plan: RunPlan,
        pairs: Sequence[Pair] = (),
    ) -> None:
        self.setups, self.engines, self.seed = setups, engines, plan.work.seed
        # Nothing else of the work goes to the workers, as a log or a client cannot travel.
        self._plan, self._pairs = attrs.evolve(plan, work=Work(seed=self.seed)), pairs
        self._forced = plan.engine == "table"
        self._tables: dict[int, Compiled] = {}
        self._loops: dict[int, Loop] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.setups, self.engines, self._plan, self._pairs)

    @asking_for_the_chip()
    def __call__(
        self, first: int, count: int, record: Recorder | None = None
    ) -> ChunkResult | Fallback:
        """With a recorder, the agents play all of the setups at one table."""
        everyone = range(len(self.setups))
        values: list[list[dict[str, object]]] = [[] for _ in everyone]
        compiled: dict[int, Measures] = {}

        def finished(index: int, strategy: Strategy) -> None:
            if self._plan.measure:
                values[index].append(attributes_of(strategy, self._plan.measure))

        columns = self._agents(everyone, first, count, record, finished) if record else {}
        # Tables go first: if one is given up, no strategy with hidden state has played this chunk.
        for index in sorted(
            set(everyone) - set(columns), key=lambda i: (self.engines[i] != "table", i)
        ):
            if self.engines[index] == "agents":
                columns |= self._agents([index], first, count, None, finished)
            elif self.engines[index] == "loop":
                columns[index] = self._loop(index).play(first, count, partial(finished, index))
            else:
                try:
                    columns[index], compiled[index] = self._table(index).play(first, count)
                except Untabulable as error:
                    return Fallback(index, error.obstacle)
        measures = [compiled.get(index) or measured(values[index]) for index in everyone]
        return self._tallied(first, [columns[index] for index in everyone], measures, compiled)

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
            table.cancel()

    def _agents(
        self,
        indexes: Sequence[int],
        first: int,
        count: int,
        record: Recorder | None,
        finished: Callable[[int, Strategy], None],
    ) -> dict[int, Columns]:
        visits = []
        for session in range(first, first + count):
            casino = one_table([self.setups[i] for i in indexes], self.seed, session, record)
            visits.append(play_out(casino))
            for index, player in zip(indexes, casino.players.values(), strict=True):
                finished(index, player.strategy)
        return dict(zip(indexes, map(as_columns, zip(*visits, strict=True)), strict=True))

    def _loop(self, index: int) -> Loop:
        if index not in self._loops:
            self._loops[index] = Loop(self.setups[index], self.seed)
        return self._loops[index]

    def _table(self, index: int) -> Compiled:
        plan = self._plan
        with self._lock:
            if index not in self._tables:
                self._tables[index] = Compiled(
                    self.setups[index], self.seed, plan.sessions, self._forced, plan.measure
                )
            return self._tables[index]

    def _tallied(
        self, first: int, columns: list[Columns], measures: list[Measures], compiled: Container[int]
    ) -> ChunkResult:
        def paired(a: int, b: int) -> Paired:
            return Paired.of(columns[a], columns[b], self.setups[a].rules, self.setups[b].rules)

        room = KEPT_SESSIONS - first
        return ChunkResult(
            [
                Tally.of(first, columns[n], each.rules.stop_win)
                for n, each in enumerate(self.setups)
            ],
            [[each[:, :room]] if room > 0 else [] for each in columns],
            {pair: paired(*pair) for pair in self._pairs},
            measures,
            [
                ReplaySample.of(first, each, self._plan.sessions)
                if index in compiled
                else ReplaySample()
                for index, each in enumerate(columns)
            ],
        )
