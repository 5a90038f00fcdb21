"""Comparing what we give now with what a release gave."""

import copy
import gzip
import json
import shlex
import shutil
from fractions import Fraction

import pytest
import zstandard

_OLD_DEFAULTS = {
    "small_floor.toml": {"[players.shooter]": "\nbankroll = 100"},
    "floor.toml": {
        "[players.counter]": "\nbankroll = 100",
        "[players.thrifty]": "\nbankroll = 100\nstake = 1",
    },
    "models.py": {'name="late", ': 'stake=1, highest_minimum="unlimited", '},
}
"""What the releases gave visitors by default, to be written in after each of these texts."""


def json_runner(cli, saved, folder):
    """Runs a command with --json, in a copy of a release's files."""
    shutil.copytree(saved, folder, dirs_exist_ok=True)
    for name, additions in _OLD_DEFAULTS.items():
        for after, more in additions.items() if (saved / name).exists() else ():
            (folder / name).write_text((folder / name).read_text().replace(after, after + more))

    def run(command):
        done = cli(*shlex.split(command), "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def corrected(saved):
    """A command's saved figures, but for those that the release had wrong."""
    command, figures = saved["command"], copy.deepcopy(saved["figures"])
    if command.startswith(("replay floor", "replay moves")):
        # The intervals took a crowd's visits for independent.
        for summary in (figures, *figures["players"].values()):
            summary.pop("intervals", None)
    if command.startswith("query floor") and "sum(rounds)" in command:
        # A round that was open on arrival counted. These are the rounds of the release's replay.
        by_player, by_kind = [30, 14, 22, 15, 11, 11, 6, 3, 14, 4, 11, 13, 4], [17, 7, 23, 48]
        played = by_player if "SELECT player" in command else by_kind
        for row, rounds in zip(figures["rows"], played, strict=True):
            row[-1] = rounds
    if command.startswith("exact craps --strategy goal.json"):
        # A bet that won the goal after the last round did not count.
        figures["p_goal"] = dict(figures["distribution"])[6]
    if command.startswith("floor floor.toml"):
        # A card counter was given the theoretical win of basic strategy.
        parts = [figures, figures["tables"]["cards"], figures["players"]["counter"]]
        for part in parts + figures["hours"]:
            for name in ("mean_theoretical_win", "mean_theoretical_profit"):
                part.pop(name, None)
                part["intervals"].pop(name, None)
    if figures.get("simulated_p_value"):
        # It was by the chi-square distribution, though the history is too short for that.
        figures["p_value"] = figures["simulated_p_value"]
    return figures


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


def records(log):
    """A log's lines, less its format, its checksums and the reasons that are worded for people."""
    for record in map(json.loads, unpacked(log).splitlines()):
        record.pop("format", None)
        record.pop("sha256", None)
        for table in record.get("tables", ()):
            table.pop("fields", None)  # which no release wrote
        if record["event"] in ("adjustment", "refusal"):
            del record["reason"]
            record["asked"] = round(Fraction(record["asked"]), 6)  # as earlier formats had it
        yield record
