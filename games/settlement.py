"""What bets pay. Every engine settles through here."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from games.errors import InputError
from games.game import Game, Outcome, State

Bets = Mapping[str, int]
"""One player's chips on the table, by wager."""

_MAX_POSITIONS = 100_000


class Settled(NamedTuple):
    """A bet after a roll, in chips. `stays` is the wager on which it still stands, if any."""

    wager: str
    stake: int
    net: int
    stays: str | None


def winnings(stake: int, odds: Fraction) -> int:
    """The net win in chips. This is the one place where a payout is rounded, and it is down."""
    top, bottom = odds.as_integer_ratio()
    return stake * top // bottom


def pool_of(players: Iterable[Bets]) -> Bets:
    """The chips that these players have on each wager, together."""
    pool: dict[str, int] = {}
    for bets in players:
        for wager, stake in bets.items():
            pool[wager] = pool.get(wager, 0) + stake
    return pool


def settle(
    game: Game, state: State, bets: Bets, outcome: Outcome, pool: Bets | None = None
) -> tuple[int, list[Settled], dict[str, int]]:
    """Settle one player's bets: the net win, each bet as settled, and the bets left standing.

    A pooled game pays by the `pool` of the whole table. With none, the player is alone.
    """
    total = 0
    settled = []
    standing: dict[str, int] = {}
    for wager, stake in bets.items():
        if game._pooled:
            payoff = game._pooled_payoff(wager, outcome, pool or bets)
        else:
            payoff = game.payoff(state, wager, outcome)
        net, stays = winnings(stake, payoff.odds), payoff.stays
        total += net
        settled.append(Settled(wager, stake, net, stays))
        if stays is not None:
            standing[stays] = standing.get(stays, 0) + stake
    return total, settled, standing


class Meters:
    """What a session's progressive jackpots have grown by, in chips."""

    def __init__(self) -> None:
        self._grown: dict[Hashable, Fraction] = {}

    def feed(self, game: Game, machine: Hashable, bets: Bets, outcome: Outcome) -> Outcome:
        """Add the bets' share to a machine's meter. The outcome to settle pays it, if it is won."""
        if (meter := game._meter) is None or not (stake := sum(bets.values())):
            return outcome
        grown = self._grown.get(machine, Fraction(0)) + meter.contribution * stake
        won = game._with_meter(outcome, grown / stake)
        self._grown[machine] = grown if won is None else Fraction(0)
        return outcome if won is None else won


def best_odds(game: Game, state: State, wager: str) -> Fraction:
    """The most that one roll can pay on this bet, now or wherever it may come to stand."""
    if (known := game._known_best_odds(wager)) is not None:
        return known
    best = Fraction(0)
    seen = {(state, wager)}
    waiting = [(state, wager)]
    while waiting:
        now, spot = waiting.pop()
        for outcome in game.outcomes(now):
            payoff = game.payoff(now, spot, outcome)
            best = max(best, payoff.odds)
            if payoff.stays is not None:
                position = (game.next_state(now, outcome), payoff.stays)
                if position not in seen:
                    seen.add(position)
                    waiting.append(position)
        if len(seen) > _MAX_POSITIONS:
            raise InputError(
                f"a bet on {wager} can stand in more than {_MAX_POSITIONS:,} positions, "
                "too many to find its worst case; play without a finite bank"
            )
    return best
