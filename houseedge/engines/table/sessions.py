"""What all kernels do alike with a session: keep its score, end it, and pause in the middle."""

from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numba import types

from agents.rules import Limits, Rules, ending_after
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.compiling import draw, inlined, inlined_overload
from houseedge.engines.tabulator.arrays import MAX_AMOUNT, NO_LIMIT
from houseedge.stats.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED, Array

DONE, MISSING, PAUSED, ENDLESS, ROLLED, NOT_ROLLED, UNPLAYABLE = range(7)
"""Why a kernel returned, and what happened in one round."""
UNPLAYED, FOR_LOOP = 0, -1
"""In place of a session's ending: it is still to be played, here or by the `loop` engine."""

_SCORE = 4
"""Where a cursor's `Score` starts."""

compiled_ending: Any = inlined(ending_after)


class KernelRules(NamedTuple):
    """The rules of a visit, as 64-bit integers."""

    limits: Limits
    bankroll: int
    credit: int
    endless_after: int
    shoes: int


def kernel_rules(rules: Rules) -> KernelRules:
    if rules.bankroll + (rules.credit or 0) > MAX_AMOUNT:
        raise Untabulable(Obstacle.HUGE_BANKROLL())
    return KernelRules(
        Limits(*(max(-NO_LIMIT, min(limit, NO_LIMIT)) for limit in rules.limits)),
        rules.bankroll,
        # With unlimited credit, what can be spent stays between any row's `low` and `high`.
        NO_LIMIT if rules.credit is None else rules.credit,
        min(rules.endless_after, NO_LIMIT),
        rules.shoes or NO_LIMIT,
    )


class Score(NamedTuple):
    """A session's running totals, in chips. Every kernel keeps them through the functions here."""

    net: int
    staked: int
    played: int
    peak: int
    drawdown: int


@inlined
def new_score() -> Score:
    zero = int(np.int64(0))  # numba would give a literal 0 a type of its own
    return Score(zero, zero, zero, zero, zero)


@inlined
def with_stake(score: Score, stake: int) -> Score:
    return Score(score.net, score.staked + stake, score.played, score.peak, score.drawdown)


@inlined
def after_round(score: Score, won: int) -> Score:
    net = score.net + won
    peak = max(score.peak, net)
    return Score(net, score.staked, score.played + 1, peak, max(score.drawdown, peak - net))


@inlined
def too_large(score: Score) -> bool:
    """Whether the session must go to `loop`, before another round can overflow."""
    return max(score.peak, score.staked, score.drawdown) > MAX_AMOUNT


@inlined
def status_after(rules: KernelRules, score: Score, rounds_left: int) -> int:
    """DONE to play on. A kernel pauses now and then, so that Ctrl-C is never kept waiting."""
    if score.played >= rules.endless_after:
        return ENDLESS
    return PAUSED if rounds_left <= 0 else DONE


@inlined
def load_score(values: Array, at: int) -> Score:
    return Score(values[at], values[at + 1], values[at + 2], values[at + 3], values[at + 4])


@inlined
def save_score(values: Array, at: int, score: Score) -> None:
    values[at], values[at + 1], values[at + 2], values[at + 3], values[at + 4] = score


@inlined
def next_unplayed(out: Array, index: int) -> int:
    while index < out.shape[1] and out[ENDING, index] != UNPLAYED:
        index += 1
    return index


@inlined
def write_session(out: Array, index: int, score: Score, ending: int) -> None:
    out[NET, index], out[STAKED, index], out[ROUNDS, index] = score.net, score.staked, score.played
    out[DRAWDOWN, index], out[ENDING, index] = score.drawdown, ending


class RollSource(Protocol):
    """The state of a game whose rolls do not come straight from the stream.

    It is a named tuple, for which its family gives numba an overload of `roll`.
    """

    def copy(self) -> Self: ...


def roll(dealer: RollSource | None, key: np.uint64, round: int) -> np.uint64:
    """The bits of a session's round. Ask for its rounds in order; the last may be asked again."""
    raise NotImplementedError("only a kernel can call this")


@inlined_overload(roll)
def _roll_from_the_stream(dealer: Any, key: Any, round: Any) -> Any:
    return (lambda dealer, key, round: draw(key, round)) if dealer == types.none else None


class Cursor:
    """A session in mid-play, so that a kernel can go on where its last call stopped."""

    def __init__(self, dealer: RollSource | None) -> None:
        self.values = np.zeros(_SCORE + len(Score._fields), np.int64)
        self.dealer = dealer and dealer.copy()

    @property
    def index(self) -> int:
        """The session's place in the chunk."""
        return int(self.values[0])

    @property
    def node(self) -> int:
        return int(self.values[1])

    @property
    def phase(self) -> int:
        """Which part of a round comes next, for a kernel that can stop within one."""
        return int(self.values[2])

    @property
    def score(self) -> Score:
        return Score(*self.values[_SCORE:].tolist())


@inlined
def load_cursor(cursor: Array) -> tuple[int, int, int, int, Score]:
    return cursor[0], cursor[1], cursor[2], cursor[3], load_score(cursor, _SCORE)


@inlined
def save_cursor(
    cursor: Array, index: int, node: int, phase: int, ending: int, score: Score
) -> None:
    cursor[0], cursor[1], cursor[2], cursor[3] = index, node, phase, ending
    save_score(cursor, _SCORE, score)
