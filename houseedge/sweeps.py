"""`sweep`: the same strategies and rolls, under each value of some options."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import attrs

from games.errors import InputError
from games.money import whole
from houseedge.comparison import Comparison, play
from houseedge.differences import Difference
from houseedge.engines.batch import KEPT_SESSIONS
from houseedge.engines.running import MOST_SESSIONS
from houseedge.exports import Row, rows_to_csv, rows_to_frame, summary_row
from houseedge.grids import RUN_OPTIONS, json_value, label, options_at, point_label, read_grid
from houseedge.lineups import Strategies, entries, read_lineup
from houseedge.loading import GameLike
from houseedge.options import FilePath, RunOptions, given, read_seed
from houseedge.report.comparison_charts import draw_sweep
from houseedge.report.notebook import Shown
from houseedge.setups import Setup
from houseedge.simulation import Run

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

MOST_KEPT = 50_000_000
"""Sessions whose own figures a sweep may hold, at 40 bytes each."""


@attrs.frozen
class Cell:
    """One strategy at one point of a sweep. The run's name holds both."""

    strategy: str
    settings: Mapping[str, Any]
    run: Run
    difference: Difference | None


@attrs.frozen(repr=False)
class Sweep(Shown):
    """A cell for each point and strategy, with the strategies changing fastest.

    A cell's difference is from the first strategy at the same point. With only one strategy it
    is from the first point that was played on the same rolls.
    """

    cells: tuple[Cell, ...]
    warnings: tuple[str, ...]

    @property
    def comparison(self) -> Comparison:
        """All the runs side by side, under names such as `flat, stake=5`."""
        differences = tuple(cell.difference for cell in self.cells if cell.difference)
        return Comparison(tuple(cell.run for cell in self.cells), differences, self.warnings)

    def plot(self, ax: "Axes | None" = None, of: str = "p_ahead") -> "Axes":
        """Draw one figure against the first option swept, on your axes or on new ones."""
        return draw_sweep(ax, self.cells, of)

    def to_dict(self) -> dict[str, Any]:
        """The sweep as JSON values: those of a comparison, each with its `settings`."""
        return self.comparison.to_dict() | {
            "results": [cell.run.to_dict() | _place(cell) for cell in self.cells],
            "differences": [
                cell.difference.to_dict() | {"settings": dict(cell.settings)}
                for cell in self.cells
                if cell.difference
            ],
        }

    def to_csv(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write a row for each cell."""
        return rows_to_csv(self._rows(), path, overwrite)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each cell. It needs pandas."""
        return rows_to_frame(self._rows())

    def _rows(self) -> list[Row]:
        rows = []
        for cell in self.cells:
            place = {k: label(v) if isinstance(v, list) else v for k, v in cell.settings.items()}
            place["strategy"] = cell.strategy
            figures = summary_row(cell.run, cell.difference)
            if "engine" in place:
                figures["engine_used"] = figures["engine"]
            rows.append(place | figures | place)
        return rows

    def show(self) -> None:
        from houseedge.report.comparisons import print_all_warnings, print_sweep

        print_sweep(self)
        print_all_warnings(self.comparison)

    def __repr__(self) -> str:
        return f"<Sweep over {', '.join(self.cells[0].settings)}: {len(self.cells)} cells>"


def _place(cell: Cell) -> dict[str, Any]:
    return {"strategy": cell.strategy, "settings": dict(cell.settings)}


def sweep(
    game: GameLike,
    strategies: Strategies,
    over: Mapping[str, Iterable[Any]],
    **options: Unpack[RunOptions],
) -> Sweep:
    """Play one strategy or several at every combination of the values in `over`, on one seed.

    `over` maps an option of `simulate`, `game`, `param.NAME` or `rule.NAME` to its values, which
    replace the option's own.

    >>> swept = sweep("coin", "flat", {"stake": [1, 2]}, rounds=10, sessions=100, seed=1)
    >>> [cell.run.mean_staked for cell in swept.cells]
    [10.0, 20.0]
    """
    checked = given(options, RunOptions)
    if "log" in checked:
        raise InputError("a sweep cannot be logged, as it has many tables; log one point by itself")
    checked["seed"] = read_seed(checked.get("seed"))
    listed = entries(strategies)
    points = read_grid(over, len(listed))
    settings = [{name: json_value(value) for name, value in point.items()} for point in points]
    each = [options_at(point, checked) for point in points]
    _refuse_too_much(each, len(listed))
    lineups = [read_lineup(at.pop("game", game), listed, at) for at in each]

    together: dict[str, list[int]] = defaultdict(list)
    for index, point in enumerate(settings):
        together[repr([point.get(name) for name in RUN_OPTIONS])].append(index)
    cells: dict[int, list[Cell]] = defaultdict(list)
    for indexes in together.values():
        seats = [(index, setup) for index in indexes for setup in lineups[index][0]]
        setups = [_named(setup, settings[index]) for index, setup in seats]
        width = len(listed) if len(listed) > 1 else len(seats)
        pairs = [(n, n - n % width) for n in range(len(seats)) if n % width]
        runs, differences = play(setups, {"seed": checked["seed"]} | each[indexes[0]], pairs)
        against = {n: difference for (n, _), difference in zip(pairs, differences, strict=True)}
        for n, (index, setup) in enumerate(seats):
            cells[index].append(Cell(setup.name, settings[index], runs[n], against.get(n)))
    warnings = dict.fromkeys(warning for _, found in lineups for warning in found)
    return Sweep(tuple(cell for index in sorted(cells) for cell in cells[index]), tuple(warnings))


def _named(setup: Setup, settings: Mapping[str, Any]) -> Setup:
    return attrs.evolve(setup, name=f"{setup.name}, {point_label(settings)}")


def _refuse_too_much(each: Iterable[Mapping[str, Any]], strategies: int) -> None:
    sessions = (whole(at.get("sessions", 10_000), "sessions", 1, MOST_SESSIONS) for at in each)
    if strategies * sum(min(count, KEPT_SESSIONS) for count in sessions) > MOST_KEPT:
        raise InputError(
            f"this sweep would hold more than {MOST_KEPT:,} sessions in memory; "
            "play fewer, or split it into sweeps with the same seed"
        )
