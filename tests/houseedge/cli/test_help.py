"""What `--help` shows, and that every example in it runs."""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from houseedge import studies
from houseedge.cli.flags import spelt
from houseedge.cli.main import COMMANDS, PURPOSES
from tests.support.commands import FUNCTIONS, ROOT, flags_of

OWN_FILES = {
    "spins.txt": "1 2 3 0 17 32 5 9 36 12 21\n" * 9,
    "floor.toml": (
        'hours = 1\n[tables.roulette]\ngame = "european-roulette"\nseats = 4\n'
        "[players.visitor]\narrivals = 9\nstay_minutes = 5\n"
    ),
    "model.py": "def evening(casino):\n    casino.open_table().seat(rounds=3)\n",
}


@pytest.fixture
def run(cli, monkeypatch, capsys):
    """Runs a line as typed, in this process, and returns what it printed."""

    def run(line):
        words = shlex.split(line)
        if words[0] == "houseedge":
            done = cli(*words[1:])
            assert done.returncode == 0, done.stderr
            return done.stdout
        assert words[:2] == ["python", "-m"]
        monkeypatch.setattr(sys, "argv", words[2:])
        with pytest.raises(SystemExit) as stopped:
            studies.command_line(FUNCTIONS[words[2]])
        printed = capsys.readouterr()
        assert not stopped.value.code, printed.err
        return printed.out

    return run


@pytest.mark.parametrize("name", ["", *FUNCTIONS])
def test_help_ends_with_an_example_that_runs(run, monkeypatch, name):
    # Rendering is most of a scenario's time, and tests/scenarios looks at the charts.
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    # The lab would serve for ever, and tests/houseedge/lab starts it.
    monkeypatch.setattr("houseedge.lab.launch.open_lab", lambda *_, **__: print("serving"))
    for file, text in OWN_FILES.items():
        Path(file).write_text(text)
    start = f"python -m {name}" if "." in name else f"houseedge {name}"
    lines = run(f"{start} --help").split("Example:\n")[1].splitlines()
    assert lines[-1].strip().startswith(start)
    assert all(map(run, lines))


def test_the_commands_are_listed_by_purpose_each_whole_on_one_line(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = cli("--help").stdout
    for purpose, commands in PURPOSES.items():
        lines = shown.split(f"\n{purpose}:\n")[1].split("\n\n")[0].splitlines()
        assert dict(line.split(maxsplit=1) for line in lines) == commands
    assert cli().stdout == cli("-h").stdout == shown


def test_only_many_flags_are_grouped(cli):
    assert (
        "--table-max" in cli("simulate", "-h").stdout.split("Money and limits:")[1].split("\n\n")[0]
    )
    assert "Output:" not in cli("query", "-h").stdout


def test_what_is_missing_or_misspelt_is_named(cli):
    assert "required: SQL" in cli("query", "a.jsonl").stderr
    assert "did you mean 'simulate'" in cli("simulat", "coin").stderr


@pytest.mark.parametrize(
    ("line", "spared"),
    [("--help", "games attrs numpy"), ("play craps --log a.jsonl", "numpy")],
)
def test_starting_loads_only_what_it_needs(python, line, spared):
    done = python("-X", "importtime", "-m", "houseedge", *line.split(), fresh=True)
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert (done.returncode, "houseedge" in loaded) == (0, True)
    assert loaded & set(spared.split()) == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_each_commands_flags_and_example(cli, name):
    page = (ROOT / "docs" / "reference" / "commands.md").read_text("utf-8")
    section = page.split(f"\n### {name}\n")[1].split("\n#")[0]
    example, flags = section.split("```sh\n")[1].split("```")
    assert example.split() == cli(name, "--help").stdout.split("\nExample:\n")[1].split()
    assert set(re.findall(r"`(--[a-z-]+)", flags)) == set(map(spelt, flags_of(name)))
