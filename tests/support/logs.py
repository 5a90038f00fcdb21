"""Logs as lists of records, to damage and to forge. The standard library does all the work."""

import hashlib
import json

import attrs

from houseedge import replay

FLOOR = {
    "hours": 2,
    "tables": {
        "wheel": {"game": "european-roulette", "seats": 2, "count": 2},
        "dice": {"game": "craps", "seats": 3},
    },
    "players": {
        "tourist": {"arrivals": 25, "stay_minutes": 12, "patience_minutes": 4},
        "doubler": {"arrivals": 6, "stay_minutes": 15, "strategy": "martingale", "bankroll": 20},
    },
}
"""A small, crowded floor."""


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _line(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def write(path, records):
    path.write_bytes(b"".join(map(_line, records)))
    return path


def forge(path, records):
    """Write the records with their numbers and checksum made good, as a careful cheat would."""
    *body, end = [record | {"seq": seq} for seq, record in enumerate(records)]
    checksum = hashlib.sha256(b"".join(map(_line, body))).hexdigest()
    return write(path, [*body, end | {"events": len(body) - 1, "sha256": checksum}])


def altered(records, index, **fields):
    return [*records[:index], records[index] | fields, *records[index + 1 :]]


def find(records, event, **fields):
    """The index of the first such record. Its line number is one more."""
    wanted = {"event": event, **fields}.items()
    return next(index for index, record in enumerate(records) if wanted <= record.items())


def assert_bad_line(path, line, *words):
    found = replay(path)
    assert (found.ok, found.incomplete, found.line) == (False, False, line), found.problem
    assert "expected" in found.problem
    for word in words:
        assert word in found.problem


def played(summary):
    """A summary's figures that follow from the sessions alone, without the strategy's code."""
    values = attrs.asdict(summary, recurse=False)
    others = ("engine", "warnings", "expected_net", "measures", "_")
    values["intervals"] = {k: v for k, v in summary.intervals.items() if k != "expected_net"}
    return {name: value for name, value in values.items() if not name.startswith(others)}
