from typing import Annotated, Unpack

import typer

import houseedge
from houseedge.cli.flags import DICE, HistoryArgument, option
from houseedge.cli.history_flags import COLUMNS, OUTCOMES, read_meanings
from houseedge.display.shown import print_result
from houseedge.display.terminal import name_files
from houseedge.inputs.options import DEFAULT_GAME, RunOptions

_SESSIONS = "Simulated sessions to rank it among. Default: up to 10000."


def command(  # type: ignore[misc]
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    column: list[str] | None = COLUMNS,
    dice: str | None = DICE,
    outcome: list[str] | None = OUTCOMES,
    reverse: Annotated[bool, typer.Option("--reverse", help="The newest result is first.")] = False,
    rounds: str | None = option("N", "Stop after this many. Default: at the end."),
    sessions: str | None = option("N", _SESSIONS),
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play a strategy once through a recorded history."""
    options |= {"rounds": rounds, "sessions": sessions}
    result = houseedge.backtest(
        file,
        game,
        strategy,
        column=column or None,
        dice=dice,
        outcome=read_meanings(outcome),
        reverse=reverse,
        **options,
    )
    print_result(result, json)
    if not json:
        name_files({"Log": options.get("log")})
