"""Crash against roulette, for the same class. The answers are checked first."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, seconds
from houseedge import Bet, Result, Strategy, View, exact, simulate

play = partial(simulate, bankroll=1000, rounds=100, seed=1, workers=1)


class Doubler(Strategy):
    stake = 1

    def bet(self, view: View) -> Bet:
        return Bet(view.game.usual_wager, self.stake)

    def update(self, result: Result) -> None:
        self.stake = 1 if result.won else 2 * self.stake


class Tracker(Strategy):
    """Its running average is never the same, so it is traced."""

    mood = 0.0

    def bet(self, view: View) -> Bet:
        return Bet(view.game.usual_wager, 1 + int(4 * self.mood))

    def update(self, result: Result) -> None:
        self.mood = 0.9 * self.mood + 0.1 * result.lost


class Chooser(Tracker):
    """At crash it works out a multiplier, and at roulette a stake."""

    def bet(self, view: View) -> Bet:
        if view.game.name == "crash":
            return Bet(f"x{1.5 + self.mood:.2f}", 1)
        return Bet("red", 1.5 + self.mood)


def measure() -> Iterator[Figure]:
    answer, run = exact("crash", Doubler, bankroll=1000), play("crash", Doubler, sessions=10**6)
    assert abs(run.p_ahead - answer.p_ahead) < 4 * 0.5 / run.sessions**0.5
    for kind, sessions in ((Doubler, 2_000_000), (Tracker, 500_000), (Chooser, 500_000)):
        runs = [partial(play, g, kind, sessions=sessions) for g in ("crash", "european-roulette")]
        crash, roulette = (each() for each in runs)
        assert crash.engine == roulette.engine == "table"
        if kind is not Doubler:  # their stakes are small, so the mean is a sure guide
            error = 4 * 50 / sessions**0.5
            assert abs(crash.mean_net + 0.01 * crash.mean_staked) < error
        ours, theirs = seconds(*runs)
        rate, other = (sessions * r.mean_rounds / t for r, t in ((crash, ours), (roulette, theirs)))
        detail = f"{rate:,.0f} against {other:,.0f} rounds a second"
        yield Figure(f"Crash against roulette: {kind.__name__}", rate / other, 0.25, detail=detail)
