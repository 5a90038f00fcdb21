"""Sessions' results side by side: one row of an array for each field of a `Visit`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.visit import Ending, Visit
from games.errors import InputError

Array = NDArray[Any]
Columns = Array
"""Shape (5, sessions), in chips: int64 within `SAFE`, or else Python integers."""

NET, STAKED, ROUNDS, DRAWDOWN, ENDING = range(5)
_MAX_FLOAT = 10**305
SAFE = 2**61
"""Two amounts within this can be added or subtracted in 64 bits."""


def as_columns(visits: Sequence[Visit]) -> Columns:
    rows = [(*visit[:ENDING], int(visit.ending)) for visit in visits]
    fits = all(abs(v.net) < SAFE and v.staked < SAFE and v.drawdown < SAFE for v in visits)
    return np.array(rows, dtype=np.int64 if fits else object).reshape(-1, 5).T


def with_goal(nets: Array, stop_win: int | None) -> Array:
    """Which sessions left with the goal. One that met it may yet lose the bets that stood."""
    return np.zeros(len(nets), bool) if stop_win is None else np.asarray(nets >= stop_win)


def session_figures(columns: Columns, goals: Array) -> dict[str, Array]:
    """What each session adds to each figure that is a plain mean. `goals` is from `with_goal`."""
    nets = columns[NET]
    return {
        "p_ahead": nets > 0,
        "p_even": nets == 0,
        "p_behind": nets < 0,
        "p_ruin": columns[ENDING] == Ending.RUIN,
        "p_goal": goals,
        "mean_net": nets,
        "mean_staked": columns[STAKED],
        "mean_rounds": columns[ROUNDS],
        "mean_drawdown": columns[DRAWDOWN],
    }


def refuse_past_floats(chips: int, chip: Fraction) -> None:
    """Figures are floats, so an amount that no float holds would make them wrong."""
    if chips > _MAX_FLOAT or chips * chip > 10**308:
        raise InputError(
            "amounts reach past 1e305 chips or 1e308 credits, too large for figures; bet less"
        )


def floats(chips: Array) -> Array:
    """Amounts as floats, even from Python integers too large for one."""
    if chips.dtype == object:
        chips = np.clip(chips, -_MAX_FLOAT, _MAX_FLOAT)
    return chips.astype(float)


def shape(nets: Array, mass: Array) -> tuple[float, float]:
    """The standard deviation and the skewness."""
    if not mass.any() or nets.min() == nets.max():
        return 0.0, 0.0
    mass = mass / mass.sum()
    gaps = nets - np.sum(mass * nets)
    unit = float(abs(gaps).max())
    second, third = (float(np.sum(mass * (gaps / unit) ** power)) for power in (2, 3))
    return unit * math.sqrt(second), third / second / math.sqrt(second) if second else 0.0
