"""`replay`: rebuild and audit a run from its log alone."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Unpack

import attrs

from agents.events import Event
from agents.rules import Ending
from games.errors import InputError, quote, suggest
from games.money import Amount, plain, to_credits, whole
from houseedge.files import expanded
from houseedge.journal.audit import Audit
from houseedge.journal.books import Rulebook
from houseedge.journal.faults import Cut, Fault
from houseedge.journal.reading import Log, open_log
from houseedge.journal.rerun import Rerun, rolls_at
from houseedge.journal.schema import Header
from houseedge.journal.spans import Spans
from houseedge.journal.story import Narrator, Story
from houseedge.journal.visits import Tallies
from houseedge.loading import GameLike
from houseedge.options import FilePath, SetupOptions, given
from houseedge.report.notebook import Shown
from houseedge.strategy_loading import StrategyLike
from houseedge.summary import Summary, figures
from houseedge.tally import Tally


@attrs.frozen(kw_only=True, repr=False)
class Replay(Shown):
    """What a log holds up to its first bad line, and the audit's verdict.

    `players` has a summary for each kind of player who finished a session. `problem` says what
    is wrong at `line` of `file`, which is the log or one of its parts. `incomplete` means that the
    log is sound but stops early. `unfinished` gives the balance of each player seated at that
    point. `header` is None if it could not be read.
    """

    log: Path
    ok: bool
    incomplete: bool = False
    problem: str | None = None
    file: Path | None = None
    line: int | None = None
    events: int = 0
    house_net: Amount = 0
    players: Mapping[str, Summary] = attrs.Factory(dict)
    unfinished: Mapping[str, Amount] = attrs.Factory(dict)
    warnings: tuple[str, ...] = ()
    header: Header | None = None
    _tallies: Mapping[str, Tally] = attrs.field(factory=dict, eq=False)
    """In chips, for each of `players`. The worst and best session go by the log's numbers."""
    _rules: Rulebook | None = attrs.field(default=None, eq=False)
    _sessions: Spans = attrs.field(factory=Spans, eq=False)
    _on_a_floor: bool = False
    _tables_of: Mapping[str, set[int]] = attrs.field(factory=dict, eq=False)

    @property
    def summary(self) -> Summary | None:
        """The summary of the first kind of player, if any finished a session."""
        return next(iter(self.players.values()), None)

    @property
    def session_numbers(self) -> Iterator[int]:
        """The sessions that the log holds whole, in ascending order."""
        return iter(self._sessions)

    def session(self, number: int) -> Story:
        """One session, round by round, as far as it passed the audit."""
        return self.sessions([number])[0]

    def sessions(self, numbers: Iterable[int]) -> list[Story]:
        """Several sessions, in one pass over the log."""
        wanted = [whole(number, "the session's number") for number in numbers]
        stories, missing = {}, set(wanted)
        for number, events in groupby(self._events() if wanted else (), lambda e: e.session):
            if number in missing:
                narrator = Narrator(self._readable(), number)
                try:
                    for event in events:
                        narrator.hear(event)
                except Fault:
                    raise self._changed() from None
                stories[number] = narrator.story()
                missing.remove(number)
            if not missing:
                break
        if missing:
            raise self._no_session(min(missing))
        return [stories[number] for number in wanted]

    def play(
        self,
        strategy: StrategyLike,
        *,
        player: str | None = None,
        table: str | None = None,
        game: GameLike | None = None,
        **options: Unpack[SetupOptions],
    ) -> Summary:
        """Play another strategy on the logged rolls, on the terms that the log's player had.

        Options such as `bankroll` replace those terms. `player` and `table` choose among several
        in the log. `game` is for a strategy that needs your own game's class.
        """
        rerun, tallies = self._rerun(strategy, player, table, game, options), Tallies()
        setup, longer = rerun.setup, 0
        for number, rolls in rolls_at(rerun.table, self._events()):
            if number in self._sessions:
                visit = rerun.visit(number, rolls)
                longer += visit.rounds > len(rolls)
                tallies.add(number, setup.name, visit)
        if not (tally := tallies.by_kind().get(setup.name)):
            raise InputError(f"{self.log} holds no whole session to play; use a complete log")
        notes, reason = [], "it played on the logged rolls"
        if longer:
            reason += f", and on the seed's next ones where it outlasted them ({longer:,} times)"
        if cut := tally.endings[Ending.TABLE_CLOSED]:
            notes.append(f"the logged rolls ran out in {cut:,} of {tally.net.count:,} sessions")
        names = setup.game.name, setup.name, rerun.engine, reason
        return _summary(*names, self._readable().header.seed, tally, setup.rules.chip, notes)

    def _story_with(
        self,
        number: int,
        strategy: StrategyLike,
        player: str | None,
        table: str | None,
        options: Mapping[str, Any],
    ) -> Story:
        """One session as another strategy would have played it."""
        rerun = self._rerun(strategy, player, table, None, options)
        for session, rolls in rolls_at(rerun.table, self._events()):
            if session == number:
                return rerun.story(number, rolls)
        raise self._no_session(number)

    def _rerun(
        self,
        strategy: StrategyLike,
        player: str | None,
        table: str | None,
        game: GameLike | None,
        options: Mapping[str, Any],
    ) -> Rerun:
        rules = self._readable()
        kinds, tables = list(rules.header.players), [entry.name for entry in rules.header.tables]
        if table is None and len(tables) > 1:
            raise InputError(f"the log has several tables, so name one; {suggest('', tables)}")
        goes_on = rules.header.seed is not None and not self._on_a_floor
        number, checked = _position(table, tables, "table"), given(options, SetupOptions)
        kinds.sort(key=lambda kind: number not in self._tables_of.get(kind, ()))
        kind = kinds[_position(player, kinds, "kind of player")]
        return Rerun(rules, number, kind, goes_on, strategy, game, checked)

    def _events(self) -> Iterator[Event]:
        """The events that passed the audit, read again."""
        self._readable()
        try:
            with open_log(self.log) as log:
                if log.header != self.header:
                    raise self._changed()
                yield from islice((e for batch in log.batches() for e in batch.events), self.events)
        except Fault:
            raise self._changed() from None

    def _readable(self) -> Rulebook:
        if self._rules is None:
            raise InputError(f"{self.problem}; use an undamaged log")
        return self._rules

    def _changed(self) -> InputError:
        return InputError(f"{self.log} has changed since it was audited; replay it again")

    def _no_session(self, number: int) -> InputError:
        before = "" if self.ok else f" before line {self.line}"
        return InputError(
            f"{self.log} has no session {number}{before}; the whole ones are: {self._sessions!r}"
        )

    def to_dict(self) -> dict[str, Any]:
        """The verdict, with the keys of `summary` beside it. They are null if there is none."""
        blank = dict.fromkeys(field.name for field in attrs.fields(Summary))
        blank |= {"sessions": 0, "seed": self.header and self.header.seed}
        top = self.summary.to_dict() if self.summary else blank
        return {
            "ok": self.ok,
            "incomplete": self.incomplete,
            "problem": self.problem,
            "file": self.file and str(self.file),
            "line": self.line,
            "events": self.events,
            "house_net": plain(self.house_net),
            "unfinished": {name: plain(balance) for name, balance in self.unfinished.items()},
            **top,
            "warnings": [*self.warnings, *(top["warnings"] or [])],
            "players": {kind: summary.to_dict() for kind, summary in self.players.items()},
        }

    def show(self) -> None:
        from houseedge.journal.telling import print_problems, print_replay

        print_replay(self)
        print_problems(self)

    def __repr__(self) -> str:
        verdict = "ok" if self.ok else "incomplete" if self.incomplete else f"bad line {self.line}"
        return f"<Replay of {self.log.name}: {self.events:,} events, {verdict}>"


def _position(name: str | None, names: list[str], what: str) -> int:
    if name is not None and name not in names:
        raise InputError(f"the log has no {what} {quote(name)}; {suggest(name, names)}")
    return 0 if name is None else names.index(name)


def replay(log: FilePath) -> Replay:
    """Rebuild every balance and the summary from a log, and audit it against its own header.

    A damaged or incomplete log gives a `Replay` that is not `ok`. Only a file that is no log, or
    cannot be read, raises `InputError`.
    """
    path = expanded(log)
    try:
        with open_log(path) as opened:
            return _audited(opened)
    except Fault as fault:
        return Replay(log=path, **_verdict(fault))


def _verdict(fault: Fault | None) -> dict[str, Any]:
    if fault is None:
        return {"ok": True}
    where = {"problem": str(fault), "file": fault.file, "line": fault.line}
    return {"ok": False, "incomplete": isinstance(fault, Cut), **where}


def _audited(log: Log) -> Replay:
    rules, tallies = Rulebook.of(log), Tallies()
    audit = Audit(rules, tallies.departed)
    count, fault = audit.follow_log(log)
    found, notes, players = tallies.by_kind(), [], {}
    if audit.on_a_floor:
        notes.append("visits in one night share their rolls, so the intervals are too narrow")
    if max(audit.sessions, default=-1) >= len(audit.sessions):
        notes.append("the log holds chosen sessions, which need not be a fair sample")
    for kind in filter(found.__contains__, rules.header.players):
        game = rules.games[min(tallies.tables[kind])].name
        names = game, kind, "agents", "they wrote this log"
        players[kind] = _summary(*names, rules.header.seed, found[kind], rules.chip, notes)
    return Replay(
        log=log.path,
        **_verdict(fault),
        events=count,
        house_net=to_credits(audit.house, rules.chip),
        players=players,
        unfinished={
            name: to_credits(seat.balance, rules.chip) for name, seat in audit.seats.items()
        },
        warnings=tuple(
            f"{game.name} has too many states to log its rules: rolls and payouts were not checked"
            for game in rules.games
            if not game.layouts
        ),
        header=rules.header,
        tallies=found,
        rules=rules,
        sessions=audit.sessions,
        on_a_floor=audit.on_a_floor,
        tables_of=tallies.tables,
    )


def _summary(
    game: str,
    strategy: str,
    engine: str,
    reason: str,
    seed: int | None,
    tally: Tally,
    chip: Fraction,
    notes: list[str],
) -> Summary:
    try:
        found = figures(tally, chip)
    except OverflowError:
        raise InputError("the log's amounts are too large to summarise; query it instead") from None
    found["warnings"] = (*notes, *found["warnings"])
    return Summary(
        game=game, strategy=strategy, engine=engine, engine_reason=reason, seed=seed, **found
    )
