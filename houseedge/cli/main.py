"""The `houseedge` command."""

import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from houseedge.cli.flags import with_flags
from houseedge.cli.running import new_app, run_app

COMMANDS = (
    "simulate exact compare solve odds advise count play replay query report "
    "backtest fairness floor casino list"
).split()
"""Each is the function `command` in the module of that name, beside this one."""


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
    """Simulate games of chance. No betting system beats a negative edge."""


def build_app(names: list[str]) -> typer.Typer:
    app = new_app()
    app.callback()(_top)
    for name in names:
        app.command(name)(with_flags(import_module(f"houseedge.cli.{name}").command))
    return app


def main() -> NoReturn:
    if len(sys.argv) == 1:
        sys.argv.append("--help")
    run_app(build_app(sys.argv[1:2] if sys.argv[1] in COMMANDS else COMMANDS), "houseedge")
