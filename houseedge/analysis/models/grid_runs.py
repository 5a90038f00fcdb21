"""Plays a model at many points, as one job for one pool of workers."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import partial
from typing import Any

from agents.strategy_calls import StrategyError
from games.errors import HouseEdgeError, InputError
from games.money import Number
from houseedge.analysis.models.runs import CasinoRun, require_fine_chip, summed_up
from houseedge.analysis.models.sessions import Games, Model, Totals
from houseedge.engines.independence import Independence
from houseedge.engines.workers.pools import chunks_between, spread
from houseedge.inputs.chips import next_chip
from houseedge.inputs.grids import Point, point_label
from houseedge.inputs.models import Function, with_parameters
from houseedge.inputs.options import Work
from houseedge.inputs.rules import USUAL_CHIP

_SMALLEST_CHUNK, _LARGEST_CHUNK, _CHUNKS_A_WORKER = 10, 200, 20
_TRIALS = 5


class GridJob:
    """Its sessions are those of each cell in turn, so a chunk may hold several small cells.

    `param` has the values that the points do not. `chips` has the usual chip of each cell that is
    to be played, by the point's index.
    """

    def __init__(
        self,
        function: Function,
        param: Mapping[str, Any],
        points: Sequence[Point],
        sessions: int,
        seed: int,
        hours: Number | None,
        chip: Number | None,
        chips: Mapping[int, Fraction] | None = None,
    ) -> None:
        self._function, self._param, self.points = function, param, points
        self.sessions, self._seed, self._hours, self._chip = sessions, seed, hours, chip
        self.chips = dict(chips or dict.fromkeys(range(len(points)), USUAL_CHIP))
        self._order = list(self.chips)
        self._games: Games = {}
        self._independence = Independence()
        self._independence.watch("the model", partial(function, **param))
        self._current: tuple[int, Model] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        played = self.sessions, self._seed, self._hours, self._chip
        return GridJob, (self._function, self._param, self.points, *played, self.chips)

    def start_again(self, chips: Mapping[int, Fraction]) -> None:
        """From now on it plays these cells alone."""
        self.chips, self._order, self._current = dict(chips), list(chips), None

    def model(self, cell: int) -> Model:
        """A new one, which holds nothing from any play but the games that all the cells share."""
        furnish = with_parameters(self._function, {**self._param, **self.points[cell]})
        return Model(furnish, self._seed, self._hours, self._chip, self.chips[cell], self._games)

    def parts(self, first: int, count: int) -> Iterator[tuple[int, int, int]]:
        """Each cell in a chunk, with the first of its sessions there and how many there are."""
        end = first + count
        while first < end:
            place, start = divmod(first, self.sessions)
            played = min(end - first, self.sessions - start)
            yield self._order[place], start, played
            first += played

    def __call__(self, first: int, count: int) -> list[tuple[int, Totals | Fraction]]:
        """For each cell in the chunk, the totals or else the finer chip that it needs."""
        found = []
        for cell, start, played in self.parts(first, count):
            with self.naming(cell):
                found.append((cell, self._play(cell, start, played)))
        return found

    def _play(self, cell: int, first: int, count: int) -> Totals | Fraction:
        follows_another = self._current is not None and self._current[0] != cell
        if self._current is None or follows_another:
            self._current = cell, self.model(cell)
        model = self._current[1]
        opening = min(count, _SMALLEST_CHUNK) if first == 0 else count
        try:
            totals = model(first, opening)
            if first == 0:
                require_fine_chip(totals)  # most needs show at once, so little is played in vain
            if opening < count:
                totals += model(first + opening, count - opening)
        except HouseEdgeError as error:
            return next_chip(error, self.chips[cell])
        # A cell's own check begins from what the cells before it left behind.
        if follows_another and self._independence.is_due():
            self._independence.check(model._results, range(first, first + min(count, _TRIALS)))
        return totals

    @contextmanager
    def naming(self, cell: int) -> Iterator[None]:
        try:
            yield
        except (InputError, StrategyError) as error:
            error.args = (f"with {point_label(self.points[cell], 'None')}: {error}",)
            raise


def play_grid(
    job: GridJob, work: Work, advance: Callable[[int], object] = int
) -> Generator[tuple[int, CasinoRun], None, None]:
    """Each point's index and run, just as `simulate_casino` would give it.

    They come in order, except that cells which turn out to need a finer chip are played again last.
    """
    total, workers = len(job.chips) * job.sessions, work.workers or 1
    size = min(max(total // (_CHUNKS_A_WORKER * workers), _SMALLEST_CHUNK), _LARGEST_CHUNK)
    if size > job.sessions:
        size -= size % job.sessions  # a cell that is split has its strategies checked twice
    finer: dict[int, Fraction] = {}
    sums: dict[int, Totals] = {}
    chunks = (
        chunk
        for chunk in chunks_between(0, total, size, workers)
        if not all(cell in finer for cell, _, _ in job.parts(*chunk))
    )

    def add(cell: int, more: Totals | Fraction) -> None:
        if isinstance(more, Fraction):
            finer[cell] = more
            return
        sums[cell] = sums[cell] + more if cell in sums else more
        advance(more.house.net.count)
        try:
            require_fine_chip(sums[cell])
        except HouseEdgeError as error:
            finer[cell] = next_chip(error, job.chips[cell])

    with closing(spread(job, chunks, workers, work.scheduler)) as results:
        for cell, more in (part for parts in results for part in parts if part[0] not in finer):
            with job.naming(cell):
                add(cell, more)
                if cell in finer or sums[cell].house.net.count < job.sessions:
                    continue
                run = summed_up(job.model(cell), sums.pop(cell), work.workers)
            yield cell, run
    if finer:
        advance(-sum(sums.pop(cell).house.net.count for cell in list(sums)))
        job.start_again(finer)
        yield from play_grid(job, work, advance)
