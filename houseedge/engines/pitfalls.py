"""Slips in a user's strategy that raise no error, but make a run mean something else."""

import difflib
import random
from collections.abc import Iterator

from agents.asking import learns
from agents.copying import copy_and_parts
from agents.strategy import Strategy
from houseedge.caveats import UNREPEATABLE
from houseedge.engines.table.purity import Inspection


class Pitfalls:
    """Made before a run, so that it can tell afterwards what the strategy changed."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._inspection = Inspection(strategy)

    def warnings(self, engine_reason: str) -> Iterator[str]:
        """`engine_reason` tells of a change that was undone here, and then made on workers."""
        obstacles = [*self._inspection.obstacles, *self._inspection.watch.changes(), engine_reason]
        changes = (text[text.index("changes the") :] for text in obstacles if "changes the" in text)
        if change := next(changes, None):
            yield (
                f"the strategy {change}, which carries over from one session to the next; if its "
                "bets depend on that, no figure can be trusted, so keep it on self, from __init__"
            )
        kinds = {type(part) for part in copy_and_parts(self._strategy)[1].values()}
        if any(issubclass(k, random.Random) or "numpy.random" in k.__module__ for k in kinds):
            yield (
                "the strategy keeps a random generator of its own, so every session repeats the "
                "same draws and no figure can be trusted; draw from view.rng instead"
            )
        elif any("random" in text.lower() for text in self._inspection.obstacles):
            yield UNREPEATABLE
        if not learns(self._strategy):
            methods = [name for name in dir(self._strategy) if name != "update"]
            for typo in difflib.get_close_matches("update", methods, n=1, cutoff=0.8):
                yield f"the strategy has {typo} but no update, so it never learns; rename it"
