"""Baccarat, as punto banco: the rules draw every card, and the players only bet."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import attrs

from games.cards.deck import Card
from games.cards.game import CardGame, Draw, Round
from games.errors import InputError
from games.game import LOSS, PUSH, Outcome, Payoff, State, shared_payoff
from games.money import Number
from games.settings import choice
from games.spellings import Word, bare, spelling, words

VARIANTS = ("standard", "no-commission", "ez")
BANKER, PLAYER, TIE = words(
    "banker", "player", "tie", banker="banco dealer", player="punto", tie="draw push egalite"
)
_TO_PLAYER, _TO_BANKER = Draw("player"), Draw("banker")
_BANKER_DRAWS_AGAINST = {3: {*range(10)} - {8}, 4: range(2, 8), 5: range(4, 8), 6: (6, 7)}
_EVENS, _TIE_PAYS, _PAIR = Payoff(1), Payoff(8), Payoff(11)
_LESS_COMMISSION, _HALF = Payoff(Fraction(19, 20)), Payoff(Fraction(1, 2))
_BONUS_BY_MARGIN = {9: 30, 8: 10, 7: 6, 6: 4, 5: 2, 4: 1}
_BY_DETAIL = ("panda-8", "dragon-bonus-player", "dragon-bonus-banker")
_SIDE_BETS = ("dragon-7", *_BY_DETAIL)
IN_DETAIL = "in detail"
"""In place of a state: `outcomes` then tells apart the coups that differ in their `Detail`."""


class Detail(NamedTuple):
    """What a coup's name leaves out. `margin` is 0 for a natural, or a win by under 4."""

    natural: bool
    margin: int
    panda_eight: bool


@attrs.frozen(eq=False)
class Coup(Outcome):
    """How a round of baccarat ended. It equals its `winner`.

    Attributes:
        winner: `banker`, `player` or `tie`.
        player_pair: Whether the player's first two cards were a pair.
        banker_pair: Whether the banker's first two cards were a pair.
        banker_six: Whether the banker won with a total of 6.
        dragon_seven: Whether the banker won with a total of 7 in three cards.
    """

    winner: str
    player_pair: bool
    banker_pair: bool
    banker_six: bool
    dragon_seven: bool
    _detail: Detail | None = attrs.field(default=None, kw_only=True, repr=False)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and spelling(other) in (str(self.winner), self.winner[0]):
            return True
        return super().__eq__(other)

    def __hash__(self) -> int:
        """So that a set or a dict of winners finds it."""
        return hash(self.winner)

    def _is_meant_by(self, other: object) -> bool:
        return isinstance(other, str) and (
            bare(other) in (bare(self.name), str(self.winner))
            or (isinstance(self.winner, Word) and self.winner._is_meant_by(other))
            or self._flag(other) is not None
        )

    def _fix(self, other: object) -> str:
        return f"use its .{flag}" if (flag := self._flag(other)) else f"write {self.winner!r}"

    def _flag(self, other: object) -> str | None:
        """The field that `other` names, if it is true of this coup."""
        flags = ("player_pair", "banker_pair", "banker_six", "dragon_seven")
        return next((f for f in flags if getattr(self, f) and bare(f) == bare(other)), None)


def points(card: Card) -> int:
    return card.number if card.number < 10 else 0


def player_draws(player: int, banker: int) -> bool:
    """Whether the player's hand takes a third card, given both two-card totals."""
    return player <= 5 and banker < 8


def banker_draws(player: int, banker: int, third: int | None) -> bool:
    """The same for the banker's, given the points of the player's third card, if it took one."""
    if player >= 8 or banker >= 7:
        return False
    if third is None:
        return banker <= 5
    return banker <= 2 or third in _BANKER_DRAWS_AGAINST[banker]


@cache
def coup(
    player: int,
    banker: int,
    banker_drew: bool,
    player_pair: bool,
    banker_pair: bool,
    player_drew: bool | None = None,
) -> Coup:
    """The outcome of two final totals. With `player_drew`, it has its `Detail`."""
    winner = TIE if player == banker else PLAYER if player > banker else BANKER
    six = winner == "banker" and banker == 6
    dragon = winner == "banker" and banker == 7 and banker_drew
    name = winner + "-6" * six + "-dragon-7" * dragon
    name += "+player-pair" * player_pair + "+banker-pair" * banker_pair
    detail = None
    if player_drew is not None:
        natural = max(player, banker) >= 8 and not (player_drew or banker_drew)
        margin = 0 if natural or abs(player - banker) < 4 else abs(player - banker)
        detail = Detail(natural, margin, player == 8 > banker and player_drew)
    return Coup(name, winner, player_pair, banker_pair, six, dragon, detail=detail)


def detailed_name(dealt: Coup) -> str:
    """A name that tells the coup's `Detail` too."""
    return f"{dealt.name} {dealt._detail}"


class Baccarat(CardGame):
    """Punto banco. `variant` is `"standard"`, `"no-commission"` or `"ez"`."""

    name = "baccarat"
    wagers: Sequence[str] = ("banker", "player", "tie", "banker-pair", "player-pair", *_SIDE_BETS)
    _unlisted: Collection[str] = _BY_DETAIL
    _side_bets = _SIDE_BETS

    def __init__(
        self,
        decks: int | str = 8,
        penetration: Number | str | None = None,
        variant: str = "standard",
    ) -> None:
        super().__init__(decks, penetration)
        self.variant = choice(variant, "variant", VARIANTS)

    def __init_subclass__(cls) -> None:
        """An audit has no referee for a subclass, and only a referee can settle by `Detail`."""
        super().__init_subclass__()
        cls._unlisted = ()
        if isinstance(cls.wagers, tuple | list) and {*cls.wagers} >= {*Baccarat.wagers}:
            wagers = list(cls.wagers)
            for wager in _BY_DETAIL:
                wagers.remove(wager)  # once, as the subclass may add one of that name itself
            cls.wagers = tuple(dict.fromkeys(wagers))

    @property
    def settings(self) -> Mapping[str, Any]:
        return {**super().settings, "variant": self.variant}

    def play(self, spots: int) -> Round:
        player_1, banker_1 = (yield _TO_PLAYER), (yield _TO_BANKER)
        player_2, banker_2 = (yield _TO_PLAYER), (yield _TO_BANKER)
        player = (points(player_1) + points(player_2)) % 10
        banker = (points(banker_1) + points(banker_2)) % 10
        third = points((yield _TO_PLAYER)) if player_draws(player, banker) else None
        if drew := banker_draws(player, banker, third):
            banker = (banker + points((yield _TO_BANKER))) % 10
        pairs = player_1.number == player_2.number, banker_1.number == banker_2.number
        return [coup((player + (third or 0)) % 10, banker, drew, *pairs, third is not None)]

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """Each coup, by the number of ordered six-card deals from a fresh shoe that give it."""
        return _deals(self.decks) if state == IN_DETAIL else _by_name(self.decks)

    def _state_for(self, state: State, wagers: Collection[str]) -> State:
        return IN_DETAIL if any(wager in self._unlisted for wager in wagers) else state

    def _as_shown(self, outcome: Outcome) -> Outcome:
        detailed = self._unlisted and isinstance(outcome, Coup) and outcome._detail
        return _plain(outcome) if detailed else outcome

    def _known_results(self, wager: str) -> Mapping[Fraction, Fraction] | None:
        if wager not in self._unlisted:
            return None
        deals, by_odds = self.outcomes(IN_DETAIL), Counter[Fraction]()
        for outcome, ways in deals.items():
            by_odds[self.payoff(None, wager, outcome).odds] += ways
        return {odds: Fraction(ways, by_odds.total()) for odds, ways in by_odds.items()}

    def most_won(self, wager: str) -> Fraction:
        results = self._known_results(wager)
        return max(results) if results else super().most_won(wager)

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, Coup)
        if wager == "player-pair":
            return _PAIR if outcome.player_pair else LOSS
        if wager == "banker-pair":
            return _PAIR if outcome.banker_pair else LOSS
        if wager in _SIDE_BETS:
            return shared_payoff(_side_bet(wager, outcome))
        if wager != str(outcome.winner):
            return PUSH if outcome.winner == "tie" else LOSS
        if wager != "banker":
            return _TIE_PAYS if wager == "tie" else _EVENS
        if self.variant == "no-commission":
            return _HALF if outcome.banker_six else _EVENS
        if self.variant == "ez":
            return PUSH if outcome.dragon_seven else _EVENS
        return _LESS_COMMISSION


def _side_bet(wager: str, coup: Coup) -> int:
    if wager == "dragon-7":
        return 40 if coup.dragon_seven else -1
    if coup._detail is None:
        raise InputError(
            f"{wager} depends on the cards, which a coup's name does not tell; simulate it instead"
        )
    natural, margin, panda_eight = coup._detail
    if wager == "panda-8":
        return 25 if panda_eight else -1
    if wager != f"dragon-bonus-{coup.winner}":
        return 0 if natural and coup.winner == "tie" else -1
    return 1 if natural else _BONUS_BY_MARGIN.get(margin, -1)


def _plain(coup: Outcome) -> Coup:
    assert isinstance(coup, Coup)
    return attrs.evolve(coup, name=coup.name.partition(" ")[0], detail=None)


@cache
def _by_name(decks: int | None) -> dict[Outcome, int]:
    """In the order of `_deals`, so that the same random bits pick the same coup from both."""
    deals = Counter[Outcome]()
    for outcome, ways in _deals(decks).items():
        deals[_plain(outcome)] += ways
    return dict(deals)


@cache
def _deals(decks: int | None) -> dict[Outcome, int]:
    """An infinite deck is counted as one of each rank, which dealing never removes."""
    each, removed = (4 * decks, 1) if decks else (1, 0)
    starts: dict[tuple[int, ...], Counter[tuple[bool, bool]]] = {}
    for (a, b), (c, d) in product(combinations_with_replacement(range(1, 14), 2), repeat=2):
        ways = (1 + (a != b)) * (1 + (c != d)) * each * (each - removed * (b == a))
        ways *= (each - removed * (a, b).count(c)) * (each - removed * (a, b, c).count(d))
        start = tuple(number if number < 10 else 0 for number in (a, b, c, d))
        starts.setdefault(start, Counter())[a == b, c == d] += ways
    by_totals = Counter[tuple[int, int, bool, bool, bool, bool]]()
    for start, by_pairs in starts.items():
        left = [each * (1 if n else 4) - removed * start.count(n) for n in range(10)]
        ends = Counter[tuple[int, int, bool, bool]]()
        for end, ways in _finishes(sum(start[:2]) % 10, sum(start[2:]) % 10, left, removed):
            ends[end] += ways
        for (end, ways), (pairs, first) in product(ends.items(), by_pairs.items()):
            by_totals[end + pairs] += first * ways
    deals, named = Counter[str](), dict[str, Coup]()
    for (player, banker, player_drew, drew, player_pair, banker_pair), ways in by_totals.items():
        dealt = coup(player, banker, drew, player_pair, banker_pair, player_drew)
        named[name := detailed_name(dealt)] = dealt
        deals[name] += ways
    return {attrs.evolve(named[name], name=name): ways for name, ways in sorted((+deals).items())}


def _finishes(
    player: int, banker: int, left: list[int], removed: int
) -> Iterator[tuple[tuple[int, int, bool, bool], int]]:
    """Each way to finish a coup, with the number of fifth and sixth cards that give it."""
    cards = sum(left)
    for third in range(10) if player_draws(player, banker) else [None]:
        ways = cards - removed if third is None else left[third]
        total = (player + (third or 0)) % 10
        if banker_draws(player, banker, third):
            for card, number in enumerate(left):
                yield (
                    (total, (banker + card) % 10, third is not None, True),
                    ways * (number - removed * (card == third)),
                )
        else:
            unseen = cards if third is None else cards - removed
            yield (total, banker, third is not None, False), ways * unseen
