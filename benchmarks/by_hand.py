"""The baselines: sessions written by hand in C, in NumPy and in bare Python."""

import ctypes
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from agents.streams import GOLDEN, MIX_1, MIX_2, Purpose, root_key
from games import Pocket, Wheel

POCKETS = Wheel().pockets
IS_RED = np.array([pocket.colour == "red" for pocket in POCKETS])


def _compiled(name: str, *flags: str) -> ctypes.CDLL:
    source = Path(__file__).with_name(f"{name}.c")
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/{name}.so"
        options = ["-O3", "-march=native", *flags, "-shared", "-fPIC"]
        subprocess.run(["cc", *options, source, "-o", library], check=True)
        return ctypes.CDLL(library)


def class_in_c(name: str, wins: Callable[[Pocket], bool]) -> Callable[[int, int], list[float]]:
    """As `martingale_in_c`, for a class of `styles` whose bet wins on these pockets."""
    function = _compiled("traced", "-ffp-contract=off")[name]
    function.argtypes = [ctypes.c_uint64] * 3 + [np.ctypeslib.ndpointer(np.int64)]
    winners = sum(wins(pocket) << n for n, pocket in enumerate(Wheel(double_zero=False).pockets))

    def play(seed: int, sessions: int) -> list[float]:
        summary = np.zeros(12, np.int64)
        function(root_key(seed, Purpose.OUTCOMES), winners, sessions, summary)
        return list(summary[:4] / (sessions * np.array([100, 100, 1, 100])))

    return play


def martingale_in_c() -> Callable[[int, int], list[float]]:
    """Compile it. The function takes a seed and sessions: mean net, staked, rounds, drawdown."""
    martingale = _compiled("martingale", "-mprefer-vector-width=512").martingale
    martingale.argtypes = [ctypes.c_uint64] * 3 + [np.ctypeslib.ndpointer(np.int64)] * 4
    red = sum(1 << int(ticket) for ticket in np.flatnonzero(IS_RED))

    def play(seed: int, sessions: int) -> list[float]:
        totals, *others = np.zeros((4, 256), np.int64)
        martingale(root_key(seed, Purpose.OUTCOMES), red, sessions, totals, *others)
        return [total / sessions for total in totals[:4].tolist()]

    return play


def _draw(keys: np.ndarray, counters: np.ndarray) -> np.ndarray:
    z = keys + counters * np.uint64(GOLDEN)
    z = (z ^ z >> 30) * np.uint64(MIX_1)
    z = (z ^ z >> 27) * np.uint64(MIX_2)
    return z ^ z >> 31


def spins(seed: int, sessions: int, rounds: int) -> np.ndarray:
    """The very tickets that houseedge draws, a row for each round."""
    root = np.array([root_key(seed, Purpose.OUTCOMES)], np.uint64)
    keys = _draw(root, np.arange(1, sessions + 1, dtype=np.uint64))
    bits = _draw(keys, np.arange(1, rounds + 1, dtype=np.uint64)[:, None])
    return ((bits >> 32) * 38 + ((bits & 0xFFFFFFFF) * 38 >> 32)) >> 32


def martingale_in_numpy(sessions: int, won: Callable[[int, int], np.ndarray]) -> float:
    """The mean net, which is all that it keeps. `won` gives a round's wins for so many sessions."""
    total = 0
    for first in range(0, sessions, 16_384):
        count = min(16_384, sessions - first)
        balance, want = np.full(count, 100, np.int32), np.ones(count, np.int32)
        for round in range(100):
            stake, wins = np.minimum(want, balance), won(round, count)
            balance += stake * (2 * wins.view(np.int8) - 1)
            want = 2 * stake * ~wins + wins
        total += int(balance.sum()) - 100 * count
    return total / sessions


class BareMartingale:
    def __init__(self, stake: int, factor: int) -> None:
        self.base, self.stake, self.factor = stake, stake, factor

    def bet(self) -> int:
        return self.stake

    def update(self, won: bool) -> None:
        self.stake = self.base if won else self.stake * self.factor


def cell_in_python(
    doubles: bool, wins: Callable[[Pocket], bool], stake: int, rounds: int, sessions: int
) -> float:
    """The share of sessions that finish ahead, from a class in a loop with no rules but all-in."""
    winners, spin = [wins(pocket) for pocket in POCKETS], random.Random(1).random
    odds, ahead = 36 // sum(winners) - 1, 0
    for _ in range(sessions):
        strategy, balance = BareMartingale(stake, 1 + doubles), 100
        for _ in range(rounds):
            bet, won = min(strategy.bet(), balance), winners[int(spin() * 38)]
            balance += bet * odds if won else -bet
            strategy.update(won)
            if not balance:
                break
        ahead += balance > 100
    return ahead / sessions
