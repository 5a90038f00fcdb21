"""`backtest`: one strategy, played once through a recorded history."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Unpack

import attrs

from agents import events
from games.errors import InputError
from games.money import Amount, show, to_credits, whole
from houseedge.analysis.simulate.runs import Run, play_runs
from houseedge.casino.one_table import play_table, table_header
from houseedge.casino.sessions import BalanceRecorder, Session
from houseedge.display.blocks import Block, Message, Notice, TextTable
from houseedge.display.charts import GREY, ORANGE, Axes, Figure, axes_or_new, side_by_side
from houseedge.display.numbers import Interval, amount, percent, percent_range
from houseedge.display.plots import draw_paths
from houseedge.display.results import Displayable, Record
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.rounding import in_one_chip
from houseedge.files.paths import check_outputs
from houseedge.history.columns import ColumnChoice
from houseedge.history.notation import Notation, Recording, notation_of
from houseedge.history.reading import HistoryLike, read_history
from houseedge.history.recording_errors import find_faults, steady_chances
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import (
    DEFAULT_GAME,
    MAX_SESSIONS,
    RunOptions,
    RunPlan,
    given,
    read_plan,
)
from houseedge.inputs.rules import read_rounds, rules_in_words
from houseedge.inputs.setups import Setup, read_setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.journal.outputs import outputs_of
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.columns import NET
from houseedge.stats.intervals import as_float, share_interval
from houseedge.stats.measures import measure_rows

_MIN_SESSIONS, _USUAL_SESSIONS = 100, 10_000
_ROUNDS_TO_SPEND = {"table": 200_000_000, "loop": 1_000_000, "agents": 100_000}
"""A few seconds' work for each engine."""
_FAULTS_SHOWN = 3


@attrs.frozen
class Rank:
    """Where a backtest stands among simulated sessions.

    Attributes:
        p_worse: The share of them with a lower net.
        p_same: The share with the same net.
        p_better: The share with a higher net.
        interval: The 95% interval of `p_worse`.
    """

    p_worse: float
    p_same: float
    p_better: float
    interval: Interval


@attrs.frozen(kw_only=True, repr=False)
class Backtest(Displayable):
    """One session played on a recorded history, from `backtest`. Amounts are exact credits.

    Attributes:
        game: The game's name.
        strategy: The strategy's name.
        rules: The rules in force, in words.
        reading: How the history was read, in words.
        seed: The seed of `view.rng` and of the simulated sessions.
        n: How many rounds the history has.
        rounds: How many of them were played.
        net: The final balance less the bankroll.
        final_balance: The balance at the end.
        staked: All stakes placed, less any taken down.
        drawdown: The deepest fall from a peak.
        ending: Why the session ended, such as `ruin` or `table-closed`.
        balances: The bankroll, and then the balance after each round.
        rank: Its `Rank` among the simulated sessions, or None if there were none.
        simulated: The `Run` of those sessions, or None.
        warnings: Reasons to doubt a figure, in words.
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
        values = Record.to_dict(attrs.evolve(self, balances=()))
        del values["balances"]
        return values

    def plot_paths(self, ax: Axes | None = None, sessions: int = 10) -> Axes:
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

    def figure(self) -> Figure:
        """The chart of `--chart`, on a figure that needs no screen."""
        return side_by_side(self.plot_paths)

    def _describe(self) -> Iterator[Block]:
        yield f"{self.strategy} at {self.game}. {self.reading}"
        yield self.rules
        yield ""
        whole = self.ending == "rounds" and self.rounds == self.n
        rows = [
            ("Rounds played", amount(self.rounds)),
            ("Ended by", "the end of the history" if whole else self.ending),
            ("Net", amount(self.net, signed=True)),
            ("Final balance", amount(self.final_balance)),
            ("Staked", amount(self.staked)),
            ("Worst drawdown", amount(self.drawdown)),
        ]
        yield TextTable(["On this history", ""], rows)
        if self.rank and self.simulated:
            yield from _describe_rank(self.rank, self.simulated)
        if run := self.simulated:
            for title, value, ends in measure_rows(run.measures, run.intervals):
                yield f"{title} of the simulated sessions: {value} (95% interval {ends})."
        yield from map(Notice, self.warnings)

    def __repr__(self) -> str:
        return (
            f"<Backtest {self.strategy} at {self.game}: rounds={self.rounds}, "
            f"net={show(self.net)}, ending={self.ending}>"
        )


def _describe_rank(rank: Rank, simulated: Run) -> Iterator[Block]:
    yield ""
    yield (
        f"Of {simulated.sessions:,} simulated sessions under the same rules "
        f"(seed {simulated.seed}), {percent(rank.p_worse)} did worse "
        f"(95% interval {percent_range(rank.interval)}), "
        f"{percent(rank.p_same)} the same and {percent(rank.p_better)} better."
    )
    low, median, high = (amount(simulated.quantiles[level]) for level in ("0.05", "0.5", "0.95"))
    yield f"Their median net was {median}, and nine in ten ended between {low} and {high}."


def backtest(
    history: HistoryLike,
    game: GameLike = DEFAULT_GAME,
    strategy: StrategyLike = "flat",
    *,
    column: ColumnChoice | None = None,
    dice: str | None = None,
    ticket: str | Sequence[int] | None = None,
    outcome: Mapping[Any, object] | None = None,
    reverse: bool = False,
    as_listed: bool = False,
    **options: Unpack[RunOptions],
) -> Backtest:
    """Play a strategy through a recorded history, and rank the result among simulated sessions.

    Args:
        history: A file, or a list of outcomes.
        game: As for `simulate`.
        strategy: As for `simulate`.
        column: The column or columns that hold the results, by name or by number from 1.
        dice: Whether numbers are `"faces"` or `"totals"`, where that is unclear.
        ticket: At a lottery, the numbers to play in each recorded draw. A second drum's come last.
        outcome: What signs in the file mean, such as `{1: "heads", 0: "tails"}`.
        reverse: Play the last result first. A file's dates, times or row numbers show this too.
        as_listed: Play the first result first, whatever they show.
        sessions: How many simulated sessions to rank it among. It may be 0.
        log: A file that records the play on the history.

    >>> backtest([2, 4, 1], "european-roulette", "martingale", sessions=0).balances
    (100, 99, 97, 101)
    """
    checked = given(options, RunOptions)
    sessions = checked.pop("sessions", None)
    plan = read_plan(checked)
    check_outputs({"Log": plan.work.log}, plan.work.overwrite, [history])
    sessions = None if sessions is None else whole(sessions, "sessions", 0, MAX_SESSIONS)
    game = load_game(game, checked.pop("rule", None))
    if reverse and as_listed:
        raise InputError("--reverse and --as-listed ask for opposite orders; give one of them")
    if checked.get("shoes") is not None:
        raise InputError("a history does not say where its shoes end; give --rounds, not --shoes")
    notation = notation_of(game, outcome)
    if ticket is not None:
        notation = notation.for_ticket(ticket)
    [record] = read_history(
        history, notation, column, dice, reverse if reverse or as_listed else None
    )
    if record.counts is not None:
        raise InputError(
            "the history is a tally, which has no order to play; test it with fairness"
        )
    n = len(record.outcomes)
    checked["rounds"] = min(n, read_rounds(checked.get("rounds", n)) or n)
    [setup] = in_one_chip([read_setup(game, strategy, checked, checked.get("bank"))])
    checks = StrategyChecks([setup])
    session, undecided = _play(setup, record, plan)
    plan = attrs.evolve(plan, work=attrs.evolve(plan.work, log=None, logger=None))
    simulated = None if sessions == 0 else _simulate(setup, plan, sessions)
    return Backtest(
        game=game.name,
        strategy=setup.name,
        rules=rules_in_words(setup.rules, setup.bank, setup.game),
        reading=record.reading,
        seed=plan.work.seed,
        n=n,
        **attrs.asdict(session, recurse=False, filter=attrs.filters.exclude("number", "_memory")),
        rank=_rank(int(session.net / setup.rules.chip), simulated) if simulated else None,
        simulated=simulated,
        warnings=in_words([*checks.caveats(setup.name), *_caveats(record, notation, undecided)]),
    )


def _play(setup: Setup, history: Recording, plan: RunPlan) -> tuple[Session, Amount]:
    """The session, and the stakes that still stood when the history ran out."""
    setups, outcomes = [attrs.evolve(setup, game=history.game)], history.outcomes
    undecided, work = [], plan.work
    with outputs_of(work, partial(table_header, setups, None)) as outputs:
        paths = BalanceRecorder(outputs.record)

        def record(event: events.Event) -> None:
            paths(event)
            if type(event) is events.TakenDown and event.round > len(outcomes):
                undecided.append(event.stake)

        [visit] = play_table(setups, work.seed, 0, record, rolls=outcomes)
    return paths.session(0, setup, visit), to_credits(sum(undecided), setup.rules.chip)


def _simulate(setup: Setup, plan: RunPlan, sessions: int | None) -> Run:
    """The sessions asked for, or else as many as a small trial shows to be affordable."""
    if sessions is None:
        trial = _simulate(setup, attrs.evolve(plan, is_trial=True), _MIN_SESSIONS)
        affordable = int(_ROUNDS_TO_SPEND[trial.engine] / max(1, trial.mean_rounds))
        if affordable < 2 * _MIN_SESSIONS:
            return trial
        sessions = min(_USUAL_SESSIONS, affordable // 100 * 100)
    return play_runs([setup], attrs.evolve(plan, sessions=sessions))[0][0]


def _rank(net: int, simulated: Run) -> Rank:
    nets = simulated._sample.kept[NET].astype(object)
    worse, same, count = int((nets < net).sum()), int((nets == net).sum()), len(nets)
    better = count - worse - same
    return Rank(worse / count, same / count, better / count, share_interval(worse, count))


def _caveats(
    history: Recording, notation: Notation, undecided: Amount
) -> Iterator[Message[Caveat]]:
    faults = find_faults(history.as_listed(), steady_chances(history), notation)
    yield from (Caveat.LIKELY_FAULT(fault=fault.message) for fault in faults[:_FAULTS_SHOWN])
    if len(faults) > _FAULTS_SHOWN:
        yield Caveat.MORE_FAULTS()
    if undecided:
        yield Caveat.BETS_HANDED_BACK(stakes=show(undecided))
