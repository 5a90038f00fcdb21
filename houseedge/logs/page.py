"""A log's page."""

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import attrs

from agents import events
from games.money import show
from houseedge.analysis.compare.page import overview_section
from houseedge.analysis.models.collecting import Collected, RowStore
from houseedge.analysis.models.series import series_section
from houseedge.analysis.pages.panels import page_of, title_of
from houseedge.analysis.pages.subjects import (
    EVENTS_A_PAGE,
    EVENTS_A_ROUND,
    EVENTS_A_SESSION,
    Subject,
    paths_within,
    with_stories,
)
from houseedge.casino.excerpts import Followed, follow
from houseedge.casino.samples import refuse_too_many_samples
from houseedge.display.blocks import clipped
from houseedge.display.numbers import counted
from houseedge.display.pages import (
    Page,
    Verdict,
)
from houseedge.journal.header import rules_of
from houseedge.journal.schema import BadLine
from houseedge.logs.audited import AuditedLog
from houseedge.stats.columns import SAFE

if TYPE_CHECKING:
    from houseedge.logs.replaying import Replay


def log_page(found: "Replay") -> Page:
    log, name = found._audited, clipped(found.log.name)
    if log is None:
        return Page(name, "The log's header cannot be read.", verdict=_verdict(found))
    header, subjects = log.rules.header, _subjects(found, log)
    title = title_of(list(log.terms), [table.game["name"] for table in header.tables])
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    about = (
        f"From {name}: {counted(len(log.sessions), 'whole session')}, {rolls}. "
        f"The house's net over these: {show(found.house_net)}."
    )
    sections = [overview_section(subjects), series_section(_samples(log)) if header.model else None]
    page = page_of(title, about, subjects, found.warnings, sections)
    return attrs.evolve(page, verdict=_verdict(found))


def _samples(log: AuditedLog) -> RowStore:
    """Those of the whole sessions, numbered as they come."""
    samples = Collected().samples
    for place, (number, heard) in enumerate(log.by_session()):
        for event in heard if number in log.sessions else ():
            if isinstance(event, events.SampleTaken):
                samples.append(place, min(event.time, SAFE), event.series, event.value)
                refuse_too_many_samples(len(samples))
    return samples


def _verdict(found: "Replay") -> Verdict:
    heard = counted(found.events, "event")
    if found.ok and found.fully_audited:
        return Verdict("passed", "Audit passed.", f"Its {heard} follow the rules.")
    if found.ok:
        return Verdict(
            "doubt", "Audit passed only in part.", "The warning says what could not be checked."
        )
    # A page gets passed on, so it names files without the writer's folders.
    problem = str(found.problem).replace(f"{found.log.absolute().parent}{os.sep}", "")
    text = f"{clipped(problem, 600)}. This page shows only the {heard} before that."
    if found.incomplete:
        return Verdict("doubt", "The log is incomplete.", text)
    return Verdict("failed", "Audit failed.", text)


def _subjects(replay: "Replay", log: AuditedLog) -> list[Subject]:
    """One more pass over the log, up to the last session that is wanted."""
    rulebook, chip = log.rules, log.rules.chip
    subjects = [
        Subject(
            kind,
            chip,
            rules_of(terms, chip),
            rulebook,
            rulebook.header.bank,
            replay.players.get(kind),
            log.tallies.get(kind),
            noun="visit" if log.repeated else "session",
            one_bankroll="bankroll" not in log.varied[kind],
        )
        for kind, terms in log.terms.items()
    ]
    rounds = replay.events / EVENTS_A_ROUND / max(1, len(log.sessions))
    count = paths_within(EVENTS_A_PAGE, rounds)
    return with_stories(subjects, len(log.sessions), count, partial(_follow_log, log))


def _follow_log(
    log: AuditedLog, firsts: int, others: set[int]
) -> tuple[dict[int, Followed], int | None]:
    """The first sessions and some others; and the one in which the log fails, if any."""
    stories: dict[int, Followed] = {}
    last, most = None, min(EVENTS_A_SESSION, 2 * EVENTS_A_PAGE // (firsts + len(others)))
    for number, heard in log.by_session():
        if number not in log.sessions:
            last = number
        if len(stories) < firsts or number in others or number == last:
            try:
                stories[number] = follow(log.rules, number, most, partial(_feed, heard))
            except BadLine:
                raise log.changed() from None
        if not log.fault and len(stories) >= firsts and others <= stories.keys():
            break
    if not others <= stories.keys():
        raise log.changed()
    return stories, last


def _feed(logged: Iterable[events.Event], hear: events.Recorder) -> None:
    for event in logged:
        hear(event)
