"""The compiled walk through a table. It knows no game and no strategy."""

import numpy as np

from agents.rules import Ending
from houseedge.engines.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED
from houseedge.engines.table import layout as at
from houseedge.engines.table.compiling import compiled, draw, inlined, peek, ticket
from houseedge.engines.table.layout import Array, Arrays

OUT_OF_ROUNDS, RUIN = int(Ending.ROUNDS), int(Ending.RUIN)
_STOP_WIN, _STOP_LOSS = int(Ending.STOP_WIN), int(Ending.STOP_LOSS)
_FUEL = 20_000_000
"""The kernel returns after this many rounds, so that Ctrl-C is never kept waiting."""


@compiled
def slot_of(slots: Array, node: int, balance: int, round: int) -> int:
    """The slot that holds this key, or the empty one where it belongs."""
    mask = len(slots) - 1
    slot = int(np.int64(draw(draw(np.uint64(balance), node), round) >> np.uint64(1))) & mask
    while slots[slot, at.SLOT_NODE] != at.NONE and not (
        slots[slot, at.SLOT_NODE] == node
        and slots[slot, at.SLOT_BALANCE] == balance
        and slots[slot, at.SLOT_ROUND] == round
    ):
        slot = (slot + 1) & mask
    return slot


@compiled
def rehash(old: Array, new: Array) -> None:
    for index in range(len(old)):
        if old[index, at.SLOT_NODE] != at.NONE:
            slot = slot_of(new, old[index, 0], old[index, 1], old[index, 2])
            for column in range(old.shape[1]):
                new[slot, column] = old[index, column]


@inlined
def _fitting(rows: Array, row: int, spendable: int) -> int:
    while row != at.NONE and not (_row(rows, row, at.LOW) <= spendable < _row(rows, row, at.HIGH)):
        row = _row(rows, row, at.NEXT_ROW)
    return row


@inlined
def _row(rows: Array, row: int, column: int) -> int:
    return peek(rows, row * at.ROW_WIDTH + column)


@inlined
def _node(nodes: Array, node: int, column: int) -> int:
    return peek(nodes, node * at.NODE_WIDTH + column)


@compiled
def _keyed_row(
    rows: Array, slots: Array, keyed: int, node: int, balance: int, round: int, spendable: int
) -> int:
    """Bit `n` of `keyed` says that some row reads the balance (n & 1) or the round (n & 2)."""
    for reads in range(1, 4):
        if keyed >> reads & 1:
            slot = slot_of(
                slots, node, balance if reads & 1 else at.ANY, round if reads & 2 else at.ANY
            )
            row = _fitting(rows, slots[slot, at.SLOT_ROW], spendable)
            if row != at.NONE:
                return row
    return at.NONE


@inlined
def _group(table: Arrays, start: int, tickets: int, bits: np.uint64) -> int:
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

    What happened is ROLLED, UNROLLED (the session is over without a roll), MISSING or TOO_MUCH.
    The limit on rounds is for the caller to apply.
    """
    nodes, rows, rules = table.nodes, table.rows, table.rules
    balance = rules[at.BANKROLL] + net - _node(nodes, node, at.AT_STAKE)
    spendable = balance + rules[at.CREDIT]
    row = _fitting(rows, _node(nodes, node, at.FIRST_ROW), spendable)
    if row == at.NONE:
        keyed = _node(nodes, node, at.KEYED)
        row = _keyed_row(rows, table.slots, keyed, node, balance, round, spendable)
        if row == at.NONE:
            return at.MISSING, 0, node, net, ending
    scale, kind, stake = 1, _row(rows, row, at.KIND), _row(rows, row, at.STAKE)
    ending |= _row(rows, row, at.ROW_ENDING)
    if kind != at.PLAIN:
        if kind == at.NO_ROLL:
            return at.UNROLLED, stake, node, net, ending
        if kind == at.FOR_LOOP or spendable > at.MOST_ALL_IN_STAKE:
            return at.TOO_MUCH, 0, node, net, ending
        scale = stake = spendable
    group = _group(table, _row(rows, row, at.GROUPS), _row(rows, row, at.TICKETS), bits)
    edge = 2 * (_row(rows, row, at.EDGES) + group)
    net += peek(table.edges, edge + at.WIN) * scale
    node = peek(table.edges, edge + at.TARGET)
    if node == at.NONE:
        return at.TOO_MUCH, 0, node, net, ending
    if not ending:
        if net < rules[at.RUIN_BELOW] and not _node(nodes, node, at.AT_STAKE):
            ending = RUIN
        elif net >= rules[at.STOP_WIN]:
            ending = _STOP_WIN
        elif -net >= rules[at.STOP_LOSS]:
            ending = _STOP_LOSS
    return at.ROLLED, stake, node, net, ending


@compiled
def walk(table: Arrays, root: np.uint64, first: int, out: Array, cursor: Array, defer: bool) -> int:
    """Play each session in `out` that is marked DEFERRED, from where the cursor stands.

    The cursor holds a session in mid-play, field by field as unpacked below, so that a call can
    go on where the last one stopped. At a situation with no row it leaves that session
    DEFERRED, or else returns MISSING.
    """
    last_round, endless_after = table.rules[at.LAST_ROUND], table.rules[at.ENDLESS_AFTER]
    index, node, net, staked, played, peak, drawdown, ending = cursor
    fuel, status = _FUEL, at.DONE
    while index < out.shape[1]:
        if out[ENDING, index] != at.DEFERRED:
            index += 1
            continue
        key = draw(root, first + index + 1)
        while status == at.DONE:
            bits = draw(key, played + 1)
            happened, stake, node, net, ending = step(table, node, net, ending, played + 1, bits)
            staked += stake
            peak = max(peak, net)
            if happened == at.TOO_MUCH or max(peak, staked) > at.BIG:
                ending = at.ESCAPED
                break
            if happened != at.ROLLED:
                if happened == at.MISSING and defer:
                    ending = at.DEFERRED
                elif happened == at.MISSING:
                    status = at.MISSING
                break
            played += 1
            drawdown = max(drawdown, peak - net)
            if played >= last_round and not ending:
                ending = OUT_OF_ROUNDS
            if played >= endless_after:
                status = at.ENDLESS
            elif ending:
                if not _node(table.nodes, node, at.AT_STAKE):
                    break
                node = _node(table.nodes, node, at.PLAY_OUT)
            fuel -= 1
            if fuel <= 0 and status == at.DONE:
                status = at.TIRED
        if status != at.DONE:
            break
        out[NET, index], out[STAKED, index] = net, staked
        out[ROUNDS, index], out[DRAWDOWN, index] = played, drawdown
        out[ENDING, index] = RUIN if ending > 0 and net < table.rules[at.RUIN_BELOW] else ending
        index += 1
        node = net = staked = played = peak = drawdown = ending = 0
    for place, value in enumerate((index, node, net, staked, played, peak, drawdown, ending)):
        cursor[place] = value
    return status
