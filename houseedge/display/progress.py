"""The progress bar of long work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(wanted: bool, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done."""
    if not wanted:
        yield int
        return
    from tqdm import tqdm

    # Only a terminal gets the bar, and only once the work has turned out to be long.
    with tqdm(
        total=total, unit=f" {unit}", unit_scale=unit == "bytes", delay=1, leave=False, disable=None
    ) as bar:
        yield bar.update
