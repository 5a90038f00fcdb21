"""One night: the casino, its Host and its pit boss."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import partial

import attrs

from agents import events
from agents.bank import Bank
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.player import Player
from agents.table import HOUR, MINUTE, SECOND
from houseedge.casino.casino import Casino
from houseedge.casino.one_table import as_loaded
from houseedge.floor.counts import Counts, Tab
from houseedge.floor.pit_boss import PitBoss
from houseedge.floor.plan import Floor, terms_name
from houseedge.floor.theoretical import ExpectedWins
from houseedge.floor.visitors import Guest, guests, thinking_time
from houseedge.journal.header import terms_of


@attrs.frozen
class Night:
    """How the house fared, in chips. The last two are reserves that would have been enough."""

    win: int
    theoretical: int
    """In `FINE` parts of a chip."""
    broke: bool
    refused: bool
    to_cover_losses: int
    to_take_every_bet: int


def play_night(
    floor: Floor, seed: int, night: int, record: Recorder | None = None
) -> tuple[Counts, Bank]:
    shifts, counts = floor.shifts, Counts(floor)
    record = record and _announcing_terms(floor, counts, record)
    casino = _furnished(floor, seed, night, record)
    expected = casino.bank.cashier.expected_wins = ExpectedWins()
    choices = {
        kind.name: [n for n, shift in enumerate(shifts) if shift.pit.name in kind.setups]
        for kind in floor.kinds
    }
    choosy = {k.name for k in floor.kinds if floor.highest_on_arrival(k, 0) < floor.minimums[-1]}

    def visitor(guest: Guest) -> Visitor:
        kind, accepted = guest.kind.name, math.inf
        if kind in choosy:
            # Those who accept the same minimums share a queue.
            highest = floor.highest_on_arrival(guest.kind, guest.rank)
            accepted = [0, *floor.minimums[:-1], math.inf][bisect_right(floor.minimums, highest)]
        name = f"{kind} #{guest.number}"
        sit = partial(seat, guest, name)
        return Visitor(name, kind, guest.arrives, guest.patience, choices[kind], sit, accepted)

    def seat(guest: Guest, name: str, number: int) -> Player:
        kind, pit, table = guest.kind, shifts[number].pit.name, casino.tables[number]
        strategy, rules = kind.terms(pit, guest.rank, table.limits[0])
        now = int(casino.env.now)
        player = Player(
            casino.env,
            name,
            strategy,
            rules,
            kind=terms_name(kind.name, pit),
            rng_key=guest.strategy_key,
            thinking=thinking_time(guest),
            leaves_at=None if guest.stay is None else now + guest.stay,
        )
        table.receive(player, strategy)
        counts.sits(tab := Tab(guest, player, shifts[number], now))
        player.after_moving.append(partial(boss.has_moved, tab))
        # A long night has a million visitors, who are counted as they go.
        player.after_leaving.append(partial(casino.players.pop, name))
        return player

    croupiers = [table.croupier for table in casino.tables]
    visitors = map(visitor, guests(floor, seed, night))
    host = Host(casino.env, croupiers, casino.bank, visitors, floor.queue, counts.add, record)
    boss = PitBoss(casino, floor, host, counts, choices)
    casino.run(until=host.done)
    for shift, table in zip(shifts, casino.tables, strict=True):
        counts.tables[shift.pit.name]["rolls"] += table.round
    counts.unknown_edges = {pit.name for pit in floor.pits if pit.game in expected.unknown}
    counts.finish()
    return counts, casino.bank


def _furnished(floor: Floor, seed: int, night: int, record: Recorder | None) -> Casino:
    casino = Casino(seed=seed, session=night, chip=floor.chip, record=record, load=as_loaded)
    funds = {
        "reserve": floor.reserve,
        "credit": floor.max_credit,
        "smallest_bet": floor.minimums[0],
    }
    casino.open_bank(Bank, **{k: None if v is None else v * floor.chip for k, v in funds.items()})
    for number, shift in enumerate(floor.shifts):
        pit = shift.pit
        table = casino.open_table(
            pit.game,
            name=str(number),
            seats=pit.seats,
            betting_seconds=Fraction(pit.pace.betting, SECOND),
            settling_seconds=Fraction(pit.pace.settling, SECOND),
            seconds_per_player=Fraction(pit.pace.each_player, SECOND),
            opens=Fraction(shift.opens, MINUTE),
            closes=Fraction(shift.closes, MINUTE),
            table_min=floor.chip,
            table_max="unlimited",
        )
        table.limits = pit.minimums[shift.opens // HOUR], pit.maximum  # checked already
        table.direct = True
    return casino


def _announcing_terms(floor: Floor, counts: Counts, record: Recorder) -> Recorder:
    """Logs an arrival's terms first, if a range or a schedule makes them other than the last."""
    last = {terms_name(k.name, pit): s.rules for k in floor.kinds for pit, s in k.setups.items()}

    def announce(event: events.Event) -> None:
        if type(event) is events.Arrival:
            tab = counts.tabs[event.player]
            if (rules := tab.player.rules) != last[event.kind]:
                last[event.kind] = rules
                terms = terms_of(tab.player.strategy, rules)
                record(events.NewTerms.before(event, terms))
        record(event)

    return announce
