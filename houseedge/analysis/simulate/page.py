"""The page of some runs or exact answers."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

import attrs

from houseedge.analysis.pages.inputs import settings_of
from houseedge.analysis.pages.panels import page_of, title_of
from houseedge.analysis.pages.subjects import (
    EVENTS_A_PAGE,
    EVENTS_A_SESSION,
    MAX_PANELS,
    Subject,
    paths_within,
    session_titles,
)
from houseedge.casino.excerpts import MAX_STEPS, Excerpt, Follower
from houseedge.casino.one_table import one_table, play_out, table_header
from houseedge.display.numbers import counted
from houseedge.display.pages import Page, Section
from houseedge.inputs.setups import Setup
from houseedge.journal.audit.books import Rulebook
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

if TYPE_CHECKING:
    from houseedge.analysis.simulate.exact import Exact
    from houseedge.analysis.simulate.runs import Run

_FEW_RUNS = 3


def page_of_results(
    results: Sequence["Run | Exact"],
    warnings: Iterable[str] = (),
    overview: Callable[[Sequence[Subject]], Section | None] = lambda _: None,
) -> Page:
    first = results[0]
    title = title_of([each.strategy for each in results], [each.game for each in results])
    about = "Worked out over every possible session, with no sampling."
    if first.sessions:
        sessions = counted(first.sessions, "session")
        about = f"{sessions}{' each' * (len(results) > 1)}, seed {first.seed}."
    if len({(each.sessions, each.seed) for each in results}) > 1:
        about = f"The first: {about[0].lower()}{about[1:].replace(' each', '')}"
    subjects = [each._subject() for each in results]
    runs = {n: cast("Run", each) for n, each in enumerate(results[:MAX_PANELS]) if each.sessions}
    titles = {n: _picked(run, n, len(runs)) for n, run in runs.items()}
    picked = {number for each in titles.values() for number in each}
    for n, run in runs.items():
        subjects[n] = _with_sessions(
            subjects[n], run, titles[n], picked, EVENTS_A_PAGE // len(runs)
        )
    return page_of(title, about, subjects, warnings, [overview(subjects)])


def subject_of(summary: Summary, setup: Setup, tally: Tally | None) -> Subject:
    terms = setup.rules.chip, setup.rules, setup.bank
    settings = settings_of(setup.strategy)
    return Subject(summary.strategy, *terms, summary, tally, games=[setup.game], settings=settings)


def _picked(run: "Run", place: int, runs: int) -> dict[int, str]:
    """Every run plays each picked session, so among many, the later ones pick only their worst."""
    if run.sessions == 1:
        return {0: ""}
    if place and runs > _FEW_RUNS:
        return {run.worst_session: "worst"}
    return session_titles(median=run.median_session, worst=run.worst_session, best=run.best_session)


def play_alone(setup: Setup, seed: int, number: int, follower: Follower) -> None:
    follower.watch(casino := one_table([setup], seed, number, follower.hear))
    play_out(casino)


def _with_sessions(
    subject: Subject, run: "Run", titles: Mapping[int, str], picked: Collection[int], budget: int
) -> Subject:
    """The agents play the sessions again."""
    setup = run._sample.setup
    rulebook = Rulebook(table_header([setup], run.seed))
    firsts = range(min(run.sessions, paths_within(budget, run.mean_rounds)))
    picked = [number for number in picked if number < run.sessions]
    wanted = dict.fromkeys([*firsts, *picked])
    most = min(EVENTS_A_SESSION, 2 * budget // len(wanted))

    def excerpt(number: int) -> Excerpt:
        follower = Follower(rulebook, number, most, remember=MAX_STEPS * (number in picked))
        followed = follower.follow(partial(play_alone, setup, run.seed, number))
        return followed.excerpts(titles.get(number, ""), setup.name)[0]

    excerpts = {number: excerpt(number) for number in wanted}
    if any(not each.cut and each.visit.net != run.session(n).net for n, each in excerpts.items()):
        return attrs.evolve(subject, warnings=in_words([Caveat.SESSIONS_NOT_SHOWN()]))
    return attrs.evolve(
        subject,
        firsts=[excerpts[number] for number in firsts],
        picks=[excerpts[number] for number in titles],
        company=[excerpts[number] for number in picked],
    )
