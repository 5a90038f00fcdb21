"""When a mean and its interval cannot be trusted."""

from collections.abc import Iterator

from agents.rules import Ending
from houseedge.tally import Tally

_UNTRUSTED = "so mean_net and its interval cannot be trusted"
_FEW = 5


def caveats(tally: Tally) -> Iterator[str]:
    """Warnings that the sessions played give cause for."""
    sessions, ruined = tally.net.count, tally.endings[Ending.RUIN]
    if sessions < 30:
        yield f"only {sessions} session{'s' * (sessions > 1)}: too few for a reliable mean"
    elif ruined >= 0.99 * sessions and sessions - ruined < 100:
        yield (
            f"nearly all sessions were ruined ({ruined:,} of {sessions:,}), yet a rare survivor "
            f"can win a great deal, {_UNTRUSTED}"
        )
    elif sessions >= 100 and _share_of_the_few(tally) > 0.5:
        yield f"a few extreme sessions dominate the result, {_UNTRUSTED}"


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
