"""`simulate_floor`: many nights of one floor, here or on workers."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Unpack

import attrs

from agents.events import Recorder
from games.errors import InputError, quote
from games.money import Number, plain, to_credits, whole
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.jobs import results_of, started
from houseedge.engines.workers.chunks import Chunk
from houseedge.floor.estimates import MEASURES, Sums
from houseedge.floor.night import Night, play_night
from houseedge.floor.plan import Floor, terms_name
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.reserves import read_risk
from houseedge.floor.results import FloorRun
from houseedge.inputs.options import Work, WorkOptions, given, read_work
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.intervals import share_interval

MAX_NIGHTS = 1_000_000
_CHUNK_VISITORS = 500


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


def run_floor(floor: Floor, nights: int, work: Work, checks: StrategyChecks) -> Played:
    workers, total = work.workers or 1, Played()
    job, chunks = partial(play_nights, floor, work.seed), partial(_chunks, floor, nights, workers)
    with (
        started(work, nights, "nights") as (work, advance),
        closing(results_of(job, chunks, partial(floor.header, work.seed), work, checks)) as results,
    ):
        for played in results:
            total.sums.extend(played.sums)
            total.nights += played.nights
            advance(len(played.nights))
    return total


def _chunks(floor: Floor, nights: int, workers: int, multiple: int) -> Iterator[Chunk]:
    a_night = 1 + sum(sum(kind.arrivals) for kind in floor.kinds)
    size = max(1, min(int(multiple * _CHUNK_VISITORS / a_night), -(-nights // workers)))
    return ((first, min(size, nights - first)) for first in range(0, nights, size))


def simulate_floor(
    floor: FloorLike,
    *,
    sessions: int = 100,
    risk: Number | str = 0.05,
    tables: Mapping[str, int] | None = None,
    bank: Number | str | None = None,
    strategies: Mapping[str, StrategyLike] | None = None,
    **options: Unpack[WorkOptions],
) -> FloorRun:
    """Play `sessions` nights of a floor, given as a TOML file or as the same data in a mapping.

    - `risk` is the share of nights on which the reserve that is worked out may fall short.
    - `tables` replaces counts of tables, by name, and `bank` replaces the reserve.
    - `strategies` supplies your own, under the names that the floor's players use.
    - The run: `seed`, `workers`, `scheduler`, `log`, `logger`, `overwrite`, `progress`.

    >>> floor = {
    ...     "hours": 1,
    ...     "tables": {"wheel": {"game": "european-roulette", "seats": 6}},
    ...     "players": {"tourist": {"arrivals": 5, "stay_minutes": 10}},
    ... }
    >>> simulate_floor(floor, sessions=5, seed=1).p_broke
    0.0
    """
    checked = given(options, WorkOptions)
    for name, value in {"tables": tables, "strategies": strategies}.items():
        if value is not None and not isinstance(value, Mapping):
            raise InputError(f"`{name}` must be a dict by name, not {quote(value)}")
    nights, level = whole(sessions, "sessions", 1, MAX_NIGHTS), read_risk(risk)
    plan, work = read_floor(floor, tables, bank, strategies), read_work(checked)
    setups = [
        attrs.evolve(s, name=terms_name(k.name, pit))
        for k in plan.kinds
        for pit, s in k.setups.items()
    ]
    checks = StrategyChecks(setups)
    played = run_floor(plan, nights, work, checks)
    caveats = {
        kind.name: [c for pit in kind.setups for c in checks.caveats(terms_name(kind.name, pit))]
        for kind in plan.kinds
    }
    warnings = dict.fromkeys(
        f"{name}: {caveat}" for name, found in caveats.items() for caveat in found
    )
    return _summed_up(plan, work.seed, level, played, tuple(warnings))


def _summed_up(
    floor: Floor, seed: int, risk: float, played: Played, warnings: tuple[str, ...]
) -> FloorRun:
    figures = partial(played.sums.figures, floor.chip)
    nights, overall = played.nights, figures("floor", "")
    troubles = {
        "p_broke": sum(night.broke for night in nights),
        "p_refused": sum(night.refused for night in nights),
    }
    intervals = dict(overall.intervals)
    if floor.reserve is not None:
        intervals |= {name: share_interval(hits, len(nights)) for name, hits in troubles.items()}
    return FloorRun(
        name=floor.name,
        seed=seed,
        sessions=len(nights),
        bank=None if floor.reserve is None else plain(to_credits(floor.reserve, floor.chip)),
        table_counts={pit.name: pit.count for pit in floor.pits},
        risk=risk,
        **{name: getattr(overall, name) for name in MEASURES["floor"]},
        p_broke=troubles["p_broke"] / len(nights),
        p_refused=troubles["p_refused"] / len(nights),
        intervals=intervals,
        tables={pit.name: figures("tables", pit.name) for pit in floor.pits if pit.count},
        players={kind.name: figures("players", kind.name) for kind in floor.kinds},
        hours=tuple(figures("hours", hour) for hour in range(floor.hours)),
        floor=floor,
        strategy_warnings=warnings,
        nights=tuple(nights),
    )
