"""What the tabulator shows a strategy: a read of any copy counts as a read of the original."""

import copy
from typing import Any, NoReturn, Self

from agents import strategy
from agents.view import inputs_read
from houseedge.engines.purity.obstacles import Obstacle, Untabulable


class _OneRecordOfReads:
    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)


class View(_OneRecordOfReads, strategy.View):
    __slots__ = ()


class HandView(View):
    """For `act` and `insure`. It also notes a read of what changes within a round."""

    __slots__ = ("spot",)

    def __getattribute__(self, name: str) -> Any:
        if name in ("spot", "_bets"):
            inputs_read(self).add(name)  # type: ignore[arg-type]
        return object.__getattribute__(self, name)

    def __copy__(self) -> Self:
        """Making a copy reads nothing."""
        twin = object.__new__(type(self))
        for name in (*strategy.View.__slots__, "spot"):
            setattr(twin, name, object.__getattribute__(self, name))
        return twin


class Result(_OneRecordOfReads, strategy.Result):
    __slots__ = ()


def no_rng() -> NoReturn:
    raise Untabulable(Obstacle.DRAWS())
