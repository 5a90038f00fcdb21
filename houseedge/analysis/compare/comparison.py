"""`compare`: several strategies on the same rolls, or by their exact answers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Unpack

import attrs

from games.errors import InputError, quote, suggest
from games.spellings import spelling
from houseedge.analysis.compare.display import (
    draw_comparison,
    engines_in_words,
    figure_tables,
    overview,
    verdict,
)
from houseedge.analysis.compare.page import overview_section
from houseedge.analysis.simulate.exact import Exact, work_out
from houseedge.analysis.simulate.page import page_of_results
from houseedge.analysis.simulate.runs import Run, play_runs
from houseedge.analysis.solve.display import grid_in_words, value_in_words
from houseedge.analysis.solve.solution import Solution, solved
from houseedge.casino.sessions import Session, replay_sessions
from houseedge.display.blocks import Block, Notice, TextTable, wrapped
from houseedge.display.charts import Axes, Figure
from houseedge.display.numbers import amount, amount_range, percents
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable, Tabular
from houseedge.engines.batch import Pair
from houseedge.engines.rounding import in_one_chip
from houseedge.files.tabular import Row
from houseedge.inputs.games import GameLike
from houseedge.inputs.lineups import Lineup, Strategies, entries, read_lineup
from houseedge.inputs.options import CompareOptions, LogTarget, RunPlan, Work, given, read_plan
from houseedge.inputs.problems import SolveOptions, read_problem
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.differences import Difference, difference, unpaired_difference
from houseedge.stats.rows import summary_row
from houseedge.stats.sampled import session_number
from houseedge.stats.summary import Summary, bare, notices

_SHARED_BANK = "in one log the strategies would share the bank; log them one at a time"


@attrs.frozen(repr=False)
class Comparison(Displayable, Tabular, Reportable):
    """Several strategies' results, from `compare`. `comparison[name]` picks one.

    Attributes:
        results: A `Run` for each strategy, in the order given, or on the exact engine an `Exact`.
            With `against_best`, the last is the best play.
        differences: A `Difference` for each later strategy against the first.
        warnings: Those about the comparison itself. Each result and each difference has its own.
        solution: With `against_best`, the `Solution` that the best play came from.
    """

    results: tuple[Run | Exact, ...]
    differences: tuple[Difference, ...] = ()
    warnings: tuple[str, ...] = ()
    solution: Solution | None = None

    _json_keys = "_seed _results differences warnings solution"
    _json_optional = ("solution",)

    def __getitem__(self, name: str) -> Run | Exact:
        for result in self.results:
            if result.strategy == name:
                return result
        names = [result.strategy for result in self.results]
        raise InputError(f"no strategy was called {quote(name)}; {suggest(name, names)}")

    def __iter__(self) -> Iterator[Run | Exact]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @property
    def runs(self) -> tuple[Run, ...]:
        """The `results`, where each must be a `Run`. Exact answers raise `InputError`."""
        runs = tuple(result for result in self.results if isinstance(result, Run))
        if len(runs) < len(self.results):
            raise InputError("exact answers have no sessions to replay; use another engine")
        return runs

    def difference(self, strategy: str, baseline: str) -> Difference:
        """The `Difference` of any one strategy less any other, by their names.

        A pair that is not among `differences` is worked out from the first million sessions.
        """
        for known in self.differences:
            if (known.strategy, known.baseline) == (strategy, baseline):
                return known
        return difference_of(self[strategy], self[baseline])

    def replay(
        self,
        sessions: Iterable[int | str],
        log: LogTarget | None = None,
        overwrite: bool = False,
        *,
        logger: Any = None,
    ) -> dict[str, list[Session]]:
        """Have the agents play these sessions again. In a log, all sit at the same table.

        `"worst"`, `"best"` and `"median"` are the first strategy's.
        """
        sessions = [sessions] if isinstance(sessions, int | str) else sessions
        runs = self.runs
        first, setups = runs[0], [result._sample.setup for result in runs]
        numbers = list(dict.fromkeys(session_number(n, first, first.sessions) for n in sessions))
        work = Work(seed=first.seed, log=log, overwrite=overwrite, logger=logger)
        if not work.recorded:
            return {each.strategy: [each.replay(n) for n in numbers] for each in runs}
        if setups[0].bank is not None and len(setups) > 1:
            raise InputError(_SHARED_BANK)
        if any(result.seed != first.seed for result in runs):
            raise InputError("runs in one log share a seed; log them one at a time")
        played = replay_sessions(setups, numbers, work)
        return {
            each.strategy: [each._verified(table[i]) for table in played]
            for i, each in enumerate(runs)
        }

    def plot(self, ax: Axes | None = None, of: str = "p_ahead") -> Axes:
        """Draw one figure of each strategy with its interval, on your axes or on new ones."""
        return draw_comparison(ax, self.results, of)

    @property
    def _seed(self) -> int | None:
        return self.results[0].seed

    @property
    def _results(self) -> list[Summary]:
        return [figures_of(result) for result in self.results]

    def _rows(self) -> list[Row]:
        against = {each.strategy: each for each in self.differences}
        return [summary_row(each, against.get(each.strategy)) for each in self._results]

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return overview(self.plot, self.results, len(self))

    def _page(self) -> Page:
        overview = partial(overview_section, differences=self.differences)
        return page_of_results(self.results, all_warnings(self), overview)

    def _describe(self) -> Iterator[Block]:
        first = self.results[0]
        if first.sessions:
            sessions = f"{first.sessions:,} sessions each"
            yield f"{first.game}: {sessions}, on the same rolls; seed {first.seed}."
        else:
            yield f"{first.game}: over every possible session."
        yield first.rules
        yield from figure_tables(self.results, self.differences, f"less {first.strategy}")
        yield from map(verdict, self.differences)
        yield ""
        if self.solution:
            yield from shortfalls(self.solution, self.results[:-1])
        for run in self.results:
            endings = ", ".join(f"{why} {share}" for why, share in percents(run.endings).items())
            yield f"Endings of {run.strategy}: {endings}."
        yield engines_in_words(self.results)
        yield from map(Notice, all_warnings(self))

    def __repr__(self) -> str:
        names = ", ".join(result.strategy for result in self.results)
        return f"<Comparison of {names} at {self.results[0].game}>"


def compare(
    game: GameLike, strategies: Strategies, **options: Unpack[CompareOptions]
) -> Comparison:
    """Play each strategy on the same rolls, and compare each with the first.

    The options are those of `simulate`. `on`, `stake` and each `param` go to the strategies that
    take them.

    Args:
        game: As for `simulate`.
        strategies: A list of strategies, or a dict that names them.
        engine: As for `simulate`, or `"exact"` to compare exact answers.
        against_best: Whether to add the best possible play.
        maximise: What the best play maximises, as for `solve`.
        step: The best play's stakes are multiples of this many credits.

    >>> both = compare("coin", ["flat", "flat(stake=2)"], rounds=10, sessions=1000, seed=1)
    >>> both.differences[0].mean_net == both["flat"].mean_net
    True
    """
    checked = given(options, CompareOptions)
    lineup = read_lineup(game, entries(strategies), checked)
    setups, plan = in_one_chip(lineup.setups), plan_of(checked)
    solution = BestPlays(checked).join(game, setups, checked)
    if plan and plan.work.recorded and setups[0].bank is not None and len(setups) > 1:
        raise InputError(_SHARED_BANK)
    pairs = [(later, 0) for later in range(1, len(setups))]
    runs, differences = runs_or_answers(setups, plan, pairs)
    return Comparison(tuple(runs), tuple(differences), lineup_warnings([lineup]), solution)


def lineup_warnings(lineups: Iterable[Lineup]) -> tuple[str, ...]:
    ignored = dict.fromkeys(pair for lineup in lineups for pair in lineup.ignored)
    return in_words(Caveat.OPTION_IGNORED(strategy=name, option=key) for name, key in ignored)


def all_warnings(comparison: Comparison) -> list[str]:
    """Each warning once, though a difference repeats those of its two sides."""
    own = [str(notice.text) for notice in notices(comparison.results)]
    paired = [warning for each in comparison.differences for warning in each.warnings]
    return list(dict.fromkeys([*comparison.warnings, *own, *paired]))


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
        return difference(result, result._sample, baseline, baseline._sample)
    return unpaired_difference(result, baseline)


def figures_of(result: Summary) -> Summary:
    """A result as it goes into a row: an exact one without its distribution."""
    return bare(result) if isinstance(result, Exact) else result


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
        if first.rules.spans_at(first.game):
            raise InputError(f"the best play is solved in rounds; leave out --{first.game._spans}")
        asked: Any = {k: v for k, v in options.items() if k in SolveOptions.__annotations__}
        if (key := (id(game), repr([asked, first.rules.chip]))) not in self._solved:
            self._solved[key] = solved(read_problem(first.game, asked, first.rules.chip))
        solution = self._solved[key]
        name = "best"
        while name in taken:
            name += " play"
        setups.append(attrs.evolve(first, strategy=solution.strategy, name=name))
        setups[:] = [setup.with_chip(solution._problem.rules.chip) for setup in setups]
        return solution


def shortfalls(solution: Solution, results: Sequence[Summary]) -> Iterator[Block]:
    """What the best play is worth, and how far below that each of the results is."""
    problem = solution._problem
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
    yield TextTable(["", title, ""], rows)
    if any(short(each.intervals.get(of, [getattr(each, of)])[0]) < 0 for each in results):
        yield (
            "A strategy can pass it with other stakes or wagers, with several bets in a round, "
            "or by luck in a sample. A smaller --step searches more stakes."
        )
    yield ""
