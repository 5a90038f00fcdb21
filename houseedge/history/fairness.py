"""`fairness`: could this history have come from this game?"""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, pairwise
from typing import Any

import attrs
import numpy as np
from scipy.special import chdtrc, gammaln

from games.errors import InputError
from games.game import Outcome
from houseedge.display.blocks import Block, TextTable
from houseedge.display.charts import Axes, Figure, axes_or_new, side_by_side
from houseedge.display.plots import draw_counts
from houseedge.display.results import Displayable
from houseedge.history.columns import ColumnChoice
from houseedge.history.notation import Notation, Recording, notation_of
from houseedge.history.reading import MAX_RESULTS, HistoryLike, first_rows, read_history
from houseedge.history.recording_errors import Fault, find_faults, steady_chances
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import DEFAULT_GAME

_MIN_EXPECTED = 5
_DOUBTFUL, _UNLIKELY = 0.05, 0.001
_EXTREMES = 3
_TRIALS = 20_000


@attrs.frozen
class RunsTest:
    """Wald and Wolfowitz's test of the order of two kinds of result.

    Attributes:
        of: The two kinds, in words.
        runs: How many unbroken runs of one kind there were.
        expected: How many there are on average, in a random order.
        z: The difference, in standard deviations.
        p_value: The chance of a difference at least that large, in a random order.
    """

    of: str
    runs: int
    expected: float
    z: float
    p_value: float


@attrs.frozen(kw_only=True, repr=False)
class Fairness(Displayable):
    """A history tested against a game's chances, from `fairness`.

    Attributes:
        game: The game's name.
        reading: How the history was read, in words.
        n: How many rounds the history has.
        chi_square: Pearson's chi-square statistic of the counts.
        degrees_of_freedom: Its degrees of freedom.
        p_value: The chance of counts at least this uneven in a fair game: by the chi-square
            distribution or, where the history is too short for that, by simulation.
        simulated_p_value: The same if it was simulated, and otherwise None.
        runs: The `RunsTest`, or None if the order cannot be tested.
        counts: How often each outcome came up or, in a lottery's draws, each ball.
        expected: How often each would on average, in a fair game.
        faults: A `Fault` for each likely mistake in the record.
        warnings: Empty, since any doubts about the record are among its `faults`.
        second: The `Fairness` of a lottery's second drum, if it has one.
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
    warnings: tuple[str, ...] = ()
    second: "Fairness | None" = None

    def plot_counts(self, ax: Axes | None = None) -> Axes:
        """Draw how often each outcome came up, against the range that chance allows."""
        ax = axes_or_new(ax)
        draw_counts(ax, self.counts, self.expected, f"{self.game}: {self.n:,} rounds")
        return ax

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return side_by_side(*(each.plot_counts for each in (self, self.second) if each))

    def _describe(self) -> Iterator[Block]:
        yield f"Tested against {self.game}. {self.reading}"
        yield from self._findings()
        if self.second:
            yield from ["", f"The second drum. {self.second.reading}", *self.second._findings()]

    def _findings(self) -> Iterator[Block]:
        yield ""
        how = "" if self.simulated_p_value is None else " by simulation"
        yield (
            f"Counts: chi-square {self.chi_square:,.3f} on {self.degrees_of_freedom} degrees of "
            f"freedom, {_p(self.p_value)}{how}. {_verdict(self.p_value)}"
        )
        if runs := self.runs:
            yield (
                f"Order: {runs.runs:,} runs of {runs.of}, against {runs.expected:,.1f} expected, "
                f"{_p(runs.p_value)}. {_verdict(runs.p_value)}"
            )
        else:
            yield "Order: not tested, as the results have none, or are too few or too alike."
        yield ""
        yield from _extremes(self)
        yield ""
        yield "Likely recording faults:" if self.faults else "No likely recording faults."
        for fault in self.faults:
            yield f"- {fault.message}"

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
    outcome: Mapping[Any, object] | None = None,
    counts: str | int | None = None,
) -> Fairness:
    """Test a recorded history against the game's chances.

    Args:
        history: A file, a list of outcomes, or a mapping of outcomes to their counts. For keno or a
            lottery, give the balls of each draw.
        game: As for `simulate`.
        rule: The game's settings, by name.
        column: The column or columns that hold the results, by name or by number from 1.
        dice: Whether numbers are `"faces"` or `"totals"`, where that is unclear.
        outcome: What signs in the file mean, such as `{1: "heads", 0: "tails"}`.
        counts: In a tally, the column that says how often each outcome came up.

    >>> fairness([*range(37)] * 5, "european-roulette").chi_square
    0.0
    """
    game = load_game(game, rule)
    if isinstance(history, Iterator):
        history = list(islice(history, MAX_RESULTS + 1))
    notation = notation_of(game, outcome)
    notation = notation.for_fairness(partial(first_rows, history, notation))
    records = read_history(history, notation, column, dice, counts=counts)
    first, *second = (_tested(record.as_listed(), notation) for record in records)
    return attrs.evolve(first, second=next(iter(second), None))


def _tested(record: Recording, notation: Notation) -> Fairness:
    game, chances = notation.game, steady_chances(record)
    if chances is None or len(chances) <= record.draw:
        raise InputError(
            f"the chances in {game.name} change with the play, or leave only one outcome, so its "
            "counts cannot be tested; backtest can still play the history"
        )
    seen = record.counted()
    n, ordered = seen.total(), record.counts is None and record.draw == 1
    observed, shares = np.array([seen[o] for o in chances]), np.array(list(chances.values()))
    statistic = float(chi_square(observed, n * shares, record.draw))
    short = n * shares.min() < _MIN_EXPECTED - 1e-9
    simulated = simulated_p_value(statistic, n, shares, record.draw) if short else None
    return Fairness(
        game=game.name,
        reading=record.reading,
        n=n,
        chi_square=statistic,
        degrees_of_freedom=len(chances) - 1,
        p_value=simulated or float(chdtrc(len(chances) - 1, statistic)),
        simulated_p_value=simulated,
        runs=runs_test(record.outcomes, *notation.sides(chances)) if ordered else None,
        counts={outcome.name: seen[outcome] for outcome in chances},
        expected={outcome.name: n * chance for outcome, chance in chances.items()},
        faults=tuple(find_faults(record, chances, notation)),
    )


def _p(p_value: float) -> str:
    return "p < 1e-12" if p_value < 1e-12 else f"p = {p_value:.3g}"


def _verdict(p_value: float) -> str:
    if p_value < _UNLIKELY:
        return "Strong evidence against a fair game, or against the record."
    if p_value < _DOUBTFUL:
        return f"Unusual, though a fair game does this once in {1 / p_value:,.0f} histories."
    return "No sign of bias."


def _extremes(result: Fairness) -> Iterator[Block]:
    errors = {
        name: (result.counts[name] - mean) / math.sqrt(mean * (1 - mean / result.n) or 1)
        for name, mean in result.expected.items()
    }
    names = sorted(errors, key=errors.__getitem__, reverse=True)
    if cut := len(names) > 2 * _EXTREMES:
        names = names[:_EXTREMES] + names[-_EXTREMES:]
    rows = [
        (name, f"{result.counts[name]:,}", f"{result.expected[name]:,.1f}", f"{errors[name]:+.1f}")
        for name in names
    ]
    yield TextTable(["Outcome", "Seen", "Expected", "Standard errors"], rows)
    if cut:
        yield f"These are the extremes of {len(errors):,} outcomes; a fair game has them too."


def chi_square(counts: Any, expected: Any, draw: int) -> Any:
    """Pearson's. Balls that are not put back vary less, and the factor makes up for that."""
    factor = (len(expected) - 1) / (len(expected) - draw)
    return factor * ((counts - expected) ** 2 / expected).sum(axis=-1)


def simulated_p_value(statistic: float, n: int, shares: Any, draw: int) -> float:
    """The share of fair histories that fit as badly. Seeded, so that a file has one answer."""
    trials = max(200, min(_TRIALS, 100 * _TRIALS // len(shares)))
    rng = np.random.default_rng(0)
    if draw == 1:
        counts = rng.multinomial(n, shares, trials)
    else:
        trials = max(200, trials // draw)
        counts = _counts_of_draws(rng, n // draw, draw, len(shares), trials)
    as_bad = chi_square(counts, n * shares, draw) >= statistic * (1 - 1e-12)
    return (int(as_bad.sum()) + 1) / (trials + 1)


def _counts_of_draws(
    rng: np.random.Generator, draws: int, size: int, balls: int, trials: int
) -> Any:
    """Ball by ball: a draw that lacks j balls takes the next with a chance of j in those left."""
    lacking = np.zeros((trials, size + 1), int)
    lacking[:, size] = draws
    counts = []
    for left in range(balls, 0, -1):
        taking = rng.binomial(lacking, np.minimum(np.arange(size + 1) / left, 1))
        lacking += np.roll(taking, -1, axis=1) - taking
        counts.append(taking.sum(axis=1))
    return np.transpose(counts)


def runs_test(outcomes: list[Outcome], name: str, side: dict[Outcome, bool]) -> RunsTest | None:
    """`side` divides the outcomes into two kinds, which `name` puts in words."""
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
