"""Another strategy on a log's rolls."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from agents import events
from agents.choices import chosen_outcome
from agents.player import Player
from agents.visit import Ending, Visit
from games.catalog import BUILT_IN
from games.description import describe
from games.errors import HouseEdgeError, InputError, quote, suggest
from games.game import Game, Outcome
from games.money import to_credits
from games.slots.design import arguments_in
from games.slots.machine import SlotMachine
from houseedge.casino.memory import MemoryLoggingPlayer
from houseedge.casino.one_table import play_table, table_header
from houseedge.casino.story import Story, StoryBuilder
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.loop import Loop
from houseedge.inputs.constructors import build
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import UNLIMITED, SetupOptions, given
from houseedge.inputs.setups import read_setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.journal.audit.books import Rulebook
from houseedge.logs.audited import AuditedLog
from houseedge.stats.caveats import Caveat
from houseedge.stats.sample import summarise
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tallies

_AMOUNTS = ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss")
_NO_END = 10**15


class Rerun:
    """Plays on the terms of one kind of player, but for the `options` given.

    A log ends where its players left. Where it can, the seed gives the rolls that would have
    followed, so that one player's ruin does not cut another's session short.
    """

    def __init__(
        self,
        log: AuditedLog,
        strategy: StrategyLike,
        player: str | None,
        table_name: str | None,
        game: GameLike | None,
        options: SetupOptions,
    ) -> None:
        self._log, rules, header = log, log.rules, log.rules.header
        tables = [entry.name for entry in header.tables]
        if table_name is None and len(tables) > 1:
            raise InputError(f"the log has several tables, so name one; {suggest('', tables)}")
        table, options = _position(table_name, tables, "table"), given(options, SetupOptions)
        if not log.terms:
            raise InputError(
                f"{log.path} holds no player whose terms to play on; use a complete log"
            )
        kinds = sorted(log.terms, key=lambda kind: table not in log.tables_of.get(kind, ()))
        terms = log.terms[kinds[_position(player, kinds, "kind of player")]]
        goes_on = header.seed is not None and not log.on_a_floor and table not in log.chosen_rolls
        # With nothing to end a session but the player's own wish, as at the console, the log does.
        ends = ("rounds", "stop_win", "stop_loss")
        goes_on &= any(getattr(terms, name) or name in options for name in ends)
        self.table, self._seed, self._goes_on = table, header.seed or 0, goes_on
        chips = {name: getattr(terms, name) for name in _AMOUNTS} | {"bank": header.bank}
        logged: dict[str, Any] = {
            name: UNLIMITED if amount is None else to_credits(amount, rules.chip)
            for name, amount in chips.items()
        }
        logged |= {"when_short": terms.when_short, "when_capped": terms.when_capped}
        logged |= {
            "chip": rules.chip,
            "rounds": terms.rounds or (UNLIMITED if goes_on else _NO_END),
        }
        played = _game(rules, table, game, options.get("rule"))
        self.setup = read_setup(
            played,
            strategy,
            cast(SetupOptions, {**logged, **options, "rule": None}),
            logged["bank"],
        )
        self.engine = "loop" if goes_on and self.setup.bank is None else "agents"
        self.checks = StrategyChecks([self.setup])
        self._loop = Loop(self.setup, self._seed)

    def summary(self) -> Summary:
        setup, tallies, longer = self.setup, Tallies(), 0
        for number, rolls in self._rolls():
            if number in self._log.sessions:
                visit = self._visit(number, rolls)
                longer += visit.rounds > len(rolls)
                tallies.add(number, setup.name, visit)
        if not (tally := tallies.by_kind().get(setup.name)):
            raise InputError(f"{self._log.path} holds no whole session to play; use a complete log")
        reason, cut = "it played on the logged rolls", tally.endings[Ending.TABLE_CLOSED]
        if longer:
            reason += f", and on the seed's next ones where it outlasted them ({longer:,} times)"
        caveats = [Caveat.ROLLS_RAN_OUT(cut=cut, sessions=tally.net.count)] if cut else []
        caveats += self.checks.caveats(setup.name)
        about = setup.game.name, setup.name, self.engine, reason, self._log.rules.header.seed
        return summarise(tally, setup.rules.chip, *about, caveats, bool(setup.rules.stop_win))

    def story(self, session: int) -> Story:
        """One session, as this strategy would have played it, with notes of its memory."""
        for number, rolls in self._rolls():
            if number == session:
                builder = StoryBuilder(Rulebook(table_header([self.setup], None)), session)
                self._visit(session, rolls, builder.hear, MemoryLoggingPlayer)
                return builder.story()
        raise self._log.no_session(session)

    def _rolls(self) -> Iterator[tuple[int, list[str]]]:
        for session, logged in self._log.by_session():
            here = (event for event in logged if event.table == self.table)
            yield session, [event.outcome for event in here if isinstance(event, events.Roll)]

    def _visit(
        self,
        session: int,
        rolls: list[str],
        record: events.Recorder | None = None,
        player: type[Player] = Player,
    ) -> Visit:
        if self.engine == "loop" and record is None:
            return self._loop.session(session)
        outcomes = None if self._goes_on else _outcomes(self.setup.game, rolls)
        [visit] = play_table(
            [self.setup], self._seed, session, record, player=player, rolls=outcomes
        )
        return visit


def _game(rules: Rulebook, table: int, given: GameLike | None, rule: Any) -> Game:
    """The game's own class if we have it, as strategies may ask it for a colour or the point."""
    described, logged = rules.games[table], rules.header.tables[table].game
    if not rules.states[table]:
        raise InputError(f"the log does not hold the rules of {described.name}; use simulate")
    if given is not None:
        game = load_game(given, rule)
        if _rules_in(describe(game)) != _rules_in(logged):
            raise InputError(f"{game.name} has other rules than the log's game; leave it out")
        return game
    if rule:
        raise InputError("the log fixes the game's rules; leave out the rule, or name the game")
    if "machine" in logged:
        arguments = arguments_in(logged["machine"])
        return SlotMachine(described.name, usual_stake=described.usual_stake, **arguments)
    # Only by the catalog: a name in a log must never lead to a file.
    if make := BUILT_IN.get(described.name):
        try:
            game = build(make, described.name, "rule", described.settings)
            if describe(game)["states"] == logged["states"]:
                return game
        except HouseEdgeError:
            pass
    return described


def _rules_in(description: dict[str, Any]) -> object:
    if "machine" in description:
        return arguments_in(description["machine"])
    return description["states"]


def _position(name: str | None, names: list[str], what: str) -> int:
    if name is not None and name not in names:
        raise InputError(f"the log has no {what} {quote(name)}; {suggest(name, names)}")
    return 0 if name is None else names.index(name)


def _outcomes(game: Game, names: Iterable[str]) -> list[Outcome]:
    state, outcomes = game.start, []
    for name in names:
        outcomes.append(chosen_outcome(game, state, name, "the log"))
        state = game.next_state(state, outcomes[-1])
    return outcomes
