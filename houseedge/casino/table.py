"""A Bank, a Croupier and their Players at one table. This defines what a session is."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import simpy

from agents.bank import Bank
from agents.clock import run_until
from agents.croupier import Croupier
from agents.events import Recorder
from agents.player import Player
from agents.streams import Purpose, Rolls, seeded_rolls, session_key
from agents.table import Table
from agents.visit import Visit
from games.errors import InputError
from houseedge.files.paths import FilePath
from houseedge.inputs.setups import Setup
from houseedge.inputs.strategies import strategy_name
from houseedge.journal.header import new_header, terms_of
from houseedge.journal.schema import Header
from houseedge.journal.writing import Journal


def play_table(
    setups: Sequence[Setup],
    seed: int,
    session: int,
    record: Recorder | None = None,
    *,
    rolls: Rolls | None = None,
    last_round: int | None = None,
) -> list[Visit]:
    """One session, with a player for each setup side by side. `rolls` replaces the seed's."""
    game = setups[0].game
    env = simpy.Environment()
    bank = Bank(env, setups[0].bank, record=record)
    table = Table(game, rolls or seeded_rolls(game, seed, session), session, last_round=last_round)
    croupier = Croupier(env, table, bank, record)
    key = session_key(seed, Purpose.STRATEGY, session)
    players = [Player(env, s.name, s.strategy, s.rules, rng_key=key) for s in setups]
    visits = [env.process(player.visit(croupier, bank)) for player in players]
    run_until(env, env.all_of(visits))
    return [visit.value for visit in visits]  # type: ignore[misc]


def table_header(setups: Sequence[Setup], seed: int | None) -> Header:
    """The log's header for `play_table`."""
    first = setups[0]
    for other in setups:
        same_game = (other.game.name, other.game.settings) == (first.game.name, first.game.settings)
        if not same_game or other.rules.chip != first.rules.chip or other.bank != first.bank:
            raise InputError("players in one log share a game, a chip and a bank; log them apart")
    players = {s.name: terms_of(strategy_name(type(s.strategy)), s.rules) for s in setups}
    return new_header(seed, first.rules.chip, first.bank, {first.game.name: first.game}, players)


def table_log(
    setups: Sequence[Setup], seed: int | None, log: FilePath | None, overwrite: bool
) -> AbstractContextManager[Journal | None]:
    """A log for `play_table`, if a file is named."""
    return nullcontext() if log is None else Journal(log, table_header(setups, seed), overwrite)
