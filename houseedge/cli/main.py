"""The `houseedge` command. It loads only the command that is asked for, and none for `--help`."""

import inspect
import sys
from functools import partial
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from houseedge.cli.help import Command, help_and_example, new_app

PURPOSES = {
    "Learn a game": {
        "list": "Show the games, their wagers and the strategies.",
        "odds": "Show each wager's exact edge and prizes, or a slot's PAR sheet.",
        "play": "Play a game yourself, at the console.",
    },
    "Test a betting strategy": {
        "simulate": "Play many sessions of one strategy.",
        "exact": "Work out how sessions end, with no sampling error.",
        "compare": "Play several strategies, or settings, on the same rolls.",
        "solve": "Find the best possible play, such as for reaching a goal.",
    },
    "Study blackjack": {
        "advise": "Value each action with a hand, or show basic strategy.",
        "count": "Find what a game is worth to a card counter, and how to bet it.",
    },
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
        "query": "Run SQL over a log's bets, rolls, balances and sessions.",
        "report": "Audit a log, and write it up as one HTML page.",
    },
}
"""Each is the function `command` in the module of that name, beside this one. Its docstring has
the rest of its help, and ends with an example."""

COMMANDS = [name for commands in PURPOSES.values() for name in commands]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"houseedge {version('houseedge')}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate games of chance. No betting system beats a negative edge.

    `houseedge COMMAND --help` gives a command's options, and an example.

    Example: houseedge simulate european-roulette --strategy martingale
    """


class _TextCommand(Command):
    """Our flags are text or switches, and we read the text ourselves. So they skip typer's
    conversion, which loads pydantic and would delay every command by a third."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        for parameter in self.params:
            vars(parameter)["process_value"] = partial(_as_typed, parameter)


def _as_typed(parameter: Any, ctx: Any, value: Any) -> Any:
    if value is None and parameter.required:
        return type(parameter).process_value(parameter, ctx, value)  # says what is missing
    return value


def _not_loaded() -> None:
    raise NotImplementedError


def build_app(loaded: list[str]) -> typer.Typer:
    app = new_app()
    app.callback(**help_and_example(_top.__doc__))(_top)
    for purpose, commands in PURPOSES.items():
        for name, summary in commands.items():
            function = _load(name) if name in loaded else _not_loaded
            texts = help_and_example(f"{summary}\n\n{inspect.getdoc(function) or ''}")
            listed: Any = {"short_help": summary, "rich_help_panel": purpose}
            app.command(name, cls=_TextCommand, **listed, **texts)(function)
    return app


def _load(name: str) -> Any:
    from houseedge.cli.signatures import with_flags

    return with_flags(import_module(f"houseedge.cli.{name}").command)


def main() -> NoReturn:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        sys.exit(build_app([])(["--help"], prog_name="houseedge"))
    from houseedge.cli.running import run_app  # loads the games

    run_app(build_app([word for word in sys.argv[1:] if word in COMMANDS][:1]), "houseedge")
