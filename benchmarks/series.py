"""The memory that a model's recorded samples take, from the run to their frame and chart."""

from collections.abc import Iterator

from benchmarks.measuring import Figure, peak_megabytes

_RUN = """
import houseedge, matplotlib.figure, pandas
def model(casino):
    ann = casino.open_table("coin").seat("flat", rounds=2)
    casino.record_every(seconds=0.12, balance=lambda: ann.balance)
runs = houseedge.simulate_casino(model, sessions={sessions}, hours=119.9 / 3600, seed=1)
assert len(runs.to_frame("series")) >= 1000 * runs.sessions
runs.plot_series("balance", matplotlib.figure.Figure().subplots())
"""


def measure(samples: int = 1_000_000) -> Iterator[Figure]:
    """The peak of the whole process, of which pandas and matplotlib take over half."""
    without, peak = (peak_megabytes(_RUN.format(sessions=n)) for n in (2, samples // 1000))
    yield Figure(
        f"MB to record {samples:,} samples, frame them and draw them",
        peak,
        200,
        at_most=True,
        detail=f"{peak - without:.0f} MB more than for 2,000 samples",
    )
