"""Plays a log's sessions again, with only what is asked changed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

import attrs
import msgspec
import numpy as np

from agents import events
from agents.player import Player
from agents.rules import SPANS, TERMS_IN_CHIPS
from agents.strategies import Charted
from agents.table import Pace
from agents.visit import Ending, Visit
from games.errors import HouseEdgeError, InputError
from games.money import to_credits
from houseedge.casino.one_table import play_table, table_header
from houseedge.casino.sessions import MemoryLoggingPlayer
from houseedge.casino.story import Story, StoryBuilder
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.loop import Loop
from houseedge.engines.rounding import chip_needed
from houseedge.family import family_of
from houseedge.inputs.chips import chip_for_amounts, typed_amounts
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import UNLIMITED, SetupOptions, given
from houseedge.inputs.rules import USUAL_CHIP
from houseedge.inputs.setups import Setup, read_setup
from houseedge.inputs.strategies import StrategyLike, keyword, read_recipe
from houseedge.inputs.visits import read_visit
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.schema import Header
from houseedge.logs.audited import AuditedLog
from houseedge.logs.logged_strategies import (
    has_logged_call,
    kind_named,
    logged_recipe,
    namesakes,
    not_in_log,
    other_name,
)
from houseedge.logs.places import Place, logged_game
from houseedge.logs.stand_ins import LastRound, NotingStandIn, Role, Stage, StandIn, Timetable
from houseedge.logs.visits import LoggedSession, LoggedVisit
from houseedge.stats.columns import DRAWDOWN, NET, STAKED
from houseedge.stats.sample import SessionRows
from houseedge.stats.sampled import RowKeeper
from houseedge.stats.tally import Tallies

_NO_END = 10**15
_AT_THE_CONSOLE = "person"
_ENDS = ("rounds", *SPANS, "stop_win", "stop_loss")
_LIMITS = {"stop_win": None, "stop_loss": None, "table_max": None, "table_min": 1}
"""The options for which None means no limit, and what that is in a log."""
_MAX_SETUPS = 1000
_AMOUNTS = [NET, STAKED, DRAWDOWN]
_REMEDY = "run the model or the floor again with the change, or name a table to seat a newcomer"


class PlayedVisit(NamedTuple):
    player: str
    setup: Setup
    visit: Visit
    ran_out: bool = False
    """Whether it ended only because the log does."""


class Rerun:
    """Plays on the terms of one kind of player, but for the `options` given.

    A log ends where its players left. Where it can, the seed gives the rolls that would have
    followed, so that one player's ruin does not cut another's session short. At cards, it is the
    shuffles that are the same, as other play takes other cards from them.

    A `trial` is played only to compare its results with the log's, so its name is not checked.
    """

    def __init__(
        self,
        log: AuditedLog,
        place: Place,
        strategy: StrategyLike | None = None,
        game: GameLike | None = None,
        options: SetupOptions | None = None,
        trial: bool = False,
    ) -> None:
        self.log, self.place, self._strategy = log, place, strategy
        rules, table, header, options = log.rules, place.table, log.rules.header, options or {}
        self._lifted = {
            name: none for name, none in _LIMITS.items() if options.get(name, 0) is None
        }
        self._options = options = given(options, SetupOptions)
        self._game = logged_game(rules, table, game, options.get("rule"))
        if self._game._meter and header.tables[table].own_rolls:
            raise InputError(f"other players' bets may have fed the jackpot too; {_REMEDY}")
        self._own_game = None if game is None else self._game
        # A card game that is rebuilt from its outcomes cannot deal, so the seed is no use to it.
        self.deals = rules.cards[table] is not None and self._game is not rules.games[table]
        self._is_timed = header.tables[table].pace is not None

        terms = self._without_lifted(log.terms[place.kind])
        has_end = any(getattr(terms, name) or name in options for name in _ENDS)
        self._goes_on = _would_go_on(log, place.kind, has_end)
        self._is_plain = self.is_seeded(table) and self._goes_on and not self._has_a_past()
        """Whether the seed and one setup are all there is to a session, as in `simulate`."""

        self._replaced = [keyword(name) for name in (*options, *options.get("param", ()))]
        self._meant = None
        if strategy is None or "of" not in self._replaced:
            self._meant = kind_named(log, strategy, place.kind, table)
        self._is_rebuilt = strategy is None or bool(self._meant and log.terms[self._meant].built_in)
        self.setup = self._first_setup(trial)
        self._setups: dict[bytes, Setup] = {}
        if place.is_newcomer:
            _refuse_varied_terms(log, place.kind, {*options, *self._lifted})
        by_loop = self._is_plain and self.setup.bank is None and not rules.streams[table]
        self.engine = "loop" if by_loop else "agents"
        self.checks = StrategyChecks([self.setup])
        self._loop = Loop(self.setup, header.seed or 0)

    def is_seeded(self, table: int) -> bool:
        """Whether the seed gives what would have come after the logged rolls."""
        seeded = self.log.rules.header.seed is not None and table not in self.log.chosen_rolls
        return seeded and (self.deals or not self.log.rules.cards[table])

    def _has_a_past(self) -> bool:
        """Whether visits differed in more than their rolls, or a model may have had a hand."""
        log, kind, table = self.log, self.place.kind, self.place.table
        cards, entry = log.rules.cards[table], log.rules.header.tables[table]
        in_company = sum(table in each for each in log.tables_of.values()) > 1
        return bool(
            self._is_timed
            or self.place.is_newcomer
            or entry.own_rolls
            or (cards and cards.spot_wagers and in_company)
            or log.varied[kind]
            or kind in log.eventful | log.repeated
            or log.tallies[kind].sessions < len(log.sessions)
        )

    # The setups

    def _first_setup(self, trial: bool) -> Setup:
        """It has a name of the log's only if it is that strategy."""
        log, meant = self.log, self._meant
        setup = self._read(log.terms[self.place.kind])
        namesake = None if trial else meant or next(iter(namesakes(log, setup.name)), None)
        bare = bool(meant and not self._is_rebuilt and self._keeps("on", "stake", "param"))
        is_logged = namesake is not None and self._is_logged(setup, namesake, bare)
        if namesake and not (is_logged and log.terms[namesake].arguments is not None):
            setup = attrs.evolve(setup, name=other_name(setup.strategy, log, log.terms[namesake]))
        if self._chip_may_change and not is_logged:
            # The logged chip suited the logged bets, and these may need a finer one.
            setup = setup.with_chip(chip_needed(setup))
        return setup

    def _setup_on(self, terms: events.Terms) -> Setup:
        """For one visit, as a floor or a model may give each its own terms."""
        if terms == self.log.terms[self.place.kind]:
            return self.setup
        if (key := msgspec.json.encode(terms)) not in self._setups:
            if len(self._setups) >= _MAX_SETUPS:
                self._setups.clear()
            setup = self._read(terms).with_chip(self.setup.rules.chip)
            self._setups[key] = attrs.evolve(setup, name=self.setup.name)
        return self._setups[key]

    def _read(self, terms: events.Terms) -> Setup:
        log, meant, recipe = self.log, self._meant or self.place.kind, cast(Any, self._strategy)
        if self._is_rebuilt:
            own = meant == self.place.kind and not self.place.is_newcomer
            recipe = logged_recipe(log, meant, self._replaced, terms if own else None)
        terms = self._without_lifted(terms)
        logged = self._as_options(terms)
        if not self._is_rebuilt and (charting := family_of(self._game).chart_options(terms)):
            # Another strategy plays by the logged chart too, unless it is charted itself.
            kind = read_recipe(recipe, self._options.get("param", {}))[0].kind
            if not issubclass(kind if isinstance(kind, type) else type(kind), Charted):
                logged |= charting
        if self._chip_may_change:
            logged["chip"] = chip_for_amounts(typed_amounts(self._options), log.rules.chip)
        merged = cast(SetupOptions, {**logged, **self._options, "rule": None})
        if self._is_plain or not self._keeps("stake", "param", "table_min", "chip"):
            setup = read_setup(self._game, recipe, merged, logged["bank"])
        else:  # a casino seats players whose stakes are under its minimum, and raises them
            chips = int(log.rules.chip / logged["chip"])
            setup = read_visit(self._game, recipe, merged, terms.table_min * chips)[0]
            bank = log.rules.header.bank
            setup = attrs.evolve(setup, bank=None if bank is None else bank * chips)
        if setup.rules.rounds == _NO_END:
            return attrs.evolve(setup, rules=attrs.evolve(setup.rules, rounds=None))
        return setup

    def _keeps(self, *options: str) -> bool:
        return self._options.keys().isdisjoint(options)

    @property
    def _chip_may_change(self) -> bool:
        return self._keeps("chip") and not USUAL_CHIP % self.log.rules.chip

    def _without_lifted(self, terms: events.Terms) -> events.Terms:
        return msgspec.structs.replace(terms, **self._lifted)

    def _as_options(self, terms: events.Terms) -> dict[str, Any]:
        chip, bank = self.log.rules.chip, self.log.rules.header.bank
        chips = {name: getattr(terms, name) for name in TERMS_IN_CHIPS} | {"bank": bank}
        return {
            **{name: UNLIMITED if n is None else to_credits(n, chip) for name, n in chips.items()},
            "chip": chip,
            "rounds": terms.rounds or (UNLIMITED if self._is_plain else _NO_END),
            **{name: getattr(terms, name) for name in SPANS},
            "when_short": terms.when_short,
            "when_capped": terms.when_capped,
            "count": terms.count if self.deals else None,
        }

    def _is_logged(self, setup: Setup, kind: str, bare: bool) -> bool:
        """A `bare` name or class stands for the logged arguments, so it is refused without them."""
        terms = self.log.terms[kind]
        if terms.arguments is None:  # an old log, so only the play can tell
            fitting = same = bare and self._plays_as_logged(setup, kind)
        else:
            fitting = has_logged_call(setup.strategy, terms)
            # A log holds no code, so only the play can show that a user's has been edited.
            same = fitting and (terms.built_in or self._plays_as_logged(setup, kind))
        if bare and not fitting:
            raise not_in_log(terms)
        return same

    def _plays_as_logged(self, setup: Setup, kind: str) -> bool:
        """Whether the strategy gives the kind's logged results, on its logged terms."""
        if kind not in self.log.tallies:
            return True
        try:
            again = self._unchanged(kind, setup.strategy)
            return again.first_to_differ(again.play()[0]) is None
        except HouseEdgeError:  # the logged one did not fail on these terms
            return False

    def _unchanged(self, kind: str, strategy: StrategyLike | None = None) -> "Rerun":
        place = Place(kind, min(self.log.tables_of[kind]))
        return Rerun(self.log, place, strategy, self._own_game, trial=True)

    @cached_property
    def _control(self) -> "Rerun | None":
        """The logged play with nothing changed, if the log holds all of its strategies."""
        log, kind = self.log, self.place.kind
        known = log.terms[kind].built_in and "built_in" not in log.varied[kind]
        return self._unchanged(kind) if known and not self.place.is_newcomer else None

    # Whether the log holds enough

    def refuse_unrepeatable(self) -> None:
        """A model can have a hand in ways that a log does not show. Only a control can tell."""
        kind, control = self.place.kind, None if self._is_plain else self._control
        if control and kind not in self.log.repeatable:
            if (session := control.first_to_differ(control.play()[0])) is not None:
                raise InputError(
                    f"the log does not hold all that decided the play of {kind} in session "
                    f"{session}, such as a refused bet or a bank shared with others; {_REMEDY}"
                )
            self.log.repeatable.add(kind)
        if kind in self.log.paid and not self.place.is_newcomer:
            self._refuse_unknown_transfers()

    def _refuse_unknown_transfers(self) -> None:
        sessions = (logged for _, logged in self._sessions() if logged)
        paid = any(v.paid_for_play for each in sessions for v in self._logged_visits(each))
        if paid and self.first_to_differ(self.play()[0]) is not None:
            raise InputError(
                f"{self.place.kind} had transfers, and a log cannot tell what those would have "
                f"been after other play; {_REMEDY}"
            )

    def paired(self, rows: SessionRows) -> tuple[SessionRows, SessionRows]:
        """The new visits and the logged ones, of the sessions that both have kept."""
        logged = self.log.rows[self.place.kind]
        assert rows.labels
        assert logged.labels
        ours, theirs = rows.labels.sessions, logged.labels.sessions
        rows, logged = rows.only(np.isin(ours, theirs)), logged.only(np.isin(theirs, ours))
        both = slice(min(rows.kept.shape[1], logged.kept.shape[1]))
        return rows.only(both), logged.only(both)

    def first_to_differ(self, rows: SessionRows) -> int | None:
        """The first session that is not as logged."""
        rows, logged = self.paired(rows)
        ratio = rows.rules.chip / logged.rules.chip
        ours, theirs = rows.kept.astype(object), logged.kept.astype(object)
        ours[_AMOUNTS] *= ratio.numerator
        theirs[_AMOUNTS] *= ratio.denominator
        differing = np.flatnonzero((ours != theirs).any(axis=0))
        return rows.number(differing[0]) if len(differing) else None

    # The play

    def header(self) -> Header:
        """Unless the seed alone gives the sessions, their rolls count as recorded ones."""
        if not self._is_plain:
            return table_header([self.setup], None)
        header = table_header([self.setup], self.log.rules.header.seed)
        if stream := self.log.rules.streams[self.place.table]:
            header.tables[0] = msgspec.structs.replace(header.tables[0], stream=stream)
        return header

    def play(self, record: events.Recorder | None = None) -> tuple[SessionRows, int]:
        """With the number of visits for which the logged rolls ran out."""
        tallies, keeper, ran_out = Tallies(), RowKeeper(), 0
        for number, logged in self._sessions():
            for player, setup, visit, was_cut in self._visits(number, logged, record):
                tallies.add(number, "", visit, setup.rules.stop_win)
                keeper.add(number, player, visit, setup.rules.bankroll, setup.rules.stop_win)
                ran_out += was_cut
        if not (tally := tallies.by_kind().get("")):
            raise InputError(f"{self.log.path} holds no whole session to play; use a complete log")
        return keeper.rows(self.setup.rules, tally), ran_out

    def story(self, session: int) -> Story:
        """One session, as this strategy would have played it, with notes of its memory."""
        for number, logged in self._sessions(session):
            builder = StoryBuilder(Rulebook(self.header()), number)
            if self._visits(number, logged, builder.hear, noting=True):
                return builder.story()
            raise InputError(f"{self.place.kind} is not in session {number}; choose another")
        raise self.log.no_session(session)

    def _sessions(self, only: int | None = None) -> Iterator[tuple[int, LoggedSession | None]]:
        log = self.log
        if self._is_plain:
            numbers = log.sessions if only is None else [only] * (only in log.sessions)
            yield from ((number, None) for number in numbers)
            return
        for number, heard in log.by_session():
            if number in log.sessions and only in (None, number):
                yield number, LoggedSession(log.rules, number, heard)

    def _visits(
        self,
        session: int,
        logged: LoggedSession | None,
        record: events.Recorder | None,
        noting: bool = False,
    ) -> list[PlayedVisit]:
        setup, rules = self.setup, self.log.rules
        if logged is None:
            if self.engine == "loop" and record is None:
                return [PlayedVisit(setup.name, setup, self._loop.session(session))]
            seed, stream = rules.header.seed or 0, rules.streams[self.place.table]
            player = MemoryLoggingPlayer if noting else Player
            [visit] = play_table([setup], seed, session, record, player=player, stream=stream)
            return [PlayedVisit(setup.name, setup, visit)]
        stage, played = Stage(rules, setup, session, record), []
        for each in self._logged_visits(logged):
            role = self._role(each, self._last_round(session, each))
            visit, last = stage.play(role, NotingStandIn if noting else StandIn), role.last
            closed = last is not None and last.certain and visit.rounds >= last.rounds
            ran_out = visit.ending == Ending.TABLE_CLOSED and not closed
            played.append(PlayedVisit(role.name, role.setup, visit, ran_out))
        return played

    def _logged_visits(self, logged: LoggedSession) -> list[LoggedVisit]:
        kind, table, is_newcomer = attrs.astuple(self.place)
        if is_newcomer:
            return [logged.newcomer(table, kind, self.log.terms[kind])]
        visits = [each for each in logged.visits if each.kind == kind]
        for each in visits:
            if pace := self.log.rules.header.tables[each.table.number].pace:
                Timetable(each, Pace(*pace)).add_later_limits()
        return visits

    def _role(self, visit: LoggedVisit, last: LastRound | None) -> Role:
        in_a_crowd = visit.kind in self.log.repeated
        return Role(
            visit=visit,
            name=visit.player if visit.player and in_a_crowd else self.setup.name,
            setup=self._setup_on(visit.terms),
            seeded=self.is_seeded(visit.table.number),
            deals=self.deals,
            last=last,
            fixed=frozenset({*self._options, *self._lifted}),
        )

    def _last_round(self, session: int, visit: LoggedVisit) -> LastRound | None:
        """Nobody plays past closing time, their own stay, or where a model sent them off."""
        pace, logged = self.log.rules.header.tables[visit.table.number].pace, len(visit.rounds)
        ending, ends = visit.ending, list[LastRound]()
        had_rolls_left = self.is_seeded(visit.table.number) or visit.table.in_pieces
        if pace and not (visit.player is None and self.log.repeated):
            ends += Timetable(visit, Pace(*pace)).last_rounds()
        elif ending == Ending.TIME_UP or (ending == Ending.TABLE_CLOSED and had_rolls_left):
            ends.append(LastRound(visit.betting, ending))
        elif self.is_seeded(visit.table.number) and not self._goes_on:
            # An old log does not tell how long a player meant to stay.
            timed = visit.player and self.log.tallies[visit.kind].endings[Ending.TIME_UP]
            more = 0 if timed else len(visit.later)
            ends.append(LastRound(logged + more, Ending.TABLE_CLOSED, certain=False))
        has_a_model = pace or self.log.on_a_floor
        if ending == Ending.LEFT and has_a_model and not self._chose_to_leave(session, visit):
            ends.insert(0, LastRound(visit.betting, ending))
        return min(ends, key=lambda end: end.rounds, default=None)

    def _chose_to_leave(self, session: int, visit: LoggedVisit) -> bool:
        """Whether it was the logged strategy's own wish, which binds no other."""
        if (control := self._control) is None:
            return visit.left_when_asked
        role = control._role(visit, LastRound(len(visit.rounds) + 1, Ending.TABLE_CLOSED))
        return Stage(self.log.rules, control.setup, session).play(role).ending == Ending.LEFT


def _refuse_varied_terms(log: AuditedLog, kind: str, replaced: set[str]) -> None:
    """One session's terms must not stand for another's. A crowd has its kind's first terms."""
    varied = log.varied[kind] & SetupOptions.__annotations__.keys() - replaced
    if varied and kind not in log.repeated:
        names = " and ".join(sorted(varied))
        raise InputError(f"the {names} of {kind} changed between sessions; give the {names} to use")


def _would_go_on(log: AuditedLog, kind: str, has_end: bool) -> bool:
    """With no closing time to go by: whether the table would have rolled on for one who stayed."""

    def ended(*endings: Ending) -> bool:
        return any(tally.endings[each] for tally in log.tallies.values() for each in endings)

    if (log.on_a_floor and log.repeated) or ended(Ending.TABLE_CLOSED, Ending.TIME_UP):
        return False
    # Where it was the player's own wish that ended a session, as at the console, the log does.
    return has_end or not (kind == _AT_THE_CONSOLE or ended(Ending.LEFT))
