"""`fewest_tables`: how many tables of one kind keep the visitors lost under a limit."""

from collections.abc import Iterator, Mapping
from typing import Any, Unpack

import attrs

from games.money import Number, whole
from houseedge.display.blocks import Block, Notice, Table
from houseedge.display.numbers import counted, percent
from houseedge.display.results import Displayable
from houseedge.floor import tables as words
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.reserves import read_risk
from houseedge.floor.results import FloorRun
from houseedge.floor.running import MAX_NIGHTS, USUAL_RISK, FloorTrial
from houseedge.floor.sections import MAX_TABLES, match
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

_COLUMNS = {
    "p_lost": "Lost",
    "mean_wait_minutes": "Wait, minutes",
    "occupancy": "Occupancy",
    "mean_theoretical_win": "Theoretical win",
}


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
                {"count": count, "verdict": verdict_on(run, self.lose)} | run.to_dict()
                for count, run in runs.items()
            ]

        plain = ("vary", "lose", "count", "enough", "verdict")
        runs = {"trials": listed(self.trials), "rejected": listed(self.rejected)}
        chosen = words.worst_names(self.run) | {"chosen": self.run.to_dict()}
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
                verdict_on(trial, self.lose),
                *(words.floor_figure(trial, figure) for figure in _COLUMNS),
            )
            for count, trial in self.trials.items()
        ]
        yield Table(["Tables", "Nights", f"Against {limit}", *_COLUMNS.values()], rows)
        yield "Under each figure is its 95% interval."
        yield ""
        yield " ".join(self._advice())
        yield from words.describe_worst(run)
        yield from map(Notice, run.warnings)

    def _advice(self) -> Iterator[str]:
        def lost(run: FloorRun, fresh: bool = True) -> str:
            nights = counted(run.sessions, "fresh night" if fresh else "night")
            return f"{words.in_brief(run, 'p_lost')} on {nights}"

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
            if verdict_on(run, self.lose) == "over":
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
    work = search_work(plan, options)
    name = match(vary or plan.pits[0].name, [pit.name for pit in plan.pits], "tables")
    others = sum(pit.count for pit in plan.pits if pit.name != name)
    first, most = max(2, nights // 8), PATIENCE * nights

    def on_fresh_nights(count: int) -> FloorRun:
        trial = FloorTrial(plan.with_counts({name: count}), work, level)
        return play_until_clear(trial, limit, nights, most)

    trials: dict[int, FloorRun] = {}
    fresh: dict[int, FloorRun] = {}
    least_lost, best = float("inf"), 1
    for count in range(1, max(1, MAX_TABLES - others) + 1):
        unlimited = attrs.evolve(plan.with_counts({name: count}), reserve=None)
        trial = FloorTrial(unlimited, other_nights(work, 1))
        trials[count] = glance = trial.play(first)
        if glance.mean_lost >= least_lost:
            break
        least_lost, best = glance.mean_lost, count
        trials[count] = play_until_clear(trial, limit, first, most)
        if verdict_on(trials[count], limit) == "under":
            fresh[count] = on_fresh_nights(count)
            if verdict_on(fresh[count], limit) == "under":
                break
    run = fresh.pop(best, None) or on_fresh_nights(best)
    return TableCount(
        vary=name,
        lose=limit,
        count=best,
        verdict=verdict_on(run, limit),
        run=run,
        trials=trials,
        rejected=fresh,
    )
