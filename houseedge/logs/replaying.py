"""`replay`: rebuild and audit a run from its log alone."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

import attrs

from agents.rules import Rules
from games.errors import InputError, quote, suggest
from games.money import Amount, plain, show, to_credits
from houseedge.casino.story import Story
from houseedge.display.blocks import Block, Message, Notice
from houseedge.display.numbers import amount, counted, signed
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable, as_json
from houseedge.files.paths import FilePath, check_outputs, expanded
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import LogTarget, SetupOptions, Work
from houseedge.inputs.rules import rules_in_words
from houseedge.inputs.strategies import StrategyLike
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.header import rules_of
from houseedge.journal.reading import open_log
from houseedge.journal.schema import BadLine, Header, Truncated
from houseedge.logs.audited import AuditedLog
from houseedge.logs.page import log_page
from houseedge.logs.places import place_in
from houseedge.logs.reruns import Rerun
from houseedge.logs.what_if import WhatIf, what_if
from houseedge.stats.caveats import Caveat, in_words
from houseedge.stats.sample import summarise
from houseedge.stats.sampled import SampledSummary, read_session, session_number
from houseedge.stats.summary import SUMMARY_KEYS, arguments_of, describe_figures, notices
from houseedge.stats.tables import side_by_side


@attrs.frozen(kw_only=True, repr=False)
class Replay(Displayable, Reportable):
    """What a log holds up to its first bad line, and the audit's verdict, from `replay`.

    Attributes:
        log: The log's path.
        ok: Whether the log is complete and passed the audit.
        incomplete: Whether the log is sound but stops early.
        fully_audited: Whether everything could be checked. If not, a warning says what could not.
        problem: What is wrong, or None.
        file: The file with the problem: the log, or one of its parts.
        line: The number of the line with the problem.
        events: How many events were read.
        house_net: The credits that the house won.
        players: A `SampledSummary` for each kind of player who finished a session.
        unfinished: The balance of each player who was seated where the log stops, in credits.
        transfers: The credits that each kind of player was paid apart from bets, less those paid.
        warnings: Reasons to doubt a figure, in words.
        header: The log's first record, with the fields of the log format. None if it could not be
            read.
    """

    log: Path
    ok: bool
    incomplete: bool = False
    fully_audited: bool = True
    problem: str | None = None
    file: Path | None = None
    line: int | None = None
    events: int = 0
    house_net: Amount = 0
    players: Mapping[str, SampledSummary] = attrs.Factory(dict)
    unfinished: Mapping[str, Amount] = attrs.Factory(dict)
    transfers: Mapping[str, Amount] = attrs.Factory(dict)
    warnings: tuple[str, ...] = ()
    header: Header | None = None
    _audited: AuditedLog | None = attrs.field(default=None, eq=False)

    @property
    def summary(self) -> SampledSummary | None:
        """The summary of the first kind of player, if any finished a session."""
        return next(iter(self.players.values()), None)

    @property
    def session_numbers(self) -> Iterator[int]:
        """The sessions that the log holds whole, in ascending order."""
        return iter(self._audited.sessions if self._audited else ())

    def session(self, number: int | str, player: str | None = None) -> Story:
        """The `Story` of one session: by number, or the `"worst"`, `"best"` or `"median"`.

        Those go by the net of `player`, or else of the first kind of player.
        """
        return self.sessions([number], player)[0]

    def sessions(self, numbers: Iterable[int | str], player: str | None = None) -> list[Story]:
        """Several sessions, in one pass over the log."""
        asked = [read_session(number) for number in numbers]
        if player is not None or any(isinstance(each, str) for each in asked):
            asked = [session_number(each, summary_of(self, player)) for each in asked]
        return audited_log(self).stories([int(each) for each in asked]) if asked else []

    def play(
        self,
        strategy: StrategyLike | None = None,
        *,
        player: str | None = None,
        table: str | None = None,
        game: GameLike | None = None,
        log: LogTarget | None = None,
        logger: Any = None,
        overwrite: bool = False,
        **options: Unpack[SetupOptions],
    ) -> WhatIf:
        """Play a player's logged sessions again, with only what is given changed.

        With no strategy, or with the logged one's name, it is the logged strategy with its
        arguments. Options such as `bankroll` or `stake` replace what was logged, and None lifts a
        limit. `player` chooses among several kinds. On a floor, `table` instead seats a newcomer
        there for the night. `game` is for a strategy that needs your own game's class. `log`,
        `logger` and `overwrite` record the new sessions.
        """
        audited, work = audited_log(self), Work(seed=0, log=log, logger=logger, overwrite=overwrite)
        check_outputs({"Log": log}, overwrite, [self.log])
        place = place_in(audited, strategy, player, table)
        logged = None if place.is_newcomer else self.players[place.kind]
        return what_if(Rerun(audited, place, strategy, game, options), logged, work)

    def to_dict(self) -> dict[str, Any]:
        """The verdict, with the keys of `summary` beside it. They are null if there is none."""
        blank = dict.fromkeys(SUMMARY_KEYS)
        blank |= {"sessions": 0, "seed": self.header and self.header.seed}
        top = self.summary.to_dict() if self.summary else blank
        return {
            "ok": self.ok,
            "incomplete": self.incomplete,
            "fully_audited": self.fully_audited,
            "transfers": as_json(self.transfers),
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

    def _page(self) -> Page:
        return log_page(self)

    def _describe(self) -> Iterator[Block]:
        yield from describe_replay(self)
        yield from problems(self)

    def __repr__(self) -> str:
        verdict = "ok" if self.ok else "incomplete" if self.incomplete else f"bad line {self.line}"
        return f"<Replay of {self.log.name}: {self.events:,} events, {verdict}>"


def replay(log: FilePath, *, progress: bool = False) -> Replay:
    """Rebuild every balance and the summary from a log, and audit it against its own header.

    A damaged or incomplete log gives a `Replay` that is not `ok`. Only a file that is no log, or
    cannot be read, raises `InputError`. With `progress`, a terminal shows a bar while a long log
    is read, now or later.
    """
    path = expanded(log)
    try:
        with open_log(path, progress) as opened:
            audited = AuditedLog(opened, progress)
    except BadLine as fault:
        return _failed(Replay(log=path, ok=False), fault)
    rules = audited.rules
    unchecked = list(_unchecked(rules, audited.unrefereed))
    unchecked += (
        Caveat.CHOSEN_ROLLS(table=rules.header.tables[n].name) for n in sorted(audited.chosen_rolls)
    )
    found = Replay(
        log=path,
        ok=True,
        events=audited.count,
        house_net=to_credits(audited.house, rules.chip),
        players={k: _summary(audited, k) for k in audited.terms if k in audited.tallies},
        unfinished={name: to_credits(chips, rules.chip) for name, chips in audited.seated.items()},
        transfers={k: to_credits(n, rules.chip) for k, n in audited.transfers.items() if n},
        fully_audited=not unchecked,
        warnings=in_words(unchecked),
        header=rules.header,
        audited=audited,
    )
    return _failed(found, audited.fault) if audited.fault else found


def _unchecked(rules: Rulebook, unrefereed: set[int]) -> Iterator[Message[Caveat]]:
    tables = zip(rules.games, rules.states, rules.cards, strict=True)
    for number, (game, states, cards) in enumerate(tables):
        if (referee := rules.roll_referee(number)) and referee.on_trust:
            yield Caveat.WINS_ON_TRUST(game=game.name)
        if cards is None and not states:
            yield Caveat.NOT_AUDITED(game=game.name)
        elif cards and cards.referee is None and (cards.deals is None or number in unrefereed):
            unchecked = "the order of the deal, which actions were legal, or the payouts"
            if states:
                unchecked = "the order of the deal, or that each outcome follows from its cards"
            caveat = Caveat.ROUNDS_ON_TRUST if cards.deals else Caveat.CARDS_ON_TRUST
            yield caveat(game=game.name, unchecked=unchecked)


def _failed(found: Replay, fault: BadLine) -> Replay:
    cut, file, line = isinstance(fault, Truncated), fault.file, fault.line
    return attrs.evolve(found, ok=False, incomplete=cut, problem=str(fault), file=file, line=line)


def _summary(log: AuditedLog, kind: str) -> SampledSummary:
    chosen = max(log.sessions, default=-1) >= len(log.sessions)
    caveats = [Caveat.CHOSEN_SESSIONS()] * chosen
    game = log.rules.games[min(log.tables_of[kind])].name
    about = game, kind, "agents", "they wrote this log", log.rules.header.seed
    try:
        summary = summarise(
            log.tallies[kind], log.rules.chip, *about, caveats, bool(log.terms[kind].stop_win)
        )
    except OverflowError:
        raise InputError("the log's amounts are too large to summarise; query it instead") from None
    return SampledSummary(**arguments_of(summary), sample=log.rows[kind])


def summary_of(found: Replay, player: str | None) -> SampledSummary:
    """That of a kind of player, by default the first."""
    if found.summary is None:
        raise InputError(f"no visit ends in {found.log}; use a complete log")
    if player is not None and player not in found.players:
        fix = suggest(player, found.players)
        raise InputError(f"the log has no kind of player {quote(player)}; {fix}")
    return found.summary if player is None else found.players[player]


def audited_log(found: Replay) -> AuditedLog:
    """What lies behind a replay. No attribute, so that it stays out of the public interface."""
    if found._audited is None:
        raise InputError(f"{found.problem}; use an undamaged log")
    return found._audited


def describe_replay(found: Replay, other: WhatIf | None = None) -> Iterator[Block]:
    """The verdict and the figures, or in their place those of a what-if."""
    verdict = "passed" if found.ok else "passed so far" if found.incomplete else "FAILED"
    if found.ok and not found.fully_audited:
        verdict = "passed only in part"
    events = counted(found.events, "event") + ("" if found.ok else f" before line {found.line}")
    sessions = counted(sum(1 for _ in found.session_numbers), "whole session")
    yield f"Audit {verdict}: {events}, {sessions}."
    if found.header is None:
        return
    header, summaries = found.header, list(found.players.values())
    games = ", ".join(dict.fromkeys(table.game["name"] for table in header.tables))
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    yield f"{games}, {rolls}. The house's net: {amount(found.house_net, signed=True)}."
    for kind, total in found.transfers.items():
        yield f"Transfers to {kind}, which count in the net: {signed(total)} in all."
    for player, balance in found.unfinished.items():
        yield f"Still seated: {player}, with {show(balance)} in hand."
    if other:
        yield from other._describe()
        return
    alike: dict[Rules, list[str]] = {}
    for kind, terms in audited_log(found).terms.items():
        alike.setdefault(rules_of(terms, audited_log(found).rules.chip), []).append(kind)
    for rules, kinds in alike.items():
        yield f"{', '.join(kinds)}: {rules_in_words(rules, header.bank)}"
    if summaries:
        yield ""
        yield from side_by_side(summaries) if summaries[1:] else describe_figures(summaries[0])
        yield from notices(summaries)


def problems(found: Replay) -> list[Notice]:
    return [*map(Notice, found.warnings), *[Notice(found.problem, "audit")] * bool(found.problem)]
