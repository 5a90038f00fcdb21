"""Lines that are good JSON, under a good checksum, and that are refused all the same."""

import hashlib
import json
import tracemalloc

import msgspec
import pytest
import zstandard

from agents.events import NewTerms
from houseedge import InputError, compare, query, replay, simulate
from houseedge.journal import lines
from houseedge.journal.lines import Screen
from houseedge.journal.schema import BadLine
from tests.support import logs
from tests.support.tables import assert_refused

SMALL = {"rounds": 3, "sessions": 2, "seed": 1}


@pytest.fixture(params=[(1 << 17, "a:b"), (500, "a:b"), (500, 'a":b')], ids=str)
def log(request, tmp_path, monkeypatch):
    chunk, name = request.param
    monkeypatch.setattr(lines, "_CHUNK", chunk)
    compare("coin", {name: "flat"}, log=tmp_path / "run.jsonl", **SMALL)
    assert replay(tmp_path / "run.jsonl").ok
    return tmp_path / "run.jsonl"


def assert_all_refuse(cli, log, line, words):
    logs.assert_bad_line(log, line, words)
    assert query(log, "FROM bets").problem == replay(log).problem
    done = cli("report", log)
    assert (done.returncode, done.stderr) == (1, f"audit: {replay(log).problem}\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"stake":', b'"stake":7,"stake":'),
        (b'"stake":', b'"st\\u0061ke" :7,"stake":'),
        (b':b","wager":', b'\\u003ab","wager":"x","wager":'),
        (b'"outcome":', b'"event":"roll","outcome":'),
        (b'"odds":', b'"odds":"9","odds":'),
        (b'"status":', b'"status":"failed","status":'),
    ],
)
def test_a_doubled_key(cli, log, old, new):
    text = log.read_bytes()
    *body, end = text.replace(old, new, 1).splitlines(keepends=True)
    checksum = hashlib.sha256(b"".join(body)).hexdigest()
    log.write_bytes(
        b"".join(body) + end.replace(json.loads(end)["sha256"].encode(), checksum.encode())
    )
    assert_all_refuse(cli, log, text.partition(old)[0].count(b"\n") + 1, "expected")
    assert "doubled" in replay(log).problem or new.startswith(b'"event"')


@pytest.mark.parametrize(("chip", "stake"), [("1/100", 10**309), (str(10**18), 10**291)])
def test_a_stake_past_any_float(cli, log, chip, stake):
    records = logs.altered(logs.read(log), 0, chip=chip)
    at = logs.find(records, "bet", session=1)
    logs.forge(log, logs.altered(records, at, stake=stake))
    assert_all_refuse(cli, log, at + 1, "a stake of at most 1e308")


@pytest.mark.parametrize(("item", "count"), [(0, 2_500_000), ([[]], 450_000), ({"": ""}, 850_000)])
def test_a_giant_header_is_refused_unread(cli, tmp_path, item, count):
    simulate("coin", log=(log := tmp_path / "run.jsonl"), **SMALL)
    records = logs.read(log)
    records[0]["tables"][0]["game"]["settings"]["x"] = [item] * count
    logs.forge(log, records)
    for command in (["query", log, "FROM bets"], ["replay", log], ["report", log]):
        assert_refused(cli(*command), "the header has more than")
    tracemalloc.start()
    try:
        cli("replay", log)
        assert tracemalloc.get_traced_memory()[1] < 6 * log.stat().st_size
    finally:
        tracemalloc.stop()


def test_no_header_is_written_that_would_be_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_HEADER_VALUES", 100)
    with pytest.raises(InputError, match="use fewer"):
        simulate(log=tmp_path / "run.jsonl", **SMALL)
    assert not list(tmp_path.iterdir())


def test_a_zstd_log_cut_in_its_first_frame_is_incomplete(tmp_path):
    simulate("coin", log=(log := tmp_path / "run.jsonl.zst"), **SMALL)
    data = log.read_bytes()
    for size in range(2, data.index(zstandard.FRAME_HEADER, 1) + 9):
        log.write_bytes(data[:size])
        found = replay(log)
        assert (found.incomplete, found.events) == (True, 0)
        if size % 100 == 2:
            assert query(log, "FROM bets").problem == found.problem
    log.write_bytes(zstandard.compress(b""))
    with pytest.raises(InputError, match="is empty"):
        replay(log)


def test_a_key_doubled_in_place_of_the_optional_one_is_seen():
    terms = NewTerms(0, 0, 0, 0, "a", "flat", 1, None, 100, 0, 5, "all-in", "cap", None, None)
    text = msgspec.json.encode(terms).replace(b'"rounds":5', b'"rounds":9,"rounds":5')
    assert not Screen("1").passes(text, [terms])
    with pytest.raises(BadLine, match="'rounds' is doubled"):
        Screen("1").check(text, terms, 2)
