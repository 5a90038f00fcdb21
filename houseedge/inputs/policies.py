"""The terms that a policy was solved for, and whether it is being played on them."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any, cast

from agents.policy import Move, Policy
from agents.rules import TERMS_IN_CHIPS, Rules
from agents.strategies.wrapper import within
from agents.strategy import Bet, Strategy, TakeDown
from games.game import Game
from games.money import exact, plain, to_credits
from games.settings import settings_in_words, written
from houseedge.inputs.options import UNLIMITED, TableOptions
from houseedge.inputs.rules import USUAL_CHIP


def table_options(rules: Rules) -> TableOptions:
    """The options that give these limits again. Those that have their default are left out."""
    chips = {name: getattr(rules, name) for name in TERMS_IN_CHIPS}
    options: dict[str, Any] = {k: to_credits(v, rules.chip) for k, v in chips.items() if v}
    options |= {"bankroll": to_credits(rules.bankroll, rules.chip)}
    options |= {"rounds": rules.rounds or UNLIMITED, "chip": to_credits(1, rules.chip)}
    return cast(TableOptions, options | ({"credit": UNLIMITED} if rules.credit is None else {}))


def policy_terms(game: Game, rules: Rules) -> dict[str, Any]:
    """The game and the limits, as JSON values."""
    options: Mapping[str, Any] = table_options(rules)
    terms = {name: v if isinstance(v, str) else written(v) for name, v in options.items()}
    # A policy takes every shoe for a fresh one, wherever the cut card is.
    settings = {name: value for name, value in game.settings.items() if name != "penetration"}
    return {"game": game.name, "rule": settings, **terms}


def flags_for(terms: Mapping[str, Any]) -> str:
    """The limits among the terms, as a command line gives them."""
    usual = {"chip": written(USUAL_CHIP), "table_min": terms.get("chip")}
    return " ".join(
        f"--{name.replace('_', '-')} {shlex.quote(str(value))}"
        for name, value in terms.items()
        if name not in ("game", "rule") and value != usual.get(name)
    )


def other_terms(strategy: Strategy, game: Game, rules: Rules) -> Iterator[str]:
    """What each policy in the strategy was solved for, if that is not what it is playing."""
    for part in within(strategy):
        if isinstance(part, Policy) and (terms := part.table.solved_for) != policy_terms(
            game, rules
        ):
            settings = settings_in_words(terms["rule"])
            yield f"{terms['game']}{f' ({settings})' if settings else ''} with {flags_for(terms)}"


def move_as_json(move: Move) -> dict[str, Any]:
    if isinstance(move, Bet):
        return {"action": "bet", "wager": move.wager, "stake": plain(exact(move.stake, "a stake"))}
    if isinstance(move, TakeDown):
        return {"action": "take-down", "wager": move.wager, "stake": None}
    return {"action": "wait" if move is None else "leave", "wager": None, "stake": None}
