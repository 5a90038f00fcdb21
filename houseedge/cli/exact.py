from typing import Annotated, Unpack

import typer

import houseedge
from games.money import whole
from houseedge.options import DEFAULT_GAME, SetupOptions
from houseedge.report.console import print_json


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    budget: Annotated[
        str | None,
        typer.Option(metavar="MOVES", help="The most work to do. Default: 8e7, some seconds."),
    ] = None,
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> None:
    """Work out how sessions end, with no sampling error."""
    from houseedge.report.terminal import print_warnings

    moves = None if budget is None else whole(budget, "the budget")
    answer = houseedge.exact(game, strategy, budget=moves, **options)
    if json:
        print_json(answer.to_dict())
        print_warnings([answer])
    else:
        answer.show()
