"""What every card game is: a round of chance steps and decision steps, dealt from a shoe."""

import math
from abc import abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import Any, ClassVar, Literal, TypeGuard

import attrs

from games.cards.best_play import BestPlay
from games.cards.deals import DECLINE as DECLINE, Earlier, Tree, list_deals
from games.cards.deck import DECK, Card
from games.errors import InputError, quote
from games.game import Game, Outcome, Payoff, State
from games.money import Amount, ExactFraction, Number, exact, show, whole
from games.settings import fraction, written
from games.settlement import winnings
from games.spellings import spelling

INFINITE = "infinite"
MAX_DECKS = 8
POST = "post"
"""An offer that no strategy is asked about: a forced bet, made by all who can cover it."""
_FORCED = {POST: POST}
_MAX_LOGGED_BRANCHES = 10_000
NO_SPOT = "no spot is free"


class TooManyDeals(InputError):
    """A game's chances cannot be worked out, though it can be played."""


@attrs.frozen
class Hand:
    """What a player sees when asked to act. A game may add fields in a subclass.

    Attributes:
        cards: The player's cards.
        dealer: The dealer's face-up card.
        allowed: The actions that are open now.
    """

    cards: tuple[Any, ...]
    dealer: Any
    allowed: tuple[str, ...]


@attrs.frozen
class Draw:
    """A step of `CardGame.play` that asks for a card. The answer is the next `Card`.

    Attributes:
        to: A spot's number, from 0, or the name of a hand of the house's, such as `"dealer"`.
        hand: Which of the spot's split hands gets it, from 0.
        face_down: Whether it stays hidden until the round ends.
    """

    to: int | str
    hand: int = 0
    face_down: bool = False


@attrs.frozen
class Decide:
    """A step of `CardGame.play` that asks for a decision. The answer is one of `shown.allowed`.

    Attributes:
        spot: The number of the spot that decides, from 0.
        shown: The `Hand` that the strategy's `act` is shown.
        hand: Which of the spot's split hands it is, from 0.
        offer: An offer, which is answered with its own name or with `"decline"`. `"insure"` is put
            to a strategy's `insure`. An early `"surrender"` is put to its `act`, and any other
            action declines it. `"post"` is a forced bet, which is made if it can be covered.
    """

    spot: int
    shown: Hand
    hand: int = 0
    offer: Literal["insure", "surrender", "post"] | None = None

    _earlier: ClassVar[Earlier] = ()


@attrs.frozen
class LaterDecision(Decide):
    """A spot's second or later, as it is put to the player, who remembers the others."""

    _earlier: Earlier = ()  # type: ignore[misc]


Round = Generator[Draw | Decide, Any, Sequence[Outcome]]


def _raised_odds(odds: object) -> Fraction:
    return ExactFraction(exact(odds, "net odds"))


@attrs.frozen(cache_hash=True)
class RaisedPayoff(Payoff):
    """A `Payoff` for a bet that may have been raised, as by doubling.

    Attributes:
        odds: The net win in multiples of the first stake, so it can be below -1.
    """

    odds: Fraction = attrs.field(converter=_raised_odds)
    stays: None = attrs.field(default=None, init=False)


class CardGame(Game):
    """The rules of a game that is dealt from a shoe. They hold no cards: the Croupier does.

    A subclass gives `wagers`, `play` and `payoff`. One with decisions also gives `spot_wagers`,
    and `costs` if a bet can be raised.

    Attributes:
        decks: The number of decks in the shoe. None is an infinite deck.
        penetration: The shoe is shuffled after the round in which this share of it has been dealt.
        spot_wagers: The wagers that are each dealt a hand of their own, in the order dealt. Any
            other is a side bet: on the player's first spot or, without one, on the table's first.
        max_spots: The most hands that the table deals in a round, not counting splits.
        other_players: How many spots are dealt first, stake nothing, and take the `usual_action`.
        costs: What each action adds to the bet, in first stakes. It is rounded down to the chip.
    """

    decks: int | None = 6
    penetration = Fraction(3, 4)
    spot_wagers: Sequence[str] = ()
    max_spots = 7
    other_players = 0
    costs: Mapping[str, Amount] = {}
    _spans = "shoes"
    _deck: tuple[Card, ...] = DECK
    """The cards of one deck, in the order that a shuffle starts from."""
    _one_deck_a_round: bool = False
    """Whether suits matter, so that given cards must fit one deck in each round, and not a shoe."""
    _private_cards: bool = False
    """Whether a spot's cards are kept from the other players, and so from the count."""
    _recalls: bool = True
    """Whether its decisions are told of the spot's earlier ones, which `best_play` goes by."""
    _action_words: Mapping[str, str] = {}
    """Each action as a `Word`, if the game knows them all."""
    _side_bets: Sequence[str] = ()
    """The wagers that a log's header lists apart, as older logs lack them."""

    def __init__(self, decks: int | str | None = None, penetration: Number | str | None = None):
        """One that is left out keeps the class's own value."""
        self.decks = read_decks((self.decks or INFINITE) if decks is None else decks)
        if penetration is None:
            penetration = self.penetration if self.decks else 0
        self.penetration = read_penetration(penetration, self.decks)

    def __init_subclass__(cls) -> None:
        """Chances that a parent class works out in its own way do not hold for other play."""
        own = vars(cls)
        if own.keys() & {"play", "usual_action", "costs"}:
            for name in {"outcomes", "_most_added"} - own.keys():
                setattr(cls, name, vars(CardGame)[name])

    @abstractmethod
    def play(self, spots: int) -> Round:
        """One round, as a generator of `Draw` and `Decide` steps. It returns each spot's outcome.

        It must depend on nothing but the answers that it is sent.
        """

    def usual_action(self, hand: Any) -> str:
        """What is done for a player who does not say: best play, unless a subclass says otherwise.

        It must be one that the rules allow.
        """
        if type(self).outcomes is not CardGame.outcomes:
            return str(hand.allowed[0])
        if (action := best_play(self).action_for(hand)) is None:
            raise _unknown_hand(self, hand)
        return action

    def _kept_after(self, hand: Any, action: str) -> int:
        """The first stakes that a player must still have after an action that costs money."""
        return 0

    def closed(self, state: State, wager: str) -> str | None:
        if wager in self.spot_wagers[self.max_spots - self.other_players :]:
            return NO_SPOT
        return None

    def net(self, wager: str, stake: int, outcome: Outcome) -> int:
        """The chips won on a first stake of so many chips, with all that was added to it.

        Override it only if an action costs part of a stake.
        """
        return winnings(stake, self.payoff(None, wager, outcome).odds)

    def most_won(self, wager: str) -> Fraction:
        """The most that a bet can win, in first stakes, however it is played."""
        tree = tree_of(self) if self.spot_wagers else None
        try:
            outcomes = tree.outcomes if tree else self.outcomes(None)
            return max(self.payoff(None, wager, outcome).odds for outcome in outcomes)
        except TooManyDeals:
            raise TooManyDeals(
                f"a finite bank must know the most that {wager} can win, and {self.name} has too "
                "many deals to list; give the game a most_won()"
            ) from None

    def _known_best_odds(self, wager: str) -> Fraction:
        return self.most_won(wager)

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """How a fresh shoe's first round ends for one spot that takes the `usual_action`.

        `state` is None, or how many more first stakes the player can cover.
        """
        if (weights := _listed(self, state)) is None:
            raise TooManyDeals(
                f"a round of {self.name} can be dealt in too many ways to list; give the game "
                "an outcomes() of its own, or keep to simulation"
            )
        return weights

    def next_state(self, state: State, outcome: Outcome) -> State:
        return None

    @property
    def settings(self) -> Mapping[str, Any]:
        penetration = written(exact(self.penetration, "penetration") if self.decks else 0)
        return {"decks": self.decks or INFINITE, "penetration": penetration}

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        """`rules` names a built-in game, whose published rules an audit can apply."""
        most_won = outcomes = None
        with suppress(TooManyDeals):
            most_won = {wager: str(self.most_won(wager)) for wager in self.wagers}
        # A table of outcomes cannot say what a spot wins, as that depends on how it is played.
        with suppress(TooManyDeals):
            outcomes = None if self.spot_wagers else self.outcomes(None)
        cards: dict[str, Any] = {
            "rules": self.name if type(self).__module__.startswith("games.") else None,
            "decks": self.decks,
            "cut": cut_card(self),
            "wagers": [wager for wager in self.wagers if wager not in self._side_bets],
            "spot_wagers": list(self.spot_wagers),
            "max_spots": self.max_spots,
            "other_players": self.other_players,
            "costs": {action: str(cost) for action, cost in self.costs.items()},
            "most_won": most_won,
        }
        if self._side_bets:
            cards["side_bets"] = [wager for wager in self.wagers if wager in self._side_bets]
        if cards["rules"] is None and (deals := self._logged_deals()):
            cards["deals"] = deals
        return {"cards": cards} if outcomes else {"states": None, "cards": cards}

    def _logged_deals(self) -> list[dict[str, Any]] | None:
        """With these, an audit can follow a small game's rules without running its code."""

        def pays(outcome: Outcome) -> dict[str, str]:
            return {wager: str(self.payoff(None, wager, outcome).odds) for wager in self.wagers}

        if self._unlisted or not self._recalls or type(self).net is not CardGame.net:
            return None
        steps = tree.described(pays) if (tree := tree_of(self)) else []
        branches = sum(len(step.get("next", self.wagers)) for step in steps)
        return steps if branches <= _MAX_LOGGED_BRANCHES else None

    def _as_described(self, own: dict[str, Any], logged: Mapping[str, Any]) -> dict[str, Any]:
        if "deals" not in logged.get("cards", ()):
            own["cards"].pop("deals", None)
        if "side_bets" not in logged.get("cards", ()):
            for wager in own["cards"].pop("side_bets", ()):
                (own["cards"]["most_won"] or {}).pop(wager, None)
                for state in own["states"] or ():
                    state["wagers"].pop(wager, None)
        return own

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return description["states"], description["cards"], description["settings"]

    @cached_property
    def _most_added(self) -> int:
        return next(spare for spare in count() if self.outcomes(spare) == self.outcomes(None))


def has_spots(game: Game) -> TypeGuard[CardGame]:
    """Whether players are dealt hands of their own to play, as at blackjack and not at baccarat."""
    return isinstance(game, CardGame) and bool(game.spot_wagers)


def plays_best(game: CardGame) -> bool:
    """Whether the game leaves its usual play to the solver. Its own `outcomes` would not fit."""
    methods = (getattr(method, "__func__", None) for method in (game.usual_action, game.outcomes))
    return tuple(methods) == (CardGame.usual_action, CardGame.outcomes)


def usual_answer(game: CardGame, step: Decide, hand: Hand | None = None) -> str:
    """The `usual_action`, or the first allowed if it cannot be covered. It never insures.

    `hand` is the step's, with only the actions that the player can cover.
    """
    hand = step.shown if hand is None else hand
    if step.offer == "insure":
        return DECLINE
    if plays_best(game):
        if (turn := best_play(game).turn_at(step)) is None:
            raise _unknown_hand(game, hand)
        return best_play(game).answer(turn, hand.allowed)
    action = game.usual_action(hand)
    if action in game.costs and action not in hand.allowed:
        action = hand.allowed[0]
    return DECLINE if step.offer and action != step.offer else action


def stand_in_answer(game: CardGame, step: Decide, hand: Hand | None = None) -> str:
    """For a spot with no stake, or an `act` that cannot be covered: neither needs best play."""
    try:
        return usual_answer(game, step, hand)
    except TooManyDeals:
        allowed = (step.shown if hand is None else hand).allowed
        return DECLINE if step.offer and allowed[0] != step.offer else allowed[0]


def action_cost(game: CardGame, action: str, stake: int) -> int:
    """The chips that an action adds to a first stake."""
    return int(stake * game.costs[action]) if action in game.costs else 0


def check_seats(game: CardGame, seats: int) -> None:
    """Refuse a table with more players than can be dealt to."""
    if game.spot_wagers and (players := seats + game.other_players) > game.max_spots:
        few = game.max_spots < CardGame.max_spots and game.decks
        shoe = f" with {game.decks} deck{'s' * (game.decks != 1)}" if few else ""
        raise InputError(
            f"{game.name}{shoe} seats at most {game.max_spots} players, not {players:,}; "
            f"seat fewer{', or use more decks' if few else ''}"
        )


def cut_card(game: CardGame) -> int:
    """How many cards must have been dealt for a round to be its shoe's last."""
    return math.ceil(game.penetration * 52 * (game.decks or 0))


def shuffles_every_round(game: CardGame) -> bool:
    """Whether every round is dealt from a fresh shoe."""
    return cut_card(game) <= 1


def most_added(game: CardGame) -> int:
    """The most first stakes that the `usual_action` adds to a bet, rounded up."""
    return game._most_added


def check_pays(game: CardGame, met: dict[Outcome, list[Payoff]], outcome: Outcome) -> None:
    """Outcomes are told apart by name, so one name must always pay the same. `met` remembers."""
    wagers = [wager for wager in game.wagers if wager not in game._unlisted]
    pays = [game.payoff(None, wager, outcome) for wager in wagers]
    for wager, now, before in zip(wagers, pays, met.setdefault(outcome, pays), strict=True):
        if now.odds != before.odds:
            raise InputError(
                f"the game {type(game).__name__} pays both {show(before.odds)} and "
                f"{show(now.odds)} on {wager} for {quote(outcome.name)}; "
                "put all that decides a payoff in the outcome's name"
            )


@lru_cache(maxsize=64)
def tree_of(game: CardGame) -> Tree | None:
    """Every deal to one spot, with every action. None if they are too many to list."""
    return list_deals(partial(game.play, 1), game.decks, partial(check_pays, game, {}))


def solve(
    game: CardGame, odds: Callable[[Outcome], Fraction], fixed: Mapping[str, str] = _FORCED
) -> BestPlay:
    """The play that wins most, if each outcome pays these odds."""
    if (tree := tree_of(game)) is None:
        raise TooManyDeals(
            f"a round of {game.name} can be dealt in too many ways to work out best play; "
            "give the game a usual_action(), or the strategy an act() for every hand"
        )
    return BestPlay(tree, list(map(odds, tree.outcomes)), game.costs, fixed)


@lru_cache(maxsize=64)
def best_play(game: CardGame, insures: bool = False) -> BestPlay:
    """For the first of the spot wagers. Only a strategy's own `insure` takes insurance."""
    fixed = _FORCED if insures else {**_FORCED, "insure": DECLINE}
    return solve(game, lambda end: game.payoff(None, game.spot_wagers[0], end).odds, fixed)


def _unknown_hand(game: CardGame, hand: Hand) -> TooManyDeals:
    return TooManyDeals(
        f"best play at {game.name} is worked out for a spot that is dealt alone, which is never "
        f"shown {hand}; give the game a usual_action()"
    )


@lru_cache(maxsize=64)
def _listed(game: CardGame, spare: int | None) -> dict[Outcome, int] | None:
    most = math.inf if spare is None else spare

    def usual(step: Decide, added: Amount) -> tuple[str, Amount]:
        hand = step.shown
        if spare is not None:
            allowed = (a for a in hand.allowed if added + game.costs.get(a, 0) <= spare)
            hand = attrs.evolve(hand, allowed=tuple(allowed))
        return (action := usual_answer(game, step, hand)), game.costs.get(action, 0)

    if not game.spot_wagers:
        tree = tree_of(game)
    elif plays_best(game):
        return best_play(game).weights(lambda added: added <= most) if tree_of(game) else None
    else:
        tree = list_deals(partial(game.play, 1), game.decks, partial(check_pays, game, {}), usual)
    return tree.weights() if tree else None


def read_decks(decks: object) -> int | None:
    if decks == math.inf or spelling(decks) in (INFINITE, "inf"):
        return None
    try:
        return whole(decks, "decks", 1, MAX_DECKS)
    except InputError:
        raise InputError(f"decks must be 1 to 8, or infinite, not {quote(decks)}") from None


def read_penetration(penetration: object, decks: int | None) -> Fraction:
    share = fraction(penetration, "penetration")
    if not 0 <= share <= 1:
        raise InputError(
            f"penetration is the share of the shoe that is dealt, from 0 to 1, not {show(share)}"
        )
    if share and decks is None:
        raise InputError("an infinite deck has no cut card; leave out penetration, or set decks")
    return share
