from typing import Annotated, Unpack

import typer

import houseedge
from houseedge.cli.history_flags import Column, Dice, File
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import name_files, print_result


def command(  # type: ignore[misc]
    file: File,
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    column: Column = None,
    dice: Dice = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="The newest result is first.")] = False,
    rounds: Annotated[
        str | None, typer.Option(metavar="N", help="Stop after this many. Default: at the end.")
    ] = None,
    sessions: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="Simulated sessions to rank it among. Default: up to 10000."
        ),
    ] = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play a strategy once through a recorded history."""

    options |= {"rounds": rounds, "sessions": sessions}
    result = houseedge.backtest(
        file, game, strategy, column=column, dice=dice, reverse=reverse, **options
    )
    print_result(result, json)
    if not json:
        name_files({"Log": options.get("log")})
