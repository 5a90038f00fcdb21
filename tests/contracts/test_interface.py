"""The public interface, pinned. A line may be added to interface.txt, and never removed."""

import inspect
import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from unittest import mock

import typer

from agents.strategies import BUILT_IN
from houseedge import load_game, studies
from houseedge.cli.help import new_app
from houseedge.cli.main import COMMANDS
from houseedge.cli.signatures import with_flags

ROOT = Path(__file__).parents[2]
PINNED = Path(__file__).with_name("interface.txt")
SCENARIOS = sorted(path.stem for path in (ROOT / "scenarios").glob("*.py"))
AGENTS = {"Bank", "Casino", "Croupier", "Player", "Table"}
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
JSON_OF_SCENARIOS = [
    f"martingale_vs_flat --on red {SMALL}",
    f"roulette_study {SMALL}",
    "merry_seven --seed 1",
    "lottery",
    "casino_night floor.toml --sessions 2 --seed 1 --workers 1",
    "loss_rebate --sessions 2 --seed 1",
    "biased_wheel --sessions 2 --hours 1 --seed 1",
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
}
NAMED = {"wagers", "players", "tables", "games", "strategies"}


def arguments(name, function):
    """Where each positional argument stands, and each default."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            for kind in getattr(parameter.annotation, "__args__", ()):
                yield from (f"{name}(*, {key})" for key in kind.__annotations__)
        elif parameter.name != "self":
            default = getattr(parameter.default, "__name__", parameter.default)
            shown = parameter.name + ("" if default == "_empty" else f"={default!r}")
            yield f"{name}({'*' if parameter.kind is parameter.KEYWORD_ONLY else place}, {shown})"


def python_names():
    pinned = set(PINNED.read_text().splitlines())
    for module in map(import_module, ("houseedge", "games", "houseedge.play", "houseedge.studies")):
        for name in module.__all__:
            thing, name = getattr(module, name), f"{module.__name__}.{name}"
            yield name
            if inspect.isfunction(thing):
                yield from arguments(name, thing)
            elif inspect.isclass(thing) and not issubclass(thing, Exception | dict):
                made_by_users = module.__name__ == "games" or hasattr(thing, "bet")
                if made_by_users or thing.__name__ in ("Bet", "TakeDown"):
                    yield from arguments(name, thing)
                for key, member in inspect.getmembers(thing):
                    promised = f"{name}.{key}" in pinned
                    if not key.startswith("_") and (promised or thing.__name__ not in AGENTS):
                        yield f"{name}.{key}"
                        if inspect.isfunction(member) and (key in vars(thing) or key == "to_csv"):
                            yield from arguments(f"{name}.{key}", member)


def flags():
    commands = {name: import_module(f"houseedge.cli.{name}").command for name in COMMANDS}
    commands |= {f"scenarios.{n}": import_module(f"scenarios.{n}").main for n in SCENARIOS}
    for name, function in commands.items():
        app = new_app()
        app.command()(with_flags(function))
        for parameter in typer.main.get_command(app).params:
            yield from (f"{name} {flag}" for flag in parameter.opts)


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
    for line in JSON_OF:
        done = cli(*line.split(), "--json")
        assert done.returncode == 0, done.stderr
        yield from keys(json.loads(done.stdout), f"{line.split()[0]} --json ")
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
