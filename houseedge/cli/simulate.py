from typing import Annotated, Unpack

import typer

import houseedge
from games.money import whole
from houseedge.files import check_outputs
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import name_files, print_json


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    csv: Annotated[
        str | None, typer.Option("--csv", metavar="FILE", help="Write a row for each session.")
    ] = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play many sessions of one strategy."""
    from houseedge.exports import refuse_too_many_rows
    from houseedge.report.terminal import print_warnings

    overwrite = options.get("overwrite", False)
    files = {"CSV": csv, "Report": report, "Log": options.get("log")}
    check_outputs(files, overwrite)
    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    run = houseedge.simulate(game, strategy, **options)
    if json:
        print_json(run.to_dict())
        print_warnings([run])
    else:
        run.show()
    if csv is not None:
        run.to_csv(csv, overwrite)
    if report is not None:
        houseedge.write_report(run, report, overwrite)
    if not json:
        name_files(files)
