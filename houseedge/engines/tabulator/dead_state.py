"""Snapshots that drop unused counters. Each call is first made without them, as the proof."""

import copy
from collections.abc import Callable, Hashable
from typing import Any, NoReturn

from agents.strategy import Result, Strategy, View
from agents.strategy_calls import Order, ask, tell
from agents.view import inputs_read
from houseedge.engines.proxies.counters import Counters
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import INPUTS, Assumptions
from houseedge.engines.tabulator.memory import Frozen, Memory, exactly
from houseedge.engines.tabulator.snapshots import Snapshots, TableHandView, TableResult, TableView


class LiveSnapshots:
    """In place of `Snapshots`. The strategy at a node has the counters that first came with it."""

    def __init__(self, assumptions: Assumptions) -> None:
        self._memory, self._counters = Memory(assumptions, for_traces=False), assumptions.counters
        kinds = TableView, TableHandView, TableResult
        self._masked = {kind: _masked(kind, self._counters) for kind in kinds}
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
        self._checked(tell, strategy, result)

    def _freeze(self, strategy: Strategy) -> Frozen:
        if self._latest and self._latest[0] is strategy:
            return self._latest[1]
        try:
            self._latest = strategy, self._memory.freeze(strategy)
        except Untabulable:  # `Snapshots` understand more, or else will say why not
            self._keep_all()
        return self._latest[1]

    def _checked(self, call: Callable[[Any, Any], Any], strategy: Strategy, shown: Any) -> Any:
        """Only what the run on proxies reads can matter to the row."""
        before, reads = self._freeze(strategy), inputs_read(shown)
        self._latest = None
        masked = copy.copy(shown)
        masked.__class__ = self._masked[type(shown)]

        def on_proxies() -> Hashable:
            copied = self._memory.thaw(before, before.values, proxies=True)
            return _exactly(call(copied, masked)), self._memory.freeze(copied).key()

        try:
            expected = self._counters.both_ways(on_proxies)
        except Exception:
            call(strategy, shown)  # if this fails too, the error is the strategy's own
            self._keep_all()
        needed = set(reads)
        try:
            answer = call(strategy, shown)
        except Exception:
            self._keep_all()
        if (_exactly(answer), self.take(strategy)) != expected:
            self._keep_all()
        reads &= needed
        return answer

    def _keep_all(self) -> NoReturn:
        self._counters.keep(self._counters.names)


def _exactly(answer: Order | str | None) -> Hashable:
    return exactly((tuple(answer.requests), answer.leaves)) if isinstance(answer, Order) else answer


def _masked(kind: type, counters: Counters) -> type:
    """A subclass of a view or a result, with a proxy for each input that is dropped."""
    hidden = {
        name: property(lambda _, source=source: counters.proxy(source))  # type: ignore[misc]
        for name, source in INPUTS.items()
        if source in counters.names and hasattr(kind, name)
    }
    return type(kind.__name__, (kind,), {"__slots__": (), **hidden})


def snapshots_for(assumptions: Assumptions, start: Strategy) -> Snapshots | LiveSnapshots:
    return (
        LiveSnapshots(assumptions)
        if assumptions.has_counters
        else Snapshots(assumptions.inspection, start)
    )
