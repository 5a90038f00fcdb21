"""A floor's figures in words and tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from houseedge.display.blocks import Block, TextTable, wrapped
from houseedge.display.numbers import amount, percent, percent_range
from houseedge.floor.estimates import FloorFigures, Quantile, Reserve

_MAX_HOURS = 24
_HOLD, _OF_STAKES = "Hold: win over buy-ins", "Win over stakes"
_MONEY = {
    "mean_theoretical_win": "Theoretical win a night",
    "mean_win": "Actual win a night",
    "mean_cost": "Cost a night",
    "mean_theoretical_profit": "Theoretical profit",
    "mean_profit": "Actual profit",
    "win_per_table_hour": "Win a table-hour",
    "mean_staked": "Staked a night",
    "hold_of_buy_in": _HOLD,
    "hold": _OF_STAKES,
}
_SERVICE = {
    "occupancy": "Occupancy",
    "mean_visitors": "Visitors a night",
    "p_wait": "Had to queue",
    "mean_wait_minutes": "Mean wait, minutes",
    "median_wait_minutes": "  median wait",
    "p90_wait_minutes": "  90% waited at most",
    "p95_wait_minutes": "  95% waited at most",
    "p99_wait_minutes": "  99% waited at most",
    "longest_wait_minutes": "A night's longest wait",
    "mean_lost": "Visitors lost a night",
    "p_lost": "Share lost",
    "p_turned_away": "  turned away, queue full",
    "p_gave_up": "  gave up waiting",
    "p_shut_out": "  shut out by closing",
    "p_priced_out": "  priced out by minimums",
    "p_sent_home": "Sent home in mid-play",
    "p_ran_out": "Ran out of money",
    "p_late": "Rounds missed, bet late",
    "p_raised": "Rounds with a stake raised",
    "p_refused": "Nights with a bet refused",
    "p_broke": "Nights the house went broke",
}
_WINS = {"mean_theoretical_win": "Theoretical win", "mean_win": "Actual win"}
_PROFIT = {"mean_cost": "Cost", "mean_theoretical_profit": "Theoretical profit"}
_OF_COSTS = {*_PROFIT, "mean_profit"}
_PIT_HOLD = {"mean_staked": "Staked", "hold_of_buy_in": _HOLD, "hold": _OF_STAKES}
_PIT_USE = {
    "occupancy": "Occupancy",
    "rounds_per_table_hour": "Rounds an hour",
    "win_per_table_hour": "Win a table-hour",
}
_LOBBY = {"mean_visitors": "Visitors", "mean_wait_minutes": "Wait, minutes", "p_lost": "Lost"}


def floor_figure(figures: Any, name: str) -> tuple[str, str]:
    """A named figure of a `FloorRun`, or of one of its parts, and its 95% interval, as text."""
    value, interval = getattr(figures, name), figures.intervals.get(name)
    if value is None:
        return "-", ""
    if name.startswith("p_") or name == "occupancy":
        return percent(value), percent_range(interval) if interval else ""
    words = (lambda share: f"{share:z.1%}") if name.startswith("hold") else rounded
    return words(value), " to ".join(map(words, interval or ()))


def rounded(value: float) -> str:
    return amount(round(value)) if abs(value) >= 100 else f"{value:z.{1 + (abs(value) < 10)}f}"


def in_brief(figures: Any, name: str) -> str:
    """As `9.9% (8.3-11.4)`."""
    value, interval = floor_figure(figures, name)
    return f"{value} ({interval})" if interval else value


def tables_and_reserve(run: Any) -> str:
    def how_many(counts: Sequence[int]) -> str:
        return " to ".join(map(str, sorted({min(filter(None, counts), default=0), max(counts)})))

    counts = ", ".join(f"{how_many(counts)} {name}" for name, counts in run.schedule.items())
    return f"Tables: {counts}. Reserve: {'unlimited' if run.bank is None else amount(run.bank)}."


def headlines(run: Any) -> dict[str, tuple[str, str]]:
    second = "mean_theoretical_profit" if run.mean_cost else "mean_win"
    names = "mean_theoretical_win", second, "p_lost", "mean_wait_minutes"
    return {(_MONEY | _SERVICE)[name]: floor_figure(run, name) for name in names}


def sections(run: Any) -> Iterator[tuple[str, list[Block]]]:
    """All that a `FloorRun` shows, under the headings that a page gives it."""
    hidden = () if run.mean_cost else _OF_COSTS

    def by(
        title: str, parts: Iterable[tuple[str, FloorFigures]], columns: dict[str, str]
    ) -> TextTable:
        shown = {figure: words for figure, words in columns.items() if figure not in hidden}
        rows = [(wrapped(n, 14), *(floor_figure(p, figure) for figure in shown)) for n, p in parts]
        return TextTable([title, *shown.values()], rows)

    overall = [
        (t, *floor_figure(run, n)) for n, t in (_MONEY | _SERVICE).items() if n not in hidden
    ]
    yield "The whole floor", [TextTable(["", "", "95% interval"], overall)]
    pits, kinds = run.tables.items(), run.players.items()
    by_table: list[Block] = [
        "Under each figure is its 95% interval. A win is the house's, in one night."
    ]
    for columns in (_WINS | _PROFIT, _PIT_HOLD, _PIT_USE):
        by_table += ["", by("Tables", pits, columns)]
    yield "By table", by_table
    lobby, endings = dict(_LOBBY), _WINS | {"p_ran_out": "Ran out"}
    if run.p_priced_out:
        lobby["p_priced_out"] = "Priced out"
    if any(setup.rules.stop_win for kind in run._floor.kinds for setup in kind.setups.values()):
        endings["p_goal"] = "Reached goal"
    yield "By kind of player", [by("Players", kinds, lobby), "", by("Players", kinds, endings)]
    if 1 < len(run.hours) <= _MAX_HOURS:
        hours = list(zip(run.hour_starts, run.hours, strict=True))
        use = _LOBBY | {"occupancy": "Occupancy"}
        yield "By hour", [by("From", hours, use), "", by("From", hours, _WINS | _PROFIT)]
    yield "The reserve", list(describe_reserve(run.reserve()))


def _worst_parts(run: Any) -> dict[str, tuple[str, FloorFigures]]:
    """The hour, and the kind of player, with the largest share lost. Empty if nobody is lost."""
    parts = {"hour": zip(run.hour_starts, run.hours, strict=True), "player": run.players.items()}
    return {
        what: max(each, key=lambda part: part[1].p_lost or 0)
        for what, each in parts.items()
        if run.p_lost
    }


def worst_names(run: Any) -> dict[str, str | None]:
    worst = _worst_parts(run)
    return {f"worst_{what}": worst[what][0] if worst else None for what in ("hour", "player")}


def describe_worst(run: Any) -> Iterator[str]:
    if worst := _worst_parts(run):
        (start, hour), (name, kind) = worst["hour"], worst["player"]
        yield (
            f"The worst hour is the one from {start}, with {in_brief(hour, 'p_lost')} lost. "
            f"The worst served kind of player is {name}, with {in_brief(kind, 'p_lost')} lost."
        )
    if run.p_broke:
        yield (
            f"The house went broke on {percent(run.p_broke)} of nights, and all who came after "
            "were lost. More tables cannot cure that; raise bank.reserve."
        )


def describe_reserve(reserve: Reserve) -> Iterator[Block]:
    def row(quantile: Quantile) -> tuple[str, str]:
        estimate = "too few nights" if quantile.estimate is None else amount(quantile.estimate)
        high = "or more" if quantile.high is None else f"to {amount(quantile.high)}"
        return estimate, f"{amount(quantile.low)} {high}"

    yield TextTable(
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
