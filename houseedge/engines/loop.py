"""The `loop` engine: the agents' rules in one plain loop, for any strategy at all."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, count
from sys import getrefcount
from typing import Any, Self, cast

import numpy as np

from agents.isolation import ProcessState, Template
from agents.notes import NO_NOTES
from agents.rules import ending_after, endless
from agents.strategy import Bet, Result, Strategy, View
from agents.strategy_calls import blame, tell
from agents.streams import GOLDEN, MIX_1, MIX_2, Purpose, draw, lazy_random, root_key
from agents.view import TableContext
from agents.visit import Ending, Visit
from games.game import Outcome
from games.money import MAX_CHIPS, Amount, to_credits
from games.settlement import Bets, Settled
from houseedge.engines.settlement_cache import (
    QUICK,
    CachedRuling,
    Position,
    SampledSettlements,
    SettlementCache,
)
from houseedge.family import family_of
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array, Columns, as_columns

_BLOCK, _SESSIONS_AT_ONCE = 128, 64


def _draws(keys: list[int], first: int, length: int) -> Array:
    """`agents.streams.draw`, for each key at a run of counters."""
    counters = np.arange(first, first + length, dtype=np.uint64)
    z = np.array(keys, np.uint64)[:, None] + counters * np.uint64(GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(MIX_1)
    z = (z ^ z >> np.uint64(27)) * np.uint64(MIX_2)
    bits: Array = z ^ z >> np.uint64(31)
    return bits


def _rolls(
    root: int, ends: list[int], rounds: int | None, sessions: range
) -> Iterator[tuple[int, Iterator[int]]]:
    """Each session's key, and its rolls without end, each as the index of its outcome.

    NumPy draws them in blocks, which is ten times as fast.
    """
    last_bits = np.array([end - 1 for end in ends], np.uint64)
    length = min(rounds or _BLOCK, _BLOCK)

    def later(key: int) -> Iterator[int]:
        for start in count(length + 1, _BLOCK):
            yield from np.searchsorted(last_bits, _draws([key], start, _BLOCK)[0]).tolist()

    for first in sessions[::_SESSIONS_AT_ONCE]:
        keys = _draws([root], first + 1, min(_SESSIONS_AT_ONCE, sessions.stop - first))[0].tolist()
        blocks = np.searchsorted(last_bits, _draws(keys, 1, length)).tolist()
        for key, block in zip(keys, blocks, strict=True):
            yield key, chain(block, later(key))


OwnLoop = Callable[..., tuple[Visit, Strategy]]
"""A family's own way to play a session. See `families.cards.loop.card_session`."""
Finished = Callable[[Strategy], object]
"""Is shown the strategy as each session leaves it."""
_ANY_AMOUNT = MAX_CHIPS**2
"""In place of unlimited credit."""
_SMALL = 2**30 - 1
"""Python compares integers within this more quickly than it does one with infinity."""
_MAX_AMOUNTS = 100_000


class _Credits(dict[int, Amount]):
    """`to_credits`, remembered."""

    def __init__(self, chip: Fraction) -> None:
        self._chip = chip

    def __missing__(self, chips: int) -> Amount:
        if len(self) >= _MAX_AMOUNTS:
            self.clear()
        amount = self[chips] = to_credits(chips, self._chip)
        return amount

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _View(View):
    """Quicker to read, as nothing asks what was read."""

    __slots__ = ("_credits", "_here")
    _credits: _Credits
    _here: Position
    _bets: Bets
    _balance: int
    _round: int
    round = vars(View)["_round"]

    @property
    def balance(self) -> Amount:
        return self._credits[self._balance]

    def ready(self, wager: str | int) -> bool:
        here = self._here
        if (
            type(wager) is not str
            or self._bets is not here.standing
            or self.state is not here.state
        ):
            return super().ready(wager)
        if (answer := here.ready.get(wager)) is None:
            answer = here.ready[wager] = super().ready(wager)
        return answer


class _Result(Result):
    """As `_View`."""

    __slots__ = ("_credits",)
    _credits: _Credits
    _net: int
    _settled: list[Settled]
    _outcome: Outcome
    outcome = vars(Result)["_outcome"]

    @property
    def net(self) -> Amount:
        return self._credits[self._net]


class Loop:
    """Plays sessions of one setup."""

    def __init__(self, setup: Setup, seed: int) -> None:
        self._setup = setup
        self._seed, self._template = seed, Template(setup.strategy)
        self._draws = ProcessState(seed, 0).include(setup.strategy).draws
        self._outcomes_root = root_key(seed, Purpose.OUTCOMES)
        self._strategy_root = root_key(seed, Purpose.STRATEGY)
        self._credits = _Credits(setup.rules.chip)
        self._own_loop = family_of(setup.game).own_loop()

    @cached_property
    def _listed(self) -> SettlementCache:
        """For rolls that pick among the game's `outcomes`, as a sampled game's own do not."""
        return SettlementCache(self._setup)

    @cached_property
    def _positions(self) -> SettlementCache:
        return SampledSettlements(self._setup) if self._setup.game._sampler else self._listed

    def play(self, first: int, count: int, finished: Finished | None = None) -> Columns:
        return as_columns(self.visits(first, count, finished))

    def visits(self, first: int, count: int, finished: Finished | None = None) -> list[Visit]:
        visits = []
        with self._process_state(first) as state:
            for number, play in enumerate(self._sessions(first, count), first):
                state.start(number)
                visit, strategy = play()
                visits.append(visit)
                if finished:
                    finished(strategy)
        return visits

    def _process_state(self, session: int) -> ProcessState:
        """Seeding `random` takes as long as many rounds do, so it is left alone if unused."""
        state = ProcessState(self._seed, session)
        return state.include(self._setup.strategy) if self._draws else state

    def _sessions(self, first: int, count: int) -> Iterator[Callable[..., tuple[Visit, Strategy]]]:
        numbers = range(first, first + count)
        if self._own_loop:
            yield from (partial(self._play_own, number) for number in numbers)
            return
        ends, rounds = self._positions.usual_ends, self._setup.rules.rounds
        rolls = _rolls(self._outcomes_root, ends, rounds, numbers)
        for number, (key, indexes) in zip(numbers, rolls, strict=True):
            yield partial(self._roll, number, indexes, partial(draw, key), self._positions)

    def session(self, number: int, rolls: Sequence[int] | None = None) -> Visit:
        """`rolls` are the random bits of each round, in place of the seed's."""
        if rolls is None:
            return self.visits(number, 1)[0]
        with self._process_state(number):
            if self._own_loop:
                return self._play_own(number, lambda _, round: rolls[round - 1])[0]
            cache = self._positions if self._setup.game._banded else self._listed
            indexes = [bisect_right(cache.usual_ends, bits) for bits in rolls]
            return self._roll(number, indexes, lambda round: rolls[round - 1], cache)[0]

    def path(self, number: int) -> tuple[Visit, list[int]] | None:
        """A session, and its net after each round. None if the family has a loop of its own."""
        if self._own_loop:
            return None
        nets: list[int] = []
        with self._process_state(number) as state:
            state.start(number)
            [play] = self._sessions(number, 1)
            return play(nets)[0], nets

    def _own(self, number: int) -> tuple[Callable[[], random.Random], Callable[[], Strategy]]:
        """What gives a session its `view.rng`, and its copies of the strategy."""
        key = draw(self._strategy_root, number + 1)
        return lazy_random(key), self._template.copies(key)

    def _play_own(
        self, number: int, bits: Callable[[int, int], int] | None = None
    ) -> tuple[Visit, Strategy]:
        key, (rng, fresh) = draw(self._outcomes_root, number + 1), self._own(number)
        assert self._own_loop
        return self._own_loop(self._setup.rules, number, key, rng, fresh, bits)

    def _roll(
        self,
        number: int,
        rolls: Iterable[int],
        bits_of: Callable[[int], int],
        positions: SettlementCache,
        nets: list[int] | None = None,
    ) -> tuple[Visit, Strategy]:
        """This is the hot loop: it makes no object, and calls little but the strategy.

        One view and one result are filled in anew for each round, as making them is slow. If the
        strategy has kept one, which raises its reference count above `unheld`, it is replaced.
        """
        game, rules = self._setup.game, self._setup.rules
        rng, fresh = self._own(number)
        positions.start_session()
        strategy, here, bankroll = fresh(), positions.position(game.start, {}), rules.bankroll
        context = TableContext(rules.table_min, rules.table_max, number)

        def new_view() -> _View:
            view = _View(game, None, {}, 0, 0, rules.chip, rng, context)
            view._credits = self._credits
            return view

        def new_result() -> _Result:
            result = _Result(0, [], cast(Outcome, None), rules.chip, 0, NO_NOTES, game)
            result._credits = self._credits
            return result

        view, result = new_view(), new_result()
        unheld = getrefcount(view)
        credit = _ANY_AMOUNT if rules.credit is None else rules.credit
        # `ending_after` is asked only for a net outside these bounds, or from the `last` round on.
        limits = rules.limits
        lowest = max(limits.ruin_below, 1 - limits.stop_loss, -_SMALL)
        highest = min(limits.stop_win, _SMALL)
        last = min(limits.rounds, rules.endless_after)
        ending, balance = rules.ending(0, False, 0), bankroll
        net = staked = played = peak = drawdown = 0
        bits, spans_left = 0, rules.spans_at(game)
        choice: CachedRuling | None
        for index in () if ending else rolls:
            played += 1
            try:
                if ending:
                    choice = positions.play_out(here)
                else:
                    if getrefcount(view) != unheld:
                        view = new_view()
                    view.state, view._bets, view._here = here.state, here.standing, here
                    view._balance, view._round = balance, played
                    asked: Any = strategy.bet(view)
                    if asked is None:
                        choice = here.sitting_out
                    elif (
                        type(asked) is Bet
                        and type(asked.stake) in QUICK
                        and type(asked.wager) is str
                    ):
                        choice = here.by_bet.get((asked.wager, asked.stake))
                    else:
                        choice = None
                    if choice is None or choice.need > balance + credit:
                        choice = positions.choice(here, asked, balance + credit, True)
                    if choice.stops:
                        if choice.ruling.restart:
                            strategy = fresh()
                            asked = strategy.bet(view)
                            choice = positions.choice(here, asked, balance + credit, False)
                        ending = choice.ruling.ending
                        if ending and not choice.ruling.bets:
                            staked, played = staked + choice.staked, played - 1
                            break
                    staked += choice.staked
                if choice.ends is not None:
                    index = bisect_right(choice.ends, bits := bits_of(played))
                edge = choice.edges.get(index) or positions.edge(choice, index, bits)
                here = edge.following
                net += edge.net
                balance = bankroll + net - here.at_stake
                if not ending:
                    if getrefcount(result) != unheld:
                        result = new_result()
                    result.won, result.lost, result._net = edge.won, edge.lost, edge.net
                    result._settled, result._outcome = edge.settled, edge.outcome
                    result._balance = balance
                    tell(strategy, result)
            except Exception as error:
                raise blame(strategy, error, number, played) from error
            if nets is not None:
                nets.append(net)
            if net > peak:
                peak = net
            elif peak - net > drawdown:
                drawdown = peak - net
            if spans_left and edge.ends_span and not (spans_left := spans_left - 1):
                limits, last = limits._replace(rounds=played), played
            if net < lowest or net >= highest or played >= last or ending:
                ending = ending_after(limits, ending, net, here.at_stake > 0, played)
                if played >= rules.endless_after:
                    raise endless(number)
                if ending and not here.standing:
                    break
        final = rules.final(ending or Ending.ROUNDS, net)
        return Visit(net, staked, played, drawdown, final), strategy
