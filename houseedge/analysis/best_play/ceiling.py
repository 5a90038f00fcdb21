"""What the best play would be worth if stakes could be of any size, where a formula gives it."""

import math

from houseedge.analysis.best_play.layouts import Layout, Layouts
from houseedge.inputs.problems import Problem


def ceiling(problem: Problem, layouts: Layouts) -> float | None:
    """For a goal, a round limit, and one favourable bet that either wins or loses its stake.

    Any stakes can buy any set of sequences of results, at their chance in a fair game times the
    goal. The best buy those with the most wins, until the bankroll is spent. That is the best
    mean; as the last sequence is bought only in part, it is an upper bound on the best chance.
    """
    rules, start = problem.rules, Layout(problem.game.start)
    limited = rules.credit != 0 or rules.table_max or rules.stop_loss
    wagers = layouts.choices(start)
    if limited or len(wagers) != 1 or problem.maximise not in ("goal", "mean"):
        return None
    branches = sorted(layouts.branches(start.with_bet(wagers[0])), key=lambda b: b.payoffs[0].odds)
    odds = [branch.payoffs[0].odds for branch in branches]
    simple = (
        len(odds) == 2 and odds[0] == -1 < odds[1] and {b.following for b in branches} == {start}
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
