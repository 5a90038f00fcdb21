"""Builds a strategy's lookup table, lazily: its Python runs only for a situation not yet seen.

A *node* is the strategy's memory, the game's state and the bets standing. A *row* is what is
done at a node, and its *edges* say where each group of outcomes leads. A row is keyed on the
balance or the round only if the strategy read it.
"""

import math
from collections.abc import Hashable
from itertools import product
from typing import cast

import attrs

from agents.copying import copy_strategy
from agents.ruling import Ruling, rule_on
from agents.strategies.wrapper import plays_own_hands
from agents.strategy import Strategy
from agents.strategy_calls import explain, learns
from agents.streams import Chances, chances_of
from agents.view import COUNT_INPUTS, Input, TableContext, inputs_read
from agents.visit import Ending
from games.cards.game import CardGame, has_spots, most_added, shuffles_every_round
from games.errors import InputError
from games.game import Game, State
from games.settlement import Bets, settle
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.dead_state import snapshots_for
from houseedge.engines.tabulator.diagnosis import busiest
from houseedge.engines.tabulator.snapshots import TableResult, TableView, no_rng
from houseedge.family import family_of


@attrs.frozen(eq=False)
class Grouping:
    """A state's outcomes, in groups that have the same effect, so that one edge serves each."""

    chances: Chances
    group_of: tuple[int, ...]
    weights: tuple[int, ...]
    examples: tuple[int, ...]


class Groupings:
    """A cache of one game's groupings, in which equal groupings are one object."""

    def __init__(self, game: Game, by_span: bool = False) -> None:
        self._game, self._by_span = game, by_span
        self._known: dict[Hashable, Grouping] = {}

    def of(self, state: State, bets: Bets, by_outcome: bool) -> Grouping:
        """Outcomes each on their own, or grouped where they do the same to bets and state."""
        key = (state, None) if by_outcome else (state, *bets)
        if key not in self._known:
            game = self._game
            chances = chances_of(game)[state]
            effects = [
                outcome
                if by_outcome or game._pooled  # whose bets do not settle one by one
                else (
                    game.next_state(state, outcome),
                    self._by_span and game._ends_span(state, outcome),
                    *(game.payoff(state, w, outcome) for w in bets),
                )
                for outcome in chances.outcomes
            ]
            self._known[key] = self.by_effect(chances, tuple(effects))
        return self._known[key]

    def by_effect(self, chances: Chances, effects: tuple[Hashable, ...]) -> Grouping:
        numbers: dict[Hashable, int] = {}
        group_of = tuple(numbers.setdefault(effect, len(numbers)) for effect in effects)
        key = (Grouping, chances.outcomes, chances.weights, group_of)
        if key not in self._known:
            weights = [0] * len(numbers)
            examples: dict[int, int] = {}
            for index, group in enumerate(group_of):
                weights[group] += chances.weights[index]
                examples.setdefault(group, index)
            self._known[key] = Grouping(chances, group_of, tuple(weights), tuple(examples.values()))
        return self._known[key]


FAULT = -1
"""In place of a node: the strategy raises an error here. `loop` reports it, if it is reached."""

_VALUES_A_ROW, _OUTCOMES_A_ROW, _CALLS_WITH_COUNTERS = 100, 4, 2
_MAX_BANDS = 100
_BALANCES_A_ROW = 4
"""Rows keyed on the balance count for less: balances recur, and `loop` is slow at such stakes."""

Key = tuple[int, int | None, int | None]
"""A node, and the balance and the round if they matter."""


@attrs.frozen
class Node:
    """With no strategy, the session has ended and its bets are being played out."""

    strategy: Strategy | None
    state: State
    standing: Bets
    at_stake: int
    play_out: int
    """The node that plays out these standing bets."""
    spans: int
    """How many shoes or shooters have ended, if the session is limited to so many."""


@attrs.define(eq=False)
class Row:
    """Holds while what the player can spend is at least `low` and under `high`.

    With an `ending` the player makes no more bets, and with no `grouping` there is no roll.
    In an `all_in` row the stake is all that can be spent, and each edge's net is a multiple of it.
    """

    number: int
    """From 1, in the order made."""
    key: Key
    low: int = 0
    high: int | None = None
    staked: int = 0
    ending: Ending | None = None
    all_in: bool = False
    faulty: bool = False
    error: str = ""
    """What the strategy raised: in `bet` if the row is faulty, or else on an edge to `FAULT`."""
    cause: Exception | None = None
    """The error itself, if the table raised it. It may ask for a finer chip."""
    grouping: Grouping | None = None
    edges: tuple[tuple[int, int], ...] = ()
    """For each group of the grouping: the net win and the next node."""

    def holds_for(self, spendable: int | None) -> bool:
        return spendable is None or self.low <= spendable < (self.high or math.inf)


def check_inputs(read: set[Input], game: Game) -> None:
    """Refuse a strategy that has read what no kernel is given."""
    if "session" in read:
        raise Untabulable(Obstacle.READS_SESSION())
    if read & COUNT_INPUTS and family_of(game).deals_cards:
        raise Untabulable(Obstacle.READS_CARDS())


class Tabulator:
    """Node 0 is the start. Any method may raise `Untabulable` or `Revised`."""

    def __init__(self, assumptions: Assumptions) -> None:
        self.setup = setup = assumptions.setup
        self.nodes: list[Node] = []
        self.rows: list[Row] = []
        self.watch, self._counters = assumptions.inspection.watch, assumptions.counters.names
        start = copy_strategy(setup.strategy)
        self._drops_counters = assumptions.has_counters
        self._snapshots = snapshots_for(assumptions, start)
        self._numbers: dict[Hashable, int] = {}
        self._by_key: dict[Key, list[Row]] = {}
        self._by_outcome = 0
        self.by_balance = 0
        """How many rows hold for one balance alone."""
        self._cuts: set[int] = set()
        self._could_tell = assumptions.untraceable
        self._last_span = setup.rules.spans_at(setup.game)
        self._groupings = Groupings(setup.game, by_span=bool(self._last_span))
        if self._last_span and self._shuffles() is None:
            raise Untabulable(Obstacle.NEEDS_SHUFFLES())
        self._node(start, setup.game.start, {})

    def row(self, node: int, balance: int, round: int) -> Row:
        """What is done at a node, with this balance in hand, in this round."""
        if known := self.known_row(node, balance, round):
            return known
        row = self._make_row(node, balance, round)
        self._by_key.setdefault(row.key, []).append(row)
        self.rows.append(row)
        self.by_balance += row.key[1] is not None and row.key[2] is None
        return row

    def known_row(self, node: int, balance: int, round: int) -> Row | None:
        """As `row`, if that has been made."""
        spendable = self.setup.rules.spendable(balance)
        for key in product([node], (None, balance), (None, round)):
            for row in self._by_key.get(key, ()):
                if row.holds_for(spendable):
                    return row
        return None

    @property
    def effort(self) -> int:
        """The work done so far, in rows. One counts as more if it makes many or large nodes."""
        rows = len(self.rows) - self.by_balance + self.by_balance // _BALANCES_A_ROW
        rows = max(rows, len(self.nodes) // 2, self._by_outcome // _OUTCOMES_A_ROW)
        rows *= _CALLS_WITH_COUNTERS if self._drops_counters else 1
        return max(rows, self.values_handled // _VALUES_A_ROW)

    def diagnose(self) -> str | None:
        """What makes the table large, if anything does."""
        by_round = sum(row.key[2] is not None for row in self.rows)
        if 2 * (by_round + self.by_balance) > len(self.rows) + len(self.nodes):
            return (
                f"its bets follow {'view.round' if by_round > self.by_balance else 'the balance'}"
            )
        strategies = [node.strategy for node in self.nodes if node.strategy is not None]
        return busiest(strategies, self._counters)

    @property
    def values_handled(self) -> int:
        """The size of all snapshots taken so far."""
        return self._snapshots.handled

    def _shuffles(self) -> bool | None:
        """Whether a shuffle follows each round. None if that depends on the cards."""
        game = self.setup.game
        return isinstance(game, CardGame) and (shuffles_every_round(game) or None)

    def _node(self, strategy: Strategy | None, state: State, standing: Bets, spans: int = 0) -> int:
        memory = None if strategy is None else self._snapshots.take(strategy)
        # Only a strategy could tell the order of the bets.
        bets = sorted(standing.items()) if strategy is None else standing.items()
        key = (memory, state, spans, *bets)
        if key not in self._numbers:
            ends = self._node(None, state, standing) if standing and strategy is not None else None
            number = self._numbers[key] = len(self.nodes)
            play_out = number if ends is None else ends
            at_stake = sum(standing.values())
            self.nodes.append(Node(strategy, state, standing, at_stake, play_out, spans))
        return self._numbers[key]

    def _make_row(self, number: int, balance: int, round: int) -> Row:
        node, setup = self.nodes[number], self.setup
        row = Row(len(self.rows) + 1, (number, None, None))
        if node.spans == self._last_span:
            row.ending = Ending.ROUNDS
        if node.strategy is None or row.ending:
            if node.standing or not row.ending:
                self._add_edges(row, None, node.state, node.standing)
            return row
        rules, self._reads = setup.rules, set[Input]()
        self._wealth = balance + node.at_stake
        context = TableContext(rules.table_min, rules.table_max)
        view = TableView(
            setup.game, node.state, node.standing, balance, round, rules.chip, no_rng, context
        )
        read = inputs_read(view)
        try:
            strategy, ruling = self._decide(row, node, view, balance)
        except Untabulable:
            raise
        except Exception as error:
            row.faulty, row.error = True, explain(error)
            row.cause = error if isinstance(error, InputError) else None
            read.add("balance")
        self.watch.check()
        if "rng" in read:
            no_rng()
        check_inputs(read, setup.game)
        if not row.faulty:
            row.staked, row.ending = ruling.staked, ruling.ending
            if ruling.bets or not ruling.ending:
                state = self._state_dealt_in(row, node, strategy, ruling, balance)
                self._add_edges(row, None if ruling.ending else strategy, state, ruling.bets)
        by_balance = "balance" in read | self._reads or row.key[1] is not None
        if row.all_in and (by_balance or not self._scale(row, node.state, ruling)):
            row.all_in, by_balance = False, True
        row.key = (number, balance if by_balance else None, round if "round" in read else None)
        return row

    def _decide(
        self, row: Row, node: Node, view: TableView, balance: int
    ) -> tuple[Strategy, Ruling]:
        """Ask and rule, and narrow the row to the balances that would be ruled on alike."""
        game, rules, standing = self.setup.game, self.setup.rules, node.standing
        assert node.strategy is not None
        strategy = self._snapshots.copy(node.strategy)
        spendable = rules.spendable(balance)
        for may_restart in (True, False):
            order = self._snapshots.ask(strategy, view)
            ruling = rule_on(order, game, view.state, standing, spendable, rules, may_restart)
            if spendable is None or ruling.need <= spendable:
                row.low = max(row.low, ruling.need)
            elif len(order.requests) == 1 and not standing and rules.cover == 1:
                row.high = min(row.high or ruling.need, ruling.need)
                row.all_in = bool(ruling.moves)
            else:
                row.key = row.key[0], balance, None
            if not ruling.restart:
                break
            self.watch.check()
            strategy = copy_strategy(self.setup.strategy)
        return strategy, ruling

    def _state_dealt_in(
        self, row: Row, node: Node, strategy: Strategy, ruling: Ruling, balance: int
    ) -> State:
        """A hand's chances depend on how many more stakes can be covered, so the row does too."""
        game = self.setup.game
        if not has_spots(game):
            return game._state_for(node.state, ruling.bets)
        if plays_own_hands(strategy):
            raise Untabulable(Obstacle.PLAYS_HANDS())
        stakes = [ruling.bets[wager] for wager in game.spot_wagers if wager in ruling.bets]
        if len(stakes) > 1:
            raise Untabulable(Obstacle.SEVERAL_SPOTS())
        if not stakes or (spendable := self.setup.rules.spendable(balance)) is None:
            return None
        spare = min((spendable - ruling.staked) // stakes[0], most_added(game))
        if not row.all_in:
            row.low = max(row.low, ruling.staked + spare * stakes[0])
            if spare < most_added(game):
                high = ruling.staked + (spare + 1) * stakes[0]
                row.high = min(row.high or high, high)
        return spare

    def _scale(self, row: Row, state: State, ruling: Ruling) -> bool:
        """Restate an all-in row for any stake, if its payouts are whole multiples of the stake."""
        assert row.grouping is not None
        [(wager, stake)] = ruling.moves
        outcomes = row.grouping.chances.outcomes
        payoffs = [self.setup.game.payoff(state, wager, outcomes[i]) for i in row.grouping.examples]
        if "amounts" in self._reads or any(p.stays or p.odds.denominator != 1 for p in payoffs):
            return False
        row.edges = tuple((net // stake, following) for net, following in row.edges)
        row.staked = 0
        return True

    def _add_edges(self, row: Row, strategy: Strategy | None, state: State, bets: Bets) -> None:
        """Bands are cut until the strategy treats all the numbers in each one alike."""
        self._add_grouped_edges(row, strategy, state, bets)
        while self._cuts:
            state = tuple(sorted({*cast(tuple[int, ...], state), *self._cuts}))
            if len(state) > _MAX_BANDS:
                raise Untabulable(Obstacle.READS_NUMBER())
            self._cuts.clear()
            self._add_grouped_edges(row, strategy, state, bets)

    def _add_grouped_edges(
        self, row: Row, strategy: Strategy | None, state: State, bets: Bets
    ) -> None:
        for by_outcome in (False, True):
            grouping = row.grouping = self._groupings.of(state, bets, by_outcome)
            self._reads = set()
            edges = []
            for index in grouping.examples:
                edges.append(self._edge(row, strategy, state, bets, grouping.chances, index))
                if "outcome" in self._reads and not by_outcome:
                    break
            else:
                row.edges = tuple(edges)
                self._by_outcome += len(edges) * by_outcome
                if by_outcome and not row.all_in:
                    # A strategy that reads the outcome often treats many alike, such as the reds.
                    row.grouping = self._groupings.by_effect(grouping.chances, row.edges)
                    row.edges = tuple(edges[index] for index in row.grouping.examples)
                return

    def _edge(
        self,
        row: Row,
        strategy: Strategy | None,
        state: State,
        bets: Bets,
        chances: Chances,
        index: int,
    ) -> tuple[int, int]:
        game, outcome = self.setup.game, chances.outcomes[index]
        net, settled, standing = settle(game, state, bets, outcome)
        shuffled, spans = self._shuffles(), 0
        if strategy is not None and self._last_span:
            spans = self.nodes[row.key[0]].spans + (shuffled or game._ends_span(state, outcome))
        if strategy is not None and learns(strategy):
            strategy = self._snapshots.copy(strategy)
            balance = self._wealth + net - sum(standing.values())
            chip, shown = self.setup.rules.chip, game._as_shown(outcome)
            if game._banded:
                shown = family_of(game).shown_band(outcome, self._cuts)
            result = TableResult(net, settled, shown, chip, balance, game=game, ends_span=shuffled)
            try:
                self._snapshots.tell(strategy, result)
            except Exception as error:
                if game._banded and "outcome" in inputs_read(result):
                    raise Untabulable(Obstacle.READS_NUMBER()) from None
                row.error = explain(error)
                return net, FAULT
            finally:
                self._reads |= inputs_read(result)
                self.watch.check()
                if shuffled is None and "shuffled" in self._reads:
                    raise Untabulable(Obstacle.NEEDS_SHUFFLES())
        if game._banded and "outcome" in self._reads and strategy is not None:
            self._check_band_was_hidden(strategy)
        return net, self._node(strategy, game.next_state(state, outcome), standing, spans)

    def _check_band_was_hidden(self, strategy: Strategy) -> None:
        """Refuse a strategy that has kept what stood for a band, or could tell it from a number."""
        if self._could_tell:
            raise Untabulable(Obstacle.READS_NUMBER())
        try:
            self._snapshots.take(strategy)
        except Untabulable:
            raise Untabulable(Obstacle.READS_NUMBER()) from None
