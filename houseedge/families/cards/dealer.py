"""Any small card game's rounds, for a traced strategy.

The compiled half shuffles as the Croupier's shoe does, and walks the game's tree of deals.
"""

from collections.abc import Hashable
from functools import cache, cached_property
from random import Random
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np

from agents.dealing import HandView, ask_to_decide
from agents.strategies import Flat
from agents.strategies.wrapper import plays_own_hands
from agents.strategy import Strategy, View
from agents.view import TableContext
from games.cards.deals import Node, Turn
from games.cards.deck import DECK
from games.cards.game import CardGame, Decide, LaterDecision, cut_card, stand_in_answer, tree_of
from games.cards.shown import AnySuit, plain
from games.settlement import Bets
from houseedge.display.blocks import Wording
from houseedge.engines.proxies.traced import pinned
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.compiling import draw, inlined, internal, peek, unshared
from houseedge.engines.table.dealt import DECIDE, NO_ANSWER, SETTLE, deals
from houseedge.engines.tabulator.dealers import Facts, ViewOf, winnings_at
from houseedge.families.cards.counting import OWN_FACTS, SEEN, SHUFFLES, ShoeDealer
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array

_STAKE, _MEANS, _PLAYS, _QUESTION, _LEVEL, _END = range(OWN_FACTS, OWN_FACTS + 6)
_NUMBER, _KEY, _DEALT, _NODE, _HIDDEN, _FIELDS = range(6)
_FACE_UP, _FACE_DOWN = -1, -2
_CARDS_IN_A_DECK = len(DECK)


class TreeObstacle(Wording):
    READS_SUITS = "needs the suit of a card, or its name, at a game that goes by rank"
    USUAL_FAILS = "is at a game whose usual_action() fails for some hand"


class TreeShoe(NamedTuple):
    """A player's *level* is how many of the `costs` can be covered. One more means no stake."""

    nodes: Array
    """Each node is how its card lies, or its question's number, and then what follows it."""
    first: int
    usual: Array
    """The usual answer, by question and level."""
    added: Array
    """The stakes that were added before each question."""
    costs: Array
    limited: bool
    kinds: Array
    """Which of the tree's kinds each card of a deck is."""
    infinite: bool
    cut: int
    cards: Array
    swaps: Array
    """Where each card that was dealt came from."""
    hidden: Array
    state: Array

    def copy(self) -> "TreeShoe":
        cards, swaps, hidden, state = map(
            unshared, (self.cards, self.swaps, self.hidden, self.state)
        )
        return self._replace(cards=cards, swaps=swaps, hidden=hidden, state=state)


@inlined
def _open(shoe: TreeShoe, key: np.uint64, round: int, facts: Array) -> None:
    state, cards = shoe.state, shoe.cards
    if round > 1 and state[_DEALT] < shoe.cut:
        return
    # To undo a round's few swaps is quicker than to copy new decks.
    here = 0 if shoe.infinite else state[_DEALT]
    while here:
        here -= 1
        _swap(cards, here, peek(shoe.swaps, here))
    state[_NUMBER] = 1 if round == 1 else state[_NUMBER] + 1
    state[_KEY], state[_DEALT] = draw(key, state[_NUMBER]), 0
    for rank in range(SEEN):
        facts[rank] = 0


@inlined
def _swap(cards: Array, here: int, there: int) -> None:
    cards[np.uint64(here)], cards[np.uint64(there)] = peek(cards, there), peek(cards, here)


@inlined
def _card(shoe: TreeShoe) -> int:
    """`agents.shoe.Shoe.deal`, for a shoe that never runs out."""
    here = shoe.state[_DEALT]
    shoe.state[_DEALT] = here + 1
    bits = np.int64(draw(np.uint64(shoe.state[_KEY]), here + 1) >> np.uint64(32))
    if shoe.infinite:
        return int(bits * _CARDS_IN_A_DECK >> 32)
    shoe.swaps[np.uint64(here)] = there = here + (bits * (len(shoe.cards) - here) >> 32)
    _swap(shoe.cards, here, there)
    return int(peek(shoe.cards, here))


@inlined
def _level(shoe: TreeShoe, facts: Array, question: int) -> int:
    if not facts[_STAKE]:
        return len(shoe.costs) + 1
    if not shoe.limited:
        return len(shoe.costs)
    spare, level = facts[_MEANS] // facts[_STAKE] - peek(shoe.added, question), 0
    while level < len(shoe.costs) and peek(shoe.costs, level) <= spare:
        level += 1
    return level


@internal
def _play(shoe: TreeShoe, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    nodes, state = shoe.nodes, shoe.state
    if answer == NO_ANSWER:
        node, state[_HIDDEN] = shoe.first, 0
    else:
        node = peek(nodes, state[_NODE] + 1 + answer)
    while node >= 0:
        step = peek(nodes, node)
        if step < 0:
            card = _card(shoe)
            if step == _FACE_UP:
                facts[np.uint64(card) % np.uint64(SEEN)] += 1
            else:
                shoe.hidden[state[_HIDDEN]] = card % SEEN
                state[_HIDDEN] += 1
            node = peek(nodes, node + 1 + peek(shoe.kinds, card))
            continue
        level = _level(shoe, facts, step)
        if facts[_PLAYS]:
            state[_NODE], facts[_QUESTION], facts[_LEVEL] = node, step, level
            return DECIDE
        node = peek(nodes, node + 1 + peek(shoe.usual, step * (len(shoe.costs) + 2) + level))
    for place in range(state[_HIDDEN]):
        facts[peek(shoe.hidden, place)] += 1
    facts[_END], facts[SHUFFLES] = ~node, state[_DEALT] >= shoe.cut
    return SETTLE


deals(TreeShoe, _play, _open)


class _RankAlone(AnySuit):
    """One trace serves all four suits, so a strategy that tells them apart is left to `loop`."""

    def _needs_a_suit(self) -> NoReturn:
        raise Untabulable(TreeObstacle.READS_SUITS())


class TreeDealer(ShoeDealer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._game = game = cast(CardGame, setup.game)
        tree = tree_of(game)
        assert tree is not None
        self._tree, self.outcomes = tree, tuple(tree.outcomes)
        self._cards = DECK if tree.suited else [_RankAlone(card) for card in DECK[:SEEN]]
        self._costs = sorted({int(cost) for cost in game.costs.values() if cost})
        self._odds = cache(lambda wager: [game.payoff(None, wager, o).odds for o in self.outcomes])
        self._step = cache(self._step_of)
        numbers: dict[Hashable, int] = {}
        self._questions: list[Node] = []
        """One node of each kind that a strategy could tell apart."""
        self._heads = []
        for node in tree.nodes:
            if node.turn is None:
                self._heads.append(_FACE_DOWN if node.step.face_down else _FACE_UP)
                continue
            kind = node.turn, plain(node.step.shown, tree.name_of)
            self._heads.append(numbers.setdefault(kind, len(numbers)))
            if len(numbers) > len(self._questions):
                self._questions.append(node)

    def compiled(self) -> TreeShoe:
        game, tree = self._game, self._tree
        starts = np.cumsum([0, *(1 + len(node.following) for node in tree.nodes)]).tolist()

        def placed(node: int | None) -> int:
            return 0 if node is None else node if node < 0 else starts[node]

        nodes = [
            entry
            for head, node in zip(self._heads, tree.nodes, strict=True)
            for entry in (head, *map(placed, node.following))
        ]
        questions = range(len(self._questions))
        try:
            usual = [answer for question in questions for answer in self._usual(question)]
        except Untabulable:
            raise
        except Exception:  # perhaps for a hand that never comes up, which `loop` will show
            raise Untabulable(TreeObstacle.USUAL_FAILS()) from None
        codes = np.arange(len(DECK), dtype=np.int64)
        cards = np.tile(codes, game.decks or 1)
        return TreeShoe(
            np.array(nodes, np.int64),
            placed(tree.first[0]),
            np.array(usual, np.int64),
            np.array(list(map(self._added, questions)), np.int64),
            np.array(self._costs, np.int64),
            self.setup.rules.spendable(0) is not None,
            codes % len(tree.kinds),
            game.decks is None,
            max(cut_card(game), 1),
            cards,
            np.zeros_like(cards),
            np.zeros(tree.most_cards, np.int64),
            np.zeros(_FIELDS, np.int64),
        )

    def placed(self, strategy: Strategy, bets: Bets, balance: Any) -> dict[int, Any]:
        spot, means = self._spot(bets), self.setup.rules.spendable(balance)
        return {
            _STAKE: bets[spot] if spot else 0,
            _MEANS: 0 if means is None else means,
            _PLAYS: int(bool(spot) and plays_own_hands(strategy)),
        }

    def decide(self, strategy: Strategy, bets: Bets, facts: Facts, view_of: ViewOf) -> int:
        question, spot = pinned(facts[_QUESTION]), self._spot(bets)
        assert spot is not None
        view = view_of({**bets, spot: bets[spot] * (1 + self._added(question))}, spot)
        return self._answer(strategy, view, question, pinned(facts[_LEVEL]))

    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        return {w: winnings_at(stake, self._odds(w), facts[_END]) for w, stake in bets.items()}

    def outcome(self, facts: Facts) -> Any:
        return facts[_END]

    def _spot(self, bets: Bets) -> str | None:
        spots = [wager for wager in self._game.spot_wagers if wager in bets]
        if spots[1:]:
            raise Untabulable(Obstacle.SEVERAL_SPOTS())
        return spots[0] if spots else None

    def _turn(self, question: int) -> Turn:
        return cast(Turn, self._questions[question].turn)

    def _step_of(self, question: int) -> Decide:
        step = self._tree.step_after(self._questions[question].path, self._cards)
        earlier = self._turn(question).earlier
        return LaterDecision(step.spot, step.shown, step.hand, step.offer, earlier)

    def _added(self, question: int) -> int:
        return int(sum(self._game.costs.get(a, 0) for _, a in self._turn(question).earlier))

    def _answer(self, strategy: Strategy, view: View, question: int, level: int) -> int:
        """Every cost is whole stakes, so a stake of one chip stands for any."""
        action, _ = ask_to_decide(strategy, view, self._step(question), 1, [0, *self._costs][level])
        return list(self._turn(question).lines).index(action)

    def _usual(self, question: int) -> list[int]:
        levels, actions = range(len(self._costs) + 1), list(self._turn(question).lines)
        unstaked = actions.index(stand_in_answer(self._game, self._step(question)))
        return [*(self._answer(*self._nobody, question, level) for level in levels), unstaked]

    @cached_property
    def _nobody(self) -> tuple[Strategy, View]:
        """A player who leaves every hand to the game."""
        chip, context = self.setup.rules.chip, TableContext(0, None, 0)
        return Flat(), HandView(self._game, None, {}, 0, 0, chip, Random, context)
