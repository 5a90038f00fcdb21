"""The `loop` engine: the agents' rules in one plain loop, for any strategy at all."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from sys import getrefcount
from typing import Any, cast

from agents.asking import blame
from agents.copying import copy_strategy, markers_of
from agents.notes import NO_NOTES
from agents.rules import ending_after, endless
from agents.strategy import Bet, Result, Strategy, Surroundings, View, reuse_result, reuse_view
from agents.streams import Purpose, draw, lazy_random, root_key
from agents.visit import Ending, Visit
from games.card_game import CardGame
from games.money import MAX_CHIPS
from games.slots.machine import SlotMachine
from houseedge.engines.card_loop import card_session
from houseedge.engines.draws import rolls_of
from houseedge.engines.rulings import QUICK, MachineRulings, Rulings
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Columns, as_columns

Finished = Callable[[Strategy], object]
"""Is shown the strategy as each session leaves it."""
_ANY_AMOUNT = MAX_CHIPS**2
"""In place of unlimited credit."""


class Loop:
    """Plays sessions of one setup."""

    def __init__(self, setup: Setup, seed: int) -> None:
        self._setup = setup
        self._fresh = partial(copy_strategy, setup.strategy, markers_of(setup.strategy))
        self._outcomes_root = root_key(seed, Purpose.OUTCOMES)
        self._strategy_root = root_key(seed, Purpose.STRATEGY)
        self._listed = Rulings(setup)
        """For rolls that pick among the game's `outcomes`, as a machine's own do not."""
        self._rulings = (
            MachineRulings(setup) if isinstance(setup.game, SlotMachine) else self._listed
        )

    def play(self, first: int, count: int, finished: Finished | None = None) -> Columns:
        return as_columns(self.visits(first, count, finished))

    def visits(self, first: int, count: int, finished: Finished | None = None) -> list[Visit]:
        visits, game = [], self._setup.game
        all_rolls = rolls_of(self._outcomes_root, first, count, self._setup.rules.rounds)
        for number, rolls in enumerate(all_rolls, first):
            visit, strategy = (
                self._deal(game, number)
                if isinstance(game, CardGame)
                else self._roll(number, rolls, self._rulings)
            )
            visits.append(visit)
            if finished:
                finished(strategy)
        return visits

    def session(self, number: int, rolls: Sequence[int] | None = None) -> Visit:
        """`rolls` are the random bits of each round, in place of the seed's."""
        if rolls is None:
            return self.visits(number, 1)[0]
        if isinstance(game := self._setup.game, CardGame):
            return self._deal(game, number, lambda _, round: rolls[round - 1])[0]
        return self._roll(number, rolls, self._listed)[0]

    def _rng(self, number: int) -> Callable[[], random.Random]:
        return lazy_random(draw(self._strategy_root, number + 1))

    def _deal(
        self, game: CardGame, number: int, bits: Callable[[int, int], int] | None = None
    ) -> tuple[Visit, Strategy]:
        key, rng = draw(self._outcomes_root, number + 1), self._rng(number)
        return card_session(game, self._setup.rules, number, key, rng, self._fresh, bits)

    def _roll(self, number: int, rolls: Iterable[int], rulings: Rulings) -> tuple[Visit, Strategy]:
        """This is the hot loop: it makes no object, and calls little but the strategy.

        One view and one result serve every round, unless the strategy keeps hold of them.
        """
        game, rules = self._setup.game, self._setup.rules
        strategy, here, bankroll = self._fresh(), rulings.position(game.start, {}), rules.bankroll
        around = Surroundings(rules.table_min, rules.table_max, number)
        new_view = partial(View, game, None, {}, 0, 0, rules.chip, self._rng(number), around)
        new_result = partial(Result, 0, [], cast(Any, None), rules.chip, 0, NO_NOTES, game)
        view, result, layout = new_view(), new_result(), None
        unheld = getrefcount(view)
        credit = _ANY_AMOUNT if rules.credit is None else rules.credit
        limits = rules.limits  # within these three, `ending_after` need not be asked
        lowest, highest = max(limits.ruin_below, 1 - limits.stop_loss), limits.stop_win
        last = min(limits.rounds, rules.endless_after)
        ending, balance = rules.ending(0, False, 0), bankroll
        net = staked = played = peak = drawdown = 0
        for bits in () if ending else rolls:
            played += 1
            try:
                if ending:
                    layout = rulings.play_out(here)
                else:
                    if getrefcount(view) != unheld:
                        view = new_view()
                    reuse_view(view, here.state, here.standing, balance, played)
                    asked: Any = strategy.bet(view)
                    layout = None
                    if (
                        type(asked) is Bet
                        and type(asked.stake) in QUICK
                        and type(asked.wager) is str
                    ):
                        stakes = here.by_wager.get(asked.wager)
                        layout = stakes.get(asked.stake) if stakes else None
                    elif asked is None:
                        layout = here.sitting_out
                    if layout is None or layout.need > balance + credit:
                        layout = rulings.layout(here, asked, balance + credit, True)
                    if layout.stops:
                        if layout.ruling.restart:
                            strategy = self._fresh()
                            asked = strategy.bet(view)
                            layout = rulings.layout(here, asked, balance + credit, False)
                        ending = layout.ruling.ending
                        if ending and not layout.ruling.bets:
                            staked, played = staked + layout.staked, played - 1
                            break
                    staked += layout.staked
                index = bisect_right(layout.ends, bits)
                fate = layout.fates.get(index) or rulings.fate(layout, index, bits)
                won, settled, outcome, here = fate
                net += won
                balance = bankroll + net - here.at_stake
                if not ending:
                    if getrefcount(result) != unheld:
                        result = new_result()
                    reuse_result(result, won, settled, outcome, balance)
                    strategy.update(result)
            except Exception as error:
                raise blame(strategy, error, number, played) from error
            if net > peak:
                peak = net
            elif peak - net > drawdown:
                drawdown = peak - net
            if ending or played >= last or not lowest <= net < highest:
                ending = ending_after(limits, ending, net, here.at_stake > 0, played)
                if played >= rules.endless_after:
                    raise endless(number)
                if ending and not here.standing:
                    break
        return Visit(
            net, staked, played, drawdown, rules.final(ending or Ending.ROUNDS, net)
        ), strategy
