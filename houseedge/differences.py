"""One run less another, session by session."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs
import numpy as np

from houseedge.engines.batch import Paired, in_one_unit
from houseedge.engines.columns import NET
from houseedge.intervals import Interval, as_float, mean, mean_interval, share_interval
from houseedge.simulation import Run
from houseedge.summary import SAMPLE_MEAN
from houseedge.tally import Moments

_FEW, _ENOUGH = 30, 100
"""With fewer sessions that differ than the first, warn; than the second, widen the interval."""


@attrs.frozen(kw_only=True, repr=False)
class Difference:
    """The figures of `strategy` less those of `baseline`, over the same `sessions`.

    `intervals` maps a figure's name to its 95% interval. As in a summary, `expected_net` differs
    from `mean_net` only under a heavy tail. It is in doubt if either side's is, or if too few
    sessions differed.
    """

    strategy: str
    baseline: str
    sessions: int
    p_ahead: float
    mean_net: float
    expected_net: float
    expected_net_in_doubt: bool
    intervals: Mapping[str, Interval]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The difference as JSON values."""
        intervals = {name: list(interval) for name, interval in self.intervals.items()}
        return attrs.asdict(self) | {"intervals": intervals, "warnings": list(self.warnings)}

    def __repr__(self) -> str:
        return (
            f"<Difference {self.strategy} less {self.baseline}: p_ahead={self.p_ahead:+.6g}, "
            f"expected_net={self.expected_net:+.6g}>"
        )


def difference(run: Run, baseline: Run, paired: Paired | None = None) -> Difference:
    """From the sums over all sessions, or without them from the sessions that both runs kept."""
    ratio = run._setup.rules.chip / baseline._setup.rules.chip
    unit = baseline._setup.rules.chip / ratio.denominator
    kept = min(run._kept.shape[1], baseline._kept.shape[1])
    ours, theirs = in_one_unit(run._kept[NET, :kept], baseline._kept[NET, :kept], ratio)
    paired = paired or Paired.of(ours, theirs)
    differing = int(np.count_nonzero(ours != theirs))

    net = mean(paired.net, unit)
    intervals = {"p_ahead": paired_share_interval(paired.ahead)}
    if plain := mean_interval(paired.net, unit):
        unseen = _unseen(run, baseline, paired.net.count) if differing < _ENOUGH else 0.0
        intervals["mean_net"] = plain[0] - unseen, plain[1] + unseen
    if all(each.expected_net_method == SAMPLE_MEAN for each in (run, baseline)):
        expected, interval = net, intervals.get("mean_net")
    else:
        expected, interval = run.expected_net - baseline.expected_net, _unpaired(run, baseline)
    if interval:
        intervals["expected_net"] = interval

    warnings = [f"{each.strategy}: {text}" for each in (run, baseline) for text in each.warnings]
    doubts = [run.expected_net_in_doubt, baseline.expected_net_in_doubt]
    if differing < _FEW <= kept:
        doubts.append(True)
        warnings.append(
            f"{run.strategy} and {baseline.strategy} differ in {differing} of {kept:,} sessions, "
            "too few to show how large a rare difference in net can be"
        )
    return Difference(
        strategy=run.strategy,
        baseline=baseline.strategy,
        sessions=paired.net.count,
        p_ahead=mean(paired.ahead),
        mean_net=net,
        expected_net=expected,
        expected_net_in_doubt=any(doubts),
        intervals=intervals,
        warnings=tuple(warnings),
    )


def paired_share_interval(signs: Moments) -> Interval:
    """For the mean of values that are 1, 0 or -1, even if all are 0.

    The shares of 1 and of -1 each get their own interval. The two margins are then added in
    squares, allowing for the fact that no session can count in both.
    """
    n = signs.count
    ups, downs = (signs.squares + signs.total) // 2, (signs.squares - signs.total) // 2
    up, down = ups / n, downs / n
    (up_low, up_high), (down_low, down_high) = share_interval(ups, n), share_interval(downs, n)
    linked = math.sqrt(Fraction(ups * downs, (n - ups) * (n - downs))) if ups and downs else 0.0

    def margin(one: float, other: float) -> float:
        return math.sqrt(one * one + other * other + 2 * linked * one * other)

    return (
        max(-1.0, up - down - margin(up - up_low, down_high - down)),
        min(1.0, up - down + margin(up_high - up, down - down_low)),
    )


def _unseen(run: Run, baseline: Run, sessions: int) -> float:
    """What a kind of session too rare to have come up could add, if as wide as all that did."""
    width = max(run.best_net, baseline.best_net) - min(run.worst_net, baseline.worst_net)
    return as_float(Fraction(width)) * share_interval(0, sessions)[1]


def _unpaired(run: Run, baseline: Run) -> Interval | None:
    """A mean that was estimated apart has no pairs, so the two margins are simply added."""
    ours, theirs = run.intervals.get("expected_net"), baseline.intervals.get("expected_net")
    return (ours[0] - theirs[1], ours[1] - theirs[0]) if ours and theirs else None
