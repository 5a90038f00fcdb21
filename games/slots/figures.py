"""A machine's return and what it is made of, from a census of its paid and its free spins."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from games.money import ExactFraction
from games.slots.census import Census, Pair
from games.slots.mechanism import SCATTERS, Hit, Mechanism, endless_free_spins
from games.slots.rounds import Means, Moments, Rounds, chance_throughout

MAX_CELLS = 2**17
"""The most steps in which the wins up to a cap are told apart."""


class Figures:
    """Means come from `means`, and all that depends on single spins' wins from `spins`.

    The two differ where the strips give the means exactly, and the spins are a sample.
    """

    def __init__(
        self, mechanism: Mechanism, means: Pair, spins: Pair | None, cells: int = MAX_CELLS
    ) -> None:
        self.mechanism, self.paid, self.free = mechanism, *means
        self.spins, self._cells = spins, cells
        first, later = (Means(self.mean_win(c), Means.of(c.by_award()).award) for c in means)
        self.means = first, later
        if (again := self.means[1].award) >= 1:
            raise endless_free_spins(again)
        self.mean_free_spins = self.means[0].award / (1 - again)
        """The free spins of a round, on average, with any that are retriggered."""

    def mean_win(
        self, census: Census, share: Callable[[Hit, int, int], Fraction | int] = lambda *_: 1
    ) -> Fraction:
        """Of a spin, in units. `share` says how much to count of a hit: by fall, and expanded."""
        kinds, multipliers = self.mechanism.kinds, self.mechanism.tables.multipliers
        wins = (
            kinds[kind].pay * multipliers[row // 2] * weight * share(kinds[kind], *divmod(row, 2))
            for (row, kind), weight in census.hits.items()
            if kinds[kind].pay
        )
        return Fraction(sum(wins), census.total)

    def returned(self, share: Callable[[Hit, int, int], Fraction | int]) -> Fraction:
        """What such hits add to the return, free spins included, before any cap."""
        times = self.mechanism.design.multiplier * self.mean_free_spins
        won = self.mean_win(self.paid, share) + times * self.mean_win(self.free, share)
        return won / self.mechanism.units

    @cached_property
    def parts(self) -> dict[str, Fraction]:
        design, units = self.mechanism.design, self.mechanism.units
        scatters = self.mean_win(self.paid, lambda hit, *_: hit.part == SCATTERS)
        parts = {
            "lines": (self.means[0].win - scatters) / units,
            "scatters": scatters / units,
            "free_spins": self.means[1].win * design.multiplier * self.mean_free_spins / units,
        }
        if design.max_win:
            parts["max_win"] = -self.past_cap[1][0] / units
        if jackpot := design.jackpot:
            parts["jackpot"] = self.p_jackpot * jackpot.seed + jackpot.contribution
        return {name: ExactFraction(share) for name, share in parts.items()}

    @property
    def returns(self) -> Fraction:
        """The return to player, in the long run."""
        return sum(self.parts.values(), Fraction(0))

    @cached_property
    def rounds(self) -> Rounds:
        """By the spins alone."""
        assert self.spins
        paid, free = self.spins
        first = paid.by_award()
        later = first if free is paid else free.by_award()
        return Rounds(first, later, self.mechanism.design.multiplier)

    @cached_property
    def past_cap(self) -> tuple[Fraction, Moments]:
        return self.past(self.rounds)

    def past(self, rounds: Rounds) -> tuple[Fraction, Moments]:
        if cap := self.mechanism.tables.cap:
            return rounds.past(cap, self._cells)
        return Fraction(0), (Fraction(0),) * 3

    @property
    def p_feature(self) -> Fraction:
        return Fraction(sum(w for (_, n, _), w in self.paid.spins.items() if n), self.paid.total)

    @cached_property
    def p_jackpot(self) -> Fraction:
        """The chance that some spin of a round hits it."""
        if not self.mechanism.design.jackpot:
            return Fraction(0)
        return 1 - _no_jackpot(self.paid, self.free)[0]

    def without_jackpot(self) -> tuple[Fraction, Rounds]:
        """By the spins alone: the chance of a round with no jackpot, and what such rounds are like.

        They are again a branching process, in which each further spin makes a spin less likely.
        """
        assert self.spins
        chance, onward = _no_jackpot(*self.spins)
        paid, free = (
            {
                (win, award): round(weight * 2**64 * Fraction(onward**award))
                for (win, award), weight in census.by_award(jackpot=False).items()
            }
            for census in self.spins
        )
        paid, free = (each if any(each.values()) else {(0, 0): 1} for each in (paid, free))
        return chance, Rounds(paid, free, self.mechanism.design.multiplier)


def _no_jackpot(*pair: Census) -> tuple[Fraction, float]:
    def by_award(census: Census) -> dict[int, Fraction]:
        weights = Counter[int]()
        for (_, award), weight in census.by_award(jackpot=False).items():
            weights[award] += weight
        return {award: Fraction(weight, census.total) for award, weight in weights.items()}

    return chance_throughout(*map(by_award, pair))
