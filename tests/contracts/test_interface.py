"""The public interface, pinned. A line may be added to interface.txt, and never removed.

tools/surface.py decides what is public in Python, for this test and for the reference alike.
"""

import inspect
import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import is_typeddict
from unittest import mock

from agents.strategies import BUILT_IN
from houseedge import load_game, studies
from houseedge.cli.main import COMMANDS, load_command
from houseedge.cli.signatures import flags_of, spelt
from tools import surface

ROOT = Path(__file__).parents[2]
PINNED = Path(__file__).with_name("interface.txt")
SCENARIOS = sorted(path.stem for path in (ROOT / "scenarios").glob("*.py"))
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
    "backtest spins.txt --sessions 40 --seed 1",
    "fairness spins.txt",
    "floor floor.toml --sessions 3 --seed 1",
    "list",
    "solve --game coin --bankroll 2 --goal 4",
    f"compare --sweep stake=1,2 --best p_ahead {SMALL}",
    "advise --hand T,6 --dealer T --rule decks=infinite",
    "count --ramp 1,2 --rounds 20000 --bankroll 500 --seed 1",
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
}
JSON_OF_SCENARIOS = [
    f"martingale_vs_flat --on red {SMALL}",
    f"roulette_study {SMALL}",
    f"merry_seven {SMALL}",
    "lottery",
    "casino_night floor.toml --sessions 2 --seed 1 --workers 1",
    "loss_rebate --sessions 2 --seed 1",
    "biased_wheel --sessions 2 --hours 1 --seed 1",
    "best_chance --bankroll 2 --goal 4 --table-max 2 --rounds 5 --sessions 40 --seed 1",
    "card_counter --rounds 100 --sessions 40 --seed 1",
    f"slot_design {SMALL}",
    "casino_night by-hour.toml --schedule --lose 50% --sessions 2 --seed 1 --workers 1",
]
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


def python_names():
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
            for key, (owner, *_) in surface.members(thing).items():
                yield f"{name}.{key}"
                pinned_there = owner is not thing and owner in public.values()
                if surface.is_method(thing, key) and not pinned_there:
                    yield from arguments(f"{name}.{key}", getattr(thing, key))


def flags():
    for name in COMMANDS:
        for key, flag in flags_of(load_command(name)).items():
            yield f"{name} {key if flag.required else spelt(key)}"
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


def json_keys(cli, capsys):
    Path("spins.txt").write_text("1 2 3 0 17 32 5 9\n" * 9)
    Path("floor.toml").write_text(FLOOR)
    Path("model.py").write_text("def evening(casino): casino.open_table().seat(rounds=3)")
    Path("by-hour.toml").write_text(BY_HOUR)
    lines = [(line.split()[0], line) for line in JSON_OF]
    for label, line in lines + [(k, f"{k} {more}") for k, more in JSON_OF_VARIANTS.items()]:
        done = cli(*line.split(), "--json")
        assert done.returncode == 0, done.stderr
        yield from keys(json.loads(done.stdout), f"{label} --json ")
    for name, *words in map(str.split, JSON_OF_SCENARIOS):
        with mock.patch.object(sys, "argv", [name, *words, "--json"]), suppress(SystemExit):
            studies.command_line(import_module(f"scenarios.{name}").main)
        yield from keys(json.loads(capsys.readouterr().out), f"scenarios.{name} --json ")


def names(cli):
    yield from (f"--strategy {name}" for name in BUILT_IN)
    for name in json.loads(cli("list", "--json").stdout)["games"]:
        name = name["name"] if isinstance(name, dict) else name
        yield f"--game {name}"
        yield from (f"--game {name} --rule {key}" for key in load_game(name).settings)


def test_the_interface_is_the_pinned_one(cli, capsys, tmp_path):
    now = {*python_names(), *flags(), *json_keys(cli, capsys), *names(cli)}
    (found := tmp_path / "interface.txt").write_text("".join(f"{x}\n" for x in sorted(now)))
    pinned = set(PINNED.read_text().splitlines())
    assert sorted(pinned - now) == [], "users rely on these"
    assert sorted(now - pinned) == [], f"if these are meant as promises, pin {found}"
