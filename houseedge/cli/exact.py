from typing import Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import option
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME, SetupOptions


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    budget: str | None = option("MOVES", "The most work to do. Default: 8e7, some seconds."),
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> None:
    """Work out how sessions end, with no sampling error."""
    moves = None if budget is None else whole(budget, "the budget")
    print_result(houseedge.exact(game, strategy, budget=moves, **options), json)
