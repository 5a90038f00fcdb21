"""The compiled walk through a table. It knows no game and no strategy."""

import numpy as np

from agents.rules import Ending
from houseedge.engines.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED
from houseedge.engines.table import layout as at
from houseedge.engines.table.compiling import compiled, draw, inlined, ticket
from houseedge.engines.table.layout import Array

_OUT_OF_ROUNDS, _RUIN = int(Ending.ROUNDS), int(Ending.RUIN)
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
    for entry in old:
        if entry[at.SLOT_NODE] != at.NONE:
            new[slot_of(new, entry[0], entry[1], entry[2])] = entry


@inlined
def _fitting(rows: Array, row: int, spendable: int) -> int:
    while row != at.NONE and not (rows[row, at.LOW] <= spendable < rows[row, at.HIGH]):
        row = rows[row, at.NEXT_ROW]
    return row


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
def _group(groups: Array, ends: Array, start: int, tickets: int, bits: np.uint64) -> int:
    """A negative `tickets` counts outcomes to search among."""
    if tickets > 0:
        return int(groups[start + ticket(bits, tickets)])
    low, high = start, start - tickets - 1
    while low < high:
        middle = (low + high) >> 1
        if bits > ends[middle]:
            low = middle + 1
        else:
            high = middle
    return int(groups[low])


@compiled
def walk(
    nodes: Array,
    rows: Array,
    edges: Array,
    groups: Array,
    ends: Array,
    slots: Array,
    rules: Array,
    root: np.uint64,
    first: int,
    out: Array,
    cursor: Array,
    defer: bool,
) -> int:
    """Play each session in `out` that is marked DEFERRED, from where the cursor stands.

    At a situation with no row it leaves that session DEFERRED, or else returns MISSING.
    """
    bankroll, credit, ruin_below, stop_win, stop_loss, last_round, endless_after = rules
    index, node, net, staked, played, peak, drawdown, ending = cursor
    fuel, status = _FUEL, at.DONE
    while index < out.shape[1]:
        if out[ENDING, index] != at.DEFERRED:
            index += 1
            continue
        key = draw(root, first + index + 1)
        at_stake = nodes[node, at.AT_STAKE]
        while True:
            balance = bankroll + net - at_stake
            spendable = balance + credit
            row = _fitting(rows, nodes[node, at.FIRST_ROW], spendable)
            if row == at.NONE:
                keyed = nodes[node, at.KEYED]
                row = _keyed_row(rows, slots, keyed, node, balance, played + 1, spendable)
                if row == at.NONE:
                    if defer:
                        ending = at.DEFERRED
                    else:
                        status = at.MISSING
                    break
            scale, kind = 1, rows[row, at.KIND]
            staked += rows[row, at.STAKE]
            ending |= rows[row, at.ROW_ENDING]
            if kind != at.PLAIN:
                if kind == at.NO_ROLL:
                    break
                if kind == at.FOR_LOOP or spendable > at.MOST_ALL_IN_STAKE:
                    ending = at.ESCAPED
                    break
                scale = spendable
                staked += spendable
            played += 1
            bits = draw(key, played)
            edge = rows[row, at.EDGES]
            edge += _group(groups, ends, rows[row, at.GROUPS], rows[row, at.TICKETS], bits)
            net += edges[edge, at.WIN] * scale
            node = edges[edge, at.TARGET]
            peak = max(peak, net)
            drawdown = max(drawdown, peak - net)
            if node == at.NONE or max(peak, staked) > at.BIG:
                ending = at.ESCAPED
                break
            at_stake = nodes[node, at.AT_STAKE]
            if played >= endless_after:
                status = at.ENDLESS
                break
            if not ending:
                if net < ruin_below and not at_stake:
                    ending = _RUIN
                elif net >= stop_win:
                    ending = _STOP_WIN
                elif -net >= stop_loss:
                    ending = _STOP_LOSS
                elif played >= last_round:
                    ending = _OUT_OF_ROUNDS
            if ending:
                if not at_stake:
                    break
                node = nodes[node, at.PLAY_OUT]
            fuel -= 1
            if fuel <= 0:
                status = at.TIRED
                break
        if status != at.DONE:
            break
        out[NET, index], out[STAKED, index] = net, staked
        out[ROUNDS, index], out[DRAWDOWN, index] = played, drawdown
        out[ENDING, index] = _RUIN if ending > 0 and net < ruin_below else ending
        index += 1
        node = net = staked = played = peak = drawdown = ending = 0
    for place, value in enumerate((index, node, net, staked, played, peak, drawdown, ending)):
        cursor[place] = value
    return status
