"""One run less another, session by session."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

import attrs
import numpy as np

from agents.rules import Rules
from houseedge.display.numbers import Interval
from houseedge.display.results import Record
from houseedge.stats.caveats import Caveat
from houseedge.stats.columns import NET, Array, Columns, with_goal
from houseedge.stats.intervals import (
    as_float,
    mean,
    mean_interval,
    session_interval,
    share_interval,
)
from houseedge.stats.sample import SessionRows
from houseedge.stats.summary import SAMPLE_MEAN, Summary, has_goal, notices
from houseedge.stats.tally import Moments, SessionSums

_WARN_BELOW, WIDEN_BELOW = 30, 100
"""Numbers of sessions that differ: below these, warn, and widen the interval."""


@attrs.frozen
class Paired:
    """One setup less another, session by session: in net, being ahead and reaching the goal.

    The net is in the largest unit of which both setups' chips are multiples.
    """

    net: Moments
    ahead: Moments
    goal: Moments

    @classmethod
    def of(cls, ours: Columns, theirs: Columns, rules: Rules, other: Rules) -> "Paired":
        nets, baseline = in_one_unit(ours[NET], theirs[NET], rules.chip / other.chip)
        ahead = (nets > 0).astype(np.int8) - (baseline > 0)
        goal = with_goal(ours[NET], rules.stop_win).astype(np.int8)
        goal -= with_goal(theirs[NET], other.stop_win)
        return cls(Moments.of(nets - baseline), Moments.of(ahead), Moments.of(goal))

    def __add__(self, later: "Paired") -> "Paired":
        return Paired(self.net + later.net, self.ahead + later.ahead, self.goal + later.goal)


def in_one_unit(nets: Columns, baseline: Columns, ratio: Fraction) -> tuple[Columns, Columns]:
    if ratio == 1:
        return nets, baseline
    return nets.astype(object) * ratio.numerator, baseline.astype(object) * ratio.denominator


@attrs.frozen(kw_only=True, repr=False)
class Difference(Record):
    """One strategy's figures less another's, over the same sessions.

    Attributes:
        strategy: The name of the strategy.
        baseline: The name of the one whose figures are subtracted.
        sessions: How many sessions were compared. None between exact answers.
        p_ahead: The difference in the share of sessions that finish ahead.
        p_goal: The difference in the share that leave with the goal.
        mean_net: The difference in the plain mean net, in credits.
        expected_net: The difference in the expected net, in credits.
        expected_net_in_doubt: Whether either side's is in doubt, or too few sessions differed.
        intervals: The 95% interval of each difference, by name. Exact answers have none.
        warnings: Reasons to doubt a figure, in words.
    """

    strategy: str
    baseline: str
    sessions: int | None
    p_ahead: float
    p_goal: float
    mean_net: float
    expected_net: float
    expected_net_in_doubt: bool
    intervals: Mapping[str, Interval]
    warnings: tuple[str, ...]
    _has_goal: bool = attrs.field(default=False, eq=False)

    def __repr__(self) -> str:
        return (
            f"<Difference {self.strategy} less {self.baseline}: p_ahead={self.p_ahead:+.6g}, "
            f"expected_net={self.expected_net:+.6g}>"
        )


def compared_shares(differences: Iterable[Difference]) -> list[str]:
    """The shares worth showing: `p_goal` only where a side had a stop-win."""
    return ["p_goal"] * any(each._has_goal for each in differences) + ["p_ahead"]


def difference(
    run: Summary,
    sample: SessionRows,
    baseline: Summary,
    other: SessionRows,
    paired: Paired | None = None,
) -> Difference:
    """From the sums over all sessions, or without them from the sessions that both runs kept."""
    ratio = sample.rules.chip / other.rules.chip
    unit = other.rules.chip / ratio.denominator
    kept = min(sample.kept.shape[1], other.kept.shape[1])
    rules = sample.rules, other.rules
    goals = sample.goals[:kept].astype(np.int8) - other.goals[:kept]
    if paired is None:
        paired = Paired.of(sample.kept[:, :kept], other.kept[:, :kept], *rules)
        paired = attrs.evolve(paired, goal=Moments.of(goals))  # stop-wins may vary in a log
    ours, theirs = in_one_unit(sample.kept[NET, :kept], other.kept[NET, :kept], ratio)
    differing = int(np.count_nonzero(ours != theirs))

    net = mean(paired.net, unit)
    intervals = {
        "p_ahead": paired_share_interval(paired.ahead),
        "p_goal": paired_share_interval(paired.goal),
    }
    if plain := mean_interval(paired.net, unit):
        unseen = _unseen(run, baseline, paired.net.count) if differing < WIDEN_BELOW else 0.0
        intervals["mean_net"] = plain[0] - unseen, plain[1] + unseen
    if sample.labels and sample.tally.sessions < sample.tally.net.count:
        ahead = (ours > 0).astype(np.int8) - (theirs > 0)
        gaps = {"p_ahead": ahead, "p_goal": goals, "mean_net": ours - theirs}
        intervals = _by_session(intervals, sample.labels.sessions[:kept], gaps, unit)
    if all(each.expected_net_method == SAMPLE_MEAN for each in (run, baseline)):
        expected, interval = net, intervals.get("mean_net")
    else:
        expected, interval = run.expected_net - baseline.expected_net, _unpaired(run, baseline)
    if interval:
        intervals["expected_net"] = interval

    warnings = [notice.text for notice in notices([run, baseline])]
    if few := differing < _WARN_BELOW <= kept:
        names = {"strategy": run.strategy, "baseline": baseline.strategy}
        noun = "visit" if sample.tally.sessions < sample.tally.net.count else "session"
        warnings.append(Caveat.FEW_DIFFER(**names, differing=differing, count=kept, noun=noun))
    return Difference(
        strategy=run.strategy,
        baseline=baseline.strategy,
        sessions=paired.net.count,
        p_ahead=mean(paired.ahead),
        p_goal=mean(paired.goal),
        mean_net=net,
        expected_net=expected,
        expected_net_in_doubt=few or run.expected_net_in_doubt or baseline.expected_net_in_doubt,
        intervals=intervals,
        warnings=tuple(map(str, warnings)),
        has_goal=has_goal([run, baseline]),
    )


def _by_session(
    alone: Mapping[str, Interval], sessions: Array, gaps: Mapping[str, Array], unit: Fraction
) -> dict[str, Interval]:
    """Visits in one session share its rolls, so the session is the unit.

    No interval is narrower than it would be for visits that were `alone`.
    """
    sums, intervals = SessionSums.of(sessions.tolist(), gaps), {}
    if sums.visits.count < 2:
        return {"p_ahead": (-1.0, 1.0), "p_goal": (-1.0, 1.0)}
    for name, (low, high) in alone.items():
        is_net = name == "mean_net"
        ends = session_interval(sums, name, Moments.of(gaps[name]), unit if is_net else 1)
        low, high = min(low, ends[0]), max(high, ends[1])
        intervals[name] = (low, high) if is_net else (max(low, -1.0), min(high, 1.0))
    return intervals


def unpaired_difference(result: Summary, baseline: Summary) -> Difference:
    """Where a side is an exact answer. Any bounds or intervals of the two are added."""
    values, intervals = {}, {}
    for name in ("p_ahead", "p_goal", "mean_net", "expected_net"):
        ours, theirs = getattr(result, name), getattr(baseline, name)
        values[name] = (
            0.0 if math.isclose(ours, theirs, rel_tol=1e-11, abs_tol=1e-14) else ours - theirs
        )
        if interval := _unpaired(result, baseline, name):
            intervals[name] = interval
    both_exact = result.engine == baseline.engine == "exact"
    doubted = result.expected_net_in_doubt or baseline.expected_net_in_doubt
    return Difference(
        strategy=result.strategy,
        baseline=baseline.strategy,
        sessions=None,
        **values,
        expected_net_in_doubt=doubted or "expected_net" not in intervals,
        intervals={} if both_exact else intervals,
        warnings=tuple(str(notice.text) for notice in notices([result, baseline])),
        has_goal=has_goal([result, baseline]),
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


def _unseen(run: Summary, baseline: Summary, sessions: int) -> float:
    """What a kind of session too rare to have come up could add, if as wide as all that did."""
    width = max(run.best_net, baseline.best_net) - min(run.worst_net, baseline.worst_net)
    return as_float(Fraction(width)) * share_interval(0, sessions)[1]


def _unpaired(run: Summary, baseline: Summary, name: str = "expected_net") -> Interval | None:
    """A figure that was found apart has no pairs, so the two margins are simply added."""
    ours, theirs = (
        (getattr(each, name),) * 2 if each.engine == "exact" else each.intervals.get(name)
        for each in (run, baseline)
    )
    return (ours[0] - theirs[1], ours[1] - theirs[0]) if ours and theirs else None
