"""The exact engine: its speed beside icepool's, and its memory on a long session."""

from collections.abc import Iterator

import icepool

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import exact

_LONG = """
from houseedge import exact
assert exact("american-roulette", "martingale", rounds=1000, bankroll=1000).is_exact
"""


def martingale_in_icepool(rounds: int, bankroll: int = 100) -> icepool.Die:
    """The final balance of the Martingale on American red, all-in when short."""

    def spin(balance: int, stake: int, red: bool) -> tuple[int, int]:
        bet = min(stake, balance)
        if red:
            return balance + bet, 1
        return balance - bet, 2 * stake if balance > bet else 1

    wheel = icepool.Die({True: 18, False: 20}).simplify()
    start = icepool.Die([(bankroll, 1)])
    return start.map(lambda now, red: spin(*now, red), wheel, star=False, repeat=rounds).marginals[
        0
    ]


def measure() -> Iterator[Figure]:
    found = {}
    ours, theirs = seconds(
        lambda: found.update(ours=exact("american-roulette", "martingale").mean_net),
        lambda: found.update(theirs=float(martingale_in_icepool(100).mean()) - 100),
    )
    if abs(found["ours"] - found["theirs"]) > 1e-9:
        raise AssertionError(f"the two did not solve the same problem: {found}")
    yield Figure(
        "exact Martingale, 100 rounds: times faster than icepool",
        theirs / ours,
        10,
        detail=f"{ours:.3f} s against {theirs:.2f} s",
    )
    yield Figure(
        "exact Martingale, 1,000 rounds from 1,000: peak MB", peak_megabytes(_LONG), 300, True
    )
