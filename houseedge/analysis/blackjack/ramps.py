"""The best ramp: the one that a Kelly bettor values most, within a spread of whole units.

A round with a bet of `b` is worth `b * mean - b**2 * square / (2 * kelly * bankroll)` for certain,
where `mean` and `square` are those of the net on a bet of 1. A bet changes no card, so each count's
bet can be chosen alone: `kelly * bankroll * mean / square`, rounded and kept within the spread.
"""

import attrs
import numpy as np

from games.money import Amount
from houseedge.stats.by_count import NET, PLAYED, ROUNDS, SQUARES, pooled, pooled_counts
from houseedge.stats.columns import Array

_TAIL = 0.0005
_UNITS_TRIED = 2000
_LARGEST_SHARE = 0.05
"""Of the Kelly bankroll: no count that comes up often is worth a larger bet."""


@attrs.frozen
class Ramp:
    bets: tuple[int, ...]
    start: int
    unit: Amount
    worth: float
    """The certain win, in credits a round, that is as good."""


def best_ramp(batches: Array, kelly_bankroll: float, spread: int, unit: Amount | None) -> Ramp:
    """Without a `unit`, the best whole number of credits is chosen too."""
    from scipy.optimize import isotonic_regression

    lowest, highest = pooled_counts(batches, _TAIL)
    sums = pooled(batches.sum(axis=0), lowest, highest)
    counts = np.arange(lowest, highest + 1)
    # Noise would make the bet fall at some counts. This is the best that never falls.
    played = (sums[PLAYED] > 0) & (sums[SQUARES] > 0)
    shares = np.zeros(len(counts))
    if played.any():
        ratios = sums[NET, played] / sums[SQUARES, played]
        rising = isotonic_regression(ratios, weights=sums[SQUARES, played]).x
        shares = np.interp(counts, counts[played], rising)

    def ramp_for(unit: Amount) -> Ramp:
        bets = np.clip(np.rint(kelly_bankroll * shares / float(unit)), 1, spread)
        stakes = bets * float(unit)
        worth = stakes @ sums[NET] - stakes**2 @ sums[SQUARES] / (2 * kelly_bankroll)
        rises = np.flatnonzero(np.diff(bets))
        if not len(rises):
            return Ramp((int(bets[0]),), 0, unit, worth / sums[ROUNDS].sum())
        # It starts at a count of 0, as ramps usually do, unless it has to start lower.
        first = min(rises[0], max(0, -lowest))
        listed = tuple(map(int, bets[first : rises[-1] + 2]))
        return Ramp(listed, int(counts[first]), unit, worth / sums[ROUNDS].sum())

    if unit is not None:
        return ramp_for(unit)
    units = np.unique(np.rint(np.geomspace(1, 1 + _LARGEST_SHARE * kelly_bankroll, _UNITS_TRIED)))
    return max((ramp_for(int(each)) for each in units), key=lambda ramp: ramp.worth)
