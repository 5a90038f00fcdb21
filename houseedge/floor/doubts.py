"""What a reader must know before trusting a floor's figures."""

from collections.abc import Iterator, Mapping, Sequence

from games.money import exact, show
from houseedge.display.blocks import Message, listed
from houseedge.floor.estimates import Figures
from houseedge.floor.night import Night
from houseedge.floor.plan import Floor
from houseedge.floor.reserves import nights_needed
from houseedge.stats.caveats import Caveat

_ENOUGH_FOR_INTERVALS = 20
_MANY_RAISED = 0.05
_TOP_RANK = 2**64 - 1


def about_terms(floor: Floor) -> Iterator[Message[Caveat]]:
    """Where the floor that was played is unlikely to be the one that was meant."""
    pits = [pit for pit in floor.pits if pit.count]
    for kind in floor.kinds:
        for pit in pits:
            stake = exact(kind.options.get(pit.name, {}).get("stake") or 0, "the stake")
            if pit.maximum is not None and stake > (maximum := pit.maximum * floor.chip):
                yield Caveat.STAKE_OVER_MAXIMUM(
                    kind=kind.name, stake=show(stake), maximum=show(maximum), tables=pit.name
                )


def about_play(
    floor: Floor, tables: Mapping[str, Figures], players: Mapping[str, Figures], nights: int
) -> Iterator[Message[Caveat]]:
    for kind in floor.kinds:
        raised = players[kind.name].p_raised or 0
        if raised >= _MANY_RAISED and kind.highest_minimum is kind.smallest_bet is None:
            yield Caveat.STAKES_RAISED(kind=kind.name, share=raised)
        theirs = (shift for shift in floor.shifts if shift.pit.name in kind.setups)
        lowest = min((shift.lowest_minimum for shift in theirs), default=0)
        if lowest > floor.highest_on_arrival(kind, _TOP_RANK):
            yield Caveat.ALL_PRICED_OUT(kind=kind.name, minimum=show(lowest * floor.chip))
    if unknown := [name for name, pit in tables.items() if pit.mean_theoretical_win is None]:
        yield Caveat.UNKNOWN_EDGE(tables=listed(unknown))
    apart = [name for name, pit in tables.items() if _wins_differ(pit)]
    if apart and nights >= _ENOUGH_FOR_INTERVALS:
        yield Caveat.WIN_IS_NOT_THEORETICAL(tables=listed(apart))


def _wins_differ(pit: Figures) -> bool:
    """By more than the two intervals are wide, which is four standard errors or more."""
    if pit.mean_theoretical_win is None or "mean_win" not in pit.intervals:
        return False
    ends = (pit.intervals.get(name, (0, 0)) for name in ("mean_win", "mean_theoretical_win"))
    return bool(abs(pit.mean_win - pit.mean_theoretical_win) > sum(b - a for a, b in ends))


def about_nights(nights: Sequence[Night], risk: float) -> Iterator[Message[Caveat]]:
    count, needed = len(nights), nights_needed(risk)
    if count < needed:
        yield Caveat.RESERVE_NEEDS_NIGHTS(percent=100 * risk, needed=needed, nights=count)
    total = sum(night.win for night in nights)
    squares = [(count * night.win - total) ** 2 for night in nights]
    if count < _ENOUGH_FOR_INTERVALS:
        yield Caveat.FEW_NIGHTS(nights=_ENOUGH_FOR_INTERVALS)
    elif 2 * max(squares) > sum(squares):
        yield Caveat.ONE_NIGHT_DOMINATES(night=squares.index(max(squares)))
