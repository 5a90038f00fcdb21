"""A what-if: the logged strategy, or another, on a log's rolls."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, cast

import attrs
import msgspec

from agents import events
from agents.hooks import checked_outcome
from agents.player import Player
from agents.rules import TERMS_IN_CHIPS
from agents.shoe import Shoe, StackedShoe
from agents.streams import Purpose, Rolls, seeded_rolls, session_key
from agents.visit import Ending, Visit
from games.cards.deck import read_cards
from games.cards.game import CardGame
from games.description import fits
from games.errors import HouseEdgeError, InputError, quote, suggest
from games.game import Game, Outcome
from games.money import to_credits
from houseedge.casino.one_table import play_table, table_header
from houseedge.casino.sessions import MemoryLoggingPlayer
from houseedge.casino.story import Story, StoryBuilder
from houseedge.catalog import FAMILIES
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.loop import Loop
from houseedge.engines.rounding import chip_needed
from houseedge.inputs.chips import chip_for_amounts, typed_amounts
from houseedge.inputs.games import BUILT_IN, GameLike, load_game
from houseedge.inputs.options import UNLIMITED, SetupOptions, given
from houseedge.inputs.rules import USUAL_CHIP
from houseedge.inputs.setups import Setup, read_setup
from houseedge.inputs.strategies import StrategyLike, keyword
from houseedge.journal.audit.books import Rulebook
from houseedge.logs.audited import AuditedLog
from houseedge.logs.logged_strategies import (
    has_logged_call,
    kind_named,
    logged_recipe,
    namesakes,
    not_in_log,
    other_name,
)
from houseedge.stats.caveats import Caveat
from houseedge.stats.sample import summarise
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tallies, Tally

_NO_END = 10**15
_AT_THE_CONSOLE = "person"
_ENDS = ("rounds", "stop_win", "stop_loss")
_LIMITS = {"stop_win": None, "stop_loss": None, "table_max": None, "table_min": 1}
"""The options for which None means no limit, and what that is in a log."""


@attrs.frozen
class LoggedPlay:
    """One session's rolls at the table, and its cards if it dealt any.

    Where each seat has its own rolls, they are those of one kind of player, or with None of any:
    in each round, of the first in seat order. `seat` is where the first to arrive sat.
    """

    rolls: list[str]
    cards: list[str]
    seat: int

    @classmethod
    def at(cls, table: int, kind: str | None, session: Iterable[events.Event]) -> "LoggedPlay":
        rolls: dict[int, str] = {}
        cards: list[str] = []
        seats: dict[str, int] = {}
        for event in session:
            if isinstance(event, events.Arrival) and kind in (None, event.kind):
                seats[event.player] = event.seat
            elif event.table == table and isinstance(event, events.Roll):
                if event.player is None or event.player in seats:
                    rolls.setdefault(event.round, event.outcome)
            elif event.table == table and isinstance(event, events.CardDealt):
                cards.append(event.card)
        return cls(list(rolls.values()), cards, next(iter(seats.values()), 0))

    def outcomes(self, game: Game) -> list[Outcome]:
        state, outcomes = game.start, []
        for name in self.rolls:
            outcomes.append(checked_outcome(game, state, name, "the log"))
            state = game.next_state(state, outcomes[-1])
        return outcomes


@attrs.frozen
class SeatRolls:
    """The seed's rolls for one seat, in the form of a list that never runs out."""

    rolls: Rolls
    game: Game
    seat: int

    def __len__(self) -> int:
        return sys.maxsize

    def __getitem__(self, index: int) -> Outcome:
        return self.rolls(self.game.start, index + 1, self.seat)


class ShoeForRounds(Shoe):
    """The seed's shuffles, for so many rounds."""

    def __init__(self, game: CardGame, key: int, rounds: int) -> None:
        super().__init__(game, key)
        self._rounds_left = rounds

    @property
    def empty(self) -> bool:
        return not self._rounds_left

    def end_round(self) -> None:
        super().end_round()
        self._rounds_left -= 1


class LoggedCards(StackedShoe):
    """`in_whole_rounds` is how many of them have gone into rounds that could be finished."""

    def __init__(self, game: CardGame, cards: list[str]) -> None:
        super().__init__(game, read_cards(cards))
        self.in_whole_rounds = 0

    def end_round(self) -> None:
        super().end_round()
        self.in_whole_rounds = self._dealt


class WhatIf:
    """Plays on the terms of one kind of player, but for the `options` given.

    A log ends where its players left. Where it can, the seed gives the rolls that would have
    followed, so that one player's ruin does not cut another's session short. At cards, it is the
    shuffles that are the same, as other play takes other cards from them.

    A `trial` is played only to compare its results with the log's, so its name is not checked.
    """

    def __init__(
        self,
        log: AuditedLog,
        strategy: StrategyLike | None,
        player: str | None,
        table_name: str | None,
        game: GameLike | None,
        options: SetupOptions,
        trial: bool = False,
    ) -> None:
        if not (log.terms and log.rules.games):
            raise InputError(f"{log.path} holds no player to take the place of; use a complete log")
        self._log, self._table = log, _table_number(log.rules, table_name)
        if self._table in log.shared_pools:
            raise InputError(
                "several players shared the pool, so other bets would have changed everyone's "
                "play; change the model or the floor, and run it again with the same seed"
            )
        self._has_own_game = game is not None
        rules, table, header = log.rules, self._table, log.rules.header
        lifted = {name: none for name, none in _LIMITS.items() if options.get(name, 0) is None}
        options = given(options, SetupOptions)
        played = _game(rules, table, game, options.get("rule"))
        self._kind = _kind_of_player(log, table, player)
        terms = msgspec.structs.replace(log.terms[self._kind], **lifted)

        seeded = header.seed is not None and table not in log.chosen_rolls
        self._seed, self._stream = header.seed or 0, rules.streams[table]
        self._own_rolls = header.tables[table].own_rolls
        # A card game that is rebuilt from its outcomes cannot deal, so the seed is no use to it.
        self._deals = rules.cards[table] is not None and played is not rules.games[table]
        self._shuffled = seeded and self._deals
        has_end = any(getattr(terms, name) or name in options for name in _ENDS)
        has_more = self._shuffled if rules.cards[table] else seeded
        self._goes_on = has_more and _would_go_on(log, self._kind, has_end)

        self.setup = self._setup(played, strategy, terms, options, trial)
        _refuse_varied_terms(log, self._kind, {*options, *lifted})
        by_loop = (
            self._goes_on and self.setup.bank is None and not (self._own_rolls or self._stream)
        )
        self.engine = "loop" if by_loop else "agents"
        self.checks = StrategyChecks([self.setup])
        self._loop = Loop(self.setup, self._seed)

    def _setup(
        self,
        game: Game,
        strategy: StrategyLike | None,
        terms: events.Terms,
        options: SetupOptions,
        trial: bool,
    ) -> Setup:
        """It has a name of the log's only if it is that strategy."""
        log, logged = self._log, self._as_options(terms)
        replaced = [keyword(name) for name in (*options, *options.get("param", ()))]
        meant = None
        if strategy is None or "of" not in replaced:
            meant = kind_named(log, strategy, self._kind, self._table)
        rebuilt = strategy is None or (meant is not None and log.terms[meant].built_in)
        recipe: Any = logged_recipe(log, meant or self._kind, replaced) if rebuilt else strategy

        chip_may_change = "chip" not in options and not USUAL_CHIP % log.rules.chip
        if chip_may_change:
            logged["chip"] = chip_for_amounts(typed_amounts(options), log.rules.chip)
        merged = cast(SetupOptions, {**logged, **options, "rule": None})
        setup = read_setup(game, recipe, merged, logged["bank"])

        namesake = None if trial else meant or next(iter(namesakes(log, setup.name)), None)
        bare = meant is not None and not rebuilt and {"on", "stake", "param"}.isdisjoint(options)
        is_logged = namesake is not None and self._is_logged(setup, namesake, bare)
        if namesake and not (is_logged and log.terms[namesake].arguments is not None):
            setup = attrs.evolve(setup, name=other_name(setup.strategy, log, log.terms[namesake]))
        if chip_may_change and not is_logged:
            # The logged chip suited the logged bets, and these may need a finer one.
            setup = setup.with_chip(chip_needed(setup))
        return setup

    def _is_logged(self, setup: Setup, kind: str, bare: bool) -> bool:
        """A `bare` name or class stands for the logged arguments, so it is refused without them."""
        terms = self._log.terms[kind]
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
        log, game = self._log, setup.game if self._has_own_game else None
        table, options = (
            log.rules.header.tables[self._table].name,
            SetupOptions(chip=log.rules.chip),
        )
        try:
            again, _ = WhatIf(log, setup.strategy, kind, table, game, options, trial=True).tally()
        except HouseEdgeError:  # the logged one did not fail on these terms
            return False
        logged = log.tallies.get(kind, again)
        return (again.net, again.staked) == (logged.net, logged.staked)

    def _as_options(self, terms: events.Terms) -> dict[str, Any]:
        chip, bank = self._log.rules.chip, self._log.rules.header.bank
        chips = {name: getattr(terms, name) for name in TERMS_IN_CHIPS} | {"bank": bank}
        return {
            **{name: UNLIMITED if n is None else to_credits(n, chip) for name, n in chips.items()},
            "chip": chip,
            "rounds": terms.rounds or (UNLIMITED if self._goes_on else _NO_END),
            "when_short": terms.when_short,
            "when_capped": terms.when_capped,
            "count": terms.count if self._deals else None,
        }

    def tally(self) -> tuple[Tally, int]:
        """With the number of sessions that outlasted the logged rolls."""
        setup, tallies, longer = self.setup, Tallies(), 0
        for number, logged in self._sessions():
            if number in self._log.sessions:
                visit = self._visit(number, logged)
                longer += visit.rounds > len(logged.rolls)
                tallies.add(number, setup.name, visit, setup.rules.stop_win)
        if not (tally := tallies.by_kind().get(setup.name)):
            raise InputError(f"{self._log.path} holds no whole session to play; use a complete log")
        return tally, longer

    def summary(self) -> Summary:
        setup, (tally, longer) = self.setup, self.tally()
        what = "shuffles" if self._shuffled else "rolls"
        reason, cut = f"it played on the logged {what}", tally.endings[Ending.TABLE_CLOSED]
        if longer and self._goes_on:
            reason += f", and on the seed's next ones where it outlasted them ({longer:,} times)"
        ran_out = [Caveat.ROLLS_RAN_OUT(cut=cut, sessions=tally.net.count)] if cut else []
        caveats = [*ran_out, *self.checks.caveats(setup.name)]
        about = setup.game.name, setup.name, self.engine, reason, self._log.rules.header.seed
        return summarise(tally, setup.rules.chip, *about, caveats, bool(setup.rules.stop_win))

    def story(self, session: int) -> Story:
        """One session, as this strategy would have played it, with notes of its memory."""
        header = table_header([self.setup], self._seed if self._shuffled else None)
        header.tables[0] = msgspec.structs.replace(header.tables[0], stream=self._stream)
        for number, logged in self._sessions():
            if number == session:
                builder = StoryBuilder(Rulebook(header), session)
                self._visit(session, logged, builder.hear, MemoryLoggingPlayer)
                return builder.story()
        raise self._log.no_session(session)

    def _sessions(self) -> Iterator[tuple[int, LoggedPlay]]:
        kind = self._kind if self._table in self._log.tables_of[self._kind] else None
        for number, heard in self._log.by_session():
            yield number, LoggedPlay.at(self._table, kind, heard)

    def _visit(
        self,
        session: int,
        logged: LoggedPlay,
        record: events.Recorder | None = None,
        player: type[Player] = Player,
    ) -> Visit:
        if self.engine == "loop" and record is None:
            return self._loop.session(session)
        given = {} if self._goes_on else self._as_far_as_logged(session, logged)
        if self._goes_on and self._own_rolls:
            rolls = seeded_rolls(self.setup.game, self._seed, session, self._stream)
            given = {"rolls": SeatRolls(rolls, self.setup.game, logged.seat)}
        given |= {"player": player, "stream": self._stream}
        [visit] = play_table([self.setup], self._seed, session, record, **given)
        return visit

    def _as_far_as_logged(self, session: int, logged: LoggedPlay) -> dict[str, Any]:
        """The table's `rolls` or its `cards`."""
        if not self._deals:
            return {"rolls": logged.outcomes(self.setup.game)}
        game = cast(CardGame, self.setup.game)
        if self._shuffled:
            key = session_key(self._seed, Purpose.OUTCOMES, session, self._stream)
            return {"cards": ShoeForRounds(game, key, len(logged.rolls))}
        if not logged.cards and not game.spot_wagers:
            return {"rolls": logged.outcomes(game)}
        # Other play takes other cards, so only a trial shows which round they do not last for.
        trial = LoggedCards(game, logged.cards)
        try:
            play_table([self.setup], self._seed, session, cards=trial)
        except HouseEdgeError:
            if not trial.empty:
                raise
            return {"cards": logged.cards[: trial.in_whole_rounds]}
        return {"cards": logged.cards}


def _refuse_varied_terms(log: AuditedLog, kind: str, replaced: set[str]) -> None:
    """One session's terms must not stand for another's. A crowd has its kind's first terms."""
    varied = log.varied[kind] & SetupOptions.__annotations__.keys() - replaced
    if varied and kind not in log.repeated:
        names = " and ".join(sorted(varied))
        raise InputError(f"the {names} of {kind} changed between sessions; give the {names} to use")


def _would_go_on(log: AuditedLog, kind: str, has_end: bool) -> bool:
    """Whether the table would have kept rolling for a player who outlasted the logged ones."""

    def ended(*endings: Ending) -> bool:
        return any(tally.endings[each] for tally in log.tallies.values() for each in endings)

    if (log.on_a_floor and log.repeated) or ended(Ending.TABLE_CLOSED, Ending.TIME_UP):
        return False
    # Where it was the player's own wish that ended a session, as at the console, the log does.
    return has_end or not (kind == _AT_THE_CONSOLE or ended(Ending.LEFT))


def _game(rules: Rulebook, table: int, given: GameLike | None, rule: Any) -> Game:
    """The game's own class if we have it, as strategies may ask it for a colour or the point."""
    described, logged = rules.games[table], rules.header.tables[table].game
    if not rules.states[table] and not rules.cards[table]:
        raise InputError(f"the log does not hold the rules of {described.name}; use simulate")
    if given is not None:
        game = load_game(given, rule)
        if not fits(game, logged):
            raise InputError(f"{game.name} has other rules than the log's game; leave it out")
        return game
    if rule:
        raise InputError("the log fixes the game's rules; leave out the rule, or name the game")
    if rebuilt := _rebuilt(logged):
        return rebuilt
    if not described.states:
        raise InputError(
            f"the log does not hold the rules of {described.name}; from Python, pass the game "
            "with replay(log).play(strategy, game=...)"
        )
    return described


def _rebuilt(description: dict[str, Any]) -> Game | None:
    """The described game as its own class, if that is one of ours."""
    # Only by the catalog: a name in a log must never lead to a file.
    for family in FAMILIES.values():
        if family.base and family.referee in description:
            return cast(Game, resolve_name(family.base)._from_description(description))
    with suppress(Exception):  # a user's game may have any name, and any settings
        game = BUILT_IN[description["name"]](**description["settings"])
        return game if fits(game, description) else None
    return None


def _table_number(rules: Rulebook, name: str | None) -> int:
    tables = [entry.name for entry in rules.header.tables]
    if name is None and len(set(rules.streams)) > 1:
        raise InputError(f"the log has several tables, so name one; {suggest('', tables)}")
    return _position(name, tables, "table")


def _kind_of_player(log: AuditedLog, table: int, name: str | None) -> str:
    """By default, the first who sat at the table."""
    kinds = sorted(log.terms, key=lambda kind: table not in log.tables_of.get(kind, ()))
    return kinds[_position(name, kinds, "kind of player")]


def _position(name: str | None, names: list[str], what: str) -> int:
    if name is not None and name not in names:
        raise InputError(f"the log has no {what} {quote(name)}; {suggest(name, names)}")
    return 0 if name is None else names.index(name)
