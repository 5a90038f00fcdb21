"""A query on `rounds` against one on `bets`, and `diff`'s memory, at two lengths of log."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, peak_megabytes, seconds
from benchmarks.replay import EVENTS_A_SESSION
from houseedge import query, simulate

ON_BETS = "SELECT session, max(stake), sum(net) FROM bets GROUP BY ALL"
ON_ROUNDS = "SELECT session, max(drawdown), min(streak) FROM rounds GROUP BY ALL"


def measure(events: int = 500_000) -> Iterator[Figure]:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (events, 10 * events):
            log = Path(folder, f"{size}.jsonl.zst")
            simulate(strategy="martingale", sessions=size // EVENTS_A_SESSION, seed=1, log=log)
            bets, rounds = seconds(partial(query, log, ON_BETS), partial(query, log, ON_ROUNDS))
            yield Figure(
                f"a query on rounds against one on bets, {size:,} events",
                rounds / bets,
                2,
                at_most=True,
                detail=f"{rounds:.2f} s against {bets:.2f} s",
            )
            name = repr(str(log))
            peaks.append(peak_megabytes(f"from houseedge import diff; diff({name}, {name})"))
    yield Figure(
        f"diff's memory at {10 * events:,} events against {events:,}",
        peaks[1] / peaks[0],
        1.05,
        at_most=True,
        detail=f"{peaks[1]:.0f} MB against {peaks[0]:.0f} MB",
    )
