"""The arguments of the commands that read a recorded history."""

from typing import Annotated

import typer

File = Annotated[str, typer.Argument(metavar="FILE", help="Recorded spins, throws or tosses.")]
Column = Annotated[
    str | None,
    typer.Option(
        "--column",
        metavar="NAME",
        help="The column of results, by name or number; 2,3 for two dice; all for every cell.",
    ),
]
Dice = Annotated[
    str | None,
    typer.Option("--dice", metavar="FORM", help="Whether single numbers are faces or totals."),
]
