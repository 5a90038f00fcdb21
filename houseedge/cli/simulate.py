from typing import Annotated, Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import GameArgument, flag
from houseedge.cli.outputs import chart_of, finish, outputs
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
    from houseedge.analysis.simulation import plots_of

    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [game, strategy]) as files:
        run = houseedge.simulate(game, strategy, **options)
        files.save("CSV", run.to_csv)
        files.save("Chart", chart_of(*plots_of(run)))
        # Not `partial`, which would load the report's libraries even if none is wanted.
        files.save("Report", lambda *where: houseedge.write_report(run, *where))
        finish(files, run, json)
