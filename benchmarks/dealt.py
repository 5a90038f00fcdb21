"""Ordinary classes at slots, baccarat and blackjack: `auto` against `loop`, on one core."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

from agents.strategy import Decision
from benchmarks.measuring import Figure, seconds
from houseedge import Bet, Result, Strategy, View, simulate

SESSIONS, LOOP_SESSIONS = 100_000, 200


class ShareOfBalance(Strategy):
    def bet(self, view: View) -> Decision:
        return Bet(view.game.usual_wager, max(1, view.balance // 40))


class DueForTheFeature(Strategy):
    """Doubles its stake once the free spins are overdue."""

    def __init__(self) -> None:
        self.since = 0

    def bet(self, view: View) -> Decision:
        return Bet("spin", 2 if self.since > 50 else 1)

    def update(self, result: Result) -> None:
        spin: Any = result.outcome
        self.since = 0 if spin.free_spins else self.since + 1


class SideByTheCount(Strategy):
    def bet(self, view: View) -> Decision:
        return Bet("player" if view.true_count > 1 else "banker", 1 + (view.running_count > 8))


class AcesAndFives(Strategy):
    def bet(self, view: View) -> Decision:
        return Bet("hand", 4 if view.seen[5] - view.seen["A"] >= 2 else 1)


class AfterAWeakCard(Strategy):
    """Bets more if the dealer last showed a 5 or a 6."""

    def __init__(self) -> None:
        self.up = 0

    def bet(self, view: View) -> Decision:
        return Bet("hand", 2 if self.up in (5, 6) else 1)

    def act(self, hand: Any, view: View) -> None:
        self.up = hand.dealer


class CounterWithABankroll(Strategy):
    """Bets a share of its balance by the count, and makes two index plays."""

    def bet(self, view: View) -> Decision:
        return Bet("hand", max(1, view.balance * view.true_count // 100))

    def insure(self, view: View) -> bool:
        return view.true_count >= 3

    def act(self, hand: Any, view: View) -> str | None:
        stiff = hand.total == 16 and not hand.soft and not hand.pair
        return "stand" if stiff and hand.dealer == 10 and view.true_count >= 0 else None


RUNS: list[tuple[str, type[Strategy]]] = [
    ("five-reel-slot", ShareOfBalance),
    ("five-reel-slot", DueForTheFeature),
    ("baccarat", SideByTheCount),
    ("blackjack", ShareOfBalance),
    ("blackjack", AcesAndFives),
    ("blackjack", AfterAWeakCard),
    ("blackjack", CounterWithABankroll),
]


def measure() -> Iterator[Figure]:
    gains = []
    for game, kind in RUNS:
        run = partial(simulate, game, kind, bankroll=200, rounds=100, seed=1, workers=1)
        auto, loop = partial(run, sessions=SESSIONS), partial(run, engine="loop")
        compiled, plain = auto(), loop(sessions=LOOP_SESSIONS)
        assert compiled.engine == "table", compiled.engine_reason
        assert all(compiled.session(n) == plain.session(n) for n in range(LOOP_SESSIONS))
        fast, slow, fixed = seconds(
            auto, partial(loop, sessions=LOOP_SESSIONS), partial(loop, sessions=1), repeats=2
        )
        gains.append((slow - fixed) * SESSIONS / (LOOP_SESSIONS - 1) / fast)
        yield Figure(f"  {kind.__name__} at {game}", gains[-1], 10, detail=f"{fast:.2f} s")
    yield Figure("Seven classes at dealt games against loop, mean", geometric_mean(gains), 50)
