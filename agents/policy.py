"""A strategy that looks each move up in a table, as `solve` gives it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from agents.strategy import Bet, Leave, Strategy, TakeDown, View
from games.errors import InputError, quote
from games.game import State
from games.money import Amount, to_credits

Move = Bet | TakeDown | Leave | None
"""None is to wait for the next roll."""


class Situation(NamedTuple):
    """All that a move depends on, but the balance. `rounds_left` counts the coming round."""

    rounds_left: int | None
    state: str = ""
    standing: tuple[tuple[str, Amount], ...] = ()


def state_name(state: State) -> str:
    return "" if state is None else str(state)


@attrs.frozen(eq=False, repr=False, slots=False)
class PolicyTable:
    """Each situation owns a range of the entries, in order of balance. It never changes.

    Entry `n` plays `moves[picks[n]]` at balances from `lows[n]` to `highs[n]`, in chips.
    `solved_for` has the game and the options under which it is the best play.
    """

    solved_for: Mapping[str, Any]
    chip: Fraction
    rounds: int | None
    situations: Mapping[Situation, range]
    lows: Sequence[int]
    highs: Sequence[int]
    picks: Sequence[int]
    moves: Sequence[Move]

    @cached_property
    def states(self) -> frozenset[str]:
        return frozenset(situation.state for situation in self.situations)

    def move(self, situation: Situation, balance: Amount) -> Move:
        """A balance between two entries takes the lower. Beyond them all, no more is bet."""
        chips = balance * self.chip.denominator // self.chip.numerator  # quick for an int
        if entries := self.situations.get(situation):
            at = bisect_right(self.lows, chips, entries.start, entries.stop) - 1
            if at >= entries.start and chips <= self.highs[entries.stop - 1]:
                return self.moves[self.picks[at]]
        elif situation.state not in self.states:
            raise InputError(
                f"the policy has no move for the game's state {quote(situation.state)}; "
                "solve it again for this game"
            )
        return None if situation.standing else Leave()

    def entries(self, situation: Situation) -> Iterator[tuple[Amount, Amount, Move]]:
        """The lowest and highest balance of each, in credits, and its move."""
        for at in self.situations[situation]:
            low, high = (to_credits(ends[at], self.chip) for ends in (self.lows, self.highs))
            yield low, high, self.moves[self.picks[at]]

    def __deepcopy__(self, memo: object) -> "PolicyTable":
        return self

    def __repr__(self) -> str:
        return f"<PolicyTable of {len(self.picks):,} entries>"


class Policy(Strategy):
    """Plays a solved table of moves: by balance, rounds left, state and standing bets."""

    def __init__(self, table: PolicyTable) -> None:
        self.table = table

    def bet(self, view: View) -> Move:
        rounds = self.table.rounds
        left = None if rounds is None else rounds - view.round + 1
        standing = tuple(sorted((str(wager), stake) for wager, stake in view.bets.items()))
        return self.table.move(Situation(left, state_name(view.state), standing), view.balance)
