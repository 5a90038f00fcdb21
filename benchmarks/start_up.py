"""How long a person waits for `houseedge --help`, the first question of `play` and a study."""

import os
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


def study() -> Iterator[Figure]:
    """The main study, first with no kernel compiled, against importing what it must."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": str(Path(__file__).parents[1])}

        def python(*words: str) -> None:
            command = [sys.executable, *words]
            subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)

        run = partial(python, "-m", "scenarios.martingale_vs_flat", "--seed", "1")
        [first] = seconds(run, repeats=1)
        libraries = partial(python, "-c", "import matplotlib.figure, numba, scipy.special")
        baseline, warm = seconds(libraries, run)
    for name, time, most in (
        ("The main study", warm, 4.3),
        ("Its first compiling", first - warm, 4.7),
    ):
        detail = f"{time:.2f} s against {baseline:.2f} s"
        yield Figure(f"{name}, against importing libraries", time / baseline, most, True, detail)


def measure() -> Iterator[Figure]:
    yield from study()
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
