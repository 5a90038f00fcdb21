"""`simulate`: many sessions of one strategy."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import attrs
import numpy as np

from agents.player import Visit
from agents.rules import Ending
from games.money import whole
from houseedge.engines.columns import NET, Columns
from houseedge.engines.loop import Loop
from houseedge.engines.running import Finished, run
from houseedge.exports import sessions_to_csv, sessions_to_frame
from houseedge.heavy_tails import corrections
from houseedge.intervals import as_float
from houseedge.loading import GameLike
from houseedge.options import DEFAULT_GAME, FilePath, RunOptions, given
from houseedge.report.charts import BLUE, axes_or_new, draw_distribution, draw_paths
from houseedge.report.words import counted, rules_in_words
from houseedge.sessions import Session, replay_sessions, session_of
from houseedge.setups import Setup, read_setup
from houseedge.strategy_loading import StrategyLike
from houseedge.summary import Summary, figures
from houseedge.tally import Tally

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes


@attrs.frozen(kw_only=True, repr=False)
class Run(Summary):
    """A `Summary` of simulated sessions, numbered from 0, any of which can be played again."""

    seed: int
    sessions: int
    _setup: Setup = attrs.field(eq=False)
    _tally: Tally = attrs.field(eq=False)
    _kept: Columns = attrs.field(eq=False)

    @property
    def worst_session(self) -> int:
        """The number of the first session with the lowest net."""
        return self._tally.worst_session

    @property
    def best_session(self) -> int:
        """The number of the first session with the highest net."""
        return self._tally.best_session

    @property
    def median_session(self) -> int:
        """The number of a session with the median net, among the first million."""
        nets = self._kept[NET]
        return int(np.argsort(nets, kind="stable")[(len(nets) - 1) // 2])

    def session(self, number: int) -> Session:
        """One session's figures, as this run had them. It has no `balances`; see `replay`."""
        number, rules = self._number(number), self._setup.rules
        if number < self._kept.shape[1]:
            net, staked, rounds, drawdown, ending = self._kept[:, number].tolist()
            visit = Visit(net, staked, rounds, drawdown, Ending(ending))
        elif self._setup.bank is None:
            visit = Loop(self._setup, self.seed).session(number)
        else:
            return self.replay(number)
        return session_of(number, visit, rules.bankroll, rules.chip)

    def replay(self, session: int, log: FilePath | None = None, overwrite: bool = False) -> Session:
        """Have the agents play that very session, and log it if a file is named."""
        numbers = [self._number(session)]
        return self._verified(
            replay_sessions([self._setup], self.seed, numbers, log, overwrite)[0][0]
        )

    def _verified(self, again: Session) -> Session:
        if again.number < self._kept.shape[1] and again != self.session(again.number):
            warnings.warn(
                f"{self.strategy} did not play as it did in the run; it depends on something "
                "that has changed since, such as a global or the random module",
                stacklevel=3,
            )
        return again

    @property
    def rules(self) -> str:
        """The rules in force, in words."""
        return rules_in_words(self._setup.rules, self._setup.bank)

    def plot_paths(
        self, ax: "Axes | None" = None, sessions: int = 30, colour: str = BLUE
    ) -> "Axes":
        """Draw the balances of the first few sessions, on your axes or on new ones."""
        ax, count = axes_or_new(ax), min(whole(sessions, "sessions", 1), self.sessions)
        paths = [[as_float(b) for b in self.replay(n).balances] for n in range(count)]
        draw_paths(ax, paths, colour, f"{self.strategy}: {count} sessions")
        return ax

    def plot_distribution(self, ax: "Axes | None" = None, colour: str = BLUE) -> "Axes":
        """Draw the final balances, on your axes or on new ones."""
        ax, rules, nets = axes_or_new(ax), self._setup.rules, self._tally.nets
        balances = [as_float((rules.bankroll + net) * rules.chip) for net in nets.values.tolist()]
        shares, bankroll = (
            (nets.counts / self.sessions).tolist(),
            float(rules.bankroll * rules.chip),
        )
        title = f"{self.strategy}: {self.sessions:,} sessions"
        draw_distribution(ax, balances, shares, bankroll, colour, title)
        return ax

    def to_csv(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write a row for each session, with amounts in exact credits."""
        return sessions_to_csv(self, path, overwrite)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each session. It needs pandas."""
        return sessions_to_frame(self)

    def _heading(self) -> list[str]:
        about = f"{counted(self.sessions, 'session')}, seed {self.seed}"
        return [f"{self.strategy} at {self.game}: {about}.", self.rules]

    def _number(self, session: int) -> int:
        return whole(session, "the session's number", 0, self.sessions - 1)


def simulate(
    game: GameLike = DEFAULT_GAME, strategy: StrategyLike = "flat", **options: Unpack[RunOptions]
) -> Run:
    """Play many sessions, each from a fresh bankroll and a fresh copy of the strategy.

    The options are those of `houseedge simulate`. Amounts are credits.

    - The game and strategy: `rule`, `on`, `stake`, `param`.
    - The visit: `bankroll` (100), `credit` (0), `rounds` (100), `stop_win`, `stop_loss`.
    - The table: `chip` (0.01), `table_min`, `table_max`, `when_short`, `when_capped`, `bank`.
    - The run: `sessions` (10,000), `seed`, `engine`, `workers`, `scheduler`, `log`,
      `overwrite`, `progress`.

    >>> simulate("european-roulette", "flat", rounds=10, sessions=1000, seed=1).mean_staked
    10.0
    """
    checked = given(options, RunOptions)
    setups = [read_setup(game, strategy, checked)]
    return runs_of(setups, run(setups, checked))[0]


def runs_of(setups: Sequence[Setup], finished: Finished) -> list[Run]:
    played = finished.played
    return [
        Run(
            game=setup.game.name,
            strategy=setup.name,
            engine=finished.engines[index],
            engine_reason=finished.reasons[index],
            seed=finished.seed,
            setup=setup,
            tally=played.tallies[index],
            kept=np.concatenate(played.kept[index], axis=1),
            **_figures(setup, played.tallies[index], finished.seed, finished.warnings[index]),
        )
        for index, setup in enumerate(setups)
    ]


def _figures(setup: Setup, tally: Tally, seed: int, slips: tuple[str, ...]) -> dict[str, Any]:
    seen, changed = figures(tally, setup.rules.chip), corrections(setup, tally, seed)
    found = seen | changed | {"intervals": seen["intervals"] | changed.get("intervals", {})}
    return found | {"warnings": (*slips, *found["warnings"])}
