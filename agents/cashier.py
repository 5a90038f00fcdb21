"""The Bank's work on bets: it takes none that the house could not pay, and pays the winners."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from agents import events
from agents.events import Recorder, Stamp
from agents.ledger import Ledger, PlayerAccount
from agents.player import Player, Seat
from agents.remembered import Routine
from games.card_game import CardGame
from games.game import Game, State
from games.settlement import Bets, Settled, best_odds

_MAX_ROUTINES = 20_000
Refused = list[tuple[str, int, str]]
"""The wager, stake and reason of each bet that the Bank turned down."""

Payout = tuple[PlayerAccount, list[Settled], dict[str, int]]
"""A player, what a roll did to each of their bets, and the bets that it left standing."""


@lru_cache(maxsize=4096)
def _best_ratio(game: Game, state: State, wager: str) -> tuple[int, int]:
    best = game.most_won(wager) if isinstance(game, CardGame) else best_odds(game, state, wager)
    return best.as_integer_ratio()


class Cashier:
    """Amounts are chips. `accepts` is given if a subclass of `Bank` has a say on each bet."""

    def __init__(
        self,
        ledger: Ledger,
        record: Recorder | None,
        accepts: Callable[[Player, str, int], bool] | None,
    ) -> None:
        self.ledger, self.record, self._accepts = ledger, record, accepts
        self.broke = False
        self.refusals = self.needed = self.deepest_loss = 0
        """As the Bank's properties of these names."""
        self.drawdown = self._peak = 0
        self.expected_wins: Mapping[tuple[Game, State, str, int], int] | None = None
        """If set, what the house expects from a stake on a wager, until it is paid or lost."""
        self._held = 0
        """What is set aside for the worst case of all open bets."""
        self._routines: dict[Routine, tuple[int, int]] = {}
        """The worst case of each one's bets, and its theoretical win."""

    def fund(self, reserve: int | None, smallest_bet: int | None) -> None:
        """To be called before any bet."""
        self._reserve, self._smallest_bet = reserve, smallest_bet
        self._holds = reserve is not None or smallest_bet is not None

    @property
    def free(self) -> int | None:
        """What the house has, beyond what is set aside. None is no limit."""
        if self._reserve is None:
            return None
        return self._reserve + self.ledger.house.balance - self._held

    def check_solvency(self, at: Stamp, table_min: int) -> None:
        """The house is broke once it could not pay even money on the smallest bet.

        While a bet is open at any table, it may yet win that back.
        """
        if self._reserve is None or self.broke:
            return
        left = self._reserve + self.ledger.house.balance
        if left < (self._smallest_bet or table_min) and not self.ledger.tables.balance:
            self.broke = True
            if self.record:
                self.record(events.BankBroke(*at, left))

    def stake(
        self, at: Stamp, game: Game, state: State, seat: Seat, moves: list[tuple[str, int]]
    ) -> Refused:
        """Put chips on wagers, or take them off."""
        account, expected, refused = seat.account, self.expected_wins, []
        for wager, chips in moves:
            standing = account.bets
            if chips < 0:
                if wager in standing:
                    seat.staked -= standing[wager]
                    self._hand_back(at, game, state, account, wager, standing[wager])
                    self._hold(game, state, account, account.bets)
                continue
            total = standing.get(wager, 0) + chips
            bets = {**standing, wager: total} if standing else {wager: total}
            if reason := self._objection(game, state, seat, wager, chips, bets):
                refused.append((wager, chips, reason))
                continue
            account.balance -= chips
            self.ledger.tables.balance += chips
            account.bets = bets
            seat.staked += chips
            if expected is not None:
                account.theoretical += expected[game, state, wager, total]
                if total != chips:
                    account.theoretical -= expected[game, state, wager, total - chips]
            if record := self.record:
                record(events.BetPlaced(*at, account.name, wager, chips))
                record(events.BalanceChange(*at, account.name, -chips, account.balance))
        return refused

    def stake_routine(
        self, at: Stamp, game: Game, state: State, seat: Seat, routine: Routine
    ) -> Refused | None:
        """As `stake`, for a plain ruling. One that was taken before is not weighed again."""
        account, ruling, known = seat.account, routine.ruling, self._routines.get(routine)
        if known is not None:
            worst, expected = known
            held = self._held + worst - account.held
            if not self._holds or (
                held - self.ledger.house.balance <= self.needed and not self.broke
            ):
                self._held, account.held, account.bets = held, worst, ruling.bets
                account.theoretical += expected
                self.ledger.tables.balance += ruling.staked
                seat.staked += ruling.staked
                if not (record := self.record):
                    account.balance -= ruling.staked
                    return None
                for wager, chips in ruling.moves:
                    account.balance -= chips
                    record(events.BetPlaced(*at, account.name, wager, chips))
                    record(events.BalanceChange(*at, account.name, -chips, account.balance))
                return None
        before = account.theoretical
        refused = self.stake(at, game, state, seat, ruling.moves)
        if not refused and not self._accepts and len(self._routines) < _MAX_ROUTINES:
            self._routines[routine] = account.held, account.theoretical - before
        return refused

    def add_to_bet(self, at: Stamp, account: PlayerAccount, wager: str, chips: int) -> None:
        """For a double, say. The most that it can win was set aside with the first stake."""
        self.ledger.move(chips, account, self.ledger.tables)
        account.bets = {**account.bets, wager: account.bets[wager] + chips}
        if self.record:
            self.record(events.BalanceChange(*at, account.name, -chips, account.balance))

    def _objection(
        self, game: Game, state: State, seat: Seat, wager: str, chips: int, bets: Bets
    ) -> str | None:
        """Why more chips on a wager, which would make the player's `bets`, cannot be taken."""
        account = seat.account
        if self._accepts and not self._accepts(seat.player, wager, chips):
            return "the bank does not accept this bet"
        if account.credit is not None and chips > account.balance + account.credit:
            return "the bank grants no more credit"
        backing = game.backs(state, wager)
        if backing is not None and backing[0] not in account.bets:
            return f"needs a bet on {backing[0]}"
        if not self._holds:
            return None
        if self.broke or not self._hold(game, state, account, bets):
            self.refusals += 1
            return "the bank could not pay this bet"
        return None

    def _hold(self, game: Game, state: State, account: PlayerAccount, bets: Bets) -> bool:
        """Set aside the worst case of a player's bets, if the house has that much free."""
        if not self._holds:
            return True
        worst = 0
        for wager, stake in bets.items():
            top, bottom = _best_ratio(game, state, wager)
            worst -= -stake * top // bottom
        held = self._held + worst - account.held
        needed = held - self.ledger.house.balance
        if needed > self.needed:
            if self._reserve is not None and needed > self._reserve:
                return False
            self.needed = needed
        self._held, account.held = held, worst
        return True

    def _hand_back(
        self, at: Stamp, game: Game, state: State, account: PlayerAccount, wager: str, chips: int
    ) -> None:
        if self.expected_wins is not None:
            account.theoretical -= self.expected_wins[game, state, wager, chips]
        self.ledger.move(chips, self.ledger.tables, account)
        bets = account.bets = {**account.bets, wager: account.bets[wager] - chips}
        if not bets[wager]:
            del bets[wager]
        if record := self.record:
            record(events.TakenDown(*at, account.name, wager, chips))
            record(events.BalanceChange(*at, account.name, chips, account.balance))

    def pay(
        self, at: Stamp, game: Game, state: State, payouts: list[Payout]
    ) -> dict[PlayerAccount, int]:
        """Settle a roll that has left the game in `state`. The reply is any chips handed back."""
        house, tables, record = self.ledger.house, self.ledger.tables, self.record
        handed_back: dict[PlayerAccount, int] = {}
        for account, settled, standing in payouts:
            for wager, stake, net, stays in settled:
                if not stays:
                    back = stake + net
                elif back := net:
                    if self.expected_wins is not None:  # a winner that stays up is a new bet
                        account.theoretical += self.expected_wins[game, state, stays, stake]
                elif stays == wager:
                    continue
                house.balance -= net
                tables.balance += net - back
                account.balance += back
                if record:
                    record(events.Settlement(*at, account.name, wager, stake, net, stays))
                    if back:
                        record(events.BalanceChange(*at, account.name, back, account.balance))
            account.bets = standing
            if not standing:
                self._held -= account.held
                account.held = 0
            elif not self._hold(game, state, account, standing):
                # A winner that stays up could win again. The house cannot hold that.
                for _, stake, net, stays in settled:
                    if net and stays is not None:
                        self._hand_back(at, game, state, account, stays, stake)
                        handed_back[account] = handed_back.get(account, 0) + stake
                        self.refusals += 1
                self._hold(game, state, account, account.bets)
        won = house.balance
        if won > self._peak:
            self._peak = won
        elif self._peak - won > self.drawdown:
            self.drawdown = self._peak - won
        if -won > self.deepest_loss:
            self.deepest_loss = -won
        return handed_back
