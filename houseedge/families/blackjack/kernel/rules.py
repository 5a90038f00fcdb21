"""Blackjack's rules as lookup tables. Each entry is asked of `BlackjackRules`, and none is typed.

Hands are numbered, and cards are columns from the ace to the ten. A *plane* has a byte for each
column and hand: in the first ten columns, the hand that the card leads to.
"""

from functools import lru_cache

import numpy as np

from games.blackjack.analyser.shoes import CARDS
from games.blackjack.game import SpotResult, spot_result
from games.blackjack.rules import (
    ACTIONS,
    EMPTY,
    INSURANCE_PAYS,
    INSURE,
    SURRENDER_ODDS,
    BlackjackRules,
    HandState,
    add,
    half_of,
)
from games.cards.counts import CountSystem
from games.cards.game import DECLINE
from houseedge.families.cards.counting import count_scale
from houseedge.stats.columns import Array

ANSWERS = (*ACTIONS, INSURE, DECLINE)
STAND, HIT, DOUBLE, SPLIT, SURRENDER, INSURES, DECLINES = range(len(ANSWERS))

COLUMNS, HANDS = 11, 256
PLANE = COLUMNS * HANDS
FINISHED = 10
"""The column that says, where play is over, as which hand it is settled. Elsewhere it is 0."""
UNASKED, DEALER, FACTS, DEALT = range(SURRENDER + 1, SURRENDER + 5)
"""The planes, after one for each action: what is known of play before any strategy is asked, the
dealer's play, facts, and the hand that two cards make. A hand that takes no card leads to itself.
"""
SITUATION, HALF, STAKES, STANDING, LIVE, NATURAL, OFFERS = 0, 5, 6, 7, 8, 9, 10
"""The columns of facts. `SITUATION` plus the number of hands gives a choice's number, or 0.
`STAKES` is 1 for a doubled hand, and a `LIVE` hand makes the dealer draw."""
MAY_HIDE_NATURAL, OFFERS_SURRENDER, OFFERS_INSURANCE = 1, 2, 4
"""The bits of `OFFERS`, for the dealer's one-card hand."""

EVEN, NATURAL_WINS, SURRENDERED = 8, 17, 18
"""A spot's result is `EVEN` plus the stakes that it won, or one of the other two."""
INSURANCE_LOSES, INSURANCE_WINS, RESULTS = 19, 38, 57
"""Insurance adds one of the first two to the result."""
FIXED_POINT = 40

_BUST = HandState(22, size=3)
_Numbered = tuple[HandState, int]
"""A hand and its stakes: 1, 2 once doubled, or 0 once surrendered."""


class RuleTables:
    """`planes` and `wins` are for the kernel. The rest turns its numbers back into the game's."""

    def __init__(self, rules: BlackjackRules) -> None:
        self._rules = rules
        self.hands: list[_Numbered] = [(EMPTY, 1)]
        self._numbers = {self.hands[0]: 0}
        self.situations: list[tuple[HandState, tuple[str, ...]]] = [(EMPTY, ())]
        """Each hand that leaves a choice, with the actions that the rules allow it."""
        self.only_situation_of: dict[int, int] = {}
        """By situation: its hand, if that has the same choices however often the spot has split."""
        self.planes = np.zeros((DEALT + 1, COLUMNS, HANDS), np.uint8)
        for number, (hand, stakes) in enumerate(self.hands):  # the list grows meanwhile
            self._add_rows(number, hand, stakes)
        hits = self.planes[HIT]
        self.planes[DEALT, :, : len(CARDS)] = hits[:, hits[: len(CARDS), 0]]
        self.wins = np.zeros((HANDS, HANDS), np.int8)
        """By the dealer's hand and the player's: what it adds to the spot's result."""
        for number, (dealer, stakes) in enumerate(self.hands):
            if stakes == 1 and not dealer.split:
                self.wins[number, : len(self.hands)] = [self._win(*h, dealer) for h in self.hands]
        self.results = list(map(self._result, range(RESULTS)))

    def number(self, hand: HandState, stakes: int = 1) -> int:
        if hand.bust or stakes == 2:  # nothing but the total matters any more
            hand = _BUST if hand.bust else HandState(hand.total, size=3)
        if (hand, stakes) not in self._numbers:
            self._numbers[hand, stakes] = len(self.hands)
            self.hands.append((hand, stakes))
        return self._numbers[hand, stakes]

    def _add_rows(self, number: int, hand: HandState, stakes: int) -> None:
        rules, rows = self._rules, self.planes[:, :, number]
        rows[:FACTS, :FINISHED] = number
        rows[STAND, FINISHED], rows[SURRENDER, FINISHED] = number, self.number(_BUST, 0)
        over = stakes != 1 or hand.bust
        if not over:
            rows[HIT, :FINISHED] = [self.number(add(hand, value)) for value in CARDS]
            rows[DOUBLE, :FINISHED] = [self.number(add(hand, value), 2) for value in CARDS]
        rows[DEALER] = rows[HIT if not over and rules.dealer_hits(hand) else STAND]
        facts = rows[FACTS]
        sizes = list(range(2, rules.split_hands + 1)) if hand.split else [1]
        for hands in sizes:
            if not over and hand.size >= 2 and (allowed := rules.allowed(hand, hands)):
                if self.situations[-1] != (hand, allowed):
                    self.situations.append((hand, allowed))
                facts[SITUATION + hands] = len(self.situations) - 1
        if len(situations := {int(facts[SITUATION + hands]) for hands in sizes}) == 1:
            self.only_situation_of[situations.pop()] = number
        if not facts[SITUATION:HALF].any():
            rows[UNASKED] = rows[STAND]
        facts[HALF] = self.number(half_of(hand)) if hand.pair else 0
        facts[STAKES], facts[NATURAL] = stakes == 2, hand.natural
        facts[STANDING], facts[LIVE] = not hand.bust, not (hand.bust or hand.natural)
        if hand.size == 1:
            early = rules.surrender == "early" and rules.peeks_under(hand.total)
            hides = any(add(hand, value).natural for value in CARDS)
            facts[OFFERS] = (
                MAY_HIDE_NATURAL * hides + OFFERS_SURRENDER * early + OFFERS_INSURANCE * hand.soft
            )

    def _win(self, hand: HandState, stakes: int, dealer: HandState) -> int:
        if not stakes:
            return SURRENDERED - EVEN
        odds = self._rules.odds(hand, dealer)
        return NATURAL_WINS - EVEN if hand.natural and odds else stakes * int(odds)

    def _result(self, number: int) -> SpotResult:
        insured, plain = divmod(number, INSURANCE_LOSES)
        special = {NATURAL_WINS: self._rules.pays, SURRENDERED: SURRENDER_ODDS}
        odds = special.get(plain, plain - EVEN)
        return spot_result(odds, plain == NATURAL_WINS, (0, -1, INSURANCE_PAYS)[insured])


@lru_cache(maxsize=32)
def rule_tables(rules: BlackjackRules) -> RuleTables:
    return RuleTables(rules)


@lru_cache(maxsize=32)
def true_count_lines(system: CountSystem, decks: int) -> Array:
    """By the number of unseen cards: `a, b`, where the true count is `a * sum + b >> FIXED_POINT`.

    The exact value is a multiple of `1 / over` before it is rounded down. Adding half of that
    keeps the rounding of `a` and `b` from ever taking it past a whole number.
    """
    scale, start, lines = count_scale(system), system.running([], decks), []
    for unseen in range(52 * decks + 1):
        times, plus, over = system.conversion(max(unseen, 1))
        offset, over = int((start * times + plus) * scale), over * scale
        lines.append(((times << FIXED_POINT) // over, (2 * offset + 1 << FIXED_POINT - 1) // over))
    return np.array(lines, np.int64)
