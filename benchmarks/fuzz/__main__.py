"""Feeds damaged input to one of our readers: `python -m benchmarks.fuzz READER --seconds N`.

Each input must give a result, or a `HouseEdgeError` of one line. Anything else is a fault: a
traceback, or a run past the cap on time or memory. Inputs follow from their numbers, so
`--first N --seconds 0` tries one again. It needs Unix, for the caps.

Damage goes by structure as well as by bytes, as random bytes seldom pass a parser or a checksum.
"""

import argparse
import faulthandler
import io
import resource
import signal
import tempfile
import time
import traceback
from collections import Counter
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import count
from pathlib import Path
from random import Random

import houseedge as he
from benchmarks.fuzz import files, logs, typed
from benchmarks.fuzz.damage import (
    ROOT,
)

MAX_SECONDS = 10
MAX_BYTES = 4 << 30
LONGEST_MESSAGE = 1000

READERS = {reader.__name__: reader for module in (logs, files, typed) for reader in module.READERS}
WARM_UPS = {
    "counters": lambda: he.count(rounds=2000),
    "game": lambda: he.simulate("coin", engine="table", sessions=2),
    "machine": lambda: he.simulate("five-reel-slot", engine="table", sessions=2),
}
"""Compiling a kernel for the first time would count as a slow input."""


class TooSlow(BaseException):
    """No handler of the product's may catch it."""


def _give_up(*_):
    raise TooSlow


def attempt(reader, number):
    """`result` or `refused`. A fault is raised."""
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
    # A signal cannot break into one long step of compiled code.
    faulthandler.dump_traceback_later(10 * MAX_SECONDS, exit=True)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            reader(Random(number))
    except he.HouseEdgeError as error:
        unclear = "\n" in str(error) or len(str(error)) > LONGEST_MESSAGE
        if unclear or isinstance(error.__cause__, MemoryError | RecursionError):
            raise
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()
    return "result"


def fuzz(reader, first, seconds):
    """Print the first fault from each place in the code, and keep its input."""
    if warm_up := WARM_UPS.get(reader.__name__):
        warm_up()
    verdicts, seen, deadline = Counter(), set(), time.monotonic() + seconds
    for number in count(first):
        try:
            verdicts[attempt(reader, number)] += 1
        except (Exception, TooSlow) as error:
            verdicts["fault"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f for f in frames if f.filename.startswith(str(ROOT)) and f.name != "_give_up"]
            if (place := (type(error), ours[-1].filename, ours[-1].lineno)) not in seen:
                seen.add(place)
                where = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-6:-1])
                print(f"input {number}: {error!r:.200}\n    {where}", flush=True)
                for path in Path().glob("input.*"):
                    path.rename(f"fault-{number}{path.suffix}")
        if time.monotonic() >= deadline:
            return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    asked = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.signal(signal.SIGPROF, _give_up)
    with chdir(folder := tempfile.mkdtemp(prefix="houseedge-fuzz-")):
        verdicts = fuzz(READERS[asked.reader], asked.first, asked.seconds)
    print(f"{asked.reader}: {verdicts.total():,} inputs, {dict(verdicts)}; files in {folder}")
    return bool(verdicts["fault"])


if __name__ == "__main__":
    raise SystemExit(main())
