"""A floor's lobby is audited too."""

import pytest

from houseedge import replay, simulate_floor
from tests.support import logs


@pytest.fixture
def log(tmp_path):
    simulate_floor(logs.FLOOR, sessions=1, seed=1, log=tmp_path / "a.jsonl")
    return tmp_path / "a.jsonl"


def test_a_sound_lobby_is_fully_audited(log):
    assert replay(log).fully_audited


@pytest.mark.parametrize(
    ("event", "change"),
    [
        ("queued", {"kind": "ghost"}),
        ("queued", {"round": 3}),
        ("lost", {"reason": "turned-away"}),
        ("lost", {"player": "nobody"}),
    ],
)
def test_a_changed_line(log, event, change):
    records = logs.read(log)
    at = logs.find(records, event)
    logs.assert_bad_line(logs.forge(log, logs.altered(records, at, **change)), at + 1)


def test_a_visitor_who_vanishes_from_the_queue_or_is_lost_twice(log):
    records = logs.read(log)
    at = logs.find(records, "lost")
    assert "seated or lost" in replay(logs.forge(log, records[:at] + records[at + 1 :])).problem
    logs.assert_bad_line(logs.forge(log, records[: at + 1] + records[at:]), at + 2)
