from typing import Unpack

import houseedge
from games.money import whole
from houseedge.cli.flags import option
from houseedge.display.shown import print_result
from houseedge.display.terminal import name_files
from houseedge.files.paths import check_outputs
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

    overwrite = options.get("overwrite", False)
    files = {"CSV": csv, "Report": report, "Log": options.get("log")}
    check_outputs(files, overwrite)
    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    run = houseedge.simulate(game, strategy, **options)
    print_result(run, json)
    if csv is not None:
        run.to_csv(csv, overwrite)
    if report is not None:
        houseedge.write_report(run, report, overwrite)
    if not json:
        name_files(files)
