"""`best_schedule`: the tables to open in each hour for the most profit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

import attrs

from games.errors import InputError, quote
from games.money import Number, whole
from houseedge.display.blocks import Block, Notice, Table, wrapped
from houseedge.display.charts import Figure, new_figure
from houseedge.display.numbers import Interval, counted, percent
from houseedge.display.results import Displayable
from houseedge.floor import tables as words
from houseedge.floor.plan import Floor
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.reserves import read_risk
from houseedge.floor.results import FloorRun
from houseedge.floor.running import MAX_NIGHTS, USUAL_RISK, FloorTrial
from houseedge.floor.search import Search
from houseedge.floor.sections import MAX_TABLES, match
from houseedge.floor.theoretical import FINE
from houseedge.floor.verdicts import (
    PATIENCE,
    Verdict,
    other_nights,
    play_until_clear,
    search_work,
    verdict_on,
)
from houseedge.inputs.options import UnloggedOptions, read_share
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.intervals import Z, mean, mean_interval
from houseedge.stats.tally import Moments

MAX_HOURS = 48
_ATTEMPTS = 3
_LARGEST_MARGIN = 0.3
"""As a share of the limit."""


@attrs.frozen(kw_only=True, repr=False)
class Schedule(Displayable):
    """The tables to open in each hour, from `best_schedule`.

    Attributes:
        tables: The counts by hour, in the form that `simulate_floor` takes.
        seed: The seed that repeats the search. That of `run` may be a later one.
        lose: The limit on the share of visitors lost.
        verdict: The share lost, against that limit: `under`, `over` or `too close to call`.
        run: The `FloorRun` of the fresh nights on which it was judged.
        baseline: The `FloorRun` of the floor as it was given, on the same visitors.
        gain: The profit that it adds to a night of the baseline, in credits.
        gain_interval: The 95% interval of the gain.
    """

    tables: Mapping[str, Sequence[int]]
    seed: int
    lose: float
    verdict: Verdict
    run: FloorRun
    baseline: FloorRun
    gain: float
    gain_interval: Interval

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | words.worst_names(self.run)

    def figure(self) -> Figure:
        """Charts of the schedule, and of its results by hour. It needs no screen."""
        figure, run = new_figure(11, 7.5), self.run
        lost = f"losing {percent(run.p_lost or 0)} of visitors; the limit is {percent(self.lose)}"
        title = f"{run.name}: the best schedule found, {lost}"
        figure.suptitle(title, parse_math=False)
        plots = run.plot_schedule, self.baseline.plot_schedule, run.plot_money, run.plot_hours
        for plot, ax in zip(plots, figure.subplots(2, 2).flat, strict=True):
            plot(ax)
        figure.axes[0].set_title("Tables to open")
        figure.axes[1].set_title("Tables open as given")
        return figure

    def _describe(self) -> Iterator[Block]:
        run, limit = self.run, percent(self.lose)
        yield f"{run.name}: which tables in each hour, for the most profit? Seed {self.seed}."
        yield ""
        by_hour = zip(run.hour_starts, run.hours, *run.schedule.values(), strict=True)
        kind = "actual" if run.mean_theoretical_win is None else "theoretical"
        profit = "mean_profit" if kind == "actual" else "mean_theoretical_profit"
        rows = [
            (start, *counts, words.floor_figure(hour, profit), words.floor_figure(hour, "p_lost"))
            for start, hour, *counts in by_hour
        ]
        yield Table(["From", *run.schedule, f"{kind.title()} profit", "Lost"], rows)
        yield ""
        columns = {
            "mean_win" if kind == "actual" else "mean_theoretical_win": f"{kind.title()} win",
            "mean_cost": "Cost",
            profit: f"{kind.title()} profit",
            "p_lost": "Lost",
            "p_sent_home": "Sent home",
        }
        both = [
            (wrapped(name, 14), *(words.floor_figure(each, figure) for figure in columns))
            for name, each in (("This schedule", run), ("As given", self.baseline))
        ]
        yield Table(["A night", *columns.values()], both)
        yield "Under each figure is its 95% interval."
        yield ""
        lost = f"On {counted(run.sessions, 'fresh night')} this schedule lost"
        judged = {
            "under": f"clearly under {limit}",
            "over": f"which is over {limit}; no schedule was found that keeps to that, and this "
            "one comes nearest",
            "too close to call": f"and whether that is under {limit} is too close to call",
        }[self.verdict]
        gain, low, high = map(words.rounded, (self.gain, *self.gain_interval))
        yield (
            f"{lost} {words.in_brief(run, 'p_lost')}, {judged}. Against the floor as given, it "
            f"changes the {kind} profit by {'+' * (self.gain > 0)}{gain} a night ({low} to {high})."
        )
        yield from words.describe_worst(run)
        yield from map(Notice, run.warnings)

    def __repr__(self) -> str:
        return f"Schedule({dict(self.tables)}, verdict={self.verdict!r})"


def best_schedule(
    floor: FloorLike,
    *,
    lose: Number | str = 0.1,
    most: Mapping[str, int] | None = None,
    sessions: int = 100,
    risk: Number | str = USUAL_RISK,
    strategies: Mapping[str, StrategyLike] | None = None,
    **options: Unpack[UnloggedOptions],
) -> Schedule:
    """The tables to open in each hour for the most profit, within a limit on visitors lost.

    Only tables with a `cost_per_hour` are scheduled. It is a local search. `floor`, `risk` and
    `strategies` are as for `simulate_floor`.

    Args:
        lose: The share of visitors lost must be under this.
        most: How many tables of each kind there are to open, by name. By default there is no limit.
        sessions: The answer is judged on at least this many fresh nights.
    """
    limit, level = read_share(lose, "the share to lose"), read_risk(risk)
    nights = whole(sessions, "sessions", 2, MAX_NIGHTS)
    plan = read_floor(floor, strategies=strategies)
    work = search_work(plan, options)
    search = Search(plan, _most_tables(plan, most), other_nights(work, 1))

    # Few nights show the way while it is far to go.
    for searched in (max(2, nights // part) for part in (25, 8, 3)):
        search.use_nights(searched)
        # The aim is under the limit by what it takes to show so, and by the search's own error.
        # The last search has a third of the nights.
        errors = Z / math.sqrt(nights) + math.sqrt(1 / nights + 3 / nights)
        aim = limit - min(errors * search.share_lost()[1], _LARGEST_MARGIN * limit)
        search.improve(aim)
    for attempt in range(1, _ATTEMPTS + 1):
        fresh, tried = other_nights(work, attempt if attempt > 1 else 0), search.plan
        trial = FloorTrial(plan.with_counts(search.counts()), fresh, level)
        tables, run = search.counts(), play_until_clear(trial, limit, nights, PATIENCE * nights)
        if verdict_on(run, limit) == "under" or attempt == _ATTEMPTS:
            break
        missed_by = run.intervals.get("p_lost", (0, run.p_lost or 0))[1] - aim
        search.improve(search.share_lost()[0] - missed_by)
        if search.plan == tried:
            break
    baseline = FloorTrial(plan, fresh, level)
    before = baseline.play(run.sessions)
    gains, unit = _gains(trial, baseline), plan.chip / FINE
    saved = before.mean_cost - run.mean_cost
    low, high = mean_interval(gains, unit) or (0, 0)
    return Schedule(
        tables=tables,
        seed=work.seed,
        lose=limit,
        verdict=verdict_on(run, limit),
        run=run,
        baseline=before,
        gain=mean(gains, unit) + saved,
        gain_interval=(low + saved, high + saved),
    )


def _most_tables(floor: Floor, most: object) -> dict[str, int]:
    """The pits to schedule, and how many tables each may open."""
    costly = [pit.name for pit in floor.pits if any(pit.costs)]
    if not costly:
        raise InputError("a schedule needs costs; give tables a line such as cost_per_hour = 40")
    if floor.hours > MAX_HOURS:
        raise InputError(f"a schedule can have at most {MAX_HOURS} hours; plan a day at a time")
    if not isinstance(most := most or {}, Mapping):
        raise InputError(f"`most` must be a dict by name, not {quote(most)}")
    spare = MAX_TABLES - sum(pit.count for pit in floor.pits)
    usual = {p.name: p.count + spare // len(costly) for p in floor.pits if p.name in costly}
    return usual | {
        match(name, costly, "tables with a cost"): whole(
            count, f"the most of {name}", 1, MAX_TABLES
        )
        for name, count in most.items()
    }


def _gains(trial: FloorTrial, baseline: FloorTrial) -> Moments:
    """How much more the house wins each night, in `FINE` parts of a chip."""
    unknown = trial.played.sums.unknown_edges or baseline.played.sums.unknown_edges
    gains = [
        (new.win - old.win) * FINE if unknown else new.theoretical - old.theoretical
        for new, old in zip(trial.played.nights, baseline.played.nights, strict=True)
    ]
    return Moments(
        len(gains), sum(gains), sum(gain * gain for gain in gains), min(gains), max(gains)
    )
