"""What all kernels do alike with a session: end it, write it out, and pause in the middle of it."""

from typing import Any, NamedTuple

import numpy as np

from agents.rules import Limits, Rules, ending_after
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.compiling import inlined, internal_inlined
from houseedge.engines.table.rolls import Shoe
from houseedge.engines.tabulator.arrays import MAX_AMOUNT, NO_LIMIT
from houseedge.stats.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED, Array

DONE, MISSING, PAUSED, ENDLESS, ROLLED, NOT_ROLLED, UNPLAYABLE = range(7)
"""Why a kernel returned, and what happened in one round."""
UNPLAYED, FOR_LOOP = 0, -1
"""In place of a session's ending: it is still to be played, here or by the `loop` engine."""

compiled_ending: Any = inlined(ending_after)


class KernelRules(NamedTuple):
    """The rules of a visit, as 64-bit integers."""

    limits: Limits
    bankroll: int
    credit: int
    endless_after: int


def kernel_rules(rules: Rules) -> KernelRules:
    if rules.bankroll + (rules.credit or 0) > MAX_AMOUNT:
        raise Untabulable(Obstacle.HUGE_BANKROLL())
    return KernelRules(
        Limits(*(max(-NO_LIMIT, min(limit, NO_LIMIT)) for limit in rules.limits)),
        rules.bankroll,
        # With unlimited credit, what can be spent stays between any row's `low` and `high`.
        NO_LIMIT if rules.credit is None else rules.credit,
        min(rules.endless_after, NO_LIMIT),
    )


class Cursor:
    """A session in mid-play, so that a kernel can go on where its last call stopped.

    A kernel unpacks `values` into the session's index in the chunk, its node, its net (with
    traces, its phase), and its stakes, rounds, peak, drawdown and ending.
    """

    def __init__(self, shoe: Shoe | None) -> None:
        self.values, self.shoe = np.zeros(8, np.int64), shoe and shoe.copy()

    @property
    def index(self) -> int:
        return int(self.values[0])

    @property
    def played(self) -> int:
        return int(self.values[4])


@internal_inlined
def save_cursor(cursor: Array, values: tuple[int, ...]) -> None:
    for place, value in enumerate(values):
        cursor[place] = value


@internal_inlined
def write_session(
    out: Array, index: int, net: int, staked: int, played: int, drawdown: int, ending: int
) -> None:
    out[NET, index], out[STAKED, index], out[ROUNDS, index] = net, staked, played
    out[DRAWDOWN, index], out[ENDING, index] = drawdown, ending
