"""`simulate`: many sessions of one strategy."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

import attrs

from agents.strategy_calls import StrategyError
from agents.visit import Ending, Visit
from games.errors import HouseEdgeError
from games.money import whole
from houseedge.analysis.pages.subjects import Subject
from houseedge.analysis.simulate.heavy_tails import corrected
from houseedge.analysis.simulate.page import page_of_results, subject_of
from houseedge.casino.sessions import Session, replay_sessions, session_of
from houseedge.display.charts import BLUE, Axes, Figure, axes_or_new, side_by_side
from houseedge.display.numbers import counted
from houseedge.display.pages import Page
from houseedge.display.plots import draw_paths
from houseedge.display.results import Reportable
from houseedge.engines.batch import Pair
from houseedge.engines.loop import Loop
from houseedge.engines.rounding import in_finer_chip, in_one_chip, watching
from houseedge.engines.running import Finished, run
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import (
    DEFAULT_GAME,
    LogTarget,
    RunOptions,
    RunPlan,
    Work,
    given,
    read_plan,
)
from houseedge.inputs.rules import rules_in_words
from houseedge.inputs.setups import Setup, read_lone_setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.differences import Difference, difference
from houseedge.stats.intervals import as_float
from houseedge.stats.measures import measure_figures, measure_rows
from houseedge.stats.sample import (
    Sample,
    all_end_alike,
    draw_final_balances,
    draw_lengths,
    mostly_ruined,
    summarise,
)
from houseedge.stats.sampled import SampledSummary, session_number
from houseedge.stats.summary import arguments_of


@attrs.frozen(kw_only=True, repr=False)
class Run(SampledSummary, Reportable):
    """A `Summary` of simulated sessions, from `simulate`. Any of them can be played again.

    Attributes:
        measures: The mean of each attribute named in `measure`. Their intervals are in `intervals`.
    """

    seed: int
    sessions: int
    measures: Mapping[str, float] = attrs.Factory(dict)
    _sample: Sample = attrs.field(eq=False)

    _json_optional = ("measures",)

    def session(self, number: int | str) -> Session:
        """The `Session` with this number, from 0, or the `"worst"`, `"best"` or `"median"` one.

        It has no `balances`; for those, see `replay`.
        """
        number, rules = session_number(number, self, self.sessions), self._sample.setup.rules
        if number < self._sample.kept.shape[1]:
            net, staked, rounds, drawdown, ending = self._sample.kept[:, number].tolist()
            visit = Visit(net, staked, rounds, drawdown, Ending(ending))
        elif self._sample.setup.bank is None:
            visit = Loop(self._sample.setup, self.seed).session(number)
        else:
            return self.replay(number)
        return session_of(number, visit, rules.bankroll, rules.chip)

    def replay(
        self,
        session: int | str,
        log: LogTarget | None = None,
        overwrite: bool = False,
        *,
        logger: Any = None,
    ) -> Session:
        """Have the agents play that `Session` again, and log it if a file or a logger is given."""
        work = Work(seed=self.seed, log=log, overwrite=overwrite, logger=logger)
        [[again]] = replay_sessions(
            [self._sample.setup], [session_number(session, self, self.sessions)], work
        )
        return self._verified(again)

    def _verified(self, again: Session) -> Session:
        """A session that the agents played again, which must be the run's own."""
        if again.number < self._sample.kept.shape[1] and again != self.session(again.number):
            raise StrategyError(
                f"{self.strategy} did not play as it did in the run, as it depends on something "
                "that the seed does not fix, or that has changed since; run it again, or use "
                "view.rng"
            )
        return again

    @property
    def rules(self) -> str:
        """The rules in force, in words."""
        setup = self._sample.setup
        return rules_in_words(setup.rules, setup.bank, setup.game)

    def plot_paths(self, ax: Axes | None = None, sessions: int = 30, colour: str = BLUE) -> Axes:
        """Draw the balances of the first few sessions, on your axes or on new ones."""
        ax, count = axes_or_new(ax), min(whole(sessions, "sessions", 1), self.sessions)
        paths = [[as_float(b) for b in session.balances] for session in self._first(count)]
        draw_paths(ax, paths, colour, f"{self.strategy}: {counted(count, 'session')}")
        return ax

    def _first(self, count: int) -> Iterator[Session]:
        """So many sessions with their balances: from `loop` if it can, as the agents are slow."""
        setup, rules = self._sample.setup, self._sample.setup.rules
        loop = Loop(setup, self.seed) if setup.bank is None else None
        for number in range(count):
            if found := loop and loop.path(number):
                path = [rules.bankroll + net for net in (0, *found[1])]
                yield self._verified(session_of(number, found[0], rules.bankroll, rules.chip, path))
            else:
                yield self.replay(number)

    def plot_distribution(self, ax: Axes | None = None, colour: str = BLUE) -> Axes:
        """Draw the final balances, on your axes or on new ones."""
        ax, title = axes_or_new(ax), f"{self.strategy}: {counted(self.sessions, 'session')}"
        draw_final_balances(ax, self._sample.tally, self._sample.setup.rules, colour, title)
        return ax

    def figure(self) -> Figure:
        """The chart of `--chart`: the paths and, where they say more, the endings and lengths."""
        tally = self._sample.tally
        title = f"{self.strategy}: how long {self.sessions:,} sessions last"
        plots: list[Callable[[Axes], object]] = [self.plot_paths]
        if not all_end_alike(tally):
            plots.append(self.plot_distribution)
        if mostly_ruined(tally):
            plots.append(lambda ax: draw_lengths(ax, tally, BLUE, title))
        return side_by_side(*plots)

    def _more_figures(self) -> Iterable[tuple[str, str, str]]:
        return measure_rows(self.measures, self.intervals)

    def _page(self) -> Page:
        return page_of_results([self])

    def _subject(self) -> Subject:
        return subject_of(self, self._sample.setup, self._sample.tally)

    def _heading(self) -> list[str]:
        about = f"{counted(self.sessions, 'session')}, seed {self.seed}"
        return [f"{self.strategy} at {self.game}: {about}.", self.rules]


def simulate(
    game: GameLike = DEFAULT_GAME, strategy: StrategyLike = "flat", **options: Unpack[RunOptions]
) -> Run:
    """Play many sessions, each from a fresh bankroll and a fresh copy of the strategy.

    The options are those of `houseedge simulate`. Amounts are credits.

    - The game and strategy: `rule`, `on`, `stake`, `param`, `count`.
    - The visit: `bankroll` (100), `credit` (0), `rounds` (100), `shoes`, `shooters`, `stop_win`,
      `stop_loss`.
    - The table: `chip` (0.01), `table_min`, `table_max`, `when_short`, `when_capped`, `bank`.
    - The run: `sessions` (10,000), `seed`, `engine`, `workers`, `scheduler`, `progress`.
    - The log: `log`, `logger`, `overwrite`.
    - Figures of your own: `measure`, the strategy's attributes to average at the sessions' ends.

    Args:
        game: A name from `houseedge list`, `FILE.toml`, `FILE.py:Class`, or a `Game` or its class.
        strategy: A name from `houseedge list`, `FILE.py:Class`, a saved `FILE.json`, or a
            `Strategy` or its class.

    >>> simulate("european-roulette", "flat", rounds=10, sessions=1000, seed=1).mean_staked
    10.0
    """
    checked = given(options, RunOptions)
    setup = read_lone_setup(game, strategy, checked, checked.get("bank"))
    return play_runs(in_one_chip([setup]), read_plan(checked))[0][0]


def play_runs(
    setups: Sequence[Setup], plan: RunPlan, pairs: Sequence[Pair] = ()
) -> tuple[list[Run], list[Difference]]:
    """A run for each setup and a difference for each pair, all on the same rolls."""
    finished, setups = _run_in_a_fine_chip(setups, plan, pairs)
    seed, runs = plan.work.seed, []
    for index, setup in enumerate(setups):
        tally = finished.played.tallies[index]
        about = setup.game.name, setup.name, finished.engines[index], finished.reasons[index], seed
        summary = summarise(tally, setup.rules.chip, *about, (), bool(setup.rules.stop_win))
        summary = corrected(summary, setup, tally, seed, tuple(finished.caveats[index]))
        measures, intervals = measure_figures(finished.played.measures[index])
        summary = attrs.evolve(summary, intervals={**summary.intervals, **intervals})
        sample = Sample(setup.rules, tally, finished.played.kept[index], setup=setup, seed=seed)
        runs.append(Run(**arguments_of(summary), measures=measures, sample=sample))
    sides, paired = [(each, each._sample) for each in runs], finished.played.paired
    return runs, [difference(*sides[a], *sides[b], paired[a, b]) for a, b in pairs]


def _run_in_a_fine_chip(
    setups: Sequence[Setup], plan: RunPlan, pairs: Sequence[Pair]
) -> tuple[Finished, list[Setup]]:
    """Start again whenever a typed stake turns out to need a finer chip."""
    while True:
        try:
            return run(setups, plan, pairs), [watching(setup, None) for setup in setups]
        except HouseEdgeError as error:
            if plan.work.is_streamed:
                raise
            setups = in_finer_chip(setups, error)
            plan = attrs.evolve(plan, work=attrs.evolve(plan.work, overwrite=True))
