"""Whose place a what-if takes: which kind of player, at which table and game."""

from typing import Any

import attrs

from agents.strategy import Strategy
from games.description import fits
from games.errors import InputError, quote, suggest
from games.game import Game
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.strategies import StrategyLike, read_recipe, strategy_name
from houseedge.journal.audit.books import Rulebook
from houseedge.logs.audited import AuditedLog
from houseedge.logs.outcome_fields import rebuilt_game


@attrs.frozen
class Place:
    """A newcomer has only the kind's terms, and sits through all the rounds of the `table`."""

    kind: str
    table: int
    is_newcomer: bool = False


def place_in(
    log: AuditedLog, strategy: StrategyLike | None, player: str | None, table: str | None
) -> Place:
    """The `player`, or else the one named like the strategy, or else the first at the table."""
    if not (log.terms and log.rules.games):
        raise InputError(f"{log.path} holds no player to take the place of; use a complete log")
    tables = log.rules.header.tables
    number = None if table is None else _position(table, [each.name for each in tables], "table")
    seated = [kind for kind in log.terms if kind in log.tallies]
    here = [kind for kind in seated if number is None or number in log.tables_of[kind]]
    if player is None:
        name = _name_of(strategy)
        player = name if name is not None and name in here else [*here, *log.terms][0]
    _position(player, list(log.terms), "kind of player")
    own = log.tables_of[player]
    if number is not None:
        # Each of a comparison's card tables has the same shuffles.
        elsewhere = {log.rules.streams[each] for each in own} != {log.rules.streams[number]}
        place = Place(player, number, elsewhere or player in log.repeated or player in log.paid)
    elif not own:
        raise InputError(f"no visit of {player} ends in the log; name another player, or a table")
    elif any(tables[each].game != tables[min(own)].game for each in own):
        raise InputError(f"{player} played several games; name a table, to seat a newcomer there")
    else:
        place = Place(player, min(own))
    joins_a_pool = place.is_newcomer and place.table in log.rules.pool_referees.keys() - own
    if joins_a_pool or log.shared_pools & ({place.table} if place.is_newcomer else own):
        raise InputError(
            "other players were in the pool, and other bets would have changed their "
            "play too; change the model or the floor, and run it again with the same seed"
        )
    return place


def _name_of(strategy: StrategyLike | None) -> str | None:
    if isinstance(strategy, Strategy):
        return strategy_name(type(strategy))
    if isinstance(strategy, str) and ":" not in strategy:
        return strategy
    return None if strategy is None else read_recipe(strategy, {})[0].name


def logged_game(rules: Rulebook, table: int, given: GameLike | None, rule: Any) -> Game:
    """The game's own class if we have it, as strategies may ask it for a colour or the point."""
    described, logged = rules.games[table], rules.header.tables[table].game
    if not rules.states[table] and not rules.cards[table]:
        raise InputError(f"the log does not hold the rules of {described.name}; use simulate")
    if given is not None:
        game = load_game(given, rule)
        if not fits(game, logged):
            raise InputError(f"{game.name} has other rules than the log's game; leave it out")
        return game
    if rule:
        raise InputError(
            "a what-if keeps the log's rules; leave out the rule, or try it with simulate"
        )
    on_trust = (referee := rules.roll_referee(table)) and referee.on_trust
    if not on_trust and (rebuilt := rebuilt_game(logged)):
        return rebuilt
    if not described.states:
        raise InputError(
            f"the log does not hold the rules of {described.name}; from Python, pass the game "
            "with replay(log).play(strategy, game=...)"
        )
    return described


def _position(name: str, names: list[str], what: str) -> int:
    if name not in names:
        raise InputError(f"the log has no {what} {quote(name)}; {suggest(name, names)}")
    return names.index(name)
