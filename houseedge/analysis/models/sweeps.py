"""`sweep_casino`: one model on the same seed, at each of many values of its parameters."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Unpack, cast

import attrs

from games.errors import InputError, quote
from games.money import Number, whole
from houseedge.analysis.compare.best_cell import fresh_seed, pick_best, read_aim
from houseedge.analysis.compare.cells import Cell, draw_sweep
from houseedge.analysis.compare.swept import Swept, refuse_a_log
from houseedge.analysis.models import frames, sweep_display
from houseedge.analysis.models.differences import CasinoDifference, RunTotals, casino_difference
from houseedge.analysis.models.grid_runs import GridJob, play_grid
from houseedge.analysis.models.metrics import (
    FIGURES,
    ModelMetric,
    measure_metrics,
    player_metrics,
    read_model_metric,
)
from houseedge.analysis.models.runs import CasinoRun
from houseedge.analysis.models.sweep_display import ModelCell
from houseedge.casino.casino import Casino
from houseedge.casino.samples import refuse_too_many_samples
from houseedge.display.blocks import Block
from houseedge.display.charts import Axes, Figure
from houseedge.display.numbers import counted
from houseedge.display.pages import Page
from houseedge.engines.jobs import started
from houseedge.files.tabular import Row
from houseedge.inputs import grids
from houseedge.inputs.calls import read_value
from houseedge.inputs.models import parameter_name, read_parameters, with_parameters
from houseedge.inputs.options import MAX_SESSIONS, UnloggedOptions, WorkOptions, given, read_work
from houseedge.inputs.user_code import load_model
from houseedge.stats.rows import figure_columns
from houseedge.stats.summary import notices

MAX_CELLS = 10_000
KEPT_VALUES = 25_000_000
"""Of all the cells' rows, at 8 bytes each. Later cells' are played again if they are asked for."""
_FIRST_SESSIONS, _MAX_WARNINGS = 10, 12


@attrs.frozen(repr=False)
class CasinoSweep(Swept[CasinoRun, CasinoDifference], frames.Frames):
    """The results of `sweep_casino`.

    A figure is named like `house.mean_net` or `ann.p_ruin`, and a measure by its own name. The
    summary has a row for each cell, and the other rows have the settings as their first columns.

    Attributes:
        cells: A `Cell` for each point, in the order given.
        warnings: Those of the cells, each with where it arose.
        best: The `Best` cell, if a figure was named to pick it by.
    """

    _json_keys = "_model _seed _results _differences warnings best"
    _json_optional = ("best",)

    def plot(
        self, ax: Axes | None = None, of: str = "house.mean_net", against: str | None = None
    ) -> Axes:
        """Draw a figure or a measure `against` a parameter: by default, the first one swept."""
        metric = read_model_metric(self._runs, str(of), f"there is no figure {quote(of)} to draw")
        return draw_sweep(ax, self.cells, metric, against)

    def plot_series(self, name: str, ax: Axes | None = None) -> Axes:
        """Draw a recorded series through time: each cell's mean, with its 95% interval."""
        return sweep_display.draw_series(ax, self.cells, name)

    def figure(self) -> Figure:
        """The mean nets, the measures and the series. It needs no screen."""
        return sweep_display.overview(self.cells, self.best)

    @property
    def _runs(self) -> list[CasinoRun]:
        return [cell.run for cell in self.cells]

    @property
    def _model(self) -> str:
        return self.cells[0].run.model

    def _json_of(self, cell: ModelCell) -> dict[str, Any]:
        return cell.run.to_dict()

    def _rows(self) -> list[Row]:
        figures = [name for name in FIGURES if name != "expected_net"]  # it is the mean net
        metrics = [*player_metrics(self._runs, figures), *measure_metrics(self._runs)]
        columns: dict[str, list[Any]] = {}
        for metric in metrics:
            found = _columns_of(metric, self.cells)
            name = metric.name
            while not columns.keys().isdisjoint(each.format(name) for each in found):
                name = f"measure_{name}"
            columns |= {each.format(name): values for each, values in found.items()}
        columns[frames.unused("warnings", columns, "cell_")] = [
            "; ".join(self._warnings_of(run)) for run in self._runs
        ]
        settings, taken = [cell._flat_settings() for cell in self.cells], dict(columns)
        leading = {}
        for name in settings[0]:
            column = frames.unused(name, taken, "param_")
            leading[column] = taken[column] = [each[name] for each in settings]
        columns = leading | columns
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _frame(self, rows: str, written: frames.Written) -> frames.Frame:
        return frames.stacked(
            [(cell._flat_settings(), cell.run._frame(rows, written)) for cell in self.cells]
        )

    def _tables(self) -> Iterator[Block]:
        return sweep_display.describe(self.cells, self.best)

    def _page(self) -> Page:
        return sweep_display.sweep_page(self.cells, self.best, self.warnings)

    def _warnings_of(self, run: CasinoRun) -> list[str]:
        return _warnings_of(run)

    def _all_warnings(self) -> list[str]:
        more = len(self.warnings) - _MAX_WARNINGS
        return [*self.warnings[:_MAX_WARNINGS], *[f"and {more:,} more, in the CSV"] * (more > 0)]


def _columns_of(metric: ModelMetric, cells: Sequence[ModelCell]) -> dict[str, list[Any]]:
    """The figure and its difference in each cell. A column's name has `{}` for the figure's."""

    def part(result: object, name: str) -> Row:
        value = metric.value(result)
        row = figure_columns(name, None if math.isnan(value) else value, metric.interval(result))
        return row if is_mean else {name: row[name]}

    is_mean = metric.is_measure or metric.figure.startswith(("p_", "mean_"))
    rows = [
        part(cell.run, "{}") | (part(cell.difference, "diff_{}") if is_mean else {})
        for cell in cells
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


def sweep_casino(
    model: Callable[..., object] | str,
    over: grids.Over,
    *,
    param: Mapping[str, Any] | None = None,
    best: str | None = None,
    sessions: int = 1000,
    hours: Number | None = None,
    chip: Number | None = None,
    **options: Unpack[UnloggedOptions],
) -> CasinoSweep:
    """Play a model at many values of its parameters, on one seed.

    Each cell is what `simulate_casino` would give, and is compared with the first.

    Args:
        model: As for `simulate_casino`.
        over: Maps parameters to their values, for every combination. Or the points themselves, as
            a list of dicts or a data frame.
        param: Values for the parameters that are not swept.
        best: A figure, such as `"house.mean_net"`, `"min:ann.mean_rounds"` or a measure's name,
            by which to pick the best cell.
        sessions: How many sessions to play in each cell.
        hours: As for `simulate_casino`.
        chip: As for `simulate_casino`.

    >>> def alone(casino, stake=1):
    ...     casino.open_table("coin").seat("flat", name="ann", rounds=10, stake=stake)
    >>> grid = sweep_casino(alone, {"stake": [1, 3]}, sessions=10, seed=1)
    >>> [cell.run["ann"].mean_staked for cell in grid.cells], grid.differences[0].house.mean_staked
    ([10.0, 30.0], 20.0)
    """
    checked: WorkOptions = given(cast(WorkOptions, options), WorkOptions)
    refuse_a_log(checked)
    work, count = read_work(checked), whole(sessions, "sessions", 1, MAX_SESSIONS)
    function = load_model(model)
    fixed = read_parameters(function, param)
    points = grids.read_points(over, partial(parameter_name, function), read_value, MAX_CELLS)
    with_parameters(function, fixed | points[0])  # refuses one that is missing
    Casino(hours=hours, chip=chip)  # refuses either

    def job(at: Sequence[grids.Point], sessions: int = count, seed: int = work.seed) -> GridJob:
        return GridJob(function, fixed, at, sessions, seed, hours, chip)

    with started(work, count * (len(points) + (best is not None)), "sessions") as (work, advance):

        def check_best(first: CasinoRun) -> None:
            """A misspelt name must not cost the whole sweep. The figure may be in other cells."""
            try:
                read_aim(best, partial(read_model_metric, [first]))
            except InputError:
                trial = play_grid(job(points, min(count, _FIRST_SESSIONS)), work)
                read_aim(best, partial(read_model_metric, [first, *(run for _, run in trial)]))

        def again(cell: int) -> CasinoRun:
            fresh = job([points[cell]], seed=fresh_seed(work.seed))
            [(_, run)] = play_grid(fresh, work, advance)
            return run

        with closing(play_grid(job(points), work, advance)) as played:
            cells = _cells(played, points, None if best is None else check_best)
        chosen = None
        if best is not None:
            aim = read_aim(best, partial(read_model_metric, [cell.run for cell in cells]))
            chosen = pick_best(cells, aim, again)
    return CasinoSweep(tuple(cells), _gathered_warnings(cells), chosen)


def _cells(
    played: Iterator[tuple[int, CasinoRun]],
    points: Sequence[grids.Point],
    check_first: Callable[[CasinoRun], None] | None,
) -> list[ModelCell]:
    cells: dict[int, ModelCell] = {}
    waiting: dict[int, CasinoRun] = {}
    baseline, values, samples = None, 0, 0
    for index, run in played:
        if check_first and not (cells or waiting):
            check_first(run)
        refuse_too_many_samples(samples := samples + len(run._totals.collected.samples))
        waiting[index] = run
        if index == 0 and len(points) > 1:
            baseline = RunTotals.of(run)
        while waiting and (baseline or len(points) == 1):
            index, run = waiting.popitem()
            cells[index] = _cell(run, points[index], baseline if index else None, points[0])
            if (values := values + run._totals.collected.size) > KEPT_VALUES:
                run._totals.collected.drop()
    return [cells[index] for index in range(len(points))]


def _cell(
    run: CasinoRun, point: grids.Point, baseline: RunTotals | None, first: grids.Point
) -> ModelCell:
    settings = {name: grids.json_value(value) for name, value in point.items()}
    name = grids.point_label(first, "None")
    difference = casino_difference(RunTotals.of(run), baseline, name) if baseline else None
    labels = grids.labels(settings, "None")
    return Cell(run.model, settings, run, difference, grids.point_label(labels), labels)


def _warnings_of(run: CasinoRun) -> list[str]:
    own = notices([*run.players.values(), run.house])
    return [*run.warnings, *(str(notice.text) for notice in own)]


def _gathered_warnings(cells: Sequence[ModelCell]) -> tuple[str, ...]:
    """Each once, however many cells have it."""
    places: dict[str, list[ModelCell]] = defaultdict(list)
    for cell in cells:
        for warning in _warnings_of(cell.run):
            places[warning].append(cell)

    def where(found: list[ModelCell]) -> str:
        if len(found) == len(cells):
            return "in every cell"
        others = f" and in {counted(len(found) - 1, 'other cell')}" * (len(found) > 1)
        return f"with {found[0]._name}{others}"

    return tuple(f"{where(found)}: {warning}" for warning, found in places.items())
