"""Amounts as floats, and the shape of their distribution."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_FLOAT = 10**305


def floats(chips: NDArray[Any]) -> NDArray[Any]:
    """Amounts as floats, even from Python integers too large for one."""
    if chips.dtype == object:
        chips = np.clip(chips, -_MOST_FLOAT, _MOST_FLOAT)
    return chips.astype(float)


def shape(nets: NDArray[Any], mass: NDArray[Any]) -> tuple[float, float]:
    """The standard deviation and the skewness."""
    if not mass.any() or nets.min() == nets.max():
        return 0.0, 0.0
    mass = mass / mass.sum()
    gaps = nets - np.sum(mass * nets)
    unit = float(abs(gaps).max())
    second, third = (float(np.sum(mass * (gaps / unit) ** power)) for power in (2, 3))
    return unit * math.sqrt(second), third / second / math.sqrt(second) if second else 0.0
