"""A round of blackjack: the order in which cards are dealt and players are asked."""

import math
import re
from collections import defaultdict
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
    MAX_CHARLIE,
    MIN_CHARLIE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDER_ODDS,
    SURRENDERS,
    VALUES,
    BlackjackRules,
    HandState,
    Ranker,
    add,
    half_of,
    read_odds,
)
from games.blackjack.side_bets import (
    MAX_PAY,
    SIDE_BETS,
    USUAL_PAYS,
    Prizes,
    prize_chances,
    prizes_of,
    side_odds,
)
from games.cards.deck import ACE, Card, Value
from games.cards.game import (
    DECLINE,
    CardGame,
    Decide,
    Draw,
    Hand,
    RaisedPayoff,
    Round,
    TooManyDeals,
    check_seats,
)
from games.errors import InputError, quote
from games.game import Outcome, Payoff, State, shared_payoff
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
_LEFT_OUT = {"other_players": 0, "original_bets_only": False, "charlie": None}
_LEFT_OUT |= {name: pay for pays in USUAL_PAYS.values() for name, pay in pays.items()}
"""The settings that are not listed while they have these values."""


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

    @property
    def near_charlie(self) -> bool:
        """Whether the rules have a Charlie, and one or two more cards would make it."""
        return self._rules.near_charlie(self._state)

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
    _prizes: Prizes | None = attrs.field(default=None, kw_only=True, repr=False)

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
def spot_result(
    odds: Amount, natural: bool = False, insurance: int = 0, prizes: Prizes | None = None
) -> SpotResult:
    name = _way(odds)
    if odds == SURRENDER_ODDS:
        name = "surrender"
    elif natural and odds:
        name = "blackjack"
    elif not -1 <= odds <= 1:
        name += f" {max(odds, -odds)}"
    if insurance:
        name += ", insurance wins" if insurance > 0 else ", insurance loses"
    return SpotResult(name, ExactFraction(odds), insurance, prizes=prizes)


class _SpotInPlay:
    """One spot during a round. `finished` has each hand's last state and its stakes."""

    __slots__ = (
        "cards",
        "finished",
        "first",
        "insured",
        "number",
        "second",
        "state",
        "surrendered",
    )
    first: Card
    second: Card

    def __init__(self, number: int) -> None:
        self.number = number
        self.cards: tuple[int, ...] = ()
        self.state = EMPTY
        self.finished: list[tuple[HandState, int]] = []
        self.insured = self.surrendered = False

    def take(self, value: int) -> None:
        self.cards += (_SHOWN[value],)
        self.state = add(self.state, value)

    @property
    def raised(self) -> bool:
        return sum(stakes for _, stakes in self.finished) > 1


@lru_cache(maxsize=2**15)
def _shown(
    game: "Blackjack", cards: tuple[int, ...], state: HandState, up: int, hands: int
) -> BlackjackHand | None:
    """A hand as its player sees it, if there is anything to decide. The same ones come up often."""
    allowed = game.rules.allowed(state, hands, up)
    return BlackjackHand(cards, _SHOWN[up], allowed, state, game.rules) if allowed else None


class Blackjack(CardGame):
    """Blackjack from a shoe. A player's further spots are the wagers `hand-2` to `hand-7`.

    The side bets are `21+3`, `perfect-pairs` and `lucky-ladies`. The arguments that start with
    `plus3_`, `pair_` and `ladies_` are their net odds. A subclass has no side bets but its own.

    Args:
        decks: 1 to 8, or `"infinite"`.
        soft17: What the dealer does on a soft 17: `"stand"` or `"hit"`.
        pays: The odds on a natural, such as `"6:5"`.
        double: The two-card hands that may double: `"any"`, `"none"`, or the hard totals `"9-11"`
            or `"10-11"`.
        double_after_split: Whether a split hand may double.
        split_hands: The most hands that splitting can make, from 1 (no split) to 4.
        resplit_aces: Whether aces may be split again.
        hit_split_aces: Whether split aces may take more than one card.
        surrender: `"none"`, `"late"` (after the peek), `"early"` (before it) or `"early-ten"`
            (early, but never against an ace).
        peek: Whether the dealer checks for a natural first, or `"ace"` for only under an ace. One
            that is not checked for takes doubles and splits too.
        penetration: The share of the shoe dealt before a shuffle: by default 0.75. With 0, every
            round is shuffled.
        other_players: Up to 6 spots that are dealt first, play basic strategy and stake nothing.
        original_bets_only: Whether such a natural takes only each spot's first stake.
        charlie: A hand of this many cards, 5 to 7, wins at once if it has not bust.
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
        peek: bool | str = True,
        penetration: Number | str | None = None,
        other_players: int = 0,
        original_bets_only: bool = False,
        charlie: int | None = None,
        plus3_flush: int = 9,
        plus3_straight: int = 9,
        plus3_trips: int = 9,
        plus3_straight_flush: int = 9,
        plus3_suited_trips: int = 9,
        pair_mixed: int = 6,
        pair_coloured: int = 12,
        pair_perfect: int = 25,
        ladies_any: int = 4,
        ladies_suited: int = 9,
        ladies_matched: int = 19,
        ladies_queens: int = 125,
        ladies_natural: int = 1000,
    ) -> None:
        given = locals()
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
            surrender=choice(surrender or "none", "surrender", SURRENDERS),
            peek=_read_peek(peek),
            original_bets_only=switch(original_bets_only, "original_bets_only"),
            charlie=_read_charlie(charlie),
        )
        names = (name for pays in USUAL_PAYS.values() for name in pays)
        self._side_pays = {name: whole(given[name], name, 1, MAX_PAY) for name in names}
        if self.decks:  # the shoe must hold enough for every spot to split once
            pips = self.decks * _PIPS_IN_A_DECK - _MOST_PIPS_FOR_THE_DEALER
            each = min(self.rules.split_hands, 2) * _MOST_PIPS_IN_A_HAND
            self.max_spots = min(self.max_spots, pips // each)
        self.other_players = whole(other_players, "other_players")
        check_seats(self, 1)
        self.spot_wagers = self.spot_wagers[: self.max_spots - self.other_players]
        # A subclass may deal in its own way, and an audit has no referee for it.
        self._side_bets = self._unlisted = SIDE_BETS if type(self) is Blackjack else ()
        self.wagers = (*self.spot_wagers, *self._side_bets)

    @property
    def settings(self) -> Mapping[str, Any]:
        pays = "{}:{}".format(*self.rules.pays.as_integer_ratio())
        own = {**attrs.asdict(self.rules), "pays": pays, **super().settings}
        own |= {"other_players": self.other_players, **self._side_pays}
        return {
            name: value for name, value in own.items() if (name, value) not in _LEFT_OUT.items()
        }

    def wager(self, name: object) -> str:
        return "hand" if name == "hand" or spelling(name) == "hand-1" else super().wager(name)

    def wager_hint(self, name: object) -> str:
        if re.fullmatch(r"hand-\d+", spelling(name)):
            return f"with these decks and other players, the last spot is {self.spot_wagers[-1]}"
        return super().wager_hint(name)

    def play(self, spots: int) -> Round:
        rules, table = self.rules, [_SpotInPlay(number) for number in range(spots)]
        for spot in table:
            spot.first = yield _to_spot(spot.number)
            spot.take(spot.first.value)
        up_card = yield _UP
        for spot in table:
            spot.second = yield _to_spot(spot.number)
            spot.take(spot.second.value)
        dealer = add(EMPTY, up := up_card.value)
        if rules.peek:
            dealer = add(dealer, (yield _HOLE).value)
        if up >= 10:
            yield from self._make_offers(table, up)
        for spot in table:
            if dealer.natural and rules.peeks_under(up):
                spot.finished.append((spot.state, 1))
            elif not spot.surrendered:
                yield from self._play_spot(spot, up)
        standing = [h for spot in table for h, _ in spot.finished if not rules.is_decided(h)]
        if not all(hand.natural for hand in standing):
            while rules.dealer_hits(dealer):
                dealer = add(dealer, (yield _UP).value)
        elif not rules.peek and up >= 10 and (standing or any(map(self._awaits_natural, table))):
            dealer = add(dealer, (yield _UP).value)  # only a natural can still matter
        return [self._result(spot, dealer, up_card) for spot in table]

    def _awaits_natural(self, spot: _SpotInPlay) -> bool:
        """Whether the spot would get something back from one, even with no hand left."""
        return spot.insured or (self.rules.original_bets_only and spot.raised)

    def _make_offers(self, table: list[_SpotInPlay], up: int) -> Generator[Decide, str, None]:
        """What is decided before the peek: early surrender, and then insurance."""
        rules = self.rules
        if rules.surrenders_early(up) and rules.peeks_under(up):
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

    def _result(self, spot: _SpotInPlay, dealer: HandState, up: Card) -> SpotResult:
        natural = dealer.natural
        insurance = spot.insured * (INSURANCE_PAYS if natural else -1)
        prizes = prizes_of(spot.first, spot.second, up, natural)
        if spot.surrendered:
            return spot_result(SURRENDER_ODDS, False, insurance, prizes)
        odds = sum(stakes * self.rules.odds(hand, dealer) for hand, stakes in spot.finished)
        if natural and self.rules.original_bets_only:
            odds = max(odds, -1)
        return spot_result(odds, spot.state.natural, insurance, prizes)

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
        rules, doubles = self.rules, self.rules.double != "none"
        return (
            max(1 + doubles, rules.split_hands * (1 + (doubles and rules.double_after_split))) - 1
        )

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, SpotResult)
        if wager not in self._side_bets:
            return outcome._payoff
        if outcome._prizes is None:
            raise TooManyDeals(
                f"{wager} depends on the cards, which a hand's result does not tell; simulate it, "
                "or see its odds"
            )
        prize = outcome._prizes[SIDE_BETS.index(wager)]
        return shared_payoff(side_odds(self._side_pays, wager, prize))

    def _known_results(self, wager: str) -> Mapping[Fraction, Fraction] | None:
        if wager not in self._side_bets:
            return None
        by_odds: dict[Fraction, Fraction] = defaultdict(Fraction)
        for prize, chance in prize_chances(self.decks, wager).items():
            by_odds[Fraction(side_odds(self._side_pays, wager, prize))] += chance
        return dict(by_odds)

    def net(self, wager: str, stake: int, outcome: Outcome) -> int:
        assert isinstance(outcome, SpotResult)
        if not outcome.insurance or wager in self._side_bets:
            return super().net(wager, stake, outcome)
        net = super().net(wager, stake, spot_result(outcome.odds, outcome == "blackjack"))
        return net + outcome.insurance * winnings(stake, INSURANCE_COST)

    def most_won(self, wager: str) -> Fraction:
        """The most that a spot can win, in first stakes: by a natural, or by doubled splits."""
        if wager in self._side_bets:
            return Fraction(max(self._side_pays[name] for name in USUAL_PAYS[wager]))
        return max(self.rules.pays, Fraction(1 + self._most_added))


def _read_peek(peek: object) -> bool | str:
    if not isinstance(peek, bool) and spelling(peek) != "ace":
        raise InputError(f"peek must be true or false, or ace, not {quote(peek)}")
    return peek if isinstance(peek, bool) else "ace"


def _read_charlie(cards: object) -> int | None:
    if not cards or spelling(cards) == "none":
        return None
    return whole(cards, "charlie, a number of cards,", MIN_CHARLIE, MAX_CHARLIE)
