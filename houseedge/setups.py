"""A setup is all that decides a session, apart from the rolls."""

from collections.abc import Mapping
from typing import Any

import attrs

from agents.asking import fresh
from agents.rules import Rules
from agents.strategies.progression import Progression
from agents.strategy import Strategy
from games.errors import InputError
from games.game import Game
from games.money import positive
from houseedge.loading import GameLike, load_game
from houseedge.options import read_chips, read_rules, unlimited
from houseedge.strategy_loading import StrategyLike, load_strategy, strategy_name


@attrs.frozen
class Setup:
    """`name` is what reports and logs call the player. `bank` is a finite reserve, in chips."""

    game: Game
    strategy: Strategy
    rules: Rules
    name: str
    bank: int | None = None


def read_setup(game: GameLike, strategy: StrategyLike, options: Mapping[str, Any]) -> Setup:
    """Check the `SetupOptions` and `bank` among `options`. One left out or None is the default."""
    game = load_game(game, options.get("rule"))
    arguments = dict(options.get("param") or {})
    if options.get("on") is not None:
        arguments["on"] = game.wager(options["on"])
    if options.get("stake") is not None:
        arguments["stake"] = positive(options["stake"], "the stake")
    built = fresh(load_strategy(strategy, arguments))
    if isinstance(built, Progression) and getattr(built, "on", None) is not None:
        game.wager(built.on)
    rules = read_rules(game, options)
    if rules.rounds is None and rules.credit is None and not (rules.stop_win or rules.stop_loss):
        raise InputError(
            "with unlimited rounds and unlimited credit nothing would end a session; "
            "set a stop-win, a stop-loss or a number of rounds"
        )
    bank = options.get("bank")
    reserve = None if bank is None or unlimited(bank) else read_chips(bank, "the bank", rules.chip)
    return Setup(game, built, rules, strategy_name(type(built)), reserve)
