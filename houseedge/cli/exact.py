from typing import Annotated, Unpack

import typer

import houseedge
from games.money import whole
from houseedge.options import DEFAULT_GAME, SetupOptions
from houseedge.report.console import print_json, say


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
    from houseedge.report.terminal import print_summary, print_warnings

    moves = None if budget is None else whole(budget, "the budget")
    answer = houseedge.exact(game, strategy, budget=moves, **options)
    if json:
        print_json(answer.to_dict())
    else:
        kind = "exact, over every possible session" if answer.is_exact else "bounds only"
        say(f"{answer.strategy} at {answer.game}: {kind}.")
        say(answer.rules)
        say()
        print_summary(answer)
    print_warnings([answer])
