"""The two passes that solve a stud game.

Backwards from the showdown, each position's *value* is summed over all the cards to come, and each
choice takes the greatest. Forwards from the deal, the ways to *reach* each position are counted,
which gives the ways to each result. Both are whole numbers, held in floats, so ties are exact.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Event
from typing import NamedTuple

import numpy as np

from games.poker.stud import Showdown, StudRules
from houseedge.display.terminal import progress_bar
from houseedge.engines.table.compiling import compiled
from houseedge.engines.workers.pools import cores
from houseedge.families.poker.layout import Block, Layout
from houseedge.families.poker.ranker import rank_hands, ranker_for
from houseedge.families.poker.showdowns import by_showdown, count_showdowns
from houseedge.stats.columns import Array

_SLOTS_IN_A_BLOCK, _MAX_BLOCKS_KEPT, _MAX_THREADS, _MAX_SCALE = 300_000, 600, 4, 10**6


class Scores:
    """A stud game's showdown as arrays."""

    def __init__(self, rules: StudRules) -> None:
        own, common, shown = (
            sum(each) for each in zip(*(s.cards for s in rules.stages), strict=True)
        )
        most, key = common + max(own, shown + rules.hidden), rules.ranking.key
        self.ranker, self.hands = ranker_for(rules.deck, rules.ranking, most)
        starts = [bisect_left(self.hands, key(band), key=key) for band in rules.bands]
        self.bands = np.searchsorted(starts, np.arange(len(self.hands)), "right") - 1
        """By strength."""
        self.qualifying = (
            bisect_left(self.hands, key(rules.qualifies), key=key) if rules.qualifies else 0
        )
        """The least strength that qualifies."""
        odds = np.array([[[r.odds for r in band] for band in each] for each in rules.results])
        self.scale = math.lcm(*(each.denominator for each in odds.flat))
        if self.scale > _MAX_SCALE:  # such pays leave no ties, and floats order the actions
            self.scale = 1
        self.pays = np.zeros((*odds.shape[:2], len(Showdown)))
        """By the final betting, the band and the `Showdown`: the odds times the `scale`."""
        self.pays[..., : odds.shape[2]] = odds * self.scale

    def strengths(self, hands: Array, shared: list[int] | None = None) -> Array:
        found, hands = np.empty(len(hands), np.int16), np.ascontiguousarray(hands, np.uint8)
        rank_hands(self.ranker, np.array(shared or [], np.uint8), hands, found)
        return found


class Rows(NamedTuple):
    """A block, with what is known of each of its rows."""

    block: Block
    strengths: Array
    values: Array
    """By row and the betting after the stage."""


Rule = Callable[[int, Rows, Array, Array], None]
"""Given a stage, its rows and their reach by betting, it changes the actions that they take."""


class Reached(NamedTuple):
    results: Array
    """The ways to each final betting, band and `Showdown`."""
    actions: Array
    """By stage, action and strength: the ways to reach that choice."""


@compiled
def _value(
    bands: Array, strengths: Array, counts: Array, hands: int, pays: Array, values: Array
) -> None:
    for row in range(len(values)):
        ways, band = by_showdown(counts, row, hands), bands[strengths[row]]
        for betting in range(len(pays)):
            value = 0.0
            for showdown in range(len(ways)):
                value += ways[showdown] * pays[betting, band, showdown]
            values[row, betting] = value


@compiled
def _tally(
    bands: Array, strengths: Array, counts: Array, hands: int, reach: Array, results: Array
) -> None:
    for row in range(len(reach)):
        ways, band = by_showdown(counts, row, hands), bands[strengths[row]]
        for betting in range(len(results)):
            if reach[row, betting]:
                for showdown in range(len(ways)):
                    results[betting, band, showdown] += ways[showdown] * reach[row, betting]


@compiled
def _choose(values: Array, moves: Array, choices: Array, orders: Array, best: Array) -> None:
    """Of equal actions the earlier comes first, as it bets no more."""
    for row in range(len(values)):
        for betting in range(len(moves)):
            for action in range(choices[betting]):
                value, place = values[row, moves[betting, action]], 0
                for other in range(choices[betting]):
                    rival = values[row, moves[betting, other]]
                    place += (rival > value) | ((rival == value) & (other < action))
                orders[row, betting, place] = action
            best[row, betting] = values[row, moves[betting, orders[row, betting, 0]]]


@compiled
def _advance(
    reach: Array,
    actions: Array,
    moves: Array,
    choices: Array,
    strengths: Array,
    after: Array,
    taken: Array,
) -> None:
    for row in range(len(reach)):
        for betting in range(len(moves)):
            ways, action = reach[row, betting], actions[row, betting]
            after[row, moves[betting, action]] += ways
            if choices[betting] > 1:
                taken[action, strengths[row]] += ways


class Passes:
    def __init__(self, layout: Layout, scores: Scores) -> None:
        self.layout, self.rules, self.scores = layout, layout.rules, scores
        self.values: dict[int, Array] = {}
        """By stored stage, row and the betting after it."""
        self.orders: dict[int, Array] = {}
        """By stored stage, row and betting: the actions, best first."""
        self._hands = layout.ways_after(layout.last)
        self._counted: dict[int, tuple[Array, Array]] = {}
        """By a block's start, the showdowns that one pass leaves for the next, while they fit."""

    def moves(self, stage: int) -> tuple[Array, Array]:
        """`StudRules.moves` as an array, and how many each betting has."""
        moves = self.rules.moves[stage]
        width = max(map(len, moves))
        return np.array([each + each[:1] * (width - len(each)) for each in moves]), np.array(
            [*map(len, moves)]
        )

    def _chosen(self, stage: int, values: Array) -> tuple[Array, Array]:
        moves, choices = self.moves(stage)
        orders = np.zeros((len(values), *moves.shape), np.uint8)
        _choose(values, moves, choices, orders, best := np.empty(orders.shape[:2]))
        return orders, best

    def _showdown(self, block: Block) -> tuple[Rows, Array]:
        scores = self.scores
        if kept := self._counted.pop(block.start, None):
            strengths, counts = kept[0], kept[1].astype(np.int32)
        else:
            strengths, counts = count_showdowns(
                self.layout, block, scores.ranker, scores.qualifying
            )
        values = np.empty((len(strengths), len(scores.pays)))
        _value(scores.bands, strengths, counts, self._hands, scores.pays, values)
        return Rows(block, strengths, values), counts

    @cached_property
    def _stored_showdown(self) -> tuple[Rows, Array]:
        return self._showdown(self.layout.whole(self.layout.last))

    def _over_the_last_stage(
        self, work: Callable[[Iterator[tuple[Rows, Array]]], list[Array]], threads: int
    ) -> list[Array]:
        """The sums of what `work` makes of its share of the blocks, in each thread."""
        layout, last = self.layout, self.layout.last
        if layout.is_stored(last):
            return work(iter([self._stored_showdown]))
        boards, step = len(layout.classes(last).sets), _SLOTS_IN_A_BLOCK // layout.width(last)
        starts, stopped = iter(range(0, boards, step)), Event()
        layout.prepare(last)

        def blocks() -> Iterator[tuple[Rows, Array]]:
            for start in starts:
                if stopped.is_set():
                    return
                yield self._showdown(layout.block(last, start, start + step))
                advance(min(step, boards - start))

        with progress_bar(True, boards, "boards") as advance, ThreadPoolExecutor(threads) as pool:
            try:
                shares = [pool.submit(work, blocks()) for _ in range(threads)]
                return [
                    np.sum(each, axis=0) for each in zip(*(s.result() for s in shares), strict=True)
                ]
            finally:
                stopped.set()

    def _room(self, stage: int) -> Array:
        """For each row of the stage before, and each betting between the two."""
        rows = len(self.layout.whole(stage - 1).slots) if stage else 0
        return np.zeros((rows, len(self.rules.bettings[stage])))

    def backwards(self) -> None:
        layout = self.layout

        def step_back(stage: int, block: Block, values: Array, earlier: Array) -> None:
            orders, best = self._chosen(stage, values)
            if layout.is_stored(stage):
                self.orders[stage], self.values[stage] = orders, values
            if stage:
                layout.carry(stage, block, best, earlier, back=True)

        def work(blocks: Iterator[tuple[Rows, Array]]) -> list[Array]:
            earlier = self._room(layout.last)
            for rows, counts in blocks:
                step_back(layout.last, rows.block, rows.values, earlier)
                if not layout.is_stored(layout.last) and len(self._counted) < _MAX_BLOCKS_KEPT:
                    narrow = counts.astype(np.min_scalar_type(self._hands))
                    self._counted[rows.block.start] = rows.strengths, narrow
            return [earlier]

        [totals] = self._over_the_last_stage(work, _threads())
        for stage in reversed(range(layout.last)):
            block = layout.whole(stage)
            values, totals = totals / block.weights[:, None], self._room(stage)
            step_back(stage, block, values, totals)

    def forwards(self, spare: int | None = None, rule: Rule | None = None) -> Reached:
        """It needs the `orders` of all but the last stage, and with a `rule` their `values`.

        A player who can add only `spare` first stakes takes the best action within them.
        """
        layout, scores = self.layout, self.scores
        most = max(1, *(len(stage.actions) for stage in self.rules.stages))
        taken, earlier = np.zeros((layout.last + 1, most, len(scores.hands))), self._room(0)

        def step_on(stage: int, rows: Rows, orders: Array, taken: Array) -> Array:
            block, (moves, choices) = rows.block, self.moves(stage)
            reach = np.zeros(orders.shape[:2]) if stage else block.weights[:, None]
            if stage:
                layout.carry(stage, block, reach, earlier, back=False)
            actions = self._affordable(stage, orders, spare)
            if rule:
                rule(stage, rows, reach, actions)
            after = np.zeros((len(reach), len(self.rules.bettings[stage + 1])))
            _advance(
                np.ascontiguousarray(reach), actions, moves, choices, rows.strengths, after, taken
            )
            return after

        def work(blocks: Iterator[tuple[Rows, Array]]) -> list[Array]:
            results, own = np.zeros_like(scores.pays), np.zeros_like(taken[-1])
            for rows, counts in blocks:
                orders = self.orders.get(layout.last)
                orders = self._chosen(layout.last, rows.values)[0] if orders is None else orders
                reach = step_on(layout.last, rows, orders, own)
                _tally(scores.bands, rows.strengths, counts, self._hands, reach, results)
            return [results, own]

        for stage in range(layout.last):
            block = layout.whole(stage)
            strengths = scores.strengths(np.hstack(layout.cards_in(stage, block, slice(None))[:2]))
            rows = Rows(block, strengths, self.values.get(stage, earlier[:0]))
            earlier = (
                step_on(stage, rows, self.orders[stage], taken[stage]) / block.weights[:, None]
            )
        results, taken[-1] = self._over_the_last_stage(work, 1 if rule else _threads())
        return Reached(results.astype(np.int64), taken.astype(np.int64))

    def _affordable(self, stage: int, orders: Array, spare: int | None) -> Array:
        if spare is None:
            return orders[..., 0].copy()
        needed = spares_needed(self.rules, stage)
        covered = (needed <= spare)[np.arange(len(needed))[:, None], orders]
        return np.take_along_axis(orders, covered.argmax(axis=2)[..., None], 2)[..., 0].copy()


def spares_needed(rules: StudRules, stage: int) -> Array:
    """`StudRules.spare_needed`, by betting and action."""
    moves = rules.moves[stage]
    needed = np.zeros((len(moves), max(map(len, moves))), np.int64)
    for betting, each in enumerate(moves):
        needed[betting, : len(each)] = [
            rules.spare_needed(stage, betting, n) for n in range(len(each))
        ]
    return needed


def _threads() -> int:
    return min(cores(), _MAX_THREADS)
