"""What the manual promises, pinned. A line leaves interface.txt only with an upgrade step.

tools/surface.py decides what is public in Python, for this test and for the reference alike.
"""

import inspect
import json
import re
from pathlib import Path
from typing import is_typeddict

from agents.strategies import BUILT_IN
from houseedge import load_game
from houseedge.cli.flags import flags_of, spelt
from houseedge.cli.main import COMMANDS, load_command
from tools import surface

ROOT = Path(__file__).parents[2]
PINNED = Path(__file__).with_name("interface.txt")
SMALL = "--sessions 40 --rounds 5 --seed 1"
JSON_OF = [
    f"simulate {SMALL} --log a.jsonl",
    "exact --rounds 5",
    f"compare --strategy flat --strategy martingale {SMALL}",
    f"compare --sweep stake=1,2 {SMALL}",
    "odds coin",
    "replay a.jsonl --session 0",
    'query a.jsonl FROM"bets"',
    "report a.jsonl",
    "diff a.jsonl a.jsonl",
    "backtest spins.txt --sessions 40 --seed 1",
    "fairness spins.txt",
    "floor floor.toml --sessions 3 --seed 1",
    "list",
    "solve --game coin --bankroll 2 --goal 4",
    f"compare --sweep stake=1,2 --best p_ahead {SMALL}",
    "advise --hand T,6 --dealer T --rule decks=infinite",
    "count --ramp 1,2 --rounds 20000 --bankroll 500 --seed 1",
    "indices --dealer A --rule soft17=hit --rule surrender=late",
    "casino model.py:evening --sessions 3 --seed 1",
]
# These print other keys than the same command above, so they are pinned under their first words.
JSON_OF_VARIANTS = {
    "odds blackjack": "--rule decks=infinite",
    "odds baccarat": "",
    "odds keno": "",
    "odds three-reel-slot": "--target 95% --vary top",
    "advise --rule decks=infinite": "",
    "count --indices illustrious-18": "--rounds 20000 --bankroll 500 --seed 1",
    "count --spread 4": "--rounds 200000 --bankroll 5000 --seed 1",
    "floor by-hour.toml": "--sessions 3 --seed 1",
    "casino model.py:evening --sweep n=2,3": "--sessions 3 --seed 1",
}
FLOOR = """
hours = 1
[tables.a]
game = "coin"
seats = 9
[players.b]
arrivals = 9
stay_minutes = 5
"""
BY_HOUR = """
hours = 2
[tables.a]
game = "coin"
seats = 9
count = [1, 2]
table_min = [1, 2]
cost_per_hour = 1
move_at_closing = true
[players.b]
arrivals = 9
stay_minutes = 5
highest_minimum = 2
"""
# The keys under these are the user's own names, or depend on what happened.
OPEN_ENDED = {
    "endings",
    "counts",
    "expected",
    "settings",
    "table_counts",
    "unfinished",
    "measures",
    "param",
    "transfers",
    "symbols",
    "symbol_weights",
    "whole_values",
}
NAMED = {"wagers", "players", "tables", "games", "strategies", "machines", "hard", "soft", "pairs"}


def arguments(name, function):
    """Where each positional argument stands, and each default."""
    for place, parameter in enumerate(surface.parameters(function)):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield from (f"{name}(*, {key})" for key in surface.options(parameter))
        elif parameter.name != "self":
            default = getattr(parameter.default, "__name__", parameter.default)
            shown = parameter.name + ("" if default == "_empty" else f"={default!r}")
            yield f"{name}({'*' if parameter.kind is parameter.KEYWORD_ONLY else place}, {shown})"


def python_names(inherited):
    """The reference leaves what is `inherited` from a public class to that class's entry."""
    public = surface.public_names()
    for name, thing in public.items():
        yield name
        if is_typeddict(thing):
            yield from (f"{name}(*, {key})" for key in thing.__annotations__)
        elif inspect.isfunction(thing):
            yield from arguments(name, thing)
        elif inspect.isclass(thing):
            if surface.is_built_by_users(name, thing):
                yield from arguments(name, thing)
            bases = [base for base in surface.ancestry(thing)[1:] if base in public.values()]
            yield from (f"{name} is a {base.__name__}" for base in bases)
            for key in surface.members(thing):
                if not inherited and any(key in surface.members(base) for base in bases):
                    continue
                yield f"{name}.{key}"
                if surface.is_method(thing, key):
                    yield from arguments(f"{name}.{key}", getattr(thing, key))


def flags():
    for name in COMMANDS:
        for key, flag in flags_of(load_command(name)).items():
            yield f"{name} {key if flag.required else spelt(key)}"
            if flag.bare:
                yield f"{name} {key}"
            if flag.alias:
                yield f"{name} {flag.alias}"


def keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict) and (last := path.rpartition(".")[2]) not in OPEN_ENDED:
        for key, item in value.items():
            yield (inner := f"{path}.{'*' if last in NAMED else key}")
            if key != "intervals":
                yield from keys(item, inner)


def json_keys(cli):
    Path("spins.txt").write_text("1 2 3 0 17 32 5 9\n" * 9)
    Path("floor.toml").write_text(FLOOR)
    Path("model.py").write_text("def evening(casino, n=3): casino.open_table().seat(rounds=n)")
    Path("by-hour.toml").write_text(BY_HOUR)
    lines = [(line.split()[0], line) for line in JSON_OF]
    for label, line in lines + [(k, f"{k} {more}") for k, more in JSON_OF_VARIANTS.items()]:
        done = cli(*line.split(), "--json")
        assert done.returncode == 0, done.stderr
        yield from keys(json.loads(done.stdout), f"{label} --json ")


def names(cli):
    yield from (f"--strategy {name}" for name in BUILT_IN)
    for name in json.loads(cli("list", "--json").stdout)["games"]:
        name = name["name"] if isinstance(name, dict) else name
        yield f"--game {name}"
        yield from (f"--game {name} --rule {key}" for key in load_game(name).settings)


def in_the_manual(json_lines):
    pages = "\n".join(path.read_text("utf-8") for path in (ROOT / "docs").rglob("*.md"))
    words = {"*", *re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", pages)))}
    return {line for line in json_lines if line.rpartition(".")[2] in words}


def test_the_interface_is_the_pinned_one(cli, tmp_path):
    commands, printed = {*flags(), *names(cli)}, set(json_keys(cli))
    pinned = set(PINNED.read_text().splitlines())
    kept = pinned & {*python_names(inherited=True), *commands, *printed}
    shown = {*python_names(inherited=False), *commands, *in_the_manual(printed)}
    (found := tmp_path / "interface.txt").write_text(
        "".join(f"{x}\n" for x in sorted(shown | kept))
    )
    assert sorted(pinned - kept) == [], "users rely on these"
    assert sorted(shown - pinned) == [], f"if these are meant as promises, pin {found}"
