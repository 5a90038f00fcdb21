"""Sessions' results side by side: one row of an array for each field of a `Visit`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.player import Visit

Columns = NDArray[Any]
"""Shape (5, sessions), in chips: int64 within `SAFE`, or else Python integers."""

NET, STAKED, ROUNDS, DRAWDOWN, ENDING = range(5)
SAFE = 2**61
"""Two amounts within this can be added or subtracted in 64 bits."""


def as_columns(visits: Sequence[Visit]) -> Columns:
    rows = [(*visit[:ENDING], int(visit.ending)) for visit in visits]
    fits = all(abs(v.net) < SAFE and v.staked < SAFE and v.drawdown < SAFE for v in visits)
    return np.array(rows, dtype=np.int64 if fits else object).reshape(-1, 5).T
