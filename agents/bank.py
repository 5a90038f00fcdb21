"""The Bank: keeps every account, takes the stakes that the house could pay, and pays the winners.

One Bank serves all the tables. Bets, payouts and accounts wait their turn in its mailbox. What
cannot wait is a plain call: a model's transfer, a double in the middle of a hand, and the check of
solvency after a roll. The `Ledger` and the accounts are in chips; the public methods speak credits.

For each account the house sets aside the most that its bets could win, afresh whenever they change.
"""

import math
from functools import partial
from typing import TYPE_CHECKING, Self

from agents import events
from agents.hooks import yes_or_no
from agents.ledger import Ledger
from agents.messages import (
    CloseAccount,
    Mailbox,
    MoveBets,
    OpenAccount,
    Payout,
    RefusedBet,
    SettleRound,
    Steps,
    ToBank,
)
from agents.notes import as_text
from agents.player import Player, seat_of
from agents.table import Seat, TableState
from games.errors import InputError
from games.money import MAX_CHIPS, Amount, Number, exact, show, to_chips, to_credits
from games.names import wager_name
from games.settlement import pool_of

if TYPE_CHECKING:  # a casino is built from agents, so this import would be circular
    from houseedge.casino.casino import Casino


class Bank:
    """The house's money. It grants credit, and takes no bet that it could not pay.

    Subclass it to override `credit_for`, `accepts`, `on_arrival` or `on_departure`, and pass the
    class to `Casino.open_bank`. Amounts are credits.

    Attributes:
        casino: The `Casino` that it serves.
    """

    def __init__(self, casino: "Casino", ledger: Ledger, inbox: Mailbox[ToBank]) -> None:
        self.casino = casino
        self._ledger, self._inbox = ledger, inbox
        casino.env.process(self._serve())

    # The process

    def _serve(self) -> Steps:
        while True:
            refused = None
            match request := (yield self._inbox.next()):
                case MoveBets():
                    refused = self._take_bets(request.seat, request.moves)
                case SettleRound():
                    self._count_theoretical_take(request.payouts)
                    for payout in request.payouts:
                        self._pay(payout)
                    self._ledger.note_swings()
                case OpenAccount():
                    self._open_account(request.seat)
                case CloseAccount():
                    request.seat.account.closed = True
            self._inbox.reply(refused)

    def _open_account(self, seat: Seat) -> None:
        """The account already holds the bankroll. This settles how much the player may borrow."""
        credit, most = seat.rules.credit, self._ledger.most_credit
        if most is not None:
            credit = most if credit is None else min(credit, most)
        asked = None if credit is None else to_credits(credit, seat.rules.chip)
        granted = self._credit_in_chips(self.credit_for(seat.player, asked))
        if granted != seat.rules.credit:
            seat.change_means(credit=granted)

    def _take_bets(self, seat: Seat, moves: list[tuple[str, int]]) -> list[RefusedBet]:
        """Move stakes from a player's hand to the table, or back if they are taken down."""
        account, table, refused = seat.account, seat.table, []
        for wager, chips in moves:
            if chips < 0:  # a take-down, which is always of the whole bet
                if wager in account.bets:
                    self._hand_back(seat, wager, account.bets[wager])
                    self._ledger.set_aside(account, account.bets, table.game, table.state)
            elif reason := self._cover_or_refuse(seat, wager, chips):
                refused.append(RefusedBet(wager, chips, reason))
            else:
                standing = account.bets.get(wager, 0)
                self._count_theoretical_win(seat, wager, standing, standing + chips)
                account.staked += chips
                table.record(events.BetPlaced, account.name, wager, chips)
                self._put_on_table(seat, wager, chips)
        return refused

    def _cover_or_refuse(self, seat: Seat, wager: str, chips: int) -> str | None:
        """Set aside the most that the player's bets could then win, or say why this is refused."""
        account, rules, table, ledger = seat.account, seat.rules, seat.table, self._ledger
        bet = wager_name(table.game, wager), to_credits(chips, rules.chip)
        if not yes_or_no(self, self.accepts(seat.player, *bet)):
            return "the bank does not accept this bet"
        if rules.credit is not None and chips > account.balance + rules.credit:
            return "the bank grants no more credit"
        backing = table.game.backs(table.state, wager)
        if backing is not None and backing[0] not in account.bets:  # that bet has just been refused
            return f"needs a bet on {backing[0]}"
        bets = {**account.bets, wager: account.bets.get(wager, 0) + chips}
        if ledger.broke or not ledger.set_aside(account, bets, table.game, table.state):
            ledger.refusals += 1
            return "the bank could not pay this bet"
        return None

    def _pay(self, payout: Payout) -> None:
        """The house keeps lost stakes and pays winnings. A bet that stays up keeps its stake."""
        seat, ledger = payout.seat, self._ledger
        account, table = seat.account, seat.table
        for wager, stake, net, stands_at in payout.settled:
            if stands_at == wager and not net:
                continue  # the roll left this bet alone
            table.record(events.Settlement, account.name, wager, stake, net, stands_at)
            returned = 0 if stands_at else stake
            ledger.won -= net
            ledger.on_tables -= returned
            self._add_to_balance(seat, returned + net)
            if stands_at and net:  # a winner that stays up is a new bet
                self._count_theoretical_win(seat, stands_at, 0, stake)
        account.bets = payout.standing
        if not ledger.set_aside(account, account.bets, table.game, table.state):
            # The house could not pay the winners that stay up if they won again, so they come down.
            for _, stake, net, stands_at in payout.settled:
                if stands_at and net:
                    self._hand_back(seat, stands_at, stake)
                    ledger.refusals += 1
            ledger.set_aside(account, account.bets, table.game, table.state)

    def _check_solvency(self, table: TableState) -> None:
        """The house is broke once it could not pay even money on the smallest bet.

        `reserve` is the capital that it started with. While a bet is open at any table, it may yet
        win that back. Once broke it stays so, and every table closes. A pool asks nothing of it.
        """
        ledger = self._ledger
        if ledger.reserve is None or ledger.broke or ledger.on_tables or table.game._pooled:
            return
        left = ledger.reserve + ledger.won
        # With several tables, the smallest bet is the lowest of their minimums.
        if left < (ledger.smallest_bet or table.seats[0].rules.table_min):
            ledger.broke = True
            table.record(events.BankBroke, left)

    # Moving chips

    def _put_on_table(self, seat: Seat, wager: str, chips: int) -> None:
        """From the player's hand, or back to it if `chips` is negative."""
        account = seat.account
        account.bets = {**account.bets, wager: account.bets.get(wager, 0) + chips}
        if not account.bets[wager]:
            del account.bets[wager]
        self._ledger.on_tables += chips
        self._add_to_balance(seat, -chips)

    def _hand_back(self, seat: Seat, wager: str, chips: int) -> None:
        self._count_theoretical_win(seat, wager, chips, 0)
        seat.account.staked -= chips
        seat.table.record(events.TakenDown, seat.account.name, wager, chips)
        self._put_on_table(seat, wager, -chips)

    def _add_to_balance(self, seat: Seat, chips: int) -> None:
        if chips:
            seat.account.balance += chips
            seat.table.record(events.BalanceChange, seat.account.name, chips, seat.account.balance)

    def _count_theoretical_win(self, seat: Seat, wager: str, before: int, after: int) -> None:
        """On a floor, what the house expects to win is counted as each stake changes."""
        if (expected := self._ledger.expected_wins) is not None and not seat.table.game._pooled:
            game, state = seat.table.game, seat.table.state
            if before:
                seat.account.theoretical -= expected[game, state, wager, before]
            if after:
                seat.account.theoretical += expected[game, state, wager, after]

    def _count_theoretical_take(self, payouts: list[Payout]) -> None:
        """In a pool, what the house expects from a bet is known only once all the bets are in."""
        game = payouts[0].seat.table.game
        if (expected := self._ledger.expected_wins) is not None and game._pooled:
            accounts = [payout.seat.account for payout in payouts]
            pool = pool_of(account.bets for account in accounts)
            for account in accounts:
                account.theoretical += expected.in_pool(game, account.bets, pool)

    # Hooks

    def credit_for(self, player: Player, asked: Amount | None) -> Number | None:
        """Override to return how many credits below zero a newcomer may go. None is no limit."""
        return asked

    def accepts(self, player: Player, wager: str, stake: Amount) -> bool:
        """Override to refuse a bet, by returning False. `stake` is in credits."""
        return True

    def on_arrival(self, player: Player) -> None:
        """Override to act as a player sits down."""

    def on_departure(self, player: Player) -> None:
        """Override to act as a player leaves, before the account closes."""

    # What a model can do and see

    @property
    def net(self) -> Amount:
        """Credits that the house has won in this session, less its own transfers."""
        return to_credits(self._ledger.won, self.casino.chip)

    @property
    def broke(self) -> bool:
        """Whether it has run out for good: with no bet open, it could not pay the smallest."""
        return self._ledger.broke

    def transfer(
        self,
        player: Player,
        amount: Number,
        reason: str = "transfer",
        *,
        source: Player | None = None,
    ) -> None:
        """Pay a player `amount` credits, or charge them if it is negative.

        The other side is the house, or the player who is the `source`. The amount is rounded to the
        chip, towards 0, and counts in the net of both. It waits for a player who has yet to sit
        down. One who has left can still be paid, and can pay another player from what they took.
        """
        credits, seat = exact(amount, "a transfer"), seat_of(player)
        other = None if source is None else seat_of(source)
        if other is seat:
            raise InputError(f"{player.name} is on both sides of a transfer; give another source")
        for side in (seat, other):
            if side and not side.seated:
                side.on_arrival.append(
                    partial(Bank.transfer, self, player, amount, reason, source=source)
                )
                return
        # A float stays one, as only a float is forgiven its rounding noise.
        given, sign = amount if isinstance(amount, float) else credits, 1 if credits > 0 else -1
        if chips := to_chips(sign * given, self.casino.chip)[0]:
            payer, payee = (other, seat) if credits > 0 else (seat, other)
            self._refuse_uncovered(payer, payee, chips)
            self._ledger.transfers += 1
            self._book_transfer(payer, -chips, as_text(reason), payee)
            self._book_transfer(payee, chips, as_text(reason), payer)

    def set_credit(self, player: Player, credit: Number | None) -> None:
        """Change how many credits below zero a player may go from now on. None is no limit."""
        chips, seat = self._credit_in_chips(credit), seat_of(player)
        if not seat.seated:
            seat.on_arrival.append(partial(self.set_credit, player, credit))
        elif not seat.account.closed and chips != seat.rules.credit:
            seat.change_means(credit=chips)
            seat.table.record(events.CreditChange, player.name, chips)

    def _credit_in_chips(self, credit: Number | None) -> int | None:
        if credit is None or credit == math.inf:
            return None
        amount = exact(credit, "credit")
        if not 0 <= (chips := to_chips(amount, self.casino.chip)[0]) <= MAX_CHIPS:
            raise InputError(f"credit must be 0 or more, or None for no limit, not {show(amount)}")
        return chips

    def _book_transfer(self, side: Seat | None, chips: int, why: str, other: Seat | None) -> None:
        """One side of a transfer. None is the house."""
        if side is None:
            self._ledger.won += chips
            return
        side.account.transferred += chips
        counterparty = other.account.name if other else None
        side.table.record(events.Transfer, side.account.name, chips, why, counterparty)
        self._add_to_balance(side, chips)
        side.change_means()

    def _refuse_uncovered(self, payer: Seat | None, payee: Seat | None, chips: int) -> None:
        name = payer.account.name if payer else "the bank"
        if payer is None:
            free = self._ledger.free
        elif not payer.account.closed:
            free = payer.rules.spendable(payer.account.balance)
        elif payee:
            free = payer.account.balance  # the house's credit ended with the visit
        else:
            raise InputError(f"{name} has left, and cannot be charged; do it in on_departure")
        free = MAX_CHIPS if free is None else max(free, 0)
        if chips > free:
            asked, has = (show(to_credits(n, self.casino.chip)) for n in (chips, free))
            raise InputError(
                f"{name} cannot pay a transfer of {asked}, with only {has} free; transfer less"
            )

    def __deepcopy__(self, memo: object) -> Self:
        return self
