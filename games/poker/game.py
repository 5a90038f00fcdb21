"""What stud games and draw games share: a fresh deck, the hand that is shown, and a result."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Protocol

import attrs

from games.cards.deck import Card, read_cards
from games.cards.game import CardGame, Hand, RaisedPayoff, TooManyDeals
from games.errors import InputError
from games.game import Outcome, Payoff, State
from games.money import Amount, ExactFraction, show
from games.poker.hands import HandRank, Ranking
from games.spellings import bare


@attrs.frozen(repr=False)
class PokerHand(Hand):
    """What a strategy's `act` is shown at poker. Cards are in order, highest first.

    Attributes:
        cards: The player's cards. If the dealer has no hand, the common cards are among them.
        dealer: The dealer's face-up cards.
        allowed: The actions that are open now.
        common: The cards that the player shares with the dealer.
        stage: The name of the stage, as in the game's file.
        staked: All that the player has bet so far, in first stakes.
        rank: The `HandRank` of `cards` and `common` together.
        ranking: The allowed actions, best first.
    """

    common: tuple[Card, ...]
    stage: str
    staked: int
    _betting: int
    """The number of the stage's `Betting` that the player is in."""
    _game: "Poker" = attrs.field(eq=False)

    @cached_property
    def rank(self) -> HandRank:
        ranking = self._game._ranking
        return HandRank(ranking.best(self.cards + self.common), ranking)

    @cached_property
    def ranking(self) -> tuple[str, ...]:
        return tuple(each for each in self._game._best_play.ranking(self) if each in self.allowed)

    def hold(self, cards: Iterable[Card | str] | str = ()) -> str:
        """At a draw game, the action that holds these cards, and draws for the rest."""
        held = read_cards(cards, joker=True)
        for card in held:
            if not any(card is own for own in self.cards):
                raise InputError(f"{card} cannot be held from {self}; hold some of hand.cards")
        return hold_name(sum(1 << at for at, card in enumerate(self.cards) if card in held))

    def _held(self, hold: int) -> tuple[Card, ...]:
        return tuple(card for at, card in enumerate(self.cards) if hold >> at & 1)

    def __repr__(self) -> str:
        parts = {"": self.cards, "with ": self.common, "against ": self.dealer}
        return " ".join(lead + " ".join(map(str, each)) for lead, each in parts.items() if each)


@cache
def hold_name(held: int) -> str:
    """`hold-125` keeps the first, second and fifth of a hand's `cards`: bits 0, 1 and 4."""
    places = "".join(str(at + 1) for at in range(held.bit_length()) if held >> at & 1)
    return f"hold-{places or 'none'}"


@attrs.frozen(eq=False)
class PokerResult(Outcome):
    """How a round of poker ends for one player, with a name such as `win 2, flush`.

    It also equals `"win"`, `"push"` or `"lose"`, its `hand`, and `"fold"` after a fold.

    Attributes:
        odds: The net win on the main bet and all that was added to it, in first stakes.
        hand: The player's final hand, as finely as the pays tell hands apart.
        folded: Whether the player folded.
    """

    odds: Fraction
    hand: str
    folded: bool

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, str) and str(other) in self._names) or super().__eq__(other)

    __hash__ = Outcome.__hash__

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return _way(self.odds), self.hand, *["fold"] * self.folded

    def _is_meant_by(self, other: object) -> bool:
        return isinstance(other, str) and bare(other) in map(bare, (self.name, *self._names))

    def _fix(self, other: object) -> str:
        names = (name for name in (self.name, *self._names) if bare(name) == bare(other))
        return next((f"write {name!r}" for name in names), "compare its .odds")


def _way(odds: Amount) -> str:
    return "push" if not odds else "win" if odds > 0 else "lose"


def poker_result(odds: Amount, hand: str, folded: bool = False) -> PokerResult:
    size = max(odds, -odds)
    amount = f" {show(size) if Fraction(show(size)) == size else size}" if odds else ""
    name = f"{'fold' if folded else _way(odds)}{amount}, {hand}"
    return PokerResult(name, ExactFraction(odds), hand, folded)


class BestPlay(Protocol):
    """What a solver tells the game. Solving needs compiled code and files, so it lies above."""

    def ranking(self, hand: PokerHand) -> Sequence[str]:
        """All the actions of the hand's stage, best first."""

    def best(self, hand: PokerHand) -> str:
        """The best of the actions that the hand allows."""

    def values(self, hand: PokerHand) -> dict[str, Fraction]:
        """The expected net of each action of the hand's stage, best first."""

    def outcomes(self, spare: int | None) -> Mapping[Outcome, int]:
        """How a round ends, for a player who can add `spare` first stakes, or any number."""


class TooLargeToSolve(TooManyDeals):
    """A poker game has no known best play, though a strategy's own `act` can play it."""


class Poker(CardGame):
    """A game of poker against the house, with one deck that is shuffled for every round.

    `load_game` makes one from its name or its file.
    """

    decks = 1
    penetration = Fraction(0)
    _one_deck_a_round = _private_cards = True
    _recalls = False
    _ranking: Ranking
    _results: Sequence[PokerResult]
    """Every way in which the rules let a round end."""

    def __init__(self, name: str, deck: tuple[Card, ...], ranking: Ranking) -> None:
        self.name, self._deck, self._ranking = name, deck, ranking

    @property
    @abstractmethod
    def _best_play(self) -> BestPlay: ...

    @cached_property
    def _codes(self) -> dict[Card, int]:
        return {card: code for code, card in enumerate(self._deck)}

    def _in_order(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(sorted(cards, key=self._codes.__getitem__, reverse=True))

    def usual_action(self, hand: PokerHand) -> str:
        """Best play for these rules, among the actions that the hand allows."""
        return self._best_play.best(hand)

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """How a round ends at best play. `state` is as for any `CardGame`."""
        short = isinstance(state, int) and state < self._most_added
        return self._best_play.outcomes(state if short and isinstance(state, int) else None)

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, PokerResult)
        return _payoff(outcome.odds)

    @property
    def settings(self) -> Mapping[str, Any]:
        return {}


_payoff = cache(RaisedPayoff)
