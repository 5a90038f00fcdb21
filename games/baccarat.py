"""Baccarat, as punto banco: the rules draw every card, and the players only bet."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import attrs

from games.cards.deck import Card
from games.cards.game import CardGame, Draw, Round
from games.game import LOSS, PUSH, Outcome, Payoff, State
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
def coup(player: int, banker: int, banker_drew: bool, player_pair: bool, banker_pair: bool) -> Coup:
    """The outcome of two final totals."""
    winner = TIE if player == banker else PLAYER if player > banker else BANKER
    six = winner == "banker" and banker == 6
    dragon = winner == "banker" and banker == 7 and banker_drew
    name = winner + "-6" * six + "-dragon-7" * dragon
    name += "+player-pair" * player_pair + "+banker-pair" * banker_pair
    return Coup(name, winner, player_pair, banker_pair, six, dragon)


class Baccarat(CardGame):
    """Punto banco. `variant` is `"standard"`, `"no-commission"` or `"ez"`."""

    name = "baccarat"
    wagers = ("banker", "player", "tie", "banker-pair", "player-pair")

    def __init__(
        self,
        decks: int | str = 8,
        penetration: Number | str | None = None,
        variant: str = "standard",
    ) -> None:
        super().__init__(decks, penetration)
        self.variant = choice(variant, "variant", VARIANTS)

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
        return [coup((player + (third or 0)) % 10, banker, drew, *pairs)]

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """Each coup, by the number of ordered six-card deals from a fresh shoe that give it."""
        return _deals(self.decks)

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, Coup)
        if wager == "player-pair":
            return _PAIR if outcome.player_pair else LOSS
        if wager == "banker-pair":
            return _PAIR if outcome.banker_pair else LOSS
        if wager != str(outcome.winner):
            return PUSH if outcome.winner == "tie" else LOSS
        if wager != "banker":
            return _TIE_PAYS if wager == "tie" else _EVENS
        if self.variant == "no-commission":
            return _HALF if outcome.banker_six else _EVENS
        if self.variant == "ez":
            return PUSH if outcome.dragon_seven else _EVENS
        return _LESS_COMMISSION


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
    by_totals = Counter[tuple[int, int, bool, bool, bool]]()
    for start, by_pairs in starts.items():
        left = [each * (1 if n else 4) - removed * start.count(n) for n in range(10)]
        ends = Counter[tuple[int, int, bool]]()
        for end, ways in _finishes(sum(start[:2]) % 10, sum(start[2:]) % 10, left, removed):
            ends[end] += ways
        for (end, ways), (pairs, first) in product(ends.items(), by_pairs.items()):
            by_totals[end + pairs] += first * ways
    deals = Counter[Outcome]()
    for totals, ways in by_totals.items():
        deals[coup(*totals)] += ways
    return dict(sorted((+deals).items(), key=lambda item: item[0].name))


def _finishes(
    player: int, banker: int, left: list[int], removed: int
) -> Iterator[tuple[tuple[int, int, bool], int]]:
    """Each way to finish a coup, with the number of fifth and sixth cards that give it."""
    cards = sum(left)
    for third in range(10) if player_draws(player, banker) else [None]:
        ways = cards - removed if third is None else left[third]
        total = (player + (third or 0)) % 10
        if banker_draws(player, banker, third):
            for card, number in enumerate(left):
                yield (
                    (total, (banker + card) % 10, True),
                    ways * (number - removed * (card == third)),
                )
        else:
            yield (total, banker, False), ways * (cards if third is None else cards - removed)
