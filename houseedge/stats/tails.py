"""When a mean and its interval cannot be trusted, as far as the sessions themselves can show."""

import math
from collections.abc import Iterator
from fractions import Fraction

from agents.visit import Ending
from houseedge.display.blocks import Message
from houseedge.display.numbers import counted
from houseedge.stats.caveats import Caveat, Sign
from houseedge.stats.columns import floats, shape
from houseedge.stats.tally import Moments, Tally

MIN_SESSIONS = 30
MAX_SKEW = 0.3
"""Past this skewness of the mean, a 95% interval covers less than 93% of the time."""
_EXTREMES = 5


def sample_caveats(tally: Tally) -> Iterator[Message[Caveat]]:
    """Warnings that the sessions played give cause for."""
    sessions = tally.sessions
    if not tally.staked.highest:
        yield Caveat.NO_BETS()
    elif sessions < MIN_SESSIONS:
        yield Caveat.FEW_SESSIONS(sessions=counted(sessions, "session"))
    elif sign := clear_sign(tally):
        yield Caveat.HEAVY_TAIL(sign=sign)


def clear_sign(tally: Tally) -> Message[Sign] | None:
    """What plainly shows a heavy tail, if anything does."""
    net, ruined = tally.net, tally.endings[Ending.RUIN]
    if ruined >= 0.99 * net.count and net.count - ruined < 100:
        return Sign.NEARLY_ALL_RUINED(ruined=ruined, sessions=net.count)
    if net.lowest == net.highest:
        return Sign.ALL_ALIKE() if tally.staked.highest else None
    if net.count >= 100 and _share_of_the_few(tally) > 0.5:
        return Sign.FEW_DOMINATE()
    if tally.drawdown.highest > 4 * (net.highest - net.lowest):
        return Sign.FAR_DEEPER_FALLS()
    return None


def faint_sign(tally: Tally) -> Message[Sign] | None:
    """What hints at a heavy tail, though a light one may also show it by chance."""
    if abs(skew_of_the_mean(tally)) > MAX_SKEW / 2:
        return Sign.SKEWED()
    if tally.drawdown.highest > 1.5 * (tally.net.highest - tally.net.lowest):
        return Sign.DEEPER_FALLS()
    if _lead_of_the_largest(tally.staked) > max(25, tally.net.count / 10):
        return Sign.FEW_STAKED_MORE()
    return None


def skew_of_the_mean(tally: Tally) -> float:
    """The skewness of the nets, over the root of their number."""
    return shape(floats(tally.nets.values), tally.nets.counts)[1] / math.sqrt(tally.net.count)


def _lead_of_the_largest(moments: Moments) -> float:
    """The square of the number of standard deviations from the mean to the largest value."""
    scatter = moments.count * moments.squares - moments.total**2
    return float(Fraction((moments.count * moments.highest - moments.total) ** 2, scatter or 1))


def _share_of_the_few(tally: Tally) -> float:
    """How much of the variance comes from the most extreme sessions."""
    net, values, counts = tally.net, tally.nets.values, tally.nets.counts
    scatter = net.count * (net.count * net.squares - net.total**2)
    ends = {*range(len(values))[:_EXTREMES], *range(len(values))[-_EXTREMES:]}
    squares = [
        (net.count * int(values[i]) - net.total) ** 2
        for i in ends
        for _ in range(min(counts[i], _EXTREMES))
    ]
    return sum(sorted(squares)[-_EXTREMES:]) / scatter if scatter else 0.0
