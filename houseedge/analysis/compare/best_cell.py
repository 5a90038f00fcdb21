"""A sweep's best cell, measured again so that its luck is not taken for skill."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from statistics import NormalDist
from typing import Any, Generic

import attrs

from agents.streams import Purpose, root_key
from games.errors import InputError, quote
from houseedge.analysis.compare.cells import Cell, Played
from houseedge.analysis.compare.metrics import Metric
from houseedge.display.numbers import Interval
from houseedge.display.results import Record
from houseedge.stats.columns import Array
from houseedge.stats.intervals import Z
from houseedge.stats.summary import Summary, bare

_LOWER_IS_BETTER = ("p_behind", "p_ruin", "mean_drawdown", "sd_net", "worst_drawdown")
_MAX_NAMED, _ROUNDING = 6, 1e-10


@attrs.frozen
class Aim:
    metric: Metric
    lowest: bool

    def score(self, run: object) -> float:
        value = self.metric.value(run)
        return -math.inf if math.isnan(value) else -value if self.lowest else value


def read_aim(text: object, read: Callable[[str, str], Metric]) -> Aim:
    """A figure's name, after `min:` or `max:` if its usual direction is not the one meant.

    `read` takes the name, and the start of the error for an unknown one.
    """
    way, _, typed = (part.strip() for part in str(text).partition(":"))
    if way.lower() not in ("min", "max"):
        way, typed = "", str(text).strip()
    metric = read(typed, f"cannot pick the best by {quote(text)}")
    usually_lowest = not metric.is_measure and metric.figure in _LOWER_IS_BETTER
    return Aim(metric, way.lower() == "min" if way else usually_lowest)


@attrs.frozen(kw_only=True)
class Best(Record, Generic[Played]):
    """A sweep's best cell, measured again on another seed. An exact cell is not run again.

    Attributes:
        figure: The name of the figure that it was picked by.
        lowest: Whether the lowest value was wanted, and not the highest.
        strategy: The strategy's name, or the model's.
        settings: The value of each swept option or parameter at this point.
        value: The figure in the new run.
        interval: The 95% interval of `value`, if it has one.
        swept_value: The figure in the sweep itself, which is biased by having been picked.
        seed: The new run's seed.
        tied: The names of the cells that could not be told apart from it.
        run: The new `Run` or `CasinoRun`, or the cell's own `Exact`.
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
    run: Played
    _metric: Metric = attrs.field(eq=False, repr=False)
    _cell: Cell[Played, Any] = attrs.field(eq=False, repr=False)

    _json_keys = "figure lowest strategy settings value interval swept_value seed tied _run clear"

    @property
    def clear(self) -> bool:
        """Whether it can be told apart from every other cell."""
        return not self.tied

    @property
    def _run(self) -> object:
        return bare(self.run) if isinstance(self.run, Summary) else self.run


def fresh_seed(seed: int, used: Collection[int] = ()) -> int:
    fresh = root_key(seed, Purpose.ESTIMATION) % 10**9
    while fresh == seed or fresh in used:
        fresh += 1
    return fresh


def pick_best(
    cells: Sequence[Cell[Any, Any]], aim: Aim, play_again: Callable[[int], Any]
) -> Best[Any]:
    """`play_again` takes a cell's index, and gives its run on a `fresh_seed`."""
    metric, index = aim.metric, max(range(len(cells)), key=lambda n: aim.score(cells[n].run))
    cell = cells[index]
    if math.isnan(metric.value(cell.run)):
        raise InputError(f"no cell has a known {metric.name}; pick the best by another figure")
    rivals = [each for each in cells if each is not cell and metric.is_in(each.run)]
    # The leader is set against all of the rest, so each test is that much stricter.
    z = NormalDist().inv_cdf(1 - 0.025 / max(len(rivals), 1))
    rivals.sort(key=lambda rival: aim.score(rival.run), reverse=True)
    ours = metric.by_session(cell.run)
    tied = [rival for rival in rivals if not _beats(cell.run, ours, rival.run, aim, z)]
    run = play_again(index)
    return Best(
        figure=metric.name,
        lowest=aim.lowest,
        strategy=cell.strategy,
        settings=cell.settings,
        value=metric.value(run),
        interval=metric.interval(run),
        swept_value=metric.value(cell.run),
        seed=run.seed,
        tied=tuple(rival._name for rival in tied),
        run=run,
        metric=metric,
        cell=cell,
    )


def _beats(leader: Any, ours: Array | None, rival: Any, aim: Aim, z: float) -> bool:
    """`ours` is the leader's figure by session."""
    metric, gap = aim.metric, aim.score(leader) - aim.score(rival)
    if metric.in_doubt(leader) or metric.in_doubt(rival):
        return False
    theirs = metric.by_session(rival)
    if ours is None or theirs is None or leader.sessions != rival.sessions:
        margin = sum(_margin(each, metric, z) for each in (leader, rival))
        return gap > margin + _ROUNDING * abs(metric.value(leader))
    gaps, sessions = ours - theirs, leader.sessions
    # The lead must outlast the loss of its best session, which matters when few sessions differ.
    return bool(gap - abs(gaps).max() / sessions > z * gaps.std() / math.sqrt(sessions))


def _margin(run: Any, metric: Metric, z: float) -> float:
    """How far the true figure may be from the one given. Bounds are certain as they are."""
    if isinstance(run, Summary) and run.engine == "exact":
        return 0.0
    value, (low, high) = metric.value(run), metric.interval(run) or (-math.inf, math.inf)
    return max(high - value, value - low) * (z / Z if run.sessions else 1)


def describe_best(best: Best[Any]) -> Iterator[str]:
    run, metric, cell = best.run, best._metric, best._cell
    value, ends = metric.in_words(run)
    found = f"{value or 'not known'}{f' ({ends})' * bool(ends)}"
    start = f"The {'lowest' if best.lowest else 'highest'} {best.figure} is that of {cell._name}"
    if run is cell.run:
        yield f"{start}: {found}."
    else:
        yield (
            f"{start}, with {metric.in_words(cell.run)[0]} in the sweep. Measured again on the "
            f"fresh seed {run.seed}, it is {found}."
        )
    if best.tied:
        more = len(best.tied) - _MAX_NAMED
        names = "; ".join(best.tied[:_MAX_NAMED]) + f"; and {more:,} more" * (more > 0)
        fix = " More sessions may part them." if ends else " The figure has no interval."
        yield f"It cannot be told apart from: {names}.{fix * (run is not cell.run)}"
    else:
        yield "It is clearly better than every other cell."
