"""Exact running totals over sessions. Merged in any grouping, they come out the same."""

from collections import Counter, defaultdict
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from agents.visit import Visit
from houseedge.stats.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED, Columns, as_columns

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
        counts = np.ones(1, np.int64) if counts is None else counts
        total = squares = 0
        if max(-lowest, highest) > safe:
            large = abs(values) > safe
            exact = values[large].astype(object)
            weighted = exact * np.broadcast_to(counts, values.shape)[large].astype(object)
            total, squares = weighted.sum(), weighted.dot(exact)
            values = np.where(large, 0, values)
        values = values.astype(np.int64, copy=False)
        weighted = values if count == len(values) else values * counts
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


@attrs.frozen(eq=False)
class Histogram:
    """How often each value came up, in ascending order. `bits` is None while all are exact."""

    values: NDArray[Any]
    counts: NDArray[np.int64]
    bits: int | None = None

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Histogram":
        return cls(*np.unique(values, return_counts=True))

    @classmethod
    def of_lengths(cls, rounds: NDArray[Any], moments: Moments) -> "Histogram":
        """Sessions' lengths are mostly alike or close, and then need no sorting."""
        if moments.lowest == moments.highest:
            return cls(np.array([moments.lowest]), np.array([len(rounds)]))
        if moments.highest > 10 * len(rounds):
            return cls.of(rounds.astype(np.int64, copy=False))
        counts = np.bincount(rounds.astype(np.int64, copy=False))
        return cls(np.flatnonzero(counts), counts[counts > 0])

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
        order = np.argsort(values, kind="stable")
        values = values[order]
        starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
        return Histogram(values[starts], np.add.reduceat(self.counts[order], starts), bits)

    def at_least(self, value: int) -> int:
        """How many are at or above a positive value, once that is rounded as they were."""
        cut = 0 if self.bits is None else max(value.bit_length() - self.bits, 0)
        return int(self.counts[self.values >= value >> cut << cut].sum())

    def quantile(self, level: float) -> int:
        """The smallest value with at least this share of all at or below it."""
        cumulative = np.cumsum(self.counts)
        return int(self.values[np.searchsorted(cumulative, level * cumulative[-1] * (1 - 1e-15))])


@attrs.frozen(eq=False)
class Tally:
    """Sessions in chips. Add tallies in the order of their sessions."""

    net: Moments
    staked: Moments
    rounds: Moments
    drawdown: Moments
    nets: Histogram
    lengths: Histogram
    endings: Counter[int]
    worst_session: int
    best_session: int

    @classmethod
    def of(cls, first: int, columns: Columns) -> "Tally":
        nets, rounds = Histogram.of(columns[NET]), Moments.of(columns[ROUNDS])
        endings = np.bincount(columns[ENDING].astype(np.int64, copy=False)).tolist()
        return cls(
            Moments.of(nets.values, nets.counts),
            Moments.of(columns[STAKED]),
            rounds,
            Moments.of(columns[DRAWDOWN]),
            nets.bounded(),
            Histogram.of_lengths(columns[ROUNDS], rounds).bounded(),
            +Counter(dict(enumerate(endings))),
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
            (later if later.net.lowest < self.net.lowest else self).worst_session,
            (later if later.net.highest > self.net.highest else self).best_session,
        )


class Tallies:
    """By kind of player. `worst_session` and `best_session` are the sessions' own numbers."""

    def __init__(self) -> None:
        self.repeated: set[str] = set()
        """The kinds that have had several visits in one session."""
        self._latest: dict[str, int] = {}
        self._tallies: dict[str, Tally] = {}
        self._waiting: dict[str, list[tuple[int, Visit]]] = defaultdict(list)

    def add(self, session: int, kind: str, visit: Visit) -> None:
        if self._latest.get(kind) == session:
            self.repeated.add(kind)
        self._latest[kind] = session
        self._waiting[kind].append((session, visit))
        if len(self._waiting[kind]) >= _AT_ONCE:
            self._count(kind)

    def _count(self, kind: str) -> None:
        sessions, visits = zip(*self._waiting.pop(kind), strict=True)
        tally = Tally.of(0, as_columns(visits))
        worst, best = sessions[tally.worst_session], sessions[tally.best_session]
        tally = attrs.evolve(tally, worst_session=worst, best_session=best)
        self._tallies[kind] = self._tallies[kind] + tally if kind in self._tallies else tally

    def by_kind(self) -> dict[str, Tally]:
        for kind in list(self._waiting):
            self._count(kind)
        return self._tallies
