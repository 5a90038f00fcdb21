"""How time and memory grow, and what an exploding table costs."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import Bet, Result, Strategy, View, simulate


class Historian(Strategy):
    """Remembers its last 40 results, so nearly every state is new."""

    def __init__(self) -> None:
        self.history = 0

    def bet(self, view: View) -> Bet:
        return Bet("red", 1 + self.history % 2)

    def update(self, result: Result) -> None:
        self.history = (2 * self.history + result.lost) % 2**40


def measure() -> Iterator[Figure]:
    explode = partial(simulate, strategy=Historian, seed=1)
    auto = explode()
    assert (auto.engine, auto.mean_net) == ("loop", explode(engine="loop").mean_net)
    on_auto, on_loop = seconds(explode, partial(explode, engine="loop"))
    yield Figure("An exploding table on auto, against loop", on_auto / on_loop, 1.1, at_most=True)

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
