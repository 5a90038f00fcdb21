"""The plain rounds of a lone player, which are 19 in 20, in a loop short enough to be quick.

A round is plain if it has one hand, no insurance and money to spare, and if the strategy reads
nothing but the true count. At any other this loop stops, having changed nothing, and `rounds.py`
plays that round from its start.
"""

from houseedge.engines.table.blackjack import layout as at, rules as of
from houseedge.engines.table.blackjack.layout import Seat, Tables
from houseedge.engines.table.blackjack.lookups import (
    add_to_tally,
    by_true_count,
    byte,
    cell,
    count_in_play,
    first_two,
    play_dealer,
    question_of,
    steps,
    true_count,
)
from houseedge.engines.table.blackjack.rules import FINISHED, PLANE
from houseedge.engines.table.compiling import internal, internal_inlined, peek
from houseedge.engines.table.sessions import compiled_ending
from houseedge.stats.columns import Array


@internal_inlined
def _action(table: Tables, seat: Seat, question: int, start: int, place: int) -> int:
    """Anything but an action means that the answer is not a plain one."""
    total, unseen = count_in_play(table, seat, start, start + 3, place)
    entry = peek(table.entries, question)
    return by_true_count(table.entries, entry, true_count(table, total, unseen)) - 1


@internal_inlined
def _result(table: Tables, seat: Seat, play: int, moves: int, start: int) -> tuple[int, int]:
    """The spot's result and the next card's place, which is 0 if the round is not plain."""
    cards, planes = seat.cards, table.planes
    up, place = byte(cards, start + 1), start + 3 + table.peeks
    hand = end = first_two(planes, byte(cards, start), byte(cards, start + 2))
    shown = cell(planes, of.HIT, 0, up)
    dealer = first_two(planes, up, byte(cards, start + 3)) if table.peeks else shown
    asks = peek(table.entries, play + at.INSURANCE) != of.DECLINES + 1
    offers = cell(planes, of.FACTS, shown, of.OFFERS)
    if offers & (of.OFFERS_SURRENDER + of.OFFERS_INSURANCE * asks) and (
        offers & of.OFFERS_SURRENDER
        or _action(table, seat, play + at.INSURANCE, start, place) != of.DECLINES
    ):
        return 0, 0
    if not cell(planes, of.FACTS, dealer, of.NATURAL):
        while True:
            hand, place, end = steps(table.moves, moves + up * PLANE, cards, hand, place)
            if end:
                break
            situation = cell(planes, of.FACTS, hand, of.SITUATION + 1)
            action = _action(table, seat, question_of(play, situation, up), start, place)
            if action < 0 or action > of.SURRENDER or action == of.SPLIT:
                return 0, 0
            end = cell(planes, action, hand, FINISHED)
            if end:
                break
            hand, place = cell(planes, action, hand, byte(cards, place)), place + 1
        if not table.peeks and cell(planes, of.FACTS, end, of.NATURAL):
            return 0, 0
        dealer, place = play_dealer(
            planes, cards, dealer, place, cell(planes, of.FACTS, end, of.LIVE)
        )
    return of.EVEN + peek(table.wins, dealer * of.HANDS + end), place


@internal
def play_plain_rounds(table: Tables, seat: Seat, tally: Array) -> bool:
    """Play on to the cut card or the session's end, and say whether either was reached."""
    now, entries = seat.now, table.entries
    node, start, last_card = now[at.FIRST_NODE], now[at.NEXT_CARD], now[at.READY]
    net, staked, played = now[at.NET], now[at.STAKED], now[at.PLAYED]
    peak, drawdown = now[at.PEAK], now[at.DRAWDOWN]
    play = moves = 0
    reached = False
    while not reached:
        order = peek(entries, node + at.BET)
        if order < 0:
            true = true_count(table, peek(seat.sums, start), table.size - start)
            order = by_true_count(entries, order, true)
        if order <= 0 or peek(entries, order + at.PLAIN_FROM) > net:
            break
        if peek(entries, order + at.PLAYED_BY) != play:
            # As a branch that is predicted, this keeps the cards from waiting for the count.
            play = peek(entries, order + at.PLAYED_BY)
            moves = peek(entries, play + at.MOVES)
            continue
        result, place = _result(table, seat, play, moves, start)
        if not 0 < place <= last_card:
            break
        won = peek(entries, peek(entries, order + at.NETS) + result)
        learnt = peek(entries, order + at.NEXT_NODE)
        if peek(entries, learnt + at.LEARNS):
            learnt = peek(entries, learnt + at.PUSHED + (won > 0) - (won < 0))
        if learnt <= 0:
            break
        stake = peek(entries, order + at.TOTAL)
        add_to_tally(table, seat, tally, start, stake > 0, result)
        node, start, net, staked, played = learnt, place, net + won, staked + stake, played + 1
        peak = max(peak, net)
        drawdown = max(drawdown, peak - net)
        reached = (
            start >= table.cut or compiled_ending(table.rules.limits, 0, net, False, played) != 0
        )
    now[at.FIRST_NODE], now[at.NEXT_CARD] = node, start
    now[at.NET], now[at.STAKED], now[at.PLAYED] = net, staked, played
    now[at.PEAK], now[at.DRAWDOWN] = peak, drawdown
    return reached
