"""The audit's rules for single events, and its words for what it expected. Amounts are chips."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from fractions import Fraction

import attrs
import msgspec

from agents import events
from agents.visit import Ending
from games.errors import InputError, quote
from games.money import MAX_CHIPS, exact
from houseedge.journal.audit.books import LOST, Rulebook, SeatBook, TableBook
from houseedge.journal.schema import BadLine, Expected, Terms, wrong

_ENDINGS = {ending.label: ending for ending in Ending}
_SHOWN_TO = Fraction(1, 10**6)
"""Before format 3, a stake as asked for was logged to six places."""
_FLOAT_NOISE = Fraction(1, 10**12)


def without(bets: Mapping[str, int], wager: str, stake: int) -> dict[str, int]:
    left = {**bets, wager: bets[wager] - stake}
    return {wager: stake for wager, stake in left.items() if stake}


def free_seat(number: int, round: int, table: TableBook) -> None:
    # The seats are in order, so the first free one is where the numbers outrun their places.
    free = bisect_right(range(len(table.seats)), 0, key=lambda n: table.seats[n].number - n)
    if number != free:
        raise wrong("seat", free, number)
    if not table.rolled <= round <= table.rolled + bool(table.seats):
        raise wrong("round", table.rolled, round)


def limits(event: events.LimitsChange | events.Move, seat: SeatBook) -> None:
    least, most = event.table_min, event.table_max
    if not 0 < least <= (MAX_CHIPS if most is None else most) <= MAX_CHIPS:
        raise Expected("a minimum above zero, and no higher than the maximum")
    with seat.changing_means():
        seat.terms = msgspec.structs.replace(seat.terms, table_min=least, table_max=most)


def transfer(event: events.Transfer, seat: SeatBook, house: int | None) -> None:
    """`house` is what the bank has, if that is finite."""
    if not 0 < abs(event.amount) <= MAX_CHIPS:
        raise Expected(f"an amount to transfer, found {quote(event.amount)}")
    if house is not None and event.counterparty is None and event.amount > house:
        seat.table.breach(wrong("a transfer within the bank's", house, event.amount), event.round)
    means = None if seat.credit is None else seat.balance + seat.credit
    if seat.left_for:  # only another player can then be paid, and not on credit
        means = 0 if event.counterparty is None else seat.balance
    if means is not None and event.amount < 0 and -event.amount > means:
        fault = wrong("a charge within the player's means of", means, -event.amount)
        seat.table.breach(fault, event.round)


def other_side(paid: events.Transfer | None, event: events.Event | None) -> None:
    """What one player has `paid`, if anything, the very next event must give to the other."""
    if paid is not None and not (
        isinstance(event, events.Transfer)
        and (event.player, event.counterparty) == (paid.counterparty, paid.player)
        and (event.amount, event.reason, event.time) == (-paid.amount, paid.reason, paid.time)
    ):
        raise Expected(
            f"{quote(paid.counterparty)} to receive the {-paid.amount} "
            f"that {quote(paid.player)} has just paid"
        )


def arrival(
    event: events.Arrival,
    kinds: Mapping[str, Terms],
    table: TableBook,
    seated: Mapping[str, SeatBook],
) -> Terms:
    terms = kinds.get(event.kind)
    if terms is None:
        raise Expected(f"a kind of player from the header, found {quote(event.kind)}")
    if event.player in seated:
        raise Expected(f"a new player, but {quote(event.player)} is seated already")
    free_seat(event.seat, event.round, table)
    if event.balance != terms.bankroll:
        raise wrong("a bankroll of", terms.bankroll, event.balance)
    # A bank may grant less credit than was asked for.
    granted, asked = (math.inf if c is None else c for c in (event.credit, terms.credit))
    if not 0 <= granted <= asked:
        table.breach(wrong("credit of at most", terms.credit, event.credit))
    return terms


def restart(event: events.Restart, seat: SeatBook) -> None:
    rule = {"short": seat.terms.when_short, "capped": seat.terms.when_capped}.get(event.reason)
    if rule != "restart":
        seat.table.breach(Expected(f"no restart: the rules have none for {quote(event.reason)}"))


def adjustment(event: events.Adjustment, seat: SeatBook, rules: Rulebook) -> None:
    """It raises a stake to the minimum, or else cuts it."""
    try:
        asked = exact(event.asked, "it")
    except InputError:
        asked = MAX_CHIPS * rules.chip  # too long to be logged in full
    slack = _SHOWN_TO if rules.header.format < 3 else asked * _FLOAT_NOISE
    least, most = seat.terms.table_min, (asked + slack) / rules.chip
    if event.stake != least and not least < event.stake <= most:
        fault = Expected(f"a stake from {least} to what was asked, found {quote(event.stake)}")
        seat.table.breach(fault)


def bet(wager: str, stake: int, seat: SeatBook) -> None:
    terms, table, state = seat.terms, seat.table, seat.table.state
    if seat.ending:
        table.breach(Expected(f"no more bets: the session has ended ({seat.ending.label})"))
    if not terms.table_min <= stake <= MAX_CHIPS or stake < 1:
        fault = wrong("a stake from the table minimum of", terms.table_min, stake)
        if not 0 < stake <= MAX_CHIPS:
            raise fault
        table.breach(fault)
    if seat.credit is not None and stake > (means := seat.balance + seat.credit):
        table.breach(wrong("a stake within the player's means of", means, stake))
    elif seat.credit is not None and table.cards and (cover := table.cards.rules.cover) > 1:
        spots, bets = table.cards.rules.spot_wagers, [*seat.bets.items(), (wager, stake)]
        kept = (cover - 1) * sum(chips for each, chips in bets if each in spots)
        if stake + kept > means:
            table.breach(Expected(f"means enough for {cover} times the stake on the hand"))
    if terms.table_max is not None and (total := seat.bets.get(wager, 0) + stake) > terms.table_max:
        table.breach(wrong("a total within the table maximum of", terms.table_max, total))
    if state is None:
        return
    spot = state.wager(wager)
    if spot is None:
        if table.cards and table.cards.rules.referee and table.cards.shoe.number:
            return  # the referee settles it by the cards
        raise Expected(f"a wager of the game, found {quote(wager)}")
    if spot.closed:
        table.breach(Expected(f"no bet on {quote(wager)}: {spot.closed[:100]}"))
    if spot.backs:
        base, multiple = spot.backs
        room = int(seat.bets.get(base, 0) * multiple) - seat.bets.get(wager, 0)
        if stake > room:
            table.breach(wrong(f"a stake behind {quote(base)} of at most", room, stake))


def take_down(event: events.TakenDown, line: int, seat: SeatBook) -> None:
    table, standing = seat.table, seat.bets.get(event.wager)
    if standing is None:
        raise Expected(f"a standing bet, but none is on {quote(event.wager)}")
    if event.stake != standing:
        raise wrong("the standing stake of", standing, event.stake)
    if table.cards and table.cards.rules.referee:
        raise Expected(f"the bet on {quote(event.wager)} to stay until it is dealt")
    if table.state is None:
        return
    spot = table.state.wager(event.wager)
    if spot and (spot.removable or (spot.backs and spot.backs[0] not in seat.bets)):
        return
    if table.key is not None or table.chosen:
        table.breach(Expected(f"the bet on {quote(event.wager)} to stay: it is a contract bet"))
    else:
        table.out_of_rolls = table.out_of_rolls or line


def winner_returned(event: events.TakenDown, seat: SeatBook) -> None:
    """A finite bank hands back a winner that it could not pay again."""
    if (event.wager, event.stake) not in seat.won or event.wager not in seat.bets:
        raise Expected("the stake of a bet that has just won and stayed up")
    seat.won.remove((event.wager, event.stake))


def missing_bet_or_departure(seat: SeatBook) -> Expected:
    for wager, (stake, promised_on) in seat.promised.items():
        return wrong("the stake that was then bet,", seat.bets.get(wager, 0), stake, promised_on)
    assert seat.ending
    return Expected(f"{quote(seat.name)} to leave first ({seat.ending.label})")


def _due(table: TableBook) -> str:
    if not table.due:
        return "no further settlement"
    seat, wager, stake, net, stays = table.due[0]
    moved = "" if stays is None else f", staying on {quote(stays)}"
    return f"a settlement of {stake} on {quote(wager)} for {quote(seat.name)} with net {net}{moved}"


class _DoubtedRoll(Expected):
    """With no seed to vouch for a roll, it is blamed for a later line that does not fit it."""

    def __init__(self, seat: SeatBook) -> None:
        self.what, self._line = (
            f"{quote(seat.outcome)} calls for {_due(seat.table)}",
            seat.roll_line,
        )

    def at(self, line: int) -> BadLine:
        return BadLine(self._line, f"expected a roll that fits line {line}, but {self.what}")


def unsettled(table: TableBook) -> Expected:
    if table.key is None and not table.chosen and table.before:
        return _DoubtedRoll(table.due[0][0])
    return Expected(_due(table))


@attrs.frozen
class Mismatch:
    """A settlement does not fit a roll that no seed vouches for. The next line tells which lies."""

    settlement: BadLine
    roll: BadLine
    back: int

    def verdict(self, following: events.Event) -> BadLine:
        paid = following.change if isinstance(following, events.BalanceChange) else 0
        return self.roll if paid == self.back else self.settlement


def wrong_settlement(event: events.Settlement, line: int, seat: SeatBook) -> Mismatch:
    """Raises the fault, unless another roll would have settled the bet just so."""
    table, stake, net, stays = seat.table, event.stake, event.net, event.stays
    what = _due(table)
    if table.due and table.due[0][:3] == (seat, event.wager, stake) and table.due[0][3] != net:
        what = (
            f"net {table.due[0][3]} for a stake of {stake} on {quote(event.wager)} "
            f"when the roll is {quote(seat.outcome)}, found {quote(net)}"
        )
    state = table.before
    if table.key is None and state and not table.pool and seat.rolled_on.get(event.wager) == stake:
        pays = (state.pays[event.wager].get(name, LOST) for name in state.names)
        if any((stake * top // bottom, to) == (net, stays) for top, bottom, to in pays):
            back = stake + net if stays is None else net
            return Mismatch(Expected(what).at(line), _DoubtedRoll(seat).at(line), back)
    raise Expected(what)


def settle_on_trust(event: events.Settlement, seat: SeatBook) -> None:
    """With no rules to go by, the stake must still have stood, and no more than it be lost."""
    stake, stays = event.stake, event.stays
    if seat.rolled_on.pop(event.wager, None) != stake or seat.bets.get(event.wager, 0) < stake:
        raise Expected(f"a stake that stood on {quote(event.wager)}")
    if not (-stake if stays is None else 0) <= event.net <= MAX_CHIPS**2:
        raise Expected(f"a net that {stake} could win or lose")
    seat.bets = without(seat.bets, event.wager, stake)
    if stays is not None:
        seat.bets[stays] = seat.bets.get(stays, 0) + stake
    seat.net += event.net


def wrong_change(
    event: events.BalanceChange, seat: SeatBook, change: int, cause: events.Event, line: int
) -> Expected:
    """If the balance agrees with itself and the one before, the `cause` on `line` is at fault."""
    if event.balance == seat.balance + event.change:
        if isinstance(cause, events.Transfer):
            return wrong("the amount that the next line books,", event.change, cause.amount, line)
        if isinstance(cause, events.BetPlaced):
            return wrong("the stake that the next line books,", -event.change, cause.stake, line)
    return wrong("a change of", change, event.change)


def departure(event: events.Departure, seat: SeatBook, bank_broke: bool) -> Ending:
    rolled, terms = seat.table.rolled, seat.terms
    if seat.promised:
        raise missing_bet_or_departure(seat)
    for wager in seat.bets:
        raise Expected(f"the bet on {quote(wager)} to be played out first")
    if not rolled <= event.round <= rolled + 1:
        raise wrong("round", rolled, event.round)
    if event.balance != seat.balance:
        raise wrong("a final balance of", seat.balance, event.balance)
    allowed = [seat.ending] if seat.ending else []
    if seat.ruined():
        allowed = [Ending.RUIN]
    elif not seat.ending or seat.may_have_left:
        allowed += [Ending.LEFT, Ending.TABLE_CLOSED, Ending.TIME_UP]
        allowed += [Ending.SHORT] * (terms.when_short == "stop")
        allowed += [Ending.CAPPED] * (terms.when_capped == "stop")
        allowed += [Ending.BANK_BROKE] * bank_broke
    if _ENDINGS.get(event.reason) not in (*allowed, *seat.excused):
        reasons = " or ".join(ending.label for ending in allowed)
        fault = Expected(f"the reason {reasons}, found {quote(event.reason)}")
        if event.reason not in _ENDINGS:
            raise fault
        seat.table.breach(fault, event.round)
    return _ENDINGS[event.reason]
