"""A game's full rules as plain data, so that a log can be audited without the game's code."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from games.cards.game import CardGame, TooManyDeals, cut_card, has_spots
from games.described import MAX_STATES
from games.errors import InputError
from games.game import LOSS, Game, Payoff, State
from games.slots.design import arguments_in, describe_design
from games.slots.machine import LoggedMachine, SlotMachine


def describe(game: Game, finite_bank: bool = False) -> dict[str, Any]:
    """The game as JSON values. State 0 is the start; outcomes and states go by position."""
    states: dict[State, int] = {}
    # A table of outcomes cannot say what a spot wins, as that depends on how it is played.
    # Nor can it list a machine's rounds, which are described by its reels.
    if not (isinstance(game, SlotMachine) or has_spots(game)):
        with suppress(TooManyDeals):
            states = states_of(game)
    listed = 0 < len(states) <= MAX_STATES
    described: dict[str, Any] = {
        "name": game.name,
        "settings": dict(game.settings),
        "usual_wager": game.usual_wager,
        "usual_stake": str(game.usual_stake),
        "origins": {w: game.origin(w) for w in game.wagers if game.origin(w) != w},
        "states": [_describe_state(game, state, states) for state in states] if listed else None,
    }
    if isinstance(game, CardGame):
        described["cards"] = _describe_cards(game)
    if isinstance(game, SlotMachine):
        described["machine"] = describe_design(game.mechanism.design)
        if finite_bank:
            described["machine"]["top_win"] = str(game.mechanism.top_win())
    return described


def rebuild(description: dict[str, Any], built_in: Mapping[str, type[Game]]) -> Game | None:
    """The described game as its own class, if that is one of ours."""
    name = description["name"]
    if "machine" in description:
        arguments = arguments_in(description["machine"])
        return LoggedMachine(name, usual_stake=description["usual_stake"], **arguments)
    # Only by the catalog: a name in a log must never lead to a file.
    if name in built_in:
        with suppress(Exception):  # a user's game of that name may have any settings
            game = built_in[name](**description["settings"])
            return game if fits(game, description) else None
    return None


def fits(game: Game, description: dict[str, Any]) -> bool:
    """Whether the game has the described rules, whatever it is called."""
    return _rules_in(describe(game)) == _rules_in(description)


def _rules_in(description: dict[str, Any]) -> object:
    if "machine" in description:
        return arguments_in(description["machine"])
    if "cards" in description:
        return description["states"], description["cards"], description["settings"]
    return description["states"]


def _describe_cards(game: CardGame) -> dict[str, Any]:
    """`rules` names a built-in game, whose published rules an audit can apply."""
    most_won = None
    with suppress(TooManyDeals):
        most_won = {wager: str(game.most_won(wager)) for wager in game.wagers}
    return {
        "rules": game.name if type(game).__module__.startswith("games.") else None,
        "decks": game.decks,
        "cut": cut_card(game),
        "wagers": list(game.wagers),
        "spot_wagers": list(game.spot_wagers),
        "max_spots": game.max_spots,
        "other_players": game.other_players,
        "costs": {action: str(cost) for action, cost in game.costs.items()},
        "most_won": most_won,
    }


def states_of(game: Game) -> dict[State, int]:
    """The game's states, numbered as they are reached. It stops at one more than `MAX_STATES`."""
    found = {game.start: 0}
    waiting = [game.start]
    for state in waiting:
        for outcome in game.outcomes(state):
            following = game.next_state(state, outcome)
            if following not in found:
                found[following] = len(found)
                waiting.append(following)
                if len(found) > MAX_STATES:
                    return found
    return found


def _describe_state(game: Game, state: State, numbers: dict[State, int]) -> dict[str, Any]:
    outcomes = game.outcomes(state)
    if len({outcome.name for outcome in outcomes}) < len(outcomes):
        raise InputError(f"a log could not tell two outcomes of {game.name} apart; rename one")
    return {
        "name": str(state),
        "outcomes": [outcome.name for outcome in outcomes],
        "weights": list(outcomes.values()),
        "next": [numbers[game.next_state(state, outcome)] for outcome in outcomes],
        "wagers": {wager: _describe_wager(game, state, wager) for wager in game.wagers},
    }


def _describe_wager(game: Game, state: State, wager: str) -> dict[str, Any]:
    groups: dict[Payoff, list[int]] = defaultdict(list)
    for position, outcome in enumerate(game.outcomes(state)):
        groups[game.payoff(state, wager, outcome)].append(position)
    groups.pop(LOSS, None)
    described: dict[str, Any] = {
        "pays": [
            {"odds": str(payoff.odds), "on": on} | ({"stays": payoff.stays} if payoff.stays else {})
            for payoff, on in groups.items()
        ]
    }
    if reason := game.closed(state, wager):
        described["closed"] = reason
    if backing := game.backs(state, wager):
        described["backs"] = [backing[0], str(backing[1])]
    if game.removable(state, wager):
        described["removable"] = True
    return described
