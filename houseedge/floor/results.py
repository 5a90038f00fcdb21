"""A floor's figures over many nights."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import attrs

from agents.table import HOUR
from games.money import Number, exact, show
from houseedge.display.blocks import Block, Message, Notice, listed
from houseedge.display.charts import Axes, Figure, axes_or_new, new_figure
from houseedge.display.numbers import Interval, counted
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable, Tabular
from houseedge.display.terminal import print_blocks
from houseedge.files.tabular import Row
from houseedge.floor import charts, text
from houseedge.floor.estimates import (
    FLOOR_FIGURES,
    FloorFigures,
    NightResult,
    Quantile,
    Reserve,
    nights_needed,
    read_risk,
)
from houseedge.floor.page import floor_page
from houseedge.floor.plan import Floor
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.intervals import as_float
from houseedge.stats.rows import figure_columns

_FIGURES = [*FLOOR_FIGURES, "p_broke", "p_refused"]
_ENOUGH_FOR_INTERVALS = 20
_MANY_RAISED = 0.05
_TOP_RANK = 2**64 - 1


@attrs.frozen(kw_only=True, repr=False)
class FloorRun(Displayable, Tabular, Reportable):
    """A floor's figures over many nights, from `simulate_floor`.

    Amounts are credits, and means are for one night. A figure is None where there was nothing to
    measure.

    Attributes:
        name: The floor's name.
        seed: The seed, which gives the same figures again.
        sessions: How many nights were played.
        bank: The reserve that the house started each night with. None is unlimited.
        table_counts: For each kind of table, the most that are open at once.
        schedule: For each kind of table, how many are open in each hour.
        risk: The share of nights on which the reserve that is worked out may fall short.
        win_per_table_hour: The house's win for each scheduled hour of a table.
        rounds_per_table_hour: The rounds played in each scheduled hour of a table.
        mean_win: The house's actual win.
        mean_theoretical_win: The stakes times their house edge. Bets with no known edge, such as a
            card counter's, count at what the house won on them.
        mean_staked: The stakes, less bets taken down undecided.
        mean_cost: The tables' `cost_per_hour`, over their scheduled hours.
        mean_profit: The actual win less the cost.
        mean_theoretical_profit: The theoretical win less the cost.
        hold: The win divided by the stakes. It tends to the house edge.
        hold_of_buy_in: The win divided by the bankrolls of those who sat down: a casino's "hold".
        mean_stay_minutes: A player's time in a seat.
        p_late: The share of players' rounds that were missed by betting late.
        p_raised: The share of players' rounds with a stake raised to the table minimum.
        occupancy: The share of seats taken, during scheduled hours.
        mean_visitors: How many visitors came.
        mean_lost: How many of them never played.
        p_lost: The share of visitors who never played. It is the sum of the next four.
        p_turned_away: The share who found the queue full.
        p_gave_up: The share who ran out of patience in the queue.
        p_shut_out: The share who never played because their tables had closed, or the night ended.
        p_priced_out: The share for whom the minimums were too high.
        p_sent_home: The share of visitors whose table closed before the floor did, or became too
            expensive, and who did not move.
        p_goal: Of those who sat down, the share who left with their `stop_win`.
        p_ran_out: Of those who sat down, the share who left for lack of money.
        p_wait: The share of visitors who queued.
        mean_wait_minutes: The time in the queue, over all who sat down or queued, with waits of
            zero.
        median_wait_minutes: The median of the same waits.
        p90_wait_minutes: Their 90th percentile.
        p95_wait_minutes: Their 95th percentile.
        p99_wait_minutes: Their 99th percentile.
        mean_queue: The number in the queue, averaged over time.
        longest_wait_minutes: The mean of each night's longest wait.
        p_broke: The share of nights on which the bank went broke.
        p_refused: The share of nights on which the bank refused a bet that it could not cover.
        intervals: The 95% interval of each sampled figure, by the figure's name, as (low, high).
        tables: For each kind of table, by name, those of these figures that apply, as attributes.
        players: The same for each kind of player.
        hours: The same for each hour of the night, in order.
    """

    name: str
    seed: int
    sessions: int
    bank: float | None
    table_counts: Mapping[str, int]
    schedule: Mapping[str, Sequence[int]]
    risk: float
    win_per_table_hour: float
    rounds_per_table_hour: float
    mean_win: float
    mean_theoretical_win: float
    mean_staked: float
    mean_cost: float
    mean_profit: float
    mean_theoretical_profit: float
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
    p_ran_out: float | None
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
    tables: Mapping[str, FloorFigures]
    players: Mapping[str, FloorFigures]
    hours: Sequence[FloorFigures]
    _floor: Floor = attrs.field(eq=False)
    _nights: Sequence[NightResult]
    _strategy_warnings: tuple[str, ...]
    _unknown_edges: frozenset[str]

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
        """The `Reserve` for the run's own risk, or for another, from the same nights."""
        level = self.risk if risk is None else read_risk(risk)
        cover, take = (self._each_night(n) for n in ("to_cover_losses", "to_take_every_bet"))
        return Reserve(
            level, nights_needed(level), *(Quantile._of(x, level) for x in (cover, take))
        )

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        found = [*self._warnings_about_players(), *self._warnings_about_wins()]
        return [*self._strategy_warnings, *in_words(found)]

    def _warnings_about_players(self) -> Iterator[Message[Caveat]]:
        floor = self._floor
        for kind in floor.kinds:
            for pit in (pit for pit in floor.pits if pit.count and pit.name in kind.setups):
                stake = exact(kind.options[pit.name].get("stake") or 0, "the stake")
                if pit.maximum is not None and stake > (maximum := pit.maximum * floor.chip):
                    yield Caveat.STAKE_OVER_MAXIMUM(
                        kind=kind.name, stake=show(stake), maximum=show(maximum), tables=pit.name
                    )
            raised = self.players[kind.name].p_raised or 0
            if raised >= _MANY_RAISED and not (kind.highest_minimum or kind.smallest_bet):
                yield Caveat.STAKES_RAISED(kind=kind.name, share=raised)
            theirs = (shift for shift in floor.shifts if shift.pit.name in kind.setups)
            lowest = min((shift.lowest_minimum for shift in theirs), default=0)
            if lowest > floor.highest_on_arrival(kind, _TOP_RANK):
                yield Caveat.ALL_PRICED_OUT(kind=kind.name, minimum=show(lowest * floor.chip))

    def _warnings_about_wins(self) -> Iterator[Message[Caveat]]:
        count, needed = self.sessions, nights_needed(self.risk)
        if self._unknown_edges:
            yield Caveat.UNKNOWN_EDGE(tables=listed(sorted(self._unknown_edges)))
        apart = [name for name, pit in self.tables.items() if _wins_differ(pit)]
        if apart and count >= _ENOUGH_FOR_INTERVALS:
            yield Caveat.WIN_IS_NOT_THEORETICAL(tables=listed(apart))
        if count < needed:
            yield Caveat.RESERVE_NEEDS_NIGHTS(percent=100 * self.risk, needed=needed, nights=count)
        total = sum(night.win for night in self._nights)
        squares = [(count * night.win - total) ** 2 for night in self._nights]
        if count < _ENOUGH_FOR_INTERVALS:
            yield Caveat.FEW_NIGHTS(nights=_ENOUGH_FOR_INTERVALS)
        elif 2 * max(squares) > sum(squares):
            yield Caveat.ONE_NIGHT_DOMINATES(night=squares.index(max(squares)))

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

    def _page(self) -> Page:
        return floor_page(self, [partial(plot, self) for plot in PLOTS])

    def _describe(self) -> Iterator[Block]:
        yield f"{self.name}: {counted(self.sessions, 'night')}, seed {self.seed}."
        yield text.tables_and_reserve(self)
        for _, blocks in text.sections(self):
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


def _wins_differ(pit: FloorFigures) -> bool:
    """By more than the two intervals are wide, which is four standard errors or more."""
    if "mean_win" not in pit.intervals:
        return False
    ends = (pit.intervals.get(name, (0, 0)) for name in ("mean_win", "mean_theoretical_win"))
    return bool(abs(pit.mean_win - pit.mean_theoretical_win) > sum(b - a for a, b in ends))


def print_reserve(run: FloorRun) -> None:
    """Print the reserves that a floor needs, with their intervals."""
    print_blocks(text.describe_reserve(run.reserve()))
