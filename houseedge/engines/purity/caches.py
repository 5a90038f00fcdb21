"""Functions under `functools.cache`. What they remember is state, unless it is only a shortcut."""

import gc
from collections.abc import Callable
from itertools import islice
from types import FunctionType
from typing import Any

from houseedge.display.blocks import Message
from houseedge.engines.purity.objects import is_constant
from houseedge.engines.purity.obstacles import Obstacle


def entries(function: Any) -> dict[Any, Any]:
    """Each result by its arguments. Only the garbage collector is shown them.

    A cache with no limit gives its own dict.
    """
    held = gc.get_referents(function)
    *_, table = (each for each in held if type(each) is dict and each is not vars(function))
    if function.cache_info().maxsize is None:
        return table
    # A limited cache shows the key of each entry, and then its result.
    keys, found, rest = set(map(id, table)), {}, iter(held)
    for each in rest:
        if id(each) in keys and each not in found:
            found[each] = next(rest)
    return {key: found[key] for key in table}


def is_plain(thing: object) -> bool:
    """Whether it is a constant, or is made of them for good."""
    if type(thing) is tuple or type(thing) is frozenset:
        return all(map(is_plain, thing))
    return is_constant(thing) or isinstance(thing, type | FunctionType)


class Cache:
    """A shortcut is keyed on constants, and holds what the function would still give.

    `follow` is given each result, to watch from then on, and returns any obstacle in it.
    """

    def __init__(
        self, function: Any, follow: Callable[[object, str], Message[Obstacle] | None]
    ) -> None:
        self._function, self._follow = function, follow
        self._name = f"{getattr(function, '__name__', 'a function')}()"
        self.result_name = f"the cached result of {self._name}"
        self._misses = function.cache_info().misses
        self._fault: Message[Obstacle] | None = None
        self._spoilt = False
        self._known: dict[int, object] = {}
        for key, result in entries(function).items():
            self._known[id(result)] = result
            self._fault = self._fault or self._judge_key(key)

    def fault(self) -> Message[Obstacle] | None:
        """Why the cache is more than a shortcut, if it has turned out to be."""
        misses = self._function.cache_info().misses
        new, self._misses = misses - self._misses, misses
        if new and not self._fault:
            newest = islice(reversed(entries(self._function).items()), new if new > 0 else None)
            for key, result in list(newest):
                self._fault = self._judge_key(key) or self._judge_result(key, result)
                if self._fault:
                    self._spoilt = True
                    break
        return self._fault

    def restore(self) -> None:
        if self._spoilt:
            self._function.cache_clear()

    def _judge_key(self, key: object) -> Message[Obstacle] | None:
        # A bare object parts the positional arguments from the named ones.
        parts = key if type(key) is tuple else (key,)
        plain = all(type(part) is object or is_plain(part) for part in parts)
        return None if plain else Obstacle.CACHES_BY_OBJECT(name=self._name)

    def _judge_result(self, key: Any, result: object) -> Message[Obstacle] | None:
        if is_plain(result) or id(result) in self._known:
            return None
        self._known[id(result)] = result
        if not self._is_fresh(key, result):
            return Obstacle.CHANGES_SHARED(name=self.result_name)
        return self._follow(result, self.result_name)

    def _is_fresh(self, key: Any, result: object) -> bool:
        """The call that made the result may have changed it too, before it could be watched."""
        from cloudpickle import dumps

        parts = list(key) if type(key) is tuple else [key]
        mark = next((n for n, part in enumerate(parts) if type(part) is object), None)
        if self._function.cache_parameters()["typed"]:  # the key ends with each value's type
            named = 0 if mark is None else (len(parts) - 2 * mark - 1) // 3
            del parts[len(parts) // 2 if mark is None else mark + 1 + 2 * named :]
        pairs = [] if mark is None else parts[mark + 1 :]
        try:
            named_values = dict(zip(pairs[::2], pairs[1::2], strict=True))
            again = self._function.__wrapped__(*parts[:mark], **named_values)
            return bool(again is result or dumps(again) == dumps(result))
        except Exception:
            return False
