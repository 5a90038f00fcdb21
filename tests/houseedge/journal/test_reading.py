"""Logs as they get saved, cut, packed and split into parts."""

import codecs
import gzip
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import zstandard

from houseedge import InputError, query, replay, simulate
from houseedge.journal import lines
from houseedge.journal.schema import MAX_DEPTH, MAX_LINE_BYTES
from tests.support import logs
from tests.support.tables import assert_refused

OPTIONS = {"strategy": "martingale", "rounds": 10, "sessions": 4, "seed": 1}


@pytest.fixture
def log(tmp_path):
    simulate("coin", log=tmp_path / "run.jsonl", **OPTIONS)
    return tmp_path / "run.jsonl"


def count(log):
    return query(log, "SELECT count(*) FROM events").rows[0][0]


SAVED = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "utf-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "no last line end": bytes.rstrip,
    "empty lines": lambda data: b"\n" + data.replace(b"\n", b" \n\n"),
    "gzip": gzip.compress,
    "zstd": zstandard.compress,
}


@pytest.mark.parametrize("form", SAVED)
def test_the_way_a_log_is_saved_is_no_change(log, form, monkeypatch):
    clean = replay(log)
    log.write_bytes(SAVED[form](log.read_bytes()))
    assert count(log) == clean.events
    assert replay(log) == clean
    monkeypatch.setattr(lines, "_CHUNK", 7)  # so that line ends fall across chunks
    assert replay(log) == clean


def test_line_numbers_are_the_files_own(log):
    records = logs.read(log)
    at = logs.find(records, "settlement", session=2)
    logs.write(log, logs.altered(records, at, net=1))
    log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n\r\n"))
    logs.assert_bad_line(log, 2 * at + 1)


def test_the_checksum_catches_what_no_rule_can(log):
    records = logs.read(log)
    records[0]["players"]["martingale"]["strategy"] = "flat"
    logs.assert_bad_line(logs.write(log, records), len(records), "checksum")


def test_two_logs_in_one_file_are_refused(log):
    data = log.read_bytes()
    log.write_bytes(data * 2)
    logs.assert_bad_line(log, data.count(b"\n") + 1, "after the closing record")


def test_a_missing_header_is_damage(log):
    logs.assert_bad_line(logs.write(log, logs.read(log)[1:]), 1, "header")


def test_a_log_cut_anywhere_replays_its_whole_events(log):
    data = log.read_bytes()
    for size in range(30, len(data) - 1, 61):
        log.write_bytes(data[:size])
        found, whole = replay(log), data[: size + 1].split(b"\n")[1:-1]
        assert (found.ok, found.incomplete, found.events) == (False, True, len(whole))
        departures = sum(b'"departure"' in line for line in whole)
        assert found.to_dict()["sessions"] == len(list(found.session_numbers)) == departures


def test_a_session_that_is_cut_short_can_be_told(log):
    records = logs.read(log)
    at = logs.find(records, "bet", session=1, round=4)
    found = replay(logs.write(log, records[:at]))
    balance = next(r["balance"] for r in reversed(records[:at]) if r["event"] == "balance") / 100
    assert found.unfinished == {"martingale": balance}
    told = found.session(1).players["martingale"]
    assert (told.ending, told.rounds, told.final_balance) == ("unfinished", 3, balance)


@pytest.mark.parametrize("name", ["run.jsonl.gz", "run.jsonl.zst"])
def test_packed_logs_whole_cut_and_damaged(tmp_path, name):
    log = tmp_path / name
    run = simulate("coin", log=log, rounds=30, sessions=50, seed=1)
    whole, data = replay(log), log.read_bytes()
    assert logs.played(whole.summary) == logs.played(run)
    log.write_bytes(data[: len(data) * 2 // 3])
    cut = replay(log)
    assert cut.incomplete
    assert 2048 <= cut.events == count(log) < whole.events
    log.write_bytes(data[:9000] + bytes(50) + data[9050:])
    assert not replay(log).ok


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b'{"seq":2,"x":' + b"[" * 1_000_000, f"nested more than {MAX_DEPTH}"),
        (b'{"seq":2,"x":' + b'{"a":' * 33 + b"1" + b"}" * 34, f"nested more than {MAX_DEPTH}"),
        (b'{"seq":2,"x":"' + b"a" * MAX_LINE_BYTES + b'"}', "longer than 16,000,000 bytes"),
        (b'{"seq":' + b"9" * 100_000 + b',"event":"roll"}', "expected an event"),
        (b'{"seq":2,"event":"roll","outcome":"\xff"}', "expected an event"),
    ],
    ids=["arrays", "objects", "long", "digits", "bytes"],
)
def test_a_line_past_a_limit_is_refused(log, text, words):
    header, first, rest = log.read_bytes().split(b"\n", 2)
    log.write_bytes(b"\n".join([header, first, text, rest]))
    found = replay(log)
    assert (found.ok, found.line) == (False, 3)
    assert words in found.problem
    assert query(log, "FROM rolls").problem == found.problem


def test_a_packed_line_is_refused_without_unpacking_it_all(log):
    header = zstandard.compress(log.read_bytes().partition(b"\n")[0] + b"\n")
    log.write_bytes(header + zstandard.compress(b"a" * 10**7) * 10_000)
    assert "longer than" in replay(log).problem


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"1,2,3\n", "not a houseedge log"),
        (b'{"name": "x"}\n', "not a houseedge log"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a houseedge log"),
        (b"[" * 100_000, "not a houseedge log"),
        (b"1" * (MAX_LINE_BYTES + 1), "longer than"),
        (b'{"seq":0,"event":"header","format":4,"new":1}\n', "upgrade"),
    ],
    ids=["empty", "csv", "json", "png", "deep", "long", "newer"],
)
def test_a_file_that_is_no_log_of_ours_is_bad_input(cli, tmp_path, data, words):
    (tmp_path / "a.jsonl").write_bytes(data)
    assert_refused(cli("replay", "a.jsonl"), words)
    assert_refused(cli("query", "a.jsonl", "FROM bets"), words)


def test_a_missing_file_or_a_folder_is_bad_input(tmp_path):
    for path in (tmp_path / "none.jsonl", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            replay(path)


def test_parts_are_one_log(tmp_path):
    (folder := tmp_path / "in").mkdir()
    log = folder / "run.jsonl"
    run = simulate("coin", log=log, workers=2, **OPTIONS)
    found, records = replay(log), logs.read(log)
    assert [record["event"] for record in records] == ["header", "part", "part", "end"]
    assert logs.played(found.summary) == logs.played(run)
    assert found.session(3).players["martingale"] == run.session(3)
    assert count(log) == found.events
    assert replay(logs.write(log, records[:2])).summary.sessions == 2

    part = folder / records[2]["file"]
    sound = logs.read(part)
    (tmp_path / "outside.jsonl").write_bytes(part.read_bytes())
    (folder / "link.jsonl").symlink_to(tmp_path / "outside.jsonl")
    for file in ("../outside.jsonl", str(tmp_path / "outside.jsonl"), "link.jsonl", "gone", "\0"):
        logs.assert_bad_line(logs.forge(log, logs.altered(records, 2, file=file)), 3, "folder")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, 2, events=1)), 3, "checksum")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, 2, file=log.name)), 2, "of its own")
    logs.assert_bad_line(logs.forge(log, [*records[:2], *records[1:]]), 3, "listed twice")

    logs.write(log, records)
    at = logs.find(sound, "settlement")
    logs.forge(part, logs.altered(sound, at, net=7))
    logs.assert_bad_line(log, at + 1, str(part))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("stop", "name", "words"),
    [("SIGKILL", "run.jsonl.zst", "incomplete"), ("SIGINT", "run.jsonl", "was interrupted")],
)
def test_a_killed_writer_leaves_a_readable_log(cli, tmp_path, stop, name, words):
    log = tmp_path / name
    code = (
        "import signal, houseedge; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"houseedge.simulate(sessions=10**8, seed=1, log={str(log)!r})"
    )
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", code], cwd=root, stderr=subprocess.PIPE) as writer:
        try:
            while writer.poll() is None and not (log.exists() and log.stat().st_size > 60_000):
                time.sleep(0.02)
            writer.send_signal(getattr(signal, stop))
            writer.communicate(timeout=60)
        finally:
            writer.kill()
    done, found = cli("replay", log), replay(log)
    assert done.returncode == 1
    assert words in done.stderr
    assert found.session(0).players["flat"] == simulate(sessions=1, seed=1, engine="loop").session(
        0
    )
