"""One night: who comes, and the casino whose Host seats them."""

import heapq
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import attrs

from agents.bank import Bank
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.player import Player
from agents.streams import Purpose, StreamRandom, draw, session_key
from houseedge.casino.casino import Casino
from houseedge.casino.one_table import as_loaded
from houseedge.floor.counts import Counts
from houseedge.floor.plan import HOUR, MINUTE, SECOND, Floor, Kind, drawn, terms_name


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


class _Thinker(Player):
    """A visitor who takes a random time over each bet."""

    thinking: Callable[[], int]

    def thinking_seconds(self) -> float:
        return self.thinking() / SECOND


def play_night(
    floor: Floor, seed: int, night: int, record: Recorder | None = None
) -> tuple[Counts, Bank]:
    pits, counts = floor.tables, Counts(floor)
    casino = Casino(seed=seed, session=night, chip=floor.chip, record=record, load=as_loaded)
    funds = {
        "reserve": floor.reserve,
        "credit": floor.max_credit,
        "smallest_bet": floor.smallest_bet,
    }
    casino.open_bank(Bank, **{k: None if v is None else v * floor.chip for k, v in funds.items()})
    for number, pit in enumerate(pits):
        casino.open_table(
            pit.game,
            name=str(number),
            seats=pit.seats,
            betting_seconds=Fraction(pit.pace.betting, SECOND),
            settling_seconds=Fraction(pit.pace.settling, SECOND),
            seconds_per_player=Fraction(pit.pace.each_player, SECOND),
            opens=Fraction(pit.opens, MINUTE),
            closes=Fraction(pit.closes, MINUTE),
            table_min=floor.chip,
            table_max="unlimited",
        )
    choices = [[n for n, pit in enumerate(pits) if pit.name in k.setups] for k in floor.kinds]

    def visitor(guest: Guest) -> Visitor:
        kind = floor.kinds[guest.kind].name
        name = f"{kind} #{guest.number}"
        sit = partial(seat, guest, name)
        return Visitor(name, kind, guest.arrives, guest.patience, choices[guest.kind], sit)

    def seat(guest: Guest, name: str, table: int) -> Player:
        kind, pit = floor.kinds[guest.kind], pits[table].name
        setup, thinking, chance = kind.setups[pit], kind.thinking, StreamRandom(guest.thinking_key)
        player = casino.tables[table].seat(
            setup.strategy,
            name=name,
            kind=terms_name(kind.name, pit),
            player=Player if thinking is None else _Thinker,
            minutes=None if guest.stay is None else Fraction(guest.stay, MINUTE),
            rules=setup.rules,
            rng_key=guest.strategy_key,
        )
        if thinking is not None and isinstance(player, _Thinker):
            player.thinking = lambda: thinking.at(chance.random())
        # A long night has a million visitors, who are counted as they go.
        player.after_leaving.append(partial(casino.players.pop, name))
        return player

    croupiers = [table.croupier for table in casino.tables]
    visitors = map(visitor, guests(floor, seed, night))
    host = Host(casino.env, croupiers, casino.bank, visitors, floor.queue, counts.add, record)
    casino.run(until=host.done)
    for pit, table in zip(pits, casino.tables, strict=True):
        counts.tables[pit.name]["rolls"] += table.round
    counts.finish()
    return counts, casino.bank
