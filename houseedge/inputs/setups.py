"""A setup is all that decides a session, apart from the rolls."""

from functools import partial

import attrs

from agents.copying import copy_strategy
from agents.isolation import build_once
from agents.rules import Rules
from agents.seen import NOTHING_TO_COUNT
from agents.strategies import BUILT_IN, BoldPlay, CardCounter, Triggered
from agents.strategies.card_counter import USUAL_RAMP
from agents.strategies.progression import Progression
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.blackjack.indices import lists_in
from games.card_game import CardGame, has_spots
from games.counts import CountLike, CountSystem, count_system
from games.errors import InputError
from games.game import Game
from games.money import positive, show, to_credits
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import SetupOptions, unlimited
from houseedge.inputs.rules import read_chips, read_rules
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe


@attrs.frozen
class Setup:
    """`name` is what reports and logs call the player. `bank` is a finite reserve, in chips."""

    game: Game
    strategy: Strategy
    rules: Rules
    name: str
    bank: int | None = None


def read_setup(
    game: GameLike, strategy: StrategyLike | Recipe, options: SetupOptions, bank: object = None
) -> Setup:
    """Check the options, and the bank's reserve. One left out or None is the default."""
    setup = setup_at(load_game(game, options.get("rule")), strategy, options)
    rules = setup.rules
    if rules.rounds is None and rules.credit is None and not (rules.stop_win or rules.stop_loss):
        raise InputError(
            "with unlimited rounds and unlimited credit nothing would end a session; "
            "set a stop-win, a stop-loss or a number of rounds"
        )
    if bank is None or unlimited(bank):
        return setup
    return attrs.evolve(setup, bank=read_chips(bank, "the bank", rules.chip))


def setup_at(
    game: Game, strategy: StrategyLike | Recipe, options: SetupOptions, once: bool = True
) -> Setup:
    """For a game that is already loaded, in a casino that may end the session itself.

    The strategy is built `once` for a whole run, unless a model builds it in each session.
    """
    arguments = dict(options.get("param") or {})
    if options.get("on") is not None:
        arguments["on"] = game.wager(options["on"])
    if options.get("stake") is not None:
        arguments["stake"] = positive(options["stake"], "the stake")
    recipe, arguments = read_recipe(strategy, arguments)
    build = partial(recipe.build, arguments)
    built = copy_strategy(build_once(build) if once else build())
    rules = read_rules(game, options)
    if (count := options.get("count")) is not None:
        rules = attrs.evolve(rules, count=_read_count(game, count))
    for part in within(built):
        _prepare(part, game, rules)
    return Setup(game, built, rules, recipe.name)


def _read_count(game: Game, count: CountLike) -> CountSystem:
    if not isinstance(game, CardGame):
        raise InputError(f"{game.name} has no cards to count; leave out count")
    if game.decks is None:
        raise InputError(NOTHING_TO_COUNT)
    return count_system(count)


def _refuse_another_scale(counter: CardCounter, system: CountSystem) -> None:
    """The default ramp and the named lists of indices are in Hi-Lo's true counts."""
    if system.estimate != "none" and all(-2 < tag < 2 for tag in system.tags):
        return
    kind = type(counter)
    usual = kind.bet is CardCounter.bet and kind.units is CardCounter.units
    if usual and counter.ramp is USUAL_RAMP and not counter.ramp_from:
        raise InputError(
            f"the default ramp is for Hi-Lo's true count, and {system} is on another scale; "
            "give a ramp to suit it, or find one with count --spread"
        )
    if kind.act is CardCounter.act and (lists := lists_in(counter.indices)):
        raise InputError(
            f"the indices of {min(lists)} are Hi-Lo's true counts, and {system} is on another "
            "scale; write out its own, as in '16vT stand 0, insure 5'"
        )


def _prepare(strategy: Strategy, game: Game, rules: Rules) -> None:
    """Check a built-in's wagers before play, and tell it what it cannot see from its seat."""
    decides = has_spots(game)
    for method in ("bet", "update", "act", "insure") if decides else ("bet", "update"):
        if not callable(getattr(strategy, method)):
            name = type(strategy).__name__
            raise InputError(f"{name} has an attribute that hides its method {method}(); rename it")
    ours = isinstance(strategy, Progression) or type(strategy) in BUILT_IN.values()
    if ours and (on := getattr(strategy, "on", None)) is not None:
        game.wager(on)
    if isinstance(strategy, Triggered) and not (strategy.after is None or callable(strategy.after)):
        game.wager(strategy.after)
    if isinstance(strategy, CardCounter):
        _refuse_another_scale(strategy, rules.count)
    if isinstance(strategy, BoldPlay):
        bankroll = to_credits(rules.bankroll, rules.chip)
        if strategy.goal is None:
            strategy._usual_goal = True
            strategy.goal = bankroll + to_credits(rules.stop_win or rules.bankroll, rules.chip)
        if not 0 < bankroll < strategy.goal:
            raise InputError(
                f"bold play cannot go from a bankroll of {show(bankroll)} to a goal of "
                f"{show(strategy.goal)}; the goal is a balance, above a bankroll that is not 0"
            )
