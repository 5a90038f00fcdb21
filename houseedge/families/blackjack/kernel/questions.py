"""Puts to the strategy each question that the kernel finds unanswered.

As in the `Tabulator`, a node is a snapshot of the strategy's memory, and an answer is kept for
those inputs alone that were read to give it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

import attrs
import numpy as np

from agents.copying import copy_strategy
from agents.dealing import ask_to_decide
from agents.ruling import Ruling, rule_on
from agents.seen import CardsSeen
from agents.strategies.wrapper import plays_own_hands
from agents.strategy import Strategy
from agents.strategy_calls import learns
from agents.view import TableContext, inputs_read
from games.blackjack.analyser.shoes import CARDS
from games.blackjack.basic_strategy import ranking
from games.blackjack.game import Blackjack, BlackjackHand
from games.blackjack.rules import DOUBLE, EMPTY, INSURE, BlackjackRules
from games.blackjack.side_bets import SIDE_BETS
from games.cards.deck import Value
from games.cards.game import DECLINE, Decide, action_cost
from games.money import Amount, tidy
from games.names import wager_name
from games.settlement import Bets, Settled
from houseedge.display.blocks import Message
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.hashing import SLOT_VALUE, HashTable
from houseedge.engines.tabulator.arrays import NO_LIMIT, GrowingArray
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.dead_state import snapshots_for
from houseedge.engines.tabulator.diagnosis import busiest, too_many_states
from houseedge.engines.tabulator.snapshots import TableHandView, TableResult, TableView, no_rng
from houseedge.families.blackjack.kernel import layout as at, rules as of
from houseedge.families.blackjack.kernel.rules import ANSWERS, rule_tables
from houseedge.families.cards.counting import count_scale
from houseedge.stats.columns import Array


class Answers:
    """Everything is only ever added, so a place in one copy of the arrays holds in later ones."""

    def __init__(self, rules: BlackjackRules) -> None:
        self._rules = rule_tables(rules)
        self.entries, self.moves = GrowingArray(np.int64), GrowingArray(np.uint8)
        self.hashed = HashTable()
        self.add([0])  # so that no place is 0
        self.moves.extend(self._rules.planes[of.UNASKED].ravel())
        self.basic_play = self.new_play()
        questions, moves = _basic_strategy(rules)
        self.entries.array[self.basic_play + at.INSURANCE :][: len(questions)] = questions
        self._planes(self.basic_play)[:] = moves

    @property
    def size(self) -> int:
        """In bytes."""
        return 8 * self.entries.size + self.moves.size + self.hashed.slots.nbytes

    def add(self, entries: Sequence[int] | Array) -> int:
        return self.entries.extend(entries)

    def new_play(self) -> int:
        """A way of playing hands, of which nothing is known yet."""
        play = np.zeros(at.FIRST_SITUATION + 2 * len(CARDS) * len(self._rules.situations), np.int64)
        unasked = self._rules.planes[of.UNASKED].ravel()
        play[at.MOVES] = self.moves.extend(np.tile(unasked, len(CARDS)))
        return self.add(play)

    def record(self, question: int, inputs: set[int], now: Sequence[int], answer: int) -> None:
        """Keep an answer that depends on these inputs, at their values in the cursor."""
        holder, place, inputs = self.entries.array, question, set(inputs)
        while (entry := int(holder[place])) or inputs:
            assert entry <= 0, "the kernel missed an answer that the table has"
            if not entry:
                counts = 2 * at.MAX_TRUE_COUNT * (min(inputs) == at.TRUE_COUNT)
                in_entries = holder is self.entries.array
                entry = -self.add([min(inputs)] + [0] * counts)
                (self.entries.array if in_entries else holder)[place] = entry
            read = int(self.entries.array[-entry])
            inputs.discard(read)
            if read == at.TRUE_COUNT and -at.MAX_TRUE_COUNT <= now[read] < at.MAX_TRUE_COUNT:
                holder, place = self.entries.array, 1 + at.MAX_TRUE_COUNT + now[read] - entry
            else:
                holder, place = self.hashed.slot(-entry, now[read], 0), SLOT_VALUE
        holder[place] = answer

    def follow(self, play: int, situation: int, up: int, action: int) -> None:
        """Write into a play's planes an action that is taken whatever the inputs."""
        _follow(self._rules, self._planes(play)[up], situation, action)

    def _planes(self, play: int) -> Array:
        start = self.entries.array[play + at.MOVES]
        return self.moves.array[start : start + len(CARDS) * of.PLANE].reshape(
            len(CARDS), -1, of.HANDS
        )


def _follow(rules: of.RuleTables, plane: Array, situation: int, action: int) -> None:
    """A split is left to the kernel, and so is a hand whose choices depend on earlier splits."""
    if action != of.SPLIT and (hand := rules.only_situation_of.get(situation)):
        plane[:, hand] = rules.planes[action, :, hand]


@lru_cache(maxsize=32)
def _basic_strategy(rules: BlackjackRules) -> tuple[Array, Array]:
    """A play's questions, all answered, and its planes."""
    tables = rule_tables(rules)
    questions = np.zeros((len(tables.situations), len(CARDS), 2), np.int64)
    planes = np.tile(tables.planes[of.UNASKED], (len(CARDS), 1, 1))
    for situation, (hand, _) in enumerate(tables.situations[1:], 1):
        for up, value in enumerate(CARDS):
            best_first = ranking(rules, hand, value, tables.allowed(situation, up))
            free = next(action for action in best_first if action not in Blackjack.costs)
            actions = of.ANSWERS.index(best_first[0]), of.ANSWERS.index(free)
            questions[situation, up] = actions
            _follow(tables, planes[up], situation, actions[0])
    return np.append(of.DECLINES, questions) + 1, planes


MAX_STAKE = 2**42
"""A whole shoe of such stakes, won at the highest odds, cannot wrap in 64 bits."""
VALUES = tuple(map(Value, CARDS))
_INPUTS: dict[str, tuple[int, ...]] = {
    "true_count": (at.TRUE_COUNT,),
    "running_count": (at.RUNNING_COUNT,),
    "cards_left": (at.CARDS_LEFT,),
    "balance": (at.BALANCE,),
    "round": (at.ROUND,),
    "spot": (at.SPOT, at.ORDER),
    "_bets": (at.ORDER, at.ADDED),
    "cards": (at.CARDS,),
    "outcome": (at.OUTCOME,),
    "amounts": (at.ORDER, at.ALL_RESULTS, at.PRIZES),
}
"""What a strategy can read, and the places in the cursor that decide it."""
_MANY_VALUED = {
    "balance": "the balance",
    "round": "view.round",
    "cards": "hand.cards",
    "cards_left": "view.cards_left",
}
_UNKNOWN = {
    "rng": Obstacle.DRAWS,
    "session": Obstacle.READS_SESSION,
    "seen": Obstacle.READS_SEEN,
    "shuffled": Obstacle.NEEDS_SHUFFLES,
}


class ForLoop(Exception):
    """The kernel cannot go on with this session: the strategy fails, or stakes too much."""


@attrs.frozen(repr=False)
class _Hand(BlackjackHand):
    """Holding the view also makes a snapshot refuse a strategy that keeps the hand."""

    _view: TableView = attrs.field(eq=False)

    def __getattribute__(self, name: str) -> Any:
        if name == "cards":
            inputs_read(self._view).add(name)  # type: ignore[arg-type]
        return object.__getattribute__(self, name)


@attrs.frozen
class _Count:
    running_count: Amount
    true_count: int
    cards_left: int

    @property
    def seen(self) -> CardsSeen:
        raise Untabulable(Obstacle.READS_SEEN())


class Questions:
    """Any method may raise `Untabulable` or `Revised`."""

    def __init__(self, assumptions: Assumptions) -> None:
        self.setup = setup = assumptions.setup
        self._game, self.watch = cast(Blackjack, setup.game), assumptions.inspection.watch
        start, self._counters = copy_strategy(setup.strategy), assumptions.counters.names
        self._snapshots = snapshots_for(assumptions, start)
        self._read_by: Counter[str] = Counter()
        self._rules = rule_tables(self._game.rules)
        self._side_odds = {wager: of.side_odds_of(self._game, wager) for wager in SIDE_BETS}
        self._scale = count_scale(setup.rules.count)
        self.answers = Answers(self._game.rules)
        self.asked = self.by_amounts = 0
        """How many questions were put, and how many of them one trace would have answered."""
        self._places: dict[Hashable, int] = {}
        self._strategies: dict[int, Strategy] = {}
        self._bets: dict[int, Bets] = {}
        self.first_node = self._node(start)

    @property
    def values_handled(self) -> int:
        return self._snapshots.handled

    def too_many_states(self) -> Message[Obstacle]:
        """What is to blame for the table's size."""
        reads = [name for name in _MANY_VALUED if 2 * self._read_by[name] > self.asked]
        if reads:
            return too_many_states(f"its bets follow {_MANY_VALUED[reads[0]]}")
        return too_many_states(busiest(list(self._strategies.values()), self._counters))

    def answer(self, now: Sequence[int]) -> None:
        """Ask the question at which the kernel stopped, and keep the answer."""
        question, node = now[at.QUESTION], now[at.NODE]
        strategy = self._snapshots.copy(self._strategies[node])
        self._reads: set[Any] = set()
        self.asked += 1
        put: Callable[[Strategy, Sequence[int]], int] = self._decide
        if not now[at.ORDER]:
            put = self._bet
        elif at.LOST <= question - node <= at.WON:
            put = self._learn
        try:
            answer = put(strategy, now)
        except Untabulable:
            raise
        except Exception:  # `loop` will meet it too, and say where
            raise ForLoop from None
        finally:
            self.watch.check()
        for name in sorted(self._reads & _UNKNOWN.keys()):  # the strategy may have caught the error
            raise Untabulable(_UNKNOWN[name]())
        self._read_by.update(self._reads)
        is_short = put == self._bet and question != node + at.BET
        self.by_amounts += not (is_short or self._reads.isdisjoint(("balance", "round", "amounts")))
        inputs = {place for name in self._reads for place in _INPUTS[name]}
        self.answers.record(question, inputs, now, answer)

    def _node(self, strategy: Strategy) -> int:
        key = "node", self._snapshots.take(strategy)
        if key not in self._places:
            answers = self.answers
            play = answers.new_play() if plays_own_hands(strategy) else answers.basic_play
            next_node = 0 if learns(strategy) else answers.entries.size
            self._places[key] = answers.add([0, *[next_node] * 3, play, learns(strategy)])
            self._strategies[self._places[key]] = strategy
        return self._places[key]

    def _view(self, kind: type[TableView], now: Sequence[int], bets: Bets) -> TableView:
        rules, decks = self.setup.rules, self._game.decks
        count = None
        if decks:  # without it a read fails, and `loop` says why
            total: Amount = now[at.RUNNING_COUNT]
            total = total if self._scale == 1 else tidy(Fraction(total, self._scale))
            running = rules.count.running([], decks) + total
            running = running if isinstance(running, int) else tidy(running)
            count = _Count(running, now[at.TRUE_COUNT], now[at.CARDS_LEFT])
        context = TableContext(rules.table_min, rules.table_max, shoe=count)
        view = kind(
            self._game, None, bets, now[at.BALANCE], now[at.ROUND], rules.chip, no_rng, context
        )
        self._reads = inputs_read(view)
        return view

    def _bet(self, strategy: Strategy, now: Sequence[int]) -> int:
        """First as for a player who can cover any stake. One who cannot is then asked again."""
        rules, view = self.setup.rules, self._view(TableView, now, {})
        spendable, need = None, 0
        if now[at.QUESTION] != now[at.NODE] + at.BET:
            spendable = rules.spendable(now[at.BALANCE])
            self._reads.add("balance")
        for may_restart in (True, False):
            order = self._snapshots.ask(strategy, view)
            ruling = rule_on(order, self._game, None, {}, spendable, rules, may_restart)
            need = max(need, ruling.need)
            if not ruling.restart:
                break
            self.watch.check()
            strategy = copy_strategy(self.setup.strategy)
        if rules.credit is None or spendable is not None:
            need = 0
        elif need > MAX_STAKE:  # whatever the player has, they are asked again
            need, ruling = NO_LIMIT, Ruling({})
        if ruling.staked > MAX_STAKE:
            raise ForLoop
        return self._order(now[at.NODE], need, ruling, strategy)

    def _order(self, node: int, need: int, ruling: Ruling, strategy: Strategy) -> int:
        following = node if ruling.ending else self._node(strategy)
        key = "order", node, following, need, ruling.ending, *ruling.bets.items()
        if key not in self._places:
            stakes = [ruling.bets[wager] for wager in self._spots(ruling.bets)]
            spots = [each for stake in stakes or [0] for each in (stake, self._nets(stake))]
            rules, plain_from = self.setup.rules, 2 * NO_LIMIT
            if len(stakes) < 2 and not ruling.ending:  # it must cover a double, or insurance
                credit = NO_LIMIT if rules.credit is None else rules.credit
                plain_from = max(need, 2 * ruling.staked) - rules.bankroll - credit
            play = self._play_of(following) if stakes else self.answers.basic_play
            order = [need, 0, plain_from, play, ruling.staked, following, ruling.ending or 0]
            order += [self._side_nets(ruling.bets), len(stakes), *spots]
            self._places[key] = self.answers.add(order)
            self._bets[self._places[key]] = ruling.bets
        return self._places[key]

    def _play_of(self, node: int) -> int:
        return int(self.answers.entries.array[node + at.PLAY])

    def _spots(self, bets: Bets) -> list[str]:
        return [wager for wager in self._game.spot_wagers if wager in bets]

    def _nets(self, stake: int) -> int:
        if ("nets", stake) not in self._places:
            wager = self._game.usual_wager
            nets = [self._game.net(wager, stake, result) for result in self._rules.results]
            self._places["nets", stake] = self.answers.add(nets)
        return self._places["nets", stake]

    def _side_nets(self, bets: Bets) -> int:
        sides = [(wager, stake) for wager, stake in bets.items() if wager in SIDE_BETS]
        if sides and (key := ("sides", *sides)) not in self._places:
            nets = sum(stake * np.array(self._side_odds[wager]) for wager, stake in sides)
            self._places[key] = self.answers.add(np.asarray(nets))
        return self._places[key] if sides else 0

    def _decide(self, strategy: Strategy, now: Sequence[int]) -> int:
        game, node, first = self._game, now[at.NODE], self._bets[now[at.ORDER]]
        bets, spots = dict(first), self._spots(first)
        for wager, added in zip(spots, _unpacked(now[at.ADDED], at.ADDED_BITS), strict=False):
            insured, stakes = divmod(added, at.INSURED)
            bets[wager] += stakes * action_cost(game, DOUBLE, first[wager])
            bets[wager] += insured * action_cost(game, INSURE, first[wager])
        view, wager = self._view(TableHandView, now, bets), spots[now[at.SPOT]]
        object.__setattr__(view, "spot", wager_name(game, wager))
        play = self._play_of(node)
        place = now[at.QUESTION] - play - at.FIRST_SITUATION
        (situation, up), short = divmod(place // 2, len(CARDS)), place % 2
        if place < 0:
            offer = _Hand((), VALUES[0], (DECLINE, INSURE), EMPTY, game.rules, view)
            step = Decide(0, offer, offer="insure")
        else:
            state, allowed = (
                self._rules.situations[situation][0],
                self._rules.allowed(situation, up),
            )
            cards = cards_in(now[at.CARDS])
            step = Decide(0, _Hand(cards, VALUES[up], allowed, state, game.rules, view))
        spendable = self.setup.rules.spendable(now[at.BALANCE])

        def ask(strategy: Strategy, view: Any) -> str:
            return ask_to_decide(strategy, view, step, first[wager], spendable)[0]

        action = ANSWERS.index(self._snapshots.decide(strategy, view, ask))
        following = self._node(strategy)
        if place >= 0 and not (short or self._reads) and following == node:
            self.answers.follow(play, situation, up, action)
        return action + 1 + (following * (following != node) << at.ACTION_BITS)

    def _learn(self, strategy: Strategy, now: Sequence[int]) -> int:
        game, bets, results = self._game, self._bets[now[at.ORDER]], self._rules.results
        spots = self._spots(bets)
        fates = zip(spots, _unpacked(now[at.ALL_RESULTS], at.RESULT_BITS, len(spots)), strict=True)
        nets = {wager: game.net(wager, bets[wager], results[fate]) for wager, fate in fates}
        nets |= {w: bets[w] * self._side_odds[w][now[at.PRIZES]] for w in bets if w not in spots}
        settled = [Settled(wager, stake, nets[wager], None) for wager, stake in bets.items()]
        won, outcome = sum(bet.net for bet in settled), results[now[at.OUTCOME]]
        result = TableResult(
            won,
            settled,
            outcome,
            self.setup.rules.chip,
            now[at.BALANCE],
            game=game,
            ends_span=False,
        )
        self._reads = inputs_read(result)
        self._snapshots.tell(strategy, result)
        return self._node(strategy)


def cards_in(packed: int) -> tuple[Value, ...]:
    return tuple(VALUES[card - 1] for card in _unpacked(packed, at.CARD_BITS))


def _unpacked(number: int, bits: int, count: int | None = None) -> list[int]:
    """Lowest first. Without a `count`, up to the last that is not 0."""
    count = -(-number.bit_length() // bits) if count is None else count
    return [number >> bits * index & (1 << bits) - 1 for index in range(count)]
