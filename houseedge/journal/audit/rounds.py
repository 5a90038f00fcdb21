"""A round at a table: its cards or its roll, and the settlements that must follow. In chips."""

from agents import events
from games.errors import quote
from games.money import MAX_CHIPS, show
from houseedge.journal.audit import checks
from houseedge.journal.audit.books import (
    LOST,
    Breach,
    Pay,
    RefereedState,
    SeatBook,
    TableBook,
    TargetState,
)
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.house import ReserveBook
from houseedge.journal.audit.referees.interface import PoolReferee, Stake, Verdict
from houseedge.journal.audit.stream import seat_key
from houseedge.journal.schema import Expected, wrong

UNKNOWN = None
"""Stands in `TableBook.due` for the settlements of a game that the header could not describe."""


def between(table: TableBook, seat: SeatBook | None = None) -> None:
    """No roll is in play. Where each seat has its own, it may be the turn of this `seat`."""
    if table.due:
        all_settled(table)
    if table.unrolled and table.unrolled[0] is not seat:
        raise Expected(f"the roll of {quote(table.unrolled[0].name)}")
    if table.cards:
        _not_dealing(table.cards)


def all_settled(table: TableBook) -> None:
    if table.due[0] is not UNKNOWN:
        _pass_over_unpaid(table)
        if table.due:
            raise checks.unsettled(table)
        return
    for seat in table.seats if table.cards else ():  # no bet stands through a round of cards
        for wager in seat.bets:
            raise Expected(f"a settlement on {quote(wager)} for {quote(seat.name)}")
    table.due.clear()
    for seat in table.seats:
        if seat.first <= table.rolled:
            seat.close_round(table.rolled)


def _pass_over_unpaid(table: TableBook, until: object = None) -> None:
    """A winner that stays up and is paid nothing has no line. Only a lenient audit goes past it."""
    while table.breaches is not None and table.due and table.due[0][:2] != until:
        seat, wager, _, net, stays = table.due[0]
        if stays != wager:
            return
        table.due.popleft()
        _note_payout(seat, wager, net, 0)


def follow_payout(event: events.Settlement, seat: SeatBook) -> bool:
    """In a lenient audit, book a bet as it was paid. False if more than its net is wrong."""
    table, wager, stake, stays = seat.table, event.wager, event.stake, event.stays
    if table.breaches is None or not (0 if stays else -stake) <= event.net <= MAX_CHIPS:
        return False
    if any(due[:2] == (seat, wager) for due in table.due):
        _pass_over_unpaid(table, until=(seat, wager))
        if table.due[0][:3] != (seat, wager, stake) or table.due[0][4] != stays:
            return False
        _note_payout(seat, wager, table.due.popleft()[3], event.net)
    elif stays == wager and seat.rolled_on.get(wager) == stake:  # the roll left this bet alone
        _note_payout(seat, wager, 0, event.net)
    else:
        return False
    return True


def _note_payout(seat: SeatBook, wager: str, due: int, paid: int) -> None:
    table = seat.table
    if paid != due and table.breaches is not None:
        seat.revise_round(paid - due)
        nets = (f"{'+' * (chips > 0)}{show(chips * table.chip)}" for chips in (paid, due))
        what = "{}'s bet on {} nets {}, where the rules give {}".format(seat.name, wager, *nets)
        table.breaches.append(Breach(table.number, table.rolled, what))


def roll(event: events.Roll, line: int, table: TableBook, reserve: ReserveBook | None) -> None:
    if table.due:
        all_settled(table)
    if table.out_of_rolls:
        raise Expected("this contract bet to stay, as play went on", table.out_of_rolls)
    if not table.seats:
        raise Expected("no roll at an empty table")
    if event.round != (round := table.betting_round):
        raise wrong("round", round, event.round)
    seats = _rolling(event, table)
    state, key, outcome = table.state, table.key, event.outcome
    if table.own_rolls and key is not None:
        key = seat_key(key, seats[0].number)
    for seat in seats:
        if seat.promised or (seat.ending and not seat.bets):
            table.breach(checks.missing_bet_or_departure(seat), round)
            seat.promised.clear()
        seat.outcome, seat.roll_line = outcome, line
    table.rolled, table.before = round, state
    if table.cards and _shoe_in_use(table):
        key = None  # the seed gave the cards, and they give the outcome
        verdict = dealing(table, table.cards).end(event)
        for seat in seats:
            seat.shoes += table.cards.shoe.shuffle_due(table.key)
        if verdict:
            _book_verdict(verdict, table, table.cards)
            if reserve:
                for seat in table.seats:
                    reserve.hold(seat)
            return
    if state is None:
        table.due.append(UNKNOWN)
        for seat in table.seats:
            seat.rolled_on = dict(seat.bets)
        return
    if isinstance(state, RefereedState):
        state.show(outcome, key, round)
    elif key is not None and outcome != (drawn := state.drawn(key, round)):
        table.breach(wrong("the seed's roll", drawn, outcome), round)
    if isinstance(state, TargetState):
        state.show(outcome, (wager for seat in seats for wager in seat.bets))
    if outcome not in state.following:
        raise Expected(f"an outcome of the game, found {quote(outcome)}")
    table.state = table.states[state.following[outcome]]
    pays = _pool_pays(table.pool, seats, outcome) if table.pool else state.pays
    for seat in seats:
        seat.shooters += outcome in state.new_shooter
        bets = seat.rolled_on = seat.bets
        if isinstance(state, RefereedState) and (referee := state.referee).has_meter:
            pays = state.pays_with(table.meter(seat, referee.link), sum(bets.values()))
        standing: dict[str, int] = {}
        due, total = [], 0
        for wager, stake in bets.items():
            top, bottom, stays = pays[wager].get(outcome, LOST)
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


def _pool_pays(pool: PoolReferee, seats: list[SeatBook], outcome: str) -> dict[str, dict[str, Pay]]:
    shares = pool.shares(outcome, [seat.bets for seat in seats])
    return {w: {outcome: (*(back - 1).as_integer_ratio(), None)} for w, back in shares.items()}


def _rolling(event: events.Roll, table: TableBook) -> list[SeatBook]:
    """The seats that a roll is for: all that are in the round, or the one whose turn it is."""
    if not table.unrolled:
        seats = [seat for seat in table.seats if seat.first <= event.round]
        if not table.own_rolls and event.player is None:
            return seats
        if not table.own_rolls or not seats:
            raise Expected("one roll for the whole table, with no player")
        table.unrolled.extend(seats)
    if event.player != table.unrolled[0].name:
        raise wrong("the roll of", table.unrolled[0].name, event.player)
    return [table.unrolled.popleft()]


def _shoe_in_use(table: TableBook) -> bool:
    """A game without spots can also be played on recorded outcomes, with no cards at all."""
    cards = table.cards
    return bool(cards and (table.key is not None or cards.rules.spot_wagers or cards.shoe.number))


def _not_dealing(cards: CardTable) -> None:
    if cards.dealing:
        raise cards.unexpected("another kind of line")


def shuffle(event: events.Shuffle, table: TableBook, cards: CardTable) -> None:
    if event.discards:
        dealing(table, cards).refill(event, table.key)
        return
    _not_dealing(cards)
    if any(seat.bets for seat in table.seats):
        raise Expected("no shuffle once a bet is made")
    cards.shoe.shuffle(event, table.key)


def card_bet(wager: str, table: TableBook, cards: CardTable) -> None:
    """After it has been added to its seat's."""
    rules = cards.rules
    if _shoe_in_use(table) and cards.shoe.shuffle_due(table.key):
        raise Expected("a shuffle first")
    if wager not in rules.wagers:
        raise Expected(f"a wager of the game, found {quote(wager)}")
    if wager in rules.spot_wagers:
        free = rules.max_spots - rules.other_players
        taken = sum(each in rules.spot_wagers for seat in table.seats for each in seat.bets)
        if max(taken, rules.spot_wagers.index(wager) + 1) > free:
            raise Expected(f"no bet on {quote(wager)}: no spot is free")


def dealing(table: TableBook, cards: CardTable) -> CardTable:
    """The round begins with its first card."""
    if not cards.dealing:
        if cards.shoe.shuffle_due(table.key):
            raise Expected("a shuffle first")
        bets = [Stake(seat.name, *bet) for seat in table.seats for bet in seat.bets.items()]
        cards.begin(bets, table.key is not None)
    return cards


def raise_bet(event: events.Action, seat: SeatBook) -> None:
    assert event.wager is not None
    if seat.credit is not None and event.stake > (means := seat.balance + seat.credit):
        raise wrong(f"{quote(event.action)} to be within the player's means of", means, event.stake)
    seat.bets[event.wager] += event.stake


def forced_bet_declined(cards: CardTable, seat: SeatBook | None) -> None:
    assert cards.asked
    cost = cards.asked.hand.stake.chips * cards.rules.costs["post"]
    if seat is None or seat.credit is None or cost <= seat.balance + seat.credit:
        raise Expected("'post', as the player can cover it")


def _book_verdict(verdict: Verdict, table: TableBook, cards: CardTable) -> None:
    """Each bet is due a settlement, of its first stake and all that was added to it."""
    nets = {bet[:2]: verdict.nets[bet] for bet in cards.bets}
    table.before = None
    for seat in table.seats:
        if seat.first <= table.rolled:
            seat.rolled_on, seat.bets = seat.bets, {}
            for wager, stake in seat.rolled_on.items():
                table.due.append((seat, wager, stake, nets[seat.name, wager], None))
                seat.net += nets[seat.name, wager]
            seat.close_round(table.rolled)


def card_settlement_on_trust(event: events.Settlement, seat: SeatBook, cards: CardTable) -> None:
    """With no referee, the header tells the most that a bet can win, and may tell the pays."""
    table = seat.table
    if event.stays is not None:
        raise Expected("no bet to stay after a round of cards")
    for bet in cards.bets:
        if bet[:2] == (event.player, event.wager) and event.wager in cards.rules.most_won:
            most = max(bet.chips * cards.rules.most_won[event.wager] // 1, 0)
            if event.net > most:
                fault = wrong("a net within the game's most_won, which is", most, event.net)
                table.breach(fault, event.round)
    bet, deals, outcome = cards.first_bet, cards.rules.deals, str(seat.outcome)
    if bet[:2] != (event.player, event.wager) or not deals or outcome not in deals.pays:
        return
    if event.net != (net := deals.net(bet, outcome)):
        table.breach(wrong(f"for {quote(outcome)} a net of", net, event.net), event.round)
