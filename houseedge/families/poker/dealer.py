"""Rounds of poker at best play, for a traced strategy.

Stud and draw games share one kind of tuple, so that they are compiled once. Some cards are a mask,
with a bit for each place in the deck.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from agents.seen import Count, ShoeCount
from agents.strategies.wrapper import plays_own_hands
from agents.strategy import Strategy
from games.cards.deck import RANKS
from games.poker.game import Poker
from games.poker.stud import Showdown
from games.settlement import Bets
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.compiling import draw, inlined, internal, peek, unshared
from houseedge.engines.table.dealt import SETTLE, deals
from houseedge.engines.tabulator.dealers import Dealer, Facts, winnings_at
from houseedge.families.poker.draw_solver import DrawSolution
from houseedge.families.poker.positions import MAX_SET, SWAPS, all_sets, index_of, lowest_card
from houseedge.families.poker.ranker import Ranker, strength, with_card
from houseedge.families.poker.stud_solver import StudSolution
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array

_SPARE, _RESULT = range(2)
"""The facts: how many first stakes the player can add, and the place of the round's result."""
_PLAYER, _COMMON, _DEALER, _CODES, _MOVED, _ORDERS = range(6)
_SECONDS, _PLACES, _BETTINGS, _ACTIONS = range(6, 10)
"""A stage's cards, where its parts of three arrays start, and the sizes that go with those."""
_NOT_STORED, _ROOM = -1, 64
_SHOWDOWNS = len(Showdown)
_AHEAD, _DEALT = 8, MAX_SET + 1


class Stud(NamedTuple):
    """A `StudSolution`, with the arrays of all its stages joined."""

    stages: Array
    codes: Array
    moved: Array
    orders: Array
    moves: Array
    needed: Array
    """By stage, betting and action: the next betting, and `StudRules.spare_needed`."""
    choices: Array
    """By stage and betting."""
    has_board: bool
    has_dealer: bool
    hidden: int
    hidden_sets: Array
    """Each way to pick the hidden cards from the unseen, if the last stage is not stored."""
    ranker: Ranker
    qualifying: int
    bands: Array
    pays: Array
    results: Array
    """Indexed as the `pays` are."""


class PokerTable(NamedTuple):
    """A draw game has a `size`, `holds` and `lines`, and its `stud` is empty."""

    stud: Stud
    size: int
    holds: Array
    lines: Array
    deck: int
    cards: Array
    counts: Array
    """Of the dealer's hands, by `Showdown`."""
    masks: Array
    """By coming round: the first so many cards to be drawn, and at `_DEALT` the hand."""
    ahead: Array

    def copy(self) -> "PokerTable":
        return self._replace(
            cards=unshared(self.cards),
            counts=unshared(self.counts),
            masks=unshared(self.masks),
            ahead=unshared(self.ahead),
        )


@inlined
def _deal(table: PokerTable, key: np.uint64, first: int, count: int) -> int:
    """`agents.shoe.Shoe.deal`, so many times, once `first` cards are dealt."""
    cards, mask = table.cards, 0
    for here in range(first, first + count):
        bits = int(np.int64(draw(key, here + 1) >> np.uint64(32)))
        there = here + (bits * (table.deck - here) >> 32)
        mask |= 1 << int(np.int64(peek(cards, there)))
        cards[np.uint64(there)] = peek(cards, here)
    return mask


@inlined
def _shuffle(table: PokerTable, key: np.uint64, round: int) -> np.uint64:
    """A new deck, and the key that deals it. A round's number is also its shuffle's."""
    for place in range(_ROOM):
        table.cards[place] = place
    return draw(key, round)


@internal
def _draw_ahead(table: PokerTable, key: np.uint64, first: int) -> None:
    """Leave the results of the next rounds, on which no bet has any bearing.

    `holds` and `lines` are too large for the nearest caches. Look-ups that are made together wait
    for them only once.
    """
    size, masks, found = table.size, table.masks, table.ahead
    for round in range(_AHEAD):
        shuffle, drawn = _shuffle(table, key, first + round), 0
        masks[round, _DEALT] = hand = _deal(table, shuffle, 0, size)
        found[round] = index_of(hand)
        for count in range(size):
            drawn |= _deal(table, shuffle, size + count, 1)
            masks[round, count + 1] = drawn
    for round in range(_AHEAD):
        found[round] = peek(table.holds, found[round])
    for round in range(_AHEAD):
        rest, held, count = masks[round, _DEALT], 0, size
        for place in range(size - 1, -1, -1):
            lowest, kept = rest & -rest, found[round] >> place & 1
            held, count, rest = held | lowest * kept, count - kept, rest - lowest
        found[round] = index_of(held | masks[round, np.uint64(count)])
    for round in range(_AHEAD):
        found[round] = peek(table.lines, found[round])


@inlined
def _with_cards(ranker: Ranker, ranks: int, suits: int, mask: int) -> tuple[int, int]:
    while mask:
        ranks, suits = with_card(ranker, ranks, suits, lowest_card(mask))
        mask &= mask - 1
    return ranks, suits


@inlined
def _strength(ranker: Ranker, mask: int) -> int:
    none = int(np.int64(0))  # numba would give a literal 0 a type of its own
    ranks, suits = _with_cards(ranker, none, none, mask)
    return strength(ranker, ranks, suits)


@inlined
def _showdown(stud: Stud, own: int, theirs: int) -> int:
    return (own <= theirs) + (own < theirs) + 3 * (theirs < stud.qualifying)


@inlined
def _stored_action(
    stud: Stud, stage: int, betting: int, spare: int, lead: int, first: int, second: int
) -> int:
    """The slot is that of `Layout.slot`."""
    at = stud.stages[stage]
    code = peek(stud.codes, at[_CODES] + index_of(lead))
    place = index_of(first) * at[_SECONDS] + index_of(second)
    place = peek(stud.moved, at[_MOVED] + code % SWAPS * at[_PLACES] + place)
    slot = code // SWAPS * at[_PLACES] + place
    order = at[_ORDERS] + (slot * at[_BETTINGS] + betting) * at[_ACTIONS]
    while stud.needed[stage, np.uint64(betting), peek(stud.orders, order)] > spare:
        order += 1
    return int(np.int64(peek(stud.orders, order)))


@internal
def _counted_action(
    table: PokerTable, stage: int, betting: int, spare: int, own: int, shown: int, dealt: int
) -> int:
    """At a last stage that is not stored, by going through every hand that the dealer may have."""
    stud, counts, none = table.stud, table.counts, int(np.int64(0))
    ranker, own, hidden = stud.ranker, _strength(stud.ranker, own), stud.hidden_sets
    shown_ranks, shown_suits = _with_cards(ranker, none, none, shown)
    for showdown in range(_SHOWDOWNS):
        counts[showdown] = 0
    for row in range(len(hidden)):
        ranks, suits = shown_ranks, shown_suits
        for at in range(stud.hidden):
            card = peek(table.cards, dealt + peek(hidden, row * stud.hidden + at))
            ranks, suits = with_card(ranker, ranks, suits, int(np.int64(card)))
        counts[np.uint64(_showdown(stud, own, strength(ranker, ranks, suits)))] += 1
    best, most = 0, -np.inf
    for action in range(stud.choices[stage, betting]):
        value, after = 0.0, stud.moves[stage, betting, action]
        for showdown in range(_SHOWDOWNS):
            value += counts[showdown] * stud.pays[after, stud.bands[own], showdown]
        if value > most and stud.needed[stage, betting, action] <= spare:
            best, most = action, value
    return best


@inlined
def _play_stud(table: PokerTable, key: np.uint64, spare: int) -> int:
    stud = table.stud
    own = common = dealer = dealt = betting = none = int(np.int64(0))
    for stage in range(len(stud.stages)):
        at, action = stud.stages[stage], none
        own |= _deal(table, key, dealt, at[_PLAYER])
        common |= _deal(table, key, dealt + at[_PLAYER], at[_COMMON])
        dealer |= _deal(table, key, dealt + at[_PLAYER] + at[_COMMON], at[_DEALER])
        dealt += at[_PLAYER] + at[_COMMON] + at[_DEALER]
        chooses = stud.choices[stage, np.uint64(betting)] > 1
        if chooses and at[_ORDERS] == _NOT_STORED:
            hands = own | common, dealer | common
            action = _counted_action(table, stage, betting, spare, hands[0], hands[1], dealt)
        elif chooses:
            sets = (common, own, dealer) if stud.has_board else (own | common, dealer, none)
            action = _stored_action(stud, stage, betting, spare, sets[0], sets[1], sets[2])
        betting = stud.moves[stage, np.uint64(betting), np.uint64(action)]
    hand, showdown = _strength(stud.ranker, own | common), none
    if stud.has_dealer:
        dealer |= _deal(table, key, dealt, stud.hidden)
        showdown = _showdown(stud, hand, _strength(stud.ranker, dealer | common))
    return int(stud.results[np.uint64(betting), np.uint64(peek(stud.bands, hand)), showdown])


@inlined
def _play(table: PokerTable, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    if not table.size:
        facts[_RESULT] = _play_stud(table, _shuffle(table, key, round), facts[_SPARE])
        return SETTLE
    if (round - 1) % _AHEAD == 0:
        _draw_ahead(table, key, round)
    facts[_RESULT] = peek(table.ahead, (round - 1) % _AHEAD)
    return SETTLE


deals(PokerTable, _play)


def _nothing(kind: Any = np.int64, dimensions: int = 1) -> Array:
    return np.zeros((0,) * dimensions, kind)


_NO_STUD = Stud(
    stages=_nothing(dimensions=2),
    codes=_nothing(np.int32),
    moved=_nothing(np.int32),
    orders=_nothing(np.uint8),
    moves=_nothing(dimensions=3),
    needed=_nothing(dimensions=3),
    choices=_nothing(dimensions=2),
    has_board=False,
    has_dealer=False,
    hidden=0,
    hidden_sets=_nothing(np.uint8, 2),
    ranker=Ranker(_nothing(np.int32, 2), _nothing(), _nothing(), *[_nothing(np.int16)] * 2),
    qualifying=0,
    bands=_nothing(),
    pays=_nothing(float, 3),
    results=_nothing(dimensions=3),
)


def _with_stages(solution: StudSolution) -> Stud:
    stages, joined = [], [[_NO_STUD.codes], [_NO_STUD.moved], [_NO_STUD.orders]]
    for number, (stage, orders) in enumerate(
        zip(solution.rules.stages, solution.orders, strict=True)
    ):
        starts, sizes = [_NOT_STORED] * len(joined), [0] * 4
        if orders is not None:
            level = solution.layout.level(number)
            starts = [sum(map(len, parts)) for parts in joined]
            sizes = [level.seconds, level.moved.shape[1], *orders.shape[1:]]
            for parts, array in zip(joined, (level.codes, level.moved, orders), strict=True):
                parts.append(array.ravel())
        stages.append([*stage.cards, *starts, *sizes])
    codes, moved, orders = map(np.concatenate, joined)
    return _NO_STUD._replace(stages=np.array(stages), codes=codes, moved=moved, orders=orders)


def _stud(solution: StudSolution, game: Poker) -> Stud:
    rules, numbers = solution.rules, {result: n for n, result in enumerate(game._results)}
    widest = max(len(each) for stage in rules.moves for each in stage)
    moves, needed = np.zeros((2, len(rules.stages), max(map(len, rules.moves)), widest), np.int64)
    choices = np.zeros(moves.shape[:2], np.int64)
    for stage, bettings in enumerate(rules.moves):
        for betting, following in enumerate(bettings):
            choices[stage, betting] = count = len(following)
            moves[stage, betting, :count] = following
            needed[stage, betting, :count] = [
                rules.spare_needed(stage, betting, n) for n in range(count)
            ]
    counts = bool(rules.stages[-1].actions) and solution.orders[-1] is None
    unseen = len(rules.deck) - sum(sum(stage.cards) for stage in rules.stages)
    return _with_stages(solution)._replace(
        moves=moves,
        needed=needed,
        choices=choices,
        has_board=solution.layout.has_board,
        has_dealer=rules.has_dealer,
        hidden=rules.hidden,
        hidden_sets=all_sets(unseen, rules.hidden * counts),
        ranker=solution.ranker,
        qualifying=solution.qualifying,
        bands=solution.bands,
        pays=solution.pays,
        results=np.array([[[numbers[r] for r in band] for band in each] for each in rules.results]),
    )


@lru_cache(maxsize=4)
def _table(game: Poker) -> PokerTable:
    solution, no_lines = game._best_play, _nothing(np.uint8)
    counts, masks, ahead = (
        np.zeros(n, np.int64) for n in (_SHOWDOWNS, (_AHEAD, _DEALT + 1), _AHEAD)
    )
    room = len(game._deck), np.zeros(_ROOM, np.uint8), counts, masks, ahead
    if isinstance(solution, DrawSolution):
        return PokerTable(_NO_STUD, solution.size, solution.holds, solution.lines, *room)
    return PokerTable(_stud(cast(StudSolution, solution), game), 0, no_lines, no_lines, *room)


def _refuse_own_play(strategy: Strategy) -> None:
    """It would take a trace for each hand, and there are millions."""
    if plays_own_hands(strategy):
        raise Untabulable(Obstacle.PLAYS_HANDS())


class PokerDealer(Dealer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        _refuse_own_play(setup.strategy)
        self._game = game = cast(Poker, setup.game)
        self.outcomes = results = tuple(game._results)
        self._odds = cache(lambda wager: [game.payoff(None, wager, r).odds for r in results])

    def compiled(self) -> PokerTable:
        return _table(self._game)

    def count(self, facts: Facts) -> Count:
        """Bets are made before any card is seen."""
        return ShoeCount([0] * len(RANKS), self._game.decks, self.setup.rules.count)

    def shuffles(self, facts: Facts) -> int:
        return 1

    def placed(self, strategy: Strategy, bets: Bets, balance: Any) -> dict[int, Any]:
        _refuse_own_play(strategy)
        spendable, [wager] = self.setup.rules.spendable(balance), self._game.spot_wagers
        if spendable is None or wager not in bets or not self._game._most_added:
            return {_SPARE: self._game._most_added}
        return {_SPARE: spendable // bets[wager]}

    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        return {w: winnings_at(stake, self._odds(w), facts[_RESULT]) for w, stake in bets.items()}

    def outcome(self, facts: Facts) -> Any:
        return facts[_RESULT]
