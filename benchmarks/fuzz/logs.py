"""Damaged logs, most with their checksums made good."""

import gzip
import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import zstandard

import houseedge as he
from benchmarks.fuzz.damage import (
    ODD_VALUES,
    ROOT,
    SAMPLES,
    TEXTS,
    damage_bytes,
    damage_data,
    grafts,
    shown,
)
from benchmarks.short_decks import small_file
from houseedge.lab.jobs import Workspace
from houseedge.lab.watching import recording
from houseedge.logs.story_text import print_story
from houseedge.logs.views import VIEWS


def races(casino):
    table = casino.open_table(ROOT / "examples/race.toml")
    ann = table.seat("flat", name="ann", rounds=3)
    bob = table.seat("martingale", name="bob", on="second", rounds=4)
    casino.bank.transfer(ann, 5, source=bob)


@cache
def sound_logs():
    small = {"sessions": 2, "rounds": 4, "seed": 1, "overwrite": True, "log": "sound.jsonl"}
    night = {key: small[key] for key in ("seed", "overwrite", "log")} | {"sessions": 1}
    tables = {"coin": {"game": "coin", "seats": 2, "count": 2}}
    guests = {"arrivals": 90, "stay_minutes": 3, "patience_minutes": 1}
    small_floor = {"hours": 0.1, "tables": tables, "players": {"guest": guests}}
    runs = [
        lambda: he.simulate("coin", "martingale", table_max=1, when_capped="restart", **small),
        lambda: he.simulate("coin", "martingale", bank=2, **small),
        lambda: he.simulate("craps", "pass-with-odds", bank=500, **small),
        lambda: he.simulate("crash", "martingale", on="x1.5", bank=500, **small),
        lambda: he.simulate(ROOT / "examples/raffle.toml", **small),
        lambda: he.simulate("five-reel-slot", **small | {"rounds": 30, "sessions": 1}),
        lambda: he.simulate("three-reel-slot", bank=5000, **small),
        lambda: he.simulate(small_file("ultimate-holdem"), bank=10**6, **small),
        lambda: he.simulate(small_file("three-card-poker"), on="pair-plus", **small),
        lambda: he.simulate(small_file("joker"), **small),
        lambda: he.backtest(list("HTTH"), "coin", "paroli", **small | {"sessions": 0}),
        lambda: he.simulate_floor(small_floor, **night),
        lambda: he.simulate_casino(races, **night),
    ]
    return [run() and Path("sound.jsonl").read_bytes() for run in runs]


@cache
def format_2_logs():
    """With cards, transfers, notes, moves, limits, chosen rolls and an upgrade."""
    names = [*json.loads((SAMPLES / "logs.json").read_text()), "stream.jsonl.gz"]
    paths = [*(SAMPLES / name for name in names), *sorted(SAMPLES.parent.glob("format-2*"))]
    return [unpacked(path) for path in paths if "parts" not in path.name]


def unpacked(path):
    opener = {".gz": gzip.open, ".zst": zstandard.open}.get(path.suffix, open)
    with opener(path, "rb") as file:
        return file.read()


def forged(records):
    """A log whose numbering and checksum are made good."""
    *body, end = [record | {"seq": seq} for seq, record in enumerate(records)]
    data = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in body).encode()
    end |= {"events": len(body) - 1, "sha256": hashlib.sha256(data).hexdigest()}
    return data + json.dumps(end).encode() + b"\n"


def log(rng):
    read_damaged(rng, rng.choice(sound_logs()))


def log2(rng):
    read_damaged(rng, rng.choice(format_2_logs()))


def read_damaged(rng, sound):
    path, records = Path("input.jsonl"), list(map(json.loads, sound.splitlines()))
    # The kind is chosen first, so that a rare one is damaged as often as a common one.
    kind = rng.choice(["header"] * 4 + sorted({record["event"] for record in records}))
    line = rng.choice([n for n, record in enumerate(records) if record["event"] == kind])
    donors = grafts(records[line : line + 5])
    if (how := rng.random()) < 0.6:
        damage_data(rng, records[line], donors)
    elif how < 0.7:
        records.insert(line, records.pop(rng.randrange(len(records))))
    elif how < 0.75:
        part = {"event": "part", "file": rng.choice(TEXTS), "events": 1, "sha256": ""}
        records.insert(line, part)
    data = forged(records)
    if 0.75 <= how < 0.9:
        # The same change throughout leaves a log that agrees with itself.
        old, new = json.dumps(rng.choice(donors)[1]), rng.choice(ODD_VALUES)
        with suppress(ValueError, TypeError):
            lines = data.decode().replace(old, json.dumps(new)).split("\n")[:-1]
            data = forged(map(json.loads, lines))
    data = rng.choice([bytes] * 4 + [gzip.compress, zstandard.compress])(data)
    path.write_bytes(damage_bytes(rng, data) if how >= 0.9 else data)
    found = shown(he.replay(path))
    if rng.random() < 0.03:
        he.query(path, f"FROM {rng.choice(VIEWS)}").to_dict()
    if rng.random() < 0.1:
        Path("sound.jsonl").write_bytes(sound)
        with suppress(he.InputError):
            shown(he.diff(path, "sound.jsonl"))
    if rng.random() < 0.3:
        with suppress(he.InputError):
            msgspec.json.encode(recording({}, Workspace(Path(), False, path, "log")))
    if rng.random() < 0.01:
        he.write_report(path, "report.html", overwrite=True)
    if rng.random() < 0.3:
        print_story(found.session(0))
        shown(found.play("martingale", table=found.header.tables[0].name))


READERS = log, log2
