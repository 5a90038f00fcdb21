"""The result of solving: the finished sessions, and bounds on those that were pruned."""

import math
from functools import cached_property

import attrs
import numpy as np

from agents.visit import Ending
from games.errors import InputError
from games.game import Game
from games.settlement import best_odds
from houseedge.engines.exact.stepping import StateDistribution, Stepper
from houseedge.family import family_of
from houseedge.stats.columns import floats

_MAX_PAYOFFS = 200_000
_SETTLED = 1e-14


@attrs.frozen
class Prospects:
    """Over all of a game's states and wagers, for each chip staked."""

    best: float
    """The highest expected net of a new bet, by the time that it is decided."""
    worst: float
    """The lowest expected net of one round, with the worst that rounding to the chip can do."""
    best_standing: float
    top_odds: float
    stands: bool


_UNKNOWN = Prospects(math.inf, -1.0, math.inf, math.inf, True)


def prospects(game: Game, min_stake: int) -> Prospects:
    if game._pooled:  # a player who is alone gets back at most the stakes, however they are spread
        return Prospects(0.0, -1.0, 0.0, 0.0, False)
    if game.numbered_wagers:  # too many to go through, unless it knows the one return of them all
        returned = game._known_return(game.usual_wager)
        return _UNKNOWN if returned is None else Prospects(float(returned - 1), -1, 0, 0, False)
    states = family_of(game).exact_states()
    listed = [wager for wager in game.wagers if wager not in game._unlisted]
    numbers, wagers = {game.start: 0}, {wager: n for n, wager in enumerate(listed)}
    gains: list[float] = []
    rounding, is_open, may_leave, stays = [], [], [], []
    top_odds, looked_at = 0.0, 0
    for state in states:
        outcomes = game.outcomes(state)
        if (looked_at := looked_at + len(outcomes) * len(wagers)) > _MAX_PAYOFFS:
            return _UNKNOWN
        total, branches = sum(outcomes.values()), []
        for outcome, weight in outcomes.items():
            if (following := game.next_state(state, outcome)) not in numbers:
                numbers[following] = len(states)
                states.append(following)
            branches.append((outcome, weight / total, numbers[following] * len(wagers)))
        for wager in wagers:
            gain = cut = 0.0
            for outcome, chance, base in branches:
                payoff = game.payoff(state, wager, outcome)
                gain += chance * float(payoff.odds)
                cut += chance * (payoff.odds.denominator != 1) / min_stake
                top_odds = max(top_odds, float(payoff.odds))
                if payoff.stays is not None:
                    stays.append((len(gains), base + wagers[payoff.stays], chance))
            gains.append(gain)
            rounding.append(cut)
            is_open.append(game.closed(state, wager) is None)
            may_leave.append(game.removable(state, wager) or bool(game.backs(state, wager)))
    worth = np.array(gains)
    worst = max(-1.0, min(0.0, float((worth - rounding).min())))
    if stays:
        sources, targets, chances = map(np.array, zip(*stays, strict=True))
        for _ in range(5_000):
            held = np.where(may_leave, np.maximum(worth, 0), worth)
            before, worth = worth, gains + np.bincount(sources, chances * held[targets], len(gains))
            if abs(worth - before).max() < _SETTLED:
                break
        else:
            return _UNKNOWN
    best = float(worth[is_open].max(initial=-1))
    for wager in game._unlisted:
        if (returned := game._known_return(wager)) is None:
            return _UNKNOWN
        best = max(best, float(returned - 1))
    fair = abs(best) < 100 * _SETTLED
    standing = float(worth.max(initial=0))
    return Prospects(0.0 if fair else best, worst, standing, top_odds, bool(stays))


class PrunedBounds:
    """Sums over pruned sessions, weighted by their probability, in chips. Any may be infinite."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self.min_net = self.max_net = self.max_staked = self.max_rounds = 0.0

    @cached_property
    def _game(self) -> Prospects:
        return prospects(self._stepper.setup.game, self._stepper.setup.rules.table_min)

    def _best_standing(self) -> float:
        """A bet on a spot that is not listed is taken to be sure of its top prize."""
        game, nodes = self._stepper.setup.game, self._stepper.rows.table.nodes
        spots = {spot for node in nodes for spot in node.standing} if game._unlisted else ()
        made = {game.origin(spot) for spot in spots}.intersection(game._unlisted)
        return max([self._game.best_standing, *(float(best_odds(game, None, w)) for w in made)])

    def add(self, states: StateDistribution, played: int) -> None:
        rules, game = self._stepper.setup.rules, self._game
        left = math.inf if rules.rounds is None or game.stands else rules.rounds - played
        mass, net = float(states.mass.sum()), float(np.sum(states.mass * floats(states.nets)))
        at_stake = floats(self._stepper.rows.nodes["at_stake"][states.nodes])
        standing = float(np.sum(states.mass * at_stake))
        funds = math.inf if rules.credit is None else float(rules.bankroll + rules.credit)
        wealth = math.inf if rules.credit is None else max(0.0, net + mass * funds)

        # No round can be expected to cost more than staking everything on the worst wager.
        loss = 1.0 if left == math.inf else 1 - (1 + game.worst) ** left
        max_lost = wealth * loss if loss else 0.0
        max_staked = math.inf
        if rules.rounds is not None and (stake := self._stepper.rows.largest_stake()) < math.inf:
            max_staked = mass * stake * max(rules.rounds - played, 0)
        self.min_net += net - min(max_lost, standing + max_staked)

        most = math.inf
        if game.best <= 0 and (rules.credit is not None or rules.rounds is not None):
            # No system beats the edge, unless both its credit and its time are endless.
            most = net + (standing * self._best_standing() if standing else 0.0)
        elif not game.stands and rules.credit is not None:
            if (growth := left * math.log1p(game.best)) < 700:
                most = net + wealth * math.expm1(growth)
            if rules.stop_win is not None:
                goal = float(rules.stop_win)
                most = min(most, mass * (goal + game.top_odds * (funds + goal)))
        elif not game.stands and game.best > 0:
            most = net + max_staked * game.best
        self.max_net += most

        # Each chip staked costs at least the edge, and no more than the wealth can be lost.
        if game.best < 0:
            max_staked = min(max_staked, max_lost / -game.best)
        self.max_staked += math.inf if game.stands else max_staked
        self.max_rounds += math.inf if left == math.inf else mass * left


BUDGET = 80_000_000
"""Moves: one outcome of one round from one situation."""
MAX_PRUNED = 0.01
_MANY_ROWS = 200
_OWN_STOPS = (
    "if it leaves at a profit or a loss, take that test out of the class and give --stop-win and "
    "--stop-loss instead"
)


def max_made(budget: int) -> float:
    """How many rows and edges a budget allows. Each takes Python as long as hundreds of moves."""
    return max(budget / 400, 10_000)


def too_large(stepper: Stepper, cause: str) -> InputError:
    table, first = stepper.rows.table, ""
    if max(len(table.rows), len(table.nodes)) > _MANY_ROWS and (diagnosis := table.diagnose()):
        cause = f"{table.setup.name} has too many states, as {diagnosis}"
        if any(row.ending == Ending.LEFT for row in table.rows):
            first = f"{_OWN_STOPS}; otherwise "
    return InputError(
        f"too large to solve exactly: {cause}; {first}use simulate, or try fewer rounds, a "
        "larger chip, a stop-win or a larger budget"
    )


class Absorbed:
    """Totals in chips. `staked` and `rounds` leave out what pruned sessions would go on to do."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self.staked = self.rounds = self.pruned = 0.0
        self.longest: int | None = 0
        self.any_pruned = False
        self.endless_prizes = False
        """Whether a standing bet can go on winning for ever, so that there is no best net."""
        self.method = "probability was carried through every round"
        self.pruned_bounds = PrunedBounds(stepper)
        self._finished: list[StateDistribution] = []
        self._unmerged = 0

    def finish(self, states: StateDistribution) -> None:
        self._finished.append(states)
        self._unmerged += states.size
        if self._unmerged > 200_000 + self._finished[0].size:
            self.finished()

    def finished(self) -> StateDistribution:
        """The sessions that were followed to their end. Each place is an ending."""
        self._finished, self._unmerged = [StateDistribution.joined(self._finished).merged()], 0
        return self._finished[0]

    def prune(self, states: StateDistribution, played: int) -> None:
        """Stop following these sessions, and note the least and most that they could come to."""
        if states.size:
            self.any_pruned, self.longest = True, None
            self.pruned += float(np.sum(states.mass))
            if self.pruned > MAX_PRUNED:
                raise too_large(
                    self._stepper,
                    f"more than {MAX_PRUNED:.0%} of the probability could not be followed",
                )
            self.pruned_bounds.add(states, played)
