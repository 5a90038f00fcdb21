"""Plays many nights, here or on workers, with or without a log."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import attrs

from agents.events import Recorder
from houseedge.engines.spreading import connected, read_workers, spread
from houseedge.floor.estimates import Sums
from houseedge.floor.night import play_night
from houseedge.floor.plan import Floor
from houseedge.report.progress import progress_bar

_CHUNK_VISITORS = 500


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
    workers = read_workers(options.get("workers")) or 1
    job, chunks = partial(play_nights, floor, seed), partial(_chunks, floor, nights, workers)
    total = Played()
    with (
        connected(options.get("scheduler")) as client,
        progress_bar(nights, options.get("progress", False), "nights") as advance,
    ):
        if "log" in options:
            from houseedge.engines.logged import spread_logged

            options = {**options, "scheduler": client}
            results = spread_logged(job, chunks, floor.header(seed), workers, options)
        else:
            results = spread(job, chunks(1), workers, client)
        with closing(results):
            for played in results:
                total.sums.extend(played.sums)
                total.nights += played.nights
                advance(len(played.nights))
    return total


def _chunks(floor: Floor, nights: int, workers: int, multiple: int) -> Iterator[tuple[int, int]]:
    a_night = 1 + sum(sum(kind.arrivals) for kind in floor.kinds)
    size = max(1, min(int(multiple * _CHUNK_VISITORS / a_night), -(-nights // workers)))
    return ((first, min(size, nights - first)) for first in range(0, nights, size))
