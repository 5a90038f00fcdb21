"""How many tables to open: `fewest_tables` for the whole night, and `best_schedule` by the hour.

A choice looks best on the nights that it was made on, so each is judged again on fresh ones.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack, cast

import attrs
import numpy as np

from agents.streams import MAX_SEED
from games.errors import InputError, quote
from games.money import Number, whole
from houseedge.display.blocks import Block, Notice, TextTable, wrapped
from houseedge.display.charts import Figure, new_figure
from houseedge.display.numbers import Interval, counted, percent
from houseedge.display.results import Displayable
from houseedge.floor import text
from houseedge.floor.estimates import read_risk
from houseedge.floor.plan import Floor
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.results import FloorRun
from houseedge.floor.running import MAX_NIGHTS, USUAL_RISK, FloorTrial
from houseedge.floor.schedule_search import ScheduleSearch
from houseedge.floor.schema import MAX_TABLES, match
from houseedge.floor.theoretical import FINE
from houseedge.inputs.options import (
    UnloggedOptions,
    Work,
    WorkOptions,
    given,
    read_share,
    read_work,
)
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.intervals import Z, mean, mean_interval, share_interval
from houseedge.stats.tally import Moments

_COLUMNS = {
    "p_lost": "Lost",
    "mean_wait_minutes": "Wait, minutes",
    "occupancy": "Occupancy",
    "mean_theoretical_win": "Theoretical win",
}
_MAX_HOURS = 48
_ATTEMPTS = 3
_LARGEST_MARGIN = 0.3
"""As a share of the limit."""
Verdict = Literal["under", "over", "too close to call"]
_EXTRA_NIGHTS = 4
"""A close call is played for up to this many times the nights that were asked for."""
_INTERIM_WIDENING = 1.25
"""Intervals are widened by this at each interim test, as repeated tests add chances of error."""


@attrs.frozen(kw_only=True, repr=False)
class TableCount(Displayable):
    """How many tables of one kind to open all night, from `fewest_tables`.

    Attributes:
        vary: The name of the tables that were counted.
        lose: The limit on the share of visitors lost.
        count: How many to open.
        verdict: The share lost, against that limit: `under`, `over` or `too close to call`.
        run: The `FloorRun` of the fresh nights on which `count` was judged.
        trials: The `FloorRun` of each count that was tried.
        rejected: The `FloorRun` of each smaller count that passed its trial, and failed on fresh
            nights.
    """

    vary: str
    lose: float
    count: int
    verdict: Verdict
    run: FloorRun
    trials: Mapping[int, FloorRun]
    rejected: Mapping[int, FloorRun]

    @property
    def enough(self) -> bool:
        """Whether `count` tables clearly lose less than the limit."""
        return self.verdict == "under"

    def to_dict(self) -> dict[str, Any]:
        def listed(runs: Mapping[int, FloorRun]) -> list[dict[str, Any]]:
            return [
                {"count": count, "verdict": _verdict_on(run, self.lose)} | run.to_dict()
                for count, run in runs.items()
            ]

        plain = ("vary", "lose", "count", "enough", "verdict")
        runs = {"trials": listed(self.trials), "rejected": listed(self.rejected)}
        chosen = text.worst_names(self.run) | {"chosen": self.run.to_dict()}
        return {name: getattr(self, name) for name in plain} | chosen | runs

    def _describe(self) -> Iterator[Block]:
        run, limit = self.run, percent(self.lose)
        yield f"{run.name}: how many {self.vary} tables, open all night? Seed {run.seed}."
        yield "Each number meets the same visitors, and gets more nights while it is a close call."
        yield ""
        rows = [
            (
                count,
                f"{trial.sessions:,}",
                _verdict_on(trial, self.lose),
                *(text.floor_figure(trial, figure) for figure in _COLUMNS),
            )
            for count, trial in self.trials.items()
        ]
        yield TextTable(["Tables", "Nights", f"Against {limit}", *_COLUMNS.values()], rows)
        yield "Under each figure is its 95% interval."
        yield ""
        yield " ".join(self._advice())
        yield from text.describe_worst(run)
        yield from map(Notice, run.warnings)

    def _advice(self) -> Iterator[str]:
        def lost(run: FloorRun, fresh: bool = True) -> str:
            nights = counted(run.sessions, "fresh night" if fresh else "night")
            return f"{text.in_brief(run, 'p_lost')} on {nights}"

        tables, limit = counted(self.count, f"{self.vary} table"), percent(self.lose)
        yield {
            "under": f"Open {tables}: the floor lost {lost(self.run)}, clearly under {limit}.",
            "over": f"Even with {tables} the floor lost {lost(self.run)}, which is over {limit}.",
            "too close to call": f"With {tables} it is too close to call: the floor lost "
            f"{lost(self.run)}, against {limit}.",
        }[self.verdict]
        if not self.enough:
            yield "More of these tables did not help."
        elif fewer := self.count - 1:
            run = self.rejected.get(fewer) or self.trials[fewer]
            found = lost(run, fewer in self.rejected)
            if _verdict_on(run, self.lose) == "over":
                yield f"With {fewer} it lost {found}, which is over."
            else:
                yield f"Whether {fewer} would do is too close to call: it lost {found}."

    def __repr__(self) -> str:
        return f"TableCount({self.vary!r}, count={self.count}, verdict={self.verdict!r})"


def fewest_tables(
    floor: FloorLike,
    vary: str | None = None,
    *,
    lose: Number | str = 0.1,
    sessions: int = 100,
    risk: Number | str = USUAL_RISK,
    strategies: Mapping[str, StrategyLike] | None = None,
    **options: Unpack[UnloggedOptions],
) -> TableCount:
    """The fewest tables of one kind that keep the share of visitors lost under a limit.

    Each count gets more nights until it is clearly over or under. `floor`, `risk` and `strategies`
    are as for `simulate_floor`.

    Args:
        vary: The name of the tables to count. By default, the first.
        lose: The share of visitors lost must be under this.
        sessions: The first count that is under must be so again on at least this many fresh nights.
    """
    limit, level = read_share(lose, "the share to lose"), read_risk(risk)
    nights = whole(sessions, "sessions", 2, MAX_NIGHTS)
    plan = read_floor(floor, strategies=strategies)
    work = _search_work(plan, options)
    name = match(vary or plan.pits[0].name, [pit.name for pit in plan.pits], "tables")
    others = sum(pit.count for pit in plan.pits if pit.name != name)
    first, most = max(2, nights // 8), _EXTRA_NIGHTS * nights

    def on_fresh_nights(count: int) -> FloorRun:
        trial = FloorTrial(plan.with_counts({name: count}), work, level)
        return _play_until_clear(trial, limit, nights, most)

    trials: dict[int, FloorRun] = {}
    fresh: dict[int, FloorRun] = {}
    least_lost, best = float("inf"), 1
    for count in range(1, max(1, MAX_TABLES - others) + 1):
        unlimited = attrs.evolve(plan.with_counts({name: count}), reserve=None)
        trial = FloorTrial(unlimited, _other_nights(work, 1))
        trials[count] = glance = trial.play(first)
        if glance.mean_lost >= least_lost:
            break
        least_lost, best = glance.mean_lost, count
        trials[count] = _play_until_clear(trial, limit, first, most)
        if _verdict_on(trials[count], limit) == "under":
            fresh[count] = on_fresh_nights(count)
            if _verdict_on(fresh[count], limit) == "under":
                break
    run = fresh.pop(best, None) or on_fresh_nights(best)
    return TableCount(
        vary=name,
        lose=limit,
        count=best,
        verdict=_verdict_on(run, limit),
        run=run,
        trials=trials,
        rejected=fresh,
    )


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
        return super().to_dict() | text.worst_names(self.run)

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
        profit = "mean_theoretical_profit"
        rows = [
            (start, *counts, text.floor_figure(hour, profit), text.floor_figure(hour, "p_lost"))
            for start, hour, *counts in by_hour
        ]
        yield TextTable(["From", *run.schedule, "Theoretical profit", "Lost"], rows)
        yield ""
        columns = {
            "mean_theoretical_win": "Theoretical win",
            "mean_cost": "Cost",
            profit: "Theoretical profit",
            "p_lost": "Lost",
            "p_sent_home": "Sent home",
        }
        both = [
            (wrapped(name, 14), *(text.floor_figure(each, figure) for figure in columns))
            for name, each in (("This schedule", run), ("As given", self.baseline))
        ]
        yield TextTable(["A night", *columns.values()], both)
        yield "Under each figure is its 95% interval."
        yield ""
        lost = f"On {counted(run.sessions, 'fresh night')} this schedule lost"
        judged = {
            "under": f"clearly under {limit}",
            "over": f"which is over {limit}; no schedule was found that keeps to that, and this "
            "one comes nearest",
            "too close to call": f"and whether that is under {limit} is too close to call",
        }[self.verdict]
        gain, low, high = map(text.rounded, (self.gain, *self.gain_interval))
        yield (
            f"{lost} {text.in_brief(run, 'p_lost')}, {judged}. Against the floor as given, it "
            f"changes the theoretical profit by {'+' * (self.gain > 0)}{gain} a night "
            f"({low} to {high})."
        )
        yield from text.describe_worst(run)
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
    work = _search_work(plan, options)
    search = ScheduleSearch(plan, _most_tables(plan, most), _other_nights(work, 1))

    # Start with few nights, which are enough while the schedule is far from the best.
    for searched in (max(2, nights // part) for part in (25, 8, 3)):
        search.use_nights(searched)
        # Aim under the limit by the half-width of the verdict's interval, plus the standard error
        # of the gap between the verdict's nights and the last search's, which has a third as many.
        errors = Z / math.sqrt(nights) + math.sqrt(1 / nights + 3 / nights)
        aim = limit - min(errors * search.share_lost()[1], _LARGEST_MARGIN * limit)
        search.improve(aim)
    for attempt in range(1, _ATTEMPTS + 1):
        fresh, tried = _other_nights(work, attempt if attempt > 1 else 0), search.plan
        trial = FloorTrial(plan.with_counts(search.counts()), fresh, level)
        tables = search.counts()
        run = _play_until_clear(trial, limit, nights, _EXTRA_NIGHTS * nights)
        if _verdict_on(run, limit) == "under" or attempt == _ATTEMPTS:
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
        verdict=_verdict_on(run, limit),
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
    if floor.hours > _MAX_HOURS:
        raise InputError(f"a schedule can have at most {_MAX_HOURS} hours; plan a day at a time")
    if not isinstance(most := most or {}, Mapping):
        raise InputError(f"`most` must be a dict by name, not {quote(most)}")
    spare = MAX_TABLES - sum(pit.count for pit in floor.pits)
    usual = {p.name: p.count + spare // len(costly) for p in floor.pits if p.name in costly}
    for name, count in most.items():
        pit = match(name, costly, "tables with a cost")
        usual[pit] = whole(count, f"the most of {name}", 1, MAX_TABLES)
    return usual


def _gains(trial: FloorTrial, baseline: FloorTrial) -> Moments:
    """The gain in theoretical win on each night, in `FINE` parts of a chip."""
    nights = zip(trial.played.nights, baseline.played.nights, strict=True)
    gains = [new.theoretical - old.theoretical for new, old in nights]
    return Moments.of(np.array(gains, object))


def _search_work(floor: Floor, options: UnloggedOptions) -> Work:
    """A search is always long, so it uses all cores from the start."""
    work = read_work(cast(WorkOptions, given(options, UnloggedOptions)))
    return FloorTrial(floor, work).on_all_cores()


def _verdict_on(run: FloorRun, limit: float, widened: float = 1) -> Verdict:
    """`under` or `over` only if the whole 95% interval of the share lost is."""
    share, visitors = run.p_lost or 0, round(run.mean_visitors * run.sessions)
    if not visitors:
        return "under"
    # Identical nights give no interval, so fall back on a binomial one.
    low, high = run.intervals.get("p_lost") or share_interval(round(share * visitors), visitors)
    if share + widened * (high - share) <= limit:
        return "under"
    return "over" if share - widened * (share - low) > limit else "too close to call"


def _play_until_clear(trial: FloorTrial, limit: float, nights: int, most: int) -> FloorRun:
    """Double the nights until the verdict is clear, or until there are `most`."""
    most = min(most, MAX_NIGHTS)
    while True:
        run = trial.play(min(nights, most))
        if nights >= most or _verdict_on(run, limit, _INTERIM_WIDENING) != "too close to call":
            return run
        nights *= 2


def _other_nights(work: Work, step: int) -> Work:
    """The same work with a later seed, which gives different nights."""
    return attrs.evolve(work, seed=(work.seed + step) % (MAX_SEED + 1))
