"""From single spins to a round: a paid spin with all of its free spins.

Free spins that win more of them are a branching process. Its moments follow exactly from one
spin's, and its distribution from the generating function.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

Spins = Mapping[tuple[int, int], int]
"""The weight of each win of one spin, in units, with each number of free spins that it awards."""

_PADDING = 8
"""The transform is at least this many times as long as the part that is kept."""
_DAMPING = 1e-12
"""Wins too large for the transform wrap round, and are made this much fainter."""


@attrs.frozen
class Rounds:
    """`mean_win` and `mean_award` are exact for one spin, even if `spins` is only a sample."""

    spins: Spins
    multiplier: int
    retrigger: bool
    mean_win: Fraction
    mean_award: Fraction

    def moments(self) -> tuple[Fraction, Fraction, Fraction]:
        """The means of a round's win, of its square and of its cube, in units."""
        total = sum(self.spins.values())
        sums: dict[int, list[int]] = defaultdict(lambda: [0] * 4)
        for (win, award), weight in self.spins.items():
            for power, so_far in enumerate(sums[award]):
                sums[award][power] = so_far + weight * win**power

        def moment(power: int, times: int, awards: bool, free: list[Fraction]) -> Fraction:
            """Of a spin's win, taken so many times, plus the free spins that it awards."""
            terms = (
                math.comb(power, k) * times**k * of_win[k] * _of_sum(n * awards, free)[power - k]
                for n, of_win in sums.items()
                for k in range(power + 1)
            )
            return Fraction(sum(terms), total)

        # Each moment of a free spin is linear in itself: solve with it at zero, and scale.
        lasts = 1 / (1 - self.mean_award * self.retrigger)
        free = [self.multiplier * self.mean_win * lasts, Fraction(0), Fraction(0)]
        for power in (2, 3):
            free[power - 1] = lasts * moment(power, self.multiplier, self.retrigger, free)
        mean = self.mean_win + self.mean_award * free[0]
        return mean, moment(2, 1, True, free), moment(3, 1, True, free)

    def chance_of_nothing(self) -> Fraction:
        """Exact, but for the share of free spins that are awarded without a win and all lose."""
        total = sum(self.spins.values())
        blanks = {award: weight for (win, award), weight in self.spins.items() if not win}
        outright = Fraction(blanks.get(0, 0), total)
        chances = {award: weight / total for award, weight in blanks.items()}
        free = self._free_spin(chances)
        return outright + Fraction(sum(p * free**award for award, p in chances.items() if award))

    def totals(self, cell: Fraction, cells: int) -> Any:
        """The chance of a round's win of 0, 1, 2 and on, in cells, to within about 1e-13.

        A win that falls between two cells goes to the odd one, so it is never taken for a
        round number.
        """
        import numpy as np

        size, total = _PADDING * 2 ** (cells - 1).bit_length(), sum(self.spins.values())
        fading = _DAMPING ** (np.arange(cells) / size)

        def transforms(times: int) -> dict[int, Any]:
            series: dict[int, Any] = defaultdict(lambda: np.zeros(cells))
            for (win, award), weight in self.spins.items():
                place, rest = divmod(win * times * cell.denominator, cell.numerator)
                if (place := place | bool(rest)) < cells:
                    series[award][place] += weight / total
            return {award: np.fft.rfft(each * fading, size) for award, each in series.items()}

        free = self._free_spin(transforms(self.multiplier))
        whole = sum((each * free**n for n, each in transforms(1).items()), np.zeros(size // 2 + 1))
        return np.maximum(np.fft.irfft(whole, size)[:cells] / fading, 0)

    def _free_spin(self, by_award: Mapping[int, Any]) -> Any:
        """The generating function of a free spin with all that follow from it.

        It solves F = the sum of A[n] * F**n. From zero, Newton's method finds the right root.
        """
        import numpy as np

        if not self.retrigger:
            return sum(by_award.values())
        free: Any = 0.0
        for _ in range(100):
            powers = {n: each * free ** (n - 1) for n, each in by_award.items() if n}
            value = by_award.get(0, 0) + free * sum(powers.values())
            step = (value - free) / (1 - sum(n * each for n, each in powers.items()))
            free = free + step
            if np.max(abs(step)) < 1e-14:
                break
        return free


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
