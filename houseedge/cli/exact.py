from typing import Annotated, Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import RUN, GameArgument, flag, option
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import DEFAULT_GAME, SetupOptions


def command(
    game: GameArgument = DEFAULT_GAME,
    strategy: str = "flat",
    budget: str | None = option("MOVES", "The most work to do. Default: 8e7, some seconds.", RUN),
    csv: Annotated[str | None, flag("Write a row for each final balance.")] = None,
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> None:
    """Example: houseedge exact european-roulette --strategy martingale --table-max 16"""
    moves = None if budget is None else whole(budget, "the budget")
    with outputs({"CSV": csv, "Chart": chart}, overwrite, [game, strategy]) as files:
        answer = houseedge.exact(game, strategy, budget=moves, **options)
        finish(files, answer, json)
