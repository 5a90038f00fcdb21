"""`simulate_casino`: many sessions of a model, and how they went for each player and the house."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, Unpack, cast

import attrs

from agents import events
from agents.rules import Rules
from agents.table import MINUTE
from games.errors import InputError, quote, suggest
from games.money import Number, whole
from houseedge.analysis.compare.display import draw_comparison
from houseedge.analysis.models import frames
from houseedge.analysis.models.collecting import NO_VISIT, RowStore
from houseedge.analysis.models.page import model_page
from houseedge.analysis.models.rows import ModelRows
from houseedge.analysis.models.series import MeanSeries, mean_series
from houseedge.analysis.models.sessions import SESSIONS_A_CHUNK, Model, Totals
from houseedge.casino.casino import Casino
from houseedge.casino.clock import ModelError
from houseedge.casino.story import Story, StoryBuilder
from houseedge.display.blocks import Block, Notice, TextTable, clipped, wrapped
from houseedge.display.charts import (
    BLUE,
    Axes,
    Figure,
    axes_or_new,
    label_axes,
    literal,
    new_figure,
)
from houseedge.display.numbers import Interval, counted
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.jobs import results_of, started
from houseedge.engines.workers.pools import Chunk, chunks_between
from houseedge.files.paths import check_outputs
from houseedge.files.tabular import Row
from houseedge.inputs.chips import common_chip, require_chip, with_fine_chip
from houseedge.inputs.grids import point_label
from houseedge.inputs.models import read_parameters, with_parameters
from houseedge.inputs.options import MAX_SESSIONS, LogTarget, Work, WorkOptions, given, read_work
from houseedge.inputs.user_code import load_model
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.outputs import outputs_of
from houseedge.stats.caveats import Caveat, Caveats, in_words
from houseedge.stats.columns import as_columns
from houseedge.stats.intervals import as_float, mean, visit_mean_interval
from houseedge.stats.measures import (
    draw_measure,
    measure_figures,
    measure_means,
    measure_row,
    measure_rows,
)
from houseedge.stats.rows import summary_row
from houseedge.stats.sample import SessionRows, draw_nets, summarise
from houseedge.stats.sampled import SampledSummary, session_number
from houseedge.stats.summary import TITLES, arguments_of, figure_in_words, has_goal, notices
from houseedge.stats.tally import Moments, Tally

HOUSE = "house"
_MAX_SHOWN, _MAX_DRAWN = 40, 12


@attrs.frozen(kw_only=True, repr=False)
class CasinoSummary(SampledSummary):
    """A `SampledSummary` of one player's visits, or of the house's sessions.

    The house is *ruined* when it goes broke, and its rounds are those of all its tables.

    Attributes:
        mean_transfers: The part of `mean_net` that came by transfer, in credits.
    """

    mean_transfers: float
    _find_rows: Callable[[], SessionRows] = attrs.field(eq=False)

    def plot_distribution(self, ax: Axes | None = None, colour: str = BLUE) -> Axes:
        """Draw the nets, on your axes or on new ones."""
        ax, sessions = axes_or_new(ax), counted(self.sessions or 0, "session")
        tally, chip = self._sample.tally, self._sample.rules.chip
        draw_nets(ax, tally, chip, colour, f"{self.strategy}: {sessions}")
        return ax

    def _session_rows(self) -> SessionRows:
        return self._find_rows()

    def _more_figures(self) -> Iterable[tuple[str, str, str]]:
        return [measure_row("transfers", self.mean_transfers, self.intervals.get("mean_transfers"))]


@attrs.frozen(kw_only=True, repr=False)
class CasinoRun(Displayable, frames.Frames, Reportable):
    """A model's results, from `simulate_casino`. `runs[name]` is `runs.players[name]`.

    Attributes:
        model: The model function's name.
        param: The value of each of its parameters, given or left at its default.
        seed: The seed, which gives the same figures again.
        sessions: How many sessions were played.
        players: A `CasinoSummary` for each player's name, or each `kind`.
        house: The `CasinoSummary` of the house.
        measures: The mean of each figure in `casino.measures`, over the sessions that set it.
            Those of `player.measures` are means over visits, and are called `KIND.NAME`.
        intervals: The 95% interval of each of the `measures`.
        recorded: The names of the series that the model recorded.
        warnings: Reasons to doubt a figure, in words.
    """

    model: str
    param: Mapping[str, Any]
    seed: int
    sessions: int
    players: Mapping[str, CasinoSummary]
    house: CasinoSummary
    measures: Mapping[str, float]
    intervals: Mapping[str, Interval]
    recorded: tuple[str, ...]
    warnings: tuple[str, ...]
    _job: Model = attrs.field(eq=False)
    _totals: Totals = attrs.field(eq=False)
    _played: ModelRows = attrs.field(eq=False)

    _json_optional = ("recorded",)

    def __getitem__(self, name: str) -> CasinoSummary:
        if name not in self.players:
            raise InputError(f"no player was called {quote(name)}; {suggest(name, self.players)}")
        return self.players[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.players)

    def __len__(self) -> int:
        return len(self.players)

    def replay(
        self,
        session: int | str,
        log: LogTarget | None = None,
        overwrite: bool = False,
        *,
        logger: Any = None,
    ) -> Story:
        """Play one session again, round by round, and log it if a file or a logger is given.

        `session` is a number, or `worst`, `best` or `median` for the first of the `players`.
        The story is audited as it is told. A round that breaks the rules has `faults`.
        """
        model, number = self._job, self._session_number(session)
        heard: list[events.Event] = []
        work = Work(seed=self.seed, log=log, overwrite=overwrite, logger=logger)
        with outputs_of(work, model.header) as outputs:
            model.play(number, events.both(outputs.record, heard.append))
        builder = StoryBuilder(Rulebook(model.header()), number, lenient=True)
        for event in heard:
            builder.hear(event)
        if fault := (story := builder.story())._first_fault:
            warnings.warn(str(Caveat.FAILS_AUDIT(session=number, fault=fault)), stacklevel=2)
        return story

    def plot(self, ax: Axes | None = None, of: str = "mean_net") -> Axes:
        """Draw one figure of each player and of the house, with its interval.

        If `of` names one of the `measures`, draw its values over the sessions, and their mean.
        """
        if of in self.measures and of not in TITLES:
            return self._plot_measure(of, axes_or_new(ax))
        if of not in TITLES:
            hint = suggest(of, [*self.measures, *TITLES])
            hint = "draw that series with plot_series" if of in self.recorded else hint
            raise InputError(f"there is no figure {quote(of)} to draw; {hint}")
        return draw_comparison(ax, [*islice(self.players.values(), _MAX_SHOWN), self.house], of)

    def series(self, name: str) -> MeanSeries:
        """The `MeanSeries` of a recorded name: its mean over the sessions, through time."""
        return mean_series(self._totals.collected.samples, name)

    def plot_series(self, name: str, ax: Axes | None = None, colour: str = BLUE) -> Axes:
        """Draw `series(name)`: the mean with its 95% interval, and where 90% of sessions lie."""
        return self.series(name).plot(ax, colour)

    def plot_paths(self, ax: Axes | None = None, session: int | str = 0) -> Axes:
        """Draw each player's balance through one session, by the minute."""
        paths: dict[str, list[tuple[float, int]]] = {}

        def note(event: events.Event) -> None:
            if isinstance(event, events.Arrival):
                paths[event.player] = [(event.time, event.balance)]
            elif isinstance(event, events.Settlement | events.Transfer | events.Departure):
                change = getattr(event, "net", 0) + getattr(event, "amount", 0)
                paths[event.player].append((event.time, paths[event.player][-1][1] + change))

        number, ax = self._session_number(session), axes_or_new(ax)
        chip = self._job.play(number, note, logged=False).chip
        few = len(paths) <= _MAX_DRAWN
        lines = [
            ax.step(
                [time / MINUTE for time, _ in path],
                [as_float(chips * chip) for _, chips in path],
                where="post",
                linewidth=1.2 if few else 0.6,
            )[0]
            for path in paths.values()
        ]
        if few:
            ax.legend(lines, [literal(clipped(name, 30)) for name in paths], frameon=False)
        return label_axes(
            ax, xlabel="Minute", ylabel="Balance (credits)", title=f"Session {number}"
        )

    def figure(self) -> Figure:
        """The mean nets, the first session, the house's nets and up to three recorded series."""
        height = 2 if self.recorded else 1
        figure = new_figure(14, 4.4 * height)
        means, paths, house = (figure.add_subplot(height, 3, place) for place in (1, 2, 3))
        for place, name in enumerate(self.recorded[:3], 4):
            self.plot_series(name, figure.add_subplot(height, 3, place))
        self.plot(means).set_title("With 95% intervals")
        self.plot_paths(paths)
        self.house.plot_distribution(house)
        figure.suptitle(f"{self.model}: {counted(self.sessions, 'session')}", parse_math=False)
        return figure

    def _plot_measure(self, name: str, ax: Axes) -> Axes:
        visits, values = self._played.stores("measures")[0].where("name", name, "visit", "value")
        each = "session" if visits[0] == NO_VISIT else "visit"
        draw_measure(ax, name, values, self.measures[name], self.intervals.get(name), each)
        return ax

    def _frame(self, rows: str, written: frames.Written) -> frames.Frame:
        return self._played.frame(rows, written)

    def _collected(self, *stores: str) -> list[RowStore]:
        return self._played.stores(*stores)

    def _session_number(self, session: int | str) -> int:
        return session_number(session, next(iter(self.players.values())), self.sessions)

    def _rows(self) -> list[Row]:
        return [
            {"player": each.strategy} | summary_row(each)
            for each in (*self.players.values(), self.house)
        ]

    def _page(self) -> Page:
        return model_page(self)

    def _describe(self) -> Iterator[Block]:
        shown = [*islice(self.players.values(), _MAX_SHOWN), self.house]
        names = ["p_ahead", "p_ruin", "mean_net", "mean_transfers", "mean_staked", "mean_rounds"]
        titles = ["Ahead", "Ruined", "Mean net", "of it, transfers", "Staked", "Rounds"]
        if not any(each.mean_transfers for each in shown):
            del names[3], titles[3]
        if has_goal(shown):
            names, titles = ["p_goal", *names], ["Goal", *titles]
        yield f"{self.model}: {counted(self.sessions, 'session')}, seed {self.seed}."
        if self.param:
            yield f"Parameters: {point_label(self.param, 'None')}."
        yield ""
        rows = [
            (
                wrapped(each.strategy, 14),
                *(figure_in_words(each, n)[: 1 if n in names[-2:] else 2] for n in names),
            )
            for each in shown
        ]
        yield TextTable(["", *titles], rows)
        yield "Under a figure is its 95% interval. Means are for a visit, or the house's session."
        if len(self.players) > _MAX_SHOWN:
            yield f"Only {_MAX_SHOWN} of {len(self):,} are shown; seat(kind=...) groups players."
        if self.measures:
            yield ""
            yield TextTable(["", "", "95% interval"], measure_rows(self.measures, self.intervals))
        if self.recorded:
            samples = counted(len(self._totals.collected.samples), "sample")
            yield ""
            yield f"Recorded {samples} of {clipped(', '.join(self.recorded), 200)}."
        yield from map(Notice, self.warnings)
        yield from notices(shown)

    def __repr__(self) -> str:
        house = f"house mean_net={self.house.mean_net:.6g}"
        return f"<CasinoRun of {self.model}: sessions={self.sessions}, {house}>"


def simulate_casino(
    model: Callable[..., object] | str,
    *,
    param: Mapping[str, Any] | None = None,
    sessions: int = 1000,
    hours: Number | None = None,
    chip: Number | None = None,
    **options: Unpack[WorkOptions],
) -> CasinoRun:
    """Play many sessions of a model: a function that sets up a `Casino`.

    A session ends when its last player has left and its processes have ended or had a quiet day,
    at `casino.close()`, or after `hours`.

    Args:
        model: The function, or `FILE.py:function`. It is called afresh for each session.
        param: Values for its parameters, which are its arguments after the casino.
        sessions: How many sessions to play.
        hours: When the tables close, if the session has not ended by then.
        chip: The smallest amount at every table, in credits. By default it is as in `simulate`;
            the run starts again if a player turns out to need a finer one.

    >>> def pair(casino):
    ...     table = casino.open_table("coin")
    ...     table.seat("flat", name="ann", rounds=10)
    ...     table.seat("flat", name="bob", rounds=5, stake=4)
    >>> simulate_casino(pair, sessions=10, seed=1).house.mean_staked
    30.0
    """
    work = read_work(given(options, WorkOptions))
    count = whole(sessions, "sessions", 1, MAX_SESSIONS)
    function = load_model(model)
    furnish = with_parameters(function, read_parameters(function, param))
    Casino(hours=hours, chip=chip)  # refuses either before anything is written
    check_outputs({"Log": work.log}, work.overwrite)
    tried: list[Fraction] = []

    def attempt(usual_chip: Fraction) -> CasinoRun:
        job = Model(furnish, work.seed, hours, chip, usual_chip)
        if work.recorded:
            job.header()  # most needs show here, before anything is written
        if tried and work.is_streamed:
            require_chip(usual_chip, tried[-1])
        tried.append(usual_chip)
        return _played(job, count, attrs.evolve(work, overwrite=work.overwrite or len(tried) > 1))

    return with_fine_chip(attempt)


def _played(job: Model, count: int, work: Work) -> CasinoRun:
    def chunks(multiple: int) -> Iterator[Chunk]:
        return chunks_between(0, count, multiple * SESSIONS_A_CHUNK, work.workers)

    totals = None
    with (
        started(work, count, "sessions") as (work, advance),
        closing(results_of(job, chunks, job.header, work, StrategyChecks())) as results,
    ):
        for more in results:
            totals = totals + more if totals else more
            require_fine_chip(totals)
            advance(more.house.net.count)
    return summed_up(job, cast(Totals, totals), work.workers)


def require_fine_chip(totals: Totals) -> None:
    """Raises `ChipTooCoarse` if a strategy has turned out to need a finer one."""
    require_chip(common_chip([totals.chip, *totals.chips_needed.values()]), totals.chip)


def summed_up(model: Model, totals: Totals, workers: int | None = None) -> CasinoRun:
    if not totals.players:
        raise ModelError(
            "nobody was seated before the casino closed; seat a player, or close later"
        )
    name, chip, played = model.name, totals.chip, ModelRows(model, totals, workers)

    def summary(
        who: str,
        game: str,
        rules: Rules,
        tally: Tally,
        paid: Moments,
        caveats: Caveats,
        find_rows: Callable[[], SessionRows],
    ) -> CasinoSummary:
        about = game, who, "agents", "a model needs the agents", model.seed
        found = summarise(tally, chip, *about, caveats, bool(rules.stop_win))
        if interval := visit_mean_interval(tally, "mean_transfers", paid, chip):
            found = attrs.evolve(found, intervals={**found.intervals, "mean_transfers": interval})
        return CasinoSummary(
            **arguments_of(found),
            mean_transfers=mean(paid, chip),
            sample=SessionRows(rules, tally, as_columns([])),
            find_rows=find_rows,
        )

    players = {}
    for kind, tally in totals.players.items():
        caveats = totals.caveats.get(kind, ())
        paid, find_rows = totals.transfers[kind], partial(played.of_player, kind)
        players[kind] = summary(kind, *totals.firsts[kind], tally, paid, caveats, find_rows)
    house = totals.house_rules, totals.house, totals.house_transfers, (), played.of_house
    measures, intervals = measure_figures(totals.measures)
    sessions = totals.house.net.count
    notes = [
        Caveat.PARTLY_MEASURED(name=quote(name), count=sums.count)
        for name, sums in totals.measures.items()
        if sums.count < sessions
    ]
    for (kind, own), each in sorted(totals.visit_measures.items(), key=lambda pair: pair[0][::-1]):
        if (full := f"{kind}.{own}") in measures:
            raise ModelError(f"two measures are called {quote(full)}; give one another name")
        measures |= measure_means({full: each.values})
        if interval := each.interval():
            intervals[full] = interval
        if each.values.count < totals.players[kind].net.count:
            notes.append(Caveat.PARTLY_MEASURED_VISITS(name=quote(full), count=each.values.count))
    if totals.turned_away:
        notes.insert(0, Caveat.NEVER_SEATED(players=counted(totals.turned_away, "player")))
    return CasinoRun(
        model=name,
        param=model.param,
        seed=model.seed,
        sessions=sessions,
        players=players,
        house=summary(HOUSE, name, *house),
        measures=measures,
        intervals=intervals,
        recorded=tuple(totals.collected.samples.words()),
        warnings=in_words(notes),
        job=model,
        totals=totals,
        played=played,
    )
