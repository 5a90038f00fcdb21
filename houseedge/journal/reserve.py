"""The audit of a finite bank: it takes no bet that it could not pay."""

import math
from fractions import Fraction

from agents import events
from games.settlement import best_odds
from houseedge.journal.books import Rulebook, Seat
from houseedge.journal.checks import wrong
from houseedge.journal.faults import Fault


class Reserve:
    """One session's bank. `house` is always what it has won so far."""

    def __init__(self, bank: int, rules: Rulebook) -> None:
        self.broke = False
        self._bank, self._rules = bank, rules
        self._held = 0

    def hold(self, seat: Seat) -> None:
        """Set aside the most that one roll could pay this player."""
        worst = sum(math.ceil(stake * self._odds(seat, w)) for w, stake in seat.bets.items())
        self._held += worst - seat.held
        seat.held = worst

    def _odds(self, seat: Seat, wager: str) -> Fraction:
        table, state = seat.table, seat.table.state
        if state is None:
            return Fraction(0)
        if wager not in state.best:
            state.best[wager] = best_odds(self._rules.games[table.number], state.number, wager)
        return state.best[wager]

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
