"""Lists every way in which one spot's round can go, to give a card game's exact chances."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from games.cards.deck import DECK, RANKS, Card
from games.game import Outcome

MAX_STEPS = 1_000_000

Play = Callable[[], Generator[Any, Any, Sequence[Outcome]]]
Answer = Callable[[Any, int | Fraction], tuple[str, int | Fraction] | None]
"""For a decision step and the stakes added so far, the action and its cost; None for a draw."""


class _SuitRead(BaseException):
    """Not an `Exception`, so that a game's own handlers let it through."""


class _AnySuit:
    """Stands for all four cards of a rank, for as long as the game does not tell them apart."""

    def __init__(self, card: Card) -> None:
        self.rank, self.number, self.value = card.rank, card.number, card.value

    def _needs_a_suit(self, *_: object) -> NoReturn:
        raise _SuitRead

    suit = property(_needs_a_suit)
    __eq__ = __hash__ = __repr__ = _needs_a_suit


def weigh_deals(
    play: Play, decks: int | None, answer: Answer, check: Callable[[Outcome], None]
) -> dict[Outcome, int] | None:
    """Each outcome's weight, or None if there are too many deals to list.

    `check` is shown the outcome of every deal, before it is merged with others of its name.
    """
    ranks = [_AnySuit(card) for card in DECK[: len(RANKS)]]
    try:
        chances = _chances(play, ranks, decks, answer, check)
    except _SuitRead:
        chances = _chances(play, DECK, decks, answer, check)
    if chances is None:
        return None
    total = math.lcm(*(chance.denominator for chance in chances.values()))
    return {outcome: int(chance * total) for outcome, chance in chances.items()}


def _chances(
    play: Play,
    kinds: Sequence[object],
    decks: int | None,
    answer: Answer,
    check: Callable[[Outcome], None],
) -> dict[Outcome, Fraction] | None:
    """A generator cannot be copied, so the round is played from its start for each run of cards."""
    each, gone = len(DECK) // len(kinds) * (decks or 1), decks is not None
    ways_by_size: dict[tuple[Outcome, int], int] = defaultdict(int)
    waiting: list[tuple[tuple[int, ...], int]] = [((), 1)]
    steps_left = MAX_STEPS
    while waiting:
        (dealt, ways), steps = waiting.pop(), play()
        reply: object = None
        used, added = 0, Fraction(0)
        try:
            while True:
                if (steps_left := steps_left - 1) < 0:
                    return None
                if decided := answer(steps.send(reply), added):
                    reply, added = decided[0], added + decided[1]
                elif used < len(dealt):
                    reply, used = kinds[dealt[used]], used + 1
                else:
                    break
        except StopIteration as end:
            check(end.value[0])
            ways_by_size[end.value[0], used] += ways
            continue
        for kind in reversed(range(len(kinds))):
            if left := each - gone * dealt.count(kind):
                waiting.append(((*dealt, kind), ways * left))
    cards, chances = each * len(kinds), dict[Outcome, Fraction]()
    for (outcome, size), ways in ways_by_size.items():
        chance = Fraction(ways, math.perm(cards, size) if gone else cards**size)
        chances[outcome] = chances.get(outcome, 0) + chance
    return chances
