"""Plays many nights, here or on workers, with or without a log."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from agents.events import Recorder
from houseedge.engines.spreading import read_workers, spread
from houseedge.floor.estimates import Sums
from houseedge.floor.night import play_night
from houseedge.floor.plan import Floor
from houseedge.journal.schema import Part
from houseedge.report.progress import progress_bar

if TYPE_CHECKING:
    from houseedge.journal.parts import Parts

_CHUNK_VISITORS = 500
_PART_VISITORS = 5000


class Night(NamedTuple):
    """How the house fared, in chips. The last two are reserves that would have been enough."""

    win: int
    broke: bool
    refused: bool
    to_cover_losses: int
    to_take_every_bet: int


@attrs.define
class Played:
    sums: Sums = attrs.Factory(Sums)
    nights: list[Night] = attrs.Factory(list)
    part: Part | None = None


def play_nights(
    floor: Floor, seed: int, first: int, count: int, record: Recorder | None = None
) -> Played:
    played = Played()
    for night in range(first, first + count):
        counts, bank = play_night(floor, seed, night, record)
        played.sums.add(counts)
        free = bank
        if bank.broke or bank.refusals:
            # The reserve changed this night, so what it needed shows only without that limit.
            free = play_night(attrs.evolve(floor, reserve=None), seed, night)[1]
        cover = free.deepest_loss + floor.smallest_bet
        fared = bank.ledger.house.balance, bank.broke, bank.refusals > 0
        played.nights.append(Night(*fared, cover, max(cover, free.needed)))
    return played


def run_floor(floor: Floor, seed: int, nights: int, options: Mapping[str, Any]) -> Played:
    """Under the `WorkOptions`."""
    workers, scheduler = read_workers(options.get("workers")) or 1, options.get("scheduler")
    job: Callable[..., Played] = partial(play_nights, floor, seed)
    total, chunk_visitors = Played(), _CHUNK_VISITORS
    with ExitStack() as stack:
        if "log" in options:
            from houseedge.journal.parts import Parts
            from houseedge.journal.writing import Journal

            log = options["log"], floor.header(seed), options.get("overwrite", False)
            parts = Parts.beside(*log) if workers > 1 or scheduler is not None else None
            journal = stack.enter_context(Journal(*log))
            if parts:
                stack.callback(parts.sweep)
                job, chunk_visitors = partial(_play_part, job, parts), _PART_VISITORS
            else:
                job = partial(job, record=journal.record)
        advance = stack.enter_context(
            progress_bar(nights, options.get("progress", False), "nights")
        )
        chunks = _chunks(floor, nights, workers, chunk_visitors)
        for played in stack.enter_context(closing(spread(job, chunks, workers, scheduler))):
            if played.part:
                journal.record(played.part)
                journal.flush()
            total.sums.extend(played.sums)
            total.nights += played.nights
            advance(len(played.nights))
    return total


def _chunks(floor: Floor, nights: int, workers: int, visitors: int) -> Iterator[tuple[int, int]]:
    a_night = 1 + sum(sum(kind.arrivals) for kind in floor.kinds)
    size = max(1, min(int(visitors / a_night), -(-nights // workers)))
    return ((first, min(size, nights - first)) for first in range(0, nights, size))


def _play_part(job: Callable[..., Played], parts: "Parts", first: int, count: int) -> Played:
    played, played_part = parts.write(first, partial(job, first, count))
    return attrs.evolve(played, part=played_part)
