"""Strategy classes in the styles that people write them, for `benchmarks.classes`."""

import logging
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

from agents.strategy import Decision
from houseedge import Bet, Capped, Leave, Result, Strategy, View

log = logging.getLogger(__name__)


class BookKeeper(Strategy):
    """A Martingale with tallies that never change a bet."""

    def __init__(self) -> None:
        self.stake, self.wins, self.losses, self.streak, self.worst = 1, 0, 0, 0, 0
        self.profits: list[Any] = []

    def bet(self, view: View) -> Decision:
        log.debug(f"round {view.round}: {self.stake} from {view.balance}")
        return Bet("red", self.stake)

    def update(self, result: Result) -> None:
        self.profits.append(result.net)
        if result.won:
            self.stake, self.wins, self.streak = 1, self.wins + 1, 0
        else:
            self.stake, self.losses, self.streak = 2 * self.stake, self.losses + 1, self.streak + 1
            self.worst = max(self.worst, self.streak)


class Cancellation(Strategy):
    """A Labouchère line in a list."""

    def __init__(self) -> None:
        self.line = [1, 2, 3]

    def stake(self) -> int:
        return self.line[0] if len(self.line) == 1 else self.line[0] + self.line[-1]

    def bet(self, view: View) -> Decision:
        return Bet("black", self.stake())

    def update(self, result: Result) -> None:
        if result.lost:
            self.line.append(self.stake())
            return
        del self.line[0]
        if self.line:
            self.line.pop()
        if not self.line:
            self.line = [1, 2, 3]


class Percentage(Strategy):
    """A float share of the balance, in whole cents."""

    def bet(self, view: View) -> Decision:
        return Bet("even", round(view.balance * 0.04, 2))


@dataclass
class Ratchet(Strategy):
    """Floats: the stake grows by a factor after a loss, until the profit is at a new high."""

    stake: float = 1.0
    profit: float = 0.0
    high: float = 0.0

    def bet(self, view: View) -> Decision:
        return Leave() if self.profit < -80 else Bet("high", self.stake)

    def update(self, result: Result) -> None:
        self.profit += result.net
        if self.profit > self.high:
            self.high, self.stake = self.profit, 1.0
        else:
            self.stake = min(self.stake * (1.3 if result.lost else 0.9), 12.0)


class OnSchedule(Strategy):
    """Stakes what would bring the balance back to a target that rises with the round."""

    def bet(self, view: View) -> Decision:
        behind = 100 + view.round // 5 - view.balance
        return Bet("low", max(1, min(int(behind / 3), 10)))


class AgainstTheRun(Strategy):
    """Keeps every colour, and bets against three alike."""

    def __init__(self) -> None:
        self.colours: list[str] = []

    def bet(self, view: View) -> Decision:
        if len(self.colours) >= 3 and self.colours[-3:] == ["red"] * 3:
            return Bet("black", 3)
        return Bet("black" if self.colours and self.colours[-1] == "black" else "red", 1)

    def update(self, result: Result) -> None:
        self.colours.append(result.outcome.colour)  # type: ignore[attr-defined]


class Form(Strategy):
    """Raises the stake with the losses among the last twenty."""

    def __init__(self) -> None:
        self.recent: deque[bool] = deque(maxlen=20)

    def bet(self, view: View) -> Decision:
        return Bet("odd", 1 + max(0, self.recent.count(False) - 10))

    def update(self, result: Result) -> None:
        self.recent.append(result.won)


@dataclass
class ColdestDozen(Strategy):
    """A dict of counters."""

    hits: dict[int, int] = field(default_factory=lambda: {1: 0, 2: 0, 3: 0})

    def bet(self, view: View) -> Decision:
        return Bet(f"dozen-{min(self.hits, key=self.hits.__getitem__)}", 1)

    def update(self, result: Result) -> None:
        if number := result.outcome.number:  # type: ignore[attr-defined]
            self.hits[(number + 11) // 12] += 1


class Whim(Strategy):
    """Draws its wager and its stake."""

    def bet(self, view: View) -> Decision:
        if view.rng.random() < 0.2:
            return None
        return Bet(view.rng.choice(["red", "black", "odd"]), view.rng.randint(1, 3))


class Cycles(Strategy):
    """A Paroli whose count of finished cycles is measured."""

    streak = cycles = 0

    def bet(self, view: View) -> Decision:
        return Bet("red", 2**self.streak)

    def update(self, result: Result) -> None:
        self.streak = self.streak + 1 if result.won else 0
        if self.streak == 3:
            self.streak, self.cycles = 0, self.cycles + 1


class Presser(Strategy):
    """Craps: a pass bet with odds, whose size follows the running profit."""

    def __init__(self) -> None:
        self.profit: Any = 0

    def bet(self, view: View) -> Decision:
        if view.ready("pass"):
            return Bet("pass", 1 + max(self.profit, 0) // 10)
        if "pass" in view.bets and "pass-odds" not in view.bets:
            return Bet("pass-odds", 2 * view.bets["pass"])
        return None

    def update(self, result: Result) -> None:
        self.profit += result.net


class Repeats(Strategy):
    """Backs each number that has come twice. Each set of those is a path, so it falls back."""

    def __init__(self) -> None:
        self.seen: Counter[int] = Counter()

    def bet(self, view: View) -> Decision:
        return [Bet(number, 1) for number, times in self.seen.items() if times > 1]

    def update(self, result: Result) -> None:
        self.seen[result.outcome.number] += 1  # type: ignore[attr-defined]
        if result.won:
            self.seen.clear()


def _at_roulette(strategy: Any, **options: Any) -> dict[str, Any]:
    return {"game": "european-roulette", "strategy": strategy, **options}


RUNS = {
    kind.__name__: _at_roulette(kind)
    for kind in (BookKeeper, Cancellation, Percentage, Ratchet, OnSchedule, AgainstTheRun)
}
RUNS |= {kind.__name__: _at_roulette(kind) for kind in (Form, ColdestDozen, Whim)}
RUNS |= {
    "Cycles": _at_roulette(Cycles, measure=["cycles"]),
    "Presser": {"game": "craps", "strategy": Presser},
    "Capped": _at_roulette(Capped(Cancellation, at=20, then="restart")),
}
"""The arguments of `simulate` for each of the dozen."""
FALLS_BACK = _at_roulette(Repeats)
