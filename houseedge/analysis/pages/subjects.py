"""Whom a page is about, and which of their sessions it shows, however many there are."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice

import attrs

from agents.rules import Rules
from houseedge.casino.excerpts import Excerpt, Followed
from houseedge.casino.story import UNFINISHED
from houseedge.display.pages import (
    Chart,
)
from houseedge.journal.audit.books import Rulebook
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

MAX_PANELS = 6
"""So many strategies get charts and sessions; the others have their figures."""
MAX_ROWS = 200
_MAX_PATHS = 20
EVENTS_A_PAGE, EVENTS_A_SESSION, EVENTS_A_ROUND = 120_000, 100_000, 4


@attrs.frozen
class Subject:
    """A strategy, or a kind of player. `firsts` are an unbiased sample, and `picks` are not.

    In a log that stops early there may be no summary and no tally. The house has no `rules`.
    """

    name: str
    chip: Fraction
    rules: Rules | None
    rulebook: Rulebook | None
    bank: int | None
    summary: Summary | None
    tally: Tally | None
    firsts: Sequence[Excerpt] = ()
    picks: Sequence[Excerpt] = ()
    warnings: Sequence[str] = ()
    noun: str = "session"
    """On a floor, where one session holds many, `visit`."""
    one_bankroll: bool = True
    charts: Sequence[Chart] = ()
    """Its own, after those of its sessions."""


def paths_within(events: int, rounds: float) -> int:
    return max(1, min(_MAX_PATHS, int(events / EVENTS_A_ROUND / max(rounds, 1))))


def session_titles(**numbers: int) -> dict[int, str]:
    """Each session under its first title."""
    titles: dict[int, str] = {}
    for title, number in numbers.items():
        titles.setdefault(number, title)
    return titles


def with_stories(
    subjects: list[Subject],
    sessions: int,
    count: int,
    follow: Callable[[int, set[int]], tuple[dict[int, Followed], int | None]],
) -> list[Subject]:
    """Where players share their sessions: the first `count`, and each one's worst and best."""
    titles = {
        each.name: session_titles(worst=each.tally.worst_session, best=each.tally.best_session)
        for each in subjects[:MAX_PANELS]
        if each.tally and sessions > 1
    }
    stories, last = follow(count, {number for each in titles.values() for number in each})

    def told(subject: Subject) -> Subject:
        kind, sample = subject.name, islice(stories.values(), count)
        firsts = [each for followed in sample for each in followed.excerpts("", kind)]
        named = titles.get(kind, {}) | ({} if last is None else {last: "last"})
        picks = [each for n in named if n in stories for each in _pick(stories[n], named[n], kind)]
        shown = {(each.story.number, each.player) for each in picks}
        others = [each for each in firsts[:3] if (each.story.number, each.player) not in shown]
        return attrs.evolve(subject, firsts=firsts[:_MAX_PATHS], picks=others + picks)

    return [*map(told, subjects[:MAX_PANELS]), *subjects[MAX_PANELS:]]


def _pick(followed: Followed, title: str, kind: str) -> list[Excerpt]:
    """Where a session holds many visits of a kind, the one that earned the title."""
    excerpts, visits = followed.excerpts(title, kind), followed.story.players
    if title == "last":
        return [each for each in excerpts if visits[each.player].ending == UNFINISHED][:1]
    if followed.cut and len(excerpts) > 1:
        return []
    excerpts.sort(key=lambda each: visits[each.player].net, reverse=title == "best")
    return excerpts[:1]
