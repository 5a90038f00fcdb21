"""A wager's exact edge and prizes, over a bet's whole life and in the long run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import attrs

from games.errors import InputError
from games.game import Game
from games.money import MAX_CHIPS
from houseedge.analysis.bet_lives import BetLives, Decided, Rounding
from houseedge.analysis.chains import Deadline, TooLarge
from houseedge.display.blocks import Message
from houseedge.stats.caveats import Caveat

_MAX_DIGITS = 4000
"""Python refuses to print a number of over 4,300."""
_TOO_LONG = 10**_MAX_DIGITS


@attrs.frozen
class Prize:
    """A result that gives something back, if only part of the stake.

    `odds` are net. `returns` is what it adds to the return to player, and `share` is its part
    of that return.
    """

    odds: Fraction
    probability: Fraction
    returns: Fraction
    share: Fraction

    def to_dict(self) -> dict[str, Any]:
        return {
            "odds": str(self.odds),
            "probability": str(self.probability),
            "returns": float(self.returns),
            "share": float(self.share),
        }


@attrs.frozen(kw_only=True, repr=False)
class WagerOdds:
    """One bet, followed to its decision. Amounts are for each unit staked; prizes descend."""

    house_edge: Fraction
    edge_before_rounding: Fraction
    p_win: Fraction
    p_push: Fraction
    variance: Fraction
    prizes: tuple[Prize, ...]

    @property
    def return_to_player(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def p_loss(self) -> Fraction:
        return 1 - self.p_win - self.p_push

    @property
    def sd(self) -> float:
        # The variance of a huge prize can be too large for a float when its root is not.
        context = Context(prec=30)
        top, bottom = map(Decimal, self.variance.as_integer_ratio())
        return float(context.sqrt(context.divide(top, bottom)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "house_edge": str(self.house_edge),
            "edge_before_rounding": str(self.edge_before_rounding),
            "return_to_player": float(self.return_to_player),
            "p_win": float(self.p_win),
            "p_push": float(self.p_push),
            "p_loss": float(self.p_loss),
            "sd": self.sd,
            "prizes": [prize.to_dict() for prize in self.prizes],
        }

    def __repr__(self) -> str:
        return (
            f"<WagerOdds house_edge={self.house_edge}, p_win={float(self.p_win):.6g}, "
            f"sd={self.sd:.6g}>"
        )


def wagers_to_bet_on(game: Game) -> list[str]:
    """The wagers, without the spots that a bet only reaches by staying."""
    return [w for w in game.wagers if game.origin(w) == w or not game.closed(game.start, w)]


def wager_odds(
    game: Game, wagers: Iterable[str], rounding: Rounding
) -> tuple[dict[str, WagerOdds], list[Message[Caveat]]]:
    """The figures of those wagers that ever open, and what should be said about them."""
    deadline, lives, figures = Deadline(), {}, {}
    # Every first bet comes before any long run, which can be done without if time is up.
    for wager in wagers:
        try:
            bets = BetLives(game, wager, rounding, deadline)
            if bets.first:
                lives[wager] = bets
                figures[wager] = _figures(wager, bets.decisions(bets.first), deadline)
        except TooLarge as how:
            fewer = ", or ask for fewer wagers with --on" * bool(figures)
            raise InputError(
                f"a bet on {wager} {how}, too much for exact odds; simulate it instead{fewer}"
            ) from None
    caveats, unsolved = [], defaultdict(list)
    for wager, bets in lives.items():
        first = figures[wager]
        try:
            if (openings := bets.in_the_long_run()) is None:
                unsolved["can be made only until the game comes to an end"].append(wager)
            elif openings != bets.first:
                figures[wager] = _figures(wager, bets.decisions(openings), deadline)
        except TooLarge as how:
            unsolved[str(how)].append(wager)
        alike = figures[wager].edge_before_rounding == first.edge_before_rounding
        if alike and any(game.backs(state, wager) for state in bets.first):
            # When such a bet is made hangs on the bet in front, and not on the last of its own.
            figures[wager] = first
        elif figures[wager].house_edge != first.house_edge:
            caveats.append(Caveat.LONG_RUN(wager=wager, first=float(first.return_to_player)))
    caveats += [Caveat.FIRST_BET(wagers=listed(names), how=how) for how, names in unsolved.items()]
    return figures, caveats


def listed(names: list[str], most: int = 6) -> str:
    return ", ".join(names) if len(names) <= most else f"{names[0]} and {len(names) - 1} more"


def _figures(wager: str, results: Mapping[Decided, Fraction], deadline: Deadline) -> WagerOdds:
    def total(terms: Iterable[Fraction]) -> Fraction:
        return sum(deadline.through(terms), Fraction(0))

    chances: dict[Fraction, Fraction] = defaultdict(Fraction)
    for (_, paid), chance in deadline.through(results.items()):
        chances[Fraction(paid)] += chance
    if max(chances) > MAX_CHIPS:
        raise InputError(
            f"a bet on {wager} can pay more than 1e300 times its stake; lower its odds"
        )
    mean = total(net * chance for net, chance in chances.items())
    unrounded = total(odds * chance for (odds, _), chance in results.items())
    if any(exact.denominator > _TOO_LONG for exact in (mean, unrounded, *chances.values())):
        raise TooLarge(f"has chances of more than {_MAX_DIGITS:,} digits")
    prizes = []
    for net in deadline.through(sorted(chances, reverse=True)):
        if returns := (1 + net) * chances[net]:
            prizes.append(Prize(net, chances[net], returns, returns / (1 + mean)))
    return WagerOdds(
        house_edge=-mean,
        edge_before_rounding=-unrounded,
        p_win=total(chance for net, chance in chances.items() if net > 0),
        p_push=chances.get(Fraction(0), Fraction(0)),
        variance=total(net**2 * chance for net, chance in chances.items()) - mean**2,
        prizes=tuple(prizes),
    )
