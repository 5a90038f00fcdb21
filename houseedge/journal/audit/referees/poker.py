"""Poker's deal, its legal actions and its pays, stated afresh from the rules in the header."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from games.errors import InputError
from games.money import exact, show
from houseedge.journal.audit.referees import poker_hands
from houseedge.journal.audit.referees.interface import (
    Ask,
    AuditedHand,
    Deal,
    DescribedReferee,
    Stake,
    Steps,
    Verdict,
)
from houseedge.journal.audit.referees.poker_hands import CATEGORIES, HEIGHTS, JOKER, Shape

_Count = Annotated[int, Meta(ge=0, le=1000)]
_Size = Annotated[int, Meta(ge=3, le=5)]
_Sign = Annotated[str, Meta(pattern=r"\A[2-9TJQKA]\Z")]
_Odds = int | str
_Pays = _Odds | Annotated[dict[str, _Odds], Meta(max_length=60)]
_Place = tuple[int, ...]
"""A greater one is a better hand."""
_MOST_CARDS, _MOST_WAYS = 9, 100
_NO_HAND = "no hand"


class _Deck(Struct):
    ranks: Annotated[int, Meta(ge=2, le=13)]
    suits: Annotated[int, Meta(ge=1, le=4)]
    joker: bool
    wild: _Sign | None = None

    def cards(self) -> list[str]:
        signs, suits = list(HEIGHTS)[-self.ranks :], "shdc"[: self.suits][::-1]
        return [sign + suit for sign in signs for suit in suits] + [JOKER] * self.joker


class _Line(Struct):
    pays: _Odds
    hand: str | None = None
    ranks: list[_Sign] | None = None
    kickers: list[_Sign] | None = None
    wilds: list[int] | None = None

    def fits(self, shape: Shape, wilds: int) -> bool:
        category, heights = shape
        for place, signs in enumerate((self.ranks, self.kickers)):
            if signs is not None and heights[place : place + 1] not in [
                (HEIGHTS[sign],) for sign in signs
            ]:
                return False
        return self.hand in (None, category) and (self.wilds is None or wilds in self.wilds)


class _DrawSection(Struct):
    hand: _Size


class _DrawFile(Struct):
    deck: _Deck
    draw_poker: _DrawSection
    pays: dict[str, _Line]


class _Action(Struct):
    stakes: _Count
    on: str
    folds: bool
    last: bool


class _Stage(Struct):
    player: _Count
    common: _Count
    dealer: _Count
    actions: Annotated[dict[str, _Action], Meta(max_length=10)] = {}


class _Bet(Struct):
    pays: _Pays
    otherwise: _Odds = 0
    opening: _Count = 0
    bonus: _Pays = 0
    unqualified: Literal["plays", "wins", "pushes"] = "plays"


class _StudSection(Struct):
    hand: _Size
    order: list[str]
    hidden: _Count
    cover: Annotated[int, Meta(ge=1)]
    qualifies: str | None = None


class _StudFile(Struct):
    deck: _Deck
    stud: _StudSection
    stages: Annotated[list[_Stage], Meta(max_length=10)]
    bets: Annotated[dict[str, _Bet], Meta(min_length=1)]
    side_bets: dict[str, _Bet]
    hands: dict[str, Shape]


class _Result(NamedTuple):
    """Net odds, in first stakes, and the hand as the pays name it."""

    odds: Fraction
    hand: str
    folded: bool = False

    def __str__(self) -> str:
        size = abs(self.odds)
        way = "fold" if self.folded else "win" if self.odds > 0 else "lose" if size else "push"
        amount = show(size) if Fraction(show(size)) == size else str(size)
        return f"{way} {amount}, {self.hand}" if size else f"{way}, {self.hand}"


def _odds(written: _Odds) -> Fraction:
    return Fraction(exact(written, "a pay"))


def _verdict(
    spots: Sequence[AuditedHand],
    results: Sequence[_Result],
    bets: Sequence[Stake],
    side_odds: Mapping[str, Mapping[str, Fraction]],
) -> Verdict:
    """A side bet is on the player's own hand."""
    own = {hand.stake.player: result for hand, result in zip(spots, results, strict=True)}
    nets = {}
    for bet in bets:
        result, side = own[bet.player], side_odds.get(bet.wager or "")
        nets[bet] = bet.chips * (side[result.hand] if side else result.odds) // 1
    return Verdict(str(results[0]), nets, list(map(str, results)))


class DrawReferee:
    spot_wagers: Sequence[str] = ("hand",)
    cover = 1

    def __init__(self, file: _DrawFile) -> None:
        self.deck, self._wild, self._size = file.deck.cards(), file.deck.wild, file.draw_poker.hand
        self._lines = [(_Result(_odds(ln.pays) - 1, name), ln) for name, ln in file.pays.items()]
        self.costs: Mapping[str, Fraction] = {}
        self.most_won = {"hand": max([Fraction(0), *(paid.odds for paid, _ in self._lines)])}
        choices = product(*(("", str(place + 1)) for place in range(self._size)))
        self._holds = tuple(f"hold-{''.join(places) or 'none'}" for places in choices)

    def total(self, cards: Sequence[str], split: bool) -> str:
        return self._result(cards).hand if len(cards) == self._size else ""

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        """A hold names places in the hand, once that is sorted with the highest card first."""
        spots = list(hands)
        for hand in spots:
            yield from [Deal(hand)] * self._size
            hand.cards.sort(key=self.deck.index, reverse=True)
            yield Ask(hand, self._holds)
            gone = [c for at, c in enumerate(hand.cards, 1) if str(at) not in hand.actions[-1]]
            hand.cards[:] = [card for card in hand.cards if card not in gone]
            hands.append(AuditedHand("discards", hand.spot, hand.stake, cards=gone, shared=None))
            yield from [Deal(hand)] * len(gone)
        return _verdict(spots, [self._result(hand.cards) for hand in spots], bets, {})

    def _result(self, cards: Sequence[str]) -> _Result:
        """By the line that pays most, and of equals the first."""
        naturals = [card for card in cards if card != JOKER and card[0] != self._wild]
        wilds = len(cards) - len(naturals)
        shapes = poker_hands.shapes(naturals, self._size, wilds)
        fitting = [paid for paid, line in self._lines if any(line.fits(s, wilds) for s in shapes)]
        return max(fitting, key=lambda paid: paid.odds, default=_Result(Fraction(-1), "nothing"))


class _Betting(NamedTuple):
    """The first stakes on each bet. Once `over`, the player is asked no more."""

    stakes: tuple[int, ...]
    over: bool = False
    folded: bool = False


class StudReferee:
    def __init__(self, file: _StudFile) -> None:
        self._file, self._rules = file, file.stud
        self.deck, self.cover = file.deck.cards(), file.stud.cover
        self.spot_wagers: Sequence[str] = tuple(file.bets)[:1]
        self._has_dealer = bool(file.stud.hidden or any(stage.dealer for stage in file.stages))
        self._opening = _Betting(tuple(bet.opening for bet in file.bets.values()))
        tables = [t for b in (*file.bets.values(), *file.side_bets.values()) for t in _tables(b)]
        named = {name for table in tables for name in table}
        _check(file, named)
        self._places = {name: self._place(shape) for name, shape in file.hands.items()}
        self._names = sorted({*named, *file.stud.order}, key=self._places.__getitem__)
        """Of the hands that the pays tell apart, lowest first."""
        self._side_odds = {
            wager: {name: self._pay(bet.pays, bet.otherwise, name) for name in self._names}
            | {_NO_HAND: Fraction(0)}
            for wager, bet in file.side_bets.items()
        }
        costs = {name: a.stakes for stage in file.stages for name, a in stage.actions.items()}
        costs["post"] = sum(self._opening.stakes) - 1
        self.costs = {name: Fraction(stakes) for name, stakes in costs.items() if stakes}
        self.most_won = {wager: max(odds.values()) for wager, odds in self._side_odds.items()}
        self.most_won[self.spot_wagers[0]] = max([Fraction(0), *self._every_win()])

    def total(self, cards: Sequence[str], split: bool) -> str:
        return poker_hands.in_words(self._best(cards)) if cards else ""

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        """Every card is dealt even after a fold, and the dealer's hidden ones come last."""
        spots, common = list(hands), AuditedHand("common", shared=None)
        hands += common, (dealer := AuditedHand("dealer"))
        for hand in (*spots, dealer):
            hand.shared = common.cards
        if "post" in self.costs:
            yield from (Ask(hand, ("post", "decline")) for hand in spots)
        bettings = {hand: self._opening for hand in spots if "decline" not in hand.actions}
        for stage in self._file.stages:
            yield from (Deal(hand) for hand in bettings for _ in range(stage.player))
            yield from [Deal(common)] * stage.common + [Deal(dealer)] * stage.dealer
            for hand, betting in bettings.items():
                if stage.actions and not betting.over:
                    yield Ask(hand, tuple(stage.actions))
                    bettings[hand] = self._after(betting, stage.actions[hand.actions[-1]])
        yield from [Deal(dealer, face_down=True)] * self._rules.hidden
        theirs = self._place(self._best(dealer.valued)) if self._has_dealer else ()
        results = [
            self._result(bettings[hand], self._place(self._best(hand.valued)), theirs)
            if hand in bettings
            else _Result(Fraction(0), _NO_HAND)
            for hand in spots
        ]
        return _verdict(spots, results, bets, self._side_odds)

    def _place(self, shape: Shape) -> _Place:
        return -self._rules.order.index(shape[0]), *shape[1]

    def _best(self, cards: Sequence[str]) -> Shape:
        return max(poker_hands.every_shape(cards, self._rules.hand), key=self._place)

    def _after(self, betting: _Betting, action: _Action) -> _Betting:
        added = (action.stakes * (name == action.on) for name in self._file.bets)
        stakes = tuple(map(sum, zip(betting.stakes, added, strict=True)))
        return _Betting(stakes, action.last or action.folds, action.folds)

    def _result(self, betting: _Betting, own: _Place, theirs: _Place) -> _Result:
        name = [each for each in self._names if self._places[each] <= own][-1]
        if betting.folded:
            return _Result(Fraction(-sum(betting.stakes)), name, folded=True)
        lead = (own > theirs) - (own < theirs) if self._has_dealer else 1
        least = self._rules.qualifies
        qualified = least is None or theirs >= self._places[least]
        odds = self._each_bet(name, lead, qualified)
        return _Result(_on(betting, odds), name)

    def _each_bet(self, name: str, lead: int, qualified: bool) -> list[Fraction]:
        """The net odds of each bet. `lead` is 1, 0 or -1, as the player's hand is the higher."""
        found = []
        for bet in self._file.bets.values():
            way = "plays" if qualified else bet.unqualified
            if way == "wins" or (way == "plays" and lead > 0):
                odds = self._pay(bet.pays, bet.otherwise, name)
            else:
                odds = Fraction(0 if way == "pushes" else lead)
            found.append(odds + self._pay(bet.bonus, 0, name))
        return found

    def _pay(self, pays: _Pays, otherwise: _Odds, name: str) -> Fraction:
        """A line holds from its own hand up to that of the next."""
        if not isinstance(pays, dict):
            return _odds(pays)
        reached = [line for line in pays if self._places[line] <= self._places[name]]
        return _odds(pays[max(reached, key=self._places.__getitem__)] if reached else otherwise)

    def _every_win(self) -> Iterator[Fraction]:
        bettings = {self._opening}
        for stage in (each for each in self._file.stages if each.actions):
            going = [each for each in bettings if not each.over]
            bettings -= set(going)
            bettings |= {self._after(*each) for each in product(going, stage.actions.values())}
            if len(bettings) > _MOST_WAYS:
                raise InputError(f"its poker has more than {_MOST_WAYS} ways to bet")
        leads = (1, 0, -1) if self._has_dealer else (1,)
        for ending in product(self._names, leads, {True, self._rules.qualifies is None}):
            odds = self._each_bet(*ending)
            yield from (_on(betting, odds) for betting in bettings if not betting.folded)


def _on(betting: _Betting, odds: Sequence[Fraction]) -> Fraction:
    return sum((n * each for n, each in zip(betting.stakes, odds, strict=True)), Fraction(0))


def _tables(bet: _Bet) -> list[dict[str, _Odds]]:
    return [table for table in (bet.pays, bet.bonus) if isinstance(table, dict)]


def _check(file: _StudFile, named: set[str]) -> None:
    """Refuse what no game file could have said, and what would leave a hand with no rank."""
    rules, stages = file.stud, file.stages
    own, common = sum(each.player for each in stages), sum(each.common for each in stages)
    dealer = rules.hidden + sum(each.dealer for each in stages)
    if not own or max(own, dealer) + common > _MOST_CARDS or file.deck.joker:
        raise InputError("its poker deals cards that make no hand")
    too_many = {3: {"two pairs", "full house", "four of a kind"}, 4: {"full house"}, 5: set()}
    possible = CATEGORIES - {"five of a kind", *too_many[rules.hand]}
    meant = {category for category, _ in file.hands.values()}
    listed = all(file.hands.get(each) == (each, ()) for each in possible)
    if not (listed and sorted(rules.order) == sorted(possible) and meant <= possible):
        raise InputError("its poker does not rank each kind of hand once")
    if not {*named, *[rules.qualifies] * (rules.qualifies is not None)} <= file.hands.keys():
        raise InputError("its poker names a hand that is not among its hands")


class PokerReferee:
    @staticmethod
    def of(description: Any) -> DescribedReferee:
        if isinstance(description, dict) and "stud" in description:
            return StudReferee(msgspec.convert(description, _StudFile))
        return DrawReferee(msgspec.convert(description, _DrawFile))


REFEREE = PokerReferee
