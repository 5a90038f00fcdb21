"""The `table` engine as a whole: plain rows where they suffice, and else traces."""

import threading
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from agents.policy import Policy
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.dealers import DealtTracer
from houseedge.engines.tabulator.diagnosis import too_many_states
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.engines.tabulator.tracing import Tracer
from houseedge.family import family_of
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Columns
from houseedge.stats.measures import Measures

if TYPE_CHECKING:
    from houseedge.engines.table.base import KernelEngine

_SHARE_BEFORE_TRACES = 1 / 32
"""Plain rows get less of the budget when traces are there to take over."""
_SHARE_FOR_A_POLICY = 10
"""A solved policy has many rows, but their number is bounded, and `loop` is slow at it."""
_WORTH_TRACING = (
    Obstacle.MANY_ROWS,
    Obstacle.TOO_MANY_STATES,
    Obstacle.TOO_MANY_VALUES,
    Obstacle.TOO_MANY_ENTRIES,
    Obstacle.DRAWS,
    Obstacle.KEEPS,
    Obstacle.READS_CARDS,
    Obstacle.NEEDS_SHUFFLES,
    Obstacle.READS_SEEN,
    Obstacle.READS_OUTCOME,
    Obstacle.READS_NUMBER,
)


def _is_a_table(strategy: Strategy) -> bool:
    return any(isinstance(part, Policy) for part in within(strategy))


class Compiled:
    """Tries each kind of row in turn. Any method may raise `Untabulable`.

    Each tabulator is made before its kernel is imported, as an impure strategy needs no numba.
    """

    def __init__(
        self, setup: Setup, seed: int, sessions: int, forced: bool, measure: tuple[str, ...]
    ) -> None:
        self._assumptions, self._seed, self._measure = Assumptions(setup), seed, measure
        self._family = family_of(setup.game)
        self._budget = budget = Budget(sessions, setup.rules.rounds, forced)
        if _is_a_table(setup.strategy) and not forced:
            budget = budget.part(_SHARE_FOR_A_POLICY)
        self._no_traces = self._obstacle_to_traces()
        if measure and self._no_traces:
            raise Untabulable(Obstacle.MEASURED(why=self._no_traces))
        if self._no_traces and not self._family.has_rows:
            raise Untabulable(Obstacle.ONLY_TRACED(why=self._no_traces))
        rows = partial(self._rows, budget)
        few_rows = partial(self._rows, budget.part(_SHARE_BEFORE_TRACES, few_rows=True))
        self._builders: list[Callable[[], KernelEngine]]
        if measure or not self._family.has_rows:
            self._builders = [self._traces]
        else:
            self._builders = [rows] if self._no_traces else [few_rows, self._traces, rows]
        self._engine: KernelEngine | None = None
        self._last_obstacle: Untabulable | None = None
        self._lock = threading.Lock()

    def play(self, first: int, count: int) -> tuple[Columns, Measures]:
        while True:
            engine = self._current()
            try:
                return engine.play_and_measure(first, count)
            except (Revised, Untabulable) as problem:
                with self._lock:
                    if engine is self._engine:
                        self._move_on(problem)

    def cancel(self) -> None:
        """Make threads that are still walking give up."""
        if engine := self._engine:
            engine.cancelled = True

    def _current(self) -> "KernelEngine":
        with self._lock:
            while self._engine is None:
                if not self._builders:
                    assert self._last_obstacle is not None
                    raise self._last_obstacle
                try:
                    self._engine = self._builders[0]()
                except (Revised, Untabulable) as problem:
                    self._move_on(problem)
            return self._engine

    def _move_on(self, problem: BaseException) -> None:
        """After a revised assumption, the same kind of row is tried afresh; otherwise the next."""
        self._engine = None
        if not isinstance(problem, Untabulable):
            return
        kind, was_tracing = problem.obstacle.kind, self._builders.pop(0) == self._traces
        if was_tracing:
            # Plain rows may yet do, with the whole budget, if only the proxies were at fault,
            # or if the rows were given up only because traces should have been quicker.
            only_proxies = kind in (Obstacle.NEEDS_REAL_VALUES, Obstacle.KEEPS)
            cut_short = (
                self._last_obstacle and self._last_obstacle.obstacle.kind is Obstacle.MANY_ROWS
            )
            if not (only_proxies or cut_short or self._budget.forced):
                self._builders = []
            self._no_traces = f"cannot be traced, as it {problem.obstacle}"
        elif kind not in _WORTH_TRACING:
            self._builders = []
        elif self._budget.is_short and problem.obstacle == too_many_states(None):
            problem = Untabulable(Obstacle.SHORT_RUN())
        elif self._no_traces and not self._builders and kind is not Obstacle.KEEPS:
            problem = Untabulable(Obstacle.AND(first=problem.obstacle, second=self._no_traces))
        self._last_obstacle = problem

    def _obstacle_to_traces(self) -> str | None:
        if self._family.kernel and not self._family.dealer:
            return f"is not traced at {self._assumptions.setup.game.name}"
        if _is_a_table(self._assumptions.setup.strategy):
            return "is itself a table, which tracing would not shorten"
        if self._assumptions.untraceable:
            return f"cannot be traced, as it uses {self._assumptions.untraceable}"
        return "is not traced in so short a run" if self._budget.is_short else None

    def _rows(self, budget: Budget) -> "KernelEngine":
        if self._family.kernel:
            own: Callable[..., KernelEngine] = resolve_name(self._family.kernel)
            return own(self._assumptions, self._seed, budget)
        table = Tabulator(self._assumptions)
        from houseedge.engines.table.engine import TableEngine

        return TableEngine(table, self._seed, budget)

    def _traces(self) -> "KernelEngine":
        return traced_engine(self._assumptions, self._measure, self._seed, self._budget)


def traced_engine(
    assumptions: Assumptions, measure: tuple[str, ...], seed: int, budget: Budget
) -> "KernelEngine":
    if dealer := family_of(assumptions.setup.game).dealer:
        from houseedge.engines.table.dealt import DealtEngine

        dealt = DealtTracer(assumptions, measure, resolve_name(dealer)(assumptions.setup))
        return DealtEngine(dealt, seed, budget)
    tracer = Tracer(assumptions, measure)
    from houseedge.engines.table.traced import TracedEngine

    return TracedEngine(tracer, seed, budget)
