"""A floor's figures in the terminal."""

import textwrap
from collections.abc import Iterable

from houseedge.floor.estimates import Figures
from houseedge.floor.reserves import Quantile
from houseedge.floor.study import FloorRun
from houseedge.report.console import print_table, printable, say
from houseedge.report.words import amount, counted, percent, percent_range

_MOST_HOURS = 24
_OVERALL = {
    "win_per_table_hour": "Win a table-hour",
    "mean_win": "Win a night",
    "mean_staked": "Staked a night",
    "hold": "Hold: win over staked",
    "hold_of_buy_in": "Win over buy-ins",
    "occupancy": "Occupancy",
    "mean_visitors": "Visitors a night",
    "p_wait": "Had to queue",
    "mean_wait_minutes": "Mean wait, minutes",
    "longest_wait_minutes": "A night's longest wait",
    "mean_lost": "Visitors lost a night",
    "p_lost": "Share lost",
    "p_turned_away": "  turned away, queue full",
    "p_gave_up": "  gave up waiting",
    "p_shut_out": "  shut out by closing",
    "p_late": "Rounds missed, bet late",
    "p_refused": "Nights with a bet refused",
    "p_broke": "Nights the house went broke",
}
_PITS = {
    "win_per_table_hour": "Win a table-hour",
    "hold": "Hold",
    "occupancy": "Occupancy",
    "rounds_per_table_hour": "Rounds an hour",
}
_LOBBY = {"mean_visitors": "Visitors", "mean_wait_minutes": "Wait, minutes", "p_lost": "Lost"}


def floor_figure(figures: FloorRun | Figures, name: str) -> tuple[str, str]:
    """One figure in words, and its 95% interval."""
    value, interval = getattr(figures, name), figures.intervals.get(name)
    if value is None:
        return "-", ""
    if name.startswith("p_") or name == "occupancy":
        return percent(value), percent_range(interval) if interval else ""
    words = (lambda share: f"{share:.1%}") if name.startswith("hold") else _rounded
    return words(value), " to ".join(map(words, interval or ()))


def _rounded(value: float) -> str:
    return amount(round(value)) if abs(value) >= 100 else f"{value:.{1 + (abs(value) < 10)}f}"


def print_floor(run: FloorRun) -> None:
    tables = ", ".join(f"{count} {name}" for name, count in run.table_counts.items())
    say(f"{run.name}: {counted(run.sessions, 'night')}, seed {run.seed}.")
    say(f"Tables: {tables}. Reserve: {'unlimited' if run.bank is None else amount(run.bank)}.")
    say()
    print_table(["", "", "95% interval"], [(t, *floor_figure(run, n)) for n, t in _OVERALL.items()])
    _print_part("Tables", run.tables.items(), _PITS)
    _print_part("Players", run.players.items(), _LOBBY | {"mean_win": "House's win"})
    if 1 < len(run.hours) <= _MOST_HOURS:
        hours = zip(run.hour_starts, run.hours, strict=True)
        _print_part("From", hours, _LOBBY | {"occupancy": "Occupancy"})
    say("Under each figure is its 95% interval.")
    say()
    print_reserve(run)


def _print_part(title: str, parts: Iterable[tuple[str, Figures]], columns: dict[str, str]) -> None:
    rows = [
        (
            tuple(textwrap.wrap(printable(name), 14)),
            *(floor_figure(part, figure) for figure in columns),
        )
        for name, part in parts
    ]
    say()
    print_table([title, *columns.values()], rows)


def print_reserve(run: FloorRun) -> None:
    def row(quantile: Quantile) -> tuple[str, str]:
        estimate = "too few nights" if quantile.estimate is None else amount(quantile.estimate)
        high = "or more" if quantile.high is None else f"to {amount(quantile.high)}"
        return estimate, f"{amount(quantile.low)} {high}"

    reserve = run.reserve()
    print_table(
        [f"Reserve at a risk of {100 * reserve.risk:.3g}% a night", "", "95% interval"],
        [
            ("To take every bet", *row(reserve.to_take_every_bet)),
            ("To cover losses only", *row(reserve.to_cover_losses)),
        ],
    )
    if (safe := reserve.to_take_every_bet.high) is not None:
        say(
            f"A reserve of {amount(safe)}, the top of the first interval, keeps the chance of "
            "going broke or refusing a bet under that risk."
        )
