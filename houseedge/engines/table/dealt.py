"""The compiled walk through sessions whose rounds a family deals, for a traced strategy.

The family gives two compiled functions to `deals`, and a `Dealer` (`tabulator/dealers.py`).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from houseedge.engines.table.compiling import compiled, draw, inlined_overload
from houseedge.engines.table.interpreter import half_round
from houseedge.engines.table.program import Code
from houseedge.engines.table.sessions import (
    DONE,
    FOR_LOOP,
    MISSING,
    UNPLAYED,
    Cursor,
    RollSource,
    after_round,
    compiled_ending,
    load_cursor,
    new_score,
    next_unplayed,
    save_cursor,
    status_after,
    too_large,
    with_stake,
    write_session,
)
from houseedge.engines.table.traced import TracedEngine
from houseedge.engines.tabulator import registers
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.dealers import DealtTracer
from houseedge.engines.tabulator.tracing import Phase
from houseedge.family import family_of
from houseedge.stats.columns import ENDING, Array

SETTLE, DECIDE, GIVE_UP = int(Phase.SETTLE), int(Phase.DECIDE), -2
"""How far a round got: to its end, to a question for the strategy, or to where `loop` is needed."""
NO_ANSWER = -1
_BET, _MEASURE, _OVER = int(Phase.BET), int(Phase.MEASURE), -1
_ROUNDS_PER_CALL = 500_000


def _open_round(dealer: RollSource, key: np.uint64, round: int, facts: Array) -> None:
    raise NotImplementedError("only a kernel can call this")


def _play_round(dealer: RollSource, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    raise NotImplementedError("only a kernel can call this")


def deals(
    kind: type,
    play_round: Callable[[Any, np.uint64, int, Array, int], int],
    open_round: Callable[[Any, np.uint64, int, Array], None] | None = None,
) -> None:
    """Give the kernel the functions for a `kind` of named tuple, which holds a dealer's state.

    Each takes that tuple, the session's key, the round's number and the facts. `open_round` leaves
    what a strategy may know before it bets. It may be called twice, and round 1 starts a session.
    `play_round` is called with `NO_ANSWER`, and after each `DECIDE` with the strategy's answer.
    """

    @inlined_overload(_open_round)
    def opening(dealer: Any, key: Any, round: Any, facts: Any) -> Any:
        if getattr(dealer, "instance_class", None) is not kind:
            return None
        if open_round is None:
            return lambda dealer, key, round, facts: None
        return lambda dealer, key, round, facts: open_round(dealer, key, round, facts)

    @inlined_overload(_play_round)
    def playing(dealer: Any, key: Any, round: Any, facts: Any, answer: Any) -> Any:
        if getattr(dealer, "instance_class", None) is not kind:
            return None
        return lambda dealer, key, round, facts, answer: play_round(
            dealer, key, round, facts, answer
        )


@compiled
def walk_dealt(
    code: Code,
    roots: Array,
    first: int,
    out: Array,
    cursor: Array,
    skip: bool,
    dealer: RollSource,
    r: Array,
) -> int:
    """As `interpreter.interpret`. A round is dealt only after a trace is found, so never twice."""
    index, node, phase, ending, score = load_cursor(cursor)
    rounds_left, status, measures = _ROUNDS_PER_CALL, DONE, out.shape[0] - ENDING - 1
    index, facts = next_unplayed(out, index), r[registers.FACTS : registers.MEASURES]
    while index < out.shape[1]:
        key = draw(roots[0], first + index + 1)
        if not score.played and phase == _BET:
            r[registers.NET] = r[registers.RNG_COUNT] = 0
            r[registers.RNG_KEY] = draw(roots[1], first + index + 1)
        while phase != _OVER and status == DONE:
            r[registers.ROUND] = round = score.played + 1
            if phase == _BET:
                _open_round(dealer, key, round, facts)
            happened, amount, ruled, node = half_round(code, r, node, phase)
            if happened == MISSING and not skip:
                status = MISSING
            elif happened != DONE or too_large(score):
                phase, ending = _OVER, UNPLAYED if happened == MISSING else FOR_LOOP
            elif phase == _MEASURE:
                for row in range(measures):
                    out[ENDING + 1 + row, index] = r[registers.MEASURES + row]
                phase = _OVER
            elif phase == SETTLE or ruled:
                if not ruled:
                    score, rounds_left = after_round(score, amount), rounds_left - 1
                    r[registers.NET] = score.net
                    status = status_after(code.rules, score, rounds_left)
                ending = compiled_ending(code.rules.limits, ruled, score.net, False, score.played)
                phase = _BET if not ending else _MEASURE if measures else _OVER
            else:
                if phase == _BET:
                    score, amount = with_stake(score, amount), NO_ANSWER
                phase = _play_round(dealer, key, round, facts, amount)
                if phase == GIVE_UP:
                    phase, ending = _OVER, FOR_LOOP
        if status != DONE:
            break
        write_session(out, index, score, ending)
        index, node, phase, ending, score = next_unplayed(out, index + 1), 0, 0, 0, new_score()
    save_cursor(cursor, index, node, phase, ending, score)
    return status


class DealtEngine(TracedEngine):
    def __init__(self, tracer: DealtTracer, seed: int, budget: Budget) -> None:
        super().__init__(tracer, seed, budget)
        self._dealer = tracer.dealer.compiled()

    def _rounds_earned(self, rounds: Array, in_play: int) -> int:
        """A trace costs no more at a game whose rounds take `loop` longer."""
        cost = family_of(self._tracer.setup.game).round_cost
        return cost * super()._rounds_earned(rounds, in_play)

    def _kernel(
        self, code: Code, registers: Array, first: int, out: Array, cursor: Cursor, skip: bool
    ) -> int:
        assert cursor.dealer is not None
        return walk_dealt(
            code, self._roots, first, out, cursor.values, skip, cursor.dealer, registers
        )
