"""A proxy for text that grows at its end, such as a pattern of wins and losses."""

import copy
import operator
from collections.abc import Mapping
from functools import reduce
from typing import Any

from houseedge.engines.proxies.choices import any_of
from houseedge.engines.proxies.deferred import Deferred
from houseedge.engines.proxies.sequences import History
from houseedge.engines.proxies.symbols import TEXT
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.proxies.traced import pinned

_UNREAD = "\0"


def text_like(hidden: int, last: str, counts: Mapping[str, int]) -> str:
    """Real text with these last letters, that many before them, and these counts in all."""
    counted = "".join(x * (count - last.count(x)) for x, count in counts.items())
    return counted.ljust(hidden, _UNREAD) + last


class Text(Deferred):
    """Its `letters` are a history, of which only the last are known; or a list, for a slice.

    `counts` has how often some letters come in the whole history.
    """

    def __init__(self, letters: Any, counts: Mapping[str, Any] | None = None) -> None:
        self.letters, self.counts = letters, counts or {}

    def make(self) -> str:
        return "".join(map(pinned, self.letters))

    def real(self) -> Any:
        return self.make()  # text never changes, so the proxy can stay as it is

    def can_be_kept_in(self, attribute: str) -> bool:
        return type(self.letters) is not History or self.letters.attribute == attribute

    def length(self) -> Any:
        return self.letters.length() if type(self.letters) is History else len(self.letters)

    def __len__(self) -> int:
        return len(self.letters)

    def __bool__(self) -> bool:
        return bool(self.letters)

    def __add__(self, other: Any) -> Any:
        if type(other := pinned(other)) not in TEXT:
            return self.real() + other
        longer = copy.deepcopy(self.letters)
        longer.extend(other)
        return Text(longer, {x: count + other.count(x) for x, count in self.counts.items()})

    __iadd__ = __add__

    def __getitem__(self, index: Any) -> Any:
        found = self.letters[index]
        return Text(found) if type(index) is slice else found

    def __reversed__(self) -> Any:
        return reversed(self.letters)

    def __eq__(self, other: object) -> Any:
        if type(other) is not str:
            return self.real() == other
        return self.length() == len(other) and self.endswith(other)

    def __ne__(self, other: object) -> Any:
        return (self == other) ^ True if type(other) is str else self.real() != other

    __hash__ = Deferred.__hash__

    def endswith(self, ending: Any, /, *span: Any) -> Any:
        endings = ending if type(ending) is tuple else [ending]
        if span or any(type(each) is not str for each in endings):
            return self.real().endswith(pinned(ending), *span)
        return any_of(map(self._ends_with, endings))

    def _ends_with(self, ending: str) -> Any:
        last = self.letters[-len(ending) :] if ending else []
        return reduce(operator.and_, map(operator.eq, last, ending), len(last) == len(ending))

    def count(self, part: Any, /, *span: Any) -> Any:
        if span or type(part) is not str or len(part) != 1:
            return self.real().count(pinned(part), *span)
        if type(history := self.letters) is History and part not in self.counts:
            counted = history.windows.counted[history.attribute]
            if part not in counted and part != _UNREAD:
                counted.append(part)
                raise Revised
        return self.counts[part] if part in self.counts else self.letters.count(part)

    def rstrip(self, unwanted: Any = None, /) -> Any:
        if type(unwanted) is not str:
            return self.real().rstrip(pinned(unwanted))
        kept = copy.deepcopy(self.letters)
        known = kept.window if type(kept) is History else kept
        for letter in reversed(self):
            if not any_of(letter == each for each in unwanted):
                break
            known.pop()
        return Text(kept)
