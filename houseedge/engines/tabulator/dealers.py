"""Traces for a game whose family deals its rounds in compiled code of its own.

That code and the traces meet in a few registers, the *facts*: what the round paid, the cards seen,
the hand to be played. A `Dealer` says what they mean, and `table/dealt.py` has the compiled half.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from agents.dealing import HandView
from agents.notes import NO_NOTES
from agents.seen import Count
from agents.strategy import Result, Strategy, View
from agents.strategy_calls import tell
from agents.view import TableContext, inputs_read
from games.game import Outcome, State
from games.names import wager_name
from games.settlement import Bets, Settled
from houseedge.engines.proxies.numbers import CountingRandom, Int
from houseedge.engines.proxies.symbols import looked_up
from houseedge.engines.proxies.tape import Tape
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.numbered_game import NumberedGame
from houseedge.engines.tabulator.registers import FACTS, MEASURES, NET, ROUND
from houseedge.engines.tabulator.tracing import Phase, Shape, Step, Tracer
from houseedge.inputs.setups import Setup

if TYPE_CHECKING:
    from houseedge.engines.table.sessions import RollSource

Facts = Sequence[Any]
"""Each method is run on proxies for the facts, and again on the integers. Both must end alike."""
ViewOf = Callable[[Bets, str], View]
"""The view within a round, from the bets with all that was added to them, and the spot in play."""


class Dealer(ABC):
    """For a game with no state, in which no bet stands from one round to the next."""

    outcomes: tuple[Outcome, ...] = ()
    """All that a strategy can be shown, if they can be listed."""
    numbered: NumberedGame | None = None
    """With this, wagers are in registers, and on proxies each key of `bets` is a `Wager`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def compiled(self) -> "RollSource":
        """The tables and the state of its compiled half."""

    def count(self, facts: Facts) -> Count | None:
        """What a view shows of the shoe."""
        return None

    def shuffles(self, facts: Facts) -> Any:
        """1 if a shoe is shuffled after the round just played, and otherwise 0."""
        return 0

    def placed(self, strategy: Strategy, bets: Bets, balance: Any) -> dict[int, Any]:
        """The facts that the compiled half must be given once the bets are down, by number."""
        return {}

    def decide(self, strategy: Strategy, bets: Bets, facts: Facts, view_of: ViewOf) -> Any:
        """Ask the question at which the round has stopped. The answer is an integer from 0 up."""
        raise NotImplementedError

    @abstractmethod
    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        """The chips that each bet has won."""

    @abstractmethod
    def outcome(self, facts: Facts) -> Any:
        """Its place in `outcomes`. If there are none, an object that acts as the outcome."""


def item(table: tuple[int, ...], index: Any) -> Any:
    """`table[index]`, without a trace for each index."""
    return looked_up(table, index) if isinstance(index, Int) else table[index]


def winnings_at(stake: Any, odds: Sequence[Fraction], index: Any) -> Any:
    """`winnings(stake, odds[index])`, without a trace for each index."""
    bottom = math.lcm(*(each.denominator for each in odds))
    return stake * item(tuple(e.numerator * bottom // e.denominator for e in odds), index) // bottom


class DealtTracer(Tracer):
    _inputs = MEASURES

    def __init__(self, assumptions: Assumptions, measure: tuple[str, ...], dealer: Dealer) -> None:
        self.dealer = dealer
        super().__init__(assumptions, measure)

    def rolls(self, node: Shape) -> None:
        return None

    def _tabled_game(self) -> NumberedGame | None:
        return self.dealer.numbered

    def _prepare(self, tape: Tape) -> None:
        if numbered := self.dealer.numbered:
            numbered.tape, tape.naming = tape, self._assumptions.naming

    def _outcomes(self) -> tuple[Outcome, ...]:
        return self.dealer.outcomes

    def _ends_span(self, state: State, inputs: list[Any]) -> Any:
        return self.dealer.shuffles(inputs[FACTS:MEASURES])

    def _context(self, inputs: list[Any]) -> TableContext:
        return super()._context(inputs)._replace(shoe=self.dealer.count(inputs[FACTS:MEASURES]))

    def _step(self, phase: Phase, step: Step, inputs: list[Any], rng: CountingRandom) -> Step:
        wealth = inputs[NET] + self.setup.rules.bankroll
        if phase is Phase.DECIDE:
            return self._decide(step, inputs, wealth, rng)
        if phase is Phase.SETTLE:
            return self._pay(step, inputs[FACTS:MEASURES], wealth)
        step = self._bet(step, inputs, rng)
        assert step.strategy is not None
        facts = self.dealer.placed(step.strategy, step.bets, wealth - step.amount)
        return step._replace(stores=tuple((FACTS + n, value) for n, value in facts.items()))

    def _decide(self, step: Step, inputs: list[Any], wealth: Any, rng: CountingRandom) -> Step:
        game, chip, views = self.setup.game, self.setup.rules.chip, list[View]()

        def view_of(bets: Bets, spot: str) -> View:
            balance, context = wealth - sum(bets.values()), self._context(inputs)
            view = HandView(game, None, bets, balance, inputs[ROUND], chip, lambda: rng, context)
            view.spot = wager_name(game, spot)
            views.append(view)
            return view

        assert step.strategy is not None
        try:
            answer = self.dealer.decide(step.strategy, step.bets, inputs[FACTS:MEASURES], view_of)
        finally:
            for view in views:
                self._check_reads(inputs_read(view))
        return step._replace(amount=answer)

    def _pay(self, step: Step, facts: Facts, wealth: Any) -> Step:
        nets, shown = self.dealer.nets(step.bets, facts), self.dealer.outcome(facts)
        if outcomes := self.dealer.outcomes:
            is_proxy = isinstance(shown, Int)
            shown = self._outcome_proxy(shown, outcomes) if is_proxy else outcomes[shown]
        name = self._tabled.name if self._tabled else lambda wager: wager
        settled = [Settled(name(w), stake, nets[w], None) for w, stake in step.bets.items()]
        net, chip, game = sum(nets.values()), self.setup.rules.chip, self.setup.game
        assert step.strategy is not None
        last = self.dealer.shuffles(facts)
        result = Result(net, settled, shown, chip, wealth + net, NO_NOTES, game, None, last)
        tell(step.strategy, result)
        return step._replace(bets={}, amount=net)
