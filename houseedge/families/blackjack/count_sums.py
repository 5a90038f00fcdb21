"""Plays a card counter, and adds up the rounds by the true count before each deal.

Rounds of one shoe depend on each other, but shoes do not. So the sums are kept for batches of whole
shoes, and a figure's standard error comes from leaving out each batch in turn (the jackknife).
"""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from agents.strategy import Strategy
from games.blackjack.game import Blackjack
from games.cards.counts import CountSystem
from games.errors import InputError
from houseedge.engines.jobs import started
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.workers.pools import cores, spread
from houseedge.inputs.options import SetupOptions, Work
from houseedge.inputs.setups import Setup, setup_at
from houseedge.stats.columns import Array
from houseedge.stats.intervals import student

BATCHES = 256
FARTHEST_COUNT = 64
COUNTS = np.arange(-FARTHEST_COUNT, FARTHEST_COUNT)
"""A count beyond these is taken as the nearest of them."""
ROUNDS, PLAYED, NET, SQUARES, SPOTS, SIDE_NET = range(6)
SHAPE = (6, len(COUNTS))
"""By count: the rounds dealt, those bet on, their nets and squared nets for a bet of 1 on each
spot, the spots bet on, and the net of a side bet of 1 on every round."""
if TYPE_CHECKING:
    from houseedge.families.blackjack.kernel.engine import BlackjackEngine

_FEWEST_SESSIONS, _SHORTEST, _LONGEST = 20, 5_000, 2_000_000
_CHUNK_ROUNDS = 4_000_000


def jackknife(batches: Array, figure: Callable[[Array], Array]) -> tuple[Array, Array]:
    """A figure, and half the width of its 95% interval. Either is NaN where it has no meaning.

    `figure` is given sums whose first axis is that of `SHAPE`, and whose second is the samples'.
    """
    total, size = batches.sum(axis=0), len(batches)
    with np.errstate(all="ignore"):
        values = figure(np.concatenate([[total], total - batches]).swapaxes(0, 1))
        return values[0], student(size) * np.sqrt((size - 1) * values[1:].var(axis=0))


def pooled_counts(batches: Array, tail: float) -> tuple[int, int]:
    """The lowest and the highest count that still have this share of the rounds beyond them."""
    rounds = batches.sum(axis=0)[ROUNDS]
    below, above = (np.cumsum(each) >= tail * rounds.sum() for each in (rounds, rounds[::-1]))
    return int(COUNTS[below.argmax()]), int(COUNTS[::-1][above.argmax()])


def pooled(sums: Array, lowest: int, highest: int) -> Array:
    """Sums by count, with the last axis cut down to these counts. The ends take all beyond them."""
    starts = np.arange(lowest, highest + 1) + FARTHEST_COUNT
    starts[0] = 0
    return np.add.reduceat(sums, starts, axis=-1)


class CountJob:
    """A `Job`. Each session is so many `rounds`, and then the rest of its shoe."""

    def __init__(self, setup: Setup, seed: int, rounds: int) -> None:
        self._arguments = setup, seed, rounds
        self._engine: BlackjackEngine | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return CountJob, self._arguments

    def __call__(self, first: int, count: int) -> Array:
        """Each session's sums, as `by_count.SHAPE` has them."""
        from houseedge.families.blackjack.kernel.engine import BlackjackEngine
        from houseedge.families.blackjack.kernel.rules import rule_tables

        setup, seed, rounds = self._arguments
        game = cast(Blackjack, setup.game)
        with self._lock:
            if self._engine is None:
                self._engine = BlackjackEngine(
                    Assumptions(setup), seed, Budget(1, None, forced=True)
                )
        results = rule_tables(game.rules).results
        nets = np.array([float(game.payoff(None, "hand", result).odds) for result in results])
        sums = np.zeros((count, *SHAPE))
        for session in range(count):
            sat_out, firsts, later, products, side = self._engine.tally(first + session, rounds)
            spots, net, squares = (((firsts + later) * nets**n).sum(axis=1) for n in range(3))
            squares += 2 * products.sum(axis=1) * float(setup.rules.chip) ** 2
            played = firsts.sum(axis=1)
            side_net = side.sum(axis=1) * float(setup.rules.chip)
            sums[session] = [sat_out.sum(axis=1) + played, played, net, squares, spots, side_net]
        return sums


def play_counts(
    game: Blackjack,
    system: CountSystem,
    counter: Strategy,
    rounds: int,
    work: Work,
    run: int = 0,
) -> Array:
    """The sums of each of up to `BATCHES` batches of whole shoes. Each `run` has its own shoes.

    A bet's size changes no card, so the table holds every bet to 1, and a ramp is applied to the
    sums. Sessions go to batches by their numbers, so the sums do not depend on the workers.
    """
    sessions = max(_FEWEST_SESSIONS, min(rounds // _SHORTEST, BATCHES), -(-rounds // _LONGEST))
    length, start = -(-rounds // sessions), run << 48
    # A session ends with its last shoe, well before this limit, which only `loop` could reach.
    options: SetupOptions = {"count": system, "credit": "unlimited", "rounds": length + 1_000}
    setup = setup_at(game, counter, options | {"chip": 0.01, "table_min": 1, "table_max": 1})
    job, workers = CountJob(setup, work.seed, length), work.workers or cores()
    size = max(1, min(_CHUNK_ROUNDS // length, sessions // (16 * workers)))
    size *= 1 if work.scheduler is None else 8
    chunks = ((start + n, min(size, sessions - n)) for n in range(0, sessions, size))
    batches, done = np.zeros((min(sessions, BATCHES), *SHAPE)), 0
    with started(work, rounds, "rounds") as (work, advance):
        try:
            with closing(spread(job, chunks, workers, work.scheduler, threads=True)) as results:
                for session in (session for chunk in results for session in chunk):
                    batches[done % BATCHES] += session
                    done += 1
                    advance(int(session[ROUNDS].sum()))
        except Untabulable as error:
            raise InputError(f"count needs the compiled engine, and the counter {error}") from None
    if not batches[:, PLAYED].any():
        raise InputError(
            "the count never got high enough for a bet; lower sit_out_below, or play more rounds"
        )
    return batches
