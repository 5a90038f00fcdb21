"""A model's page."""

from functools import partial
from typing import TYPE_CHECKING

import attrs

from games.game import Game
from houseedge.analysis.compare.page import overview_section
from houseedge.analysis.models.series import series_section, some_charts
from houseedge.analysis.pages.inputs import model_inputs, settings_of
from houseedge.analysis.pages.panels import measures_table, page_of
from houseedge.analysis.pages.subjects import (
    EVENTS_A_PAGE,
    EVENTS_A_SESSION,
    FAULTY,
    MAX_PANELS,
    Subject,
    paths_within,
    with_stories,
)
from houseedge.casino.excerpts import Followed, Follower, painters_of
from houseedge.casino.steps import Json
from houseedge.casino.timeline import Timeline
from houseedge.display.blocks import clipped
from houseedge.display.numbers import counted
from houseedge.display.pages import Page, Section
from houseedge.journal.audit.books import Rulebook
from houseedge.stats.caveats import Caveat

if TYPE_CHECKING:
    from houseedge.analysis.models.runs import CasinoRun
    from houseedge.analysis.models.sessions import Model


def model_page(runs: "CasinoRun") -> Page:
    subjects, faults = _subjects(runs)
    about = f"{counted(runs.sessions, 'session')}, seed {runs.seed}. A net includes any transfers."
    sections = [overview_section(subjects)]
    if runs.measures:
        table = measures_table(runs.measures, runs.intervals)
        charts = some_charts(list(runs.measures), runs._plot_measure)
        sections.append(Section("The model's own figures", [table, *charts]))
    sections.append(series_section(runs._totals.collected.samples))
    inputs = model_inputs(runs._job.header())
    warnings = [*runs.warnings, *faults]
    page = page_of(clipped(runs.model), about, subjects, warnings, sections, inputs)
    return attrs.evolve(page, timeline=model_timeline(runs._job, 0))


def model_timeline(model: "Model", session: int) -> Json:
    """The agents play the session again."""
    rulebook = Rulebook(model.header())
    timeline = Timeline(rulebook)
    games = [table.game for table in model.play(session, timeline.hear).tables]
    return timeline.to_step(f"Session {session}", painters_of(rulebook, games))


def _subjects(runs: "CasinoRun") -> tuple[list[Subject], list[str]]:
    """The players, the house, and any warnings. The agents play the sessions again."""
    model, totals = runs._job, runs._totals
    rulebook, chip, warnings = Rulebook(model.header()), totals.chip, list[str]()

    games: dict[str, Game] = {}
    settings: dict[str, dict[str, str]] = {}  # of the first player of each kind

    def play(number: int, follower: Follower) -> None:
        try:
            model.play(number, follower.hear, watch=follower.watch)
        finally:  # also if the session is cut short
            casino = follower.casino
            for table in casino.tables if casino else ():
                games.setdefault(table.name, table.game)
            for player in casino.players.values() if casino else ():
                if player.kind not in settings:
                    settings[player.kind] = settings_of(player._spec.strategy)

    def play_again(count: int, others: set[int]) -> tuple[dict[int, Followed], dict[int, str]]:
        wanted = sorted({*range(min(count, runs.sessions)), *others})
        most, stories = min(EVENTS_A_SESSION, 2 * EVENTS_A_PAGE // len(wanted)), {}
        for number in wanted:
            stories[number] = Follower(rulebook, number, most).follow(partial(play, number))
        for number, followed in stories.items():
            if fault := followed.story._first_fault:
                warnings.append(str(Caveat.FAILS_AUDIT(session=number, fault=fault)))
                return stories, {number: FAULTY}
        return stories, {}

    noun, bank = "visit" if totals.repeated else "session", rulebook.header.bank
    subjects = [
        Subject(
            kind,
            chip,
            totals.firsts[kind][1],
            bank,
            summary,
            totals.players[kind],
            noun=noun,
            one_bankroll=False,
        )
        for kind, summary in runs.players.items()
    ]
    rounds = sum(each.rounds.total for each in totals.players.values()) / runs.sessions
    subjects = with_stories(
        subjects, runs.sessions, paths_within(EVENTS_A_PAGE, rounds), play_again
    )
    subjects = [
        attrs.evolve(each, games=list(games.values()), settings=settings.get(each.name, {}))
        for each in subjects
    ]
    house = Subject(runs.house.strategy, chip, None, bank, runs.house, totals.house)
    subjects.insert(MAX_PANELS - 1, house)
    return subjects, warnings
