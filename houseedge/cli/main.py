"""The `houseedge` command."""

import sys
from typing import Annotated, NoReturn

import typer

from houseedge.cli.flags import with_flags
from houseedge.cli.running import new_app, run_app
from houseedge.cli.simulate import simulate

COMMANDS = {
    "simulate": simulate,
}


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


def build_app() -> typer.Typer:
    app = new_app()
    app.callback()(_top)
    for name, command in COMMANDS.items():
        app.command(name)(with_flags(command))
    return app


def main() -> NoReturn:
    if len(sys.argv) == 1:
        sys.argv.append("--help")
    run_app(build_app(), "houseedge")
