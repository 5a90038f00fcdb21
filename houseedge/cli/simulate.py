from typing import Annotated, Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import GameArgument, flag
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import DEFAULT_GAME, RunOptions


def command(
    game: GameArgument = DEFAULT_GAME,
    strategy: str = "flat",
    csv: Annotated[str | None, flag("Write a row for each session.")] = None,
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Example: houseedge simulate european-roulette --strategy martingale --table-max 16"""
    from houseedge.analysis.exports import refuse_too_many_rows

    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [game, strategy]) as files:
        run = houseedge.simulate(game, strategy, **options)
        finish(files, run, json)
