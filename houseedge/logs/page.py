"""A log's page."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import attrs
import msgspec

from agents import events
from games.game import Game
from games.money import show
from houseedge.analysis.compare.page import overview_section
from houseedge.analysis.models.collecting import Collected, RowStore
from houseedge.analysis.models.series import series_section
from houseedge.analysis.pages.inputs import logged_settings, model_inputs
from houseedge.analysis.pages.panels import page_of, title_of
from houseedge.analysis.pages.subjects import (
    CUT_OFF,
    EVENTS_A_PAGE,
    EVENTS_A_ROUND,
    EVENTS_A_SESSION,
    FAULTY,
    Subject,
    paths_within,
    with_stories,
)
from houseedge.casino.excerpts import Followed, Follower, Painter
from houseedge.casino.samples import refuse_too_many_samples
from houseedge.casino.steps import Json
from houseedge.casino.timeline import Timeline
from houseedge.display.blocks import clipped
from houseedge.display.numbers import counted
from houseedge.display.pages import Page, Verdict
from houseedge.family import Picture, family_of, picture_of
from houseedge.journal.header import Call, rules_of
from houseedge.journal.schema import TableEntry
from houseedge.logs.audited import AuditedLog
from houseedge.logs.outcome_fields import rebuilt_game
from houseedge.stats.columns import SAFE

if TYPE_CHECKING:
    from houseedge.logs.replaying import Replay


def log_page(found: "Replay") -> Page:
    log, name = found._audited, clipped(found.log.name)
    if log is None:
        return Page(name, "The log's header cannot be read.", verdict=verdict_on(found))
    header, subjects = log.rules.header, _subjects(found, log)
    title = title_of(list(log.terms), [table.game["name"] for table in header.tables])
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    about = (
        f"From {name}: {counted(len(log.sessions), 'whole session')}, {rolls}. "
        f"The house's net over these: {show(found.house_net)}."
    )
    sections = [overview_section(subjects), series_section(_samples(log)) if header.model else None]
    page = page_of(title, about, subjects, found.warnings, sections, model_inputs(header))
    first = next(iter(log.sessions), None) if has_a_clock(log) else None
    timeline = None if first is None else log_timeline(log, first, log_painters(log))
    return attrs.evolve(page, verdict=verdict_on(found), timeline=timeline)


def has_a_clock(log: AuditedLog) -> bool:
    """Whether it is a model's or a floor's, where players come and go in time."""
    header = log.rules.header
    return bool(header.model or header.floor or log.on_a_floor)


def log_timeline(log: AuditedLog, session: int, painters: Mapping[str, Painter]) -> Json:
    """As far as the session passed the audit."""
    timeline = Timeline(log.rules)
    for event in next((heard for n, heard in log.by_session() if n == session), ()):
        timeline.hear(event)
    return timeline.to_step(f"Session {session}", painters)


def log_painters(log: AuditedLog) -> dict[str, Painter]:
    return {
        table.name: family_of(game).picture if game else partial(_from_fields, table)
        for table, game in zip(log.rules.header.tables, _own_games(log), strict=True)
    }


def _samples(log: AuditedLog) -> RowStore:
    """Those of the whole sessions, numbered as they come."""
    samples = Collected().samples
    for place, (number, heard) in enumerate(log.by_session()):
        for event in heard if number in log.sessions else ():
            if isinstance(event, events.SampleTaken):
                samples.append(place, min(event.time, SAFE), event.series, event.value)
                refuse_too_many_samples(len(samples))
    return samples


def verdict_on(found: "Replay") -> Verdict:
    heard = counted(found.events, "event")
    if found.ok and found.fully_audited:
        return Verdict("passed", "Audit passed.", f"Its {heard} follow the rules.")
    if found.ok:
        return Verdict(
            "doubt", "Audit passed only in part.", "The warning says what could not be checked."
        )
    # A page gets passed on, so it names files without the writer's folders.
    problem = str(found.problem).replace(f"{found.log.absolute().parent}{os.sep}", "")
    text = f"{clipped(problem, 600)}. The figures cover only the {heard} before that."
    if found.incomplete:
        return Verdict("doubt", "The log is incomplete.", text)
    return Verdict("failed", "Audit failed.", text)


def _subjects(replay: "Replay", log: AuditedLog) -> list[Subject]:
    """One more pass over the log, up to the last session that is wanted."""
    rulebook, chip = log.rules, log.rules.chip
    own = _own_games(log)
    games = [game or described for game, described in zip(own, rulebook.games, strict=True)]
    subjects = [
        Subject(
            kind,
            chip,
            rules_of(terms, chip),
            rulebook.header.bank,
            replay.players.get(kind),
            log.tallies.get(kind),
            noun="visit" if log.repeated else "session",
            one_bankroll="bankroll" not in log.varied[kind],
            games=games,
            settings=logged_settings(Call(terms.strategy, terms.arguments or {})),
        )
        for kind, terms in log.terms.items()
    ]
    rounds = replay.events / EVENTS_A_ROUND / max(1, len(log.sessions))
    count = paths_within(EVENTS_A_PAGE, rounds)
    follow = partial(_follow_log, log, log_painters(log))
    return with_stories(subjects, len(log.sessions), count, follow)


def _own_games(log: AuditedLog) -> list[Game | None]:
    """Each table's game, if it is one of ours. A floor has many tables of a few games."""
    tables = log.rules.header.tables
    keys = [msgspec.json.encode(table.game) for table in tables]
    games = {
        key: rebuilt_game(table.game) for key, table in dict(zip(keys, tables, strict=True)).items()
    }
    return [games[key] for key in keys]


def _from_fields(table: TableEntry, name: str) -> Picture:
    return picture_of(name, (table.fields or {}).get(name, {}))


def _follow_log(
    log: AuditedLog, painters: Mapping[str, Painter], firsts: int, others: set[int]
) -> tuple[dict[int, Followed], dict[int, str]]:
    """The first sessions and some others; and the one in which the log fails or stops, if any."""
    stories: dict[int, Followed] = {}
    added, most = {}, min(EVENTS_A_SESSION, 2 * EVENTS_A_PAGE // (firsts + len(others)))
    for number, heard in log.by_session(past_fault=True):
        if number not in log.sessions:
            added[number] = FAULTY if number == log.faulty_session else CUT_OFF
        if len(stories) < firsts or number in others or added:
            follower = Follower(log.rules, number, EVENTS_A_SESSION if added else most)
            follower.painters.update(painters)
            stories[number] = followed = follower.follow(partial(feed, heard))
            if followed.story._first_fault and not (added or log.fault):
                raise log.changed()
        if added or (not log.fault and len(stories) >= firsts and others <= stories.keys()):
            break
    if not others <= stories.keys():
        raise log.changed()
    return stories, added


def feed(logged: Iterable[events.Event], follower: Follower) -> None:
    for event in logged:
        follower.hear(event)
