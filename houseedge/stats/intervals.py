"""95% intervals."""

import math
from fractions import Fraction

from houseedge.display.numbers import Interval
from houseedge.stats.tally import Moments, SessionSums, Tally

Z = 1.959963984540054


def share_interval(hits: float, trials: float) -> Interval:
    """Wilson's interval. Near none or all, where that is too narrow, Clopper-Pearson's."""
    misses = trials - hits
    if misses < hits:
        low, high = share_interval(misses, trials)
        return 1 - high, 1 - low
    if hits <= 5:
        from scipy.special import betaincinv

        low = float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
        return low, float(betaincinv(hits + 1, misses, 0.975))
    centre = hits + Z * Z / 2
    half = Z * math.sqrt(hits * misses / trials + Z * Z / 4)
    return (centre - half) / (trials + Z * Z), (centre + half) / (trials + Z * Z)


def student(count: int) -> float:
    """How many standard errors make 95%, for a mean of `count` values."""
    freedom = count - 1
    if freedom < 1:
        return math.nan
    if freedom < 200:
        from scipy.special import beta, stdtr, stdtrit

        # Older SciPy gives ten digits or so. A step of Newton's method makes all versions agree.
        t = stdtrit(freedom, 0.975)
        density = (1 + t * t / freedom) ** (-count / 2) / (freedom**0.5 * beta(0.5, freedom / 2))
        return float(t - (stdtr(freedom, t) - 0.975) / density)
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)


def as_float(amount: Fraction | float) -> float:
    """The nearest float, or the largest there is."""
    return float(max(-(10**308), min(amount, 10**308)))


def mean(moments: Moments, unit: Fraction | int = 1) -> float:
    return as_float(Fraction(moments.total, moments.count) * unit)


def deviation(moments: Moments, unit: Fraction | int = 1) -> float:
    """The sample's standard deviation; 0 for a single value."""
    n = moments.count
    if n < 2:
        return 0.0
    scatter = n * moments.squares - moments.total**2
    return as_float(Fraction(math.isqrt((scatter << 160) // (n * (n - 1))), 1 << 80) * unit)


def mean_interval(moments: Moments, unit: Fraction | int = 1) -> Interval | None:
    """Student's interval for the mean. A single value gives none."""
    if moments.count < 2:
        return None
    half = student(moments.count) * (deviation(moments, unit) / math.sqrt(moments.count))
    return mean(moments, unit) - half, mean(moments, unit) + half


def visit_mean_interval(
    tally: Tally, figure: str, moments: Moments, unit: Fraction | int = 1
) -> Interval | None:
    """As `mean_interval`, with the session as the unit where it holds several visits."""
    if tally.by_session is None or tally.sessions == moments.count:
        return mean_interval(moments, unit)
    if tally.sessions < 2:
        return None
    return session_interval(tally.by_session, figure, moments, unit)


def session_interval(
    sums: SessionSums, figure: str, moments: Moments, unit: Fraction | int
) -> Interval:
    """For a mean over visits, from the totals of two or more sessions."""
    error = Fraction(math.isqrt(int(sums.variance(figure) * 2**160)), 2**80)
    half = student(sums.visits.count) * as_float(error * unit)
    return mean(moments, unit) - half, mean(moments, unit) + half


def visit_share_interval(tally: Tally, figure: str, hits: int) -> Interval:
    """As `share_interval`, for as many independent visits as would give the same error."""
    if tally.by_session is None:
        return share_interval(hits, tally.net.count)
    return session_share_interval(tally.by_session, figure, hits)


def session_share_interval(
    sums: SessionSums, figure: str, hits: int, unit: Fraction | int = 1
) -> Interval:
    """For a share of visits, by Korn and Graubard's method.

    If the error cannot be judged, a session counts as one visit.
    """
    visits, sessions = sums.visits.total, sums.visits.count
    if sessions == visits:
        return share_interval(hits, visits)
    share, trials = hits / visits, float(sessions)
    if variance := sums.variance(figure) * unit**2:
        trials = min(visits, share * (1 - share) / variance * (Z / student(sessions)) ** 2)
    return share_interval(share * trials, trials)
