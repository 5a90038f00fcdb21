"""A stand-in for `view.rng`."""

from typing import Any, NoReturn

from agents.streams import StreamRandom, draw
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.stand_ins.numbers import recorded
from houseedge.engines.stand_ins.tape import Op
from houseedge.engines.stand_ins.traced import concrete, pinned


class CountingRandom(StreamRandom):
    """The number of draws so far is one more register."""

    def __init__(self, key: int, count: Any) -> None:
        self._key, self.count = key, count

    def getrandbits(self, k: int, /) -> int:
        if not 0 < (k := pinned(k)) <= 61:
            self._refuse()
        self.count += 1
        return recorded(Op.DRAW, draw(self._key, concrete(self.count)) >> 64 - k, self.count, k)  # type: ignore[no-any-return]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise Untabulable(Obstacle.DRAWS_UNTRACEABLY())

    seed = getstate = setstate = gauss = _refuse
