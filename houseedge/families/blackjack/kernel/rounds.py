"""Any round, in the order of `Blackjack.play`. All that it knows of hands is in its tables.

A function here gives the place of the next card, or `STOPPED` with the reason in the cursor. A
round may run on past the cards that are `READY`; nothing of it is then kept.
"""

from houseedge.engines.table.compiling import inlined, internal, peek
from houseedge.engines.table.sessions import (
    MISSING,
    UNPLAYABLE,
    after_round,
    compiled_ending,
    load_score,
    save_score,
    with_stake,
)
from houseedge.families.blackjack.kernel import layout as at, rules as of
from houseedge.families.blackjack.kernel.layout import Tables, Workspace
from houseedge.families.blackjack.kernel.lookups import (
    SIDE_BETS,
    add_to_tally,
    by_true_count,
    byte,
    cell,
    count_in_play,
    first_two,
    look_up,
    play_dealer,
    prizes_at,
    question_of,
    steps,
    true_count,
)
from houseedge.families.blackjack.kernel.rules import FINISHED, PLANE
from houseedge.stats.columns import Array

STOPPED = -1
_NO_STAKE = 0


@internal
def _pack_cards(cards: Array, first: int, second: int, drawn: int, place: int) -> int:
    """A hand's first two cards, and those from `drawn` on; 0 if they are too many."""
    packed = (first + 1) + (second + 1 << at.CARD_BITS)
    for index in range(min(place - drawn, at.MAX_CARDS)):
        packed += byte(cards, drawn + index) + 1 << at.CARD_BITS * (2 + index)
    return packed if 2 + place - drawn <= at.MAX_CARDS else 0


@inlined
def _ask(
    table: Tables, seat: Workspace, question: int, held: tuple[int, int, int], place: int
) -> int:
    """The action, or `STOPPED`. `held` is as `_pack_cards` takes it."""
    now, entry = seat.now, peek(table.entries, question)
    if entry <= 0 and now[at.ASKED] < now[at.ANSWERED]:
        entry = peek(now, at.ANSWERS + now[at.ASKED])
        now[at.ASKED] += 1
    if entry <= 0:
        total, unseen = count_in_play(table, seat, now[at.START], now[at.HOLE], place)
        now[at.RUNNING_COUNT], now[at.CARDS_LEFT] = total, unseen
        now[at.TRUE_COUNT] = true_count(table, total, unseen)
        now[at.CARDS] = _pack_cards(seat.cards, held[0], held[1], held[2], place)
        entry = look_up(table.entries, table.slots, now, question)
        if not entry:
            now[at.STATUS], now[at.PLACE] = MISSING if now[at.CARDS] else UNPLAYABLE, place
            if place > now[at.READY]:
                now[at.STATUS] = at.OUT_OF_CARDS
            return STOPPED
    if entry >> at.ACTION_BITS:
        now[at.NODE] = entry >> at.ACTION_BITS
    return (entry & (1 << at.ACTION_BITS) - 1) - 1


@inlined
def _play_of(table: Tables, seat: Workspace, stake: int) -> int:
    return peek(table.entries, seat.now[at.NODE] + at.PLAY) if stake else table.basic_play


@inlined
def _covers(table: Tables, seat: Workspace, chips: int) -> bool:
    return bool(chips <= seat.now[at.BALANCE] + table.rules.credit) or not chips


@inlined
def _question(table: Tables, seat: Workspace, stake: int, situation: int, up: int) -> int:
    short = 0 if _covers(table, seat, stake) else 1
    return question_of(_play_of(table, seat, stake), situation, up) + short


@inlined
def _pay(seat: Workspace, chips: int, mark: int) -> None:
    """Add chips to the bet on the spot in play."""
    seat.now[at.BALANCE] -= chips
    seat.now[at.ADDED] += (mark if chips else 0) << at.ADDED_BITS * seat.now[at.SPOT]


@inlined
def _take_turn(table: Tables, seat: Workspace, spot: int, others: int) -> int:
    """Make this the spot in play, and give its stake."""
    if spot < others:
        return _NO_STAKE
    seat.now[at.SPOT] = spot - others
    return peek(table.entries, seat.now[at.ORDER] + at.STAKE + 2 * (spot - others))


@inlined
def _make_offers(
    table: Tables, seat: Workspace, offers: int, others: int, spots: int, place: int
) -> tuple[int, int]:
    """A bit for each spot that surrenders early, and for each that insures; or `STOPPED`."""
    start, surrendered, insured = seat.now[at.START], 0, 0
    up = byte(seat.cards, start + spots)
    for spot in range(spots if offers & of.OFFERS_SURRENDER else 0):
        held = byte(seat.cards, start + spot), byte(seat.cards, start + spots + 1 + spot), place
        hand = first_two(table.planes, held[0], held[1])
        situation = cell(table.planes, of.FACTS, hand, of.SITUATION + 1)
        if situation:
            question = _question(table, seat, _take_turn(table, seat, spot, others), situation, up)
            action = _ask(table, seat, question, held, place)
            if action == STOPPED:
                return STOPPED, 0
            surrendered |= (action == of.SURRENDER) << spot
    for spot in range(others, spots if offers & of.OFFERS_INSURANCE else 0):
        stake = _take_turn(table, seat, spot, others)
        cost = peek(table.entries, seat.now[at.ORDER] + at.NETS + 2 * (spot - others))
        cost = -peek(table.entries, cost + of.EVEN + of.INSURANCE_LOSES)
        if cost and _covers(table, seat, cost) and not surrendered >> spot & 1:
            question = _play_of(table, seat, stake) + at.INSURANCE
            action = _ask(table, seat, question, (up, up, place), place)
            if action == STOPPED:
                return STOPPED, 0
            if action == of.INSURES:
                insured |= 1 << spot
                _pay(seat, cost, at.INSURED)
    return surrendered, insured


@inlined
def _play_spot(
    table: Tables,
    seat: Workspace,
    spot: int,
    stake: int,
    dealt: tuple[int, int, int],
    place: int,
    finished: int,
) -> tuple[int, int]:
    """Play the spot's hands, and list them after the `finished` ones. Gives how many that makes."""
    first, second, up = dealt
    hand, drawn, hands, waiting, half = first_two(table.planes, first, second), place, 1, 0, 0
    while True:
        # A plane holds what a player does who can cover a double. The first plane holds nothing.
        plane = 0
        if _covers(table, seat, stake):
            plane = peek(table.entries, _play_of(table, seat, stake) + at.MOVES) + up * PLANE
        hand, place, end = steps(table.moves, plane, seat.cards, hand, place)
        if not end:
            action = of.STAND
            situation = cell(table.planes, of.FACTS, hand, of.SITUATION + hands)
            if situation:
                question = _question(table, seat, stake, situation, up)
                action = _ask(table, seat, question, (first, second, drawn), place)
            if action == STOPPED:
                return STOPPED, 0
            if action == of.SPLIT:
                _pay(seat, stake, 1)
                hands, waiting, half = (
                    hands + 1,
                    waiting + 1,
                    cell(table.planes, of.FACTS, hand, of.HALF),
                )
                second, drawn = byte(seat.cards, place), place + 1
                hand, place = cell(table.planes, of.HIT, half, second), drawn
                continue
            end = cell(table.planes, action, hand, FINISHED)
            hand, place = (
                cell(table.planes, action, hand, byte(seat.cards, place)),
                place + (end == 0),
            )
            if not end:
                continue
        doubled = cell(table.planes, of.FACTS, end, of.STAKES)
        _pay(seat, stake * doubled, doubled)
        seat.hands[finished, 0], seat.hands[finished, 1] = end, spot
        finished += 1
        if not waiting:
            return place, finished
        waiting, second, drawn = waiting - 1, byte(seat.cards, place), place + 1
        hand, place = cell(table.planes, of.HIT, half, second), drawn


@inlined
def _dealers_turn(
    table: Tables, seat: Workspace, dealer: int, place: int, finished: int, waits: int
) -> tuple[int, int]:
    """The dealer's last hand, and the next card's place. `waits` is whether a natural would pay."""
    live = standing = 0
    for index in range(finished):
        live |= cell(table.planes, of.FACTS, peek(seat.hands, 2 * index), of.LIVE)
        standing |= cell(table.planes, of.FACTS, peek(seat.hands, 2 * index), of.STANDING)
    matters = not table.peeks and not live and (standing or waits) != 0
    if matters and cell(table.planes, of.FACTS, dealer, of.OFFERS) & of.MAY_HIDE_NATURAL:
        return cell(table.planes, of.HIT, dealer, byte(seat.cards, place)), place + 1
    return play_dealer(table.planes, seat.cards, dealer, place, live)


@inlined
def play_round(table: Tables, seat: Workspace, others: int, spots: int) -> int:
    """Deal to so many spots, of which the first are the `others`, and fill in their `results`."""
    now, start = seat.now, seat.now[at.START]
    up, now[at.HOLE], now[at.ADDED] = byte(seat.cards, start + spots), start + 2 * spots + 1, 0
    place, dealer = start + 2 * spots + 1 + table.peeks, cell(table.planes, of.HIT, 0, up)
    offers, surrendered, insured = cell(table.planes, of.FACTS, dealer, of.OFFERS), 0, 0
    if table.peeks:
        dealer = cell(table.planes, of.HIT, dealer, byte(seat.cards, place - 1))
    if offers & (of.OFFERS_SURRENDER | of.OFFERS_INSURANCE):
        surrendered, insured = _make_offers(table, seat, offers, others, spots, place)
        if surrendered == STOPPED:
            return STOPPED
    finished, is_over = 0, offers & of.PEEKS & cell(table.planes, of.FACTS, dealer, of.NATURAL)
    for spot in range(spots):
        first, second = byte(seat.cards, start + spot), byte(seat.cards, start + spots + 1 + spot)
        seat.results[spot] = of.EVEN
        if surrendered >> spot & 1 or is_over:
            action = of.SURRENDER if surrendered >> spot & 1 else of.STAND
            end = cell(table.planes, action, first_two(table.planes, first, second), FINISHED)
            seat.hands[finished, 0], seat.hands[finished, 1] = end, spot
            finished += 1
        else:
            stake, dealt = _take_turn(table, seat, spot, others), (first, second, up)
            place, finished = _play_spot(table, seat, spot, stake, dealt, place, finished)
            if place == STOPPED:
                return STOPPED
    raised = 0
    for index in range(finished if offers & of.RETURNS_RAISES else 0):
        doubled = cell(table.planes, of.FACTS, peek(seat.hands, 2 * index), of.STAKES)
        raised |= doubled | (finished > spots)
    dealer, place = _dealers_turn(table, seat, dealer, place, finished, insured | raised)
    wins = now[at.NATURAL] = cell(table.planes, of.FACTS, dealer, of.NATURAL)
    for index in range(finished):
        end, spot = peek(seat.hands, 2 * index), peek(seat.hands, 2 * index + 1)
        seat.results[spot] += peek(table.wins, dealer * of.HANDS + end)
    for spot in range(spots * raised * wins):
        seat.results[spot] = max(seat.results[spot], of.EVEN - 1)
    if insured:
        for spot in range(spots):
            if insured >> spot & 1:
                seat.results[spot] += of.INSURANCE_WINS if wins else of.INSURANCE_LOSES
    if place > now[at.READY]:
        now[at.STATUS] = at.OUT_OF_CARDS
        return STOPPED
    return place


@inlined
def _action(table: Tables, seat: Workspace, question: int, start: int, place: int) -> int:
    """Anything but an action means that the answer is not a plain one."""
    total, unseen = count_in_play(table, seat, start, start + 3, place)
    entry = peek(table.entries, question)
    return by_true_count(table.entries, entry, true_count(table, total, unseen)) - 1


@inlined
def _result(
    table: Tables, seat: Workspace, play: int, moves: int, start: int
) -> tuple[int, int, int]:
    """The spot's result, the dealer's hand, and the next place: 0 if the round is not plain."""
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
        return 0, 0, 0
    if not offers & of.PEEKS & cell(planes, of.FACTS, dealer, of.NATURAL):
        while True:
            hand, place, end = steps(table.moves, moves + up * PLANE, cards, hand, place)
            if end:
                break
            situation = cell(planes, of.FACTS, hand, of.SITUATION + 1)
            action = _action(table, seat, question_of(play, situation, up), start, place)
            if action < 0 or action > of.SURRENDER or action == of.SPLIT:
                return 0, 0, 0
            end = cell(planes, action, hand, FINISHED)
            if end:
                break
            hand, place = cell(planes, action, hand, byte(cards, place)), place + 1
        if not table.peeks and cell(planes, of.FACTS, end, of.NATURAL):
            return 0, 0, 0
        if offers & of.RETURNS_RAISES and cell(planes, of.FACTS, end, of.STAKES):
            return 0, 0, 0
        dealer, place = play_dealer(
            planes, cards, dealer, place, cell(planes, of.FACTS, end, of.LIVE)
        )
    return of.EVEN + peek(table.wins, dealer * of.HANDS + end), dealer, place


@internal
def play_plain_rounds(table: Tables, seat: Workspace, tally: Array) -> bool:
    """Play on to the cut card or the session's end, and say whether either was reached."""
    now, entries = seat.now, table.entries
    node, start, last_card = now[at.FIRST_NODE], now[at.NEXT_CARD], now[at.READY]
    score = load_score(now, at.SCORE)
    play = moves = 0
    reached = False
    while not reached:
        order = peek(entries, node + at.BET)
        if order < 0:
            true = true_count(table, peek(seat.sums, start), table.size - start)
            order = by_true_count(entries, order, true)
        if order <= 0 or peek(entries, order + at.PLAIN_FROM) > score.net:
            break
        if peek(entries, order + at.PLAYED_BY) != play:
            # As a branch that is predicted, this keeps the cards from waiting for the count.
            play = peek(entries, order + at.PLAYED_BY)
            moves = peek(entries, play + at.MOVES)
            continue
        result, dealer, place = _result(table, seat, play, moves, start)
        if not 0 < place <= last_card:
            break
        won = peek(entries, peek(entries, order + at.NETS) + result)
        sides, side_net = peek(entries, order + at.SIDES), 0
        if sides:
            natural = cell(table.planes, of.FACTS, dealer, of.NATURAL)
            side_net = peek(entries, sides + prizes_at(table, seat.cards, start, 1, 0, natural))
            won += side_net
        learnt = peek(entries, order + at.NEXT_NODE)
        if peek(entries, learnt + at.LEARNS):
            learnt = peek(entries, learnt + at.PUSHED + (won > 0) - (won < 0))
        if learnt <= 0:
            break
        stake = peek(entries, order + at.TOTAL)
        add_to_tally(table, seat, tally, start, peek(entries, order + at.SPOTS), result, 1)
        if sides:
            add_to_tally(table, seat, tally, start, SIDE_BETS, 0, side_net)
        node, start, score = learnt, place, after_round(with_stake(score, stake), won)
        limits = table.rules.limits
        reached = (
            start >= table.cut or compiled_ending(limits, 0, score.net, False, score.played) != 0
        )
    now[at.FIRST_NODE], now[at.NEXT_CARD] = node, start
    save_score(now, at.SCORE, score)
    return reached
