"""Files and seeded figures as the first release gave them. Never write `release-1/` anew.

`logs.json` has the command that wrote each log, and `figures.jsonl` what each command printed
with `--json`, less its wording. Later releases may add keys, and play a short run on `loop`.
"""

import gzip
import json
import shlex
import shutil
from pathlib import Path

import pytest
import zstandard

SAVED = Path(__file__).with_name("release-1")
LOGS = json.loads((SAVED / "logs.json").read_text())
FIGURES = [json.loads(line) for line in (SAVED / "figures.jsonl").read_text().splitlines()]


@pytest.fixture
def printed(cli, tmp_path):
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)

    def run(command):
        done = cli(*shlex.split(command), "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def assert_same(now, then, path=""):
    if isinstance(then, dict):
        for key, value in then.items():
            assert_same(now[key], value, f"{path}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_same(*pair, f"{path}[{index}]")
    else:
        close = pytest.approx(then, rel=1e-9, abs=1e-15) if isinstance(then, float) else then
        assert now == close, path


def unpacked(path):
    opener = {".gz": gzip.open, ".zst": zstandard.open}.get(path.suffix, open)
    with opener(path, "rb") as file:
        return file.read()


@pytest.mark.parametrize("saved", FIGURES, ids=lambda saved: saved["command"][:60])
def test_a_command_gives_the_same_figures(saved, printed):
    now, then = printed(saved["command"]), saved["figures"]
    if "so short a run" in str(now.get("engine_reason")):
        now["engine"] = then["engine"]
    assert_same(now, then)


@pytest.mark.parametrize("log", LOGS)
def test_a_seed_writes_the_same_log_byte_for_byte(log, printed, tmp_path):
    printed(f"{LOGS[log]} --log new/{log}")
    for old in [SAVED / log, *SAVED.glob(f"{log}.parts/*")]:
        assert unpacked(tmp_path / "new" / old.relative_to(SAVED)) == unpacked(old)


def test_the_main_study_gives_the_same_figures(python):
    done = python("-m", "scenarios.martingale_vs_flat", "--seed", 1, "--json")
    assert_same(json.loads(done.stdout), json.loads((SAVED / "main_study.json").read_text()))
