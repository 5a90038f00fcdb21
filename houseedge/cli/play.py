from typing import Annotated, Any

import typer

from games.money import Number
from houseedge.cli.flags import GameArgument, option, watcher
from houseedge.inputs.options import DEFAULT_GAME


def command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    bankroll: str | None = option(
        "CREDITS", "What you start with. Default: 100; 0 at merry-seven."
    ),
    credit: str | None = option(
        "CREDITS", "How far below zero you may go. Default: 0; no limit at merry-seven."
    ),
    rounds: str | None = option("N", "The most rounds. Default: unlimited; 50000 rolls at dice."),
    chip: Number | None = None,
    table_min: str | None = option("CREDITS", "The least on one wager. Default: one chip."),
    table_max: Number | None = None,
    stop_win: Number | None = None,
    stop_loss: Number | None = None,
    coach: Annotated[
        bool, typer.Option("--coach", help="At blackjack, say what each mistake costs.")
    ] = False,
    lang: str | None = option("en|de", "The language of merry-seven."),
    every: str | None = option("N", "Rolls between dice's lines. Default: 5000."),
    chart: str | None = option("FILE", "Draw dice's running average to FILE.png."),
    seed: int | None = None,
    log: str | None = None,
    watch: Annotated[bool, typer.Option("--watch", help="Print each event of the log.")] = False,
    overwrite: bool = False,
) -> None:
    """Play a game yourself, at the console."""
    options = dict(locals())
    if options.pop("watch"):
        options["logger"] = watcher(json=False)
    from houseedge.play import play

    play(**options)
