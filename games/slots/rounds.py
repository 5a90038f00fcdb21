"""From single spins to a round: a paid spin with all of its free spins.

Free spins that win more of them are a branching process. Its moments follow exactly from one
spin's, and its distribution from the generating function.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

Spins = Mapping[tuple[int, int], int]
"""The weight of each win of one spin, in units, with each number of free spins that it awards."""
_Sums = dict[int, list[int]]
"""By award, the weighted sums of the win to each power from 0 to 3."""

_UNSEEN = 1e-13
"""A chance under this is lost in the rounding of the transform."""
_PADDING = 8
"""The transform is at least this many times as long as the part that is kept."""
_DAMPING = 1e-12
"""Wins too large for the transform wrap round, and are made this much fainter."""


class Means(NamedTuple):
    """Of one spin."""

    win: Fraction
    award: Fraction

    @staticmethod
    def of(spins: Spins) -> "Means":
        total = sum(spins.values())
        return Means(*(Fraction(sum(k[n] * w for k, w in spins.items()), total) for n in (0, 1)))


Moments = tuple[Fraction, Fraction, Fraction]
"""The means of a round's win, of its square and of its cube, in units."""


@attrs.frozen
class Rounds:
    """Paid and free spins. `means` can give each one's exactly, where these are only samples."""

    paid: Spins
    free: Spins
    multiplier: int
    means: tuple[Means, Means] | None = None

    def moments(self) -> Moments:
        def moment(power: int, times: int, sums: _Sums, free: list[Fraction]) -> Fraction:
            """Of a spin's win, taken so many times, plus the free spins that it awards."""
            terms = (
                math.comb(power, k) * times**k * of_win[k] * _of_sum(n, free)[power - k]
                for n, of_win in sums.items()
                for k in range(power + 1)
            )
            return Fraction(sum(terms), sum(of_win[0] for of_win in sums.values()))

        first, later = self.means or (Means.of(self.paid), Means.of(self.free))
        paid_sums = _power_sums(self.paid)
        free_sums = paid_sums if self.free is self.paid else _power_sums(self.free)
        # Each moment of a free spin is linear in itself: solve with it at zero, and scale.
        lasts = 1 / (1 - later.award)
        free = [self.multiplier * later.win * lasts, Fraction(0), Fraction(0)]
        for power in (2, 3):
            free[power - 1] = lasts * moment(power, self.multiplier, free_sums, free)
        mean = first.win + first.award * free[0]
        return mean, moment(2, 1, paid_sums, free), moment(3, 1, paid_sums, free)

    def chance_of_nothing(self) -> Fraction:
        """Exact, but for the share of free spins that are awarded without a win and all lose."""
        paid, free = (
            {n: Fraction(weight, total) for (win, n), weight in spins.items() if not win}
            for spins in (self.paid, self.free)
            for total in [sum(spins.values())]
        )
        return chance_throughout(paid, free)[0]

    def past(self, cap: int, most_cells: int) -> tuple[Fraction, Moments]:
        """The chance that a round reaches the cap, and what that takes from each moment.

        With free spins it is in floating point. If their wins then need more than `most_cells`
        steps, each is shared between the two nearest of fewer, so that its mean is kept.
        """
        if not any(award for _, award in self.paid):
            total, over = sum(self.paid.values()), [k for k in self.paid if k[0] >= cap]
            cuts = (sum((k[0] ** n - cap**n) * self.paid[k] for k in over) for n in (1, 2, 3))
            one, two, three = (Fraction(cut, total) for cut in cuts)
            return Fraction(sum(self.paid[k] for k in over), total), (one, two, three)
        import numpy as np

        cell = math.gcd(cap, *(win for win, _ in (*self.paid, *self.free)))
        cell *= -(-cap // (cell * most_cells))
        free = Counter({(w * self.multiplier, n): weight for (w, n), weight in self.free.items()})
        grid = Rounds(_on_grid(self.paid, cell), _on_grid(free, cell), 1)
        chances = grid.totals(Fraction(cell), -(-cap // cell))
        chance = 1 - math.fsum(chances)
        if chance < _UNSEEN:
            return Fraction(0), (Fraction(0),) * 3
        wins = np.arange(len(chances)) * float(cell)
        one, two, three = (
            max(Fraction(0), whole - Fraction(math.fsum(wins**n * chances) + chance * cap**n))
            for n, whole in enumerate(grid.moments(), 1)
        )
        return Fraction(round(chance, 14)), (one, two, three)

    def totals(self, cell: Fraction, cells: int) -> Any:
        """The chance of a round's win of 0, 1, 2 and on, in cells, to within about 1e-13.

        A win that falls between two cells goes to the odd one, so it is never taken for a
        round number. A chance of nearly nothing can come out below zero.
        """
        import numpy as np

        size = _PADDING * 2 ** (cells - 1).bit_length()
        fading = _DAMPING ** (np.arange(cells) / size)

        def transforms(spins: Spins, times: int) -> dict[int, Any]:
            series: dict[int, Any] = defaultdict(lambda: np.zeros(cells))
            total = sum(spins.values())
            for (win, award), weight in spins.items():
                place, rest = divmod(win * times * cell.denominator, cell.numerator)
                if (place := place | bool(rest)) < cells:
                    series[award][place] += weight / total
            return {award: np.fft.rfft(each * fading, size) for award, each in series.items()}

        free = _free_spin(transforms(self.free, self.multiplier))
        terms = (each * free**n for n, each in transforms(self.paid, 1).items())
        return np.fft.irfft(sum(terms, np.zeros(size // 2 + 1)), size)[:cells] / fading


def chance_throughout(
    paid: Mapping[int, Fraction], free: Mapping[int, Fraction]
) -> tuple[Fraction, float]:
    """The chance that something holds of every spin of a round, and of all from a free spin on.

    For each award, the arguments give the chance that it holds of a spin with that award.
    """
    onward = float(_free_spin({award: float(chance) for award, chance in free.items()}))
    awarded = sum(float(chance) * onward**award for award, chance in paid.items() if award)
    return paid.get(0, Fraction(0)) + Fraction(awarded), onward


def _free_spin(by_award: Mapping[int, Any]) -> Any:
    """The generating function of a free spin with all that follow from it.

    It solves F = the sum of A[n] * F**n. From zero, Newton's method finds the right root.
    """
    import numpy as np

    if not any(by_award):
        return by_award.get(0, 0.0)
    free: Any = 0.0
    for _ in range(100):
        powers = {n: each * free ** (n - 1) for n, each in by_award.items() if n}
        value = by_award.get(0, 0) + free * sum(powers.values())
        step = (value - free) / (1 - sum(n * each for n, each in powers.items()))
        free = free + step
        if np.max(abs(step)) < 1e-14:
            break
    return free


def _on_grid(spins: Spins, cell: int) -> Spins:
    shared = Counter[tuple[int, int]]()
    for (win, award), weight in spins.items():
        rest = win % cell
        shared[win - rest, award] += weight * (cell - rest)
        shared[win - rest + cell, award] += weight * rest
    return +shared


def _power_sums(spins: Spins) -> _Sums:
    sums: _Sums = defaultdict(lambda: [0] * 4)
    for (win, award), weight in spins.items():
        for power, so_far in enumerate(sums[award]):
            sums[award][power] = so_far + weight * win**power
    return sums


def _of_sum(n: int, moments: list[Fraction]) -> tuple[Fraction | int, ...]:
    """The moments, from the zeroth to the third, of the sum of n independent copies."""
    one, two, three = moments
    pairs, triples = math.perm(n, 2), math.perm(n, 3)
    return (
        1,
        n * one,
        n * two + pairs * one**2,
        n * three + 3 * pairs * two * one + triples * one**3,
    )
