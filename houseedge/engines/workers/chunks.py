"""A job, its chunks, and the one loop that keeps a window of them in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Done = TypeVar("Done")
Chunk = tuple[int, int]
"""The first session, and how many there are."""
Job = Callable[[int, int], Done]


def in_order(
    submit: Callable[..., Any], job: Job[Done], chunks: Iterable[Chunk], ahead: int
) -> Iterator[Done]:
    """`submit` is an executor's or a Dask client's. At most `ahead` chunks are sent ahead."""
    waiting: deque[Any] = deque()
    try:
        for chunk in chunks:
            waiting.append(submit(job, *chunk))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        waiting.clear()  # Dask cancels a task once nothing refers to its future


def chunks_between(first: int, end: int, size: int, workers: int | None) -> Iterator[Chunk]:
    """Of `size` sessions each, or of fewer if some worker would get none."""
    size = max(1, min(size, -(-(end - first) // (workers or 1))))
    return ((start, min(size, end - start)) for start in range(first, end, size))
