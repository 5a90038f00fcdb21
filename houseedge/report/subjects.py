"""What a page shows of a run or a log. The work is bounded, however large either is."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

import attrs

from agents import events
from agents.rules import Rules
from houseedge.engines.agents import play_table, table_header
from houseedge.journal.books import Rulebook
from houseedge.journal.faults import Fault
from houseedge.journal.story import UNFINISHED, Narrator, Story
from houseedge.replaying import Replay
from houseedge.simulation import Run
from houseedge.summary import Summary
from houseedge.tally import Tally

MOST_PANELS = 6
"""So many strategies get charts and sessions; the others have their figures."""
_MOST_PATHS = 20
_EVENTS_A_PAGE, _EVENTS_A_SESSION, _EVENTS_A_ROUND = 120_000, 100_000, 4


class Excerpt(NamedTuple):
    """One player's visit. `cut` means that it goes on past the story."""

    title: str
    story: Story
    player: str
    cut: bool


@attrs.frozen
class Subject:
    """A strategy, or a kind of player. `firsts` are an unbiased sample, and `picks` are not.

    In a log that stops early there may be no summary and no tally.
    """

    name: str
    rules: Rules
    rulebook: Rulebook | None
    bank: int | None
    summary: Summary | None
    tally: Tally | None
    firsts: Sequence[Excerpt] = ()
    picks: Sequence[Excerpt] = ()
    warnings: Sequence[str] = ()
    noun: str = "session"
    """On a floor, where one session holds many, `visit`."""


class _Enough(Exception):
    """A session has been followed as far as a page can show it."""


class _Telling(NamedTuple):
    story: Story
    cut: bool

    def excerpts(self, title: str, kind: str) -> list[Excerpt]:
        return [
            Excerpt(title, self.story, player, self.cut and visit.ending == UNFINISHED)
            for player, visit in self.story.players.items()
            if self.story.kinds[player] == kind
        ]


def _tell(
    rulebook: Rulebook, number: int, most: int, play: Callable[[events.Recorder], object]
) -> _Telling:
    narrator, heard, cut = Narrator(rulebook, number), 0, True

    def hear(event: events.Event) -> None:
        nonlocal heard
        heard += 1
        # Before a roll, every earlier round is settled.
        if heard > most and isinstance(event, events.Roll):
            raise _Enough
        narrator.hear(event)

    with suppress(_Enough):
        play(hear)
        cut = False
    return _Telling(narrator.story(), cut)


def _paths_within(events: int, rounds: float) -> int:
    return max(1, min(_MOST_PATHS, int(events / _EVENTS_A_ROUND / max(rounds, 1))))


def _titles(picks: Iterable[tuple[str, int]]) -> dict[int, str]:
    titles: dict[int, str] = {}
    for title, number in picks:
        titles.setdefault(number, title)
    return titles


def of_runs(runs: Sequence[Run]) -> list[Subject]:
    budget = _EVENTS_A_PAGE // min(len(runs), MOST_PANELS)
    subjects = []
    for index, run in enumerate(runs):
        setup = run._setup
        subject = Subject(run.strategy, setup.rules, None, setup.bank, run, run._tally)
        subjects.append(_with_sessions(subject, run, budget) if index < MOST_PANELS else subject)
    return subjects


def _with_sessions(subject: Subject, run: Run, budget: int) -> Subject:
    """The agents play the sessions again."""
    setup = run._setup
    rulebook = Rulebook(table_header([setup], run.seed))
    firsts = range(min(run.sessions, _paths_within(budget, run.mean_rounds)))
    picks = [("median", run.median_session), ("worst", run.worst_session)]
    titles = _titles([*picks, ("best", run.best_session)]) if run.sessions > 1 else {0: ""}
    wanted = dict.fromkeys([*firsts, *titles])
    most = min(_EVENTS_A_SESSION, 2 * budget // len(wanted))

    def told(number: int) -> Excerpt:
        telling = _tell(
            rulebook, number, most, lambda hear: play_table([setup], run.seed, number, hear)
        )
        return telling.excerpts(titles.get(number, ""), setup.name)[0]

    excerpts = {number: told(number) for number in wanted}
    differs = any(
        each.story.players[each.player].net != run.session(number).net
        for number, each in excerpts.items()
        if not each.cut
    )
    warning = (
        "played again, its sessions come out differently, so those shown are not the run's own; "
        "keep its memory on self, and draw from view.rng"
    )
    return attrs.evolve(
        subject,
        rulebook=rulebook,
        firsts=[excerpts[number] for number in firsts],
        picks=[excerpts[number] for number in titles],
        warnings=[warning] * differs,
    )


def of_log(replay: Replay) -> list[Subject]:
    """One more pass over the log, up to the last session that is wanted."""
    rulebook, tallies = replay._rules, replay._tallies
    if rulebook is None:
        return []
    header = rulebook.header
    titles = {
        kind: _titles([("worst", tally.worst_session), ("best", tally.best_session)])
        for kind, tally in islice(tallies.items(), MOST_PANELS)
        if len(replay._sessions) > 1
    }
    rounds = replay.events / _EVENTS_A_ROUND / max(1, len(replay._sessions))
    extremes = {number for each in titles.values() for number in each}
    count = _paths_within(_EVENTS_A_PAGE, rounds)
    told, last = _tell_log(replay, rulebook, count, extremes)
    subjects, noun = [], "visit" if replay._on_a_floor else "session"
    for index, (kind, terms) in enumerate(header.players.items()):
        rules, summary = terms.rules(rulebook.chip), replay.players.get(kind)
        subject = Subject(kind, rules, rulebook, header.bank, summary, tallies.get(kind), noun=noun)
        if index < MOST_PANELS:
            sample = islice(told.values(), count)
            firsts = [each for telling in sample for each in telling.excerpts("", kind)]
            named = titles.get(kind, {}) | ({} if last is None else {last: "last"})
            picks = [each for n in named for each in _pick(told[n], named[n], kind)]
            shown = {(each.story.number, each.player) for each in picks}
            others = [each for each in firsts[:3] if (each.story.number, each.player) not in shown]
            subject = attrs.evolve(subject, firsts=firsts[:_MOST_PATHS], picks=others + picks)
        subjects.append(subject)
    return subjects


def _pick(telling: _Telling, title: str, kind: str) -> list[Excerpt]:
    """Where a session holds many visits of a kind, the one that earned the title."""
    excerpts, visits = telling.excerpts(title, kind), telling.story.players
    if title == "last":
        return [each for each in excerpts if visits[each.player].ending == UNFINISHED][:1]
    if telling.cut and len(excerpts) > 1:
        return []
    excerpts.sort(key=lambda each: visits[each.player].net, reverse=title == "best")
    return excerpts[:1]


def _tell_log(
    replay: Replay, rulebook: Rulebook, firsts: int, others: set[int]
) -> tuple[dict[int, _Telling], int | None]:
    """The first sessions and some others; and the one in which the log fails, if any."""
    told: dict[int, _Telling] = {}
    last, most = None, min(_EVENTS_A_SESSION, 2 * _EVENTS_A_PAGE // (firsts + len(others)))
    for number, heard in groupby(replay._events(), lambda event: event.session):
        if number not in replay._sessions:
            last = number
        if len(told) < firsts or number in others or number == last:
            try:
                told[number] = _tell(rulebook, number, most, _reader(heard))
            except Fault:
                raise replay._changed() from None
        if replay.ok and len(told) >= firsts and others <= told.keys():
            break
    if not others <= told.keys():
        raise replay._changed()
    return told, last


def _reader(heard: Iterable[events.Event]) -> Callable[[events.Recorder], None]:
    def read(hear: events.Recorder) -> None:
        for event in heard:
            hear(event)

    return read
