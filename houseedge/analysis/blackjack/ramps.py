"""The best ramp: the one that a Kelly bettor values most, within a spread of whole units.

A round with a bet of `b` is worth `b * mean - b**2 * square / (2 * kelly * bankroll)` for certain,
where `mean` and `square` are those of the net on a bet of 1. A bet changes no card, so each count's
bet can be chosen alone: `kelly * bankroll * mean / square`, rounded and kept within the spread.
"""

import math

import attrs
import numpy as np

from games.errors import InputError
from games.money import Amount
from houseedge.stats.by_count import NET, PLAYED, ROUNDS, SQUARES, pooled, pooled_counts
from houseedge.stats.columns import Array

_TAIL = 0.0005
_UNITS_TRIED, _FRACTIONS_TRIED = 2000, 201
_LARGEST_SHARE = 0.05
"""Of the Kelly bankroll: no count that comes up often is worth a larger bet."""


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
        lowest, highest = pooled_counts(batches, _TAIL)
        sums = pooled(batches.sum(axis=0), lowest, highest)
        self._sums = sums / sums[ROUNDS].sum()
        self._counts = counts = np.arange(lowest, highest + 1)
        # Noise would make the bet fall at some counts. This is the best that never falls.
        played = (sums[PLAYED] > 0) & (sums[SQUARES] > 0)
        self._shares = np.zeros(len(counts))
        if played.any():
            ratios = sums[NET, played] / sums[SQUARES, played]
            rising = isotonic_regression(ratios, weights=sums[SQUARES, played]).x
            self._shares = np.interp(counts, counts[played], rising)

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
