"""`sweep`: the same strategies and rolls, under each value of some options."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import attrs

from games.errors import InputError
from houseedge.analysis.compare.best_cell import Best, describe_best, pick_best, read_aim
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
    Cell,
    draw_sweep,
    engines_in_words,
    figure_tables,
    overview,
)
from houseedge.analysis.solve.display import grid_in_words
from houseedge.analysis.solve.solution import Solution
from houseedge.display.blocks import Block, Notice
from houseedge.display.charts import Axes, Figure
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable, Tabular
from houseedge.engines.rounding import in_one_chip
from houseedge.files.tabular import Row
from houseedge.inputs import grids
from houseedge.inputs.games import GameLike
from houseedge.inputs.lineups import Lineup, Strategies, entries, read_lineup
from houseedge.inputs.options import CompareOptions, RunPlan, given, read_seed
from houseedge.inputs.setups import Setup
from houseedge.stats.rows import summary_row
from houseedge.stats.sample import KEPT_SESSIONS

MAX_KEPT = 50_000_000
"""Sessions whose own figures a sweep may hold, at 40 bytes each."""


@attrs.frozen(repr=False)
class Sweep(Displayable, Tabular, Reportable):
    """The results of `sweep`.

    Attributes:
        cells: A `Cell` for each point and strategy, with the strategies changing fastest.
        warnings: Those about the sweep itself. Each result and each difference has its own.
        best: The `Best` cell, if a figure was named to pick it by.
        solutions: With `against_best`, a `Solution` for each point.
    """

    cells: tuple[Cell, ...]
    warnings: tuple[str, ...]
    best: Best | None = None
    solutions: tuple[Solution, ...] = ()

    _json_keys = "_seed _results _differences warnings best solutions"
    _json_optional = ("best", "solutions")

    @property
    def comparison(self) -> Comparison:
        """All the runs side by side, under names such as `flat, stake=5`."""
        differences = tuple(cell.difference for cell in self.cells if cell.difference)
        return Comparison(tuple(cell.run for cell in self.cells), differences, self.warnings)

    def plot(self, ax: Axes | None = None, of: str = "p_ahead") -> Axes:
        """Draw one figure against the first option swept, on your axes or on new ones."""
        return draw_sweep(ax, self.cells, of)

    @property
    def _seed(self) -> int | None:
        return self.cells[0].run.seed

    @property
    def _results(self) -> list[dict[str, Any]]:
        return [
            figures_of(cell.run).to_dict() | {"strategy": cell.strategy, "settings": cell.settings}
            for cell in self.cells
        ]

    @property
    def _differences(self) -> list[dict[str, Any]]:
        return [
            c.difference.to_dict() | {"settings": c.settings} for c in self.cells if c.difference
        ]

    def _rows(self) -> list[Row]:
        rows = []
        for cell in self.cells:
            place = {
                k: grids.label(v) if isinstance(v, list) else v for k, v in cell.settings.items()
            }
            place["strategy"] = cell.strategy
            figures = summary_row(figures_of(cell.run), cell.difference)
            if "engine" in place:
                figures["engine_used"] = figures["engine"]
            rows.append(place | figures | place)
        return rows

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return overview(self.plot, self.comparison.results, 0)

    def _page(self) -> Page:
        return self.comparison._page()

    def _describe(self) -> Iterator[Block]:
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
        if self.best:
            yield from describe_best(self.best, comparison[self.best.run.strategy])
        yield from map(Notice, all_warnings(comparison))

    def __repr__(self) -> str:
        return f"<Sweep over {', '.join(self.cells[0].settings)}: {len(self.cells)} cells>"


def sweep(
    game: GameLike,
    strategies: Strategies,
    over: Mapping[str, Iterable[Any]],
    *,
    best: str | None = None,
    **options: Unpack[CompareOptions],
) -> Sweep:
    """Play one strategy or several at every combination of the values in `over`, on one seed.

    Args:
        game: As for `simulate`.
        strategies: One strategy, a list, or a dict that names them.
        over: Maps an option of `simulate`, `game`, `param.NAME` or `rule.NAME` to its values, which
            replace the option's own.
        best: A figure, such as `"p_goal"` or `"min:p_ruin"`, by which to pick the best cell.
        against_best: Whether to add the best possible play at each point.
        maximise: What the best play maximises, as for `solve`.
        step: The best play's stakes are multiples of this many credits.

    >>> swept = sweep("coin", "flat", {"stake": [1, 2]}, rounds=10, sessions=100, seed=1)
    >>> [cell.run.mean_staked for cell in swept.cells]
    [10.0, 20.0]
    """
    checked = given(options, CompareOptions)
    if "log" in checked or "logger" in checked:
        raise InputError("a sweep cannot be logged, as it has many tables; log one point by itself")
    checked["seed"] = read_seed(checked.get("seed"))
    listed = entries(strategies)
    width = len(listed) + bool(checked.get("against_best"))
    points = grids.read_grid(over, width)
    settings = [{name: grids.json_value(v) for name, v in point.items()} for point in points]
    each = [grids.options_at(point, checked) for point in points]
    plans = [plan_of({"seed": checked["seed"], **at}) for at in each]
    _refuse_too_much(filter(None, plans), width)
    measures = plans[0].measure if plans[0] else ()
    aim = None if best is None else read_aim(best, measures, exact=None in plans)
    games = [game if point.get("game") is None else point["game"] for point in points]
    lineups = [read_lineup(g, listed, at) for g, at in zip(games, each, strict=True)]
    lineups = [attrs.evolve(at, setups=in_one_chip(at.setups)) for at in lineups]
    if aim and aim.figure == "p_goal" and not any(at.setups[0].rules.stop_win for at in lineups):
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
        own = [(cell, plans[n // width]) for n, cell in enumerate(cells) if n % width < len(listed)]
        chosen = pick_best([cell for cell, _ in own], [plan for _, plan in own], aim)
    return Sweep(tuple(cells), lineup_warnings(lineups), chosen, tuple(filter(None, solutions)))


def _cells(
    lineups: list[Lineup], settings: list[dict[str, Any]], plans: list[RunPlan | None]
) -> list[Cell]:
    """Points that share their plan are played together, on the same rolls."""
    together: dict[str, list[int]] = defaultdict(list)
    for index, point in enumerate(settings):
        together[repr([point.get(name) for name in grids.RUN_OPTIONS])].append(index)
    cells: dict[int, list[Cell]] = defaultdict(list)
    for indexes in together.values():
        seats = [(index, setup) for index in indexes for setup in lineups[index].setups]
        setups = [_named(setup, settings[index]) for index, setup in seats]
        width = len(lineups[0].setups) if len(lineups[0].setups) > 1 else len(seats)
        pairs = [(n, n - n % width) for n in range(len(seats)) if n % width]
        runs, differences = runs_or_answers(setups, plans[indexes[0]], pairs)
        against = {n: difference for (n, _), difference in zip(pairs, differences, strict=True)}
        for n, (index, setup) in enumerate(seats):
            cells[index].append(Cell(setup.name, settings[index], runs[n], against.get(n)))
    return [cell for n in sorted(cells) for cell in cells[n]]


def _named(setup: Setup, settings: Mapping[str, Any]) -> Setup:
    return attrs.evolve(setup, name=f"{setup.name}, {grids.point_label(settings)}")


def _refuse_too_much(plans: Iterable[RunPlan], strategies: int) -> None:
    if strategies * sum(min(plan.sessions, KEPT_SESSIONS) for plan in plans) > MAX_KEPT:
        raise InputError(
            f"this sweep would hold more than {MAX_KEPT:,} sessions in memory; "
            "play fewer, or split it into sweeps with the same seed"
        )
