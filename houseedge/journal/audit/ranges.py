"""A set of whole numbers that takes no more memory for a long run of them than for one."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain


class IntegerRanges:
    """Iterates in ascending order.

    >>> spans = IntegerRanges()
    >>> for number in (7, 0, 1, 2):
    ...     spans.add(number)
    >>> list(spans), 3 in spans
    ([0, 1, 2, 7], False)
    """

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._stops: list[int] = []

    def add(self, number: int) -> None:
        """Add a number that is not yet there."""
        index = bisect_right(self._starts, number)
        if index and self._stops[index - 1] == number:
            self._stops[index - 1] += 1
        else:
            self._starts.insert(index, number)
            self._stops.insert(index, number + 1)

    def __contains__(self, number: object) -> bool:
        if not isinstance(number, int):
            return False
        index = bisect_right(self._starts, number)
        return index > 0 and number < self._stops[index - 1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(range, self._starts, self._stops))

    def __len__(self) -> int:
        return sum(self._stops) - sum(self._starts)

    def __repr__(self) -> str:
        pairs = zip(self._starts[:6], self._stops[:6], strict=True)
        shown = [
            f"{start}" if stop == start + 1 else f"{start}-{stop - 1}" for start, stop in pairs
        ]
        return ", ".join(shown + ["..."] * (len(self._starts) > 6)) or "none"
