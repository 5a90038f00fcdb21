from typing import Annotated, Any

import typer

from games.money import Number
from houseedge.cli.flags import option
from houseedge.options import DEFAULT_GAME


def command(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A game from `houseedge list`, or FILE.toml.")
    ] = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    bankroll: Annotated[
        str | None, option("CREDITS", "What you start with. Default: 100; 0 at merry-seven.")
    ] = None,
    credit: Annotated[
        str | None,
        option("CREDITS", "How far below zero you may go. Default: 0; no limit at merry-seven."),
    ] = None,
    rounds: Annotated[
        str | None, option("N", "The most rounds. Default: unlimited; 50000 rolls at dice.")
    ] = None,
    chip: Number | None = None,
    table_min: Annotated[
        str | None, option("CREDITS", "The least on one wager. Default: one chip.")
    ] = None,
    table_max: Number | None = None,
    stop_win: Number | None = None,
    stop_loss: Number | None = None,
    lang: Annotated[str | None, option("en|de", "The language of merry-seven.")] = None,
    every: Annotated[str | None, option("N", "Rolls between dice's lines. Default: 5000.")] = None,
    chart: Annotated[str | None, option("FILE", "Draw dice's running average to FILE.png.")] = None,
    seed: int | None = None,
    log: str | None = None,
    overwrite: bool = False,
) -> None:
    """Play a game yourself, at the console."""
    options = dict(locals())
    from houseedge.play import play

    play(**options)
