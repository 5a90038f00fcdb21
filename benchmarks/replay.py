"""Replay against the run that wrote the log, and its memory on a log ten times as long."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import replay, simulate

EVENTS_A_SESSION = 350
"""A little under what a Martingale on red writes in 100 rounds."""


def _speed(name: str, log: Path, write: Callable[[], object]) -> Figure:
    writing, reading = seconds(write, partial(replay, log))
    found = replay(log)
    assert found.ok, found.problem
    return Figure(
        f"{name} against the run that wrote the log",
        writing / reading,
        1,
        detail=f"{found.events:,} events, {1e6 * reading / found.events:.2f} us each",
    )


def _write(log: Path, events: int) -> None:
    sessions = events // EVENTS_A_SESSION
    simulate(strategy="martingale", sessions=sessions, seed=1, log=log, overwrite=True)


def _peak(log: Path) -> float:
    return peak_megabytes(f"import houseedge; assert houseedge.replay({str(log)!r}).ok")


def measure(events: int = 500_000) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plain, short, long = (Path(folder, n) for n in ("a.jsonl", "b.jsonl.zst", "c.jsonl.zst"))
        yield _speed("replay's speed", plain, partial(_write, plain, events))
        hands = partial(simulate, "blackjack", sessions=events // 2500, seed=1, overwrite=True)
        yield _speed("replay's speed at blackjack", plain, partial(hands, log=plain))
        _write(short, events)
        _write(long, 10 * events)
        less, more = _peak(short), _peak(long)
        yield Figure(
            f"replay's memory at {10 * events:,} events against {events:,}",
            more / less,
            1.05,
            at_most=True,
            detail=f"{more:.0f} MB against {less:.0f} MB",
        )
