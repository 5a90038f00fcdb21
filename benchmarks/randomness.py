"""Feeds the random stream, as we use it, to dieharder: `python -m benchmarks.randomness`.

It takes the leading 32 bits of each draw, which are the ones that choose an outcome.
"""

import contextlib
import subprocess
import sys
from collections import Counter

import numba
import numpy as np

from agents.streams import Purpose, draw as plain_draw, session_key
from houseedge.engines.table.compiling import draw

WALKS = {"along a session": (0, 0, 1), "across sessions": (0, 1, 0), "across seeds": (1, 0, 0)}
"""How the seed, the session and the round move on from one draw to the next."""

# Every test that dieharder rates as good; those with a tuple size at one or two sizes.
TESTS = [
    *([str(n)] for n in (0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 15, 16, 17, 100, 101, 102)),
    *([str(n), "-n", str(size)] for n, size in ((200, 3), (201, 3), (202, 4), (203, 0), (203, 1))),
    *([str(n)] for n in range(204, 210)),
]


@numba.njit
def _fill(words: np.ndarray, start: int, steps: tuple[int, int, int]) -> None:
    for index in range(len(words)):
        n = start + index
        root = draw(draw(draw(np.uint64(1 + n * steps[0]), 1), 1), 1)
        words[index] = draw(draw(root, 1 + n * steps[1]), 1 + n * steps[2]) >> np.uint64(32)


def battery(steps: tuple[int, int, int]) -> list[list[str]]:
    """dieharder's result lines. `-Y 1` runs a weak result on, until it passes or fails."""
    words, start, lines = np.empty(2**18, np.uint32), 0, []
    _fill(words, 0, steps)
    seed, session, round = (7 * step for step in steps)
    key = session_key(1 + seed, Purpose.OUTCOMES, session)
    assert words[7] == plain_draw(key, 1 + round) >> 32, "this is not the stream in use"
    for test in TESTS:
        command = ["dieharder", "-g", "200", "-k", "2", "-Y", "1", "-d", *test]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        with contextlib.suppress(BrokenPipeError):
            while True:
                _fill(words, start, steps)
                start += len(words)
                process.stdin.write(words)
        rows = [line.split("|") for line in process.stdout.read().decode().splitlines()]
        rows = [[cell.strip() for cell in row] for row in rows if len(row) == 6][1:]
        process.wait()
        assert rows, f"dieharder gave no result for {test}"
        lines += [row for row in rows if row[3] == rows[-1][3]]
    return lines


if __name__ == "__main__":
    failed = False
    for name, steps in WALKS.items():
        results = battery(steps)
        print(name, dict(Counter(row[5] for row in results)), flush=True)
        for row in results:
            if row[5] != "PASSED":
                print("   ", *row, flush=True)
                failed |= row[5] == "FAILED"
    sys.exit(failed)
