"""One night: a Host, a Croupier for each table and one Bank, until the last visitor has left."""

from functools import partial

import simpy

from agents.bank import Bank
from agents.clock import run_until
from agents.croupier import Croupier
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.player import Player
from agents.streams import StreamRandom, seeded_rolls
from agents.table import Table
from houseedge.floor.counts import Counts
from houseedge.floor.plan import Floor, Pit, terms_name
from houseedge.floor.visitors import Guest, guests


def play_night(
    floor: Floor, seed: int, night: int, record: Recorder | None = None
) -> tuple[Counts, Bank]:
    env, pits, counts = simpy.Environment(), floor.tables, Counts(floor)
    bank = Bank(env, floor.reserve, floor.most_credit, record, floor.smallest_bet)
    tables = [_table(pit, number, seed, night) for number, pit in enumerate(pits)]
    croupiers = [Croupier(env, table, bank, record) for table in tables]
    choices = [[n for n, pit in enumerate(pits) if pit.name in k.setups] for k in floor.kinds]

    def visitor(guest: Guest) -> Visitor:
        kind = floor.kinds[guest.kind].name
        name = f"{kind} #{guest.number}"
        sit = partial(player, guest, name)
        return Visitor(name, kind, guest.arrives, guest.patience, choices[guest.kind], sit)

    def player(guest: Guest, name: str, table: int) -> Player:
        kind, pit = floor.kinds[guest.kind], pits[table].name
        setup, thinking, chance = kind.setups[pit], kind.thinking, StreamRandom(guest.thinking_key)
        return Player(
            env,
            name,
            setup.strategy,
            setup.rules,
            kind=terms_name(kind.name, pit),
            rng_key=guest.strategy_key,
            thinking=int if thinking is None else lambda: thinking.at(chance.random()),
            leaves_at=None if guest.stay is None else int(env.now) + guest.stay,
        )

    visitors = map(visitor, guests(floor, seed, night))
    host = Host(env, croupiers, bank, visitors, floor.queue, counts.add, record)
    run_until(env, host.done)
    for pit, croupier in zip(pits, croupiers, strict=True):
        counts.tables[pit.name]["rolls"] += croupier.round
    counts.finish()
    return counts, bank


def _table(pit: Pit, number: int, seed: int, night: int) -> Table:
    rolls = seeded_rolls(pit.game, seed, night, number)
    hours = {"opens": pit.opens, "closes": pit.closes}
    return Table(pit.game, rolls, night, number, pit.pace, seats=pit.seats, **hours)
