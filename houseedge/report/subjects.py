"""What a page shows of a run or a log. The work is bounded, however large either is."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice

import attrs

from agents import events
from agents.rules import Rules
from houseedge.analysis.models.runs import CasinoRun
from houseedge.analysis.simulate.runs import Run
from houseedge.casino.clock import ModelError
from houseedge.casino.one_table import play_table, table_header
from houseedge.casino.story import UNFINISHED, Story, StoryBuilder
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.header import rules_of
from houseedge.journal.schema import BadLine
from houseedge.logs.audited import AuditedLog
from houseedge.logs.replaying import Replay, audited_log
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

MAX_PANELS = 6
"""So many strategies get charts and sessions; the others have their figures."""
_MAX_PATHS = 20
_EVENTS_A_PAGE, _EVENTS_A_SESSION, _EVENTS_A_ROUND = 120_000, 100_000, 4


@attrs.frozen
class Excerpt:
    """One player's visit. `cut` means that it goes on past the story."""

    title: str
    story: Story
    player: str
    cut: bool
    rulebook: Rulebook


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


class _LimitReached(BaseException):
    """A session has been followed as far as a page can show it. No model may catch this."""


@attrs.frozen
class _Followed:
    story: Story
    cut: bool
    rulebook: Rulebook

    def excerpts(self, title: str, kind: str) -> list[Excerpt]:
        return [
            Excerpt(
                title, self.story, player, self.cut and visit.ending == UNFINISHED, self.rulebook
            )
            for player, visit in self.story.players.items()
            if self.story.kinds[player] == kind
        ]


def _follow(
    rulebook: Rulebook, number: int, most: int, play: Callable[[events.Recorder], object]
) -> _Followed:
    builder, heard, cut = StoryBuilder(rulebook, number), 0, True
    rolled = None

    def hear(event: events.Event) -> None:
        nonlocal heard, rolled
        heard += 1
        # Before a round's first roll, every earlier round is settled.
        if isinstance(event, events.Roll) and (event.table, event.round) != rolled:
            if heard > most:
                raise _LimitReached
            rolled = event.table, event.round
        builder.hear(event)

    with suppress(_LimitReached):
        play(hear)
        cut = False
    return _Followed(builder.story(), cut, rulebook)


def _paths_within(events: int, rounds: float) -> int:
    return max(1, min(_MAX_PATHS, int(events / _EVENTS_A_ROUND / max(rounds, 1))))


def _titles(**numbers: int) -> dict[int, str]:
    """Each session under its first title."""
    titles: dict[int, str] = {}
    for title, number in numbers.items():
        titles.setdefault(number, title)
    return titles


def of_runs(runs: Sequence[Run]) -> list[Subject]:
    budget = _EVENTS_A_PAGE // min(len(runs), MAX_PANELS)
    subjects = []
    for index, run in enumerate(runs):
        setup, tally = run._sample.setup, run._sample.tally
        subject = Subject(run.strategy, setup.rules.chip, setup.rules, None, setup.bank, run, tally)
        subjects.append(_with_sessions(subject, run, budget) if index < MAX_PANELS else subject)
    return subjects


def _with_sessions(subject: Subject, run: Run, budget: int) -> Subject:
    """The agents play the sessions again."""
    setup = run._sample.setup
    rulebook = Rulebook(table_header([setup], run.seed))
    firsts = range(min(run.sessions, _paths_within(budget, run.mean_rounds)))
    titles = (
        _titles(median=run.median_session, worst=run.worst_session, best=run.best_session)
        if run.sessions > 1
        else {0: ""}
    )
    wanted = dict.fromkeys([*firsts, *titles])
    most = min(_EVENTS_A_SESSION, 2 * budget // len(wanted))

    def excerpt(number: int) -> Excerpt:
        followed = _follow(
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


def of_log(replay: Replay) -> list[Subject]:
    """One more pass over the log, up to the last session that is wanted."""
    log = audited_log(replay)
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
    rounds = replay.events / _EVENTS_A_ROUND / max(1, len(log.sessions))
    count = _paths_within(_EVENTS_A_PAGE, rounds)
    return _with_stories(subjects, len(log.sessions), count, partial(_follow_log, log))


def of_casino(runs: CasinoRun) -> tuple[list[Subject], list[str]]:
    """The players, the house, and any warnings. The agents play the sessions again."""
    model, totals = runs._job, runs._totals
    rulebook, chip, warnings = Rulebook(model.header()), totals.chip, list[str]()

    def follow(count: int, others: set[int]) -> tuple[dict[int, _Followed], None]:
        wanted = sorted({*range(min(count, runs.sessions)), *others})
        most, stories = min(_EVENTS_A_SESSION, 2 * _EVENTS_A_PAGE // len(wanted)), {}
        for number in wanted:
            try:
                stories[number] = _follow(rulebook, number, most, partial(model.play, number))
            except ModelError as error:
                fault = error.__cause__
                if isinstance(fault, BadLine):
                    warnings.append(str(Caveat.FAILS_AUDIT(session=number, fault=fault.what)))
        return stories, None

    noun, bank = "visit" if totals.repeated else "session", rulebook.header.bank
    subjects = [
        Subject(
            kind,
            chip,
            totals.firsts[kind][1],
            rulebook,
            bank,
            summary,
            totals.players[kind],
            noun=noun,
            one_bankroll=False,
        )
        for kind, summary in runs.players.items()
    ]
    rounds = sum(each.rounds.total for each in totals.players.values()) / runs.sessions
    subjects = _with_stories(subjects, runs.sessions, _paths_within(_EVENTS_A_PAGE, rounds), follow)
    house = Subject(runs.house.strategy, chip, None, None, bank, runs.house, totals.house)
    subjects.insert(MAX_PANELS - 1, house)
    return subjects, warnings[:1]


def _with_stories(
    subjects: list[Subject],
    sessions: int,
    count: int,
    follow: Callable[[int, set[int]], tuple[dict[int, _Followed], int | None]],
) -> list[Subject]:
    """Where players share their sessions: the first `count`, and each one's worst and best."""
    titles = {
        each.name: _titles(worst=each.tally.worst_session, best=each.tally.best_session)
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


def _pick(followed: _Followed, title: str, kind: str) -> list[Excerpt]:
    """Where a session holds many visits of a kind, the one that earned the title."""
    excerpts, visits = followed.excerpts(title, kind), followed.story.players
    if title == "last":
        return [each for each in excerpts if visits[each.player].ending == UNFINISHED][:1]
    if followed.cut and len(excerpts) > 1:
        return []
    excerpts.sort(key=lambda each: visits[each.player].net, reverse=title == "best")
    return excerpts[:1]


def _follow_log(
    log: AuditedLog, firsts: int, others: set[int]
) -> tuple[dict[int, _Followed], int | None]:
    """The first sessions and some others; and the one in which the log fails, if any."""
    stories: dict[int, _Followed] = {}
    last, most = None, min(_EVENTS_A_SESSION, 2 * _EVENTS_A_PAGE // (firsts + len(others)))
    for number, heard in log.by_session():
        if number not in log.sessions:
            last = number
        if len(stories) < firsts or number in others or number == last:
            try:
                stories[number] = _follow(log.rules, number, most, partial(_feed, heard))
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
