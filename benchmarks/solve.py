"""The solver: its speed beside plain Python's, and its time and memory with no round limit."""

from collections.abc import Iterator

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import solve

_COIN = {"rule": {"p": 0.6}, "bankroll": 25, "goal": 250, "rounds": 300, "maximise": "mean"}
_ROULETTE = {"bankroll": 500, "goal": 1000, "rounds": "unlimited"}


def coin_in_plain_python(p: float = 0.6, goal: int = 250, flips: int = 300) -> float:
    """Backward induction over every whole stake. It keeps the best stakes, as `solve` does."""
    values, policy = [float(min(balance, goal)) for balance in range(2 * goal)], []
    for _ in range(flips):
        after, stakes = list(values), [0] * goal
        for balance in range(1, goal):
            best = after[balance]
            for stake in range(1, balance + 1):
                worth = p * after[balance + stake] + (1 - p) * after[balance - stake]
                if worth > best:
                    best, stakes[balance] = worth, stake
            values[balance] = best
        policy.append(stakes)
    return values[25]


def measure() -> Iterator[Figure]:
    found = {}
    ours, theirs, roulette = seconds(
        lambda: found.update(ours=solve("coin", on="heads", **_COIN).value),
        lambda: found.update(theirs=coin_in_plain_python()),
        lambda: solve("american-roulette", **_ROULETTE),
    )
    if abs(found["ours"] - found["theirs"]) > 1e-8:
        raise AssertionError(f"the two did not solve the same problem: {found}")
    yield Figure("solve Haghani and Dewey's coin: seconds", ours, 1, True)
    yield Figure(
        "solve that coin: times faster than plain Python",
        theirs / ours,
        100,
        detail=f"{ours * 1000:.1f} ms against {theirs:.2f} s",
    )
    yield Figure("solve roulette to 1,000 stakes, no round limit: seconds", roulette, 10, True)
    code = f"import houseedge; houseedge.solve('american-roulette', **{_ROULETTE})"
    yield Figure("solve that roulette: peak MB", peak_megabytes(code), 500, True)
