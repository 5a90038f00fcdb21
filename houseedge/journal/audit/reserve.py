"""The audit of a finite bank: it takes no bet that it could not pay."""

from agents import events
from houseedge.journal.audit.books import Rulebook, Seat
from houseedge.journal.audit.checks import wrong
from houseedge.journal.schema import Fault


class Reserve:
    """One session's bank. `house` is always what it has won so far."""

    def __init__(self, bank: int, rules: Rulebook) -> None:
        self.broke = False
        self._bank, self._rules = bank, rules
        self._held = 0

    def hold(self, seat: Seat) -> None:
        """Set aside the most that one roll could pay this player."""
        table, state, worst = seat.table, seat.table.state, 0
        for wager, stake in seat.bets.items():
            if table.cards:
                top, bottom = table.cards.rules.most_won[wager].as_integer_ratio()
            elif state:
                top, bottom = self._rules.best_odds(table.number, state.number, wager)
            else:
                return
            worst += (stake * top + bottom - 1) // bottom
        self._held += worst - seat.held
        seat.held = worst

    def cover(self, seat: Seat, house: int, line: int) -> None:
        self.hold(seat)
        if self.broke or self._held > self._bank + house:
            raise Fault(
                line,
                f"expected the bank to refuse this bet: it has {self._bank + house} chips, "
                f"and the open bets could win {self._held}",
            )

    def go_broke(self, event: events.BankBroke, line: int, house: int) -> None:
        if event.reserve != self._bank + house:
            raise wrong(line, "a reserve of", self._bank + house, event.reserve)
        if self.broke:
            raise Fault(line, "expected no such event: the bank is broke already")
        self.broke = True
