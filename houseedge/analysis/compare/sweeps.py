"""`sweep`: the same strategies and rolls, under each value of some options."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import attrs

from games.errors import InputError
from houseedge.analysis.compare.best_cell import Aim, fresh_seed, pick_best, read_aim
from houseedge.analysis.compare.cells import Cell, draw_sweep
from houseedge.analysis.compare.comparison import (
    BestPlays,
    Comparison,
    all_warnings,
    figures_of,
    lineup_warnings,
    plan_of,
    runs_or_answers,
)
from houseedge.analysis.compare.display import (
    engines_in_words,
    figure_tables,
    overview,
)
from houseedge.analysis.compare.metrics import metric_to_draw, read_metric
from houseedge.analysis.compare.swept import Swept, refuse_a_log
from houseedge.analysis.simulate.exact import Exact
from houseedge.analysis.simulate.runs import Run, play_runs
from houseedge.analysis.solve.display import grid_in_words
from houseedge.analysis.solve.solution import Solution
from houseedge.display.blocks import Block
from houseedge.display.charts import Axes, Figure
from houseedge.display.pages import Page
from houseedge.display.results import Tabular
from houseedge.engines.rounding import in_one_chip
from houseedge.files.tabular import Row
from houseedge.inputs import grids
from houseedge.inputs.calls import read_number
from houseedge.inputs.games import GameLike
from houseedge.inputs.lineups import Lineup, Strategies, entries, read_lineup
from houseedge.inputs.options import CompareOptions, RunPlan, given, read_seed
from houseedge.inputs.setups import Setup
from houseedge.stats.differences import Difference
from houseedge.stats.rows import summary_row
from houseedge.stats.sample import KEPT_SESSIONS
from houseedge.stats.summary import notices

RunCell = Cell[Run | Exact, Difference]

MAX_KEPT = 50_000_000
"""Sessions whose own figures a sweep may hold, at 40 bytes each."""


@attrs.frozen(repr=False)
class Sweep(Swept[Run | Exact, Difference], Tabular):
    """The results of `sweep`.

    Attributes:
        cells: A `Cell` for each point and strategy, with the strategies changing fastest.
        warnings: Those about the sweep itself. Each result and each difference has its own.
        best: The `Best` cell, if a figure was named to pick it by.
        solutions: With `against_best`, a `Solution` for each point.
    """

    solutions: tuple[Solution, ...] = ()

    _json_keys = "_seed _results _differences warnings best solutions"
    _json_optional = ("best", "solutions")

    @property
    def comparison(self) -> Comparison:
        """All the runs side by side, under names such as `flat, stake=5`."""
        return Comparison(tuple(cell.run for cell in self.cells), self.differences, self.warnings)

    def plot(self, ax: Axes | None = None, of: str = "p_ahead", against: str | None = None) -> Axes:
        """Draw a figure or a measure `against` an option: by default, the first one swept."""
        metric = metric_to_draw(of, [cell.run for cell in self.cells])
        return draw_sweep(ax, self.cells, metric, against)

    def _json_of(self, cell: RunCell) -> dict[str, Any]:
        return figures_of(cell.run).to_dict() | {"strategy": cell.strategy}

    def _rows(self) -> list[Row]:
        return list(map(self._row_of, self.cells))

    def _row_of(self, cell: RunCell) -> Row:
        place = cell._flat_settings() | {"strategy": cell.strategy}
        figures = summary_row(figures_of(cell.run), cell.difference)
        if "engine" in place:
            figures["engine_used"] = figures["engine"]
        return place | figures | place

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return overview(self.plot, self.comparison.results, 0)

    def _page(self) -> Page:
        return self.comparison._page()

    def _tables(self) -> Iterator[Block]:
        first, comparison = self.cells[0], self.comparison
        run, several = first.run, len({cell.strategy for cell in self.cells}) > 1
        yield f"A sweep over {', '.join(first.settings)}. The first run is {run.strategy}:"
        played = f"{run.sessions:,} sessions, seed {run.seed}" if run.sessions else "every session"
        yield f"{run.game}, {played}. {run.rules}"
        yield "The others differ from it only as their names say."
        alone = "the first on the same rolls" if run.sessions else "the first"
        baseline = f"{first.strategy} at the same point" if several else alone
        yield from figure_tables(comparison.results, comparison.differences, f"less {baseline}")
        yield engines_in_words(comparison.results)
        if self.solutions:
            grid = grid_in_words(self.solutions[0]._problem)
            yield f"The best play is solved at each point. At the first: {grid}"

    def _warnings_of(self, run: Run | Exact) -> list[str]:
        return [str(notice.text) for notice in notices([run])]

    def _all_warnings(self) -> list[str]:
        return all_warnings(self.comparison)


def sweep(
    game: GameLike,
    strategies: Strategies,
    over: grids.Over,
    *,
    best: str | None = None,
    **options: Unpack[CompareOptions],
) -> Sweep:
    """Play one strategy or several at every combination of the values in `over`, on one seed.

    Args:
        game: As for `simulate`.
        strategies: One strategy, a list, or a dict that names them.
        over: Maps an option of `simulate`, `game`, `param.NAME` or `rule.NAME` to its values, which
            replace the option's own. Or the points themselves, as a list of dicts or a data frame.
        best: A figure, such as `"p_goal"` or `"min:p_ruin"`, by which to pick the best cell.
        against_best: Whether to add the best possible play at each point.
        maximise: What the best play maximises, as for `solve`.
        step: The best play's stakes are multiples of this many credits.

    >>> swept = sweep("coin", "flat", {"stake": [1, 2]}, rounds=10, sessions=100, seed=1)
    >>> [cell.run.mean_staked for cell in swept.cells]
    [10.0, 20.0]
    """
    checked = given(options, CompareOptions)
    refuse_a_log(checked)
    checked["seed"] = read_seed(checked.get("seed"))
    listed = entries(strategies)
    width = len(listed) + bool(checked.get("against_best"))
    points = grids.read_points(over, grids.option_name, read_number, grids.MAX_RUNS, width)
    settings = [{name: grids.json_value(v) for name, v in point.items()} for point in points]
    each = [grids.options_at(point, checked) for point in points]
    plans = [plan_of({"seed": checked["seed"], **at}) for at in each]
    _refuse_too_much(filter(None, plans), width)
    aim = None if best is None else _read_aim(best, plans)
    games = [game if point.get("game") is None else point["game"] for point in points]
    lineups = [read_lineup(g, listed, at) for g, at in zip(games, each, strict=True)]
    lineups = [attrs.evolve(at, setups=in_one_chip(at.setups)) for at in lineups]
    if (
        aim
        and aim.metric.name == "p_goal"
        and not any(at.setups[0].rules.stop_win for at in lineups)
    ):
        raise InputError("without a goal p_goal is 0 in every cell; give a --stop-win")
    best_plays = BestPlays(checked)
    solutions = [
        best_plays.join(g, lineup.setups, at)
        for g, lineup, at in zip(games, lineups, each, strict=True)
    ]
    cells = _cells(lineups, settings, plans)
    chosen = None
    if aim:
        # The solved play is the yardstick, and no candidate.
        own = [cell for n, cell in enumerate(cells) if n % width < len(listed)]
        chosen = pick_best(own, aim, lambda n: _again(own[n].run, plans[n // len(listed)], plans))
    return Sweep(tuple(cells), lineup_warnings(lineups), chosen, tuple(filter(None, solutions)))


def _read_aim(best: str, plans: list[RunPlan | None]) -> Aim:
    measures = plans[0].measure if plans[0] else ()
    aim = read_aim(best, lambda typed, refusal: read_metric(typed, measures, refusal))
    if None in plans and "drawdown" in aim.metric.name:
        raise InputError("the exact engine has no drawdowns; pick another figure, or simulate")
    return aim


def _again(run: Run | Exact, plan: RunPlan | None, plans: list[RunPlan | None]) -> Run | Exact:
    """On a seed that none of the `plans` has."""
    if not (plan and isinstance(run, Run)):
        return run
    seed = fresh_seed(plan.work.seed, {each.work.seed for each in plans if each})
    fresh = attrs.evolve(plan, work=attrs.evolve(plan.work, seed=seed))
    return play_runs([run._sample.setup], fresh)[0][0]


def _cells(
    lineups: list[Lineup], settings: list[dict[str, Any]], plans: list[RunPlan | None]
) -> list[RunCell]:
    """Points that share their plan are played together, on the same rolls."""
    together: dict[str, list[int]] = defaultdict(list)
    for index, point in enumerate(settings):
        together[repr([point.get(name) for name in grids.RUN_OPTIONS])].append(index)
    cells: dict[int, list[RunCell]] = defaultdict(list)
    for indexes in together.values():
        seats = [(index, setup) for index in indexes for setup in lineups[index].setups]
        setups = [_named(setup, settings[index]) for index, setup in seats]
        width = len(lineups[0].setups) if len(lineups[0].setups) > 1 else len(seats)
        pairs = [(n, n - n % width) for n in range(len(seats)) if n % width]
        runs, differences = runs_or_answers(setups, plans[indexes[0]], pairs)
        against = {n: difference for (n, _), difference in zip(pairs, differences, strict=True)}
        for n, (index, setup) in enumerate(seats):
            point, run = settings[index], runs[n]
            cell = Cell(setup.name, point, run, against.get(n), run.strategy, grids.labels(point))
            cells[index].append(cell)
    return [cell for n in sorted(cells) for cell in cells[n]]


def _named(setup: Setup, settings: Mapping[str, Any]) -> Setup:
    return attrs.evolve(setup, name=f"{setup.name}, {grids.point_label(settings)}")


def _refuse_too_much(plans: Iterable[RunPlan], strategies: int) -> None:
    if strategies * sum(min(plan.sessions, KEPT_SESSIONS) for plan in plans) > MAX_KEPT:
        raise InputError(
            f"this sweep would hold more than {MAX_KEPT:,} sessions in memory; "
            "play fewer, or split it into sweeps with the same seed"
        )
