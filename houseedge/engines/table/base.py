"""What every compiled engine needs around its kernel: a lock, a way out to `loop`, and a budget."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.extending import is_jitted

from agents.streams import Purpose, root_key
from houseedge.engines.loop import Loop
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.purity.watch import Watch
from houseedge.engines.table.kernel import walk
from houseedge.engines.table.sessions import FOR_LOOP
from houseedge.engines.tabulator.budget import Budget
from houseedge.family import family_of
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import ENDING, ROUNDS, Array, Columns, as_columns
from houseedge.stats.measures import Measures


class KernelEngine:
    """The strategy is called only while the engine is `_locked`."""

    _published: Any
    """The copy that threads walk without the lock. It is replaced, and never changed."""

    def __init__(self, setup: Setup, watch: Watch, seed: int, budget: Budget) -> None:
        if not is_jitted(walk):
            raise Untabulable(Obstacle.NO_COMPILER())
        self.cancelled = False
        self._watch = watch
        self._loop = Loop(setup, seed)
        self._root = np.uint64(root_key(seed, Purpose.OUTCOMES))
        self._budget = budget
        self._dealer = family_of(setup.game).roll_source()
        self._lock = threading.Lock()
        self._obstacle: Untabulable | Revised | None = None
        self._done = self._played = 0

    def play(self, first: int, count: int) -> Columns:
        raise NotImplementedError

    def play_and_measure(self, first: int, count: int) -> tuple[Columns, Measures]:
        return self.play(first, count), {}

    def _played_freely(self, walk: Callable[[], object], out: Array) -> bool:
        """Whether `walk`, which takes no lock, has played every session.

        If another thread publishes more meanwhile, it walks again: that is likely what it lacked.
        """
        while True:
            published = self._published
            walk()
            if out[ENDING].min() > 0:
                return True
            with self._locked():
                if self._published is published:
                    return False

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Once one thread has met an obstacle, all the others stop at it."""
        with self._lock:
            if self._obstacle:
                raise self._obstacle
            try:
                yield
            except (Untabulable, Revised) as obstacle:
                self._obstacle = obstacle
                raise

    def _check_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError

    def _rounds_earned(self, rounds: Array, in_play: int) -> int:
        """The rounds of `loop` whose time the table may take, given those of a chunk so far."""
        played = self._played + int(rounds.sum()) + in_play
        return self._budget.earned(self._done + len(rounds), played, self._played)

    def _finished(self, first: int, out: Array) -> Columns:
        """The kernel's sessions, with those that it left to `loop` filled in."""
        self._done += out.shape[1]
        self._played += int(out[ROUNDS].sum())
        for_loop = np.flatnonzero(out[ENDING] == FOR_LOOP)
        if not len(for_loop):
            return out
        replayed = self._replay(first, for_loop.tolist())
        whole = out.astype(replayed.dtype)
        whole[:, for_loop] = replayed
        return whole

    def _replay(self, first: int, indexes: list[int]) -> Columns:
        visits = []
        for index in indexes:
            self._check_cancelled()
            try:
                visits.append(self._loop.session(first + index))
            finally:
                self._watch.check()
        return as_columns(visits)
