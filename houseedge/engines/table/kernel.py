"""The compiled walk through a table. It knows no game and no strategy."""

from typing import Any, NamedTuple

import numpy as np

from houseedge.engines.table.compiling import compiled, draw, inlined, internal, peek, ticket
from houseedge.engines.table.hashing import SLOT_VALUE, slot_of
from houseedge.engines.table.sessions import (
    DONE,
    ENDLESS,
    FOR_LOOP,
    MISSING,
    NOT_ROLLED,
    ROLLED,
    UNPLAYABLE,
    UNPLAYED,
    KernelRules,
    RollSource,
    after_round,
    compiled_ending,
    load_cursor,
    new_score,
    next_unplayed,
    roll,
    save_cursor,
    status_after,
    too_large,
    with_stake,
    write_session,
)
from houseedge.engines.tabulator.arrays import NEEDS_LOOP, NO_ROLL, NO_ROW, PLAIN
from houseedge.engines.tabulator.tabulating import FAULT
from houseedge.stats.columns import Array

BY_BALANCE, BY_ROUND, ANY = 1, 2, -(2**63)
"""What a row may be keyed on, and the key's value where it is not."""
_MAX_ALL_IN_STAKE = 2**42
_ROUNDS_PER_CALL = 20_000_000


class Arrays(NamedTuple):
    """All that the kernel reads. A tuple, because numba takes no attrs record."""

    nodes: Array
    rows: Array
    edges: Array
    groups: Array
    """For each grouping, the group of each ticket, or of each outcome if tickets are too many."""
    ends: Array
    """Beside `groups`: each outcome's last draw, where outcomes must be searched for."""
    slots: Array
    """The first row for each node, balance and round that rows are keyed on."""
    rules: KernelRules


@inlined
def _at(records: Array, number: int) -> Any:
    """An unsigned index spares the test for a negative one."""
    return records[np.uint64(number)]


@inlined
def _fitting(rows: Array, row: int, spendable: int) -> int:
    while row != NO_ROW and not (_at(rows, row).low <= spendable < _at(rows, row).high):
        row = _at(rows, row).next_row
    return row


@internal
def _keyed_row(
    rows: Array, slots: Array, keyed: int, node: int, balance: int, round: int, spendable: int
) -> int:
    """`keyed` has a bit for each mix of `BY_BALANCE` and `BY_ROUND` among the node's rows."""
    for reads in range(1, 4):
        if keyed >> reads & 1:
            key = balance if reads & BY_BALANCE else ANY, round if reads & BY_ROUND else ANY
            row = _fitting(rows, slots[slot_of(slots, node, *key), SLOT_VALUE], spendable)
            if row != NO_ROW:
                return row
    return NO_ROW


@inlined
def row_number(table: Arrays, node: int, balance: int, round: int) -> int:
    """The row for a situation, or NO_ROW if it has not been made yet."""
    here, spendable = _at(table.nodes, node), balance + table.rules.credit
    number = _fitting(table.rows, here.first_row, spendable)
    if number == NO_ROW:
        return _keyed_row(table.rows, table.slots, here.keyed, node, balance, round, spendable)
    return number


@inlined
def group_drawn(table: Any, start: int, tickets: int, bits: np.uint64) -> int:
    """A negative `tickets` counts outcomes to search among."""
    if tickets > 0:
        return peek(table.groups, start + ticket(bits, tickets))
    low, high = start, start - tickets - 1
    while low < high:
        middle = (low + high) >> 1
        if bits > table.ends[middle]:
            low = middle + 1
        else:
            high = middle
    return peek(table.groups, low)


@inlined
def step(
    table: Arrays, node: int, net: int, ending: int, round: int, bits: np.uint64
) -> tuple[int, int, int, int, int]:
    """One round, on these random bits: what happened, the stake, and the node, net and ending.

    What happened is ROLLED, NOT_ROLLED (the session is over without a roll), MISSING or UNPLAYABLE.
    """
    here = _at(table.nodes, node)
    balance = table.rules.bankroll + net - here.at_stake
    spendable = balance + table.rules.credit
    number = _fitting(table.rows, here.first_row, spendable)
    if number == NO_ROW:
        number = _keyed_row(table.rows, table.slots, here.keyed, node, balance, round, spendable)
        if number == NO_ROW:
            return MISSING, 0, node, net, ending
    row = _at(table.rows, number)
    scale, stake = 1, row.staked
    ending |= row.ending
    if row.kind != PLAIN:
        if row.kind == NO_ROLL:
            return (
                NOT_ROLLED,
                stake,
                node,
                net,
                compiled_ending(table.rules.limits, ending, net, False, 0),
            )
        if row.kind == NEEDS_LOOP or spendable > _MAX_ALL_IN_STAKE:
            return UNPLAYABLE, 0, node, net, ending
        scale = stake = spendable
    edge = _at(table.edges, row.first_edge + group_drawn(table, row.first_group, row.tickets, bits))
    net, node = net + edge.win * scale, edge.target
    if node == FAULT:
        return UNPLAYABLE, 0, node, net, ending
    # Bets that stand can only put ruin off, so the usual round need not look at them.
    if ending or compiled_ending(table.rules.limits, 0, net, False, round):
        bets_stand = _at(table.nodes, node).at_stake != 0
        ending = compiled_ending(table.rules.limits, ending, net, bets_stand, round)
    return ROLLED, stake, node, net, ending


@compiled
def walk(
    table: Arrays,
    root: np.uint64,
    first: int,
    out: Array,
    cursor: Array,
    skip: bool,
    dealer: RollSource | None,
) -> int:
    """Play each session in `out` that is marked UNPLAYED, from where the cursor stands.

    `cursor` and `dealer` are those of a `Cursor`. At a situation with no row it returns MISSING, or
    with `skip` leaves that session UNPLAYED.
    """
    index, node, _, ending, score = load_cursor(cursor)
    rounds_left, status = _ROUNDS_PER_CALL, DONE
    index = next_unplayed(out, index)
    while index < out.shape[1]:
        key = draw(root, first + index + 1)
        while status == DONE:
            round = score.played + 1
            bits = roll(dealer, key, round)
            happened, stake, node, net, ending = step(table, node, score.net, ending, round, bits)
            score = with_stake(score, stake)
            if happened != ROLLED:
                if happened == UNPLAYABLE:
                    ending = FOR_LOOP
                elif happened == MISSING and skip:
                    ending = UNPLAYED
                elif happened == MISSING:
                    status = MISSING
                break
            score, rounds_left = after_round(score, net - score.net), rounds_left - 1
            if too_large(score):
                ending = FOR_LOOP
                break
            status = status_after(table.rules, score, rounds_left)
            if ending and status != ENDLESS:
                if not _at(table.nodes, node).at_stake:
                    status = DONE
                    break
                node = _at(table.nodes, node).play_out
        if status != DONE:
            break
        write_session(out, index, score, ending)
        index, node, ending, score = next_unplayed(out, index + 1), 0, 0, new_score()
    save_cursor(cursor, index, node, 0, ending, score)
    return status
