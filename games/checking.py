"""Tries a user's `Game` class out, so that its faults are not laid to a strategy."""

import re
from collections.abc import Collection, Hashable
from itertools import count, islice

from games.cards.checking import faults_of
from games.cards.game import CardGame
from games.errors import InputError, quote
from games.game import Game, Outcome, Payoff, State

_MAX_STATES = 1000
"""Enough to deal through a shoe of eight decks to its reshuffle."""


def check_game(game: Game) -> None:
    """Follow one path through the game's states, and raise `InputError` at the first fault."""
    if not _lists_names(wagers := game.wagers):
        raise _fault(game, f"has {quote(wagers)} as its wagers", 'list their names, as in ("win",)')
    if game.numbered_wagers and (isinstance(game, CardGame) or not _has_ranges(game)):
        fix = 'give a game without cards a lower-case prefix and two limits: {"x": (1.01, 100)}'
        raise _fault(game, f"has {quote(game.numbered_wagers)} as its numbered_wagers", fix)
    if game.own_rolls and (isinstance(game, CardGame) or _changes_state(game)):
        cause = "has own_rolls, but all the seats at a table share one state and one shoe"
        raise _fault(game, cause, "remove it, and open a table for each player")
    if isinstance(game, CardGame):
        for cause, fix in faults_of(game):
            raise _fault(game, cause, fix)
        return
    state, seen = game.start, set()
    for step in islice(count(), _MAX_STATES):
        if not isinstance(state, Hashable):
            raise _fault(game, f"has a {type(state).__name__} as its state", "use a tuple")
        if state in seen:
            return
        seen.add(state)
        outcomes = list(game.outcomes(state).items())
        for outcome, weight in outcomes:
            if not isinstance(outcome, Outcome) or type(weight) is not int or weight < 1:
                fix = "map each Outcome to an int above zero, and leave out the impossible"
                raise _fault(game, f"gives {quote(outcome)} the weight {quote(weight)}", fix)
        if not outcomes:
            raise _fault(game, f"has no outcomes in the state {quote(state)}", "give it some")
        outcome = outcomes[step % len(outcomes)][0]
        if not isinstance(payoff := game.payoff(state, game.usual_wager, outcome), Payoff):
            raise _fault(game, f"pays {quote(payoff)}", "return Payoff(odds)")
        state = _next_state(game, state, outcome)


def _has_ranges(game: Game) -> bool:
    try:
        ranges = game._numbered_ranges.items()
        return all(re.fullmatch("[a-z][a-z-]*", p) and low <= high for p, (low, high) in ranges)
    except (AttributeError, TypeError, ValueError, InputError):
        return False


def _changes_state(game: Game) -> bool:
    return any(game.next_state(game.start, o) != game.start for o in game.outcomes(game.start))


def _lists_names(wagers: object) -> bool:
    """A set will not do: its first member, the usual wager, would differ from run to run."""
    if isinstance(wagers, str | set | frozenset) or not isinstance(wagers, Collection):
        return False
    return len(wagers) > 0 and all(isinstance(wager, str) for wager in wagers)


def _next_state(game: Game, state: State, outcome: Outcome) -> State:
    following = game.next_state(state, outcome)
    if any(game.next_state(state, outcome) != following for _ in range(3)):
        fix = "keep all chance in outcomes(): a shoe's state is the count of each card left"
        raise _fault(game, "gives different next states for the same roll", fix)
    return following


def _fault(game: Game, cause: str, fix: str) -> InputError:
    return InputError(f"the game {type(game).__name__} {cause}; {fix}")
