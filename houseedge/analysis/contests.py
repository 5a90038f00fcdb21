"""Several setups side by side: simulated or exact, and with the best play among them if asked."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from games.errors import InputError
from games.game import spelling
from houseedge.analysis.best_play.describing import grid_in_words, value_in_words
from houseedge.analysis.best_play.solving import Solution, problem_of, solved
from houseedge.analysis.exact_answers import Exact, work_out
from houseedge.analysis.simulation import Run, play_runs, sample_of
from houseedge.display.blocks import Block, Table, wrapped
from houseedge.display.numbers import amount, amount_range
from houseedge.engines.batch import Pair
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import CompareOptions, RunPlan, read_plan
from houseedge.inputs.problems import SolveOptions, read_problem
from houseedge.inputs.setups import Setup
from houseedge.stats.differences import Difference, difference, unpaired_difference
from houseedge.stats.summary import Summary, arguments_of


def plan_of(options: CompareOptions) -> RunPlan | None:
    """None if the answers are to be exact."""
    if spelling(options.get("engine")) != "exact":
        return read_plan(options)
    for name in options.keys() & {"log", "logger", "bank", "measure"}:
        raise InputError(
            f"the exact engine plays no sessions, so it takes no {name}; leave one out"
        )
    return None


def runs_or_answers(
    setups: Sequence[Setup], plan: RunPlan | None, pairs: Sequence[Pair]
) -> tuple[Sequence[Run | Exact], list[Difference]]:
    """With no plan each result is an `Exact`, which has a run's figures but not its sessions."""
    if plan:
        return play_runs(setups, plan, pairs)
    answers = [_worked_out(setup) for setup in setups]
    return answers, [unpaired_difference(answers[a], answers[b]) for a, b in pairs]


def _worked_out(setup: Setup) -> Exact:
    try:
        return work_out(setup)
    except InputError as error:
        if setup.name in str(error):
            raise
        raise InputError(f"{setup.name}: {error}") from error


def difference_of(result: Summary, baseline: Summary) -> Difference:
    if isinstance(result, Run) and isinstance(baseline, Run):
        return difference(result, sample_of(result), baseline, sample_of(baseline))
    return unpaired_difference(result, baseline)


def figures_of(result: Summary) -> Summary:
    """A result as it goes into a row: an exact one without its distribution."""
    return Summary(**arguments_of(result)) if isinstance(result, Exact) else result


class BestPlays:
    """Solves for the best play beside each lineup, and only once for the same problem."""

    def __init__(self, options: CompareOptions) -> None:
        self._wanted = options.get("against_best", False)
        self._solved: dict[tuple[int, str], Solution] = {}
        for name in options.keys() & {"maximise", "step"}:
            if not self._wanted:
                raise InputError(f"{name} is for the best play; ask for it with --against-best")

    def join(self, game: GameLike, setups: list[Setup], options: CompareOptions) -> Solution | None:
        """If it was asked for, add the best play at the setups' table to them, as `best`."""
        if not self._wanted:
            return None
        first, taken = setups[0], {setup.name for setup in setups}
        if first.bank is not None:
            raise InputError("the best play is solved against an unlimited bank; leave out --bank")
        asked: Any = {k: v for k, v in options.items() if k in SolveOptions.__annotations__}
        if (key := (id(game), repr([asked, first.rules.chip]))) not in self._solved:
            self._solved[key] = solved(read_problem(first.game, asked, first.rules.chip))
        solution = self._solved[key]
        name = "best"
        while name in taken:
            name += " play"
        setups.append(attrs.evolve(first, strategy=solution.strategy, name=name))
        setups[:] = [setup.with_chip(problem_of(solution).rules.chip) for setup in setups]
        return solution


def shortfalls(solution: Solution, results: Sequence[Summary]) -> Iterator[Block]:
    """What the best play is worth, and how far below that each of the results is."""
    problem = problem_of(solution)
    yield f"{value_in_words(problem, solution.value)} {grid_in_words(problem)}"
    if problem.maximise == "log":
        return
    of, title, scale, best = "p_goal", "Points short of it", 100, solution.value
    if problem.maximise == "mean":
        of, title, scale = "expected_net", "Credits short of it", 1
        best -= float(problem.rules.bankroll * problem.rules.chip)

    def short(value: float) -> float:
        return round(scale * (best - value), 8)

    rows = []
    for result in results:
        ends = result.intervals.get(of)
        interval = amount_range((short(ends[1]), short(ends[0]))) if ends else ""
        name = wrapped(result.strategy, 20, break_on_hyphens=False)
        rows.append((name, amount(short(getattr(result, of))), interval))
    yield Table(["", title, ""], rows)
    if any(short(each.intervals.get(of, [getattr(each, of)])[0]) < 0 for each in results):
        yield (
            "A strategy can pass it with other stakes or wagers, with several bets in a round, "
            "or by luck in a sample. A smaller --step searches more stakes."
        )
    yield ""
