"""`fairness`: could this history have come from this game?"""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
from scipy.special import chdtrc, gammaln

from games.errors import InputError
from games.game import Outcome
from games.roulette import Pocket
from games.throws import Throw
from houseedge.history.faults import Chances, Fault, find_faults, steady_chances
from houseedge.history.layout import ColumnChoice
from houseedge.history.reading import HistoryLike, read_history
from houseedge.history.totals import Total
from houseedge.loading import GameLike, load_game
from houseedge.options import DEFAULT_GAME
from houseedge.report.charts import axes_or_new, draw_counts
from houseedge.report.console import warn
from houseedge.report.notebook import Shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEAST_EXPECTED = 5
_TRIALS = 20_000


@attrs.frozen
class RunsTest:
    """Wald and Wolfowitz's test of the order of two kinds of result, named in `of`."""

    of: str
    runs: int
    expected: float
    z: float
    p_value: float


@attrs.frozen(kw_only=True, repr=False)
class Fairness(Shown):
    """A history of `n` rounds, tested against a game.

    `p_value` is from the chi-square distribution. Where the history is too short for that,
    `simulated_p_value` is the one to trust. `runs` is None if the order cannot be tested.
    """

    game: str
    reading: str
    n: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float
    simulated_p_value: float | None
    runs: RunsTest | None
    counts: Mapping[str, int]
    expected: Mapping[str, float]
    faults: tuple[Fault, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The tests as JSON values."""
        values = attrs.asdict(self)
        return values | {name: list(values[name]) for name in ("faults", "warnings")}

    def plot_counts(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how often each outcome came up, against the range that chance allows."""
        ax = axes_or_new(ax)
        draw_counts(ax, self.counts, self.expected, f"{self.game}: {self.n:,} rounds")
        return ax

    def show(self) -> None:
        from houseedge.history.telling import print_fairness

        print_fairness(self)
        for warning in self.warnings:
            warn(warning)

    def __repr__(self) -> str:
        return (
            f"<Fairness at {self.game}: n={self.n}, chi_square={self.chi_square:.6g}, "
            f"p_value={self.p_value:.3g}, faults={len(self.faults)}>"
        )


def fairness(
    history: HistoryLike,
    game: GameLike = DEFAULT_GAME,
    *,
    rule: Mapping[str, Any] | None = None,
    column: ColumnChoice | None = None,
    dice: str | None = None,
) -> Fairness:
    """Test a recorded history, a file or a list of outcomes, against the game's chances.

    `column` and `dice` settle how to read it, where that is unclear.

    >>> fairness([*range(37)] * 5, "european-roulette").chi_square
    0.0
    """
    game = load_game(game, rule)
    record = read_history(history, game, column, dice)
    chances = steady_chances(record)
    if chances is None or len(chances) < 2:
        raise InputError(
            f"the chances in {game.name} change with the play, or leave only one outcome, so its "
            "counts cannot be tested; backtest can still play the history"
        )
    n, seen = len(record.outcomes), Counter(record.outcomes)
    counts, shares = np.array([seen[o] for o in chances]), np.array(list(chances.values()))
    statistic = float(_chi_square(counts, n * shares))
    warnings, simulated = list(record.doubts), None
    if n * shares.min() < _LEAST_EXPECTED - 1e-9:
        simulated = _simulated_p_value(statistic, n, shares)
        warnings.append(
            f"chi-square's own p-value needs {math.ceil(_LEAST_EXPECTED / shares.min() - 1e-9):,} "
            f"rounds, and there are {n:,}; go by the simulated one, {simulated:.3g}"
        )
    return Fairness(
        game=game.name,
        reading=record.reading,
        n=n,
        chi_square=statistic,
        degrees_of_freedom=len(chances) - 1,
        p_value=float(chdtrc(len(chances) - 1, statistic)),
        simulated_p_value=simulated,
        runs=_runs_test(record.outcomes, chances),
        counts={outcome.name: seen[outcome] for outcome in chances},
        expected={outcome.name: n * chance for outcome, chance in chances.items()},
        faults=tuple(find_faults(record, chances)),
        warnings=tuple(warnings),
    )


def _chi_square(counts: Any, expected: Any) -> Any:
    return ((counts - expected) ** 2 / expected).sum(axis=-1)


def _simulated_p_value(statistic: float, n: int, shares: Any) -> float:
    """The share of fair histories that fit as badly. Seeded, so that a file has one answer."""
    trials = max(200, min(_TRIALS, 100 * _TRIALS // len(shares)))
    counts = np.random.default_rng(0).multinomial(n, shares, trials)
    as_bad = _chi_square(counts, n * shares) >= statistic * (1 - 1e-12)
    return (int(as_bad.sum()) + 1) / (trials + 1)


def _sides(chances: Chances) -> tuple[str, dict[Outcome, bool]]:
    """Two kinds of outcome, about as likely as each other. Some outcomes may be neither."""
    pockets = [outcome for outcome in chances if isinstance(outcome, Pocket)]
    if pockets:
        return "red and black", {p: p.colour == "red" for p in pockets if p.number}
    totals: dict[Outcome, int] = {o: o.total for o in chances if isinstance(o, Throw | Total)}
    if totals:
        mean = round(sum(total * chances[o] for o, total in totals.items()), 9)
        return f"totals over and under {mean:g}", {
            o: t > mean for o, t in totals.items() if t != mean
        }
    outcomes, upto = list(chances), list(accumulate(chances.values()))
    last = min(range(len(outcomes) - 1), key=lambda index: abs(upto[index] - 0.5))
    first = f"{outcomes[0]} to {outcomes[last]}" if last else str(outcomes[0])
    rest = outcomes[-1] if last == len(outcomes) - 2 else "the rest"
    return f"{first} and {rest}", {o: index <= last for index, o in enumerate(outcomes)}


def _runs_test(outcomes: list[Outcome], chances: Chances) -> RunsTest | None:
    name, side = _sides(chances)
    kinds = [side[outcome] for outcome in outcomes if outcome in side]
    n, ones = len(kinds), sum(kinds)
    if n < 3 or ones in (0, n):
        return None
    runs = 1 + sum(earlier != later for earlier, later in pairwise(kinds))
    expected = 1 + 2 * ones * (n - ones) / n
    z = (runs - expected) / math.sqrt((expected - 1) * (expected - 2) / (n - 1))
    return RunsTest(name, runs, expected, z, _runs_p_value(runs, ones, n - ones))


def _runs_p_value(runs: int, ones: int, others: int) -> float:
    """Twice the smaller tail of the exact distribution, which also suits short histories."""

    def log_ways(items: int, groups: Any) -> Any:
        """Of cutting a row of items into so many groups. The logarithm of none is -inf."""
        return gammaln(items) - gammaln(groups) - gammaln(items - groups + 1)

    possible = np.arange(2, 2 * min(ones, others) + 2)
    fewer, more = possible // 2, (possible + 1) // 2
    logs = np.logaddexp(
        log_ways(ones, fewer) + log_ways(others, more),
        log_ways(ones, more) + log_ways(others, fewer),
    )
    ways = np.exp(logs - logs.max())
    tail = min(ways[possible <= runs].sum(), ways[possible >= runs].sum())
    return min(1.0, float(2 * tail / ways.sum()))
