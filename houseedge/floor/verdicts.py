"""What the searches share: their workers, and the verdict on a limit to the visitors lost."""

from typing import Literal, cast

import attrs

from agents.streams import MAX_SEED
from houseedge.floor.plan import Floor
from houseedge.floor.results import FloorRun
from houseedge.floor.running import MAX_NIGHTS, FloorTrial
from houseedge.inputs.options import UnloggedOptions, Work, WorkOptions, given, read_work
from houseedge.stats.intervals import share_interval

Verdict = Literal["under", "over", "too close to call"]
PATIENCE = 4
"""A close call gets up to so many times the nights that were asked for."""
_EARLY = 1.25
"""An interval is widened so for each look but the last, as every look is a chance to err."""


def search_work(floor: Floor, options: UnloggedOptions) -> Work:
    """A search is always long, so it takes all cores from the start."""
    work = read_work(cast(WorkOptions, given(options, UnloggedOptions)))
    return FloorTrial(floor, work).on_all_cores()


def verdict_on(run: FloorRun, limit: float, widened: float = 1) -> Verdict:
    """`under` only if the whole 95% interval is."""
    share, visitors = run.p_lost or 0, round(run.mean_visitors * run.sessions)
    if not visitors:
        return "under"
    # Nights that all came out alike have no interval, yet they prove little.
    low, high = run.intervals.get("p_lost") or share_interval(round(share * visitors), visitors)
    if share + widened * (high - share) <= limit:
        return "under"
    return "over" if share - widened * (share - low) > limit else "too close to call"


def play_until_clear(trial: FloorTrial, limit: float, nights: int, most: int) -> FloorRun:
    """Double the nights until the verdict is clear, or until there are `most`."""
    most = min(most, MAX_NIGHTS)
    while True:
        run = trial.play(min(nights, most))
        if nights >= most or verdict_on(run, limit, _EARLY) != "too close to call":
            return run
        nights *= 2


def other_nights(work: Work, step: int) -> Work:
    """The same work under a later seed, and so on fresh nights."""
    return attrs.evolve(work, seed=(work.seed + step) % (MAX_SEED + 1))
