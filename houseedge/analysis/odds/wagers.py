"""A wager's exact edge and prizes, over a bet's whole life and in the long run."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from itertools import chain
from typing import ClassVar

import attrs

from games.errors import InputError
from games.game import Game
from games.money import MAX_CHIPS, Amount, with_exact_fractions
from houseedge.analysis.odds.chains import BetLives, Decided, Effort, Rounding, TooLarge
from houseedge.display.blocks import Message, Wording, listed
from houseedge.display.numbers import Interval
from houseedge.display.results import Record
from houseedge.stats.caveats import Caveat

_MAX_DIGITS = 4000
"""Python refuses to print a number of over 4,300."""
_TOO_LONG = 10**_MAX_DIGITS
Z_90, Z_95 = 1.645, 1.96
"""To the places that PAR sheets use."""
PLAYS = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
_MAX_SKEW = Fraction(3, 10)
"""Past this skewness of a mean, the normal approximation's range is visibly out."""


@attrs.frozen(field_transformer=with_exact_fractions)
class Prize(Record):
    """A result that gives something back, if only part of the stake.

    Attributes:
        odds: The net win for each credit staked.
        probability: Its chance.
        returns: What it adds to the return to player.
        share: Its share of that return.
    """

    odds: Fraction
    probability: Fraction
    returns: Fraction
    share: Fraction

    _json_text = ("odds", "probability")


@attrs.frozen(field_transformer=with_exact_fractions)
class Combination(Record):
    """A named way to win, at a slot machine or a lottery.

    Attributes:
        name: What it is called.
        part: Which of a slot machine's `parts` it belongs to.
        pays: What it pays, "for 1".
        hits: How many times it comes in the `cycle`.
        rate: The mean number of hits in a play.
        returns: What it adds to the return to player.
        share: Its share of that return.
    """

    name: str
    part: str | None
    pays: Amount
    hits: int
    rate: Fraction
    returns: Fraction
    share: Fraction

    _json_keys = "name part pays hits one_in returns share"

    @property
    def one_in(self) -> float | None:
        """The mean number of plays to a hit. None if it cannot happen."""
        return float(1 / self.rate) if self.rate else None


@attrs.frozen(kw_only=True, repr=False, field_transformer=with_exact_fractions)
class WagerOdds(Record):
    """One bet, followed to its decision. Amounts are for each credit staked.

    Attributes:
        house_edge: The mean loss, as a `Fraction`.
        edge_before_rounding: The same if payouts were not rounded down to the chip.
        p_win: The chance of a net win.
        p_push: The chance of getting just the stake back.
        variance: The variance of the net.
        prizes: A `Prize` for each result that gives something back, largest first.
        hit_frequency: The chance that anything comes back.
        bands_hold_from: With fewer plays than this, results are too skewed for the `bands`. None if
            there are no bands, as one bet's result bears on the next.
        first_bet_only: Whether the figures are a first bet's, as the long run is unknown.
        parts: A slot machine's return from `lines`, `scatters` and `free_spins`.
        cycle: For a slot machine or a ticket, the number of equally likely results.
        combinations: For a slot machine or a ticket, a `Combination` for each named win.
    """

    house_edge: Fraction
    edge_before_rounding: Fraction
    p_win: Fraction
    p_push: Fraction
    variance: Fraction
    prizes: tuple[Prize, ...]
    hit_frequency: Fraction
    bands_hold_from: int | None
    first_bet_only: bool = False
    parts: Mapping[str, Fraction] = attrs.field(factory=dict, hash=False)
    cycle: int | None = None
    combinations: tuple[Combination, ...] = ()

    _json_keys = """house_edge edge_before_rounding return_to_player p_win p_push p_loss sd
        prizes hit_frequency volatility_index bands bands_95 bands_hold_from
        first_bet_only parts cycle combinations"""
    _json_text: ClassVar[tuple[str, ...]] = ("house_edge", "edge_before_rounding")

    @property
    def return_to_player(self) -> Fraction:
        """The mean amount that comes back: 1 less the house edge."""
        return 1 - self.house_edge

    @property
    def p_loss(self) -> Fraction:
        """The chance of a net loss."""
        return 1 - self.p_win - self.p_push

    @property
    def sd(self) -> float:
        """The standard deviation of the net."""
        # The variance of a huge prize can be too large for a float when its root is not.
        context = Context(prec=30)
        top, bottom = map(Decimal, self.variance.as_integer_ratio())
        return float(context.sqrt(context.divide(top, bottom)))

    @property
    def volatility_index(self) -> float:
        """1.645 times the standard deviation."""
        return Z_90 * self.sd

    @property
    def bands(self) -> dict[int, Interval]:
        """The range of the return that holds 90% of runs, by the number of plays."""
        return {plays: self.band(plays) for plays in PLAYS if self.bands_hold_from}

    @property
    def bands_95(self) -> dict[int, Interval]:
        """As `bands`, for 95% of runs."""
        return {plays: self.band(plays, Z_95) for plays in self.bands}

    def band(self, plays: float, z: float = Z_90) -> Interval:
        """The range of the return over so many plays, `z` standard errors either way.

        It is by the normal approximation, but never below zero.
        """
        if self.bands_hold_from is None:
            raise InputError("this wager has no band, as each bet bears on the next; simulate it")
        centre, half = float(self.return_to_player), z * self.sd / math.sqrt(plays)
        return max(0.0, centre - half), centre + half

    def __repr__(self) -> str:
        return (
            f"<WagerOdds house_edge={self.house_edge}, p_win={float(self.p_win):.6g}, "
            f"sd={self.sd:.6g}>"
        )


SheetOdds = tuple[dict[str, WagerOdds], list[Message[Wording]]]
"""The figures of each wager, and what should be said about them."""


def wagers_to_bet_on(game: Game) -> list[str]:
    """The wagers, without the spots that a bet only reaches by staying."""
    return [w for w in game.wagers if game.origin(w) == w or not game.closed(game.start, w)]


def wager_odds(game: Game, wagers: Iterable[str], rounding: Rounding) -> SheetOdds:
    """The figures of those wagers that ever open."""
    effort, lives, figures = Effort(), {}, {}
    # Every first bet comes before any long run, which can be done without if the steps run out.
    for wager in wagers:
        try:
            if known := game._known_results(wager):
                figures[wager] = odds_of_results(wager, known, rounding)
                continue
            bets = BetLives(game, wager, rounding, effort)
            if bets.first:
                lives[wager] = bets
                figures[wager] = _figures(wager, bets.decisions(bets.first), effort)
        except TooLarge as how:
            fewer = ", or ask for fewer wagers with --on" * bool(figures)
            raise InputError(
                f"a bet on {wager} {how}, too much for exact odds; simulate it instead{fewer}"
            ) from None
    caveats: list[Message[Wording]] = []
    unsolved = defaultdict(list)
    for wager, bets in lives.items():
        first = figures[wager]
        try:
            if (openings := bets.in_the_long_run()) is None:
                unsolved["can be made only until the game comes to an end"].append(wager)
            elif openings != bets.first:
                figures[wager] = _figures(wager, bets.decisions(openings), effort)
        except TooLarge as how:
            unsolved[str(how)].append(wager)
        alike = figures[wager].edge_before_rounding == first.edge_before_rounding
        if alike and any(game.backs(state, wager) for state in bets.first):
            # When such a bet is made hangs on the bet in front, and not on the last of its own.
            figures[wager] = first
        elif figures[wager] != first:
            # A band takes the bets to be independent, and here the state links them.
            figures[wager] = attrs.evolve(figures[wager], bands_hold_from=None)
            caveats.append(Caveat.LONG_RUN(wager=wager, first=float(first.return_to_player)))
    for wager in chain.from_iterable(unsolved.values()):
        figures[wager] = attrs.evolve(figures[wager], bands_hold_from=None, first_bet_only=True)
    caveats += [Caveat.FIRST_BET(wagers=listed(names), how=how) for how, names in unsolved.items()]
    return figures, caveats


def odds_of_results(
    wager: str, chances: Mapping[Fraction, Fraction], rounding: Rounding
) -> WagerOdds:
    """From the chance of each net odds that the bet ends with."""
    return _figures(wager, {(odds, rounding(odds)): p for odds, p in chances.items()}, Effort())


def plays_until_normal(skewness_squared: Fraction) -> int:
    """The plays after which their mean is about normal, rounded up to two figures."""
    plays = min(max(1, math.ceil(skewness_squared / _MAX_SKEW**2)), MAX_CHIPS)
    step: int = 10 ** max(0, len(str(plays)) - 2)
    return -(-plays // step) * step


def _figures(wager: str, results: Mapping[Decided, Fraction], effort: Effort) -> WagerOdds:
    total = effort.total
    chances: dict[Fraction, Fraction] = defaultdict(Fraction)
    for (_, paid), chance in results.items():
        chances[Fraction(paid)] = effort.charged(chances[Fraction(paid)] + chance)
    if max(chances) > MAX_CHIPS:
        raise InputError(
            f"a bet on {wager} can pay more than 1e300 times its stake; lower its odds"
        )
    mean = total(net * chance for net, chance in chances.items())
    unrounded = total(odds * chance for (odds, _), chance in results.items())
    if any(exact.denominator > _TOO_LONG for exact in (mean, unrounded, *chances.values())):
        raise TooLarge(f"has chances of more than {_MAX_DIGITS:,} digits")
    prizes = []
    # A bet that is raised in a card game can lose more than its first stake.
    paying = {net: (1 + net) * chances[net] for net in sorted(chances, reverse=True) if net > -1}
    paid_back = total(paying.values())
    for net, returns in paying.items():
        prizes.append(Prize(net, chances[net], returns, effort.charged(returns / paid_back)))
    two, three = (total(net**n * chance for net, chance in chances.items()) for n in (2, 3))
    variance, lopsided = two - mean**2, three - 3 * mean * two + 2 * mean**3
    return WagerOdds(
        house_edge=-mean,
        edge_before_rounding=-unrounded,
        p_win=total(chance for net, chance in chances.items() if net > 0),
        p_push=chances.get(Fraction(0), Fraction(0)),
        variance=variance,
        prizes=tuple(prizes),
        hit_frequency=total(chances[net] for net in paying),
        bands_hold_from=plays_until_normal(lopsided**2 / (variance**3 or 1)),
    )
