"""Draw poker against a paytable, as at video poker: hold any of the cards, and draw the rest."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import attrs

from games.cards.deck import Card
from games.cards.game import Decide, Draw, Round
from games.money import Amount
from games.poker.game import Poker, PokerHand, PokerResult, hold_name, poker_result
from games.poker.hands import Made, Ranking

HAND, STAGE, NOTHING = "hand", "draw", "nothing"


@attrs.frozen
class PayLine:
    """A line of the paytable, which `pays` "for 1". A part that is None fits any hand."""

    name: str
    pays: Amount
    category: str | None = None
    heights: frozenset[int] | None = None
    """Of the hand's weightiest card: its set, or the top of its straight."""
    kickers: frozenset[int] | None = None
    """Of the next weightiest."""
    wilds: frozenset[int] | None = None
    """How many wild cards it may have."""

    def fits(self, made: Made, wilds: int) -> bool:
        first, second, *_ = *made.heights, 0, 0
        return (
            self.category in (None, made.category)
            and (self.heights is None or first in self.heights)
            and (self.kickers is None or second in self.kickers)
            and (self.wilds is None or wilds in self.wilds)
        )


@attrs.frozen(cache_hash=True)
class DrawRules:
    deck: tuple[Card, ...]
    ranking: Ranking
    lines: tuple[PayLine, ...]

    @cached_property
    def results(self) -> tuple[PokerResult, ...]:
        """For each line, and last for a hand that fits none."""
        paid = (poker_result(line.pays - 1, line.name) for line in self.lines)
        return (*paid, poker_result(-1, NOTHING))

    @cached_property
    def _best_first(self) -> list[tuple[int, PayLine]]:
        return sorted(enumerate(self.lines), key=lambda each: -each[1].pays)

    def line_of(self, cards: Sequence[Card]) -> int:
        return self.line_for(self.ranking.readings(cards), sum(map(self.ranking.is_wild, cards)))

    def line_for(self, readings: Sequence[Made], wilds: int) -> int:
        """The number of the best paid line that a hand fits, and of equals the first."""
        for number, line in self._best_first:
            for made in readings:
                if line.fits(made, wilds):
                    return number
        return len(self.lines)


class DrawPoker(Poker):
    wagers = spot_wagers = (HAND,)
    _most_added = 0
    outcomes = Poker.outcomes  # or else a class with its own `play` would list its deals

    def __init__(self, name: str, rules: DrawRules) -> None:
        super().__init__(name, rules.deck, rules.ranking)
        self.rules, self._results = rules, rules.results
        self.max_spots = min(self.max_spots, len(rules.deck) // (2 * rules.ranking.size))
        self._holds = tuple(map(hold_name, range(2**rules.ranking.size)))

    def hand_of(self, cards: Sequence[Card]) -> PokerHand:
        return PokerHand(self._in_order(cards), (), self._holds, (), STAGE, 1, 0, self)

    def play(self, spots: int) -> Round:
        results, size = [], self.rules.ranking.size
        for spot in range(spots):
            cards: list[Card] = []
            while len(cards) < size:
                cards.append((yield Draw(spot)))
            hand = self.hand_of(cards)
            held = self._holds.index((yield Decide(spot, hand)))
            cards = list(hand._held(held))
            while len(cards) < size:
                cards.append((yield Draw(spot)))
            results.append(self.rules.results[self.rules.line_of(cards)])
        return results

    def most_won(self, wager: str) -> Fraction:
        return max(Fraction(0), *(result.odds for result in self.rules.results))
