"""Chooses the engines for a run, cuts it into chunks, and gathers the results."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial

import attrs

from games.errors import InputError
from houseedge.casino.one_table import table_header
from houseedge.engines.batch import Batch, ChunkResult, Fallback, Pair
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.jobs import results_of, started
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.engines.replays import ReplaySample
from houseedge.engines.workers.pools import Chunk, cores, spread
from houseedge.family import family_of
from houseedge.inputs.options import RunPlan, Work
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveats
from houseedge.stats.summary import SUMMARY_KEYS

CHUNK_ROUNDS = {"table": 30_000_000, "loop": 50_000, "agents": 10_000}
"""Rounds in a chunk: some tenths of a second's work at most."""
SHORT_RUN = 50_000
"""`loop` plays this many rounds of roulette in less time than numba takes to load."""
LARGEST_CHUNK = 262_144
"""Each chunk holds the GIL for some tenths of a millisecond, whatever its size."""
_FIRST_CHUNK = 128


@attrs.frozen
class Finished:
    """What was played, and for each setup the engine that finished it, why, and warnings."""

    played: ChunkResult
    engines: list[str]
    reasons: list[str]
    caveats: list[Caveats]


def run(setups: Sequence[Setup], plan: RunPlan, pairs: Sequence[Pair] = ()) -> Finished:
    """Play every setup on the same rolls."""
    sessions, work = plan.sessions, plan.work
    short = _is_short(setups, plan)
    chosen = [_choose(setup, plan, short) for setup in setups]
    engines, reasons = [engine for engine, _ in chosen], [reason for _, reason in chosen]
    if short and set(engines) == {"loop"}:
        work = attrs.evolve(work, workers=1)  # others would take longer still to start
    batch = Batch(setups, engines, plan, pairs)
    checks = StrategyChecks(setups)
    total: ChunkResult | None = None
    with started(work, sessions, "sessions") as (work, advance):
        try:
            while (done := _sessions_in(total)) < sessions:
                fallbacks = []
                with closing(_results(batch, done, sessions, work, checks)) as results:
                    for result in results:
                        if isinstance(result, Fallback):
                            fallbacks.append(result)
                            break
                        total = total + result if total else result
                        advance(result.tallies[0].net.count)
                # Replays come before `loop` takes over, as it may change what sessions share.
                if total and (fallbacks or _sessions_in(total) == sessions):
                    if mismatches := _mismatches(batch, total):
                        advance(-_sessions_in(total))
                        total, fallbacks = None, mismatches + fallbacks
                    else:
                        total = attrs.evolve(total, samples=[ReplaySample()] * len(setups))
                for fallback in fallbacks:
                    reasons[fallback.setup] = batch.fall_back(fallback)
        finally:
            batch.cancel()
    assert total is not None
    caveats = [checks.caveats(setup.name) for setup in setups]
    return Finished(total, engines, reasons, caveats)


def _sessions_in(total: ChunkResult | None) -> int:
    return total.tallies[0].net.count if total else 0


def _mismatches(batch: Batch, total: ChunkResult) -> list[Fallback]:
    """The setups that `loop` plays otherwise. None of their compiled sessions can be trusted."""
    return [
        Fallback(index, Obstacle.PLAYS_DIFFERENTLY())
        for index, (setup, sample) in enumerate(zip(batch.setups, total.samples, strict=True))
        if not sample.agrees_with_loop(setup, batch.seed, family_of(setup.game).round_cost)
    ]


def _is_short(setups: Sequence[Setup], plan: RunPlan) -> bool:
    """Whether the engine is ours to choose, and the run is sure to be too short to compile."""
    work = sum((each.rules.rounds or math.inf) * family_of(each.game).round_cost for each in setups)
    return plan.engine == "auto" and not plan.is_trial and plan.sessions * work < SHORT_RUN


def _choose(setup: Setup, plan: RunPlan, short: bool) -> tuple[str, str]:
    asked, finite = plan.engine, setup.bank is not None
    need = "a log" if plan.work.recorded else "a finite bank" if finite else None
    for name in set(plan.measure) & set(SUMMARY_KEYS):
        raise InputError(
            f"{name} is a figure of every run, so it cannot be measured too; rename it"
        )
    if asked == "auto":
        if need:
            return "agents", f"{need} needs the agents"
        if not family_of(setup.game).compiles:
            return "loop", f"{setup.game.name} has no compiled engine"
        if short:
            return "loop", "so short a run is over before compiled code could load"
        return "table", "the strategy depends only on its own attributes and on what it is shown"
    if asked == "table" and not family_of(setup.game).compiles:
        raise InputError(f"the table engine cannot deal {setup.game.name}; use the loop engine")
    if need and asked != "agents":
        raise InputError(f"the {asked} engine cannot keep {need}; use the agents engine")
    return asked, "it was asked for"


def _results(
    batch: Batch, first: int, sessions: int, work: Work, checks: StrategyChecks
) -> Generator[ChunkResult | Fallback, None, None]:
    compiled, size = set(batch.engines) == {"table"}, _chunk_size(batch)
    workers = work.workers or (cores() if compiled else 1)
    if "table" in batch.engines and not first:
        # Most of a table is made, or found impossible, in the first few sessions.
        yield batch(first, min(sessions, _FIRST_CHUNK, size))
    elif compiled and work.scheduler is None:
        chunks = _chunks_for_threads(first, sessions, size, workers)
        yield from spread(batch, chunks, workers, threads=True)
    else:
        size = min(8 * size, LARGEST_CHUNK) if compiled else size
        header = partial(table_header, batch.setups, batch.seed)
        yield from results_of(
            batch, lambda n: _chunks(first, sessions, n * size, workers), header, work, checks
        )


def _chunk_size(batch: Batch) -> int:
    effort = 0.0
    for setup, engine in zip(batch.setups, batch.engines, strict=True):
        cost = family_of(setup.game).round_cost if engine == "table" else 1
        effort += cost * (setup.rules.rounds or 1000) / CHUNK_ROUNDS[engine]
    return max(1, min(int(1 / effort), LARGEST_CHUNK))


def _chunks(first: int, sessions: int, size: int, workers: int) -> Iterator[Chunk]:
    """Chunks grow to `size`, so that a fallback loses little and no worker is idle."""
    size = min(size, -(-sessions // workers))
    while first < sessions:
        count = min(size, sessions - first, max(_FIRST_CHUNK, 3 * first))
        yield first, count
        first += count


def _chunks_for_threads(first: int, sessions: int, size: int, workers: int) -> Iterator[Chunk]:
    """All the threads together begin only a few times the sessions that came before.

    Otherwise most of a run would start on the table of its first few sessions, and then queue to
    add to it. The last chunks shrink again, so that the threads finish together.
    """
    least = min(_FIRST_CHUNK, size, -(-sessions // workers))
    while first < sessions:
        left = sessions - first
        count = min(size, 3 * first // workers, max(left // workers, size // 16))
        count = min(max(count, least), left)
        yield first, count
        first += count
