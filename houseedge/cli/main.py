"""The `houseedge` command. It loads only the command that is asked for, and none for `--help`."""

import sys
from importlib import import_module
from typing import Any, NoReturn

from houseedge.catalog import FAMILIES

PURPOSES = {
    "Work in a browser": {"lab": "Try, write and watch strategies on a local page."},
    "Learn a game": {
        "list": "Show the games, their wagers and the strategies.",
        "odds": "Show each wager's exact edge and prizes, or a slot's PAR sheet.",
        "advise": "Value each action with a hand, or show basic strategy.",
        "play": "Play a game yourself, at the console.",
    },
    "Test a betting strategy": {
        "simulate": "Play many sessions of one strategy.",
        "exact": "Work out how sessions end, with no sampling error.",
        "compare": "Play several strategies, or settings, on the same rolls.",
        "solve": "Find the best possible play, such as for reaching a goal.",
    },
    **{f"Study {name}": entry.commands for name, entry in FAMILIES.items() if entry.commands},
    "Use results from a real table": {
        "backtest": "Play a strategy once through a recorded history.",
        "fairness": "Test a recorded history for bias, and for recording faults.",
    },
    "Model a casino": {
        "floor": "Play many nights of a casino floor, described in a file.",
        "casino": "Play many sessions of your own model, written in Python.",
    },
    "Read a log": {
        "replay": "Audit a log, and rebuild its summary.",
        "query": "Run SQL over a log's rounds, bets, rolls and sessions.",
        "diff": "Find where two logs, or two players in one, first part.",
        "report": "Audit a log, and write it up as one HTML page.",
    },
}
"""Each is the function `NAME_command` in the module for its purpose. Its docstring has the rest of
its help, and ends with an example."""
_MODULES = {
    "Work in a browser": "houseedge.cli.lab",
    "Learn a game": "houseedge.cli.games",
    "Test a betting strategy": "houseedge.cli.strategies",
    **{f"Study {name}": f"houseedge.families.{name}.commands" for name in FAMILIES},
    "Use results from a real table": "houseedge.cli.histories",
    "Model a casino": "houseedge.cli.casinos",
    "Read a log": "houseedge.cli.logs",
}

COMMANDS = {name: text for commands in PURPOSES.values() for name, text in commands.items()}

_HELP = """\
usage: houseedge COMMAND [OPTIONS]

Simulate games of chance. No betting system beats a negative edge.
`houseedge COMMAND --help` gives a command's options, and an example.

Options:
  --version   Print the version.
  -h, --help  Show this message and exit.
{commands}
Example:
  houseedge simulate european-roulette --strategy martingale"""


def load_command(name: str) -> Any:
    module = next(_MODULES[purpose] for purpose in PURPOSES if name in PURPOSES[purpose])
    return getattr(import_module(module), f"{name}_command")


def _help() -> str:
    sections = (
        f"\n{purpose}:\n" + "".join(f"  {name:<10}{text}\n" for name, text in commands.items())
        for purpose, commands in PURPOSES.items()
    )
    return _HELP.format(commands="".join(sections))


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        from houseedge.cli.running import exit_on_closed_pipe

        exit_on_closed_pipe()


def main() -> NoReturn:
    name, *words = sys.argv[1:] or ["--help"]
    if name == "--version":
        from importlib.metadata import version

        _print(f"houseedge {version('houseedge')}")
    elif name in ("-h", "--help"):
        _print(_help())
    else:  # these load the games
        from games.errors import quote, suggest
        from houseedge.cli.running import exit_after, fail, run_command

        if name not in COMMANDS:
            fail(f"there is no command {quote(name)}; {suggest(name, COMMANDS)}")
        exit_after(lambda: run_command(name, COMMANDS[name], load_command(name), words))
    sys.exit(0)
