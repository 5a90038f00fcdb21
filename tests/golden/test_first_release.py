"""Files and seeded figures as the first release gave them. Never write `release-1/` anew.

`logs.json` has the command that wrote each log, and `figures.jsonl` what each command printed
with `--json`, less its wording. Later releases may add keys, and play a short run on `loop`.
"""

import json
from pathlib import Path

import pytest

from tests.support.golden import assert_same, corrected, json_runner, records

SAVED = Path(__file__).with_name("release-1")
LOGS = json.loads((SAVED / "logs.json").read_text())
FIGURES = [json.loads(line) for line in (SAVED / "figures.jsonl").read_text().splitlines()]


@pytest.fixture
def printed(cli, tmp_path):
    return json_runner(cli, SAVED, tmp_path)


@pytest.mark.parametrize("saved", FIGURES, ids=lambda saved: saved["command"][:60])
def test_a_command_gives_the_same_figures(saved, printed):
    now, then = printed(saved["command"]), corrected(saved)
    if "so short a run" in str(now.get("engine_reason")):
        now["engine"] = then["engine"]
    assert_same(now, then)


@pytest.mark.parametrize("log", LOGS)
def test_a_seed_writes_the_same_events(log, printed, tmp_path):
    printed(f"{LOGS[log]} --log new/{log}")
    for old in [SAVED / log, *SAVED.glob(f"{log}.parts/*")]:
        assert_same([*records(tmp_path / "new" / old.relative_to(SAVED))], [*records(old)])


@pytest.mark.slow
def test_the_main_study_gives_the_same_figures(python):
    done = python("-m", "scenarios.martingale_vs_flat", "--seed", 1, "--json")
    assert_same(json.loads(done.stdout), json.loads((SAVED / "main_study.json").read_text()))
