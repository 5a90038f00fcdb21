"""What every log holds, read with nothing but the standard library."""

import hashlib
import json
import logging

import pytest
import structlog

from houseedge import compare


@pytest.fixture
def lines(tmp_path):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    configured = structlog.get_config()
    try:
        options = {"sessions": 3, "rounds": 20, "seed": 5, "bankroll": 5, "table_max": 4}
        compare("american-roulette", ["flat", "martingale"], log=tmp_path / "a.jsonl", **options)
        assert structlog.get_config() == configured
    finally:
        structlog.reset_defaults()
    return (tmp_path / "a.jsonl").read_bytes().splitlines(keepends=True)


def test_an_applications_log_level_does_not_empty_the_journal(lines):
    header, *events, _ = map(json.loads, lines)
    assert (header["format"], header["seed"], header["stream"]) == (3, 5, "splitmix64-keyed")
    assert header["players"]["martingale"]["table_max"] == 400
    assert {"arrival", "bet", "roll", "settlement", "balance", "departure"} <= {
        event["event"] for event in events
    }
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert all({"time", "session", "table", "round"} <= event.keys() for event in events)


def test_the_closing_record_counts_and_sums_the_rest(lines):
    end = json.loads(lines[-1])
    assert end["events"] == len(lines) - 2
    assert end["sha256"] == hashlib.sha256(b"".join(lines[:-1])).hexdigest()
