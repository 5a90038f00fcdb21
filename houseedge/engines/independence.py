"""Refuses a run whose sessions depend on each other, through globals or the like.

A global may only collect figures, or cache them. So when one changes, some sessions are played
again: once from the state before the run, and once, in reverse, from the state after it.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

import attrs

from agents.strategy_calls import StrategyError
from games.errors import HouseEdgeError
from houseedge.engines.loop import Loop
from houseedge.engines.purity.inspection import OWN, Inspection
from houseedge.engines.traceless import undone
from houseedge.inputs.setups import Setup

_TRIAL_ROUNDS = 20_000
_LONGEST_SESSION = 1_000


class Independence:
    """Is given strategies, or a model, before they are played."""

    def __init__(self) -> None:
        self._before: list[tuple[str, object, Inspection]] = []
        self._chunks = Counter[tuple[str, ...]]()

    def watch(self, name: str, code: object) -> Inspection:
        self._before.append((name, code, inspection := Inspection(code)))
        return inspection

    def is_due(self) -> bool:
        """Asked after each chunk of sessions. True 1, 2, 4, ... chunks after a change is seen."""
        changes = tuple(self._changes())
        self._chunks[changes] += 1
        return bool(changes) and self._chunks[changes].bit_count() == 1

    def check(self, play: Callable[[int], object], sessions: Sequence[int]) -> None:
        """`play` gives a session's results. Whatever it changes is put back."""
        if not (changes := self._changes()):
            return
        with ExitStack() as stack:
            for _, code, _ in self._before:
                stack.enter_context(undone(Inspection(code)))
            carried_on = [_outcome(play, session) for session in reversed(sessions)]
            for _, _, before in reversed(self._before):
                before.watch.restore()
            afresh = [_outcome(play, session) for session in sessions]
        if afresh != carried_on[::-1]:
            raise StrategyError(
                f"{changes[0]}, which carries over from one session to the next and alters "
                "the results; keep it on self, from __init__, or in a model on the casino"
            )

    def check_alone(self, setup: Setup) -> None:
        """For the one strategy that is watched, at a table of its own."""
        rounds = min(setup.rules.rounds or _LONGEST_SESSION, _LONGEST_SESSION)
        if self._changes():
            loop = Loop(attrs.evolve(setup, rules=attrs.evolve(setup.rules, rounds=rounds)), 0)
            self.check(loop.session, range(min(_TRIAL_ROUNDS // rounds, 1_000)))

    def _changes(self) -> list[str]:
        found = []
        for name, code, before in self._before:
            if change := before.shared_change():
                own = "one of its parameters" if isinstance(code, partial) else OWN
                found.append(f"{name} {change}".replace(OWN, own))
        return found


def _outcome(play: Callable[[int], object], session: int) -> object:
    try:
        return play(session)
    except HouseEdgeError as error:
        return str(error)
