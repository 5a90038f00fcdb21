"""Another strategy on a log's rolls."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from agents import events
from agents.player import Visit
from agents.streams import seeded_rolls
from games.catalog import BUILT_IN
from games.description import describe
from games.errors import HouseEdgeError, InputError
from games.game import Game, Outcome, State
from games.money import to_credits
from houseedge.building import build
from houseedge.engines.agents import play_table, table_header
from houseedge.engines.loop import Loop
from houseedge.journal.books import Rulebook
from houseedge.journal.story import Narrator, Story
from houseedge.loading import GameLike, load_game
from houseedge.options import UNLIMITED
from houseedge.setups import read_setup
from houseedge.strategy_loading import StrategyLike

_AMOUNTS = ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss")
_NO_END = 10**15


def rolls_at(table: int, logged: Iterable[events.Event]) -> Iterator[tuple[int, list[str]]]:
    """Each session's number, and its rolls at one table."""
    for session, its_events in groupby(logged, lambda event: event.session):
        rolls = (e.outcome for e in its_events if isinstance(e, events.Roll) and e.table == table)
        yield session, list(rolls)


class Rerun:
    """Plays on the terms of one kind of player, but for the `options` given.

    A log ends where its players left. With `goes_on`, the seed gives the rolls that would have
    followed, so that one player's ruin does not cut another's session short.
    """

    def __init__(
        self,
        rules: Rulebook,
        table: int,
        kind: str,
        goes_on: bool,
        strategy: StrategyLike,
        game: GameLike | None,
        options: Mapping[str, Any],
    ) -> None:
        header, terms = rules.header, rules.header.players[kind]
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
        self.setup = read_setup(played, strategy, {**logged, **options, "rule": None})
        self.engine = "loop" if goes_on and self.setup.bank is None else "agents"
        self._loop = Loop(self.setup, self._seed)

    def visit(self, session: int, rolls: list[str], record: events.Recorder | None = None) -> Visit:
        game = self.setup.game
        if self.engine == "loop" and record is None:
            return self._loop.session(session)

        def logged(state: State, round: int) -> Outcome:
            return next(o for o in game.outcomes(state) if o.name == rolls[round - 1])

        source = seeded_rolls(game, self._seed, session, self.table) if self._goes_on else logged
        last = None if self._goes_on else len(rolls)
        [visit] = play_table(
            [self.setup], self._seed, session, record, rolls=source, last_round=last
        )
        return visit

    def story(self, session: int, rolls: list[str]) -> Story:
        narrator = Narrator(Rulebook(table_header([self.setup], None)), session)
        self.visit(session, rolls, narrator.hear)
        return narrator.story()


def _game(rules: Rulebook, table: int, given: GameLike | None, rule: Any) -> Game:
    """The game's own class if we have it, as strategies may ask it for a colour or the point."""
    described, logged = rules.games[table], rules.header.tables[table].game
    if not described.layouts:
        raise InputError(f"the log does not hold the rules of {described.name}; use simulate")
    if given is not None:
        game = load_game(given, rule)
        if describe(game)["states"] != logged["states"]:
            raise InputError(f"{game.name} has other rules than the log's game; leave it out")
        return game
    if rule:
        raise InputError("the log fixes the game's rules; leave out the rule, or name the game")
    # Only by the catalog: a name in a log must never lead to a file.
    if make := BUILT_IN.get(described.name):
        try:
            game = build(make, described.name, "rule", described.settings)
            if describe(game)["states"] == logged["states"]:
                return game
        except HouseEdgeError:
            pass
    return described
