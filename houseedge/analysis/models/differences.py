"""One run of a model less another on the same seed, session by session."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

import attrs
import numpy as np

from games.errors import InputError, quote, suggest
from houseedge.analysis.models.collecting import RowStore
from houseedge.analysis.models.runs import CasinoRun, CasinoSummary
from houseedge.display.numbers import Interval
from houseedge.display.results import Record
from houseedge.stats.columns import Array, floats, session_figures
from houseedge.stats.differences import WIDEN_BELOW, Difference, paired_share_interval
from houseedge.stats.intervals import share_interval, student
from houseedge.stats.summary import SHARES, has_goal, notices
from houseedge.stats.tally import Moments

_VISIT = ("net", "staked", "rounds", "drawdown", "ending")


@attrs.frozen(eq=False)
class SessionTotals:
    """A figure that is a mean over visits, as each session's total and its number of visits.

    A session may have no visit of some kind, or many. For a measure, it has one if it set it.
    """

    totals: Array
    counts: Array

    @property
    def sessions(self) -> int:
        """Those that count."""
        return int(np.count_nonzero(self.counts))

    def linearised(self) -> Array:
        """A value for each session, such that their mean has the figure's value and its error.

        That is the delta method for a ratio. With one visit in each, these are the totals.
        """
        if (self.counts == 1).all():
            return self.totals
        played, counted = len(self.counts), self.sessions
        mean = (self.totals / self.counts.sum()).sum()
        freedom = math.sqrt(counted / max(counted - 1, 1) * (played - 1) / played)
        return np.asarray(mean + (self.totals - mean * self.counts) * freedom / self.counts.mean())

    def means(self) -> Array:
        return np.asarray(self.totals[self.counts > 0] / self.counts[self.counts > 0])


def paired_interval(
    gap: float, ours: SessionTotals, theirs: SessionTotals, is_share: bool = False
) -> Interval | None:
    """The 95% interval of `gap`, which is our figure less theirs."""
    if is_share and (ours.counts == 1).all() and (theirs.counts == 1).all():
        return paired_share_interval(Moments.of((ours.totals - theirs.totals).astype(np.int64)))
    played, counted = len(ours.counts), min(ours.sessions, theirs.sessions)
    if counted < 2:
        return None
    gaps = ours.linearised() - theirs.linearised()
    unit = float(abs(gaps).max()) or 1.0  # so that no square can overflow
    half = student(counted) * unit * float((gaps / unit).std(ddof=1)) / math.sqrt(played)
    differing = np.count_nonzero((ours.totals != theirs.totals) | (ours.counts != theirs.counts))
    if differing < min(WIDEN_BELOW, counted / 2):
        # The two part so seldom that the way in which they part most may not have come up.
        width = 1.0 if is_share else float(np.ptp(np.concatenate([ours.means(), theirs.means()])))
        half += width * share_interval(0, counted)[1]
    return (max(gap - half, -1.0), min(gap + half, 1.0)) if is_share else (gap - half, gap + half)


@attrs.frozen(eq=False)
class RunTotals:
    """The `SessionTotals` of each figure that is a mean."""

    run: CasinoRun
    players: Mapping[str, Mapping[str, SessionTotals]]
    house: Mapping[str, SessionTotals]
    measures: Mapping[str, SessionTotals]

    @classmethod
    def of(cls, run: CasinoRun) -> "RunTotals":
        sessions, visits, measures = run._collected("sessions", "visits", "measures")
        count, chip = run.sessions, run._totals.chip
        house = _figures(sessions, np.zeros(count, bool))
        figures, numbers = _figures(visits, visits["goal"]), visits["session"]
        players = {}
        for kind, places in _places(visits["kind"]).items():
            own = {name: values[places] for name, values in figures.items()}
            players[kind] = _by_session(numbers[places], own, count, chip)
        numbers, values = measures["session"], measures["value"]
        measured = {
            name: SessionTotals(
                np.bincount(numbers[places], values[places], count),
                np.bincount(numbers[places], minlength=count),
            )
            for name, places in _places(measures["name"]).items()
        }
        return cls(run, players, _by_session(sessions["session"], house, count, chip), measured)


def _places(names: Array) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, name in enumerate(names):
        places[name].append(place)
    return places


def _figures(rows: RowStore, goals: Array) -> dict[str, Array]:
    """What each row adds to each figure, with amounts in chips."""
    found = session_figures(np.array([rows[name] for name in _VISIT]), goals)
    found["mean_transfers"] = rows["transfers"]
    return {name: floats(values) for name, values in found.items()}


def _by_session(
    numbers: Array, figures: Mapping[str, Array], sessions: int, chip: Fraction
) -> dict[str, SessionTotals]:
    counts, found = np.bincount(numbers, minlength=sessions), {}
    for name, values in figures.items():
        totals = np.bincount(numbers, values, sessions)
        if name not in (*SHARES, "mean_rounds"):
            # By division, so that equal amounts are equal floats whatever their chips.
            totals = totals * float(chip.numerator) / float(chip.denominator)
        found[name] = SessionTotals(totals, counts)
    return found


@attrs.frozen(kw_only=True, repr=False)
class VisitDifference(Difference):
    """A `Difference` in the visits of one kind of player, or in the house's sessions.

    Attributes:
        p_even: The difference in the share that finish even.
        p_behind: The difference in the share that finish behind.
        p_ruin: The difference in the share that are ruined.
        mean_staked: The difference in the mean staked, in credits.
        mean_rounds: The difference in the mean number of rounds.
        mean_drawdown: The difference in the mean drawdown, in credits.
        mean_transfers: The difference in the mean transfers, in credits.
    """

    p_even: float
    p_behind: float
    p_ruin: float
    mean_staked: float
    mean_rounds: float
    mean_drawdown: float
    mean_transfers: float


@attrs.frozen(kw_only=True, repr=False)
class CasinoDifference(Record):
    """One cell of `sweep_casino` less the first, laid out like a `CasinoRun`.

    It has the players and the measures that both cells have. `difference[name]` picks a player.

    Attributes:
        baseline: The settings of the first cell, in words.
        sessions: How many sessions were compared.
        players: A `VisitDifference` for each player's name, or each `kind`.
        house: The `VisitDifference` of the house.
        measures: The difference in the mean of each measure.
        intervals: The 95% interval of each of the `measures`.
    """

    baseline: str
    sessions: int
    players: Mapping[str, VisitDifference]
    house: VisitDifference
    measures: Mapping[str, float]
    intervals: Mapping[str, Interval]

    def __getitem__(self, name: str) -> VisitDifference:
        if name not in self.players:
            hint = suggest(name, self.players)
            raise InputError(f"no player in both cells was called {quote(name)}; {hint}")
        return self.players[name]

    def __repr__(self) -> str:
        return f"<CasinoDifference from {self.baseline}: house mean_net={self.house.mean_net:+.6g}>"


def casino_difference(ours: RunTotals, theirs: RunTotals, baseline: str) -> CasinoDifference:
    run, first = ours.run, theirs.run
    measures = {
        name: value - first.measures[name]
        for name, value in run.measures.items()
        if name in first.measures
    }
    intervals = {
        name: ends
        for name, gap in measures.items()
        if (ends := paired_interval(gap, ours.measures[name], theirs.measures[name]))
    }
    players = {
        kind: _of_visits(run[kind], ours.players[kind], first[kind], theirs.players[kind], baseline)
        for kind in run
        if kind in first.players
    }
    return CasinoDifference(
        baseline=baseline,
        sessions=run.sessions,
        players=players,
        house=_of_visits(run.house, ours.house, first.house, theirs.house, baseline),
        measures=measures,
        intervals=intervals,
    )


def _of_visits(
    summary: CasinoSummary,
    ours: Mapping[str, SessionTotals],
    first: CasinoSummary,
    theirs: Mapping[str, SessionTotals],
    baseline: str,
) -> VisitDifference:
    gaps = {name: getattr(summary, name) - getattr(first, name) for name in ours}
    intervals = {
        name: ends
        for name, gap in gaps.items()
        if (ends := paired_interval(gap, ours[name], theirs[name], name in SHARES))
    }
    if "mean_net" in intervals:
        intervals["expected_net"] = intervals["mean_net"]
    return VisitDifference(
        strategy=summary.strategy,
        baseline=baseline,
        sessions=len(ours["mean_net"].counts),
        **gaps,
        expected_net=gaps["mean_net"],
        expected_net_in_doubt=summary.expected_net_in_doubt or first.expected_net_in_doubt,
        intervals=intervals,
        warnings=tuple(dict.fromkeys(str(notice.text) for notice in notices([summary, first]))),
        has_goal=has_goal([summary, first]),
    )
