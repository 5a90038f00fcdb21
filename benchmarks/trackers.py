"""Classes that track numbers, patterns and come bets, on `auto` against `loop`, on one core."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from agents.strategy import Decision
from benchmarks.classes import check, run
from benchmarks.measuring import Figure, seconds
from houseedge import Bet, Strategy, View

SESSIONS, LOOP_SESSIONS = 100_000, 2_000


class LastFive(Strategy):
    def __init__(self) -> None:
        self.numbers: list[int] = []

    def bet(self, view: View) -> Decision:
        return [Bet(number, 1) for number in self.numbers[-5:]]

    def update(self, result: Any) -> None:
        self.numbers.append(result.outcome.number)


class LastFiveByName(Strategy):
    def __init__(self) -> None:
        self.numbers: deque[int] = deque(maxlen=5)

    def bet(self, view: View) -> Decision:
        return [Bet(str(number), 1) for number in self.numbers]

    def update(self, result: Any) -> None:
        self.numbers.append(result.outcome.number)


class HottestInAList(Strategy):
    def __init__(self) -> None:
        self.hits = [0] * 37

    def bet(self, view: View) -> Decision:
        return Bet(self.hits.index(max(self.hits)), 1)

    def update(self, result: Any) -> None:
        self.hits[result.outcome.number] += 1


class HottestInADict(Strategy):
    def __init__(self) -> None:
        self.hits: dict[str, int] = {}

    def bet(self, view: View) -> Decision:
        return Bet(max(self.hits, key=self.hits.__getitem__), 1) if self.hits else None

    def update(self, result: Any) -> None:
        name = result.outcome.name
        self.hits[name] = self.hits.get(name, 0) + 1


class HottestThree(Strategy):
    def __init__(self) -> None:
        self.hits: Counter[int] = Counter()

    def bet(self, view: View) -> Decision:
        return [Bet(number, 1) for number, _ in self.hits.most_common(3)]

    def update(self, result: Any) -> None:
        self.hits[result.outcome.number] += 1


class WhatFollows(Strategy):
    """Backs the colour that has most often followed the last one."""

    def __init__(self) -> None:
        self.after: Any = defaultdict(lambda: defaultdict(int))
        self.last = None

    def bet(self, view: View) -> Decision:
        counts = self.after[self.last]
        return Bet("red" if counts["red"] >= counts["black"] else "black", 1)

    def update(self, result: Any) -> None:
        self.after[self.last][result.outcome.colour] += 1
        self.last = result.outcome.colour


class Pattern(Strategy):
    pattern = ""

    def bet(self, view: View) -> Decision:
        if self.pattern.endswith(("RRR", "BRBR")):
            return Bet("black", 2)
        return Bet("red", 1) if self.pattern.count("B") > self.pattern.count("R") else None

    def update(self, result: Any) -> None:
        self.pattern += result.outcome.colour[0].upper()


class Molly(Strategy):
    """The Three Point Molly: the line and two come bets, each with odds."""

    def bet(self, view: View) -> Decision:
        if view.state is None:
            return Bet("pass", 5)
        comes = [n for n in (4, 5, 6, 8, 9, 10) if f"come-{n}" in view.bets]
        wanted = ["pass-odds", *(f"come-odds-{n}" for n in comes)]
        bets = [Bet(wager, 10) for wager in wanted if wager not in view.bets]
        return bets if len(comes) >= 2 else [*bets, Bet("come", 5)]


class MollyByLoop(Strategy):
    """The same, going through the bets that stand."""

    def bet(self, view: View) -> Decision:
        bets, comes = [], 0
        for wager, stake in view.bets.items():
            if wager.startswith("come-") and "odds" not in wager:
                comes += 1
                if (odds := wager.replace("come-", "come-odds-")) not in view.bets:
                    bets.append(Bet(odds, 2 * stake))
        if view.ready("pass"):
            bets.append(Bet("pass", 5))
        elif view.ready("pass-odds"):
            bets.append(Bet("pass-odds", 10))
        return [*bets, Bet("come", 5)] if view.state and comes < 2 else bets


_AT_ROULETTE: list[type[Strategy]] = [LastFive, LastFiveByName, HottestInAList, HottestInADict]
_AT_ROULETTE += [HottestThree, WhatFollows, Pattern]
RUNS = {kind.__name__: {"game": "european-roulette", "strategy": kind} for kind in _AT_ROULETTE}
RUNS |= {kind.__name__: {"game": "craps", "strategy": kind} for kind in (Molly, MollyByLoop)}


def measure() -> Iterator[Figure]:
    for name, arguments in RUNS.items():
        check(arguments)
        auto, loop, half = seconds(
            partial(run, arguments, SESSIONS),
            partial(run, arguments, LOOP_SESSIONS, engine="loop"),
            partial(run, arguments, LOOP_SESSIONS // 2, engine="loop"),
            repeats=1,
        )
        # What `loop` takes for each session once its cache is warm, scaled up.
        gain = (loop - half) * 2 * SESSIONS / LOOP_SESSIONS / auto
        yield Figure(f"{name} against loop", gain, 5, detail=f"{auto:.2f} s")
