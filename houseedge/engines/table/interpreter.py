"""The compiled walk through traces. Like `kernel`, it knows no game and no strategy.

Each operation gives just what Python would. Where it cannot, as when an integer passes 2^62, the
session is left to `loop`.
"""

import math

import numpy as np

from games.money import FLOAT_NOISE
from houseedge.engines.proxies.tape import MAX_INTEGER, Op
from houseedge.engines.table.compiling import compiled, draw, inlined, peek, product_error
from houseedge.engines.table.hashing import SLOT_VALUE, slot_of
from houseedge.engines.table.kernel import group_drawn
from houseedge.engines.table.program import BETS_STAND, FIRST_GROUP, NODE_WIDTH, TICKETS, Code
from houseedge.engines.table.sessions import (
    DONE,
    FOR_LOOP,
    MISSING,
    UNPLAYABLE,
    UNPLAYED,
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
from houseedge.engines.tabulator import registers
from houseedge.engines.tabulator.arrays import MAX_AMOUNT
from houseedge.engines.tabulator.tracing import Phase
from houseedge.stats.columns import ENDING, Array

BET, SETTLE, PLAY_OUT, MEASURE = map(int, Phase)
_OVER, _GIVEN_UP = -1, -1
_ROUNDS_PER_CALL = 2_000_000
_MAX_EXACT, _MAX_FLOAT_CHIPS = 2**53, 1e12


@inlined
def _on_integers(code: Code, op: int, r: Array, x: int, b: int) -> int:
    """Past `MAX_INTEGER` if it cannot be done. A guard has shown any divisor not to be 0."""
    if op == Op.LOOK_UP:
        return peek(code.tables, b + x)
    y = peek(r, b)
    if op == Op.ADD:
        return x + y
    if op == Op.SUBTRACT:
        return x - y
    if op == Op.MULTIPLY:
        return x * y if abs(float(x) * float(y)) < 1.5 * MAX_INTEGER else MAX_INTEGER + 1
    if op == Op.FLOOR_DIVIDE:
        return x // y
    if op == Op.MODULO:
        return x % y
    if op == Op.AND:
        return x & y
    if op == Op.OR:
        return x | y
    if op == Op.XOR:
        return x ^ y
    if op == Op.MIN:
        return min(x, y)
    if op == Op.MAX:
        return max(x, y)
    if op == Op.GCD:
        return math.gcd(x, y)
    if op == Op.LESS:
        return int(x < y)
    if op == Op.AT_MOST:
        return int(x <= y)
    if op == Op.EQUAL:
        return int(x == y)
    if op == Op.UNEQUAL:
        return int(x != y)
    return int(np.int64(draw(np.uint64(r[registers.RNG_KEY]), x) >> np.uint64(64 - y)))


@inlined
def _on_floats(op: int, x: float, y: float) -> float:
    if op == Op.FLOAT_ADD:
        return x + y
    if op == Op.FLOAT_SUBTRACT:
        return x - y
    if op == Op.FLOAT_MULTIPLY:
        return x * y
    if op == Op.FLOAT_DIVIDE:
        return x / y
    if op == Op.FLOAT_FLOOR_DIVIDE:
        return x // y
    if op == Op.FLOAT_MODULO:
        return x % y
    if op == Op.FLOAT_MIN:
        return y if y < x else x
    if op == Op.FLOAT_MAX:
        return y if y > x else x
    if op == Op.PRODUCT_ERROR:
        return product_error(x, y)
    if op == Op.ABSOLUTE:
        return abs(x)
    return float(np.rint(x)) if op == Op.NEAREST else math.sqrt(x)


@inlined
def _from_floats(op: int, x: float, y: float) -> int:
    if op == Op.FLOAT_LESS:
        return int(x < y)
    if op == Op.FLOAT_AT_MOST:
        return int(x <= y)
    if op == Op.FLOAT_EQUAL:
        return int(x == y)
    if op == Op.FLOOR:
        return math.floor(x) if abs(x) < MAX_INTEGER else MAX_INTEGER + 1
    # `to_chips`, on a float that is a little rounded itself: too near the line, it cannot tell.
    nearest = np.rint(x)
    gap, noise = abs(x - nearest), FLOAT_NOISE * x
    if not 0 <= x < _MAX_FLOAT_CHIPS or 0.98 * noise < gap < 1.02 * noise:
        return MAX_INTEGER + 1
    return int(nearest) if gap <= noise else math.floor(x)


@inlined
def _run(code: Code, r: Array, f: Array, place: int) -> int:
    """Follow a tree from `place` to the end of a trace, and return where that is.

    It returns 0 for a trace that is missing. Only a trace's last moves change the memory.
    """
    while True:
        op, to = peek(code.instructions, 4 * place), peek(code.instructions, 4 * place + 1)
        a, b = peek(code.instructions, 4 * place + 2), peek(code.instructions, 4 * place + 3)
        x, place = peek(r, a), place + 1
        if op == Op.MOVE:
            r[np.uint64(to)] = x
        elif op == Op.IF_LESS:
            place = place if x < peek(r, b) else to
        elif op == Op.IF_AT_MOST:
            place = place if x <= peek(r, b) else to
        elif op == Op.IF_EQUAL:
            place = place if x == peek(r, b) else to
        elif op == Op.IF_UNEQUAL:
            place = place if x != peek(r, b) else to
        elif op == Op.SWITCH:
            if x != peek(r, b):
                place = code.slots[slot_of(code.slots, place - 1, x, 0), SLOT_VALUE]
        elif Op.ADD <= op <= Op.DRAW or Op.FLOAT_LESS <= op <= Op.CHIPS:
            if op <= Op.DRAW:
                whole = _on_integers(code, op, r, x, b)
            else:
                whole = _from_floats(op, peek(f, a), peek(f, b))
            if abs(whole) > MAX_INTEGER:
                return _GIVEN_UP
            r[np.uint64(to)] = whole
        elif op == Op.TO_FLOAT:
            if abs(x) > _MAX_EXACT:
                return _GIVEN_UP
            f[np.uint64(to)] = x
        elif Op.FLOAT_ADD <= op <= Op.ROOT:
            f[np.uint64(to)] = real = _on_floats(op, peek(f, a), peek(f, b))
            if real != real:
                return _GIVEN_UP
        else:
            return place - 1


@inlined
def half_round(code: Code, r: Array, node: int, phase: int) -> tuple[int, int, int, int]:
    """Run the strategy on its registers, `r`: what happened, the amount, the ending and the node.

    What happened is DONE, or else MISSING or UNPLAYABLE, which leave the memory as it was.
    """
    end = _run(code, r, r.view(np.float64), peek(code.nodes, node * NODE_WIDTH + phase))
    amount = peek(r, peek(code.instructions, 4 * max(end, 0) + 2))
    if end <= 0 or abs(amount) > MAX_AMOUNT:
        return UNPLAYABLE if end else MISSING, 0, 0, node
    return DONE, amount, peek(code.instructions, 4 * end + 1), peek(code.instructions, 4 * end + 3)


@compiled
def interpret(
    code: Code,
    roots: Array,
    first: int,
    out: Array,
    cursor: Array,
    skip: bool,
    dealer: RollSource | None,
    r: Array,
) -> int:
    """As `kernel.walk`. `r` is the cursor's registers.

    `roots` are the keys for outcomes and for `view.rng`. Rows of `out` after a session's five are
    for its measures.
    """
    index, node, phase, ending, score = load_cursor(cursor)
    rounds_left, status, measures = _ROUNDS_PER_CALL, DONE, out.shape[0] - ENDING - 1
    index = next_unplayed(out, index)
    while index < out.shape[1]:
        key = draw(roots[0], first + index + 1)
        if not score.played and phase == BET:
            r[registers.NET] = r[registers.RNG_COUNT] = 0
            r[registers.RNG_KEY] = draw(roots[1], first + index + 1)
        while phase != _OVER and status == DONE:
            r[registers.ROUND] = score.played + 1
            if SETTLE <= phase <= PLAY_OUT:
                start = peek(code.nodes, node * NODE_WIDTH + FIRST_GROUP)
                tickets = peek(code.nodes, node * NODE_WIDTH + TICKETS)
                bits = roll(dealer, key, score.played + 1)
                r[registers.OUTCOME] = group_drawn(code, start, tickets, bits)
            happened, amount, ruled, node = half_round(code, r, node, phase)
            if happened == MISSING and not skip:
                status = MISSING
                break
            if happened != DONE or too_large(score):
                ending = UNPLAYED if happened == MISSING else FOR_LOOP
                break
            bets_stand = peek(code.nodes, node * NODE_WIDTH + BETS_STAND) != 0
            if phase == BET:
                score, ending = with_stake(score, amount), ruled
            elif phase == MEASURE:
                for row in range(measures):
                    out[ENDING + 1 + row, index] = r[registers.MEASURES + row]
            else:
                score, rounds_left = after_round(score, amount), rounds_left - 1
                r[registers.NET] = net = score.net
                ending = compiled_ending(code.rules.limits, ending, net, bets_stand, score.played)
                status = status_after(code.rules, score, rounds_left)
            if not ending:
                phase = SETTLE if phase == BET else BET
            elif measures and phase <= SETTLE:
                phase = MEASURE
            elif bets_stand:
                phase = PLAY_OUT
            else:
                phase = _OVER
                ending = compiled_ending(code.rules.limits, ending, score.net, False, 0)
        if status != DONE:
            break
        write_session(out, index, score, ending)
        index, node, phase, ending, score = next_unplayed(out, index + 1), 0, 0, 0, new_score()
    save_cursor(cursor, index, node, phase, ending, score)
    return status
