"""The audit's rules for single events, and its words for what it expected. Amounts are chips."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs
import msgspec

from agents import events
from agents.visit import Ending
from games.errors import InputError, quote
from games.money import MAX_CHIPS, exact
from houseedge.journal.audit.books import LOST, Rulebook, SeatBook, TableBook
from houseedge.journal.schema import BadLine, Terms

_ENDINGS = {ending.label: ending for ending in Ending}
_SHOWN_TO = Fraction(1, 10**6)
"""Before format 3, a stake as asked for was logged to six places."""
_FLOAT_NOISE = Fraction(1, 10**12)


def wrong(line: int, what: str, expected: object, found: object) -> BadLine:
    return BadLine(line, f"expected {what} {quote(expected)}, found {quote(found)}")


def without(bets: Mapping[str, int], wager: str, stake: int) -> dict[str, int]:
    left = {**bets, wager: bets[wager] - stake}
    return {wager: stake for wager, stake in left.items() if stake}


def free_seat(number: int, round: int, line: int, table: TableBook) -> None:
    # The seats are in order, so the first free one is where the numbers outrun their places.
    free = bisect_right(range(len(table.seats)), 0, key=lambda n: table.seats[n].number - n)
    if number != free:
        raise wrong(line, "seat", free, number)
    if not table.rolled <= round <= table.rolled + bool(table.seats):
        raise wrong(line, "round", table.rolled, round)


def limits(event: events.LimitsChange | events.Move, line: int, seat: SeatBook) -> None:
    least, most = event.table_min, event.table_max
    if not 0 < least <= (MAX_CHIPS if most is None else most) <= MAX_CHIPS:
        raise BadLine(line, "expected a minimum above zero, and no higher than the maximum")
    with seat.changing_means():
        seat.terms = msgspec.structs.replace(seat.terms, table_min=least, table_max=most)


def transfer(event: events.Transfer, line: int, seat: SeatBook, house: int | None) -> None:
    """`house` is what the bank has, if that is finite."""
    if not 0 < abs(event.amount) <= MAX_CHIPS:
        raise BadLine(line, f"expected an amount to transfer, found {quote(event.amount)}")
    if house is not None and event.amount > house:
        raise wrong(line, "a transfer within the bank's", house, event.amount)
    means = 0 if seat.left_for else None if seat.credit is None else seat.balance + seat.credit
    if means is not None and event.amount < 0 and -event.amount > means:
        raise wrong(line, "a charge within the player's means of", means, -event.amount)


def arrival(
    event: events.Arrival,
    line: int,
    kinds: Mapping[str, Terms],
    table: TableBook,
    seated: Mapping[str, SeatBook],
) -> Terms:
    terms = kinds.get(event.kind)
    if terms is None:
        raise BadLine(line, f"expected a kind of player from the header, found {quote(event.kind)}")
    if event.player in seated:
        raise BadLine(line, f"expected a new player, but {quote(event.player)} is seated already")
    free_seat(event.seat, event.round, line, table)
    if event.balance != terms.bankroll:
        raise wrong(line, "a bankroll of", terms.bankroll, event.balance)
    # A bank may grant less credit than was asked for.
    granted, asked = (math.inf if c is None else c for c in (event.credit, terms.credit))
    if not 0 <= granted <= asked:
        raise wrong(line, "credit of at most", terms.credit, event.credit)
    return terms


def restart(event: events.Restart, line: int, seat: SeatBook) -> None:
    rule = {"short": seat.terms.when_short, "capped": seat.terms.when_capped}.get(event.reason)
    if rule != "restart":
        raise BadLine(line, f"expected no restart: the rules have none for {quote(event.reason)}")


def adjustment(event: events.Adjustment, line: int, seat: SeatBook, rules: Rulebook) -> None:
    """It raises a stake to the minimum, or else cuts it."""
    try:
        asked = exact(event.asked, "it")
    except InputError:
        asked = MAX_CHIPS * rules.chip  # too long to be logged in full
    slack = _SHOWN_TO if rules.header.format < 3 else asked * _FLOAT_NOISE
    least, most = seat.terms.table_min, (asked + slack) / rules.chip
    if event.stake != least and not least < event.stake <= most:
        raise BadLine(
            line, f"expected a stake from {least} to what was asked, found {quote(event.stake)}"
        )


def bet(wager: str, stake: int, line: int, seat: SeatBook) -> None:
    terms, state = seat.terms, seat.table.state
    if seat.ending:
        raise BadLine(line, f"expected no more bets: the session has ended ({seat.ending.label})")
    if not 0 < stake <= MAX_CHIPS or stake < terms.table_min:
        raise wrong(line, "a stake from the table minimum of", terms.table_min, stake)
    if seat.credit is not None and stake > seat.balance + seat.credit:
        raise wrong(line, "a stake within the player's means of", seat.balance + seat.credit, stake)
    if terms.table_max is not None and (total := seat.bets.get(wager, 0) + stake) > terms.table_max:
        raise wrong(line, "a total within the table maximum of", terms.table_max, total)
    if state is None:
        return
    spot = state.spots.get(wager)
    if spot is None:
        raise BadLine(line, f"expected a wager of the game, found {quote(wager)}")
    if spot.closed:
        raise BadLine(line, f"expected no bet on {quote(wager)}: {spot.closed[:100]}")
    if spot.backs:
        base, multiple = spot.backs
        room = int(seat.bets.get(base, 0) * multiple) - seat.bets.get(wager, 0)
        if stake > room:
            raise wrong(line, f"a stake behind {quote(base)} of at most", room, stake)


def take_down(event: events.TakenDown, line: int, seat: SeatBook) -> None:
    table, standing = seat.table, seat.bets.get(event.wager)
    if standing is None:
        raise BadLine(line, f"expected a standing bet, but none is on {quote(event.wager)}")
    if event.stake != standing:
        raise wrong(line, "the standing stake of", standing, event.stake)
    if table.cards and table.cards.rules.referee:
        raise BadLine(line, f"expected the bet on {quote(event.wager)} to stay until it is dealt")
    if table.state is None:
        return
    spot = table.state.spots[event.wager]
    if spot.removable or (spot.backs and spot.backs[0] not in seat.bets):
        return
    if table.key is not None or table.chosen:
        raise BadLine(
            line, f"expected the bet on {quote(event.wager)} to stay: it is a contract bet"
        )
    table.out_of_rolls = table.out_of_rolls or line


def winner_returned(event: events.TakenDown, line: int, seat: SeatBook) -> None:
    """A finite bank hands back a winner that it could not pay again."""
    if (event.wager, event.stake) not in seat.won or event.wager not in seat.bets:
        raise BadLine(line, "expected the stake of a bet that has just won and stayed up")
    seat.won.remove((event.wager, event.stake))


def no_roll_now(event: events.Roll, line: int, table: TableBook) -> BadLine:
    if table.out_of_rolls:
        return BadLine(table.out_of_rolls, "expected this contract bet to stay, as play went on")
    if not table.seats:
        return BadLine(line, "expected no roll at an empty table")
    return wrong(line, "round", table.betting_round, event.round)


def missing_bet_or_departure(seat: SeatBook, line: int) -> BadLine:
    for wager, (stake, promised_on) in seat.promised.items():
        return wrong(promised_on, "the stake that was then bet,", seat.bets.get(wager, 0), stake)
    assert seat.ending
    return BadLine(line, f"expected {quote(seat.name)} to leave first ({seat.ending.label})")


def _due(table: TableBook) -> str:
    if not table.due:
        return "no further settlement"
    seat, wager, stake, net, stays = table.due[0]
    moved = "" if stays is None else f", staying on {quote(stays)}"
    return f"a settlement of {stake} on {quote(wager)} for {quote(seat.name)} with net {net}{moved}"


def _doubted_roll(seat: SeatBook, line: int) -> BadLine:
    what = f"expected a roll that fits line {line}, but {quote(seat.outcome)} calls for"
    return BadLine(seat.roll_line, f"{what} {_due(seat.table)}")


def unsettled(table: TableBook, line: int) -> BadLine:
    if table.key is None and not table.chosen and table.before:
        return _doubted_roll(table.due[0][0], line)
    return BadLine(line, f"expected {_due(table)}")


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
    what = f"expected {_due(table)}"
    if table.due and table.due[0][:3] == (seat, event.wager, stake) and table.due[0][3] != net:
        what = (
            f"expected net {table.due[0][3]} for a stake of {stake} on {quote(event.wager)} "
            f"when the roll is {quote(seat.outcome)}, found {quote(net)}"
        )
    state = table.before
    if table.key is None and state and seat.rolled_on.get(event.wager) == stake:
        pays = (state.pays[event.wager].get(name, LOST) for name in state.names)
        if any((stake * top // bottom, to) == (net, stays) for top, bottom, to in pays):
            back = stake + net if stays is None else net
            return Mismatch(BadLine(line, what), _doubted_roll(seat, line), back)
    raise BadLine(line, what)


def settle_on_trust(event: events.Settlement, line: int, seat: SeatBook) -> None:
    """With no rules to go by, the stake must still have stood, and no more than it be lost."""
    stake, stays = event.stake, event.stays
    if seat.rolled_on.pop(event.wager, None) != stake or seat.bets.get(event.wager, 0) < stake:
        raise BadLine(line, f"expected a stake that stood on {quote(event.wager)}")
    if not (-stake if stays is None else 0) <= event.net <= MAX_CHIPS**2:
        raise BadLine(line, f"expected a net that {stake} could win or lose")
    seat.bets = without(seat.bets, event.wager, stake)
    if stays is not None:
        seat.bets[stays] = seat.bets.get(stays, 0) + stake
    seat.net += event.net


def wrong_balance(
    event: Any, line: int, seat: SeatBook, change: int, cause: Any, cause_line: int
) -> BadLine:
    """The line after a move of money is not the balance that it calls for."""
    balance = seat.balance + change
    ours = isinstance(event, events.BalanceChange) and event.player == seat.name
    if not ours or (event.table, event.round) != (cause.table, cause.round):
        return BadLine(
            line, f"expected a balance of {balance} for {quote(seat.name)} in this round"
        )
    if event.change == change:
        return wrong(line, "a balance of", balance, event.balance)
    if isinstance(cause, events.Transfer) and event.balance == seat.balance + event.change:
        return wrong(cause_line, "the amount that the next line books,", event.change, cause.amount)
    if isinstance(cause, events.BetPlaced) and event.balance == seat.balance + event.change:
        # The balance line agrees with itself and with the one before, so the bet is the odd one.
        return wrong(cause_line, "the stake that the next line books,", -event.change, cause.stake)
    return wrong(line, "a change of", change, event.change)


def departure(event: events.Departure, line: int, seat: SeatBook, bank_broke: bool) -> Ending:
    rolled, terms = seat.table.rolled, seat.terms
    if seat.promised:
        raise missing_bet_or_departure(seat, line)
    for wager in seat.bets:
        raise BadLine(line, f"expected the bet on {quote(wager)} to be played out first")
    if not rolled <= event.round <= rolled + 1:
        raise wrong(line, "round", rolled, event.round)
    if event.balance != seat.balance:
        raise wrong(line, "a final balance of", seat.balance, event.balance)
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
        raise BadLine(line, f"expected the reason {reasons}, found {quote(event.reason)}")
    return _ENDINGS[event.reason]
