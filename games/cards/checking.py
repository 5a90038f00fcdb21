"""Tries a user's `CardGame` out, on runs of cards and actions that reach most of its rules."""

import inspect
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, cycle
from typing import Any, cast

from games.cards.deck import DECK, Card
from games.cards.game import (
    DECLINE,
    CardGame,
    Decide,
    Draw,
    Hand,
    TooManyDeals,
    check_pays,
    plays_best,
    read_decks,
)
from games.errors import quote
from games.game import Outcome, Payoff
from games.money import Amount, show

_ROUNDS, _MAX_STEPS = 300, 1000

Fault = tuple[str, str]
"""What the game does, and the fix."""


def faults_of(game: CardGame) -> Iterator[Fault]:
    """Only the first is to be used, as each check counts on those before it."""
    if not inspect.isgenerator(game.play(1)):
        yield "has a play() that does not yield", "write card = yield Draw(spot) for each card"
    if isinstance(game.spot_wagers, str) or not {*game.spot_wagers} <= {*game.wagers}:
        yield f"has {quote(game.spot_wagers)} as its spot_wagers", "list some of its wagers"
    if game.decks is not None and read_decks(game.decks) != game.decks:
        yield f"has {quote(game.decks)} as its decks", "give a number, or None for an infinite deck"
    if not 0 <= game.penetration <= 1:
        yield f"has {quote(game.penetration)} as its penetration", "give a share from 0 to 1"
    if type(game).net is CardGame.net and any(cost % 1 for cost in game.costs.values()):
        yield "has an action that costs part of a stake", "give it a net() that rounds that part"
    cards = (DECK[pow(7, n, 1_000_003) % len(DECK)] for n in count(20))
    choices = (pow(11, n, 1_000_003) for n in count(20))
    spots = cycle([1, min(3, game.max_spots)] if game.spot_wagers else [1])
    met: dict[Outcome, list[Payoff]] = {}
    for _ in range(_ROUNDS):
        for outcome in (yield from _round(game, next(spots), cards, choices)):
            check_pays(game, met, outcome)


def _round(
    game: CardGame, spots: int, cards: Iterator[Card], choices: Iterator[int]
) -> Generator[Fault, None, Sequence[Outcome]]:
    rounds = game.play(spots), game.play(spots)
    answer: Any = None
    added: list[Amount] = [0] * spots
    for _ in range(_MAX_STEPS):
        (over, step), again = (_next(each, answer) for each in rounds)
        if (over, step) != again:
            yield "plays the same cards in different ways", "leave all chance to Draw"
        if over:
            yield from _result_faults(game, step, added)
            return cast(Sequence[Outcome], step)
        yield from _step_faults(game, step, spots)
        if isinstance(step, Draw):
            answer = next(cards)
        else:
            actions = (step.offer, DECLINE) if step.offer else step.shown.allowed
            answer = actions[next(choices) % len(actions)]
            added[step.spot] += game.costs.get(answer, 0)
    yield f"has a round of more than {_MAX_STEPS:,} steps", "have play() return the outcomes"
    return ()


def _next(round: Any, answer: object) -> tuple[bool, Any]:
    try:
        return False, round.send(answer)
    except StopIteration as end:
        return True, end.value


def _step_faults(game: CardGame, step: object, spots: int) -> Iterator[Fault]:
    if isinstance(step, Draw):
        if not isinstance(step.to, str) and step.to not in range(spots):
            yield f"deals to {quote(step.to)}", "deal to a spot from 0 up, or to a name"
    elif not isinstance(step, Decide) or not isinstance(step.shown, Hand):
        yield f"yields {quote(step)}", "yield Draw(to) or Decide(spot, Hand(...))"
    elif not game.spot_wagers or step.spot not in range(spots):
        yield f"asks spot {quote(step.spot)} to decide", "name spot_wagers, and count spots from 0"
    elif not isinstance(allowed := step.shown.allowed, tuple) or {*allowed} <= {*game.costs}:
        yield f"allows {quote(allowed)}", "give a tuple of actions, of which one costs nothing"
    elif not all(isinstance(action, str) for action in allowed):
        yield f"allows {quote(allowed)}", "name each action with text"
    elif not (step.offer or plays_best(game)) and game.usual_action(step.shown) not in allowed:
        yield f"has a usual action that is not among {quote(allowed)}", "return one of those"


def _result_faults(game: CardGame, outcomes: object, added: list[Amount]) -> Iterator[Fault]:
    if not (
        isinstance(outcomes, Sequence)
        and len(outcomes) == len(added)
        and all(isinstance(outcome, Outcome) for outcome in outcomes)
    ):
        yield f"ends a round with {quote(outcomes)}", "return a list with an Outcome for each spot"
        return
    for outcome, more in zip(outcomes, added, strict=True):
        for wager in game.wagers:
            payoff = game.payoff(None, wager, outcome)
            if not isinstance(payoff, Payoff) or payoff.stays:
                yield f"pays {quote(payoff)}", "return Payoff(odds), with no bet left standing"
            paid = f"pays {show(Fraction(payoff.odds))} on {wager} for {quote(outcome.name)}"
            if payoff.odds < -1 - (more if wager in game.spot_wagers else 0):
                yield f"{paid}, which is more than was staked", "list each raise in costs"
            with suppress(TooManyDeals):
                if game.spot_wagers and payoff.odds > 1 and payoff.odds > game.most_won(wager):
                    yield f"{paid}, above its most_won()", "have that give the most a bet can win"
