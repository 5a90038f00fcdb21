from typing import Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import option
from houseedge.cli.outputs import outputs
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME, RunOptions


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    csv: str | None = option("FILE", "Write a row for each session."),
    report: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play many sessions of one strategy."""
    from houseedge.analysis.exports import refuse_too_many_rows

    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    paths = {"CSV": csv, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [game, strategy]) as files:
        run = houseedge.simulate(game, strategy, **options)
        files.save("CSV", run.to_csv)
        # Not `partial`, which would load the report's libraries even if none is wanted.
        files.save("Report", lambda *where: houseedge.write_report(run, *where))
        print_result(run, json)
        if not json:
            files.name()
