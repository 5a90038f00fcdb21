"""How time and memory grow."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import simulate


def measure() -> Iterator[Figure]:
    # A bankroll that outlasts the longer sessions, so that ten times the rounds are really played.
    usual = {"strategy": "martingale", "table_max": 16, "bankroll": 1000, "sessions": 10**6}
    more = {"sessions": usual | {"sessions": 10**7}, "rounds": usual | {"rounds": 1000}}
    for name, options in more.items():
        small, large = seconds(*(partial(simulate, seed=1, **o) for o in (usual, options)))
        yield Figure(f"Ten times the {name}: time", large / small, 11, at_most=True)
        peak = peak_megabytes(f"import houseedge; houseedge.simulate(**{options})")
        yield Figure(f"Ten times the {name}: MB", peak, 500, at_most=True)
    peak = peak_megabytes(
        "import houseedge as h; h.simulate(strategy='martingale', sessions=10**8)"
    )
    yield Figure("100 million sessions: MB", peak, 500, at_most=True)
