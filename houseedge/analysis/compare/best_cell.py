"""A sweep's best cell, measured again so that its luck is not taken for skill."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import NormalDist
from typing import Any

import attrs

from agents.streams import Purpose, root_key
from games.errors import InputError, quote, suggest
from houseedge.analysis.compare.display import Cell
from houseedge.analysis.simulate.exact import Exact
from houseedge.analysis.simulate.runs import Run, play_runs
from houseedge.display.blocks import Block
from houseedge.display.numbers import Interval, amount, amount_range
from houseedge.display.results import Record
from houseedge.inputs.options import RunPlan
from houseedge.stats.columns import (
    NET,
    Array,
    floats,
    session_figures,
    with_goal,
)
from houseedge.stats.intervals import Z
from houseedge.stats.summary import (
    SAMPLE_MEAN,
    SHARES,
    TITLES,
    Summary,
    bare,
    figure_in_words,
    in_doubt,
    notices,
)

FIGURES = [name for name in TITLES if name.startswith(("p_", "mean_", "expected_"))]
_LOWER_IS_BETTER = ("p_behind", "p_ruin", "mean_drawdown")
_MAX_NAMED, _ROUNDING = 6, 1e-10


@attrs.frozen
class Aim:
    figure: str
    lowest: bool

    def of(self, run: Summary) -> float:
        measures: Mapping[str, float] = getattr(run, "measures", {})
        return float(measures.get(self.figure, getattr(run, self.figure, math.nan)))

    def score(self, run: Summary) -> float:
        value = self.of(run)
        return -math.inf if math.isnan(value) else -value if self.lowest else value


def read_aim(text: object, measures: Sequence[str], exact: bool) -> Aim:
    """A figure's name, after `min:` or `max:` if its usual direction is not the one meant."""
    way, _, typed = (part.strip() for part in str(text).rpartition(":"))
    figure = typed if typed in measures else typed.lower().replace("-", "_")
    if figure not in (*FIGURES, *measures) or way.lower() not in ("", "min", "max"):
        hint = suggest(figure, [*FIGURES, *measures])
        raise InputError(f"cannot pick the best by {quote(text)}; {hint} (or min:FIGURE)")
    if exact and figure == "mean_drawdown":
        raise InputError("the exact engine has no drawdowns; pick another figure, or simulate")
    return Aim(figure, way.lower() == "min" if way else figure in _LOWER_IS_BETTER)


@attrs.frozen(kw_only=True)
class Best(Record):
    """A sweep's best cell, measured again on another seed. An exact cell is not run again.

    Attributes:
        figure: The name of the figure that it was picked by.
        lowest: Whether the lowest value was wanted, and not the highest.
        strategy: The strategy's name.
        settings: The value of each swept option at this point.
        value: The figure in the new run.
        interval: The 95% interval of `value`, if it has one.
        swept_value: The figure in the sweep itself, which is biased by having been picked.
        seed: The new run's seed.
        tied: The names of the cells that could not be told apart from it.
        run: The new `Run`, or the cell's own `Exact`.
    """

    figure: str
    lowest: bool
    strategy: str
    settings: Mapping[str, Any]
    value: float
    interval: Interval | None
    swept_value: float
    seed: int | None
    tied: tuple[str, ...]
    run: Run | Exact

    _json_keys = "figure lowest strategy settings value interval swept_value seed tied _run clear"

    @property
    def clear(self) -> bool:
        """Whether it can be told apart from every other cell."""
        return not self.tied

    @property
    def _run(self) -> Summary:
        return bare(self.run)


def pick_best(cells: Sequence[Cell], plans: Sequence[RunPlan | None], aim: Aim) -> Best:
    """`plans` has the plan of each cell."""
    cell, plan = max(zip(cells, plans, strict=True), key=lambda pair: aim.score(pair[0].run))
    if math.isnan(aim.of(cell.run)):
        raise InputError(f"no cell has a known {aim.figure}; pick the best by another figure")
    run, rivals = cell.run, [other.run for other in cells if other is not cell]
    # The leader is set against all of the rest, so each test is that much stricter.
    z = NormalDist().inv_cdf(1 - 0.025 / max(len(rivals), 1))
    rivals.sort(key=aim.score, reverse=True)
    tied = tuple(rival.strategy for rival in rivals if not _beats(cell.run, rival, aim, z))
    if plan and isinstance(run, Run):
        used = {each.work.seed for each in plans if each}
        seed = root_key(plan.work.seed, Purpose.ESTIMATION) % 10**9
        while seed in used:
            seed += 1
        fresh = attrs.evolve(plan, work=attrs.evolve(plan.work, seed=seed))
        [run], _ = play_runs([run._sample.setup], fresh)
    return Best(
        figure=aim.figure,
        lowest=aim.lowest,
        strategy=cell.strategy,
        settings=cell.settings,
        value=aim.of(run),
        interval=run.intervals.get(aim.figure),
        swept_value=aim.of(cell.run),
        seed=run.seed,
        tied=tied,
        run=run,
    )


def _beats(leader: Summary, rival: Summary, aim: Aim, z: float) -> bool:
    gap = aim.score(leader) - aim.score(rival)
    if in_doubt(leader, aim.figure) or in_doubt(rival, aim.figure):
        return False
    ours, theirs = _by_session(leader, aim.figure), _by_session(rival, aim.figure)
    if ours is None or theirs is None or leader.sessions != rival.sessions:
        margin = sum(_margin(each, aim, z) for each in (leader, rival))
        return gap > margin + _ROUNDING * abs(aim.of(leader))
    gaps, sessions = ours - theirs, leader.sessions or 1
    # The lead must outlast the loss of its best session, which matters when few sessions differ.
    return bool(gap - abs(gaps).max() / sessions > z * gaps.std() / math.sqrt(sessions))


def _margin(run: Summary, aim: Aim, z: float) -> float:
    """How far the true figure may be from the one given. Bounds are certain as they are."""
    if run.engine == "exact":
        return 0.0
    low, high = run.intervals.get(aim.figure, (-math.inf, math.inf))
    return max(high - aim.of(run), aim.of(run) - low) * (z / Z if run.sessions else 1)


def _by_session(run: Summary, figure: str) -> Array | None:
    """What each kept session adds to the figure, if the figure is their plain mean."""
    estimated = figure == "expected_net" and run.expected_net_method != SAMPLE_MEAN
    if not isinstance(run, Run) or estimated or figure not in FIGURES:
        return None
    kept, rules = run._sample.kept, run._sample.setup.rules
    name = "mean_net" if figure == "expected_net" else figure
    values = floats(session_figures(kept, with_goal(kept[NET], rules.stop_win))[name])
    return values if name in (*SHARES, "mean_rounds") else values * float(rules.chip)


def describe_best(best: Best, swept: Summary) -> Iterator[Block]:
    """`swept` is the best cell's own run."""
    run, figure = best.run, best.figure

    def in_words(result: Summary, value: float) -> tuple[str, str]:
        if figure in TITLES:
            return figure_in_words(result, figure)
        return amount(value), amount_range(best.interval) if best.interval else ""

    shown, (value, ends) = in_words(swept, best.swept_value)[0], in_words(run, best.value)
    way = "lowest" if best.lowest else "highest"
    yield ""
    if run is swept:
        yield f"The {way} {figure} is that of {run.strategy}: {value}{f' ({ends})' * bool(ends)}."
    else:
        yield (
            f"The {way} {figure} is that of {run.strategy}, with {shown} in the sweep. Measured "
            f"again on the fresh seed {run.seed}, it is {value}{f' ({ends})' * bool(ends)}."
        )
        yield from (n for n in notices([run]) if n not in notices([swept]))
    if best.tied:
        more = len(best.tied) - _MAX_NAMED
        names = "; ".join(best.tied[:_MAX_NAMED]) + f"; and {more:,} more" * (more > 0)
        fix = " More sessions may part them." * (run is not swept)
        yield f"It cannot be told apart from: {names}.{fix}"
    else:
        yield "It is clearly better than every other cell."
