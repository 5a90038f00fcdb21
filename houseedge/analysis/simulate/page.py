"""The page of some runs or exact answers."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import attrs

from houseedge.analysis.pages.panels import page_of, title_of
from houseedge.analysis.pages.subjects import (
    EVENTS_A_PAGE,
    EVENTS_A_SESSION,
    MAX_PANELS,
    Subject,
    paths_within,
    session_titles,
)
from houseedge.casino.excerpts import Excerpt, follow
from houseedge.casino.one_table import play_table, table_header
from houseedge.display.numbers import counted
from houseedge.display.pages import Page, Section
from houseedge.journal.audit.books import Rulebook
from houseedge.stats.caveats import Caveat, in_words

if TYPE_CHECKING:
    from houseedge.analysis.simulate.exact import Exact
    from houseedge.analysis.simulate.runs import Run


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
    budget = EVENTS_A_PAGE // min(len(results), MAX_PANELS)
    subjects = [each._subject(budget * (n < MAX_PANELS)) for n, each in enumerate(results)]
    return page_of(title, about, subjects, warnings, [overview(subjects)])


def with_sessions(subject: Subject, run: "Run", budget: int) -> Subject:
    """The agents play the sessions again."""
    setup = run._sample.setup
    rulebook = Rulebook(table_header([setup], run.seed))
    firsts = range(min(run.sessions, paths_within(budget, run.mean_rounds)))
    titles = (
        session_titles(median=run.median_session, worst=run.worst_session, best=run.best_session)
        if run.sessions > 1
        else {0: ""}
    )
    wanted = dict.fromkeys([*firsts, *titles])
    most = min(EVENTS_A_SESSION, 2 * budget // len(wanted))

    def excerpt(number: int) -> Excerpt:
        followed = follow(
            rulebook, number, most, lambda hear: play_table([setup], run.seed, number, hear)
        )
        return followed.excerpts(titles.get(number, ""), setup.name)[0]

    excerpts = {number: excerpt(number) for number in wanted}
    differs = any(
        each.story.players[each.player].net != run.session(number).net
        for number, each in excerpts.items()
        if not each.cut
    )
    if differs:
        return attrs.evolve(subject, warnings=in_words([Caveat.SESSIONS_NOT_SHOWN()]))
    return attrs.evolve(
        subject,
        rulebook=rulebook,
        firsts=[excerpts[number] for number in firsts],
        picks=[excerpts[number] for number in titles],
    )
