"""What `solve` is asked: a game, its rules, the bets allowed, and what to maximise."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import attrs

from agents.rules import Rules
from games.cards.game import has_spots
from games.errors import InputError, quote
from games.game import Game
from games.money import Number, positive, to_chips
from games.settings import choice
from houseedge.inputs.chips import finer_chip, is_chosen, typed_amounts
from houseedge.inputs.options import TableOptions
from houseedge.inputs.rules import USUAL_CHIP, in_credits, read_chips, read_rules

Utility = Callable[[Any], float]
OBJECTIVES = ("goal", "mean", "log")


class SolveOptions(TableOptions, total=False):
    """`on` is one wager or several."""

    rule: dict[str, Any]
    on: str | int | Sequence[str | int]
    maximise: str
    utility: Utility
    goal: Number
    step: Number


@attrs.frozen
class Problem:
    """Amounts are chips. With `capped`, what is won beyond the stop-win does not count.

    `maximise` is one of `OBJECTIVES`, or `utility`.
    """

    game: Game
    rules: Rules
    wagers: tuple[str, ...]
    step: int
    maximise: str
    utility: Utility | None
    capped: bool

    @property
    def stakes(self) -> tuple[int, float]:
        """The least and the greatest multiple of the step that the table allows."""
        most = self.rules.table_max
        least = -(-self.rules.table_min // self.step) * self.step
        return least, math.inf if most is None else most - most % self.step

    def funds(self, net: float) -> float:
        """The most that can be on the table at this net."""
        rules = self.rules
        return math.inf if rules.credit is None else rules.bankroll + rules.credit + net

    def credits(self, chips: int) -> str:
        return in_credits(self.rules, chips)


def read_problem(game: Game, options: SolveOptions, chip: Fraction = USUAL_CHIP) -> Problem:
    """If nobody chose a chip, it is `chip` or a part of that."""
    if has_spots(game):
        raise InputError(
            f"solve finds stakes, and cannot play the hands of {game.name}; "
            "`houseedge advise` gives the best play of a hand"
        )
    if game._pooled:
        raise InputError(
            f"solve is for one player, who at {game.name} could only win from others; "
            "try strategies against a crowd with simulate_casino"
        )
    maximise, utility = _objective(options)
    if not is_chosen(game, options.get("chip")):
        unit = positive(options.get("step", game.usual_stake), "the step")
        stakes = {(wager, unit): 1 for wager in _wagers(game, options)}
        options = {**options, "chip": finer_chip(game, typed_amounts(options), stakes, chip)}
    rules = read_rules(game, options)
    if "goal" in options:
        rules = _with_goal(rules, read_chips(options["goal"], "the goal", rules.chip, least=0))
    if maximise == "goal" and rules.stop_win is None:
        raise InputError(
            "there is no goal to reach; give --stop-win or, to solve, --goal BALANCE; "
            "or --maximise mean or log"
        )
    if maximise == "log" and not rules.bankroll:
        raise InputError("a bankroll of 0 has no logarithm; give one above 0")
    usual = max(1, to_chips(game.usual_stake, rules.chip)[0])
    step = read_chips(options["step"], "the step", rules.chip) if "step" in options else usual
    capped = "goal" in options or maximise == "goal"
    problem = Problem(game, rules, _wagers(game, options), step, maximise, utility, capped)
    _refuse_unbounded(problem)
    if not can_bet(problem):
        raise InputError(
            f"no multiple of the step, {problem.credits(step)}, is within the table's limits "
            f"and the player's means; try --step {problem.credits(rules.table_min)}"
        )
    return problem


def can_bet(problem: Problem) -> bool:
    least, most = problem.stakes
    return least <= min(most, problem.funds(0))


def _objective(options: SolveOptions) -> tuple[str, Utility | None]:
    if "utility" not in options:
        return choice(options.get("maximise", "goal"), "maximise", OBJECTIVES), None
    if "maximise" in options:
        raise InputError("give either maximise or a utility, as the utility is what is maximised")
    if not callable(utility := options["utility"]):
        raise InputError(f"utility must be a function of the final balance, not {quote(utility)}")
    return "utility", utility


def _with_goal(rules: Rules, goal: int) -> Rules:
    credits = partial(in_credits, rules)
    if goal <= rules.bankroll:
        raise InputError(
            f"the goal of {credits(goal)} is not above the bankroll of {credits(rules.bankroll)}; "
            "the goal is a balance, so raise it or lower the bankroll"
        )
    if rules.stop_win and rules.stop_win != goal - rules.bankroll:
        raise InputError(
            f"the stop-win ends play at {credits(rules.bankroll + rules.stop_win)}, "
            f"and the goal at {credits(goal)}; give only one of them"
        )
    return attrs.evolve(rules, stop_win=goal - rules.bankroll)


def _wagers(game: Game, options: SolveOptions) -> tuple[str, ...]:
    on = options.get("on", [wager for wager in game.wagers if wager not in game._unlisted])
    names = list(on) if isinstance(on, Iterable) and not isinstance(on, str) else [on]
    if not names:
        raise InputError("on lists no wager; name some, or leave it out to allow all")
    wagers = tuple(dict.fromkeys(map(game.wager, names)))
    for wager in wagers:
        if game.numbered_wagers and wager not in game.wagers:
            raise InputError(f"solve cannot bet on {wager}; choose from {', '.join(game.wagers)}")
    return wagers


def _refuse_unbounded(problem: Problem) -> None:
    rules = problem.rules
    if rules.rounds is None and rules.stop_win is None:
        why = "with no round limit the balance can grow for ever; set a goal, or a number of rounds"
    elif rules.credit is None and rules.table_max is None:
        why = "on unlimited credit there is no largest stake; set a table maximum or a credit limit"
    elif rules.credit is None and rules.rounds is None and rules.stop_loss is None:
        why = (
            "on unlimited credit the debt can grow for ever; set a stop-loss, or a number of rounds"
        )
    else:
        return
    raise InputError(f"the problem is unbounded: {why}")
