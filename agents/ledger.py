"""The Bank's books, in chips: each player's account, the house's win, and its reserve."""

from functools import lru_cache
from typing import Protocol

import attrs

from games.game import Game, State
from games.settlement import Bets, best_odds


@attrs.define(eq=False)
class Account:
    """One player's money."""

    name: str
    bankroll: int
    balance: int
    """In hand. Once the account is closed, what the player took away."""
    bets: dict[str, int] = attrs.Factory(dict)
    """On the table, by wager. It is replaced and never changed, as views and seats share it."""
    closed: bool = False
    staked: int = 0
    transferred: int = 0
    held: int = 0
    """What the house has set aside to pay the `bets`."""
    theoretical: int = 0
    """What the house could expect to win from the player's bets, by `Ledger.expected_wins`."""

    @property
    def net(self) -> int:
        """With transfers, and with standing bets at their stake."""
        return self.balance + sum(self.bets.values()) - self.bankroll


class TheoreticalWins(Protocol):
    """What the house expects to win. A floor has them counted."""

    def __getitem__(self, bet: tuple[Game, State, str, int], /) -> int:
        """From a stake on a wager, until it is paid or lost."""

    def in_pool(self, game: Game, bets: Bets, pool: Bets) -> int:
        """From one player's bets, given the whole table's."""


@attrs.define(eq=False)
class Ledger:
    """The house's side of the books. A limit of None is no limit."""

    reserve: int | None = None
    """What the house started with."""
    most_credit: int | None = None
    smallest_bet: int | None = None
    """If given, worst cases are set aside even from an unlimited reserve, to find `needed`."""
    expected_wins: TheoreticalWins | None = None

    won: int = 0
    """By the house so far, less transfers."""
    on_tables: int = 0
    held: int = 0
    """Set aside for the worst case of all open bets."""
    broke: bool = False
    transfers: int = 0
    """How many have been made."""
    refusals: int = 0
    """Bets turned down, or handed back, because the house could not have paid them."""
    needed: int = 0
    """The least reserve that would have covered every bet taken so far."""
    deepest_loss: int = 0
    drawdown: int = 0
    _peak: int = attrs.field(init=False, default=0)

    @property
    def free(self) -> int | None:
        """What the house has, beyond what is set aside."""
        return None if self.reserve is None else self.reserve + self.won - self.held

    def set_aside(self, account: Account, bets: Bets, game: Game, state: State) -> bool:
        """Hold the most that these bets could win, in place of what was held for this player.

        False, and no change, if the house has not that much.
        """
        if self.reserve is None and self.smallest_bet is None:
            return True
        worst = 0
        for wager, stake in bets.items():
            top, bottom = _best_ratio(game, state, wager)
            worst -= -stake * top // bottom  # rounded up
        held = self.held + worst - account.held
        if (needed := held - self.won) > self.needed and bets:
            if self.reserve is not None and needed > self.reserve:
                return False
            self.needed = needed
        self.held, account.held = held, worst
        return True

    def note_swings(self) -> None:
        """After each round's payouts."""
        if self.won > self._peak:
            self._peak = self.won
        else:
            self.drawdown = max(self.drawdown, self._peak - self.won)
            self.deepest_loss = max(self.deepest_loss, -self.won)


@lru_cache(maxsize=4096)
def _best_ratio(game: Game, state: State, wager: str) -> tuple[int, int]:
    return best_odds(game, state, wager).as_integer_ratio()
