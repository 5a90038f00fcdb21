"""Files and seeded results as the second release gave them. Never write `release-2/` anew.

`logs.json` has the command that wrote each log, and `figures.jsonl` what each command printed with
`--json`, less its wording and its choice of engine. `seeds.json` has the cards or reel stops that
each command dealt. Later releases may add keys.
"""

import json
from pathlib import Path

import pytest

from tests.support.golden import assert_same, corrected, json_runner, records

SAVED = Path(__file__).with_name("release-2")
LOGS = json.loads((SAVED / "logs.json").read_text())
SEEDS = json.loads((SAVED / "seeds.json").read_text())
FIGURES = [json.loads(line) for line in (SAVED / "figures.jsonl").read_text().splitlines()]


@pytest.fixture
def printed(cli, tmp_path):
    return json_runner(cli, SAVED, tmp_path)


@pytest.mark.parametrize("saved", FIGURES, ids=lambda saved: saved["command"][:60])
def test_a_command_gives_the_same_figures(saved, printed):
    assert_same(printed(saved["command"]), corrected(saved))


@pytest.mark.parametrize("log", LOGS)
def test_a_seed_writes_the_same_events(log, printed, tmp_path):
    printed(f"{LOGS[log]} --log new/{log}")
    for old in [SAVED / log, *SAVED.glob(f"{log}.parts/*")]:
        assert_same([*records(tmp_path / "new" / old.relative_to(SAVED))], [*records(old)])


@pytest.mark.parametrize("command", SEEDS)
def test_a_seed_deals_the_same_cards_and_stops_the_reels_alike(command, printed):
    printed(f"{command} --log dealt.jsonl")
    events = list(records(Path("dealt.jsonl")))
    cards = [event["card"] for event in events if event["event"] == "card"]
    stops = [event["outcome"] for event in events if event["event"] == "roll"]
    assert ", ".join(cards or stops) == SEEDS[command]


def test_the_logs_hold_all_that_format_2_added():
    lines = [record for log in [*LOGS, "stream.jsonl.gz"] for record in records(SAVED / log)]
    added = "transfer note credit limits move terms chosen_rolls shuffle card action upgrade"
    assert {line["event"] for line in lines} >= set(added.split())
    assert "priced-out" in {line.get("reason") for line in lines}
    assert any(
        " " in line["outcome"] for line in records(SAVED / "machine.jsonl.gz") if "outcome" in line
    )
