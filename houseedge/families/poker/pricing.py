"""The exact price of a strategy's own `act`, and where it loses most against best play.

Each choice costs what best play from there is worth, less what it is worth itself with best play
afterwards. Over the positions that the rule reaches, these add up to all that it gives away.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import attrs
import cloudpickle
import numpy as np

from agents.dealing import HandView, chosen_action
from agents.strategies.combined import Combined
from agents.strategies.wrapper import Wrapper, plays_own_hands, within
from agents.strategy import Strategy
from agents.strategy_calls import explain
from games.cards.deck import Card
from games.errors import InputError
from games.game import Outcome
from games.poker.draw import DrawPoker
from games.poker.game import Poker, PokerHand, TooLargeToSolve
from games.poker.hands import HIGH_CARD, HandRank, Made
from games.poker.stud import StudPoker
from houseedge.display.numbers import counted
from houseedge.display.results import Record
from houseedge.display.terminal import progress_bar
from houseedge.engines.purity.memory import memory_read_by_act
from houseedge.families.poker import draw_solver, stud_solver
from houseedge.families.poker.layout import Layout
from houseedge.families.poker.positions import (
    SWAPS,
    all_sets,
    classes_of,
    indexes,
    masks_of,
    suit_swaps,
)
from houseedge.families.poker.stud_passes import Passes, Reached, Rows
from houseedge.stats.columns import Array

MOST_UNMERGED = 50_000
"""With more positions, a stud game's are merged by pattern of suits if the rule allows."""
_BEST, _READS_CARDS, _UNKNOWN = -1, -2, -3
_BATCH = 10_000


@attrs.frozen
class Mistake(Record):
    """One kind of hand with which a rule of poker departs from best play.

    Attributes:
        stage: The name of the stage.
        hands: What the player has, such as `pair of fours`.
        action: What the rule does.
        best: What best play does.
        probability: The chance that it happens in a round.
        cost: What it adds to the house edge.
        example: The hand on which it costs most.
    """

    stage: str
    hands: str
    action: str
    best: str
    probability: float
    cost: float
    example: str


class Price(NamedTuple):
    outcomes: Mapping[Outcome, int]
    reached: Reached | None
    mistakes: tuple[Mistake, ...]


class _TellsSuitsApart(Exception):
    pass


class _Asker:
    """Puts hands to a strategy, and sees that its answers depend on nothing else."""

    def __init__(self, game: Poker, strategy: Strategy) -> None:
        self._strategy, self._name = strategy, type(strategy).__name__
        self._view = HandView(game, None, {}, 0, 1, Fraction(1), lambda: random.Random(0))
        self._view.spot = game.usual_wager
        self._state = self._pickled()
        for part in filter(plays_own_hands, within(strategy)):
            self._name = type(part).__name__
            if isinstance(part, Combined):
                raise InputError(
                    f"{self._name} has each hand played by the part that bet on it, so it has "
                    "no exact price; give one part alone, or simulate it"
                )
            if type(part).act is not Wrapper.act and (memory := memory_read_by_act(part)):
                raise self._refusal(f"reads {min(memory)!r}, which changes from round to round")

    def _pickled(self) -> bytes:
        return bytes(cloudpickle.dumps((vars(self._strategy), random.getstate())))

    def ask(self, hand: PokerHand) -> int:
        """The number of the action."""
        try:
            action = chosen_action(self._strategy, self._view, hand, hand.allowed)
        except Exception as error:
            raise InputError(f"strategy {self._name} failed on {hand}: {explain(error)}") from error
        if self._view._reads:
            raise self._refusal("goes by the money, the round, the cards seen or chance")
        return _BEST if action is None else hand.allowed.index(action)

    def check_memory(self) -> None:
        if self._pickled() != self._state:
            raise self._refusal("changes the strategy's attributes, or goes by chance")

    def _refusal(self, what: str) -> InputError:
        return InputError(
            f"{self._name}.act() {what}, so it has no exact price; go by the hand alone, "
            "or simulate it"
        )


class _Mistakes:
    def __init__(self) -> None:
        self._found: dict[tuple[str, str, str, str], tuple[float, float, float, str]] = {}

    def add(
        self,
        kind: tuple[str, str, str, str],
        chance: float,
        cost: float,
        worst: float,
        hand: object,
    ) -> None:
        chances, costs, most, example = self._found.get(kind, (0, 0, 0, ""))
        example = str(hand) if worst > most else example
        self._found[kind] = chances + chance, costs + cost, max(most, worst), example

    def dearest_first(self) -> tuple[Mistake, ...]:
        found = (
            Mistake(*kind, float(p), float(c), e) for kind, (p, c, _, e) in self._found.items()
        )
        return tuple(sorted(found, key=lambda each: -each.cost))


def price(game: Poker, strategy: Strategy) -> Price:
    asker = _Asker(game, strategy)
    if isinstance(game, DrawPoker):
        return _price_holds(game, asker)
    assert isinstance(game, StudPoker)
    merged, whole = Layout(game.rules), Layout(game.rules, symmetric=False)
    merged.check_size(game.name)
    if max(map(whole.rough_slots, range(whole.last + 1))) > MOST_UNMERGED:
        try:
            return _StudRule(game, asker, merged).price()
        except _TellsSuitsApart:
            pass
    try:
        whole.check_size(game.name)
    except TooLargeToSolve:
        raise InputError(
            f"act() treats some suit unlike the others, and {game.name} has too many hands to "
            "ask about each; treat all suits alike, or simulate it"
        ) from None
    return _StudRule(game, asker, whole).price()


def _in_batches(count: int) -> Iterator[slice]:
    with progress_bar(True, count, "hands") as advance:
        for start in range(0, count, _BATCH):
            yield slice(start, start + _BATCH)
            advance(min(_BATCH, count - start))


def _kind(hand: Made) -> str:
    return str(Made(hand.category, hand.heights[:1] if len(hand.heights) > 1 else ()))


class _WatchedHand(PokerHand):
    """Notes whether its cards are looked at."""

    looked_at = False

    def __getattribute__(self, name: str) -> Any:
        if name in ("cards", "common", "dealer"):
            vars(self)["looked_at"] = True
        return super().__getattribute__(name)


class _StudRule:
    def __init__(self, game: StudPoker, asker: _Asker, layout: Layout) -> None:
        self._game, self._asker, self._layout = game, asker, layout
        self._scores = scores = stud_solver.solution_of(game.rules, game.name).scores
        self._ranks = [HandRank(hand, game.rules.ranking) for hand in scores.hands]
        self._kinds, self._kind_of = np.unique([*map(_kind, scores.hands)], return_inverse=True)
        self._by_rank: dict[tuple[int, int], Array] = {}
        """By stage, betting and strength: the answer, if it was given without seeing the cards."""
        self._mistakes = _Mistakes()

    def price(self) -> Price:
        passes = Passes(self._layout, self._scores)
        passes.backwards()
        reached = passes.forwards(rule=self._take_over)
        self._asker.check_memory()
        outcomes = stud_solver.outcomes_of(self._game.rules, reached)
        return Price(outcomes, reached, self._mistakes.dearest_first())

    def _take_over(self, stage: int, rows: Rows, reach: Array, actions: Array) -> None:
        for betting, moves in enumerate(self._game.rules.moves[stage]):
            if len(moves) > 1 and len(live := np.flatnonzero(reach[:, betting])):
                best, answers = actions[live, betting], self._answers(stage, betting, rows, live)
                actions[live, betting] = chosen = np.where(answers == _BEST, best, answers)
                after = np.array(moves)
                gaps = rows.values[live, after[best]] - rows.values[live, after[chosen]]
                worse = gaps > 0
                erring = live[worse], reach[live[worse], betting], gaps[worse]
                self._note(stage, betting, rows, *erring, chosen[worse], best[worse])

    def _hands(
        self,
        stage: int,
        betting: int,
        sets: Sequence[Array],
        strengths: Array,
        kind: type[PokerHand] = PokerHand,
    ) -> Iterator[PokerHand]:
        blank, deck = self._game.hand_of(stage, betting, ()), np.array(self._game._deck, object)
        cards = (map(tuple, deck[each[:, ::-1]].tolist()) for each in sets)
        for own, common, dealer, strength in zip(*cards, strengths.tolist(), strict=True):
            hand = kind(
                own, dealer, blank.allowed, common, blank.stage, blank.staked, betting, self._game
            )
            object.__setattr__(hand, "rank", self._ranks[strength])
            yield hand

    def _in_rows(
        self, stage: int, betting: int, rows: Rows, at: Array, kind: type[PokerHand] = PokerHand
    ) -> Iterator[PokerHand]:
        sets = self._layout.cards_in(stage, rows.block, at)
        return self._hands(stage, betting, sets, rows.strengths[at], kind)

    def _answers(self, stage: int, betting: int, rows: Rows, live: Array) -> Array:
        layout, ask, strengths = self._layout, self._asker.ask, rows.strengths[live]
        by_rank = self._by_rank.setdefault((stage, betting), np.full(len(self._ranks), _UNKNOWN))
        unknown = live[by_rank[strengths] == _UNKNOWN]
        new, firsts = np.unique(rows.strengths[unknown], return_index=True)
        watched = self._in_rows(stage, betting, rows, unknown[firsts], _WatchedHand)
        for strength, hand in zip(new, watched, strict=True):
            answer = ask(hand)
            by_rank[strength] = _READS_CARDS if vars(hand).get("looked_at") else answer
        if len(new):
            self._asker.check_memory()
        answers: Array = by_rank[strengths]
        if not len(each := np.flatnonzero(answers == _READS_CARDS)):
            return answers
        if not layout.is_stored(stage):
            raise InputError(
                f"the stage {self._game.rules.stages[stage].name} has too many positions to ask "
                "about each; there, have act() go by hand.rank alone or return None, or simulate it"
            )
        for batch in _in_batches(len(each)):
            at = live[each[batch]]
            answers[each[batch]] = found = [*map(ask, self._in_rows(stage, betting, rows, at))]
            if layout.symmetric:
                sets = layout.cards_in(stage, rows.block, at)
                for swap in suit_swaps(layout.deck)[1:]:
                    swapped = [np.sort(swap[cards]) for cards in sets]
                    hands = self._hands(stage, betting, swapped, rows.strengths[at])
                    if [*map(ask, hands)] != found:
                        raise _TellsSuitsApart
        return answers

    def _note(
        self,
        stage: int,
        betting: int,
        rows: Rows,
        at: Array,
        reach: Array,
        gaps: Array,
        chosen: Array,
        best: Array,
    ) -> None:
        layout, about = self._layout, self._game.rules.stages[stage]
        chances = reach * layout.ways_after(stage) / layout.ways_after(-1)
        costs = gaps / (layout.ways_after(stage) * self._scores.scale)
        kinds = self._kind_of[rows.strengths[at]]
        keys = (kinds * len(about.actions) + chosen) * len(about.actions) + best
        for key in np.unique(keys):
            alike = np.flatnonzero(keys == key)
            worst = alike[costs[alike].argmax()]
            [example] = self._in_rows(stage, betting, rows, at[[worst]])
            did, should = (about.actions[each[worst]].name for each in (chosen, best))
            kind = about.name, str(self._kinds[kinds[worst]]), did, should
            cost = chances[alike] @ costs[alike]
            self._mistakes.add(kind, chances[alike].sum(), cost, costs[worst], example)


def _price_holds(game: DrawPoker, asker: _Asker) -> Price:
    solution = draw_solver.solution_of(game.rules, game.name)
    deck, size = game._deck, solution.size
    classes, hands, swaps = classes_of(deck, size), all_sets(len(deck), size), suit_swaps(deck)
    worth, numbers = solution.worth(classes.sets), np.arange(len(classes.sets))
    best, bits = solution.best_holds(worth), np.arange(size)[::-1]

    def dealt(cards: list[int]) -> PokerHand:
        return game.hand_of([deck[card] for card in cards])

    def holds_of(sets: Array) -> tuple[Array, Array]:
        """Each hand's class, and the rule's hold as it would be of the class's own hand."""
        answers = np.empty(len(sets), np.int64)
        for batch in _in_batches(len(sets)):
            answers[batch] = [asker.ask(dealt(cards)) for cards in sets[batch].tolist()]
            asker.check_memory()
        number, swap = np.divmod(classes.codes[indexes(sets)], SWAPS)
        held = masks_of(swaps[swap[:, None], sets][..., None]) * (answers[:, None] >> bits & 1)
        holds = ((held.sum(axis=1)[:, None] >> classes.sets[number] & 1) << bits).sum(axis=1)
        return number, np.where(answers == _BEST, best[number], holds)

    dealt_as, holds = holds_of(hands)
    weights = np.zeros(worth.shape, np.int8)
    np.add.at(weights, (holds, dealt_as), 1)
    mistakes, gaps = _Mistakes(), (worth[best, numbers] - worth) / solution.unit
    for hold, number in np.argwhere(weights * gaps).tolist():
        hand, chance = dealt(classes.sets[number].tolist()), weights[hold, number] / len(hands)
        did, should = (_held(game, hand._held(each)) for each in (hold, best[number]))
        kind = hand.stage, str(hand.rank.category), did, should
        mistakes.add(kind, chance, chance * gaps[hold, number], gaps[hold, number], hand)
    outcomes = solution.outcomes_of(solution.ends(classes.sets, weights))
    return Price(outcomes, None, mistakes.dearest_first())


@lru_cache(maxsize=2**16)
def _held(game: DrawPoker, cards: tuple[Card, ...]) -> str:
    """The kind of hold, such as `hold pair` or `hold 4 suited cards`."""
    ranking = game.rules.ranking
    natural = [card for card in cards if not ranking.is_wild(card)]
    if not cards:
        return "hold nothing"
    if (
        made := ranking.best(cards if len(cards) == ranking.size else natural)
    ).category != HIGH_CARD:
        kind = made.category
    else:
        suited = len(natural) > 1 and len({str(card.suit) for card in natural}) == 1
        kind = counted(len(natural), f"{'suited ' * suited}card") if natural else ""
    wilds = len(cards) - len(natural) if len(cards) < ranking.size else 0
    return f"hold {' and '.join(filter(None, [kind, counted(wilds, 'wild') * bool(wilds)]))}"
