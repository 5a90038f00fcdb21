"""`simulate_floor`: many nights of one floor."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import attrs

from games.errors import InputError, quote
from games.money import Number, plain, to_credits, whole
from houseedge.floor import charts
from houseedge.floor.estimates import MEASURES, Figures
from houseedge.floor.plan import HOUR, Floor
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.reserves import Quantile, Reserve, nights_needed, read_risk
from houseedge.floor.running import Night, Played, run_floor
from houseedge.intervals import Interval, as_float, share_interval
from houseedge.options import WorkOptions, given, read_seed
from houseedge.report.charts import axes_or_new, new_figure
from houseedge.report.console import warn
from houseedge.report.notebook import Shown
from houseedge.strategy_loading import StrategyLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_NIGHTS = 1_000_000
_ENOUGH_FOR_INTERVALS = 20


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
        found, nights, needed = [], self.sessions, nights_needed(self.risk)
        if nights < needed:
            found.append(
                f"a reserve for a risk of {100 * self.risk:.3g}% needs at least {needed:,} nights "
                f"to have an upper bound, and this run has {nights:,}; raise --sessions"
            )
        wins = [night.win for night in self._nights]
        total = sum(wins)
        squares = [(nights * win - total) ** 2 for win in wins]
        if nights < _ENOUGH_FOR_INTERVALS:
            found.append(f"with under {_ENOUGH_FOR_INTERVALS} nights the intervals are rough")
        elif 2 * max(squares) > sum(squares):
            found.append(
                f"night {squares.index(max(squares))} alone makes most of the variance of the win, "
                "so the win and the hold may be far outside their intervals; "
                "set table maximums, or raise --sessions"
            )
        return found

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

    def plot_hours(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the occupancy and the share of visitors lost, hour by hour."""
        series = {"occupancy": "Seats taken", "p_lost": "Visitors lost"}
        return charts.draw_hours(axes_or_new(ax), self.hour_starts, self.hours, series, "%")

    def plot_waits(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the mean wait, by the hour of arrival."""
        series = {"mean_wait_minutes": "Mean wait"}
        return charts.draw_hours(axes_or_new(ax), self.hour_starts, self.hours, series, "Minutes")

    def plot_wins(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the spread of the house's win over the nights."""
        return charts.draw_wins(axes_or_new(ax), self.wins)

    def plot_reserve(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of nights on which each size of reserve falls short."""
        needs = {
            "to cover losses": self._each_night("to_cover_losses"),
            "to take every bet": self._each_night("to_take_every_bet"),
        }
        return charts.draw_reserve(axes_or_new(ax), needs, self.risk, self.bank)

    def figure(self) -> "Figure":
        """All four charts, on a figure that needs no screen."""
        figure = new_figure(11, 7.5)
        figure.suptitle(f"{self.name}: {self.sessions:,} nights", parse_math=False)
        plots = self.plot_hours, self.plot_waits, self.plot_wins, self.plot_reserve
        for plot, ax in zip(plots, figure.subplots(2, 2).flat, strict=True):
            plot(ax)
        return figure

    def show(self) -> None:
        from houseedge.floor.terminal import print_floor

        print_floor(self)
        for warning in self.warnings:
            warn(warning)

    def __repr__(self) -> str:
        return (
            f"FloorRun({self.name!r}, sessions={self.sessions}, seed={self.seed}, "
            f"win_per_table_hour={self.win_per_table_hour:.4g}, occupancy={self.occupancy:.3g})"
        )


def simulate_floor(
    floor: FloorLike,
    *,
    sessions: int = 100,
    risk: Number | str = 0.05,
    tables: Mapping[str, int] | None = None,
    bank: Number | str | None = None,
    strategies: Mapping[str, StrategyLike] | None = None,
    **options: Unpack[WorkOptions],
) -> FloorRun:
    """Play `sessions` nights of a floor, given as a TOML file or as the same data in a mapping.

    - `risk` is the share of nights on which the reserve that is worked out may fall short.
    - `tables` replaces counts of tables, by name, and `bank` replaces the reserve.
    - `strategies` supplies your own, under the names that the floor's players use.
    - The run: `seed`, `workers`, `scheduler`, `log`, `overwrite`, `progress`.

    >>> floor = {
    ...     "hours": 1,
    ...     "tables": {"wheel": {"game": "european-roulette", "seats": 6}},
    ...     "players": {"tourist": {"arrivals": 5, "stay_minutes": 10}},
    ... }
    >>> simulate_floor(floor, sessions=5, seed=1).p_broke
    0.0
    """
    checked = given(options, WorkOptions)
    for name, value in {"tables": tables, "strategies": strategies}.items():
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"`{name}` must be a dict by name, not {quote(value)}")
    nights, level = whole(sessions, "sessions", 1, MOST_NIGHTS), read_risk(risk)
    plan, seed = read_floor(floor, tables, bank, strategies), read_seed(checked.get("seed"))
    return _summed_up(plan, seed, level, run_floor(plan, seed, nights, checked))


def _summed_up(floor: Floor, seed: int, risk: float, played: Played) -> FloorRun:
    def figures(scope: str, which: str | int = "") -> Figures:
        return played.sums.figures((scope, which), floor.chip)

    nights, overall = played.nights, figures("floor")
    troubles = {
        "p_broke": sum(night.broke for night in nights),
        "p_refused": sum(night.refused for night in nights),
    }
    intervals = dict(overall.intervals)
    if floor.reserve is not None:
        intervals |= {name: share_interval(hits, len(nights)) for name, hits in troubles.items()}
    return FloorRun(
        name=floor.name,
        seed=seed,
        sessions=len(nights),
        bank=None if floor.reserve is None else plain(to_credits(floor.reserve, floor.chip)),
        table_counts={pit.name: pit.count for pit in floor.pits},
        risk=risk,
        **{name: getattr(overall, name) for name in MEASURES["floor"]},
        p_broke=troubles["p_broke"] / len(nights),
        p_refused=troubles["p_refused"] / len(nights),
        intervals=intervals,
        tables={pit.name: figures("tables", pit.name) for pit in floor.pits if pit.count},
        players={kind.name: figures("players", kind.name) for kind in floor.kinds},
        hours=tuple(figures("hours", hour) for hour in range(floor.hours)),
        floor=floor,
        nights=tuple(nights),
    )
