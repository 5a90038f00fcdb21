"""Runs a model's session to its natural end, and refuses one that has none."""

import math
from collections.abc import Sequence

from agents.table import DAY
from games.errors import InputError
from houseedge.casino.clock import STANDS_STILL, Clock
from houseedge.casino.table import Table

_MAX_ROUNDS, _MAX_ARRIVALS, _MAX_DAYS = 100_000, 2_000, 7
"""With no `hours`, a model is taken to be endless past so many rounds of a player who has no
round limit, or once players are still arriving after so many others, or so many days."""
_IDLE_STEPS, _MAX_IDLE_STEPS = 200, 200_000


class Attendance:
    """Counts the players who are in the casino, seated or waiting."""

    def __init__(self, env: Clock, tables: Sequence[Table]) -> None:
        self._env, self._tables = env, tables
        self._present = 0
        self._changed = env.event()
        """Fires when the casino empties, or when someone comes to an empty one."""

    def count(self, change: int) -> None:
        self._present += change
        if self._present == (change > 0):
            self._signal()

    def refuse_endless_arrivals(self, so_far: int) -> None:
        if so_far >= _MAX_ARRIVALS or self._env.now > _MAX_DAYS * DAY:
            raise InputError(
                f"players are still arriving after {so_far:,} others, so it may never end; "
                "pass hours=, or call casino.close()"
            )

    def run_to_the_end(self) -> bool:
        """True if it gave up waiting for a process that might have seated someone."""
        env = self._env
        while True:
            env.finish_the_moment(self._refuse_endless_play)
            self._changed = env.event()
            if self._present:
                if not env.run_until(self._changed, self._refuse_endless_play):
                    raise InputError("deadlock: players are waiting, and nothing is left to happen")
            elif (comes := self._someone_comes()) is not True:
                return comes is None

    def _signal(self) -> None:
        if not self._changed.triggered:
            self._changed.succeed()

    def _someone_comes(self) -> bool | None:
        """Run the empty casino while a process may still seat a player. None is to give up."""
        env, emptied = self._env, self._env.now
        closing = [table.closes for table in self._tables if table.closes is not None]
        if timed := len(closing) == len(self._tables) > 0:
            env.timeout(max(0, max(closing) - env.now)).callbacks.append(lambda _: self._signal())
        steps, since = 0, emptied
        while (
            env.peek() < math.inf
            and not all(t.closed for t in self._tables)
            and env.may_call("seat")
        ):
            if env.run_until(self._changed, int, _IDLE_STEPS):
                return True
            steps, since = (
                (0, env.now) if timed and env.now > since else (steps + _IDLE_STEPS, since)
            )
            if timed and steps > _MAX_IDLE_STEPS:
                raise InputError(STANDS_STILL)
            if not timed and (steps > _MAX_IDLE_STEPS or env.now - emptied > DAY):
                return None
        return False

    def _refuse_endless_play(self) -> None:
        for table in self._tables:
            for player in table.players if table.closes is None else ():
                if player.rules.rounds is None and player.rounds > _MAX_ROUNDS:
                    raise InputError(
                        f"{player.name} is still playing after {_MAX_ROUNDS:,} rounds, so it may "
                        "never end; set rounds=, or pass hours="
                    )
