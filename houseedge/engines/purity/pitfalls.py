"""Mistakes in a user's strategy that raise no error, but make a run mean something else."""

import difflib
import random
from collections.abc import Iterator

from agents.asking import learns
from agents.copying import copy_and_parts
from agents.strategy import Strategy
from houseedge.display.blocks import Message
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.stats.caveats import Caveat


class Pitfalls:
    """Made before a run, so that it can tell afterwards what the strategy changed."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._inspection = Inspection(strategy)

    def caveats(self, fallback: Message[Obstacle] | None = None) -> Iterator[Message[Caveat]]:
        """`fallback` may tell of a change that was undone here, and then made on workers."""
        obstacles = [*self._inspection.obstacles, *self._inspection.watch.changes()]
        obstacles += [fallback] if fallback else []
        for change in [each for each in obstacles if each.kind is Obstacle.CHANGES_SHARED][:1]:
            yield Caveat.SHARED_STATE(change=change)
        kinds = {type(part) for part in copy_and_parts(self._strategy, {})[1].values()}
        if any(issubclass(k, random.Random) or "numpy.random" in k.__module__ for k in kinds):
            yield Caveat.OWN_GENERATOR()
        elif any(each.kind is Obstacle.RANDOMNESS for each in obstacles):
            yield Caveat.UNREPEATABLE()
        if not learns(self._strategy):
            methods = [name for name in dir(self._strategy) if name != "update"]
            for typo in difflib.get_close_matches("update", methods, n=1, cutoff=0.8):
                yield Caveat.NO_UPDATE(method=typo)
