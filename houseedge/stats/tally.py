"""Exact running totals over sessions. Merged in any grouping, they come out the same."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from agents.visit import Visit
from houseedge.stats.columns import (
    DRAWDOWN,
    ENDING,
    NET,
    ROUNDS,
    STAKED,
    Columns,
    as_columns,
    session_figures,
    with_goal,
)

_AT_ONCE = 1024
MAX_VALUES = 200_000
"""Past this many different results, a histogram keeps only the leading bits of each."""


@attrs.frozen
class Moments:
    """Sums of whole numbers and of their squares."""

    count: int
    total: int
    squares: int
    lowest: int
    highest: int

    @classmethod
    def of(cls, values: NDArray[Any], counts: NDArray[Any] | None = None) -> "Moments":
        lowest, highest = int(values.min()), int(values.max())
        count = len(values) if counts is None else int(counts.sum())
        safe = int((2**62 / count) ** 0.5)
        total = squares = 0
        if max(-lowest, highest) > safe:
            large = abs(values) > safe
            exact = values[large].astype(object)
            weighted = exact if counts is None else exact * counts[large].astype(object)
            total, squares = weighted.sum(), weighted.dot(exact)
            values = np.where(large, 0, values)
        values = values.astype(np.int64, copy=False)
        weighted = values if counts is None else values * counts
        total += int(weighted.sum())
        squares += int(np.einsum("i,i", weighted, values))
        return cls(count, total, squares, lowest, highest)

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.count + other.count,
            self.total + other.total,
            self.squares + other.squares,
            min(self.lowest, other.lowest),
            max(self.highest, other.highest),
        )


def _runs_of(ordered: NDArray[Any]) -> NDArray[np.int64]:
    """Where each run of equal values starts, and then where the last ends."""
    bounds = np.empty(len(ordered) + 1, bool)
    bounds[0] = bounds[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=bounds[1:-1])
    return bounds.nonzero()[0]


@attrs.frozen(eq=False)
class Histogram:
    """How often each value came up, in ascending order. `bits` is None while all are exact."""

    values: NDArray[Any]
    counts: NDArray[np.int64]
    bits: int | None = None

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Histogram":
        """By sorting, which unlike `bincount` leaves the GIL free, and is quickest in 32 bits."""
        lowest, highest = values.min(), values.max()
        if lowest == highest:
            return cls(values[:1].copy(), np.array([len(values)]))
        narrow = max(-int(lowest), int(highest)) < 2**31
        ordered = values.astype(np.int32 if narrow else values.dtype)
        ordered.sort()
        bounds = _runs_of(ordered)
        return cls(ordered[bounds[:-1]].astype(values.dtype), bounds[1:] - bounds[:-1])

    def __add__(self, other: "Histogram") -> "Histogram":
        bits = min((h.bits for h in (self, other) if h.bits is not None), default=None)
        values = np.concatenate([self.values, other.values])
        return (
            Histogram(values, np.concatenate([self.counts, other.counts]))._rounded(bits).bounded()
        )

    def bounded(self) -> "Histogram":
        """With as many bits of each value as `MAX_VALUES` leaves room for."""
        histogram = self
        while len(histogram.values) > MAX_VALUES:
            histogram = histogram._rounded((histogram.bits or 17) - 1)
        return histogram

    def _rounded(self, bits: int | None) -> "Histogram":
        values = self.values
        if bits is not None:
            sizes = abs(values)
            if values.dtype == object:
                lengths = np.array([size.bit_length() for size in sizes])
            else:
                lengths = np.searchsorted(1 << np.arange(63), sizes, side="right")
            cut = np.maximum(lengths - bits, 0).astype(values.dtype)
            values = np.sign(values) * (sizes >> cut << cut)
        order = values.argsort(kind="stable")
        values = values[order]
        starts = _runs_of(values)[:-1]
        return Histogram(values[starts], np.add.reduceat(self.counts[order], starts), bits)

    def quantile(self, level: float) -> int:
        """The smallest value with at least this share of all at or below it."""
        cumulative = np.cumsum(self.counts)
        return int(self.values[np.searchsorted(cumulative, level * cumulative[-1] * (1 - 1e-15))])


@attrs.frozen(eq=False)
class SessionSums:
    """Of visits that are grouped into sessions, within which they share the rolls.

    The sessions are independent and the visits are not, so intervals come from these sums of each
    session's totals, by figure: of the totals, their squares, and their products with the visits.
    """

    visits: Moments
    sums: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, sessions: Sequence[int], figures: Mapping[str, NDArray[Any]]) -> "SessionSums":
        """A figure has a value for each visit. Those of one session are side by side."""
        starts = np.flatnonzero(np.diff(np.array([-1, *sessions], object)))
        visits, sums = np.diff([*starts, len(sessions)]), {}
        for name, values in figures.items():
            # As Python's integers, which cannot overflow.
            totals = np.add.reduceat(1 * values.astype(object), starts)
            sums[name] = np.array([totals.sum(), totals @ totals, totals @ visits], object)
        return cls(Moments.of(visits), sums)

    def __add__(self, other: "SessionSums") -> "SessionSums":
        sums = {name: own + other.sums[name] for name, own in self.sums.items()}
        return SessionSums(self.visits + other.visits, sums)

    def variance(self, figure: str) -> Fraction:
        """That of the figure's mean over visits, which is a ratio of two sums over sessions."""
        (total, squares, products), visits = self.sums[figure], self.visits
        mean = Fraction(total, visits.total)
        scatter = squares - 2 * mean * products + mean**2 * visits.squares
        return Fraction(scatter * visits.count, max(visits.count - 1, 1) * visits.total**2)


@attrs.frozen(eq=False)
class Tally:
    """Visits in chips. Add tallies in the order of their sessions.

    `goals` counts those that left with their stop-win. Without `by_session`, each is a session.
    """

    net: Moments
    staked: Moments
    rounds: Moments
    drawdown: Moments
    nets: Histogram
    lengths: Histogram
    endings: Counter[int]
    goals: int
    worst_session: int
    best_session: int
    by_session: SessionSums | None = None

    @property
    def sessions(self) -> int:
        return (self.by_session.visits if self.by_session else self.net).count

    @classmethod
    def of(cls, first: int, columns: Columns, stop_win: int | None = None) -> "Tally":
        nets, endings = Histogram.of(columns[NET]), Histogram.of(columns[ENDING])
        lengths = Histogram.of(columns[ROUNDS].astype(np.int64, copy=False))
        return cls(
            Moments.of(nets.values, nets.counts),
            Moments.of(columns[STAKED]),
            Moments.of(lengths.values, lengths.counts),
            Moments.of(columns[DRAWDOWN]),
            nets.bounded(),
            lengths.bounded(),
            Counter(dict(zip(endings.values.tolist(), endings.counts.tolist(), strict=True))),
            int(nets.counts[with_goal(nets.values, stop_win)].sum()),
            first + int(columns[NET].argmin()),
            first + int(columns[NET].argmax()),
        )

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(
            self.net + later.net,
            self.staked + later.staked,
            self.rounds + later.rounds,
            self.drawdown + later.drawdown,
            self.nets + later.nets,
            self.lengths + later.lengths,
            self.endings + later.endings,
            self.goals + later.goals,
            (later if later.net.lowest < self.net.lowest else self).worst_session,
            (later if later.net.highest > self.net.highest else self).best_session,
            self.by_session and later.by_session and self.by_session + later.by_session,
        )


class Tallies:
    """By kind of player. `worst_session` and `best_session` are the sessions' own numbers."""

    def __init__(self) -> None:
        self.repeated: set[str] = set()
        """The kinds that have had several visits in one session."""
        self._tallies: dict[str, Tally] = {}
        self._waiting: dict[str, list[tuple[int, Visit, bool, int]]] = defaultdict(list)

    def add(
        self, session: int, kind: str, visit: Visit, stop_win: int | None, transferred: int = 0
    ) -> None:
        """All of one session's visits must be added before any of the next's."""
        waiting = self._waiting[kind]
        if waiting and waiting[-1][0] == session:
            self.repeated.add(kind)
        elif len(waiting) >= _AT_ONCE:
            self._count(kind)
        goal = stop_win is not None and visit.net >= stop_win
        self._waiting[kind].append((session, visit, goal, transferred))

    def _count(self, kind: str) -> None:
        sessions, visits, goals, transfers = zip(*self._waiting.pop(kind), strict=True)
        tally = Tally.of(0, columns := as_columns(visits))
        figures = session_figures(columns, np.array(goals))
        figures["mean_transfers"] = np.array(transfers, object)
        tally = attrs.evolve(
            tally,
            goals=sum(goals),
            worst_session=sessions[tally.worst_session],
            best_session=sessions[tally.best_session],
            by_session=SessionSums.of(sessions, figures),
        )
        self._tallies[kind] = self._tallies[kind] + tally if kind in self._tallies else tally

    def by_kind(self) -> dict[str, Tally]:
        for kind in list(self._waiting):
            self._count(kind)
        return self._tallies
