"""The casino behind `simulate`'s `agents` engine: one table, and a player for each setup."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import cycle
from typing import Any

from agents.events import Recorder
from agents.isolation import ProcessState
from agents.ledger import Ledger
from agents.player import Player, PlayerSpec, seat_of
from agents.strategy import Result
from agents.strategy_calls import Order
from agents.streams import Purpose, session_key
from agents.visit import Visit
from games.cards.game import Decide, has_spots
from games.errors import InputError
from houseedge.casino.casino import EngineCasino
from houseedge.inputs.setups import Setup
from houseedge.journal.header import new_header, terms_of
from houseedge.journal.schema import Header


class _OwnRandom(Player):
    """Gets the draws from the `random` module that it would get with nobody else at the table."""

    @cached_property
    def _alone(self) -> ProcessState:
        return ProcessState(self.casino.seed, self.casino.session).include(self._spec.strategy)

    def _ask_strategy(self) -> Order:
        with self._alone:
            return super()._ask_strategy()

    def _play_hand(self, step: Decide, wager: str, stake: int) -> tuple[str, int]:
        with self._alone:
            return super()._play_hand(step, wager, stake)

    def notice(self, result: Result) -> None:
        with self._alone:
            super().notice(result)


def one_table(
    setups: Sequence[Setup],
    seed: int,
    session: int,
    record: Recorder | None = None,
    *,
    player: Callable[..., Player] = Player,
    stream: int = 0,
    **given: Any,
) -> EngineCasino:
    """The table is screened, so that each player's session is the one they would have alone.

    Players who would take each other's cards or money get a table each, with the same shuffles or
    rolls. `given` is any `rolls` or `cards` to play in place of the seed's.
    """
    first = setups[0]
    casino = EngineCasino(seed, session, first.rules.chip, Ledger(reserve=first.bank), record)
    tables = [
        casino.add_table(name, first.game, stream, screened=True, capacity=len(setups), **given)
        for name in _tables(setups)
    ]
    key = session_key(seed, Purpose.STRATEGY, session)
    for setup, table in zip(setups, cycle(tables)):
        spec = PlayerSpec(setup.name, setup.name, setup.strategy, setup.rules, key)
        shares_random = casino.players and ProcessState(seed, session).include(setup.strategy).draws
        casino.add_player(table, spec, _OwnRandom if shares_random else player)
    return casino


def _tables(setups: Sequence[Setup]) -> list[str]:
    game = setups[0].game
    if (has_spots(game) or game._pooled) and len(setups) > 1:
        return [f"{game.name} #{number}" for number in range(1, len(setups) + 1)]
    return [game.name]


def play_out(casino: EngineCasino) -> list[Visit]:
    """Run it until those now seated have left."""
    players = list(casino.players.values())
    casino.play_until(casino.env.all_of([player.left for player in players]))
    return [seat_of(player).visit() for player in players]


def play_table(
    setups: Sequence[Setup], seed: int, session: int, record: Recorder | None = None, **options: Any
) -> list[Visit]:
    """One session. The options are those of `one_table`."""
    return play_out(one_table(setups, seed, session, record, **options))


def table_header(setups: Sequence[Setup], seed: int | None) -> Header:
    """The log's header for `play_table`."""
    first = setups[0]
    for other in setups:
        same_game = (other.game.name, other.game.settings) == (first.game.name, first.game.settings)
        if not same_game or other.rules.chip != first.rules.chip or other.bank != first.bank:
            raise InputError("players in one log share a game, a chip and a bank; log them apart")
    players = {s.name: terms_of(s.strategy, s.rules) for s in setups}
    tables = dict.fromkeys(_tables(setups), first.game)
    return new_header(seed, first.rules.chip, first.bank, tables, players, same_rolls=True)
