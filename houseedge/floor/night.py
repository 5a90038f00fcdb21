"""One night: who comes, and the Host, the Croupiers and the Bank that serve them."""

import heapq
import math
from collections.abc import Iterator
from functools import partial

import attrs
import simpy

from agents.bank import Bank
from agents.clock import run_until
from agents.croupier import Croupier
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.player import Player
from agents.streams import Purpose, StreamRandom, draw, seeded_rolls, session_key
from agents.table import Table
from houseedge.floor.counts import Counts
from houseedge.floor.plan import HOUR, Floor, Kind, Pit, drawn, terms_name


@attrs.frozen(order=True)
class Guest:
    """All the chance in one visitor. The keys seed their thinking times and their `view.rng`."""

    arrives: int
    kind: int
    number: int
    patience: int | None
    stay: int | None
    thinking_key: int
    strategy_key: int


def guests(floor: Floor, seed: int, night: int) -> Iterator[Guest]:
    """In order of arrival. Each kind has a stream of its own, whatever the tables are."""
    return heapq.merge(*(_of_kind(floor, index, seed, night) for index in range(len(floor.kinds))))


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[Guest]:
    kind = floor.kinds[index]
    chance = StreamRandom(session_key(seed, Purpose.TIMING, night, index))
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, chance), 1):
        if arrives >= floor.length:
            return
        patience, stay = drawn(kind.patience, chance), drawn(kind.stay, chance)
        keys = chance.getrandbits(64), draw(strategy_keys, number)
        yield Guest(arrives, index, number, patience, stay, *keys)


def _arrival_times(kind: Kind, chance: StreamRandom) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each hour's rate."""
    due = -math.log1p(-chance.random())
    for hour, rate in enumerate(kind.arrivals):
        while due < rate:
            yield hour * HOUR + int(due / rate * HOUR)
            due -= math.log1p(-chance.random())
        due -= rate


@attrs.frozen
class Night:
    """How the house fared, in chips. The last two are reserves that would have been enough."""

    win: int
    broke: bool
    refused: bool
    to_cover_losses: int
    to_take_every_bet: int


def play_night(
    floor: Floor, seed: int, night: int, record: Recorder | None = None
) -> tuple[Counts, Bank]:
    env, pits, counts = simpy.Environment(), floor.tables, Counts(floor)
    bank = Bank(env, floor.reserve, floor.max_credit, record, floor.smallest_bet)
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
    return Table(pit.game, rolls, night, number, pit.pace, None, pit.opens, pit.closes, pit.seats)
