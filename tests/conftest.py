import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def python(tmp_path):
    """Runs Python in an empty folder: `python("-m", "scenarios.x", stdin="...")`."""

    def run(*arguments, stdin="", env=None):
        paths = {"PYTHONPATH": str(Path(__file__).parents[1]), "COLUMNS": "100"}
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | paths | (env or {}),
            timeout=300,
        )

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
