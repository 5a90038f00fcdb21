"""`backtest`: one strategy, played once through a recorded history."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Unpack

import attrs

from agents import events
from games.money import Amount, plain, show, to_credits, whole
from houseedge.engines.agents import play_table, table_header
from houseedge.engines.columns import NET
from houseedge.engines.running import MOST_SESSIONS, run
from houseedge.files import refuse_existing
from houseedge.history.faults import find_faults, steady_chances
from houseedge.history.layout import ColumnChoice
from houseedge.history.reading import History, HistoryLike, read_history
from houseedge.intervals import Interval, as_float, share_interval
from houseedge.loading import GameLike, load_game
from houseedge.options import DEFAULT_GAME, RunOptions, given, read_seed, unlimited
from houseedge.report.charts import GREY, ORANGE, axes_or_new, draw_paths
from houseedge.report.console import warn
from houseedge.report.notebook import Shown
from houseedge.report.words import rules_in_words
from houseedge.sessions import Paths, Session
from houseedge.setups import Setup, read_setup
from houseedge.simulation import Run, runs_of
from houseedge.strategy_loading import StrategyLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FEWEST_SESSIONS, _USUAL_SESSIONS = 100, 10_000
_ROUNDS_TO_SPEND = {"table": 200_000_000, "loop": 1_000_000, "agents": 100_000}
"""A few seconds' work for each engine."""
_FAULTS_SHOWN = 3


@attrs.frozen
class Rank:
    """The shares of simulated sessions whose net was worse, the same and better.

    `interval` is the 95% interval of `p_worse`.
    """

    p_worse: float
    p_same: float
    p_better: float
    interval: Interval


@attrs.frozen(kw_only=True, repr=False)
class Backtest(Shown):
    """A session on a history of `n` rounds, in exact credits, and its rank among simulated ones.

    `balances` starts at the bankroll and has one more entry for each of the `rounds` played.
    """

    game: str
    strategy: str
    rules: str
    reading: str
    seed: int
    n: int
    rounds: int
    net: Amount
    final_balance: Amount
    staked: Amount
    drawdown: Amount
    ending: str
    balances: tuple[Amount, ...]
    rank: Rank | None
    simulated: Run | None
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """All but the `balances`, as JSON values."""
        values = attrs.asdict(self, recurse=False, filter=attrs.filters.exclude("balances"))
        amounts = ("net", "final_balance", "staked", "drawdown")
        return values | {
            **{name: plain(values[name]) for name in amounts},
            "rank": self.rank and attrs.asdict(self.rank) | {"interval": list(self.rank.interval)},
            "simulated": self.simulated and self.simulated.to_dict(),
            "warnings": list(self.warnings),
        }

    def plot_paths(self, ax: "Axes | None" = None, sessions: int = 10) -> "Axes":
        """Draw the balance through the history, over those of a few simulated sessions."""
        ax, path = axes_or_new(ax), [as_float(balance) for balance in self.balances]
        paths = [path]
        if simulated := self.simulated:
            numbers = range(min(whole(sessions, "sessions"), simulated.sessions))
            paths += [[as_float(b) for b in simulated.replay(n).balances] for n in numbers]
        draw_paths(ax, paths, GREY, f"{self.strategy}: the history among simulated sessions")
        ax.plot(path, color=ORANGE, linewidth=1.8, label="The history")
        ax.legend(frameon=False)
        return ax

    def show(self) -> None:
        from houseedge.history.telling import print_backtest

        print_backtest(self)
        for warning in self.warnings:
            warn(warning)

    def __repr__(self) -> str:
        return (
            f"<Backtest {self.strategy} at {self.game}: rounds={self.rounds}, "
            f"net={show(self.net)}, ending={self.ending}>"
        )


def backtest(
    history: HistoryLike,
    game: GameLike = DEFAULT_GAME,
    strategy: StrategyLike = "flat",
    *,
    column: ColumnChoice | None = None,
    dice: str | None = None,
    reverse: bool = False,
    **options: Unpack[RunOptions],
) -> Backtest:
    """Play a strategy through a history, a file or a list of outcomes, to its end.

    `column`, `dice` and `reverse` settle how to read it. The other options are `simulate`'s:
    `log` records the play on the history, and `sessions` (0 for none) are those that it is
    ranked among.

    >>> backtest([2, 4, 1], "european-roulette", "martingale", sessions=0).balances
    (100, 99, 97, 101)
    """
    checked = given(options, RunOptions)
    log, overwrite = checked.pop("log", None), checked.pop("overwrite", False)
    if log is not None:
        refuse_existing(log, overwrite)
    if "sessions" in checked:
        checked["sessions"] = whole(checked["sessions"], "sessions", 0, MOST_SESSIONS)
    game = load_game(game, checked.pop("rule", None))
    record = read_history(history, game, column, dice, reverse)
    n, limit = len(record.outcomes), checked.get("rounds", "unlimited")
    checked["rounds"] = n if unlimited(limit) else min(n, whole(limit, "rounds", 1))
    seed = checked["seed"] = read_seed(checked.get("seed"))
    setup = read_setup(game, strategy, checked)
    session, undecided = _play(setup, record, seed, log, overwrite)
    simulated = None if checked.get("sessions") == 0 else _simulate(setup, checked)
    return Backtest(
        game=game.name,
        strategy=setup.name,
        rules=rules_in_words(setup.rules, setup.bank),
        reading=record.reading,
        seed=seed,
        n=n,
        **attrs.asdict(session, recurse=False, filter=attrs.filters.exclude("number")),
        rank=_rank(int(session.net / setup.rules.chip), simulated) if simulated else None,
        simulated=simulated,
        warnings=tuple(_warnings(record, undecided)),
    )


def _play(
    setup: Setup, history: History, seed: int, log: Any, overwrite: bool
) -> tuple[Session, Amount]:
    """The session, and the stakes that still stood when the history ran out."""
    setups, outcomes = [attrs.evolve(setup, game=history.game)], history.outcomes
    undecided = []
    with ExitStack() as stack:
        write = None
        if log is not None:
            from houseedge.journal.writing import Journal

            write = stack.enter_context(Journal(log, table_header(setups, None), overwrite)).record
        paths = Paths(write)

        def record(event: events.Event) -> None:
            paths(event)
            if type(event) is events.TakenDown and event.round > len(outcomes):
                undecided.append(event.stake)

        [visit] = play_table(
            setups, seed, 0, record, rolls=lambda _, n: outcomes[n - 1], last_round=len(outcomes)
        )
    return paths.session(0, setup, visit), to_credits(sum(undecided), setup.rules.chip)


def _simulate(setup: Setup, options: Mapping[str, Any]) -> Run:
    """The sessions asked for, or else as many as a small trial shows to be affordable."""
    if "sessions" not in options:
        trial = _simulate(setup, {**options, "sessions": _FEWEST_SESSIONS})
        affordable = int(_ROUNDS_TO_SPEND[trial.engine] / max(1, trial.mean_rounds))
        if affordable < 2 * _FEWEST_SESSIONS:
            return trial
        options = {**options, "sessions": min(_USUAL_SESSIONS, affordable // 100 * 100)}
    return runs_of([setup], run([setup], options))[0]


def _rank(net: int, simulated: Run) -> Rank:
    nets = simulated._kept[NET].astype(object)
    worse, same, count = int((nets < net).sum()), int((nets == net).sum()), len(nets)
    better = count - worse - same
    return Rank(worse / count, same / count, better / count, share_interval(worse, count))


def _warnings(history: History, undecided: Amount) -> list[str]:
    faults = find_faults(history, steady_chances(history))
    warnings = history.doubts + [f"likely fault: {f.message}" for f in faults[:_FAULTS_SHOWN]]
    if len(faults) > _FAULTS_SHOWN:
        warnings.append("the history has more likely faults, which fairness lists")
    if undecided:
        warnings.append(
            f"bets of {show(undecided)} still stood when the history ended, and were handed back"
        )
    return warnings
