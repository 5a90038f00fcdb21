"""A floor's figures over many nights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from games.money import Number
from houseedge.display.blocks import Block, Message, Notice
from houseedge.display.charts import Axes, Figure, axes_or_new, new_figure
from houseedge.display.numbers import Interval, amount, counted
from houseedge.display.shown import Shown
from houseedge.display.terminal import print_blocks
from houseedge.floor import charts, tables
from houseedge.floor.estimates import MEASURES, Figures
from houseedge.floor.night import Night
from houseedge.floor.plan import HOUR, Floor
from houseedge.floor.reserves import Quantile, Reserve, nights_needed, read_risk
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.intervals import as_float

_ENOUGH_FOR_INTERVALS = 20
_MAX_HOURS = 24


@attrs.frozen(kw_only=True, repr=False)
class FloorRun(Shown):
    """A floor's figures over many nights. Amounts are credits, and means are for one night.

    A figure is None where there was nothing to measure. `tables`, `players` and `hours` hold
    those that apply to each pit, each kind of player and each hour of the night.
    """

    name: str
    seed: int
    sessions: int
    bank: float | None
    table_counts: Mapping[str, int]
    risk: float
    win_per_table_hour: float
    rounds_per_table_hour: float
    mean_win: float
    mean_staked: float
    hold: float | None
    hold_of_buy_in: float | None
    mean_stay_minutes: float | None
    p_late: float | None
    occupancy: float
    mean_visitors: float
    mean_lost: float
    p_lost: float | None
    p_turned_away: float | None
    p_gave_up: float | None
    p_shut_out: float | None
    p_wait: float | None
    mean_wait_minutes: float | None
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
        found: list[Message[Caveat]] = []
        nights, needed = self.sessions, nights_needed(self.risk)
        if nights < needed:
            found.append(
                Caveat.RESERVE_NEEDS_NIGHTS(percent=100 * self.risk, needed=needed, nights=nights)
            )
        wins = [night.win for night in self._nights]
        total = sum(wins)
        squares = [(nights * win - total) ** 2 for win in wins]
        if nights < _ENOUGH_FOR_INTERVALS:
            found.append(Caveat.FEW_NIGHTS(nights=_ENOUGH_FOR_INTERVALS))
        elif 2 * max(squares) > sum(squares):
            found.append(Caveat.ONE_NIGHT_DOMINATES(night=squares.index(max(squares))))
        return [*self._strategy_warnings, *in_words(found)]

    def to_dict(self) -> dict[str, Any]:
        """What `houseedge floor --json` prints."""
        names = ["name", "seed", "sessions", "bank", *MEASURES["floor"], "p_broke", "p_refused"]
        starts = zip(self.hour_starts, self.hours, strict=True)
        return {name: getattr(self, name) for name in names} | {
            "intervals": {name: list(interval) for name, interval in self.intervals.items()},
            "reserve": self.reserve().to_dict(),
            "tables": {
                name: {"count": self.table_counts[name], **pit.to_dict()}
                for name, pit in self.tables.items()
            },
            "players": {name: kind.to_dict() for name, kind in self.players.items()},
            "hours": [{"start": start, **hour.to_dict()} for start, hour in starts],
            "warnings": self.warnings,
        }

    def plot_hours(self, ax: Axes | None = None) -> Axes:
        """Draw the occupancy and the share of visitors lost, hour by hour."""
        series = {"occupancy": "Seats taken", "p_lost": "Visitors lost"}
        return charts.draw_hours(axes_or_new(ax), self.hour_starts, self.hours, series, "%")

    def plot_waits(self, ax: Axes | None = None) -> Axes:
        """Draw the mean wait, by the hour of arrival."""
        series = {"mean_wait_minutes": "Mean wait"}
        return charts.draw_hours(axes_or_new(ax), self.hour_starts, self.hours, series, "Minutes")

    def plot_wins(self, ax: Axes | None = None) -> Axes:
        """Draw the spread of the house's win over the nights."""
        return charts.draw_wins(axes_or_new(ax), self.wins)

    def plot_reserve(self, ax: Axes | None = None) -> Axes:
        """Draw the share of nights on which each size of reserve falls short."""
        needs = {
            "to cover losses": self._each_night("to_cover_losses"),
            "to take every bet": self._each_night("to_take_every_bet"),
        }
        return charts.draw_reserve(axes_or_new(ax), needs, self.risk, self.bank)

    def figure(self) -> Figure:
        """All four charts, on a figure that needs no screen."""
        figure = new_figure(11, 7.5)
        figure.suptitle(f"{self.name}: {self.sessions:,} nights", parse_math=False)
        plots = self.plot_hours, self.plot_waits, self.plot_wins, self.plot_reserve
        for plot, ax in zip(plots, figure.subplots(2, 2).flat, strict=True):
            plot(ax)
        return figure

    def _describe(self) -> Iterator[Block]:
        counts = ", ".join(f"{count} {name}" for name, count in self.table_counts.items())
        yield f"{self.name}: {counted(self.sessions, 'night')}, seed {self.seed}."
        reserve = "unlimited" if self.bank is None else amount(self.bank)
        yield f"Tables: {counts}. Reserve: {reserve}."
        yield ""
        yield tables.overall_table(self)
        yield from tables.part_table("Tables", self.tables.items(), tables.PIT_COLUMNS)
        yield from tables.part_table(
            "Players", self.players.items(), tables.LOBBY_COLUMNS | {"mean_win": "House's win"}
        )
        if 1 < len(self.hours) <= _MAX_HOURS:
            hours = zip(self.hour_starts, self.hours, strict=True)
            yield from tables.part_table(
                "From", hours, tables.LOBBY_COLUMNS | {"occupancy": "Occupancy"}
            )
        yield "Under each figure is its 95% interval."
        yield ""
        yield from tables.describe_reserve(self.reserve())
        yield from map(Notice, self.warnings)

    def __repr__(self) -> str:
        return (
            f"FloorRun({self.name!r}, sessions={self.sessions}, seed={self.seed}, "
            f"win_per_table_hour={self.win_per_table_hour:.4g}, occupancy={self.occupancy:.3g})"
        )


def print_reserve(run: FloorRun) -> None:
    """Print the reserves that a floor needs, with their intervals."""
    print_blocks(tables.describe_reserve(run.reserve()))
