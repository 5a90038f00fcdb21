"""A round's roll, the settlements that it calls for, and that all are made before the next."""

from agents import events
from games.errors import quote
from houseedge.journal.audit import card_checks, checks
from houseedge.journal.audit.books import LOST, MachineRules, Table
from houseedge.journal.audit.reserve import Reserve
from houseedge.journal.audit.stream import seat_key
from houseedge.journal.schema import Fault

UNKNOWN = None
"""Stands in `Table.due` for the settlements of a game that the header could not describe."""


def between(table: Table, line: int) -> None:
    all_rolled(table, line)
    if table.due:
        all_settled(table, line)
    if table.cards:
        card_checks.between_rounds(table.cards, line)


def all_rolled(table: Table, line: int) -> None:
    if table.unrolled:
        raise Fault(line, f"expected the roll of {quote(table.unrolled[0].name)}")


def all_settled(table: Table, line: int) -> None:
    if table.due[0] is not UNKNOWN:
        raise checks.unsettled(table, line)
    if table.cards:
        card_checks.all_paid(table, line)
    table.due.clear()
    for seat in table.seats:
        if seat.first <= table.rolled:
            seat.close_round(table.rolled)


def roll(event: events.Roll, line: int, table: Table, reserve: Reserve | None) -> None:
    if not table.unrolled:
        _close_betting(event, line, table)
    elif event.round != table.rolled:
        all_rolled(table, line)
    state, key, outcome, round = table.state, table.key, event.outcome, table.rolled
    if table.unrolled:
        seats = [own := table.unrolled.popleft()]
        if event.player != own.name:
            raise checks.wrong(line, "the roll of", own.name, event.player)
        key = None if key is None else seat_key(key, own.number)
    elif event.player is not None:
        raise Fault(line, "expected one roll for the whole table, with no player")
    else:
        seats = [seat for seat in table.seats if seat.first <= round]
    for seat in seats:
        seat.outcome, seat.roll_line = outcome, line
    if table.cards and card_checks.shoe_in_use(table):
        key = None  # the seed gave the cards, and they give the outcome
        if verdict := card_checks.dealing(table, table.cards, line).end(event, line):
            card_checks.book(verdict, table, table.cards)
            if reserve:
                for seat in table.seats:
                    reserve.hold(seat)
            return
    if state is None:
        table.due.append(UNKNOWN)
        for seat in table.seats:
            seat.rolled_on = dict(seat.bets)
        return
    if isinstance(state, MachineRules):
        state.show(outcome, key, round, line)
    elif key is not None and outcome != (drawn := state.drawn(key, round)):
        raise checks.wrong(line, "the seed's roll", drawn, outcome)
    if outcome not in state.following:
        raise Fault(line, f"expected an outcome of the game, found {quote(outcome)}")
    table.state = table.states[state.following[outcome]]
    for seat in seats:
        bets = seat.rolled_on = seat.bets
        standing: dict[str, int] = {}
        due, total = [], 0
        for wager, stake in bets.items():
            top, bottom, stays = state.pays[wager].get(outcome, LOST)
            net = stake * top // bottom
            total += net
            if stays is not None:
                standing[stays] = standing.get(stays, 0) + stake
            if net or stays != wager:
                due.append((seat, wager, stake, net, stays))
        if total or standing != bets:
            table.due.extend(due)
            seat.bets = standing
            seat.net += total
        seat.close_round(round)
        if reserve:
            seat.won.clear()
            reserve.hold(seat)


def _close_betting(event: events.Roll, line: int, table: Table) -> None:
    """At a round's first roll."""
    if table.due:
        all_settled(table, line)
    round = table.rolled + 1
    if event.round != round or table.out_of_rolls or not table.seats:
        raise checks.no_roll_now(event, line, table)
    for seat in table.seats:
        if seat.promised or (seat.ending and not seat.bets and seat.first <= round):
            raise checks.missing_bet_or_departure(seat, line)
    table.rolled, table.before = round, table.state
    if table.own_rolls:
        table.unrolled.extend(seat for seat in table.seats if seat.first <= round)
