import gc
import logging
import os
import re
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from houseedge.engines import running
from tests.support.forking import Forks

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "Agg"
# No test reads a solution that an earlier run left, or leaves one in the user's cache.
if "PYTEST_XDIST_WORKER" not in os.environ:  # the workers of one run share theirs
    _SOLUTIONS = tempfile.TemporaryDirectory()
    os.environ["HOUSEEDGE_CACHE"] = _SOLUTIONS.name
# The tests already fill the cores, and OpenBLAS's idle threads spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Without bytecode, each of some hundred processes would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# At the usual threshold, a twelfth of the time goes to collecting garbage.
gc.set_threshold(100_000)
# Short runs are how the kernels are tested, so here they are compiled as long ones are.
running.SHORT_RUN = 0
# Which test is the first to need a kernel is a matter of chance.
logging.getLogger("houseedge.compiling").disabled = True
COMPILING = re.compile(r"^Compiling for this machine.*\n", re.MULTILINE)

CHILD_ENV = {"PYTHONPATH": str(Path(__file__).parents[1]), "COLUMNS": "100"}


@pytest.fixture(scope="session")
def forks():
    with closing(Forks(os.environ | CHILD_ENV)) as forks:
        yield forks


@pytest.fixture
def python(tmp_path, request):
    """Runs Python in an empty folder: `python("-m", "scenarios.x", stdin="...")`.

    It is a fork, with houseedge already imported. For a new process, give `fresh` or an `env`.
    The note that it is compiling is taken out of `stderr`, and counted in `compiled`.
    """

    def run(*arguments, stdin="", env=None, fresh=False):
        arguments = [*map(str, arguments)]
        where = {"cwd": tmp_path, "env": os.environ | CHILD_ENV | (env or {}), "timeout": 300}
        if not (fresh or env) and sys.platform == "linux":
            done = request.getfixturevalue("forks").run(arguments, stdin, **where)
        else:
            streams = {"input": stdin, "capture_output": True, "encoding": "utf-8"}
            done = subprocess.run([sys.executable, *arguments], **streams, **where)
        done.stderr, done.compiled = COMPILING.subn("", done.stderr)
        return done

    return run


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `houseedge ...` in this process, in an empty folder. Far quicker than `python`."""
    from houseedge.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["houseedge", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run
