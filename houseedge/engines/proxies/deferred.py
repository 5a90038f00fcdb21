"""Proxies for collections that know a few operations. For any other they become the real thing."""

import copy
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from games.money import Proxy
from houseedge.engines.proxies.traced import ARITHMETIC, Operation, give_conversions, give_operators


class Deferred(Proxy):
    """Making the `real` value may pin all that is in it, so that is put off.

    Once made, it may be changed. So the proxy then loses its subclass, and only passes calls on.
    """

    def make(self) -> Any:
        raise NotImplementedError

    def real(self) -> Any:
        if type(self) is not Deferred:
            made = self.make()
            vars(self).clear()
            self.__class__, self.made = Deferred, made
        return self.made

    for_text = real

    def through(self, function: Callable[[Any], Any]) -> Any:
        return function(self.real())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.real(), name)

    def __setitem__(self, key: Any, item: Any) -> None:
        self.real()[key] = item

    def __copy__(self) -> Any:
        return copy.copy(self.real())

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return copy.deepcopy(self.real(), memo)


def real(value: Any) -> Any:
    return value.real() if isinstance(value, Deferred) else value


def _apply(operation: Operation, a: Any, b: Any) -> Any:
    if operation is operator.add and isinstance(a, list | deque):
        return NotImplemented  # or `items += proxy` would make a new list
    return operation(real(a), real(b))


give_operators(Deferred, _apply)
give_conversions(Deferred, real, "bool len iter reversed contains getitem delitem neg pos")
give_conversions(Deferred, real, "hash str repr format int float")
give_conversions(Deferred, real, " ".join(f"i{name}" for name in ARITHMETIC))
