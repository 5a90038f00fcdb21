"""`simulate_floor`: many nights of one floor, here or on workers."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from multiprocessing import parent_process
from typing import Unpack

import attrs

from agents.events import Recorder
from games.errors import InputError
from games.money import Number, plain, to_credits, whole
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.jobs import results_of, started
from houseedge.engines.workers.pools import Chunk, chunks_between, cores
from houseedge.floor.estimates import FLOOR_FIGURES, FloorSums, NightResult, read_risk
from houseedge.floor.night import play_night
from houseedge.floor.page import floor_header
from houseedge.floor.plan import Floor, terms_name
from houseedge.floor.reading import FloorLike, read_floor
from houseedge.floor.results import FloorRun
from houseedge.inputs.options import Work, WorkOptions, given, read_work
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.caveats import Caveat
from houseedge.stats.intervals import share_interval

MAX_NIGHTS = 1_000_000
USUAL_RISK = 0.05
_CHUNK_VISITORS = 500
_TIMED_SECONDS, _LONG_SECONDS = 0.3, 3.0
"""Nights are timed on one core for the first. Workers start if the rest would pass the second."""


def play_nights(
    floor: Floor, seed: int, first: int, count: int, record: Recorder | None = None
) -> FloorSums:
    played = FloorSums()
    for night in range(first, first + count):
        totals, ledger = play_night(floor, seed, night, record)
        unlimited = ledger
        if ledger.broke or ledger.refusals:
            # The reserve changed this night, so what it needed shows only without that limit.
            unlimited = play_night(attrs.evolve(floor, reserve=None), seed, night)[1]
        at_risk = not all(pit.game._pooled for pit in floor.pits)
        cover = unlimited.deepest_loss + floor.minimums[0] * at_risk
        result = NightResult(
            win=ledger.won,
            theoretical=totals.floor["theoretical"],
            broke=ledger.broke,
            refused=ledger.refusals > 0,
            to_cover_losses=cover,
            to_take_every_bet=max(cover, unlimited.needed),
        )
        played.add(totals, night, result)
    return played


class FloorTrial:
    """One floor's nights so far, to which more can be added."""

    def __init__(self, floor: Floor, work: Work, risk: float = USUAL_RISK) -> None:
        self.floor, self.work, self._risk = floor, work, risk
        self.played = FloorSums()
        self._setups = {
            kind.name: [
                attrs.evolve(s, name=terms_name(kind.name, p)) for p, s in kind.setups.items()
            ]
            for kind in floor.kinds
        }
        self.checks = StrategyChecks(chain.from_iterable(self._setups.values()))

    def play(self, nights: int) -> FloorRun:
        """Play on until there are this many nights in all."""
        floor, played, seed = self.floor, self.played, self.work.seed
        job, header = partial(play_nights, floor, seed), partial(floor_header, floor, seed)
        with started(self.work, nights - len(played.nights), "nights") as (work, advance):
            if self._may_choose_workers() and self._proves_long(nights, advance):
                work = self.on_all_cores()
            if (done := len(played.nights)) < nights:
                chunks = partial(chunks_of, floor.visitors, done, nights, work.workers)
                with closing(results_of(job, chunks, header, work, self.checks)) as results:
                    for more in results:
                        played.extend(more)
                        advance(len(more.nights))
        return self._result()

    def _proves_long(self, nights: int, advance: Callable[[int], object]) -> bool:
        """Play on one core, until the nights are done or the rest are seen to be worth workers."""
        began = time.monotonic()
        for timed, night in enumerate(range(len(self.played.nights), nights)):
            spent = time.monotonic() - began
            if spent > _TIMED_SECONDS and spent * (nights - night) > _LONG_SECONDS * timed:
                return True
            self.played.extend(play_nights(self.floor, self.work.seed, night, 1))
            advance(1)
        return False

    def _may_choose_workers(self) -> bool:
        work = self.work
        return work.workers is None and work.scheduler is None and not work.recorded

    def on_all_cores(self) -> Work:
        """The work, on all cores if it names no number and nothing would go differently there."""
        from houseedge.engines.workers.shipping import PackedJob  # cloudpickle is slow to import

        if self._may_choose_workers() and self.checks.leave_no_trace() and not parent_process():
            with suppress(InputError):  # a game or a strategy that cannot be sent is played here
                PackedJob(partial(play_nights, self.floor, 0))
                return attrs.evolve(self.work, workers=cores())
        return self.work

    def _strategy_warnings(self) -> tuple[str, ...]:
        """Less the one about table minimums, which the floor measures itself as `p_raised`."""
        found = (
            f"{kind}: {caveat}"
            for kind, setups in self._setups.items()
            for setup in setups
            for caveat in self.checks.caveats(setup.name)
            if caveat.kind is not Caveat.STAKES_UNDER_MINIMUM
        )
        return tuple(dict.fromkeys(found))

    def _result(self) -> FloorRun:
        floor, played = self.floor, self.played
        figures = partial(played.figures, floor)
        nights, overall = played.nights, figures("floor", "")
        broke, refused = sum(n.broke for n in nights), sum(n.refused for n in nights)
        intervals = dict(overall.intervals)
        if floor.reserve is not None:
            intervals["p_broke"] = share_interval(broke, len(nights))
            intervals["p_refused"] = share_interval(refused, len(nights))
        return FloorRun(
            name=floor.name,
            seed=self.work.seed,
            sessions=len(nights),
            bank=None if floor.reserve is None else plain(to_credits(floor.reserve, floor.chip)),
            table_counts={pit.name: pit.count for pit in floor.pits},
            schedule={pit.name: list(pit.counts) for pit in floor.pits},
            risk=self._risk,
            **{name: getattr(overall, name) for name in FLOOR_FIGURES},
            p_broke=broke / len(nights),
            p_refused=refused / len(nights),
            intervals=intervals,
            tables={pit.name: figures("tables", pit.name) for pit in floor.pits if pit.count},
            players={kind.name: figures("players", kind.name) for kind in floor.kinds},
            hours=tuple(figures("hours", hour) for hour in range(floor.hours)),
            floor=floor,
            strategy_warnings=self._strategy_warnings(),
            unknown_edges=frozenset(played.unknown_edges),
            nights=tuple(nights),
        )


def chunks_of(
    visitors: float, first: int, end: int, workers: int | None, multiple: int
) -> Iterator[Chunk]:
    """Nights from `first` up to `end`, in chunks sized by the `visitors` in a night."""
    return chunks_between(first, end, int(multiple * _CHUNK_VISITORS / (1 + visitors)), workers)


def simulate_floor(
    floor: FloorLike,
    *,
    sessions: int = 100,
    risk: Number | str = USUAL_RISK,
    tables: Mapping[str, int | Sequence[int]] | None = None,
    bank: Number | str | None = None,
    strategies: Mapping[str, StrategyLike] | None = None,
    **options: Unpack[WorkOptions],
) -> FloorRun:
    """Play many nights of a casino floor. A long run with no log uses all cores.

    Args:
        floor: A TOML file, or the same data in a mapping.
        sessions: How many nights to play.
        risk: The share of nights on which the reserve that is worked out may fall short.
        tables: Replaces totals of tables by name, each with a number or a list by hour.
        bank: Replaces the reserve, in credits. It may be `"unlimited"`.
        strategies: Your own strategies, under the names that the floor's players use.

    >>> floor = {
    ...     "hours": 1,
    ...     "tables": {"wheel": {"game": "european-roulette", "seats": 6}},
    ...     "players": {"tourist": {"arrivals": 5, "stay_minutes": 10}},
    ... }
    >>> simulate_floor(floor, sessions=5, seed=1).p_broke
    0.0
    """
    work = read_work(given(options, WorkOptions))
    nights, level = whole(sessions, "sessions", 1, MAX_NIGHTS), read_risk(risk)
    return FloorTrial(read_floor(floor, tables, bank, strategies), work, level).play(nights)
