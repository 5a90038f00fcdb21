"""A local search for the counts of tables, by pit and hour, that make the most profit.

Each step plays the same nights with one table more, and one fewer, and reads off what that did to
each hour's profit and lost visitors. An integer programme picks the changes that pay best within
the limit. They are kept only if the nights, played again, bear that out.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial

import attrs
import numpy as np
from numpy.typing import NDArray

from agents.table import HOUR
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.jobs import results_of, started
from houseedge.floor.night import play_night
from houseedge.floor.plan import Floor
from houseedge.floor.running import chunks_of
from houseedge.floor.theoretical import FINE
from houseedge.inputs.options import Work

_Plan = tuple[tuple[int, ...], ...]
"""For each pit that is being scheduled, its count in each hour."""
_Results = NDArray[np.float64]
"""By night, figure, group of pits and hour."""
PROFIT, LOST, VISITORS = range(3)
_MAX_SETBACKS = 3


@attrs.frozen
class _TableChange:
    """One table more or fewer in one hour, and what it adds to a night."""

    pit: int
    hour: int
    step: int
    group: int
    profit: float
    lost: float


def _groups(floor: Floor) -> dict[str, int]:
    """Pits that share a kind of player are in one group. Others hardly affect each other."""
    labels = {pit.name: number for number, pit in enumerate(floor.pits)}
    for kind in floor.kinds:
        joined = {labels[pit] for pit in kind.setups}
        labels = {pit: min(joined) if n in joined else n for pit, n in labels.items()}
    return labels


def _play(floors: Sequence[Floor], seed: int, first: int, count: int, _: object) -> _Results:
    """With a further axis in front, for the floors."""
    groups = _groups(floors[0])
    of_kind = {kind.name: groups[next(iter(kind.setups))] for kind in floors[0].kinds}
    played = np.zeros((len(floors), count, 3, len(groups), floors[0].hours))
    for floor, nights in zip(floors, played, strict=True):
        for number, night in enumerate(nights, first):
            counts = play_night(floor, seed, number)[0]
            for (pit, _, hour), play in counts.play.items():
                night[PROFIT, groups[pit], hour] += play["theoretical"] / FINE
            for (kind, hour), lobby in counts.lobby.items():
                night[LOST:, of_kind[kind], hour] += lobby["lost"], lobby["visitors"]
        for each in floor.pits:
            for hour, (tables, cost) in enumerate(zip(each.counts, each.costs, strict=True)):
                open_for = tables * each.open_for(hour) / HOUR
                nights[:, PROFIT, groups[each.name], hour] -= open_for * float(cost)
    return played


class ScheduleSearch:
    """Schedules the pits named in `most`, which has the most tables that each can open."""

    def __init__(self, floor: Floor, most: Mapping[str, int], work: Work) -> None:
        self._floor, self._work = attrs.evolve(floor, reserve=None), work
        self._pits = [pit for pit in floor.pits if pit.name in most]
        self._most = [most[pit.name] for pit in self._pits]
        groups = _groups(floor)
        self._groups = [groups[pit.name] for pit in self._pits]
        self._fixed_tables = any(pit.count for pit in floor.pits if pit.name not in most)
        self._played: dict[_Plan, _Results] = {}
        self._nights = 0
        self.plan: _Plan = tuple(
            tuple(min(count, most[pit.name]) for count in pit.counts) for pit in self._pits
        )
        if not self._has_tables(self.plan):
            self.plan = self._stepped(range(len(self._pits)), 1)

    def counts(self, plan: _Plan | None = None) -> dict[str, list[int]]:
        return {pit.name: list(n) for pit, n in zip(self._pits, plan or self.plan, strict=True)}

    def share_lost(self) -> tuple[float, float]:
        """On the search's own nights, and the standard deviation of that from night to night."""
        _, lost, visitors = self._played[self.plan].sum(axis=(2, 3)).T
        if not visitors.any():
            return 0.0, 0.0
        share = lost.sum() / visitors.sum()
        return share, float(np.std(lost - share * visitors, ddof=1) / visitors.mean())

    def use_nights(self, nights: int) -> None:
        """From now on, judge every plan on this many."""
        self._nights = max(nights, self._nights)
        self._means([self.plan])

    def improve(self, limit: float) -> None:
        """Until no change helps. Coming within the `limit` on the share lost counts first."""
        allowed = limit * self._means([self.plan])[0][VISITORS].sum()
        while better := self._better_plan(allowed):
            self.plan = better

    def _better_plan(self, allowed: float) -> _Plan | None:
        def score(plan: _Plan) -> tuple[float, float]:
            profit, lost, _ = self._means([plan])[0].sum(axis=(1, 2))
            return -round(max(0, lost - allowed), 9), profit

        changes, setbacks = list(self._changes()), 0
        room, most = allowed - self._means([self.plan])[0][LOST].sum(), len(changes)
        while setbacks < _MAX_SETBACKS and (chosen := _choose(changes, room, most)):
            plan = [list(counts) for counts in self.plan]
            for change in chosen:
                plan[change.pit][change.hour] += change.step
            tried = tuple(map(tuple, plan))
            if self._has_tables(tried) and score(tried) > score(self.plan):
                return tried
            # The changes do not add up as they seemed to, so try fewer, and then others.
            most = max(2, len(chosen) // 2)
            if len(chosen) <= 2:
                changes.remove(max(chosen, key=lambda change: change.profit))
                setbacks += 1
        return None

    def _has_tables(self, plan: _Plan) -> bool:
        return self._fixed_tables or any(map(any, plan))

    def _changes(self) -> Iterator[_TableChange]:
        """One pit of each group is tried at a time, in all hours at once."""
        turns = [self._groups[:pit].count(group) for pit, group in enumerate(self._groups)]
        together = [[p for p, t in enumerate(turns) if t == turn] for turn in set(turns)]
        tries = [(pits, step, self._stepped(pits, step)) for pits in together for step in (1, -1)]
        now, *others = self._means([self.plan, *(plan for _, _, plan in tries)])
        for (pits, step, plan), means in zip(tries, others, strict=True):
            for pit in pits:
                profit, lost, _ = (means - now)[:, self._groups[pit]]
                for hour, count in enumerate(plan[pit]):
                    if count != self.plan[pit][hour]:
                        yield _TableChange(
                            pit, hour, step, self._groups[pit], profit[hour], lost[hour]
                        )

    def _stepped(self, pits: Sequence[int], step: int) -> _Plan:
        def stepped(pit: int, hour: int, count: int) -> int:
            may = pit in pits and self._pits[pit].open_for(hour)
            return max(0, min(count + step, self._most[pit])) if may else count

        return tuple(
            tuple(stepped(pit, *each) for each in enumerate(counts))
            for pit, counts in enumerate(self.plan)
        )

    def _means(self, plans: Sequence[_Plan]) -> list[_Results]:
        """Each plan's mean night. No night of a plan is played twice."""
        have = {plan: len(self._played.get(plan, ())) for plan in plans}
        for first in set(have.values()) - {self._nights}:
            due = [plan for plan, nights in have.items() if nights == first]
            for plan, more in zip(due, self._play(due, first), strict=True):
                self._played[plan] = np.concatenate([self._played.get(plan, more[:0]), more])
        return [self._played[plan].mean(axis=0) for plan in plans]

    def _play(self, plans: Sequence[_Plan], first: int) -> _Results:
        floors = [self._floor.with_counts(self.counts(plan)) for plan in plans]
        job, header = partial(_play, floors, self._work.seed), partial(self._floor.header, 0)
        with started(self._work, self._nights - first, "nights") as (work, advance):
            visitors, parts = len(floors) * self._floor.visitors, []
            chunks = partial(chunks_of, visitors, first, self._nights, work.workers)
            with closing(results_of(job, chunks, header, work, StrategyChecks())) as results:
                for part in results:
                    parts.append(part)
                    advance(part.shape[1])
        return np.concatenate(parts, axis=1)


def _choose(changes: Sequence[_TableChange], room: float, most: int) -> list[_TableChange]:
    """At most `most` changes, for the most profit with no more than `room` further visitors lost.

    If that cannot be had, as near to it as can. Changes in one group and hour affect each other,
    so only one table may open there, and one close.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    if not changes:
        return []
    profits, lost = np.array([(change.profit, change.lost) for change in changes]).T
    rivals = [((c.group, c.hour, c.step), (c.pit, c.hour)) for c in changes]
    once = [[key in keys for keys in rivals] for key in dict.fromkeys(sum(rivals, ()))]
    each = np.ones(len(changes), int)
    rules = [LinearConstraint(np.array(once), ub=1), LinearConstraint(each[None], ub=most)]
    solve = partial(milp, integrality=each, bounds=Bounds(0, 1))
    room = max(room, solve(lost, constraints=rules).fun or 0)
    within = LinearConstraint(lost, -math.inf, room + 1e-6)
    taken = solve(-profits / (abs(profits).max() or 1), constraints=[*rules, within]).x
    return [] if taken is None else [c for c, x in zip(changes, taken, strict=True) if x > 0.5]
