"""Makes the other kind of row, for a strategy whose memory seldom repeats.

A node is then only the *shape* of the memory and of the bets; the numbers are in registers. Half
a round is played on proxies for them, through the table's usual rules. That leaves a *trace*:
the tests that it passed, and how to compute the next registers. Each is checked against the same
half round, played on the real values.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import closing
from enum import IntEnum
from typing import Any, NamedTuple, NoReturn, cast

import attrs

from agents.copying import copy_strategy
from agents.notes import NO_NOTES
from agents.ruling import rule_on
from agents.strategy import Result, Strategy
from agents.strategy_calls import order_of, tell
from agents.streams import chances_of
from agents.view import COUNT_INPUTS, Input, TableContext, inputs_read
from agents.visit import Ending
from games.game import Outcome, State
from games.settlement import Bets, settle
from houseedge.engines.proxies.counters import Dropped
from houseedge.engines.proxies.numbers import CountingRandom, Int, Ratio
from houseedge.engines.proxies.symbols import Symbols, looked_up, symbol
from houseedge.engines.proxies.tape import Line, Op, Revised, Tape
from houseedge.engines.proxies.traced import Traced, concrete, pinned, unwrapped
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator import registers
from houseedge.engines.tabulator.assumptions import OUTCOME, Assumptions
from houseedge.engines.tabulator.diagnosis import diagnose_traces
from houseedge.engines.tabulator.memory import BETS, Frozen, Memory, exactly
from houseedge.engines.tabulator.registers import Layout, Registers, measure_terms
from houseedge.engines.tabulator.snapshots import TableView
from houseedge.engines.tabulator.tabled_game import TabledGame, can_table
from houseedge.engines.tabulator.tabled_view import StandingBets, TabledView
from houseedge.engines.tabulator.tabulating import Grouping, Groupings, check_inputs
from houseedge.stats.measures import attributes_of

_VALUES_A_TRACE = 60


class Phase(IntEnum):
    BET = 0
    SETTLE = 1
    PLAY_OUT = 2
    MEASURE = 3
    DECIDE = 4


class Shape(NamedTuple):
    """A node. `first` is the real memory that first had it, whose counters stand for any."""

    first: Frozen
    layout: Layout
    width: int
    state: State
    bets_stand: bool


class Trace(NamedTuple):
    """`amount` is what is staked or won, and `stores` gives registers their new contents."""

    tape: Tape
    stores: dict[int, Any]
    amount: Any
    ending: int
    target: int


class Step(NamedTuple):
    """What half a round leaves."""

    strategy: Strategy | None
    bets: Bets
    state: State
    amount: Any = 0
    ending: int = 0
    stores: tuple[tuple[int, Any], ...] = ()


class Tracer:
    """Node 0 is the start. `trace` may raise `Untabulable` or `Revised`."""

    _inputs = registers.FACTS
    """How many of the first registers the kernel fills."""

    def __init__(self, assumptions: Assumptions, measure: tuple[str, ...] = ()) -> None:
        if len(measure) > registers.MAX_MEASURES:
            raise Untabulable(Obstacle.TOO_MANY_MEASURES(limit=registers.MAX_MEASURES))
        self.setup = setup = assumptions.setup
        self.watch, self.measure = assumptions.inspection.watch, measure
        self.nodes: list[Shape] = []
        self.traces = 0
        self._groupings = Groupings(setup.game)
        self._assumptions, self._memory = assumptions, Memory(assumptions, for_traces=True)
        self._symbols = Symbols(self._outcomes())
        self._tabled = self._tabled_game()
        self._registers = Registers(self._symbols, setup.rules.chip)
        self._numbers: dict[Hashable, int] = {}
        self._latest: deque[Strategy | None] = deque(maxlen=200)
        self._exact_uses: dict[Line, set[float]] = defaultdict(set)
        start = Step(self._fresh(), {}, setup.game.start)
        self._node(start, frozen := self._freeze(start), frozen)

    def _tabled_game(self) -> Any:
        """What stands in for the game, if wagers are to be held in registers."""
        assumptions, setup = self._assumptions, self.setup
        if BETS in assumptions.varied and assumptions.symbols and can_table(setup.game):
            return TabledGame(setup.game, self._symbols, setup.rules.typed_stakes)
        return None

    @property
    def effort(self) -> int:
        """The work done so far, in traces. One counts as more if the memory is large."""
        return max(self.traces, self._memory.handled // _VALUES_A_TRACE)

    def diagnose(self) -> str | None:
        """What makes the traces many."""
        frozen = (node.first for node in self.nodes)
        thawed = (self._memory.thaw(each, each.values, proxies=False)[1] for each in frozen)
        strategies = [each for each in (*thawed, *self._latest) if each is not None]
        layouts = len({node.first.shape[2] for node in self.nodes})  # type: ignore[index]
        if self._tabled:  # the sets of bets then differ by trace, and not by node
            layouts = self.traces
        return diagnose_traces(
            strategies, self._assumptions.counters.names, self._exact_uses, layouts
        )

    def rolls(self, node: Shape) -> Grouping | None:
        """The outcomes from which the kernel draws at a node, unless a dealer gives them."""
        return self._groupings.of(node.state, {}, True)

    def trace(self, number: int, phase: Phase, bits: list[int]) -> Trace | None:
        """The path that these registers take. None if the strategy raises an error on it."""
        self.traces += 1
        with closing(Tape(self._assumptions.quiet, self._assumptions.real_truths)) as tape:
            self._prepare(tape)
            trace = self._trace(self.nodes[number], phase, bits, tape)
        for line, value in tape.exact_uses:
            self._exact_uses[line].add(value)
        return trace

    def _prepare(self, tape: Tape) -> None:
        tape.symbols = self._tabled and self._symbols

    def _trace(self, node: Shape, phase: Phase, bits: list[int], tape: Tape) -> Trace | None:
        values = self._registers.load(node.layout, bits[registers.MEMORY :], tape)
        inputs = [
            Int(tape, tape.term(Op.REGISTER, place), bits[place]) for place in range(self._inputs)
        ]
        runs: list[tuple[Step, Frozen]] = []

        def on_proxies() -> Hashable:
            step = self._play(node, phase, values, inputs, True)
            runs.append((step, self._freeze(step)))
            return _summary(*runs[-1], _as_traced)

        # The proxies go first, as only they notice a look further back than a history is kept.
        _, fault = self._tried(lambda: self._assumptions.counters.both_ways(on_proxies))
        real_values = list(map(concrete, values))
        real, error = self._tried(lambda: self._play(node, phase, real_values, bits, False))
        if isinstance(error, Untabulable):
            raise error
        if error:
            return None
        self._latest.append(real.strategy)
        real_memory = self._freeze(real)
        if fault or _summary(*runs[0], concrete) != _summary(real, real_memory, concrete):
            self._assume_less(fault)
        step, memory = runs[0]
        target, held = self._node(step, memory, real_memory)
        stores = dict(step.stores) | dict(enumerate(held, registers.MEMORY))
        return Trace(tape, stores, step.amount, step.ending, target)

    def _tried(self, call: Callable[[], Any]) -> tuple[Any, Exception | None]:
        try:
            return call(), None
        except Exception as error:
            return None, error
        finally:
            self.watch.check()

    def _assume_less(self, error: Exception | None) -> NoReturn:
        """The proxies did not behave as the real values. Try with fewer kinds of them."""
        assumptions = self._assumptions
        if assumptions.naming:
            assumptions.naming = frozenset()
        elif assumptions.varied:
            assumptions.varied.clear()
            assumptions.may_vary = False
        elif assumptions.symbols:
            assumptions.symbols = False
        elif assumptions.windows.sizes:
            assumptions.windows.sizes.clear()
        elif assumptions.counters.names:
            assumptions.counters.names.clear()
        else:
            raise Untabulable(Obstacle.NEEDS_REAL_VALUES()) from error
        raise Revised

    def _node(self, step: Step, memory: Frozen, real: Frozen) -> tuple[int, list[Any]]:
        layout, held = self._registers.store(memory)
        state = self._tabled.state_of_node(step.state) if self._tabled else step.state
        key = memory.shape, layout, state
        if key not in self._numbers:
            self._numbers[key] = len(self.nodes)
            self.nodes.append(Shape(real, layout, len(held), state, bool(step.bets)))
        return self._numbers[key], held

    def _freeze(self, step: Step) -> Frozen:
        bets = self._tabled.packed(step.state, step.bets) if self._tabled else dict(step.bets)
        return self._memory.freeze((bets, step.strategy))

    def _fresh(self) -> Strategy:
        return copy_strategy(self.setup.strategy)

    def _play(
        self, node: Shape, phase: Phase, values: list[Any], inputs: list[Any], proxies: bool
    ) -> Step:
        key, count = concrete(inputs[registers.RNG_KEY]) % 2**64, inputs[registers.RNG_COUNT]
        rng = CountingRandom(key, count)
        bets, strategy = self._memory.thaw(node.first, values, proxies, rng)
        state = node.state
        if self._tabled:
            state, bets = self._tabled.unpacked(state, bets, proxies)
        step = Step(None if phase is Phase.PLAY_OUT else strategy, bets, state)
        if phase is Phase.MEASURE:
            return self._measure(step)
        step = self._step_within_spans(phase, step, inputs, rng)
        return step._replace(stores=(*step.stores, (registers.RNG_COUNT, rng.count)))

    def _step_within_spans(
        self, phase: Phase, step: Step, inputs: list[Any], rng: CountingRandom
    ) -> Step:
        """In a session of so many shoes or shooters, a register counts those that have ended."""
        last, spans = self.setup.rules.spans_at(self.setup.game), inputs[registers.SPANS]
        if last is None or phase not in (Phase.BET, Phase.SETTLE):
            return self._step(phase, step, inputs, rng)
        if phase is Phase.SETTLE:
            spans = spans + self._ends_span(step.state, inputs)
        elif inputs[registers.ROUND] == 1:
            spans = 0
        elif spans >= last:
            return step._replace(ending=Ending.ROUNDS)
        step = self._step(phase, step, inputs, rng)
        return step._replace(stores=(*step.stores, (registers.SPANS, spans)))

    def _ends_span(self, state: State, inputs: list[Any]) -> Any:
        """1 or 0."""
        game, index = self.setup.game, inputs[registers.OUTCOME]
        ends = tuple(int(game._ends_span(state, each)) for each in chances_of(game)[state].outcomes)
        return looked_up(ends, index) if isinstance(index, Int) else ends[index]

    def _step(self, phase: Phase, step: Step, inputs: list[Any], rng: CountingRandom) -> Step:
        return self._bet(step, inputs, rng) if phase is Phase.BET else self._settle(step, inputs)

    def _outcomes(self) -> tuple[Outcome, ...]:
        return chances_of(self.setup.game)[self.setup.game.start].outcomes

    def _context(self, inputs: list[Any]) -> TableContext:
        return TableContext(self.setup.rules.table_min, self.setup.rules.table_max)

    def _check_reads(self, read: set[Input]) -> None:
        """Where there is a count, a dealer gives it."""
        check_inputs(read - COUNT_INPUTS, self.setup.game)

    def _bet(self, step: Step, inputs: list[Any], rng: CountingRandom) -> Step:
        game, rules, (strategy, standing, state) = self.setup.game, self.setup.rules, step[:3]
        balance = inputs[registers.NET] + rules.bankroll - sum(standing.values())
        context, round = self._context(inputs), inputs[registers.ROUND]
        kind, shown, asked = TableView, cast(Any, standing), game
        if tabled := self._tabled_for(inputs):
            kind, shown, asked = TabledView, StandingBets(shown, tabled), tabled
            rules = attrs.evolve(rules, typed_stakes=rules.typed_stakes and tabled)
        view = kind(game, state, shown, balance, round, rules.chip, lambda: rng, context)
        try:
            for may_restart in (True, False):
                assert strategy is not None
                order, spendable = order_of(strategy.bet(view), asked), rules.spendable(balance)
                ruling = rule_on(order, asked, state, standing, spendable, rules, may_restart)
                if not ruling.restart:
                    break
                strategy = self._fresh()
        finally:
            self._check_reads(inputs_read(view))
        return Step(strategy, ruling.bets, state, ruling.staked, ruling.ending or 0)

    def _settle(self, step: Step, inputs: list[Any]) -> Step:
        game, rules, (strategy, bets, state) = self.setup.game, self.setup.rules, step[:3]
        tabled, index = self._tabled_for(inputs), inputs[registers.OUTCOME]
        grouping = self._groupings.of(concrete(state), {} if tabled else bets, False)
        outcomes = grouping.chances.outcomes
        outcome = outcomes[concrete(index)]
        shown: Any = outcome
        if isinstance(index, Int):
            if not tabled:
                pinned(looked_up(grouping.group_of, index))
            shown = None if strategy is None else self._outcome_proxy(index, outcomes)
        if tabled:
            net, settled, standing = tabled.settle(state, bets, index)
            state = tabled.next_state(state, index)
        else:
            net, settled, standing = settle(game, state, bets, outcome)
            state = game.next_state(state, outcome)
        if strategy is not None:
            balance = inputs[registers.NET] + net + rules.bankroll - sum(standing.values())
            result = Result(net, settled, shown, rules.chip, balance, NO_NOTES, game)
            tell(strategy, result)
        return Step(strategy, standing, state, net)

    def _tabled_for(self, inputs: list[Any]) -> Any:
        """The run on real values always asks the game itself."""
        return self._tabled if isinstance(inputs[registers.NET], Int) else None

    def _outcome_proxy(self, index: Int, outcomes: tuple[Any, ...]) -> Any:
        assumptions = self._assumptions
        known = tuple(map(self._symbols.number, outcomes))
        if not assumptions.symbols or None in known:
            if OUTCOME in assumptions.counters.names:
                return assumptions.counters.proxy(OUTCOME, Outcome)
            return outcomes[index.pinned()]
        in_order = known == tuple(range(len(known)))
        return symbol(index if in_order else looked_up(known, index), self._symbols)  # type: ignore[arg-type]

    def _measure(self, step: Step) -> Step:
        assert step.strategy is not None
        values = attributes_of(step.strategy, self.measure).values()
        for value in map(unwrapped, values):
            if isinstance(value, Dropped):
                value.refuse()
        terms = [term for value in values for term in measure_terms(value)]
        return step._replace(strategy=None, stores=tuple(enumerate(terms, registers.MEASURES)))


def _as_traced(value: Any) -> Any:
    """Equal for two proxies that will always have the same value."""
    if not isinstance(value, Traced):
        return value
    if isinstance(value, Ratio):
        return type(value.concrete), _as_traced(value.top), _as_traced(value.bottom)
    return type(value), value.term


def _summary(step: Step, memory: Frozen, seen_as: Callable[[Any], Any]) -> Hashable:
    values = [step.amount, *(value for _, value in step.stores), *memory.values]
    seen = (exactly(seen_as(value)) for value in values)
    return memory.shape, seen_as(step.state), step.ending, *seen
