"""Checks the transfers and the credit that a user's code asks of the Bank."""

import math
from fractions import Fraction

from agents.player import Player, Seat
from games.errors import InputError, quote
from games.money import MAX_CHIPS, Number, exact, show, to_chips, to_credits


def seat_of(player: object) -> Seat | None:
    if not isinstance(player, Player):
        raise InputError(f"{quote(player)} is not a player; pass what table.seat() returned")
    return player.place


def transfer_in_chips(amount: Number, chip: Fraction) -> int:
    """Rounded towards zero."""
    credits = exact(amount, "a transfer")
    sign = 1 if credits > 0 else -1
    return sign * to_chips(sign * (amount if isinstance(amount, float) else credits), chip)[0]


def credit_in_chips(credit: Number | None, chip: Fraction) -> int | None:
    if credit is None or credit == math.inf:
        return None
    if not 0 <= (amount := exact(credit, "credit")) <= MAX_CHIPS * chip:
        raise InputError(f"credit must be 0 or more, or None for no limit, not {show(amount)}")
    return to_chips(amount, chip)[0]


def refuse_uncovered(seat: Seat, chips: int, bank_has: int | None, chip: Fraction) -> None:
    """`chips` go to the player, or come from them if negative."""
    account = seat.account
    if chips > 0:
        payer, free = "the bank", bank_has
    elif account.cashed_out is not None:
        raise InputError(f"{account.name} has left, and cannot be charged; do it in on_departure")
    else:
        payer, free = account.name, seat.rules.spendable(account.balance)
    free = MAX_CHIPS if free is None else free
    if abs(chips) > free:
        asked, has = (show(to_credits(n, chip)) for n in (abs(chips), max(free, 0)))
        raise InputError(
            f"{payer} cannot pay a transfer of {asked}, with only {has} free; transfer less"
        )
