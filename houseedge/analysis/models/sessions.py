"""A user's model of a casino, played session by session. It travels to workers as a job."""

import inspect
import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

import attrs
import msgspec
import numpy as np

from agents import events
from agents.events import Recorder
from agents.isolation import differs
from agents.origins import is_ours
from agents.player import Player, seat_of
from agents.rules import Rules, TypedStakes
from agents.shoe import StackedShoe
from agents.strategy import Strategy
from agents.table import MINUTE, Seat
from agents.visit import Ending, Visit
from games.description import describe
from games.errors import InputError
from games.game import Game
from games.money import Number
from houseedge.analysis.models.collecting import NO_VISIT, Collected
from houseedge.casino.casino import Casino
from houseedge.casino.clock import ModelError
from houseedge.casino.samples import SampleLog
from houseedge.display.blocks import Message, Wording
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.independence import Independence
from houseedge.engines.rounding import chip_needed, typed_stakes, watching
from houseedge.inputs.chips import asking_for_the_chip, require_chip
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.models import model_name, stated_parameters
from houseedge.inputs.setups import Setup, chip_for_strategy
from houseedge.journal.header import new_header, terms_of, with_hours
from houseedge.journal.schema import Header, ModelEntry, Terms
from houseedge.stats.caveats import Caveats
from houseedge.stats.columns import as_columns
from houseedge.stats.measures import Measures, VisitMeasure, measure_means, measured, merged
from houseedge.stats.tally import Moments, Tallies, Tally

Furnish = Callable[[Casino], object]
SESSIONS_A_CHUNK = 10
Games = dict[Hashable, tuple[Game, object]]
"""Those that are already built. The cells of a sweep share them."""
_MAX_GAMES = 64
_TRIALS = 20
"""How many sessions are played again, if the model has changed a global."""
_CHIPS_DIFFER = "the chip differs from one session to another; pass the same chip= to all"


@attrs.frozen
class Totals:
    """Of some sessions, in chips. Players go by kind."""

    chip: Fraction
    players: Mapping[str, Tally]
    transfers: Mapping[str, Moments]
    house: Tally
    house_transfers: Moments
    measures: Measures
    visit_measures: Mapping[tuple[str, str], VisitMeasure]
    """By the player's kind and the measure's name."""
    firsts: Mapping[str, tuple[str, Rules]]
    """The game and the terms of the first visit of each kind."""
    repeated: frozenset[str]
    turned_away: int
    caveats: Mapping[str, Caveats]
    chips_needed: Mapping[str, Fraction]
    """By the first player of each strategy, if nobody chose the chip."""
    collected: Collected
    """Adding takes over that of the earlier totals, which are then of no more use."""

    @property
    def house_rules(self) -> Rules:
        """The house plays by none. These serve to give its rows the chip, and no goal."""
        return attrs.evolve(next(iter(self.firsts.values()))[1], stop_win=None)

    def fingerprint(self) -> dict[str, Moments]:
        """Sums that come out the same whenever these sessions are played."""
        players = {f"player {kind}": tally.net for kind, tally in self.players.items()}
        measures = {f"measure {name}": sums for name, sums in self.measures.items()}
        visits = {f"visits {key}": each.values for key, each in self.visit_measures.items()}
        return {"house": self.house.net, **players, **measures, **visits}

    def __add__(self, later: "Totals") -> "Totals":
        if later.chip != self.chip:
            raise InputError(_CHIPS_DIFFER)
        return Totals(
            self.chip,
            merged(self.players, later.players),
            merged(self.transfers, later.transfers),
            self.house + later.house,
            self.house_transfers + later.house_transfers,
            merged(self.measures, later.measures),
            merged(self.visit_measures, later.visit_measures),
            {**later.firsts, **self.firsts},
            self.repeated | later.repeated,
            self.turned_away + later.turned_away,
            {
                kind: _one_of_each(found)
                for kind, found in merged(self.caveats, later.caveats).items()
            },
            {**later.chips_needed, **self.chips_needed},
            self.collected.followed_by(later.collected),
        )


def _one_of_each(caveats: Sequence[Message[Wording]]) -> Caveats:
    first: dict[Wording, Message[Wording]] = {}
    for caveat in caveats:
        first.setdefault(caveat.kind, caveat)
    return tuple(first.values())


class Model:
    """`furnish` is called once for each session, on an empty casino.

    `usual_chip` is the chip if neither the user nor the first table's game chooses one.
    """

    def __init__(
        self,
        furnish: Furnish,
        seed: int,
        hours: Number | None,
        chip: Number | None,
        usual_chip: Fraction,
        games: Games | None = None,
    ) -> None:
        self.furnish, self.seed = furnish, seed
        self.name, self.param = model_name(furnish), stated_parameters(furnish)
        self._hours, self._chip, self._usual_chip = hours, chip, usual_chip
        self._games = {} if games is None else games
        self._header: Header | None = None
        self._first: _ModelCasino | None = None
        self._independence = Independence()
        self._has_played = False
        self._checks = StrategyChecks(of_model=self._independence)
        self._reported: set[str] = set()
        self._typed: dict[str, TypedStakes | None] = {}
        self._chips_needed: dict[str, Fraction] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.furnish, self.seed, self._hours, self._chip, self._usual_chip
        return Model, arguments, {"_header": self._header}

    def header(self) -> Header:
        """The tables and the players of session 0, as the model function leaves them."""
        if self._header is None:
            self._furnish(casino := self._new_casino(0, recorded=True))
            self._first = casino
            players: dict[str, Terms] = {}
            for player in casino.players.values():
                players.setdefault(player.kind, _terms(player))
            tables = {table.name: table.game for table in casino.tables}
            header = new_header(self.seed, casino.chip, casino._reserve(), tables, players)
            header = with_hours(header, ((t.pace, t.closes) for t in casino._table_states()))
            self._header = msgspec.structs.replace(header, model=ModelEntry(self.name, self.param))
        return self._header

    def play(
        self,
        session: int,
        record: Recorder | None = None,
        logged: bool = True,
        watch: Callable[[Casino], object] | None = None,
    ) -> "_ModelCasino":
        """If its events are `logged`, the session must fit the `header`.

        `watch` is given the casino before play begins.
        """
        header = self.header() if record and logged else None
        furnished, self._first = self._first if session == 0 and record else None, None
        casino = furnished or self._new_casino(session, recorded=record is not None)
        if watch:
            watch(casino)
        with casino._process_state:  # once for both, as it is slow to swap `random`'s state
            if not furnished:
                self._furnish(casino)
            if record:
                casino.start_recording(header, record)
            try:
                casino.run()
            finally:
                casino.flush_log()
        return casino

    def __call__(self, first: int, count: int, record: Recorder | None = None) -> Totals:
        tallies, transfers, firsts = Tallies(), defaultdict(list), dict[str, tuple[str, Rules]]()
        house, paid, measures, chips, turned_away = [], [], [], set(), 0
        collected, of_visits = Collected(), dict[tuple[str, str], VisitMeasure]()
        for session in range(first, first + count):
            with asking_for_the_chip() if self._chip is None else nullcontext():
                casino = self.play(session, record)
            for name in casino.untried.keys() - self._chips_needed.keys():
                self._chips_needed[name] = chip_needed(casino.untried[name])
            seats = [seat for seat in map(seat_of, casino.players.values()) if seat.seated]
            for seat in seats:
                player, paid_in = seat.player, seat.account.transferred
                tallies.add(session, player.kind, seat.visit(), seat.rules.stop_win, paid_in)
                transfers[player.kind].append(paid_in)
                collected.visits.append(session, *casino.visit_row(seat))
                firsts.setdefault(player.kind, (player.table.game.name, seat.rules))
            house.append(casino.house_visit(seats))
            paid.append(-sum(seat.account.transferred for seat in seats))
            with casino._explaining():
                measures.append(measured([casino.measures]))
                of_visits = merged(of_visits, _measure_visits(session, seats, collected))
                collected.add_samples(session, casino._sampler)
            collected.sessions.append(session, *_row(house[-1]), paid[-1], *casino.house_terms())
            for name, value in measure_means(measures[-1]).items():
                collected.measures.append(session, NO_VISIT, name, value)
            chips.add(casino.chip)
            casino.refuse_lost_sharing()
            turned_away += len(casino.players) - len(seats)
        if len(chips) > 1:
            raise InputError(_CHIPS_DIFFER)
        if first + count > 1 and self._independence.is_due():
            self._independence.check(self._results, range(first, first + min(count, _TRIALS)))
        # The trials behind some warnings are made once for each kind.
        new, self._reported = firsts.keys() - self._reported, self._reported | firsts.keys()
        return Totals(
            chips.pop(),
            tallies.by_kind(),
            {kind: Moments.of(np.array(each, object)) for kind, each in transfers.items()},
            Tally.of(first, as_columns(house)),
            Moments.of(np.array(paid, object)),
            reduce(merged, measures),
            of_visits,
            firsts,
            frozenset(tallies.repeated),
            turned_away,
            {kind: self._checks.caveats(kind) for kind in firsts if kind in new},
            dict(self._chips_needed),
            collected,
        )

    def _results(self, session: int) -> object:
        casino = self.play(session)
        seats = [seat for seat in map(seat_of, casino.players.values()) if seat.seated]
        visits = [(seat.visit(), repr(seat.player.measures)) for seat in seats]
        return visits, repr(casino.measures), casino._sampler.values

    def _new_casino(self, session: int, recorded: bool) -> "_ModelCasino":
        if not self._has_played:  # no sooner, as watching copies the model's globals
            self._has_played = True
            self._independence.watch("the model", self.furnish)
        casino = _ModelCasino(
            self._watch,
            self._load,
            recorded,
            self._usual_chip,
            self._typed,
            seed=self.seed,
            session=session,
            hours=self._hours,
            chip=self._chip,
        )
        casino._process_state.include(self.furnish)
        return casino

    def _furnish(self, casino: "_ModelCasino") -> None:
        with casino._explaining(), casino._process_state:
            if inspect.isgenerator(self.furnish(casino)):
                raise InputError(
                    "the model function yields; put that in a process, and start it with "
                    "casino.env.process"
                )

    def _load(self, game: GameLike, rule: Mapping[str, Any] | None) -> Game:
        """Building a game takes longer than playing a session of it."""
        if isinstance(game, Game) and not is_ours(type(game).__module__):
            return load_game(game, rule)  # a user's own may have changed since the last session
        key: Hashable = id(game), repr(rule)
        if isinstance(game, str | os.PathLike):
            key = os.fspath(game), repr(rule)
        if key not in self._games:
            if len(self._games) >= _MAX_GAMES:
                self._games.clear()
            self._games[key] = load_game(game, rule), game
        return self._games[key][0]

    def _watch(self, player: Player) -> None:
        if player.kind not in self._checks:
            strategy, rules = player._spec.strategy, seat_of(player).rules
            # A class that is made afresh for each session can carry nothing over.
            is_own = f"{self.name}.<locals>" in type(strategy).__qualname__
            check = self._checks.try_once if is_own else self._checks.watch
            check(Setup(player.table.game, strategy, rules, player.kind))


class _ModelCasino(Casino):
    """Holds its events back until it has been furnished, as a log's header depends on that."""

    def __init__(
        self,
        admitted: Callable[[Player], None],
        load: Callable[[Any, Any], Game],
        recorded: bool,
        usual_chip: Fraction,
        typed: dict[str, TypedStakes | None],
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._recorder = self._hear if recorded else None
        self._admitted, self._loader, self._usual_chip = admitted, load, usual_chip
        self._typed = typed
        self.untried: dict[str, Setup] = {}
        """A trial of each will find the stakes that are written in its code."""
        self._early: list[events.Event] = []
        self._output: Recorder = self._early.append
        self._sample_log: SampleLog | None = None
        self._terms: dict[str, Terms] = {}
        self._originals: dict[Player, object] = {}
        self._arrived: dict[Player, int] = {}
        self._departed: dict[Player, int] = {}

    def house_terms(self) -> tuple[int, int]:
        """The reserve that the house began with, if any, and when the session ended."""
        return self._reserve() or 0, round(self.minutes * MINUTE)

    def visit_row(self, seat: Seat) -> tuple[object, ...]:
        """A row of `Collected.visits`, less the session."""
        player, visit, goal = seat.player, seat.visit(), seat.rules.stop_win
        who = player.name, player.kind, player.table.name, seat.rules.bankroll
        more = seat.account.transferred, goal is not None and visit.net >= goal
        return *who, *_row(visit), *more, self._arrived[player], self._departed[player]

    def house_visit(self, seats: Sequence[Seat]) -> Visit:
        """The session as the house saw it."""
        ledger, rolls = self._ledger, sum(table.round for table in self.tables)
        staked = sum(seat.account.staked for seat in seats)
        ending = Ending.RUIN if ledger.broke else Ending.TABLE_CLOSED
        return Visit(ledger.won, staked, rolls, ledger.drawdown, ending)

    def _load(self, game: GameLike, rule: Mapping[str, Any] | None) -> Game:
        return self._loader(game, rule)

    def _admit(self, player: Player, strategy: object) -> None:
        super()._admit(player, strategy)
        self._admitted(player)
        self._originals[player] = strategy
        seat_of(player).on_arrival.append(partial(self._note_time, self._arrived, player))
        seat_of(player).on_leaving.append(partial(self._note_time, self._departed, player))

    def _note_time(self, times: dict[Player, int], player: Player) -> None:
        times[player] = int(self.env.now)

    def _check_chip(self, setup: Setup) -> Setup:
        if self._chip_is_chosen:
            return setup
        require_chip(chip_for_strategy(setup.game, setup.strategy, {}, self.chip), self.chip)
        self.untried.setdefault(setup.name, setup)
        if setup.name not in self._typed:
            self._typed[setup.name] = typed_stakes(setup)
        return watching(setup, self._typed[setup.name])

    def refuse_lost_sharing(self) -> None:
        """Once the session is over: refuse a change to what two strategies were both given."""
        holders: dict[int, list[tuple[Player, str]]] = defaultdict(list)
        for player, original in self._originals.items():
            for name, value in vars(original).items() if _has_state(original) else ():
                if isinstance(value, list | dict | set | deque) or _has_state(value):
                    holders[id(value)].append((player, name))
        for held in holders.values():
            if len({id(self._originals[player]) for player, _ in held}) > 1:
                for player, name in held:
                    given = vars(self._originals[player])[name]
                    now = getattr(player.strategy, name, None)
                    if not isinstance(given, Strategy) and differs(given, now):
                        raise ModelError(
                            f"{player.name}'s strategy changes its {name}, which was also given "
                            "to another, but each player has a copy; to share it, keep it on the "
                            "casino, or else give each their own"
                        )

    def start_recording(self, header: Header | None, record: Recorder) -> None:
        now = (
            [(table.name, _described(table.game)) for table in self.tables],
            str(self.chip),
            self._reserve(),
        )
        if header and now != (
            [(table.name, table.game) for table in header.tables],
            header.chip,
            header.bank,
        ):
            raise ModelError(
                f"session {self.session} has other tables, or another chip or reserve, than "
                "session 0; a log needs the same in all, so run without one"
            )
        self._sample_log = SampleLog(self._sampler, self.session, self._attendance.is_empty, record)
        self._output, self._terms = self._sample_log.hear, dict(header.players if header else {})
        for table in self._table_states():
            if table.last_round is not None or isinstance(table.shoe, StackedShoe):
                record(events.ChosenRolls(0, self.session, table.number, 0))
            if header and table.closes != header.tables[table.number].closes:
                record(events.Closing(0, self.session, table.number, 0, table.closes))
        for event in self._early:
            record(event)

    def flush_log(self) -> None:
        if self._sample_log:
            self._sample_log.flush()

    def _hear(self, event: events.Event) -> None:
        if type(event) is events.Arrival:
            terms = _terms(self.players[event.player], event.credit)
            if self._terms.get(event.kind) != terms:
                self._terms[event.kind] = terms
                self._output(events.NewTerms.before(event, terms))
        self._output(event)


def _measure_visits(
    session: int, seats: Sequence[Seat], collected: Collected
) -> dict[tuple[str, str], VisitMeasure]:
    """The players' own measures, which are also added to the `collected` rows."""
    found: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
    for place, seat in enumerate(seats):
        for name, value in seat.player.measures.items():
            if value is not None:
                found[seat.player.kind, str(name)][place] = value
    sums = {}
    for (kind, name), values in found.items():
        sums[kind, name], numbers = VisitMeasure.of_session(name, values.values())
        for place, number in zip(values, numbers, strict=True):
            collected.measures.append(session, place, f"{kind}.{name}", number)
    return sums


def _row(visit: Visit) -> tuple[object, ...]:
    return visit.net, visit.staked, visit.rounds, visit.drawdown, visit.ending.label


def _has_state(thing: object) -> bool:
    return hasattr(thing, "__dict__") and not isinstance(thing, type)


_described = lru_cache(maxsize=_MAX_GAMES)(describe)


def _terms(player: Player, granted: int | None = 0) -> Terms:
    """A bank may grant less credit than the terms ask for. If it grants more, they say so."""
    rules, asked = seat_of(player).rules, seat_of(player).credit_asked
    credit = None if granted is None or asked is None else max(granted, asked)
    return msgspec.structs.replace(terms_of(player.strategy, rules), credit=credit)
