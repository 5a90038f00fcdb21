"""Where the lines of a card table meet its seats: bets, raises and settlements. In chips."""

from agents import events
from games.errors import quote
from houseedge.journal.audit.books import Seat, Table
from houseedge.journal.audit.cards.hands import Stake, Verdict
from houseedge.journal.audit.cards.table import CardTable
from houseedge.journal.audit.checks import wrong
from houseedge.journal.schema import Fault


def shoe_in_use(table: Table) -> bool:
    """A game without spots can also be played on recorded outcomes, with no cards at all."""
    cards = table.cards
    return bool(cards and (table.key is not None or cards.rules.spot_wagers or cards.shoe.number))


def between_rounds(cards: CardTable, line: int) -> None:
    if cards.dealing:
        raise cards.unexpected(line, "another kind of line")


def all_paid(table: Table, line: int) -> None:
    """No bet stands through a round of cards."""
    for seat in table.seats:
        for wager in seat.bets:
            raise Fault(line, f"expected a settlement on {quote(wager)} for {quote(seat.name)}")


def _shuffled(table: Table, cards: CardTable, line: int) -> None:
    if shoe_in_use(table) and cards.shoe.shuffle_due(table.key):
        raise Fault(line, "expected a shuffle first")


def shuffle(event: events.Shuffle, line: int, table: Table, cards: CardTable) -> None:
    if event.discards:
        dealing(table, cards, line).refill(event, line, table.key)
        return
    between_rounds(cards, line)
    if any(seat.bets for seat in table.seats):
        raise Fault(line, "expected no shuffle once a bet is made")
    cards.shoe.shuffle(event, line, table.key)


def bet(wager: str, line: int, table: Table, cards: CardTable) -> None:
    """After it has been added to its seat's."""
    rules = cards.rules
    _shuffled(table, cards, line)
    if wager not in rules.wagers:
        raise Fault(line, f"expected a wager of the game, found {quote(wager)}")
    if wager in rules.spot_wagers:
        free = rules.max_spots - rules.other_players
        taken = sum(each in rules.spot_wagers for seat in table.seats for each in seat.bets)
        if max(taken, rules.spot_wagers.index(wager) + 1) > free:
            raise Fault(line, f"expected no bet on {quote(wager)}: no spot is free")


def dealing(table: Table, cards: CardTable, line: int) -> CardTable:
    """The round begins with its first card."""
    if not cards.dealing:
        if not cards.shoe.number or cards.shoe.shuffle_due(table.key):
            raise Fault(line, "expected a shuffle first")
        cards.begin([Stake(seat.name, *bet) for seat in table.seats for bet in seat.bets.items()])
    return cards


def raise_bet(event: events.Action, line: int, seat: Seat) -> None:
    assert event.wager is not None
    if seat.credit is not None and event.stake > (means := seat.balance + seat.credit):
        raise wrong(
            line, f"{quote(event.action)} to be within the player's means of", means, event.stake
        )
    seat.bets[event.wager] += event.stake


def book(verdict: Verdict, table: Table, cards: CardTable) -> None:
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


def settlement_on_trust(event: events.Settlement, line: int, cards: CardTable) -> None:
    """Of a user's own game, the header tells only the most that a bet can win."""
    if event.stays is not None:
        raise Fault(line, "expected no bet to stay after a round of cards")
    for bet in cards.bets:
        if bet[:2] == (event.player, event.wager) and event.wager in cards.rules.most_won:
            most = max(bet.chips * cards.rules.most_won[event.wager] // 1, 0)
            if event.net > most:
                raise wrong(line, "a net within the game's most_won, which is", most, event.net)
