"""A second guard on the compiled engine: some of its sessions are played again on `loop`.

They are chosen by their numbers and their results, so the workers make no difference.
"""

import math

import attrs

from games.errors import HouseEdgeError
from houseedge.engines.compiled import Compiled
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import NET, ROUNDS, Columns, as_columns

_FEWEST_SESSIONS, _FEWEST_ROUNDS = 20, 1_000
_LONGEST_SESSION = 50_000
"""In rounds. All of a longer one could take `loop` more time than the whole run took."""

Played = tuple[int, list[int]]
"""A session's number, and its column of results."""


@attrs.frozen
class ReplaySample:
    """Sessions at even steps through a run, and the first with the lowest and the highest net."""

    spaced: list[Played] = attrs.field(factory=list)
    extremes: list[Played] = attrs.field(factory=list)
    rounds: int = 0
    """Of all the sessions from which it was taken."""

    @classmethod
    def of(cls, first: int, columns: Columns, sessions: int) -> "ReplaySample":
        """From one chunk of a run of so many `sessions`."""
        step = max(1, sessions // (_FEWEST_SESSIONS + math.isqrt(sessions)))
        extremes = int(columns[NET].argmin()), int(columns[NET].argmax())
        indexes = [*range(-first % step, columns.shape[1], step), *extremes]
        played = list(zip([first + i for i in indexes], columns.T[indexes].tolist(), strict=True))
        return cls(played[:-2], played[-2:], int(columns[ROUNDS].sum()))

    def __add__(self, later: "ReplaySample") -> "ReplaySample":
        both = self.extremes + later.extremes
        extremes = [pick(both, key=lambda each: each[1][NET]) for pick in (min, max) if both]
        return ReplaySample(self.spaced + later.spaced, extremes, self.rounds + later.rounds)

    def chosen(self, cost: float) -> dict[int, list[int]]:
        """The extremes, and others whose rounds grow as the square root of the run's.

        `cost` is how long `loop` takes over a round of this game, where roulette is 1.
        """
        spaced = [each for each in self.spaced if each[1][ROUNDS] * cost <= _LONGEST_SESSION]
        allowed = _FEWEST_ROUNDS + math.sqrt(self.rounds) / (4 * cost)
        step = math.ceil(sum(column[ROUNDS] + 1 for _, column in spaced) / allowed)
        return dict(spaced[:: max(step, 1)] + self.extremes)

    def agrees_with_loop(self, setup: Setup, seed: int, cost: float) -> bool:
        if not (chosen := self.chosen(cost)):
            return True
        loop, most = Loop(setup, seed), int(_LONGEST_SESSION / cost)
        try:
            return all(
                as_columns([loop.session(number)])[:, 0].tolist() == column
                if column[ROUNDS] <= most
                else _begins_alike(setup, seed, number, most)
                for number, column in chosen.items()
            )
        except HouseEdgeError:  # which the compiled engine should have met too
            return False


def _begins_alike(setup: Setup, seed: int, number: int, rounds: int) -> bool:
    """Whether both engines agree on a session that is cut short at so many rounds."""
    setup = attrs.evolve(setup, rules=attrs.evolve(setup.rules, rounds=rounds))
    try:
        columns, _ = Compiled(setup, seed, sessions=1, forced=True, measure=()).play(number, 1)
    except Untabulable:  # there is nothing to compare
        return True
    return bool(columns.tolist() == Loop(setup, seed).play(number, 1).tolist())
