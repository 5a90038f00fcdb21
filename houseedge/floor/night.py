"""One night: the casino, its Host and its pit boss."""

import math
from bisect import bisect_right
from functools import partial

import attrs

from agents import events
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.ledger import Ledger
from agents.player import Player, PlayerSpec, seat_of
from agents.table import HOUR, TableLimits, TableState
from houseedge.casino.casino import EngineCasino
from houseedge.floor.counts import Counts, Tab
from houseedge.floor.pit_boss import PitBoss
from houseedge.floor.plan import Floor, Shift, terms_name
from houseedge.floor.theoretical import ExpectedWins
from houseedge.floor.visitors import Guest, GuestPlayer, guests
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
) -> tuple[Counts, Ledger]:
    shifts, counts = floor.shifts, Counts(floor)
    record = record and _announcing_terms(floor, counts, record)
    expected = ExpectedWins()
    ledger = Ledger(floor.reserve, floor.max_credit, floor.minimums[0], expected)
    casino = EngineCasino(seed, night, floor.chip, ledger, record)
    tables = [_open_table(casino, shift) for shift in shifts]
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
        at_the_door = name, kind, guest.arrives, guest.patience
        return Visitor(*at_the_door, choices[kind], sit, accepted, boss.has_moved)

    def seat(guest: Guest, name: str, number: int) -> Player:
        kind, pit, table = guest.kind, shifts[number].pit.name, tables[number]
        strategy, rules = kind.terms(pit, guest.rank, table.limits.least)
        now = int(casino.env.now)
        leaves_at = math.inf if guest.stay is None else now + guest.stay
        terms = terms_name(kind.name, pit)
        spec = PlayerSpec(name, terms, strategy, rules, guest.strategy_key, leaves_at)
        player = casino.add_player(table, spec, partial(GuestPlayer, guest))
        counts.sits(Tab(guest, player, shifts[number], now))
        # A long night has a million visitors, who are counted as they go.
        seat_of(player).on_leaving.append(partial(casino.players.pop, name))
        return player

    visitors = map(visitor, guests(floor, seed, night))
    host = Host(casino.env, tables, casino.bank, visitors, floor.queue, counts.add, record)
    boss = PitBoss(casino.env, tables, floor, host, counts, choices)
    casino.play_until(host.done)
    for shift, table in zip(shifts, casino.tables, strict=True):
        counts.tables[shift.pit.name]["rolls"] += table.round
    counts.unknown_edges = {pit.name for pit in floor.pits if pit.game in expected.unknown}
    counts.finish()
    return counts, ledger


def _open_table(casino: EngineCasino, shift: Shift) -> TableState:
    pit, number = shift.pit, len(casino.tables)
    return casino.add_table(
        str(number),
        pit.game,
        number,
        pace=pit.pace,
        opens=shift.opens,
        closes=shift.closes,
        capacity=pit.seats,
        own_rolls=pit.game.own_rolls,
        limits=TableLimits(pit.minimums[shift.opens // HOUR], pit.maximum),
    )


def _announcing_terms(floor: Floor, counts: Counts, record: Recorder) -> Recorder:
    """Logs an arrival's terms first, if a range or a schedule makes them other than the last."""
    last = {terms_name(k.name, pit): s.rules for k in floor.kinds for pit, s in k.setups.items()}

    def announce(event: events.Event) -> None:
        if type(event) is events.Arrival:
            tab = counts.tabs[event.player]
            if (rules := tab.player.terms) != last[event.kind]:
                last[event.kind] = rules
                terms = terms_of(tab.player.strategy, rules)
                record(events.NewTerms.before(event, terms))
        record(event)

    return announce
