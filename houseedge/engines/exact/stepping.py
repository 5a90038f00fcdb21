"""A probability distribution over a session's states, and the step that moves it on by a round."""

import math
from collections.abc import Sequence
from itertools import product

import attrs
import numpy as np

from agents.rules import Limits, ending_after
from agents.visit import Ending
from houseedge.engines.exact.crowds import Moves, move_crowds
from houseedge.engines.exact.rows import Rows
from houseedge.engines.tabulator.arrays import ALL_IN, NO_LIMIT, NO_ROW
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.family import family_of
from houseedge.stats.columns import Array, floats

ENDING_BITS, COPY_SHIFT = 3, 32
ENDING_MASK = (1 << ENDING_BITS) - 1
NODE_MASK = (1 << COPY_SHIFT - ENDING_BITS) - 1


@attrs.frozen
class StateDistribution:
    """A *place* packs, from its low bits up: the ending, if the session has one and is playing
    out its bets; the node; and which of several independent copies of the distribution this is.

    Nets are in chips: int64, or Python integers once those could wrap.
    """

    places: Array
    nets: Array
    mass: Array

    @classmethod
    def at_start(cls, copies: int = 1) -> "StateDistribution":
        return cls(np.arange(copies) << COPY_SHIFT, np.zeros(copies, np.int64), np.ones(copies))

    @classmethod
    def joined(cls, distributions: Sequence["StateDistribution"]) -> "StateDistribution":
        parts = [(each.places, each.nets, each.mass) for each in (cls.at_start(0), *distributions)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def nodes(self) -> Array:
        return self.places >> ENDING_BITS & NODE_MASK

    @property
    def endings(self) -> Array:
        return self.places & ENDING_MASK

    @property
    def copies(self) -> Array:
        return self.places >> COPY_SHIFT

    def only(self, chosen: Array) -> "StateDistribution":
        if chosen.dtype == bool:  # NumPy is slow to apply a mask, so it is done once
            chosen = np.flatnonzero(chosen)
        return StateDistribution(self.places[chosen], self.nets[chosen], self.mass[chosen])

    def merged(self) -> "StateDistribution":
        """With equal situations added together, in order of place and then of net."""
        if self.size < 2:
            return self
        ordered = self.only(self._order())
        places, nets, mass = ordered.places, ordered.nets, ordered.mass
        first = np.ones(self.size, bool)
        first[1:] = (places[1:] != places[:-1]) | (nets[1:] != nets[:-1])
        starts = np.flatnonzero(first)
        return StateDistribution(places[starts], nets[starts], np.add.reduceat(mass, starts))

    def _order(self) -> Array:
        least = int(self.nets.min())
        span = int(self.nets.max()) - least + 1
        # Closing the gap below the copy's bits lets most distributions sort on a single key.
        within = self.places & (1 << COPY_SHIFT) - 1
        places = self.copies * (int(within.max()) + 1) + within
        if (keys := span * (int(places.max()) + 1)) < 2**63:
            key = places * span + (self.nets - least).astype(np.int64, copy=False)
            if keys << (bits := self.size.bit_length()) < 2**63:
                # With each index in its key's low bits, the far quicker plain sort is stable.
                keyed: Array = np.sort(key << bits | np.arange(self.size))
                return keyed & (1 << bits) - 1
            return np.argsort(key, kind="stable")
        order = np.argsort(self.nets, kind="stable")
        return order[np.argsort(places[order], kind="stable")]


_ROUND_COST, _WIDE_COST = 2_000, 8


@attrs.frozen
class Step:
    """`staked`, `rolls` and `stuck` have an entry for each situation; the rest, for each move."""

    staked: Array
    rolls: Array
    stuck: Array
    """Situations that make no move, because no more rows could be afforded."""
    source: Array
    wins: Array
    after: StateDistribution
    over: Array
    """Moves that finish a session. Their place holds no node."""


class _Endings:
    """`ending_after` for arrays. Between one limit and the next, all nets end alike."""

    def __init__(self, limits: Limits) -> None:
        self._rounds = limits.rounds
        starts = (limits.ruin_below, limits.stop_win, 1 - limits.stop_loss)
        self._starts = sorted(int(net) for net in starts if abs(net) != math.inf)
        nets = [min(self._starts, default=1) - 1, *self._starts]
        earlier = [None, *Ending][: 1 << ENDING_BITS]
        self._tables = [
            np.array(
                [
                    ending_after(limits, *each) or 0
                    for each in product(earlier, nets, (False, True), [played])
                ]
            )
            for played in (0, int(min(limits.rounds, NO_LIMIT)))
        ]

    def after(self, earlier: Array, nets: Array, bets_stand: Array, played: int) -> Array:
        cases = earlier * (len(self._starts) + 1)
        for start in self._starts:
            cases += nets >= start
        endings: Array = self._tables[played >= self._rounds][2 * cases + bets_stand]
        return endings


class Stepper:
    """`work` counts the moves made, with the fixed cost of each round added in moves."""

    def __init__(self, assumptions: Assumptions) -> None:
        setup = assumptions.setup
        family_of(setup.game).refuse_exact()
        self.setup = setup
        self.rows = Rows(Tabulator(assumptions))
        self.work = 0
        self.crowded = False
        """Whether moves have been added together. Each such sum counts as half a move."""
        self._endings = _Endings(setup.rules.limits)
        self._funds = setup.rules.bankroll + (setup.rules.credit or 0)

    @property
    def move_cost(self) -> int:
        return _WIDE_COST if self.rows.wide else 1

    def step(
        self, states: StateDistribution, round: int, max_made: float = np.inf, merge: bool = False
    ) -> Step:
        """With `merge`, for one copy alone, moves may come added together, with no `source`."""
        rules, table = self.setup.rules, self.rows
        nodes, nets = states.nodes, states.nets
        reach = max(int(nets.max()), -int(nets.min())) + self._funds
        nets = self._safe(nets, reach)
        balances = nets + rules.bankroll - table.nodes["at_stake"][nodes]
        found = table.find(nodes, balances, round, states.mass, max_made)
        nets = self._safe(nets, reach)

        rows, edges = table.rows, table.edges
        counts, earlier = rows["edges"][found], states.endings | rows["ending"][found]
        if crowds := merge and move_crowds(table, found, earlier, nets, states.mass):
            counts = np.where(crowds[0], 0, counts)
        source = np.repeat(np.arange(states.size), counts)
        edge = (rows["first_edge"][found] - np.cumsum(counts) + counts)[source]
        edge += np.arange(len(source))
        if not (chances := edges["chance"][edge]).all():
            source, edge, chances = (each[chances > 0] for each in (source, edge, chances))
        staked, wins = rows["staked"][found], edges["win"][edge]
        if (all_in := rows["kind"][found] == ALL_IN).any():
            # Nothing stands in an all-in row, so all of the funds and the net are staked.
            staked = np.where(all_in, nets + self._funds, staked)
            wins = wins * np.where(all_in, staked, 1)[source]
        mass = states.mass[source] * chances
        moves = Moves(earlier[source], edges["target"][edge], nets[source] + wins, mass)
        if crowds:
            moves = Moves(*map(np.concatenate, zip(crowds[1], moves, strict=True)))
        endings, targets, nets, mass = moves
        bets_stand = table.nodes["at_stake"][targets] != 0
        endings = self._endings.after(endings, nets, bets_stand, round)
        ended = endings != 0
        over = ended & ~bets_stand
        if ended.any():
            targets = np.where(ended, table.nodes["play_out"][targets], targets)
            targets[over] = 0
        places = targets << ENDING_BITS | endings
        if not merge:
            places |= (states.copies << COPY_SHIFT)[source]
        after = StateDistribution(places, nets, mass)
        self.crowded |= bool(crowds)
        self.work += _ROUND_COST + len(source) * self.move_cost + (after.size - len(source)) // 2
        stuck = found == NO_ROW
        return Step(floats(staked), rows["rolls"][found], stuck, source, wins, after, over)

    def _safe(self, nets: Array, reach: int) -> Array:
        if reach * self.rows.largest_multiple > 2**60:
            self.rows.widen()
        return nets.astype(object, copy=False) if self.rows.wide else nets


def importance(stepper: Stepper, states: StateDistribution) -> Array:
    """How much each situation matters to the mean: by its chance, its net and its next stake.

    Each copy of the distribution is weighed on its own.
    """
    copies = states.copies

    def shares(weights: Array) -> Array:
        found: Array = weights / np.maximum(np.bincount(copies, weights), 1e-300)[copies]
        return found

    sizes = abs(floats(states.nets)) + float(stepper.setup.rules.table_min)
    stakes = stepper.rows.usual_stakes(states.nodes, states.nets)
    return (
        shares(states.mass * sizes) + 0.3 * shares(states.mass * stakes) + 0.1 * shares(states.mass)
    )
