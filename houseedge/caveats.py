"""When a mean and its interval cannot be trusted, as far as the sessions themselves can show."""

import math
from collections.abc import Iterator
from fractions import Fraction

from agents.rules import Ending
from houseedge.shapes import floats, shape
from houseedge.tally import Moments, Tally

UNTRUSTED = "so mean_net and its interval cannot be trusted"
UNREPEATABLE = (
    "the strategy has randomness of its own, so the seed will not repeat this run; use view.rng"
)
NO_BETS = "no bet was ever placed; if one was meant, check that bet() returns it"
HARMLESS = (UNREPEATABLE, NO_BETS)
"""Warnings that cast no doubt on the mean."""
FEWEST_SESSIONS = 30
MOST_SKEW = 0.3
"""Past this skewness of the mean, a 95% interval covers less than 93% of the time."""
_FEW = 5


def caveats(tally: Tally) -> Iterator[str]:
    """Warnings that the sessions played give cause for."""
    sessions = tally.net.count
    if not tally.staked.most:
        yield NO_BETS
    elif sessions < FEWEST_SESSIONS:
        yield f"only {sessions} session{'s' * (sessions > 1)}: too few for a reliable mean"
    elif sign := plain_sign(tally):
        yield f"{sign}, {UNTRUSTED}"


def plain_sign(tally: Tally) -> str | None:
    """What plainly shows a heavy tail, if anything does."""
    net, ruined = tally.net, tally.endings[Ending.RUIN]
    if ruined >= 0.99 * net.count and net.count - ruined < 100:
        return (
            f"nearly all sessions were ruined ({ruined:,} of {net.count:,}), yet a rare survivor "
            "can win a great deal"
        )
    if net.least == net.most:
        return "every session came out alike, yet a rare one may not" if tally.staked.most else None
    if net.count >= 100 and _share_of_the_few(tally) > 0.5:
        return "a few extreme sessions dominate the result"
    if tally.drawdown.most > 4 * (net.most - net.least):
        return "sessions fell far deeper than any of them ended, and a rare one may end there"
    return None


def faint_sign(tally: Tally) -> str | None:
    """What hints at a heavy tail, though a light one may also show it by chance."""
    if abs(skew_of_the_mean(tally)) > MOST_SKEW / 2:
        return "the results are lopsided"
    if tally.drawdown.most > 1.5 * (tally.net.most - tally.net.least):
        return "sessions fell deeper than any of them ended"
    if _lead_of_the_largest(tally.staked) > max(25, tally.net.count / 10):
        return "a few sessions staked far more than the rest"
    return None


def skew_of_the_mean(tally: Tally) -> float:
    """The skewness of the nets, over the root of their number."""
    return shape(floats(tally.nets.values), tally.nets.counts)[1] / math.sqrt(tally.net.count)


def _lead_of_the_largest(moments: Moments) -> float:
    """The square of the number of standard deviations from the mean to the largest value."""
    scatter = moments.count * moments.squares - moments.total**2
    return float(Fraction((moments.count * moments.most - moments.total) ** 2, scatter or 1))


def _share_of_the_few(tally: Tally) -> float:
    """How much of the variance comes from the most extreme sessions."""
    net, values, counts = tally.net, tally.nets.values, tally.nets.counts
    scatter = net.count * (net.count * net.squares - net.total**2)
    ends = {*range(len(values))[:_FEW], *range(len(values))[-_FEW:]}
    squares = [
        (net.count * int(values[i]) - net.total) ** 2
        for i in ends
        for _ in range(min(counts[i], _FEW))
    ]
    return sum(sorted(squares)[-_FEW:]) / scatter if scatter else 0.0
