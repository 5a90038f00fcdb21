"""Blackjack's rounds, for a traced strategy.

The kernel's `play_round` deals them, from a table that has basic strategy and no other answers. So
it stops at each of the strategy's questions, and deals the round again with the answers so far.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np

from agents.dealing import chosen_action, insures
from agents.strategies.wrapper import plays_own_hands
from agents.strategy import Strategy
from games.blackjack.analyser.shoes import CARDS
from games.blackjack.game import Blackjack, BlackjackHand
from games.blackjack.rules import INSURANCE_COST, SURRENDER
from games.blackjack.side_bets import SIDE_BETS
from games.settlement import Bets, winnings
from houseedge.engines.proxies.numbers import Int
from houseedge.engines.proxies.traced import (
    OutcomeProxy,
    Traced,
    concrete,
    give_operators,
    pinned,
)
from houseedge.engines.table.compiling import draw, inlined, internal, unshared
from houseedge.engines.table.dealt import DECIDE, GIVE_UP, NO_ANSWER, SETTLE, deals
from houseedge.engines.table.sessions import MISSING
from houseedge.engines.tabulator.dealers import Facts, ViewOf, item, winnings_at
from houseedge.families.blackjack.kernel import layout as at, rules as of
from houseedge.families.blackjack.kernel.engine import tables_of
from houseedge.families.blackjack.kernel.layout import Tables, Workspace
from houseedge.families.blackjack.kernel.lookups import new_workspace, prizes_at, rank_at, shuffle
from houseedge.families.blackjack.kernel.questions import MAX_STAKE, VALUES, Answers, cards_in
from houseedge.families.blackjack.kernel.rounds import STOPPED, play_round
from houseedge.families.cards.counting import OWN_FACTS, SEEN, SHUFFLES, ShoeDealer
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array

_MOST_SPOTS = Blackjack.max_spots
# The facts, after the cards seen: what is placed, a question, and each spot's stake and result.
_BALANCE, _PLAYS, _SPOTS, _SPOT, _ADDED, _SITUATION, _UP, _SHORT, _CARDS, _STAKES = range(
    OWN_FACTS, OWN_FACTS + 10
)
_RESULTS = _STAKES + _MOST_SPOTS
_PRIZES = _RESULTS + _MOST_SPOTS
_INSURANCE = 0
"""In place of a situation."""
_USUAL = len(of.ANSWERS)
"""The answer that leaves a hand to basic strategy."""
_CARDS_AT_ONCE = 40


class Felt(NamedTuple):
    """`table.entries` has one order, which each round fills in."""

    table: Tables
    seat: Workspace
    seen: Array
    """In the rounds before this one."""
    order: int
    own_play: int

    def copy(self) -> "Felt":
        return self._replace(
            table=self.table._replace(entries=unshared(self.table.entries)),
            seat=new_workspace(self.table.size),
            seen=unshared(self.seen),
        )


@inlined
def _open(felt: Felt, key: np.uint64, round: int, facts: Array) -> None:
    now = felt.seat.now
    shuffles = round == 1 or now[at.NEXT_CARD] >= felt.table.cut
    if shuffles:
        now[at.SHOE] = 1 if round == 1 else now[at.SHOE] + 1
        now[at.READY] = now[at.NEXT_CARD] = 0
    for rank in range(SEEN):
        facts[rank] = felt.seen[rank] = 0 if shuffles else felt.seen[rank]


@inlined
def _take_order(felt: Felt, facts: Array) -> bool:
    """False if a stake is too large."""
    entries, fits = felt.table.entries, True
    entries[felt.table.first_node + at.PLAY] = (
        felt.own_play if facts[_PLAYS] else felt.table.basic_play
    )
    for spot in range(facts[_SPOTS]):
        entries[felt.order + at.STAKE + 2 * spot] = stake = facts[_STAKES + spot]
        # Of a spot's nets, a round reads only what its insurance would cost.
        nets = entries[felt.order + at.NETS + 2 * spot]
        entries[nets + of.EVEN + of.INSURANCE_LOSES] = -(stake // 2)
        fits &= stake <= MAX_STAKE
    return fits


@inlined
def _shuffle_on(felt: Felt, key: np.uint64) -> None:
    now, table = felt.seat.now, felt.table
    key = draw(key, now[at.SHOE])
    more = _CARDS_AT_ONCE if table.cut > 1 else _CARDS_AT_ONCE // 4
    shuffle(table.deck, table.tags, table.size, felt.seat, key, int(np.int64(more)))


@inlined
def _show_question(felt: Felt, facts: Array) -> None:
    now, table = felt.seat.now, felt.table
    question = now[at.QUESTION] - felt.own_play - at.FIRST_SITUATION
    facts[_SITUATION] = _INSURANCE if question < 0 else question // (2 * len(CARDS))
    facts[_UP], facts[_SHORT] = question // 2 % len(CARDS), question % 2
    facts[_SPOT], facts[_ADDED], facts[_CARDS] = now[at.SPOT], now[at.ADDED], now[at.CARDS]
    for rank in range(SEEN):  # a refill leaves only this round's cards as seen
        facts[rank] = felt.seen[rank] * (now[at.PLACE] <= table.size)
    for place in range(now[at.START], now[at.PLACE]):
        facts[rank_at(felt.seat.cards, place)] += not (table.peeks and place == now[at.HOLE])


@internal
def _play(felt: Felt, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    table, seat, now, own = felt.table, felt.seat, felt.seat.now, facts[_SPOTS]
    if answer == NO_ANSWER:
        now[at.START], now[at.NODE], now[at.ORDER] = now[at.NEXT_CARD], table.first_node, felt.order
        now[at.ANSWERED] = 0
        if not _take_order(felt, facts):
            return GIVE_UP
    elif now[at.ANSWERED] == at.MAX_ANSWERS:
        return GIVE_UP
    else:
        usual = table.entries[now[at.QUESTION] - felt.own_play + table.basic_play]
        now[at.ANSWERS + now[at.ANSWERED]] = usual if answer == _USUAL else answer + 1
        now[at.ANSWERED] += 1
    others = table.other_players if own else max(table.other_players, 1)
    while True:
        now[at.BALANCE], now[at.ASKED] = facts[_BALANCE], 0
        end = play_round(table, seat, others, others + own)
        if end != STOPPED:
            break
        if now[at.STATUS] == MISSING:
            _show_question(felt, facts)
            return DECIDE
        no_discards = table.size and now[at.READY] >= table.size + now[at.START]
        if now[at.STATUS] != at.OUT_OF_CARDS or no_discards:
            return GIVE_UP
        _shuffle_on(felt, key)
    first = others * (own > 0)
    for spot in range(max(own, 1)):
        facts[_RESULTS + spot] = seat.results[first + spot]
    facts[_PRIZES] = prizes_at(
        table, seat.cards, now[at.START], others + own, first, now[at.NATURAL]
    )
    for place in range(now[at.START], end):
        felt.seen[rank_at(seat.cards, place)] += 1
    now[at.NEXT_CARD], facts[SHUFFLES] = end, end >= table.cut
    return SETTLE


deals(Felt, _play, _open)


class _TracedHand(Traced):
    """Acts as a `BlackjackHand`. One trace serves all hands that agree on the fields read."""

    __slots__ = ("_dealer", "_facts", "_situation")

    def __init__(self, dealer: "BlackjackDealer", facts: Facts) -> None:
        self._dealer, self._facts = dealer, facts
        self._situation = situation = 2 * facts[_SITUATION] + facts[_SHORT]
        super().__init__(situation.tape, situation.term, dealer.hand(facts, concrete))

    def pinned(self) -> BlackjackHand:
        return self._dealer.hand(self._facts, pinned)

    def __getattr__(self, name: str) -> Any:
        facts, classes = self._facts, self._dealer.classes
        if name == "total":
            return item(self._dealer.totals, facts[_SITUATION])
        if name == "dealer":
            pinned(facts[_UP])
        elif name == "cards":
            pinned(facts[_CARDS])
        elif name == "ranking" or (name == "allowed" and self._dealer.by_up_card):
            pinned(item(classes(name, len(CARDS)), self._situation * len(CARDS) + facts[_UP]))
        elif name in ("soft", "pair", "split", "allowed", "near_charlie"):
            pinned(item(classes(name, 1), self._situation))
        else:
            return super().__getattr__(name)
        return getattr(self.concrete, name)


give_operators(_TracedHand, lambda operation, a, b: operation(pinned(a), pinned(b)))


class BlackjackDealer(ShoeDealer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._game = cast(Blackjack, setup.game)
        self._rules = rules = of.rule_tables(self._game.rules)
        self.outcomes = tuple(rules.results)
        self._odds = [result.odds for result in rules.results]
        self._insurance = tuple(result.insurance for result in rules.results)
        self.totals = tuple(hand.total for hand, _ in rules.situations)
        self.classes = cache(self._classes)
        self.by_up_card = self._game.rules.surrender == "early-ten"
        """Whether the up card bears on what a hand may do."""
        self._side_odds = {wager: tuple(of.side_odds_of(self._game, wager)) for wager in SIDE_BETS}

    def compiled(self) -> Felt:
        answers = Answers(self._game.rules)
        spots = [n for _ in range(_MOST_SPOTS) for n in (0, answers.add([0] * of.RESULTS))]
        order, node = answers.add([0] * at.STAKE + spots), answers.add([0] * (at.PLAY + 1))
        own_play = answers.new_play()
        table = tables_of(self.setup, answers, node)
        seat, seen = new_workspace(table.size), np.zeros(SEEN, np.int64)
        return Felt(table, seat, seen, order, own_play)

    def placed(self, strategy: Strategy, bets: Bets, balance: Any) -> dict[int, Any]:
        stakes = dict(enumerate((bets[wager] for wager in self._spots(bets)), _STAKES))
        plays = int(plays_own_hands(strategy))
        return {_BALANCE: balance, _PLAYS: plays, _SPOTS: len(stakes), **stakes}

    def decide(self, strategy: Strategy, bets: Bets, facts: Facts, view_of: ViewOf) -> int:
        """As `ask_to_decide`. The kernel asks about insurance only if it can be covered."""
        spots, raised = self._spots(bets), dict(bets)
        for spot, wager in enumerate(spots):
            added = facts[_ADDED] // 2 ** (at.ADDED_BITS * spot) % 2**at.ADDED_BITS
            insured, stakes = divmod(added, at.INSURED)
            raised[wager] += stakes * bets[wager] + insured * winnings(bets[wager], INSURANCE_COST)
        view = view_of(raised, spots[pinned(facts[_SPOT]) if spots[1:] else 0])
        if facts[_SITUATION] == _INSURANCE:
            return of.INSURES if insures(strategy, view) else of.DECLINES
        hand: Any = self.hand(facts, concrete)
        if isinstance(facts[_SITUATION], Int):
            hand = OutcomeProxy(_TracedHand(self, facts))
        legal = self._rules.allowed(concrete(facts[_SITUATION]), concrete(facts[_UP]))
        if (action := chosen_action(strategy, view, hand, legal)) is None:
            return _USUAL
        # The trace holds for every hand that allows this action, whatever else it allows.
        allows = tuple(int(action in each) for _, each in self._rules.situations)
        pinned(item(allows, facts[_SITUATION]))
        if self.by_up_card and action == SURRENDER:
            pinned(facts[_UP])
        return _USUAL if action in self._game.costs and facts[_SHORT] else of.ANSWERS.index(action)

    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        sides = (wager for wager in bets if wager in SIDE_BETS)
        nets = {w: bets[w] * item(self._side_odds[w], facts[_PRIZES]) for w in sides}
        for wager, result in zip(self._spots(bets), facts[_RESULTS:], strict=False):
            if isinstance(result, Int):
                insurance = item(self._insurance, result) * winnings(bets[wager], INSURANCE_COST)
                nets[wager] = winnings_at(bets[wager], self._odds, result) + insurance
            else:
                nets[wager] = self._game.net(wager, bets[wager], self.outcomes[result])
        return nets

    def outcome(self, facts: Facts) -> Any:
        return facts[_RESULTS]

    def hand(self, facts: Facts, real: Callable[[Any], int]) -> BlackjackHand:
        """The hand in question. `real` gives a fact's value."""
        return self._hand(*(real(facts[n]) for n in (_SITUATION, _SHORT, _UP, _CARDS)))

    def _hand(self, situation: int, short: int, up: int, cards: int = 0) -> BlackjackHand:
        state, legal = self._rules.situations[situation][0], self._rules.allowed(situation, up)
        allowed = tuple(action for action in legal if not (short and action in self._game.costs))
        return BlackjackHand(cards_in(cards), VALUES[up], allowed, state, self._game.rules)

    def _classes(self, field: str, up_cards: int) -> tuple[int, ...]:
        """For each situation, with money or short, and up card: a number for the field's value."""
        situations, numbers = range(1, len(self._rules.situations)), dict[str, int]()
        hands = (self._hand(*each) for each in product(situations, (0, 1), range(up_cards)))
        classes = (numbers.setdefault(repr(getattr(hand, field)), len(numbers)) for hand in hands)
        return (*[0] * 2 * up_cards, *classes)

    def _spots(self, bets: Bets) -> list[str]:
        return [wager for wager in self._game.spot_wagers if wager in bets]
