"""One wager's exact edge and prizes: a bet is followed to its end, however long it stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import attrs

from games.errors import InputError
from games.game import Game, Payoff, State
from games.money import MAX_CHIPS

MAX_POSITIONS = 50_000
MAX_STEPS = 1_000_000
"""Exact products, in solving for a bet that can come back to where it has been."""


@attrs.frozen
class Decided:
    """The end of a bet: its net odds, and what they come to once each payment is rounded."""

    odds: Fraction
    paid: Fraction


@attrs.frozen
class _Standing:
    state: State
    wager: str
    so_far: Decided


@attrs.frozen
class _End:
    """Not a tuple, which could be equal to a game's own state."""

    value: Any


Weights = Mapping[Hashable, int]
Rounding = Callable[[Fraction], Fraction]
_NOTHING = Decided(Fraction(0), Fraction(0))


def decisions(game: Game, wager: str, rounding: Rounding) -> dict[Decided, Fraction]:
    """The chance of each result of one bet. Empty if the wager never opens.

    The bet is made in the first round in which its wager is open. It is decided when it leaves
    the table, or when it wins and stays up as good as new: removable, or back where it began.
    """

    def wait(state: State) -> Weights:
        if game.closed(state, wager) is None:
            return {_End(state): 1}
        following: Counter[Hashable] = Counter()
        for outcome, weight in game.outcomes(state).items():
            following[game.next_state(state, outcome)] += weight
        return following

    def roll(bet: _Standing) -> Weights:
        fates: Counter[tuple[Payoff, State]] = Counter()
        for outcome, weight in game.outcomes(bet.state).items():
            payoff = game.payoff(bet.state, bet.wager, outcome)
            state = None if payoff.stays is None else game.next_state(bet.state, outcome)
            fates[payoff, state] += weight
        following: Counter[Hashable] = Counter()
        for (payoff, state), weight in fates.items():
            net = Decided(bet.so_far.odds + payoff.odds, bet.so_far.paid + rounding(payoff.odds))
            stays = payoff.stays
            if stays is None or (payoff.odds and as_new(state, stays)):
                following[_End(net)] += weight
            else:
                following[_Standing(state, stays, net)] += weight
        return following

    def as_new(state: State, spot: str) -> bool:
        return game.removable(state, spot) or (spot == wager and state in openings)

    openings = _absorb({game.start: Fraction(1)}, wait, wager)
    opens = sum(openings.values())
    starts = {_Standing(state, wager, _NOTHING): p / opens for state, p in openings.items()}
    results = _absorb(starts, roll, wager)
    if openings and sum(results.values()) != 1:
        raise InputError(
            f"a bet on {wager} can stand for ever, so it has no odds; "
            "let some outcome decide it in every state"
        )
    return results


def _absorb(
    starts: Mapping[Any, Fraction], step: Callable[[Any], Weights], wager: str
) -> dict[Any, Fraction]:
    """The chance that a Markov chain reaches each `_End`, by removing its positions one by one.

    Whatever led to a position is led on to where that position leads. Taken in the order found,
    a chain that only moves forward costs one pass.
    """
    source = object()
    leads: dict[Any, dict[Any, Fraction]] = {source: dict(starts)}
    led_from: dict[Any, set[Any]] = defaultdict(set, {start: {source} for start in starts})
    positions = list(starts)
    for position in positions:
        weights = step(position)
        total = sum(weights.values())
        leads[position] = {target: Fraction(weight, total) for target, weight in weights.items()}
        for target in weights:
            if type(target) is not _End and target not in led_from:
                positions.append(target)
            led_from[target].add(position)
        if len(positions) > MAX_POSITIONS:
            raise _too_large(wager, f"can be in more than {MAX_POSITIONS:,} positions")

    steps = 0
    for position in positions:
        onward = leads.pop(position)
        leaves = 1 - onward.pop(position, 0)
        for target in onward:
            led_from[target].remove(position)
        for earlier in led_from.pop(position) - {position}:
            chances = leads[earlier]
            chance = chances.pop(position)
            for target, further in onward.items():
                chances[target] = chances.get(target, 0) + chance * further / leaves
                led_from[target].add(earlier)
            steps += len(onward)
        if steps > MAX_STEPS:
            raise _too_large(wager, f"takes more than {MAX_STEPS:,} steps to solve")
    return {end.value: chance for end, chance in leads[source].items()}


def _too_large(wager: str, how: str) -> InputError:
    return InputError(f"a bet on {wager} {how}, too many for exact odds; simulate it instead")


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


def wager_odds(game: Game, wager: str, rounding: Rounding) -> WagerOdds | None:
    results = decisions(game, wager, rounding)
    if not results:
        return None
    chances: dict[Fraction, Fraction] = defaultdict(Fraction)
    for result, chance in results.items():
        chances[result.paid] += chance
    if max(chances) > MAX_CHIPS:
        raise InputError(
            f"a bet on {wager} can pay more than 1e300 times its stake; lower its odds"
        )
    mean = _total(net * chance for net, chance in chances.items())
    returns = {net: (1 + net) * chance for net, chance in chances.items() if net > -1}
    return WagerOdds(
        house_edge=-mean,
        edge_before_rounding=-_total(result.odds * chance for result, chance in results.items()),
        p_win=_total(chance for net, chance in chances.items() if net > 0),
        p_push=chances.get(Fraction(0), Fraction(0)),
        variance=_total(net**2 * chance for net, chance in chances.items()) - mean**2,
        prizes=tuple(
            Prize(net, chances[net], returns[net], returns[net] / (1 + mean))
            for net in sorted(returns, reverse=True)
        ),
    )


def _total(terms: Iterable[Fraction]) -> Fraction:
    return sum(terms, Fraction(0))
