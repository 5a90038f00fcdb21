"""The `agents` engine: SimPy processes at one table. It defines what a session is."""

from collections.abc import Sequence

import simpy

from agents.bank import Bank
from agents.clock import run_until
from agents.croupier import Croupier
from agents.events import Recorder
from agents.player import Player, Visit
from agents.streams import Purpose, seeded_rolls, session_key
from agents.table import Rolls, Table
from games.errors import InputError
from houseedge.journal.schema import Header, Terms
from houseedge.setups import Setup
from houseedge.strategy_loading import strategy_name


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
    players = {s.name: Terms.of(strategy_name(type(s.strategy)), s.rules) for s in setups}
    return Header.of(seed, first.rules.chip, first.bank, {first.game.name: first.game}, players)
