"""`compare`: several strategies on the same rolls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import attrs

from games.errors import InputError, quote, suggest
from houseedge.differences import Difference, difference
from houseedge.engines.batch import Pair
from houseedge.engines.running import run
from houseedge.exports import Row, rows_to_csv, rows_to_frame, summary_row
from houseedge.lineups import Strategies, entries, read_lineup
from houseedge.loading import GameLike
from houseedge.options import FilePath, RunOptions, given
from houseedge.report.comparison_charts import draw_comparison
from houseedge.report.notebook import Shown
from houseedge.sessions import Session, replay_sessions
from houseedge.setups import Setup
from houseedge.simulation import Run, runs_of

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

_SHARED_BANK = "in one log the strategies would share the bank; log them one at a time"


@attrs.frozen(repr=False)
class Comparison(Shown):
    """A run for each strategy, in the order given. `comparison[name]` picks one.

    `differences` sets each later strategy against the first. `warnings` are those about the
    comparison itself; each run and each difference has its own.
    """

    results: tuple[Run, ...]
    differences: tuple[Difference, ...] = ()
    warnings: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Run:
        for result in self.results:
            if result.strategy == name:
                return result
        names = [result.strategy for result in self.results]
        raise InputError(f"no strategy was called {quote(name)}; {suggest(name, names)}")

    def __iter__(self) -> Iterator[Run]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def difference(self, strategy: str, baseline: str) -> Difference:
        """Any one strategy less any other.

        A pair that is not among `differences` is worked out from the first million sessions.
        """
        for known in self.differences:
            if (known.strategy, known.baseline) == (strategy, baseline):
                return known
        return difference(self[strategy], self[baseline])

    def replay(
        self, sessions: Iterable[int], log: FilePath | None = None, overwrite: bool = False
    ) -> dict[str, list[Session]]:
        """Have the agents play these sessions again. In a log, all sit at the same table."""
        first, setups = self.results[0], [result._setup for result in self.results]
        numbers = list(dict.fromkeys(first._number(session) for session in sessions))
        if log is None:
            return {each.strategy: [each.replay(n) for n in numbers] for each in self.results}
        if first._setup.bank is not None and len(setups) > 1:
            raise InputError(_SHARED_BANK)
        if any(result.seed != first.seed for result in self.results):
            raise InputError("runs in one log share a seed; log them one at a time")
        played = replay_sessions(setups, first.seed, numbers, log, overwrite)
        return {
            each.strategy: [each._verified(table[i]) for table in played]
            for i, each in enumerate(self.results)
        }

    def plot(self, ax: "Axes | None" = None, of: str = "p_ahead") -> "Axes":
        """Draw one figure of each strategy with its interval, on your axes or on new ones."""
        return draw_comparison(ax, self.results, of)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON values."""
        return {
            "seed": self.results[0].seed,
            "results": [result.to_dict() for result in self.results],
            "differences": [each.to_dict() for each in self.differences],
            "warnings": list(self.warnings),
        }

    def to_csv(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write a row for each strategy."""
        return rows_to_csv(self._rows(), path, overwrite)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each strategy. It needs pandas."""
        return rows_to_frame(self._rows())

    def _rows(self) -> list[Row]:
        against = {each.strategy: each for each in self.differences}
        return [summary_row(result, against.get(result.strategy)) for result in self.results]

    def show(self) -> None:
        from houseedge.report.comparisons import print_all_warnings, print_comparison

        print_comparison(self)
        print_all_warnings(self)

    def __repr__(self) -> str:
        names = ", ".join(result.strategy for result in self.results)
        return f"<Comparison of {names} at {self.results[0].game}>"


def compare(game: GameLike, strategies: Strategies, **options: Unpack[RunOptions]) -> Comparison:
    """Play each strategy on the same rolls, and set each against the first.

    `strategies` is a list, or a dict that names them. The options are those of `simulate`;
    `on`, `stake` and each `param` go to the strategies that take them.

    >>> both = compare("coin", ["flat", "flat(stake=2)"], rounds=10, sessions=1000, seed=1)
    >>> both.differences[0].mean_net == both["flat"].mean_net
    True
    """
    checked = given(options, RunOptions)
    setups, warnings = read_lineup(game, entries(strategies), checked)
    if "log" in checked and setups[0].bank is not None and len(setups) > 1:
        raise InputError(_SHARED_BANK)
    runs, differences = play(setups, checked, [(later, 0) for later in range(1, len(setups))])
    return Comparison(tuple(runs), tuple(differences), tuple(warnings))


def play(
    setups: Sequence[Setup], options: Mapping[str, Any], pairs: Sequence[Pair]
) -> tuple[list[Run], list[Difference]]:
    """A run for each setup and a difference for each pair, all on the same rolls."""
    finished = run(setups, options, pairs)
    runs = runs_of(setups, finished)
    return runs, [difference(runs[a], runs[b], finished.played.paired[a, b]) for a, b in pairs]
