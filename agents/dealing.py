"""One round of a card game, from the shoe to what each bet wins, for `agents` and `loop`."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import attrs

from agents.shoe import Shoe
from agents.strategy import Strategy, View
from agents.streams import Chances
from games.cards.deals import Earlier
from games.cards.deck import Card
from games.cards.game import (
    DECLINE,
    POST,
    CardGame,
    Decide,
    Draw,
    Hand,
    LaterDecision,
    action_cost,
    stand_in_answer,
    usual_answer,
)
from games.cards.shown import seen_in
from games.errors import InputError, quote
from games.game import Outcome
from games.settlement import Bets, Settled
from games.spellings import spelling


class Spot(NamedTuple):
    """A place that is dealt a hand. `player` is a position in the round's list of bets."""

    player: int | None = None
    wager: str | None = None
    stake: int = 0


class HandView(View):
    """The `View` that `act` and `insure` are shown."""

    __slots__ = ("_step", "spot")
    _step: Decide


class PlayerRound(NamedTuple):
    """A player's net win, each bet with its first stake, and the outcome that is theirs."""

    net: int
    settled: list[Settled]
    outcome: Outcome


_UNSTAKED = Spot()
_TRIAL_ROUNDS = 1000


def play_round(
    game: CardGame,
    shoe: Shoe,
    bets: Sequence[Bets],
    decide: Callable[[Spot, Decide], str],
    witness: Callable[[Spot, Draw | Decide, Card | str], object] | None = None,
) -> tuple[Outcome, list[PlayerRound]]:
    """The table's outcome, which is its first staked spot's, and how each player's bets went.

    `decide` answers for a staked spot. `witness` is told of each card, and of the other spots'
    actions. If nobody has a spot, one is dealt with no stake, so that the shoe moves on.
    """
    staked = [spot for player, own in enumerate(bets) for spot in _spots_of(game, player, own)]
    spots = [_UNSTAKED] * game.other_players + staked or [_UNSTAKED]
    steps = game.play(len(spots))
    answer: Any = None
    earlier: dict[int, Earlier] = {}
    while True:
        try:
            step = steps.send(answer)
        except StopIteration as end:
            outcomes: Sequence[Outcome] = end.value
            break
        if isinstance(step, Draw):
            answer = shoe.deal(step.face_down or (game._private_cards and type(step.to) is int))
            if witness:
                witness(_UNSTAKED if isinstance(step.to, str) else spots[step.to], step, answer)
            continue
        if before := earlier.get(step.spot, ()):
            step = LaterDecision(step.spot, step.shown, step.hand, step.offer, before)
        if spots[step.spot].stake:
            answer = decide(spots[step.spot], step)
        else:
            answer = stand_in_answer(game, step)
            if witness:
                witness(spots[step.spot], step, answer)
        if game._recalls:
            earlier[step.spot] = (*before, (seen_in((step.offer, step.hand, step.shown)), answer))
    shoe.end_round()
    first = outcomes[game.other_players if staked else 0]
    own: list[dict[str | None, Outcome]] = [{} for _ in bets]
    for spot, outcome in zip(spots, outcomes, strict=True):
        if spot.player is not None:
            own[spot.player][spot.wager] = outcome
    return first, [_settle(game, *each, first) for each in zip(bets, own, strict=True)]


def _spots_of(game: CardGame, player: int, bets: Bets) -> list[Spot]:
    """Where cards are private, side bets alone are dealt a hand too, with no stake on its play."""
    spots = [Spot(player, wager, bets[wager]) for wager in game.spot_wagers if wager in bets]
    return [Spot(player, next(iter(bets)))] if game._private_cards and bets and not spots else spots


def _settle(
    game: CardGame, bets: Bets, spots: dict[str | None, Outcome], table: Outcome
) -> PlayerRound:
    outcome = next(iter(spots.values()), table)
    settled = [
        Settled(wager, stake, game.net(wager, stake, spots.get(wager, outcome)), None)
        for wager, stake in bets.items()
    ]
    return PlayerRound(sum([bet.net for bet in settled]), settled, outcome)


@lru_cache(maxsize=32)
def trial_chances(game: CardGame) -> Chances:
    """Roughly how often each outcome comes up. The exact chances can take seconds, or for ever."""
    shoe, outcomes = Shoe(game, 0), Counter[Outcome]()
    for _ in range(_TRIAL_ROUNDS):
        shoe.shuffle_if_due()
        outcomes[play_round(game, shoe, [], lambda _, step: usual_answer(game, step))[0]] += 1
    return Chances(outcomes)


def ask_to_decide(
    strategy: Strategy, view: View, step: Decide, stake: int, spendable: int | None
) -> tuple[str, int]:
    """A strategy's answer for a spot with this first stake, and the chips that it adds.

    An action that the player cannot cover is not allowed, and the usual one is taken instead.
    """
    game = cast(CardGame, view.game)  # no other game has steps
    hand = affordable(game, step.shown, stake, spendable)
    cast(HandView, view)._step = step
    if step.offer == "insure":
        answer = step.offer if step.offer in hand.allowed and insures(strategy, view) else DECLINE
    elif step.offer == POST:
        answer = POST if POST in hand.allowed else DECLINE
    else:
        action = chosen_action(strategy, view, hand, step.shown.allowed)
        if action is None:
            action = usual_answer(game, step, hand)
        elif action not in hand.allowed:
            action = stand_in_answer(game, step, hand)
        answer = DECLINE if step.offer and action != step.offer else action
    return answer, action_cost(game, answer, stake)


def affordable(game: CardGame, hand: Hand, stake: int, spendable: int | None) -> Hand:
    """The hand, with only the actions that the player can cover."""
    most, costs = math.inf if spendable is None else spendable, game.costs

    def covered(action: str) -> bool:
        return 0 < action_cost(game, action, stake) <= most - stake * game._kept_after(hand, action)

    allowed = tuple([a for a in hand.allowed if not costs.get(a) or covered(a)])
    if not allowed:
        raise InputError(f"{game.name} offers only actions that cost money; allow a free one too")
    return hand if allowed == hand.allowed else attrs.evolve(hand, allowed=allowed)


def chosen_action(strategy: Strategy, view: View, hand: Hand, legal: Sequence[str]) -> str | None:
    """What `act` says, which must be one of the `legal` actions, or None."""
    action: Any = strategy.act(hand, view)
    if action is None:
        return None
    if isinstance(action, str):
        for each in legal:
            if spelling(each) == spelling(action):
                return str(each)
    raise InputError(
        f"act() gave {quote(action)} for {hand}, which is not allowed; "
        f"return one of {', '.join(hand.allowed)}, or None"
    )


def insures(strategy: Strategy, view: View) -> bool:
    answer: Any = strategy.insure(view)
    if answer not in (True, False, None):
        raise InputError(f"insure() gave {quote(answer)}; return True or False")
    return bool(answer)
