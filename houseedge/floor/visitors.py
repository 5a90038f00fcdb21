"""Who comes on a night. For one seed they are the same people, whatever the tables are."""

import heapq
import math
from collections.abc import Iterator
from operator import attrgetter

import attrs

from agents.player import AnyView, Player, PlayerSpec
from agents.strategies.wrapper import plays_own_hands
from agents.streams import Purpose, draw, session_key
from agents.table import SECOND, TableState
from agents.view import COUNT_INPUTS, View, inputs_read
from houseedge.casino.casino import Casino
from houseedge.floor.plan import Duration, Floor, PlayerKind, Shift


@attrs.define
class VisitorDraw:
    """Everything that is drawn at random for one visitor.

    The keys seed their thinking times and their `view.rng`.
    """

    arrives: int
    kind: PlayerKind
    number: int
    patience: int | None
    stay: int | None
    thinking_key: int
    strategy_key: int
    rank: int
    """64 random bits, which pick their place in the ranges of stake, bankroll and minimum."""


def draw_visitors(floor: Floor, seed: int, night: int) -> Iterator[VisitorDraw]:
    """In order of arrival. Each kind has a stream of its own."""
    kinds = (_of_kind(floor, index, seed, night) for index in range(len(floor.kinds)))
    return heapq.merge(*kinds, key=attrgetter("arrives"))


class _Stream:
    """The draws of one key, in order."""

    def __init__(self, key: int) -> None:
        self._key, self._count = key, 0

    def bits(self) -> int:
        self._count += 1
        return draw(self._key, self._count)

    def share(self) -> float:
        """Uniform from 0 up to 1."""
        return (self.bits() >> 11) * 2.0**-53


class FloorPlayer(Player):
    """A visitor who has sat down: how long they think, and what the floor notes about them."""

    def __init__(
        self, drawn: VisitorDraw, shift: Shift, casino: Casino, table: TableState, spec: PlayerSpec
    ) -> None:
        super().__init__(casino, table, spec)
        self.drawn, self.spec = drawn, spec
        self.shift, self.since = shift, int(casino.env.now)
        self.counted: dict[str, int] = {}
        """The totals of their play when it was last put down to an hour."""
        self.sent_home = False
        self._chance = _Stream(drawn.thinking_key)
        self._departs = table.shoe is not None and plays_own_hands(spec.strategy)
        self._last_view: View | None = None

    def thinking_seconds(self) -> float:
        thinking = self.drawn.kind.thinking
        return 0 if thinking is None else thinking.at(self._chance.share()) / SECOND

    def has_own_edge(self) -> bool:
        """Whether they play their own hands, or have read the count, so no usual edge is theirs."""
        if self._last_view is not None:
            self._departs |= not COUNT_INPUTS.isdisjoint(inputs_read(self._last_view))
        return self._departs

    def _view(self, kind: type[AnyView]) -> AnyView:
        view = super()._view(kind)
        if self._seat.table.shoe and not self.has_own_edge():
            self._last_view = view
        return view


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[VisitorDraw]:
    kind = floor.kinds[index]
    chance = _Stream(session_key(seed, Purpose.TIMING, night, index))
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, chance), 1):
        if arrives >= floor.length:
            return
        patience, stay = _drawn(kind.patience, chance.share()), _drawn(kind.stay, chance.share())
        thinking_key, strategy_key = chance.bits(), draw(strategy_keys, number)
        rank = draw(thinking_key, 0)  # thinking takes its draws from 1
        yield VisitorDraw(arrives, kind, number, patience, stay, thinking_key, strategy_key, rank)


def _drawn(duration: Duration | None, share: float) -> int | None:
    """Always takes its draw, so that a change to one duration leaves the others as they were."""
    return None if duration is None else duration.at(share)


def _arrival_times(kind: PlayerKind, chance: _Stream) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each period's rate."""
    due = -math.log1p(-chance.share())
    for index, mean in enumerate(kind.arrivals):
        while due < mean:
            yield index * kind.period + int(due / mean * kind.period)
            due -= math.log1p(-chance.share())
        due -= mean
