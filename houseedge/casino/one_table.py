"""The casino behind `simulate`'s `agents` engine: one table, and a player for each setup."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from agents.events import Recorder
from agents.player import Player, visit_of
from agents.streams import Purpose, session_key
from agents.visit import Visit
from games.card_game import has_spots
from games.errors import InputError
from games.game import Game
from houseedge.casino.casino import Casino
from houseedge.inputs.setups import Setup
from houseedge.journal.header import new_header, terms_of
from houseedge.journal.schema import Header


def one_table(
    setups: Sequence[Setup],
    seed: int,
    session: int,
    record: Recorder | None = None,
    *,
    player: Callable[..., Player] = Player,
    **table_options: Any,
) -> Casino:
    """The table is screened, so that each player's session is the one they would have alone.

    Players who would take each other's cards get a table each, with the same shuffles.
    """
    first, chip = setups[0], setups[0].rules.chip
    casino = Casino(
        seed=seed, session=session, chip=chip, record=record, load=as_loaded, same_shuffles=True
    )
    casino.open_bank(reserve=None if first.bank is None else first.bank * chip)
    table_options |= {"screened": True, "table_min": chip, "table_max": "unlimited"}
    tables = [casino.open_table(first.game, name=name, **table_options) for name in _tables(setups)]
    key = session_key(seed, Purpose.STRATEGY, session)
    for setup, table in zip(setups, cycle(tables)):
        table.seat(setup.strategy, name=setup.name, rules=setup.rules, rng_key=key, player=player)
    return casino


def _tables(setups: Sequence[Setup]) -> list[str]:
    game = setups[0].game
    if has_spots(game) and len(setups) > 1:
        return [f"{game.name} #{number}" for number in range(1, len(setups) + 1)]
    return [game.name]


def play_out(casino: Casino) -> list[Visit]:
    """Run it until those now seated have left."""
    players = list(casino.players.values())
    for table in casino.tables:
        table.direct = casino.env.after_each_step is None  # that is, if nobody has subscribed
    casino.run(until=casino.env.all_of([player.left for player in players]))
    return list(map(visit_of, players))


def play_table(
    setups: Sequence[Setup], seed: int, session: int, record: Recorder | None = None, **options: Any
) -> list[Visit]:
    """One session. The options are those of `one_table`."""
    return play_out(one_table(setups, seed, session, record, **options))


def as_loaded(game: Game, rule: None) -> Game:
    """For a `Casino` whose games have all been through `load_game` already."""
    return game


def table_header(setups: Sequence[Setup], seed: int | None) -> Header:
    """The log's header for `play_table`."""
    first = setups[0]
    for other in setups:
        same_game = (other.game.name, other.game.settings) == (first.game.name, first.game.settings)
        if not same_game or other.rules.chip != first.rules.chip or other.bank != first.bank:
            raise InputError("players in one log share a game, a chip and a bank; log them apart")
    players = {s.name: terms_of(s.strategy, s.rules) for s in setups}
    tables = dict.fromkeys(_tables(setups), first.game)
    stream = 0 if len(tables) > 1 else None
    return new_header(seed, first.rules.chip, first.bank, tables, players, stream)
