"""Chooses the engines for a run, cuts it into chunks, and gathers the results."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

import attrs

from games.errors import InputError
from games.money import whole
from houseedge.engines.agents import table_header
from houseedge.engines.batch import Batch, Pair, Played, Stalled
from houseedge.engines.pitfalls import Pitfalls
from houseedge.engines.spreading import connected, cores, read_workers, spread
from houseedge.options import choice, read_seed
from houseedge.report.progress import progress_bar
from houseedge.setups import Setup

ENGINES = ("auto", "agents", "loop", "table")
MOST_SESSIONS = 10**13
CHUNK_ROUNDS = {"table": 20_000_000, "loop": 50_000, "agents": 10_000}
"""Rounds in a chunk: a tenth of a second's work or so."""
LARGEST_CHUNK = 32_768
_FIRST_CHUNK = 128


@attrs.frozen
class Finished:
    """What was played, and for each setup the engine that finished it, why, and warnings."""

    played: Played
    seed: int
    engines: list[str]
    reasons: list[str]
    warnings: list[tuple[str, ...]]


def run(
    setups: Sequence[Setup], options: Mapping[str, Any], pairs: Sequence[Pair] = ()
) -> Finished:
    """Play every setup on the same rolls, under the `WorkOptions`, `sessions` and `engine`."""
    asked = choice(options.get("engine", "auto"), "the engine", ENGINES)
    sessions = whole(options.get("sessions", 10_000), "sessions", 1, MOST_SESSIONS)
    seed, workers = read_seed(options.get("seed")), read_workers(options.get("workers"))
    chosen = [_choose(setup, asked, "log" in options) for setup in setups]
    engines, reasons = [engine for engine, _ in chosen], [reason for _, reason in chosen]
    batch = Batch(setups, engines, seed, sessions, asked == "table", pairs)
    pitfalls = [Pitfalls(setup.strategy) for setup in setups]
    total: Played | None = None
    with (
        connected(options.get("scheduler")) as client,
        progress_bar(sessions, options.get("progress", False)) as advance,
    ):
        options = {**options, "scheduler": client}
        try:
            while (done := total.tallies[0].net.count if total else 0) < sessions:
                with closing(_results(batch, done, sessions, workers, options)) as results:
                    for result in results:
                        if isinstance(result, Stalled):
                            results.close()
                            reasons[result.setup] = _give_way(batch, result, asked)
                            break
                        if total is None:
                            total = result
                        else:
                            total.extend(result)
                        advance(result.tallies[0].net.count)
        finally:
            batch.cancel()
    assert total is not None
    warnings = [tuple(each.warnings(why)) for each, why in zip(pitfalls, reasons, strict=True)]
    return Finished(total, seed, engines, reasons, warnings)


def _choose(setup: Setup, asked: str, logged: bool) -> tuple[str, str]:
    need = "a log" if logged else "a finite bank" if setup.bank is not None else None
    if asked == "auto":
        if need:
            return "agents", f"{need} needs the agents"
        return "table", "the strategy depends only on its own attributes and on what it is shown"
    if need and asked != "agents":
        raise InputError(f"the {asked} engine cannot keep {need}; use the agents engine")
    return asked, "it was asked for"


def _give_way(batch: Batch, stalled: Stalled, asked: str) -> str:
    reason = f"{batch.setups[stalled.setup].name} {stalled.reason}"
    if asked == "table":
        raise InputError(f"the table engine cannot run this: {reason}; use the loop engine")
    batch.give_way(stalled.setup)
    return reason


def _results(
    batch: Batch, first: int, sessions: int, workers: int | None, options: Mapping[str, Any]
) -> Generator[Played | Stalled, None, None]:
    scheduler = options.get("scheduler")
    if "log" in options:
        from houseedge.engines.logged import spread_logged

        size, writers = _chunk_size(batch), workers or 1
        header = table_header(batch.setups, batch.seed)
        yield from spread_logged(
            batch.together,
            lambda n: _chunks(0, sessions, n * size, writers),
            header,
            writers,
            options,
        )
        return
    compiled = set(batch.engines) == {"table"}
    if "table" in batch.engines and not first:
        # Most of a table is made, or found impossible, in the first few sessions.
        yield batch(first, min(sessions, _FIRST_CHUNK, _chunk_size(batch)))
        return
    workers = workers or (cores() if compiled else 1)
    chunks = _chunks(first, sessions, _chunk_size(batch), workers)
    if compiled and scheduler is not None:
        chunks = _chunks(first, sessions, 8 * _chunk_size(batch), workers)
    yield from spread(batch, chunks, workers, scheduler, threads=compiled)


def _chunk_size(batch: Batch) -> int:
    pairs = zip(batch.setups, batch.engines, strict=True)
    effort = sum((setup.rules.rounds or 1000) / CHUNK_ROUNDS[engine] for setup, engine in pairs)
    return max(1, min(int(1 / effort), LARGEST_CHUNK))


def _chunks(first: int, sessions: int, size: int, workers: int) -> Iterator[tuple[int, int]]:
    """Chunks grow to `size`, so that little is lost if a table stalls, and no worker is idle."""
    size = min(size, -(-sessions // workers))
    while first < sessions:
        count = min(size, sessions - first, max(_FIRST_CHUNK, 3 * first))
        yield first, count
        first += count
