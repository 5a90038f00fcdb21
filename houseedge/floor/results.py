"""A floor's figures over many nights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from games.money import Number
from houseedge.analysis.exports import figure_columns
from houseedge.display.blocks import Block, Notice
from houseedge.display.charts import Axes, Figure, axes_or_new, new_figure
from houseedge.display.numbers import Interval, counted
from houseedge.display.shown import Shown
from houseedge.display.terminal import print_blocks
from houseedge.files.tabular import Row, Tabular
from houseedge.floor import charts, doubts, tables
from houseedge.floor.estimates import FLOOR_FIGURES, Figures
from houseedge.floor.night import Night
from houseedge.floor.plan import HOUR, Floor
from houseedge.floor.reserves import Quantile, Reserve, nights_needed, read_risk
from houseedge.stats.caveats import in_words
from houseedge.stats.intervals import as_float

_FIGURES = [*FLOOR_FIGURES, "p_broke", "p_refused"]


@attrs.frozen(kw_only=True, repr=False)
class FloorRun(Shown, Tabular):
    """A floor's figures over many nights. Amounts are credits, and means are for one night.

    A figure is None where there was nothing to measure. `tables`, `players` and `hours` hold
    those that apply to each pit, each kind of player and each hour of the night.
    """

    name: str
    seed: int
    sessions: int
    bank: float | None
    table_counts: Mapping[str, int]
    """The most that are open at once."""
    schedule: Mapping[str, Sequence[int]]
    """How many are open in each hour."""
    risk: float
    win_per_table_hour: float
    rounds_per_table_hour: float
    mean_win: float
    mean_theoretical_win: float | None
    mean_staked: float
    mean_cost: float
    mean_profit: float
    mean_theoretical_profit: float | None
    hold: float | None
    hold_of_buy_in: float | None
    mean_stay_minutes: float | None
    p_late: float | None
    p_raised: float | None
    occupancy: float
    mean_visitors: float
    mean_lost: float
    p_lost: float | None
    p_turned_away: float | None
    p_gave_up: float | None
    p_shut_out: float | None
    p_priced_out: float | None
    p_sent_home: float | None
    p_goal: float | None
    p_wait: float | None
    mean_wait_minutes: float | None
    median_wait_minutes: float | None
    p90_wait_minutes: float | None
    p95_wait_minutes: float | None
    p99_wait_minutes: float | None
    mean_queue: float
    longest_wait_minutes: float
    p_broke: float
    p_refused: float
    intervals: Mapping[str, Interval]
    tables: Mapping[str, Figures]
    players: Mapping[str, Figures]
    hours: Sequence[Figures]
    _floor: Floor = attrs.field(eq=False)
    _nights: Sequence[Night]
    _strategy_warnings: tuple[str, ...]

    def _each_night(self, figure: str) -> list[float]:
        return [as_float(getattr(night, figure) * self._floor.chip) for night in self._nights]

    @property
    def wins(self) -> list[float]:
        """What the house won on each night."""
        return self._each_night("win")

    @property
    def hour_starts(self) -> list[str]:
        """The time of day at which each of `hours` starts."""
        return [self._floor.time_of_day(hour * HOUR) for hour in range(len(self.hours))]

    def reserve(self, risk: Number | str | None = None) -> Reserve:
        """The reserves for the run's own risk, or for another, from the same nights."""
        level = self.risk if risk is None else read_risk(risk)
        cover, take = (self._each_night(n) for n in ("to_cover_losses", "to_take_every_bet"))
        return Reserve(level, nights_needed(level), *(Quantile.of(x, level) for x in (cover, take)))

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        found = [
            *doubts.about_play(self._floor, self.tables, self.players, self.sessions),
            *doubts.about_nights(self._nights, self.risk),
        ]
        return [*self._strategy_warnings, *in_words(found)]

    def to_dict(self) -> dict[str, Any]:
        """What `houseedge floor --json` prints."""
        names = ["name", "seed", "sessions", "bank", *_FIGURES]
        starts = zip(self.hour_starts, self.hours, strict=True)
        return {name: getattr(self, name) for name in names} | {
            "intervals": {name: list(interval) for name, interval in self.intervals.items()},
            "reserve": self.reserve().to_dict(),
            "tables": {
                name: {"count": self.table_counts[name], "schedule": list(self.schedule[name])}
                | pit.to_dict()
                for name, pit in self.tables.items()
            },
            "players": {name: kind.to_dict() for name, kind in self.players.items()},
            "hours": [{"start": start, **hour.to_dict()} for start, hour in starts],
            "warnings": self.warnings,
        }

    def plot_hours(self, ax: Axes | None = None) -> Axes:
        """Draw the occupancy and the share of visitors lost, hour by hour."""
        series = {"occupancy": "Seats taken", "p_lost": "Visitors lost"}
        return self._plot_by_hour(ax, series, "Seats taken and visitors lost", "%")

    def plot_waits(self, ax: Axes | None = None) -> Axes:
        """Draw the mean wait and its 90th percentile, by the hour of arrival."""
        series = {"mean_wait_minutes": "Mean", "p90_wait_minutes": "90th percentile"}
        return self._plot_by_hour(ax, series, "The wait", "Minutes")

    def plot_money(self, ax: Axes | None = None) -> Axes:
        """Draw the theoretical win and the cost of the tables, hour by hour."""
        series = {"mean_theoretical_win": "Theoretical win"}
        if self.mean_theoretical_win is None:
            series = {"mean_win": "Actual win"}
        series |= {"mean_cost": "Cost"} if self.mean_cost else {}
        return self._plot_by_hour(ax, series, " and ".join(series.values()).capitalize(), "Credits")

    def plot_schedule(self, ax: Axes | None = None) -> Axes:
        """Draw how many tables are open in each hour."""
        return charts.draw_tables(axes_or_new(ax), self.hour_starts, self.schedule)

    def _plot_by_hour(
        self, ax: Axes | None, series: Mapping[str, str], title: str, unit: str
    ) -> Axes:
        return charts.draw_hours(axes_or_new(ax), self.hour_starts, self.hours, series, title, unit)

    def plot_wins(self, ax: Axes | None = None) -> Axes:
        """Draw the spread of the house's win over the nights."""
        return charts.draw_wins(axes_or_new(ax), self.wins, self.mean_theoretical_win)

    def plot_reserve(self, ax: Axes | None = None) -> Axes:
        """Draw the share of nights on which each size of reserve falls short."""
        needs = {
            "to cover losses": self._each_night("to_cover_losses"),
            "to take every bet": self._each_night("to_take_every_bet"),
        }
        return charts.draw_reserve(axes_or_new(ax), needs, self.risk, self.bank)

    def figure(self) -> Figure:
        """All six charts, on a figure that needs no screen."""
        figure = new_figure(11, 10.5)
        figure.suptitle(f"{self.name}: {counted(self.sessions, 'night')}", parse_math=False)
        for plot, ax in zip(PLOTS, figure.subplots(3, 2).flat, strict=True):
            plot(self, ax)
        return figure

    def _rows(self) -> list[Row]:
        """The floor, and then each pit, each kind of player and each hour."""
        parts: list[tuple[str, str, Any]] = [("floor", self.name, self)]
        parts += [("table", *part) for part in self.tables.items()]
        parts += [("player", *part) for part in self.players.items()]
        parts += [("hour", *part) for part in zip(self.hour_starts, self.hours, strict=True)]
        rows = []
        for part, name, figures in parts:
            row = {"part": part, "name": name, "sessions": self.sessions, "seed": self.seed}
            for figure in (each for each in _FIGURES if hasattr(figures, each)):
                value, interval = getattr(figures, figure), figures.intervals.get(figure)
                row |= figure_columns(figure, value, interval)
            rows.append(row)
        rows[0]["warnings"] = "; ".join(self.warnings)
        return rows

    def _describe(self) -> Iterator[Block]:
        yield f"{self.name}: {counted(self.sessions, 'night')}, seed {self.seed}."
        yield tables.furnishing(self)
        for _, blocks in sections_of(self):
            yield ""
            yield from blocks
        yield from map(Notice, self.warnings)

    def __repr__(self) -> str:
        return (
            f"FloorRun({self.name!r}, sessions={self.sessions}, seed={self.seed}, "
            f"win_per_table_hour={self.win_per_table_hour:.4g}, occupancy={self.occupancy:.3g})"
        )


PLOTS = (
    FloorRun.plot_hours,
    FloorRun.plot_waits,
    FloorRun.plot_wins,
    FloorRun.plot_reserve,
    FloorRun.plot_money,
    FloorRun.plot_schedule,
)


def sections_of(run: FloorRun) -> Iterator[tuple[str, list[Block]]]:
    setups = [setup for kind in run._floor.kinds for setup in kind.setups.values()]
    return tables.sections(run, has_goal=any(setup.rules.stop_win for setup in setups))


def print_reserve(run: FloorRun) -> None:
    """Print the reserves that a floor needs, with their intervals."""
    print_blocks(tables.describe_reserve(run.reserve()))
