"""`solve`, and its `Solution`."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import attrs

from agents.policy import Move, Policy, Situation, state_name
from games.errors import InputError
from games.game import Game
from games.money import Amount, Number, exact, to_credits, whole
from houseedge.analysis.solve.display import (
    draw_policy,
    grid_in_words,
    policy_rows,
    policy_tables,
    value_in_words,
)
from houseedge.analysis.solve.layouts import Layout, Layouts
from houseedge.analysis.solve.moves import build_model
from houseedge.analysis.solve.sizing import ProblemTooLarge, measure, too_large
from houseedge.display.blocks import Block
from houseedge.display.charts import Axes, Figure, side_by_side
from houseedge.display.results import Displayable, Tabular
from houseedge.engines.exact.solution import prospects
from houseedge.family import family_of
from houseedge.files.paths import FilePath
from houseedge.files.tabular import Row
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import DEFAULT_GAME, SetupOptions, given
from houseedge.inputs.policies import move_as_json, save_policy, table_options
from houseedge.inputs.problems import Problem, SolveOptions, read_problem
from houseedge.inputs.rules import rules_in_words
from houseedge.stats.columns import Array


@attrs.frozen(kw_only=True, repr=False, eq=False)
class Solution(Displayable, Tabular):
    """The best possible play, as `solve` found it.

    It is the best of all strategies that make one move a round, with stakes that are multiples of
    `step` on the `wagers`.

    Attributes:
        game: The game's name.
        maximise: What was maximised.
        value: The best value: a probability for `goal`, a mean final balance in credits
            for `mean`, and otherwise the mean logarithm or utility of that balance.
        values: The value from each bankroll that was solved for on the way, with the same goal.
        ceiling: The value that no stakes could pass, however fine, or None if that is not known.
        goal: The balance at which play stops, in credits, or None.
        step: Stakes are multiples of this many credits.
        wagers: The wagers that were allowed.
        strategy: The best play as an ordinary `Strategy`, for `simulate`, `exact` or `compare`.
        warnings: Reasons to doubt a figure, in words.
    """

    game: str
    maximise: str
    value: float
    ceiling: float | None
    goal: Amount | None
    step: Amount
    wagers: tuple[str, ...]
    strategy: Policy
    warnings: tuple[str, ...] = ()
    _problem: Problem
    _rule: Mapping[str, Any] = attrs.Factory(dict)
    _balances: range
    _values: Array

    _json_keys = "game maximise value ceiling goal step wagers _first_move options warnings"

    @cached_property
    def values(self) -> Mapping[Amount, float]:
        balances = (to_credits(chips, self._problem.rules.chip) for chips in self._balances)
        return dict(zip(balances, self._values.tolist(), strict=True))

    @property
    def options(self) -> SetupOptions:
        """The rules that it was solved under, as `simulate`, `exact` and `compare` take them."""
        rule: SetupOptions = {"rule": dict(self._rule)} if self._rule else {}
        return {**rule, **table_options(self._problem.rules)}

    @property
    def rules(self) -> str:
        """The rules in force, in words."""
        return rules_in_words(self._problem.rules)

    def move(self, balance: Number | None = None, rounds_left: int | None = None) -> Move:
        """The best move with no bet standing: a `Bet`, `Leave()`, or None to wait.

        Left out, the balance and the rounds left are those of the first round.
        """
        rules, table = self._problem.rules, self.strategy.table
        held = rules.bankroll * rules.chip if balance is None else exact(balance, "the balance")
        left = rules.rounds
        if left and rounds_left is not None:
            left = whole(rounds_left, "rounds_left", 1, left)
        situation = Situation(left, state_name(self._problem.game.start))
        entries = list(table.entries(situation))
        over = rules.ending(held // rules.chip - rules.bankroll, False, 0)
        if not (over or entries[0][0] <= held <= entries[-1][1]):
            raise InputError("that balance cannot come up then; solve with it as the bankroll")
        return table.move(situation, held)

    def save(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write the strategy to FILE.json, which is accepted wherever a strategy is."""
        return save_policy(self.strategy.table, path, overwrite)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the stake by balance and rounds left, on your axes or on new ones."""
        return draw_policy(ax, self._problem, self.strategy.table, self._balances.step)

    @property
    def _first_move(self) -> dict[str, Any]:
        return move_as_json(self.move())

    def _rows(self) -> list[Row]:
        return list(policy_rows(self.strategy.table))

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return side_by_side(self.plot)

    def _describe(self) -> Iterator[Block]:
        yield f"The best play at {self.game}."
        yield self.rules
        yield ""
        yield value_in_words(self._problem, self.value)
        yield grid_in_words(self._problem, self.ceiling)
        yield ""
        yield from policy_tables(self._problem, self.strategy.table, self.values)

    def __repr__(self) -> str:
        return f"<Solution at {self.game}: maximise={self.maximise}, value={self.value:.9g}>"


def solve(game: GameLike = DEFAULT_GAME, **options: Unpack[SolveOptions]) -> Solution:
    """Find the best possible play, under the table's and the visit's options of `simulate`.

    Args:
        game: As for `simulate`.
        maximise: `"goal"` (the chance of reaching it, the default), `"mean"` (the mean final
            balance) or `"log"` (its mean logarithm).
        utility: In place of `maximise`, a function of the final balance whose mean is maximised.
        goal: A balance at which play stops, in credits. Anything won beyond it does not count.
        on: The wager or wagers allowed. Left out, all of them.
        step: Stakes are multiples of this many credits. Left out, the game's usual stake.

    >>> best = solve("coin", rule={"p": 0.4}, on="heads", bankroll=1, goal=8, rounds="unlimited")
    >>> round(best.value, 9), best.move()
    (0.064, Bet(wager='heads', stake=1))
    """
    checked = given(options, SolveOptions)
    loaded = load_game(game, checked.get("rule"))
    rule = dict(checked.get("rule", {}))
    if not isinstance(game, Game):
        rule = family_of(loaded).solved_rule(rule)
    return attrs.evolve(solved(read_problem(loaded, checked)), rule=rule)


def solved(problem: Problem) -> Solution:
    rules = problem.rules
    layouts = Layouts(problem.game, () if _hopeless(problem) else problem.wagers)
    try:
        model = build_model(problem, layouts, measure(problem, layouts))
    except ProblemTooLarge as excess:
        raise too_large(problem, layouts, excess) from None
    from houseedge.analysis.solve.search import search  # loads numba

    values, policy = search(model)
    grid, span = model.grid, model.spans[0]
    low, high = (rules.bankroll + (end - grid.start) * grid.unit for end in (span.start, span.stop))
    return Solution(
        game=problem.game.name,
        maximise=problem.maximise,
        value=float(values[grid.start - span.start]),
        ceiling=_ceiling(problem, layouts),
        goal=rules.stop_win and to_credits(rules.bankroll + rules.stop_win, rules.chip),
        step=to_credits(problem.step, rules.chip),
        wagers=problem.wagers,
        strategy=policy,
        problem=problem,
        balances=range(low, high, grid.unit),
        values=values,
    )


def _hopeless(problem: Problem) -> bool:
    """Without an edge no bet raises the mean or its logarithm, however far the balance can go."""
    concave = problem.maximise in ("mean", "log")
    return concave and prospects(problem.game, problem.rules.table_min).best <= 0


def _ceiling(problem: Problem, layouts: Layouts) -> float | None:
    """What the best play would be worth with stakes of any size, where a formula gives it.

    That is for a goal, a round limit, and one favourable bet that either wins or loses its stake.
    Any stakes can buy any set of sequences of results, at their chance in a fair game times the
    goal. The best buy those with the most wins, until the bankroll is spent. That is the best
    mean; as the last sequence is bought only in part, it is an upper bound on the best chance.
    """
    rules, start = problem.rules, Layout(problem.game.start)
    limited = rules.credit != 0 or rules.table_max or rules.stop_loss
    if limited or problem.maximise not in ("goal", "mean"):
        return None
    bets = [
        sorted(layouts.branches(start.with_bet(wager)), key=lambda b: b.payoffs[0].odds)
        for wager in layouts.choices(start)
    ]
    if len({tuple(b.payoffs[0].odds for b in bet) for bet in bets}) != 1:
        return None
    # Among bets at the same odds, such as a coin's two sides, only the likeliest is worth making.
    branches = max(bets, key=lambda bet: bet[-1].chance)
    odds = [branch.payoffs[0].odds for branch in branches]
    simple = (
        len(odds) == 2
        and odds[0] == -1 < odds[1]
        and {b.following for bet in bets for b in bet} == {start}
    )
    if not (simple and problem.capped and rules.stop_win and rules.rounds):
        return None
    if (chance := branches[1].chance) <= (fair := float(1 / (1 + odds[1]))):
        return None
    goal = rules.bankroll + rules.stop_win
    left, bought = rules.bankroll / goal, 0.0
    for wins in range(rules.rounds, -1, -1):
        price = _binomial(rules.rounds, wins, fair)
        bought += _binomial(rules.rounds, wins, chance) * (left / price if price > left else 1)
        if (left := left - price) <= 0:
            break
    return min(bought, 1.0) * (float(goal * rules.chip) if problem.maximise == "mean" else 1)


def _binomial(trials: int, wins: int, chance: float) -> float:
    ways = math.lgamma(trials + 1) - math.lgamma(wins + 1) - math.lgamma(trials - wins + 1)
    return math.exp(ways + wins * math.log(chance) + (trials - wins) * math.log1p(-chance))
