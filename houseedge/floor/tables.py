"""A floor's figures in words and tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from houseedge.display.blocks import Block, Table, wrapped
from houseedge.display.numbers import amount, percent, percent_range
from houseedge.floor.estimates import Figures
from houseedge.floor.reserves import Quantile, Reserve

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
PIT_COLUMNS = {
    "win_per_table_hour": "Win a table-hour",
    "hold": "Hold",
    "occupancy": "Occupancy",
    "rounds_per_table_hour": "Rounds an hour",
}
LOBBY_COLUMNS = {
    "mean_visitors": "Visitors",
    "mean_wait_minutes": "Wait, minutes",
    "p_lost": "Lost",
}


def floor_figure(figures: Any, name: str) -> tuple[str, str]:
    """One figure of a `FloorRun`, or of one of its parts, in words, and its 95% interval."""
    value, interval = getattr(figures, name), figures.intervals.get(name)
    if value is None:
        return "-", ""
    if name.startswith("p_") or name == "occupancy":
        return percent(value), percent_range(interval) if interval else ""
    words = (lambda share: f"{share:.1%}") if name.startswith("hold") else _rounded
    return words(value), " to ".join(map(words, interval or ()))


def _rounded(value: float) -> str:
    return amount(round(value)) if abs(value) >= 100 else f"{value:.{1 + (abs(value) < 10)}f}"


def overall_table(floor: Any) -> Table:
    return Table(
        ["", "", "95% interval"], [(t, *floor_figure(floor, n)) for n, t in _OVERALL.items()]
    )


def part_table(
    title: str, parts: Iterable[tuple[str, Figures]], columns: dict[str, str]
) -> Iterator[Block]:
    rows = [
        (wrapped(name, 14), *(floor_figure(part, figure) for figure in columns))
        for name, part in parts
    ]
    yield ""
    yield Table([title, *columns.values()], rows)


def describe_reserve(reserve: Reserve) -> Iterator[Block]:
    def row(quantile: Quantile) -> tuple[str, str]:
        estimate = "too few nights" if quantile.estimate is None else amount(quantile.estimate)
        high = "or more" if quantile.high is None else f"to {amount(quantile.high)}"
        return estimate, f"{amount(quantile.low)} {high}"

    yield Table(
        [f"Reserve at a risk of {100 * reserve.risk:.3g}% a night", "", "95% interval"],
        [
            ("To take every bet", *row(reserve.to_take_every_bet)),
            ("To cover losses only", *row(reserve.to_cover_losses)),
        ],
    )
    if (safe := reserve.to_take_every_bet.high) is not None:
        yield (
            f"A reserve of {amount(safe)}, the top of the first interval, keeps the chance of "
            "going broke or refusing a bet under that risk."
        )
