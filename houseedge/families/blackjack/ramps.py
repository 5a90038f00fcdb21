"""What a ramp is worth, from the rounds added up by true count, and the search for the best one.

To a Kelly bettor, a round with a bet of `b` is worth `b * mean - b**2 * square / (2 * kelly *
bankroll)` for certain, where `mean` and `square` are those of the net on a bet of 1. A bet changes
no card, so each count's bet can be chosen alone: `kelly * bankroll * mean / square`, rounded and
kept within the spread.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import attrs
import numpy as np

from games.errors import InputError
from games.money import Amount
from houseedge.families.blackjack.count_sums import (
    NET,
    PLAYED,
    ROUNDS,
    SIDE_NET,
    SPOTS,
    SQUARES,
    jackknife,
    pooled,
    pooled_counts,
)
from houseedge.stats.columns import Array

OpenInterval = tuple[float, float | None]
"""None is no upper bound."""
_TAIL = 0.002
_RAMP_TAIL = 0.0005
_UNITS_TRIED, _FRACTIONS_TRIED = 2000, 201
_LARGEST_SHARE = 0.05
"""Of the Kelly bankroll: no count that comes up often is worth a larger bet."""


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
        bet: The mean first bet, in units, over all spots together.
        edge: The player's mean win on a bet of 1 over all spots. None if no bet was made.
        sd: The standard deviation of that win. None if no bet was made.
        intervals: The 95% interval of each sampled figure, by the figure's name, as (low, high).
        side_edge: The player's mean win on a side bet of 1, if one was asked about.
    """

    true_count: int
    frequency: float
    bet: float
    edge: float | None
    sd: float | None
    intervals: dict[str, OpenInterval]
    side_edge: float | None = None


class RampFigures:
    """`values` and `intervals`, by the names that `CountRun` gives them."""

    def __init__(self, batches: Array, bets: Array, outlook: Outlook) -> None:
        self._batches, self._bets = batches, bets
        self.values: dict[str, float | None] = {}
        self.intervals: dict[str, OpenInterval] = {}
        for suffix, rounds in {"": 1, "_per_100": 100, "_per_hour": outlook.pace}.items():
            self._add(f"mean{suffix}", self._mean, lambda mean, n=rounds: n * mean)
            self._add(f"sd{suffix}", self._variance, lambda v, n=rounds: math.sqrt(n * max(v, 0)))
        self._add("mean_bet", lambda sums: _total(sums[SPOTS], bets) / _total(sums[ROUNDS]))
        self._add("p_played", lambda sums: _total(sums[PLAYED]) / _total(sums[ROUNDS]), _share)
        self._add("advantage", lambda sums: _total(sums[NET], bets) / _total(sums[SPOTS], bets))
        self._add("flat_advantage", lambda sums: _total(sums[NET]) / _total(sums[SPOTS]))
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


def rows_by_count(batches: Array, bets: Array, side_bet: bool) -> tuple[AtCount, ...]:
    lowest, highest = pooled_counts(batches, _TAIL)
    sums = pooled(batches, lowest, highest)
    staked = pooled(batches.sum(axis=0)[SPOTS] * bets, lowest, highest)
    mean_bets = staked / np.maximum(sums.sum(axis=0)[ROUNDS], 1)
    figures: dict[str, Callable[[Array], Array]] = {
        "frequency": lambda s: s[ROUNDS] / s[ROUNDS].sum(axis=-1, keepdims=True),
        "edge": lambda s: s[NET] / s[SPOTS],
        "sd": lambda s: np.sqrt(s[SQUARES] * s[PLAYED] - s[NET] ** 2) / s[SPOTS],
    }
    if side_bet:
        figures["side_edge"] = lambda s: s[SIDE_NET] / s[ROUNDS]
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
                    (value - half if name.endswith("edge") else max(value - half, 0)),
                    value + half,
                )
        if frequency := values["frequency"]:
            bet = float(mean_bets[place])
            edge, sd, side_edge = map(values.get, ("edge", "sd", "side_edge"))
            rows.append(AtCount(count, frequency, bet, edge, sd, intervals, side_edge))
    return tuple(rows)


@attrs.frozen
class Ramp:
    bets: tuple[int, ...]
    start: int
    unit: Amount
    kelly: float
    mean: float
    """In credits a round."""
    worth: float
    """The certain win, in credits a round, that is as good."""
    risk_of_ruin: float


class _KellyRamps:
    """The Kelly bettor's ramps for one bankroll, by fraction and by unit."""

    def __init__(self, batches: Array, bankroll: Amount, spread: int, unit: Amount | None) -> None:
        from scipy.optimize import isotonic_regression

        self._bankroll, self._spread, self._unit = float(bankroll), spread, unit
        lowest, highest = pooled_counts(batches, _RAMP_TAIL)
        sums = pooled(batches.sum(axis=0), lowest, highest)
        self._sums = sums / sums[ROUNDS].sum()
        self._counts = counts = np.arange(lowest, highest + 1)
        # Noise would make the bet fall at some counts. This is the best whose total never falls.
        played = (sums[PLAYED] > 0) & (sums[SQUARES] > 0)
        self._shares = np.zeros(len(counts))
        if played.any():
            spots = sums[SPOTS, played] / sums[PLAYED, played]
            totals = spots * sums[NET, played] / sums[SQUARES, played]
            rising = isotonic_regression(totals, weights=sums[SQUARES, played] / spots**2).x
            self._shares = np.interp(counts, counts[played], rising / spots)

    def best(self, kelly: float, risk: float | None = None) -> Ramp:
        """The ramp that is worth most or, given a `risk`, that wins most within it if any does."""
        money, units = kelly * self._bankroll, np.array([float(self._unit or 1)])
        if self._unit is None:
            units = np.unique(np.rint(np.geomspace(1, 1 + _LARGEST_SHARE * money, _UNITS_TRIED)))
        bets = np.clip(np.rint(money * self._shares / units[:, None]), 1, self._spread)
        stakes = bets * units[:, None]
        means, squares = stakes @ self._sums[NET], stakes**2 @ self._sums[SQUARES]
        worths = means - squares / (2 * money)
        with np.errstate(all="ignore"):
            risks = np.exp(-2 * np.maximum(means, 0) * self._bankroll / (squares - means**2))
        n = (worths if risk is None else np.where(risks <= risk, means, -risks)).argmax()
        figures = float(means[n]), float(worths[n]), float(risks[n])
        return Ramp(*self._listed(bets[n]), self._unit or int(units[n]), kelly, *figures)

    def _listed(self, bets: Array) -> tuple[tuple[int, ...], int]:
        """A ramp starts at a count of 0, as is usual, unless it has to start lower."""
        rises = np.flatnonzero(np.diff(bets))
        if not len(rises):
            return (int(bets[0]),), 0
        first = min(rises[0], max(0, -self._counts[0]))
        return tuple(map(int, bets[first : rises[-1] + 2])), int(self._counts[first])


def best_ramp(
    batches: Array, bankroll: Amount, kelly: float, spread: int, unit: Amount | None
) -> Ramp:
    """Without a `unit`, the best whole number of credits is chosen too."""
    return _KellyRamps(batches, bankroll, spread, unit).best(kelly)


def ramp_for_risk(
    batches: Array, bankroll: Amount, risk: float, spread: int, unit: Amount | None
) -> Ramp:
    """The ramp that wins most while its risk of ruin is at most `risk`.

    Bets at a Kelly fraction `k` have a risk of `exp(-2 / k)`. Whole units and the spread move that,
    so the fractions around it are tried too.
    """
    ramps = _KellyRamps(batches, bankroll, spread, unit)
    factors = sorted(np.linspace(-3, 3, _FRACTIONS_TRIED).tolist(), key=abs)
    tried = [ramps.best(-2 / math.log(risk) * math.exp(factor), risk) for factor in factors]
    if safe := [ramp for ramp in tried if ramp.risk_of_ruin <= risk]:
        return max(safe, key=lambda ramp: ramp.mean)
    least = min(ramp.risk_of_ruin for ramp in tried)
    fix = "raise the bankroll, lower the stake, " * (least < 1)
    raise InputError(
        f"no ramp keeps the risk of ruin within {100 * risk:.4g}%, as the least is {least:.1%}; "
        f"{fix}widen the spread or sit out low counts"
    )
