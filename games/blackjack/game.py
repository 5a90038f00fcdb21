"""A round of blackjack: the order in which cards are dealt and players are asked."""

import math
import re
from collections.abc import Generator, Mapping
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Any

import attrs

from games.blackjack.basic_strategy import ranking
from games.blackjack.rules import (
    DOUBLE,
    DOUBLE_ON,
    EMPTY,
    HIT,
    INSURANCE_COST,
    INSURANCE_PAYS,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDER_ODDS,
    VALUES,
    BlackjackRules,
    HandState,
    Ranker,
    add,
    half_of,
    read_odds,
)
from games.cards.deck import ACE, Value
from games.cards.game import DECLINE, CardGame, Decide, Draw, Hand, RaisedPayoff, Round, check_seats
from games.game import Outcome, Payoff, State
from games.money import Amount, ExactFraction, Number, whole
from games.settings import choice, switch
from games.settlement import winnings
from games.spellings import bare, spelling, words

_SHOWN = {value: Value(value) for value in VALUES}
_ACTION_WORDS = words(
    *(STAND, HIT, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE),
    stand="stay stick",
    hit="twist draw",
    double="doubledown dd dbl",
    split="p",
    surrender="r",
    insure="insurance",
)
_AS_WORD = {str(word): word for word in _ACTION_WORDS}
_RESULT_SYNONYMS = {
    "win": "w won wins",
    "lose": "l loss lost loses bust",
    "push": "p tie draw standoff",
    "blackjack": "bj natural",
    "surrender": "surrendered",
}
_UP, _HOLE = Draw("dealer"), Draw("dealer", face_down=True)
_to_spot = cache(Draw)
_PIPS_IN_A_DECK, _MOST_PIPS_IN_A_HAND, _MOST_PIPS_FOR_THE_DEALER = 340, 30, 26


@cache
def _as_words(actions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_AS_WORD.get(action, action) for action in actions)


@attrs.frozen(repr=False)
class BlackjackHand(Hand):
    """What a strategy's `act` is shown at blackjack.

    Attributes:
        cards: The cards' values in the order dealt, with an ace as 11.
        dealer: The value of the dealer's face-up card, from 2 to 11.
        allowed: Those of `stand`, `hit`, `double`, `split` and `surrender` that are open now.
        ranking: The allowed actions, best first by basic strategy.
    """

    _state: HandState
    _rules: BlackjackRules

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "allowed", _as_words(tuple(self.allowed)))

    @property
    def total(self) -> int:
        """The hand's total, with an ace as 11 if that does not bust it."""
        return self._state.total

    @property
    def soft(self) -> bool:
        """Whether an ace in it counts 11."""
        return self._state.soft

    @property
    def pair(self) -> int | None:
        """The value of each card if the hand is a pair, or else None."""
        return _SHOWN.get(self._state.pair)

    @property
    def split(self) -> bool:
        """Whether it comes from a split."""
        return self._state.split

    @cached_property
    def ranking(self) -> tuple[str, ...]:
        return self._ranked_by(ranking)

    def _ranked_by(self, rank: Ranker) -> tuple[str, ...]:
        allowed = tuple(map(str, self.allowed))
        return _as_words(rank(self._rules, self._state, int(self.dealer), allowed))

    def __repr__(self) -> str:
        *cards, up = ({10: "T", 11: "A"}.get(v, str(v)) for v in (*self.cards, self.dealer))
        return f"{','.join(cards)} against {up}"


@attrs.frozen(eq=False)
class SpotResult(Outcome):
    """A spot's result, over all its hands. Its name is `win`, `lose 2`, `push` and so on.

    Any winning result compares equal to `"win"`, and any losing one to `"lose"`.

    Attributes:
        odds: The net win in multiples of the first stake, without insurance.
        insurance: The net odds on the insurance: 2 if it won, -1 if it lost, and 0 if not taken.
    """

    odds: Fraction
    insurance: int = 0

    @cached_property
    def _payoff(self) -> Payoff:
        return RaisedPayoff(self.odds + self.insurance * INSURANCE_COST)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, str) and str(other) in self._names) or super().__eq__(other)

    __hash__ = Outcome.__hash__

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return _way(self.odds), self.name.partition(",")[0], self.name

    def _is_meant_by(self, other: object) -> bool:
        return isinstance(other, str) and self._name_meant_by(other) is not None

    def _fix(self, other: object) -> str:
        return f"write {name!r}" if (name := self._name_meant_by(other)) else "compare its .odds"

    def _name_meant_by(self, other: object) -> str | None:
        for name in self._names:
            if bare(other) in (bare(name), *_RESULT_SYNONYMS.get(name, "").split()):
                return name
        return None


def _way(odds: Amount) -> str:
    return "push" if not odds else "win" if odds > 0 else "lose"


@cache
def spot_result(odds: Amount, natural: bool = False, insurance: int = 0) -> SpotResult:
    name = _way(odds)
    if odds == SURRENDER_ODDS:
        name = "surrender"
    elif natural and odds:
        name = "blackjack"
    elif not -1 <= odds <= 1:
        name += f" {max(odds, -odds)}"
    if insurance:
        name += ", insurance wins" if insurance > 0 else ", insurance loses"
    return SpotResult(name, ExactFraction(odds), insurance)


class _SpotInPlay:
    """One spot during a round. `finished` has each hand's last state and its stakes."""

    __slots__ = ("cards", "finished", "insured", "number", "state", "surrendered")

    def __init__(self, number: int) -> None:
        self.number = number
        self.cards: tuple[int, ...] = ()
        self.state = EMPTY
        self.finished: list[tuple[HandState, int]] = []
        self.insured = self.surrendered = False

    def take(self, value: int) -> None:
        self.cards += (_SHOWN[value],)
        self.state = add(self.state, value)


@lru_cache(maxsize=2**15)
def _shown(
    game: "Blackjack", cards: tuple[int, ...], state: HandState, up: int, hands: int
) -> BlackjackHand | None:
    """A hand as its player sees it, if there is anything to decide. The same ones come up often."""
    allowed = game.rules.allowed(state, hands)
    return BlackjackHand(cards, _SHOWN[up], allowed, state, game.rules) if allowed else None


class Blackjack(CardGame):
    """Blackjack from a shoe. A player's further spots are the wagers `hand-2` to `hand-7`.

    Args:
        decks: 1 to 8, or `"infinite"`.
        soft17: What the dealer does on a soft 17: `"stand"` or `"hit"`.
        pays: The odds on a natural, such as `"6:5"`.
        double: The two-card hands that may double: `"any"`, or the hard totals `"9-11"` or
            `"10-11"`.
        double_after_split: Whether a split hand may double.
        split_hands: The most hands that splitting can make, from 1 (no split) to 4.
        resplit_aces: Whether aces may be split again.
        hit_split_aces: Whether split aces may take more than one card.
        surrender: `"none"`, `"late"` (after the peek) or `"early"` (before it).
        peek: Whether the dealer checks for a natural first. If not, one takes doubles and splits
            too.
        penetration: The share of the shoe dealt before a shuffle: by default 0.75. With 0, every
            round is shuffled.
        other_players: Up to 6 spots that are dealt first, play basic strategy and stake nothing.
    """

    name = "blackjack"
    wagers = spot_wagers = ("hand", *(f"hand-{n}" for n in range(2, 8)))
    costs: Mapping[str, Amount] = {DOUBLE: 1, SPLIT: 1, INSURE: INSURANCE_COST}
    _action_words = _AS_WORD
    _recalls = False

    def __init__(
        self,
        decks: int | str = 6,
        soft17: str = "stand",
        pays: Number | str = "3:2",
        double: str = "any",
        double_after_split: bool = True,
        split_hands: int = 4,
        resplit_aces: bool = False,
        hit_split_aces: bool = False,
        surrender: str = "none",
        peek: bool = True,
        penetration: Number | str | None = None,
        other_players: int = 0,
    ) -> None:
        super().__init__(decks, penetration)
        self.rules = BlackjackRules(
            decks=self.decks,
            soft17=choice(soft17, "soft17", (STAND, HIT)),
            pays=read_odds(pays),
            double=choice(double, "double", tuple(DOUBLE_ON)),
            double_after_split=switch(double_after_split, "double_after_split"),
            split_hands=whole(split_hands, "split_hands", 1, 4),
            resplit_aces=switch(resplit_aces, "resplit_aces"),
            hit_split_aces=switch(hit_split_aces, "hit_split_aces"),
            surrender=choice(surrender or "none", "surrender", ("none", "late", "early")),
            peek=switch(peek, "peek"),
        )
        if self.decks:  # the shoe must hold enough for every spot to split once
            pips = self.decks * _PIPS_IN_A_DECK - _MOST_PIPS_FOR_THE_DEALER
            each = min(self.rules.split_hands, 2) * _MOST_PIPS_IN_A_HAND
            self.max_spots = min(self.max_spots, pips // each)
        self.other_players = whole(other_players, "other_players")
        check_seats(self, 1)
        self.wagers = self.spot_wagers = self.spot_wagers[: self.max_spots - self.other_players]

    @property
    def settings(self) -> Mapping[str, Any]:
        pays = "{}:{}".format(*self.rules.pays.as_integer_ratio())
        own = {**attrs.asdict(self.rules), "pays": pays, **super().settings}
        return own | {"other_players": self.other_players} if self.other_players else own

    def wager(self, name: object) -> str:
        return "hand" if name == "hand" or spelling(name) == "hand-1" else super().wager(name)

    def wager_hint(self, name: object) -> str:
        if re.fullmatch(r"hand-\d+", spelling(name)):
            return f"with these decks and other players, the last spot is {self.wagers[-1]}"
        return super().wager_hint(name)

    def play(self, spots: int) -> Round:
        rules, table = self.rules, [_SpotInPlay(number) for number in range(spots)]
        for spot in table:
            spot.take((yield _to_spot(spot.number)).value)
        up = (yield _UP).value
        for spot in table:
            spot.take((yield _to_spot(spot.number)).value)
        dealer = add(EMPTY, up)
        if rules.peek:
            dealer = add(dealer, (yield _HOLE).value)
        if up >= 10:
            yield from self._make_offers(table, up)
        for spot in table:
            if dealer.natural:
                spot.finished.append((spot.state, 1))
            elif not spot.surrendered:
                yield from self._play_spot(spot, up)
        standing = [hand for spot in table for hand, _ in spot.finished if not hand.bust]
        if not all(hand.natural for hand in standing):
            while rules.dealer_hits(dealer):
                dealer = add(dealer, (yield _UP).value)
        elif not rules.peek and up >= 10 and (standing or any(spot.insured for spot in table)):
            dealer = add(dealer, (yield _UP).value)  # only a natural can still matter
        return [self._result(spot, dealer) for spot in table]

    def _make_offers(self, table: list[_SpotInPlay], up: int) -> Generator[Decide, str, None]:
        """What is decided before the peek: early surrender, and then insurance."""
        rules = self.rules
        if rules.surrender == "early" and rules.peeks_under(up):
            for spot in table:
                if shown := _shown(self, spot.cards, spot.state, up, 1):
                    offer = Decide(spot.number, shown, offer="surrender")
                    spot.surrendered = (yield offer) == SURRENDER
        for spot in table:
            if up == 11 and not spot.surrendered:
                shown = BlackjackHand(spot.cards, ACE, (DECLINE, INSURE), spot.state, rules)
                spot.insured = (yield Decide(spot.number, shown, offer="insure")) == INSURE

    def _play_spot(self, spot: _SpotInPlay, up: int) -> Generator[Draw | Decide, Any, None]:
        """Each split hand is played out before the next gets its second card."""
        hands, half = 1, EMPTY
        while (hand := len(spot.finished)) < hands:
            if hand:
                spot.cards, spot.state = spot.cards[:1], half
                spot.take((yield _to_spot(spot.number, hand)).value)
            action = None
            while action != DOUBLE and (shown := _shown(self, spot.cards, spot.state, up, hands)):
                action = yield Decide(spot.number, shown, hand)
                if action == STAND:
                    break
                if action == SURRENDER:
                    spot.surrendered = True
                    return
                if action == SPLIT:
                    hands, half = hands + 1, half_of(spot.state)
                    spot.cards, spot.state = spot.cards[:1], half
                spot.take((yield _to_spot(spot.number, hand)).value)
            spot.finished.append((spot.state, 2 if action == DOUBLE else 1))

    def _result(self, spot: _SpotInPlay, dealer: HandState) -> SpotResult:
        insurance = spot.insured * (INSURANCE_PAYS if dealer.natural else -1)
        if spot.surrendered:
            return spot_result(SURRENDER_ODDS, False, insurance)
        odds = sum(stakes * self.rules.odds(hand, dealer) for hand, stakes in spot.finished)
        return spot_result(odds, spot.state.natural, insurance)

    def usual_action(self, hand: BlackjackHand) -> str:
        """Basic strategy for these rules: the best of the actions that the hand allows."""
        return str(hand.ranking[0])

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """How a fresh shoe's first round ends under basic strategy, to the precision of a float.

        With a finite shoe, the hands of one split are treated as independent: an approximation.
        """
        return self._outcomes_by(ranking, state)

    def _outcomes_by(self, rank: Ranker, state: State) -> Mapping[Outcome, int]:
        from games.blackjack.results import round_results

        most = self._most_added
        spare = min(state, most) if isinstance(state, int) else most
        results = round_results(self.rules, spare, rank)
        return {
            spot_result(*result): math.ceil(chance * 2**62) for result, chance in results.items()
        }

    @cached_property
    def _most_added(self) -> int:
        return max(2, self.rules.split_hands * (1 + self.rules.double_after_split)) - 1

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, SpotResult)
        return outcome._payoff

    def net(self, wager: str, stake: int, outcome: Outcome) -> int:
        assert isinstance(outcome, SpotResult)
        if not outcome.insurance:
            return super().net(wager, stake, outcome)
        net = super().net(wager, stake, spot_result(outcome.odds, outcome == "blackjack"))
        return net + outcome.insurance * winnings(stake, INSURANCE_COST)

    def most_won(self, wager: str) -> Fraction:
        """The most that a spot can win, in first stakes: by a natural, or by doubled splits."""
        return max(self.rules.pays, Fraction(1 + self._most_added))
