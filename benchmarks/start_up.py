"""How long a person waits for `houseedge --help`, and for the first question of `play`."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, seconds

PROMPTS = {
    "dice": b"Sides of",
    "merry-seven": b"Your stake",
    "american-roulette": b"Your bets",
    "craps": b"Your bets",
    "sic-bo": b"Your bets",
}


def wait_for_prompt(game: str, *flags: str) -> None:
    command = [sys.executable, "-m", "houseedge", "play", game, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        shown = b""
        while PROMPTS[game] not in shown:
            if not (more := process.stdout.read(1)):
                raise RuntimeError(f"{game} ended without asking anything")
            shown += more
        process.kill()


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        log = ["--log", str(Path(folder) / "play.jsonl"), "--overwrite"]
        waits = {game: partial(wait_for_prompt, game) for game in PROMPTS}
        waits["craps with a log"] = partial(wait_for_prompt, "craps", *log)
        waits = {f"First prompt of {name}": wait for name, wait in waits.items()}
        help = [sys.executable, "-m", "houseedge", "--help"]
        waits["houseedge --help"] = partial(subprocess.check_output, help)
        numpy = partial(subprocess.check_call, [sys.executable, "-c", "import numpy"])
        baseline, *times = seconds(numpy, *waits.values(), repeats=7)
    for name, time in zip(waits, times, strict=True):
        detail = f"{time:.2f} s against {baseline:.2f} s"
        yield Figure(f"{name}, against importing NumPy", time / baseline, 3, True, detail)
