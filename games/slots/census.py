"""Counts a machine's spins: from its strips alone, a reel at a time, or by playing the steps."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

from games.errors import InputError, quote
from games.slots.mechanism import OWN_PAY, RUNS, Look, Mechanism, endless_free_spins
from games.slots.rounds import Means
from games.slots.steps import GIVE_UP, expand, spin
from games.slots.wins import Column, Lines, Reel

MAX_WORK = 15 * 10**9
"""The most cells and lines that compiled steps may read, in all: about a minute on one core."""
PYTHON_WORK, _PYTHON_AT_MOST = 10**5, 10**7
"""Python plays a machine as small as the first, or if it must, as the second."""
_TRIAL_SPINS, _TRIAL_FALLS = 500, 5_000

Counts = tuple[int, ...]


class Census(NamedTuple):
    """The spins of one set of reels, all of them or a sample. Each count is a weight."""

    total: int
    hits: Counter[tuple[int, int]]
    """By a row of `Cells.hits`, and kind."""
    spins: Counter[tuple[int, int, int]]
    """By win, free spins awarded and jackpot. From the strips alone, the wins are left at 0."""

    def by_award(self, jackpot: bool = True) -> Counter[tuple[int, int]]:
        """By win and award, with or without the spins that hit the jackpot."""
        spins = Counter[tuple[int, int]]()
        for (win, award, hit), weight in self.spins.items():
            if jackpot or not hit:
                spins[win, award] += weight
        return spins


Pair = tuple[Census, Census]
"""That of paid spins, and that of free ones."""
Compiled = Callable[[Mechanism, int], Census | None]


def hits_in(table: Sequence[Sequence[int]]) -> Counter[tuple[int, int]]:
    return Counter(
        {(row, kind): n for row, each in enumerate(table) for kind, n in enumerate(each) if n}
    )


def pooled(parts: Iterable[Census]) -> Census:
    hits, spins = Counter[Any](), Counter[Any]()
    for part in parts:
        hits.update(part.hits)
        spins.update(part.spins)
    return Census(spins.total(), hits, spins)


class CensusTaker:
    """One machine's. Making it refuses a machine that plainly cannot be played."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, design = mechanism, mechanism.design
        self.compiled: Compiled | None = None
        """Plays every window in compiled code. The rules have no compiler, so a family gives it."""
        if (mean := Means.of(self.landing[1].by_award()).award) >= 1:
            raise endless_free_spins(mean)
        if design.jackpot and not self._can_fill_a_line(design.jackpot.symbol):
            raise InputError(
                f"jackpot.symbol {quote(design.jackpot.symbol)} can fill no line; put it on every "
                "reel, where a line can show it"
            )
        if design.cascade and not design.max_win and not design.own_pay:
            for free in range(1 + bool(design.awarding)):
                self.mean_falls(free)

    @property
    def by_strips(self) -> bool:
        """Whether a spin's mean win follows from the strips, with no window played."""
        return not (self.mechanism.design.cascade or self.mechanism.design.own_pay)

    def both(self, count: Callable[[int], Any]) -> Any:
        """A `Pair`, or None, from a function of `free`. It is called twice only if need be."""
        design, awards = self.mechanism.design, self.mechanism.tables.awards
        if (paid := count(0)) is None:
            return None
        if not design.has_free_strips and all(first == again for first, again in awards):
            return paid, paid
        if design.has_free_strips or not self.by_strips or any(again for _, again in awards):
            return (free := count(1)) and (paid, free)
        spins = Counter[tuple[int, int, int]]()
        for (win, _, jackpot), weight in paid.spins.items():
            spins[win, 0, jackpot] += weight
        return paid, paid._replace(spins=spins)

    @cached_property
    def landing(self) -> Pair:
        """Of the windows as they land, for a machine of any size."""
        pair: Pair = self.both(self._landing)
        return pair

    @cached_property
    def counted(self) -> Pair | None:
        """Of every window. None if there are too many."""
        pair: Pair | None = None if self.mechanism.design.own_pay else self.both(self._count)
        return pair

    def mean_falls(self, free: int) -> float:
        """Roughly, from a trial. It raises if it meets an endless cascade."""
        t, reels = self.mechanism.tables, self.mechanism.reel_sets[free]
        spins = falls = 0
        if t.cascades:
            rng, cells = random.Random(0), self.mechanism.new_cells()
            few = math.prod(len(reel.shown) for reel in reels) <= _TRIAL_SPINS
            drawn = iter(lambda: ([reel.stop(rng.getrandbits(64)) for reel in reels], 1), None)
            for stops, _ in islice(_every(reels) if few else drawn, _TRIAL_SPINS):
                spins, falls = spins + 1, falls + self._spin(cells, stops, free, 0, None)[3]
                if falls > _TRIAL_FALLS:
                    break
        return falls / spins if spins else 1

    def play(
        self, windows: Iterable[tuple[Sequence[int], int]], free: int, look: Look | None = None
    ) -> Census:
        """By the steps, in Python, from each window's stops and weight."""
        cells, spins = self.mechanism.new_cells(counting=True), Counter[tuple[int, int, int]]()
        for stops, weight in windows:
            spins[self._spin(cells, stops, free, weight, look)[:3]] += weight
        kinds, replaced = self.mechanism.kinds, RUNS if look else OWN_PAY
        hits = {at: n for at, n in hits_in(cells.hits).items() if kinds[at[1]].part != replaced}
        return Census(spins.total(), Counter(hits), spins)

    def _spin(
        self, cells: Any, stops: Sequence[int], free: int, weight: int, look: Look | None
    ) -> tuple[int, int, int, int]:
        cells.tops[:] = stops
        if (result := spin(self.mechanism.tables, cells, free, weight, look))[0] == GIVE_UP:
            raise self.mechanism.endless_cascade([stop + 1 for stop in stops])
        return result

    def _count(self, free: int) -> Census | None:
        mechanism, reels = self.mechanism, self.mechanism.reel_sets[free]
        if self.by_strips and not mechanism.design.jackpot and (merged := self._merged(free)):
            return merged
        t, windows = mechanism.tables, math.prod(len(reel.shown) for reel in reels)
        work = windows * self.mean_falls(free) * (t.reels * t.rows + len(t.lines))
        if work > MAX_WORK:
            return None
        if self.compiled and work > PYTHON_WORK and (found := self.compiled(mechanism, free)):
            return found
        if work <= _PYTHON_AT_MOST:
            return self.play(_every(reels), free)
        if self.compiled:
            return None
        raise InputError("this machine is too large to count in plain Python; ask odds() first")

    def _merged(self, free: int) -> Census | None:
        from games.slots.windows import count_windows  # loads NumPy

        reels = self.mechanism.reel_sets[free]
        size = math.prod(len(reel.shown) for reel in reels)
        faces = list(map(self._faces, reels))
        if not (windows := count_windows(faces, self.mechanism.rule, self._most_scatters, size)):
            return None
        spins, pays = Counter[tuple[int, int, int]](), self.mechanism.tables.pays
        for (win, counts), weight in windows.items():
            scattered = sum([pays[kind] for kind in self._scatter_kinds(counts)])
            spins[win + scattered, self._award(counts, free), 0] += weight
        return self.landing[free]._replace(spins=spins)

    def _landing(self, free: int) -> Census:
        mechanism, hits = self.mechanism, Counter[tuple[int, int]]()
        reels, expanding = mechanism.reel_sets[free], set(mechanism.tables.expanding)
        faces = list(map(self._faces, reels))
        plain = mechanism.rule.hits(
            [{c: w for c, w in reel.columns.items() if expanding.isdisjoint(c)} for reel in reels]
        )
        hits.update({(0, kind): weight for kind, weight in plain.items()})
        if expanding:
            shown = [_totals((column, w) for (column, _), w in reel.items()) for reel in faces]
            hits.update({(1, k): w for k, w in (mechanism.rule.hits(shown) - plain).items()})
        for number in range(len(mechanism.tables.scatters)):
            weights = Counter({self._scatter_kinds((0,) * (number + 1))[number]: 1})
            for reel in faces:
                more = _totals((counts[number], w) for (_, counts), w in reel.items())
                pairs = product(weights.items(), more.items())
                weights = _totals((kind + n, a * b) for (kind, a), (n, b) in pairs)
            hits.update({(0, kind): weight for kind, weight in weights.items()})
        return Census(math.prod(reel.total for reel in reels), hits, self._features(faces, free))

    def _features(self, faces: Sequence[Any], free: int) -> Counter[tuple[int, int, int]]:
        """Reel by reel: the scatters that can award, and a bit for each line full of jackpots."""
        t, rule = self.mechanism.tables, self.mechanism.rule
        most = [max([0, *each.free_spins]) for each in self.mechanism.design.scatters]

        def full(reel: int, column: Column) -> int:
            if t.jackpot not in column or not isinstance(rule, Lines):
                return t.jackpot in column
            return sum((column[line[reel]] == t.jackpot) << n for n, line in enumerate(rule.lines))

        weights = Counter({((0,) * len(most), -1): 1})
        for reel, each in enumerate(faces):
            more = _totals(
                ((counts, full(reel, column)), w) for (column, counts), w in each.items()
            )
            weights = _totals(
                ((tuple(map(min, map(int.__add__, old, new), most)), lines & mask), a * b)
                for ((old, lines), a), ((new, mask), b) in product(weights.items(), more.items())
            )
        return _totals(
            ((0, self._award(counts, free), int(lines > 0)), weight)
            for (counts, lines), weight in weights.items()
        )

    def _faces(self, reel: Reel) -> Counter[tuple[Column, Counts]]:
        """Each column as it shows, with the scatters that landed."""
        t, faces = self.mechanism.tables, Counter[tuple[Column, Counts]]()
        for column, weight in reel.columns.items():
            expand(t, column, shown := list(column))
            faces[tuple(shown), tuple(map(column.count, t.scatters))] += weight
        return faces

    @property
    def _most_scatters(self) -> Counts:
        return tuple(max([0, *s.pays, *s.free_spins]) for s in self.mechanism.design.scatters)

    def _scatter_kinds(self, counts: Counts) -> list[int]:
        t = self.mechanism.tables
        return [t.first_scatter + n * (t.reels * t.rows + 1) + c for n, c in enumerate(counts)]

    def _award(self, counts: Counts, free: int) -> int:
        return sum([self.mechanism.tables.awards[k][free] for k in self._scatter_kinds(counts)])

    def _can_fill_a_line(self, symbol: str) -> bool:
        design = self.mechanism.design
        sets = design.strips, design.free_strips
        if design.cascade and any(all(symbol in strip for strip in each) for each in sets):
            return True
        return any(jackpot for census in self.landing for _, _, jackpot in census.spins)


def _every(reels: Sequence[Reel]) -> Iterator[tuple[Sequence[int], int]]:
    for picks in product(*(reel.weighted.items() for reel in reels)):
        stops, weights = zip(*picks, strict=True)
        yield stops, math.prod(weights)


def _totals(pairs: Iterable[tuple[Any, int]]) -> Counter[Any]:
    totals = Counter[Any]()
    for key, weight in pairs:
        totals[key] += weight
    return totals
