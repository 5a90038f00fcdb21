"""Double-entry books, in chips. Only the Bank and its cashier write to them."""

import attrs


@attrs.define(eq=False)
class Account:
    balance: int = 0


@attrs.define(eq=False)
class PlayerAccount(Account):
    """A player's money, the credit granted (None is unlimited), and the bets on the table."""

    name: str = ""
    credit: int | None = 0
    bets: dict[str, int] = attrs.Factory(dict)
    transferred: int = 0
    cashed_out: int | None = None
    """What the player took away, once the account is closed."""
    held: int = 0
    """What a finite bank has set aside to pay those bets."""
    theoretical: int = 0
    """What the house could expect to win from the player's bets, by `Cashier.expected_wins`."""


class Ledger:
    """Every chip is with a player, on a table, with the house, or still outside the casino."""

    def __init__(self) -> None:
        self.outside = Account()
        self.tables = Account()
        self.house = Account()
        self.players: set[PlayerAccount] = set()

    @staticmethod
    def move(chips: int, source: Account, target: Account) -> None:
        source.balance -= chips
        target.balance += chips

    def imbalance(self) -> int:
        """Zero, unless chips were made or lost. Stakes count bet by bet, not by their book."""
        with_players = sum(p.balance + sum(p.bets.values()) for p in self.players)
        return self.outside.balance + self.house.balance + with_players
