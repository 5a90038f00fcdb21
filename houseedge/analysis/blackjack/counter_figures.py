"""What a ramp is worth, from the rounds added up by true count. Amounts here are in units."""

import math
from collections.abc import Callable
from typing import NamedTuple

import attrs
import numpy as np

from houseedge.stats.by_count import (
    NET,
    PLAYED,
    ROUNDS,
    SQUARES,
    jackknife,
    pooled,
    pooled_counts,
)
from houseedge.stats.columns import Array

OpenInterval = tuple[float, float | None]
"""None is no upper bound."""
_TAIL = 0.002


class Outlook(NamedTuple):
    """What the risks are worked out for."""

    pace: float
    trip_rounds: float
    bankroll: float | None
    risk: float


@attrs.frozen
class AtCount:
    """The rounds dealt at one true count. The first and last rows include counts beyond them.

    Attributes:
        true_count: The count before the deal.
        frequency: The share of rounds dealt at it.
        bet: The mean first bet, in units.
        edge: The player's mean win on a bet of 1. None if no bet was made.
        sd: The standard deviation of that win. None if no bet was made.
        intervals: The 95% interval of each sampled figure, by the figure's name, as (low, high).
    """

    true_count: int
    frequency: float
    bet: float
    edge: float | None
    sd: float | None
    intervals: dict[str, OpenInterval]


class Figures:
    """`values` and `intervals`, by the names that `CountRun` gives them."""

    def __init__(self, batches: Array, bets: Array, outlook: Outlook) -> None:
        self._batches, self._bets = batches, bets
        self.values: dict[str, float | None] = {}
        self.intervals: dict[str, OpenInterval] = {}
        for suffix, rounds in {"": 1, "_per_100": 100, "_per_hour": outlook.pace}.items():
            self._add(f"mean{suffix}", self._mean, lambda mean, n=rounds: n * mean)
            self._add(f"sd{suffix}", self._variance, lambda v, n=rounds: math.sqrt(n * max(v, 0)))
        self._add("mean_bet", lambda sums: _total(sums[PLAYED], bets) / _total(sums[ROUNDS]))
        self._add("p_played", lambda sums: _total(sums[PLAYED]) / _total(sums[ROUNDS]), _share)
        self._add("advantage", lambda sums: _total(sums[NET], bets) / _total(sums[PLAYED], bets))
        self._add("flat_advantage", lambda sums: _total(sums[NET]) / _total(sums[PLAYED]))
        self._add_risks(outlook)

    def _mean(self, sums: Array) -> Array:
        return np.asarray(_total(sums[NET], self._bets) / _total(sums[ROUNDS]))

    def _variance(self, sums: Array) -> Array:
        squares = _total(sums[SQUARES], self._bets**2) / _total(sums[ROUNDS])
        return np.asarray(squares - self._mean(sums) ** 2)

    def _add(
        self, name: str, figure: Callable[[Array], Array], turned: Callable[..., float] = float
    ) -> None:
        """The figure's interval is found first, and then `turned`, which must only rise or fall."""
        value, half = map(float, jackknife(self._batches, figure))
        known = math.isfinite(value) and math.isfinite(turned(value))
        self.values[name] = turned(value) if known else None
        if known and math.isfinite(half):
            low, high = sorted(map(turned, (value - half, value + half)))
            self.intervals[name] = low, high if math.isfinite(high) else None

    def _add_risks(self, outlook: Outlook) -> None:
        def sharpe(sums: Array) -> Array:
            return np.asarray(self._mean(sums) / np.sqrt(self._variance(sums)))

        def decay(sums: Array) -> Array:
            """The risk of ruin is `exp(-decay * bankroll)`."""
            return np.asarray(2 * self._mean(sums) / self._variance(sums))

        def trip(sums: Array) -> Array:
            figures = self._mean(sums), self._variance(sums), outlook.trip_rounds, bankroll
            return log_trip_ruin(*figures)

        self._add("n0", sharpe, lambda ratio: ratio**-2 if ratio > 0 else math.inf)
        self._add("score", sharpe, lambda ratio: 1e6 * max(ratio, 0) ** 2)
        if self.values["n0"] is None:
            self.values["score"] = None
            self.intervals.pop("score", None)
        needed = -math.log(outlook.risk)
        self._add("bankroll_for_risk", decay, lambda rate: needed / rate if rate > 0 else math.inf)
        self.values["risk_of_ruin"] = self.values["trip_risk_of_ruin"] = None
        if bankroll := outlook.bankroll or 0:
            self._add("risk_of_ruin", decay, lambda rate: math.exp(-max(rate, 0) * bankroll))
            self._add("trip_risk_of_ruin", trip, lambda log: math.exp(min(log, 0)))


def _total(sums: Array, weights: Array | int = 1) -> Array:
    return np.asarray((sums * weights).sum(axis=-1))


def _share(value: float) -> float:
    return min(1.0, max(0.0, value))


def log_trip_ruin(mean: Array, variance: Array, rounds: float, bankroll: float) -> Array:
    """The logarithm of the chance that a Brownian motion falls by the bankroll within the trip."""
    from scipy.special import log_ndtr

    drift, spread = mean * rounds, np.sqrt(variance * rounds)
    ends_below = log_ndtr((-bankroll - drift) / spread)
    recovers = log_ndtr((drift - bankroll) / spread) - 2 * mean * bankroll / variance
    return np.asarray(np.logaddexp(ends_below, recovers))


def rows_by_count(batches: Array, bets: Array) -> tuple[AtCount, ...]:
    lowest, highest = pooled_counts(batches, _TAIL)
    sums = pooled(batches, lowest, highest)
    staked = pooled(batches.sum(axis=0)[PLAYED] * bets, lowest, highest)
    mean_bets = staked / np.maximum(sums.sum(axis=0)[ROUNDS], 1)
    figures: dict[str, Callable[[Array], Array]] = {
        "frequency": lambda s: s[ROUNDS] / s[ROUNDS].sum(axis=-1, keepdims=True),
        "edge": lambda s: s[NET] / s[PLAYED],
        "sd": lambda s: np.sqrt(s[SQUARES] / s[PLAYED] - (s[NET] / s[PLAYED]) ** 2),
    }
    found = {name: np.transpose(jackknife(sums, figure)) for name, figure in figures.items()}
    rows = []
    for place, count in enumerate(range(lowest, highest + 1)):
        values: dict[str, float | None] = {}
        intervals: dict[str, OpenInterval] = {}
        for name, both in found.items():
            value, half = both[place].tolist()
            values[name] = value if math.isfinite(value) else None
            if math.isfinite(value + half):
                intervals[name] = (
                    (value - half if name == "edge" else max(value - half, 0)),
                    value + half,
                )
        if frequency := values["frequency"]:
            bet = float(mean_bets[place])
            rows.append(AtCount(count, frequency, bet, values["edge"], values["sd"], intervals))
    return tuple(rows)
