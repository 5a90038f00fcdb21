"""The `loop` engine: the agents' rules in one plain loop, for any strategy at all."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from agents.asking import Order, ask, blame
from agents.copying import copy_strategy, markers_of
from agents.notes import NO_NOTES
from agents.rules import ending_after, endless
from agents.ruling import Ruling, rule_on
from agents.strategy import Result, Strategy, Surroundings, View
from agents.streams import Purpose, chances_of, draw, lazy_random, root_key
from agents.visit import Visit
from games.card_game import CardGame
from games.game import State
from games.settlement import Bets, settle
from houseedge.engines.card_loop import card_session
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Columns, as_columns

_MAX_REMEMBERED = 20_000
_Cached = tuple[Ruling, dict[int, Any]]
"""A ruling, and what each outcome seen so far does to its bets."""


class Loop:
    """Plays sessions of one setup. It remembers the ruling on each order that was affordable.

    `finished` is shown the strategy as each session leaves it.
    """

    def __init__(
        self, setup: Setup, seed: int, finished: Callable[[Strategy], object] | None = None
    ) -> None:
        self._finished = finished
        self._setup = setup
        self._markers = markers_of(setup.strategy)
        self._outcomes_root = root_key(seed, Purpose.OUTCOMES)
        self._strategy_root = root_key(seed, Purpose.STRATEGY)
        self._rulings: dict[Hashable, _Cached] = {}

    def play(self, first: int, count: int) -> Columns:
        return as_columns([self.session(number) for number in range(first, first + count)])

    def session(self, number: int, bits: Callable[[int, int], int] = draw) -> Visit:
        """`bits` gives the random bits of each roll, from the session's key and the round."""
        game, rules = self._setup.game, self._setup.rules
        if isinstance(game, CardGame):
            return self._card_session(game, number, None if bits is draw else bits)
        chip, credit, endless_after = rules.chip, rules.credit, rules.endless_after
        key, chances = draw(self._outcomes_root, number + 1), chances_of(game)
        rng = lazy_random(draw(self._strategy_root, number + 1))
        around = Surroundings(rules.table_min, rules.table_max, number)
        strategy = copy_strategy(self._setup.strategy, self._markers)
        state, balance = game.start, rules.bankroll
        standing: Bets = {}
        fates: dict[int, Any]
        net = staked = played = peak = drawdown = 0
        ending = rules.ending(0, False, 0)
        while not ending or standing:
            played += 1
            try:
                if ending:
                    ruling, fates = Ruling(standing), {}
                else:
                    view = View(game, state, standing, balance, played, chip, rng, around)
                    spendable = None if credit is None else balance + credit
                    ruling, fates = self._rule(
                        ask(strategy, view), state, standing, spendable, True
                    )
                    if ruling.restart:
                        strategy = copy_strategy(self._setup.strategy, self._markers)
                        order = ask(strategy, view)
                        ruling, fates = self._rule(order, state, standing, spendable, False)
                    ending = ruling.ending
                    staked += ruling.staked
                    if ending and not ruling.bets:
                        played -= 1
                        break
                now = chances[state]
                index = bisect_right(now.ends, bits(key, played))
                outcome = now.outcomes[index]
                if index not in fates:
                    won, settled, stays = settle(game, state, ruling.bets, outcome)
                    following = game.next_state(state, outcome)
                    fates[index] = won, settled, stays, sum(stays.values()), following
                won, settled, standing, at_stake, state = fates[index]
                net += won
                balance = rules.bankroll + net - at_stake
                if not ending:
                    strategy.update(Result(won, settled, outcome, chip, balance, NO_NOTES, game))
            except Exception as error:
                raise blame(strategy, error, number, played) from error
            if net > peak:
                peak = net
            elif peak - net > drawdown:
                drawdown = peak - net
            ending = ending_after(rules.limits, ending, net, at_stake > 0, played)
            if played >= endless_after:
                raise endless(number)
        if self._finished:
            self._finished(strategy)
        return Visit(net, staked, played, drawdown, rules.final(ending, net))

    def _card_session(
        self, game: CardGame, number: int, bits: Callable[[int, int], int] | None
    ) -> Visit:
        key = draw(self._outcomes_root, number + 1)
        rng = lazy_random(draw(self._strategy_root, number + 1))
        fresh = partial(copy_strategy, self._setup.strategy, self._markers)
        visit, strategy = card_session(game, self._setup.rules, number, key, rng, fresh, bits)
        if self._finished:
            self._finished(strategy)
        return visit

    def _rule(
        self, order: Order, state: State, standing: Bets, spendable: int | None, may_restart: bool
    ) -> _Cached:
        asked, leaves = order
        # A float is forgiven its rounding noise, and the Fraction that equals it is not.
        key: tuple[Any, ...]
        if len(asked) == 1 and not standing:  # the usual order, whose key is quick to make
            key = state, may_restart, leaves, asked[0], type(asked[0][1])
        else:
            kinds = tuple([type(stake) for _, stake in asked])
            key = state, may_restart, leaves, *asked, kinds, *standing.items()
        cached = self._rulings.get(key)
        if cached is not None and (spendable is None or cached[0].need <= spendable):
            return cached
        setup = self._setup
        ruling = rule_on(order, setup.game, state, standing, spendable, setup.rules, may_restart)
        cached = ruling, {}
        if (spendable is None or ruling.need <= spendable) and len(self._rulings) < _MAX_REMEMBERED:
            self._rulings[key] = cached
        return cached
