"""Snapshots that leave tallies out. Each call is made again without them, as the proof."""

import copy
from collections.abc import Callable, Hashable
from typing import Any

from agents.asking import Order, ask, tell
from agents.strategy import Result, Strategy, View
from agents.view import inputs_read
from houseedge.engines.proxies.counters import Tallies
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import INPUTS, Assumptions
from houseedge.engines.tabulator.memory import Frozen, Memory, exactly
from houseedge.engines.tabulator.snapshots import HandView, Snapshots, TableResult, TableView


class LiveSnapshots:
    """In place of `Snapshots`. The strategy at a node has the tallies that first came with it."""

    def __init__(self, assumptions: Assumptions) -> None:
        self._memory, self._tallies = Memory(assumptions, for_traces=False), assumptions.tallies
        kinds = TableView, HandView, TableResult
        self._blind = {kind: _blind(kind, self._tallies) for kind in kinds}
        self._latest: tuple[Strategy, Frozen] | None = None

    @property
    def handled(self) -> int:
        return self._memory.handled

    def take(self, strategy: Strategy) -> Hashable:
        return self._freeze(strategy).key()

    def copy(self, strategy: Strategy) -> Strategy:
        frozen = self._freeze(strategy)
        copied: Strategy = self._memory.thaw(frozen, frozen.values, proxies=False)
        self._latest = copied, frozen
        return copied

    def ask(self, strategy: Strategy, view: View) -> Order:
        return self._checked(ask, strategy, view)  # type: ignore[no-any-return]

    def decide(self, strategy: Strategy, view: View, ask: Callable[[Strategy, View], str]) -> str:
        return self._checked(ask, strategy, view)  # type: ignore[no-any-return]

    def tell(self, strategy: Strategy, result: Result) -> None:
        self._checked(_update, strategy, result)

    def _freeze(self, strategy: Strategy) -> Frozen:
        if self._latest and self._latest[0] is strategy:
            return self._latest[1]
        try:
            self._latest = strategy, self._memory.freeze(strategy)
        except Untabulable:  # `Snapshots` understand more, or else will say why not
            self._tallies.need(self._tallies.names)
        return self._latest[1]

    def _checked(self, call: Callable[[Any, Any], Any], strategy: Strategy, shown: Any) -> Any:
        """Only what the run without tallies reads can matter to the row."""
        before, reads = self._freeze(strategy), inputs_read(shown)
        self._latest, earlier = None, set(reads)
        answer = call(strategy, shown)
        if not reads.isdisjoint(("rng", "session")):
            return answer  # there will be no row
        reads &= earlier
        blind = copy.copy(shown)
        blind.__class__ = self._blind[type(shown)]

        def without_tallies() -> Hashable:
            copied = self._memory.thaw(before, before.values, proxies=True)
            return _exactly(call(copied, blind)), self._memory.freeze(copied).key()

        expected = _exactly(answer), self.take(strategy)
        try:
            same = self._tallies.agreed(without_tallies) == expected
        except Exception:
            same = False
        if not same:
            self._tallies.need(self._tallies.names)
        return answer


def _update(strategy: Strategy, result: Result) -> None:
    tell(strategy, result)


def _exactly(answer: Order | str | None) -> Hashable:
    return exactly((tuple(answer[0]), answer[1])) if isinstance(answer, tuple) else answer


def _blind(kind: type, tallies: Tallies) -> type:
    """A view or a result that hides the inputs which are thought to go only into tallies."""
    hidden = {
        name: property(lambda _, source=source: tallies.unknown(source))  # type: ignore[misc]
        for name, source in INPUTS.items()
        if source in tallies.names and hasattr(kind, name)
    }
    return type(kind.__name__, (kind,), {"__slots__": (), **hidden})


def snapshots_for(assumptions: Assumptions, start: Strategy) -> Snapshots | LiveSnapshots:
    return (
        LiveSnapshots(assumptions)
        if assumptions.has_tallies
        else Snapshots(assumptions.inspection, start)
    )
