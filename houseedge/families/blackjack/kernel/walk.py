"""The compiled walk through sessions of blackjack, as `card_session` plays them."""

import numpy as np

from agents.visit import Ending
from houseedge.engines.table.compiling import (
    compiled,
    draw,
    inlined,
    internal,
    peek,
)
from houseedge.engines.table.sessions import (
    DONE,
    ENDLESS,
    MISSING,
    NOT_ROLLED,
    PAUSED,
    ROLLED,
    UNPLAYABLE,
    after_round,
    compiled_ending,
    load_score,
    save_score,
    with_stake,
    write_session,
)
from houseedge.engines.tabulator.arrays import MAX_AMOUNT
from houseedge.families.blackjack.kernel import layout as at
from houseedge.families.blackjack.kernel.layout import Tables, Workspace
from houseedge.families.blackjack.kernel.lookups import (
    LATER_SPOTS,
    PRODUCTS,
    SIDE_BETS,
    add_to_tally,
    look_up,
    prizes_at,
    shuffle,
    true_count,
)
from houseedge.families.blackjack.kernel.rounds import STOPPED, play_plain_rounds, play_round
from houseedge.stats.columns import Array

_CARDS_A_HAND, _SPARE_CARDS = 3, 6
_ROUNDS = int(Ending.ROUNDS)


@inlined
def _order(table: Tables, seat: Workspace) -> int:
    """The place of the strategy's order, or 0."""
    entries, now = table.entries, seat.now
    total, unseen = peek(seat.sums, now[at.START]), table.size - now[at.START]
    now[at.RUNNING_COUNT], now[at.CARDS_LEFT] = total, unseen
    now[at.TRUE_COUNT] = true_count(table, total, unseen)
    order = look_up(entries, table.slots, now, now[at.NODE] + at.BET)
    if order and peek(entries, order + at.NEED) > now[at.BALANCE] + table.rules.credit:
        order = look_up(entries, table.slots, now, order + at.SHORT)
    return order


@inlined
def _learn(table: Tables, seat: Workspace, won: int, first: int, own: int) -> int:
    """The strategy's memory once it knows how its spots, from `first` on, have fared; or 0."""
    now = seat.now
    now[at.BALANCE] = table.rules.bankroll + now[at.NET] + won
    now[at.OUTCOME], now[at.ALL_RESULTS] = peek(seat.results, first), 0
    for spot in range(own):
        now[at.ALL_RESULTS] += peek(seat.results, first + spot) << at.RESULT_BITS * spot
    question = now[at.NODE] + at.PUSHED + (won > 0) - (won < 0)
    return look_up(table.entries, table.slots, now, question)


@internal
def _play_any_round(table: Tables, seat: Workspace, tally: Array) -> int:
    """What happened. Unless that is ROLLED, the session stands as it did."""
    now, entries = seat.now, table.entries
    now[at.START], now[at.NODE], now[at.ORDER] = now[at.NEXT_CARD], now[at.FIRST_NODE], 0
    now[at.BALANCE], now[at.ROUND] = table.rules.bankroll + now[at.NET], now[at.PLAYED] + 1
    order = now[at.ORDER] = _order(table, seat)
    if not order:
        return MISSING
    if peek(entries, order + at.ENDS):
        return NOT_ROLLED
    stakes, own = peek(entries, order + at.TOTAL), peek(entries, order + at.SPOTS)
    now[at.NODE], now[at.BALANCE] = peek(entries, order + at.NEXT_NODE), now[at.BALANCE] - stakes
    others = table.other_players if own else max(table.other_players, 1)
    place, first, won = play_round(table, seat, others, others + own), others * (own > 0), 0
    if place == STOPPED:
        return int(now[at.STATUS])
    products = 0
    for spot in range(own):
        nets = peek(entries, order + at.NETS + 2 * spot)
        net = peek(entries, nets + peek(seat.results, first + spot))
        won, products = won + net, products + won * net
    sides, side_net, now[at.PRIZES] = peek(entries, order + at.SIDES), 0, 0
    if sides:
        prizes = prizes_at(table, seat.cards, now[at.START], others + own, first, now[at.NATURAL])
        side_net, now[at.PRIZES] = peek(entries, sides + prizes), prizes
        won += side_net
    node = _learn(table, seat, won, first, own)
    if not node:
        return MISSING
    add_to_tally(table, seat, tally, now[at.START], own > 0, peek(seat.results, first), 1)
    for spot in range(first + 1, first + own):
        add_to_tally(table, seat, tally, now[at.START], LATER_SPOTS, peek(seat.results, spot), 1)
    add_to_tally(table, seat, tally, now[at.START], PRODUCTS, 0, products)
    add_to_tally(table, seat, tally, now[at.START], SIDE_BETS, 0, side_net)
    now[at.FIRST_NODE], now[at.NEXT_CARD] = node, place
    save_score(now, at.SCORE, after_round(with_stake(load_score(now, at.SCORE), stakes), won))
    return ROLLED


@inlined
def _shuffle_on(table: Tables, seat: Workspace, key: np.uint64, cards: int) -> None:
    key = draw(key, seat.now[at.SHOE])
    shuffle(table.deck, table.tags, table.size, seat, key, cards)


@inlined
def _play_session(
    table: Tables, seat: Workspace, key: np.uint64, rounds: int, tally: Array, shoes_until: int
) -> tuple[int, int]:
    """Go on from the cursor for about so many rounds. Gives a status, and the ending if DONE."""
    now, pause_at, plain = seat.now, seat.now[at.PLAYED] + rounds, not table.other_players
    if not now[at.SHOE]:
        now[at.FIRST_NODE], now[at.NEXT_CARD] = table.first_node, table.cut
    while now[at.PLAYED] < pause_at:
        if now[at.NEXT_CARD] >= table.cut:
            if now[at.PLAYED] >= shoes_until or now[at.SHOE] >= table.rules.shoes:
                return DONE, _ROUNDS
            now[at.SHOE], now[at.READY], now[at.NEXT_CARD] = now[at.SHOE] + 1, 0, 0
            usual = _CARDS_A_HAND * (table.other_players + 2)
            wanted = usual * min(table.rules.limits.rounds - now[at.PLAYED], table.cut)
            _shuffle_on(table, seat, key, min(table.cut + usual, wanted) + _SPARE_CARDS)
        status = ROLLED
        if not (plain and play_plain_rounds(table, seat, tally)):
            status = _play_any_round(table, seat, tally)
        if (now[at.PEAK] | now[at.STAKED] << 3) > MAX_AMOUNT:
            return UNPLAYABLE, 0
        if now[at.PLAYED] >= table.rules.endless_after:
            return ENDLESS, 0
        if status == ROLLED:
            ending = compiled_ending(table.rules.limits, 0, now[at.NET], False, now[at.PLAYED])
            if ending:
                return DONE, ending
        elif status == NOT_ROLLED:
            ending = peek(table.entries, now[at.ORDER] + at.ENDS)
            return DONE, compiled_ending(table.rules.limits, ending, now[at.NET], False, 0)
        elif status != at.OUT_OF_CARDS:
            return status, 0
        elif table.size and now[at.READY] >= table.size + now[at.START]:
            return UNPLAYABLE, 0  # not even the discards are enough
        else:
            _shuffle_on(table, seat, key, 3 * _SPARE_CARDS)
    return PAUSED, 0


@compiled
def next_session(now: Array) -> None:
    now[at.INDEX] += 1
    for place in range(at.INDEX + 1, at.CURSOR_SIZE):
        now[place] = 0


@compiled
def walk(
    table: Tables,
    seat: Workspace,
    root: np.uint64,
    first: int,
    out: Array,
    rounds: int,
    tally: Array,
    shoes_until: int,
) -> int:
    """Play the sessions of `out`, from where the cursor stands, and pause after so many rounds.

    At a question with no answer it returns MISSING, and the next call plays that round again.
    A session also ends at the first shuffle after `shoes_until` rounds. Unless it is empty,
    `tally` counts the rounds, in a flat array of `TALLY_SHAPE`.
    """
    now = seat.now
    for index in range(now[at.INDEX], out.shape[1]):
        before, key = now[at.PLAYED], draw(root, first + index + 1)
        status, ending = _play_session(table, seat, key, rounds, tally, shoes_until)
        if status != DONE:
            return status
        write_session(out, index, load_score(now, at.SCORE), ending)
        rounds -= now[at.PLAYED] - before + 1
        next_session(now)
    return DONE
