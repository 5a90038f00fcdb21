"""Blackjack's rules as lookup tables. Each entry is asked of `BlackjackRules`, and none is typed.

Hands are numbered, and cards are columns from the ace to the ten. A *plane* has a byte for each
column and hand: in the first ten columns, the hand that the card leads to.
"""

from functools import cache, lru_cache
from itertools import product

import numpy as np

from games.blackjack.analyser.shoes import CARDS, column
from games.blackjack.game import Blackjack, SpotResult, spot_result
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
from games.blackjack.side_bets import USUAL_PAYS, three_card_prize, two_card_prizes
from games.cards.counts import CountSystem
from games.cards.deck import DECK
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
PEEKS, MAY_HIDE_NATURAL, OFFERS_SURRENDER, OFFERS_INSURANCE, RETURNS_RAISES = 1, 2, 4, 8, 16
"""The bits of `OFFERS`, for the dealer's one-card hand."""

RANK_AT, FACE_AT = 8, 16
"""A card in the shoe is its column, with its rank and its place in `DECK` from these bits up."""
PRIZES = tuple(product(*(range(1 + len(pays)) for pays in USUAL_PAYS.values())))
"""All that the side bets can win together. The kernel knows each by its place here."""
BY_TWO_CARDS = 2 * 13**3
"""Where the second part of `prize_table` starts."""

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
        """Hands that play and pay alike share a number, so that the numbers fit in a byte."""
        charlie = self._rules.charlie
        if hand.bust:
            hand = _BUST
        elif stakes == 1 and self._rules.is_charlie(hand):
            hand = HandState(21, size=charlie or 0)
        elif stakes == 2 or (hand.total == 21 and not hand.natural):
            hand = HandState(max(hand.total, 16), size=3)  # a dealer never stands on less than 17
        elif hand.size > 2:
            hand = hand._replace(size=hand.size if charlie else 3, split_ace=False)
        if (hand, stakes) not in self._numbers:
            self._numbers[hand, stakes] = len(self.hands)
            self.hands.append((hand, stakes))
        return self._numbers[hand, stakes]

    def _add_rows(self, number: int, hand: HandState, stakes: int) -> None:
        rules, rows = self._rules, self.planes[:, :, number]
        rows[:FACTS, :FINISHED] = number
        rows[STAND, FINISHED], rows[SURRENDER, FINISHED] = number, self.number(_BUST, 0)
        over = stakes != 1 or rules.is_decided(hand)
        if not over:
            rows[HIT, :FINISHED] = [self.number(add(hand, value)) for value in CARDS]
            rows[DOUBLE, :FINISHED] = [self.number(add(hand, value), 2) for value in CARDS]
        rows[DEALER] = rows[STAND]
        if not over and rules.dealer_hits(hand):  # who never makes a Charlie
            rows[DEALER] = [*(self.number(add(hand, value, 3)) for value in CARDS), 0]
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
        facts[STANDING] = not rules.is_decided(hand)
        facts[LIVE] = facts[STANDING] and not hand.natural
        if hand.size == 1:
            peeks = rules.peeks_under(hand.total)
            facts[OFFERS] = (
                PEEKS * peeks
                + MAY_HIDE_NATURAL * any(add(hand, value).natural for value in CARDS)
                + OFFERS_SURRENDER * (peeks and rules.surrenders_early(hand.total))
                + OFFERS_INSURANCE * hand.soft
                + RETURNS_RAISES * (not peeks and rules.spares_raises(hand.total))
            )

    def allowed(self, situation: int, up: int) -> tuple[str, ...]:
        """The actions of a situation against the up card in this column."""
        actions, surrenders = self.situations[situation][1], self._rules.surrenders_against
        return tuple(a for a in actions if a != ACTIONS[SURRENDER] or surrenders(CARDS[up]))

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


def shoe_of(decks: int | None) -> Array:
    """Before it is shuffled; one deck, if it is infinite."""
    cards = [
        column(card.value) + (card.number - 1 << RANK_AT) + (face << FACE_AT)
        for face, card in enumerate(DECK)
    ]
    return np.array(cards * (decks or 1), np.uint32)


@cache
def prize_table() -> Array:
    """Two numbers whose sum is a place in `PRIZES`.

    The first goes by whether three cards are suited, and by their ranks. The second goes by whether
    the dealer has a natural, and by the spot's two cards.
    """
    places, ranks, no_yes = {each: n for n, each in enumerate(PRIZES)}, range(1, 14), (False, True)
    threes = (three_card_prize(*each, s) for s in no_yes for each in product(ranks, repeat=3))
    twos = (two_card_prizes(*each, n) for n in no_yes for each in product(DECK, repeat=2))
    return np.array([places[n, 0, 0] for n in threes] + [places[0, *n] for n in twos], np.uint8)


def side_odds_of(game: Blackjack, wager: str) -> list[int]:
    """A side bet's net odds for each of the `PRIZES`."""
    return [game.net(wager, 1, spot_result(0, False, 0, prizes)) for prizes in PRIZES]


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
