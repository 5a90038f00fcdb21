"""Whom a page is about, and which of their sessions it shows, however many there are."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice

import attrs

from agents.rules import Rules
from games.game import Game
from houseedge.casino.excerpts import Excerpt, Followed
from houseedge.casino.steps import Json, session_to_step, turns_of
from houseedge.casino.story import UNFINISHED
from houseedge.display.blocks import clipped
from houseedge.display.pages import Chart
from houseedge.stats.sampled import SampledSummary
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

MAX_PANELS = 6
"""So many strategies get charts and sessions; the others have their figures."""
MAX_ROWS = 200
CUT_OFF, FAULTY = "last", "fails the audit"
_MAX_PATHS = 20
_MAX_CHARACTERS = 600_000
EVENTS_A_PAGE, EVENTS_A_SESSION, EVENTS_A_ROUND = 120_000, 100_000, 4


@attrs.frozen
class Subject:
    """A strategy, or a kind of player. `firsts` are an unbiased sample, and `picks` are not.

    In a log that stops early there may be no summary and no tally. The house has no `rules`.
    """

    name: str
    chip: Fraction
    rules: Rules | None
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
    company: Sequence[Excerpt] = ()
    """Its part in the sessions that were picked for others."""
    games: Sequence[Game] = ()
    settings: Mapping[str, str] = attrs.Factory(dict)
    """Those of its strategy, in words."""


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
    follow: Callable[[int, set[int]], tuple[dict[int, Followed], dict[int, str]]],
) -> list[Subject]:
    """Where players share their sessions: the first `count`, and each one's worst and best.

    `follow` gives those sessions by their numbers, and the titles of any that it has added.
    """
    titles = {
        each.name: session_titles(worst=each.summary.worst_session, best=each.summary.best_session)
        for each in subjects[:MAX_PANELS]
        if isinstance(each.summary, SampledSummary) and sessions > 1
    }
    stories, added = follow(count, {number for each in titles.values() for number in each})

    def told(subject: Subject) -> Subject:
        kind, sample = subject.name, islice(stories.values(), count)
        firsts = [each for followed in sample for each in followed.excerpts("", kind)]
        named = titles.get(kind, {}) | added
        picks = [each for n in named if n in stories for each in _pick(stories[n], named[n], kind)]
        shown = {(each.number, each.player) for each in picks}
        others = [each for each in firsts[:3] if (each.number, each.player) not in shown]
        company = [each for followed in stories.values() for each in followed.excerpts("", kind)]
        return attrs.evolve(
            subject,
            firsts=firsts[:_MAX_PATHS],
            picks=sorted(others + picks, key=lambda each: each.number),
            company=company if subject.noun == "session" else (),
        )

    return [*map(told, subjects[:MAX_PANELS]), *subjects[MAX_PANELS:]]


def _pick(followed: Followed, title: str, kind: str) -> list[Excerpt]:
    """Where a session holds many visits of a kind, the one that earned the title."""
    excerpts = followed.excerpts(title, kind)
    if title == CUT_OFF:
        return [each for each in excerpts if each.visit.ending == UNFINISHED][:1]
    if title == FAULTY:
        faulty = (round for round in followed.story.rounds if round.faults)
        there = {turn.player for round in faulty for turn in round.turns}
        return [each for each in excerpts if each.player in there or not there][:1]
    if followed.cut and len(excerpts) > 1:
        return []
    excerpts.sort(key=lambda each: each.visit.net, reverse=title == "best")
    return excerpts[:1]


def sessions_to_step(subjects: Sequence[Subject]) -> list[Json]:
    """Each pick, beside the other subjects who met the same rolls. A faulty one comes first."""
    groups: dict[object, list[Excerpt]] = {}
    for subject in subjects:
        for pick in subject.picks:
            seated = [each for other in subjects for each in _beside(pick, subject, other)]
            groups.setdefault((pick.number, *(each.player for each in seated)), seated)
    ordered = sorted(groups.values(), key=lambda group: all(e.title != FAULTY for e in group))
    seats, everyone = sum(map(len, ordered)), sum(bool(each.picks) for each in subjects)
    return [
        session_to_step(_title(group, everyone), group, _MAX_CHARACTERS * len(group) // seats)
        for group in ordered
    ]


def _beside(pick: Excerpt, owner: Subject, subject: Subject) -> Iterator[Excerpt]:
    if subject is owner:
        yield pick
    elif subject.company:
        same = (each for each in [*subject.picks, *subject.company] if each.number == pick.number)
        if (other := next(same, None)) and turns_of(other).keys() & turns_of(pick).keys():
            yield other


def _title(group: Sequence[Excerpt], everyone: int) -> str:
    first, names = group[0], defaultdict(list)
    if len(group) == 1:
        why = f" ({first.title})" * bool(first.title)
        return f"{clipped(first.player)}: session {first.number}{why}"
    for each in group:
        names[each.title].append(clipped(each.player, 40))
    reasons = "; ".join(
        title if len(whose) == len(group) else f"{title} for {', '.join(whose)}"
        for title, whose in names.items()
        if title
    )
    who = f"{', '.join(clipped(each.player, 40) for each in group)}: session"
    return (
        f"{'Session' if len(group) == everyone else who} {first.number}"
        + f" ({reasons})" * bool(reasons)
    )
