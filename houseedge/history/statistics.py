"""The tests of a history's counts and of its order."""

import math
from itertools import pairwise
from typing import Any

import attrs
import numpy as np
from scipy.special import gammaln

from games.game import Outcome

_TRIALS = 20_000


@attrs.frozen
class RunsTest:
    """Wald and Wolfowitz's test of the order of two kinds of result.

    Attributes:
        of: The two kinds, in words.
        runs: How many unbroken runs of one kind there were.
        expected: How many there are on average, in a random order.
        z: The difference, in standard deviations.
        p_value: The chance of a difference at least that large, in a random order.
    """

    of: str
    runs: int
    expected: float
    z: float
    p_value: float


def chi_square(counts: Any, expected: Any, draw: int) -> Any:
    """Pearson's. Balls that are not put back vary less, and the factor makes up for that."""
    factor = (len(expected) - 1) / (len(expected) - draw)
    return factor * ((counts - expected) ** 2 / expected).sum(axis=-1)


def simulated_p_value(statistic: float, n: int, shares: Any, draw: int) -> float:
    """The share of fair histories that fit as badly. Seeded, so that a file has one answer."""
    trials = max(200, min(_TRIALS, 100 * _TRIALS // len(shares)))
    rng = np.random.default_rng(0)
    if draw == 1:
        counts = rng.multinomial(n, shares, trials)
    else:
        trials = max(200, trials // draw)
        counts = _counts_of_draws(rng, n // draw, draw, len(shares), trials)
    as_bad = chi_square(counts, n * shares, draw) >= statistic * (1 - 1e-12)
    return (int(as_bad.sum()) + 1) / (trials + 1)


def _counts_of_draws(
    rng: np.random.Generator, draws: int, size: int, balls: int, trials: int
) -> Any:
    """Ball by ball: a draw that lacks j balls takes the next with a chance of j in those left."""
    lacking = np.zeros((trials, size + 1), int)
    lacking[:, size] = draws
    counts = []
    for left in range(balls, 0, -1):
        taking = rng.binomial(lacking, np.minimum(np.arange(size + 1) / left, 1))
        lacking += np.roll(taking, -1, axis=1) - taking
        counts.append(taking.sum(axis=1))
    return np.transpose(counts)


def runs_test(outcomes: list[Outcome], name: str, side: dict[Outcome, bool]) -> RunsTest | None:
    """`side` divides the outcomes into two kinds, which `name` puts in words."""
    kinds = [side[outcome] for outcome in outcomes if outcome in side]
    n, ones = len(kinds), sum(kinds)
    if n < 3 or ones in (0, n):
        return None
    runs = 1 + sum(earlier != later for earlier, later in pairwise(kinds))
    expected = 1 + 2 * ones * (n - ones) / n
    z = (runs - expected) / math.sqrt((expected - 1) * (expected - 2) / (n - 1))
    return RunsTest(name, runs, expected, z, _runs_p_value(runs, ones, n - ones))


def _runs_p_value(runs: int, ones: int, others: int) -> float:
    """Twice the smaller tail of the exact distribution, which also suits short histories."""

    def log_ways(items: int, groups: Any) -> Any:
        """Of cutting a row of items into so many groups. The logarithm of none is -inf."""
        return gammaln(items) - gammaln(groups) - gammaln(items - groups + 1)

    possible = np.arange(2, 2 * min(ones, others) + 2)
    fewer, more = possible // 2, (possible + 1) // 2
    logs = np.logaddexp(
        log_ways(ones, fewer) + log_ways(others, more),
        log_ways(ones, more) + log_ways(others, fewer),
    )
    ways = np.exp(logs - logs.max())
    tail = min(ways[possible <= runs].sum(), ways[possible >= runs].sum())
    return min(1.0, float(2 * tail / ways.sum()))
