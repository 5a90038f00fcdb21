"""How much a table may cost to make. The unit is the time of one round in `loop`."""

import math

import attrs

_SHORT_RUN = 50_000
"""`loop` plays this many rounds in a tenth of a second, well before numba would have loaded."""
_FREE_IF_SHORT, _MOST_FREE = 1_000, 100_000
_PROMISE_A_ROUND, _MOST_PROMISE = 25, 400_000
"""A table that already plays many rounds for its size will likely stop growing, and gets more."""
_MAX_WASTED_SHARE = 0.04
"""Of `loop`'s time for the whole run, what may be spent on a table that never pays."""
_FEW_ROWS, _ROUNDS_FOR_A_ROW = 1_500, 1_000_000
"""Where traces can take over. One core makes the rows, while all of them could run native code."""
_USUAL_ROUNDS = 1_000


@attrs.frozen
class Budget:
    """For a run of `sessions`, each of at most `rounds`. If `forced`, there is no limit."""

    sessions: int
    rounds: int | None
    forced: bool
    share: float = 1
    most_rows: float = math.inf

    @property
    def is_short(self) -> bool:
        return not self.forced and self.sessions * (self.rounds or _USUAL_ROUNDS) < _SHORT_RUN

    def part(self, share: float, few_rows: bool = False) -> "Budget":
        rounds = self.sessions * min(self.rounds or _USUAL_ROUNDS, _USUAL_ROUNDS)
        most_rows = _FEW_ROWS + rounds / _ROUNDS_FOR_A_ROW if few_rows else math.inf
        return attrs.evolve(self, share=share, forced=False, most_rows=most_rows)

    def earned(self, sessions: int, rounds: int, saved: int) -> int:
        """The most that it may have cost by now.

        `saved` of the `rounds` so far are in finished chunks, which `loop` would not play again.
        """
        guess = min(self.rounds or _USUAL_ROUNDS, _USUAL_ROUNDS)
        whole_run = (rounds + guess) / (sessions + 1) * self.sessions
        promise = min(_PROMISE_A_ROUND * rounds, max(_MOST_PROMISE, whole_run / 10))
        free = 0 if self.is_short else min(whole_run / 2, _MOST_FREE + promise)
        return int(_FREE_IF_SHORT + self.share * (free + saved + _MAX_WASTED_SHARE * whole_run))
