"""The compiled walk through traces. Like `kernel`, it knows no game and no strategy.

Each half round is offered to native code first, and interpreted if that leaves it out.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import int64, types
from numba.extending import intrinsic

from houseedge.engines.proxies.tape import Op
from houseedge.engines.table.compiling import compiled, draw, inlined, peek
from houseedge.engines.table.hashing import SLOT_VALUE, slot_of
from houseedge.engines.table.kernel import group_drawn
from houseedge.engines.table.machine import INTEGER, Machine, Value
from houseedge.engines.table.native import DRAWDOWN, LEFT_OUT, PEAK, SIGNATURE, STAKED
from houseedge.engines.table.operations import GUARDS, OPERATIONS, holds, result_of
from houseedge.engines.table.program import (
    BETS_STAND,
    FIRST_GROUP,
    NATIVE,
    NODE_WIDTH,
    TICKETS,
    Code,
)
from houseedge.engines.table.sessions import (
    DONE,
    FOR_LOOP,
    MISSING,
    UNPLAYABLE,
    UNPLAYED,
    Score,
    after_round,
    compiled_ending,
    load_cursor,
    new_score,
    next_unplayed,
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

BET, SETTLE, PLAY_OUT, MEASURE, _ = map(int, Phase)
_OVER, _GIVEN_UP, _OTHER = -1, -1, -2
_ROUNDS_PER_CALL, _INTERPRETED_ROUND = 2_000_000, 4
"""In native rounds, as each pause holds the GIL, and how many of them an interpreted one is."""


@intrinsic
def _step(_: Any, r: Any, tables: Any, place: Any, instruction: Any) -> Any:
    """Do the operation or guard at `place`. It gives the next place, `_GIVEN_UP` or `_OTHER`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = (
            context.make_array(signature.args[n])(context, builder, values[n]) for n in (0, 1)
        )
        given_up, done = builder.append_basic_block(), builder.append_basic_block()
        m = Machine(builder, next(arrays).data, next(arrays).data, given_up)
        op, to, a, b = (
            Value(builder, builder.extract_value(values[3], n)).bits() for n in range(4)
        )
        x, following = m.load(a), Value(builder, values[2]) + 1
        exits = {builder.block: m.integer(_OTHER), given_up: m.integer(_GIVEN_UP)}
        cases = builder.switch(op.raw, done)
        for each in (*OPERATIONS, *GUARDS):
            cases.add_case(int(each), block := builder.append_basic_block())
            builder.position_at_end(block)
            if each in GUARDS:
                exits[block] = holds(m, each, x, m.load(b)).choose(following, to)
            else:
                m.store(to, result_of(m, each, x, m.load(b)))
                exits[builder.block] = following
            builder.branch(done)
        builder.position_at_end(given_up)
        builder.branch(done)
        builder.position_at_end(done)
        onward = builder.phi(INTEGER)
        for block, value in exits.items():
            onward.add_incoming(value.raw, block)
        return onward

    return int64(r, tables, int64, instruction), generate


@intrinsic
def _call(
    _: Any, address: Any, r: Any, tables: Any, groups: Any, tree: Any, key: Any, last: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = [
            context.make_array(signature.args[n])(context, builder, values[n]).data
            for n in (1, 2, 3)
        ]
        function = builder.inttoptr(values[0], SIGNATURE.as_pointer())
        result = builder.call(function, [*arrays, *values[4:]])
        parts = [builder.extract_value(result, part) for part in range(4)]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(int64, 4)(int64, r, tables, groups, int64, int64, int64), generate  # type: ignore[no-untyped-call]


call_native = cast(Callable[..., tuple[int, int, int, int]], _call)
step = cast(Callable[[Array, Array, int, tuple[int, int, int, int]], int], _step)


@inlined
def _run(code: Code, r: Array, place: int) -> int:
    """Follow a tree from `place` to the end of a trace, and return where that is.

    It returns 0 for a trace that is missing. Only a trace's last moves change the memory.
    """
    while True:
        op, to = peek(code.instructions, 4 * place), peek(code.instructions, 4 * place + 1)
        a, b = peek(code.instructions, 4 * place + 2), peek(code.instructions, 4 * place + 3)
        onward = step(r, code.tables, place, (op, to, a, b))
        if onward == _GIVEN_UP:
            return _GIVEN_UP
        if onward != _OTHER:
            place = onward
        elif op != Op.SWITCH:
            return place
        elif peek(r, a) == peek(r, b):
            place += 1
        else:
            place = code.slots[slot_of(code.slots, place, peek(r, a), 0), SLOT_VALUE]


@inlined
def _natively(
    code: Code, r: Array, node: int, phase: int, key: int, last: int
) -> tuple[int, int, int, int]:
    """As `native.SIGNATURE`, for any tree."""
    tree = node * NODE_WIDTH + phase
    address = peek(code.nodes, NATIVE + tree)
    if not address:
        return 0, LEFT_OUT, node, phase
    return call_native(address, r, code.tables, code.groups, tree, key, last)


@inlined
def _completed(
    code: Code, r: Array, amount: int, ending: int, node: int, phase: int
) -> tuple[int, int, int, int]:
    """Interpret the half round at which native code stopped, if that left it out."""
    if ending == LEFT_OUT:
        end = _run(code, r, peek(code.nodes, node * NODE_WIDTH + phase))
        if end <= 0:
            return UNPLAYABLE if end else MISSING, 0, 0, node
        amount = peek(r, peek(code.instructions, 4 * end + 2))
        ending, node = peek(code.instructions, 4 * end + 1), peek(code.instructions, 4 * end + 3)
    return DONE if abs(amount) <= MAX_AMOUNT else UNPLAYABLE, amount, ending, node


@inlined
def half_round(code: Code, r: Array, node: int, phase: int) -> tuple[int, int, int, int]:
    """Run the strategy on its registers, `r`: what happened, the amount, the ending and the node.

    What happened is DONE, UNPLAYABLE, or MISSING, which leaves the memory as it was.
    """
    amount, ending, node, _ = _natively(code, r, node, phase, 0, 0)
    return _completed(code, r, amount, ending, node, phase)


@compiled
def interpret(
    code: Code, roots: Array, first: int, out: Array, cursor: Array, skip: bool, r: Array
) -> int:
    """As `kernel.walk`. `r` is the cursor's registers.

    `roots` are the keys for outcomes and for `view.rng`. Rows of `out` after a session's five are
    for its measures.
    """
    index, node, phase, ending, score = load_cursor(cursor)
    rounds_left, status, measures = _ROUNDS_PER_CALL, DONE, out.shape[0] - ENDING - 1
    most_rounds = min(int(code.rules.limits.rounds), code.rules.endless_after)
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
                bits = draw(key, score.played + 1)
                r[registers.OUTCOME] = group_drawn(code, start, tickets, bits)
            # Native code may play on by itself, up to the first round that needs a look from here.
            last = min(most_rounds, score.played + rounds_left)
            r[STAKED], r[PEAK], r[DRAWDOWN] = score.staked, score.peak, score.drawdown
            amount, ruled, node, phase = _natively(code, r, node, phase, int(np.int64(key)), last)
            played = r[registers.ROUND] - 1
            rounds_left -= played - score.played
            score = Score(r[registers.NET], r[STAKED], played, r[PEAK], r[DRAWDOWN])
            happened, amount, ruled, node = _completed(code, r, amount, ruled, node, phase)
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
                score, rounds_left = after_round(score, amount), rounds_left - _INTERPRETED_ROUND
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
